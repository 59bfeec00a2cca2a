"""Hypothesis strategies for boards, Hanoi games and grids. They need the `testing` extra."""

from contextlib import suppress
from typing import Any

from hypothesis import strategies as st

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import DEFAULT_KIND
from puzzleproof.hanoi.game import MOVE_RULES, Game, State
from puzzleproof.paths.grid import Grid
from puzzleproof.pencil.model.board import add_boundary_walls
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, BLANK_CLUE, WHITE_CIRCLE, Arrow, Clues
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import genre_named


@st.composite
def boards(
    draw: st.DrawFn, max_side: int = 4, max_cells: int = 16, genre: str = DEFAULT_KIND
) -> Puzzle:
    """Generate puzzles of `genre` with arbitrary walls and mostly satisfiable clues.

    A wall may also lie inside a room.
    """
    definition = genre_named(genre)
    sides = range(1, min(max_side, max_cells) + 1)
    sizes = [
        (width, height)
        for width in sides
        for height in sides
        if width * height <= max_cells and _is_valid_size(genre, width, height)
    ]
    if not sizes:
        raise InputError(
            f"{definition.title} has no board with max_side={max_side} and max_cells={max_cells}"
        )
    width, height = draw(st.sampled_from(sizes))
    wall_distribution = draw(st.sampled_from([(0, 1), (0, 0, 1), (0, 0, 0, 0, 0, 1)]))
    is_wall = st.sampled_from(wall_distribution if definition.has_rooms else [0])
    wall_counts = (width - 1) * height, width * (height - 1)
    inner_walls = (
        bytes(draw(st.lists(is_wall, min_size=count, max_size=count))) for count in wall_counts
    )
    parameter = draw(st.integers(1, 2)) if definition.parameter else None
    puzzle = Puzzle.from_walls(
        width, *add_boundary_walls(width, *inner_walls), {}, genre, parameter
    )
    choices_by_position: list[list[Any]] = []
    if definition.has_room_clues:
        for room in puzzle.rooms:
            likely_clues = [None, None, *range(len(room) // 3 + 2)]
            choices_by_position.append([*likely_clues * 4, BLANK_CLUE, len(room), len(room) + 1])
    elif definition.clues:
        clues = _list_small_clues(definition.clues)
        no_clues = [None] * len(clues) * draw(st.integers(1, 5))
        choices_by_position = [no_clues + clues] * puzzle.size
    for position, choices in enumerate(choices_by_position):
        with suppress(InputError):  # The genre rejects this clue at this position.
            puzzle = puzzle.with_clues({position: draw(st.sampled_from(choices))})
    return puzzle


def _is_valid_size(genre: str, width: int, height: int) -> bool:
    with suppress(InputError):
        Puzzle.from_clues(genre, width, height, {}, 1 if genre_named(genre).parameter else None)
        return True
    return False


def _list_small_clues(clue_type: Clues) -> list[Any]:
    numbers = [*range(clue_type.least, clue_type.least + 5), BLANK_CLUE]
    arrows = [
        Arrow(direction, number) for direction in range(4) for number in (0, 1, 2, BLANK_CLUE)
    ]
    runs = [*zip(numbers), (BLANK_CLUE, 1), (1, 1), (1, 2), (1, 3), (1, 1, 1)]
    return list(
        filter(clue_type.is_valid_clue, [*numbers, *arrows, *runs, BLACK_CIRCLE, WHITE_CIRCLE])
    )


def hanoi_states(discs: int, pegs: int = 3) -> st.SearchStrategy[State]:
    """Generate any state of `discs` discs on `pegs` pegs, as the peg of each disc."""
    return st.tuples(*[st.integers(0, pegs - 1)] * discs)


@st.composite
def hanoi_games(draw: st.DrawFn, max_discs: int = 4, max_pegs: int = 4) -> Game:
    """Generate games with any start and goal, under any of the named rules."""
    pegs = draw(st.integers(3, max_pegs))
    states = hanoi_states(draw(st.integers(0, max_discs)), pegs)
    return Game(draw(states), draw(states), pegs, draw(st.sampled_from(MOVE_RULES)))


@st.composite
def grids(draw: st.DrawFn, max_side: int = 6, max_blocked: int = 6) -> Grid:
    """Generate small grids in which any cell may be blocked, the corners included."""
    width, height = draw(st.integers(1, max_side)), draw(st.integers(1, max_side))
    cells = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    return Grid.of(width, height, draw(st.lists(cells, max_size=max_blocked)))
