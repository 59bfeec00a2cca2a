import csv
import subprocess
import sys
from importlib import import_module, reload
from itertools import islice

import pytest
from samples import AMBIGUOUS, UNIQUE, load_instance, load_puzzle, make_single_room_puzzle

from puzzleproof import (
    Encoding,
    InputError,
    PuzzleInstance,
    experiment,
    family,
    matrix,
    plot,
    summarise,
)

ENCODER_KILLED_THREE_TIMES = """
import os
from puzzleproof import Encoding
from puzzleproof.encodings.roomshade_cnf import encode

def mine(puzzle):
    with open("tries", "a") as tries:
        tries.write("x")
    if os.path.getsize("tries") <= 3:
        os.kill(os.getpid(), 9)
    return encode(puzzle, Encoding("ranks"))
"""
OVERCONSTRAINING_ENCODER = """
from puzzleproof import Encoding
from puzzleproof.encodings.roomshade_cnf import encode

def mine(puzzle):
    formula = encode(puzzle, Encoding("ranks"))
    formula.clauses += [[2], [-4], [-7]]
    return formula
"""


def test_every_family_runs_on_both_engines_and_records_statistics():
    instances = [*family(name, [4], 1) for name in ("roomshade", "dense", "hanoi", "grids")]
    runs = list(
        experiment(instances, matrix(slack=["on", "off"], solver=["minisat22", "z3"]), jobs=2)
    )
    assert len(runs) == 3 + 3 + 2 + 2
    assert all(run.status == "solved" and run.cpu_seconds and run.peak_memory_mb for run in runs)
    assert all(run.variables and run.clauses for run in runs if run.encoding != "z3")
    assert {run.verdict for run in runs if run.instance == "hanoi-4"} == {"15 moves"}
    assert (summarise(runs).exit_status, "python-sat" in runs[0].versions) == (0, True)


def test_run_statistics_exclude_instance_generation():
    (run,) = experiment(family("roomshade", [5], 1))
    assert run.variables == 25


@pytest.mark.parametrize("name", ["runs.csv", "runs.jsonl"])
def test_an_experiment_resumes_without_repeating_or_losing_a_run(name, tmp_path):
    instance = PuzzleInstance(load_puzzle(UNIQUE), name="=1+1\n")
    runs = experiment([instance], out=tmp_path / name, repeats=4)
    first_runs = list(islice(runs, 2))
    runs.close()
    with (tmp_path / name).open("a") as log:
        log.write("partial line")
    resumed_runs = list(experiment([instance], out=tmp_path / name, repeats=4))
    assert [run[1:] for run in resumed_runs[:2]] == [run[1:] for run in first_runs]
    assert sorted(run.repeat for run in resumed_runs) == [1, 2, 3, 4]
    lines = (tmp_path / name).read_text().splitlines()
    assert len(lines) == (5 if name.endswith("csv") else 4)
    if name.endswith("csv"):
        assert {row["instance"] for row in csv.DictReader(lines)} == {"'=1+1\\n"}


def test_a_file_that_is_not_a_log_is_rejected_and_preserved(tmp_path):
    (tmp_path / "mine.csv").write_text("user data")
    with pytest.raises(InputError, match="not a log"):
        list(experiment([load_instance(UNIQUE)], out=tmp_path / "mine.csv"))
    assert (tmp_path / "mine.csv").read_text() == "user data"


def test_an_unsolved_run_scores_twice_the_timeout():
    instance = PuzzleInstance(make_single_room_puzzle(15, 15, 76))
    (score,) = summarise(experiment([instance], [Encoding(slack="off")], timeout=0.25)).scores
    assert (score.solved, score.par2) == (0, 0.5)


def test_a_wrong_encoder_is_compared_with_the_default_and_fails_the_experiment(cli, tmp_path):
    (tmp_path / "mine.py").write_text(OVERCONSTRAINING_ENCODER)
    result = cli("experiment", AMBIGUOUS, "--custom", "mine.py:mine", "--plots", "plots")
    assert (result.status, "says unique" in result.out, "says multiple" in result.out) == (
        4,
        True,
        True,
    )
    assert sorted(path.name for path in tmp_path.glob("plots/*")) == [
        "cactus.svg",
        "scaling.svg",
        "scatter.svg",
    ]
    assert cli("experiment", AMBIGUOUS, "--custom", "mine.py:absent").status == 2


