"""Render a board of any genre as ASCII text, which every log and terminal can display."""

from puzzleproof.constraints.layout import DOWN, LEFT, RIGHT, UP, VariableLayout
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, BLANK_CLUE, WHITE_CIRCLE
from puzzleproof.pencil.render.scene import Highlight, Scene, split_cells_and_lines

MAX_DRAWN_SIDE = 60

# The characters on either side of a highlighted cell. A marked cell in focus has `[]` instead.
_BRACKETS = frozendict[Highlight, str](
    {"cited": "::", "trial": "{}", "hint": "<>", "focus": "()", "fault": "!!"}
)
_CIRCLE_SYMBOLS = frozendict[object, str]({BLACK_CIRCLE: "@", WHITE_CIRCLE: "O"})
# The symbols of a true and of a false shading variable, by the genre's `marks.shading`.
_SHADING_SYMBOLS = frozendict(shade=("#", "."), lamp=("*", "."), star=("*", "."), circle=("@", "O"))


def render_board_text(scene: Scene) -> str:
    """Return `scene` as text.

    An absent line is `x`. A highlighted line is `=` or `H` if present, and `X` if absent.

    >>> from puzzleproof.pencil.puzzle import Puzzle
    >>> print(render_board_text(Scene(Puzzle.from_labels(3, "aab", {0: 1}), "#..", {"focus": [2]})))
        1   2   3
      +---+---+---+
    1 |#1#  . |(.)|
      +---+---+---+
    """
    puzzle = scene.puzzle
    if max(puzzle.width, puzzle.height) > MAX_DRAWN_SIDE:
        return "(too large to draw here; use --json, or convert it to svg)"
    cell_texts = [_format_cell(scene, cell) for cell in range(puzzle.size)]
    canvas = _Canvas(puzzle.width, puzzle.height, cell_width=2 + max(1, *map(len, cell_texts)))
    _draw_walls(canvas, scene)
    _draw_lines(canvas, scene)
    _draw_cells(canvas, scene, cell_texts)
    return canvas.render_text()


class _Canvas:
    """A character buffer in doubled coordinates: corners are even, and cell centres are odd."""

    def __init__(self, width: int, height: int, cell_width: int) -> None:
        self.width, self.height, self.cell_width = width, height, cell_width
        self.rows = [[" "] * (width * (cell_width + 1) + 1) for _ in range(2 * height + 1)]

    def get_column(self, x: int) -> int:
        """Return the index in a buffer row of the doubled coordinate `x`."""
        corner_column = x // 2 * (self.cell_width + 1)
        return corner_column + (self.cell_width + 1) // 2 if x % 2 else corner_column

    def set_character(self, x: int, y: int, character: str) -> None:
        self.rows[y][self.get_column(x)] = character

    def draw_segment(self, x: int, y: int, is_horizontal: bool, is_bold: bool = False) -> None:
        """Draw a line through (`x`, `y`), up to but excluding the two adjacent points."""
        if is_horizontal:
            start, stop = self.get_column(x - 1) + 1, self.get_column(x + 1)
            self.rows[y][start:stop] = ("=" if is_bold else "-") * (stop - start)
        else:
            self.set_character(x, y, "H" if is_bold else "|")

    def render_text(self) -> str:
        """Return the buffer with row and column numbers."""
        margin, cell_width = len(str(self.height)), self.cell_width
        column_labels = (str(column + 1).center(cell_width) for column in range(self.width))
        header = "".join(label.rjust(cell_width + 1) for label in column_labels)
        lines = [" " * (margin + 1) + header]
        for y, row in enumerate(self.rows):
            row_label = y // 2 + 1 if y % 2 else ""
            lines.append(f"{row_label:>{margin}} {''.join(row)}")
        return "\n".join(line.rstrip() for line in lines)


def _draw_walls(canvas: _Canvas, scene: Scene) -> None:
    puzzle, line_style = scene.puzzle, scene.puzzle.genre.marks.lines
    right, bottom = 2 * puzzle.width, 2 * puzzle.height
    for y in range(0, bottom + 1, 2):
        for x in range(0, right + 1, 2):
            # An inner `+` would be mistaken for a turn of a loop through the cell centres.
            if line_style != "centres" or y in (0, bottom):
                canvas.set_character(x, y, "+")
            elif x in (0, right):
                canvas.set_character(x, y, "|")
    if line_style == "corners":
        return
    for cell, (wall_right, wall_below) in enumerate(zip(*puzzle.drawn_walls, strict=True)):
        y, x = (2 * index + 1 for index in divmod(cell, puzzle.width))
        if wall_right:
            canvas.draw_segment(x + 1, y, is_horizontal=False)
        if wall_below:
            canvas.draw_segment(x, y + 1, is_horizontal=True)
        if x == 1:
            canvas.draw_segment(0, y, is_horizontal=False)
        if y == 1:
            canvas.draw_segment(x, 0, is_horizontal=True)


