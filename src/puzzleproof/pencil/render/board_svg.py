"""Render a board of any genre as SVG, from its types of mark and clue.

A `scripted` image contains every mark and highlight, and CSS classes select the visible ones:

- `svg.board` has `data-width`, `data-height`, and `data-cell-size` in SVG user units.
- `g.cell` has `data-cell`, `data-row` and `data-col`, from 0, and receives pointer events.
- `g.var` has `data-var`, `data-kind` (`shading`, `line` or `digit`), `data-cells`, and its centre
  as `data-x` and `data-y`. A line has the positions `data-ends`, and a digit has `data-digit`.
- The class `is-true` or `is-false` shows a variable's mark, and `is-given` labels a given one.
- The class of a highlight, such as `focus`, shows it on a cell or a variable.
- The class `is-whole` on the `svg` hides the dots and crosses.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from puzzleproof.io.svg import (
    BACKGROUND_COLOUR,
    CELL_SIZE,
    COLOURS,
    GRID_COLOUR,
    INK_COLOUR,
    MARGIN,
    THEME_CSS,
    draw_circle,
    draw_grid_lines,
    draw_group,
    draw_path,
    draw_text,
    render_document,
)
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render import symbols
from puzzleproof.pencil.render.scene import Highlight, Scene, split_cells_and_lines
from puzzleproof.pencil.render.symbols import FAINT_COLOUR, HALF_CELL, HIGHLIGHTS, draw_cell_fill

_ANSWER_COLOUR, _GIVEN_BACKGROUND_COLOUR = COLOURS["answer"], COLOURS["tile"]
_LINE_WIDTH = 3.5
_DIRECTION_VECTORS = (0, -1), (1, 0), (0, 1), (-1, 0)
# These shape names are part of the IDs in a scripted image.
_HORIZONTAL_SHAPE, _VERTICAL_SHAPE = "level", "upright"
_VISIBILITY_CSS = (
    ".board .yes,.board .no,.board .light{display:none}"
    ".board .is-true>.yes,.board .is-false>.no,"
    + ",".join(f".board .{highlight}>.light-{highlight}" for highlight in HIGHLIGHTS)
    + "{display:inline}"
    ".board.is-whole .var:not(.is-given)>.absent,"
    ".board .digits:has(.is-true) .var>.no{display:none}"
    ".board *{pointer-events:none}.board .hit{pointer-events:all}"
)


class _Mark(NamedTuple):
    """The markup of `variable` for each of its values, relative to `centre`.

    With `is_false_a_symbol`, `false_svg` is part of a complete answer, as a white circle is.
    Otherwise it is a solver's annotation, such as a dot or a cross.
    """

    variable: int
    centre: tuple[float, float]
    true_svg: str
    false_svg: str
    data_attributes: str
    is_false_a_symbol: bool = False


def render_board_svg(
    scenes: Scene | Sequence[Scene],
    *,
    title: str = "",
    caption: str = "",
    legend: Mapping[Highlight, str] | None = None,
    numbered: bool = False,
    scripted: bool = False,
) -> str:
    """Return an SVG document of one scene, or of several `scenes` of one puzzle side by side.

    `title` is for screen readers. `caption`, and `legend` with the meaning of each highlight, are
    drawn below. `numbered` labels the rows and columns.
    """
    scenes = [scenes] if isinstance(scenes, Scene) else scenes
    puzzle = scenes[0].puzzle
    stride = puzzle.width * CELL_SIZE + 2 * MARGIN
    elements = [
        draw_group(index * stride, 0, "\n".join(_iter_layers(scene, numbered, scripted)))
        for index, scene in enumerate(scenes)
    ]
    frame = draw_cell_fill("none", f' stroke="{GRID_COLOUR}"')
    legend_entries = [
        (frame + symbols.draw_cell_highlight(highlight), text)
        for highlight, text in (legend or {}).items()
    ]
    attributes = ""
    if scripted:
        definitions = _define_highlight_shapes(puzzle)
        elements.insert(0, f"<style>{THEME_CSS}{_VISIBILITY_CSS}</style><defs>{definitions}</defs>")
        classes = "board is-whole" if scenes[0].is_complete else "board"
        attributes = (
            f' class="{classes}" data-width="{puzzle.width}"'
            f' data-height="{puzzle.height}" data-cell-size="{CELL_SIZE}"'
        )
    return render_document(
        len(scenes) * stride - 2 * MARGIN,
        puzzle.height * CELL_SIZE,
        title or puzzle.genre.title,
        elements,
        caption=caption,
        legend=legend_entries,
        attributes=attributes,
    )


def _iter_layers(scene: Scene, numbered: bool, scripted: bool) -> Iterator[str]:
    """Yield the elements of one board, lowest layer first."""
    puzzle = scene.puzzle
    iter_elements = _iter_scripted_marks if scripted else _iter_static_marks
    yield from _iter_clues(scene, scripted)
    yield from iter_elements(scene, _iter_shading_marks(scene))
    for cell in range(len(puzzle.variable_layout.digits)):
        digits = "".join(iter_elements(scene, _iter_digit_marks(scene, cell)))
        yield f'<g class="digits">{digits}</g>' if scripted else digits
    yield from _iter_grid(puzzle)
    # Lines are drawn above the cell highlights, whose halos would otherwise interrupt them.
    yield from _iter_scripted_cells(scene) if scripted else _iter_cell_highlights(scene)
    yield from iter_elements(scene, _iter_line_marks(scene))
    yield from _iter_dangling_ends(scene)
    if not scripted:
        yield from _iter_variable_highlights(scene)
    if numbered:
        yield from _iter_axis_labels(puzzle)


def _get_cell_centre(puzzle: Puzzle, cell: int) -> tuple[int, int]:
    row, column = divmod(cell, puzzle.width)
    return column * CELL_SIZE + HALF_CELL, row * CELL_SIZE + HALF_CELL


def _get_coordinates(puzzle: Puzzle, position: int) -> tuple[int, int]:
    """Return the x and y of `position`, which is a cell's centre or a corner, as the genre says."""
    if not puzzle.variable_layout.is_on_corners:
        return _get_cell_centre(puzzle, position)
    row, column = divmod(position, puzzle.variable_layout.column_count)
    return column * CELL_SIZE, row * CELL_SIZE