def test_a_family_exports_with_its_expected_status(cli, tmp_path):
    assert cli("experiment", "--family=dense", "--sizes=5", "--export=out").status == 0
    assert "c status unsat" in (tmp_path / "out/dense-5-10.cnf").read_text()
    assert ":status sat" in (tmp_path / "out/dense-5-8.smt2").read_text()


def test_a_killed_run_is_retried_and_not_recorded_as_a_timeout(cli, tmp_path):
    (tmp_path / "mine.py").write_text(ENCODER_KILLED_THREE_TIMES)
    command = ("experiment", UNIQUE, "--custom=mine.py:mine", "--out=runs.csv", "--json")
    first = cli(*command)
    assert (first.status, first.records[-1]["status"], "lost: " in first.err) == (3, "lost", True)
    assert first.records[-1]["cpu_seconds"] == 0
    second = cli(*command)
    assert (second.status, [run["status"] for run in second.records]) == (0, ["solved"] * 2)


def test_a_run_of_another_version_is_not_reused(tmp_path):
    log = tmp_path / "runs.jsonl"
    list(experiment([load_instance(UNIQUE)], out=log))
    log.write_text(log.read_text().replace("python-sat ", "python-sat 0."))
    (run,) = experiment([load_instance(UNIQUE)], out=log)
    assert ("python-sat 0." in run.versions, len(log.read_text().splitlines())) == (False, 2)


def test_a_run_of_an_edited_encoder_is_not_reused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    log, line_counts = tmp_path / "runs.jsonl", []
    for source in (
        OVERCONSTRAINING_ENCODER,
        OVERCONSTRAINING_ENCODER,
        OVERCONSTRAINING_ENCODER.replace("[2], ", ""),
    ):
        (tmp_path / "edited.py").write_text(source)
        encoder = reload(import_module("edited")).mine
        list(experiment([load_instance(AMBIGUOUS)], [encoder], out=log))
        line_counts.append(len(log.read_text().splitlines()))
    assert line_counts == [2, 2, 3]


def test_a_custom_encoder_is_rejected_for_hanoi(cli, tmp_path):
    (tmp_path / "mine.py").write_text(OVERCONSTRAINING_ENCODER)
    result = cli("experiment", "--family=hanoi", "--sizes=2", "--custom=mine.py:mine")
    assert (result.status, "pencil puzzles only" in result.out) == (2, True)


def test_the_experiment_command_imports_without_the_resource_module():
    code = "import sys; sys.modules['resource'] = None; import puzzleproof.cli.experiment"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_equivalent_configurations_run_once_under_the_solver_name():
    configurations = matrix(cardinality=["auto", "patterns"], solver=[None, "minicard", "glucose4"])
    runs = experiment([load_instance(UNIQUE), *family("hanoi", [2])], configurations, jobs=2)
    assert sorted((run.size, run.encoding) for run in runs) == [
        (2, "glucose4"),
        (2, "minicard"),
        (24, "glucose4"),
        (24, "minicard"),
        (24, "minicard + patterns"),
    ]


def test_a_genre_has_a_family_if_it_can_be_generated(cli):
    instances = [*family(name, [4], 1) for name in ("Sudoku", "heyawake")]
    assert [instance.kind for instance in instances] == ["sudoku", "roomshade"]
    with pytest.raises(InputError, match="genre lits cannot be generated"):
        next(family("lits"))
    result = cli("experiment", "--family=sudoku,masyu", "--sizes=5", "--count=1")
    assert (result.status, "sudoku of size 5" in result.err, " 1/1 " in result.out) == (
        2,
        True,
        True,
    )


def test_a_plot_overwrites_only_an_earlier_plot(tmp_path):
    runs = list(experiment([load_instance(UNIQUE)]))
    contents = [path.read_bytes() for path in plot(runs, tmp_path, ["pdf", "png"])]
    assert [data[:4] for data in contents] == [b"%PDF", b"\x89PNG"] * 3
    (tmp_path / "scatter.pdf").write_bytes(b"%PDF-1.4 mine")
    with pytest.raises(InputError, match=r"will not replace .*scatter\.pdf"):
        plot(runs, tmp_path, ["pdf", "png"])
