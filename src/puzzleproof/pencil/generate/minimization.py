"""Remove clues from a candidate while it stays unique and solvable at its difficulty."""

import math
from collections.abc import Sequence
from itertools import chain
from random import Random

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clue_selectors import ClueSelectorSolver
from puzzleproof.pencil.authoring.clues import get_clue_cells, get_nonblank_clues, replace_clues
from puzzleproof.pencil.authoring.selectors import BudgetExceededError
from puzzleproof.pencil.explain.engine import EASY, DeductionEngine, Difficulty
from puzzleproof.pencil.explain.grading import find_unsolved_cells
from puzzleproof.pencil.generate.candidates import PuzzleCandidate
from puzzleproof.pencil.generate.layouts import MIN_LARGE_CLUE
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions

MAX_EXACT_CELLS = 200
"""Up to this size, no removable clue remains. Above it, the test of each clue has a budget."""

_MAX_CALLS_PER_GROUP = 4
_MAX_UNGRADED_CONFLICTS = 60
_MAX_GRADED_CONFLICTS = 12
_INITIAL_RESTORE_RATIO = 0.08
_RESTORE_RATIO_GROWTH = 1.3
_SMALL_CLUES = range(MIN_LARGE_CLUE)
_ZERO_CLUE_PENALTY = 3


def minimize_candidate(
    candidate: PuzzleCandidate,
    groups: Sequence[Cells],
    difficulty: Difficulty | None,
    rng: Random,
    deadline: Deadline,
) -> Puzzle:
    """Return the puzzle of `candidate` with fewer clues. Only whole `groups` are removed.

    If `difficulty` is given, its techniques must solve the full puzzle, and will solve the result.
    """
    puzzle = candidate.full_puzzle
    clues, has_room_clues = get_nonblank_clues(puzzle), puzzle.genre.has_room_clues
    groups = [group for group in groups if group[0] in clues]
    rng.shuffle(groups)
    is_exact = puzzle.size <= MAX_EXACT_CELLS
    if has_room_clues:
        groups = [group for group in groups if is_exact or clues[group[0]] in _SMALL_CLUES]
        # Zeros and then other small numbers are removed first, since published puzzles have few.
        groups.sort(key=lambda group: (clues[group[0]] != 0, clues[group[0]] not in _SMALL_CLUES))
    if difficulty and is_exact:
        removed = _find_removable_at_difficulty(candidate, groups, difficulty, deadline)
        return _remove_groups(candidate, removed)
    max_conflicts = _MAX_GRADED_CONFLICTS if difficulty else _MAX_UNGRADED_CONFLICTS
    removed = _find_redundant_groups(
        candidate, groups, None if is_exact else max_conflicts, deadline
    )
    if difficulty == "easy" and has_room_clues:
        removed = _restore_greedily(candidate, removed, deadline)
    # With few numbered rooms, generating a new candidate is as fast as restoring clues.
    if difficulty or (is_exact and not has_room_clues):
        removed = _restore_until_solvable(candidate, removed, difficulty or "hard", rng, deadline)
    return _remove_groups(candidate, removed)


def _remove_groups(candidate: PuzzleCandidate, groups: Sequence[Cells]) -> Puzzle:
    """Return the full puzzle with the positions of `groups` reset to those of the base puzzle."""
    base_clues = candidate.base_puzzle.clue_cells
    return replace_clues(
        candidate.full_puzzle, {position: base_clues.get(position) for position in chain(*groups)}
    )


def _find_unsolved_without(
    candidate: PuzzleCandidate, removed: list[Cells], difficulty: Difficulty, deadline: Deadline
) -> list[int]:
    solution = candidate.full_puzzle.variable_layout.format_answer(candidate.literals)
    return find_unsolved_cells(_remove_groups(candidate, removed), solution, difficulty, deadline)


