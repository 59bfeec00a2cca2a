"""Implement the `generate` command."""

from argparse import Namespace
from dataclasses import replace
from itertools import islice

from puzzleproof.api.convert import convert
from puzzleproof.api.load import load
from puzzleproof.cli.instance_output import save_instance, write_instances
from puzzleproof.cli.options import (
    AddArgument,
    add_shared_arguments,
    make_integer_parser,
    parse_size,
)
from puzzleproof.cli.output import Progress, format_json_line
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Metadata
from puzzleproof.core.results import EXIT_PROVED
from puzzleproof.io.entries import make_instance_entry
from puzzleproof.io.outputs import FORMATS, OutputDirectory
from puzzleproof.pencil.authoring.symmetry import SYMMETRIES
from puzzleproof.pencil.claims import evaluate_claim
from puzzleproof.pencil.formats.link_writer import write_link
from puzzleproof.pencil.generate.generator import STANDARD_SIZES, generate
from puzzleproof.pencil.instance import PuzzleInstance


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `generate`."""
    add_shared_arguments(add_argument, "--seed --timeout --json --out")
    add_argument(
        "--size",
        type=str.lower,
        help="small (5x5), medium (6x6), large (7x7) or WxH; default large, or 9x9 for digits",
    )
    add_argument("--genre", metavar="NAME", help="the genre to generate; default roomshade")
    add_argument(
        "--symmetry",
        choices=SYMMETRIES,
        type=str.lower,
        help="the symmetry of the rooms and clue positions",
    )
    add_argument(
        "--from", dest="draft", metavar="DRAFT", help="keep a draft's rooms, clues and marks"
    )
    add_argument(
        "--count",
        type=make_integer_parser(1),
        default=1,
        metavar="N",
        help="the number of puzzles; default 1",
    )
    add_argument(
        "--difficulty",
        choices=("easy", "medium", "hard"),
        type=str.lower,
        help="default any difficulty",
    )
    add_argument(
        "--to",
        choices=FORMATS,
        type=str.lower,
        default="toml",
        help="the output format; default toml",
    )
    add_argument(
        "--avoid",
        action="append",
        default=[],
        metavar="INPUT",
        help="exclude the puzzles in this file or directory, up to rotation and mirroring",
    )


def run_command(arguments: Namespace) -> int:
    """Write each new puzzle as soon as the format allows."""
    size = () if arguments.size is None else _parse_board_size(arguments.size)
    if arguments.count > 1 and arguments.to in ("pzprv3", "svg") and not arguments.out:
        raise InputError(f"several puzzles as {arguments.to} need a directory; give one with --out")
    option_names = ("count", "seed", "difficulty", "timeout", "genre", "symmetry")
    options = {name: getattr(arguments, name) for name in option_names}
    draft = _load_draft(arguments.draft, arguments.genre) if arguments.draft else None
    instances = generate(*size, draft=draft, avoid=load(arguments.avoid), **options)
    if arguments.difficulty and arguments.to == "jsonl":
        metadata = Metadata(meta={"difficulty": arguments.difficulty})
        instances = (replace(instance, metadata=metadata) for instance in instances)
    with Progress("puzzles", arguments.count) as progress:
        instances = progress.track_items(instances)
        if not arguments.json:
            return write_instances(
                map(make_instance_entry, instances),
                arguments.to,
                arguments.out,
                lambda instance: convert(instance, arguments.to),
                arguments.timeout,
            )
        directory = OutputDirectory(arguments.out) if arguments.out else None
        for instance in instances:
            if directory:
                save_instance(instance, convert(instance, arguments.to), arguments.to, directory)
            result = evaluate_claim(instance, [instance.answer or ""], "cnf")
            record = result.as_json() | {"url": write_link(instance.puzzle)}
            progress.print_line(format_json_line(record))
    return EXIT_PROVED


def _parse_board_size(text: str) -> tuple[int, int]:
    size = STANDARD_SIZES.get(text) or parse_size(text)
    if size is None:
        raise InputError(f"--size must be small, medium, large or WxH, not {text!r}")
    return size


def _load_draft(source: str, genre: str | None) -> PuzzleInstance:
    drafts = list(islice(load(source, genre=genre), 2))
    if len(drafts) != 1 or not isinstance(drafts[0], PuzzleInstance):
        raise InputError(f"--from needs exactly one pencil puzzle, which {source} does not hold")
    return drafts[0]
