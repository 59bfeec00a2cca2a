"""Users' text stays text in every HTML page and JUnit report."""

import json
from html import unescape
from pathlib import Path

import pytest
from samples import AMBIGUOUS, UNIQUE

UNSAFE_NAME = "</script><img src=x> & {{ 1 }}\x1b[2J ##[error]"
DISPLAYED_NAME = r"</script><img src=x> & {{ 1 }}\x1b[2J ## [error]"


@pytest.mark.parametrize(
    ("link", "arguments"),
    [
        (AMBIGUOUS, ["verify", "--html"]),
        (AMBIGUOUS, ["verify", "--junit"]),
        (UNIQUE, ["judge", "--answers=answers.jsonl", "--html"]),
        (UNIQUE, ["judge", "--answers=answers.jsonl", "--junit"]),
        (UNIQUE, ["explain", "--html"]),
    ],
)
def test_markup_and_control_characters_in_a_name_are_escaped(cli, link, arguments):
    Path("puzzle.jsonl").write_text(json.dumps({"name": UNSAFE_NAME, "url": link}))
    Path("answers.jsonl").write_text(json.dumps({"name": UNSAFE_NAME, "answer": "#" * 24}))
    cli(*arguments, "output", "puzzle.jsonl")
    text = Path("output").read_text(encoding="utf-8")
    assert [fragment for fragment in ("<img", "\x1b", "##[") if fragment in text] == []
    assert DISPLAYED_NAME in unescape(text)
