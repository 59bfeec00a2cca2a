"""Find a solution that its derived clues make unique, repairing the layout where they do not."""

import math
from bisect import bisect
from collections import defaultdict
from itertools import batched, islice
from random import Random
from typing import NamedTuple

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.types import Assignment, Clauses
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clue_selectors import ClueSelectorSolver
from puzzleproof.pencil.authoring.clues import derive_clues, get_free_clue_positions, replace_clues
from puzzleproof.pencil.authoring.selectors import BudgetExceededError, SelectorSolver
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.diagnose.uniqueness_search import ClueAdditionTask, UniquenessSearch
from puzzleproof.pencil.explain.engine import Difficulty
from puzzleproof.pencil.explain.grading import find_unsolved_cells
from puzzleproof.pencil.generate.layouts import MIN_LARGE_CLUE, BlockLayout, RoomLayout
from puzzleproof.pencil.puzzle import Puzzle

_MAX_REPAIR_ROUNDS = 400
_MAX_SOLVER_CALLS = 3_000
_MAX_CONFLICTS_PER_CALL = 20_000
_SOFT_ASSUMPTION_PROBABILITY = 0.5
_UNSOLVED_CELLS_PER_REPAIR = 4
_SOLUTIONS_PER_LAYOUT = 4
_ROOMS_PER_BATCH = 40
_BATCH_MARGIN_ROWS = 3
_REPAIRED_BFS_LAYERS = 1
_MAX_GLOBALLY_REPAIRED_CELLS = 200
_LARGE_BOARD_CELLS = 700
"""Above this, a layout gets one solution fewer. That saves much work but shrinks rooms a little."""


class PuzzleCandidate(NamedTuple):
    """`full_puzzle` is `base_puzzle` with every clue derived from the solution `literals`."""

    base_puzzle: Puzzle
    full_puzzle: Puzzle
    literals: frozenset[int]


def is_repaired_locally(puzzle: Puzzle) -> bool:
    """Return whether `puzzle` needs so many repair rounds that they must preserve large rooms."""
    return puzzle.genre.has_room_clues and puzzle.size > _MAX_GLOBALLY_REPAIRED_CELLS


def _sample_literals(puzzle: Puzzle, density: float, rng: Random) -> list[int]:
    variables = range(1, puzzle.variable_layout.variable_count + 1)
    return [variable if rng.random() < density else -variable for variable in variables]


def find_candidate_for_task(
    task: ClueAdditionTask, density: float, rng: Random, deadline: Deadline
) -> PuzzleCandidate | None:
    """Return a unique candidate for the fixed board of `task`, or None if no clues give one.

    Each variable is first tried as true with probability `density`. The search may raise
    `BudgetExceededError`.
    """
    puzzle = task.puzzle
    with UniquenessSearch(task, deadline) as search:
        phases = _sample_literals(puzzle, density, rng)
        search.set_phases(phases)
        # With phases alone, the solver would draw as little as possible, such as a tiny loop.
        search.add_soft_assumptions(
            phase for phase in phases if phase > 0 and rng.random() < _SOFT_ASSUMPTION_PROBABILITY
        )
        max_calls = _MAX_SOLVER_CALLS + puzzle.variable_layout.variable_count
        search.set_budget(max_calls, _MAX_CONFLICTS_PER_CALL)
        candidate = search.find_unique_candidate()
    if candidate is None:
        return None
    return PuzzleCandidate(puzzle, replace_clues(puzzle, candidate.clues), candidate.literals)


