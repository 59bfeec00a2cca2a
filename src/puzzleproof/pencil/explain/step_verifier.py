"""Verify each step with a solver that is given only the facts and premises that the step cites."""

from collections.abc import Iterable
from contextlib import ExitStack

from puzzleproof.constraints.types import Clause, Count
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.pencil.authoring.selectors import SelectorSolver
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.explain.deductions import (
    ConstraintOrigin,
    Deduction,
    Premise,
    get_connected_constraint,
)
from puzzleproof.pencil.lemmas import slack
from puzzleproof.pencil.model.genre import Rule


class StepSolver(SelectorSolver):
    """A solver in which `rules` always hold, and any other premise gets a selector when cited."""

    def __init__(
        self, constraint_model: ConstraintModel, rules: frozenset[Rule], deadline: Deadline
    ) -> None:
        super().__init__(constraint_model, deadline, lambda rule, _: rule not in rules)
        self._rules = rules
        self._selector_by_premise: dict[tuple[int, Clause | None], int] = {}
        # The slack lemma is encoded only once, so all counts must be present before that.
        if rules >= slack.REQUIRED_RULES:
            self.get_premise_selectors(
                Premise(ConstraintOrigin(rule, constraint))
                for rule, constraints in constraint_model.constraints_by_rule
                for constraint in constraints
                if isinstance(constraint, Count)
            )

    def get_premise_selectors(self, premises: Iterable[Premise]) -> list[int]:
        """Return the selectors of `premises`, omitting the premises that always hold."""
        selectors = []
        for premise in premises:
            origin, clause = premise
            if origin.rule and origin.rule not in self._rules:
                key = id(origin.constraint), clause
                if key not in self._selector_by_premise:
                    self._selector_by_premise[key] = self.add_selector(premise.constraint)
                selectors.append(self._selector_by_premise[key])
        return selectors

    def add_cuts(self, origin: ConstraintOrigin, side: int, assumed_literals: set[int]) -> None:
        """Add the separator cuts around the node bitset `side`, so the search need not find them.

        If a node inside `side` and a node beyond its neighbours are both active, a path joins them,
        so one of those neighbours is active. For a constraint about the boundary, an active node
        inside implies an active neighbour or an active boundary node of `side`. This holds for any
        `side`, so a wrong one cannot make a step pass. `assumed_literals` select the useful cuts.
        """
        connected = get_connected_constraint(origin)
        guards = [-selector for selector in self.get_premise_selectors([Premise(origin)])]
        graph, all_nodes = connected.graph, connected.node_bitset
        separator = graph.get_neighbours(side) & ~side
        if connected.to_rim:
            separator |= side & graph.boundary
        shared_literals = [*connected.get_literals(separator & all_nodes), *guards]
        inside = connected.get_literals(side & all_nodes)
        outside = connected.get_literals(all_nodes & ~(side | separator))
        # The literals of an auxiliary region are never assumed, but it has a root node.
        root = None if connected.at is None else connected.literal_by_node.get(connected.at)
        if root in inside:
            inside = [root]
        else:
            outside = [outer for outer in outside if outer in assumed_literals or outer == root]
            if root is None:
                inside = [inner for inner in inside if inner in assumed_literals][:2]
        if connected.to_rim:
            self.formula.clauses += [(*shared_literals, -inner) for inner in inside]
        else:
            self.formula.clauses += [
                (*shared_literals, -inner, -outer) for outer in outside for inner in inside
            ]


class StepVerifier(ExitStack):
    """A context manager that verifies steps, with one `StepSolver` for each set of whole rules.

    A rule's lemmas are valid only where the whole rule holds, so the sets cannot share a solver.
    """

    def __init__(self, constraint_model: ConstraintModel, deadline: Deadline) -> None:
        super().__init__()
        self._constraint_model, self._deadline = constraint_model, deadline
        self._solver_by_rules: dict[frozenset[Rule], StepSolver] = {}

    def get_solver(self, rules: frozenset[Rule]) -> StepSolver:
        """Return the solver in which exactly `rules` always hold."""
        if rules not in self._solver_by_rules:
            rules_in_force = {rule for rule, _ in self._constraint_model.constraints_by_rule}
            if unknown_rules := rules - rules_in_force:
                names = ", ".join(sorted(rule.name for rule in unknown_rules))
                raise SelfCheckError(f"a step cites a rule that is not in force: {names}")
            solver = StepSolver(self._constraint_model, rules, self._deadline)
            self._solver_by_rules[rules] = self.enter_context(solver)
        return self._solver_by_rules[rules]

    def verify_step(self, step: Deduction, known_literals: set[int]) -> None:
        """Raise `SelfCheckError` unless `step` follows from its premises and `known_literals`.

        Only the known literals that `step` cites as facts are used.
        """
        if not known_literals.issuperset(step.facts):
            unknown_facts = sorted(set(step.facts) - known_literals)
            raise SelfCheckError(
                f"a {step.technique} step cites literals that are not yet known: {unknown_facts}"
            )
        if step.trial:
            self._verify_trial(step)
            return
        solver = self.get_solver(step.rules)
        assumptions = [*solver.get_premise_selectors(step.premises), *step.facts]
        # A contradiction has no literal to negate: its assumptions alone must be unsatisfiable.
        negations = [[-literal] for literal in step.literals] if step.literals else [[]]
        for negation in negations:
            for origin, side in step.separated_sets:
                solver.add_cuts(origin, side, {*step.facts, *negation})
            if solver.find_model(assumptions + negation) is not None:
                raise SelfCheckError(
                    f"a {step.technique} step with literals {list(step.literals)} "
                    "does not follow from what it cites"
                )

    def _verify_trial(self, step: Deduction) -> None:
        if len(step.literals) != 1 or step.trial[-1].literals:
            raise SelfCheckError(
                f"the trial for literals {list(step.literals)} must assume one literal "
                "and end in a contradiction"
            )
        known_literals = {*step.facts, -step.literals[0]}
        for substep in step.trial:
            self.verify_step(substep, known_literals)
            known_literals.update(substep.literals)
