"""Distances on three pegs, under any set of allowed moves. They are untrusted until proved.

The largest disc obstructs no other disc, so it never needs to return to a peg. It stays, moves
directly to its target, or moves there through the third peg. Before each of its moves, the smaller
discs must form a tower on the remaining peg.

>>> DistanceTable(Game.of(6, rule="cyclic")).compute_optimum()
447
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

from puzzleproof.core.errors import SelfCheckError
from puzzleproof.hanoi.game import Game, Move, get_third_peg


class Route(NamedTuple):
    """The smaller discs go to `first_subgoal`, then `cost` moves follow, starting with `move`.

    A route with no `first_subgoal` stands for an unreachable subgoal, and its cost for infinity.
    """

    first_subgoal: int | None
    cost: int
    move: tuple[int, int] | None = None

    def compute_length(self, smaller_distances: list[int]) -> int:
        """Return the number of moves, given the distance of the smaller discs to each subgoal."""
        if self.first_subgoal is None:
            return self.cost
        return self.cost + smaller_distances[self.first_subgoal]


class DistanceTable:
    """Computes the distance from any state to each subgoal.

    A subgoal is an index into `subgoals`: the tower on each peg, then the goal if it is no tower.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.infinity = 3**game.discs  # The number of states exceeds every finite distance.
        self.subgoals = [(peg,) * game.discs for peg in range(3)]
        if game.goal not in self.subgoals:
            self.subgoals.append(game.goal)
        self.goal_index = self.subgoals.index(game.goal)
        self.are_pegs_connected = all(
            game.is_move_allowed(*pegs) or self._has_indirect_route(*pegs)
            for pegs in permutations(range(3), 2)
        )
        # The indices are the number of discs, the peg of their tower, and the subgoal.
        self.tower_distances = [[[0] * len(self.subgoals)] * 3]
        for disc in range(game.discs):
            smaller = self.tower_distances[disc]
            self.tower_distances.append(
                [self._extend_distances(disc, peg, smaller[peg]) for peg in range(3)]
            )

    def compute_optimum(self) -> int | None:
        """Return the distance from the start to the goal, or None if the goal is unreachable."""
        distance = self._compute_distances(self.game.start)[self.goal_index]
        return distance if distance < self.infinity else None

    def build_plan(self) -> list[Move] | None:
        """Return a plan of `compute_optimum()` moves. Call this only if they fit in memory."""
        if self.compute_optimum() is None:
            return None
        return list(self._iter_moves(list(self.game.start), self.game.discs, self.goal_index))

    def list_routes(self, disc: int, peg: int, subgoal: int) -> list[Route]:
        """Return the routes to `subgoal` that may be shortest for `disc` on `peg`.

        A route moves `disc` and all smaller discs.
        """
        target, from_tower = self.subgoals[subgoal][disc], self.tower_distances[disc]
        if peg == target:
            return [Route(subgoal, 0)]
        third_peg, routes = get_third_peg(peg, target), []
        if self.game.is_move_allowed(peg, target):
            routes.append(Route(third_peg, 1 + from_tower[third_peg][subgoal], (peg, target)))
        if self._has_indirect_route(peg, target):
            cost = 2 + from_tower[target][peg] + from_tower[peg][subgoal]
            # The indirect route gains most when the smaller discs are a tower on `target`. If the
            # direct route is as short even then, the indirect one is never needed.
            if not routes or cost < from_tower[target][third_peg] + routes[0].cost:
                routes.append(Route(target, cost, (peg, third_peg)))
        routes = [route for route in routes if route.cost < self.infinity]
        if not self.are_pegs_connected:
            routes.append(Route(None, self.infinity))
        return routes

    def _iter_moves(self, state: list[int], disc_count: int, subgoal: int) -> Iterator[Move]:
        """Yield the moves that take the `disc_count` smallest discs to `subgoal`.

        Each move is also applied to `state`.
        """
        for disc in reversed(range(disc_count)):
            while state[disc] != self.subgoals[subgoal][disc]:
                smaller_distances = self._compute_distances(state[:disc])
                first_subgoal, _, move = min(
                    self.list_routes(disc, state[disc], subgoal),
                    key=partial(Route.compute_length, smaller_distances=smaller_distances),
                )
                if first_subgoal is None or move is None:
                    raise SelfCheckError(f"the generated plan has no route for disc {disc + 1}")
                yield from self._iter_moves(state, disc, first_subgoal)
                yield Move.from_indices(disc, *move)
                state[disc] = move[1]

    def _compute_distances(self, state: Sequence[int]) -> list[int]:
        """Return the distance from `state`, which may omit the largest discs, to each subgoal."""
        distances = [0] * len(self.subgoals)
        for disc, peg in enumerate(state):
            distances = self._extend_distances(disc, peg, distances)
        return distances

    def _extend_distances(self, disc: int, peg: int, smaller_distances: list[int]) -> list[int]:
        """Return the distance to each subgoal once `disc` on `peg` joins the smaller discs."""
        return [
            min(
                route.compute_length(smaller_distances)
                for route in self.list_routes(disc, peg, subgoal)
            )
            for subgoal in range(len(self.subgoals))
        ]

    def _has_indirect_route(self, source: int, target: int) -> bool:
        third_peg, is_allowed = get_third_peg(source, target), self.game.is_move_allowed
        return is_allowed(source, third_peg) and is_allowed(third_peg, target)
