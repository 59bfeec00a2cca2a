"""The content of one board image, independent of the output format."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from puzzleproof.constraints.layout import LINE_SYMBOLS, UNKNOWN
from puzzleproof.pencil.puzzle import Puzzle

type Highlight = Literal["cited", "trial", "hint", "focus", "fault"]
"""In order: a premise, an assumption, a suggestion, the subject of the image, and a violation."""

type Highlights = Mapping[Highlight, Collection[int]]


@dataclass(frozen=True)
class Scene:
    """A puzzle with marks and highlights, as `render_board_text` and `render_board_svg` take it.

    `marks` is an answer's text, with `?` at each undecided position, or a collection of literals.
    `variable_highlights` may name a variable by either of its literals.

    >>> scene = Scene(Puzzle.from_labels(3, "aab", {}), {1, -2}, {"focus": [2]})
    >>> scene.get_value(1), scene.get_value(2), scene.get_value(3)
    (True, False, None)
    """

    puzzle: Puzzle
    marks: str | Collection[int] | None = None
    cell_highlights: Highlights = field(default_factory=dict)
    variable_highlights: Highlights = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        """Whether `marks` is a complete answer, whose false variables need no dots or crosses."""
        return isinstance(self.marks, str) and bool(self.marks) and UNKNOWN not in self.marks

    @cached_property
    def given_literals(self) -> frozenset[int]:
        """The literals that the puzzle itself fixes."""
        return frozenset(self.puzzle.variable_layout.parse_literals(self.puzzle.given or ""))

    @cached_property
    def known_literals(self) -> frozenset[int]:
        """The literals to draw: those of `marks`, and the given ones that they do not negate."""
        layout, marks = self.puzzle.variable_layout, self.marks or ()
        marked = set(layout.parse_literals(marks) if isinstance(marks, str) else marks)
        # A variable that is marked both true and false is drawn as false.
        marked -= {abs(literal) for literal in marked if -literal in marked}
        given = {literal for literal in self.given_literals if -literal not in marked}
        return frozenset(marked | given)

    def get_value(self, variable: int) -> bool | None:
        """Return the value of `variable`, or None if it is unassigned."""
        if variable in self.known_literals:
            return True
        return False if -variable in self.known_literals else None

    @cached_property
    def dangling_ends(self) -> list[tuple[int, int]]:
        """The position and direction of each half line in `marks` that has no second half."""
        lines_at = self.puzzle.variable_layout.lines_at
        if not lines_at or not isinstance(self.marks, str):
            return []
        return [
            (position, direction)
            for position, symbol in enumerate(self.marks)
            for direction, is_drawn in enumerate(LINE_SYMBOLS.get(symbol, ()))
            if is_drawn and lines_at[position][direction] not in self.known_literals
        ]


def split_cells_and_lines(puzzle: Puzzle, literals: Iterable[int]) -> tuple[set[int], set[int]]:
    """Return the cells of the shading and digit `literals`, and the variables of the line ones."""
    layout, variables = puzzle.variable_layout, set(map(abs, literals))
    lines = {variable for variable in variables if variable in layout.lines}
    return {layout.get_literal_cells(variable)[0] for variable in variables - lines}, lines


def build_comparison_scenes(puzzle: Puzzle, answers: Sequence[str]) -> list[Scene]:
    """Return a scene for each of `answers`, with the cells and lines that differ in focus."""
    assignments = [puzzle.variable_layout.parse_assignment(answer) for answer in answers]
    differences = {*(assignment - assignments[0]) for assignment in assignments}
    cells, lines = split_cells_and_lines(puzzle, differences)
    return [Scene(puzzle, answer, {"focus": cells}, {"focus": lines}) for answer in answers]