def _find_redundant_groups(
    candidate: PuzzleCandidate, groups: list[Cells], max_conflicts: int | None, deadline: Deadline
) -> list[Cells]:
    """Return `groups` that can be removed together while the solution stays unique.

    One incremental solver makes one local query for each group, in order. A group whose query
    exceeds the budget, which applies only with `max_conflicts`, is kept.
    """
    clues, phases, removed = get_nonblank_clues(candidate.full_puzzle), list(candidate.literals), []
    optional_clues = {position: clues[position] for position in chain(*groups)}
    with ClueSelectorSolver(_remove_groups(candidate, groups), deadline) as solver:
        untested = dict(zip(optional_clues, solver.get_clue_selectors(optional_clues), strict=True))
        solver.set_phases(phases)
        for group in groups:
            selectors = [untested.pop(position) for position in group]
            local_changes = [
                solver.add_local_blocking_selector(selector, candidate.literals)
                for selector in selectors
            ]
            blocking_selector = solver.add_clause_selector(local_changes)
            if max_conflicts:
                solver.set_budget(_MAX_CALLS_PER_GROUP, max_conflicts)
            try:
                is_necessary = (
                    solver.find_model([*untested.values(), blocking_selector]) is not None
                )
            except BudgetExceededError:
                is_necessary = True
            solver.formula.clauses.append([-blocking_selector])
            if is_necessary:
                solver.formula.clauses += [[selector] for selector in selectors]
                solver.set_phases(phases)
            else:
                solver.formula.clauses += [[-selector] for selector in selectors]
                removed.append(group)
    return removed


def _find_removable_at_difficulty(
    candidate: PuzzleCandidate, groups: list[Cells], difficulty: Difficulty, deadline: Deadline
) -> list[Cells]:
    """Return a maximal set of `groups` without which `difficulty` still solves the puzzle."""

    def is_solvable_without(removed: list[Cells]) -> bool:
        # Deduction is slowest when it fails, and a second solution shows failure far sooner.
        is_unique = len(find_solutions(_remove_groups(candidate, removed), 2, deadline)) == 1
        return is_unique and not _find_unsolved_without(candidate, removed, difficulty, deadline)

    removed: list[Cells] = []
    while True:  # Solvability is not monotonic, so one removal may allow an earlier one.
        previous_count = len(removed)
        for group in groups:
            if group not in removed and is_solvable_without([*removed, group]):
                removed.append(group)
        if len(removed) == previous_count:
            return removed


def _restore_greedily(
    candidate: PuzzleCandidate, removed: list[Cells], deadline: Deadline
) -> list[Cells]:
    """Solve once at the easy level, restoring the most informative room number at each stall.

    Return the groups that stay removed. A restored room is assumed to be solved, which may be
    optimistic, so the caller must check the result.
    """
    puzzle, removed = candidate.full_puzzle, list(removed)
    clues, literal_by_cell = get_nonblank_clues(puzzle), sorted(candidate.literals, key=abs)
    engine = DeductionEngine(_remove_groups(candidate, removed), candidate.literals, deadline)

    def get_unassigned_literals(group: Cells) -> list[int]:
        cells = [*get_clue_cells(puzzle, position) for position in group]
        return list(filter(engine.state.is_unassigned, map(literal_by_cell.__getitem__, cells)))

    def score_group(group: Cells) -> tuple[bool, int, int]:
        literals = get_unassigned_literals(group)
        shaded_count = sum(literal > 0 for literal in literals)
        is_single_colour = shaded_count in (0, len(literals))
        penalty = _ZERO_CLUE_PENALTY if clues[group[0]] == 0 else 0
        return is_single_colour, shaded_count, len(literals) - penalty

    while True:
        engine.propagate_to_fixpoint(EASY)
        if not (unsolved_groups := list(filter(get_unassigned_literals, removed))):
            return removed
        best_group = max(unsolved_groups, key=score_group)
        removed.remove(best_group)
        engine.state.assign(get_unassigned_literals(best_group))


def _restore_until_solvable(
    candidate: PuzzleCandidate,
    removed: list[Cells],
    difficulty: Difficulty,
    rng: Random,
    deadline: Deadline,
) -> list[Cells]:
    """Restore groups at unsolved cells until `difficulty` solves the puzzle. Return the others.

    Each round restores a random sample from the whole board, with a growing ratio.
    """
    ratio, puzzle = _INITIAL_RESTORE_RATIO, candidate.full_puzzle
    while removed:
        unsolved_cells = set(_find_unsolved_without(candidate, removed, difficulty, deadline))
        if not unsolved_cells:
            break
        eligible = [
            group
            for group in removed
            if any(
                unsolved_cells.intersection(get_clue_cells(puzzle, position)) for position in group
            )
        ]
        if not eligible:
            eligible = removed
        restored = set(rng.sample(eligible, min(math.ceil(ratio * len(eligible)), len(eligible))))
        removed = [group for group in removed if group not in restored]
        ratio *= _RESTORE_RATIO_GROWTH
    return removed
