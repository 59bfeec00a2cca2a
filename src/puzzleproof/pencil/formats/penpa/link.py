"""Read a Penpa+ link. It stores a drawing and no rules, so anything unexpected is refused."""

import json
import re
import zlib
from base64 import b64decode
from typing import NamedTuple
from urllib.parse import unquote

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Metadata
from puzzleproof.core.text import format_list, format_value
from puzzleproof.io.files import MEGABYTE
from puzzleproof.pencil.formats.marks import split_stored_literals
from puzzleproof.pencil.formats.penpa.answer import read_checked_literals, read_drawn_literals
from puzzleproof.pencil.formats.penpa.grid import read_grid
from puzzleproof.pencil.formats.penpa.layers import check_custom_colours, read_layer
from puzzleproof.pencil.formats.penpa.problem import read_problem
from puzzleproof.pencil.formats.penpa.title import has_variant_word, is_possible_variant_title
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.registry import genre_named

MAX_INFLATED_BYTES = 16 * MEGABYTE

# The payload abbreviates a quoted JSON key as "z" and one of these characters.
_ABBREVIATED_KEYS = {
    "S": "surface", "N": "number", "1": "numberS", "E": "lineE", "L": "line", "Y": "symbol",
    "W": "wall", "C": "cage", "F": "freeline", "2": "freelineE", "4": "deletelineE",
    "T": "thermo", "3": "arrows", "D": "direction", "0": "squareframe", "5": "polygon",
    "6": "killercages", "7": "nobulbthermo", "R": "command_redo", "U": "command_undo",
    "8": "command_replay", "_": "__a", "9": "qa", "Q": "pu_q", "A": "pu_a", "G": "grid",
    "M": "edit_mode", "P": "special", "B": "board",
}  # fmt: skip
_EXPANSIONS = frozendict(
    {character: f'"{key}"' for character, key in _ABBREVIATED_KEYS.items()}, O="null", Z="z"
)
# These look like URL escapes, but only the first has the same meaning as in a URL.
_RULES_ESCAPES = frozendict({"%2C": ",", "%2D": " ", "%2E": "&", "%2F": "="})
_OPTION_TAGS = ("noconflict", "non-alphanumeric")
_TAG_ALIASES = frozendict({"ayeheya (ekawayeh)": "ayeheya"})

# Line indices of the payload. The other lines hold editor settings and the success message.
_PROBLEM_LINE, _ANSWER_LINE, _VERSION_LINE = 3, 4, 10
_CUSTOM_COLOURS_FLAG_LINE, _PROBLEM_COLOURS_LINE, _ANSWER_COLOURS_LINE = 13, 14, 15
_OR_CHECKS_LINE, _TAGS_LINE, _LINE_COUNT = 16, 17, 19
# The AND checks are in line 7. A clone of a solve link has its timer there, and them in line 8.
_AND_CHECKS_LINES = slice(7, 9)
# Indices of the comma-separated fields of line 0.
_TITLE_FIELD, _AUTHOR_FIELD, _SOURCE_FIELD, _RULES_FIELD = 15, 16, 17, 18
_OR_FLAG_FIELD, _FIELD_COUNT = 20, 22
# The rules, then the edge-mode flag, the OR flag and the image settings.
_TRAILING_FIELDS = re.compile(r"(?:.*,)?([^,]*),(?:ON|OFF|[12])(?:,(true|false)(?:,([^,]*))?)?")

# A page, issue or volume number, or a year.
_SOURCE_LOCATOR = re.compile(
    r"\s*(?:(?:pp?|page|no|nr|vol|volume|issue)\.? ?\d+(?:-\d+)?|#\d+|\d{4})\s*", re.IGNORECASE
)


class _HeaderText(NamedTuple):
    """The fields of the payload's first line that follow the board's geometry."""

    title: str
    author: str
    source: str
    rules: str
    has_alternative_answers: bool
    image_settings: str


