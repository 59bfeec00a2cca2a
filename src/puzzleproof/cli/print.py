"""Implement the `print` command."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from puzzleproof.api.booklet import iter_booklet_puzzles
from puzzleproof.cli.batch_output import format_omissions
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.cli.output import Progress, print_warning
from puzzleproof.core.results import EXIT_PROVED, combine_exit_statuses, format_headline
from puzzleproof.core.text import pluralize
from puzzleproof.io.outputs import check_replaceable, write_output
from puzzleproof.pencil.render.printing.booklet import (
    PAGE_GRIDS,
    PAPER_SIZES,
    BookletOptions,
    render_booklet_pdf,
)
from puzzleproof.runner.discovery import Discovery
from puzzleproof.runner.selection import KindFilter


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `print`."""
    add_shared_arguments(add_argument, "inputs --genre --exclude --pages --only --timeout")
    add_argument("--out", type=Path, required=True, metavar="FILE", help="the PDF to write")
    add_argument(
        "--title",
        default=BookletOptions.title,
        metavar="TEXT",
        help="the title; default %(default)s",
    )
    add_argument(
        "--paper",
        choices=PAPER_SIZES,
        type=str.lower,
        default=BookletOptions.paper,
        help="the paper size; default a4",
    )
    add_argument(
        "--per-page",
        type=int,
        choices=sorted(PAGE_GRIDS),
        default=BookletOptions.per_page,
        help="the maximum number of puzzles per page; default %(default)s",
    )
    add_argument("--no-answers", action="store_true", help="omit the answers")
    add_argument(
        "--no-grades", action="store_true", help="omit the grades, which are slow to compute"
    )
    add_argument(
        "--fonts",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="a directory with additional fonts; repeatable",
    )


def run_command(arguments: Namespace) -> int:
    """Write the booklet only if every puzzle is proved unique."""
    check_replaceable(arguments.out, "booklet")
    options = BookletOptions(
        arguments.title, arguments.paper, arguments.per_page, not arguments.no_answers
    )
    discovery = Discovery(arguments.exclude, genre=arguments.genre, pages=arguments.pages)
    left_out = Counter[str]()
    entries = filter(
        KindFilter(arguments.only, left_out).is_selected, discovery.iter_entries(arguments.inputs)
    )
    outcomes = iter_booklet_puzzles(entries, not arguments.no_grades, arguments.timeout)
    puzzles, failure_statuses = [], []
    with Progress("puzzles") as progress:
        for result, booklet_entry in progress.track_items(outcomes):
            if booklet_entry:
                puzzles.append(booklet_entry)
            else:
                print_warning(format_headline(result))
                failure_statuses.append(result.exit_status)
    if failure_statuses:
        print_warning("puzzleproof: no booklet was written")
        return combine_exit_statuses(failure_statuses)
    write_output(arguments.out, "booklet", render_booklet_pdf(puzzles, options, arguments.fonts))
    omissions = format_omissions(discovery.skipped, left_out)
    print_warning(f"{pluralize(len(puzzles), 'puzzle')} in {arguments.out}{omissions}")
    return EXIT_PROVED
