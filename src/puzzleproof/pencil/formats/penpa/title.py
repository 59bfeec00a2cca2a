"""Detect a title or an author field that may name a variant of a genre."""

import re

from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.registry import find_genre

_NEUTRAL_WORDS = re.compile(
    r"a|an|the|by|no|nr|vol|part|day|daily|weekly|my|first|puzzle|example|sample|practice|classic"
    r"|standard|regular|normal|mini|small|large|big|giant|very|easy|medium|hard|expert|beginner"
    r"|difficult|difficulty|level"
)
_VARIANT_WORDS = re.compile(
    r"variants?|variations?|hybrid|rules?|anti|antiknight|antiking|antidiagonal|killer|thermo"
    r"|diagonals?|toroid|toroidal|torus|cylindrical|liars?|cipher|ciphered|coded|knapp|irregular|jigsaw"
    r"|consecutive|nonconsecutive|disjoint|windoku|kropki|xv|sandwich"
)
_NEUTRAL_NUMBERS = re.compile(
    r"\d+ ?[x×] ?\d+"  # A board size.
    r"|\d{4}-\d\d-\d\d"  # A date.
    r"|(?:[#№]|\b(?:no|nr|vol|part|day|puzzle|level)\.?) ?\d+"  # A labelled serial number.
    r"|^\d+(?:[.:)]| -) "  # A list item's number.
)
_STAR_COUNT = r"\d+[ -]?(?:stars?\b(?![ -]?battle)|[★☆])"
_TRAILING_STAR_RATING = _STAR_COUNT + r"(?=[)\]]?$)"
_PUNCTUATION = re.compile(r"[-\N{EN DASH}—.,:;!#/|_()\[\]'\"“”\N{RIGHT SINGLE QUOTATION MARK}]")
_BRACKETED_TEXT = re.compile(r"[(\[].*?[)\]]")


def has_variant_word(text: str) -> bool:
    """Return whether `text` has a word that commonly names a variant."""
    return any(map(_VARIANT_WORDS.fullmatch, _split_tokens(text)))


def is_possible_variant_title(title: str, author: str, genre: Genre) -> bool:
    """Return whether `title` has a variant word, another genre, or `genre` with a qualifier.

    Variant names are an open set, so any word or symbol beside the genre's name counts as a
    qualifier, except for the name in `author` and words for a size, a difficulty or a series.
    An unlabelled number is a qualifier only before the genre's name, as in "159 Sudoku".
    """
    if has_variant_word(title):
        return True
    star_pattern = _STAR_COUNT if genre.parameter == "stars" else _TRAILING_STAR_RATING
    tokens = _split_tokens(re.sub(star_pattern, " ", _NEUTRAL_NUMBERS.sub(" ", title.lower())))
    name_indices: set[int] = set()
    for index in range(len(tokens)):
        for stop in index + 1, min(index + 2, len(tokens)):
            name = "".join(tokens[index:stop])
            named_genre = find_genre(name) if name.isalpha() else None
            if named_genre is genre:
                name_indices.update(range(index, stop))
            elif named_genre and name in (named_genre.name, named_genre.link_names[0]):
                return True
    author_words = set(filter(str.isalpha, _split_tokens(_BRACKETED_TEXT.sub(" ", author))))
    return bool(name_indices) and not all(
        index in name_indices
        or token in author_words
        or _NEUTRAL_WORDS.fullmatch(token)
        or (token.isdecimal() and index > min(name_indices))
        for index, token in enumerate(tokens)
    )


def _split_tokens(text: str) -> list[str]:
    """Return the lowercase words, the numbers and the symbols of `text`, without punctuation."""
    return re.findall(r"[a-z]+|\d+|[^\W\d_a-z]+|\S", _PUNCTUATION.sub(" ", text.lower()))
