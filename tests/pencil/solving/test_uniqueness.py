import oracles
import pytest
from hypothesis import example, given, settings
from samples import (
    AMBIGUOUS,
    INSTANCES,
    SOLUTION,
    UNIQUE,
    UNSOLVABLE,
    load_puzzle,
    make_single_room_puzzle,
)

from puzzleproof import (
    Encoding,
    Formula,
    Puzzle,
    PuzzleInstance,
    SelfCheckError,
    TheoremInstance,
    UndecidedError,
    count_solutions,
    list_solutions,
    prove,
    verify,
)
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.lemmas import diagonals
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.lemmas.smt_encoder import PuzzleSmtEncoder
from puzzleproof.pencil.solving import facts
from puzzleproof.solvers.sat import SatSolver
from puzzleproof.suite.strategies import boards


@pytest.mark.parametrize("engine", ["cnf", "smt"])
@settings(max_examples=120)
@given(puzzle=boards(max_side=7, max_cells=14))
@example(puzzle=make_single_room_puzzle(1, 1, 1))
@example(puzzle=make_single_room_puzzle(1, 6, 2))
@example(puzzle=make_single_room_puzzle(6, 1, 3))
@example(puzzle=make_single_room_puzzle(3, 3, 0))
@example(puzzle=make_single_room_puzzle(2, 2, 9))
@example(puzzle=make_single_room_puzzle(4, 4, 5))
@example(puzzle=Puzzle.from_labels(1, "a", {}))
@example(puzzle=Puzzle.from_labels(5, "aaaab" * 4, {0: 6}))
def test_each_engine_finds_exactly_the_solutions(engine, puzzle):
    assert sorted(list_solutions(puzzle, 5000, engine=engine)) == oracles.enumerate_solutions(
        puzzle
    )


@given(boards(max_side=7, max_cells=49))
def test_reflection_and_rotation_preserve_the_verdict(puzzle):
    transformed_puzzles = [
        puzzle,
        oracles.mirror_puzzle(puzzle),
        oracles.transpose_puzzle(oracles.mirror_puzzle(puzzle)),
    ]
    assert {prove(transformed).verdict for transformed in transformed_puzzles} in (
        {"unique"},
        {"multiple"},
        {"none"},
    )


@pytest.mark.parametrize(
    ("link", "verdict"), [(UNIQUE, "unique"), (AMBIGUOUS, "multiple"), (UNSOLVABLE, "none")]
)
@pytest.mark.parametrize("expect", ["unique", "multiple", "none"])
def test_only_the_true_expectation_is_proved(link, verdict, expect):
    result = prove(PuzzleInstance(load_puzzle(link), expect), engine="both")
    assert (result.verdict, result.status) == (
        verdict,
        "proved" if expect == verdict else "refuted",
    )
    assert bool(result) == (expect == verdict)


def test_stored_answers_and_marks_are_compared():
    puzzle, wrong_answer = load_puzzle(UNIQUE), "." + SOLUTION[:-1]
    assert prove(PuzzleInstance(puzzle, answer=SOLUTION)).proved
    assert "stored answer breaks" in prove(PuzzleInstance(puzzle, answer=wrong_answer)).message
    assert prove(PuzzleInstance(puzzle, marks="#" + "?" * 23)).status == "refuted"
    partial = prove(PuzzleInstance(puzzle, marks=".#" + "?" * 22))
    assert (partial.status, partial.notes) == (
        "proved",
        ("the stored marks leave out 3 shaded cells",),
    )


def test_counting_stops_at_its_limit():
    assert [count_solutions(load_puzzle(AMBIGUOUS), limit) for limit in (4, 100)] == [4, 9]


def test_without_a_limit_the_count_and_the_list_are_complete():
    empty_sudoku = Puzzle.from_clues("sudoku", 4, 4, {})
    assert count_solutions(empty_sudoku) == 288
    assert len(set(list_solutions(empty_sudoku, engine="both"))) == 288


