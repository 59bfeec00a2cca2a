"""A puzzle: a board, its genre, and any change to the genre's rules."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from puzzleproof.constraints.layout import (
    DIGIT_SYMBOLS,
    UNKNOWN,
    VariableLayout,
    format_cell_name,
    get_variable_layout,
)
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import DEFAULT_KIND
from puzzleproof.core.text import format_list, format_value
from puzzleproof.pencil.model.board import (
    Board,
    Cells,
    check_board_size,
    check_cell_range,
    compute_walls_from_labels,
    find_rooms,
    make_boundary_walls,
)
from puzzleproof.pencil.model.clues import Clue
from puzzleproof.pencil.model.genre import Genre, Rule
from puzzleproof.pencil.registry import format_suggestion, genre_named, get_rule

MAX_PARAMETER = 1_000


@dataclass(frozen=True)
class Puzzle(Board):
    """A board of the genre that `kind` names.

    `added` and `dropped` name rules. `given` fixes some positions of the answer, and has `?` at
    the others. `variant` sets all three.

    >>> puzzle = Puzzle.from_labels(3, "aab" "ccb", {0: 1})
    >>> puzzle.rooms, puzzle.clues
    (((0, 1), (2, 5), (3, 4)), (1, None, None))
    >>> [rule.name for rule in puzzle.variant(drop=["span"]).rules]
    ['count', 'adjacency', 'connectivity']
    """

    kind: str = DEFAULT_KIND
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    given: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        genre = self.genre
        object.__setattr__(self, "kind", genre.name)
        self._check_shape(genre)
        self._check_clues(genre)
        if genre.check:
            genre.check(self)
        if self.is_variant:
            self._check_variant(genre)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash, cached because a puzzle is a key in several caches and has many clues."""
        return hash(tuple(self.__getstate__().values()))

    def _check_shape(self, genre: Genre) -> None:
        if max(self.width, self.height) > genre.max_side or self.size > genre.max_cells:
            raise InputError(
                f"a {self.width}x{self.height} board is past {genre.title}'s limit of "
                f"{genre.max_side:,} cells a side and {genre.max_cells:,} in all"
            )
        if genre.marks.digits and self.width > len(DIGIT_SYMBOLS):
            raise InputError(
                f"a board of digits can have at most {len(DIGIT_SYMBOLS)} columns, not {self.width}"
            )
        walls = self.wall_right, self.wall_below
        if not genre.has_rooms and walls != make_boundary_walls(self.width, self.height):
            raise InputError(f"{genre.title} has no walls, but the board has an interior wall")
        if not genre.parameter and self.parameter is not None:
            raise InputError(
                f"{genre.title} has no number for the whole board, "
                f"but parameter is {format_value(self.parameter)}"
            )
        if genre.parameter and self.parameter not in range(1, MAX_PARAMETER + 1):
            raise InputError(
                f"the number of {genre.parameter} must be from 1 to {MAX_PARAMETER:,}, "
                f"not {format_value(self.parameter)}"
            )

    def _check_clues(self, genre: Genre) -> None:
        room_count = len(self.rooms) if genre.has_room_clues else 0
        if len(self.clues) != room_count:
            raise InputError(
                f"{len(self.clues)} clues were given for {room_count} rooms that take one"
            )
        if self.cell_clues and (genre.has_room_clues or not genre.clues):
            raise InputError(
                f"{genre.title} has no clues in cells, but cell_clues has {len(self.cell_clues)}"
            )
        for clue in {*self.clues, *[clue for _, clue in self.cell_clues]} - {None}:
            if genre.clues and not genre.clues.is_valid_clue(clue):
                cell = next(cell for cell, value in self.clue_cells.items() if value == clue)
                raise InputError(
                    f"the clue {format_value(clue)} at {self.format_cells([cell])} is not one that "
                    f"{genre.title} has: {genre.clues.description}"
                )

    def _check_variant(self, genre: Genre) -> None:
        default_names = [rule.name for rule in genre.rules]
        for name in self.added:
            get_rule(name, genre)
        for name in self.dropped:
            if name not in default_names:
                hint = format_suggestion(name, default_names)
                if not hint:
                    hint = f"; its rules are {format_list(default_names)}"
                raise InputError(f"{genre.title} has no rule {format_value(name)} to drop{hint}")
        if conflicting_names := sorted({*self.added} & {*self.dropped}):
            raise InputError(
                f"the rule {format_value(conflicting_names[0])} is both added and dropped"
            )
        # Normalize the variant, so that equal claims compare equal.
        object.__setattr__(self, "added", tuple(sorted({*self.added} - {*default_names})))
        object.__setattr__(self, "dropped", tuple(sorted({*self.dropped})))
        if self.given is not None:
            self.check_answer_text(self.given, "the given marks", UNKNOWN)
            object.__setattr__(self, "given", self.given if self.given.strip(UNKNOWN) else None)

    def check_answer_text(self, text: str, description: str, extra_symbols: str = "") -> None:
        """Raise `InputError` unless `text` has one valid symbol for each position.

        The valid symbols are the genre's and `extra_symbols`. `description` names `text`.
        """
        layout = self.variable_layout
        symbols = layout.symbols + extra_symbols
        if len(text) != layout.position_count or text.strip(symbols):
            raise InputError(
                f"{description} must have {layout.position_count} characters, "
                f"each one of {symbols!r}, not {format_value(text)}"
            )

    @classmethod
    def from_walls(
        cls,
        width: int,
        right: bytes,
        below: bytes,
        clues: Mapping[int, Any],
        kind: str = DEFAULT_KIND,
        parameter: int | None = None,
    ) -> Self:
        """Build a puzzle from walls and `clues` by cell. A room's clue may be in any cell."""
        height = len(right) // width
        if clues:
            check_cell_range(min(clues), max(clues), width, height)
        if not genre_named(kind).has_room_clues:
            return cls(
                width, height, right, below, (), tuple(sorted(clues.items())), parameter, kind
            )
        rooms, room_of = find_rooms(width, right, below)
        room_clues: list[int | None] = [None] * len(rooms)
        for cell, clue in clues.items():
            room_index = room_of[cell]
            if room_clues[room_index] not in (None, clue):
                clue_cells = filter(clues.__contains__, rooms[room_index])
                cell_names = format_list(format_cell_name(index, width) for index in clue_cells)
                raise InputError(f"one room has different clues, at {cell_names}")
            room_clues[room_index] = clue
        return cls(width, height, right, below, tuple(room_clues), (), parameter, kind)

    @classmethod
    def from_labels(
        cls,
        width: int,
        labels: Sequence[Hashable],
        clues: Mapping[int, Any],
        kind: str = DEFAULT_KIND,
        parameter: int | None = None,
    ) -> Self:
        """Build a puzzle from `labels`, which has one room label per cell in reading order."""
        if width < 1 or not labels or len(labels) % width:
            raise InputError(f"{len(labels)} labels do not fill rows of width {width}")
        return cls.from_walls(
            width, *compute_walls_from_labels(width, labels), clues, kind, parameter
        )

    @classmethod
    def from_clues(
        cls,
        kind: str,
        width: int,
        height: int,
        clues: Mapping[int, Any],
        parameter: int | None = None,
    ) -> Self:
        """Build a puzzle with no interior walls from `clues`, which maps cells to clues."""
        check_board_size(width, height)
        return cls.from_walls(width, *make_boundary_walls(width, height), clues, kind, parameter)

    @property
    def genre(self) -> Genre:
        """The genre that `kind` names."""
        return genre_named(self.kind)

    @property
    def variable_layout(self) -> VariableLayout:
        """The answer variables, shared by all puzzles with the same size and answer type."""
        return get_variable_layout(self.genre.marks, self.width, self.height)

    @property
    def drawn_walls(self) -> tuple[bytes, bytes]:
        """The walls to the right and below as drawn, including those of a genre's boxes."""
        if label_boxes := self.genre.boxes:
            return compute_walls_from_labels(self.width, label_boxes(self))
        return self.wall_right, self.wall_below

    @property
    def is_variant(self) -> bool:
        """Whether a rule is added or dropped, or a mark given."""
        return bool(self.added or self.dropped) or self.given is not None

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules in force."""
        genre = self.genre
        kept_rules = [rule for rule in genre.rules if rule.name not in self.dropped]
        return (*kept_rules, *[get_rule(name, genre) for name in self.added])

    def variant(
        self, add: Iterable[str] = (), drop: Iterable[str] = (), given: str | None = None
    ) -> Self:
        """Return a copy with the rules in `add`, without those in `drop`, and with `given`."""
        added, dropped = (*self.added, *add), (*self.dropped, *drop)
        return replace(self, added=added, dropped=dropped, given=given or self.given)

    def with_rules(self, names: Iterable[str]) -> Self:
        """Return a copy in which exactly the rules with these `names` are in force."""
        names = tuple(names)
        dropped = tuple(rule.name for rule in self.genre.rules if rule.name not in names)
        return replace(self, added=names, dropped=dropped)

    def with_clues(self, changes: Mapping[int, Any]) -> Self:
        """Return a copy with the clues in `changes`, where None removes a clue.

        The keys are room indices in a genre with room clues, and otherwise cell indices.
        """
        if self.genre.has_room_clues:
            room_clues = (changes.get(index, clue) for index, clue in enumerate(self.clues))
            return replace(self, clues=tuple(room_clues))
        clues: dict[int, Clue | None] = {**dict(self.cell_clues), **changes}
        cell_clues = ((cell, clue) for cell, clue in sorted(clues.items()) if clue is not None)
        return replace(self, cell_clues=tuple(cell_clues))

    def rows(self, answer: str) -> tuple[str, ...]:
        """Split `answer` into its rows."""
        column_count = self.variable_layout.column_count
        row_starts = range(0, len(answer), column_count)
        return tuple([answer[start : start + column_count] for start in row_starts])

    def find_position_cells(self, positions: Iterable[int]) -> Cells:
        """Return the cells at or around these `positions` of an answer, in reading order."""
        layout = self.variable_layout
        return tuple(sorted({*layout.get_position_cells(position) for position in positions}))
