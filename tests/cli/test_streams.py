"""Standard streams that are closed or are also inputs, and reports that outlive a killed run."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from samples import AMBIGUOUS, COMMAND, SLOW_TOML, UNIQUE

needs_posix_shell = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
RECORD = json.dumps({"name": "a", "url": UNIQUE}) + "\n"


@pytest.fixture(autouse=True)
def input_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("set").mkdir()
    Path("set/a.jsonl").write_text(RECORD)


def run_shell(arguments):
    command = f"exec {shlex.join(map(str, COMMAND))} {arguments}"
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60)


@needs_posix_shell
@pytest.mark.parametrize(
    "arguments",
    [
        "convert set --to jsonl > set/all.jsonl",
        "convert set/a.jsonl --to jsonl >> set/a.jsonl",
        "convert - --to jsonl < set/a.jsonl >> set/a.jsonl",
        "convert set --to jsonl >> hard-link",
        "verify set --json > set/results.jsonl",
        "verify set --pages > set/results.md",
        "grade set --json >> set/a.jsonl",
        "check set > set/a.cert",
        "check certificates --against set >> set/a.jsonl",
        f"judge '{UNIQUE}' --answers set/a.jsonl --json >> set/a.jsonl",
        "experiment set --out set/a.jsonl",
    ],
)
def test_an_output_that_is_an_input_is_rejected(arguments):
    os.link("set/a.jsonl", "hard-link")
    completed = run_shell(arguments)
    assert (completed.returncode, completed.stderr.count("\n")) == (2, 1)
    assert "also an input" in completed.stderr
    assert "".join(path.read_text() for path in Path("set").iterdir()) == RECORD


@needs_posix_shell
@pytest.mark.parametrize(
    "arguments",
    [
        "verify set > set/run.log",
        "verify set --exclude results.jsonl --json > set/results.jsonl",
        "generate --size small --to jsonl --avoid set >> set/a.jsonl",
    ],
)
def test_output_may_go_to_a_file_that_is_not_read_during_the_run(arguments):
    assert run_shell(arguments).returncode == 0


def test_files_written_into_an_input_directory_are_not_read_back(cli):
    Path("set/out").mkdir()
    Path("set/a.jsonl").write_text(json.dumps({"name": "a b", "url": UNIQUE}))
    completed = cli("convert", "set", "--to=pzprv3", "--out=set/out")
    assert (completed.status, os.listdir("set/out")) == (0, ["a-b.txt"])
    Path("set/out/a-b.txt").unlink()
    completed = cli("convert", "set", "--to=url", "--out=set/out")
    assert (completed.status, os.listdir("set/out")) == (0, ["a-b.url"])


def test_an_earlier_report_is_not_read_as_a_page(cli):
    arguments = ["verify", "set", "--pages", "--html=set/report.html", "--json"]
    assert [len(cli(*arguments).records) for _ in range(2)] == [1, 1]


def test_a_killed_run_leaves_no_stale_report(cli):
    options = ["--junit=report.xml", "--html=report.html", "--json", "--jobs=1"]
    assert cli("verify", UNIQUE, *options).status == 0
    Path("slow.toml").write_text(SLOW_TOML)
    command = [*COMMAND, "verify", AMBIGUOUS, "slow.toml", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["status"] == "refuted"
        process.kill()
    assert not list(Path().glob("report.*"))


@pytest.mark.parametrize(
    "arguments", [("verify", UNIQUE), ("check", "set"), ("judge", UNIQUE, "--answer=.")]
)
def test_a_run_that_fails_to_start_leaves_no_stale_report(arguments, cli):
    options = ["--junit=report.xml", "--html=report.html"]
    cli(*arguments, *options)
    assert len(list(Path().glob("report.*"))) == 2
    assert cli(*arguments, *options, "--plugin=missing.py").status == 2
    assert not list(Path().glob("report.*"))


@needs_posix_shell
@pytest.mark.parametrize(
    ("arguments", "expected_status"),
    [
        ("verify set >&-", 141),
        ("verify set --jobs 2 <&- >&- 2>&-", 141),
        ("judge set --answer . >&-", 141),
        ("convert set --to toml >&-", 141),
        ("hanoi 2 >&-", 141),
        ("--version >&-", 141),
        ("verify --help >&-", 141),
        ("convert set --to toml --out out >&-", 0),
        ("verify set --junit report.xml 2>&-", 0),
        ("verify - <&-", 2),
    ],
)
def test_a_closed_stream_causes_no_internal_error(arguments, expected_status):
    completed = run_shell(arguments)
    assert (completed.returncode, completed.stderr) == (expected_status, "")
