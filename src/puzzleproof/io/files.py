"""Read text files, whole or line by line, and report each failure as an `InputError`."""

import io
import os
import re
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

lazy import webencodings

from puzzleproof.core.errors import InputError

MEGABYTE = 1 << 20
MAX_INPUT_BYTES = 64 * MEGABYTE
MAX_LINE_LENGTH = 16_000_000
SNIFF_LENGTH = 20_000
STANDARD_INPUT = "-"
_MAX_STEM_LENGTH = 48
_ENCODING_ERROR = "this is not UTF-8 text, or UTF-16 with a byte-order mark; save it as UTF-8"


def decode_text(data: bytes) -> str:
    """Decode UTF-8, or the encoding that a byte-order mark names, and normalise line ends."""
    try:
        # ASCII has no byte-order mark. Certificates are ASCII, so `check` needs no library here.
        text = data.decode() if data.isascii() else webencodings.decode(data, "utf-8", "strict")[0]
    except UnicodeDecodeError:
        raise InputError(_ENCODING_ERROR) from None
    if "\0" in text:
        raise InputError(_ENCODING_ERROR)
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def read_text(path: str | Path, limit: int = MAX_INPUT_BYTES) -> str:
    """Read and decode a file or standard input of at most `limit` bytes."""
    data = bytearray()
    for chunk in _iter_chunks(path):
        data += chunk
        if len(data) > limit:
            raise InputError(f"the file is past the limit of {limit // MEGABYTE} MB")
    return decode_text(bytes(data))


def iter_lines(path: str) -> Iterator[str]:
    """Yield the lines of a file of any size, without their line ends.

    An undecodable byte is kept for `check_encoding`, so that it invalidates only its own line.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending, line_count = "", 0
    try:
        for text in webencodings.iter_decode(_iter_chunks(path), "utf-8", "surrogateescape")[0]:
            *lines, pending = (pending + newlines.decode(text)).split("\n")
            first_line = lines[0] if lines else pending
            if line_count == 0 and "\0" in first_line:
                raise InputError(_ENCODING_ERROR)
            if len(first_line) > MAX_LINE_LENGTH:
                raise InputError(
                    f"the line is past the limit of {MAX_LINE_LENGTH:,} characters; "
                    "the rest is not read",
                    line_count + 1,
                )
            line_count += len(lines)
            yield from lines
    except UnicodeDecodeError:
        raise InputError(_ENCODING_ERROR) from None
    if pending:
        yield pending


def get_sniff_end(text: str) -> int:
    """Return the index up to which `text` is searched to detect its format.

    Leading comments and blank lines do not count towards the length of that prefix.
    """
    first_content = re.search(r"(?m)^[ \t]*[^#\s]", text)
    return SNIFF_LENGTH + (first_content.start() if first_content else 0)


def check_encoding(text: str) -> None:
    """Reject text from `iter_lines` that holds an undecodable byte."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(_ENCODING_ERROR) from None


def _iter_chunks(path: str | Path) -> Iterator[bytes]:
    target = 0 if path == STANDARD_INPUT else path
    try:
        with open(target, "rb", buffering=0, closefd=target != 0) as file:
            status = os.fstat(file.fileno())
            is_regular = stat.S_ISREG(status.st_mode)
            for chunk in iter(partial(file.read, MEGABYTE // 4), b""):
                # A file that receives this run's output through a pipe would never end.
                if is_regular and file.tell() > status.st_size:
                    raise InputError("the file grew while it was read; the rest is not read")
                yield chunk
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def make_file_stem(name: str) -> str:
    """Return `name` as a file stem that cannot escape its directory. Of a link, use the query.

    >>> make_file_stem("../部屋 1")
    '部屋-1'
    """
    query = name.rpartition("?")[2]
    stem = re.sub(r"[^\w]+", "-", query or name).strip("-")[:_MAX_STEM_LENGTH]
    return stem or "instance"
