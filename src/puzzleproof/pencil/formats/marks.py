"""Convert the marks that an editor stores to the `marks` and `known` fields of an instance."""

from puzzleproof.constraints.layout import DIGIT_SYMBOLS, SHADED, UNKNOWN, WHITE
from puzzleproof.pencil.model.clues import BLACK_CIRCLE
from puzzleproof.pencil.puzzle import Puzzle


def get_printed_literals(puzzle: Puzzle) -> set[int]:
    """Return the literals that the unsolved board shows, which an editor does not store as marks.

    They are the given digits, the given circles, or the borders on the board's boundary.
    """
    layout = puzzle.variable_layout
    if layout.digits:
        return {layout.digits[cell][number - 1] for cell, number in puzzle.numbers.items()}
    if layout.marks.shading == "circle":
        return {
            layout.shaded[cell] if clue == BLACK_CIRCLE else layout.white[cell]
            for cell, clue in puzzle.cell_clues
            if isinstance(clue, str)
        }
    if layout.marks.lines == "borders":
        return {line for line in layout.lines if len(layout.get_literal_cells(line)) == 1}
    return set()


def split_stored_literals(puzzle: Puzzle, literals: set[int]) -> tuple[str | None, tuple[int, ...]]:
    """Return `literals`, with the printed ones, as the `marks` and `known` of an instance.

    `marks` has one character for each position, which cannot say that only some of the position's
    lines are decided. `known` has the literals that `marks` does not express.
    """
    if not literals:
        return None, ()
    layout = puzzle.variable_layout
    literals = literals | get_printed_literals(puzzle)
    symbols = [UNKNOWN] * layout.position_count
    if not layout.marks.lines:
        for literal in literals:
            (cell,) = layout.get_literal_cells(literal)
            if not layout.digits:
                symbols[cell] = SHADED if literal > 0 else WHITE
            elif literal > 0:
                symbols[cell] = DIGIT_SYMBOLS[layout.digits[cell].index(literal)]
    marks = "".join(symbols)
    known = tuple(sorted(literals.difference(layout.parse_literals(marks)), key=abs))
    return (marks if marks.strip(UNKNOWN) else None), known
