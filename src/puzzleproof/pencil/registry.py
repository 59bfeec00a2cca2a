"""Look up built-in and plugin genres, and their rules, by name. Each loads on first use."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
lazy from difflib import get_close_matches
lazy from importlib.metadata import entry_points  # As slow to import as proving ten puzzles.

from puzzleproof.core.errors import (
    InputError,
    SelfCheckError,
    UndecidedError,
    UnknownGenreError,
    format_user_exception,
)
from puzzleproof.core.instances import RESERVED_KINDS
from puzzleproof.core.text import format_list, format_value
from puzzleproof.pencil.genres.index import BUILTIN_GENRES, BUILTIN_KINDS
from puzzleproof.pencil.model.genre import Genre, Rule

_ENTRY_POINT_GROUP = "puzzleproof.plugins"

_genres_by_name: dict[str, Genre] = {}
_plugin_genres: dict[str, Genre] = {}
_plugin_origins: dict[str, str] = {}
"""The path or module of the plugin that registered each genre, except for direct calls."""


def _get_normalized_names(genre: Genre) -> set[str]:
    return {
        _normalize_name(name)
        for name in (genre.name, genre.title, *genre.link_names, *genre.other_names)
    }


def _normalize_name(name: str) -> str:
    """Return `name` in lower case, without whitespace, underscores or hyphens."""
    return re.sub(r"[\s_-]", "", name.lower())


def _load_builtin_genre(name: str) -> Genre:
    """Import the built-in genre whose `kind` is `name`."""
    genre = _genres_by_name[name] = BUILTIN_GENRES[name].load()
    return genre


@contextmanager
def track_plugin_import(plugin: str, origin: str) -> Iterator[None]:
    """Record `origin` for the genres that are registered while `plugin` is imported.

    If the import fails, restore the previous genres and raise a one-line `InputError`.
    """
    previous_genres = dict(_plugin_genres)
    try:
        yield
        new_names = [
            name for name, genre in _plugin_genres.items() if previous_genres.get(name) is not genre
        ]
        for name in new_names:
            if name in previous_genres and _plugin_origins.get(name) != origin:
                raise InputError(f"another plugin has a genre {format_value(name)}")
        _plugin_origins.update(dict.fromkeys(new_names, origin))
    except UndecidedError:
        raise
    except (Exception, SystemExit) as error:
        set_plugin_genres(previous_genres.values())
        raise InputError(
            f"the plugin {plugin} failed to load: {format_user_exception(error)}"
        ) from None


@cache
def load_entry_points() -> list[str]:
    """Load the plugins of installed packages, and return an error message for each failure."""
    failures = []
    for entry_point in entry_points(group=_ENTRY_POINT_GROUP):
        try:
            with track_plugin_import(entry_point.value, entry_point.value):
                if isinstance(loaded := entry_point.load(), Genre):
                    register(loaded)
        except InputError as error:
            failures.append(str(error))
    return failures


def register(genre: Genre) -> Genre:
    """Register `genre` under all its names, replacing a plugin genre that has the same `name`."""
    if not isinstance(genre, Genre):
        raise InputError(f"only a Genre can be registered, not {format_value(genre)}")
    taken_names = {*RESERVED_KINDS, *BUILTIN_KINDS}
    for other_genre in _plugin_genres.values():
        if other_genre.name != genre.name:
            taken_names |= _get_normalized_names(other_genre)
    if conflicting_names := sorted(_get_normalized_names(genre) & taken_names):
        raise InputError(
            f"a plugin cannot take the name {format_value(conflicting_names[0])}, which is in use"
        )
    _unregister_genre(genre.name)
    _plugin_genres[genre.name] = genre
    _genres_by_name.update(dict.fromkeys(_get_normalized_names(genre), genre))
    return genre


def _unregister_genre(name: str) -> None:
    if genre := _plugin_genres.pop(name, None):
        for alias in _get_normalized_names(genre):
            del _genres_by_name[alias]


def set_plugin_genres(genres: Iterable[Genre]) -> None:
    """Replace all the registered plugin genres with `genres`."""
    for name in list(_plugin_genres):
        _unregister_genre(name)
    for genre in genres:
        register(genre)


def get_plugin_genres() -> list[Genre]:
    """Return the plugin genres that have been registered so far."""
    return list(_plugin_genres.values())


def is_builtin(genre: Genre) -> bool:
    """Return whether `genre` is built in, and not a plugin's."""
    return genre.name not in _plugin_genres


