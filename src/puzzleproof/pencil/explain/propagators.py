"""Register the propagators of a constraint model, the easiest technique first.

A technique that depends on particular rules is registered only if those rules are in force.
"""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from operator import neg, or_

from puzzleproof.constraints.graph import Graph, from_bitset, to_bitset
from puzzleproof.constraints.types import Clauses, Connected, Count, Literals, Table
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.explain.cardinality import (
    CoverConstraint,
    propagate_count,
    propagate_cover,
    propagate_order_encoded_count,
    propagate_shapes,
    propagate_table,
)
from puzzleproof.pencil.explain.connectivity import ConnectivityPropagator, LoopPropagator
from puzzleproof.pencil.explain.deductions import ConstraintOrigin, Premise, Technique
from puzzleproof.pencil.explain.diagonals import (
    get_diagonal_grid,
    propagate_chain,
    to_shading_literals,
)
from puzzleproof.pencil.explain.local_tables import iter_local_tables
from puzzleproof.pencil.explain.pattern_enumeration import (
    CardinalityScope,
    ExactCount,
    PatternPropagator,
    propagate_corner_count,
    propagate_zigzag,
)
from puzzleproof.pencil.explain.state import PropagationState, Propagator
from puzzleproof.pencil.genres.roomshade import forbid_three_room_spans
from puzzleproof.pencil.lemmas import crossings, diagonals, slack
from puzzleproof.pencil.model.genre import Rule
from puzzleproof.pencil.rules.loops import forbid_ends_and_branches
from puzzleproof.pencil.rules.rooms import require_room_counts
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded, require_white_connectivity

_TECHNIQUE_BY_RULE: frozendict[Rule, Technique] = frozendict(
    {
        forbid_adjacent_shaded: "adjacency",
        forbid_three_room_spans: "span",
        require_room_counts: "room-full",
    }
)


