"""The public functions accept convenient argument types."""

from pathlib import Path

import pytest
from samples import AMBIGUOUS, UNIQUE

from puzzleproof import convert, encode, judge, list_solutions, load, verify


def test_a_single_exclude_pattern_is_not_split_into_characters(tmp_path):
    Path(tmp_path, "final.url").write_text(UNIQUE)
    Path(tmp_path, "draft-1.url").write_text(AMBIGUOUS)
    assert [result.status for result in verify(tmp_path, exclude="draft-*")] == ["proved"]


def test_convert_and_encode_accept_a_bare_puzzle():
    instance = next(load(UNIQUE))
    assert convert(instance.puzzle, "url") == convert(UNIQUE, "url") == convert(instance, "url")
    bare, named = (
        encode(claim, "dimacs").split("p cnf")[1] for claim in (instance.puzzle, instance)
    )
    assert bare == named


def test_a_violation_at_two_positions_is_listed_once():
    (judgement,) = judge("https://puzz.link/p?masyu/3/3/i02", answer="┌┐./└┘./...")
    assert (len(judgement.violations), len(judgement.format_violations())) == (3, 2)


def test_listing_the_solutions_of_a_link_names_the_expected_type():
    with pytest.raises(TypeError, match="must be a Puzzle, not str"):
        list_solutions("https://puzz.link/p?heyawake/1/1/1")
