"""Encode in CNF the runs of a fixed number of steps, each of which is one legal move or none.

The clauses state the rules and nothing else. Since a step may be idle, an unsatisfiable formula
excludes every plan of up to that many moves.

>>> formula = RunEncoder(Game.of(1)).encode_runs(step_count=1)
>>> formula.variables, formula.clauses[-2:]
(7, [(1,), (7,)])
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from puzzleproof.core.errors import InputError
from puzzleproof.hanoi.game import PEG_LETTERS, Game, Move, State
from puzzleproof.sat.formula import Formula

MAX_CLAUSES = 4_000_000

type Literals = tuple[int, ...]


class RunEncoder:
    """Numbers the variables, and encodes each rule for the step from `time` to `time + 1`."""

    def __init__(self, game: Game) -> None:
        self.game, self.discs, self.pegs = game, range(game.discs), range(game.pegs)
        self._variables_per_disc = game.pegs + 1
        self._variables_per_time = game.discs * self._variables_per_disc

    def get_peg_variable(self, time: int, disc: int, peg: int) -> int:
        """Return the variable that is true if `disc` is on `peg` at `time`."""
        return time * self._variables_per_time + disc * self._variables_per_disc + peg + 1

    def get_move_variable(self, time: int, disc: int) -> int:
        """Return the variable that is true if `disc` moves between `time` and `time + 1`."""
        return self.get_peg_variable(time, disc, self.game.pegs)

    def require_some_peg(self, time: int, disc: int) -> Literals:
        """Return the clause that `disc` is on at least one peg."""
        return tuple(self.get_peg_variable(time, disc, peg) for peg in self.pegs)

    def forbid_two_pegs(self, time: int, disc: int, peg: int, other_peg: int) -> Literals:
        """Return the clause that `disc` is not on both `peg` and `other_peg`."""
        return (
            -self.get_peg_variable(time, disc, peg),
            -self.get_peg_variable(time, disc, other_peg),
        )

    def forbid_two_moves(self, time: int, smaller_disc: int, larger_disc: int) -> Literals:
        """Return the clause that the two discs do not move in the same step."""
        return (
            -self.get_move_variable(time, smaller_disc),
            -self.get_move_variable(time, larger_disc),
        )

    def require_move_to_leave(self, time: int, disc: int, peg: int) -> Literals:
        """Return the frame axiom that `disc` leaves `peg` only if it moves."""
        return (
            self.get_move_variable(time, disc),
            -self.get_peg_variable(time, disc, peg),
            self.get_peg_variable(time + 1, disc, peg),
        )

    def require_move_to_enter(self, time: int, disc: int, peg: int) -> Literals:
        """Return the frame axiom that `disc` arrives on `peg` only if it moves."""
        return (
            self.get_move_variable(time, disc),
            self.get_peg_variable(time, disc, peg),
            -self.get_peg_variable(time + 1, disc, peg),
        )

    def forbid_move(self, time: int, disc: int, source: int, target: int) -> Literals:
        """Return the clause that `disc` does not move from `source` to `target`."""
        return (
            -self.get_move_variable(time, disc),
            -self.get_peg_variable(time, disc, source),
            -self.get_peg_variable(time + 1, disc, target),
        )

    def require_top_disc(
        self, time: int, state_time: int, smaller_disc: int, moved_disc: int, peg: int
    ) -> Literals:
        """Return the clause that a moving `moved_disc` does not share `peg` with `smaller_disc`.

        `state_time` is `time` for the source of the move, and `time + 1` for its target.
        """
        return (
            -self.get_move_variable(time, moved_disc),
            -self.get_peg_variable(state_time, moved_disc, peg),
            -self.get_peg_variable(state_time, smaller_disc, peg),
        )

    def iter_state_clauses(self, time: int) -> Iterator[Literals]:
        """Yield the clauses that each disc is on exactly one peg at `time`."""
        for disc in self.discs:
            yield self.require_some_peg(time, disc)
            for peg, other_peg in combinations(self.pegs, 2):
                yield self.forbid_two_pegs(time, disc, peg, other_peg)

    def iter_step_clauses(self, time: int) -> Iterator[Literals]:
        """Yield the clauses that at most one disc moves after `time`, and its move is legal."""
        for disc, peg in product(self.discs, self.pegs):
            yield self.require_move_to_leave(time, disc, peg)
            yield self.require_move_to_enter(time, disc, peg)
            for target in self.pegs:
                if not self.game.is_move_allowed(peg, target):
                    yield self.forbid_move(time, disc, peg, target)
        for smaller_disc, larger_disc in combinations(self.discs, 2):
            yield self.forbid_two_moves(time, smaller_disc, larger_disc)
            for state_time, peg in product((time, time + 1), self.pegs):
                yield self.require_top_disc(time, state_time, smaller_disc, larger_disc, peg)

    def get_state_literals(self, time: int, state: State) -> list[int]:
        """Return the literals that put the discs in `state` at `time`."""
        return [self.get_peg_variable(time, disc, peg) for disc, peg in enumerate(state)]

    def get_plan_literals(self, plan: Sequence[Move]) -> list[int]:
        """Return the literals that make a run follow `plan`."""
        literals = []
        for time, (disc, _, target) in enumerate(plan):
            literals.append(self.get_move_variable(time, disc - 1))
            literals.append(self.get_peg_variable(time + 1, disc - 1, PEG_LETTERS.index(target)))
        return literals

    def build_blocking_clause(self, plan: Sequence[Move]) -> list[int]:
        """Return the clause that a run does not follow `plan`."""
        return [-literal for literal in self.get_plan_literals(plan)]

    def encode_transitions(self, step_count: int) -> Formula:
        """Return the formula for runs of `step_count` steps from any state to any state."""
        check_formula_size(self.game, step_count)
        formula = Formula(max(0, (step_count + 1) * self._variables_per_time - 1))
        formula.clauses += self.iter_state_clauses(0)
        for time in range(step_count):
            formula.clauses += [*self.iter_step_clauses(time), *self.iter_state_clauses(time + 1)]
        return formula

    def encode_runs(self, step_count: int) -> Formula:
        """Return a formula that is satisfiable if some plan has at most `step_count` moves."""
        formula = self.encode_transitions(step_count)
        for time, state in ((0, self.game.start), (step_count, self.game.goal)):
            formula.clauses += [(literal,) for literal in self.get_state_literals(time, state)]
        return formula

    def decode_states(self, model_bits: str, step_count: int) -> list[State]:
        """Return the state at each time of a model, which has a 0 or 1 for each variable."""
        states = []
        for time in range(step_count + 1):
            offsets = [self.get_peg_variable(time, disc, 0) - 1 for disc in self.discs]
            states.append(tuple(model_bits.index("1", offset) - offset for offset in offsets))
        return states


def check_formula_size(game: Game, step_count: int) -> None:
    """Raise `InputError` if the formula for `step_count` steps of `game` would be too large."""
    if max(step_count, 1) * game.discs * game.pegs * (game.discs + game.pegs) > MAX_CLAUSES:
        raise InputError(
            f"{game.describe()} is beyond bounded model checking, "
            f"whose formula is limited to about {MAX_CLAUSES:,} clauses"
        )
