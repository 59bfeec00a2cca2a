"""A pencil puzzle together with the claim that is made about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal, get_args, override
lazy from hashlib import blake2b

from puzzleproof.constraints.layout import UNKNOWN
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, check_choice
from puzzleproof.core.text import format_list, pluralize
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import is_builtin
lazy from puzzleproof.pencil.transforms import compute_canonical_form

Expectation = Literal["unique", "multiple", "none"]
EXPECTATIONS: tuple[Expectation, ...] = get_args(Expectation)

_QUANTIFIERS = frozendict(unique="exactly one", multiple="more than one", none="no")


@dataclass(frozen=True)
class PuzzleInstance(Instance):
    """The claim that `puzzle` has the number of solutions that `expect` states.

    `answer` is a complete answer. `marks` is a partial one from an editor, with `?` for an
    undecided position. `known` holds more marks as literals, for partly decided positions.
    """

    has_verdict: ClassVar[bool] = True
    puzzle: Puzzle
    expect: Expectation = "unique"
    answer: str | None = None
    marks: str | None = None
    known: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        check_choice("expect", self.expect, EXPECTATIONS)
        if self.answer is not None:
            self.puzzle.check_answer_text(self.answer, "the answer")
        if self.marks is not None:
            self.puzzle.check_answer_text(self.marks, "the marks", UNKNOWN)
        if self.answer and self.expect == "none":
            raise InputError("a puzzle with expect='none' cannot store an answer")
        if self.known:
            self._check_known_literals()
        if (self.marks or self.known) and self.expect != "unique":
            raise InputError(f"stored marks need expect='unique', not {self.expect!r}")

    def _check_known_literals(self) -> None:
        variable_count = self.puzzle.variable_layout.variable_count
        for literal in self.known:
            if not 0 < abs(literal) <= variable_count:
                raise InputError(
                    f"the literal {literal} in 'known' lies outside the board, "
                    f"whose variables are 1 to {variable_count}"
                )

    @property
    def marked_literals(self) -> set[int]:
        """The literals of `marks` and `known` together."""
        return {*self.puzzle.variable_layout.parse_literals(self.marks or ""), *self.known}

    @property
    @override
    def kind(self) -> str:
        """The genre's name."""
        return self.puzzle.kind

    @property
    def variant_description(self) -> str:
        """A phrase that lists the rules in force. It is empty for an unchanged built-in genre."""
        puzzle = self.puzzle
        if not puzzle.is_variant and is_builtin(puzzle.genre):
            return ""
        rule_names = [rule.name for rule in puzzle.rules]
        if rule_names:
            noun = "rule" if len(rule_names) == 1 else "rules"
            description = f" under the {noun} {format_list(rule_names, len(rule_names))}"
        else:
            description = " under no rule"
        if puzzle.given:
            given_count = len(puzzle.given.replace(UNKNOWN, ""))
            description += f", with {pluralize(given_count, 'given mark')}"
        return description

    @property
    @override
    def claim_text(self) -> str:
        """How many solutions are expected, under which rules, and what they must match."""
        text = f"{_QUANTIFIERS[self.expect]} solution{self.variant_description}"
        if self.answer:
            return f"{text}, fitting the stored answer"
        if self.marks or self.known:
            return f"{text}, fitting the stored marks"
        return text

    @override
    def serialize_cell(self, cell: int) -> dict[str, int]:
        """Return the zero-based row and column of `cell`."""
        return {"row": cell // self.puzzle.width, "col": cell % self.puzzle.width}

    @override
    def compute_fingerprint(self) -> bytes:
        """Return a hash that is the same for every rotation and reflection of the puzzle."""
        return blake2b(compute_canonical_form(self.puzzle), digest_size=16).digest()


def serialize_cells(instance: Instance | None, cells: Iterable[int] | None) -> list[object] | None:
    """Return `cells` as rows and columns, or None if it is None or `instance` is no puzzle."""
    if cells is None or not isinstance(instance, PuzzleInstance):
        return None
    return list(map(instance.serialize_cell, cells))
