"""Implement the `encode` command."""

from argparse import Namespace
from dataclasses import replace

from puzzleproof.api.encode import COMPLETE_ENCODING, encode
from puzzleproof.cli.encoding_options import get_encoding_options, load_selected_encoders
from puzzleproof.cli.instance_output import write_instances
from puzzleproof.cli.options import AddArgument, add_shared_arguments, parse_name_list
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.runner.discovery import Discovery
from puzzleproof.sat.options import CARDINALITIES, CONNECTIVITIES


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `encode`."""
    add_shared_arguments(add_argument, "inputs --genre --timeout --out")
    add_argument("--to", choices=("dimacs", "smt2"), type=str.lower, required=True)
    add_argument(
        "--query",
        action="store_true",
        help="write the formula that a proof refutes: for a puzzle, with its solution blocked",
    )
    add_argument("--connectivity", choices=CONNECTIVITIES[1:], help="default ranks")
    add_argument(
        "--cardinality",
        choices=[name for name in CARDINALITIES if name not in ("auto", "native")],
        help="default patterns",
    )
    add_argument("--slack", choices=("on", "off"), help="default on")
    add_argument(
        "--encoder",
        type=parse_name_list,
        metavar="NAME",
        help="an encoder from a --plugin, or none; default the plugin's only encoder",
    )


def run_command(arguments: Namespace) -> int:
    """Write each instance as a complete formula."""
    encoders = (
        load_selected_encoders(arguments) if arguments.encoder or arguments.to == "dimacs" else []
    )
    if len(encoders) > 1:
        names = ", ".join(encoder.name for encoder in encoders)
        raise InputError(f"choose one --encoder of {names}")
    encoder = encoders[0] if encoders else None
    encoding = replace(COMPLETE_ENCODING, encoder=encoder, **get_encoding_options(arguments))

    def render_formula(instance: Instance) -> str:
        return encode(
            instance,
            arguments.to,
            query=arguments.query,
            encoding=encoding,
            timeout=arguments.timeout,
        )

    return write_instances(
        Discovery(genre=arguments.genre).iter_entries(arguments.inputs),
        arguments.to,
        arguments.out,
        render_formula,
        arguments.timeout,
    )
