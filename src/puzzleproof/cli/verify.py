"""Implement the `verify` command."""

from argparse import Namespace
from collections import Counter

from puzzleproof.api.verify import verify
from puzzleproof.cli.batch_output import show_batch
from puzzleproof.cli.encoding_options import ENCODING_CHOICES, get_encoding_options
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.core.errors import InputError
from puzzleproof.runner.discovery import get_bundled_directory
from puzzleproof.sat.options import Encoding


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `verify`."""
    add_shared_arguments(add_argument, "--engine --certify --timeout --jobs --scheduler")
    add_shared_arguments(add_argument, "--json --verbose --junit --html --exclude --genre")
    add_shared_arguments(add_argument, "inputs", nargs="*")
    add_shared_arguments(add_argument, "--only --pages")
    add_argument(
        "--no-duplicates", action="store_true", help="refute a puzzle that repeats an earlier one"
    )
    add_argument(
        "--bundled",
        action="store_true",
        help="prove the instances that are bundled with puzzleproof",
    )
    for name, choices in ENCODING_CHOICES.items():
        add_argument(f"--{name}", type=str.lower, metavar="NAME", help=", ".join(choices))


def run_command(arguments: Namespace) -> int:
    """Prove each instance of the inputs, and print the results as they arrive."""
    inputs = list(arguments.inputs)
    if arguments.bundled:
        inputs.append(get_bundled_directory())
    if not inputs:
        raise InputError("give a file, a directory, a link, - for standard input, or --bundled")
    skipped, left_out = list[str](), Counter[str]()
    results = verify(
        inputs,
        engine=arguments.engine,
        timeout=arguments.timeout,
        encoding=Encoding(**get_encoding_options(arguments)),
        certify=arguments.certify,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        exclude=arguments.exclude,
        skipped=skipped,
        pages=arguments.pages,
        only=arguments.only,
        left_out=left_out,
        no_duplicates=arguments.no_duplicates,
        genre=arguments.genre,
    )
    return show_batch(results, arguments, skipped, left_out=left_out)
