import os
from xml.etree import ElementTree

import oracles
from samples import AMBIGUOUS, UNIQUE, load_puzzle

from puzzleproof import PuzzleInstance, convert, verify
from puzzleproof.reports.github import format_annotations
from puzzleproof.reports.junit import JUnitReport


def test_every_path_in_a_directory_is_read_or_recorded_as_skipped(tmp_path):
    files = {
        "a.URL": UNIQUE,
        ".drafts/b.txt": "oops",
        "old/c.txt": "oops",
        "pyproject.toml": "",
        "notes.md": "",
        ".git/d.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "gone.toml").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    skipped = []
    results = verify(tmp_path, exclude=["old/"], skipped=skipped)
    assert [(result.name, result.status) for result in results] == [
        ("b", "error"),
        ("a:1", "proved"),
        ("gone", "error"),
        ("pipe", "error"),
    ]
    assert [os.path.basename(path) for path in skipped] == [
        ".git",
        "notes.md",
        "old",
        "pyproject.toml",
    ]


def test_a_missing_file_and_an_empty_directory_affect_no_other_result(tmp_path):
    missing, empty, valid = verify(["puzzles/2024/01/a.txt", tmp_path, UNIQUE])
    assert "No such file" in missing.message
    assert "holds no file" in empty.message
    assert valid.proved is True


def test_a_mirror_image_is_reported_as_a_duplicate():
    image = oracles.transpose_puzzle(load_puzzle(UNIQUE))
    notes = [result.notes for result in verify([UNIQUE, AMBIGUOUS, image])]
    assert notes == [(), (), (f"duplicates {UNIQUE}, up to rotation and mirroring",)]


def test_names_are_escaped_in_junit_and_annotations(tmp_path):
    name = "<a> & ::b\n\x00%0A,"
    (path := tmp_path / "a,b.toml").write_text(
        convert(PuzzleInstance(load_puzzle(AMBIGUOUS), name=name), "toml")
    )
    report, results = JUnitReport(), list(verify([path, UNIQUE, "missing"]))
    for result in results:
        report.add(result)
    suite = ElementTree.fromstring(report.render()).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert suite[0].get("name") == "<a> & ::b\\n\\x00%0A,"
    (line,) = format_annotations(results[0])
    assert line.startswith(
        f"::error file={tmp_path}/a%2Cb.toml,line=1,title=refuted%3A <a> & %3A%3Ab\\n"
    )
    assert (line.count("::"), line.isprintable(), format_annotations(results[1])) == (2, True, [])
