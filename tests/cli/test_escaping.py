"""Users' text must not control a terminal or GitHub Actions."""

import json
import re
from pathlib import Path

import pytest
from samples import AMBIGUOUS, UNIQUE

from puzzleproof import load

TEXT = "::warning::a ##[error]\x9b31m\x1b[0m\x7f\u202e\n::error::b é"
FILE_NAME = "##[error]\x9b"


def assert_is_escaped(output):
    assert output.replace("\n", "").isprintable()
    assert "##[" not in output
    assert not re.search(r"^\s*::", output, re.MULTILINE)


@pytest.fixture(autouse=True)
def input_directory(tmp_path):
    (directory := tmp_path / FILE_NAME).mkdir()
    (directory / f"{FILE_NAME}.png").touch()
    record = {"name": TEXT, "url": UNIQUE, "title": TEXT, "author": TEXT, "meta": {TEXT: [TEXT]}}
    (directory / "good.jsonl").write_text(json.dumps(record))
    bad_records = [{"name": TEXT + "2", "url": AMBIGUOUS}, {"name": TEXT + "3", "kind": TEXT}]
    (directory / "bad.jsonl").write_text("\n".join(map(json.dumps, bad_records)))
    (tmp_path / "answers.jsonl").write_text(json.dumps({"name": TEXT, "answer": TEXT}))


@pytest.mark.parametrize(
    "arguments",
    [
        "verify",
        "verify --json",
        f"verify --verbose --certify {FILE_NAME}",
        "check",
        "judge --answers answers.jsonl",
        "judge --answers answers.jsonl --json",
        "diagnose",
        "explain",
        "grade",
        "print --out booklet.pdf",
        "experiment --jobs 1",
        "convert --to url",
        "convert --to toml",
        "convert --to jsonl",
        "paths",
        "hanoi 2 --plan",
        "genres",
        "verify --plugin",
    ],
)
def test_every_command_escapes_names_and_messages(arguments, cli):
    completed = cli(*arguments.split(), FILE_NAME)
    assert "error]" in completed.out + completed.err
    assert_is_escaped(completed.out + completed.err)


@pytest.mark.parametrize("to", ["toml", "jsonl", "pzprv3", "svg"])
def test_a_converted_document_is_escaped_and_round_trips(to, cli):
    completed = cli("convert", f"{FILE_NAME}/good.jsonl", f"--to={to}")
    assert_is_escaped(completed.out + completed.err)
    if to != "svg":
        Path(f"copy.{to}").write_text(completed.out, encoding="utf-8")
        (instance,) = load(f"copy.{to}")
        assert instance.metadata.author == TEXT


def test_only_an_existing_file_is_annotated(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    Path("a.txt").write_text(AMBIGUOUS)
    completed = cli("verify", "https://swaroopg92.github.io/penpa-edit/#m=solve&p=AAAA", "a.txt")
    assert re.findall(r"^::error (\w+)=", completed.err, re.MULTILINE) == ["title", "file"]
