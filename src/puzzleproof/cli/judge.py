"""Implement the `judge` command."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import closing
from dataclasses import replace

from puzzleproof.api.judge import judge
from puzzleproof.cli.batch_output import create_github_step, format_omissions
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.cli.output import Progress, format_json_line
from puzzleproof.core.errors import InputError
from puzzleproof.core.judgements import Judgement, Score
from puzzleproof.core.results import combine_exit_statuses
from puzzleproof.core.text import escape_log_line
from puzzleproof.io.files import STANDARD_INPUT
lazy from puzzleproof.io.outputs import write_output
lazy from puzzleproof.reports.judgement_page import JudgementPage
lazy from puzzleproof.reports.junit import JUnitReport

_INTERRUPTED_JUDGEMENT = Judgement("the rest", "undecided", "the run was interrupted")


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `judge`."""
    add_shared_arguments(add_argument, "inputs")
    add_argument(
        "--answers", metavar="FILE", help="JSON Lines or a table, with 'name' and 'answer'"
    )
    add_argument(
        "--answer", metavar="TEXT", help="one answer to one puzzle, with / between its rows"
    )
    add_shared_arguments(
        add_argument, "--json --junit --html --genre --only --pages --exclude --timeout --jobs"
    )


def run_command(arguments: Namespace) -> int:
    """Print a line for each answer that is not correct, and then the score."""
    if (arguments.answers is None) == (arguments.answer is None):
        raise InputError("give either --answers FILE or --answer TEXT")
    if arguments.answers == STANDARD_INPUT and STANDARD_INPUT in arguments.inputs:
        raise InputError("the puzzles and the answers cannot both come from standard input")
    option_names = ("answers", "answer", "timeout", "jobs", "exclude", "genre", "only", "pages")
    skipped, left_out = list[str](), Counter[str]()
    options = {name: getattr(arguments, name) for name in option_names}
    judgements = judge(arguments.inputs, skipped=skipped, left_out=left_out, **options)
    is_single = arguments.answer is not None
    report_writer = _ReportWriter(arguments)
    score, exit_statuses = Score(), set()
    try:
        with closing(judgements), Progress("answers") as progress:
            # Judging one answer is faster than flushing a pipe, so only a terminal is flushed.
            print_line = progress.print_line if sys.stdout.isatty() else print
            for judgement in progress.track_items(judgements):
                score.add(judgement)
                exit_statuses.add(judgement.exit_status)
                report_writer.add_judgement(judgement)
                if arguments.json:
                    print_line(format_json_line(judgement.as_json()))
                elif is_single or not judgement:
                    print_line(_format_judgement(judgement))
    except KeyboardInterrupt:
        report_writer.add_judgement(_INTERRUPTED_JUDGEMENT)
        report_writer.write_reports(score, skipped)
        raise
    if not is_single:
        total, *details = score.format_lines()
        summary = map(escape_log_line, [total + format_omissions(skipped, left_out), *details])
        print(*summary, sep="\n", file=sys.stderr if arguments.json else sys.stdout)
    report_writer.write_reports(score, skipped)
    return combine_exit_statuses(exit_statuses)


def _format_judgement(judgement: Judgement) -> str:
    headline = ": ".join(filter(None, [judgement.outcome, judgement.label]))
    if violations := judgement.format_violations():
        lines = [headline, *(f"  {violation}" for violation in violations)]
    else:
        lines = [f"{headline}: {judgement.message}"]
    return "\n".join(map(escape_log_line, lines))


class _ReportWriter:
    """The requested report files, and the GitHub Actions output. Each is imported only if used."""

    def __init__(self, arguments: Namespace) -> None:
        self._junit_path, self._page_path = arguments.junit, arguments.html
        self._github_step = create_github_step(arguments.command)
        if self._junit_path:
            self._junit = JUnitReport()
        if self._page_path:
            self._page = JudgementPage()

    def add_judgement(self, judgement: Judgement) -> None:
        if self._junit_path:
            self._junit.add(judgement.as_result())
        if self._page_path:
            self._page.add(judgement)
        if self._github_step:
            result = replace(judgement.as_result(), message=judgement.message)
            self._github_step.add(result, judgement.outcome)

    def write_reports(self, score: Score, skipped: list[str]) -> None:
        if self._github_step:
            self._github_step.write_summary(score.format_lines()[0], skipped)
        if self._junit_path:
            write_output(self._junit_path, "JUnit report", self._junit.render())
        if self._page_path:
            write_output(self._page_path, "page", self._page.render(score))
