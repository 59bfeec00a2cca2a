"""Measure one run of an experiment, which is one solver configuration on one instance."""

import gc
import pickle
import sys
import time
from typing import NamedTuple
lazy import resource  # Windows has no such module.

lazy import psutil

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError, UndecidedError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import make_error_result
from puzzleproof.experiments.configurations import SolverConfiguration
from puzzleproof.experiments.versions import (
    USER_CODE_MARKER,
    compute_digest,
    get_installed_versions,
)
from puzzleproof.registry import get_problem
from puzzleproof.runner.jobs import WorkerLostError
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.external import SolverKilledError
from puzzleproof.solvers.statistics import SolverStatistics, collect_statistics


class Run(NamedTuple):
    """The record of one run.

    Runs of one instance must agree on `answer`: the verdict, with a digest of a unique solution.
    """

    instance: str
    id: str
    size: int
    encoding: str
    repeat: int
    seed: int
    timeout: float
    versions: str
    status: str = "undecided"
    verdict: str = "unknown"
    answer: str = ""
    cpu_seconds: float = 0.0
    peak_memory_mb: float = 0.0
    variables: int = 0
    clauses: int = 0
    conflicts: int = 0
    message: str = ""

    @property
    def key(self) -> tuple[str, str, int, float, str]:
        """The fields that must be equal for a stored run to be reused."""
        return self.id, self.encoding, self.repeat, self.timeout, self.versions

    @property
    def is_builtin(self) -> bool:
        """Whether the run used no external solver and no custom encoder."""
        return USER_CODE_MARKER not in self.versions


class Trial(NamedTuple):
    """The input of a worker: a `run` that has no measurements yet, and what it is to solve."""

    run: Run
    instance: Instance
    configuration_payload: bytes
    """The configuration, serialized by value because a worker may lack its encoder's file."""


def measure_run(trial: Trial) -> Run:
    """Solve `trial`, and return its run with the measurements.

    The process must be a fresh one, so that its peak memory belongs to this run.
    """
    run, instance = trial.run, trial.instance
    configuration = pickle.loads(trial.configuration_payload)
    _import_solver_modules(instance, uses_z3=configuration == "z3")
    gc.freeze()  # Otherwise the run would pay for scanning the objects of its parent process.
    statistics, start_time = SolverStatistics(), time.process_time()
    try:
        deadline = Deadline(run.timeout)
        with collect_statistics(statistics), deadline.enforce_timeout():
            verdict, solution_digest = _solve_instance(instance, configuration, deadline)
        answer = f"{verdict} {solution_digest}".strip()
        run = run._replace(status="solved", verdict=verdict, answer=answer)
    except SelfCheckError as error:
        run = run._replace(status="wrong", message=str(error))
    except SolverKilledError as error:
        return make_unfinished_run(trial, WorkerLostError(str(error)))
    except Exception as error:
        result = make_error_result(error, run.instance, instance.source, instance)
        run = run._replace(status=result.status, message=result.message)
    cpu_seconds = time.process_time() - start_time + statistics.external_seconds
    _, marker, user_code_versions = run.versions.partition(USER_CODE_MARKER)
    return run._replace(
        cpu_seconds=round(cpu_seconds, 6),
        peak_memory_mb=round(_get_peak_memory_bytes() / 2**20, 1),
        variables=statistics.variables,
        clauses=statistics.clauses,
        conflicts=statistics.conflicts,
        # A cluster's worker may have other versions installed.
        versions=get_installed_versions() + marker + user_code_versions,
    )


def _import_solver_modules(instance: Instance, uses_z3: bool) -> None:
    """Import now what a run would import lazily, so that it is not part of the measured time."""
    get_problem(instance.kind).get_experiment_driver()
    if uses_z3:
        import puzzleproof.solvers.smt_search
    else:
        import pysat.card  # noqa: F401

        import puzzleproof.sat.acyclicity  # noqa: F401


def _get_peak_memory_bytes() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    scopes = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    max_rss = max(resource.getrusage(scope).ru_maxrss for scope in scopes)
    return max_rss if sys.platform == "darwin" else max_rss * 2**10  # Linux reports KiB.


def make_unfinished_run(trial: Trial, error: UndecidedError) -> Run:
    """Return the run of a `trial` whose worker did not return.

    It counts as a timeout only if the worker was stopped at the time limit, and otherwise as lost.
    """
    if isinstance(error, WorkerLostError):
        return trial.run._replace(status="lost", message=str(error))
    return trial.run._replace(cpu_seconds=trial.run.timeout, message=str(error))


def _solve_instance(
    instance: Instance, configuration: SolverConfiguration, deadline: Deadline
) -> tuple[str, str]:
    """Return the verdict on `instance`, and the digest of its solution if the driver gives one."""
    driver = get_problem(instance.kind).get_experiment_driver()
    if not driver:
        raise InputError("a theorem has no encodings to compare")
    if not isinstance(configuration, Encoding):
        verdict, solution = driver.solve_instance(instance, "smt", DEFAULT_ENCODING, deadline)
    elif configuration.encoder and not driver.has_encodings:
        raise InputError(
            f"the encoder {configuration.encoder.name} applies to pencil puzzles only, "
            f"but the instance's kind is {instance.kind}"
        )
    else:
        verdict, solution = driver.solve_instance(instance, "cnf", configuration, deadline)
    return verdict, compute_digest(solution) if solution else ""
