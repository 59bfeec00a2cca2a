"""Extract links from a line of text, and read puzz.link, pzprv3 and Penpa+ links."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from puzzleproof.core.errors import InputError
from puzzleproof.pencil.formats.puzzlink import read_link_body
from puzzleproof.pencil.formats.pzprv3 import HEADER as PZPRV3_HEADER
from puzzleproof.pencil.instance import PuzzleInstance
lazy from puzzleproof.pencil.formats.penpa.link import read_penpa_link
lazy from puzzleproof.pencil.formats.pzprv3.file import read_pzprv3

_MARKDOWN_LINK = re.compile(r"\[([^][]{0,2000})\]\(")
# Between the escaped quotes (%22) of a pzprv3 file in a link, an author's name may have ' ( and ).
_TOKEN = re.compile(r"(?:[^\s<>\"'`()\[\]|,;%\u201c\u201d\u2018\u2019]+|%22[^\s<>\"|,;]*%22|%)+")
# A browser does not escape the commas of arrow and run clues in a pzprv3 file inside a link.
_COMMA_IN_CLUE = re.compile(r"(?<=[\d-]),(?=[\d-])")
_PENPA_PAYLOAD_PREFIX = re.compile(r"[?#&]p=")
_PUZZLE_LINK = re.compile(
    r"(^|[?&])((heyawa(ke|cky)\w{0,5}|pzprv3(\.1)?)(/|%2f)|[a-z][\w-]{0,30}/(\w{1,9}/)?\d+/\d)"
    r"|\?\w{1,30}/|[?#&]p=",
    re.IGNORECASE,
)


@lru_cache(maxsize=16)  # The table reader tests each link of a row several times.
def is_puzzle_link(token: str) -> bool:
    """Return whether `token` looks like a puzzle link. It may still fail to parse."""
    return bool(_PUZZLE_LINK.search(token))


@lru_cache(maxsize=2)
def extract_links(line: str) -> tuple[list[str], str]:
    """Return the links in `line`, and the text around them.

    >>> extract_links("- [Easy one](https://puzz.link/p?heyawake/1/1/1)")
    (['https://puzz.link/p?heyawake/1/1/1'], 'Easy one')
    """
    prefix, header, file_text = line.partition("pzprv3")
    if header:
        line = prefix + header + _COMMA_IN_CLUE.sub("%2C", file_text)
    labels = _MARKDOWN_LINK.findall(line)
    tokens = _TOKEN.findall(_MARKDOWN_LINK.sub(" ", line) if labels else line)
    links = list(filter(is_puzzle_link, tokens))
    if not links:
        # Beside a puzzle link, another URL is its source. Alone, it may be a shortened puzzle link.
        links = [token for token in tokens if "://" in token]
    other_tokens = [token for token in tokens if token not in links and "://" not in token]
    return links, " ".join(other_tokens + labels).strip("-*: ")


def read_link(link: str, genre: str | None = None) -> PuzzleInstance:
    """Return the instance in a `link` of any format. Only a Penpa+ link may need `genre`."""
    if payload_prefix := _PENPA_PAYLOAD_PREFIX.search(link):
        payload = link[payload_prefix.end() :]
        if not re.match(r"https?(:|%3A)|heyawa\w+/", payload):
            return read_penpa_link(link, re.split("[&#]", payload)[0], genre)
        # Penpa+ also accepts a puzz.link link as its `p` parameter.
        link = payload if "?" in payload else unquote(payload)
    query = link.partition("#")[0].split("?", 1)[-1].replace("&amp;", "&")
    raw_body = next((part for part in query.split("&") if not re.match(r"\w+=", part)), "")
    body = unquote(raw_body)
    if PZPRV3_HEADER.match(body):
        try:
            return read_pzprv3(body)
        except InputError as error:
            raise InputError(f"the file inside the link: {error}") from None
    if "://" in body or not body:
        raise InputError("this is not a puzz.link or Penpa+ puzzle link")
    try:
        return PuzzleInstance(read_link_body(body))
    except InputError:
        # Old Hitori links encode `?` as '%', which looks like a URL escape. The retry is
        # unambiguous, since only one interpretation gives the board's number of cells.
        if body != raw_body:
            for candidate in (raw_body, raw_body.removesuffix("%22")):
                with suppress(InputError):
                    return PuzzleInstance(read_link_body(candidate))
        raise
