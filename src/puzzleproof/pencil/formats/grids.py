"""Read and write blocks of rows, which every grid format is made of."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress, repeat

from puzzleproof.constraints.layout import DIGIT_SYMBOLS
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value, pluralize
from puzzleproof.pencil.model.board import check_board_size
from puzzleproof.pencil.model.clues import BLANK_CLUE, ROOM_NUMBERS, Clue
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle

MAX_SIZE_DIGITS = 19
"""The longest number in a size or parameter that is passed to `int`."""

_NO_CLUE_SYMBOLS = ".-_–"
_BLOCK_SYMBOLS = ("x", "#")
_HOLE_SYMBOL = "@"
_HOLE_LABELS = frozenset("#@.-")
_HOLES_UNSUPPORTED = "a board with holes is not supported"


class RowReader:
    """A cursor over the non-blank `lines`. Its errors carry the line number.

    The `description` parameter of a method names the text being read, for error messages.
    """

    def __init__(self, lines: Iterable[str], first_line_number: int = 1) -> None:
        numbered_lines = enumerate(lines, first_line_number)
        # The next line is last, so that reading it is a `pop`.
        self._unread_lines = [(number, line) for number, line in numbered_lines if line.strip()]
        self._unread_lines.reverse()
        self.line_number = first_line_number

    def __len__(self) -> int:
        return len(self._unread_lines)

    def peek_tokens(self) -> list[str]:
        """Return the tokens of the next line without consuming it, or none at the end."""
        return self._unread_lines[-1][1].split() if self._unread_lines else []

    def read_tokens(self, description: str) -> list[str]:
        """Consume the next line and return its tokens."""
        if not self._unread_lines:
            raise self.make_error(f"the text ends before {description}")
        self.line_number, line = self._unread_lines.pop()
        return line.split()

    def make_error(self, message: str) -> InputError:
        """Return an error with `message` at the line that was read last."""
        return InputError(message, self.line_number)

    def infer_size(self) -> tuple[int, int]:
        """Return the width and height of the unread rows.

        The width is the most common one, so that the error is reported at the row that differs.
        """
        rows = (line.split() for _, line in self._unread_lines)
        width_counts = Counter(len(row[0]) if len(row) == 1 else len(row) for row in rows)
        width = max(width_counts, key=lambda width: (width_counts[width], width), default=0)
        return self.parse_size(str(len(self)), str(width))

    def read_row(self, width: int, description: str) -> list[str]:
        """Read a row of `width` tokens. Tokens of one character need no spaces between them."""
        row = self.read_tokens(f"the last row of {description}")
        if len(row) == 1 and width > 1:
            row = list(row[0])
        if len(row) != width:
            item_count = pluralize(len(row), "item")
            raise self.make_error(f"a row of {description} has {item_count}, not {width}")
        return row

    def read_block(self, width: int, height: int, description: str) -> list[str]:
        """Read `height` rows of `width` tokens, and return the tokens in row-major order."""
        return [*self.read_row(width, description) for _ in range(height)]

    def read_symbols(
        self, width: int, height: int, description: str, translation: Mapping[str, str]
    ) -> str:
        """Read a block whose tokens are keys of `translation`, and join their values."""
        if not width:  # The rows are blank lines, which this reader skips.
            return ""
        rows = []
        for _ in range(height):
            tokens = self.read_row(width, description)
            try:
                rows.append("".join([translation[token] for token in tokens]))
            except KeyError as error:
                raise self.make_error(
                    f"{format_value(error.args[0])} in {description} "
                    f"is not one of {' '.join(translation)}"
                ) from None
        return "".join(rows)

    def read_clues(self, width: int, height: int, genre: Genre) -> dict[int, Clue]:
        """Read a block of clues in the notation that people type, and return them by cell."""
        empty_symbols = _NO_CLUE_SYMBOLS
        if genre.marks.digits and width < 10:  # On a larger board, 0 may be a hexadecimal digit.
            empty_symbols += "0"
        parse_token = partial(parse_clue_token, genre)
        return self.read_sparse_block(width, height, "the clues", empty_symbols, parse_token)

    def read_sparse_block[T](
        self,
        width: int,
        height: int,
        description: str,
        empty_symbols: str,
        parse_token: Callable[[str], T],
    ) -> dict[int, T]:
        """Read a block, and return `parse_token` of each token not in `empty_symbols`, by cell."""
        values = {}
        # `get(token, token)` is truthy for a non-empty token, and runs no Python code per cell.
        is_filled = dict.fromkeys(empty_symbols, False).get
        for row_start in range(0, width * height, width):
            row = self.read_row(width, description)
            for column in compress(range(width), map(is_filled, row, row, strict=False)):
                try:
                    values[row_start + column] = parse_token(row[column])
                except InputError as error:
                    raise self.make_error(str(error)) from None
        return values

    def read_room_labels(self, width: int, height: int) -> list[str]:
        """Read a room label for each cell.

        Other tools mark a hole with a punctuation label among alphanumeric ones, which is refused.
        """
        labels = self.read_block(width, height, "the rooms")
        punctuation = {label for label in set(labels) if not label.isalnum()}
        if punctuation and punctuation <= _HOLE_LABELS and not punctuation.issuperset(labels):
            raise self.make_error(
                f"the label {format_value(min(punctuation))} marks a hole; {_HOLES_UNSUPPORTED}"
            )
        return labels

    def parse_size(self, height_text: str, width_text: str) -> tuple[int, int]:
        """Return the width and height. The parameters are in the files' order, with rows first."""
        sides = (height_text, width_text)
        if not all(side.isdecimal() and len(side) <= MAX_SIZE_DIGITS for side in sides):
            raise self.make_error(
                f"the size {format_value(height_text)} by {format_value(width_text)} "
                "is not two numbers"
            )
        width, height = int(width_text), int(height_text)
        try:
            check_board_size(width, height)
        except InputError as error:
            raise self.make_error(str(error)) from None
        return width, height

    def check_exhausted(self, description: str) -> None:
        """Raise `InputError` if an unread line follows the part that `description` names."""
        if self._unread_lines:
            text = " ".join(self.read_tokens(description))
            raise self.make_error(f"unexpected text after {description}: {format_value(text)}")


