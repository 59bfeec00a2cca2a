"""The colours and SVG primitives that every renderer uses.

Colours are presentation attributes, which every converter supports. In an HTML page, `THEME_CSS`
lets CSS override each with a custom property: `--board-paper`, `--board-ink` and so on.

A parameter named `attributes` is markup to append to the element's tag, with a leading space.
"""

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import wrap
from unicodedata import east_asian_width

from puzzleproof.core.text import escape_unprintable

CELL_SIZE, MARGIN = 32, 20
_FONT_SIZE, _LINE_HEIGHT, _CHARACTER_WIDTH, _MIN_LEGEND_WIDTH = 13, 18, 6.7, 320
_LEGEND_GAP, _LEGEND_INDENT = 8, 30
COLOURS = frozendict(
    {
        "paper": "#fff",
        "ink": "#1a1a1a",
        "rule": "#b4b4b4",
        "faint": "#666",
        "tile": "#e4e4e4",
        "shade": "#5a5a5a",
        "black": "#111",
        "white": "#fefefe",
        "answer": "#1d4ed8",
        "lamp": "#fde047",
        "pale": "#fde4cf",
        "cited": "#0284c7",
        "trial": "#7e22ce",
        "hint": "#15803d",
        "focus": "#c2410c",
        "fault": "#dc2626",
    }
)
"""`black` and `white` are the colours of circles and blocks, which a dark theme must not swap."""

INK_COLOUR = COLOURS["ink"]
GRID_COLOUR = COLOURS["rule"]
ACCENT_COLOUR = COLOURS["focus"]
PALE_COLOUR = COLOURS["pale"]
BACKGROUND_COLOUR = COLOURS["paper"]
THEME_CSS = "".join(
    f'[{attribute}="{colour}"]{{{attribute}:var(--board-{name},{colour})}}'
    for name, colour in COLOURS.items()
    for attribute in ("fill", "stroke")
)


def escape_text(text: str) -> str:
    """Escape the user-supplied `text` for XML and HTML."""
    return escape(escape_unprintable(text))


def render_document(
    width: int,
    height: int,
    title: str,
    elements: Iterable[str],
    *,
    caption: str = "",
    legend: Sequence[tuple[str, str]] = (),
    attributes: str = "",
) -> str:
    """Return an SVG document with `elements`, and `caption` and `legend` below them.

    Each entry of `legend` is a symbol's markup and its description.
    """
    if caption or legend:
        width = max(width, _MIN_LEGEND_WIDTH)
        footer, footer_height = _draw_footer(caption, legend, width)
        elements = [*elements, draw_group(0, height + MARGIN, footer)]
        height += footer_height
    outer_width, outer_height = width + 2 * MARGIN, height + 2 * MARGIN
    background = draw_rectangle(-MARGIN, -MARGIN, outer_width, outer_height, BACKGROUND_COLOUR)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{outer_width}" height="{outer_height}" '
        f'viewBox="{-MARGIN} {-MARGIN} {outer_width} {outer_height}" role="img" '
        f'font-family="Helvetica, Arial, sans-serif" text-anchor="middle"{attributes}>\n'
        f"<title>{escape_text(title)}</title>\n" + "\n".join([background, *elements]) + "\n</svg>\n"
    )


def _draw_footer(caption: str, legend: Sequence[tuple[str, str]], width: int) -> tuple[str, int]:
    """Return the markup of `caption` and `legend`, wrapped to `width`, and its height."""
    elements, y = [], 0
    for symbol, text in [*[("", line) for line in caption.splitlines()], *legend]:
        indent = _LEGEND_INDENT if symbol else 0
        if symbol:
            y += _LEGEND_GAP
            elements.append(draw_group(11, y, f'<g transform="scale(0.7)">{symbol}</g>'))
        # A full-width character, as in Japanese, is twice as wide as a Latin letter.
        wide_count = sum(east_asian_width(character) in "WF" for character in text)
        width_factor = 1 + wide_count / max(len(text), 1)
        for line in wrap(text, int((width - indent) / _CHARACTER_WIDTH / width_factor)):
            elements.append(
                draw_text(indent, y, line, _FONT_SIZE, INK_COLOUR, ' text-anchor="start"')
            )
            y += _LINE_HEIGHT
    return "".join(elements), y


def draw_rectangle(
    x: float, y: float, width: float, height: float, fill: str, attributes: str = ""
) -> str:
    """Return a filled rectangle whose top left corner is (`x`, `y`)."""
    geometry = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
    return f'<rect {geometry} fill="{fill}"{attributes}/>'


def draw_circle(x: float, y: float, radius: float, fill: str, outline: str | None = None) -> str:
    """Return a filled circle centred on (`x`, `y`), with a stroke of the colour `outline`."""
    stroke = f' stroke="{outline}" stroke-width="1.5"' if outline else ""
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}"{stroke}/>'


def draw_group(x: float, y: float, content: str, attributes: str = "") -> str:
    """Return a group that translates the origin of `content` to (`x`, `y`)."""
    return f'<g transform="translate({x:g} {y:g})"{attributes}>{content}</g>'


def draw_text(
    x: float, y: float, text: str, size: float, fill: str = INK_COLOUR, attributes: str = ""
) -> str:
    """Return `text`, escaped and centred on (`x`, `y`)."""
    geometry = f'x="{x:g}" y="{y + size * 0.35:g}" font-size="{size:g}"'
    return f'<text {geometry} fill="{fill}"{attributes}>{escape_text(text)}</text>'


def draw_path(path: str, colour: str, width: float, attributes: str = "") -> str:
    """Return an unfilled path with the data `path` and a stroke of `colour` and `width`."""
    stroke = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="square"'
    return f'<path d="{path}" fill="none" {stroke}{attributes}/>'


def draw_grid_lines(column_count: int, row_count: int, cell_width: int = CELL_SIZE) -> str:
    """Return the thin lines between the cells of a grid."""
    vertical = (f"M{x * cell_width} 0v{row_count * CELL_SIZE}" for x in range(column_count + 1))
    horizontal = (f"M0 {y * CELL_SIZE}h{column_count * cell_width}" for y in range(row_count + 1))
    return draw_path("".join([*vertical, *horizontal]), GRID_COLOUR, 1)