def _get_midpoint(puzzle: Puzzle, start: int, end: int) -> tuple[float, float]:
    """Return the x and y halfway between the positions `start` and `end`."""
    start_x, start_y = _get_coordinates(puzzle, start)
    end_x, end_y = _get_coordinates(puzzle, end)
    return (start_x + end_x) / 2, (start_y + end_y) / 2


def _iter_axis_labels(puzzle: Puzzle) -> Iterator[str]:
    offset = -MARGIN / 2 - 1
    for column in range(puzzle.width):
        yield draw_text(column * CELL_SIZE + HALF_CELL, offset, str(column + 1), 10, FAINT_COLOUR)
    for row in range(puzzle.height):
        yield draw_text(offset, row * CELL_SIZE + HALF_CELL, str(row + 1), 10, FAINT_COLOUR)


def _iter_grid(puzzle: Puzzle) -> Iterator[str]:
    """Yield the grid lines and the walls, or only dots if lines connect the corners."""
    line_style, width, height = puzzle.genre.marks.lines, puzzle.width, puzzle.height
    if line_style == "corners":
        for position in range(puzzle.variable_layout.position_count):
            yield draw_circle(*_get_coordinates(puzzle, position), 2.4, INK_COLOUR)
        return
    grid = draw_grid_lines(width, height)
    yield f'<g stroke-dasharray="2 4">{grid}</g>' if line_style == "borders" else grid
    segments = [f"M0 {height * CELL_SIZE}V0H{width * CELL_SIZE}"]
    for cell, (wall_right, wall_below) in enumerate(zip(*puzzle.drawn_walls, strict=True)):
        y, x = (CELL_SIZE * index for index in divmod(cell, width))
        if wall_right:
            segments.append(f"M{x + CELL_SIZE} {y}v{CELL_SIZE}")
        if wall_below:
            segments.append(f"M{x} {y + CELL_SIZE}h{CELL_SIZE}")
    yield draw_path("".join(segments), INK_COLOUR, 3)


