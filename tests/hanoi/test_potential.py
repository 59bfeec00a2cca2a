"""Compare potentials with breadth-first search, and check that forged ones are rejected."""

import json
from dataclasses import replace
from itertools import combinations, permutations, product
from pathlib import Path

import oracles
import pytest
from hypothesis import given, settings, strategies as st
from samples import ROOT

from puzzleproof import CertificateError, Game, HanoiInstance, check, prove
from puzzleproof.certificates.evidence import Certificate
from puzzleproof.core.deadline import Deadline
from puzzleproof.formats.certificate import check_certificate, write_certificate
from puzzleproof.hanoi.checker.circuit import evaluate_circuit, read_gates
from puzzleproof.hanoi.checker.potential import DifferenceBound, StatePremiseChecker
from puzzleproof.hanoi.solving.certification import (
    create_bounded_certificate,
    create_potential_certificate,
)
from puzzleproof.suite.strategies import hanoi_states

MOVES = ["".join(pair) for pair in permutations("ABC", 2)]
MOVE_SETS = [",".join(moves) for size in range(1, 7) for moves in combinations(MOVES, size)]
ONE_DISC, UNREACHABLE_GAME = Game.of(1), Game.of(3, moves="AB,BC")


@st.composite
def three_peg_games(draw, max_discs=4):
    states = hanoi_states(draw(st.integers(1, max_discs)))
    return Game(draw(states), draw(states), 3, draw(st.sampled_from(MOVE_SETS[::-1])))


def create_sections(game):
    """Omit the plan, so that only the check of the potential can reject a forgery."""
    sections = create_potential_certificate(HanoiInstance(game), Deadline()).sections
    return {name: lines for name, lines in sections.items() if name != "plan"}


def check_sections(game, sections, **claim):
    return check_certificate(Certificate(HanoiInstance(game, **claim), sections=sections))


def get_rejection_message(game, sections, **claim):
    with pytest.raises(CertificateError) as error:
        check_sections(game, sections, **claim)
    return str(error.value)


def remove_sections(sections, name_part):
    return {name: lines for name, lines in sections.items() if name_part not in name}


@pytest.mark.parametrize("moves", MOVE_SETS)
def test_potential_matches_breadth_first_search_for_every_move_set(moves):
    for start, goal in (("AAA", "CCC"), ("CCAB", "ABAC"), ("B", "A")):
        game = Game.of(len(start), start=start, goal=goal, moves=moves)
        assert (
            check_sections(game, create_sections(game)).moves
            == oracles.compute_hanoi_optimum(game)[0]
        )


@settings(max_examples=40)
@given(three_peg_games(max_discs=6), st.integers(-1, 1))
def test_only_the_true_optimum_is_proved(game, offset):
    optimum = oracles.compute_hanoi_optimum(game)[0]
    claim = max(0, (optimum or 0) + offset)
    result = prove(HanoiInstance(game, claim, method="potential"))
    assert (result.moves, result.proved) == (optimum, claim == optimum)
    assert (result.verdict == "unreachable") == (optimum is None)
    assert optimum == (None if result.plan is None else len(result.plan))


@settings(max_examples=80)
@given(three_peg_games(max_discs=3), st.data())
def test_mutated_certificate_never_proves_a_wrong_optimum(game, data):
    """After any mutation, a certificate is rejected or proves the optimum that search finds."""
    sections = create_sections(game)
    states = hanoi_states(game.discs)
    gates = sections["gates"]
    index = data.draw(st.integers(0, len(gates) - 1))
    tokens = gates[index].split()
    term_index = data.draw(
        st.sampled_from([offset for offset, token in enumerate(tokens) if "+" in token])
    )
    gate, constant = tokens[term_index].split("+")
    tokens[term_index] = (
        f"{gate}+{max(0, int(constant) + data.draw(st.sampled_from([-1, 1, 100])))}"
    )
    for other, evidence in (
        (game, sections | {"gates": [*gates[:index], " ".join(tokens), *gates[index + 1 :]]}),
        (replace(game, start=data.draw(states)), sections),
        (replace(game, goal=data.draw(states)), sections),
        (replace(game, rule=data.draw(st.sampled_from(MOVE_SETS))), sections),
    ):
        try:
            result = check_sections(other, evidence)
        except CertificateError:
            continue
        assert result.moves == oracles.compute_hanoi_optimum(other)[0]