def _get_coordinates(layout: VariableLayout, position: int) -> tuple[int, int]:
    """Return the doubled x and y of `position`."""
    row, column = divmod(position, layout.column_count)
    offset = 0 if layout.is_on_corners else 1
    return 2 * column + offset, 2 * row + offset


def _draw_lines(canvas: _Canvas, scene: Scene) -> None:
    layout = scene.puzzle.variable_layout
    highlighted = {*map(abs, literals) for literals in scene.variable_highlights.values()}
    for line in layout.lines:
        start, end = layout.get_line_endpoints(line)
        start_x, start_y = _get_coordinates(layout, start)
        end_x, end_y = _get_coordinates(layout, end)
        x, y = (start_x + end_x) // 2, (start_y + end_y) // 2
        value = scene.get_value(line)
        if value:
            canvas.draw_segment(x, y, is_horizontal=start_y == end_y, is_bold=line in highlighted)
        elif line in highlighted:
            canvas.set_character(x, y, "?" if value is None else "X")
        elif value is False and (not scene.is_complete or -line in scene.given_literals):
            canvas.set_character(x, y, "x")
    if layout.is_on_corners:
        return
    for position, lines in enumerate(layout.lines_at):
        directions = {index for index, line in enumerate(lines) if line in scene.known_literals}
        if directions:
            canvas.set_character(*_get_coordinates(layout, position), _format_junction(directions))


def _format_junction(directions: set[int]) -> str:
    """Return the character at the centre of a cell that lines leave in `directions`."""
    if directions == {UP, DOWN}:
        return "|"
    return "-" if directions == {LEFT, RIGHT} else "+"


def _draw_cells(canvas: _Canvas, scene: Scene, cell_texts: list[str]) -> None:
    puzzle, layout, clues = scene.puzzle, scene.puzzle.variable_layout, scene.puzzle.genre.clues
    highlights: dict[int, Highlight] = {}
    for highlight in _BRACKETS:
        cells, _ = split_cells_and_lines(puzzle, scene.variable_highlights.get(highlight, ()))
        cells.update(scene.cell_highlights.get(highlight, ()))
        highlights.update(dict.fromkeys(cells, highlight))
    block_cells = puzzle.clue_cells if clues and clues.look == "block" else {}
    for cell, cell_text in enumerate(cell_texts):
        is_marked = bool(layout.shaded) and layout.shaded[cell] in scene.known_literals
        if cell in highlights:
            is_marked_in_focus = is_marked and highlights[cell] == "focus"
            brackets = "[]" if is_marked_in_focus else _BRACKETS[highlights[cell]]
            padded_text = brackets[0] + cell_text.center(canvas.cell_width - 2) + brackets[1]
        else:
            is_dark = cell in block_cells or (is_marked and layout.marks.shading == "shade")
            padded_text = cell_text.center(canvas.cell_width, "#" if is_dark else " ")
        row, column = divmod(cell, puzzle.width)
        for index, character in enumerate(padded_text, canvas.get_column(2 * column) + 1):
            if character != " ":  # A line through the cell remains visible.
                canvas.rows[2 * row + 1][index] = character


def _format_cell(scene: Scene, cell: int) -> str:
    """Return the text at the centre of `cell`: its digit, its clue or its shading symbol."""
    puzzle, layout, clues = scene.puzzle, scene.puzzle.variable_layout, scene.puzzle.genre.clues
    if layout.digits:
        for digit, variable in enumerate(layout.digits[cell], 1):
            if variable in scene.known_literals:
                return str(digit)
    style, value, symbol = layout.marks.shading, None, ""
    if style and (value := scene.get_value(layout.shaded[cell])) is not None:
        true_symbol, false_symbol = _SHADING_SYMBOLS[style]
        symbol = true_symbol if value else false_symbol
    clue = puzzle.clue_cells.get(cell)
    if clues and clue is not None and (value is None or style != "circle"):
        clue_text = _CIRCLE_SYMBOLS.get(clue) or clues.format_clue(clue)
        if value and style != "shade":  # Only the style "shade" is visible as a cell's padding.
            return symbol if clue == BLANK_CLUE else symbol + clue_text
        return clue_text
    if value is False and layout.lines and scene.known_literals.intersection(layout.lines_at[cell]):
        return ""
    return symbol
