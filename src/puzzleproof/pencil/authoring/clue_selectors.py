"""An incremental solver in which each additional clue is enabled by a selector literal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain

from puzzleproof.constraints.types import Assignment, Clauses, Constraint, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clues import ClueSet, replace_clues
from puzzleproof.pencil.authoring.selectors import SelectorSolver
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.model.clues import Clue
from puzzleproof.pencil.puzzle import Puzzle


class ClueSelectorSolver(SelectorSolver):
    """A solver in which `puzzle` always holds, and each additional clue has a selector.

    The puzzle's genre must have a `Reading`.
    """

    def __init__(self, puzzle: Puzzle, deadline: Deadline) -> None:
        self.puzzle, self.layout = puzzle, puzzle.variable_layout
        cached_model = build_constraint_model(puzzle)
        # New clues add auxiliary variables, which must not leak into the cached constraint model.
        self._variables = deepcopy(cached_model.variables, {id(self.layout): self.layout})
        super().__init__(replace(cached_model, variables=self._variables), deadline)
        self.constraints_by_selector: dict[int, list[Constraint]] = {}
        self._selector_by_clue: dict[tuple[int, Clue], int] = {}
        self._selector_by_count: dict[Count, int] = {}
        self._permanent_anchors = {
            (rule, constraint.at)
            for rule, constraints in cached_model.constraints_by_rule
            for constraint in constraints
        }

    def get_clue_selectors(self, clues: ClueSet) -> list[int]:
        """Return the selector of each of `clues`, encoding those that are new.

        Pass many clues at once, since each call with a new clue evaluates every rule.
        """
        new_clues = {
            position: clue
            for position, clue in clues.items()
            if (position, clue) not in self._selector_by_clue
        }
        if new_clues:
            self._encode_clues(new_clues)
        return [self._selector_by_clue[key] for key in clues.items()]

    def _encode_clues(self, clues: ClueSet) -> None:
        puzzle, variables = replace_clues(self.puzzle, clues), Variables(self.layout)
        variables.count = self.formula.variables
        constraints_by_position = defaultdict(list)
        for rule in puzzle.rules:
            for constraint in rule.constraints(puzzle, variables):
                if constraint.at in clues and (rule, constraint.at) not in self._permanent_anchors:
                    constraints_by_position[constraint.at].append(constraint)
        self.formula.variables = variables.count
        self._variables.conjuncts.update(variables.conjuncts)
        if definitions := variables.build_definitions():
            self.formula.clauses.append([self.add_selector(*definitions)])
        for position, clue in clues.items():
            selector = self.add_selector(*constraints_by_position[position])
            self._selector_by_clue[position, clue] = selector
            self.constraints_by_selector[selector] = constraints_by_position[position]

    def get_answer_literals(self, model: Assignment) -> list[int]:
        """Return the literals of `model` over the answer variables, in variable order."""
        variables = range(1, self.layout.variable_count + 1)
        return [variable if variable in model else -variable for variable in variables]

    def add_blocking_selector(self, literals: Iterable[int]) -> int:
        """Return a new selector that requires at least one of `literals` to be false."""
        return self.add_clause_selector([-literal for literal in literals])

    def get_more_shading_selector(self, room: Cells, assignment: Assignment) -> int:
        """Return a selector that requires more shaded cells in `room` than `assignment` has.

        A room with more shaded cells has fewer valid patterns, so it is less often ambiguous.
        """
        shaded = tuple(self.layout.shaded[cell] for cell in room)
        count = Count(shaded, sum(literal in assignment for literal in shaded) + 1, len(room))
        if count not in self._selector_by_count:
            self._selector_by_count[count] = self.add_selector(count)
        return self._selector_by_count[count]

    def find_with_soft_assumptions(
        self, soft_assumptions: list[int], hard_assumptions: Sequence[int] = ()
    ) -> set[int] | None:
        """Return a model under `hard_assumptions`, or None if there is none.

        While the assumptions are unsatisfiable, the first soft assumption in the core is removed
        from `soft_assumptions`, in place.
        """
        while True:
            assumptions = [*hard_assumptions, *soft_assumptions]
            if (model := self.find_model(assumptions)) is not None:
                return model
            core = set(self.get_core(assumptions))
            if (conflicting := next(filter(core.__contains__, soft_assumptions), None)) is None:
                return None
            soft_assumptions.remove(conflicting)

    def add_local_blocking_selector(self, clue_selector: int, assignment: Assignment) -> int:
        """Return a new selector that requires a change to `assignment` in a clue's variables.

        These are the answer variables that the constraints of `clue_selector` depend on. If
        `assignment` is the only solution with the clue, any other solution without the clue
        differs in one of them. Requiring that keeps the search local, however large the board.
        """
        pending: list[int] = []
        for constraint in self.constraints_by_selector[clue_selector]:
            if isinstance(constraint, Clauses):
                pending += chain(*constraint.clauses)
            else:
                pending += constraint.literals
        support = set[int]()
        while pending:
            if (variable := abs(pending.pop())) not in support:
                support.add(variable)
                pending += self._variables.conjuncts.get(variable, ())
        return self.add_blocking_selector(
            variable if variable in assignment else -variable
            for variable in sorted(support)
            if variable <= self.layout.variable_count
        )
