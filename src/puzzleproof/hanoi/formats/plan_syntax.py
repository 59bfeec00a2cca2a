"""Parse a plan's text into moves as they are written, before discs and pegs are interpreted."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value, pluralize
from puzzleproof.hanoi.game import PEG_LETTERS, Game
from puzzleproof.io.claims import find_claim, is_claim_name
from puzzleproof.io.delimited import (
    CODE_FENCE,
    SEPARATORS,
    check_spreadsheet_errors,
    split_cells,
)
from puzzleproof.io.json_keys import reject_duplicate_keys

MAX_TITLE_LINES = 5
PEG_NAMES = frozendict(
    {
        name: meaning
        for meaning, names in {
            "source": "SOURCE SRC START ORIGIN",
            "auxiliary": "AUXILIARY AUX HELPER SPARE TEMP TEMPORARY INTERMEDIATE BUFFER",
            "destination": "DESTINATION DEST DST TARGET GOAL END",
            "left": "LEFT FIRST",
            "middle": "MIDDLE CENTER CENTRE SECOND",
            "right": "RIGHT THIRD",
        }.items()
        for name in names.split()
    }
)

# A negative number, a fraction and any unlisted symbol become tokens, so that no move matches.
_TOKEN = re.compile(r"(?<![\w>-])-\d|[A-Z]+|\d+\.\d+|[0-9]+|[^\s\[\](){}'\",;:.=>→|*`-]")
_WHOLE_FLOAT = re.compile(r"(?<![\d.])(\d+)\.0+(?!\d)")
_DECIMAL_COMMA = re.compile(r"(\d+),0+$")
_IGNORED_WORDS = re.compile(
    r"MOV(E|ES|ED|ING)|TRANSFER(RED|RING)?|SHIFT(ED|ING)?|TAKE|PUT|PLACE|BRING|CARRY|RELOCATE|SLIDE"
    r"|PEG|ROD|TOWER|POLE|STACK|POST|PIN|SPINDLE|NEEDLE|STICK|PILLAR|PILE|COLUMN"
    r"|THE|TOP|PLAN|SOLUTION"
)
_SYNONYMS = frozendict(DISK="DISC", RING="DISC", PLATE="DISC", PIECE="DISC", ONTO="TO")
_PEG_NAME = "|".join(PEG_NAMES)
# Where pegs are letters or numbers, some of their names are keys or column names.
_FROM, _TO = "(?:FROM|SOURCE|SRC)", "(?:TO|TARGET|DESTINATION|DEST|DST)"
_MOVE = re.compile(
    rf"(?:STEP \d+ |(?P<number>\d{{1,9}}) )?(?:(?:DISC )?(?P<disc>\d{{1,9}}) |DISC (?={_FROM} ))?"
    rf"(?:{_FROM} )??(?:(?P<letters>[A-Z] ?(?:{_TO} )?[A-Z])|(?P<digits>\d\d? (?:{_TO} )?\d\d?)"
    rf"|(?P<names>(?:{_PEG_NAME}) (?:TO )?(?:{_PEG_NAME})))"
)
_HEADING = re.compile("(STEP )?(DISC )?FROM TO")
_COUNT = re.compile(r"(?:(?:TOTAL|MINIMUM|OPTIMAL|NUMBER|OF|STEPS|REQUIRED) )*(\d{1,9})(?: STEPS)?")
_NUMBER_SIGN = re.compile(
    r"#(?=\d)|(?<=[A-Za-z]{3}) ?#(?=[\t,;])|(?<=[A-Za-z]{3}) ?# (?=\d+\b(?! *[a-z]{2}))"
)
_TRAILING_MOVE_NUMBER = re.compile(r"(?<=\b[A-Za-z0-9])\s+#\d+\s*$")
_LEADING_NUMBER_SIGN = re.compile(r"\s*#\d")
_PEG_PAIR = re.compile(rf"\b([A-Z0-9]|{_PEG_NAME})\b.*\b([A-Z0-9]|{_PEG_NAME})\b")
_DISC_COLUMN = "(DISC( NO| NUMBER| _ ID| ID| SIZE)?|SIZE)"
_IGNORED_COLUMN = re.compile("(STEP|TURN)? ?(NO|NUMBER)?|INDEX|NOTES?|COMMENTS?")
_TITLE_QUANTITY = re.compile(
    r"(?P<count>\d{1,9})[ -]?(?P<noun>dis[ck]|peg|rod|move|step)s?\b"
    r"|\b(?P<label>dis[ck]|peg|rod|move|step)s ?[:=] ?(?P<value>\d{1,9})",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\d{1,4}([./-])\d{1,2}\1\d{1,4}|\d\d?:\d\d(:\d\d)?")


class WrittenMove(NamedTuple):
    """One move as it is written. `number` precedes it, and may be its step or its disc.

    `is_label` is true if a colon, a period or a parenthesis follows the first number.
    Each of the `pegs` is a capital letter, a number, or a value of `PEG_NAMES`.
    """

    line: int
    number: int | None
    is_label: bool
    disc: int | None
    pegs: tuple[str, str]


class ParsedPlan(NamedTuple):
    """The moves of a text, and the lines above them that were read as titles."""

    moves: list[WrittenMove]
    titles: list[str]


class _Columns(NamedTuple):
    """A table's separator and width, and the indices of its disc (if any), source and target."""

    separator: str
    width: int
    indices: list[int]


