import oracles
import pytest
from hypothesis import given, strategies as st

from puzzleproof import Game, IllegalPlanError, InputError, Move, RecursivePlan, replay
from puzzleproof.hanoi.distances import DistanceTable
from puzzleproof.hanoi.plans import compute_three_peg_optimum
from puzzleproof.suite.strategies import hanoi_states


@pytest.mark.parametrize("discs", range(7))
def test_recursive_plan_replay_matches_state_after(discs):
    plan = RecursivePlan(discs)
    assert list(replay(Game.of(discs), plan)) == [
        plan.state_after(n + 1) for n in range(2**discs - 1)
    ]


def test_recursive_plan_of_64_discs_supports_random_access():
    plan = RecursivePlan(64)
    assert (plan[0], plan[-1]) == (Move(1, "A", "B"), Move(1, "B", "C"))
    assert plan.state_after(plan.length) == (2,) * 64
    with pytest.raises(IndexError):
        plan[plan.length]


@pytest.mark.parametrize(
    ("second_move", "expected_error"),
    [
        (Move(2, "A", "B"), "move 2 .* cover the smaller disc 1"),
        (Move(3, "A", "B"), "move 2 .* disc 2 is on top"),
        (Move(1, "A", "B"), "move 2 .* not on A"),
        (Move(1, "B", "A"), "move 2 .* cyclic rule"),
        (Move(1, "B", "Z"), "move 2 .* pegs are A to C"),
        (Move(1, "B", "C"), "not the goal"),
    ],
)
def test_replay_reports_the_first_violation(second_move, expected_error):
    rule = "cyclic" if "cyclic" in expected_error else "classic"
    with pytest.raises(IllegalPlanError, match=expected_error):
        list(replay(Game.of(3, rule=rule), [Move(1, "A", "B"), second_move]))


@given(st.integers(0, 6).flatmap(lambda n: st.tuples(hanoi_states(n), hanoi_states(n))))
def test_three_peg_formula_and_plan_match_breadth_first_search(states):
    game = Game(*states)
    optimum = oracles.compute_hanoi_optimum(game)[0]
    assert (
        compute_three_peg_optimum(*states)
        == len(list(replay(game, DistanceTable(game).build_plan())))
        == optimum
    )


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ({"start": "ABD"}, "peg 'D'"),
        ({"goal": "AB"}, "2 letters for 3 discs"),
        ({"pegs": 2}, "from 3"),
    ],
)
def test_invalid_game_parameters_are_rejected(options, expected_error):
    with pytest.raises(InputError, match=expected_error):
        Game.of(3, **options)


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ("AB,BC,CA", "cyclic"),
        (" c->a; a > b  BC, bc ", "cyclic"),
        ("AB,BA,BC,CB", "adjacent"),
        ("AB,AC,BA,BC,CA,CB", "classic"),
        ("CB, AC", "AC,CB"),
    ],
)
def test_allowed_moves_are_normalized_to_one_rule(moves, rule):
    assert Game.of(2, moves=moves) == Game((0, 0), (2, 2), 3, rule)
    assert Game.of(2, moves=moves).rule == rule


@pytest.mark.parametrize("moves", ["", ",", "AA", "AD", "A-B", "A<->B", "ABC", "A", "cyclic"])
def test_malformed_allowed_moves_are_rejected(moves):
    with pytest.raises(InputError, match="is not a move"):
        Game.of(2, moves=moves)
