"""Measure whole processes and calls, and print one line for each measurement."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

INSTANCES = Path(__file__).parents[1] / "instances" / "roomshade"
TIMEOUT = 60
PEER_ANSWER_COUNTS = {"none": "0", "unique": "1", "multiple": "2"}
"""The number of answers that the peer prints for each verdict."""


class BenchmarkConfig(NamedTuple):
    """A temporary directory, and the command-line options. An omitted option is empty."""

    directory: Path
    peer: str
    published: str
    big_rooms: str
    genres: str
    hard: str

    @property
    def collection(self) -> list[str]:
        bundled = [str(INSTANCES / name) for name in ("small", "medium", "large", "big")]
        return [self.published] if self.published else bundled


class ProcessUsage(NamedTuple):
    """The measurements and output of one process. Usages are ordered by CPU time."""

    cpu_seconds: float
    wall_seconds: float
    megabytes: float
    output: str
    status: int


def run_process(
    command: Sequence[object], stdin_text: str = "", timeout: float = 10 * TIMEOUT
) -> ProcessUsage:
    """Run `command`, and kill it after `timeout` seconds. CPU time includes its workers."""
    with tempfile.TemporaryFile("w+") as stdin, tempfile.TemporaryFile("w+") as output:
        stdin.write(stdin_text)
        stdin.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), stdin=stdin, stdout=output, stderr=subprocess.DEVNULL
        )
        timer = threading.Timer(timeout, child.kill)
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        wall_seconds = time.perf_counter() - start
        timer.cancel()
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return ProcessUsage(
            cpu_seconds, wall_seconds, usage.ru_maxrss / 1024, output.read(2**23), child.returncode
        )


def run_python(*arguments: object, repeats: int = 1, timeout: float = 10 * TIMEOUT) -> ProcessUsage:
    return min(run_process([sys.executable, *arguments], timeout=timeout) for _ in range(repeats))


def run_puzzleproof(
    *arguments: object, repeats: int = 1, statuses: Sequence[int] = (0, 1)
) -> ProcessUsage:
    """Return the fastest of `repeats` runs. Exit if its status is not one of `statuses`."""
    usage = run_python("-m", "puzzleproof", *arguments, repeats=repeats)
    if usage.status not in statuses:
        raise SystemExit(f"puzzleproof {arguments} ended with status {usage.status}")
    return usage


def time_call(function: Callable[[], object], repeats: int = 1) -> float:
    """Return the minimum CPU time of `repeats` calls to `function`."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def print_timing(
    label: str, seconds: float, baseline: float | None = None, remark: str = ""
) -> None:
    line = f"  {label:<46}{seconds:9.4f} s"
    if baseline is not None:
        ratio = (
            f"{baseline / seconds:.1f}x faster"
            if seconds < baseline
            else f"{seconds / baseline:.2f}x its time"
        )
        line += f"  against {baseline:9.4f} s: {ratio}"
    print(f"{line}  {remark}".rstrip(), flush=True)
