"""Implement the `grade` command."""

from argparse import Namespace

from puzzleproof.api.grade import grade
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.cli.output import Progress, format_json_line
from puzzleproof.core.results import combine_exit_statuses
from puzzleproof.pencil.render.explanation_text import GRADE_HEADER, SCALE_NOTE, format_grade_row


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `grade`."""
    add_shared_arguments(add_argument, "inputs --genre --timeout --json")


def run_command(arguments: Namespace) -> int:
    """Print a row for each puzzle as soon as it is graded."""
    exit_statuses: list[int] = []
    grades = grade(arguments.inputs, genre=arguments.genre, timeout=arguments.timeout)
    with Progress("puzzles") as progress:
        for puzzle_grade in progress.track_items(grades):
            if not exit_statuses and not arguments.json:
                progress.print_line(GRADE_HEADER)
            progress.print_line(
                format_json_line(puzzle_grade.as_json())
                if arguments.json
                else format_grade_row(puzzle_grade)
            )
            exit_statuses.append(puzzle_grade.result.exit_status)
        if not arguments.json:
            progress.print_line(SCALE_NOTE)
    return combine_exit_statuses(exit_statuses)
