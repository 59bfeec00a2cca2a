"""Clues, marks and highlights as SVG fragments, each centred on the origin."""

from math import cos, pi, sin

from puzzleproof.io.svg import (
    BACKGROUND_COLOUR,
    CELL_SIZE,
    COLOURS,
    INK_COLOUR,
    draw_circle,
    draw_path,
    draw_rectangle,
    draw_text,
)
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, BLANK_CLUE, Arrow, Clue, Clues
from puzzleproof.pencil.render.scene import Highlight

BLACK_COLOUR, WHITE_COLOUR, FAINT_COLOUR = COLOURS["black"], COLOURS["white"], COLOURS["faint"]
HALF_CELL = CELL_SIZE // 2
# The font size and the centre of each number in a clue of runs, by the number of runs.
_RUN_LAYOUTS = frozendict(
    {
        1: (19, [(0, 0)]),
        2: (15, [(-6, -6), (6, 6)]),
        3: (13, [(-8, -6), (8, -6), (0, 7)]),
        4: (12, [(0, -9), (-9, 0), (9, 0), (0, 9)]),
    }
)
_STAR_VERTICES = "L".join(
    f"{radius * sin(index * pi / 5):.1f} {1 - radius * cos(index * pi / 5):.1f}"
    for index, radius in enumerate([12.5, 5] * 5)
)
_UP_ARROW_PATH = "M0-11l3.5 7h-2.7v15h-1.6v-15h-2.7z"
_SQUARE_PATH = "M-12.5-12.5h25v25h-25z"
_TINT_OPACITY = ' fill-opacity="0.2"'
_STROKE_STYLES = frozendict(
    cited=' stroke-dasharray="0.1 4" stroke-linecap="round"',
    trial=' stroke-dasharray="4 3"',
    hint=' stroke-dasharray="7 2 1 2"',
)
_CELL_OUTLINES = frozendict[Highlight, str](
    {
        "cited": "M-14-14h6l-6 6z",
        "trial": _SQUARE_PATH,
        "hint": "M0-15L15 0L0 15L-15 0z",
        "focus": _SQUARE_PATH,
        "fault": _SQUARE_PATH + "m0 0l6 6m19-6l-6 6m6 19l-6-6m-19 6l6-6",
    }
)
HIGHLIGHTS = tuple(_CELL_OUTLINES)
"""Every highlight, lowest layer first. Each has its own shape, so that none depends on colour."""


def draw_cell_fill(colour: str, attributes: str = "") -> str:
    """Return a square of `colour` that covers a cell."""
    return draw_rectangle(-HALF_CELL, -HALF_CELL, CELL_SIZE, CELL_SIZE, colour, attributes)


def draw_number(value: int, colour: str, size: float = 19, x: float = 0, y: float = 0) -> str:
    """Return `value` as text, with the font `size` reduced if necessary to fit a cell."""
    text = "?" if value == BLANK_CLUE else str(value)
    return draw_text(x, y, text, round(min(size, 2.4 * size / len(text)), 1), colour)


def draw_stone(is_black: bool) -> str:
    """Return a black or white circle, such as a Masyu pearl."""
    return draw_circle(0, 0, 11.5, BLACK_COLOUR if is_black else WHITE_COLOUR, INK_COLOUR)


def draw_clue(clues: Clues, clue: Clue, colour: str = INK_COLOUR) -> str:
    """Return `clue` in the style of `clues`. `colour` applies if it has no background shape."""
    if isinstance(clue, str):
        return draw_stone(is_black=clue == BLACK_CIRCLE)
    if isinstance(clue, Arrow):
        return _draw_arrow(clue, colour)
    if isinstance(clue, tuple):
        size, centres = _RUN_LAYOUTS[len(clue)]
        runs = zip(clue, centres, strict=True)
        return "".join(draw_number(run, colour, size, *centre) for run, centre in runs)
    if clues.look == "block":
        block = draw_cell_fill(BLACK_COLOUR)
        return block if clue == BLANK_CLUE else block + draw_number(clue, WHITE_COLOUR)
    if clues.look == "ring":
        ring = draw_circle(0, 0, 13, BACKGROUND_COLOUR, INK_COLOUR)
        return ring if clue == BLANK_CLUE else ring + draw_number(clue, INK_COLOUR, 16)
    return draw_number(clue, colour)