def read_penpa_link(link: str, payload: str, genre_name: str | None) -> PuzzleInstance:
    """Read a Penpa+ `link` whose `p` parameter is `payload`, under the rules of `genre_name`.

    A repeated `p` or `a` parameter is refused, because Penpa+ loads the last one, not the first.
    """
    for name in "p", "a":
        if len(re.findall(f"[?#&]{name}=", link)) > 1:
            raise InputError(f"the Penpa+ link has more than one {format_value(name)} parameter")
    answer_match = re.search(r"[?#&]a=([^&]+)", link)
    try:
        text = re.sub(
            "z(.)", lambda match: _EXPANSIONS.get(match[1], match[0]), _inflate_base64(payload)
        )
        answer_json = _inflate_base64(answer_match[1]) if answer_match else None
        return _read_drawing(text.split("\n"), answer_json, genre_name)
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
        zlib.error,
    ):
        raise InputError("the Penpa+ link is damaged or cut off") from None


def _inflate_base64(data: str) -> str:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    compressed = b64decode(unquote(data) + "==")
    text = inflater.decompress(compressed, MAX_INFLATED_BYTES)
    if len(text) == MAX_INFLATED_BYTES:
        limit = MAX_INFLATED_BYTES // MEGABYTE
        raise InputError(f"the Penpa+ link inflates past the limit of {limit} MB")
    if not inflater.eof:
        raise InputError("the Penpa+ link is cut off")
    return text.decode()


def _read_drawing(
    lines: list[str], answer_json: str | None, genre_name: str | None
) -> PuzzleInstance:
    """Return the instance for the payload's `lines` and the inflated `a` parameter."""
    header = lines[0].split(",")
    if header[0][:1].isdigit():
        raise InputError("the link is from the first version of Penpa; save it again in Penpa+")
    if header[0] not in ("square", "sudoku"):
        raise InputError(f"the Penpa+ grid type is {format_value(header[0])}, not 'square'")
    if any(lines[_LINE_COUNT:]):
        raise InputError(f"the Penpa+ link has unknown data after line {_LINE_COUNT}")
    lines = lines + [""] * (_LINE_COUNT - len(lines))
    header_text = _read_header_text(header)
    if header_text.image_settings and json.loads(_inflate_base64(header_text.image_settings)).get(
        "url"
    ):
        raise InputError("the Penpa+ link has a background or overlay image, which may hold clues")
    grid = read_grid(header, lines)
    problem_layer, answer_layer = (
        read_layer(lines[_PROBLEM_LINE]),
        read_layer(lines[_ANSWER_LINE] or "{}"),
    )
    if lines[_CUSTOM_COLOURS_FLAG_LINE] in ("1", '"true"'):
        check_custom_colours(
            problem_layer, lines[_PROBLEM_COLOURS_LINE], ("surface", "symbol", "lineE")
        )
        if answer_layer:
            check_custom_colours(answer_layer, lines[_ANSWER_COLOURS_LINE], ("surface", "symbol"))
    tags = json.loads(lines[_TAGS_LINE] or "[]")
    version = json.loads(lines[_VERSION_LINE] or "[]")
    puzzle = read_problem(
        problem_layer, grid, _select_genre(tags, header_text, genre_name), version
    )

    layout = puzzle.variable_layout
    and_check_lines = (line for line in lines[_AND_CHECKS_LINES] if line.startswith("{"))
    and_checks = json.loads(next(and_check_lines, "{}"))
    checked_literals: set[int] = set()
    if answer_json:
        has_or_checks = header_text.has_alternative_answers
        or_checks = json.loads(lines[_OR_CHECKS_LINE]) if has_or_checks else None
        checked_literals = read_checked_literals(answer_json, or_checks, and_checks, grid, puzzle)
    marked_literals = read_drawn_literals(answer_layer, grid, layout)
    answer = None
    if _is_complete_answer(layout, checked_literals):
        answer = layout.format_answer(checked_literals)
    else:
        marked_literals |= checked_literals
    marks, known = split_stored_literals(puzzle, marked_literals)
    note = f"the link's rules text, which was not applied: {header_text.rules}"
    return PuzzleInstance(
        puzzle,
        answer=answer,
        marks=marks,
        known=known,
        name=header_text.title,
        metadata=Metadata(
            title=header_text.title, author=header_text.author, source=header_text.source
        ),
        notes=(note,) if header_text.rules else (),
    )


