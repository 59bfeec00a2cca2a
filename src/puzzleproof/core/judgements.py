"""The judgement of a submitted answer, and the score of many judgements."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.results import (
    EXIT_BAD_INPUT,
    EXIT_INTERNAL_ERROR,
    EXIT_PROVED,
    EXIT_REFUTED,
    EXIT_UNDECIDED,
    Result,
    Status,
)
from puzzleproof.core.violations import Violation

Outcome = Literal["correct", "wrong", "malformed", "missing", "undecided", "error"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

MAX_LISTED_VIOLATIONS = 20

_STATUS_BY_OUTCOME: frozendict[str, Status] = frozendict(
    correct="proved", undecided="undecided", error="error"
)
_EXIT_STATUS_BY_OUTCOME = frozendict(
    correct=EXIT_PROVED, undecided=EXIT_UNDECIDED, error=EXIT_BAD_INPUT
)


@dataclass(frozen=True)
class Judgement:
    """The outcome of one answer. `source` locates the puzzle, and `answer_source` the answer.

    The judgement of a wrong answer also holds its `instance` and the parsed `answer`.
    """

    name: str
    outcome: Outcome
    message: str
    kind: str | None = None
    source: SourceLocation = SourceLocation()  # noqa: RUF009  (a NamedTuple is immutable)
    answer_source: SourceLocation = SourceLocation()  # noqa: RUF009
    violations: tuple[Violation, ...] = ()
    instance: Instance | None = field(default=None, repr=False)
    answer: Any = field(default=None, repr=False)
    our_fault: bool = False

    def __bool__(self) -> bool:
        # This ensures that `assert all(judge(...))` passes only if every answer is correct.
        return self.outcome == "correct"

    @property
    def location(self) -> SourceLocation:
        """The location of the answer, or of the puzzle if the answer has none."""
        return self.answer_source if self.answer_source.path else self.source

    @property
    def label(self) -> str:
        """The location, followed by the puzzle's name unless the location already contains it."""
        return self.as_result().label

    @property
    def exit_status(self) -> int:
        """The exit status. A wrong, malformed or missing answer counts as a refuted claim."""
        if self.our_fault:
            return EXIT_INTERNAL_ERROR
        return _EXIT_STATUS_BY_OUTCOME.get(self.outcome, EXIT_REFUTED)

    def format_violations(self) -> list[str]:
        """Return a line for each of the first distinct violations, with the name of its rule."""
        all_lines = (f"{violation.rule}: {violation.message}" for violation in self.violations)
        lines = list(dict.fromkeys(all_lines))
        omitted_count = len(lines) - MAX_LISTED_VIOLATIONS
        if omitted_count > 0:
            lines[MAX_LISTED_VIOLATIONS:] = [f"and {omitted_count:,} more"]
        return lines

    def as_result(self) -> Result:
        """Return a `Result` for reports, whose claim is that the answer is correct."""
        return Result(
            name=self.name,
            source=self.location,
            status=_STATUS_BY_OUTCOME.get(self.outcome, "refuted"),
            message=f"{self.outcome}: {self.message}",
            notes=tuple(self.format_violations()),
        )

    def as_json(self) -> dict[str, object]:
        """Return the JSON record. Each cell is a zero-based `row` and `col`."""
        return {
            "name": self.name,
            "outcome": self.outcome,
            "kind": self.kind,
            "message": self.message,
            "violations": [
                {
                    "rule": violation.rule,
                    "cells": self._serialize_cells(violation.cells),
                    "message": violation.message,
                }
                for violation in self.violations
            ],
            "source": str(self.source) or None,
            "answer_source": str(self.answer_source) or None,
        }

    def _serialize_cells(self, cells: tuple[int, ...]) -> list[object]:
        return [self.instance.serialize_cell(cell) for cell in cells] if self.instance else []


@dataclass
class Score:
    """Counts of outcomes, in total and by kind, and of the answers that violate each rule."""

    outcomes: Counter[str] = field(default_factory=Counter)
    by_kind: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    by_rule: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, judgement: Judgement) -> None:
        """Add `judgement` to the counts."""
        self.outcomes[judgement.outcome] += 1
        if kind := judgement.kind:
            self.by_kind[kind][judgement.outcome] += 1
            for rule in dict.fromkeys(violation.rule for violation in judgement.violations):
                self.by_rule[kind, rule] += 1

    def format_lines(self) -> list[str]:
        """Return the total score, then the score and the violated rules of each kind."""
        lines = [f"score: {_format_score(self.outcomes)}"]
        for kind, outcomes in sorted(self.by_kind.items()):
            lines.append(f"  {kind}: {_format_score(outcomes)}")
            rule_counts = [
                f"{rule} {count:,}"
                for (rule_kind, rule), count in self.by_rule.most_common()
                if rule_kind == kind
            ]
            if rule_counts:
                lines.append(f"    broken rules: {', '.join(rule_counts)}")
        return lines


def _format_score(outcomes: Counter[str]) -> str:
    """Return the score. An error is not an answer, so it is listed but not scored.

    >>> _format_score(Counter(correct=2, missing=1, error=1))
    '2 of 3 correct (66.6%), 1 missing, 1 in error'
    """
    correct_count, scored_count = outcomes["correct"], outcomes.total() - outcomes["error"]
    text = f"{correct_count:,} of {scored_count:,} correct"
    if scored_count:
        # The percentage is rounded down, so that 100% means that every answer is correct.
        text += f" ({1000 * correct_count // scored_count / 10:g}%)"
    for outcome in OUTCOMES:
        if outcome != "correct" and outcomes[outcome]:
            label = "in error" if outcome == "error" else outcome
            text += f", {outcomes[outcome]:,} {label}"
    return text
