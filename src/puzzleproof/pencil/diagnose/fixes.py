"""Find edits that leave a draft with exactly one solution."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError
from puzzleproof.pencil.authoring.clues import (
    can_suggest_fixes,
    derive_clues,
    get_applicable_reading,
    get_nonblank_clues,
    remove_clues,
    replace_clues,
)
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.diagnose.clue_addition import LowerBound, iter_clue_additions
from puzzleproof.pencil.diagnose.clue_mutation import ClueMutationSearch
from puzzleproof.pencil.diagnose.messages import describe_edits
from puzzleproof.pencil.diagnose.redundancy import find_correction_sets
from puzzleproof.pencil.diagnose.room_splitting import split_rooms
from puzzleproof.pencil.diagnose.scope import FixScope
from puzzleproof.pencil.diagnose.uniqueness_search import (
    ClueAdditionTask,
    UniquenessSearch,
    has_unshaded_solution,
)
from puzzleproof.pencil.formats.link_writer import write_link
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions

DEFAULT_MAX_FIXES = 5
DEFAULT_SCOPE = FixScope()

_FALLBACK_BUDGET_SCALE = 0.1
_MAX_SPLIT_TARGETS = 8
_MAX_CLUES_TO_CHANGE = 20


@dataclass(frozen=True)
class Fix:
    """A draft after `edits`. A separate solver run proved that `puzzle` has only `solution`."""

    edits: tuple[str, ...]
    puzzle: Puzzle
    solution: str

    @property
    def url(self) -> str | None:
        """The puzz.link URL of `puzzle`, or None if that format cannot represent it."""
        try:
            return write_link(self.puzzle)
        except InputError:
            return None


@dataclass(frozen=True)
class FixSearchResult:
    """The best `fixes` so far, with the fewest edits first, and a proved lower bound.

    A fix that only adds clues needs at least `min_added_clues`, which is infinite if no such fix
    exists. The bound holds under `conditions`, which describe what a fix had to preserve.
    """

    fixes: tuple[Fix, ...] = ()
    min_added_clues: float = 0
    conditions: tuple[str, ...] = ()

    @property
    def can_fix_by_adding(self) -> bool:
        """False once it is proved that added clues cannot make the draft unique."""
        return self.min_added_clues < math.inf

    @property
    def is_shortest(self) -> bool:
        """Whether the first fix is a single edit or meets the lower bound."""
        return bool(self.fixes) and len(self.fixes[0].edits) in (1, self.min_added_clues)


def iter_fix_search_results(
    instance: PuzzleInstance,
    deadline: Deadline,
    scope: FixScope = DEFAULT_SCOPE,
    max_fixes: int = DEFAULT_MAX_FIXES,
    thorough: bool = False,
) -> Iterator[FixSearchResult]:
    """Yield the cumulative result after each new fix or bound, or raise `UndecidedError`.

    Every fix preserves the answer or marks of `instance`. The search for a first fix continues
    until `deadline`. The search for a shorter one has a fixed budget, unless `thorough` is set.
    Nothing is yielded for a genre with neither a `Reading` nor a `Rewriting`.
    """
    draft = instance.puzzle
    if not can_suggest_fixes(draft):
        return
    result = FixSearchResult(conditions=_describe_conditions(instance, scope))
    search = _FixSearch(instance, scope, deadline, max_fixes)
    for finding in search.iter_findings(math.inf if thorough else 1):
        if isinstance(finding, LowerBound):
            result = replace(result, min_added_clues=finding.clue_count)
        elif finding == draft or any(finding == fix.puzzle for fix in result.fixes):
            continue
        else:
            fixes = [*result.fixes, search.verify_fix(finding)]
            fixes.sort(key=lambda fix: len(fix.edits))
            max_edits = len(fixes[0].edits) + 1
            fixes = [fix for fix in fixes if len(fix.edits) <= max_edits]
            result = replace(result, fixes=tuple(fixes[:max_fixes]))
        yield result


def _describe_conditions(instance: PuzzleInstance, scope: FixScope) -> tuple[str, ...]:
    """Return a phrase for each property that a fix of `instance` must preserve."""
    reading = get_applicable_reading(instance.puzzle)
    conditions = {
        "the stored answer": instance.answer,
        "the stored marks": instance.marked_literals and not instance.answer,
        "the locks": scope.lock,
        "the symmetry": scope.symmetry,
        "the places of the clues": reading and reading.on_blanks,
        "at least one cell shaded": reading and has_unshaded_solution(instance.puzzle),
    }
    return tuple(phrase for phrase, is_required in conditions.items() if is_required)


class _FixSearch:
    """A search that adds clues, and changes clues or splits rooms only if adding fails."""

    def __init__(
        self, instance: PuzzleInstance, scope: FixScope, deadline: Deadline, max_fixes: int
    ) -> None:
        self._draft, self._answer = instance.puzzle, instance.answer
        self._scope, self._deadline, self._max_fixes = scope, deadline, max_fixes
        self._layout = self._draft.variable_layout
        self._locked_positions = scope.get_locked_positions(self._draft)
        if instance.answer:
            self._intended_literals = self._layout.parse_literals(instance.answer)
        else:
            self._intended_literals = sorted(instance.marked_literals, key=abs)

    def iter_findings(self, budget_scale: float) -> Iterator[Puzzle | LowerBound]:
        """Yield each unique puzzle, and each lower bound on the clues to add to the draft."""
        if not get_applicable_reading(self._draft):
            search = ClueMutationSearch(
                self._deadline,
                self._locked_positions,
                self._scope.symmetry,
                self._intended_literals,
            )
            limit = None if budget_scale > 1 else self._max_fixes
            yield from islice(search.iter_unique_puzzles(self._draft), limit)
            return
        has_fix = has_bound = False
        for finding in self._iter_additions(self._build_task(self._draft), budget_scale):
            has_fix |= isinstance(finding, Puzzle)
            has_bound |= isinstance(finding, LowerBound)
            yield finding
        if has_fix:
            return
        for iter_fixes in (
            self._iter_answer_corrections,
            self._iter_room_splits,
            self._iter_clue_changes,
            self._iter_clue_removals,
        ):
            for puzzle in iter_fixes():
                has_fix = True
                yield puzzle
            if has_fix:
                return
        if not has_bound:  # The first search ran out of budget before it decided anything.
            yield self._add_clues_without_budget()

    def verify_fix(self, edited: Puzzle) -> Fix:
        """Return the fix that leads to `edited`, after a new solver confirms its uniqueness."""
        solutions = find_solutions(edited, 2, self._deadline)
        if len(solutions) != 1:
            raise SelfCheckError(f"a fix is not unique: solving it gave {len(solutions)} solutions")
        if not self._layout.parse_assignment(solutions[0]).issuperset(self._intended_literals):
            raise SelfCheckError("the solution of a fix contradicts the stored answer or marks")
        return Fix(describe_edits(self._draft, edited), edited, solutions[0])

    def _build_task(self, puzzle: Puzzle) -> ClueAdditionTask:
        return self._scope.build_task(puzzle, self._locked_positions, self._intended_literals)

    def _get_unlocked_positions(self) -> list[int]:
        clues = get_nonblank_clues(self._draft)
        return [position for position in clues if position not in self._locked_positions]

    def _iter_additions(
        self, task: ClueAdditionTask, budget_scale: float
    ) -> Iterator[Puzzle | LowerBound]:
        for finding in iter_clue_additions(task, self._deadline, self._max_fixes, budget_scale):
            yield (
                finding if isinstance(finding, LowerBound) else replace_clues(task.puzzle, finding)
            )

    def _iter_unique_puzzles(
        self, task: ClueAdditionTask, budget_scale: float = _FALLBACK_BUDGET_SCALE
    ) -> Iterator[Puzzle]:
        findings = self._iter_additions(task, budget_scale)
        return (finding for finding in findings if isinstance(finding, Puzzle))

    def _add_clues_without_budget(self) -> Puzzle | LowerBound:
        task = self._build_task(self._draft)
        with UniquenessSearch(task, self._deadline) as search:
            if (candidate := search.find_unique_candidate()) is None:
                return LowerBound(math.inf if task.is_exact else 0)
            return replace_clues(self._draft, search.minimize_clues(candidate, task.groups).clues)

    def _iter_answer_corrections(self) -> Iterator[Puzzle]:
        """Yield fixes that correct each clue that the stored answer violates."""
        draft, answer = self._draft, self._answer
        if not answer or not find_first_violation(draft, answer):
            return
        positions = self._get_unlocked_positions()
        derived_clues = derive_clues(draft, set(self._intended_literals), positions)
        base_puzzle = remove_clues(draft, positions)
        if find_first_violation(base_puzzle, answer):
            return
        corrections = {}
        for position in positions:
            single_clue_puzzle = replace_clues(base_puzzle, {position: draft.clue_cells[position]})
            if find_first_violation(single_clue_puzzle, answer):
                corrections[position] = derived_clues.get(position)
        task = self._build_task(replace_clues(draft, corrections))
        yield from self._iter_unique_puzzles(task, budget_scale=1)

    def _iter_room_splits(self) -> Iterator[Puzzle]:
        """Yield fixes that split rooms and then add clues."""
        draft, scope, locked_positions = self._draft, self._scope, self._locked_positions
        if not scope.walls or not draft.genre.has_room_clues:
            return
        with UniquenessSearch(self._build_task(draft), self._deadline) as search:
            targets = search.find_targets(_MAX_SPLIT_TARGETS)
        for literals in targets:
            target = self._layout.format_answer(literals)
            split_draft = split_rooms(
                draft, target, locked_positions, scope.symmetry, self._deadline
            )
            if split_draft:
                task = scope.build_task(split_draft, locked_positions, sorted(literals))
                yield from self._iter_unique_puzzles(task)

    def _iter_clue_changes(self) -> Iterator[Puzzle]:
        """Yield fixes that change the value of one clue."""
        if self._build_task(self._draft).required_positions:
            return
        tasks = (
            ClueAdditionTask(
                remove_clues(self._draft, [position]),
                groups=(),
                required_positions=(position,),
                intended_literals=tuple(self._intended_literals),
            )
            for position in self._rank_positions_to_change()[:_MAX_CLUES_TO_CHANGE]
        )
        puzzles = chain.from_iterable(map(self._iter_unique_puzzles, tasks))
        yield from islice(puzzles, self._max_fixes)

    def _iter_clue_removals(self) -> Iterator[Puzzle]:
        """Yield fixes that remove a correction set from an unsolvable draft and add other clues."""
        if find_solutions(self._draft, 1, self._deadline):
            return
        correction_sets = find_correction_sets(self._draft, self._deadline, self._locked_positions)
        for clues in correction_sets[: self._max_fixes]:
            relaxed_draft = remove_clues(self._draft, [cells[0] for cells, _ in clues])
            yield from self._iter_unique_puzzles(self._build_task(relaxed_draft))

    def _rank_positions_to_change(self) -> list[int]:
        """Return the unlocked clue positions, nearest first to a cell where two solutions differ.

        For an unsolvable draft, return the clues that are each a correction set.
        """
        draft, layout, width = self._draft, self._layout, self._draft.width
        if solutions := find_solutions(draft, 2, self._deadline):
            first, last = map(layout.parse_assignment, (solutions[0], solutions[-1]))
            centre = divmod(layout.get_literal_cells(min(first - last, default=1))[0], width)
            return sorted(
                self._get_unlocked_positions(),
                key=lambda position: math.dist(divmod(position, width), centre),
            )
        correction_sets = find_correction_sets(draft, self._deadline, self._locked_positions)
        return [clues[0].cells[0] for clues in correction_sets if len(clues) == 1]
