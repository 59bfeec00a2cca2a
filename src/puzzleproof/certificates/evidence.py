"""The evidence that a certificate holds, apart from its file format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from puzzleproof.core.instances import Instance

Sections = dict[str, list[str]]


class AuxiliaryVariable(NamedTuple):
    """`variable` is true exactly if at least `lower_bound` literals of `group` are true."""

    variable: int
    lower_bound: int
    group: tuple[int, ...]


@dataclass(frozen=True)
class Refutation:
    """An LRAT proof. A premise is `id literals 0`, and a step is `id literals 0 hints 0`."""

    premises: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    auxiliary_variables: list[AuxiliaryVariable] = field(default_factory=list)


@dataclass(frozen=True)
class Certificate:
    """An instance with its evidence. `witnesses` are up to two solutions or plans, as text.

    Evidence of any other shape goes in `sections`, and then there is no witness or refutation.
    """

    instance: Instance
    witnesses: list[str] = field(default_factory=list)
    refutation: Refutation = field(default_factory=Refutation)
    sections: Sections = field(default_factory=dict)


def serialize_refutation(name: str, refutation: Refutation) -> Sections:
    """Return the two sections of `refutation`, which must have no auxiliary variables."""
    return {f"{name} premises": refutation.premises, f"{name} steps": refutation.steps}


def read_named_refutations(sections: Sections) -> dict[str, Refutation]:
    """Return the refutation in each pair of sections `NAME premises` and `NAME steps`, by name."""
    names = [key.removesuffix(" steps") for key in sections if key.endswith(" steps")]
    return {
        name: Refutation(sections.get(f"{name} premises", []), sections[f"{name} steps"])
        for name in names
    }


def join_integers(numbers: Sequence[int]) -> str:
    """Return `numbers` separated by spaces."""
    return ("%d " * len(numbers) % tuple(numbers))[:-1]  # Twice as fast as `str.join`.
