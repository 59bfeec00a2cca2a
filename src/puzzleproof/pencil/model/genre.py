"""A rule maps a board to constraints, and a genre is a list of rules."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from puzzleproof.constraints.layout import SHADING, Marks, VariableLayout, get_layout_size
from puzzleproof.constraints.types import Constraint
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.caches import cache_by_size
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading, Rewriting
from puzzleproof.pencil.model.clues import Clue, Clues

type Constraints = Iterable[Constraint]
type RuleFunction = Callable[[Board, Variables], Constraints]

_TEMPLATE_FIELDS = ("cells", "first", "last", "at", "clue", "found", "s")
_DEFAULT_VIOLATION_TEMPLATE = "it fails at {cells}"


def _check_name(name: str, owner_type: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
        raise InputError(
            f"a {owner_type}'s name must start with a lowercase letter and have only lowercase "
            f"letters, digits and '-', not {format_value(name)}"
        )


@dataclass(frozen=True, eq=False)
class Rule:
    """One rule of a genre: `sentence` states it for players, and `constraints` for solvers.

    `needs` lists the features that a genre must have for the rule to apply: see `Genre.features`.

    `fault` is the message template of one violation. It may use `{cells}`, `{first}` and `{last}`
    for the violating cells, `{at}` and `{clue}` for the clue, and, for a `Count`, `{found}` for
    the actual count and `{s}` for its plural suffix.
    """

    name: str
    sentence: str
    constraints: RuleFunction = field(repr=False)
    needs: frozenset[str] = frozenset()
    fault: str = _DEFAULT_VIOLATION_TEMPLATE

    def __post_init__(self) -> None:
        _check_name(self.name, "rule")
        try:
            self.fault.format(**dict.fromkeys(_TEMPLATE_FIELDS, ""))
        except LookupError, ValueError, AttributeError:
            fields = format_list(f"{{{field}}}" for field in _TEMPLATE_FIELDS)
            raise InputError(
                f"the fault template of the rule {format_value(self.name)} can use only {fields}"
            ) from None


def rule(
    name: str, sentence: str, needs: Iterable[str] = (), fault: str = _DEFAULT_VIOLATION_TEMPLATE
) -> Callable[[RuleFunction], Rule]:
    """Return a decorator that makes a `Rule` of a function `(board, variables) -> constraints`."""
    return lambda function: Rule(name, sentence, function, frozenset(needs), fault)


def cache_per_layout(build_constraints: Callable[[VariableLayout], Constraints]) -> RuleFunction:
    """Decorate a rule that depends only on the variable layout, to run it once per layout."""
    get_cached = cache_by_size(get_layout_size)(lambda layout: list(build_constraints(layout)))
    return lambda _, variables: get_cached(variables.sheet)


@dataclass(frozen=True, eq=False)
class Genre:
    """A type of pencil puzzle: its rules, its clue type and its answer type (`marks`).

    - `name` is the `kind` of its instances.
    - `link_names` are its names in puzz.link URLs. A link is written with the first.
    - `other_names` are its names in collections and in Penpa+ tags.
    - `flags` maps each link flag to the rule that it adds, or to None if it affects only display.
    - `refused_flags` maps each link flag that is not supported to its meaning.
    - `parameter` names the number that applies to the whole board, if there is one.
    - `check` raises `InputError` for a board that the genre cannot have.
    - `boxes` labels each cell with its box, if the board's size alone determines some walls.
    - `marks_among_clues` means that a pzprv3 file has one block for both clues and marks.
    - `reading` derives clues from a solution, if that is possible.
    - `rewriting` edits clues instead, if they cannot be added one at a time.
    - `optional_rules` are in force only in an instance that adds them by name.
    - `nonportable_clues` maps each clue that puzz.link interprets differently to its meaning there.
    """

    name: str
    rules: Sequence[Rule]
    clues: Clues | None = None
    marks: Marks = SHADING
    has_rooms: bool = False
    title: str = ""
    link_names: Sequence[str] = ()
    flags: Mapping[str, Rule | None] = field(default_factory=dict)
    parameter: str | None = None
    max_side: int = 256
    max_cells: int = 16_384
    check: Callable[[Board], None] | None = None
    boxes: Callable[[Board], Sequence[Hashable]] | None = None
    other_names: Sequence[str] = ()
    refused_flags: Mapping[str, str] = field(default_factory=dict)
    marks_among_clues: bool = False
    reading: Reading | None = None
    rewriting: Rewriting | None = None
    optional_rules: Sequence[Rule] = ()
    nonportable_clues: Mapping[Clue, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.name.capitalize())
        object.__setattr__(self, "link_names", tuple(self.link_names or [self.name]))
        for name in (self.name, *self.link_names):
            _check_name(name, "genre")
        if not isinstance(self.clues, Clues | None):
            raise InputError(
                f"the clues of {self.title} must be a Clues or None, not {format_value(self.clues)}"
            )
        if not isinstance(self.marks, Marks):
            raise InputError(
                f"the marks of {self.title} must be a Marks, not {format_value(self.marks)}"
            )
        self._check_rules()

    def _check_rules(self) -> None:
        rule_names: set[str] = set()
        for rule in (*self.rules, *filter(None, self.flags.values()), *self.optional_rules):
            if not isinstance(rule, Rule):
                raise InputError(
                    f"{format_value(rule)} in {self.title} is not a rule; use @rule or shared_rules"
                )
            self.check_required_features(rule)
            if rule.name in rule_names:
                raise InputError(
                    f"two rules of {self.title} have the name {format_value(rule.name)}"
                )
            rule_names.add(rule.name)

    def check_required_features(self, rule: Rule) -> None:
        """Raise `InputError` if `rule.needs` has a feature that this genre lacks."""
        if missing_features := sorted(rule.needs - self.features):
            raise InputError(
                f"the rule {format_value(rule.name)} needs {format_list(missing_features)}, "
                f"which {self.title} lacks"
            )

    @property
    def has_room_clues(self) -> bool:
        """Whether its clues belong to rooms, and not to cells."""
        return self.clues is not None and self.clues.kind == "room numbers"

    @property
    def features(self) -> set[str]:
        """The features of its boards and answers, which are the values for `Rule.needs`."""
        marks = self.marks
        conditions = {
            "shading": marks.shading,
            "lines": marks.lines,
            "lines through cells": marks.lines == "centres",
            "lines along sides": marks.lines in ("corners", "borders"),
            "digits": marks.digits,
            "rooms": self.has_rooms,
            "clues in cells": self.clues and not self.has_room_clues,
            "a parameter": self.parameter,
        }
        clue_feature = self.clues.kind if self.clues else "no clues"
        return {clue_feature, *(feature for feature, condition in conditions.items() if condition)}

    def variant(self, name: str, adding: Iterable[Rule]) -> Self:
        """Return a genre called `name` with the same boards, and the extra rules in `adding`."""
        return replace(
            self, name=name, rules=[*self.rules, *adding], title="", link_names=(), other_names=()
        )