def parse_plan(text: str, game: Game, first_line: int) -> ParsedPlan:
    """Parse every line of `text` as moves, a count, a header or a title, or raise `InputError`."""
    moves: list[WrittenMove] = []
    titles: list[tuple[int, str]] = []
    text, stated_counts = _extract_json_plan(text, game, first_line)
    counts = [(first_line, count) for count in stated_counts]
    lines = list(_iter_lines(text, first_line))
    columns = None
    for index, (line_number, line) in enumerate(lines):
        if not moves and (header := _parse_header(lines, index)):
            columns = header
            continue
        if columns:
            line = _select_columns(line, line_number, columns)
        elif not moves and len(titles) < MAX_TITLE_LINES and _is_title(line, game):
            titles.append((line_number, line.strip(' \t,;"')))
            counts += [
                (line_number, count)
                for count in _read_stated_counts(line, "title", line_number, game)
            ]
            continue
        for part in _split_moves(line):
            tokens = _tokenize(part)
            if not tokens or _HEADING.fullmatch(tokens):
                continue
            if match := _MOVE.fullmatch(tokens):
                moves.append(_make_move(match, part, line_number))
            elif match := _COUNT.fullmatch(tokens):
                counts.append((line_number, int(match[1])))
            else:
                raise _make_syntax_error(part, line_number)
    _check_number_signs(text.split("\n"), first_line, moves)
    if titles and not moves:
        raise _make_syntax_error(titles[0][1], titles[0][0])
    for line_number, count in counts:
        if count != len(moves):
            raise InputError(
                f"this line counts {count:,}, and the plan has {pluralize(len(moves), 'move')}",
                line_number,
            )
    return ParsedPlan(moves, [title for _, title in titles])


def _extract_json_plan(text: str, game: Game, line_number: int) -> tuple[str, list[int]]:
    """Return the list of moves of a JSON record, and the numbers of moves that it states.

    Any other `text` is returned unchanged.
    """
    if not text.lstrip().startswith("{"):
        return text, []
    try:
        record = json.loads(text, object_pairs_hook=reject_duplicate_keys)
    except json.JSONDecodeError, RecursionError:
        return text, []
    except ValueError as error:
        raise InputError(str(error)) from None
    plans = [record[key] for key in ("plan", "moves") if isinstance(record.get(key), list)]
    if not plans:
        raise InputError("this JSON has no list of moves under 'plan' or 'moves'")
    if plans[0] != plans[-1]:
        raise InputError("this JSON has different lists under 'plan' and 'moves'")
    is_result = "status" in record and "message" in record  # As `hanoi --json` prints.
    counts = []
    for key, value in record.items():
        if not is_result and value is not None and is_claim_name(key):
            raise InputError(f"the key {format_value(key)} would not be read", line_number)
        if not isinstance(value, int | float | str):
            continue
        field = _WHOLE_FLOAT.sub(r"\1", f"{key}: {value}")
        if _TITLE_QUANTITY.fullmatch(field):
            counts += _read_stated_counts(field, "JSON", line_number, game)
    return json.dumps(plans[0], ensure_ascii=False), counts


