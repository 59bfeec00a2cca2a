"""The experiment driver for pencil puzzles: how to solve one, and the families of instances."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.instances import Instance
from puzzleproof.pencil.claims import get_verdict
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.generate.generator import can_generate, generate
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.lemmas.slack import build_lemma
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import load_all_genres
from puzzleproof.pencil.solving.custom_encoding import create_encoder
from puzzleproof.pencil.solving.uniqueness import find_solutions, validate_models
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.cut_search import DEFAULT_SOLVER, LazyCutSolver
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.experiment import ExperimentDriver, Family
from puzzleproof.solvers.external import ExternalLazyCutSolver

_DEFAULT_SIDES = (5, 7, 10)
_DIGIT_GENRE_SIDES = (4, 9)
_DENSE_ROOM_SIDES = (6, 8, 10)


def get_size(instance: PuzzleInstance) -> int:
    """Return the number of cells of `instance`."""
    return instance.puzzle.size


def solve_instance(
    instance: PuzzleInstance, engine: Engine, encoding: Encoding, deadline: Deadline
) -> tuple[str, str]:
    """Return the verdict on `instance`, and its solution, which is empty unless unique."""
    if encoding.is_builtin:
        solutions = find_solutions(instance.puzzle, 2, deadline, engine, encoding)
    else:
        solutions = _solve_with_user_code(instance.puzzle, encoding, deadline)
    unique_solution = solutions[0] if len(solutions) == 1 else ""
    return get_verdict(solutions), unique_solution


def _solve_with_user_code(puzzle: Puzzle, encoding: Encoding, deadline: Deadline) -> list[str]:
    """Return up to two solutions, found with an external solver or a custom encoder."""
    constraint_model = build_constraint_model(puzzle)
    solver_class = ExternalLazyCutSolver if encoding.has_external_solver else LazyCutSolver
    with solver_class(create_encoder(constraint_model, encoding), deadline) as solver:
        models = list(islice(solver.iter_models(), 2))
    if encoding.encoder and not encoding.encoder.constraint_type:
        # A whole custom formula has its own auxiliary variables, so only its answers are read.
        answers = map(puzzle.variable_layout.format_answer, models)
        models = list(map(constraint_model.variables.compute_assignment, answers))
    return validate_models(constraint_model, models)


def get_families() -> dict[str, Family]:
    """Return a family for each genre that can be generated, and `dense`. A size is a side."""
    genre_families = {
        genre.name: Family(
            _DIGIT_GENRE_SIDES if genre.marks.digits else _DEFAULT_SIDES,
            partial(_generate_puzzles, genre.name),
        )
        for genre in filter(can_generate, load_all_genres())
    }
    return genre_families | {"dense": Family(_DENSE_ROOM_SIDES, _iter_dense_rooms)}


def _generate_puzzles(
    genre_name: str, side: int, count: int, seed: int, timeout: float
) -> Iterable[Instance]:
    return generate(side, side, count=count, seed=seed, timeout=timeout, genre=genre_name)


def _iter_dense_rooms(side: int, count: int, seed: int, timeout: float) -> Iterator[Instance]:
    """Yield single-room boards, with clues descending from the first that the slack refutes."""
    board = Puzzle.from_labels(side, [0] * side**2, {0: 0})
    # Each shaded cell lowers the slack by 3.
    infeasible_clue = build_lemma(board, board.numbered).slack // 3 + 1
    for clue in range(infeasible_clue, max(infeasible_clue - count, -1), -1):
        yield PuzzleInstance(board.with_clues({0: clue}), name=f"dense-{side}-{clue}")


DRIVER = ExperimentDriver(
    default_solver=DEFAULT_SOLVER,
    has_encodings=True,
    get_families=get_families,
    get_size=get_size,
    solve_instance=solve_instance,
)
