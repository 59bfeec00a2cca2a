"""Rules about a loop, whether it runs through the cells or along their sides."""

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clause, Clauses, Connected, Count
from puzzleproof.pencil.model.genre import Constraints, cache_per_layout, rule


def list_incident_lines(layout: VariableLayout) -> list[tuple[int, ...]]:
    """Return, for each position, the variables of the lines that meet there."""
    return [tuple(filter(None, lines)) for lines in layout.lines_at]


@rule(
    "no-branch",
    "The line never ends, branches or crosses itself.",
    ["lines"],
    "the line ends or branches at {cells}",
)
@cache_per_layout
def forbid_ends_and_branches(layout: VariableLayout) -> Constraints:
    clauses: list[Clause] = []
    for lines in list_incident_lines(layout):
        # Each drawn line implies another at the same position, so the degree is not 1.
        clauses += [[-other if other == line else other for other in lines] for line in lines]
        if len(lines) > 2:
            yield Count(lines, 0, 2)
    yield Clauses(clauses)


@rule(
    "one-loop",
    "There is a line, and it is all in one piece.",
    ["lines"],
    "the line is not in one piece: see {cells}",
)
@cache_per_layout
def require_connected_line(layout: VariableLayout) -> Constraints:
    yield Clauses([tuple(layout.lines)])
    yield Connected(layout.line_graph, tuple(layout.lines))


SINGLE_LOOP_RULES = (forbid_ends_and_branches, require_connected_line)


@rule(
    "full-loop",
    "The loop visits every place that it can run through.",
    ["lines"],
    "the loop misses a place at {cells}",
)
@cache_per_layout
def require_full_loop(layout: VariableLayout) -> Constraints:
    yield Clauses(list_incident_lines(layout))
