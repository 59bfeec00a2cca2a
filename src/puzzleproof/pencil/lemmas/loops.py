"""Subtour elimination cuts for genres whose answer is a single loop.

If the line never ends or branches, each of its components is a loop, which a walk can trace.

Lemma: for any set of points, a drawn line leaves the set, or no line is drawn inside it, or none
is drawn outside it. Otherwise the drawn lines would not be connected.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple, override

from puzzleproof.constraints.layout import VariableLayout, get_layout_size
from puzzleproof.constraints.types import Clause, Clauses, Connected, Literals
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.rules.loops import (
    forbid_ends_and_branches,
    list_incident_lines,
    require_connected_line,
)
from puzzleproof.sat.active_nodes import Model, make_activity_reader
from puzzleproof.sat.cover_sets import find_cover_sets
from puzzleproof.sat.cuts import CutGenerator

REQUIRED_RULES = frozenset({forbid_ends_and_branches, require_connected_line})
_MAX_COVER_SET_SIZE = 4

type _Loop = dict[int, int]
"""Maps each point of a loop, in the order of a walk, to the line by which the walk reaches it."""


def is_applicable(connected: Connected, layout: VariableLayout) -> bool:
    """Return whether `connected` is the connectivity of all the lines of `layout`."""
    return (
        connected.graph is layout.line_graph
        and not connected.nodes
        and not connected.to_rim
        and connected.literals == tuple(layout.lines)
    )


class SubtourCutGenerator(CutGenerator):
    """Applies the lemma to the points of each loop in a model that has several.

    A cut consists of the lines that leave the loop's points, and a guard for each side. A guard is
    false in the model, and true whenever its side has no drawn line. A side that contains a cover
    set needs no guard.
    """

    def __init__(self, connected: Connected, constraint_model: ConstraintModel) -> None:
        self._connected = connected
        self._constraint_model = constraint_model
        self._read_activity = make_activity_reader(connected)
        self._lattice = _build_lattice(constraint_model.variables.sheet)

    @override
    def get_initial_cuts(self) -> list[Clause]:
        """Return no cuts, because subtours are eliminated only when they appear."""
        return []

    @override
    def find_cuts(self, model: Model) -> list[Clause]:
        """Return cuts for each loop of `model`, unless there is at most one."""
        drawn_lines = set(compress(self._connected.literals, self._read_activity(model)))
        loops = list(self._iter_loops(drawn_lines))
        if len(loops) < 2:
            return []
        *_, second_longest, longest = sorted(loops, key=len)
        return [
            *self._build_cuts(loop, second_longest if loop is longest else longest, model)
            for loop in loops
        ]

    def _iter_loops(self, unvisited_lines: set[int]) -> Iterator[_Loop]:
        """Yield the loops that `unvisited_lines` form, and empty that set."""
        steps_by_point = self._lattice.steps_by_point
        endpoints_by_line = self._lattice.endpoints_by_line
        while unvisited_lines:
            line = unvisited_lines.pop()
            point = endpoints_by_line[line][0]
            loop = {point: line}
            while True:
                for line, next_point in steps_by_point[point]:
                    if line in unvisited_lines:
                        unvisited_lines.remove(line)
                        point = next_point
                        loop[point] = line
                        break
                else:
                    break
            yield loop

    def _build_cuts(self, loop: _Loop, other_loop: _Loop, model: Model) -> list[Clause]:
        """Return the cuts around `loop`. The guard for the outside comes from `other_loop`."""
        line_sets = list(map(self._lattice.lines_by_point.__getitem__, loop))
        incident_lines = set[int]().union(*line_sets)
        leaving_lines: set[int] = set()
        for lines in line_sets:
            leaving_lines ^= lines  # A line with both endpoints on the loop cancels out.
        loop_lines = loop.values()
        inner_guards: Sequence[Literals] = [()]
        outer_guards: Sequence[Literals] = [()]
        nearby_cover_sets = filter(None, map(self._cover_set_by_line.get, loop_lines))
        if not any(map(incident_lines.issuperset, nearby_cover_sets)):
            inner_guards = self._find_point_guards(loop, model)
            if not inner_guards:
                inner_guards = [(-next(iter(loop_lines)),)]
        if not any(map(incident_lines.isdisjoint, self._small_cover_sets)):
            outer_guards = self._find_point_guards(other_loop, model)
            if not outer_guards:
                outer_guards = [(-min(other_loop.values()),)]
        return [
            (*leaving_lines, *inner_guard, *outer_guard)
            for inner_guard in inner_guards
            for outer_guard in outer_guards
        ]

    def _find_point_guards(self, loop: _Loop, model: Model) -> list[Literals]:
        """Return as guards the exemptions of two consecutive points, if false in `model`."""
        exemptions = filter(None, map(self._exemption_by_point.get, loop))
        return [
            (literal,) for literal in islice(exemptions, 2) if model[abs(literal) - 1] != literal
        ]

    @cached_property
    def _small_cover_sets(self) -> list[Literals]:
        cover_sets = find_cover_sets(self._connected, self._constraint_model.constraints)
        return [cover_set for cover_set in cover_sets if len(cover_set) <= _MAX_COVER_SET_SIZE]

    @cached_property
    def _cover_set_by_line(self) -> dict[int, Literals]:
        return {line: cover_set for cover_set in self._small_cover_sets for line in cover_set}

    @cached_property
    def _exemption_by_point(self) -> dict[int, int]:
        """For each point that has one, the literal without which the loop must visit the point.

        It comes from a clause `(exemption, *lines_at_the_point)`, such as "shaded or visited".
        """
        if not self._constraint_model.variables.shaded:
            return {}
        get_point = self._lattice.point_by_lines.get
        point_count = len(self._lattice.steps_by_point)
        candidates = (
            (get_point(tuple(clause[1:])), clause[0])
            for constraint in self._constraint_model.constraints
            if isinstance(constraint, Clauses) and len(constraint.clauses) <= point_count
            for clause in constraint.clauses
            if len(clause) > 2
        )
        return {point: literal for point, literal in candidates if point is not None}


class _Lattice(NamedTuple):
    """Lookup tables between points and the variables of the lines that join them."""

    lines_by_point: list[frozenset[int]]
    steps_by_point: list[list[tuple[int, int]]]
    """For each point, its lines, each with its other endpoint."""
    endpoints_by_line: dict[int, tuple[int, int]]
    point_by_lines: dict[tuple[int, ...], int]


@cache_by_size(get_layout_size)
def _build_lattice(layout: VariableLayout) -> _Lattice:
    endpoints_by_line = {line: layout.get_line_endpoints(line) for line in layout.lines}
    incident_lines = list_incident_lines(layout)
    # The sum of a line's two endpoints, less one of them, is the other.
    steps_by_point = [
        [(line, sum(endpoints_by_line[line]) - point) for line in lines]
        for point, lines in enumerate(incident_lines)
    ]
    return _Lattice(
        lines_by_point=list(map(frozenset, incident_lines)),
        steps_by_point=steps_by_point,
        endpoints_by_line=endpoints_by_line,
        point_by_lines={lines: point for point, lines in enumerate(incident_lines)},
    )