def _is_complete_answer(layout: VariableLayout, literals: set[int]) -> bool:
    """Return whether `literals` assign every variable, and an answer string can express them."""
    if len(literals) != layout.variable_count:
        return False
    if any(literals.isdisjoint(cell_digits) for cell_digits in layout.digits):
        return False
    return layout.parse_assignment(layout.format_answer(literals)) == literals


def _select_genre(tags: list[str], header_text: _HeaderText, genre_name: str | None) -> Genre:
    """Return the genre that `tags` name, or else the genre `genre_name`.

    Nothing is assumed, since an Aqre drawing looks like a Heyawake one and rules text may say
    anything. Text that may declare a variant is refused unless `genre_name` confirms the genre.
    """
    tagged_genres = {
        genre_named(_TAG_ALIASES.get(tag, tag)) for tag in tags if tag not in _OPTION_TAGS
    }
    if len(tagged_genres) > 1:
        titles = format_list(sorted(genre.title for genre in tagged_genres))
        raise InputError(f"the Penpa+ link has the tags of several genres: {titles}")
    hint = "if a genre's standard rules apply, name it with --genre"
    if tagged_genres:
        genre = tagged_genres.pop()
    elif genre_name:
        genre = genre_named(genre_name)
    else:
        raise InputError(f"the Penpa+ link has no genre tag, and a drawing has no rules; {hint}")
    if genre_name and genre_named(genre_name) is genre:
        return genre
    if header_text.rules:
        raise InputError(
            f"the Penpa+ link has rules text, which may change {genre.title}'s rules "
            f"({format_value(header_text.rules)}); {hint}"
        )
    if is_possible_variant_title(header_text.title, header_text.author, genre):
        raise InputError(
            f"the Penpa+ link's title may name a variant of {genre.title} "
            f"({format_value(header_text.title)}); {hint}"
        )
    if has_variant_word(header_text.author):
        raise InputError(
            f"the Penpa+ link's author field may name a variant of {genre.title} "
            f"({format_value(header_text.author)}); {hint}"
        )
    if "/v:/" in header_text.source:  # The importer discards this mark of a puzz.link link.
        raise InputError(f"the Penpa+ link's source has the variant mark 'v:'; {hint}")
    return genre


def _read_header_text(header: list[str]) -> _HeaderText:
    """Return the text fields of `header`.

    Commas in the source are not escaped, so the rules are located by the fields that follow them.
    Penpa+ displays the text after the source's first comma as the rules, so that text counts as
    rules too, unless it is only a locator such as "p. 3".
    """
    source = _get_text_field(header, _SOURCE_FIELD)
    tail = ",".join(header[_RULES_FIELD:])
    match = _TRAILING_FIELDS.fullmatch(tail)
    has_extra_fields = len(header) > _FIELD_COUNT and header[_OR_FLAG_FIELD] in ("true", "false")
    if has_extra_fields or ("," in tail and not match):
        raise InputError("the Penpa+ link has unknown header fields after its rules text")
    escaped_rules, or_flag, image_settings = match.groups("") if match else (tail, "", "")
    if match and match.start(1) > 0:
        source += "," + tail[: match.start(1) - 1]
        if not _SOURCE_LOCATOR.fullmatch(header[_RULES_FIELD]):
            escaped_rules = f"{header[_RULES_FIELD]}, {escaped_rules}"
    rules = re.sub("%2[C-F]", lambda escape: _RULES_ESCAPES[escape[0]], escaped_rules)
    return _HeaderText(
        title=_get_text_field(header, _TITLE_FIELD, "Title:"),
        author=_get_text_field(header, _AUTHOR_FIELD, "Author:"),
        source=source,
        rules=rules.strip(", "),
        has_alternative_answers=or_flag == "true",
        image_settings=image_settings,
    )


def _get_text_field(header: list[str], index: int, prefix: str = "") -> str:
    """Return field `index` of `header` without `prefix`, or "" if an old link lacks the field."""
    field = header[index] if index < len(header) else ""
    return field.replace("%2C", ",").removeprefix(prefix).strip()