def _iter_clues(scene: Scene, scripted: bool) -> Iterator[str]:
    """Yield the clues, and a grey background for each given mark that resembles a player's."""
    puzzle, layout, clues = scene.puzzle, scene.puzzle.variable_layout, scene.puzzle.genre.clues
    given_cells, _ = split_cells_and_lines(puzzle, scene.given_literals)
    if layout.marks.shading == "circle":
        given_cells.update(puzzle.clue_cells)
    for cell in sorted(given_cells):
        yield draw_group(*_get_cell_centre(puzzle, cell), draw_cell_fill(_GIVEN_BACKGROUND_COLOUR))
    for cell, clue in puzzle.clue_cells.items():
        is_covered = layout.marks.shading == "shade" and layout.shaded[cell] in scene.known_literals
        if clues and (scripted or not is_covered):
            yield draw_group(*_get_cell_centre(puzzle, cell), symbols.draw_clue(clues, clue))


def _iter_shading_marks(scene: Scene) -> Iterator[_Mark]:
    puzzle, given = scene.puzzle, scene.given_literals
    layout, clues, style = puzzle.variable_layout, puzzle.genre.clues, puzzle.genre.marks.shading
    dot_radius = 1.7 if layout.lines else 2.5  # A line through the cell must cover the dot.
    for cell, variable in enumerate(layout.shaded):
        true_svg = symbols.draw_shading(style, variable in given)
        false_svg = draw_circle(
            0, 0, dot_radius, INK_COLOUR if -variable in given else FAINT_COLOUR
        )
        if clues and (clue := puzzle.clue_cells.get(cell)) is not None:
            # Only a plain number leaves space for a dot.
            is_plain = isinstance(clue, int) and clues.look == "plain"
            false_svg = draw_group(HALF_CELL - 5, HALF_CELL - 5, false_svg) if is_plain else ""
            if style == "shade":
                true_svg += symbols.draw_clue(clues, clue, symbols.WHITE_COLOUR)
        if style == "circle":
            false_svg = symbols.draw_stone(is_black=False)
        centre = _get_cell_centre(puzzle, cell)
        yield _Mark(variable, centre, true_svg, false_svg, 'data-kind="shading"', style == "circle")


def _iter_line_marks(scene: Scene) -> Iterator[_Mark]:
    puzzle, layout, given = scene.puzzle, scene.puzzle.variable_layout, scene.given_literals
    for line in layout.lines:
        start, end = layout.get_line_endpoints(line)
        is_horizontal = start // layout.column_count == end // layout.column_count
        path = f"M{-HALF_CELL} 0h{CELL_SIZE}" if is_horizontal else f"M0 {-HALF_CELL}v{CELL_SIZE}"
        is_boundary = layout.marks.lines == "borders" and len(layout.get_literal_cells(line)) == 1
        colour = INK_COLOUR if line in given else _ANSWER_COLOUR
        true_svg = "" if is_boundary else draw_path(path, colour, _LINE_WIDTH)
        false_svg = symbols.draw_cross(INK_COLOUR if -line in given else FAINT_COLOUR)
        data_attributes = f'data-kind="line" data-ends="{start} {end}"'
        yield _Mark(line, _get_midpoint(puzzle, start, end), true_svg, false_svg, data_attributes)


def _iter_dangling_ends(scene: Scene) -> Iterator[str]:
    length = HALF_CELL - 3
    for position, direction in scene.dangling_ends:
        x, y = _get_coordinates(scene.puzzle, position)
        dx, dy = _DIRECTION_VECTORS[direction]
        yield draw_path(f"M{x} {y}l{dx * length} {dy * length}", _ANSWER_COLOUR, _LINE_WIDTH)


