from functools import reduce
from itertools import product

import oracles
import pytest
import z3
from hypothesis import given, settings

from puzzleproof import Game, RecursivePlan, TheoremInstance, count_paths, open_paths, prove
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import UndecidedError
from puzzleproof.hanoi.encodings.cnf import RunEncoder
from puzzleproof.hanoi.plans import compute_three_peg_optimum
from puzzleproof.hanoi.solving import theory as hanoi_theory
from puzzleproof.hanoi.solving.theorem import is_step_equivalent_to_cnf
from puzzleproof.paths.grid import iter_subset_terms
from puzzleproof.paths.solving import theory as paths_theory
from puzzleproof.registry import get_problem
from puzzleproof.solvers import induction
from puzzleproof.solvers.kernel import ProofError, Theory
from puzzleproof.solvers.settings import Settings
from puzzleproof.suite.strategies import grids
from puzzleproof.theorems.instance import THEOREMS

n, m = z3.Ints("n m")
THEORY_BUILDERS = {"hanoi": hanoi_theory.build_theory, "paths": paths_theory.build_theory}


@pytest.fixture
def empty_proof_cache(monkeypatch):
    monkeypatch.setattr(induction, "_proof_cache", {})


@pytest.mark.parametrize("name", THEORY_BUILDERS)
def test_a_theory_with_no_obligations_proves_no_theorem(name, monkeypatch, empty_proof_cache):
    module = {"hanoi": hanoi_theory, "paths": paths_theory}[name]
    monkeypatch.setattr(module, "build_theory", lambda deadline: Theory(name, deadline))
    assert prove(TheoremInstance(name)).exit_status == 4


@pytest.mark.parametrize(
    ("name", "lemma"), [("hanoi", "recursive-plan-is-legal"), ("paths", "inclusion-exclusion")]
)
def test_a_weakened_conclusion_proves_no_theorem(name, lemma, monkeypatch, empty_proof_cache):
    original_prove = Theory.prove

    def prove_for_small_sizes(self, lemma_name, variables, premises, *arguments, **options):
        if lemma_name == lemma:
            premises = [*premises, z3.Int("k") <= 3]
        return original_prove(self, lemma_name, variables, premises, *arguments, **options)

    monkeypatch.setattr(Theory, "prove", prove_for_small_sizes)
    result = prove(TheoremInstance(name))
    assert (result.exit_status, "no lemma concludes" in result.message) == (4, True)


def get_proved_theory(name, deadline):
    return get_problem(name).prove_theorem(name, Settings(), deadline).theory


def test_a_theorem_text_that_claims_more_than_the_lemmas_is_not_proved(
    monkeypatch, empty_proof_cache
):
    monkeypatch.setitem(THEOREMS, "paths", THEOREMS["paths"] + ", with diagonal steps too")
    assert prove(TheoremInstance("paths")).exit_status == 4


def test_a_cached_theory_outlives_its_first_callers_deadline(empty_proof_cache):
    first_deadline = Deadline(600)
    get_proved_theory("paths", first_deadline)
    first_deadline.check_expiry = Deadline(0).check_expiry
    theory = get_proved_theory("paths", Deadline())
    assert theory.expand(theory.get_function("B")(2, 2), Deadline()).as_long() == 6


def test_an_expired_deadline_admits_no_lemma():
    with pytest.raises(UndecidedError):
        Theory("test", Deadline(0)).prove("true", [n], [], n == n)


def mutate_goal(goal):
    """Return `goal` off by one if it compares integers, and otherwise its negation."""
    if z3.is_and(goal):
        return z3.And(mutate_goal(goal.arg(0)), *goal.children()[1:])
    if goal.num_args() == 2 and z3.is_int(goal.arg(0)):
        return goal.decl()(goal.arg(0) + (-1 if z3.is_ge(goal) else 1), goal.arg(1))
    return z3.Not(goal)


