"""Implement the `check` command. It imports no solver."""

from argparse import Namespace
from pathlib import Path

from puzzleproof.api.check import check
from puzzleproof.cli.batch_output import show_batch
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.core.results import Result, format_headline


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `check`."""
    add_shared_arguments(
        add_argument, "--timeout --json --verbose --junit --html --exclude --genre"
    )
    add_argument("inputs", nargs="+", metavar="PATH", help="a certificate, or a directory of them")
    add_argument(
        "--against",
        action="append",
        metavar="INPUT",
        help="require a matching certificate for each instance in INPUT; repeatable",
    )
    add_argument(
        "--unpack", type=Path, metavar="DIR", help="also write each refutation as DIMACS and LRAT"
    )


def run_command(arguments: Namespace) -> int:
    """Print what each certificate proves, with its complete claim."""
    skipped: list[str] = []
    results = check(
        arguments.inputs,
        against=arguments.against,
        exclude=arguments.exclude,
        unpack_to=arguments.unpack,
        timeout=arguments.timeout,
        skipped=skipped,
        genre=arguments.genre,
    )
    return show_batch(
        results, arguments, skipped, _format_headline_with_claim, with_drawings=arguments.verbose
    )


def _format_headline_with_claim(result: Result) -> str:
    return f"{format_headline(result)}\n  claim: {result.claim}"
