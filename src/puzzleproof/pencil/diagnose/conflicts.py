"""Find a minimal unsatisfiable set of clues and rule instances in a puzzle with no solution."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

from puzzleproof.constraints.types import Clauses, Connected, Constraint
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.text import format_list
from puzzleproof.pencil.authoring.clues import PlacedClue, get_clue_cells, get_placed_clues
from puzzleproof.pencil.authoring.selectors import BudgetExceededError, SelectorSolver
from puzzleproof.pencil.constraint_model import ConstraintModel, build_constraint_model
from puzzleproof.pencil.diagnose.messages import describe_clue
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.model.genre import Rule
from puzzleproof.pencil.puzzle import Puzzle

_MAX_SOLVER_CALLS = 600
_MAX_CONFLICTS_PER_CALL = 1_000
_MAX_RULE_INSTANCES = 60
_MAX_LISTED_LOCATIONS = 30
_MAX_LISTED_CELLS = 4


class ConflictPart(NamedTuple):
    """One instance of a rule, or the whole rule if `cells` is empty.

    `anchor` is the cell that identifies the instance's clue or room, if it has one.
    """

    rule: Rule
    cells: Cells
    anchor: int | None
    constraints: tuple[Constraint, ...]


@dataclass(frozen=True)
class Conflict:
    """A set of `parts` that no answer satisfies. `clues` are the clues at their anchors.

    If `is_minimal`, removing any one part makes the rest satisfiable. Otherwise there were too many
    instances to list: each part with an anchor is still necessary, and other rules are cited whole.
    """

    parts: tuple[ConflictPart, ...]
    clues: tuple[PlacedClue, ...]
    is_minimal: bool

    @property
    def cells(self) -> Cells:
        """The cells of all parts, in row-major order."""
        return tuple(sorted({*part.cells for part in self.parts}))

    def format_lines(self, puzzle: Puzzle) -> tuple[str, ...]:
        """Return one line for each rule, with its sentence and the locations of its parts."""
        lines = []
        for rule, parts in groupby(self.parts, lambda part: part.rule):
            descriptions = (_describe_location(puzzle, part) for part in parts)
            locations = format_list(filter(None, descriptions), _MAX_LISTED_LOCATIONS)
            lines.append(f"{rule.sentence} See {locations}." if locations else rule.sentence)
        return tuple(lines)


def _describe_location(puzzle: Puzzle, part: ConflictPart) -> str:
    if part.anchor is None:
        names = [puzzle.format_cells([cell]) for cell in part.cells]
        return "/".join(names) if len(names) <= _MAX_LISTED_CELLS else f"{names[0]} to {names[-1]}"
    if part.anchor in puzzle.clue_cells:
        return describe_clue(puzzle, part.anchor)
    cell_name = puzzle.format_cells([part.anchor])
    return f"the room at {cell_name}" if puzzle.genre.has_rooms else cell_name


def find_conflict(puzzle: Puzzle, deadline: Deadline) -> Conflict:
    """Return a conflict of `puzzle`, which must have no solution.

    The constraints of clues and rooms are minimized first, and then those with no anchor.
    """
    constraint_model = build_constraint_model(puzzle)
    anchored: dict[tuple[Rule, int], list[Constraint]] = defaultdict(list)
    unanchored: list[tuple[Rule, Constraint]] = []
    for rule, constraints in constraint_model.constraints_by_rule:
        for constraint in constraints:
            if constraint.at is None:
                unanchored.append((rule, constraint))
            else:
                anchored[rule, constraint.at].append(constraint)
    with SelectorSolver(
        constraint_model, deadline, lambda _, constraint: constraint.at is not None
    ) as solver:
        key_by_selector = {solver.add_selector(*group): key for key, group in anchored.items()}
        core_keys = [
            key_by_selector[selector] for selector in solver.find_minimal_core([*key_by_selector])
        ]
    parts = [
        ConflictPart(rule, get_clue_cells(puzzle, anchor), anchor, tuple(anchored[rule, anchor]))
        for rule, anchor in core_keys
    ]
    clues = get_placed_clues(puzzle, puzzle.clue_cells.keys() & {anchor for _, anchor in core_keys})
    with suppress(BudgetExceededError):
        unanchored_parts = _find_unanchored_parts(constraint_model, parts, unanchored, deadline)
        return Conflict((*parts, *unanchored_parts), clues, is_minimal=True)
    for rule, pairs in groupby(unanchored, lambda pair: pair[0]):
        parts.append(ConflictPart(rule, (), None, tuple(constraint for _, constraint in pairs)))
    return Conflict(tuple(parts), clues, is_minimal=False)


def _find_unanchored_parts(
    constraint_model: ConstraintModel,
    anchored_parts: list[ConflictPart],
    unanchored: list[tuple[Rule, Constraint]],
    deadline: Deadline,
) -> list[ConflictPart]:
    """Return a minimal set of instances from `unanchored` that contradicts `anchored_parts`.

    An instance is one clause, or one constraint of another type.
    """
    permanent_ids = {id(constraint) for part in anchored_parts for constraint in part.constraints}
    with SelectorSolver(
        constraint_model, deadline, lambda _, constraint: id(constraint) not in permanent_ids
    ) as solver:
        # Connectivity constraints are dropped first, since they are the hardest to verify by eye.
        ordered = sorted(unanchored, key=lambda pair: not isinstance(pair[1], Connected))
        instance_by_selector = {
            solver.add_selector(instance): (rule, instance)
            for rule, constraint in ordered
            for instance in _split_into_instances(constraint)
        }
        solver.set_budget(_MAX_SOLVER_CALLS, _MAX_CONFLICTS_PER_CALL)
        core = solver.find_minimal_core(list(instance_by_selector))
        if len(core) > _MAX_RULE_INSTANCES:
            raise BudgetExceededError(
                f"the conflict has {len(core)} rule instances, more than {_MAX_RULE_INSTANCES}"
            )
        parts = []
        for selector in core:
            rule, instance = instance_by_selector[selector]
            literals = instance.clauses[0] if isinstance(instance, Clauses) else instance.literals
            if isinstance(instance, Connected):
                # Report the nodes that are disconnected when all the other parts hold.
                solver.set_phases(instance.literals)
                model = solver.find_model([other for other in core if other != selector])
                literals = list(chain(*instance.find_violations(model or set())))
            cells = constraint_model.variables.get_cells(literals)
            parts.append(ConflictPart(rule, cells, None, (instance,)))
    return parts


def _split_into_instances(constraint: Constraint) -> list[Constraint]:
    if isinstance(constraint, Clauses):
        return [Clauses([clause]) for clause in constraint.clauses]
    return [constraint]
