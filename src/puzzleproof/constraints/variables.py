"""The variables of one puzzle: answer variables, and auxiliary variables that they determine."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clause, Clauses, Connected, Constraint, Literals
from puzzleproof.core.errors import InputError

MAX_AUXILIARY_CLAUSES = 1_500_000


class _ReachabilityDefinition(NamedTuple):
    """A literal of `region` is true if `seed` reaches its node through the nodes of `active`."""

    region: Connected
    active: Connected
    seed: int


class Variables:
    """Auxiliary variables follow the answer variables, in the order in which rules request them.

    Certificates use these numbers, so a released rule must keep that order.
    """

    def __init__(self, sheet: VariableLayout) -> None:
        self.sheet, self.count = sheet, sheet.variable_count
        self.shaded, self.white = sheet.shaded, sheet.white
        self.conjuncts: dict[int, tuple[int, ...]] = {}
        """The literals of each auxiliary variable that is a conjunction."""
        self.reachability_definitions: dict[int, _ReachabilityDefinition] = {}
        """The definition from each call of `joined`, keyed by its first auxiliary variable."""
        self._auxiliary_by_conjuncts: dict[tuple[int, ...], int] = {}
        self._cell_by_auxiliary: dict[int, int] = {}
        self._clauses: list[Clause] = []

    def all_of(self, literals: Iterable[int]) -> int:
        """Return a literal that is true exactly when all of `literals` are true."""
        conjuncts = tuple(literals)
        if len(conjuncts) == 1:
            return conjuncts[0]
        if conjuncts not in self._auxiliary_by_conjuncts:
            self.count = auxiliary = self.count + 1
            self._auxiliary_by_conjuncts[conjuncts] = auxiliary
            self.conjuncts[auxiliary] = conjuncts
            self._clauses += [(-auxiliary, conjunct) for conjunct in conjuncts]
            self._clauses.append((auxiliary, *[-conjunct for conjunct in conjuncts]))
            self._check_clause_count()
        return self._auxiliary_by_conjuncts[conjuncts]

    def any_of(self, literals: Iterable[int]) -> int:
        """Return a literal that is true exactly when at least one of `literals` is true."""
        return -self.all_of([-literal for literal in literals])

    def define_prefix_conjunctions(self, literals: Literals) -> list[int]:
        """Return, for each index i, a literal that is true exactly when literals 0 to i all are."""
        prefixes = list(literals[:1])
        for literal in literals[1:]:
            previous = prefixes[-1]
            self.count = auxiliary = self.count + 1
            self.conjuncts[auxiliary] = previous, literal
            self._clauses += (
                (-auxiliary, previous),
                (-auxiliary, literal),
                (auxiliary, -previous, -literal),
            )
            prefixes.append(auxiliary)
        self._check_clause_count()
        return prefixes

    def joined(self, seed: int, active: Literals, cells: Sequence[int]) -> dict[int, int]:
        """Map each of `cells` to a literal: "a path of active `cells` joins this cell to `seed`".

        `cells` are in ascending order, and `active` has a literal for every cell of the board.
        """
        if seed not in cells:
            raise InputError(f"joined needs its seed, cell {seed}, among its cells")
        graph, first_auxiliary = self.sheet.cell_graph, self.count + 1
        self.count += len(cells)
        auxiliaries = tuple(range(first_auxiliary, self.count + 1))
        region = Connected(graph, auxiliaries, cells, at=seed)
        self.reachability_definitions[first_auxiliary] = _ReachabilityDefinition(
            region, Connected(graph, [active[cell] for cell in cells], cells), seed
        )
        self._cell_by_auxiliary.update(zip(auxiliaries, cells, strict=True))
        # The region contains an active seed, has only active cells, and contains each active
        # neighbour of its cells. `build_definitions` adds that it contains nothing else.
        in_region = region.literal_by_node
        self._clauses.append((in_region[seed], -active[seed]))
        self._clauses += [(-auxiliary, active[cell]) for cell, auxiliary in in_region.items()]
        self._clauses += [
            (-auxiliary, -active[neighbour], in_region[neighbour])
            for cell, auxiliary in in_region.items()
            for neighbour in graph.neighbours[cell]
            if neighbour in in_region
        ]
        self._check_clause_count()
        return in_region

    def _check_clause_count(self) -> None:
        if len(self._clauses) > MAX_AUXILIARY_CLAUSES:
            raise InputError(
                f"the clues need more than the limit of {MAX_AUXILIARY_CLAUSES:,} clauses"
            )

    def build_definitions(self) -> list[Constraint]:
        """Return constraints that allow every answer and determine each auxiliary variable."""
        definitions: list[Constraint] = [Clauses(self._clauses)] if self._clauses else []
        for region, _, seed in self.reachability_definitions.values():
            # A region that is not empty contains its seed, and is connected.
            root = region.literal_by_node[seed]
            definitions.append(
                Clauses([(-auxiliary, root) for auxiliary in region.literals if auxiliary != root])
            )
            if len(region.literals) > 1:
                definitions.append(region)
        return definitions

    def compute_assignment(self, answer: str) -> set[int]:
        """Return the true literals of `answer`, including those of the auxiliary variables."""
        assignment = self.sheet.parse_assignment(answer)
        for auxiliary in range(self.sheet.variable_count + 1, self.count + 1):
            if auxiliary in self.conjuncts:
                is_true = assignment.issuperset(self.conjuncts[auxiliary])
                assignment.add(auxiliary if is_true else -auxiliary)
            elif auxiliary in self.reachability_definitions:
                region, active, seed = self.reachability_definitions[auxiliary]
                active_cells = active.get_active_nodes(assignment)
                reached = set(from_bitset(region.graph.find_reachable(1 << seed, active_cells)))
                assignment.update(
                    literal if cell in reached else -literal
                    for cell, literal in region.literal_by_node.items()
                )
        return assignment

    def get_representative_cell(self, literal: int) -> int:
        """Return one cell that `literal` refers to, or 0 if there is none."""
        variable = abs(literal)
        if 0 < variable <= len(self.shaded):
            return variable - 1
        if variable in self._cell_by_auxiliary:
            return self._cell_by_auxiliary[variable]
        return min(self.get_cells([literal]), default=0)

    def get_cells(self, literals: Iterable[int]) -> tuple[int, ...]:
        """Return the cells that `literals` refer to, in reading order."""
        cells: set[int] = set()
        worklist, expanded = list(map(abs, literals)), set[int]()
        for variable in worklist:
            if variable <= self.sheet.variable_count:
                cells.update(self.sheet.get_literal_cells(variable))
            elif variable in self._cell_by_auxiliary:
                cells.add(self._cell_by_auxiliary[variable])
            elif variable not in expanded:
                expanded.add(variable)
                worklist += map(abs, self.conjuncts[variable])
        return tuple(sorted(cells))
