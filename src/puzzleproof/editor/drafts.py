"""The state of a puzzle in the editor. The page stores it, and sends it with each request."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.text import format_value
from puzzleproof.formats.toml_reader import iter_toml_entries
from puzzleproof.formats.toml_writer import write_toml
from puzzleproof.pencil.authoring.symmetry import check_symmetry
from puzzleproof.pencil.diagnose.scope import FixScope
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle

MAX_SIDE = 100
_DEFAULT_SIDE, _DEFAULT_DIGIT_GRID_SIDE = 7, 9

type Json = dict[str, Any]


@dataclass(frozen=True)
class Draft:
    """An instance with the editor's settings.

    `locks` are the cells that fixes must not change. With `can_split_rooms`, a fix may split rooms.

    A room's number is shown in its first cell. If joining rooms has moved it there, `clue_anchors`
    holds its original cell, which it follows when the room is split.
    """

    instance: PuzzleInstance
    locks: frozenset[int] = frozenset()
    symmetry: str | None = None
    can_split_rooms: bool = False
    clue_anchors: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        _check_size(self.puzzle.width, self.puzzle.height)
        check_symmetry(self.symmetry, self.puzzle.width, self.puzzle.height)
        check_cells(self.puzzle, self.locks, "locked cell")
        check_cells(self.puzzle, self.clue_anchors, "clue anchor")

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle of `instance`."""
        return self.instance.puzzle

    @property
    def clue_symmetry(self) -> str | None:
        """The symmetry of the clues. Setters mirror rooms, but seldom which rooms have a clue."""
        return None if self.puzzle.genre.has_room_clues else self.symmetry

    @property
    def fix_scope(self) -> FixScope:
        """The restrictions on what a fix may change."""
        names = [self.puzzle.format_cells([cell]) for cell in sorted(self.locks)]
        symmetry = self.symmetry if self.can_split_rooms else self.clue_symmetry
        return FixScope(names, symmetry, self.can_split_rooms)

    def with_puzzle(self, puzzle: Puzzle) -> Self:
        """Return this draft with `puzzle`, which must have the same genre and size."""
        return replace(self, instance=replace(self.instance, puzzle=puzzle))

    def to_json(self) -> Json:
        """Serialize this draft for `parse_draft`. Browsers store the result, so keep its keys."""
        return {
            "toml": write_toml([self.instance]),
            "clueAnchors": sorted(self.clue_anchors),
            "locks": sorted(self.locks),
            "symmetry": self.symmetry,
            "splits": self.can_split_rooms,
        }


def parse_draft(data: Mapping[str, Any]) -> Draft:
    """Return the draft that `Draft.to_json` serialized as `data`."""
    instance = normalize_instance(next(iter_toml_entries(data["toml"], "", "")).parse())
    locks, anchors = frozenset(data["locks"]), frozenset(data["clueAnchors"])
    return Draft(instance, locks, data["symmetry"], bool(data["splits"]), anchors)


def normalize_instance(instance: Instance) -> PuzzleInstance:
    """Return `instance` without its source and notes, so that equal drawings compare equal."""
    if not isinstance(instance, PuzzleInstance):
        raise InputError(f"the editor draws pencil puzzles, and the kind is {instance.kind}")
    return replace(instance, notes=(), source=SourceLocation())


def check_cells(puzzle: Puzzle, cells: Iterable[object], role: str = "cell") -> None:
    """Raise `InputError` unless all `cells` are cell indices of `puzzle`. `role` names them."""
    for cell in cells:
        if type(cell) is not int or not 0 <= cell < puzzle.size:
            size = f"{puzzle.width}x{puzzle.height}"
            raise InputError(f"{role} index {format_value(cell)} is outside the {size} board")


def _check_size(width: int, height: int) -> None:
    if not 0 < width <= MAX_SIDE or not 0 < height <= MAX_SIDE:
        raise InputError(f"the editor takes 1 to {MAX_SIDE} cells a side, not {width}x{height}")


def create_empty_puzzle(genre: Genre, size: tuple[int, int] | None = None) -> Puzzle:
    """Return a puzzle of `genre` with no walls or clues. `size` is its width and height."""
    side = _DEFAULT_DIGIT_GRID_SIDE if genre.marks.digits else _DEFAULT_SIDE
    width, height = size or (side, side)
    _check_size(width, height)
    return Puzzle.from_clues(genre.name, width, height, {}, 1 if genre.parameter else None)