@pytest.mark.parametrize("name", THEORY_BUILDERS)
def test_a_mutated_goal_of_each_lemma_is_rejected(name, monkeypatch):
    original_prove, rejected_names = Theory.prove, []

    def prove_after_mutant(self, lemma, variables, premises, goal, citations=(), induction=None):
        with pytest.raises(ProofError):
            original_prove(
                self, lemma, variables, premises, mutate_goal(goal), citations, induction
            )
        rejected_names.append(lemma)
        return original_prove(self, lemma, variables, premises, goal, citations, induction)

    monkeypatch.setattr(Theory, "prove", prove_after_mutant)
    assert list(THEORY_BUILDERS[name](Deadline()).lemmas) == rejected_names


def test_the_optimum_needs_the_route_on_which_the_largest_disc_moves_twice(monkeypatch):
    build_route_costs = hanoi_theory._build_route_costs
    monkeypatch.setattr(
        hanoi_theory, "_build_route_costs", lambda theory: build_route_costs(theory)[:1] * 2
    )
    with pytest.raises(ProofError, match="optimum-step"):
        hanoi_theory.build_theory(Deadline())


@pytest.mark.parametrize("name", THEORY_BUILDERS)
def test_cvc5_finds_each_obligation_consistent_and_true(name):
    for obligation in get_proved_theory(name, Deadline()).obligations:
        assert oracles.run_cvc5(obligation.to_smtlib()) == ["unsat"], obligation.name
        hypotheses = obligation._replace(goal=z3.BoolVal(False))
        assert oracles.run_cvc5(hypotheses.to_smtlib()) == ["sat"], obligation.name


def test_the_step_definition_is_equivalent_only_to_the_cnf_of_the_standard_rule():
    theory = get_proved_theory("hanoi", Deadline())
    assert is_step_equivalent_to_cnf(theory, RunEncoder(Game.of(6)), Deadline())
    assert not is_step_equivalent_to_cnf(theory, RunEncoder(Game.of(3, rule="cyclic")), Deadline())


def build_state_term(state):
    return reduce(
        lambda rest, peg: hanoi_theory.cons(hanoi_theory.PEGS[peg], rest),
        state,
        hanoi_theory.Pegs.none,
    )


def test_the_hanoi_definitions_give_the_values_of_the_python_functions():
    theory = get_proved_theory("hanoi", Deadline())
    for start, goal in list(product(product(range(3), repeat=3), repeat=2))[::5]:
        term = theory.get_function("Opt")(3, build_state_term(start), build_state_term(goal))
        assert theory.expand(term, Deadline()).as_long() == compute_three_peg_optimum(start, goal)
    assert theory.expand(theory.get_function("P")(10), Deadline()).as_long() == 2**10
    for moves in range(16):
        term = theory.get_function("After")(4, hanoi_theory.A, hanoi_theory.C, moves)
        assert theory.expand(term, Deadline()).eq(
            build_state_term(RecursivePlan(4).state_after(moves))
        )


@settings(max_examples=15)
@given(grids(max_side=4, max_blocked=3))
def test_the_path_definitions_give_the_values_of_the_python_functions(grid):
    theory, blocked = get_proved_theory("paths", Deadline()), sorted(grid.blocked)
    xs = ys = z3.K(z3.IntSort(), 0)
    for index, (x, y) in enumerate(blocked):
        xs, ys = z3.Store(xs, index, x), z3.Store(ys, index, y)

    def evaluate_call(name, *arguments):
        return theory.expand(theory.get_function(name)(*arguments), Deadline())

    cells = xs, ys, len(blocked)
    assert z3.is_true(evaluate_call("Sorted", *cells))
    assert evaluate_call("B", *grid.end).as_long() == open_paths((0, 0), grid.end)
    assert evaluate_call("N", *cells, *grid.end).as_long() == count_paths(grid)
    for subset, term in iter_subset_terms(grid):
        bitset = sum(1 << blocked.index(cell) for cell in subset)
        assert evaluate_call("T", *cells, bitset, *grid.end).as_long() == term
