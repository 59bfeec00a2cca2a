"""Solve by human techniques: single rules first, then connectivity, and only then trials.

A trial assumes a literal and propagates it to a contradiction, which proves its negation.
"""

from collections.abc import Iterator, Set
from itertools import islice
from typing import Literal, get_args

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.types import Literals
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.explain.deductions import TIERS, Deduction
from puzzleproof.pencil.explain.implication_graph import build_refutation, iter_steps_for_literals
from puzzleproof.pencil.explain.propagators import PropagatorSet
from puzzleproof.pencil.explain.state import PropagationState
from puzzleproof.pencil.puzzle import Puzzle

Difficulty = Literal["easy", "medium", "hard", "expert"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
EASY, MEDIUM, HARD, EXPERT = range(4)

_MAX_CELLS = 10_000
_MAX_EASY_TIER = 3
_MAX_MEDIUM_TIER = 5
_ALL_CELLS = -1
"""The bitset with every bit set."""

# Limits on `Deduction.trial_length`.
_MAX_PATTERN_LENGTH = 2
_MAX_HARD_TRIAL_LENGTH = 6
_MAX_TRIAL_LENGTH = 40
_MAX_NESTED_TRIAL_LENGTH = 60
_MAX_INNER_TRIAL_LENGTH = 10

_MAX_EXTRA_TRIALS = 12
"""How many more trials look for a shorter one, after one within the current level is found."""
_MAX_INNER_TRIALS = 20
_NESTED_TRIAL_BUDGET = 15_000
"""Nested trials for each stall, times the cell count, since a larger board stalls more often."""


def get_difficulty_level(step: Deduction) -> int:
    """Return the index in `DIFFICULTIES` of the lowest difficulty that allows `step`."""
    tier = TIERS[step.technique]
    if tier <= _MAX_EASY_TIER:
        return EASY
    if tier <= _MAX_MEDIUM_TIER:
        return MEDIUM
    if step.technique == "what-if":
        is_nested = any(substep.trial for substep in step.trial)
        return HARD if not is_nested and step.trial_length <= _MAX_HARD_TRIAL_LENGTH else EXPERT
    return EXPERT


class DeductionEngine:
    """A step-by-step solver for `puzzle`, which starts from `initial_literals`.

    `forced_literals` are the answer literals that hold in every solution. They only select which
    trials to run, and no deduction depends on them.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        forced_literals: Set[int],
        deadline: Deadline,
        initial_literals: Literals = (),
    ) -> None:
        if puzzle.size > _MAX_CELLS:
            raise InputError(
                f"solving step by step is limited to {_MAX_CELLS:,} cells, "
                f"and the {puzzle.width}x{puzzle.height} board has {puzzle.size:,}"
            )
        self.constraint_model, self.layout = build_constraint_model(puzzle), puzzle.variable_layout
        self._forced_literals, self._deadline = forced_literals, deadline
        self._cell_count = puzzle.size
        self.state = PropagationState(self.constraint_model.variables)
        self.state.assign(initial_literals)
        self.propagators = PropagatorSet(self.constraint_model, self.state)
        self._level = EASY
        # The length of the trail when steps were last yielded, and when trials were last run.
        self._reported_length = self._scanned_length = 0
        self._forced_literals_by_cell: list[list[int]] = []
        # The bitset of the cells whose trials may have a new outcome since they were last run.
        self._dirty_cells = (1 << puzzle.size) - 1
        self._recent_cells = 1

    def get_unassigned_forced_literals(self) -> list[int]:
        """Return the forced literals that are not yet assigned, in variable order."""
        is_true = self.state.is_true
        return sorted(
            (literal for literal in self._forced_literals if not is_true[literal]), key=abs
        )

    def propagate_to_fixpoint(self, max_level: int) -> None:
        """Make every deduction up to `max_level`, an index in `DIFFICULTIES`."""
        for _ in self._iter_deduction_rounds(max_level):
            pass

    def iter_steps(self) -> Iterator[Deduction]:
        """Yield every step that the engine finds. Call it again after `state` changes."""
        for _ in self._iter_deduction_rounds(EXPERT):
            new_literals = self.state.trail[self._reported_length :]
            self._reported_length = len(self.state.trail)
            yield from iter_steps_for_literals(self.state, new_literals)

    def iter_nearest_unassigned(self, cells: int = _ALL_CELLS) -> Iterator[int]:
        """Yield the unassigned forced literals in the bitset `cells`, nearest recent ones first."""
        if not self._forced_literals_by_cell:
            self._forced_literals_by_cell = [[] for _ in range(self._cell_count)]
            for literal in self.get_unassigned_forced_literals():
                cell = self.layout.get_literal_cells(literal)[0]
                self._forced_literals_by_cell[cell].append(literal)
        is_true, board_cells = self.state.is_true, (1 << self._cell_count) - 1
        for layer in self.layout.cell_graph.iter_bfs_layers(self._recent_cells, board_cells):
            for cell in from_bitset(layer & cells):
                for literal in self._forced_literals_by_cell[cell]:
                    if not is_true[literal]:
                        yield literal

    def _iter_deduction_rounds(self, max_level: int) -> Iterator[None]:
        """Make every deduction up to `max_level`, yielding at the start and after each."""
        state, propagators = self.state, self.propagators
        allowed = propagators.easy_bitset if max_level == EASY else propagators.all_bitset
        last_true_bitset = None
        yield
        while True:
            self._deadline.check_expiry()
            outcome = state.propagate_once(propagators.fast_bitset)
            if outcome is False:
                if last_true_bitset != state.true_bitset:
                    state.pending_propagators |= propagators.non_local_bitset
                    last_true_bitset = state.true_bitset
                outcome = state.propagate_once(allowed)
            if isinstance(outcome, Deduction):
                raise SelfCheckError(f"the {outcome.technique} technique contradicts a solution")
            if not outcome:
                step = self._find_best_trial(max_level) if max_level > EASY else None
                if step is None:
                    return
                state.assign(step.literals, step)
            yield

    def _find_best_trial(self, max_level: int) -> Deduction | None:
        """Return the shortest trial up to `max_level`, or None.

        Dirty cells are tried first, and all other cells before the level is raised.
        """
        self._update_dirty_cells()
        self._level, dirty_cells = max(self._level, MEDIUM), self._dirty_cells
        fast_bitset, all_bitset = self.propagators.fast_bitset, self.propagators.all_bitset
        trials = self._find_trials(dirty_cells, fast_bitset)
        if not trials or get_difficulty_level(_get_shortest_trial(trials)) > self._level:
            trials += self._find_trials(~dirty_cells, fast_bitset)
        if not trials and max_level > MEDIUM and all_bitset != fast_bitset:
            trials = self._find_trials(_ALL_CELLS, all_bitset)
        if not trials and max_level == EXPERT and (nested_trial := self._find_nested_trial()):
            trials = [nested_trial]
        if not trials:
            return None
        best_trial = _get_shortest_trial(trials)
        if (level := get_difficulty_level(best_trial)) > max_level:
            return None
        self._level = max(self._level, level)
        return best_trial._replace(reported_count=len(trials))

    def _get_answer_literals_since(self, trail_index: int) -> list[int]:
        variable_count, literals = self.layout.variable_count, self.state.trail[trail_index:]
        return [literal for literal in literals if abs(literal) <= variable_count]

    def _update_dirty_cells(self) -> None:
        """Mark as dirty each cell within distance 2 of an assignment since the last call."""
        layout, graph = self.layout, self.layout.cell_graph
        new_literals = self._get_answer_literals_since(self._scanned_length)
        self._scanned_length = len(self.state.trail)
        changed_cells = {*layout.get_literal_cells(literal) for literal in new_literals}
        self._recent_cells = to_bitset(changed_cells) if changed_cells else 1
        nearby_cells = self._recent_cells | graph.get_neighbours(self._recent_cells)
        self._dirty_cells |= nearby_cells | graph.get_neighbours(nearby_cells)

    def _find_trials(self, cells: int, propagators: int) -> list[Deduction]:
        """Return successful trials in the bitset `cells`, using the bitset `propagators`.

        The search ends at a medium trial, or `_MAX_EXTRA_TRIALS` after one within the level.
        """
        state, trials = self.state, []
        has_acceptable_trial, extra_trial_count = False, 0
        # If an assumption leads to no contradiction, neither does any literal that it implies.
        consistent_literals: set[int] = set()
        tried_cells = successful_cells = 0
        for literal in self.iter_nearest_unassigned(cells):
            cell_bit = 1 << self.layout.get_literal_cells(literal)[0]
            tried_cells |= cell_bit
            if -literal in consistent_literals:
                continue
            self._deadline.check_expiry()
            with state.assume_temporarily(-literal):
                if not (trial := self._refute_assumption(propagators)):
                    consistent_literals.update(state.trail[state.trial_start :])
                elif trial.trial_length <= _MAX_TRIAL_LENGTH:
                    if propagators == self.propagators.fast_bitset:
                        trial = _classify_trial(trial)
                    trials.append(trial)
                    successful_cells |= cell_bit
                    level = get_difficulty_level(trial)
                    if level == MEDIUM:
                        break
                    has_acceptable_trial |= level <= self._level
            if has_acceptable_trial:
                extra_trial_count += 1
                if extra_trial_count > _MAX_EXTRA_TRIALS:
                    break
        self._dirty_cells = (self._dirty_cells & ~tried_cells) | successful_cells
        return trials

    def _refute_assumption(self, propagators: int) -> Deduction | None:
        """Propagate the current trial, and return it as one step if it ends in a contradiction."""
        while (outcome := self.state.propagate_once(propagators)) is True:
            pass
        return build_refutation(self.state, outcome) if outcome else None

    def _find_nested_trial(self) -> Deduction | None:
        """Return the first successful trial whose substeps may be short trials themselves."""
        state, max_trials = self.state, _NESTED_TRIAL_BUDGET // self._cell_count
        for literal in islice(self.iter_nearest_unassigned(), max_trials):
            with state.assume_temporarily(-literal):
                for _ in range(_MAX_INNER_TRIALS):
                    if trial := self._refute_assumption(self.propagators.fast_bitset):
                        if trial.trial_length <= _MAX_NESTED_TRIAL_LENGTH:
                            return trial
                        break
                    if not (inner_trial := self._find_inner_trial()):
                        break
                    state.assign(inner_trial.literals, inner_trial)
        return None

    def _find_inner_trial(self) -> Deduction | None:
        """Return a short successful trial at or beside the current trial's latest assignments."""
        state, layout, consistent_literals = self.state, self.layout, set[int]()
        literals = self._get_answer_literals_since(state.trial_start)
        cells = dict.fromkeys([*layout.get_literal_cells(literal) for literal in literals[::-1]])
        neighbours = layout.cell_graph.neighbours
        for cell in dict.fromkeys([*(centre, *neighbours[centre]) for centre in cells]):
            self._deadline.check_expiry()
            forced_literals = self._forced_literals_by_cell[cell]
            for assumption in [*(literal, -literal) for literal in forced_literals]:
                if assumption in consistent_literals or not state.is_unassigned(assumption):
                    continue
                with state.assume_temporarily(assumption):
                    if not (trial := self._refute_assumption(self.propagators.fast_bitset)):
                        consistent_literals.update(state.trail[state.trial_start :])
                    elif trial.trial_length <= _MAX_INNER_TRIAL_LENGTH:
                        return _classify_trial(trial)._replace(reported_count=1)
        return None


def _get_shortest_trial(trials: list[Deduction]) -> Deduction:
    return min(trials, key=lambda step: (step.trial_length, len(step.trial)))


def _classify_trial(step: Deduction) -> Deduction:
    """Relabel the trial `step` as a named pattern if it is short enough to recognize directly."""
    first_substep, length = step.trial[0], step.trial_length
    if len(step.trial) == 1 and first_substep.technique in ("rule", "cases", "out-of-reach"):
        return first_substep._replace(
            technique="together", literals=step.literals, facts=step.facts
        )
    spans = [
        substep.premises[0].clause or () for substep in step.trial if substep.technique == "span"
    ]
    has_overlapping_spans = len(spans) == 2 and not set(spans[0]).isdisjoint(spans[1])
    if has_overlapping_spans and length <= _MAX_PATTERN_LENGTH + 1:
        return step._replace(technique="two-lines")
    return step._replace(technique="together") if length <= _MAX_PATTERN_LENGTH else step
