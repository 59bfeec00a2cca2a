import os
import resource
import subprocess
import sys

import pytest
from samples import AMBIGUOUS, COMMAND, INSTANCES, SLOW_TOML, SOLUTION, UNIQUE, UNSOLVABLE

from puzzleproof import load
from puzzleproof.pencil.registry import load_all_genres

RESULT_KEYS = """name source kind status claim method message notes seconds certificate
verdict solutions moves plan count modulus"""


def test_the_bundled_instances_are_proved(cli):
    completed = cli("verify", "--bundled", "--json")
    assert (completed.status, {record["status"] for record in completed.records}) == (0, {"proved"})
    kinds = {"hanoi", "paths", "theorem", *(genre.name for genre in load_all_genres())}
    assert {record["kind"] for record in completed.records} == kinds
    assert all(set(record) == set(RESULT_KEYS.split()) for record in completed.records)


@pytest.mark.parametrize(
    ("inputs", "status"),
    [
        ([UNIQUE], 0),
        ([UNIQUE, "slow.toml"], 3),
        (["slow.toml", AMBIGUOUS], 1),
        ([AMBIGUOUS, "missing", UNIQUE], 2),
        (["empty"], 2),
    ],
)
def test_a_batch_exits_with_its_highest_priority_status(cli, tmp_path, inputs, status):
    (tmp_path / "slow.toml").write_text(SLOW_TOML)
    (tmp_path / "empty").mkdir()
    completed = cli("verify", *inputs, "--timeout=0.2", "--json", "--jobs=1")
    assert (completed.status, len(completed.records)) == (status, len(inputs))


def test_an_internal_error_is_one_line_and_status_4(cli, monkeypatch):
    monkeypatch.setattr("puzzleproof.pencil.solving.uniqueness.find_solutions", lambda *_: 1 / 0)
    completed = cli("verify", UNIQUE, "missing")
    assert (
        completed.status,
        "internal error: ZeroDivisionError" in completed.out.splitlines()[0],
    ) == (4, True)


def test_inputs_may_follow_options(cli):
    assert len(cli("verify", UNIQUE, "--json", UNSOLVABLE).records) == 2
    assert cli("verify", UNIQUE, "--jsno").status == cli("hanoi", 3, 4).status == 2


def test_json_output_has_the_expected_values(cli):
    (puzzle,) = cli("verify", UNIQUE, "--json").records
    assert puzzle["solutions"] == [[".#....", "....#.", "..#...", "...#.."]]
    (hanoi,) = cli("hanoi", 1, "--json").records
    assert (hanoi["moves"], hanoi["plan"], hanoi["verdict"]) == ("1", [[1, "A", "C"]], None)
    (paths,) = cli("paths", "5x4", "--mod", 8, "--json").records
    assert (paths["count"], paths["modulus"]) == ("3", "8")
    (draft,) = cli("diagnose", AMBIGUOUS, "--json").records
    assert (draft["open_cells"][0], draft["fixes"][0]["url"]) == ({"row": 0, "col": 0}, UNIQUE)
    (unsolvable,) = cli("diagnose", UNSOLVABLE, "--json").records
    assert [clue["clue"] for clue in unsolvable["conflict"]["clues"]] == [2]
    (steps,) = cli("explain", UNIQUE, "--json").records
    assert (steps["difficulty"], steps["steps"][3]["shaded"]) == ("easy", [{"row": 2, "col": 2}])


