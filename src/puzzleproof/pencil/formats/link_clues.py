"""Decode and encode the clues of a puzz.link link.

A codec converts between text and entries. There is one entry for each cell or room, and it is None
where there is no clue.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value, pluralize
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, BLANK_CLUE, WHITE_CIRCLE, Arrow, Clue

type Entries = Sequence[Clue | None]

BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"
CIRCLES = (None, WHITE_CIRCLE, BLACK_CIRCLE)
"""The circle for each of a link's codes."""
DIRECTIONS = (None, 0, 2, 3, 1)
"""`Arrow.way` for each of a link's direction codes: none, up, down, left, right."""

# For each prefix of a long number: the count of hex digits after it, and the offset to add.
_LONG_NUMBER_FORMATS = frozendict(
    {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "*": (4, 12240), "$": (5, 77776)}
)
_MAX_TOKEN_LENGTH = 6
# For two, three and four runs: the code in which every run is `?`, and the base in which the run
# lengths are the digits that are added to that code.
_RUN_CODES = frozendict({2: (360, 6), 3: (396, 4), 4: (460, 2)})
# An encoder writes this for an empty entry, and `encode_clues` then run-length encodes it.
_GAP_PLACEHOLDER = "\0"


class _ClueCodec(NamedTuple):
    """One of puzz.link's clue encodings.

    `token_pattern` matches what `decode_token` accepts. The character at index `n` of
    `gap_symbols` stands for `n + 1` empty entries. The last token may cover up to `max_padding`
    empty entries past the end of the board. A number above `max_number` has no encoding.
    """

    token_pattern: str
    decode_token: Callable[[str], Entries]
    encode_entries: Callable[[Entries], str]
    gap_symbols: str = BASE_36[16:]
    max_padding: int = 0
    max_number: int | None = None


def _make_entry_encoder(encode_clue: Callable[[Any], str]) -> Callable[[Entries], str]:
    """Return an encoder that applies `encode_clue` to each non-empty entry."""
    return lambda entries: "".join(
        _GAP_PLACEHOLDER if clue is None else encode_clue(clue) for clue in entries
    )


def _decode_number(token: str) -> Entries:
    if token[0] in _LONG_NUMBER_FORMATS:
        _, offset = _LONG_NUMBER_FORMATS[token[0]]
        return [int(token[1:], 16) + offset]
    return [BLANK_CLUE if token == "." else int(token, 16)]


def _encode_number(clue: int) -> str:
    if clue < 16:
        return "." if clue == BLANK_CLUE else f"{clue:x}"
    return next(
        f"{prefix}{clue - offset:0{digit_count}x}"
        for prefix, (digit_count, offset) in _LONG_NUMBER_FORMATS.items()
        if clue - offset < 16**digit_count
    )


def _decode_small_number(token: str) -> Entries:
    """Decode the hex digit `clue + 5 * gap_length`: a clue up to 4, then up to two empty cells."""
    gap_length, clue = (0, BLANK_CLUE) if token == "." else divmod(int(token, 16), 5)
    return [clue, *[None] * gap_length]


def _encode_small_numbers(entries: Entries) -> str:
    def merge_gap(match: re.Match[str]) -> str:
        # As in pzprjs, the positions past the end of the board count as empty.
        gap_length = 2 if match.end() == len(match.string) else len(match[2])
        return f"{int(match[1]) + 5 * gap_length:x}"

    text = _make_entry_encoder(_encode_number)(entries)
    return re.sub(rf"(\d)({_GAP_PLACEHOLDER}{{0,2}})", merge_gap, text)


def _decode_base_36(token: str) -> Entries:
    return [BLANK_CLUE if token in "@%" else int(token.lstrip("-"), 36)]


def _encode_base_36(clue: int) -> str:
    if clue == BLANK_CLUE:
        return "@"
    return BASE_36[clue] if clue < 36 else f"-{BASE_36[clue // 36]}{BASE_36[clue % 36]}"