def find_candidate_for_layout(
    board_layout: RoomLayout | BlockLayout,
    density: float,
    difficulty: Difficulty | None,
    rng: Random,
    deadline: Deadline,
) -> PuzzleCandidate:
    """Repair `board_layout` until it has a unique candidate, or raise `BudgetExceededError`.

    Each round repairs all defective cells at once, so the number of rounds grows slowly with the
    board. A cell that techniques up to `difficulty` leave unsolved also counts as defective.
    """
    puzzle = board_layout.build_puzzle()
    layout, phases = puzzle.variable_layout, _sample_literals(puzzle, density, rng)
    stable_literals = list[int]()
    for _ in range(_MAX_REPAIR_ROUNDS):
        candidate, defective_cells = _solve_layout(
            board_layout.build_puzzle(), phases, stable_literals, deadline
        )
        solution = None
        if candidate:
            solution = layout.format_answer(candidate.literals)
            if difficulty and not defective_cells:
                full_puzzle = candidate.full_puzzle
                unsolved_cells = find_unsolved_cells(full_puzzle, solution, difficulty, deadline)
                defective_cells = _sample_cells_to_repair(full_puzzle, unsolved_cells, rng)
            if not defective_cells:
                return candidate
            phases = sorted(candidate.literals, key=abs)
        changed_cells = (
            board_layout.repair_cells(defective_cells, solution) if layout.shaded else []
        )
        for cell in changed_cells:
            phases[cell] = layout.shaded[cell] if rng.random() < density else layout.white[cell]
        if candidate and is_repaired_locally(puzzle):
            stable_literals = _get_unaffected_literals(puzzle, phases, changed_cells)
    raise BudgetExceededError(f"the layout was not repaired in {_MAX_REPAIR_ROUNDS} rounds")


def _sample_cells_to_repair(puzzle: Puzzle, unsolved_cells: list[int], rng: Random) -> list[int]:
    """Return a sample of each cluster of `unsolved_cells`, preferring rooms that may be split."""
    clusters = [unsolved_cells]
    if is_repaired_locally(puzzle):
        graph, unsolved = puzzle.variable_layout.cell_graph, to_bitset(unsolved_cells)
        protected = to_bitset(
            cell
            for room in puzzle.numbered
            if room.clue >= MIN_LARGE_CLUE or len(room.cells) == 1
            for cell in room.cells
        )
        clusters = []
        for component in graph.find_components(unsolved | graph.get_neighbours(unsolved)):
            cluster = unsolved & component
            unprotected = cluster & ~protected
            clusters.append(from_bitset(unprotected or cluster))
    return [
        *rng.sample(cells, math.ceil(len(cells) / _UNSOLVED_CELLS_PER_REPAIR)) for cells in clusters
    ]


def _get_unaffected_literals(
    puzzle: Puzzle, literals: list[int], changed_cells: list[int]
) -> list[int]:
    """Return the shading `literals` that the repair of `changed_cells` should preserve."""
    all_cells = (1 << puzzle.size) - 1
    layers = puzzle.variable_layout.cell_graph.iter_bfs_layers(to_bitset(changed_cells), all_cells)
    affected_cells = set(from_bitset(sum(islice(layers, _REPAIRED_BFS_LAYERS))))
    return [literal for literal in literals if abs(literal) - 1 not in affected_cells]


def _solve_layout(
    puzzle: Puzzle, phases: list[int], stable_literals: list[int], deadline: Deadline
) -> tuple[PuzzleCandidate | None, list[int]]:
    """Return a candidate close to `phases`, if `puzzle` is solvable, and the defective cells.

    `stable_literals` are preserved where possible, since the solver would otherwise change regions
    that are already unique. While an alternative solution exists, only the rooms in which the two
    differ are required to change.
    """
    positions = get_free_clue_positions(puzzle)
    change_selectors, fixed_literals = list[int](), list[int]()
    solution_limit = _SOLUTIONS_PER_LAYOUT
    if puzzle.size > _LARGE_BOARD_CELLS:
        solution_limit -= 1
    with ClueSelectorSolver(puzzle, deadline) as solver:
        solver.formula.clauses += ClueAdditionTask(puzzle, ()).target_clauses.clauses
        for _ in range(solution_limit):
            solver.set_budget(_MAX_SOLVER_CALLS, _MAX_CONFLICTS_PER_CALL)
            solver.set_phases(phases)
            if change_selectors:
                model = solver.find_with_soft_assumptions(change_selectors, fixed_literals)
            else:
                model = _find_model_dropping_cores(solver, stable_literals)
            if model is None:
                return None, _find_wall_conflict_cells(puzzle, deadline)
            phases = literals = solver.get_answer_literals(model)
            clues = derive_clues(puzzle, model, positions)
            clue_selectors = solver.get_clue_selectors(clues)
            blocking_selector = solver.add_blocking_selector(literals)
            # Opposite phases give a distant alternative, which shows all ambiguous cells at once.
            solver.set_phases([-literal for literal in literals])
            alternative = solver.find_model([*clue_selectors, blocking_selector])
            solver.formula.clauses.append([-blocking_selector])
            ambiguous = []
            if alternative is not None:
                ambiguous = [literal for literal in literals if literal not in alternative]
            if not ambiguous or not puzzle.genre.has_room_clues:
                break
            room_of = puzzle.room_of
            ambiguous_rooms = {room_of[abs(literal) - 1] for literal in ambiguous}
            fixed_literals = [
                literal for literal in literals if room_of[abs(literal) - 1] not in ambiguous_rooms
            ]
            change_selectors = _add_change_selectors(solver, model, ambiguous, fixed_literals)
    ambiguous_cells = [*solver.layout.get_literal_cells(literal) for literal in ambiguous]
    candidate = PuzzleCandidate(puzzle, replace_clues(puzzle, clues), frozenset(literals))
    return candidate, ambiguous_cells


