"""A puzzle's rules as constraints: the single source for evaluating, encoding and checking."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from puzzleproof.constraints.layout import UNKNOWN
from puzzleproof.constraints.types import Assignment, Clauses, Constraint, Count, Literals
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.errors import InputError, UndecidedError, format_user_exception
from puzzleproof.core.violations import Violation
from puzzleproof.pencil.answers import Answer, read_answer
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.model.genre import Rule
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import is_builtin
lazy from puzzleproof.constraints.validation import validate_constraints

GIVEN_RULE = Rule(
    "given", "The given marks stay.", lambda *_: (), fault="the given mark at {cells} is changed"
)
"""The rule under which the unit clauses of `Puzzle.given` are listed."""
_DRAWING_RULE_NAME = "drawing"
"""The rule name of the violation in which an answer draws a line at only one of its endpoints."""


@dataclass(frozen=True, eq=False)
class ConstraintModel:
    """The variables and the constraints of one puzzle.

    `structural_constraints` hold for every answer, correct or not: they make an assignment a
    well-formed answer and define the auxiliary variables. `complete_rules` are the rules that
    have all of their constraints in `constraints_by_rule`.
    """

    puzzle: Puzzle
    variables: Variables
    structural_constraints: Sequence[Constraint]
    constraints_by_rule: Sequence[tuple[Rule, Sequence[Constraint]]]
    complete_rules: frozenset[Rule]

    @cached_property
    def constraints(self) -> list[Constraint]:
        """The constraints of each rule in order, then the structural constraints."""
        rule_constraints = [*constraints for _, constraints in self.constraints_by_rule]
        return [*rule_constraints, *self.structural_constraints]

    @cached_property
    def constraints_by_anchor(self) -> dict[int | None, list[Constraint]]:
        """The constraints, grouped by their anchor cell `at`."""
        groups: dict[int | None, list[Constraint]] = {}
        for constraint in self.constraints:
            groups.setdefault(constraint.at, []).append(constraint)
        return groups

    def is_satisfied(self, assignment: Assignment) -> bool:
        """Return whether `assignment`, which includes the auxiliary variables, is a solution."""
        return not any(constraint.find_violations(assignment) for constraint in self.constraints)

    def filter_constraints(self, is_kept: Callable[[Rule, Constraint], bool]) -> ConstraintModel:
        """Return a model over the same variables, without the rule constraints not `is_kept`."""
        kept_by_rule, unfiltered_rules = [], set()
        for rule, constraints in self.constraints_by_rule:
            kept = [constraint for constraint in constraints if is_kept(rule, constraint)]
            kept_by_rule.append((rule, kept))
            if len(kept) == len(constraints):
                unfiltered_rules.add(rule)
        return ConstraintModel(
            self.puzzle,
            self.variables,
            self.structural_constraints,
            kept_by_rule,
            self.complete_rules & unfiltered_rules,
        )

    def get_cells(self, constraint: Constraint, literals: Literals) -> Cells:
        """Return the cells of `literals`, or the anchor of `constraint` if they have no cell."""
        cells = self.variables.get_cells(literals)
        if cells or constraint.at is None:
            return cells
        return (constraint.at,)


def build_constraint_model(puzzle: Puzzle) -> ConstraintModel:
    """Return the constraints of the rules that are in force in `puzzle`."""
    # The rules are part of the cache key because a plugin's genre can be registered again.
    return _build_cached_model(puzzle, puzzle.rules)


@lru_cache(maxsize=2)  # A puzzle is encoded, evaluated and checked consecutively.
def _build_cached_model(puzzle: Puzzle, rules: tuple[Rule, ...]) -> ConstraintModel:
    layout = puzzle.variable_layout
    variables = Variables(layout)
    constraints_by_rule = [
        (rule, _build_rule_constraints(rule, puzzle, variables)) for rule in rules
    ]
    if puzzle.given:
        given_clauses = Clauses(_build_given_clauses(puzzle, puzzle.given))
        constraints_by_rule.append((GIVEN_RULE, [given_clauses]))
    structural_constraints = [*layout.constraints, *variables.build_definitions()]
    return ConstraintModel(
        puzzle, variables, structural_constraints, constraints_by_rule, frozenset(rules)
    )


def _build_rule_constraints(rule: Rule, puzzle: Puzzle, variables: Variables) -> list[Constraint]:
    """Run `rule`. In a plugin's genre, validate its output and report a failure as `InputError`."""
    if is_builtin(puzzle.genre):
        return list(rule.constraints(puzzle, variables))
    try:
        return validate_constraints(partial(rule.constraints, puzzle), variables)
    except UndecidedError, MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"the rule '{rule.name}' failed: {format_user_exception(error)}") from None


