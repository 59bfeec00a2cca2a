"""Implement the `convert` command."""

import sys
from argparse import Namespace
from functools import partial

from puzzleproof.api.convert import add_unique_solution, convert
from puzzleproof.cli.instance_output import write_instances
from puzzleproof.cli.options import AddArgument, add_shared_arguments
from puzzleproof.cli.output import print_warning
from puzzleproof.core.errors import InputError
from puzzleproof.core.extras import require_extra
from puzzleproof.core.instances import Instance
from puzzleproof.io.entries import Entry
from puzzleproof.io.outputs import FORMATS
from puzzleproof.registry import get_problem
from puzzleproof.runner.discovery import Discovery
lazy from puzzleproof.pencil.render.printing.typesetting import png_of


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `convert`."""
    add_shared_arguments(add_argument, "inputs --genre --timeout --out")
    add_argument("--to", choices=(*FORMATS, "png"), type=str.lower, required=True)
    add_argument("--solved", action="store_true", help="fill in the solution, which must be unique")


def run_command(arguments: Namespace) -> int:
    """Write each instance in the chosen format, and warn of what that format cannot hold."""
    if arguments.to == "png":
        require_extra("typst", "print")
        if not arguments.out and sys.stdout.isatty():
            raise InputError(
                "cannot write a PNG to a terminal; redirect standard output, or use --out"
            )

    def render_document(instance: Instance) -> str | bytes:
        if arguments.to == "png":
            return png_of(
                convert(instance, "svg", solved=arguments.solved, timeout=arguments.timeout)
            )
        if loss := get_problem(instance.kind).describe_conversion_loss(instance, arguments.to):
            print_warning(f"note: {instance.source}: {arguments.to} cannot hold {loss}")
        return convert(
            instance,
            arguments.to,
            solved=arguments.solved and arguments.to == "svg",
            timeout=arguments.timeout,
        )

    entries = Discovery(genre=arguments.genre).iter_entries(arguments.inputs)
    if arguments.solved:
        # Solve while parsing, since several TOML instances are converted again as one document.
        entries = (
            entry._replace(parse=partial(_parse_and_solve, entry, arguments.timeout))
            for entry in entries
        )
    return write_instances(entries, arguments.to, arguments.out, render_document, arguments.timeout)


def _parse_and_solve(entry: Entry, timeout: float) -> Instance:
    return add_unique_solution(entry.parse(), timeout)
