import json
from dataclasses import replace
from pathlib import Path

import pytest
from samples import AMBIGUOUS, DATA, INSTANCES, SOLUTION, UNIQUE, load_instance

import puzzleproof as pp
from puzzleproof.core.instances import SourceLocation

METADATA = pp.Metadata(
    title="A\u2028title ##[x]",
    author="作者",
    date="2024-05-01",
    source="https://blog.example/?p=1",
    meta={"difficulty": "easy", "tags": ["a"], "more": {"answer": 1}},
)


def strip_sources(instances):
    return [replace(instance, source=SourceLocation(), notes=()) for instance in instances]


@pytest.mark.parametrize("to", ["toml", "jsonl"])
def test_every_kind_of_instance_round_trips_with_its_metadata(to, tmp_path):
    puzzle = load_instance(UNIQUE).puzzle
    variant = pp.PuzzleInstance(puzzle.variant(drop=["span"], given="#" + "?" * 23), name="v")
    loop = pp.PuzzleInstance(pp.Puzzle.from_clues("slitherlink", 1, 1, {}), answer="┌┐└┘", name="l")
    stored = pp.load([DATA / "instances-v1.toml", INSTANCES / "hanoi", INSTANCES / "paths"])
    instances = strip_sources(
        replace(instance, metadata=METADATA) for instance in [*stored, variant, loop]
    )
    (path := tmp_path / f"all.{to}").write_text(pp.convert(instances, to), encoding="utf-8")
    assert strip_sources(pp.load(path)) == instances


def test_metadata_does_not_affect_a_certificate(tmp_path):
    plain = load_instance(UNIQUE)
    results = [
        pp.prove(instance, certify=tmp_path)
        for instance in (plain, replace(plain, metadata=METADATA))
    ]
    assert all(results)
    assert results[0].certificate == results[1].certificate


@pytest.mark.parametrize("option", ["--json", "--to=jsonl"])
def test_the_output_of_generate_round_trips(cli, option):
    options = ("generate", "--size=small", "--count=2", "--difficulty=easy")
    Path("a.jsonl").write_text(cli(*options, option).out)
    Path("b.toml").write_text(cli(*options).out)
    actual, expected = (
        [(instance.name, instance.puzzle, instance.answer) for instance in pp.load(path)]
        for path in ("a.jsonl", "b.toml")
    )
    assert actual == expected


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.txt"])
@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_is_read_with_the_line_of_each_record(name, indent, tmp_path):
    records = [{"puzzle_url": UNIQUE, "pid": "heyawake"}, {"url": AMBIGUOUS}]
    (tmp_path / name).write_text(json.dumps(records, indent=indent))
    first, second = pp.verify(tmp_path)
    assert (first.verdict, second.verdict) == ("unique", "multiple")
    assert (second.source.line, first.name != second.name) == (6 if indent else 1, True)
    assert first.instance.metadata.meta == {"pid": "heyawake"}


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"answer": SOLUTION[::-1]}, "refuted"),
        ({"solution": SOLUTION[::-1]}, "refuted"),
        ({"expect": "multiple"}, "refuted"),
        ({"verdict": "none"}, "refuted"),
        ({"anwser": SOLUTION}, "error"),
        ({"num_solutions": 2}, "error"),
        ({"drop_rules": ["span"]}, "error"),
        ({"kind": "akari"}, "error"),
        ({"width": 4}, "error"),
        ({"puzzle_url": AMBIGUOUS}, "error"),
        ({"url": None}, "error"),
        ({"url": 7}, "error"),
        ({"url": None, "kind": "hanoi", "discs": 2, "clam": 4}, "error"),
    ],
)
def test_a_false_or_unreadable_claim_fails_and_affects_no_other_record(keys, status, tmp_path):
    valid_line = json.dumps({"url": UNIQUE}).encode()
    lines = [
        b"\xef\xbb\xbf" + valid_line,
        json.dumps({"url": UNIQUE} | keys).encode(),
        b"{\xff",
        valid_line,
    ]
    (tmp_path / "a.jsonl").write_bytes(b"\r\n".join(lines))
    statuses = [(result.source.line, result.status) for result in pp.verify(tmp_path)]
    assert statuses == [(1, "proved"), (2, status), (3, "error"), (4, "proved")]


def test_a_truncated_array_fails(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"url": UNIQUE}])[:-1])
    assert [result.status for result in pp.verify(tmp_path)] == ["proved", "error"]


def test_duplicates_fail_only_when_asked(cli):
    assert cli("verify", UNIQUE, UNIQUE).status == 0
    assert cli("verify", UNIQUE, UNIQUE, "--no-duplicates").status == 1
    assert cli("verify", UNIQUE, "--no-duplicates").status == 0


def test_generate_avoids_an_existing_set(cli):
    options = ("generate", "--size=small", "--count=3", "--to=jsonl", "--difficulty=easy")
    Path("old.jsonl").write_text((old := cli(*options)).out)
    assert [record["difficulty"] for record in old.records] == ["easy"] * 3
    Path("new.jsonl").write_text(cli(*options, "--avoid=old.jsonl").out)
    output = cli("verify", ".", "--no-duplicates")
    assert (output.status, "6 proved" in output.out) == (0, True)
    assert cli(*options, "--avoid=absent").status == 2


def test_pzprv3_keeps_supported_metadata_and_convert_reports_the_rest(cli):
    Path("a.toml").write_text(pp.convert(replace(load_instance(UNIQUE), metadata=METADATA), "toml"))
    output = cli("convert", "a.toml", "--to=pzprv3")
    Path("b.txt").write_text(output.out, encoding="utf-8")
    expected = replace(METADATA, title="", date="", meta={"difficulty": "easy"})
    assert load_instance("b.txt").metadata == expected
    assert "cannot hold the instance's title, date and free table" in output.err


def test_metadata_is_read_from_csv_and_pzprv3(tmp_path):
    (tmp_path / "a.csv").write_text(f"name,url,Author,date\na,{UNIQUE},Ann,2024")
    assert load_instance(tmp_path).metadata == pp.Metadata(author="Ann", date="2024")
    saved = load_instance(DATA / "formats" / "plain.meta.pzprv31.txt").metadata
    assert (saved.author, saved.meta["difficulty"]) == ("A. Setter", "easy")
