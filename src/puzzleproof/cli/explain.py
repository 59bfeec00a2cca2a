"""Implement the `explain` command."""

from argparse import Namespace

from puzzleproof.api.explain import explain
from puzzleproof.cli.authoring_output import show_reports
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.cli.output import Progress
from puzzleproof.pencil.render.explanation_page import render_explanation_page
from puzzleproof.pencil.render.explanation_text import render_explanation_text


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `explain`."""
    add_shared_arguments(add_argument, "inputs --genre --timeout --json --html")
    add_argument("--hint", action="store_true", help="print only the next step")
    add_argument("--ignore-marks", action="store_true", help="start from the empty board")


def run_command(arguments: Namespace) -> int:
    """Print the steps that solve each puzzle."""
    with Progress("marks") as progress:
        reports = explain(
            arguments.inputs,
            genre=arguments.genre,
            from_marks=not arguments.ignore_marks,
            hint=arguments.hint,
            timeout=arguments.timeout,
            on_progress=progress.advance,
        )
        return show_reports(
            reports,
            arguments.json,
            progress,
            render_explanation_text,
            arguments.html,
            "page",
            render_explanation_page,
        )
