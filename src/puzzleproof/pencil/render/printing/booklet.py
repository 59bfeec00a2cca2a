"""Lay out a booklet: the rules, then the puzzles, several on a page, then the answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice
from puzzleproof.core.text import escape_unprintable, format_value, pluralize
from puzzleproof.io.svg import CELL_SIZE, MARGIN
from puzzleproof.pencil.constraint_model import GIVEN_RULE
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.printing.typesetting import (
    FontDirectories,
    MissingGlyphError,
    compile_template,
)
from puzzleproof.pencil.render.scene import Scene

type PaperSize = Literal["a4", "letter"]
type _Size = tuple[float, float]

PAPER_SIZES = frozendict[PaperSize, _Size]({"a4": (210, 297), "letter": (215.9, 279.4)})
PAGE_GRIDS = frozendict({12: (3, 4), 6: (2, 3), 4: (2, 2), 2: (1, 2), 1: (1, 1)})
"""The column count and row count for each number of boards on a page, largest number first."""
DEFAULT_PER_PAGE = 6
_MAX_TEXT_LENGTH = 100
_INSTRUCTIONS = frozendict(
    {
        "shade": "Shade some cells.",
        "lamp": "Place lamps in some cells.",
        "star": "Place stars in some cells.",
        "circle": "Put a black or a white circle in every cell.",
        "centres": "Draw a line through the centres of cells.",
        "corners": "Draw a line from dot to dot.",
        "borders": "Draw borders along the dashed lines.",
        "digits": "Write a number in every cell, from 1 to the width of the board.",
    }
)

# These lengths are in millimetres.
_PAGE_MARGIN, _GUTTER, _HEADING_HEIGHT = 16, 5, 10
_MIN_PUZZLE_CELL_SIZE, _MIN_ANSWER_CELL_SIZE, _MAX_CELL_SIZE = 6, 3, 14


@dataclass(frozen=True)
class BookletEntry:
    """A puzzle with its unique solution and the text of its caption."""

    puzzle: Puzzle
    solution: str
    title: str = ""
    author: str = ""
    grade: str = ""


@dataclass(frozen=True)
class BookletOptions:
    """The options of a booklet. `per_page` is a maximum: a page with a large board has fewer."""

    title: str = "Puzzles"
    paper: PaperSize = "a4"
    per_page: int = DEFAULT_PER_PAGE
    answers: bool = True

    def __post_init__(self) -> None:
        check_choice("the paper", self.paper, tuple(PAPER_SIZES))
        page_capacities = tuple(map(str, sorted(PAGE_GRIDS)))
        check_choice("the number of puzzles per page", str(self.per_page), page_capacities)


class _Figure(NamedTuple):
    """A board with its caption. `width` and `height` are in cells, and include the SVG's margin."""

    heading: str
    details: str
    svg: str
    width: float
    height: float


def render_booklet_pdf(
    entries: Sequence[BookletEntry], options: BookletOptions, fonts: FontDirectories = ()
) -> bytes:
    """Return a PDF of `entries`. `fonts` are directories to search besides the system's."""
    if not entries:
        raise InputError("there is no puzzle to print")
    width, height = PAPER_SIZES[options.paper]
    content_size = width - 2 * _PAGE_MARGIN, height - 2 * _PAGE_MARGIN
    puzzles = _build_figures(entries, is_solved=False)
    answers = _build_figures(entries, is_solved=True) if options.answers else []
    data = {
        "title": _sanitize_text(options.title),
        "summary": _format_summary(len(entries), options.answers),
        "rules": list(_iter_rule_sections(entries)),
        "puzzles": _paginate_figures(
            puzzles, content_size, options.per_page, _MIN_PUZZLE_CELL_SIZE
        ),
        "answers": _paginate_figures(answers, content_size, max(PAGE_GRIDS), _MIN_ANSWER_CELL_SIZE),
        "width": width,
        "height": height,
        "margin": _PAGE_MARGIN,
        "gutter": _GUTTER,
        "svg_margin_in_cells": MARGIN / CELL_SIZE,
        "max_cell_size": _MAX_CELL_SIZE,
    }
    try:
        # Under PDF/A a missing glyph is an error, where it would otherwise print as a box.
        return compile_template("booklet.typ", data, fonts, pdf_standards="a-2b")
    except MissingGlyphError as error:
        texts = (text for figure in puzzles for text in (figure.heading, figure.details))
        context = next((f", in {format_value(text)}" for text in texts if error.text in text), "")
        raise InputError(
            f"{error}{context}; install a font that has it, such as Noto Sans CJK for Japanese, "
            "or name its directory with --fonts"
        ) from None


def _sanitize_text(text: str) -> str:
    """Return `text` as one printable line of at most `_MAX_TEXT_LENGTH` characters."""
    text = escape_unprintable(" ".join(text.splitlines()))
    return text if len(text) <= _MAX_TEXT_LENGTH else f"{text[: _MAX_TEXT_LENGTH - 1]}…"


