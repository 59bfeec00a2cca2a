"""Check that a premise holds in every run of a Hanoi game that is at the goal after its steps.

A run begins in the start state, and each step makes one legal move or none. Each time has
`discs * (pegs + 1)` variables, disc by disc: one for each peg that the disc may be on, then one
that says that the disc moves in the next step. To give the variables of later times a value, a run
continues with idle steps after its last one.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

from puzzleproof.certificates.lrat import Clause
from puzzleproof.hanoi.game import Game, Move

type Fact = tuple[int, int, int, bool]
"""A variable's time, disc and column, and its value. The column is a peg, or `pegs` for "moves"."""


class RunPremiseChecker:
    """Accepts only clauses that hold in every run of `step_count` steps, except `blocked_plan`.

    `blocked_plan` has `step_count` moves, or is empty if no run is excepted.
    """

    def __init__(self, game: Game, step_count: int, blocked_plan: Sequence[Move]) -> None:
        self._game, self._step_count = game, step_count
        self._blocked_facts: set[Fact] = set()
        for time, move in enumerate(blocked_plan):
            self._blocked_facts.add((time, move.disc - 1, game.pegs, True))
            self._blocked_facts.add((time + 1, move.disc - 1, ord(move.target) - ord("A"), True))
        self._is_step_possible = cache(self._has_matching_step)

    def is_justified(self, clause: Clause) -> bool:
        """Return whether the facts that would falsify `clause` are impossible, for these reasons:

        - They give the disc and the target of every move of the blocked plan. These determine the
          run, so no other run satisfies them.
        - There is one fact, and it contradicts the start at time 0, or the goal at the last time.
        - Those about the earliest step match no legal or idle step from any state. The rules are
          the same at every time, so that step is shifted to time 0.
        """
        if not clause:
            return False
        facts = {self._negate_literal(literal) for literal in clause}
        if facts == self._blocked_facts:
            return True
        if len(facts) == 1:
            ((time, disc, column, is_true),) = facts
            for state_time, state in ((0, self._game.start), (self._step_count, self._game.goal)):
                is_about_state = time == state_time and column < self._game.pegs
                if is_about_state and (state[disc] == column) != is_true:
                    return True
        earliest_time = min(facts)[0]
        shifted_facts = frozenset(
            (time - earliest_time, disc, column, is_true) for time, disc, column, is_true in facts
        )
        return not self._is_step_possible(shifted_facts)

    def _negate_literal(self, literal: int) -> Fact:
        """Return the fact that holds when `literal` is false."""
        row, column = divmod(abs(literal) - 1, self._game.pegs + 1)
        time, disc = divmod(row, self._game.discs)
        return time, disc, column, literal < 0

    def _has_matching_step(self, facts: frozenset[Fact]) -> bool:
        """Return whether some step from time 0 to time 1, from any state, satisfies `facts`.

        Facts about later steps are ignored, which can only turn the answer from False to True.
        """
        pegs = range(self._game.pegs)
        facts_by_disc: dict[int, list[Fact]] = {}
        for fact in facts:
            time, disc, column, _ = fact
            if time == 0 or (time == 1 and column in pegs):
                facts_by_disc.setdefault(disc, []).append(fact)

        def is_consistent(disc: int, before: int, after: int) -> bool:
            """Return whether the facts hold if `disc` is on the peg `before`, then on `after`."""
            return all(
                ((before, after)[time] == column if column in pegs else before != after) == is_true
                for time, _, column, is_true in facts_by_disc[disc]
            )

        idle_pegs = {
            disc: {peg for peg in pegs if is_consistent(disc, peg, peg)} for disc in facts_by_disc
        }
        if all(idle_pegs.values()):
            return True  # An idle step satisfies the facts.
        # A disc that the facts mention must move. Every other disc stays on one peg, which for a
        # smaller disc is neither the source nor the target. Unmentioned discs can use a third peg.
        return any(
            self._game.is_move_allowed(source, target)
            and is_consistent(moved_disc, source, target)
            and all(
                idle_pegs[disc] - {source, target} if disc < moved_disc else idle_pegs[disc]
                for disc in facts_by_disc.keys() - {moved_disc}
            )
            for moved_disc in facts_by_disc
            for source, target in permutations(pegs, 2)
        )
