"""Implement the `edit` command."""

import asyncio
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from puzzleproof.cli.options import AddArgument, add_shared_arguments, make_integer_parser
from puzzleproof.cli.output import print_warning
from puzzleproof.core.deadline import check_timeout
from puzzleproof.core.extras import require_extra
from puzzleproof.core.text import escape_document
from puzzleproof.formats.toml_writer import write_toml

# These are lazy so that `--help` works without the `editor` extra.
lazy from puzzleproof.editor.documents import Document
lazy from puzzleproof.editor.server import Editor


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `edit`."""
    add_argument(
        "target",
        nargs="?",
        default="",
        metavar="FILE_OR_LINK",
        help="the puzzle to edit; a TOML file need not exist yet",
    )
    add_shared_arguments(
        add_argument, "--genre", help="the genre of a new puzzle, or of input that specifies none"
    )
    add_shared_arguments(
        add_argument, "--timeout", help="the timeout for each search; default %(default)g"
    )
    add_argument(
        "--no-browser", action="store_true", help="print the URL without opening a browser"
    )
    add_argument(
        "--port",
        type=make_integer_parser(0),
        metavar="N",
        help="0 for any free port; default a port derived from the file",
    )


def run_command(arguments: Namespace) -> int:
    """Serve the editor until Ctrl-C, and then print any unsaved puzzles."""
    check_timeout(arguments.timeout)
    for library in ("aiohttp", "tomlkit"):
        require_extra(library, "editor")

    document = Document(arguments.target, arguments.genre)
    editor = Editor(document, arguments.plugin, arguments.timeout)

    def open_editor(url: str) -> None:
        print(url, flush=True)
        print_warning("the editor is running; Ctrl-C stops it")
        if not arguments.no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        asyncio.run(editor.serve(arguments.port, open_editor, print_warning))
    if unsaved_drafts := editor.unsaved_drafts:
        print_warning(
            "this drawing was not saved; the same command restores it in the same browser"
        )
        print(
            escape_document(write_toml([draft.instance for draft in unsaved_drafts.values()])),
            end="",
        )
    return 0
