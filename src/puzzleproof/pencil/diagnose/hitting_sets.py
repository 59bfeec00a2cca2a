"""Find short fixes as implicit hitting sets: a fix must exclude every solution but its target.

One solver chooses a target solution, and a few of its clues that exclude all other known solutions.
If another solution also satisfies those clues, it is added to the known ones. When no choice
remains, no fix of that size exists.
"""

from collections.abc import Sequence
from itertools import islice, pairwise

from puzzleproof.pencil.authoring.clue_selectors import ClueSelectorSolver
from puzzleproof.pencil.authoring.clues import ClueSet, derive_clues
from puzzleproof.pencil.diagnose.uniqueness_search import (
    UniqueCandidate,
    UniquenessSearch,
    get_selectors_by_position,
)
from puzzleproof.pencil.model.clues import Clue


class HittingSetSolver(ClueSelectorSolver):
    """A solver that selects up to `max_clues` from `choices`, the possible clues by position.

    `search` tests each selection and stores the known solutions, which may differ only in
    `unforced_variables`.
    """

    def __init__(
        self,
        search: UniquenessSearch,
        choices: dict[int, Sequence[Clue]],
        unforced_variables: list[int],
        max_clues: int,
    ) -> None:
        super().__init__(search.puzzle, search.deadline)
        self._search, self._unforced_variables = search, unforced_variables
        self._excluded_count = 0
        self._selectors_by_position = get_selectors_by_position(self, choices)
        self._other_clue_variables: dict[tuple[int, Clue | None], int] = {}
        task, clauses = search.task, self.formula.clauses
        has_clue = dict(zip(choices, self.formula.allocate_variables(len(choices)), strict=True))
        clauses += task.target_clauses.clauses
        for position, selectors in self._selectors_by_position.items():
            clauses.append([-has_clue[position], *selectors.values()])
            clauses += [(-selector, has_clue[position]) for selector in selectors.values()]
        clauses += [
            [has_clue[position]] for position in task.required_positions if position in has_clue
        ]
        for group in task.groups:
            if len(group) > 1 and group[0] in has_clue:
                # A cycle of implications gives a clue to all positions of the group or to none.
                cycle = pairwise([*group, group[0]])
                clauses += [(-has_clue[first], has_clue[second]) for first, second in cycle]
        self._counter_outputs = self._encode_counter(list(has_clue.values()), max_clues)

    def find_fix(self, max_clues: int, assumptions: Sequence[int] = ()) -> UniqueCandidate | None:
        """Return a fix of at most `max_clues` whose solution has `assumptions`, or None."""
        seen_solutions = self._search.seen_solutions
        while True:
            for solution in islice(seen_solutions, self._excluded_count, None):
                self._exclude_unless_target(solution)
            self._excluded_count = len(seen_solutions)
            model = self.find_model([*assumptions, -self._counter_outputs[max_clues]])
            if model is None:
                return None
            clues = {
                position: clue
                for position, selectors in self._selectors_by_position.items()
                for clue, selector in selectors.items()
                if selector in model
            }
            candidate = UniqueCandidate(clues, frozenset(self.get_answer_literals(model)))
            if self._search.find_alternative_solution(candidate) is None:
                return candidate
            seen_solutions[candidate.literals] = None

    def block_clue_set(self, clues: ClueSet) -> None:
        """Forbid every selection that contains all of `clues`."""
        selectors = self._selectors_by_position
        if all(clue in selectors.get(position, ()) for position, clue in clues.items()):
            clause = [-selectors[position][clue] for position, clue in clues.items()]
            self.formula.clauses.append(clause)

    def _exclude_unless_target(self, solution: frozenset[int]) -> None:
        """Require that `solution` is the target or violates some selected clue."""
        is_target = self.formula.variable()
        derived_clues = derive_clues(self.puzzle, solution, self._selectors_by_position)
        self.formula.clauses += [
            (-is_target, variable if variable in solution else -variable)
            for variable in self._unforced_variables
        ]
        violations = [
            self._get_other_clue_variable(position, derived_clues.get(position))
            for position in self._selectors_by_position
        ]
        self.formula.clauses.append([is_target, *violations])

    def _get_other_clue_variable(self, position: int, clue: Clue | None) -> int:
        """Return a variable that implies that a clue other than `clue` is at `position`."""
        if (position, clue) not in self._other_clue_variables:
            self._other_clue_variables[position, clue] = variable = self.formula.variable()
            selectors = self._selectors_by_position[position]
            others = [selector for other, selector in selectors.items() if other != clue]
            self.formula.clauses.append([-variable, *others])
        return self._other_clue_variables[position, clue]

    def _encode_counter(self, literals: list[int], max_count: int) -> range:
        """Return a sequential counter's outputs. Over k true `literals` imply output k."""
        clauses = self.formula.clauses
        previous = self.formula.allocate_variables(max_count + 1)
        for literal in literals:
            current = self.formula.allocate_variables(max_count + 1)
            clauses.append((-literal, current[0]))
            clauses += [(-previous[k], current[k]) for k in range(max_count + 1)]
            clauses += [(-literal, -previous[k], current[k + 1]) for k in range(max_count)]
            previous = current
        return previous
