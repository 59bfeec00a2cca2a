"""Declare the arguments that several commands share, and parse argument values."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from puzzleproof.core.deadline import DEFAULT_TIMEOUT
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import parse_whole_number

type AddArgument = Callable[..., object]
"""The `add_argument` method of a parser."""


def make_integer_parser(minimum: int) -> Callable[[str], int]:
    """Return an argparse type that accepts integers from `minimum` upward."""

    def parse_integer(text: str) -> int:
        try:
            value = parse_whole_number(text.strip(), "the value")
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        if value < minimum:
            raise argparse.ArgumentTypeError(f"the value must be {minimum} or more, not {value}")
        return value

    return parse_integer


def parse_size(text: str) -> tuple[int, int] | None:
    """Return the width and height if `text` has the form `WxH`, and otherwise None."""
    match = re.fullmatch(r"\s*(-?\d{1,18})\s*[xX×]\s*(-?\d{1,18})\s*", text)
    return (int(match[1]), int(match[2])) if match else None


def parse_name_list(text: str) -> list[str]:
    """Return the comma-separated names in `text`, in lower case."""
    return [name.strip().lower() for name in text.split(",")]


_SHARED_ARGUMENTS: frozendict[str, dict[str, Any]] = frozendict(
    {
        "inputs": {
            "nargs": "+",
            "metavar": "INPUT",
            "help": "a file, a directory, a link, or - for standard input",
        },
        "--genre": {"metavar": "NAME", "help": "the genre of any input that does not specify one"},
        "--json": {"action": "store_true", "help": "print one JSON object per line"},
        "--verbose": {"action": "store_true", "help": "print every result in detail"},
        "--engine": {
            "choices": ("cnf", "smt", "both"),
            "type": str.lower,
            "default": "cnf",
            "help": "the proof engine; default cnf",
        },
        "--timeout": {
            "type": float,
            "default": DEFAULT_TIMEOUT,
            "metavar": "SECONDS",
            "help": "the timeout for each instance; default %(default)g",
        },
        "--certify": {
            "type": Path,
            "metavar": "DIR",
            "help": "write and check a certificate for each instance",
        },
        "--jobs": {
            "type": make_integer_parser(1),
            "metavar": "N",
            "help": "worker processes; default all cores, if the batch would benefit",
        },
        "--scheduler": {"metavar": "ADDRESS", "help": "run on this Dask cluster"},
        "--exclude": {
            "action": "append",
            "default": [],
            "metavar": "GLOB",
            "help": "skip these names or paths in directories",
        },
        "--only": {
            "type": parse_name_list,
            "action": "extend",
            "default": [],
            "metavar": "KIND,...",
            "help": "exclude and count the instances of every other genre or problem",
        },
        "--pages": {
            "action": "store_true",
            "help": "also read Markdown and HTML files in directories",
        },
        "--junit": {"type": Path, "metavar": "FILE", "help": "write a JUnit XML report"},
        "--html": {"type": Path, "metavar": "FILE", "help": "write a self-contained HTML page"},
        "--svg": {"type": Path, "metavar": "FILE", "help": "write an SVG image"},
        "--out": {
            "type": Path,
            "metavar": "DIR",
            "help": "write one file per instance to DIR, instead of standard output",
        },
        "--seed": {
            "type": make_integer_parser(0),
            "default": 0,
            "metavar": "S",
            "help": "the random seed; default 0",
        },
    }
)


def add_shared_arguments(add_argument: AddArgument, names: str, **overrides: Any) -> None:
    """Declare the shared arguments in the space-separated `names`, with `overrides` applied."""
    for name in names.split():
        add_argument(name, **_SHARED_ARGUMENTS[name] | overrides)
