"""Diagnose a draft: its verdict, backbone, conflict, redundant clues and fixes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import UndecidedError
from puzzleproof.core.results import Result, mark_incomplete
from puzzleproof.pencil.authoring.clues import PlacedClue, can_suggest_fixes, get_nonblank_clues
from puzzleproof.pencil.claims import evaluate_claim
from puzzleproof.pencil.diagnose.backbone import (
    compute_backbone,
    format_backbone,
    get_common_literals,
    get_unforced_cells,
)
from puzzleproof.pencil.diagnose.conflicts import Conflict, find_conflict
from puzzleproof.pencil.diagnose.fixes import (
    DEFAULT_MAX_FIXES,
    DEFAULT_SCOPE,
    Fix,
    FixSearchResult,
    iter_fix_search_results,
)
from puzzleproof.pencil.diagnose.redundancy import (
    CorrectionSets,
    find_correction_sets,
    find_redundant_clues,
)
from puzzleproof.pencil.diagnose.scope import FixScope
from puzzleproof.pencil.instance import PuzzleInstance, serialize_cells
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions

DEFAULT_SOLUTION_LIMIT = 50


@dataclass(frozen=True)
class Diagnosis:
    """The findings for one puzzle. A field is None if it does not apply or time ran out first.

    `forced_marks` is the backbone, and `forced` is its text, with `?` at the other positions.
    `solution_count` is exact if `is_count_exact`, and otherwise a lower bound. Any one of
    `spare_clues` can be removed without losing uniqueness. Removing any one set in `removals`
    makes the puzzle solvable.
    """

    result: Result
    forced: str | None = None
    forced_marks: frozenset[int] | None = None
    solution_count: int | None = None
    is_count_exact: bool | None = None
    fix_search: FixSearchResult | None = None
    conflict: Conflict | None = None
    removals: CorrectionSets | None = None
    spare_clues: tuple[PlacedClue, ...] | None = None
    is_complete: bool = False

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """The fixes that were found, with the fewest edits first."""
        return self.fix_search.fixes if self.fix_search else ()

    @property
    def open_cells(self) -> Cells | None:
        """The cells in which the solutions differ."""
        instance = self.result.instance
        if self.forced_marks is None or not isinstance(instance, PuzzleInstance):
            return None
        return get_unforced_cells(instance.puzzle.variable_layout, self.forced_marks)

    def as_json(self) -> dict[str, object]:
        """Return the JSON object of `result`, with one more key for each finding."""
        search, removals, spare_clues = self.fix_search, self.removals, self.spare_clues
        return self.result.as_json() | {
            "open_cells": serialize_cells(self.result.instance, self.open_cells),
            "solution_count": self.solution_count,
            "count_is_exact": self.is_count_exact,
            "fixes": [
                {"url": fix.url, "edits": fix.edits, "solution": fix.puzzle.rows(fix.solution)}
                for fix in self.fixes
            ],
            "fix_is_shortest": search.is_shortest if search and search.fixes else None,
            "no_added_clues_fix_it": not search.can_fix_by_adding if search else None,
            "fix_conditions": list(search.conditions) if search else None,
            "conflict": self._serialize_conflict(self.conflict) if self.conflict else None,
            "removals": list(map(self._serialize_clues, removals)) if removals else removals,
            "spare_clues": self._serialize_clues(spare_clues) if spare_clues else spare_clues,
        }

    def _serialize_clues(self, clues: Iterable[PlacedClue]) -> list[object]:
        instance = self.result.instance
        return [{"clue": clue, "cells": serialize_cells(instance, cells)} for cells, clue in clues]

    def _serialize_conflict(self, conflict: Conflict) -> dict[str, object]:
        instance = self.result.instance
        return {
            "clues": self._serialize_clues(conflict.clues),
            "parts": [
                {"rule": part.rule.name, "cells": serialize_cells(instance, part.cells or None)}
                for part in conflict.parts
            ],
            "is_minimal": conflict.is_minimal,
        }


def diagnose_instance(
    instance: PuzzleInstance,
    deadline: Deadline,
    limit: int = DEFAULT_SOLUTION_LIMIT,
    max_fixes: int = DEFAULT_MAX_FIXES,
    scope: FixScope = DEFAULT_SCOPE,
    thorough: bool = False,
) -> Diagnosis:
    """Diagnose `instance`, counting up to `limit` solutions.

    If `deadline` expires after the verdict, return the findings so far, marked as incomplete.
    """
    puzzle = instance.puzzle
    locked_positions = scope.get_locked_positions(puzzle)
    solutions = find_solutions(puzzle, 2, deadline)
    diagnosis = Diagnosis(
        evaluate_claim(instance, solutions, "cnf"),
        solution_count=len(solutions),
        is_count_exact=len(solutions) < 2,
    )
    stages = _iter_partial_diagnoses(
        diagnosis, puzzle, solutions, limit, locked_positions, deadline
    )
    try:
        for partial_diagnosis in stages:
            diagnosis = partial_diagnosis
        is_valid = len(solutions) == 1 and instance.answer in (None, solutions[0])
        if max_fixes and can_suggest_fixes(puzzle) and not is_valid:
            diagnosis = replace(diagnosis, fix_search=FixSearchResult())
            for search in iter_fix_search_results(instance, deadline, scope, max_fixes, thorough):
                diagnosis = replace(diagnosis, fix_search=search)
    except UndecidedError as error:
        return replace(diagnosis, result=mark_incomplete(diagnosis.result, "diagnosis", error))
    return replace(diagnosis, is_complete=True)


def _iter_partial_diagnoses(
    diagnosis: Diagnosis,
    puzzle: Puzzle,
    solutions: list[str],
    limit: int,
    locked_positions: set[int],
    deadline: Deadline,
) -> Iterator[Diagnosis]:
    """Yield `diagnosis` extended after each stage, so that a later timeout loses no finding."""
    layout = puzzle.variable_layout
    if not solutions:
        if get_nonblank_clues(puzzle):
            removals = find_correction_sets(puzzle, deadline, locked_positions)
            diagnosis = replace(diagnosis, removals=removals)
            yield diagnosis
        yield replace(diagnosis, conflict=find_conflict(puzzle, deadline))
        return
    if len(solutions) > 1:
        solutions = find_solutions(puzzle, limit + 1, deadline)
        count = len(solutions)
        diagnosis = replace(diagnosis, solution_count=count, is_count_exact=count <= limit)
        yield diagnosis
    if diagnosis.is_count_exact:
        backbone = get_common_literals(layout, map(layout.parse_assignment, solutions))
    else:
        backbone = compute_backbone(puzzle, deadline, solutions) or frozenset()
    backbone_text = format_backbone(layout, backbone, solutions[0])
    diagnosis = replace(diagnosis, forced=backbone_text, forced_marks=backbone)
    yield diagnosis
    if len(solutions) == 1 and get_nonblank_clues(puzzle):
        yield replace(diagnosis, spare_clues=find_redundant_clues(puzzle, solutions[0], deadline))
