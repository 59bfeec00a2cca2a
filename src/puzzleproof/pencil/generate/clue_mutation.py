"""Generate a puzzle of a genre with a `Rewriting`: place `?` clues, number them, then mutate."""

from random import Random

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.selectors import SelectorSolver
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.diagnose.clue_mutation import ClueMutationSearch
from puzzleproof.pencil.model.clues import BLANK_CLUE
from puzzleproof.pencil.puzzle import Puzzle

_MAX_CONFLICTS_PER_CALL = 5_000


def generate_by_mutation(
    empty_board: Puzzle, rng: Random, deadline: Deadline
) -> tuple[Puzzle, str] | None:
    """Make one attempt at a unique puzzle on `empty_board`, and return it with its solution.

    A failed attempt returns None or raises `BudgetExceededError`.
    """
    rewriting, layout = empty_board.genre.rewriting, empty_board.variable_layout
    if not rewriting or not rewriting.numbers:
        return None
    positions = _sample_clue_positions(empty_board, rewriting.blank_share, rng)
    blank_puzzle = empty_board.with_clues(dict.fromkeys(positions, BLANK_CLUE))
    if (model := _sample_model(blank_puzzle, rewriting.share, rng, deadline)) is None:
        return None
    solution = layout.format_answer(model)
    numbered_puzzle = blank_puzzle.with_clues(rewriting.numbers(blank_puzzle, layout, model, rng))
    puzzle = ClueMutationSearch(deadline).make_unique(numbered_puzzle, solution)
    return (puzzle, solution) if puzzle else None


def _sample_clue_positions(board: Puzzle, density: float, rng: Random) -> list[int]:
    """Return a fraction `density` of the cells, using adjacent ones only if no others remain."""
    independent_cells, adjacent_cells = dict[int, None](), []
    for cell in rng.sample(range(board.size), board.size):
        if any(neighbour in independent_cells for neighbour in board.get_neighbours(cell)):
            adjacent_cells.append(cell)
        else:
            independent_cells[cell] = None
    return [*independent_cells, *adjacent_cells][: max(round(density * board.size), 1)]


def _sample_model(
    puzzle: Puzzle, density: float, rng: Random, deadline: Deadline
) -> set[int] | None:
    """Return a random model of `puzzle`, or None if it has none.

    Each variable in random order is set true with probability `density`, and is flipped if that
    value contradicts the earlier ones.
    """
    variables = range(1, puzzle.variable_layout.variable_count + 1)
    with SelectorSolver(build_constraint_model(puzzle), deadline) as solver:
        solver.set_budget(max_conflicts=_MAX_CONFLICTS_PER_CALL)
        if (model := solver.find_model()) is None:
            return None
        for variable in rng.sample(variables, len(variables)):
            literal = variable if rng.random() < density else -variable
            if literal not in model and (new_model := solver.find_model([literal])):
                model = new_model
            solver.formula.clauses.append([literal if literal in model else -literal])
    return model
