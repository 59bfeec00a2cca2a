"""The result type of every problem, and the exit status of a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from puzzleproof.core.errors import InputError, PuzzleproofError, SelfCheckError, UndecidedError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.text import escape_log_line, escape_unprintable, format_digits, pluralize

Status = Literal["proved", "refuted", "undecided", "error"]
Verdict = Literal["unique", "multiple", "none", "unreachable", "unknown"]

MAX_LISTED_MOVES = 10_000

EXIT_PROVED = 0
EXIT_REFUTED = 1
EXIT_BAD_INPUT = 2
EXIT_UNDECIDED = 3
EXIT_INTERNAL_ERROR = 4
EXIT_INTERRUPTED = 130
_EXIT_STATUS_PRECEDENCE = (
    EXIT_INTERRUPTED,
    EXIT_INTERNAL_ERROR,
    EXIT_BAD_INPUT,
    EXIT_REFUTED,
    EXIT_UNDECIDED,
    EXIT_PROVED,
)
_EXIT_STATUS_BY_STATUS = frozendict(
    proved=EXIT_PROVED, refuted=EXIT_REFUTED, error=EXIT_BAD_INPUT, undecided=EXIT_UNDECIDED
)
_STATUS_LABELS = frozendict(
    proved="proved", refuted="refuted", undecided="undecided", error="in error"
)


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of one claim. With a `modulus`, `count` is the remainder."""

    name: str
    source: SourceLocation
    kind: str | None = None
    status: Status
    claim: str | None = None
    method: str | None = None
    message: str
    notes: tuple[str, ...] = ()
    seconds: float | None = None
    certificate: str | None = None
    verdict: Verdict | None = None
    solutions: tuple[tuple[str, ...], ...] | None = None
    # `repr` refuses integers of over 4,300 digits; the message has a short form.
    moves: int | None = field(default=None, repr=False)
    plan: tuple[Any, ...] | None = field(default=None, repr=False)
    count: int | None = field(default=None, repr=False)
    modulus: int | None = field(default=None, repr=False)
    instance: Instance | None = field(default=None, repr=False)
    our_fault: bool = False
    """Whether the error is internal, and not caused by the input."""
    warnings: tuple[str, ...] = ()
    """The subset of `notes` that CI reports as warnings."""

    @property
    def proved(self) -> bool:
        """Whether the claim is proved, and so is not refuted, undecided or in error."""
        return self.status == "proved"

    @property
    def label(self) -> str:
        """The source location, followed by the name unless the location already contains it."""
        location = str(self.source)
        stem, _, line = self.name.rpartition(":")
        if self.name in location or (line == str(self.source.line) and stem in location):
            return location
        return f"{location} ({self.name})" if location else self.name

    @property
    def exit_status(self) -> int:
        """The exit status of a run that has only this result."""
        return EXIT_INTERNAL_ERROR if self.our_fault else _EXIT_STATUS_BY_STATUS[self.status]

    def __bool__(self) -> bool:
        # This ensures that `assert prove(...)` cannot pass on a refuted or undecided claim.
        return self.proved

    def as_json(self) -> dict[str, object]:
        """Return the JSON record. Unbounded integers are strings, which no reader will round."""
        record: dict[str, Any] = dict(vars(self), source=str(self.source))
        del record["instance"], record["our_fault"], record["warnings"]
        for key in ("moves", "count", "modulus"):
            record[key] = None if record[key] is None else format_digits(record[key])
        return record


def make_result(
    instance: Instance, status: Status, message: str, notes: Iterable[str] = (), **fields: Any
) -> Result:
    """Return a result about `instance`. `fields` are further fields of `Result`."""
    return Result(
        name=instance.name,
        source=instance.source,
        kind=instance.kind,
        status=status,
        claim=instance.claim_text,
        message=message,
        notes=(*instance.notes, *notes),
        instance=instance,
        **fields,
    )


def make_error_result(
    error: BaseException, name: str, source: SourceLocation, instance: Instance | None
) -> Result:
    """Return the result of work that raised `error`. `instance` is None if it was not loaded."""
    status: Status = "error"
    message, is_internal = str(error), False
    if isinstance(error, MemoryError):
        status, message = "undecided", "memory ran out"
    elif isinstance(error, UndecidedError):
        status = "undecided"
    elif not isinstance(error, InputError):
        message, is_internal = f"internal error: {type(error).__name__}: {error}", True
    if instance is not None:
        verdict = "unknown" if instance.has_verdict and status == "undecided" else None
        return make_result(instance, status, message, verdict=verdict, our_fault=is_internal)
    if isinstance(error, InputError) and error.line and source.line:
        source = SourceLocation(source.path, error.line)
    return Result(name=name, source=source, status=status, message=message, our_fault=is_internal)


def make_result_exception(result: Result, prefix: str) -> PuzzleproofError:
    """Return the exception for a `result` that stops other work, with `prefix` in its message."""
    message = f"{prefix}: {result.message}"
    if result.our_fault:
        return SelfCheckError(message)
    return UndecidedError(message) if result.status == "undecided" else InputError(message)


def mark_incomplete(result: Result, task_name: str, error: UndecidedError) -> Result:
    """Return `result`, no longer proved, with a note that `error` stopped `task_name` early."""
    note = f"the {task_name} is incomplete: {error}"
    status = "undecided" if result.proved else result.status
    return replace(result, status=status, notes=(*result.notes, note))


def combine_exit_statuses(statuses: Iterable[int]) -> int:
    """Return the exit status of a whole run. A run with no instance proves nothing, so it fails."""
    return min(statuses, key=_EXIT_STATUS_PRECEDENCE.index, default=EXIT_BAD_INPUT)


def format_status_counts(status_counts: Mapping[str, int]) -> str:
    """Return the number of instances, and how many have each status.

    >>> format_status_counts({"refuted": 1, "proved": 2})
    '3 instances: 2 proved, 1 refuted'
    """
    counts = [
        f"{status_counts[status]:,} {label}"
        for status, label in _STATUS_LABELS.items()
        if status_counts.get(status)
    ]
    summary = ", ".join(counts) if counts else "nothing was proved"
    return f"{pluralize(sum(status_counts.values()), 'instance')}: {summary}"


def format_headline(result: Result) -> str:
    """Return the status, the label and the message of `result` on one line."""
    return escape_log_line(": ".join(filter(None, [result.status, result.label, result.message])))


def format_note_lines(result: Result) -> list[str]:
    """Return an indented line for each note of `result`."""
    return [f"  note: {escape_log_line(note)}" for note in result.notes]


def format_summary(result: Result) -> str:
    """Return the headline, the claim, the method, the certificate's path and the notes."""
    lines = [format_headline(result)]
    if result.status != "error":
        fields = {"claim": result.claim, "method": result.method, "certificate": result.certificate}
        lines += [
            f"  {key}: {escape_unprintable(text)}"
            for key, text in fields.items()
            if text and text != result.message
        ]
    return "\n".join(lines + format_note_lines(result))
