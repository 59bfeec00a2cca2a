"""List the commands, and parse the arguments of the selected one.

Each command is a module named after it, and a run imports only that module.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn, Protocol
lazy from importlib.metadata import version

from puzzleproof.cli.options import AddArgument
from puzzleproof.core.errors import InputError
lazy from puzzleproof.cli import (
    check as check_command,
    convert as convert_command,
    diagnose as diagnose_command,
    edit as edit_command,
    encode as encode_command,
    experiment as experiment_command,
    explain as explain_command,
    generate as generate_command,
    genres as genres_command,
    grade as grade_command,
    hanoi as hanoi_command,
    judge as judge_command,
    paths as paths_command,
    print as print_command,
    verify as verify_command,
)


class CommandModule(Protocol):
    """The functions that each command's module defines."""

    def add_arguments(self, add_argument: AddArgument) -> None:
        """Declare the command's arguments by calling `add_argument`."""

    def run_command(self, arguments: argparse.Namespace) -> int:
        """Run the command, and return its exit status."""


class Command(NamedTuple):
    """A function that imports a command's module, and the text of the command's help."""

    load_module: Callable[[], CommandModule]
    summary: str
    example: str


_UNIQUE_LINK = "'https://puzz.link/p?heyawake/6/4/99dc0fgsg100g01'"
_AMBIGUOUS_LINK = "'https://puzz.link/p?heyawake/6/4/99dc0fgsh00g01'"

COMMANDS = frozendict(
    {
        "verify": Command(
            lambda: verify_command, "prove every claim in files, directories or links", _UNIQUE_LINK
        ),
        "check": Command(
            lambda: check_command,
            "check certificates without a solver",
            "certificates --against puzzles",
        ),
        "judge": Command(
            lambda: judge_command,
            "score submitted answers",
            f"{_UNIQUE_LINK} --answer '.#..../....#./..#.../...#..'",
        ),
        "genres": Command(
            lambda: genres_command, "list the genres of pencil puzzle, with their rules", "masyu"
        ),
        "hanoi": Command(
            lambda: hanoi_command,
            "prove the minimum number of moves for a Tower of Hanoi",
            "3 --claim 7",
        ),
        "paths": Command(
            lambda: paths_command,
            "prove the number of right-and-down paths in a grid",
            "5x4 --block 2,1 --block 3,2 --claim 9",
        ),
        "diagnose": Command(
            lambda: diagnose_command,
            "report why a puzzle is ambiguous or unsolvable, and how to fix it",
            _AMBIGUOUS_LINK,
        ),
        "explain": Command(
            lambda: explain_command,
            "solve a puzzle step by step, without guessing",
            f"{_UNIQUE_LINK} --html steps.html",
        ),
        "grade": Command(
            lambda: grade_command, "print a table of difficulties and scores", _UNIQUE_LINK
        ),
        "edit": Command(
            lambda: edit_command, "edit a puzzle in the browser, with a live verdict", "new.toml"
        ),
        "generate": Command(
            lambda: generate_command,
            "generate puzzles that are proved unique",
            "--size large --count 3 --difficulty easy --to url",
        ),
        "convert": Command(
            lambda: convert_command,
            "write instances in another format",
            f"{_UNIQUE_LINK} --to toml",
        ),
        "print": Command(
            lambda: print_command,
            "create a PDF booklet of puzzles, with answers",
            f"{_UNIQUE_LINK} --out booklet.pdf",
        ),
        "encode": Command(
            lambda: encode_command,
            "write a complete formula for another solver",
            f"{_UNIQUE_LINK} --to dimacs --query",
        ),
        "experiment": Command(
            lambda: experiment_command,
            "compare encodings and solvers",
            "--family dense --sizes 6,7 --slack on,off --out runs.csv",
        ),
    }
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        sys.stdout.flush()  # At interpreter exit, a write error could not be handled.
        super().exit(status, message)


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"puzzleproof {version('puzzleproof')}")
        parser.exit()


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Parse `argv`. The result has the command's name as `command` and its function as `run`."""
    if not argv or argv[0] not in COMMANDS:
        main_parser = _create_main_parser()
        main_parser.parse_args(argv[:1])  # Prints the help or the version, or reports the error.
        main_parser.error("the command must be the first argument")
    parser = _create_command_parser(argv[0])
    arguments, extra_arguments = parser.parse_known_args(argv[1:])
    # Inputs may also follow options, where argparse does not consume them.
    has_unknown_option = any(token.startswith("-") and token != "-" for token in extra_arguments)
    if extra_arguments and ("inputs" not in arguments or has_unknown_option):
        parser.error(f"unrecognized arguments: {' '.join(extra_arguments)}")
    if extra_arguments:
        arguments.inputs = [*arguments.inputs, *extra_arguments]
    return arguments


def _create_main_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="puzzleproof",
        description="Prove pencil puzzles unique, Hanoi plans optimal and path counts right.",
        epilog="example: puzzleproof verify --bundled",
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="print the version")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        commands.add_parser(name, help=command.summary)
    return parser


def _create_command_parser(name: str) -> argparse.ArgumentParser:
    command = COMMANDS[name]
    module = command.load_module()
    parser = _Parser(
        prog=f"puzzleproof {name}",
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        epilog=f"example:\n  puzzleproof {name} {command.example}",
        # `add_argument` creates a formatter, which imports `shutil` unless it is given a width.
        formatter_class=partial(argparse.HelpFormatter, width=80),
    )
    parser.set_defaults(command=name, run=module.run_command)
    module.add_arguments(parser.add_argument)
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE_OR_MODULE",
        help="import this Python code first, to register custom genres or encoders; repeatable",
    )
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    return parser
