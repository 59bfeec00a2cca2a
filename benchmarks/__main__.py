"""Run the benchmark groups that the command line names."""

import argparse
import platform
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from benchmarks.timing import BenchmarkConfig
lazy from benchmarks import (
    authoring,
    editor,
    explaining,
    genres,
    hanoi,
    judging,
    paths,
    roomshade,
    scale,
)

# A child's peak memory starts at its parent's, so the groups that report it run before Z3 is
# imported. Each module is imported only when its group runs.
GROUPS = frozendict[str, Callable[[], ModuleType]](
    roomshade=lambda: roomshade,
    genres=lambda: genres,
    hanoi=lambda: hanoi,
    scale=lambda: scale,
    judging=lambda: judging,
    authoring=lambda: authoring,
    explaining=lambda: explaining,
    editor=lambda: editor,
    paths=lambda: paths,
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; default all")
    parser.add_argument(
        "--peer",
        default="",
        help="a command that reads links and prints 'answers seconds' for each",
    )
    parser.add_argument("--published", default="", help="a collection; default the bundled puzzles")
    parser.add_argument("--big-rooms", default="", help="a list of puzzles with large rooms")
    parser.add_argument("--genres", default="", help="puzzles of each genre; default the bundled")
    parser.add_argument("--hard", default="", help="a table of boards that may time out")
    arguments = parser.parse_args()
    if unknown_groups := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown_groups)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    print(f"Python {platform.python_version()} on {platform.machine()}")
    with tempfile.TemporaryDirectory() as directory:
        config = BenchmarkConfig(
            Path(directory),
            arguments.peer,
            arguments.published,
            arguments.big_rooms,
            arguments.genres,
            arguments.hard,
        )
        for name in arguments.groups or GROUPS:
            print(f"\n{name}")
            GROUPS[name]().run_benchmarks(config)


if __name__ == "__main__":
    main()
