"""Encode constraints as SMT-LIB, with one method for each constraint type.

This deliberately shares no code with the CNF encoder, so that the two engines check each other.
In a shading genre, the constant `r2c3` is true if the cell in row 2, column 3 is shaded.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import product

from puzzleproof.constraints.system import ConstraintSystem
from puzzleproof.constraints.types import Assignment, Clauses, Connected, Count, Table

LOGIC = "QF_LIA"
_MIN_UNARY_LITERALS = 30
_MAX_UNARY_OUTPUTS = 100
_PSEUDO_BOOLEAN_OPERATORS = frozendict({"=": "pbeq", "<=": "pble", ">=": "pbge"})


class SmtEncoder[System: ConstraintSystem]:
    """Formats `constraint_model` as SMT-LIB commands.

    With `pseudo_boolean`, sums use Z3's pseudo-Boolean extension. Otherwise the text is standard.
    """

    def __init__(self, constraint_model: System, pseudo_boolean: bool = False) -> None:
        self.constraint_model = constraint_model
        self.layout = layout = constraint_model.variables.sheet
        self.variable_names = [
            layout.format_variable_name(variable)
            if variable <= layout.variable_count
            else f"h{variable}"
            for variable in range(1, constraint_model.variables.count + 1)
        ]
        # The index is a literal. A negative one counts from the end, where the negations are.
        negations = [f"(not {name})" for name in reversed(self.variable_names)]
        self._term_by_literal = ["", *self.variable_names, *negations]
        self._is_pseudo_boolean = pseudo_boolean
        self._counter_output_names: list[str] = []
        self._connectivity_constraints = [
            constraint
            for constraint in constraint_model.constraints
            if isinstance(constraint, Connected)
        ]

    def encode_without_connectivity(self) -> str:
        """Return commands for all but connectivity, which `encode_violated_cuts` adds lazily."""
        assertions: list[str] = []
        for constraint in self.constraint_model.constraints:
            if isinstance(constraint, Clauses):
                assertions += map(self.format_clause, constraint.clauses)
            elif isinstance(constraint, Count):
                assertions += self._iter_count_bounds(constraint)
                assertions += self._iter_unary_lower_bound(constraint)
            elif isinstance(constraint, Table):
                assertions.append(self._format_table(constraint))
            else:
                assertions += self._iter_connectivity_lemmas(constraint)
        assertions += self._iter_global_lemmas()
        names = self.variable_names + self._counter_output_names
        return _format_commands([f"{name} Bool" for name in names], assertions)

    def encode_all_constraints(self) -> str:
        """Return commands for every constraint. Connectivity uses an integer rank for each node."""
        sections = [self.encode_without_connectivity()]
        for index, connected in enumerate(self._connectivity_constraints):
            rank_names = {node: f"rank{index}_{node}" for node in connected.literal_by_node}
            declarations = [f"{name} Int" for name in rank_names.values()]
            assertions = self._iter_rank_assertions(connected, rank_names)
            sections.append(_format_commands(declarations, assertions))
        return "\n".join(sections)

    def format_clause(self, literals: Iterable[int]) -> str:
        """Return the term that is true exactly when one of `literals` is."""
        return format_disjunction(list(map(self._term_by_literal.__getitem__, literals)))

    def encode_blocking_clause(self, assignment: Assignment) -> str:
        """Return the command that excludes the answer in `assignment`."""
        clause = self.format_clause(
            -variable if variable in assignment else variable
            for variable in range(1, self.layout.variable_count + 1)
        )
        return _format_commands([], [clause])

    def encode_violated_cuts(self, assignment: Assignment) -> str:
        """Return commands for the connectivity cuts that `assignment` violates, or "" if none."""
        cuts = [
            *self._iter_violated_cuts(connected, assignment)
            for connected in self._connectivity_constraints
        ]
        return _format_commands([], cuts)

    def _iter_count_bounds(self, count: Count) -> Iterator[str]:
        terms = [self._term_by_literal[literal] for literal in count.literals]
        if count.least == count.most:
            yield self._format_sum_comparison("=", count.most, terms)
        else:
            yield self._format_sum_comparison(">=", count.least, terms)
            yield self._format_sum_comparison("<=", count.most, terms)

    def _iter_unary_lower_bound(self, count: Count) -> Iterator[str]:
        """Restate a large `count` that allows few false literals with a unary counter.

        The assertions are redundant, but Z3 can learn clauses about the counter's partial sums.
        """
        max_false_count = len(count.literals) - count.least
        is_large = len(count.literals) >= _MIN_UNARY_LITERALS
        if is_large and 0 < max_false_count < min(count.least, _MAX_UNARY_OUTPUTS):
            negations = [self._term_by_literal[-literal] for literal in count.literals]
            outputs = yield from self._iter_unary_counter(negations, max_false_count + 1)
            yield f"(not {outputs[-1]})"

    def _iter_unary_counter(
        self, terms: list[str], max_outputs: int
    ) -> Generator[str, None, list[str]]:
        """Yield the assertions of a counter over `terms`, and return up to `max_outputs` outputs.

        The assertions make the output at index k - 1 true if at least k of `terms` are true.
        """
        if len(terms) == 1:
            return terms
        middle = len(terms) // 2
        left = ["true", *(yield from self._iter_unary_counter(terms[:middle], max_outputs))]
        right = ["true", *(yield from self._iter_unary_counter(terms[middle:], max_outputs))]
        first_number = len(self._counter_output_names)
        outputs = [f"sum{first_number + index}" for index in range(min(len(terms), max_outputs))]
        self._counter_output_names += outputs
        for (i, left_term), (j, right_term) in product(enumerate(left), enumerate(right)):
            if 0 < i + j <= len(outputs):
                yield f"(=> (and {left_term} {right_term}) {outputs[i + j - 1]})"
        return outputs

    def _format_sum_comparison(self, relation: str, bound: int, terms: Sequence[str]) -> str:
        """Return the term that compares the number of true `terms` with `bound` by `relation`."""
        if not terms or bound < 0:
            # Every possible sum then compares with `bound` as 0 does.
            is_true = {"=": bound == 0, "<=": bound >= 0, ">=": bound <= 0}[relation]
            return "true" if is_true else "false"
        if self._is_pseudo_boolean:
            operator, coefficients = _PSEUDO_BOOLEAN_OPERATORS[relation], " 1" * len(terms)
            return f"((_ {operator} {bound}{coefficients}) {' '.join(terms)})"
        summands = " ".join(f"(ite {term} 1 0)" for term in terms)
        return f"({relation} (+ 0 {summands}) {bound})"

    def _format_table(self, table: Table) -> str:
        def format_row(row: int) -> str:
            terms = (
                self._term_by_literal[literal if row >> index & 1 else -literal]
                for index, literal in enumerate(table.literals)
            )
            return f"(and true true {' '.join(terms)})"  # `and` needs at least two arguments.

        return format_disjunction(list(map(format_row, sorted(table.rows))))

    def _iter_violated_cuts(self, connected: Connected, assignment: Assignment) -> Iterator[str]:
        """Yield a cut for each component that `assignment` leaves disconnected.

        A cut states that the component's separator has an active node, or that one side of the
        separator has none. It holds because every path between the sides crosses the separator.
        """
        literal_by_node, graph = connected.literal_by_node, connected.graph
        neighbours = graph.neighbours
        active = {node for node, literal in literal_by_node.items() if literal in assignment}
        components, unvisited = [], set(active)
        while unvisited:
            components.append(_extract_component(min(unvisited), unvisited, neighbours))
        components.sort(key=len)
        has_diagonal_dual = self._has_diagonal_dual(connected)
        for component in components if connected.to_rim else components[:-1]:
            if connected.to_rim and any(graph.boundary >> node & 1 for node in component):
                continue
            adjacent_nodes = {
                neighbour
                for node in component
                for neighbour in neighbours[node]
                if neighbour in literal_by_node
            }
            separator = adjacent_nodes - component
            sides = [component]
            if not connected.to_rim:
                exterior = literal_by_node.keys() - separator - component
                far_side = _extract_component(min(components[-1]), exterior, neighbours)
                sides.append(far_side)
                separator = {
                    node for node in separator if not far_side.isdisjoint(neighbours[node])
                }
            if has_diagonal_dual:
                # Each shaded cell of the separator has a white neighbour on both sides.
                sides = []
            guards = [
                f"(not {self.format_clause(map(literal_by_node.__getitem__, side))})"
                for side in sides
            ]
            separator_terms = [self._term_by_literal[literal_by_node[node]] for node in separator]
            yield format_disjunction([*guards, *separator_terms])

    def _iter_rank_assertions(
        self, connected: Connected, rank_names: dict[int, str]
    ) -> Iterator[str]:
        """Require each active node to be a root or to have an active neighbour of lower rank.

        With `connected.to_rim` the roots are the boundary nodes. Otherwise there is at most one.
        """
        literal_by_node, graph = connected.literal_by_node, connected.graph
        terms = self._term_by_literal
        root_terms = []
        for node, literal in literal_by_node.items():
            parent_terms = [
                f"(and {terms[literal_by_node[parent]]} "
                f"(< {rank_names[parent]} {rank_names[node]}))"
                for parent in graph.neighbours[node]
                if parent in literal_by_node
            ]
            if not connected.to_rim:
                has_parent = format_disjunction(parent_terms)
                root_terms.append(f"(and {terms[literal]} (not {has_parent}))")
            elif not graph.boundary >> node & 1:
                yield format_disjunction([terms[-literal], *parent_terms])
        yield self._format_sum_comparison("<=", 1, root_terms)

    def _iter_connectivity_lemmas(self, connected: Connected) -> Iterable[str]:
        """Return terms that `connected` implies. A subclass overrides this to add lemmas."""
        return ()

    def _has_diagonal_dual(self, connected: Connected) -> bool:
        """Return whether `connected` is the white cells, and no two shaded cells are adjacent."""
        return False

    def _iter_global_lemmas(self) -> Iterable[str]:
        """Return terms that several constraints imply together."""
        return ()


def _format_commands(declarations: Iterable[str], assertions: Iterable[str]) -> str:
    lines = [f"(declare-const {declaration})" for declaration in declarations]
    return "\n".join(lines + [f"(assert {assertion})" for assertion in assertions])


def format_disjunction(terms: Sequence[str]) -> str:
    """Return the term that is true exactly when one of `terms` is."""
    if len(terms) > 1:
        return f"(or {' '.join(terms)})"
    return terms[0] if terms else "false"


def _extract_component(start: int, unvisited: set[int], neighbours: list[list[int]]) -> set[int]:
    """Remove from `unvisited`, and return, the nodes that `start` reaches through it."""
    unvisited.discard(start)
    queue = [start]
    for node in queue:
        new_nodes = unvisited.intersection(neighbours[node])
        queue += new_nodes
        unvisited -= new_nodes
    return set(queue)
