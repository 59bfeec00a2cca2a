"""A pool of persistent processes that run jobs, so that no search blocks the server.

A job is cancelled by a message that its deadline polls for, so the process keeps its caches. Only a
process that does not stop within `_STOP_TIMEOUT` is killed and replaced.
"""

import asyncio
import gc
import multiprocessing
import signal
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import UndecidedError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.core.results import make_error_result
from puzzleproof.editor.drafts import Json, parse_draft
from puzzleproof.editor.jobs import JOBS
from puzzleproof.pencil.plugins import load_plugin

# One runs a verdict while the previous board's findings and explanation are being cancelled.
WORKER_COUNT = 3
_STOP_TIMEOUT, _POLL_INTERVAL = 2, 0.002  # In seconds.


class _CancelledError(Exception):
    """The job was cancelled. This is no `UndecidedError`, since a job may catch that and resume."""


class _CancellableDeadline(Deadline):
    """A deadline that also expires when `server` sends any message or closes the connection."""

    def __init__(self, seconds: float, server: Connection) -> None:
        super().__init__(seconds)
        self._server, self._next_poll_time = server, 0.0

    def check_expiry(self) -> float:
        if (now := time.monotonic()) > self._next_poll_time:
            self._next_poll_time = now + _POLL_INTERVAL
            if self._server.poll():
                raise _CancelledError
        return super().check_expiry()


def build_error_message(error: BaseException) -> Json:
    """Return the JSON message that reports `error` to the page."""
    result = make_error_result(error, "", SourceLocation(), None)
    return {"error": result.message, "isTimeout": isinstance(error, UndecidedError)}


def _run_worker_loop(server: Connection, plugins: Sequence[str], timeout: float) -> None:
    """Run the jobs that `server` sends. The message None, from either side, ends a job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)  # As in the CLI: clauses contain no reference cycles.
    for plugin in plugins:
        load_plugin(plugin)
    with suppress(EOFError, OSError):
        while True:
            if (request := server.recv()) is None:
                continue
            name, draft, options = request
            deadline = _CancellableDeadline(timeout, server)
            try:
                with deadline.enforce_timeout():
                    for message in JOBS[name](parse_draft(draft), deadline, **options):
                        server.send(message)
            except Exception as error:
                server.send(build_error_message(error))
            server.send(None)


class _Worker:
    def __init__(self, plugins: Sequence[str], timeout: float) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy the server's sockets.
        self.pipe, child_pipe = context.Pipe()
        self.process = context.Process(
            target=_run_worker_loop, args=(child_pipe, plugins, timeout), daemon=True
        )
        self.process.start()
        child_pipe.close()

    def send_request(self, request: object) -> None:
        with suppress(OSError):  # `relay_messages` reports a dead worker.
            self.pipe.send(request)

    async def relay_messages(self, messages: asyncio.Queue[Json | None]) -> None:
        """Put one job's output in `messages`. Raise `EOFError` or `OSError` if the worker dies."""
        while (message := await asyncio.to_thread(self.pipe.recv)) is not None:
            messages.put_nowait(message)


class WorkerPool:
    """A pool that runs each job on an idle process. `timeout` applies to each job."""

    def __init__(self, plugins: Sequence[str], timeout: float) -> None:
        self._plugins, self._timeout = plugins, timeout
        self._workers = {_Worker(plugins, timeout) for _ in range(WORKER_COUNT)}
        # The most recently used worker is the most likely to have the board in its caches.
        self._idle_workers = asyncio.LifoQueue[_Worker]()
        self._tasks = set[asyncio.Task[None]]()
        for worker in self._workers:
            self._idle_workers.put_nowait(worker)

    async def run_job(self, name: str, draft: Json, options: Json) -> AsyncGenerator[Json]:
        """Yield the messages of the job `name`. Closing the generator cancels the job."""
        worker, messages = await self._idle_workers.get(), asyncio.Queue[Json | None]()
        kill_timeout = asyncio.timeout(self._timeout + _STOP_TIMEOUT)
        worker.send_request((name, draft, options))
        task = asyncio.create_task(self._supervise_job(worker, messages, kill_timeout))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        try:
            while (message := await messages.get()) is not None:
                yield message
        finally:
            if not task.done() and not kill_timeout.expired():
                worker.send_request(None)
                with suppress(RuntimeError):  # The task may not have entered the timeout yet.
                    kill_timeout.reschedule(asyncio.get_running_loop().time() + _STOP_TIMEOUT)

    async def _supervise_job(
        self, worker: _Worker, messages: asyncio.Queue[Json | None], kill_timeout: asyncio.Timeout
    ) -> None:
        """Relay a job's `messages`, and release `worker`, or replace it if it died or timed out."""
        try:
            async with kill_timeout:
                await worker.relay_messages(messages)
        except EOFError, OSError:  # `TimeoutError` is an `OSError`.
            error: Exception = RuntimeError("the solver's process died")
            if kill_timeout.expired():
                error = Deadline(self._timeout).make_timeout_error()
            messages.put_nowait(build_error_message(error))
            worker.process.kill()
            self._workers.remove(worker)
            worker = _Worker(self._plugins, self._timeout)
            self._workers.add(worker)
        messages.put_nowait(None)
        self._idle_workers.put_nowait(worker)

    def close(self) -> None:
        """Cancel every job, and kill every process."""
        for task in self._tasks:
            task.cancel()
        for worker in self._workers:
            worker.process.kill()
            worker.process.join()
