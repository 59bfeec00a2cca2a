"""Run jobs in local processes, using pebble, which can kill one worker and keep the others."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from multiprocessing import forkserver, resource_tracker
from typing import Any

from pebble import ProcessPool

from puzzleproof.runner.chunks import ChunkOutcome, get_hard_timeout, iter_outcomes, run_chunk
from puzzleproof.runner.jobs import Job
lazy from puzzleproof.runner.plugin_serialization import attach_plugin_genres

# A solver that logs proofs leaks some memory, so workers are replaced periodically.
_MAX_CHUNKS_PER_WORKER = 200
# Workers need these, and the parent may not have imported them.
_PRELOADED_MODULES = ("puzzleproof.runner.preload",)


def run_on_pool[Item, Outcome](
    job: Job[Item, Outcome], items: Iterator[Item], worker_count: int, owns_forkserver: bool
) -> Iterator[Outcome]:
    """Run `job` on `items` in a new pool, which is stopped however the run ends."""
    if multiprocessing.get_start_method() != "fork":
        job = attach_plugin_genres(job)  # A forked worker inherits them.
    if owns_forkserver and multiprocessing.get_start_method() == "forkserver":
        _start_forkserver()
    pool = create_pool(worker_count, job.isolated)
    try:
        yield from iter_outcomes(
            job,
            items,
            lambda chunk: schedule_chunk(pool, job.run, chunk, job.timeout),
            lambda: worker_count,
        )
    finally:
        close_pool(pool)


def _start_forkserver() -> None:
    """Start the forkserver with the package preloaded, so that no worker imports it again."""
    loaded_modules = [name for name in sys.modules if name.startswith("puzzleproof.")]
    multiprocessing.set_forkserver_preload(["__main__", *loaded_modules, *_PRELOADED_MODULES])
    resource_tracker.ensure_running()  # It changes the signal mask as it starts.
    # The server inherits the mask. Ctrl-C during its imports would print a traceback.
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        forkserver.ensure_running()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def close_pool(pool: Any) -> None:
    """Stop the workers of `pool` without waiting for their chunks."""
    pool.stop()
    pool.join()


def create_pool(worker_count: int, isolated: bool, start_method: str | None = None) -> Any:
    """Return a pool of `worker_count` processes. With `isolated`, each chunk gets a new one."""
    context: Any = multiprocessing.get_context(start_method)
    return ProcessPool(
        max_workers=worker_count,
        max_tasks=1 if isolated else _MAX_CHUNKS_PER_WORKER,
        initializer=_initialize_worker,
        initargs=[gc.get_threshold()],
        context=context,
    )


def schedule_chunk[Item, Outcome](
    pool: Any, run: Callable[[Item], Outcome], chunk: list[Item], timeout: float
) -> Future[ChunkOutcome[Outcome]]:
    """Submit `chunk` to `pool`. Its worker is killed if it runs well past `timeout`."""
    future: Future[ChunkOutcome[Outcome]] = pool.schedule(
        run_chunk, [run, chunk], timeout=get_hard_timeout(timeout)
    )
    return future


def _initialize_worker(gc_threshold: tuple[int, int, int]) -> None:
    gc.set_threshold(*gc_threshold)  # Only a direct fork inherits it.
    # A Python handler would wait for the solver to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
