"""Implement the `diagnose` command."""

from argparse import Namespace

from puzzleproof.api.diagnose import diagnose
from puzzleproof.cli.authoring_output import show_reports
from puzzleproof.cli.options import AddArgument, add_shared_arguments, make_integer_parser
from puzzleproof.cli.output import Progress
from puzzleproof.pencil.authoring.symmetry import SYMMETRIES
from puzzleproof.pencil.render.diagnosis import render_diagnosis_svg, render_diagnosis_text


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `diagnose`."""
    add_shared_arguments(add_argument, "inputs --genre --timeout --json --svg")
    add_argument(
        "--limit",
        type=make_integer_parser(2),
        default=50,
        metavar="N",
        help="count up to N solutions; default 50",
    )
    add_argument(
        "--fixes",
        type=make_integer_parser(1),
        default=5,
        metavar="N",
        help="suggest up to N fixes; default 5",
    )
    add_argument(
        "--lock",
        action="append",
        default=[],
        metavar="CELLS",
        help="do not change the clues at cells such as r1c1,r4c5; 'clues' locks all existing clues",
    )
    add_argument(
        "--symmetry", choices=SYMMETRIES, type=str.lower, help="keep the clue positions symmetric"
    )
    add_argument(
        "--walls",
        action="store_true",
        help="let a fix split rooms if adding clues is not sufficient",
    )
    add_argument(
        "--thorough", action="store_true", help="search for the shortest fix until the timeout"
    )


def run_command(arguments: Namespace) -> int:
    """Print the diagnosis of each puzzle, with its fixes."""
    reports = diagnose(
        arguments.inputs,
        genre=arguments.genre,
        limit=arguments.limit,
        max_fixes=arguments.fixes,
        lock=arguments.lock,
        symmetry=arguments.symmetry,
        walls=arguments.walls,
        thorough=arguments.thorough,
        timeout=arguments.timeout,
    )
    with Progress("puzzles") as progress:
        return show_reports(
            progress.track_items(reports),
            arguments.json,
            progress,
            render_diagnosis_text,
            arguments.svg,
            "picture",
            render_diagnosis_svg,
        )
