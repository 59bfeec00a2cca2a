"""Evaluate each rule naively on the text of an answer. No logic is shared with the rules.

A position is a (row, column) pair. It is a cell, or a vertex if lines run along the cells' sides.
"""

from functools import cache, cached_property
from itertools import combinations, product
from math import isqrt
from random import Random

from puzzleproof import Arrow, Puzzle

DIRECTIONS = N, E, S, W = (-1, 0), (0, 1), (1, 0), (0, -1)
RING_OFFSETS = [offset for offset in product((-1, 0, 1), repeat=2) if offset != (0, 0)]
LINE_DIRECTIONS = {
    ".": (), "#": (), "╵": (N,), "╶": (E,), "╷": (S,), "╴": (W,), "│": (N, S), "─": (E, W),
    "└": (N, E), "┌": (E, S), "┐": (S, W), "┘": (N, W), "├": (N, E, S), "┬": (E, S, W),
    "┤": (N, S, W), "┴": (N, E, W), "┼": (N, E, S, W),
}  # fmt: skip
VERTEX_GENRES = ("slitherlink", "shikaku")
LINE_GENRES = (*VERTEX_GENRES, "masyu", "yajilin")
BLANK = -1


def add_offset(position, offset, times=1):
    return position[0] + offset[0] * times, position[1] + offset[1] * times


def reverse_direction(direction):
    return -direction[0], -direction[1]


def get_direction(source, target):
    return target[0] - source[0], target[1] - source[1]


@cache
def get_neighbours(position):
    return frozenset(add_offset(position, direction) for direction in DIRECTIONS)


def count_neighbours(position, within):
    return sum(neighbour in within for neighbour in get_neighbours(position))


def list_ray(position, direction, within):
    """Return the positions beyond `position` in `direction`, up to the first not in `within`."""
    ray = []
    while (position := add_offset(position, direction)) in within:
        ray.append(position)
    return ray


def find_components(positions, has_edge=lambda first, second: True):
    remaining, components = set(positions), []
    while remaining:
        component = [remaining.pop()]
        for position in component:
            neighbours = remaining & get_neighbours(position)
            reached = {neighbour for neighbour in neighbours if has_edge(position, neighbour)}
            component += reached
            remaining -= reached
        components.append(set(component))
    return components


class AnswerGrid:
    """A board, and the answer that `set_answer` last put on it."""

    def __init__(self, puzzle):
        self.puzzle, self.cells = puzzle, list(product(range(puzzle.height), range(puzzle.width)))
        column_count, row_count = get_answer_size(puzzle)
        self.positions = list(product(range(row_count), range(column_count)))
        self.clues = {self.cells[index]: clue for index, clue in puzzle.cell_clues}
        self.numbers = {
            cell: clue for cell, clue in self.clues.items() if isinstance(clue, int) and clue >= 0
        }

    def set_answer(self, answer):
        self.symbols = dict(zip(self.positions, answer, strict=True))
        self.shaded = {position for position, symbol in self.symbols.items() if symbol == "#"}
        self.white = self.symbols.keys() - self.shaded

    def has_wall(self, first, second):
        (row, column), (next_row, _) = sorted([first, second])
        walls = self.puzzle.wall_right if row == next_row else self.puzzle.wall_below
        return walls[row * self.puzzle.width + column]

    def has_no_wall(self, first, second):
        return not self.has_wall(first, second)

    @cached_property
    def rooms(self):
        return sorted(find_components(self.cells, self.has_no_wall), key=min)

    @cached_property
    def adjacent_pairs(self):
        pairs = ((cell, add_offset(cell, direction)) for cell in self.cells for direction in (E, S))
        return [(first, second) for first, second in pairs if second in self.symbols]

    def get_line_directions(self, position):
        return LINE_DIRECTIONS[self.symbols[position]]

    def has_side_line(self, cell, side):
        vertex, direction = {
            N: (cell, E),
            W: (cell, S),
            S: (add_offset(cell, S), E),
            E: (add_offset(cell, E), S),
        }[side]
        return direction in self.get_line_directions(vertex)


