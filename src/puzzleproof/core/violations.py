"""The violation of a rule, in the form that every problem reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Violation:
    """One violation of `rule` by an answer, with the `cells` that it involves."""

    rule: str
    cells: tuple[int, ...]
    message: str
