"""Implement the `paths` command."""

import argparse
import re
from argparse import Namespace
from dataclasses import replace

from puzzleproof.cli.options import (
    AddArgument,
    add_shared_arguments,
    make_integer_parser,
    parse_size,
)
from puzzleproof.cli.single_claim import parse_file, prove_single_claim, reject_instance_options
from puzzleproof.core.instances import Instance
from puzzleproof.paths.grid import Grid
from puzzleproof.paths.grid_reader import read_path_grid
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.theorems.instance import TheoremInstance


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `paths`."""
    add_shared_arguments(add_argument, "--certify --timeout --json --svg")
    add_argument(
        "grid",
        metavar="WxH",
        help="a size, a file with a grid of '.' and '*', or 'all' for the theorem",
    )
    add_argument(
        "--block",
        type=_parse_cell,
        action="append",
        default=[],
        metavar="X,Y",
        help="block the cell at this zero-based column and row; repeatable",
    )
    add_argument(
        "--mod", type=make_integer_parser(1), metavar="M", help="compute the count modulo M"
    )
    add_argument(
        "--claim",
        type=make_integer_parser(0),
        metavar="COUNT",
        help="the claimed count or remainder",
    )
    add_argument(
        "--symbolic",
        action="store_true",
        help="prove the formula for every set of blocked cells at this size",
    )


def run_command(arguments: Namespace) -> int:
    """Prove one instance, or the theorem."""
    return prove_single_claim(f"paths {arguments.grid}", _build_instance, arguments)


def _build_instance(arguments: Namespace) -> Instance:
    if arguments.grid.lower() == "all":
        reject_instance_options(
            {
                "--block": bool(arguments.block),
                "--mod": arguments.mod is not None,
                "--claim": arguments.claim is not None,
                "--symbolic": arguments.symbolic,
            }
        )
        return TheoremInstance("paths")
    size = parse_size(arguments.grid)
    grid = Grid(*size) if size else parse_file(arguments.grid, read_path_grid)
    if arguments.block:
        grid = replace(grid, blocked=grid.blocked.union(arguments.block))
    return PathsInstance(grid, arguments.claim, arguments.mod, arguments.symbolic)


def _parse_cell(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"[\s(]*(-?\d{1,18})\s*,\s*(-?\d{1,18})[\s)]*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a column and a row, such as 2,1")
    return int(match[1]), int(match[2])