def _iter_lines(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield each numbered line without its comment. A bracketed move is joined into one line."""

    def join_lines(match: re.Match[str]) -> str:
        return match[0].replace("\n", " ") + "\n" * match[0].count("\n")

    lines = [
        _strip_comment(line, number) for number, line in enumerate(text.split("\n"), first_line)
    ]
    joined = re.sub(r"[\[({][^\[\](){}]*[\])}]", join_lines, "\n".join(lines))
    return enumerate(joined.split("\n"), first_line)


def _strip_comment(line: str, line_number: int) -> str:
    """Return `line` without its comment, or "" for a code fence.

    A `#` before a number is a number sign, and one inside an unfinished move is an error.
    """
    if "#" not in line:
        return "" if CODE_FENCE.fullmatch(line) else line
    check_spreadsheet_errors(line, line_number)
    content, _, comment = _NUMBER_SIGN.sub(" ", _TRAILING_MOVE_NUMBER.sub("", line)).partition("#")
    last_part = re.split(r"[,;\t]", content)[-1]
    is_unfinished_move = re.search(r"[A-Za-z]\s*$", last_part) and not _tokenize(last_part)
    if is_unfinished_move and _PEG_PAIR.search(comment[:200].upper()):
        raise _make_syntax_error(line.strip(), line_number)
    return content


def _check_number_signs(lines: list[str], first_line: int, moves: list[WrittenMove]) -> None:
    """Raise `InputError` if only some moves start like `#1 B C`, since those may be comments."""
    numbered = [move for move in moves if _LEADING_NUMBER_SIGN.match(lines[move.line - first_line])]
    if 0 < len(numbered) < len(moves):
        raise InputError(
            "this line may be a move or a comment; remove its '#', or put a space after it",
            numbered[0].line,
        )


def _parse_header(lines: list[tuple[int, str]], index: int) -> _Columns | None:
    """Return the columns if the line at `index` names a source and a target, in any order."""
    line_number, line = lines[index]
    if re.search(r"[\[({]", line):
        return None
    for separator in SEPARATORS:
        cells = split_cells(line, separator)
        names = [_tokenize(cell) for cell in cells]
        discs, sources, targets = (
            [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]
            for pattern in (_DISC_COLUMN, _FROM, _TO)
        )
        if len(discs) > 1 or not len(sources) == len(targets) == 1:
            continue
        # `source,target` is a move if the pegs of the plan have names.
        next_line = next((text for _, text in islice(lines, index + 1, None) if text.strip()), "")
        can_be_move = not discs and names[sources[0]] in PEG_NAMES
        if can_be_move and (not next_line or PEG_NAMES.keys() & _tokenize(next_line).split()):
            return None
        indices = discs + sources + targets
        for column, name in enumerate(cells):
            # Without a disc column, any unknown column may be the one that holds the discs.
            can_hold_discs = not (discs or _IGNORED_COLUMN.fullmatch(names[column]))
            if column not in indices and (can_hold_discs or is_claim_name(name)):
                raise InputError(
                    f"the column {format_value(name)} would not be read; the columns of a plan are "
                    "'disc', 'from' and 'to'",
                    line_number,
                )
        return _Columns(separator, len(names), indices)
    return None


def _select_columns(line: str, line_number: int, columns: _Columns) -> str:
    """Return the move in a table's row. A count, or a line with a single cell, is kept."""
    cells = split_cells(line, columns.separator)
    if sum(map(bool, cells)) <= 1 or _COUNT.fullmatch(_tokenize(line)):
        return line
    if len(cells) <= max(columns.indices) or any(cells[columns.width :]):
        raise InputError(
            f"the row has {len(cells)} columns, and the header {columns.width}", line_number
        )
    fields = [_DECIMAL_COMMA.sub(r"\1", cells[index]) for index in columns.indices]
    if "" in fields:
        raise InputError("the row has an empty cell for its disc or one of its pegs", line_number)
    return " ".join(fields)


def _tokenize(text: str) -> str:
    """Return the tokens that carry meaning, in capitals and separated by spaces."""
    return _tokenize_short(text) if len(text) < 100 else _tokenize_uncached(text)


def _tokenize_uncached(text: str) -> str:
    tokens = _TOKEN.findall((_WHOLE_FLOAT.sub(r"\1", text) if "." in text else text).upper())
    return " ".join(
        _SYNONYMS.get(token, token) for token in tokens if not _IGNORED_WORDS.fullmatch(token)
    )


_tokenize_short = lru_cache(maxsize=4096)(_tokenize_uncached)  # A long plan repeats a few moves.


def _split_moves(line: str) -> Iterator[str]:
    for item in re.split(r"(?<=[\])}])[\s,;]*(?=[\[({])", line):
        yield from _split_row(item, ";,")


def _split_row(row: str, separators: str) -> list[str]:
    """Split `row` where a separator stands between moves, and not between the fields of one."""
    if not separators:
        return [row.strip()]
    separator, others = separators[0], separators[1:]
    if separator not in row:
        return _split_row(row, others)
    cells = [cell for cell in split_cells(row, separator) if _tokenize(cell)]
    parts = [part for cell in cells for part in _split_row(cell, others)]
    is_move = [bool(_MOVE.fullmatch(_tokenize(part))) for part in parts]
    if all(is_move):
        return parts
    fields = " ".join(
        match[1] if (match := _DECIMAL_COMMA.fullmatch(cell)) else cell for cell in cells
    )
    if _MOVE.fullmatch(_tokenize(fields)):
        return [fields]
    return parts if any(is_move) else [row.strip()]


def _make_move(match: re.Match[str], part: str, line_number: int) -> WrittenMove:
    number, disc = (int(digits) if digits else None for digits in match.group("number", "disc"))
    if match["names"]:
        pegs = [PEG_NAMES.get(name, name) for name in match["names"].split()]
    else:
        pegs = match["digits"].split() if match["digits"] else list(match["letters"])
    is_label = bool(re.match(r"\D*\d+\s*[:.)]", _WHOLE_FLOAT.sub(r"\1", part)))
    return WrittenMove(line_number, number, is_label, disc, (pegs[0], pegs[-1]))


def _is_title(line: str, game: Game) -> bool:
    """Return whether `line` has a word, and nothing that could describe a move in other words."""
    if _COUNT.fullmatch(_tokenize(line)) or find_claim(line) or re.search(r"[>→<←]", line):
        return False
    text = _DATE_OR_TIME.sub(" ", _TITLE_QUANTITY.sub(" ", line))
    text = re.sub(r"^\W*A (?=[a-z]{2})|'s\b| a (?=[a-z]{3})", " ", text)
    tokens = _tokenize(text).split()
    letters = PEG_LETTERS[: game.pegs]
    move_tokens = {"FROM", "TO", "ON", "DISC", "DISCS", "DISKS", *PEG_NAMES, *letters}
    move_tokens |= {source + target for source in letters for target in letters}
    has_word = bool(_tokenize(line)) and bool(re.search(r"[^\W\d_]{3}", line))
    has_small_number = any(token.isdecimal() and len(token) < 4 for token in tokens)
    return has_word and move_tokens.isdisjoint(tokens) and not has_small_number


def _read_stated_counts(text: str, description: str, line_number: int, game: Game) -> list[int]:
    """Return the numbers of moves that `text` states. One about another game is an error."""
    move_counts = []
    for match in _TITLE_QUANTITY.finditer(text):
        count = int(match["count"] or match["value"])
        noun = (match["noun"] or match["label"]).lower()
        actual_count = game.pegs if noun in ("peg", "rod") else game.discs
        if noun in ("move", "step"):
            move_counts.append(count)
        elif count != actual_count:
            raise InputError(
                f"the {description} says {pluralize(count, noun)}, "
                f"and the game has {actual_count:,}",
                line_number,
            )
    return move_counts


def _make_syntax_error(text: str, line_number: int) -> InputError:
    return InputError(
        f"{format_value(text)} is not a move such as '1 A C'; start a comment with '# '",
        line_number,
    )