def _decode_circles(token: str) -> Entries:
    """Decode a base-27 digit, whose three base-3 digits are the circle codes of three cells."""
    return [CIRCLES[int(token, 27) // weight % 3] for weight in (9, 3, 1)]


def _encode_circles(entries: Entries) -> str:
    digits = "".join(str(CIRCLES.index(clue)) for clue in entries)
    return "".join(
        BASE_36[int(digits[start : start + 3].ljust(3, "0"), 3)]
        for start in range(0, len(digits), 3)
    )


def _decode_arrow(token: str) -> Entries:
    """Decode a direction code and a hex number.

    The code is increased by 5 before two digits, and has the prefix '-' before three.
    """
    if token in ("+", "0."):
        return [BLANK_CLUE]
    token = token.lstrip("-")
    direction, digits = DIRECTIONS[int(token[0]) % 5], token[1:]
    number = BLANK_CLUE if digits == "." else int(digits, 16)
    if direction is None:
        raise InputError(f"the link has the number {number} with no arrow")
    return [Arrow(direction, number)]


def _encode_arrow(clue: Arrow | int) -> str:
    if not isinstance(clue, Arrow):
        return "0."
    code, number = DIRECTIONS.index(clue.way), clue.number
    if number < 16:
        return f"{code}{_encode_number(number)}"
    if number >= 16**3:
        raise InputError(f"a link cannot hold an arrow of {number:,}")
    return f"{code + 5}{number:02x}" if number < 16**2 else f"-{code}{number:03x}"


def _decode_runs(token: str) -> Entries:
    """Decode a Tapa clue: one digit for a single run, or a base-36 code of `_RUN_CODES`."""
    if token == "9":
        return [(1, 1, 1, 1)]
    if len(token) == 1:
        return [(BLANK_CLUE if token == "." else int(token),)]
    for run_count, (first_code, base) in _RUN_CODES.items():
        offset = int(token, 36) - first_code
        if offset < base**run_count:
            digits = (offset // base**power % base for power in range(run_count))
            return [tuple(sorted(BLANK_CLUE if digit == 0 else digit for digit in digits))]
    raise InputError(f"the link has the unknown clue {format_value(token)}")


def _encode_runs(clue: tuple[int, ...]) -> str:
    if clue == (1, 1, 1, 1):
        return "9"
    if len(clue) == 1:
        return _encode_number(clue[0])
    first_code, base = _RUN_CODES[len(clue)]
    if max(clue) >= base:
        raise InputError(
            f"a link cannot hold runs that do not fit around a cell: "
            f"a clue of {len(clue)} runs has one of length {max(clue)}"
        )
    digits = (0 if run == BLANK_CLUE else run for run in reversed(clue))
    code = first_code + sum(digit * base**power for power, digit in enumerate(digits))
    return BASE_36[code // 36] + BASE_36[code % 36]


_HEX = "[0-9a-f]"
_LONG_NUMBER_PATTERN = "|".join(
    f"[{prefix}]{_HEX}{{{digit_count}}}"
    for prefix, (digit_count, _) in _LONG_NUMBER_FORMATS.items()
)
# The keys are the values of `Clues.spelling`.
_CODECS = frozendict(
    {
        "number16": _ClueCodec(
            f"[0-9a-f.]|{_LONG_NUMBER_PATTERN}", _decode_number, _make_entry_encoder(_encode_number)
        ),
        "4cell": _ClueCodec(
            "[0-9a-e.]", _decode_small_number, _encode_small_numbers, max_padding=2, max_number=4
        ),
        "base36": _ClueCodec(
            "[0-9a-z@%]|-[0-9a-z]{2}",
            _decode_base_36,
            _make_entry_encoder(_encode_base_36),
            gap_symbols=".",
            max_number=36**2 - 1,
        ),
        "circles": _ClueCodec(
            "[0-9a-q]", _decode_circles, _encode_circles, gap_symbols="", max_padding=2
        ),
        "arrows": _ClueCodec(
            rf"\+|[0-4][0-9a-f.]|[5-9]{_HEX}{{2}}|-[0-4]{_HEX}{{3}}",
            _decode_arrow,
            _make_entry_encoder(_encode_arrow),
            gap_symbols=BASE_36[10:],
        ),
        "tapa": _ClueCodec("[0-9.]|[a-f][0-9a-z]", _decode_runs, _make_entry_encoder(_encode_runs)),
    }
)


def make_character_error(character: str, section: str) -> InputError:
    """Return the error for an invalid `character` in a link's `section`: "walls" or "clues"."""
    hint = "; links are in lower case" if character.isupper() else ""
    return InputError(f"the link has the unknown character {character!r} among its {section}{hint}")


@lru_cache(maxsize=16)
def _get_token_decoder(codec_name: str) -> Callable[[str], Entries]:
    """Return a cached decoder for any token of the codec, including a gap or an invalid one."""
    codec = _CODECS[codec_name]

    @lru_cache(maxsize=4096)
    def decode_token(token: str) -> Entries:
        if token in codec.gap_symbols:
            return [None] * (codec.gap_symbols.index(token) + 1)
        if re.fullmatch(codec.token_pattern, token):
            return codec.decode_token(token)
        completions = (token + "0" * digit_count for digit_count in range(1, _MAX_TOKEN_LENGTH))
        if any(re.fullmatch(codec.token_pattern, completion) for completion in completions):
            raise InputError(f"the link is cut off: {token!r} needs digits after it")
        raise make_character_error(token, "clues")

    return decode_token


def decode_clues(text: str, codec_name: str, entry_count: int, entry_noun: str) -> Entries:
    """Decode `text` into exactly `entry_count` entries. `entry_noun` is "cell" or "room".

    Too few or too many entries are an error, since a lost clue could change the verdict.

    >>> decode_clues("g1-10", "number16", 3, "cell")
    [None, 1, 16]
    """
    codec, decode_token = _CODECS[codec_name], _get_token_decoder(codec_name)
    # One token more than `entry_count` is enough to detect a surplus in an arbitrarily long text.
    max_length = _MAX_TOKEN_LENGTH * (entry_count + 1)
    tokens = re.findall(f"(?s){codec.token_pattern}|.", text[:max_length])
    entries = list(chain.from_iterable(map(decode_token, tokens)))
    surplus = len(entries) - entry_count
    if surplus < 0:
        hint = "; chat programs drop a link's final '.'" if surplus == -1 else ""
        raise InputError(
            f"the link is cut off: it covers {len(entries)} of {entry_count} {entry_noun}s{hint}"
        )
    # A surplus is valid only as the empty padding of a last token that starts on the board.
    if surplus and (
        surplus > codec.max_padding
        or tokens[-1] in codec.gap_symbols
        or surplus >= len(decode_token(tokens[-1]))
        or any(entry is not None for entry in entries[entry_count:])
    ):
        hint = "; its final '.' may be a full stop" if text.endswith(".") else ""
        raise InputError(
            f"the link has more clue entries than its {pluralize(entry_count, entry_noun)}{hint}"
        )
    return entries[:entry_count]


def encode_clues(entries: Entries, codec_name: str) -> str:
    """Return the text that `decode_clues` decodes into `entries`."""
    codec = _CODECS[codec_name]
    gap_pattern = f"{_GAP_PLACEHOLDER}{{1,{max(len(codec.gap_symbols), 1)}}}"
    if codec.max_number is not None:
        largest = max((entry for entry in entries if isinstance(entry, int)), default=0)
        if largest > codec.max_number:
            raise InputError(
                f"a link cannot hold the clue {largest:,}; this genre's links hold numbers up to "
                f"{codec.max_number:,}"
            )
    text = codec.encode_entries(entries)
    return re.sub(gap_pattern, lambda gap: codec.gap_symbols[len(gap[0]) - 1], text)
