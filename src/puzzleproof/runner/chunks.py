"""Submit chunks of items to any executor, and yield the outcomes in input order.

The chunk size grows while items are fast. A worker leaves the remainder of a slow chunk to be
resubmitted. A chunk whose worker dies is retried item by item, so that one item cannot cause the
loss of another's outcome.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from itertools import batched, islice

from puzzleproof.core.errors import UndecidedError
from puzzleproof.runner.jobs import Job, WorkerLostError

CHUNK_SECONDS = 0.5
_MAX_CHUNK_SIZE = 512
_MAX_GROWTH_FACTOR = 16
_MAX_BUFFERED_OUTCOMES = 4_096

type ChunkOutcome[Outcome] = tuple[list[Outcome], float]
"""The outcomes of a prefix of a chunk, and the seconds that they took."""

type _IndexedChunk[Item] = list[tuple[int, Item]]


def get_hard_timeout(timeout: float) -> float:
    """Return when to kill a worker. This is well after `timeout`, so only a stuck one is killed."""
    return CHUNK_SECONDS + timeout + 2


def run_chunk[Item, Outcome](
    run: Callable[[Item], Outcome], items: list[Item]
) -> ChunkOutcome[Outcome]:
    """Apply `run` to `items` until `CHUNK_SECONDS` pass. Return the outcomes and the duration."""
    start_time = time.monotonic()
    outcomes = []
    for item in items:
        outcomes.append(run(item))
        if time.monotonic() - start_time > CHUNK_SECONDS:
            break
    return outcomes, time.monotonic() - start_time


def iter_outcomes[Item, Outcome](
    job: Job[Item, Outcome],
    items: Iterator[Item],
    submit_chunk: Callable[[list[Item]], Future[ChunkOutcome[Outcome]]],
    get_worker_count: Callable[[], int],
) -> Iterator[Outcome]:
    """Yield an outcome for each of `items`.

    Once `get_worker_count` returns 0, every remaining item gets the outcome of a lost worker.
    """
    indexed_items = enumerate(items)
    chunk_size, next_index = 1, 0
    retries: deque[_IndexedChunk[Item]] = deque()
    running: dict[Future[ChunkOutcome[Outcome]], _IndexedChunk[Item]] = {}
    finished: dict[int, Outcome] = {}
    try:
        while worker_count := get_worker_count():
            max_running = 2 * worker_count + 1
            while len(running) < max_running and (
                retries or len(finished) < _MAX_BUFFERED_OUTCOMES
            ):
                chunk = retries.popleft() if retries else list(islice(indexed_items, chunk_size))
                if not chunk:
                    break
                running[submit_chunk([item for _, item in chunk])] = chunk
            if not running:
                return
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                chunk = running.pop(future)
                try:
                    outcomes, seconds = future.result()
                    if not job.isolated:
                        chunk_size = _adapt_chunk_size(chunk_size, len(outcomes), seconds)
                except (Exception, CancelledError) as error:
                    outcomes = _make_failed_chunk_outcomes(job, chunk, error)
                finished.update(zip((index for index, _ in chunk), outcomes, strict=False))
                retry_size = chunk_size if outcomes else 1
                retries.extend(map(list, batched(chunk[len(outcomes) :], retry_size, strict=False)))
            while finished and job.isolated:
                yield finished.pop(min(finished))
            while next_index in finished:
                yield finished.pop(next_index)
                next_index += 1
    except KeyboardInterrupt:
        yield from (finished[index] for index in sorted(finished))
        raise
    no_worker_error = WorkerLostError("no worker is left")
    for chunk in (*running.values(), *retries):
        finished.update((index, job.on_worker_lost(item, no_worker_error)) for index, item in chunk)
    yield from (finished[index] for index in sorted(finished))
    yield from (job.on_worker_lost(item, no_worker_error) for _, item in indexed_items)


def _adapt_chunk_size(chunk_size: int, item_count: int, seconds: float) -> int:
    """Return a size that takes half of `CHUNK_SECONDS`, if `item_count` items took `seconds`."""
    target_size = int(item_count * CHUNK_SECONDS / 2 / (seconds + 1e-6))
    return max(1, min(target_size, _MAX_GROWTH_FACTOR * chunk_size, _MAX_CHUNK_SIZE))


def _make_failed_chunk_outcomes[Item, Outcome](
    job: Job[Item, Outcome], chunk: _IndexedChunk[Item], error: BaseException
) -> list[Outcome]:
    """Attribute `error` to the only item of `chunk`. Several items get no outcome, and a retry."""
    if len(chunk) > 1:
        return []
    ((_, item),) = chunk
    if isinstance(error, TimeoutError):
        message = f"the time limit of {job.timeout:g} s ran out, and the worker was terminated"
        return [job.on_worker_lost(item, UndecidedError(message))]
    message = f"its worker crashed, was killed or ran out of memory ({type(error).__name__})"
    return [job.on_worker_lost(item, WorkerLostError(message))]
