"""The names and values that state a claim, so that no reader takes one for metadata.

A name or a value counts only as a whole. Letter case, spaces and punctuation are ignored.
"""

import re

_CLAIM_NAMES = re.compile(
    r"expect|expectation|verdict|claim|expected(result|outcome|output|status|verdict|count)?"
    r"|(expected|correct|reference)(answers?|solutions?)|(answer|solution)grid"
    r"|ans|answers?|sol|(n|num|numberof)?solutions?|solutions?count"
    r"|(is)?(unique|ambiguous|solvable)|uniqueness|multiple|(has)?(unique|multiple)solutions?"
    r"|anwser|awnser|expcet|except"
)
# 'unique' is not among the values, because uniqueness is checked whether or not it is stated.
_CLAIM_VALUES = re.compile(
    r"(has|is|shouldbe|expect|expected)?(multiple|ambiguous|unsolvable|unsat|(not|non)unique)"
    r"|(\w*has|expect|expected)?(no|zero|two|many|several|multiple|morethanone|0|[2-9]|\d{2,9})"
    r"(solutions?|answers?)(exists?)?"
)
_UNLABELLED_CLAIM_VALUES = re.compile(r"(expect|expected)?(none|impossible)")
_ANSWER_ROWS = re.compile(r"(?<![^\s,;|])[.#x-]{2,256}/[.#x-]{2,256}/", re.IGNORECASE)
_FIELD_SEPARATORS = re.compile(r"[\t,;:|=#()\[\]]|//|\s[-–—]\s")


def is_claim_name(name: str) -> bool:
    """Return whether a column or a key with this name would hold a verdict or an answer.

    >>> [is_claim_name(name) for name in ("is_unique", "Num solutions", "solution_enc")]
    [True, True, False]
    """
    return bool(_CLAIM_NAMES.fullmatch(_normalize_text(name)))


def is_claim_value(value: str) -> bool:
    """Return whether `value` states a verdict or an answer, whatever the name of its column is.

    >>> [is_claim_value(value) for value in ("Multiple", "2 solutions", "None")]
    [True, True, False]
    """
    return bool(_CLAIM_VALUES.fullmatch(_normalize_text(value)) or _ANSWER_ROWS.match(value))


def find_claim(text: str) -> str | None:
    """Return the first field of `text` that states a claim, where no column name describes it.

    >>> find_claim("Sunday (none)"), find_claim("Mission Impossible")
    ('none', None)
    """
    if answer := _ANSWER_ROWS.search(text):
        return answer[0]
    for field in map(str.strip, _FIELD_SEPARATORS.split(text)):
        if is_claim_value(field) or _UNLABELLED_CLAIM_VALUES.fullmatch(_normalize_text(field)):
            return field
    return None


def _normalize_text(text: str) -> str:
    return "".join(filter(str.isalnum, text[:100])).lower()
