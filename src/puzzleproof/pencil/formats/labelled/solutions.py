"""Read a solution in the notation of puzzlekit and janko.at, which has one token per cell."""

from itertools import batched, compress, permutations

from puzzleproof.constraints.layout import LINE_SYMBOLS, SHADED, SHADING, WHITE, VariableLayout
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.pencil.answers import read_answer
from puzzleproof.pencil.formats.grids import RowReader
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.rules.shading import forbid_shaded_clues

_MARKED, _EMPTY = "x", "-"
_TO_SHADING = str.maketrans(_MARKED + _EMPTY, SHADED + WHITE)
_INVERT_SHADING = str.maketrans(SHADED + WHITE, WHITE + SHADED)
# A cell's line is given by the compass directions in which it leaves the cell, in any order.
_LINE_SYMBOL_BY_DIRECTIONS = {
    "".join(directions): symbol
    for symbol, has_lines in LINE_SYMBOLS.items()
    for directions in permutations(compress("nesw", has_lines))
}
# German files write "o" (Ost) for east. A lone "o" is a circle or a lamp.
_LINE_SYMBOL_BY_DIRECTIONS |= {
    directions.replace("e", "o"): symbol
    for directions, symbol in _LINE_SYMBOL_BY_DIRECTIONS.items()
    if len(directions) > 1
}
_TETROMINO_LETTERS = frozenset("lits")
_SIDE_BITS = (8, 1, 2, 4)
"""The bits of a cell's token for a line on its top, right, bottom and left side."""


def read_solution(reader: RowReader, puzzle: Puzzle) -> str:
    """Read the next block of `reader`, and return it as an answer in the genre's own symbols."""
    layout = puzzle.variable_layout
    tokens = reader.read_block(puzzle.width, puzzle.height, "the answer")
    try:
        if layout.marks.lines == "borders":
            return _parse_region_labels(layout, tokens, exterior_label=None)
        tokens = list(map(str.lower, tokens))
        if not layout.is_on_corners:
            return _parse_cell_marks(puzzle, tokens)
        if set(tokens) <= {_MARKED, _EMPTY}:  # The marked cells are those inside the loop.
            return _parse_region_labels(layout, tokens, exterior_label=_EMPTY)
        return _parse_side_bits(layout, tokens)
    except InputError as error:
        raise reader.make_error(str(error)) from None


def _parse_cell_marks(puzzle: Puzzle, tokens: list[str]) -> str:
    """Return the answer for `tokens` that are shading, symbols, digits or lines through cells."""
    marks = puzzle.variable_layout.marks
    has_white_clues = forbid_shaded_clues in puzzle.genre.rules
    if marks.lines:
        tokens = [_LINE_SYMBOL_BY_DIRECTIONS.get(token, token) for token in tokens]
    if any(rule.name == "tetrominoes" for rule in puzzle.rules):
        tokens = [_MARKED if token in _TETROMINO_LETTERS else token for token in tokens]
    if marks != SHADING and has_white_clues:
        # In a solution with lamps or lines, a clue cell is marked or repeats its number.
        for cell, _ in puzzle.cell_clues:
            if tokens[cell] == _MARKED or tokens[cell][0].isdecimal():
                tokens[cell] = _EMPTY
    if marks.shading and set(tokens) <= {_MARKED, _EMPTY}:
        answer = "".join(tokens).translate(_TO_SHADING)
    else:
        answer = read_answer(puzzle, list(map(list, batched(tokens, puzzle.width, strict=True))))
    # Cave's solutions mark the region that contains the clues, which is white in our convention.
    is_inverted = (
        marks == SHADING
        and has_white_clues
        and bool(puzzle.cell_clues)
        and all(answer[cell] == SHADED for cell, _ in puzzle.cell_clues)
    )
    return answer.translate(_INVERT_SHADING) if is_inverted else answer


def _parse_region_labels(
    layout: VariableLayout, labels: list[str], exterior_label: str | None
) -> str:
    """Return the answer with a line between every two adjacent cells whose `labels` differ.

    A line on the boundary has one cell, which is compared with `exterior_label`.
    """
    drawn_lines = set()
    for line in layout.lines:
        cells = layout.get_literal_cells(line)
        other_label = labels[cells[1]] if len(cells) > 1 else exterior_label
        if labels[cells[0]] != other_label:
            drawn_lines.add(line)
    return layout.format_answer(drawn_lines)


def _parse_side_bits(layout: VariableLayout, tokens: list[str]) -> str:
    """Return the answer for `tokens` that are each a sum of `_SIDE_BITS`, or '-' for 0."""
    literals = set()
    for token, sides in zip(tokens, layout.sides, strict=True):
        if token != _EMPTY and not (token.isdecimal() and len(token) < 3 and int(token) < 16):
            raise InputError(f"{format_value(token)} in the answer is not '-' or a number up to 15")
        bits = 0 if token == _EMPTY else int(token)
        literals |= {
            line if bits & bit else -line for line, bit in zip(sides, _SIDE_BITS, strict=True)
        }
    for line in layout.lines:
        if line in literals and -line in literals:
            raise InputError(
                f"two cells of the answer disagree on whether {layout.describe_literal(line)}"
            )
    return layout.format_answer(literals)
