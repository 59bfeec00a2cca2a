"""A name identifies one rule or one genre, and never replaces another."""

from dataclasses import replace
from pathlib import Path

import pytest

from puzzleproof import SelfCheckError
from puzzleproof.pencil import registry
from puzzleproof.pencil.genres import index, tapa
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded


@pytest.fixture(autouse=True)
def isolate_registry(monkeypatch):
    monkeypatch.setattr(registry, "_genres_by_name", {})


def test_two_builtin_rules_with_the_same_name_are_rejected(monkeypatch):
    duplicate_name = forbid_adjacent_shaded.name
    duplicate = replace(tapa.require_runs, name=duplicate_name)
    monkeypatch.setattr(index, "TAPA", replace(tapa.TAPA, rules=[*tapa.TAPA.rules, duplicate]))
    with pytest.raises(
        SelfCheckError, match=f"two different rules have the name '{duplicate_name}'"
    ):
        registry.get_builtin_rules.__wrapped__()


def test_the_index_lists_every_name_of_every_builtin_genre():
    directory = Path(index.__file__).parent
    genre_modules = {path.stem for path in directory.glob("[a-z]*.py")} - {"index"}
    assert index.BUILTIN_GENRES.keys() == genre_modules
    expected_kinds = [
        (name, genre.name)
        for genre in registry.load_all_genres()
        if registry.is_builtin(genre)
        for name in registry._get_normalized_names(genre)
    ]
    assert sorted(index.BUILTIN_KINDS.items()) == sorted(expected_kinds)