def get_answer_size(puzzle):
    """Return the number of columns and rows of positions."""
    if puzzle.kind in VERTEX_GENRES:
        return puzzle.width + 1, puzzle.height + 1
    return puzzle.width, puzzle.height


def has_shape(positions, *offsets):
    return any(
        all(add_offset(origin, offset) in positions for offset in offsets) for origin in positions
    )


def has_four_in_line(positions):
    return any(
        has_shape(positions, step, add_offset(step, step), add_offset(step, step, 2))
        for step in (E, S)
    )


def has_valid_spans(grid):
    runs = (
        [start, *list_ray(start, direction, grid.white)]
        for start in grid.white
        for direction in (E, S)
    )
    return all(sum(map(grid.has_wall, run, run[1:], strict=False)) < 2 for run in runs)


def has_symmetric_rooms(grid):
    for room in grid.rooms:
        rows, columns = ([cell[axis] for cell in room] for axis in (0, 1))
        for y, x in room:
            image = min(rows) + max(rows) - y, min(columns) + max(columns) - x
            if image not in room or grid.symbols[image] != grid.symbols[y, x]:
                return False
    return True


def has_one_size_clue(grid, region):
    clues = [grid.clues[cell] for cell in region if cell in grid.clues]
    return clues in ([BLANK], [len(region)])


def has_valid_islands(grid):
    if grid.shaded & grid.clues.keys():
        return False
    return all(has_one_size_clue(grid, region) for region in find_components(grid.white))


def find_shaded_ring_cells(grid, cell):
    return {add_offset(cell, offset) for offset in RING_OFFSETS} & grid.shaded


def has_valid_runs(grid):
    for cell, clue in grid.clues.items():
        lengths = [len(run) for run in find_components(find_shaded_ring_cells(grid, cell))] or [0]
        if len(lengths) != len(clue) or any(
            lengths.count(length) < clue.count(length) for length in clue if length >= 0
        ):
            return False
    return True


def list_tetrominoes(grid, room):
    subsets = combinations(room & grid.shaded, 4)
    return [cells for cells in subsets if len(find_components(cells, grid.has_no_wall)) == 1]


def compute_shape_key(tetromino):
    """Return the squared distances between the cells of `tetromino`, which determine its shape."""
    offsets = (get_direction(first, second) for first, second in combinations(tetromino, 2))
    return tuple(sorted(dy**2 + dx**2 for dy, dx in offsets))


def has_distinct_adjacent_shapes(grid):
    def find_shapes(cell):
        room = next(room for room in grid.rooms if cell in room)
        return set(map(compute_shape_key, list_tetrominoes(grid, room)))

    shaded_pairs = filter(grid.shaded.issuperset, grid.adjacent_pairs)
    return not any(
        find_shapes(first) & find_shapes(second)
        for first, second in shaded_pairs
        if not any(room >= {first, second} for room in grid.rooms)
    )


def has_visible_lamp(grid, cell):
    open_cells = grid.symbols.keys() - grid.clues.keys()
    rays = (list_ray(cell, direction, open_cells) for direction in DIRECTIONS)
    return any(grid.shaded.intersection(ray) for ray in rays)


def has_valid_star_counts(grid):
    rows, columns = (
        [{other for other in grid.cells if other[axis] == cell[axis]} for cell in grid.cells]
        for axis in (0, 1)
    )
    houses = rows + columns + grid.rooms
    return all(len(house & grid.shaded) == grid.puzzle.parameter for house in houses)


def iter_circle_lines(grid, colour):
    """Yield the cell and the direction of each line that leaves a circle of `colour`."""
    for cell, clue in grid.clues.items():
        if clue == colour:
            yield from ((cell, direction) for direction in grid.get_line_directions(cell))