def load_all_genres() -> list[Genre]:
    """Return every genre: Roomshade, the other built-in genres, then those of plugins."""
    load_entry_points()
    return [*map(_load_builtin_genre, BUILTIN_GENRES), *_plugin_genres.values()]


def find_genre(name: str) -> Genre | None:
    """Return the genre with this name, title or link name in any letter case, or None."""
    if name in _genres_by_name:
        return _genres_by_name[name]
    normalized_name = _normalize_name(name)
    if kind := BUILTIN_KINDS.get(normalized_name):
        genre = _genres_by_name[normalized_name] = _load_builtin_genre(kind)
        return genre
    if normalized_name not in _genres_by_name:
        load_entry_points()
    return _genres_by_name.get(normalized_name)


def genre_named(name: str) -> Genre:
    """Return the genre with this name, title or link name, or raise `InputError`."""
    if genre := find_genre(name):
        return genre
    if failures := load_entry_points():
        raise InputError(f"the genre {format_value(name)} is not known, and {failures[0]}")
    error = UnknownGenreError(
        f"the genre {format_value(name)} is not supported; 'puzzleproof genres' lists those "
        "that are, and --plugin loads your own"
    )
    error.genre = name
    raise error


@cache
def get_builtin_rules() -> dict[str, Rule]:
    """Return every rule of a built-in genre, by name."""
    return _index_rules(
        *_get_genre_rules(_load_builtin_genre(kind)).values() for kind in sorted(BUILTIN_GENRES)
    )


def shared_rules(*names: str) -> list[Rule]:
    """Return the built-in rules that have these `names`, for use in a plugin's genre."""
    builtin_rules = get_builtin_rules()
    for name in names:
        if name not in builtin_rules:
            hint = format_suggestion(name, builtin_rules)
            raise InputError(f"there is no rule {format_value(name)}{hint}")
    return [builtin_rules[name] for name in names]


def list_addable_rules(genre: Genre) -> list[Rule]:
    """Return the rules that an instance of `genre` can add, in order of name."""
    rules, features = get_builtin_rules() | _get_genre_rules(genre), genre.features
    other_rules = (rules[name] for name in sorted(rules) if rules[name] not in genre.rules)
    return [rule for rule in other_rules if rule.needs <= features]


def get_rule(name: str, genre: Genre) -> Rule:
    """Return the rule `name` for an instance of `genre`: the genre's own, or a built-in one."""
    rule = _get_genre_rules(genre).get(name) or get_builtin_rules().get(name)
    if rule is None:
        addable_names = [rule.name for rule in list_addable_rules(genre)]
        hint = format_suggestion(name, [*addable_names, *_get_genre_rules(genre)])
        if not hint:
            hint = f"; {genre.title} can add {format_list(addable_names, 40) or 'none'}"
        raise InputError(f"there is no rule {format_value(name)}{hint}")
    genre.check_required_features(rule)
    return rule


def _get_genre_rules(genre: Genre) -> dict[str, Rule]:
    """Return the flag rules, default rules and optional rules of `genre`, by name."""
    return _index_rules(filter(None, (*genre.flags.values(), *genre.rules, *genre.optional_rules)))


def _index_rules(rules: Iterable[Rule]) -> dict[str, Rule]:
    """Map each name to its rule. A certificate stores only the name, so it must be unambiguous."""
    rules_by_name: dict[str, Rule] = {}
    for rule in rules:
        if rules_by_name.setdefault(rule.name, rule) is not rule:
            raise SelfCheckError(f"two different rules have the name {format_value(rule.name)}")
    return rules_by_name


def format_suggestion(name: str, names: Iterable[str]) -> str:
    """Return a "did you mean" suffix with the closest of `names`, or "" if none is close."""
    matches = get_close_matches(name, list(names), 1)
    return f"; did you mean {format_value(matches[0])}?" if matches else ""
