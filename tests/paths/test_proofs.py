import oracles
import pytest
import z3
from hypothesis import example, given, settings
from path_grids import make_random_grid

from puzzleproof import (
    Grid,
    InputError,
    PathsInstance,
    UndecidedError,
    find_counterexample,
    prove,
)
from puzzleproof.paths.counting import METHODS
from puzzleproof.paths.grid import iter_subset_terms
from puzzleproof.paths.solving import theorem, theory
from puzzleproof.suite.strategies import grids

EXAMPLE = Grid.of(5, 4, [(2, 1), (3, 2)])


@settings(max_examples=60)
@given(grids())
@example(Grid(1, 1))
@example(Grid.of(1, 1, [(0, 0)]))
@example(Grid.of(6, 1, [(5, 0)]))
@example(Grid(1, 6))
def test_every_method_proves_the_enumerated_count(grid):
    result = prove(grid)
    assert (result.status, result.count) == ("proved", len(oracles.enumerate_paths(grid)))
    assert {"Z3", "table", "enumeration", "CNF models"} < set(result.method.split(", "))


@pytest.mark.parametrize("claim", [0, 8, 10, 35])
def test_a_wrong_claim_is_refuted_with_the_right_count(claim):
    result = prove(PathsInstance(EXAMPLE, claim))
    assert (result.status, result.count) == ("refuted", 9)


@pytest.mark.parametrize(
    ("instance", "expected_suffix"),
    [
        (PathsInstance(Grid(5, 4), 0, 7), "a remainder of 0 modulo 7; paths do exist"),
        (PathsInstance(Grid(500, 400), 0, 1), "paths do exist"),
        (PathsInstance(Grid.of(5, 4, [(0, 0)])), "the start is blocked"),
        (PathsInstance(Grid.of(5, 4, [(4, 3)])), "the end is blocked"),
        (PathsInstance(Grid.of(500, 400, [(0, 1), (1, 0)]), 0, 7), "the end is cut off"),
    ],
)
def test_message_explains_a_zero_count(instance, expected_suffix):
    result = prove(instance)
    assert (result.status, result.message.endswith(expected_suffix)) == ("proved", True)


def test_large_count_reports_both_methods_and_the_error_probability():
    result = prove(Grid(100_000, 100_000))
    assert result.method == "binomial, recount modulo a random prime"
    assert len(result.as_json()["count"]) == 60_203
    assert "2^-58" in result.notes[0]


@pytest.mark.parametrize("modulus", [None, 2, 360, 10**9 + 7])
@pytest.mark.parametrize(("side", "blocked"), [(21, 0), (60, 200), (3000, 5), (3000, 300)])
def test_no_large_count_is_proved_on_one_computation(side, blocked, modulus, monkeypatch):
    instance = PathsInstance(make_random_grid(side, side, blocked), modulus=modulus)
    correct_result = prove(instance)
    assert correct_result.proved
    wrong_count = (correct_result.count + 1) % modulus if modulus else correct_result.count + 1
    for method in METHODS:
        monkeypatch.setitem(METHODS, method, lambda *_: wrong_count)
    assert prove(instance).exit_status == 4


def test_count_beyond_the_recount_limit_is_rejected_before_counting(monkeypatch, tmp_path):
    for method in METHODS:
        monkeypatch.setitem(METHODS, method, None)
    instance = PathsInstance(make_random_grid(100_000, 100_000, 25_000), modulus=10**9)
    for result in (prove(instance), prove(instance, certify=tmp_path)):
        assert (result.exit_status, "past the limit" in result.message) == (2, True)


def test_disagreeing_methods_are_an_internal_error(monkeypatch):
    monkeypatch.setitem(METHODS, "table", lambda *_: 8)
    assert prove(EXAMPLE).exit_status == 4


@pytest.mark.parametrize("size", [(1, 1), (6, 5), (1000, 1_000_000)])
def test_symbolic_grid_is_proved_for_every_set_of_blocked_cells(size):
    result = prove(PathsInstance(Grid(*size), symbolic=True))
    assert result.proved
    assert "equals the sum over subsets" in result.message


@pytest.mark.parametrize(("omitted_count", "shift"), [(1, 0), (0, 1)])
def test_a_sum_that_lacks_a_subset_or_has_another_size_is_not_proved(
    omitted_count, shift, monkeypatch
):
    def build_wrong_sum(proved_theory, end):
        subset_count = proved_theory.get_function("P")(theory.k) - omitted_count
        return proved_theory.get_function("Sum")(
            theory.xs, theory.ys, theory.k, subset_count, end[0] + shift, end[1]
        )

    monkeypatch.setattr(theorem, "_build_subset_sum", build_wrong_sum)
    result = prove(PathsInstance(Grid(6, 5), symbolic=True))
    assert (result.exit_status, "does not follow" in result.message) == (4, True)


def make_truncated_formula(max_size):
    """Return inclusion-exclusion on a 3x3 grid, over subsets of at most `max_size` cells."""
    terms = [
        pair
        for pair in iter_subset_terms(Grid.of(3, 3, Grid(3, 3).iter_points()))
        if len(pair[0]) <= max_size
    ]
    return lambda blocked: z3.Sum(
        [z3.If(z3.And(True, *map(blocked.get, cells)), term, 0) for cells, term in terms]
    )


def test_user_formula_is_proved_or_has_a_counterexample():
    assert find_counterexample(3, 3, make_truncated_formula(9)) is None
    counterexample = find_counterexample(3, 3, make_truncated_formula(1))
    assert (
        counterexample.count
        == len(oracles.enumerate_paths(counterexample.grid))
        != counterexample.formula_gives
    )
    assert counterexample.formula_gives == sum(
        term for cells, term in iter_subset_terms(counterexample.grid) if len(cells) < 2
    )
    with pytest.raises(UndecidedError):
        find_counterexample(3, 3, make_truncated_formula(9), timeout=1e-9)


@pytest.mark.parametrize(
    "make_term",
    [
        lambda: z3.Int("n_3_2"),
        lambda: z3.Int("formula_gives"),
        lambda: z3.If(z3.Bool("b_0_0"), 0, 1),
        lambda: z3.Function("f", z3.IntSort(), z3.IntSort())(0),
        lambda: z3.RecFunction("g", z3.IntSort(), z3.IntSort())(0),
    ],
)
def test_formula_with_a_free_symbol_is_rejected(make_term):
    with pytest.raises(InputError, match="flags alone"):
        find_counterexample(4, 3, lambda _: make_term())


def test_formula_may_return_a_python_integer():
    assert find_counterexample(2, 2, lambda _: 2).formula_gives == 2