@pytest.mark.parametrize("function", [count_solutions, list_solutions])
def test_an_enumeration_that_times_out_raises_instead_of_truncating(function):
    with pytest.raises(UndecidedError):
        function(Puzzle.from_clues("sudoku", 9, 9, {}), timeout=0.3)


def test_the_dense_rooms_have_their_known_verdicts():
    results = list(verify(INSTANCES / "roomshade" / "dense.tsv"))
    assert [result.verdict for result in results] == ["none", "multiple"] * 7


@pytest.mark.parametrize("engine", ["cnf", "smt"])
def test_a_timeout_is_undecided(engine, monkeypatch):
    monkeypatch.setattr(PuzzleSmtEncoder, "_iter_slack_lemmas", lambda *_: [])
    claim = PuzzleInstance(make_single_room_puzzle(15, 15, 76), "none")
    result = prove(claim, engine=engine, timeout=0.2, encoding=Encoding(slack="off"))
    assert (result.status, result.verdict, result.exit_status) == ("undecided", "unknown", 3)


def test_an_oversized_room_count_is_rejected_before_it_exhausts_memory():
    assert "past the limit" in prove(make_single_room_puzzle(120, 120, 4000)).message


def test_engine_both_is_undecided_if_one_engine_is(monkeypatch):
    def raise_undecided(*_):
        raise UndecidedError("no answer")

    monkeypatch.setattr("puzzleproof.solvers.smt_search.is_satisfiable", raise_undecided)
    assert prove(load_puzzle(UNIQUE), engine="both").status == "undecided"


def test_engine_disagreement_is_an_internal_error(monkeypatch):
    cuts = [*diagonals.build_short_cycle_cuts(6, 4), (2,), (-1,), (-4,), (-7,), (-8,)]
    monkeypatch.setattr(diagonals, "build_short_cycle_cuts", lambda *_: cuts)
    assert prove(load_puzzle(AMBIGUOUS)).proved  # The injected bug hides eight solutions.
    result = prove(load_puzzle(AMBIGUOUS), engine="both")
    assert (result.exit_status, "engines disagree" in result.message) == (4, True)


def test_a_solution_that_violates_a_rule_is_never_reported(monkeypatch):
    monkeypatch.setattr(PuzzleCnfEncoder, "_encode_clauses", lambda *_: None)
    result = prove(load_puzzle(UNIQUE))
    assert (result.exit_status, result.solutions) == (4, None)


def test_solving_with_a_closed_solver_raises():
    with SatSolver(Formula(1), "minicard", Deadline()) as solver:
        assert solver.solve()
    with pytest.raises(SelfCheckError):
        solver.solve()


@pytest.mark.parametrize("name", facts.FACTS)
def test_each_fact_is_proved_by_both_engines(name):
    assert prove(TheoremInstance(name), engine="both").proved


@pytest.mark.parametrize("name", facts.FACTS)
def test_each_fact_fails_if_the_solver_applies_the_wrong_rules(name):
    solve = facts.make_solve_function("cnf", Deadline())

    def solve_with_wrong_rules(puzzle, rules, limit):
        if name == "independent-rules":
            return solve(puzzle, facts.ALL_RULES, limit)
        return solve(puzzle, tuple(rule for rule in rules if rule != "count"), limit)

    assert not facts.FACTS[name](solve_with_wrong_rules)


def test_a_wrong_capacity_is_refuted():
    solve = facts.make_solve_function("cnf", Deadline())
    assert [facts.is_capacity(solve, 3, 3, capacity) for capacity in (4, 5, 6)] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("clue", [26, 27, 28, 29])
def test_the_engines_agree_on_a_large_count_near_its_capacity(clue):
    puzzle = Puzzle.from_labels(6, "a" * 36, {0: clue}, "aqre").with_rules(
        ["count", "no-shaded-four"]
    )
    assert prove(puzzle, engine="both").verdict == ("multiple" if clue < 29 else "none")
