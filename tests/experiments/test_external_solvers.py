import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from samples import AMBIGUOUS, COMMAND, INSTANCES, UNIQUE, load_instance, make_single_room_puzzle

from puzzleproof import (
    Encoding,
    InputError,
    PuzzleInstance,
    experiment,
    family,
    load,
    matrix,
    prove,
    summarise,
)

requires_cadical = pytest.mark.skipif(
    not shutil.which("cadical"), reason="cadical is not installed"
)
FALSE_UNSAT_SCRIPT = "echo s UNSATISFIABLE; exit 20"
SLEEP_SCRIPT = 'sleep 60 & echo $! $$ "$1" > pids.part; mv pids.part pids; wait'


@pytest.fixture
def write_solver(tmp_path, monkeypatch):
    """Return a function that writes a shell script, and returns the solver name that runs it."""
    monkeypatch.chdir(tmp_path)

    def write_file(text):
        Path("My solver.sh").write_text(text)
        return "exec:sh 'My solver.sh'"

    return write_file


def run_external_solver(solver, **options):
    runs = experiment([load_instance(UNIQUE)], matrix(solver=[solver]), **options)
    (run,) = [run for run in runs if not run.is_builtin]
    return run


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_cleaned_up():
    *pids, formula_path = Path("pids").read_text().split()
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                return False
    return not Path(formula_path).parent.exists()


@requires_cadical
def test_cadical_agrees_on_each_problem_with_cuts_and_with_a_complete_formula():
    puzzles = [
        next(iter(load(INSTANCES / f"genres/{genre}.toml"))) for genre in ("masyu", "nurikabe")
    ]
    instances = [
        load_instance(AMBIGUOUS),
        *puzzles,
        *family("hanoi", [3]),
        *family("grids", [3], 1),
    ]
    configurations = matrix(connectivity=["cuts", "ranks"], solver=["exec:cadical -q"])
    summary = summarise(experiment(instances, configurations, jobs=2))
    solved = {score.encoding: score.solved for score in summary.scores}
    assert (solved["exec:cadical -q"], solved["exec:cadical -q + ranks"]) == (5, 3)
    assert (summary.exit_status, summary.unconfirmed) == (0, ())


@pytest.mark.parametrize(
    ("arguments", "instance_count"),
    [([UNIQUE], 1), (["--family=hanoi,grids", "--sizes=3", "--count=1"], 2)],
)
def test_a_false_unsat_fails_the_experiment_and_scores_as_unsolved(
    arguments, instance_count, cli, write_solver
):
    solver = write_solver(FALSE_UNSAT_SCRIPT)
    result = cli("experiment", *arguments, "--solver", solver)
    assert (result.status, result.out.count("disagreement: ")) == (4, instance_count)
    assert result.out.split(solver)[1].split()[0].startswith("0/")


def test_an_unsat_that_no_builtin_run_confirms_is_unchecked(write_solver):
    instance = PuzzleInstance(make_single_room_puzzle(4, 4, 2))
    runs = experiment(
        [instance], matrix(["cuts", "ranks"], solver=[write_solver(FALSE_UNSAT_SCRIPT)])
    )
    summary = summarise(run._replace(status="undecided") if run.is_builtin else run for run in runs)
    assert (summary.exit_status, len(summary.unchecked)) == (3, 1)


@pytest.mark.parametrize(
    ("text", "status", "expected_message"),
    [
        ("echo s SATISFIABLE; echo v 1 2 0; exit 10", "wrong", "does not satisfy"),
        ("printf 's SATISFIABLE\\r\\nv 1\\r\\nv -1 0\\r\\n'", "wrong", "both values"),
        ("echo s UNSATISFIABLE; exit 10", "wrong", "status 10"),
        ("echo s SATISFIABLE; exit 10", "error", "no model"),
        ("echo bad option >&2; exit 1", "error", "bad option"),
        ("exit 20", "error", "with no 's "),
        ("echo s UNKNOWN", "undecided", "answered UNKNOWN"),
        ("echo s UNSATISFIABLE; kill -9 $$", "lost", "signal 9"),
    ],
)
def test_invalid_or_inconclusive_output_sets_the_status_and_message(
    text, status, expected_message, write_solver
):
    run = run_external_solver(write_solver(text))
    assert (run.status, expected_message in run.message) == (status, True)


def test_the_solver_cpu_time_and_memory_are_measured(write_solver):
    code = "import time; held = b'x' * 2**29\nwhile time.process_time() < 0.3: pass"
    run = run_external_solver(
        write_solver(f"{shlex.join([sys.executable, '-c', code])}; echo s UNKNOWN")
    )
    assert (run.cpu_seconds >= 0.3, run.peak_memory_mb >= 512) == (True, True)


def test_the_solver_inherits_the_memory_limit(write_solver):
    command = shlex.join(
        [*COMMAND, "experiment", UNIQUE, "--solver", write_solver("ulimit -v > seen")]
    )
    subprocess.run(f"ulimit -v 8000000; {command}", shell=True, capture_output=True)
    assert Path("seen").read_text() == "8000000\n"


def test_a_timeout_kills_the_solver_and_its_children(write_solver):
    # `timeout` moves to a process group of its own.
    run = run_external_solver(write_solver(f"timeout 60 {SLEEP_SCRIPT}"), timeout=0.5)
    assert (run.status, "time limit" in run.message) == ("undecided", True)
    assert wait_until(is_cleaned_up)


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_the_solver_is_killed_when_the_command_ends(signal_number, write_solver):
    command = [*COMMAND, "experiment", UNIQUE, "--solver", write_solver(SLEEP_SCRIPT)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        assert wait_until(Path("pids").exists)
        os.kill(process.pid, signal_number)
    assert wait_until(is_cleaned_up)


def test_a_run_of_an_edited_solver_is_not_reused(write_solver):
    scripts = ["echo s UNKNOWN; echo >> calls"] * 2 + [FALSE_UNSAT_SCRIPT]
    statuses = [run_external_solver(write_solver(text), out="runs.csv").status for text in scripts]
    assert (statuses, Path("calls").read_text()) == (["undecided", "undecided", "solved"], "\n")


@pytest.mark.parametrize("solver", ["exec:", "exec:no-such-solver", "exec:'open"])
def test_an_invalid_solver_command_gives_a_one_line_error(solver, cli):
    result = cli("experiment", UNIQUE, "--solver", solver)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_verification_rejects_an_external_solver(cli, write_solver):
    with pytest.raises(InputError, match="experiments only"):
        prove(load_instance(AMBIGUOUS), encoding=Encoding(solver=write_solver(FALSE_UNSAT_SCRIPT)))
    assert cli("verify", UNIQUE, "--solver=exec:cadical").status == 2
