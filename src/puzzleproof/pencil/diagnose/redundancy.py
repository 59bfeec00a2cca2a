"""Find the redundant clues of a unique puzzle, and the correction sets of an unsolvable one."""

from collections.abc import Callable, Collection, Iterable

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clue_selectors import ClueSelectorSolver
from puzzleproof.pencil.authoring.clues import (
    PlacedClue,
    get_applicable_reading,
    get_nonblank_clues,
    get_placed_clues,
    remove_clues,
)
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions

type CorrectionSets = tuple[tuple[PlacedClue, ...], ...]
"""Sets of clues. Removing any one set makes an unsolvable puzzle solvable."""


def find_redundant_clues(
    puzzle: Puzzle, solution: str, deadline: Deadline
) -> tuple[PlacedClue, ...]:
    """Return each clue without which `solution`, the only solution of `puzzle`, stays unique."""
    clues, redundant_positions = get_nonblank_clues(puzzle), []
    if not get_applicable_reading(puzzle):
        for position in clues:
            deadline.check_expiry()
            reduced_puzzle = remove_clues(puzzle, [position])
            if find_first_violation(reduced_puzzle, solution):
                continue
            if len(find_solutions(reduced_puzzle, 2, deadline)) == 1:
                redundant_positions.append(position)
        return get_placed_clues(puzzle, redundant_positions)
    assignment = puzzle.variable_layout.parse_assignment(solution)
    with ClueSelectorSolver(remove_clues(puzzle, clues), deadline) as solver:
        selectors = solver.get_clue_selectors(clues)
        phases = solver.get_answer_literals(assignment)
        solver.set_phases(phases)
        for index, position in enumerate(clues):
            blocking_selector = solver.add_local_blocking_selector(selectors[index], assignment)
            assumptions = [*selectors[:index], *selectors[index + 1 :], blocking_selector]
            if solver.find_model(assumptions) is None:
                redundant_positions.append(position)
            else:
                solver.set_phases(phases)
            solver.formula.clauses.append([-blocking_selector])
    return get_placed_clues(puzzle, redundant_positions)


def find_correction_sets(
    puzzle: Puzzle, deadline: Deadline, locked_positions: Collection[int] = ()
) -> CorrectionSets:
    """Return every correction set of one clue for the unsolvable `puzzle`.

    If there is none, return one minimal correction set, if any exists. No set includes a clue at
    `locked_positions`.
    """
    clues = {
        position: clue
        for position, clue in get_nonblank_clues(puzzle).items()
        if position not in locked_positions
    }
    if not get_applicable_reading(puzzle):
        return _search_correction_sets(
            puzzle,
            list(clues),
            list(clues),
            lambda removed: bool(find_solutions(remove_clues(puzzle, removed), 1, deadline)),
        )
    with ClueSelectorSolver(remove_clues(puzzle, clues), deadline) as solver:
        selectors = dict(zip(clues, solver.get_clue_selectors(clues), strict=True))

        def is_solvable_without(removed: Collection[int]) -> bool:
            assumptions = [selectors[position] for position in clues if position not in removed]
            return solver.find_model(assumptions) is not None

        # A clue that is a correction set by itself belongs to every unsatisfiable core.
        core = set() if is_solvable_without(()) else set(solver.get_core([*selectors.values()]))
        core_positions = [position for position in clues if selectors[position] in core]
        return _search_correction_sets(puzzle, list(clues), core_positions, is_solvable_without)


def _search_correction_sets(
    puzzle: Puzzle,
    positions: list[int],
    singleton_candidates: Iterable[int],
    is_solvable_without: Callable[[Collection[int]], bool],
) -> CorrectionSets:
    singletons = tuple(
        get_placed_clues(puzzle, [position])
        for position in singleton_candidates
        if is_solvable_without([position])
    )
    removed = set(positions)
    if singletons or not is_solvable_without(removed):
        return singletons
    for position in positions:
        if is_solvable_without(removed - {position}):
            removed.remove(position)
    return (get_placed_clues(puzzle, removed),)
