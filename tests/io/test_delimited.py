"""Tables are read as spreadsheets write them, in every supported encoding."""

import csv
import json

import pytest
from samples import AMBIGUOUS, SOLUTION, UNIQUE, load_puzzle

import puzzleproof as pp
from puzzleproof.hanoi.formats.plan_text import write_plan

ANSWER_LINES = "\n".join(load_puzzle(UNIQUE).rows(SOLUTION))
ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be"]


def write_table(path, rows, separator=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def get_statuses(path):
    return [(result.source.line, result.status) for result in pp.verify(path)]


@pytest.mark.parametrize("separator", ",;\t")
def test_quoted_cells_may_hold_separators_quotes_and_line_breaks(separator, tmp_path):
    name = f'12" pizza{separator} large'
    rows = [
        ["name", "notes", "url", "answer"],
        [name, "first\n\n# second", UNIQUE, ANSWER_LINES],
        ["wrong", "", UNIQUE, ANSWER_LINES[::-1]],
    ]
    path = write_table(tmp_path / "set.csv", rows, separator)
    assert get_statuses(path) == [(2, "proved"), (8, "refuted")]
    assert next(pp.load(path)).name == name


@pytest.mark.parametrize("later_name", ["c", '"c"'])
def test_an_unclosed_quote_affects_no_other_row(later_name, tmp_path):
    path = tmp_path / "set.csv"
    path.write_text(f'name,url\n"a,{UNIQUE}\nb,{AMBIGUOUS}\n{later_name},{UNIQUE}\n')
    assert get_statuses(path) == [(2, "error"), (3, "refuted"), (4, "proved")]


def test_a_link_inside_another_quoted_cell_is_rejected(tmp_path):
    path = write_table(tmp_path / "set.csv", [["name", "url"], [f"a,{AMBIGUOUS}\nb", UNIQUE]])
    assert get_statuses(path) == [(2, "error")]


def test_a_cell_may_be_longer_than_the_default_field_limit(tmp_path):
    plan = write_plan(pp.RecursivePlan(15))
    assert len(plan) > 131_072
    answers = write_table(tmp_path / "answers.csv", [["name", "answer"], ["tower", plan]])
    judgements = pp.judge(pp.HanoiInstance(pp.Game.of(15), name="tower"), answers)
    assert [judgement.outcome for judgement in judgements] == ["correct"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("file_name", "text"),
    [
        ("set.tsv", f"name\turl\nCafé\t{UNIQUE}\n"),
        ("set.jsonl", f'\n{{"name": "Café", "url": "{UNIQUE}"}}\n'),
        ("set.toml", 'version = 1\nname = "Café"\nkind = "hanoi"\ndiscs = 2\n'),
    ],
)
def test_a_byte_order_mark_selects_the_encoding(file_name, text, newline, encoding, tmp_path):
    (tmp_path / file_name).write_text("\ufeff" + text, encoding=encoding, newline=newline)
    assert [(result.name, result.status) for result in pp.verify(tmp_path)] == [("Café", "proved")]


@pytest.mark.parametrize("file_name", ["set.txt", "set.jsonl"])
@pytest.mark.parametrize("data", ["{}".encode("utf-16-le"), "{}".encode("utf-16")[:-1]])
def test_utf_16_that_is_unmarked_or_truncated_is_rejected(file_name, data, tmp_path):
    (tmp_path / file_name).write_bytes(data)
    (result,) = pp.verify(tmp_path)
    assert "save it as UTF-8" in result.message


@pytest.mark.parametrize("file_name", ["tower.toml", "tower.txt"])
def test_an_instance_file_may_start_with_long_comments(file_name, tmp_path):
    text = "# A comment.\n" * 5_000 + 'version = 1\nkind = "hanoi"\ndiscs = 2\nclaim = 4\n'
    (tmp_path / file_name).write_text(text)
    assert get_statuses(tmp_path) == [(1, "refuted")]


@pytest.mark.parametrize("jobs", [1, 2])
def test_deeply_nested_metadata_is_bad_input(jobs, tmp_path):
    nested = '{"a":' * 900 + "1" + "}" * 900
    (tmp_path / "a.jsonl").write_text(f'{{"url": {json.dumps(UNIQUE)}, "meta": {nested}}}')
    (tmp_path / "b.toml").write_text(
        f'version = 1\nkind = "hanoi"\ndiscs = 2\nmeta{".a" * 900} = 1'
    )
    results = list(pp.verify(tmp_path, jobs=jobs))
    assert [result.exit_status for result in results] == [2, 2]
    assert all("nested more than 100 levels" in result.message for result in results)


def test_a_file_that_grows_while_it_is_read_ends_with_an_error(tmp_path):
    path, line = tmp_path / "set.jsonl", json.dumps({"url": UNIQUE}) + "\n"
    path.write_text(line)
    results = pp.verify(path)
    assert next(results).proved
    path.write_text(line * 2)
    assert [result.message for result in results] == [
        "the file grew while it was read; the rest is not read"
    ]
