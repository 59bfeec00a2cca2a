import gc
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import suppress
from operator import attrgetter, call

import psutil
import pytest
from jobs import format_lost_item, simulate_failure
from samples import AMBIGUOUS, COMMAND, INSTANCES, SLOW_TOML, UNIQUE

from puzzleproof import check, verify
from puzzleproof.runner.chunks import iter_outcomes
from puzzleproof.runner.jobs import Job
from puzzleproof.runner.workers import run_job


def get_comparable_fields(results):
    return list(map(attrgetter("name", "status", "verdict", "solutions", "notes"), results))


def test_parallel_results_equal_sequential_results():
    inputs = [INSTANCES / "roomshade", AMBIGUOUS, "missing.txt", UNIQUE, UNIQUE]
    assert get_comparable_fields(verify(inputs, jobs=2)) == get_comparable_fields(verify(inputs))


def test_a_crash_or_a_hang_affects_only_its_own_item():
    items = [*range(200), "crash", "slow", *range(200), "hang", *range(200)]
    outcomes = list(run_job(Job(simulate_failure, format_lost_item, timeout=0.2), items, jobs=2))
    assert "crashed" in outcomes[200]
    assert "time limit" in outcomes[402]
    assert [index for index, item in enumerate(items) if outcomes[index] != item] == [200, 402]


def test_running_out_of_memory_is_undecided(monkeypatch):
    def raise_memory_error(*_):
        raise MemoryError

    monkeypatch.setattr("puzzleproof.pencil.solving.uniqueness.find_solutions", raise_memory_error)
    assert [(result.status, result.verdict) for result in verify(UNIQUE)] == [
        ("undecided", "unknown")
    ]


def test_every_item_is_reported_when_no_worker_remains():
    worker_counts = iter([1, 0])
    outcomes = iter_outcomes(
        Job(simulate_failure, format_lost_item, 1),
        iter(range(9)),
        lambda _: Future(),
        worker_counts.__next__,
    )
    assert list(outcomes) == [f"{item}: no worker is left" for item in range(9)]


def wait_until(condition):
    for _ in range(600):
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("the condition was still false after 30 s")


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def is_worker(process):
    """Exclude the resource tracker and the forkserver, which is the workers' parent."""
    return not process.children() and "resource_tracker" not in " ".join(process.cmdline())


@pytest.mark.parametrize(("jobs", "engine"), [(1, "cnf"), (2, "cnf"), (1, "smt")])
def test_sigint_keeps_finished_results_and_leaves_no_process(jobs, engine, tmp_path):
    (slow_path := tmp_path / "slow.toml").write_text(SLOW_TOML.replace("10", "9"))
    arguments = [UNIQUE, slow_path, slow_path, "--json", f"--jobs={jobs}", f"--engine={engine}"]
    command = [*COMMAND, "verify", *arguments, "--junit", tmp_path / "out.xml"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert json.loads(process.stdout.readline())["status"] == "proved"
        time.sleep(1.5)
        descendants = psutil.Process(process.pid).children(recursive=True)
        workers = list(filter(is_worker, descendants))
        assert len(workers) == (jobs if jobs > 1 else 0)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, out, "Traceback" in err) == (130, "", False)
    assert not any(map(is_running, workers))
    # The forkserver and the resource tracker exit once they detect that the command has exited.
    wait_until(lambda: not any(map(is_running, descendants)))
    assert 'tests="2" failures="0" errors="1"' in (tmp_path / "out.xml").read_text()


def test_workers_get_the_gc_threshold_of_their_parent():
    original = gc.get_threshold()
    gc.set_threshold(123_456)
    try:
        (threshold,) = run_job(Job(call, format_lost_item, timeout=30), [gc.get_threshold], jobs=2)
    finally:
        gc.set_threshold(*original)
    assert threshold == (123_456, *original[1:])


@pytest.mark.skipif(multiprocessing.get_start_method() != "forkserver", reason="no forkserver")
@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("from puzzleproof.cli.main import main; main()", "True False"),
        (f"import puzzleproof; list(puzzleproof.verify({UNIQUE!r}, jobs=2))", "False True"),
    ],
)
def test_only_the_command_changes_what_the_forkserver_preloads(statement, expected):
    probe = "[name in __import__('sys').modules for name in ('pysolvers', 'colorsys')]"
    script = (
        "import multiprocessing; multiprocessing.set_forkserver_preload(['colorsys'])\n"
        f"{statement}\n"
        f"with multiprocessing.Pool(1) as pool: print(*pool.apply(eval, [{probe!r}]))"
    )
    command = [sys.executable, "-c", script, "verify", UNIQUE, "--jobs=2"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == expected


def test_a_cluster_survives_a_killed_worker(tmp_path):
    from distributed import LocalCluster

    (tmp_path / "many.txt").write_text(f"{UNIQUE}\n{AMBIGUOUS}\n" * 300)
    (tmp_path / "slow.toml").write_text(SLOW_TOML)
    inputs = [tmp_path / "many.txt", tmp_path / "slow.toml"]
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster:
        results = verify(
            inputs, scheduler=cluster.scheduler_address, timeout=1, certify=tmp_path / "c"
        )
        outcomes = [next(results) for _ in range(20)]
        killed_worker = psutil.Process(cluster.workers[0].pid)
        orphans = killed_worker.children()
        killed_worker.kill()
        outcomes += results
    assert [result.status for result in outcomes] == ["proved", "refuted"] * 300 + ["undecided"]
    assert all(result.status != "error" for result in check(tmp_path / "c"))
    wait_until(lambda: not any(map(is_running, orphans)))
