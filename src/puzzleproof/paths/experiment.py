"""The measurements and the instance family that experiments use for grid paths."""

from collections.abc import Iterator
from random import Random

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.instances import Instance
from puzzleproof.paths.grid import Grid
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.paths.solving import cross_check
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.experiment import ExperimentDriver, Family


def get_size(instance: PathsInstance) -> int | None:
    """Return the number of cells, or None for a symbolic grid, which has nothing to compare."""
    return None if instance.symbolic else instance.grid.width * instance.grid.height


def solve_instance(
    instance: PathsInstance, engine: Engine, encoding: Encoding, deadline: Deadline
) -> tuple[str, str]:
    """Count the paths with the solver alone, and return the count as the verdict."""
    if engine == "smt":
        return f"{cross_check.count_by_z3(instance.grid, deadline)} paths", ""
    return f"{cross_check.count_cnf_models(instance.grid, deadline, encoding.solver)} paths", ""


def _iter_grids(size: int, count: int, seed: int, timeout: float) -> Iterator[Instance]:
    rng, blockable_cells = Random(f"{size}-{seed}"), list(Grid(size, size).iter_points())[1:-1]
    for number in range(1, count + 1):
        grid = Grid.of(size, size, rng.sample(blockable_cells, size * size // 10))
        yield PathsInstance(grid, name=f"grid-{size}-{seed}-{number}")


def get_families() -> dict[str, Family]:
    """Return the family of square grids with a tenth of their cells blocked, sized by side."""
    return {"grids": Family((4, 6, 8), _iter_grids)}


DRIVER = ExperimentDriver(
    default_solver=cross_check.DEFAULT_SOLVER,
    has_encodings=False,
    get_families=get_families,
    get_size=get_size,
    solve_instance=solve_instance,
)
