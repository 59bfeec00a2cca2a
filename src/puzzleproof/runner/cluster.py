"""Run jobs on Dask. Items and outcomes are sent by value, so workers need no shared disk."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from multiprocessing.util import Finalize
from typing import Any

lazy import distributed

from puzzleproof.core.errors import InputError
from puzzleproof.core.extras import require_extra
from puzzleproof.runner.chunks import ChunkOutcome, iter_outcomes
from puzzleproof.runner.jobs import Job
from puzzleproof.runner.plugin_serialization import attach_plugin_genres
from puzzleproof.runner.pool import close_pool, create_pool, schedule_chunk

WORKER_WAIT_SECONDS = 30
_CONNECT_SECONDS = 10
_REFRESH_SECONDS = 1
_POLL_SECONDS = 0.2

_thread_pools = threading.local()


def run_on_cluster[Item, Outcome](
    job: Job[Item, Outcome], items: Iterator[Item], address: str
) -> Iterator[Outcome]:
    """Run `job` on `items` with the workers of the Dask scheduler at `address`."""
    require_extra("distributed", "cluster")
    job = attach_plugin_genres(job)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach the scheduler at {address}: {error}") from None
    # The results report a lost scheduler. Dask would also log pages of traceback.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    executor = client.get_executor(pure=False)

    def submit_chunk(chunk: list[Item]) -> Future[ChunkOutcome[Outcome]]:
        future: Future[ChunkOutcome[Outcome]] = Future()
        try:
            future = executor.submit(_run_in_child, job.run, job.timeout, job.isolated, chunk)
        except distributed.client.ClosedClientError as error:
            future.set_exception(error)
        return future

    with client:
        yield from iter_outcomes(job, items, submit_chunk, _ThreadCounter(client).count_threads)


class _ThreadCounter:
    """A cache of the number of worker threads in a cluster."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._thread_count = 0
        self._expiry_time = 0.0

    def count_threads(self) -> int:
        """Return the number of threads, waiting up to `WORKER_WAIT_SECONDS` while it is 0."""
        end_time = time.monotonic() + WORKER_WAIT_SECONDS
        while self._is_stale() and time.monotonic() < end_time:
            if self._client.status != "running":
                return 0
            try:
                self._thread_count = sum(self._client.nthreads().values())
            except OSError:
                return 0
            self._expiry_time = time.monotonic() + _REFRESH_SECONDS
            if not self._thread_count:
                time.sleep(_POLL_SECONDS)
        return self._thread_count

    def _is_stale(self) -> bool:
        return not self._thread_count or time.monotonic() > self._expiry_time


def _run_in_child[Item, Outcome](
    run: Callable[[Item], Outcome], timeout: float, isolated: bool, chunk: list[Item]
) -> ChunkOutcome[Outcome]:
    """Run `chunk` in this thread's child process, which can be killed, unlike a Dask task."""
    pools = vars(_thread_pools)
    key = "isolated" if isolated else "shared"
    if key not in pools:
        # Dask's workers are daemons, which may not have children. These exit with their parent.
        multiprocessing.current_process().daemon = False
        pools[key] = create_pool(1, isolated, "spawn")
        # An exiting worker waits for its children, and runs no `atexit` function.
        Finalize(None, close_pool, [pools[key]], exitpriority=1)
    return schedule_chunk(pools[key], run, chunk, timeout).result()
