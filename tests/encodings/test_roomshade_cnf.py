from itertools import product

import oracles
import pytest
from hypothesis import assume, given, settings, strategies as st
from samples import make_single_room_puzzle

from puzzleproof import Encoding, Formula, InputError, Puzzle, list_solutions
from puzzleproof.core.deadline import Deadline
from puzzleproof.encodings.roomshade_cnf import encode
from puzzleproof.pencil.lemmas.diagonals import build_short_cycle_cuts
from puzzleproof.pencil.lemmas.slack import add_lemma, build_lemma
from puzzleproof.pencil.model.board import Room
from puzzleproof.sat import options, totalizer
from puzzleproof.solvers.sat import SatSolver
from puzzleproof.suite.strategies import boards

ENCODINGS = [
    *(Encoding(connectivity=name) for name in options.CONNECTIVITIES),
    *(Encoding(cardinality=name) for name in options.CARDINALITIES[1:]),
    *(Encoding(slack=name) for name in options.SLACKS[1:]),
    *(Encoding(solver=name) for name in options.SOLVERS[1:]),
]


def to_literals(shading):
    return [variable if symbol == "#" else -variable for variable, symbol in enumerate(shading, 1)]


@pytest.mark.parametrize("encoding", ENCODINGS, ids=str)
@settings(max_examples=40)
@given(puzzle=boards(max_side=5))
def test_each_encoding_finds_exactly_the_solutions(encoding, puzzle):
    assert sorted(list_solutions(puzzle, 5000, encoding=encoding)) == oracles.enumerate_solutions(
        puzzle
    )


@pytest.mark.parametrize("encoding", ENCODINGS, ids=str)
def test_each_encoding_finds_the_solutions_of_a_large_dense_room(encoding):
    for clue in (7, 8):
        puzzle = make_single_room_puzzle(5, 4, clue)
        assert sorted(
            list_solutions(puzzle, 5000, encoding=encoding)
        ) == oracles.enumerate_solutions(puzzle)


@pytest.mark.parametrize("solver", options.SOLVERS)
def test_each_solver_accepts_new_variables_during_a_search(solver):
    solution_lists = [
        list_solutions(make_single_room_puzzle(10, 10, clue), 2, encoding=Encoding(solver=solver))
        for clue in (33, 34)
    ]
    assert list(map(len, solution_lists)) == [2, 0]


@pytest.mark.parametrize("connectivity", ["ranks", "elimination"])
def test_a_complete_encoding_forbids_a_long_interior_diagonal_cycle(connectivity):
    cycle = ".......|...#...|..#.#..|.#...#.|..#.#..|...#...|.......".replace("|", "")
    formula = encode(Puzzle.from_labels(7, "a" * 49, {}), Encoding(connectivity))
    with SatSolver(formula, "minisat22", Deadline()) as solver:
        assert not solver.solve(to_literals(cycle))
        assert solver.solve(to_literals(cycle.replace("#", ".", 1)))


@pytest.mark.parametrize("size", [(1, 4), (2, 2), (2, 7), (3, 5), (5, 4), (5, 5)])
def test_short_cycle_cuts_remove_no_connected_shading(size):
    shadings = oracles.list_connected_shadings(*size)
    assert all(
        oracles.is_clause_satisfied(cut, shading)
        for cut in build_short_cycle_cuts(*size)
        for shading in shadings
    )


@given(st.sampled_from([(2, 2), (2, 6), (3, 3), (4, 4), (5, 4), (5, 5)]), st.data())
def test_the_slack_lemma_removes_no_solution_for_any_set_of_cells(size, data):
    board = make_single_room_puzzle(*size, 0)
    cells = tuple(sorted(data.draw(st.sets(st.integers(0, board.size - 1), min_size=1))))
    clue = data.draw(st.integers(0, (len(cells) + 1) // 2))
    valid_shadings = [
        shading
        for shading in oracles.list_connected_shadings(*size)
        if oracles.has_correct_room_counts([(cells, clue)], shading)
    ]
    assume(valid_shadings)
    formula = Formula(board.size)
    lemma = build_lemma(board, [Room(cells, clue)])
    add_lemma(formula, lemma)

    def count_white_terms(shading):
        return sum(all(shading[cell] == "." for cell in term.cells) for term in lemma.terms)

    with SatSolver(formula, "minisat22", Deadline()) as solver:
        assert solver.solve(to_literals(max(valid_shadings, key=count_white_terms)))


def test_the_slack_lemma_is_tight_and_refutes_an_overfull_room_alone():
    puzzle = make_single_room_puzzle(10, 10, 34)
    formula = Formula(100)
    add_lemma(formula, build_lemma(puzzle, puzzle.numbered))
    with SatSolver(formula, "minisat22", Deadline()) as solver:
        assert not solver.solve()
    assert build_lemma(puzzle, make_single_room_puzzle(10, 10, 33).numbered).slack == 2


@pytest.mark.parametrize(("size", "count"), list(product((1, 2, 7), range(9))))
def test_the_totalizer_accepts_exactly_the_assignments_with_the_given_count(size, count):
    formula = Formula(size)
    leaves = [(*divmod(index, 3), (index + 1,)) for index in range(size)]
    totalizer.encode_bounds(formula, leaves, count, count)
    with SatSolver(formula, "minisat22", Deadline()) as solver:
        for literals in product(*[(variable, -variable) for variable in range(1, size + 1)]):
            true_count = sum(literal > 0 for literal in literals)
            assert solver.solve(literals) == (true_count == count)


@pytest.mark.parametrize(
    "arguments",
    [
        {"solver": "kissat404"},
        {"solver": "maplechrono"},
        {"solver": "cadical195", "cardinality": "native"},
    ],
)
def test_an_unsafe_solver_or_unsupported_cardinality_is_rejected(arguments):
    with pytest.raises(InputError, match=r"unsafe|needs"):
        Encoding(**arguments)
