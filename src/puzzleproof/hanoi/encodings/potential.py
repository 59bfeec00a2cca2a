"""Encode the distance to the goal as a circuit, and outline the proofs of its two bounds.

For each number of smallest discs and each subgoal, a gate computes the distance of those discs to
that subgoal. Every clause relates the gates of one disc to those of the next smaller disc, so each
disc adds the same number of clauses. `hanoi/checker/potential.py` defines the variables.

>>> from puzzleproof import Game
>>> PotentialEncoder(DistanceTable(Game.of(1))).format_gates()
['1 | 0+1 | 0+1 | 0+0']
"""

from collections.abc import Callable, Iterator
from itertools import groupby, permutations, product
from operator import itemgetter
from typing import NamedTuple

from puzzleproof.hanoi.distances import DistanceTable, Route
from puzzleproof.hanoi.game import format_pegs, get_third_peg

type PegPair = tuple[int, int]
type Literals = list[int]

_VARIABLES_PER_DISC = 7
_FIRST_SUBGOAL_COLUMN = 3
_ZERO = "0"
_AT_MOST, _AT_LEAST = 1, -1
_TRUE = 1 << 62
"""A literal that always holds. It appears in no finished clause."""


class OutlineClause(NamedTuple):
    """A premise, or a lemma that follows from the clauses before it by unit propagation."""

    clause: Literals
    is_lemma: bool


type Outline = Iterator[OutlineClause]


