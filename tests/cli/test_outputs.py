import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest
from samples import AMBIGUOUS, COMMAND, INSTANCES, ROOT, UNIQUE

from puzzleproof.io.outputs import OutputDirectory

OUTPUT_COMMANDS = [
    ("verify", UNIQUE, "--html"),
    ("verify", UNIQUE, "--junit"),
    ("check", ROOT / "proofs", "--html"),
    ("check", ROOT / "proofs", "--junit"),
    ("explain", UNIQUE, "--html"),
    ("diagnose", UNIQUE, "--svg"),
    ("hanoi", "2", "--svg"),
    ("paths", "3x3", "--svg"),
]
USER_FILE_CONTENTS = [
    UNIQUE,
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Mine</title>\n',
    '<svg xmlns="http://www.w3.org/2000/svg"></svg>',
    '<?xml version="1.0"?>\n<testsuites>\n<testsuite name="pytest" tests="1">',
]


@pytest.mark.parametrize("command", OUTPUT_COMMANDS)
def test_an_output_replaces_only_an_empty_file_or_its_own_kind(command, cli):
    target = Path("target")
    for text in USER_FILE_CONTENTS:
        target.write_text(text)
        completed = cli(*command, target)
        assert (completed.status, completed.out, target.read_text()) == (2, "", text)
        assert "will not replace target" in completed.err
    target.write_text("")
    assert [cli(*command, target).status for _ in range(2)] == [0, 0]
    assert target.read_text().startswith("<")


def test_an_omitted_report_path_overwrites_no_puzzle(cli):
    shutil.copytree(INSTANCES / "roomshade/small", "p")
    before = {path: path.read_bytes() for path in sorted(Path("p").iterdir())}
    assert cli("verify", "--html", *before).status == 2
    assert {path: path.read_bytes() for path in before} == before


def test_an_output_is_neither_an_input_nor_another_output(cli):
    assert cli("verify", UNIQUE, "--html=page").status == 0
    assert "also an input" in cli("verify", "./page", "--html=page").err
    assert "not a JUnit report" in cli("verify", UNIQUE, "--junit=page").err
    assert "also given to --junit" in cli("verify", UNIQUE, "--junit=x", "--html=x").err


def test_output_is_written_through_a_symlink(cli):
    Path("link").symlink_to("real")
    assert [cli("verify", UNIQUE, "--junit=link").status for _ in range(2)] == [0, 0]
    assert (Path("link").is_symlink(), "<testcase" in Path("real").read_text()) == (True, True)
    assert cli("verify", UNIQUE, "--junit", os.devnull, "--html", os.devnull).status == 0


def test_redirected_output_is_utf_8_and_can_hold_a_report(tmp_path):
    (tmp_path / "部屋.url").write_text(UNIQUE)
    (tmp_path / "stdout").symlink_to("/dev/stdout")
    with (tmp_path / "log").open("wb") as log:
        command = [*COMMAND, "verify", "部屋.url", "--junit=stdout"]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        subprocess.run(command, stdout=log, cwd=tmp_path, env=environment, check=True)
    text = (tmp_path / "log").read_text(encoding="utf-8")
    assert (text.startswith("proved: 部屋"), text.endswith("</testsuites>\n")) == (True, True)


@pytest.mark.parametrize(
    "command",
    [
        ("verify", UNIQUE, "--certify=out"),
        ("check", ROOT / "proofs", "--unpack=out"),
        ("experiment", UNIQUE, "--plots=out"),
    ],
)
def test_an_output_directory_replaces_only_earlier_outputs(command, cli):
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    for path in (paths := list(Path("out").iterdir())):
        path.write_text("mine")
    assert cli(*command).status == 2
    assert {path.read_text() for path in paths} == {"mine"}


def test_concurrent_writers_to_one_directory_lose_no_file(tmp_path):
    def write_files(writer_index):
        directory = OutputDirectory(tmp_path)
        for number in range(100):
            directory.add_file("same", ".url", f"{writer_index} {number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_files, range(4)))
    assert len({path.read_text() for path in tmp_path.iterdir()}) == 400


def test_each_file_with_a_repeated_name_is_opened_once(tmp_path, monkeypatch):
    opened_paths, real_open, directory = [], Path.open, OutputDirectory(tmp_path)

    def record_open(path, *args, **_):
        opened_paths.append(path)
        return real_open(path, *args)

    monkeypatch.setattr(Path, "open", record_open)
    for number in [*range(200), 7]:
        directory.add_file("same", ".url", str(number))
    assert len(opened_paths) == len(list(tmp_path.iterdir())) == 200


def test_junit_cases_have_unique_names(cli):
    rows = [("a", UNIQUE), ("a", AMBIGUOUS), ("a (2)", UNIQUE), ("a", UNIQUE)]
    Path("t.tsv").write_text("name\turl\n" + "".join(f"{name}\t{url}\n" for name, url in rows))
    assert cli("verify", "t.tsv", "--junit=j.xml").status == 1
    names = [case.get("name") for case in ElementTree.parse("j.xml").iter("testcase")]
    assert names == ["a", "a (2)", "a (2) (2)", "a (3)"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_a_file_that_is_not_utf_8_is_rejected_by_name(encoding, cli):
    Path("t.csv").write_text(f"name,url\nCafé,{UNIQUE}\n", encoding=encoding)
    completed = cli("convert", "t.csv", "--to=toml")
    assert (completed.status, completed.out, "t.csv: this is not UTF-8" in completed.err) == (
        2,
        "",
        True,
    )
