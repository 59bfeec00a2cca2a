"""Facts about Roomshade's rules, each proved by enumerating the shadings that a solver allows."""

from collections.abc import Callable, Mapping
from itertools import combinations_with_replacement
from math import ceil

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.constraint_model import violations
from puzzleproof.pencil.genres.roomshade import ROOMSHADE
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.solvers.engines import Engine, cross_check_engines
from puzzleproof.solvers.induction import TheoremProof

type SolveFunction = Callable[[Puzzle, tuple[str, ...], int], list[str]]
"""`solve(puzzle, rule_names, limit)` returns up to `limit` solutions under the named rules."""

MAX_SIDE = 7
ALL_RULES = tuple(rule.name for rule in ROOMSHADE.rules)
_LOCAL_RULES = ("count", "adjacency")
_EXHAUSTIVE_LIMIT = 2**9 + 1
"""This exceeds the number of shadings of a 3×3 board, the largest that is enumerated."""


def make_solve_function(engine: Engine, deadline: Deadline) -> SolveFunction:
    """Return a function that solves with `engine` until `deadline`."""

    def solve(puzzle: Puzzle, rule_names: tuple[str, ...], limit: int) -> list[str]:
        return find_solutions(puzzle.with_rules(rule_names), limit, deadline, engine)

    return solve


def _make_single_room(width: int, height: int, clue: int) -> Puzzle:
    return Puzzle.from_labels(width, [0] * (width * height), {0: clue})


def _list_room_shadings(
    solve: SolveFunction, width: int, height: int, clue: int, rule_names: tuple[str, ...]
) -> list[str]:
    return solve(_make_single_room(width, height, clue), rule_names, _EXHAUSTIVE_LIMIT)


def is_capacity(solve: SolveFunction, width: int, height: int, capacity: int) -> bool:
    """Return whether a room of this size holds `capacity` non-adjacent shaded cells and no more.

    Removing a shaded cell violates no adjacency, so refuting `capacity + 1` refutes every larger
    number.
    """
    is_feasible, is_exceedable = (
        any(solve(_make_single_room(width, height, clue), _LOCAL_RULES, 1))
        for clue in (capacity, capacity + 1)
    )
    return is_feasible and not is_exceedable


def _is_independent(solve: SolveFunction, rule_name: str) -> bool:
    """Return whether some shading of a 3×3 board violates `rule_name` and no other rule."""
    puzzle = Puzzle.from_labels(3, "abcabcabc", {0: 1})
    other_rules = tuple(name for name in ALL_RULES if name != rule_name)
    return any(
        {violation.rule for violation in violations(puzzle, shading)} == {rule_name}
        for shading in solve(puzzle, other_rules, _EXHAUSTIVE_LIMIT)
    )


FACTS: Mapping[str, Callable[[SolveFunction], bool]] = frozendict(
    {
        "single-cell": lambda solve: (
            [_list_room_shadings(solve, 1, 1, clue, ALL_RULES) for clue in (0, 1)] == [["."], ["#"]]
        ),
        "three-in-a-row": lambda solve: (
            _list_room_shadings(solve, 3, 1, 2, _LOCAL_RULES) == ["#.#"]
        ),
        "five-in-nine": lambda solve: (
            _list_room_shadings(solve, 3, 3, 5, _LOCAL_RULES) == ["#.#.#.#.#"]
        ),
        "two-in-six": lambda solve: len(set(_list_room_shadings(solve, 3, 2, 2, ("count",)))) == 15,
        "half-full": lambda solve: all(
            is_capacity(solve, width, height, ceil(width * height / 2))
            for width, height in combinations_with_replacement(range(1, MAX_SIDE + 1), 2)
        ),
        "independent-rules": lambda solve: all(_is_independent(solve, name) for name in ALL_RULES),
    }
)


def prove_fact(name: str, engine: Engine, deadline: Deadline) -> TheoremProof | None:
    """Decide the fact `name` with `engine`, or return None if there is no such fact."""
    if (decide_fact := FACTS.get(name)) is None:
        return None

    def run_engine(single_engine: Engine) -> bool:
        return decide_fact(make_solve_function(single_engine, deadline))

    return TheoremProof(cross_check_engines(engine, run_engine, bool), engine)
