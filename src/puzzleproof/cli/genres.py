"""Implement the `genres` command."""

import textwrap
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from puzzleproof.api.capabilities import list_capabilities
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.cli.output import format_json_line, print_warning
from puzzleproof.core.results import EXIT_BAD_INPUT, EXIT_PROVED
from puzzleproof.core.text import escape_log_line, escape_unprintable
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.registry import (
    genre_named,
    is_builtin,
    list_addable_rules,
    load_all_genres,
    load_entry_points,
)

_LINE_WIDTH = 100


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `genres`."""
    add_argument("names", nargs="*", metavar="NAME", help="the genres to describe; default all")
    add_shared_arguments(add_argument, "--json")


def run_command(arguments: Namespace) -> int:
    """Describe the genres. When all are listed, a plugin that fails to load gives status 2."""
    genres = list(map(genre_named, arguments.names)) or load_all_genres()
    for index, genre in enumerate(genres):
        record = _serialize_genre(genre)
        if arguments.json:
            print(format_json_line(record))
        else:
            separator = "\n" if index else ""
            print(separator + _format_genre(record))
    load_errors = [] if arguments.names else load_entry_points()
    for load_error in load_errors:
        print_warning(f"puzzleproof: {load_error}")
    return EXIT_BAD_INPUT if load_errors else EXIT_PROVED


def _serialize_genre(genre: Genre) -> dict[str, Any]:
    return {
        "name": genre.name,
        "title": genre.title,
        "shipped": is_builtin(genre),
        "link_names": list(genre.link_names),
        "flags": {flag: rule.name if rule else None for flag, rule in genre.flags.items()},
        "rooms": genre.has_rooms,
        "clues": genre.clues.description if genre.clues else None,
        "parameter": genre.parameter,
        "max_side": genre.max_side,
        "max_cells": genre.max_cells,
        "rules": {rule.name: rule.sentence for rule in genre.rules},
        "can_add": {rule.name: rule.sentence for rule in list_addable_rules(genre)},
        "works": list_capabilities(genre),
    }


def _format_genre(record: dict[str, Any]) -> str:
    suffix = "" if record["shipped"] else " (plugin)"
    lines = [f"{record['name']}: {record['title']}{suffix}"]
    for label, entries in _iter_sections(record):
        for index, entry in enumerate(entries):
            lines += textwrap.wrap(
                escape_unprintable(entry),
                _LINE_WIDTH,
                initial_indent=f"  {'' if index else label:<9}",
                subsequent_indent=" " * 13,
                break_on_hyphens=False,
            )
    return "\n".join(map(escape_log_line, lines))


def _iter_sections(record: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    yield "rules", [f"{name}: {sentence}" for name, sentence in record["rules"].items()]
    yield "clues", [record["clues"] or ""]
    yield "links", [", ".join(record["link_names"])]
    effects = {
        flag: f"adds {rule}" if rule else "changes only the look"
        for flag, rule in record["flags"].items()
    }
    yield "flags", [f"{flag} {effect}" for flag, effect in effects.items()]
    yield "limits", [f"{record['max_side']:,} cells a side, {record['max_cells']:,} in all"]
    yield "can add", [", ".join(record["can_add"])]
    yield "works", [", ".join(record["works"] or ())]