class PotentialEncoder:
    """Builds the gates and the clauses. A comparison gets its variable when it is first used.

    A `size` selects that many smallest discs. Discs count from 0, so the size `disc` selects those
    smaller than `disc`, and the size `disc + 1` also selects `disc`.
    """

    def __init__(self, distances: DistanceTable) -> None:
        self._distances, self._game = distances, distances.game
        self._moves = [
            (source, target)
            for source, target in permutations(range(3), 2)
            if self._game.is_move_allowed(source, target)
        ]
        self._gates = [*product(range(self._game.discs - 1), range(len(distances.subgoals)))]
        self._gates.append((self._game.discs - 1, distances.goal_index))
        self._gate_numbers = {gate: number for number, gate in enumerate(self._gates, 1)}
        self.comparisons: dict[str, int] = {}

    def format_gates(self) -> list[str]:
        """Return the circuit as the lines of a certificate's `gates` section."""

        def format_terms(disc: int, peg: int, subgoal: int) -> str:
            return " ".join(
                f"{self._format_value(disc, route.first_subgoal)}+{route.cost}"
                for route in self._distances.list_routes(disc, peg, subgoal)
            )

        return [
            " | ".join([str(disc + 1), *(format_terms(disc, peg, subgoal) for peg in range(3))])
            for disc, subgoal in self._gates
        ]

    def iter_lower_bound_outline(self) -> Outline:
        """Refute that in some state a move lowers the potential by more than 1."""
        size, goal = self._game.discs, self._distances.goal_index
        yield from self._iter_induction(self._iter_consistency_clauses)
        yield from _make_premise(
            *(-self._encode_consistency(size, goal, move) for move in self._moves)
        )
        yield from _make_lemma()

    def iter_upper_bound_outline(self, optimum: int) -> Outline:
        """Refute that no move lowers a potential of at most `optimum` in some non-goal state."""
        size, goal = self._game.discs, self._distances.goal_index
        yield from self._iter_induction(self._iter_progress_clauses)
        exceeds_optimum = self._encode_comparison(
            _ZERO, self._format_value(size, goal), -optimum - 1
        )
        yield from _make_premise(-self._encode_unreachable(size, goal), exceeds_optimum)
        decreases = [self._encode_decrease(size, goal, move) for move in self._moves]
        for literal in (self._encode_reached(size, goal), exceeds_optimum, *decreases):
            yield from _make_premise(-literal)
        yield from _make_lemma()

    def _get_disc_variable(self, disc: int, column: int) -> int:
        """Return a variable of `disc`. The column of a peg is true if the disc is on that peg."""
        return _VARIABLES_PER_DISC * disc + column + 1

    def _format_value(self, size: int, subgoal: int | None, move: PegPair | None = None) -> str:
        """Return the name of the distance to `subgoal`, which is read after `move` if given."""
        if not size or subgoal is None:
            return _ZERO
        return f"{self._gate_numbers[size - 1, subgoal]}{format_pegs(move or ())}"

    def _encode_reached(self, size: int, subgoal: int) -> int:
        """Return the literal that the discs are all where `subgoal` has them."""
        return self._get_disc_variable(size - 1, _FIRST_SUBGOAL_COLUMN + subgoal) if size else _TRUE

    def _encode_comparison(self, left: str, right: str, upper_bound: int) -> int:
        """Return the literal that `left - right <= upper_bound`."""
        if left == right:
            return _TRUE if upper_bound >= 0 else -_TRUE
        next_variable = _VARIABLES_PER_DISC * self._game.discs + len(self.comparisons) + 1
        return self.comparisons.setdefault(f"{left} - {right} <= {upper_bound}", next_variable)

    def _encode_consistency(self, size: int, subgoal: int | None, move: PegPair) -> int:
        """Return the literal that `move` lowers the distance to `subgoal` by at most 1."""
        before, after = self._format_value(size, subgoal), self._format_value(size, subgoal, move)
        return self._encode_comparison(before, after, 1)

    def _encode_decrease(self, size: int, subgoal: int, move: PegPair) -> int:
        """Return the literal that `move` lowers the distance to `subgoal`."""
        before, after = self._format_value(size, subgoal), self._format_value(size, subgoal, move)
        return self._encode_comparison(after, before, -1)

    def _encode_unreachable(self, size: int, subgoal: int) -> int:
        """Return the literal that the distance to `subgoal` is infinite."""
        if self._distances.are_pegs_connected:
            return -_TRUE
        distance = self._format_value(size, subgoal)
        return self._encode_comparison(_ZERO, distance, -self._distances.infinity)

    def _encode_tower_bound(
        self, size: int, subgoal: int | None, tower_peg: int, move: PegPair | None, relation: int
    ) -> int:
        """Return the literal that the distance is `_AT_MOST` or `_AT_LEAST` that of a tower."""
        bound = 0 if subgoal is None else self._distances.tower_distances[size][tower_peg][subgoal]
        distance = self._format_value(size, subgoal, move)
        if relation == _AT_MOST:
            return self._encode_comparison(distance, _ZERO, bound)
        return self._encode_comparison(_ZERO, distance, -bound)

    def _negate_input_bounds(
        self, gate: tuple[int, int], peg: int, tower_peg: int, move: PegPair | None, relation: int
    ) -> Literals:
        """Return the negated tower bound of each input of `gate`, when its disc is on `peg`."""
        disc, subgoal = gate
        return [
            -self._encode_tower_bound(disc, route.first_subgoal, tower_peg, move, relation)
            for route in self._distances.list_routes(disc, peg, subgoal)
        ]

    def _negate_idle_disc(self, disc: int, peg: int, move: PegPair) -> Literals:
        """Return literals that are all false if `disc` is on `peg` and `move` leaves it there."""
        can_move = self._encode_reached(disc, get_third_peg(*move)) if peg == move[0] else -_TRUE
        return [-self._get_disc_variable(disc, peg), can_move]

    def _build_progress_clause(self, size: int, subgoal: int) -> Literals:
        """Return the clause that `subgoal` is reached, is unreachable, or some move nears it."""
        decreases = [self._encode_decrease(size, subgoal, move) for move in self._moves]
        return [
            self._encode_reached(size, subgoal),
            self._encode_unreachable(size, subgoal),
            *decreases,
        ]

    def _iter_induction(self, iter_gate_clauses: Callable[[int, int], Outline]) -> Outline:
        """Derive the lemma of `iter_gate_clauses` for each gate, from the smallest disc up."""
        for disc, gates in groupby(self._gates, itemgetter(0)):
            yield from _make_premise(*(self._get_disc_variable(disc, peg) for peg in range(3)))
            for peg in range(3):
                yield from _make_premise(
                    -self._encode_reached(disc + 1, peg), self._encode_reached(disc, peg)
                )
            for _, subgoal in gates:
                yield from iter_gate_clauses(disc, subgoal)
                yield from self._iter_tower_clauses(disc, subgoal)

    def _iter_tower_clauses(self, disc: int, subgoal: int) -> Outline:
        """Derive a tower's distance, which a move between the other two pegs does not change."""
        for peg, relation in product(range(3), (_AT_MOST, _AT_LEAST)):
            for move in (None, *(move for move in self._moves if peg not in move)):
                lemma = (
                    -self._encode_reached(disc + 1, peg),
                    self._encode_tower_bound(disc + 1, subgoal, peg, move, relation),
                )
                yield from _make_premise(
                    *lemma, *self._negate_input_bounds((disc, subgoal), peg, peg, move, relation)
                )
                yield from _make_lemma(*lemma)

    def _iter_consistency_clauses(self, disc: int, subgoal: int) -> Outline:
        """Derive that no move lowers the gate by more than 1, whether or not it moves `disc`."""
        gate = disc, subgoal
        for move in self._moves:
            (source, target), third_peg = move, get_third_peg(*move)
            is_consistent = self._encode_consistency(disc + 1, subgoal, move)
            for peg in range(3):
                inconsistent_inputs = [
                    -self._encode_consistency(disc, route.first_subgoal, move)
                    for route in self._distances.list_routes(disc, peg, subgoal)
                ]
                yield from _make_premise(
                    *self._negate_idle_disc(disc, peg, move), *inconsistent_inputs, is_consistent
                )
            yield from _make_premise(
                -self._get_disc_variable(disc, source),
                -self._encode_reached(disc, third_peg),
                *self._negate_input_bounds(gate, source, third_peg, None, _AT_MOST),
                *self._negate_input_bounds(gate, target, third_peg, move, _AT_LEAST),
                is_consistent,
            )
            yield from _make_lemma(is_consistent)

    def _iter_progress_clauses(self, disc: int, subgoal: int) -> Outline:
        """Derive the gate's progress clause, by cases on the peg of `disc` and the best route."""
        distance = self._format_value(disc + 1, subgoal)
        progress = self._build_progress_clause(disc + 1, subgoal)
        for peg in range(3):
            routes = self._distances.list_routes(disc, peg, subgoal)
            is_on_peg = self._get_disc_variable(disc, peg)
            best_route_literals = [
                self._encode_comparison(self._format_value(disc, first_subgoal), distance, -cost)
                for first_subgoal, cost, _ in routes
            ]
            if len(routes) <= 1:
                best_route_literals = [_TRUE]
            yield from _make_premise(-is_on_peg, *best_route_literals)
            for route, is_best in zip(routes, best_route_literals, strict=True):
                guard = [-is_on_peg, -is_best]
                yield from self._iter_route_clauses(route, disc, peg, subgoal, guard)
                yield from _make_lemma(*guard, *progress)
            if len(routes) > 1:
                yield from _make_lemma(-is_on_peg, *progress)
        yield from _make_lemma(*progress)

    def _iter_route_clauses(
        self, route: Route, disc: int, peg: int, subgoal: int, guard: Literals
    ) -> Outline:
        """Yield what follows if `route` is the best one, which it is if all of `guard` is false."""
        first_subgoal, size = route.first_subgoal, disc + 1
        if first_subgoal is None:
            yield from _make_premise(*guard, self._encode_unreachable(size, subgoal))
            return
        yield from _make_premise(
            *guard,
            -self._encode_unreachable(disc, first_subgoal),
            self._encode_unreachable(size, subgoal),
        )
        for move in self._moves:
            input_decreases = self._encode_decrease(disc, first_subgoal, move)
            lemma = *guard, -input_decreases, self._encode_decrease(size, subgoal, move)
            yield from _make_premise(*lemma, *self._negate_idle_disc(disc, peg, move))
            if peg == move[0]:  # If `disc` moves, the distance of the smaller discs does not fall.
                third_peg = get_third_peg(*move)
                yield from _make_premise(
                    -self._encode_tower_bound(disc, first_subgoal, third_peg, None, _AT_MOST),
                    -self._encode_tower_bound(disc, first_subgoal, third_peg, move, _AT_LEAST),
                    -input_decreases,
                )
                yield from _make_lemma(*lemma)
        if route.move is None:
            yield from _make_premise(
                *guard, -self._encode_reached(disc, subgoal), self._encode_reached(size, subgoal)
            )
        else:
            gate, target = (disc, subgoal), route.move[1]
            yield from _make_premise(
                *guard,
                -self._encode_reached(disc, first_subgoal),
                -self._encode_tower_bound(disc, first_subgoal, first_subgoal, None, _AT_LEAST),
                *self._negate_input_bounds(gate, target, first_subgoal, route.move, _AT_MOST),
                self._encode_decrease(size, subgoal, route.move),
            )


def _make_premise(*literals: int, is_lemma: bool = False) -> list[OutlineClause]:
    """Return the clause of `literals` in a list, which is empty if the clause always holds."""
    if _TRUE in literals:
        return []
    return [OutlineClause(sorted({*literals} - {-_TRUE}, key=abs), is_lemma)]


def _make_lemma(*literals: int) -> list[OutlineClause]:
    return _make_premise(*literals, is_lemma=True)