def _draw_arrow(clue: Arrow, colour: str) -> str:
    """Return a horizontal arrow above its number, or a vertical arrow to the right of it."""
    is_horizontal = clue.way % 2 == 1
    arrow_x, arrow_y = (0, -9.5) if is_horizontal else (10.5, 0)
    number_x, number_y = (0, 4) if is_horizontal else (-4, 0)
    transform = f"translate({arrow_x} {arrow_y}) rotate({90 * clue.way})"
    number = draw_number(clue.number, colour, 17, number_x, number_y)
    return f'<path d="{_UP_ARROW_PATH}" fill="{colour}" transform="{transform}"/>{number}'


def draw_shading(style: str | None, is_given: bool) -> str:
    """Return the content of a cell with the mark `#`. `style` is the genre's `marks.shading`."""
    if style == "shade":
        return draw_cell_fill(BLACK_COLOUR if is_given else COLOURS["shade"])
    if style == "star":
        return f'<path d="M{_STAR_VERTICES}z" fill="{INK_COLOUR}"/>'
    if style == "lamp":
        return draw_circle(0, 0, 11, COLOURS["lamp"], INK_COLOUR)
    return draw_stone(is_black=True)


def draw_cross(colour: str) -> str:
    """Return the cross that marks an absent line."""
    return draw_path("M-2.5-2.5l5 5m0-5l-5 5", colour, 1.2)


def _draw_outline(
    path: str, highlight: Highlight, width: float, attributes: str = "", fill: str = "none"
) -> str:
    """Return `path` in the colour of `highlight`, on a halo that keeps it visible on shading."""
    return (
        f'<g stroke-linejoin="round"><path d="{path}" fill="none" stroke="{BACKGROUND_COLOUR}" '
        f'stroke-width="{width + 1.6:g}"/><path d="{path}" fill="{fill}" '
        f'stroke="{COLOURS[highlight]}" stroke-width="{width}"{attributes}/></g>'
    )


def draw_cell_highlight(highlight: Highlight) -> str:
    """Return `highlight` for a cell.

    In the order of `HIGHLIGHTS`, the shapes are a tint with a folded corner, a dashed frame, a
    diamond, a solid frame and a crossed frame.
    """
    path, colour = _CELL_OUTLINES[highlight], COLOURS[highlight]
    tint = draw_cell_fill(colour, _TINT_OPACITY) if highlight in ("cited", "fault") else ""
    if highlight == "cited":
        return tint + _draw_outline(path, highlight, 1, fill=colour)
    stroke = _STROKE_STYLES["trial"] if highlight == "trial" else ""
    return tint + _draw_outline(path, highlight, 2, stroke)


def draw_variable_highlight(highlight: Highlight, width: float, height: float) -> str:
    """Return `highlight` as a chamfered rectangle around one line or one candidate digit."""
    x, y, chamfer = width / 2, height / 2, 3
    path = (
        f"M{chamfer - x:g} {-y:g}H{x - chamfer:g}l{chamfer} {chamfer}"
        f"V{y - chamfer:g}l{-chamfer} {chamfer}"
        f"H{chamfer - x:g}l{-chamfer} {-chamfer}V{chamfer - y:g}z"
    )
    attributes = _STROKE_STYLES.get(highlight, "") + _TINT_OPACITY
    if highlight == "fault":
        return _draw_outline(path, highlight, 2.6, attributes, COLOURS[highlight])
    return _draw_outline(path, highlight, 1.6, attributes)