@settings(max_examples=60)
@given(three_peg_games(max_discs=3), st.randoms(use_true_random=True))
def test_a_justified_premise_holds_in_every_state(game, rng):
    def draw_terms(number):
        terms = (f"{rng.randrange(number)}+{rng.randrange(3)}" for _ in range(rng.randint(1, 2)))
        return " ".join(terms)

    def draw_gate_value():
        return rng.randrange(4), rng.choice(["", "", *MOVES])

    lines = [
        " | ".join([str(rng.randint(1, game.discs)), *(draw_terms(number) for _ in range(3))])
        for number in (1, 2, 3)
    ]
    gates = read_gates(lines, game.discs)
    comparisons = [
        DifferenceBound(draw_gate_value(), draw_gate_value(), rng.randint(-2, 2)) for _ in range(12)
    ]

    def evaluate_after_move(state, gate, move):
        if move:
            state = next(oracles.iter_hanoi_successors(replace(game, rule=move), state), state)
        return evaluate_circuit({number: gates[number] for number in range(1, gate + 1)}, state)

    rows = []
    for state in product(range(3), repeat=game.discs):
        row = [None]
        for size in range(1, game.discs + 1):
            row += [state[size - 1] == peg for peg in range(3)]
            row += [set(state[:size]) == {peg} for peg in range(3)]
            row.append(state[:size] == game.goal[:size])
        row += [
            evaluate_after_move(state, *left) - evaluate_after_move(state, *right) <= upper_bound
            for left, right, upper_bound in comparisons
        ]
        rows.append(row)
    checker, justified_count = StatePremiseChecker(game, gates, comparisons, []), 0
    for _ in range(200):
        variables = rng.sample(range(1, len(rows[0])), rng.randint(1, 6))
        clause = frozenset(rng.choice((-1, 1)) * variable for variable in variables)
        if checker.is_justified(clause):
            justified_count += 1
            assert all(
                any(row[abs(literal)] == (literal > 0) for literal in clause) for row in rows
            )
    assert justified_count


@pytest.mark.parametrize(
    ("gates", "expected_error"),
    [
        (["1 | 0+2 | 0+1 | 0+0"], "lower bound, premise"),
        (["1 | 0+1 | 0+2 | 0+0"], "lower bound, premise"),
        (["1 | 0+0 | 0+1 | 0+0"], "upper bound, premise"),
        (["1 | 0+2 | 0+2 | 0+1"], "not 0 at the goal"),
        (["1 | 1+1 | 0+1 | 0+0"], "depends on itself"),
        (["1 | 2+1 | 0+1 | 0+0", "1 | 1+0 | 1+0 | 1+0"], "depends on itself or on a later"),
        (["1 | 0+1 | | 0+0"], "malformed"),
        (["1 | 0+1 | 0+1"], "malformed"),
        (["1 | 0+1 | 0+-1 | 0+0"], "malformed"),
        (["0 | 0+1 | 0+1 | 0+0"], "a disc that the game does not have"),
        (["2 | 0+1 | 0+1 | 0+0"], "a disc that the game does not have"),
        ([], "no gate"),
    ],
    ids=[
        *("too large at the start", "drops by 2 on one move", "too small", "not 0 at the goal"),
        *("its own input", "circular", "free on one peg", "two pegs", "negative"),
        *("disc 0", "disc 2", "empty"),
    ],
)
def test_forged_circuit_is_rejected(gates, expected_error):
    valid = create_sections(ONE_DISC)
    assert valid["gates"] == ["1 | 0+1 | 0+1 | 0+0"]
    assert expected_error in get_rejection_message(ONE_DISC, valid | {"gates": gates})


@pytest.mark.parametrize("excess", [1, 2**12, 2**64])
def test_gate_value_does_not_overflow(excess):
    game = Game.of(12)
    sections = create_sections(game)
    sections["gates"][-1] = sections["gates"][-1].replace("+2048", f"+{2048 + excess}", 1)
    if excess > 3**12:  # It now says that the goal is unreachable.
        sections = remove_sections(sections, "upper")
    assert "lower bound, premise" in get_rejection_message(game, sections)


