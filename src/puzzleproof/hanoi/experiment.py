"""The measurements and the instance family that experiments use for Hanoi."""

from collections.abc import Iterator

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.instances import Instance
from puzzleproof.hanoi.game import Game
from puzzleproof.hanoi.instance import HanoiInstance
from puzzleproof.hanoi.solving import bmc
from puzzleproof.hanoi.solving.optimum import prove_by_bmc
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.experiment import ExperimentDriver, Family


def get_size(instance: HanoiInstance) -> int:
    """Return the number of discs."""
    return instance.game.discs


def solve_instance(
    instance: HanoiInstance, engine: Engine, encoding: Encoding, deadline: Deadline
) -> tuple[str, str]:
    """Find the optimum by bounded model checking, and return it as the verdict."""
    result = prove_by_bmc(
        HanoiInstance(instance.game, method="bmc"), engine, encoding.solver, deadline
    )
    return result.verdict or f"{result.moves} moves", ""


def _iter_towers(size: int, count: int, seed: int, timeout: float) -> Iterator[Instance]:
    yield HanoiInstance(Game.of(size), method="bmc", name=f"hanoi-{size}")


def get_families() -> dict[str, Family]:
    """Return the family of classic towers, whose size is the number of discs."""
    return {"hanoi": Family((3, 4, 5, 6), _iter_towers)}


DRIVER = ExperimentDriver(
    default_solver=bmc.DEFAULT_SOLVER,
    has_encodings=False,
    get_families=get_families,
    get_size=get_size,
    solve_instance=solve_instance,
)