def has_straight_arm(grid, cell, direction):
    """Return whether the line continues in `direction` from the next cell in that direction."""
    return direction in grid.get_line_directions(add_offset(cell, direction))


def has_valid_black_pearls(grid):
    return all(
        has_straight_arm(grid, cell, direction)
        and reverse_direction(direction) not in grid.get_line_directions(cell)
        for cell, direction in iter_circle_lines(grid, "b")
    )


def has_valid_white_pearls(grid):
    for cell, direction in iter_circle_lines(grid, "w"):
        opposite = reverse_direction(direction)
        if opposite not in grid.get_line_directions(cell):
            return False
        if has_straight_arm(grid, cell, direction) and has_straight_arm(grid, cell, opposite):
            return False
    return True


def has_connected_line(grid):
    def has_line(first, second):
        return get_direction(first, second) in grid.get_line_directions(first)

    return len(find_components(filter(grid.get_line_directions, grid.symbols), has_line)) == 1


def has_valid_rectangles(grid):
    def has_no_border(first, second):
        return not grid.has_side_line(first, get_direction(first, second))

    for region in find_components(grid.cells, has_no_border):
        height, width = (len({cell[axis] for cell in region}) for axis in (0, 1))
        if height * width != len(region) or not has_one_size_clue(grid, region):
            return False
        if any(
            grid.has_side_line(cell, side) == (add_offset(cell, side) in region)
            for cell in region
            for side in DIRECTIONS
        ):
            return False
    return True


def has_distinct_digits(grid, is_same_house):
    return all(
        grid.symbols[first] != grid.symbols[second]
        for first, second in combinations(grid.cells, 2)
        if is_same_house(first, second)
    )


def get_box(grid, cell):
    box_height = isqrt(grid.puzzle.width)
    return cell[0] // box_height, cell[1] // (grid.puzzle.width // box_height)


def is_same_line(first, second):
    return first[0] == second[0] or first[1] == second[1]


