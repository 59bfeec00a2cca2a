"""Interpret the content of Penpa+ cells as the clues of a genre."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value
from puzzleproof.pencil.formats.penpa.cells import (
    BLACK,
    CORNER_SUBMODE,
    DARK_COLOURS,
    GREY,
    LIGHT_GREY,
    LIST_SUBMODE,
    SMALL_SUBMODES,
    CellContent,
    Number,
)
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, BLANK_CLUE, WHITE_CIRCLE, Clue, Clues
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.registry import is_builtin


def read_clues(cells: Mapping[int, CellContent], genre: Genre) -> dict[int, Clue]:
    """Return the clues by cell. They must share one style, since a second may mark a rule."""
    clues: dict[int, Clue] = {}
    values_by_attribute: dict[str, set[object]] = defaultdict(set)
    for cell, content in cells.items():
        _check_decoration(content, genre)
        clue = _read_clue(content, genre)
        if clue is not None:
            clues[cell] = clue
            for attribute, value in _iter_style_attributes(content, genre):
                values_by_attribute[attribute].add(value)
    for attribute, values in values_by_attribute.items():
        if len(values) > 1:
            raise InputError(f"the clues differ in their {attribute}, which may be an extra rule")
    return clues


def _iter_style_attributes(content: CellContent, genre: Genre) -> Iterator[tuple[str, object]]:
    """Yield the name and value of each visible attribute on which all clues must agree."""
    numbers = [number for number in content.numbers if number.text]
    visible_circle = None if content.shading == BLACK else content.circle
    yield "shading", content.shading
    if not (genre.clues and genre.clues.kind == "circles"):
        # On shaded cells, the numbers may all have a black disc that the empty cells lack.
        yield "circles", None if content.shading and numbers else visible_circle
    if visible_circle:
        yield "circle sizes", content.circle_size
    for number in numbers:
        yield "circles around numbers", visible_circle
        yield "number sizes", number.size
        yield "number colours", number.is_white


def _get_allowed_decorations(genre: Genre) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Return the shading colours and the circles that a clue of `genre` may have."""
    if not genre.clues:
        return (), ()
    if genre.clues.look == "block":
        return DARK_COLOURS, (BLACK_CIRCLE,)
    if genre.clues.kind == "arrows":
        return (LIGHT_GREY, GREY), ()
    if genre.clues.kind == "circles" or genre.marks.lines == "borders":
        return (), (BLACK_CIRCLE, WHITE_CIRCLE)
    if genre.clues.look == "ring":
        return (), (WHITE_CIRCLE,)
    return (), ()


def _check_decoration(content: CellContent, genre: Genre) -> None:
    """Refuse shading, a circle or an arrow in `content` that no clue of `genre` has."""
    colours, circles = _get_allowed_decorations(genre)
    if content.shading and content.shading not in colours:
        description = "shading"
    elif content.circle and content.circle not in circles:
        description = f"a {'black' if content.circle == BLACK_CIRCLE else 'white'} circle"
    elif content.arrow and not (genre.clues and genre.clues.kind == "arrows"):
        description = "an arrow"
    else:
        return
    raise InputError(
        f"the problem layer has {description}, which may be an extra rule in {genre.title}"
    )


def _read_clue(content: CellContent, genre: Genre) -> Clue | None:
    clue_type = genre.clues
    numbers = [number for number in content.numbers if number.text]
    if not clue_type or clue_type.kind == "circles":
        if numbers or (content.circle and not content.circle_shape):
            raise InputError("the problem layer has 'number' objects, which may be an extra rule")
        return content.circle
    if clue_type.look == "block" and not content.shading and (numbers or content.circle):
        raise InputError("a number is not on a black cell, which may be an extra rule")
    clues = {_read_number(number, content.arrow, genre, clue_type) for number in numbers}
    if len(clues) > 1:
        texts = format_list(format_value(number.text) for number in numbers)
        raise InputError(f"one cell has two different clues: {texts}")
    if clues:
        return clues.pop()
    if content.arrow:
        return clue_type.parse_clue(f"?{content.arrow}")
    # The importer stores `?` as a space. A space is invisible, so it is read only where `?`
    # constrains nothing.
    is_unconstrained = is_builtin(genre) and (
        genre.has_room_clues or genre.marks.digits or genre.marks.lines == "corners"
    )
    return BLANK_CLUE if content.shading or content.circle or is_unconstrained else None


def _read_number(number: Number, arrow: str, genre: Genre, clue_type: Clues) -> Clue:
    text = number.text
    if number.submode == LIST_SUBMODE and len(text) > 1 and clue_type.kind != "runs":
        raise InputError(f"the clue {format_value(text)} is a list, which {genre.title} lacks")
    if number.submode == CORNER_SUBMODE and not genre.has_room_clues:
        raise InputError(
            f"the number {format_value(text)} is in a corner, which may be an extra rule"
        )
    if number.submode in SMALL_SUBMODES and genre.marks.digits:
        raise InputError(
            f"the number {format_value(text)} is small, so it may be a list of candidates"
        )
    return clue_type.parse_clue(text + arrow)