def test_paths_prints_its_calculation_and_reports_a_truncated_list(cli, tmp_path):
    assert "35 - 18 - 20 + 12 = 9" in cli("paths", "5x4", "--block=2,1", "--block=3,2").out
    assert "shortened" in cli("paths", "5x4").out
    (tmp_path / "grid.txt").write_text("3\n.*.\n...\n*..\n")
    assert "  1 # -\n" in cli("paths", "grid.txt").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("verify", "give a file"),
        ("verify x --timeout=nan", "time limit"),
        ("verify x --jobs=0", "1 or more"),
        ("verify x --solver=kissat404", "unsafe"),
        ("verify x --scheduler=nonsense://", "cannot reach"),
        ("hanoi three", "whole number"),
        ("hanoi 3 --start=ABX", "peg 'X'"),
        ("hanoi all --pegs=4", "fixed theorem"),
        ("hanoi all --claim=0", "fixed theorem"),
        ("hanoi 3 --plan=missing", "No such file"),
        ("hanoi 3 --plan=", "No such file"),
        ("paths 0x4", "from 1"),
        ("paths 5x4 --block=1,4", "4,1 would fit"),
        ("paths 5x4 --mod=0", "1 or more"),
        ("paths all --block=1,1", "fixed theorem"),
        ("generate --size=huge", "WxH"),
        ("generate --count=2 --to=svg", "--out"),
        (f"convert {UNIQUE} {UNSOLVABLE} --to=pzprv3", "--out"),
        (f"explain {INSTANCES}/hanoi/hanoi-1.toml", "pencil puzzle"),
        (f"verify {UNIQUE} --junit=/dev/null/report.xml", "cannot write"),
        (f"convert {AMBIGUOUS} --to=svg --solved", "several solutions"),
        (f"convert {UNSOLVABLE} --to=toml --solved", "no solution"),
        (f"check {INSTANCES}/hanoi/hanoi-1.toml", "--against"),
        ("experiment", "--family"),
    ],
)
def test_a_usage_error_names_its_cause(cli, arguments, cause):
    completed = cli(*arguments.split())
    assert (completed.status, cause in (completed.err or completed.out).splitlines()[-1]) == (
        2,
        True,
    )


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("distributed", "verify x --scheduler=x", "cluster"),
        ("matplotlib", "experiment x --plots=x", "plots"),
    ],
)
def test_a_missing_extra_error_names_the_extra(cli, monkeypatch, module, arguments, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"puzzleproof[{extra}]" in cli(*arguments.split()).err


def test_convert_continues_after_bad_input(cli, tmp_path):
    completed = cli("convert", UNIQUE, "missing", UNSOLVABLE, "--to=toml")
    (tmp_path / "both.toml").write_text(completed.out)
    assert (completed.status, cli("convert", "both.toml", "--to=url").out.split()) == (
        2,
        [UNIQUE, UNSOLVABLE],
    )


@pytest.mark.parametrize("count", [1, 2])
def test_solved_fills_in_every_answer(cli, tmp_path, count):
    (tmp_path / "out.toml").write_text(
        cli("convert", *[UNIQUE] * count, "--to=toml", "--solved").out
    )
    assert [instance.answer for instance in load(tmp_path)] == [SOLUTION] * count


@pytest.mark.parametrize("to", ["toml", "url", "pzprv3"])
def test_generated_files_pass_verification(cli, tmp_path, to):
    assert cli("generate", "--size=6x4", "--count=3", "--to", to, "--out=new").status == 0
    assert [instance.puzzle.width for instance in load(tmp_path / "new")] == [6] * 3
    assert cli("verify", "new").status == 0


def test_annotations_appear_only_in_github_actions(cli, monkeypatch, tmp_path):
    (tmp_path / "week.txt").write_text(f"{UNIQUE}\n{AMBIGUOUS}\n")
    assert "::error" not in cli("verify", "week.txt").err
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert cli("verify", "week.txt").err.startswith("::error file=week.txt,line=2,")


def run_process(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, check=False, **options
    )


def test_verify_reads_standard_input():
    completed = run_process("verify", "-", input=f"\ufeff{UNIQUE}\r\n{UNSOLVABLE}\r\n")
    assert (completed.returncode, completed.stdout.startswith("refuted: <stdin>:2:")) == (1, True)


def test_a_closed_pipe_exits_silently():
    reader, writer = os.pipe()
    os.close(reader)
    completed = run_process("verify", UNIQUE, "--json", stdout=writer)
    os.close(writer)
    assert (completed.returncode, completed.stderr) == (141, "")


def test_a_full_disk_leaves_no_partial_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would cache truncated bytecode.

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    completed = run_process(
        "verify", UNIQUE, "--html", tmp_path / "out/report.html", preexec_fn=limit_file_size
    )
    assert (completed.returncode, completed.stderr.count("\n"), list(tmp_path.glob("out/*"))) == (
        2,
        1,
        [],
    )
    with (tmp_path / "out.txt").open("w") as output:
        completed = run_process("verify", UNIQUE, stdout=output, preexec_fn=limit_file_size)
    assert (completed.returncode, completed.stderr.count("\n")) == (2, 1)