def test_each_bound_needs_its_own_proof():
    game = Game.of(3)
    valid = create_sections(game)
    for name, other in permutations(("lower", "upper")):
        assert f"lacks the section '{name}" in get_rejection_message(
            game, remove_sections(valid, name)
        )
        copied = {f"{name} {part}": valid[f"{other} {part}"] for part in ("premises", "steps")}
        assert f"{name} bound, premise" in get_rejection_message(game, valid | copied)
        truncated = {f"{name} steps": valid[f"{name} steps"][:-1]}
        assert "stops before the empty clause" in get_rejection_message(game, valid | truncated)
        empty = {f"{name} premises": ["1 0"], f"{name} steps": ["2 0 1 0"]}
        assert f"{name} bound, premise 1" in get_rejection_message(game, valid | empty)


def test_constant_potential_proves_no_upper_bound():
    # It is 0 everywhere, so its lower bound is true, and would "prove" an optimum of 0.
    sections = {
        "gates": ["1 | 0+0 | 0+0 | 0+0"],
        "comparisons": ["1 - 1AC <= 1", "0 - 1 <= -1", "0 - 1 <= 0"],
        "lower premises": ["1 8 1 2 3 0", "2 8 -1 0", "3 8 -2 0", "4 8 -3 0", "5 -8 0"],
        "lower steps": ["6 0 5 2 3 4 1 0"],
        "upper steps": ["3 0 1 2 0"],
    }
    for variable, false_premise in ((9, 2), (10, 1), (6, 2), (1, 1), (11, 1)):
        sections["upper premises"] = [f"1 {-variable} 0", f"2 {variable} 0"]
        assert f"upper bound, premise {false_premise}" in get_rejection_message(
            Game.of(1, moves="AC"), sections
        )


def test_checker_does_not_assume_that_smaller_discs_form_a_tower():
    # Variables 11 to 13 put discs 1 and 2 on one peg, and 15 puts disc 3 on A.
    checker = StatePremiseChecker(Game.of(3), {}, [], [])
    assert not checker.is_justified(frozenset({11, 12, 13, -15}))
    assert checker.is_justified(frozenset({-11, -12, -15}))


def test_check_against_compares_the_potential_with_the_current_claim(tmp_path):
    prove(Game.of(12), certify=tmp_path)
    claims = [HanoiInstance(Game.of(12), claim) for claim in (4094, 4095, 4096)]
    results = check(tmp_path, against=[*claims, HanoiInstance(Game.of(12, rule="cyclic"))])
    assert [result.status for result in results] == ["refuted", "proved", "refuted", "error"]


def test_the_lower_bound_must_cover_every_allowed_move():
    cyclic = Game.of(3, rule="cyclic")
    assert "lower bound, premise" in get_rejection_message(Game.of(3), create_sections(cyclic))
    assert "lower bound, premise" in get_rejection_message(
        Game.of(3), create_sections(UNREACHABLE_GAME)
    )
    assert "premise" in get_rejection_message(cyclic, create_sections(Game.of(3)))


@pytest.mark.parametrize(
    ("game", "claim", "expected_error"),
    [
        (Game.of(4), {}, "upper bound, premise|lower bound, premise"),
        (Game.of(2), {}, "a disc that the game does not have"),
        (Game.of(3, goal="BBB"), {}, "not 0 at the goal"),
        (Game.of(3, 4, goal="CCC"), {}, "three pegs only"),
        (Game.of(3), {"only_plan": True}, "the only one"),
    ],
)
def test_potential_for_another_game_is_rejected(game, claim, expected_error):
    with pytest.raises(CertificateError, match=expected_error):
        check_sections(game, create_sections(Game.of(3)), **claim)


@pytest.mark.parametrize(
    ("extra_sections", "expected_error"),
    [
        ({"plan": ["1 A B", "1 B C"]}, "not an optimal one"),
        ({"plan": ["1 A B"]}, "not an optimal one"),
        ({"third steps": ["1 0 0"]}, "unknown section"),
        ({"comparisons": ["2 - 1 <= 0"]}, "not a comparison"),
        ({"comparisons": ["1AA - 1 <= 0"]}, "not a comparison"),
        ({"comparisons": []}, "premise"),
    ],
)
def test_invalid_or_unknown_section_is_rejected(extra_sections, expected_error):
    assert expected_error in get_rejection_message(
        ONE_DISC, create_sections(ONE_DISC) | extra_sections
    )