RULE_PREDICATES = {
    "count": lambda grid: all(
        clue in (None, BLANK, len(room & grid.shaded))
        for room, clue in zip(grid.rooms, grid.puzzle.clues, strict=True)
    ),
    "adjacency": lambda grid: not has_shape(grid.shaded, E) and not has_shape(grid.shaded, S),
    "connectivity": lambda grid: len(find_components(grid.white)) < 2,
    "span": has_valid_spans,
    "symmetry": has_symmetric_rooms,
    "shaded-connectivity": lambda grid: len(find_components(grid.shaded)) < 2,
    "shaded-to-rim": lambda grid: all(
        any(count_neighbours(cell, grid.symbols) < 4 for cell in region)
        for region in find_components(grid.shaded)
    ),
    "no-shaded-square": lambda grid: not has_shape(grid.shaded, E, S, (1, 1)),
    "no-white-square": lambda grid: not has_shape(grid.white, E, S, (1, 1)),
    "no-shaded-four": lambda grid: not has_four_in_line(grid.shaded),
    "no-white-four": lambda grid: not has_four_in_line(grid.white),
    "wall-contrast": lambda grid: all(
        (first in grid.shaded) != (second in grid.shaded)
        for first, second in grid.adjacent_pairs
        if grid.has_wall(first, second)
    ),
    "clear-clues": lambda grid: not grid.shaded & grid.clues.keys(),
    "sight": lambda grid: all(
        1 + sum(len(list_ray(cell, direction, grid.white)) for direction in DIRECTIONS) == number
        for cell, number in grid.numbers.items()
    ),
    "no-repeats": lambda grid: (
        not any(
            is_same_line(first, second) and grid.numbers[first] == grid.numbers[second]
            for first, second in combinations(grid.white & grid.numbers.keys(), 2)
        )
    ),
    "capes": lambda grid: all(
        (count_neighbours(cell, grid.white) == 1) == (cell in grid.clues)
        for cell in grid.white | grid.clues.keys()
    ),
    "islands": has_valid_islands,
    "runs": has_valid_runs,
    "nonzero-runs": lambda grid: all(
        find_shaded_ring_cells(grid, cell) for cell, clue in grid.clues.items() if clue == (BLANK,)
    ),
    "tetrominoes": lambda grid: all(
        len(room & grid.shaded) == 4 and list_tetrominoes(grid, room) for room in grid.rooms
    ),
    "unlike-shapes": has_distinct_adjacent_shapes,
    "two-a-room": lambda grid: all(len(room & grid.shaded) == 2 for room in grid.rooms),
    "dominoes": lambda grid: all(len(region) == 2 for region in find_components(grid.shaded)),
    "circles": lambda grid: all(
        (cell in grid.shaded) == (clue == "b") for cell, clue in grid.clues.items()
    ),
    "lamps-beside": lambda grid: all(
        count_neighbours(cell, grid.shaded - grid.clues.keys()) == number
        for cell, number in grid.numbers.items()
    ),
    "lit": lambda grid: all(
        has_visible_lamp(grid, cell) for cell in grid.white - grid.clues.keys()
    ),
    "no-glare": lambda grid: (
        not any(has_visible_lamp(grid, cell) for cell in grid.shaded - grid.clues.keys())
    ),
    "stars": has_valid_star_counts,
    "no-touching": lambda grid: (
        not any(has_shape(grid.shaded, offset) for offset in (E, S, (1, 1), (1, -1)))
    ),
    "no-branch": lambda grid: all(
        len(grid.get_line_directions(position)) in (0, 2) for position in grid.symbols
    ),
    "one-loop": has_connected_line,
    "full-loop": lambda grid: all(map(grid.get_line_directions, grid.symbols)),
    "sides": lambda grid: all(
        sum(grid.has_side_line(cell, side) for side in DIRECTIONS) == number
        for cell, number in grid.numbers.items()
    ),
    "pearls": lambda grid: all(map(grid.get_line_directions, grid.clues)),
    "black-pearls": has_valid_black_pearls,
    "white-pearls": has_valid_white_pearls,
    "arrows": lambda grid: all(
        clue.number
        in (BLANK, len(grid.shaded & {*list_ray(cell, DIRECTIONS[clue.way], grid.symbols)}))
        for cell, clue in grid.clues.items()
        if clue != BLANK
    ),
    "fill": lambda grid: all(
        not grid.get_line_directions(cell) if cell in grid.clues else grid.symbols[cell] != "."
        for cell in grid.cells
    ),
    "rectangles": has_valid_rectangles,
    "givens": lambda grid: all(
        int(grid.symbols[cell], 36) == number for cell, number in grid.numbers.items()
    ),
    "lines": lambda grid: has_distinct_digits(grid, is_same_line),
    "boxes": lambda grid: has_distinct_digits(
        grid, lambda first, second: get_box(grid, first) == get_box(grid, second)
    ),
}


@cache
def list_line_drawings(column_count, row_count, has_shading):
    """Return every answer in which each line is drawn at both of its endpoints."""
    prefixes = [""]
    for y, x in product(range(row_count), range(column_count)):
        prefixes = [
            prefix + symbol
            for prefix in prefixes
            for symbol, directions in LINE_DIRECTIONS.items()
            if (symbol != "#" or has_shading)
            and (N in directions) == (y > 0 and S in LINE_DIRECTIONS[prefix[-column_count]])
            and (W in directions) == (x > 0 and E in LINE_DIRECTIONS[prefix[-1]])
            and not (E in directions and x == column_count - 1)
            and not (S in directions and y == row_count - 1)
        ]
    return prefixes