def _format_summary(puzzle_count: int, has_answers: bool) -> str:
    solutions = "exactly one solution each" if puzzle_count > 1 else "exactly one solution"
    summary = f"{pluralize(puzzle_count, 'puzzle')}, proved to have {solutions}."
    return f"{summary} The answers are at the back." if has_answers else summary


def _build_figures(entries: Sequence[BookletEntry], is_solved: bool) -> list[_Figure]:
    margins = 2 * MARGIN / CELL_SIZE
    return [
        _Figure(
            heading=f"{number}. {_sanitize_text(entry.title)}" if entry.title else str(number),
            details="" if is_solved else _format_details(entry),
            svg=render_board_svg(Scene(entry.puzzle, entry.solution if is_solved else None)),
            width=entry.puzzle.width + margins,
            height=entry.puzzle.height + margins,
        )
        for number, entry in enumerate(entries, 1)
    ]


def _format_details(entry: BookletEntry) -> str:
    puzzle = entry.puzzle
    details = [_format_genre(puzzle)]
    if puzzle.parameter:
        details.append(f"{puzzle.genre.parameter}: {puzzle.parameter}")
    if entry.grade:
        details.append(entry.grade)
    if entry.author:
        details.append(f"by {_sanitize_text(entry.author)}")
    return " · ".join(details)


def _format_genre(puzzle: Puzzle) -> str:
    return f"{puzzle.genre.title} (variant)" if puzzle.is_variant else puzzle.genre.title


def _format_instructions(puzzle: Puzzle) -> str:
    """Return which marks the player makes in `puzzle`, since no rule states that."""
    marks = puzzle.genre.marks
    mark_styles = marks.shading, marks.lines, "digits" if marks.digits else None
    return " ".join(_INSTRUCTIONS[style] for style in mark_styles if style)


def _iter_rule_sections(entries: Sequence[BookletEntry]) -> Iterator[dict[str, object]]:
    """Yield each distinct set of rules, with the numbers of the puzzles that it applies to."""
    numbers_by_section = defaultdict(list)
    for number, entry in enumerate(entries, 1):
        puzzle = entry.puzzle
        rules = (*puzzle.rules, GIVEN_RULE) if puzzle.given else puzzle.rules
        sentences = tuple(rule.sentence for rule in rules)
        section = _format_genre(puzzle), _format_instructions(puzzle), sentences
        numbers_by_section[section].append(number)
    for (heading, instructions, sentences), numbers in numbers_by_section.items():
        noun = "Puzzles" if len(numbers) > 1 else "Puzzle"
        yield {
            "heading": heading,
            "puzzles": f"{noun} {_format_ranges(numbers)}",
            "instructions": instructions,
            "sentences": sentences,
        }


def _format_ranges(numbers: Sequence[int]) -> str:
    """Return the ascending `numbers`, with each run of consecutive ones as a range.

    >>> _format_ranges([1, 2, 3, 7])
    '1–3, 7'
    """
    # A number minus its index is constant within a run.
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _compute_cell_size(figure: _Figure, content_size: _Size, capacity: int) -> float:
    """Return the largest cell size at which `figure` fits on a page of `capacity` boards."""
    (content_width, content_height), (column_count, row_count) = content_size, PAGE_GRIDS[capacity]
    width = (content_width + _GUTTER) / column_count - _GUTTER
    height = (content_height + _GUTTER) / row_count - _GUTTER
    return min(width / figure.width, (height - _HEADING_HEIGHT) / figure.height)


def _choose_capacity(
    figures: list[_Figure], content_size: _Size, max_capacity: int, min_cell_size: float
) -> int:
    """Return the largest capacity of a page whose `figures` have `min_cell_size`, or else 1."""
    for capacity in PAGE_GRIDS:
        sizes = (
            _compute_cell_size(figure, content_size, capacity) for figure in figures[:capacity]
        )
        if capacity <= max_capacity and min(sizes) >= min_cell_size:
            return capacity
    return 1


def _paginate_figures(
    figures: list[_Figure], content_size: _Size, max_capacity: int, min_cell_size: float
) -> list[dict[str, object]]:
    """Return the pages for `figures`, in order, each as full as `min_cell_size` allows."""
    pages: list[dict[str, object]] = []
    while figures:
        capacity = _choose_capacity(figures, content_size, max_capacity, min_cell_size)
        column_count, row_count = PAGE_GRIDS[capacity]
        portrait_size = _compute_cell_size(figures[0], content_size, 1)
        landscape_size = _compute_cell_size(figures[0], content_size[::-1], 1)
        pages.append(
            {
                "column_count": column_count,
                "row_count": row_count,
                "is_landscape": portrait_size < min(min_cell_size, landscape_size),
                "figures": [figure._asdict() for figure in figures[:capacity]],
            }
        )
        figures = figures[capacity:]
    return pages