def _get_candidate_geometry(digit_count: int, digit: int) -> tuple[float, float, float]:
    """Return the x, y and size of the small candidate `digit` within its cell."""
    column_count = ceil(sqrt(digit_count))
    size = (CELL_SIZE - 4) / column_count
    row_and_column = divmod(digit - 1, column_count)
    y, x = (round((index + 0.5) * size + 2 - HALF_CELL, 1) for index in row_and_column)
    return x, y, round(size, 1)


def _iter_digit_marks(scene: Scene, cell: int) -> Iterator[_Mark]:
    """Yield the digits of `cell`. An excluded digit is small and struck through."""
    puzzle = scene.puzzle
    clue, centre = puzzle.numbers.get(cell), _get_cell_centre(puzzle, cell)
    for digit, variable in enumerate(puzzle.variable_layout.digits[cell], 1):
        colour = INK_COLOUR if variable in scene.given_literals else _ANSWER_COLOUR
        true_svg = symbols.draw_number(digit, colour)
        x, y, size = _get_candidate_geometry(puzzle.width, digit)
        slash = f"M{x - size / 3:.1f} {y + size / 3:.1f}l{size / 1.5:.1f} {-size / 1.5:.1f}"
        false_svg = symbols.draw_number(digit, FAINT_COLOUR, size * 0.85, x, y)
        false_svg += draw_path(slash, FAINT_COLOUR, 0.5)
        if clue is not None:  # The clue is already drawn, and another digit must cover it.
            true_svg = "" if digit == clue else draw_cell_fill(BACKGROUND_COLOUR) + true_svg
            false_svg = ""
        data_attributes = f'data-kind="digit" data-digit="{digit}"'
        yield _Mark(variable, centre, true_svg, false_svg, data_attributes)


def _iter_static_marks(scene: Scene, marks: Iterator[_Mark]) -> Iterator[str]:
    """Yield the markup of those `marks` whose variables `scene` assigns."""
    known = scene.known_literals
    if not known:
        return
    for mark in marks:
        if mark.variable in known:
            if mark.true_svg:
                yield draw_group(*mark.centre, mark.true_svg)
        elif -mark.variable in known and mark.false_svg and _is_false_mark_visible(scene, mark):
            yield draw_group(*mark.centre, mark.false_svg)


def _is_false_mark_visible(scene: Scene, mark: _Mark) -> bool:
    layout = scene.puzzle.variable_layout
    if mark.variable >= layout.lines.stop:  # An excluded digit is shown until its cell is filled.
        cell = layout.get_literal_cells(mark.variable)[0]
        return scene.known_literals.isdisjoint(layout.digits[cell])
    return mark.is_false_a_symbol or not scene.is_complete or -mark.variable in scene.given_literals


def _iter_cell_highlights(scene: Scene) -> Iterator[str]:
    for highlight in HIGHLIGHTS:
        for cell in sorted(set(scene.cell_highlights.get(highlight, ()))):
            centre = _get_cell_centre(scene.puzzle, cell)
            yield draw_group(*centre, symbols.draw_cell_highlight(highlight))


def _iter_variable_highlights(scene: Scene) -> Iterator[str]:
    puzzle, layout = scene.puzzle, scene.puzzle.variable_layout
    for highlight in HIGHLIGHTS:
        shapes = _draw_highlight_shapes(puzzle, highlight)
        for variable in sorted(set(map(abs, scene.variable_highlights.get(highlight, ())))):
            shape_name = _get_shape_name(puzzle, variable)
            if variable in layout.lines:
                midpoint = _get_midpoint(puzzle, *layout.get_line_endpoints(variable))
                yield draw_group(*midpoint, shapes[shape_name])
            else:
                fills_cell = variable in scene.known_literals
                centre = _get_cell_centre(puzzle, layout.get_literal_cells(variable)[0])
                yield draw_group(*centre, shapes["cell" if fills_cell else shape_name])