@pytest.mark.parametrize(
    ("game", "method"),
    [
        (UNREACHABLE_GAME, "search"),
        (Game.of(3, 4, moves="AB,BA,BD"), "search"),
        (Game.of(40, moves="AB,BA,BC"), "potential"),
    ],
)
def test_unreachable_goal_has_a_verdict_and_a_certificate(game, method, tmp_path):
    for claim in ({}, {"claim": 7}, {"only_plan": game.discs < 9}, {"unreachable": True}):
        instance = HanoiInstance(game, **claim)
        certified = prove(instance, certify=tmp_path)
        assert certified.method == f"{method}, certified"
        for result in (prove(instance), certified, *check(certified.certificate)):
            assert (result.verdict, result.moves) == ("unreachable", None)
            assert result.status == ("proved" if instance.unreachable else "refuted")


def test_reachable_goal_refutes_the_unreachable_claim():
    result = prove(HanoiInstance(Game.of(3, rule="cyclic"), unreachable=True))
    assert (result.status, result.moves) == ("refuted", 21)


def test_state_set_that_is_not_closed_is_rejected():
    states = create_bounded_certificate(HanoiInstance(UNREACHABLE_GAME), Deadline()).sections[
        "states"
    ]
    for index in range(len(states)):
        get_rejection_message(UNREACHABLE_GAME, {"states": states[:index] + states[index + 1 :]})
    assert "leaves its states" in get_rejection_message(Game.of(3), {"states": states})
    assert "not the goal" in get_rejection_message(
        replace(UNREACHABLE_GAME, goal=(2, 0, 0)), {"states": states}
    )
    assert "not a state" in get_rejection_message(UNREACHABLE_GAME, {"states": [*states, "AAD"]})
    assert "unknown section" in get_rejection_message(
        UNREACHABLE_GAME, {"states": states, "gates": []}
    )


@pytest.mark.parametrize("game", [Game.of(3), Game.of(5), Game.of(20, goal="CC" + "A" * 18)])
def test_the_smaller_certificate_is_written(game, tmp_path):
    factories = create_bounded_certificate, create_potential_certificate
    sizes = [
        len(write_certificate(create(HanoiInstance(game), Deadline()))) for create in factories
    ]
    assert len(Path(prove(game, certify=tmp_path).certificate).read_text()) == min(sizes)


def test_certificate_size_is_linear_in_the_disc_count(tmp_path):
    path = Path(prove(Game.of(64), certify=tmp_path).certificate)
    (result,) = check(path, unpack_to=tmp_path / "plain")
    assert (result.moves, result.plan, "plan" in result.claim) == (2**64 - 1, None, False)
    assert len(list(tmp_path.glob("plain/*"))) == 4
    large, small = json.loads(path.read_text())["sections"], create_sections(Game.of(16))
    assert sum(map(len, large.values())) < 4.5 * sum(map(len, small.values()))


@pytest.mark.parametrize("game", [Game.of(501), Game.of(64, 4)])
def test_game_too_large_for_any_certificate_reports_both_limits(game, tmp_path):
    result = prove(game, certify=tmp_path)
    assert (result.exit_status, result.certificate) == (2, None)
    assert "4,000,000 clauses" in result.message
    assert "500 discs on three pegs" in result.message


def test_stored_version_2_certificates_are_accepted():
    mixed = Game.of(3, start="CAB", goal="BBA", moves="AB,BA,BC,CA")
    results = check(ROOT / "tests/data/hanoi-certificates-v2")
    outcomes = {result.instance.game: (result.proved, result.moves) for result in results}
    assert outcomes == {
        Game.of(5): (True, 31),
        mixed: (True, oracles.compute_hanoi_optimum(mixed)[0]),
        Game.of(3, moves="AB,BA,BC"): (True, None),
        Game.of(3, 4, moves="AB,BA,BD"): (True, None),
    }
