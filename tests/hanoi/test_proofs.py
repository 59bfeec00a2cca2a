import oracles
import pytest
from hypothesis import example, given, settings

from puzzleproof import Game, HanoiInstance, Move, RecursivePlan, prove, replay
from puzzleproof.core.deadline import Deadline
from puzzleproof.hanoi.encodings.cnf import RunEncoder
from puzzleproof.hanoi.solving import ladder
from puzzleproof.hanoi.solving.bmc import ModelChecker
from puzzleproof.suite.strategies import hanoi_games

LARGEST_MOVES_TWICE = Game.of(3, start="CCA", goal="AAC")


@pytest.mark.parametrize(
    ("game", "optimum"),
    [
        *((Game.of(n), 2**n - 1) for n in (0, 1, 2, 3, 4, 5, 6, 8, 64)),
        *((Game.of(n + 1, 4), moves) for n, moves in enumerate((1, 3, 5, 9, 13, 17, 25, 33, 41))),
        (Game.of(4, rule="adjacent"), 80),
        (Game.of(6, rule="adjacent"), 728),
        (Game.of(6, rule="cyclic"), 447),
        (LARGEST_MOVES_TWICE, 5),
    ],
    ids=lambda value: value.describe() if isinstance(value, Game) else None,
)
def test_proved_optimum_matches_the_known_value(game, optimum):
    result = prove(game)
    assert (result.status, result.moves) == ("proved", optimum)


@settings(max_examples=60)
@given(hanoi_games())
@example(LARGEST_MOVES_TWICE)
@example(Game.of(2, start="AB", goal="AB"))
@example(Game.of(0))
def test_cnf_and_smt_model_checkers_match_breadth_first_search(game):
    optimum, plan_count = oracles.compute_hanoi_optimum(game)
    result = prove(HanoiInstance(game, only_plan=True), engine="both")
    assert (result.moves, result.proved) == (optimum, plan_count == 1)
    assert len(list(replay(game, result.plan))) == optimum


@settings(max_examples=25)
@given(hanoi_games(max_discs=3))
def test_model_checker_finds_the_optimum_without_an_initial_plan(game):
    plan = ModelChecker(game, "cnf", None, Deadline()).find_shortest_plan(None)
    assert len(plan) == oracles.compute_hanoi_optimum(game)[0]


@pytest.mark.parametrize("method", ["bmc", "ladder", "induction"])
@pytest.mark.parametrize(("claim", "status"), [(6, "refuted"), (7, "proved"), (8, "refuted")])
def test_only_seven_moves_is_proved_for_three_discs(method, claim, status):
    result = prove(HanoiInstance(Game.of(3), claim, method=method), engine="both")
    assert (result.status, result.moves, method in result.method) == (status, 7, True)


@pytest.mark.parametrize(
    ("plan", "expected_prefix"),
    [
        (tuple(RecursivePlan(2)), "the optimum is 3 moves"),
        ((Move(1, "A", "C"), Move(2, "A", "C")), "move 2 (disc 2, A to C) is illegal"),
        (
            (*RecursivePlan(2), Move(1, "C", "A"), Move(1, "A", "C")),
            "the plan is legal, but its 5 moves",
        ),
    ],
)
def test_given_plan_is_proved_only_if_legal_and_optimal(plan, expected_prefix):
    result = prove(HanoiInstance(Game.of(2), plan=plan))
    assert (result.proved, result.message.startswith(expected_prefix)) == (len(plan) == 3, True)


def make_tautology(encoder, time, *_):
    return encoder.get_move_variable(time, 0), -encoder.get_move_variable(time, 0)


def forbid_larger_disc_move(encoder, time, state_time, smaller_disc, moved_disc, peg):
    return (-encoder.get_move_variable(time, moved_disc),)


@pytest.mark.parametrize(
    ("method_name", "replacement"),
    [
        ("require_top_disc", make_tautology),
        ("forbid_two_moves", make_tautology),
        ("require_top_disc", forbid_larger_disc_move),
    ],
    ids=["no top disc rule", "two moves in one step", "too strict"],
)
def test_incorrect_rule_clause_is_an_internal_error(method_name, replacement, monkeypatch):
    monkeypatch.setattr(RunEncoder, method_name, replacement)
    assert prove(Game.of(4, 4)).exit_status == 4


def test_ladder_step_refutes_only_runs_below_the_true_bound():
    check_implications, game = ladder.make_implication_checker("cnf", Deadline()), Game.of(4)
    assert ladder.can_refute_runs(game, 7, 14, check_implications)
    assert not ladder.can_refute_runs(game, 7, 15, check_implications)
    assert not ladder.can_refute_runs(game, 6, 14, check_implications)
    assert not ladder.can_refute_runs(Game.of(4, rule="cyclic"), 7, 14, check_implications)


def test_ladder_fails_without_the_top_disc_rule(monkeypatch):
    monkeypatch.setattr(RunEncoder, "require_top_disc", make_tautology)
    assert prove(HanoiInstance(Game.of(4), method="ladder")).exit_status == 4


def test_induction_proves_the_optimum_for_an_arbitrary_start_and_goal():
    game = Game.of(60, start="C" * 59 + "A", goal="A" * 59 + "C")
    result = prove(game)
    assert (result.method, result.moves, result.plan) == ("induction", 2**59 + 1, None)


@pytest.mark.parametrize(
    "instance",
    [
        HanoiInstance(Game.of(64), method="bmc"),
        HanoiInstance(Game.of(64), method="ladder"),
        HanoiInstance(Game.of(64), only_plan=True),
        HanoiInstance(Game.of(500, 4)),
        HanoiInstance(Game.of(3, 4), method="induction"),
        HanoiInstance(Game.of(3, rule="cyclic"), method="ladder"),
        HanoiInstance(LARGEST_MOVES_TWICE, method="ladder"),
    ],
)
def test_instance_unsupported_by_its_method_is_an_input_error(instance):
    result = prove(instance)
    assert (result.exit_status, result.moves) == (2, None)


@pytest.mark.parametrize(("claim", "status"), [(511, "undecided"), (512, "refuted")])
def test_shorter_plan_refutes_the_claim_after_a_timeout(claim, status):
    result = prove(HanoiInstance(Game.of(9), claim, method="bmc"), timeout=0.3)
    assert (result.status, result.moves) == (status, None)