def list_candidate_answers(puzzle):
    """Return every answer that matches the given marks, whether or not it is a solution."""
    column_count, row_count = get_answer_size(puzzle)
    given = puzzle.given or "?" * (column_count * row_count)
    if puzzle.kind in LINE_GENRES:
        return [
            answer
            for answer in list_line_drawings(column_count, row_count, puzzle.kind == "yajilin")
            if all(mark in ("?", symbol) for mark, symbol in zip(given, answer, strict=True))
        ]
    symbols = "1234" if puzzle.kind == "sudoku" else ".#"
    return list(map("".join, product(*[symbols if mark == "?" else mark for mark in given])))


def iter_solutions(puzzle, answers):
    grid, predicates = AnswerGrid(puzzle), [RULE_PREDICATES[rule.name] for rule in puzzle.rules]
    for answer in answers:
        grid.set_answer(answer)
        if all(predicate(grid) for predicate in predicates):
            yield answer


def is_solution(puzzle, answer):
    return answer in iter_solutions(puzzle, [answer])


@cache  # Many tests generate the same boards.
def _enumerate_cached_solutions(puzzle):
    return sorted(iter_solutions(puzzle, list_candidate_answers(puzzle)))


def enumerate_solutions(puzzle):
    return list(_enumerate_cached_solutions(puzzle))


def make_random_clue(rng, genre):
    number = rng.choice([BLANK, 0, 1, 1, 2, 2, 3, 3, 4, 5])
    clue = {
        "circles": rng.choice("bw"),
        "arrows": rng.choice(
            [BLANK, *(Arrow(direction, min(number, 1)) for direction in range(4))]
        ),
        "runs": tuple(sorted(rng.choices([BLANK, 0, 1, 1, 2, 3], k=rng.choice([1, 1, 2])))),
    }.get(genre.clues.kind, min(number, 4) if genre.name == "sudoku" else number)
    is_valid = genre.clues.is_valid_clue(clue) and (genre.name, clue) != ("hitori", 0)
    return clue if is_valid else make_random_clue(rng, genre)


def choose_size(rng, genre):
    """Return a board size for which every answer can be enumerated."""
    if genre.name == "sudoku":
        return 4, 4
    if genre.name in VERTEX_GENRES:
        return rng.choice([(2, 2), (2, 1), (3, 1), (1, 2)])
    if genre.name in LINE_GENRES:
        return rng.choice([(3, 2), (2, 4), (2, 3)])
    return rng.choice([(3, 3), (4, 2), (2, 4), (3, 3), (5, 2), (1, 5), (4, 1), (2, 2), (1, 1)])


def make_random_puzzle(genre, seed, size=None):
    """Return a puzzle of `size`, or by default one small enough to enumerate every answer."""
    rng = Random(f"{genre.name} {seed}")
    width, height = size or choose_size(rng, genre)
    cells, wall_density = range(width * height), rng.choice([0.1, 0.3, 0.6])
    if not genre.has_rooms:
        wall_density = 0
    right = bytes(cell % width == width - 1 or rng.random() < wall_density for cell in cells)
    below = bytes(cell >= len(cells) - width or rng.random() < wall_density for cell in cells)
    puzzle = Puzzle.from_walls(width, right, below, {}, genre.name, 1 if genre.parameter else None)
    if genre.clues:
        indices = range(len(puzzle.rooms)) if genre.has_room_clues else cells
        clue_density = 0.8 if genre.name == "hitori" else rng.choice([0.1, 0.2, 0.4])
        puzzle = puzzle.with_clues(
            {
                index: make_random_clue(rng, genre)
                for index in indices
                if rng.random() < clue_density
            }
        )
    if genre.name == "sudoku" and not size:
        solution, free_cells = "1234341221434321", rng.choice([(0, 2, 4, 6), rng.sample(cells, 4)])
        puzzle = puzzle.with_clues({cell: None for cell in puzzle.clue_cells if rng.random() < 0.7})
        given = "".join("?" if cell in free_cells else solution[cell] for cell in cells)
        return puzzle.variant(given=given)
    return puzzle
