"""Slow, simple reference implementations. They share no logic with the package."""

from collections import deque
from functools import cache
from itertools import combinations, product
from string import ascii_uppercase

import cvc5

from puzzleproof import Puzzle


def _list_neighbours(width, height, cell):
    y, x = divmod(cell, width)
    adjacent = ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
    return [
        row * width + column
        for row, column in adjacent
        if 0 <= row < height and 0 <= column < width
    ]


def is_connected(width, height, shading):
    white = {cell for cell, symbol in enumerate(shading) if symbol == "."}
    stack = sorted(white)[:1]
    while stack:
        white.discard(cell := stack.pop())
        stack += [other for other in _list_neighbours(width, height, cell) if other in white]
    return not white


@cache
def list_nonadjacent_shadings(width, height):
    """Return every shading in which no two shaded cells share a side."""
    prefixes = [""]
    for cell in range(width * height):
        earlier = [other for other in _list_neighbours(width, height, cell) if other < cell]
        shadeable = [
            prefix for prefix in prefixes if all(prefix[other] == "." for other in earlier)
        ]
        prefixes = [prefix + "." for prefix in prefixes] + [prefix + "#" for prefix in shadeable]
    return prefixes


@cache
def list_connected_shadings(width, height):
    return [
        shading
        for shading in list_nonadjacent_shadings(width, height)
        if is_connected(width, height, shading)
    ]


def _has_valid_spans(puzzle, shading):
    width = puzzle.width
    for cell, (step, walls) in product(
        range(puzzle.size), ((1, puzzle.wall_right), (width, puzzle.wall_below))
    ):
        wall_count = 0
        while shading[cell] == ".":
            if wall_count == 2:
                return False
            is_at_boundary = (
                cell % width == width - 1
                if walls is puzzle.wall_right
                else cell + width >= puzzle.size
            )
            if is_at_boundary:
                break
            wall_count, cell = wall_count + walls[cell], cell + step
    return True


def has_correct_room_counts(rooms, shading):
    return all(sum(shading[cell] == "#" for cell in cells) == clue for cells, clue in rooms)


def enumerate_solutions(puzzle):
    return sorted(
        shading
        for shading in list_connected_shadings(puzzle.width, puzzle.height)
        if has_correct_room_counts(puzzle.numbered, shading) and _has_valid_spans(puzzle, shading)
    )


def is_clause_satisfied(clause, shading):
    return any((shading[abs(literal) - 1] == "#") == (literal > 0) for literal in clause)


def transpose_puzzle(puzzle):
    order = [y * puzzle.width + x for x in range(puzzle.width) for y in range(puzzle.height)]
    walls = (
        bytes(flags[cell] for cell in order) for flags in (puzzle.wall_below, puzzle.wall_right)
    )
    clues = {order.index(cell): clue for cell, clue in puzzle.clue_cells.items()}
    return Puzzle.from_walls(puzzle.height, *walls, clues)


def mirror_puzzle(puzzle):
    width = puzzle.width
    order = [y * width + x for y in range(puzzle.height) for x in reversed(range(width))]
    right = bytes(puzzle.wall_right[cell - 1] for cell in order)
    below = bytes(puzzle.wall_below[cell] for cell in order)
    return Puzzle.from_walls(
        width, right, below, {order[cell]: clue for cell, clue in puzzle.clue_cells.items()}
    )


def iter_hanoi_successors(game, state):
    for source, target in product(range(game.pegs), repeat=2):
        is_allowed = {
            "classic": source != target,
            "cyclic": (source + 1) % game.pegs == target,
            "adjacent": abs(source - target) == 1,
        }.get(game.rule, ascii_uppercase[source] + ascii_uppercase[target] in game.rule.split(","))
        if is_allowed and source in state:
            disc = state.index(source)
            if target not in state[:disc]:
                yield (*state[:disc], target, *state[disc + 1 :])


def compute_hanoi_optimum(game):
    """Return the optimal plan length and the number of optimal plans, or (None, 0) for no plan."""
    distance, plan_counts, queue = {game.start: 0}, {game.start: 1}, deque([game.start])
    while queue:
        state = queue.popleft()
        for successor in iter_hanoi_successors(game, state):
            if successor not in distance:
                distance[successor], plan_counts[successor] = distance[state] + 1, 0
                queue.append(successor)
            if distance[successor] == distance[state] + 1:
                plan_counts[successor] += plan_counts[state]
    return distance.get(game.goal), plan_counts.get(game.goal, 0)


def enumerate_paths(grid):
    step_count, paths = grid.width + grid.height - 2, []
    for down_steps in combinations(range(step_count), grid.height - 1):
        moves = "".join("D" if step in down_steps else "R" for step in range(step_count))
        cells = {(moves[:end].count("R"), moves[:end].count("D")) for end in range(step_count + 1)}
        if not cells & grid.blocked:
            paths.append(moves)
    return paths


def run_cvc5(text):
    """Return cvc5's response to each query in the SMT-LIB `text`."""
    responses = []
    for query in text.split("(reset)"):
        terms = cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        parser = cvc5.InputParser(solver, symbols)
        lines = (line for line in query.splitlines() if ":status" not in line)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, "\n".join(lines), "query")
        while not (command := parser.nextCommand()).isNull():
            responses += command.invoke(solver, symbols).split()
    return responses
