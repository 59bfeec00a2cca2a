"""Run one job on many items: in this process, on a local pool, or on Dask."""

import os
import time
from collections.abc import Generator, Iterable
from itertools import chain, islice

from puzzleproof.core.errors import InputError
from puzzleproof.runner.jobs import Job
lazy from puzzleproof.runner.cluster import run_on_cluster
lazy from puzzleproof.runner.pool import run_on_pool

MAX_JOBS = 256
# Starting a pool takes about as long as this much work.
_MIN_POOL_ITEMS = 200
_MIN_POOL_SECONDS = 0.3

owns_forkserver = False
"""Set by the console script. A process has one forkserver, and a host program may own it."""


def run_job[Item, Outcome](
    job: Job[Item, Outcome], items: Iterable[Item], jobs: int | None, scheduler: str | None = None
) -> Generator[Outcome]:
    """Yield the outcomes of `items` in order, using `jobs` processes or the Dask `scheduler`.

    If `jobs` is None, all cores are used once the batch is large or slow enough to benefit.
    """
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    items = iter(items)
    if scheduler is not None:
        yield from run_on_cluster(job, items, scheduler)
        return
    worker_count = jobs or os.process_cpu_count() or 1
    if worker_count == 1 and not job.isolated:
        yield from map(job.run, items)
        return
    pending = list(islice(items, _MIN_POOL_ITEMS))
    if jobs is None and not job.isolated and len(pending) < _MIN_POOL_ITEMS:
        end_time = time.monotonic() + _MIN_POOL_SECONDS
        # A single remaining item never justifies a pool.
        while len(pending) == 1 or (pending and time.monotonic() < end_time):
            yield job.run(pending.pop(0))
    if pending:
        yield from run_on_pool(job, chain(pending, items), worker_count, owns_forkserver)
