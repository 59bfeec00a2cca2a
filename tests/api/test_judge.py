import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from samples import AMBIGUOUS, SOLUTION, UNIQUE, load_puzzle

import puzzleproof as pp

WRONG_ANSWER = "##" + SOLUTION[2:]


def write_records(path, *records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def judge_answer(item, answer):
    (judgement,) = pp.judge(item, answer=answer)
    return judgement


@pytest.fixture
def run_judge(cli):
    write_records("set.jsonl", {"name": "a", "url": UNIQUE}, {"name": "<b>", "url": UNIQUE})
    return lambda *options: cli("judge", "set.jsonl", "--answers", *options)


def test_a_wrong_answer_reports_the_violated_rules_and_cells(run_judge):
    answers = [SOLUTION, WRONG_ANSWER, "#."]
    write_records(
        "in.jsonl", *({"name": "a", "answer": answer, "model": "m"} for answer in answers)
    )
    completed = run_judge("in.jsonl", "--json")
    assert [record["outcome"] for record in completed.records] == [
        "correct",
        "wrong",
        "malformed",
        "missing",
    ]
    cells = {
        violation["rule"]: violation["cells"] for violation in completed.records[1]["violations"]
    }
    assert cells["adjacency"] == [{"row": 0, "col": 0}, {"row": 0, "col": 1}]
    assert (completed.status, completed.records[1]["answer_source"]) == (1, "in.jsonl:2")
    assert "roomshade: 1 of 4 correct (25%)" in completed.err
    assert "adjacency 1" in completed.err


def test_the_status_is_0_only_if_every_answer_is_correct(run_judge):
    rows = load_puzzle(UNIQUE).rows(SOLUTION)
    table = 'Name,Answer\r\n<b>,{}\r\n\r\na,"{}"\r\n'.format("/".join(rows), "\n".join(rows))
    Path("in.csv").write_text(table, encoding="utf-8-sig")
    assert run_judge("in.csv").status == 0
    write_records("in.jsonl", {"name": "a", "answer": rows}, {"name": "<b>", "answer": None})
    assert run_judge("in.jsonl").status == 1


def test_any_solution_is_correct_and_a_stored_answer_is_ignored():
    puzzle = load_puzzle(AMBIGUOUS)
    assert all(judge_answer(puzzle, solution) for solution in pp.list_solutions(puzzle))
    assert not judge_answer(
        pp.PuzzleInstance(load_puzzle(UNIQUE), answer=WRONG_ANSWER), WRONG_ANSWER
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_malformed_record_is_reported_and_affects_no_other_answer(run_judge, jobs):
    valid_lines = [
        json.dumps({"name": name, "answer": SOLUTION}).encode() for name in ("a", "<b>", "c")
    ]
    invalid_lines = [b"{cut", b'{"name": "a"}', b'{"name": "\xff", "answer": ""}', b"[1]"]
    Path("in.jsonl").write_bytes(b"\n".join([valid_lines[0], *invalid_lines, *valid_lines[1:]]))
    completed = run_judge("in.jsonl", "--json", f"--jobs={jobs}")
    assert [record["outcome"] for record in completed.records] == ["correct"] * 2 + ["error"] * 5
    assert (completed.status, completed.records[-1]["message"]) == (2, "no puzzle has the name 'c'")


def test_names_match_after_unicode_normalization():
    instance = pp.PuzzleInstance(load_puzzle(UNIQUE), name="Caf\u00e9")
    assert [judgement.outcome for judgement in pp.judge(instance, {"Cafe\u0301": SOLUTION})] == [
        "correct"
    ]


def test_two_puzzles_with_one_name_are_bad_input(run_judge):
    write_records("set.jsonl", *[{"name": "a", "url": UNIQUE}] * 2)
    write_records("in.jsonl", {"name": "a", "answer": SOLUTION})
    completed = run_judge("in.jsonl")
    assert (completed.status, "set.jsonl:1 has the name 'a' too" in completed.out) == (2, True)


def test_empty_input_is_an_error(run_judge, cli):
    Path("empty").write_text("\n")
    assert run_judge("empty").status == run_judge("absent").status == 2
    assert cli("judge", "set.jsonl", "--answer", SOLUTION).status == 2
    assert cli("judge", "set.jsonl").status == 2
    assert not all(pp.judge([], {}))


def test_a_plan_that_is_illegal_or_too_long_is_wrong():
    game = pp.Game.of(2)
    assert judge_answer(game, [[1, "A", "B"], [2, "A", "C"], [1, "B", "C"]])
    assert judge_answer(game, "2 A C").message.startswith("move 1 ")
    assert judge_answer(game, "1 A B").violations[0].rule == "goal"
    assert "the optimum is 3" in judge_answer(game, "1 A C\n1 C B\n2 A C\n1 B C").message
    assert judge_answer(game, 3).outcome == judge_answer(game, "no idea").outcome == "malformed"


def test_a_wrong_count_is_reported_with_the_correct_count():
    instance = pp.PathsInstance(pp.Grid.of(3, 3, []), claim=7)
    assert all(judge_answer(instance, answer) for answer in (6, "6", 6.0))
    assert "6 paths" in judge_answer(instance, 7).message
    assert {judge_answer(instance, answer).outcome for answer in (True, -6, 6.5, "six")} == {
        "malformed"
    }


def test_reports_show_each_violation_and_escape_names(run_judge):
    write_records(
        "in.jsonl", {"name": "a", "answer": SOLUTION}, {"name": "<b>", "answer": WRONG_ANSWER}
    )
    assert run_judge("in.jsonl", "--junit=out.xml", "--html=out.html").status == 1
    cases = ElementTree.parse("out.xml").findall(".//testcase")
    assert [case.find("failure") is not None for case in cases] == [False, True]
    page = Path("out.html").read_text()
    assert ("&lt;b&gt;" in page, "breaks a rule" in page, page.count("<svg")) == (True, True, 1)
    assert run_judge("in.jsonl", "--html=in.jsonl").status == 2


def test_judging_a_puzzle_loads_no_solver():
    script = (
        "import sys; from puzzleproof.cli.main import run; "
        "assert run(sys.argv[1:]) == 0; print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, "judge", UNIQUE, "--answer", SOLUTION]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not [name for name in loaded if {"z3", "pysat", "solvers"} & set(name.split("."))]


def test_github_gets_an_annotation_and_a_row_for_each_answer_that_is_not_correct(
    run_judge, monkeypatch
):
    write_records(
        "a.jsonl", {"name": "a", "answer": SOLUTION}, {"name": "<b>", "answer": WRONG_ANSWER}
    )
    assert "::error" not in run_judge("a.jsonl").err
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    completed = run_judge("a.jsonl")
    (annotation,) = completed.err.splitlines()
    assert completed.status == 1
    assert annotation.startswith("::error file=a.jsonl,line=2,title=wrong%3A <b>::")
    summary = Path("summary.md").read_text()
    assert "### puzzleproof judge\n\nscore: 1 of 2 correct (50%), 1 wrong\n" in summary
    assert summary.count("<tr><td>") == 1
    assert "<td>wrong</td><td>a.jsonl:2 (&lt;b&gt;)</td>" in summary