def _find_model_dropping_cores(solver: ClueSelectorSolver, literals: list[int]) -> set[int] | None:
    """Return a model with most of `literals`, dropping each unsatisfiable core of them whole."""
    while (model := solver.find_model(literals)) is None:
        if not (core := set(solver.get_core(literals))):
            break
        literals = [literal for literal in literals if literal not in core]
    return model


def _add_change_selectors(
    solver: ClueSelectorSolver,
    model: Assignment,
    ambiguous_literals: list[int],
    fixed_literals: list[int],
) -> list[int]:
    """Return selectors that change each room with `ambiguous_literals` from its state in `model`.

    Those that require more shading come first, and then those that require any other pattern.
    """
    puzzle, literals_by_room = solver.puzzle, defaultdict(list)
    for literal in ambiguous_literals:
        cell = solver.layout.get_literal_cells(literal)[0]
        literals_by_room[puzzle.room_of[cell]].append(literal)
    room_indices, margin = sorted(literals_by_room), _BATCH_MARGIN_ROWS * puzzle.width
    all_shading_selectors, all_blocking_selectors = list[int](), list[int]()
    for batch in batched(room_indices, _ROOMS_PER_BATCH, strict=False):
        rooms = [puzzle.rooms[index] for index in batch]
        shading_selectors = [solver.get_more_shading_selector(room, model) for room in rooms]
        blocking_selectors = [
            solver.add_blocking_selector(literals_by_room[index]) for index in batch
        ]
        feasible = shading_selectors + blocking_selectors
        if len(room_indices) > _ROOMS_PER_BATCH:
            # Most selectors fail locally, and that is cheap to find with only the nearby literals.
            start = bisect(fixed_literals, rooms[0][0] - margin, key=abs)
            stop = bisect(fixed_literals, max(room[-1] for room in rooms) + margin, key=abs)
            while not solver.solve(assumptions := fixed_literals[start:stop] + feasible):
                core = set(solver.get_core(assumptions))
                feasible.remove(next(filter(core.__contains__, feasible)))
        all_shading_selectors += filter(feasible.__contains__, shading_selectors)
        all_blocking_selectors += filter(feasible.__contains__, blocking_selectors)
    return all_shading_selectors + all_blocking_selectors


def _find_wall_conflict_cells(puzzle: Puzzle, deadline: Deadline) -> list[int]:
    """Return a few cells from each of the disjoint conflicts that the walls of `puzzle` cause."""
    constraint_model, cells = build_constraint_model(puzzle), list[int]()
    clauses = [
        *constraint.clauses
        for rule, constraints in constraint_model.constraints_by_rule
        if "rooms" in rule.needs
        for constraint in constraints
        if isinstance(constraint, Clauses)
    ]
    if not clauses:  # No clause can be blamed, so return the main diagonal.
        return list(range(0, puzzle.size, puzzle.width + 1))
    with SelectorSolver(
        constraint_model, deadline, lambda rule, _: "rooms" in rule.needs
    ) as solver:
        clause_by_selector = {solver.add_clause_selector(clause): clause for clause in clauses}
        while solver.find_model(assumptions := list(clause_by_selector)) is None:
            if not (core := solver.get_core(assumptions)):
                break
            core_clauses = [clause_by_selector.pop(selector) for selector in core]
            for clause in core_clauses[:: max(len(core_clauses) // 2, 1)]:
                if clause_cells := constraint_model.variables.get_cells(clause):
                    cells.append(clause_cells[len(clause_cells) // 2])
    return cells