def _build_given_clauses(puzzle: Puzzle, given: str) -> list[Literals]:
    """Return one unit clause for each literal of `given`."""
    layout = puzzle.variable_layout
    if layout.marks.lines:
        for position, symbol in enumerate(given):
            if symbol == UNKNOWN:
                continue
            # A line off the board has no literal, so its symbol does not survive a round trip.
            literals = set(layout.iter_symbol_literals(position, symbol))
            if layout.format_answer(literals)[position] != symbol:
                cell_names = puzzle.format_cells(layout.get_position_cells(position))
                raise InputError(f"the given line at {cell_names} leaves the board")
    return [(literal,) for literal in dict.fromkeys(layout.parse_literals(given))]


def violations(puzzle: Puzzle, answer: Answer) -> Iterator[Violation]:
    """Return an iterator over the violations in `answer`, in any form that `read_answer` accepts.

    >>> [violation.message for violation in violations(Puzzle.from_labels(3, "abc", {}), ".#.")]
    ['the white cells at r1c3 are cut off from the rest']
    """
    return _iter_violations(build_constraint_model(puzzle), read_answer(puzzle, answer))


def find_first_violation(puzzle: Puzzle, answer: str) -> Violation | None:
    """Return the first violation in `answer`, given in the genre's own symbols, or None."""
    puzzle.check_answer_text(answer, "an answer")
    return next(violations(puzzle, answer), None)


def _iter_violations(constraint_model: ConstraintModel, answer: str) -> Iterator[Violation]:
    puzzle, layout = constraint_model.puzzle, constraint_model.variables.sheet
    assignment = constraint_model.variables.compute_assignment(answer)
    # The assignment omits a line that only one endpoint draws, so formatting it reveals such lines.
    if layout.marks.lines and (redrawn := layout.format_answer(assignment)) != answer:
        cells = puzzle.find_position_cells(
            position for position, symbol in enumerate(answer) if symbol != redrawn[position]
        )
        message = f"the lines at {puzzle.format_cells(cells)} do not meet their neighbours"
        yield Violation(_DRAWING_RULE_NAME, cells, message)
    for rule, constraints in constraint_model.constraints_by_rule:
        yield from dict.fromkeys(
            _make_violation(constraint_model, rule, constraint, literals, assignment)
            for constraint in constraints
            for literals in constraint.find_violations(assignment)
        )


def _make_violation(
    constraint_model: ConstraintModel,
    rule: Rule,
    constraint: Constraint,
    literals: Literals,
    assignment: Assignment,
) -> Violation:
    """Fill in the message template of `rule` for the violating `literals` of `constraint`."""
    puzzle, anchor = constraint_model.puzzle, constraint.at
    cells = constraint_model.get_cells(constraint, literals)
    clue_type = puzzle.genre.clues
    clue = None if anchor is None else puzzle.clue_cells.get(anchor)
    true_count = constraint.count_true_literals(assignment) if isinstance(constraint, Count) else 0
    message = rule.fault.format(
        cells=puzzle.format_cells(cells),
        first=puzzle.format_cells(cells[:1]),
        last=puzzle.format_cells(cells[-1:]),
        at=puzzle.format_cells(cells[:1] if anchor is None else [anchor]),
        clue=clue_type.format_clue(clue) if clue_type and clue is not None else "",
        found=f"{true_count:,}",
        s="" if true_count == 1 else "s",
    )
    return Violation(rule.name, cells, message)
