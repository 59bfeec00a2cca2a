"""The base class of instances. An instance is a claim, with its source and its metadata."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.nesting import check_depth
from puzzleproof.core.text import format_list, format_value

DEFAULT_KIND = "roomshade"
RESERVED_KINDS = ("hanoi", "paths", "theorem")
"""The values of `kind` that select a problem, so that no genre may have one as its name."""


def check_choice(parameter_name: str, value: object, choices: tuple[str, ...]) -> None:
    """Raise `InputError`, naming `parameter_name`, unless `value` is one of `choices`."""
    if value not in choices:
        raise InputError(
            f"{parameter_name} is {format_value(value)}; the choices are {format_list(choices, 20)}"
        )


class SourceLocation(NamedTuple):
    """A file path with a line number, or a link or an argument without one."""

    path: str = ""
    line: int | None = None

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """Descriptive fields that are not part of a claim. `meta` holds arbitrary keys."""

    title: str = ""
    author: str = ""
    date: str = ""
    source: str = ""
    """Where the instance was published, as text or as a URL."""
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        check_depth(self.meta, "'meta'")

    def as_dict(self) -> dict[str, Any]:
        """Return the fields that are not empty."""
        return {key: value for key, value in vars(self).items() if value}


@dataclass(frozen=True, kw_only=True)
class Instance:
    """A claim with its source. Each problem has a subclass."""

    has_verdict: ClassVar[bool] = False
    """Whether its results say how many solutions there are."""
    name: str = ""
    source: SourceLocation = SourceLocation()  # noqa: RUF009  (a NamedTuple is immutable)
    notes: tuple[str, ...] = ()
    metadata: Metadata = Metadata()

    @property
    def kind(self) -> str:
        """The name of its problem or genre, as written in TOML and JSON."""
        raise NotImplementedError

    @property
    def claim_text(self) -> str:
        """The claim as text for messages."""
        raise NotImplementedError

    def serialize_cell(self, cell: int) -> dict[str, int]:
        """Return the zero-based row and column of `cell`, if violations can refer to cells."""
        raise NotImplementedError

    def compute_fingerprint(self) -> bytes | None:
        """Return a value that is equal for duplicates, or None if duplicates are not detected."""
        return None