def _get_shape_name(puzzle: Puzzle, variable: int) -> str:
    """Return the key in `_draw_highlight_shapes` of the shape that fits `variable`."""
    layout = puzzle.variable_layout
    if variable in layout.lines:
        start, end = layout.get_line_endpoints(variable)
        is_horizontal = start // layout.column_count == end // layout.column_count
        return _HORIZONTAL_SHAPE if is_horizontal else _VERTICAL_SHAPE
    if variable < layout.lines.start:
        return "cell"
    return f"digit{(variable - layout.lines.stop) % puzzle.width + 1}of{puzzle.width}"


def _draw_highlight_shapes(puzzle: Puzzle, highlight: Highlight) -> dict[str, str]:
    """Return the markup of `highlight` for each shape of variable in `puzzle`, by shape name."""
    shapes = {"cell": symbols.draw_cell_highlight(highlight)}
    if puzzle.variable_layout.lines:
        shapes[_HORIZONTAL_SHAPE] = symbols.draw_variable_highlight(highlight, CELL_SIZE - 6, 11)
        shapes[_VERTICAL_SHAPE] = symbols.draw_variable_highlight(highlight, 11, CELL_SIZE - 6)
    if puzzle.variable_layout.digits:
        for digit in range(1, puzzle.width + 1):
            x, y, size = _get_candidate_geometry(puzzle.width, digit)
            outline = symbols.draw_variable_highlight(highlight, size + 2, size + 2)
            shapes[f"digit{digit}of{puzzle.width}"] = draw_group(x, y, outline)
    return shapes


def _define_highlight_shapes(puzzle: Puzzle) -> str:
    """Return the content of `<defs>`, to which `_reference_highlights` refers."""
    return "".join(
        f'<g id="board-{highlight}-{shape_name}">{shape}</g>'
        for highlight in HIGHLIGHTS
        for shape_name, shape in _draw_highlight_shapes(puzzle, highlight).items()
    )


def _reference_highlights(shape_name: str) -> str:
    return "".join(
        f'<use class="light light-{highlight}" href="#board-{highlight}-{shape_name}"/>'
        for highlight in HIGHLIGHTS
    )


def _iter_scripted_marks(scene: Scene, marks: Iterator[_Mark]) -> Iterator[str]:
    """Yield a `g.var` for each of `marks`, with the markup of both values and every highlight."""
    puzzle, given = scene.puzzle, scene.given_literals
    highlighted = {
        highlight: set(map(abs, literals))
        for highlight, literals in scene.variable_highlights.items()
    }
    for variable, (x, y), true_svg, false_svg, data_attributes, is_false_a_symbol in marks:
        classes = ["var", *[name for name in highlighted if variable in highlighted[name]]]
        if (value := scene.get_value(variable)) is not None:
            classes.append("is-true" if value else "is-false")
        if variable in given or -variable in given:
            classes.append("is-given")
        false_classes = "no" if is_false_a_symbol else "no absent"
        cells = " ".join(map(str, puzzle.variable_layout.get_literal_cells(variable)))
        yield draw_group(
            x,
            y,
            f'<g class="yes">{true_svg}</g><g class="{false_classes}">{false_svg}</g>'
            + _reference_highlights(_get_shape_name(puzzle, variable)),
            f' class="{" ".join(classes)}" data-var="{variable}" {data_attributes}'
            f' data-cells="{cells}" data-x="{x:g}" data-y="{y:g}"',
        )


def _iter_scripted_cells(scene: Scene) -> Iterator[str]:
    """Yield a `g.cell` for each cell, with a pointer target and every highlight."""
    highlighted = {highlight: set(cells) for highlight, cells in scene.cell_highlights.items()}
    content = draw_cell_fill("none", ' class="hit"') + _reference_highlights("cell")
    for cell in range(scene.puzzle.size):
        classes = " ".join(["cell", *[name for name in highlighted if cell in highlighted[name]]])
        row, column = divmod(cell, scene.puzzle.width)
        attributes = f' class="{classes}" data-cell="{cell}" data-row="{row}" data-col="{column}"'
        yield draw_group(*_get_cell_centre(scene.puzzle, cell), content, attributes)
