"""The SMT encoder for puzzles. Its lemmas deliberately share no code with those of the CNF.

>>> from puzzleproof import Puzzle
>>> from puzzleproof.pencil.constraint_model import build_constraint_model
>>> puzzle = Puzzle.from_labels(2, "aa", {0: 1}).variant(drop=["adjacency", "connectivity"])
>>> print(PuzzleSmtEncoder(build_constraint_model(puzzle)).encode_all_constraints())
(declare-const r1c1 Bool)
(declare-const r1c2 Bool)
(assert (= (+ 0 (ite r1c1 1 0) (ite r1c2 1 0)) 1))
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, groupby, pairwise
from typing import override

from puzzleproof.constraints.types import Connected
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.rules.rooms import require_room_counts
from puzzleproof.pencil.rules.shading import (
    forbid_adjacent_shaded,
    require_shaded_connectivity,
    require_white_connectivity,
)
from puzzleproof.sat.smtlib import SmtEncoder, format_disjunction

_DIAGONAL_RULES = frozenset({forbid_adjacent_shaded, require_white_connectivity})
_SLACK_RULES = _DIAGONAL_RULES | {require_room_counts}
_CROSSING_RULES = frozenset({require_white_connectivity, require_shaded_connectivity})
_MIN_SLACK_CELLS = 9
_MAX_SLACK = 30


class PuzzleSmtEncoder(SmtEncoder[ConstraintModel]):
    """Applies a lemma only if all the rules that it requires are in force."""

    @override
    def _iter_connectivity_lemmas(self, connected: Connected) -> Iterable[str]:
        return self._iter_white_neighbour_lemmas() if self._has_diagonal_dual(connected) else ()

    @override
    def _iter_global_lemmas(self) -> Iterator[str]:
        if self.constraint_model.complete_rules >= _SLACK_RULES:
            yield from self._iter_slack_lemmas()
        if self.constraint_model.complete_rules >= _CROSSING_RULES:
            yield from self._iter_crossing_lemmas()

    @override
    def _iter_rank_assertions(
        self, connected: Connected, rank_names: dict[int, str]
    ) -> Iterator[str]:
        if self._has_diagonal_dual(connected):
            return self._iter_diagonal_rank_assertions(rank_names)
        return super()._iter_rank_assertions(connected, rank_names)

    @override
    def _has_diagonal_dual(self, connected: Connected) -> bool:
        layout = self.layout
        is_white_connectivity = (
            connected.literals == layout.white
            and connected.graph is layout.cell_graph
            and not connected.nodes
            and not connected.to_rim
        )
        return (
            is_white_connectivity
            and min(layout.width, layout.height) > 1
            and self.constraint_model.complete_rules >= _DIAGONAL_RULES
        )

    def _iter_white_neighbour_lemmas(self) -> Iterator[str]:
        """Yield that every cell has a white neighbour.

        All neighbours of a shaded cell are white, and a white cell is connected to other ones.
        """
        for neighbours in self.layout.cell_graph.neighbours:
            yield self.format_clause(self.layout.white[cell] for cell in neighbours)

    def _iter_diagonal_rank_assertions(self, rank_names: dict[int, str]) -> Iterator[str]:
        """Yield that the shaded cells form no diagonal cycle, so they separate no white cells.

        Order the cells by rank, and then by index. A shaded cell touches at most one earlier shaded
        cell, and none if it is on the boundary. The last cell of a cycle would violate this.
        """
        width, height, shaded = self.layout.width, self.layout.height, self.variable_names
        for cell, rank in rank_names.items():
            y, x = divmod(cell, width)
            diagonal_cells = [
                row * width + column
                for row in (y - 1, y + 1)
                for column in (x - 1, x + 1)
                if 0 <= row < height and 0 <= column < width
            ]
            earlier_shaded_terms = []
            for other in diagonal_cells:
                relation = "<=" if other < cell else "<"
                is_earlier = f"({relation} {rank_names[other]} {rank})"
                earlier_shaded_terms.append(f"(and {shaded[other]} {is_earlier})")
            is_interior = len(diagonal_cells) == 4
            for forbidden_terms in combinations(earlier_shaded_terms, 2 if is_interior else 1):
                yield f"(not (and {shaded[cell]} {' '.join(forbidden_terms)}))"

    def _iter_crossing_lemmas(self) -> Iterator[str]:
        """Yield that the colour changes at most twice around each 2×2 block and the boundary.

        With four changes, a path of white cells would have to cross a path of shaded cells.
        """
        width, height = self.layout.width, self.layout.height
        rows = [
            self.variable_names[start : start + width] for start in range(0, width * height, width)
        ]
        cycles = [
            [above[x], above[x + 1], below[x + 1], below[x]]
            for above, below in pairwise(rows)
            for x in range(width - 1)
        ]
        if cycles:
            right_side = [row[-1] for row in rows[1:-1]]
            left_side = [row[0] for row in rows[1:-1]]
            cycles.append([*rows[0], *right_side, *reversed(rows[-1]), *reversed(left_side)])
        for cycle in cycles:
            changes = [f"(xor {first} {second})" for first, second in pairwise([*cycle, cycle[0]])]
            yield self._format_sum_comparison("<=", 2, changes)

    def _iter_slack_lemmas(self) -> Iterator[str]:
        """Yield the slack bound of each room, and of all numbered rooms together.

        The shaded cells form no diagonal cycle, so k of them cover at least 3k interior points and
        boundary sides. `pencil.lemmas.slack` gives the proof.
        """
        if min(self.layout.width, self.layout.height) == 1:
            return
        numbered_rooms = self.constraint_model.puzzle.numbered
        rooms = [(room.cells, room.clue) for room in numbered_rooms if room.clue]
        union = (tuple(*cells for cells, _ in rooms), sum(clue for _, clue in rooms))
        for cells, clue in dict.fromkeys([*rooms, union]):
            if len(cells) < _MIN_SLACK_CELLS:
                continue
            name_by_position = {
                divmod(cell, self.layout.width): self.variable_names[cell] for cell in cells
            }
            boundary_groups = self._group_along_boundary(name_by_position)
            groups = self._group_by_interior_point(name_by_position) + boundary_groups
            slack = len(groups) - 3 * clue
            if not boundary_groups:
                slack -= 1
            if slack <= _MAX_SLACK:
                all_white_terms = [f"(not {format_disjunction(group)})" for group in groups]
                yield self._format_sum_comparison("<=", slack, all_white_terms)

    def _group_by_interior_point(
        self, name_by_position: dict[tuple[int, int], str]
    ) -> list[list[str]]:
        """Return the names of the cells around each interior point that one of them touches."""
        offsets = ((0, 0), (0, 1), (1, 0), (1, 1))
        # A point has the coordinates of the cell to its upper left.
        points = {(y - dy, x - dx) for y, x in name_by_position for dy, dx in offsets}
        return [
            [name for dy, dx in offsets if (name := name_by_position.get((y + dy, x + dx)))]
            for y, x in sorted(points)
            if 0 <= y < self.layout.height - 1 and 0 <= x < self.layout.width - 1
        ]

    def _group_along_boundary(
        self, name_by_position: dict[tuple[int, int], str]
    ) -> list[list[str]]:
        """Return the names of the cells on each side of the board, in pairs where possible."""
        width, height = self.layout.width, self.layout.height
        sides = [[(y, x) for x in range(width)] for y in (0, height - 1)]
        sides += [[(y, x) for y in range(height)] for x in (0, width - 1)]
        groups = []
        for side in sides:
            for is_in_room, positions in groupby(side, name_by_position.__contains__):
                if is_in_room:
                    names = [name_by_position[position] for position in positions]
                    groups += [names[start : start + 2] for start in range(0, len(names), 2)]
        return groups
