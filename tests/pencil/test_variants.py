"""Variants: puzzles with added rules, dropped rules or given marks."""

import json
from itertools import permutations
from pathlib import Path

import pytest

from puzzleproof import Puzzle, PuzzleInstance, verify

NO_CLUES_TOML = 'version = 1\nkind = "roomshade"\nrooms = "aab\\nacb\\nccb"\n'
GIVEN_CENTRE = 'given = "???\\n?#?\\n???"\n'
GIVEN_TWO_MARKS = 'given = "#??\\n?#?\\n???"\n'
UNIQUE_TOML = (
    'version = 1\nkind = "roomshade"\nrooms = "aaa\\naba\\naaa"\nclues = "0..\\n.1.\\n..."\n'
)


def run_on_toml(cli, text, *arguments):
    Path("p.toml").write_text(text)
    return cli(*(arguments or ["verify"]), "p.toml", "--json")


def test_the_claim_and_the_certificate_state_the_rules_in_force(cli):
    text = (
        NO_CLUES_TOML + GIVEN_TWO_MARKS + 'drop_rules = ["Span"]\nadd_rules = ["No white_square"]'
    )
    expected_claim = (
        "the rules count, adjacency, connectivity and no-white-square, with 2 given marks"
    )
    proved = run_on_toml(cli, text, "verify", "--certify=c", "--engine=both")
    checked = cli("check", "c", "--json")
    assert (proved.status, checked.status) == (0, 0)
    assert expected_claim in proved.records[0]["claim"]
    assert "given #??/?#?/???" in checked.records[0]["claim"]
    assert expected_claim in checked.records[0]["claim"]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ('drop_rules = ["count"]', "multiple"),
        ('add_rules = ["no-white-square", "shaded-to-rim"]', "none"),
        ('given = "#??\\n???\\n???"', "none"),
    ],
)
def test_a_variant_that_breaks_uniqueness_is_refuted(change, verdict, cli):
    assert run_on_toml(cli, UNIQUE_TOML).status == 0
    output = run_on_toml(cli, UNIQUE_TOML + change)
    assert (output.status, output.records[0]["verdict"]) == (1, verdict)


def test_a_certificate_matches_only_its_own_variant(cli):
    # All four have the same one solution, so only the rules tell them apart.
    changes = ["", 'drop_rules = ["span"]', 'add_rules = ["symmetry"]', GIVEN_CENTRE]
    for index, change in enumerate(changes):
        assert run_on_toml(cli, UNIQUE_TOML + change, "verify", f"--certify={index}").status == 0
        assert run_on_toml(cli, UNIQUE_TOML + change, "check", index, "--against").status == 0
    for index, other_index in permutations(range(len(changes)), 2):
        output = run_on_toml(cli, UNIQUE_TOML + changes[other_index], "check", index, "--against")
        assert (output.status, "no certificate matches" in output.out) == (2, True)


@pytest.mark.parametrize("key", ["add_rules", "given"])
def test_a_certificate_with_a_variant_key_deleted_is_rejected(key, cli):
    changes = {
        "add_rules": 'add_rules = ["wall-contrast"]\nexpect = "none"',
        "given": GIVEN_TWO_MARKS,
    }
    assert run_on_toml(cli, NO_CLUES_TOML + changes[key], "verify", "--certify=c").status == 0
    (path,) = Path("c").iterdir()
    record = json.loads(path.read_text())
    del record["instance"][key]
    path.write_text(json.dumps(record))
    assert cli("check", "c").status == 2


@pytest.mark.parametrize(
    ("change", "expected_message"),
    [
        ('add_rules = ["no-white-sqare"]', "did you mean 'no-white-square'?"),
        ('drop_rules = ["spam"]\nadd_rules = ["symmetry"]', "did you mean 'span'?"),
        ('add_rules = ["zzz"]', "Roomshade can add "),
        ('add_rules = ["one-loop"]', "needs lines, which Roomshade lacks"),
        ('add_rules = ["clear-clues"]', "needs clues in cells"),
        ('add_rules = ["span"]\ndrop_rules = ["span"]', "both added and dropped"),
    ],
)
def test_an_invalid_rule_name_is_reported_with_its_line(change, expected_message, cli):
    Path("p.toml").write_text(NO_CLUES_TOML + change)
    output = cli("verify", "p.toml")
    assert output.status == 2
    assert "p.toml:4" in output.out + output.err
    assert expected_message in output.out + output.err


@pytest.mark.parametrize("output_format", ["url", "pzprv3"])
def test_converting_a_variant_to_a_format_without_variants_fails(output_format, cli):
    Path("p.toml").write_text(NO_CLUES_TOML + 'drop_rules = ["span"]')
    output = cli("convert", "p.toml", "--to", output_format)
    assert (output.status, output.out, "span" in output.err) == (2, "", True)


def test_mirrored_boards_with_the_same_given_marks_are_not_duplicates():
    boards = [Puzzle.from_labels(3, labels, {}).variant(given="#??") for labels in ("aab", "abb")]
    results = verify([PuzzleInstance(board, name="p") for board in (*boards, boards[0])])
    assert [bool(result.warnings) for result in results] == [False, False, True]
