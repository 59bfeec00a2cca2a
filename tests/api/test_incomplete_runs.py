import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from samples import AMBIGUOUS, ROOT, UNIQUE, make_single_room_puzzle

from puzzleproof import (
    Puzzle,
    PuzzleInstance,
    UndecidedError,
    check,
    diagnose,
    generate,
    prove,
    verify,
)
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.text import pluralize
from puzzleproof.solvers import smt

THREADED_SCRIPT = """
from concurrent.futures import ThreadPoolExecutor
import puzzleproof as pp

claims = [*pp.load([{unique!r}, {ambiguous!r}]), pp.Grid(5, 5), pp.TheoremInstance("paths")] * 8
claims += [pp.PathsInstance(pp.Grid(3, 3), symbolic=True)] * 4
with ThreadPoolExecutor(4) as pool:
    results = pool.map(lambda claim: pp.prove(claim, engine="smt"), claims)
    statuses = [result.status for result in results]
    counterexamples = list(pool.map(lambda n: pp.find_counterexample(3, 3, lambda _: n), range(8)))
assert statuses == ["proved", "refuted", "proved", "proved"] * 8 + ["proved"] * 4, statuses
assert all(counterexamples)
"""


def run_without_checking_deadline(*_, **__):
    for _ in range(30_000_000):
        pluralize(2, "turn")
    raise AssertionError("the timeout did not interrupt the loop")


def test_an_empty_batch_is_an_error():
    for results in (verify([]), check([]), check(ROOT / "proofs", against=[])):
        assert [result.exit_status for result in results] == [2]


def test_certify_fails_if_it_writes_no_certificate(cli):
    completed = cli("hanoi", "all", "--certify=out")
    assert (completed.status, "no certificate was written" in completed.out) == (2, True)


@pytest.mark.parametrize(
    ("function", "command"),
    [
        ("pencil.solving.uniqueness.find_solutions", ["verify", UNIQUE]),
        ("pencil.solving.uniqueness.find_solutions", ["convert", UNIQUE, "--solved", "--to=toml"]),
        ("cli.encode.encode", ["encode", UNIQUE, "--to=dimacs"]),
        ("api.check.check_certificate", ["check", min(ROOT.glob("proofs/*.cert"))]),
        ("pencil.diagnose.diagnosis.find_redundant_clues", ["diagnose", UNIQUE]),
        ("pencil.explain.steps.describe_step", ["explain", UNIQUE]),
        ("pencil.generate.generator.find_candidate_for_layout", ["generate"]),
        (
            "pencil.generate.generator.find_candidate_for_layout",
            ["experiment", "--family=roomshade"],
        ),
    ],
)
def test_every_command_stops_at_its_timeout(function, command, cli, monkeypatch):
    monkeypatch.setattr(f"puzzleproof.{function}", run_without_checking_deadline)
    completed = cli(*command, "--timeout=0.1")
    assert (completed.status, "time limit of 0.1 s" in completed.out + completed.err) == (3, True)
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_the_callers_alarm_handler_is_preserved():
    previous_handler = signal.signal(signal.SIGALRM, print)
    try:
        assert prove(make_single_room_puzzle(1, 2, 1)).verdict == "multiple"
        assert signal.getsignal(signal.SIGALRM) is print
    finally:
        signal.signal(signal.SIGALRM, previous_handler)


def test_a_signal_stops_z3_before_its_timeout():
    names = [f"p{number}" for number in range(40)]
    pigeonhole_bounds = "".join(
        f"(declare-const {name} Int)(assert (< 0 {name} 40))" for name in names
    )
    solver = smt.create_text_solver(
        f"{pigeonhole_bounds}(assert (distinct {' '.join(names)}))", Deadline()
    )
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    deadline = Deadline(20)
    try:
        threading.Timer(0.2, signal.raise_signal, [signal.SIGTERM]).start()
        with pytest.raises(KeyboardInterrupt):
            smt.is_satisfiable(solver, deadline)
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    assert deadline.check_expiry() > 0
    assert not smt.is_satisfiable(smt.create_text_solver("(assert false)", deadline), deadline)


def test_z3_parses_a_long_text_completely_unless_the_deadline_expires():
    text = "(declare-const a Bool)" + "(assert a)" * 30_000 + "(assert (not a))"
    solver = smt.create_text_solver(text, Deadline())
    assert (len(solver.assertions()), smt.is_satisfiable(solver, Deadline())) == (30_001, False)
    expired_deadline = Deadline(0.001)
    time.sleep(0.01)
    with pytest.raises(UndecidedError):
        smt.create_text_solver(text, expired_deadline)


def test_z3_can_be_used_from_several_threads(tmp_path):
    script = Path(tmp_path, "threads.py")
    script.write_text(THREADED_SCRIPT.format(unique=UNIQUE, ambiguous=AMBIGUOUS))
    completed = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (completed.returncode, completed.stderr) == (0, "")


def test_an_unshaded_solution_gets_a_note_and_is_never_suggested():
    result = prove(make_single_room_puzzle(2, 2, 0))
    assert (result.proved, "puzz.link rejects" in result.notes[0]) == (True, True)
    assert not prove(Puzzle.from_labels(3, "abc", {0: 1, 2: 0})).notes
    drafts = [
        Puzzle.from_labels(2, "aaaa", {}),
        Puzzle.from_labels(3, "aab", {}),
        make_single_room_puzzle(2, 2, 3),
    ]
    drafts.append(PuzzleInstance(make_single_room_puzzle(2, 2, 1), answer="...."))
    fixes = [fix for diagnosis in diagnose(drafts) for fix in diagnosis.fixes]
    assert fixes
    assert all("#" in fix.solution for fix in fixes)
    assert all("#" in next(generate(2, 2, seed=seed)).answer for seed in range(20))