@lru_cache(maxsize=1024)
def parse_clue_token(genre: Genre, token: str) -> Clue:
    """Parse one clue of `genre`.

    A block symbol is the blank clue where a clue occupies its cell, and a black circle where clues
    are circles. In any other genre it marks a hole, which is refused.
    """
    clue_type, symbol = genre.clues, token.lower()
    if clue_type and genre.marks.digits and len(symbol) == 1 and symbol in DIGIT_SYMBOLS:
        return DIGIT_SYMBOLS.index(symbol) + 1
    is_block = symbol in _BLOCK_SYMBOLS and not (clue_type and clue_type.kind == "circles")
    if is_block and clue_type and (clue_type.look == "block" or clue_type.kind == "arrows"):
        return BLANK_CLUE
    if is_block or symbol == _HOLE_SYMBOL:
        expected = clue_type.description if clue_type else f"one that {genre.title} has"
        raise InputError(f"the clue {format_value(token)} is not {expected}; {_HOLES_UNSUPPORTED}")
    if not clue_type:
        raise InputError(f"{genre.title} has no clues, and the board has {format_value(token)}")
    return clue_type.parse_clue(token)


def describe_split_labels(puzzle: Puzzle, labels: Sequence[str]) -> tuple[str, ...]:
    """Return a note if a clued room shares its label with another room.

    Each connected component of a label is a separate room, and a clue applies only to its own.
    """
    room_counts = Counter(labels[room[0]] for room in puzzle.rooms)
    if len(room_counts) == len(puzzle.rooms):
        return ()
    clued_labels = {labels[room.cells[0]] for room in puzzle.numbered}
    split_labels = [format_value(label) for label in sorted(clued_labels) if room_counts[label] > 1]
    if not split_labels:
        return ()
    return (
        f"label {format_list(split_labels)} is on separate patches; "
        "a clue counts for its own patch only",
    )


def format_grid_lines(tokens: Sequence[str], width: int) -> list[str]:
    """Return lines of `width` tokens each, padded so that the columns align."""
    column_width = max(map(len, tokens), default=0)
    padded = list(map(str.ljust, tokens, repeat(column_width)))
    row_starts = range(0, len(padded), max(width, 1))
    return [" ".join(padded[start : start + width]).rstrip() for start in row_starts]


def format_clue_tokens(puzzle: Puzzle, blank_token: str) -> list[str]:
    """Return a token for each cell. `blank_token` is for a `?` clue with no ring or block."""
    tokens = ["."] * puzzle.size
    clue_type = puzzle.genre.clues or ROOM_NUMBERS
    for cell, clue in puzzle.clue_cells.items():
        is_plain_blank = clue == BLANK_CLUE and clue_type.look == "plain"
        tokens[cell] = blank_token if is_plain_blank else clue_type.format_clue(clue)
    return tokens


def format_interior_walls(puzzle: Puzzle) -> tuple[str, str]:
    """Return the walls right of and below the cells as strings of 0 and 1, without the boundary."""
    right_walls = bytearray(puzzle.wall_right)
    del right_walls[puzzle.width - 1 :: puzzle.width]
    below_walls = puzzle.wall_below[: -puzzle.width]
    return "".join(map(str, right_walls)), "".join(map(str, below_walls))
