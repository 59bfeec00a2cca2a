"""Write instances to standard output, or to one file each in a directory."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from puzzleproof.api.convert import convert
from puzzleproof.cli.output import print_warning
from puzzleproof.core.deadline import Deadline, check_timeout
from puzzleproof.core.errors import InputError, PuzzleproofError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import (
    EXIT_PROVED,
    combine_exit_statuses,
    format_headline,
    make_error_result,
)
from puzzleproof.core.text import escape_document
from puzzleproof.io.entries import Entry
from puzzleproof.io.files import make_file_stem
from puzzleproof.io.outputs import OutputDirectory

FORMAT_SUFFIXES = frozendict(
    toml=".toml",
    jsonl=".jsonl",
    url=".url",
    pzprv3=".txt",
    svg=".svg",
    png=".png",
    dimacs=".cnf",
    smt2=".smt2",
)
_VERBATIM_FORMATS = ("toml", "jsonl", "pzprv3")
"""These keep users' text unchanged, in JSON or TOML strings. The others escape it already."""


def write_instances(
    entries: Iterable[Entry],
    to: str,
    output_directory: Path | None,
    render_document: Callable[[Instance], str | bytes],
    timeout: float,
) -> int:
    """Write each of `entries` in the format `to`, and return the exit status.

    On standard output, links and records are streamed, and TOML instances form one document.
    """
    check_timeout(timeout)
    directory = OutputDirectory(output_directory) if output_directory else None
    exit_statuses = set()
    buffered: list[tuple[Instance, str | bytes]] = []
    try:
        for entry in entries:
            if directory and directory.has_created(entry.source.path):
                continue  # `output_directory` is inside an input, and this run wrote the file.
            instance = None
            try:
                with Deadline(timeout).enforce_timeout():
                    instance = entry.load_instance()
                    document = render_document(instance)
                if directory:
                    save_instance(instance, document, to, directory)
                elif to in ("url", "jsonl"):
                    _print_document(document, to)
                else:
                    buffered.append((instance, document))
                exit_statuses.add(EXIT_PROVED)
            except PuzzleproofError as error:
                result = make_error_result(error, entry.name, entry.source, instance)
                print_warning(format_headline(result))
                exit_statuses.add(result.exit_status)
            if len(buffered) > 1 and to != "toml":
                buffered.clear()
                raise InputError(f"several instances as {to} need a directory; give one with --out")
    finally:  # Keep the output that preceded an interruption or a failure.
        if len(buffered) > 1:
            _print_document(convert([instance for instance, _ in buffered], "toml"), to)
        elif buffered:
            _, document = buffered[0]
            _print_document(document, to)
    return combine_exit_statuses(exit_statuses)


def _print_document(document: str | bytes, to: str) -> None:
    if isinstance(document, bytes):
        sys.stdout.buffer.write(document)
    else:
        text = escape_document(document) if to in _VERBATIM_FORMATS else document
        print(text, end="", flush=True)


def save_instance(
    instance: Instance, document: str | bytes, to: str, directory: OutputDirectory
) -> None:
    """Add `document` to `directory`, in a file that is named after `instance`."""
    directory.add_file(make_file_stem(instance.name), FORMAT_SUFFIXES[to], document)
