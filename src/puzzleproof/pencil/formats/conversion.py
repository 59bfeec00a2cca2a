"""Convert a puzzle to the formats of other tools, and attach its solution."""

from contextlib import suppress
from dataclasses import replace

from puzzleproof.core.errors import InputError
from puzzleproof.core.results import Result
from puzzleproof.core.text import format_list
from puzzleproof.io.instance_record import merge_claim_keys
from puzzleproof.pencil import serialization
from puzzleproof.pencil.formats.link_writer import write_link
from puzzleproof.pencil.formats.pzprv3.file import EDITOR_KEY_BY_META_KEY, write_pzprv3
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.render.board_text import MAX_DRAWN_SIDE, render_board_text
from puzzleproof.pencil.render.scene import Scene


def format_instance(instance: PuzzleInstance, output_format: str) -> str:
    """Return the text of `instance` in `output_format`, which is `pzprv3` or `url`."""
    if output_format == "pzprv3":
        return write_pzprv3(instance)
    return f"{write_link(instance.puzzle)}\n"


def build_record_fields(instance: PuzzleInstance) -> dict[str, object]:
    """Return the fields of a JSON record for `instance`, including its board and rules as text."""
    puzzle = instance.puzzle
    is_drawable = max(puzzle.width, puzzle.height) <= MAX_DRAWN_SIDE
    return {
        "width": puzzle.width,
        "height": puzzle.height,
        **_build_puzzle_fields(instance),
        "board": render_board_text(Scene(puzzle)) if is_drawable else None,
        "rules": [rule.sentence for rule in puzzle.rules],
        "expect": instance.expect,
        "answer": puzzle.rows(instance.answer) if instance.answer else None,
        "marks": puzzle.rows(instance.marks) if instance.marks else None,
    }


def _build_puzzle_fields(instance: PuzzleInstance) -> dict[str, object]:
    """Return the link, or the fields of an instance file if a link and rows would lose data."""
    if not instance.known:
        with suppress(InputError):
            return {"url": write_link(instance.puzzle)}
    return merge_claim_keys(instance, serialization.serialize_instance(instance))


def describe_lost_data(instance: PuzzleInstance, output_format: str) -> str | None:
    """Name the parts of the claim and metadata that `output_format` cannot hold, if any."""
    if output_format not in ("url", "pzprv3"):
        return None
    lost_parts = [] if instance.expect == "unique" else ["expectation"]
    metadata = instance.metadata.as_dict()
    lost_meta_keys = set(metadata.pop("meta", {}))
    if output_format == "pzprv3":
        lost_parts += [key for key in metadata if key not in ("author", "source")]
        lost_meta_keys.difference_update(EDITOR_KEY_BY_META_KEY)
    else:
        lost_parts += metadata
    if lost_meta_keys:
        lost_parts.append("free table")
    return f"the instance's {format_list(lost_parts)}" if lost_parts else None


def make_uniqueness_claim(instance: PuzzleInstance) -> PuzzleInstance:
    """Return `instance` with `expect="unique"`, since only a unique solution can be attached."""
    return replace(instance, expect="unique")


def attach_solution(instance: PuzzleInstance, result: Result) -> PuzzleInstance:
    """Return `instance` with the only solution in `result` as its answer."""
    (solution,) = result.solutions or ()
    return replace(instance, answer="".join(solution))
