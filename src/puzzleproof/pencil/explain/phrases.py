"""Describe literals and premises in the terms that a player uses."""

import re
from collections import defaultdict
from collections.abc import Iterable

from puzzleproof.constraints.layout import RIGHT, VariableLayout, format_cell_name
from puzzleproof.constraints.types import Count, Literals
from puzzleproof.core.text import format_list
from puzzleproof.pencil.explain.deductions import Premise
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle

MAX_LISTED_NAMES = 30


def get_literal_cells(layout: VariableLayout, literals: Iterable[int]) -> Cells:
    """Return the cells of `literals` in row-major order, ignoring auxiliary literals."""
    answer_literals = (literal for literal in literals if abs(literal) <= layout.variable_count)
    return tuple(sorted({*layout.get_literal_cells(literal) for literal in answer_literals}))


def describe_literals(layout: VariableLayout, literals: Literals) -> str:
    """Return one phrase for all `literals`, grouping those that have the same predicate.

    >>> from puzzleproof.constraints.layout import STARS, get_variable_layout
    >>> describe_literals(get_variable_layout(STARS, 3, 1), [-3, 1, -2])
    'r1c1 is a star, and r1c2 and r1c3 are not stars'
    """
    literals_by_predicate: dict[str, list[int]] = defaultdict(list)
    for literal in sorted(literals, key=lambda literal: (literal < 0, abs(literal))):
        # A description has the form "there is a line ..." or "r1c1 is ...".
        tokens = layout.describe_literal(literal).split()
        predicate = " ".join(tokens[:4] if abs(literal) in layout.lines else tokens[2:])
        literals_by_predicate[predicate].append(literal)
    phrases = [_describe_group(layout, *item) for item in literals_by_predicate.items()]
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])}, and {phrases[-1]}"


def _describe_group(layout: VariableLayout, predicate: str, literals: list[int]) -> str:
    if len(literals) == 1:
        return layout.describe_literal(literals[0])
    if abs(literals[0]) in layout.lines:
        descriptions = (_describe_line_location(layout, abs(line)) for line in literals)
        locations = format_list(descriptions, MAX_LISTED_NAMES)
        if literals[0] < 0:  # Negated lines are joined with "or", except in "and 3 more".
            locations = re.sub(r" and (?!\d)", " or ", locations)
        return f"{predicate} {locations}" if layout.is_on_corners else f"{predicate} at {locations}"
    names = (format_cell_name(cell, layout.width) for cell in get_literal_cells(layout, literals))
    plural_predicate = re.sub(r"\ba (\w+)$", r"\1s", predicate)
    return f"{format_list(names, MAX_LISTED_NAMES)} are {plural_predicate}"


def _describe_line_location(layout: VariableLayout, line: int) -> str:
    cells = layout.get_literal_cells(line)
    if not layout.is_on_corners:
        return "-".join(format_cell_name(cell, layout.width) for cell in cells)
    if len(cells) == 1:
        return layout.describe_literal(line).split(maxsplit=4)[-1]  # Drop "there is a line".
    side = "right of" if layout.sides[cells[0]][RIGHT] == line else "below"
    return f"{side} {format_cell_name(cells[0], layout.width)}"


def get_premise_cells(puzzle: Puzzle, premise: Premise) -> Cells:
    """Return the cells to highlight for `premise`: its room, its clue, or its line of cells."""
    origin, clause = premise
    constraint, layout = origin.constraint, puzzle.variable_layout
    if not origin.rule:
        return ()
    if (anchor := constraint.at) is not None:
        return (
            puzzle.rooms[puzzle.room_of[anchor]] if _is_room_anchor(puzzle, anchor) else (anchor,)
        )
    if isinstance(constraint, Count):
        return get_literal_cells(layout, constraint.literals)
    return get_literal_cells(layout, clause or ()) if origin.technique == "span" else ()


def describe_premise(puzzle: Puzzle, premise: Premise) -> str:
    """Return a phrase such as "the 3 at r1c2" or "row 4", or "" if `premise` has no cells."""
    cells, anchor = get_premise_cells(puzzle, premise), premise.origin.constraint.at
    if not cells:
        return ""
    if anchor is None:
        return _describe_cell_range(puzzle, cells)
    cell_name, clue = puzzle.format_cells(cells[:1]), puzzle.clue_cells.get(cells[0])
    is_number = isinstance(clue, int) and clue >= 0
    if _is_room_anchor(puzzle, anchor):
        return f"the {clue} room at {cell_name}" if is_number else f"the room at {cell_name}"
    if clue is None:
        return cell_name
    if is_number:
        return f"the {clue} at {cell_name}"
    return f"the circle at {cell_name}" if isinstance(clue, str) else f"the clue at {cell_name}"


def _is_room_anchor(puzzle: Puzzle, anchor: int) -> bool:
    genre = puzzle.genre
    return genre.has_rooms and (genre.has_room_clues or anchor not in puzzle.clue_cells)


def _describe_cell_range(puzzle: Puzzle, cells: Cells) -> str:
    (top, left), (bottom, right) = divmod(cells[0], puzzle.width), divmod(cells[-1], puzzle.width)
    if top == bottom and len(cells) == puzzle.width:
        return f"row {top + 1}"
    if left == right and len(cells) == puzzle.height:
        return f"column {left + 1}"
    if top == bottom or left == right:
        noun = "line"
    elif puzzle.genre.boxes:
        noun = "box"
    else:
        noun = "cells"
    return f"the {noun} from {puzzle.format_cells(cells[:1])} to {puzzle.format_cells(cells[-1:])}"
