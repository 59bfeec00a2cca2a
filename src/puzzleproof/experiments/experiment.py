"""Run each solver configuration on each instance."""

import os
import shutil
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, check_timeout
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.experiments.configurations import (
    ConfigurationLike,
    SolverConfiguration,
    normalize_configuration,
    resolve_configurations,
)
from puzzleproof.experiments.run_log import RunLog
from puzzleproof.experiments.runs import Run, Trial, make_unfinished_run, measure_run
from puzzleproof.experiments.versions import compute_digest, describe_versions
from puzzleproof.formats.instances import serialize_instance
from puzzleproof.registry import get_problem
from puzzleproof.runner.jobs import Job
from puzzleproof.runner.plugin_serialization import serialize_by_value
from puzzleproof.runner.workers import run_job
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding, parse_solver_command


def experiment(
    instances: Iterable[Instance],
    contenders: Iterable[ConfigurationLike] = (DEFAULT_ENCODING,),
    *,
    out: str | os.PathLike[str] | None = None,
    repeats: int = 1,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Generator[Run]:
    """Yield `repeats` runs of each of `contenders` on each of `instances`.

    Each run has a fresh process, and is retried once if its worker is lost. Runs that are already
    in the log file `out` are reused. If a contender has an external solver or a custom encoder, the
    default encoding runs too. `seed` is recorded with each run.
    """
    check_timeout(timeout)
    configurations = resolve_configurations(contenders)
    if scheduler is None:
        _check_solver_executables(configurations)
    trials = _iter_trials(instances, configurations, repeats, seed, timeout)
    pending_trials = {trial.run.key: trial for trial in trials}
    if not pending_trials:
        raise InputError("there is nothing to run: a theorem has no encodings to compare")
    log = None if out is None else RunLog(Path(out))
    if log:
        for run in log.resume():
            if run.status not in ("error", "lost") and run.key in pending_trials:
                del pending_trials[run.key]
                yield run
    job = Job(measure_run, make_unfinished_run, timeout, isolated=True)
    for is_last_attempt in (False, True):
        lost_keys = []
        with closing(run_job(job, pending_trials.values(), jobs, scheduler)) as finished_runs:
            for run in finished_runs:
                if run.status == "lost" and not is_last_attempt:
                    lost_keys.append(run.key)
                    continue
                if log:
                    log.append(run)
                yield run
        if not lost_keys:
            return
        pending_trials = {key: pending_trials[key] for key in lost_keys}


def _check_solver_executables(configurations: list[SolverConfiguration]) -> None:
    for configuration in configurations:
        if isinstance(configuration, Encoding) and configuration.has_external_solver:
            program = parse_solver_command(configuration.solver)[0]
            if not shutil.which(program):
                raise InputError(
                    f"the solver {program} is not an executable file or a command on the PATH"
                )


def _iter_trials(
    instances: Iterable[Instance],
    configurations: list[SolverConfiguration],
    repeats: int,
    seed: int,
    timeout: float,
) -> Iterator[Trial]:
    @cache
    def prepare_configuration(configuration: SolverConfiguration) -> tuple[str, bytes]:
        """Return the versions that `configuration` depends on, and its serialized form."""
        error_message = f"{configuration} cannot be sent to workers"
        return describe_versions(configuration), serialize_by_value(configuration, error_message)

    for instance in instances:
        driver = get_problem(instance.kind).get_experiment_driver()
        if not driver or (size := driver.get_size(instance)) is None:
            continue  # A theorem has no encodings to compare.
        instance_id = compute_digest(str(serialize_instance(replace(instance, name=""))))
        distinct_configurations = dict.fromkeys(
            normalize_configuration(configuration, driver) for configuration in configurations
        )
        for repeat, configuration in product(range(1, repeats + 1), distinct_configurations):
            versions, payload = prepare_configuration(configuration)
            label = str(configuration)
            run = Run(instance.name, instance_id, size, label, repeat, seed, timeout, versions)
            yield Trial(run, instance, payload)
