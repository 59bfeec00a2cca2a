"""Find Hanoi plans by formula and by search. A plan is not known to be optimal until proved."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import overload

from puzzleproof.core.deadline import Deadline
from puzzleproof.hanoi.game import Game, Move, State, get_third_peg

MAX_SEARCHED_STATES = 300_000


class RecursivePlan:
    """The recursive plan on three pegs, as a lazy sequence of moves.

    >>> plan = RecursivePlan(64)
    >>> plan.length, plan[2**63 - 1], plan.state_after(2**63)[-2:]
    (18446744073709551615, Move(disc=64, source='A', target='C'), (1, 2))
    """

    def __init__(self, discs: int, source: int = 0, target: int = 2) -> None:
        self.discs, self.source, self.target = discs, source, target
        self.length: int = 2**discs - 1  # Too large for `len`.

    def state_after(self, moves: int) -> State:
        """Return the state after the first `moves` moves, computed from that number's bits."""
        if not 0 <= moves <= self.length:
            raise IndexError(f"moves must be from 0 to 2^{self.discs} - 1, the length of the plan")
        source, target = self.source, self.target
        largest_first = []
        for disc in reversed(range(self.discs)):
            has_moved = moves >> disc & 1  # The smaller discs first take 2**disc - 1 moves.
            if has_moved:
                largest_first.append(target)
                source = get_third_peg(source, target)
            else:
                largest_first.append(source)
                target = get_third_peg(source, target)
        return tuple(reversed(largest_first))

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return [self[move_index] for move_index in range(self.length)[index]]
        index = range(self.length)[index]
        return extract_moves([self.state_after(index), self.state_after(index + 1)])[0]

    def __iter__(self) -> Iterator[Move]:
        return (self[index] for index in range(self.length))


def extract_moves(states: Sequence[State]) -> list[Move]:
    """Return the moves between successive `states`. A repeated state adds no move."""
    return [
        Move.from_indices(disc, source, target)
        for before, after in pairwise(states)
        for disc, (source, target) in enumerate(zip(before, after, strict=True))
        if source != target
    ]


def _compute_tower_distance(state: State, peg: int) -> int:
    """Return the number of moves from `state` to the tower on `peg`, on three pegs."""
    distance = 0
    for disc in reversed(range(len(state))):
        if state[disc] != peg:
            distance += 1 << disc  # Its own move, then 2**disc - 1 for the tower of smaller discs.
            peg = get_third_peg(peg, state[disc])
    return distance


def compute_three_peg_optimum(start: State, goal: State) -> int:
    """Return the length of a shortest plan, by the formula that `solving/theory.py` proves.

    The largest disc that is not on its goal peg moves once or twice.
    """
    if start == goal:
        return 0
    disc = max(index for index in range(len(start)) if start[index] != goal[index])
    source, target = start[disc], goal[disc]
    before, after, third_peg = start[:disc], goal[:disc], get_third_peg(source, target)
    direct_cost = (
        _compute_tower_distance(before, third_peg) + 1 + _compute_tower_distance(after, third_peg)
    )
    indirect_cost = (
        _compute_tower_distance(before, target)
        + 2  # The disc moves to the third peg, and later to its target.
        + (2**disc - 1)  # In between, the tower of smaller discs moves to the source.
        + _compute_tower_distance(after, source)
    )
    return min(direct_cost, indirect_cost)


@cache
def _find_best_split(disc_count: int, peg_count: int) -> tuple[int, int]:
    """Return the length of the Frame-Stewart plan, and the size of its group of smallest discs."""
    if disc_count <= 1 or peg_count == 3:
        return 2**disc_count - 1, disc_count - 1
    candidates = []
    for split in range(1, disc_count):
        smaller_cost, _ = _find_best_split(split, peg_count)
        larger_cost, _ = _find_best_split(disc_count - split, peg_count - 1)
        candidates.append((2 * smaller_cost + larger_cost, split))
    return min(candidates)


def _build_frame_stewart_plan(
    discs: range, source: int, target: int, auxiliary_pegs: list[int]
) -> list[Move]:
    """Move the smallest discs to an auxiliary peg, then the rest without it, then the smallest."""
    if len(discs) <= 1:
        return [Move.from_indices(disc, source, target) for disc in discs]
    _, split = _find_best_split(len(discs), len(auxiliary_pegs) + 2)
    auxiliary_peg, *other_pegs = auxiliary_pegs
    return [
        *_build_frame_stewart_plan(discs[:split], source, auxiliary_peg, [*other_pegs, target]),
        *_build_frame_stewart_plan(discs[split:], source, target, other_pegs),
        *_build_frame_stewart_plan(discs[:split], auxiliary_peg, target, [*other_pegs, source]),
    ]


def _iter_successors(game: Game, state: State) -> Iterator[State]:
    """Yield each state that one legal move from `state` leads to."""
    pegs_with_smaller_discs: set[int] = set()
    for disc, source in enumerate(state):
        if source not in pegs_with_smaller_discs:
            pegs_with_smaller_discs.add(source)
            for target in range(game.pegs):
                if target not in pegs_with_smaller_discs and game.is_move_allowed(source, target):
                    yield (*state[:disc], target, *state[disc + 1 :])


def _iter_reachable_states(game: Game, deadline: Deadline) -> Iterator[tuple[State, State]]:
    """Yield each reachable state with its predecessor, in breadth-first order from the start."""
    visited = {game.start}
    queue = [game.start]
    yield game.start, game.start
    for state in queue:
        deadline.check_expiry()
        for successor in _iter_successors(game, state):
            if successor not in visited:
                visited.add(successor)
                queue.append(successor)
                yield successor, state


def find_candidate_plan(game: Game, deadline: Deadline) -> list[Move] | None:
    """Return a plan that is probably shortest, or None if no plan is found quickly."""
    if game.rule == "classic" and game.is_tower_transfer:
        source, target = game.start[0], game.goal[0]
        auxiliary_pegs = [peg for peg in range(game.pegs) if peg not in (source, target)]
        return _build_frame_stewart_plan(range(game.discs), source, target, auxiliary_pegs)
    predecessors = {}
    for state, predecessor in _iter_reachable_states(game, deadline):
        predecessors[state] = predecessor
        if state == game.goal:
            states = [state]
            while states[-1] != game.start:
                states.append(predecessors[states[-1]])
            return extract_moves(states[::-1])
        if len(predecessors) > MAX_SEARCHED_STATES:
            break
    return None


def find_closed_set(game: Game, deadline: Deadline) -> list[State] | None:
    """Return all reachable states, or None if they include the goal or are too many to list."""
    states = []
    for state, _ in _iter_reachable_states(game, deadline):
        states.append(state)
        if state == game.goal or len(states) > MAX_SEARCHED_STATES:
            return None
    return states