class PropagatorSet:
    """The propagators of `constraint_model`, registered with `state`, and bitsets that group them.

    Those in `fast_bitset` run inside every trial, and those in `easy_bitset` are of tiers 1 to 3.
    Those in `non_local_bitset` also depend on distant literals, which they do not watch.
    """

    def __init__(self, constraint_model: ConstraintModel, state: PropagationState) -> None:
        self._constraint_model, self._state, self._layout = constraint_model, state, state.layout
        self._rules = constraint_model.complete_rules
        self.origins = [
            ConstraintOrigin(rule, constraint, _TECHNIQUE_BY_RULE.get(rule, "rule"))
            for rule, constraints in constraint_model.constraints_by_rule
            for constraint in constraints
        ]
        self.origins += [
            ConstraintOrigin(None, constraint)
            for constraint in constraint_model.structural_constraints
        ]
        self._has_chain_lemma = self._rules >= diagonals.REQUIRED_RULES
        self._diagonal_grid = get_diagonal_grid(self._layout.width, self._layout.height)
        self.non_local_bitset = self.all_bitset = 0

        self._add_constraint_propagators()
        self._add_crossing_lemmas()
        self._add_shape_propagators()
        scopes = list(self._iter_cardinality_scopes())
        if not scopes:  # Pattern enumeration makes the same deductions.
            self._add_cover_propagators()
        for premises, table in iter_local_tables(self.origins, self._layout.lines):
            self._add_table_propagator(premises, table)
        for scope in scopes:
            self._add_pattern_propagator(scope, "room-patterns")
        connectivity_propagators = self._add_fast_connectivity_propagators()
        if self._has_chain_lemma:
            scopes = self._add_chain_propagators(scopes)
        self.fast_bitset = self.all_bitset

        for connectivity in connectivity_propagators:
            self._register(connectivity.propagate_components, connectivity.watched_literals)
            self._register(
                connectivity.propagate_articulation_points, connectivity.watched_literals
            )
        self.easy_bitset = self.all_bitset

        if self._has_chain_lemma and require_room_counts in self._rules:
            self._add_room_propagators(scopes)

    def _register(
        self, propagator: Propagator, watched_literals: Iterable[int], is_pending: bool = True
    ) -> int:
        bit = self._state.add_propagator(propagator, watched_literals, is_pending)
        self.all_bitset |= bit
        return bit

    def _add_table_propagator(self, premises: tuple[Premise, ...], table: Table) -> None:
        self._register(partial(propagate_table, premises, table), _add_negations(table.literals))

    def _add_constraint_propagators(self) -> None:
        """Register each clause, table and count on its own."""
        for origin in self.origins:
            constraint, premise = origin.constraint, Premise(origin)
            if isinstance(constraint, Clauses):
                self._state.add_clauses(origin, constraint.clauses)
            elif isinstance(constraint, Table):
                self._add_table_propagator((premise,), constraint)
            elif isinstance(constraint, Count):
                if constraint.ladders:
                    propagator = partial(propagate_order_encoded_count, premise, constraint)
                elif origin.rule is require_room_counts:
                    propagator = partial(
                        propagate_count, premise, constraint, ("room-full", "room-needs-all")
                    )
                else:
                    propagator = partial(propagate_count, premise, constraint, ("rule", "rule"))
                literals = constraint.literals
                self._register(
                    propagator, _add_negations(literals) if constraint.least else literals
                )

    def _add_crossing_lemmas(self) -> None:
        """Register the crossing lemmas: two clauses for each 2x2 block, then the boundary's."""
        if not (lemma_clauses := crossings.build_lemma_clauses(self._constraint_model)):
            return
        if self._rules >= crossings.REQUIRED_RULES:
            required_rules = crossings.REQUIRED_RULES
        else:
            required_rules = crossings.CHECKERBOARD_REQUIRED_RULES
        checkerboard_count = 2 * (self._layout.width - 1) * (self._layout.height - 1)
        clauses_by_technique: dict[Technique, list[Literals]] = {
            "chequer": lemma_clauses[:checkerboard_count],
            "rim": lemma_clauses[checkerboard_count:],
        }
        for technique, clauses in clauses_by_technique.items():
            origin = ConstraintOrigin(None, Clauses(clauses), technique, required_rules)
            self._state.add_clauses(origin, clauses)

    def _add_shape_propagators(self) -> None:
        """Register each clause that is a disjunction of shapes, which are conjunctions of marks."""
        conjuncts = self._constraint_model.variables.conjuncts
        counts = {
            (origin.rule, origin.constraint.at): (origin, origin.constraint)
            for origin in self.origins
            if isinstance(origin.constraint, Count)
        }
        clues = self._constraint_model.puzzle.clue_cells
        # Constraints at clues come first, since a player looks at those first.
        for origin in sorted(self.origins, key=lambda origin: origin.constraint.at not in clues):
            if not origin.rule or not isinstance(origin.constraint, Clauses):
                continue
            for clause in origin.constraint.clauses[:1]:
                if len(clause) < 2 or not all(map(conjuncts.__contains__, clause)):
                    continue
                literals_by_shape = {shape: frozenset(conjuncts[shape]) for shape in clause}
                premises = [Premise(origin, tuple(clause))]
                if (key := (origin.rule, origin.constraint.at)) in counts:
                    count_origin, count = counts[key]
                    premises.append(Premise(count_origin))
                    self._extend_saturating_shapes(count_origin, count, literals_by_shape)
                propagator = partial(propagate_shapes, tuple(premises), literals_by_shape)
                self._register(propagator, map(neg, clause))

    def _extend_saturating_shapes(
        self, origin: ConstraintOrigin, count: Count, literals_by_shape: dict[int, frozenset[int]]
    ) -> None:
        """Make each shape that reaches the upper bound of `count` negate its other literals."""
        for shape, literals in literals_by_shape.items():
            if len(literals.intersection(count.literals)) == count.most:
                implied = [-literal for literal in count.literals if literal not in literals]
                literals_by_shape[shape] = literals.union(implied)
                self._state.add_clauses(origin, [(-shape, literal) for literal in implied])

    def _add_cover_propagators(self) -> None:
        """Register each count of shaded cells with the groups that need a cell of one colour."""
        if not (counts := list(self._iter_shading_counts())):
            return
        for is_shaded in (True, False):
            groups_by_cell = self._index_groups_by_cell(self.origins, is_shaded)
            for origin, count, cells in counts:
                groups = {
                    group: premise
                    for cell in from_bitset(cells)
                    for group, premise in groups_by_cell[cell]
                    if (group & cells).bit_count() > 1
                }
                if all(premise.origin.rule is origin.rule for premise in groups.values()):
                    continue
                upper_bound = count.most if is_shaded else len(count.literals) - count.least
                cover = CoverConstraint(Premise(origin), cells, upper_bound, is_shaded, groups)
                watched_cells = reduce(or_, groups, cells)
                watched_literals = to_shading_literals(watched_cells, watched_cells)
                self._register(partial(propagate_cover, cover), watched_literals)

    def _iter_shading_counts(self) -> Iterator[tuple[ConstraintOrigin, Count, int]]:
        """Yield each count of shaded cells, with its origin and the bitset of its cells."""
        cell_count = len(self._layout.shaded)
        for origin in self.origins:
            count = origin.constraint
            if not isinstance(count, Count):
                continue
            if all(0 < literal <= cell_count for literal in count.literals):
                yield origin, count, to_bitset(literal - 1 for literal in count.literals)

    def _index_groups_by_cell(
        self, origins: Iterable[ConstraintOrigin], is_shaded: bool
    ) -> list[list[tuple[int, Premise]]]:
        """Return for each cell the clauses over it that require some shaded, or some white, cell.

        Each clause is given as the bitset of its cells and its premise.
        """
        polarity, cell_count = 1 if is_shaded else -1, len(self._layout.shaded)
        groups_by_cell: list[list[tuple[int, Premise]]] = [[] for _ in range(cell_count)]
        for origin in origins:
            if not origin.rule or not isinstance(origin.constraint, Clauses):
                continue
            for clause in origin.constraint.clauses:
                cells = [polarity * literal - 1 for literal in clause]
                if cells and 0 <= min(cells) < max(cells) < cell_count:
                    group = to_bitset({*cells}), Premise(origin, tuple(clause))
                    for cell in cells:
                        groups_by_cell[cell].append(group)
        return groups_by_cell

    def _iter_cardinality_scopes(self) -> Iterator[CardinalityScope]:
        """Yield a scope for each exact count of shaded cells, if a rule forbids shaded pairs."""
        cell_count = len(self._layout.shaded)
        graph_by_rule = {
            origin.rule: graph
            for origin in self.origins
            if origin.rule and isinstance(origin.constraint, Clauses)
            if origin.constraint.at is None
            if (graph := _build_exclusion_graph(origin.constraint, cell_count))
        }
        if not graph_by_rule:
            return
        has_adjacency = forbid_adjacent_shaded in graph_by_rule
        rule = forbid_adjacent_shaded if has_adjacency else next(iter(graph_by_rule))
        graph = graph_by_rule[rule]
        span_origins = [origin for origin in self.origins if origin.rule is forbid_three_room_spans]
        spans_by_cell = self._index_groups_by_cell(span_origins, is_shaded=True)
        for origin, count, cells in self._iter_shading_counts():
            if 0 < count.least == count.most:
                nearby_cells = from_bitset(cells | graph.get_neighbours(cells))
                spans = dict([*spans_by_cell[cell] for cell in nearby_cells])
                exact_count = ExactCount(Premise(origin), cells, count.most)
                yield CardinalityScope((exact_count,), spans, graph, frozenset({rule}))

    def _add_pattern_propagator(self, scope: CardinalityScope, technique: Technique) -> None:
        propagator = PatternPropagator(scope, technique)
        watched_shaded = propagator.cells
        if scope.diagonal_grid:
            watched_shaded |= scope.diagonal_grid.get_neighbours(propagator.cells)
        watched_literals = to_shading_literals(watched_shaded, propagator.cells_and_spans)
        bit = self._register(propagator, watched_literals)
        if scope.diagonal_grid:
            self.non_local_bitset |= bit

    def _add_fast_connectivity_propagators(self) -> list[ConnectivityPropagator]:
        """Register the methods that are fast enough for every trial, and return their objects."""
        propagators = []
        size_by_literals = {
            tuple(origin.constraint.literals): (Premise(origin), origin.constraint)
            for origin in self.origins
            if isinstance(origin.constraint, Count)
        }
        for origin in self.origins:
            connected = origin.constraint
            if not isinstance(connected, Connected):
                continue
            if self._has_chain_lemma and origin.rule is require_white_connectivity:
                continue
            connectivity = ConnectivityPropagator(origin, self._layout)
            propagators.append(connectivity)
            literals = tuple(connected.literals)
            if literals == tuple(self._layout.lines) and forbid_ends_and_branches in self._rules:
                loop = LoopPropagator(connectivity, self._layout, forbid_ends_and_branches)
                self._register(loop.propagate_loop_closure, literals)
                continue
            self._register(connectivity.propagate_components, connectivity.watched_literals)
            if not connected.to_rim and (size := size_by_literals.get(literals)):
                propagator = partial(connectivity.propagate_distance_bound, *size)
                self._register(propagator, connectivity.watched_literals)
        return propagators

    def _add_chain_propagators(self, scopes: list[CardinalityScope]) -> list[CardinalityScope]:
        """Register the diagonal chain techniques, and return `scopes` extended with chains."""
        grid = self._diagonal_grid
        for cell, literal in enumerate(self._layout.shaded):
            # One of them runs at the start, to find the articulation cells of a narrow board.
            self._register(partial(propagate_chain, grid, cell), [literal], is_pending=cell == 0)
        scopes = [
            scope._replace(rules=diagonals.REQUIRED_RULES, diagonal_grid=grid) for scope in scopes
        ]
        for scope in scopes:
            self._add_pattern_propagator(scope, "room-connectivity")
        return scopes

    def _add_room_propagators(self, scopes: list[CardinalityScope]) -> None:
        """Register the zigzag, neighbouring-rooms and corner-count techniques."""
        grid, puzzle = self._diagonal_grid, self._constraint_model.puzzle
        scope_by_room = {}
        for scope in scopes:
            premise, cells, _ = scope.counts[0]
            if premise.origin.rule is require_room_counts:
                last_cell = cells.bit_length() - 1
                scope_by_room[puzzle.room_of[last_cell]] = scope
        for scope in scope_by_room.values():
            _, cells, shaded_count = scope.counts[0]
            if shaded_count > 1:
                zigzag = partial(propagate_zigzag, scope, grid)
                self.non_local_bitset |= self._register(zigzag, to_shading_literals(cells, cells))
        for room_index, scope in scope_by_room.items():
            cells = scope.counts[0].cells
            nearby_cells = scope.exclusion_graph.get_neighbours(cells) | grid.get_neighbours(cells)
            for other_index in sorted({puzzle.room_of[cell] for cell in from_bitset(nearby_cells)}):
                if other_index > room_index and (other := scope_by_room.get(other_index)):
                    joint_scope = scope._replace(
                        counts=scope.counts + other.counts, spans=scope.spans | other.spans
                    )
                    self._add_pattern_propagator(joint_scope, "neighbouring-rooms")
        for rooms, terms, max_white_terms in slack.iter_tight_lemmas(puzzle):
            counts = [scope_by_room[puzzle.room_of[room.cells[0]]].counts[0] for room in rooms]
            premises = tuple(count.premise for count in counts)
            term_bitsets = [to_bitset(term.cells) for term in terms]
            self._register(
                partial(propagate_corner_count, premises, term_bitsets, max_white_terms),
                to_shading_literals(0, sum(count.cells for count in counts)),
            )


def _add_negations(literals: Literals) -> list[int]:
    return [*literals, *map(neg, literals)]


@cache_by_size(lambda constraint, cell_count: len(constraint.clauses) + 1)
def _build_exclusion_graph(constraint: Clauses, cell_count: int) -> Graph | None:
    """Return the graph of the shaded pairs that `constraint` forbids, or None if it says more."""
    if constraint.clauses and all(
        len(clause) == 2 and -cell_count <= min(clause) < max(clause) < 0
        for clause in constraint.clauses
    ):
        return Graph(
            cell_count, [(-first - 1, -second - 1) for first, second in constraint.clauses]
        )
    return None
