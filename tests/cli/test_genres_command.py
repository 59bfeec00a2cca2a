"""The `genres` command, and each genre's documentation, bundled puzzles and strategy."""

import runpy

import pytest
from hypothesis import find, settings
from samples import INSTANCES, ROOT

from puzzleproof import Genre, InputError, Puzzle, load
from puzzleproof.pencil.registry import load_all_genres
from puzzleproof.suite.strategies import boards

parametrize_genres = pytest.mark.parametrize(
    "genre", load_all_genres(), ids=lambda genre: genre.name
)


def test_each_genre_is_listed_with_its_addable_rules(cli):
    completed = cli("genres", "--json")
    assert (completed.status, len(completed.records)) == (0, 19)
    for record in completed.records:
        assert {"verify", "certify", "judge", "toml", "url", "svg", "smt2"} <= {*record["works"]}
        puzzle = Puzzle.from_clues(record["name"], 4, 4, {}, 1 if record["parameter"] else None)
        active_rules = [rule.name for rule in puzzle.variant(record["can_add"]).rules]
        assert active_rules == [*record["rules"], *record["can_add"]]


def test_authoring_capabilities_are_listed_only_if_supported(cli):
    records = cli("genres", "hitori", "nurimisaki", "lits", "--json").records
    capabilities = [{"fixes", "generate", "grade"} & {*record["works"]} for record in records]
    assert capabilities == [{"fixes", "generate", "grade"}, {"fixes", "grade"}, {"grade"}]


def test_a_genre_is_found_by_any_of_its_names(cli):
    completed = cli("genres", "Mashu")
    assert completed.out.startswith("masyu: Masyu\n")
    assert "f adds full-loop" in completed.out
    assert cli("genres", "kakuro").status == 2


def test_a_failing_format_is_not_listed_as_supported(cli, monkeypatch):
    def raise_input_error(_):
        raise InputError("not for this genre")

    monkeypatch.setattr("puzzleproof.pencil.formats.conversion.write_link", raise_input_error)
    assert "url" not in cli("genres", "cave", "--json").records[0]["works"]


def test_the_genre_documentation_is_current():
    for path, text in runpy.run_path(ROOT / "docs/genres/build.py")["build_files"]().items():
        assert (ROOT / "docs" / path).read_text(encoding="utf-8") == text, "run 'make docs'"


def test_each_genre_bundles_unique_puzzles_and_an_ambiguous_one():
    claims = {(instance.kind, getattr(instance, "expect", None)) for instance in load(INSTANCES)}
    assert {
        (genre.name, expect) for genre in load_all_genres() for expect in ("unique", "multiple")
    } <= claims


@parametrize_genres
def test_the_strategy_generates_boards_of_the_genre(genre: Genre):
    def has_clues_and_rooms(puzzle):
        return (puzzle.clue_cells or not genre.clues) and (puzzle.rooms[1:] or not genre.has_rooms)

    no_shrinking = settings(phases=["generate"])
    assert (
        find(boards(genre=genre.name), has_clues_and_rooms, settings=no_shrinking).kind
        == genre.name
    )
