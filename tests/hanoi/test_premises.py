"""The Hanoi checkers accept no clause that is false in some state or run.

The asserted counts of accepted clauses may only increase. `make mutants` runs this file for each
mutant, so it must stay fast.
"""

from dataclasses import replace
from itertools import product
from random import Random

import oracles
import pytest
from clause_oracles import count_justified_clauses, iter_all_clauses
from samples import DATA

from puzzleproof import CertificateError, Game, HanoiInstance, Move
from puzzleproof.certificates.evidence import Certificate, Refutation
from puzzleproof.formats.certificate import check_certificate, read_certificate
from puzzleproof.hanoi.checker.certificate import check_evidence
from puzzleproof.hanoi.checker.circuit import read_gates
from puzzleproof.hanoi.checker.closed_set import check_closed_set
from puzzleproof.hanoi.checker.potential import (
    DifferenceBound,
    StatePremiseChecker,
    check_potential,
)
from puzzleproof.hanoi.checker.runs import RunPremiseChecker

ONE_DISC = Game.of(1)


def make_assignment(values):
    return {variable if value else -variable for variable, value in enumerate(values, 1)}


def generate_random_clauses(variable_count, clause_count, max_length):
    rng, literals = Random(0), [*range(-variable_count, 0), *range(1, variable_count + 1)]
    return [
        frozenset(rng.sample(literals, rng.randint(2, max_length))) for _ in range(clause_count)
    ]


def shift_variables(clause, offset):
    return frozenset(literal + offset if literal > 0 else literal - offset for literal in clause)


def enumerate_runs(game, steps):
    """Return the assignment of each run that ends at the goal, extended by one idle step."""
    runs = [[game.start]]
    for _ in range(steps):
        runs = [
            [*run, successor]
            for run in runs
            for successor in (run[-1], *oracles.iter_hanoi_successors(game, run[-1]))
        ]
    return [
        make_assignment(
            state[disc] == peg if peg < 3 else state[disc] != next_state[disc]
            for state, next_state in zip([*run, run[-1]], [*run[1:], run[-1], run[-1]], strict=True)
            for disc, peg in product(range(game.discs), range(4))
        )
        for run in runs
        if run[-1] == game.goal
    ]


def test_justified_run_premise_holds_in_every_run():
    justified_count = 0
    for game, steps in [(Game.of(2), 4), (Game.of(2, start="BA", goal="AB", rule="cyclic"), 5)]:
        clauses = [*iter_all_clauses(8 * steps + 16, 1), *iter_all_clauses(16, 2)]
        clauses += [shift_variables(clause, 8) for clause in clauses[-99:]]
        clauses += generate_random_clauses(24, 150, 4)
        # Each disc's move from A to B, with the other disc on each peg.
        clauses += [frozenset({-1, -10, -other}) for other in (5, 6, 7)]
        clauses += [frozenset({-5, -14, -other}) for other in (1, 2, 3)]
        justified_count += count_justified_clauses(
            RunPremiseChecker(game, steps, ()).is_justified, clauses, enumerate_runs(game, steps)
        )
    assert justified_count >= 117


def test_blocking_clause_must_cover_the_whole_plan():
    checker = RunPremiseChecker(ONE_DISC, 2, [Move(1, "A", "B"), Move(1, "B", "C")])
    assert checker.is_justified(frozenset({-4, -6, -8, -11}))
    assert not any(
        map(checker.is_justified, map(frozenset, [{-4, -6}, {-4, -7, -11}, {4, -7, -8}]))
    )


def evaluate_gate(gates, state, gate):
    if gate == 0:
        return 0
    disc, terms_by_peg = gates[gate]
    terms = terms_by_peg[state[disc]]
    return min(evaluate_gate(gates, state, operand) + constant for operand, constant in terms)


def test_justified_potential_premise_holds_in_every_state():
    game = Game.of(3, goal="ABB")
    gates = read_gates(["1 | 0+0 | 0+1 | 0+3", "2 | 1+0 | 1+2 0+3 | 0+1", "3 | 2+0 | 2+1 | 1+0"], 3)
    comparisons = [DifferenceBound((2, move), (2, ""), 0) for move in ("AB", "BC", "CA")]
    comparisons += [DifferenceBound((1, "AB"), (1, ""), 0), DifferenceBound((1, ""), (0, ""), 0)]
    comparisons += [DifferenceBound((2, ""), (0, ""), 2), DifferenceBound((2, ""), (1, ""), 1)]
    comparisons += [DifferenceBound((2, ""), (1, ""), 2), DifferenceBound((0, ""), (2, ""), -3)]

    def evaluate_after_move(state, gate, move):
        successors = (
            oracles.iter_hanoi_successors(replace(game, rule=move), state) if move else iter(())
        )
        return evaluate_gate(gates, next(successors, state), gate)

    states = []
    for state in product(range(3), repeat=3):
        row = []
        for size in (1, 2, 3):
            row += [state[size - 1] == peg for peg in range(3)]
            row += [set(state[:size]) == {peg} for peg in range(3)]
            row.append(state[:size] == game.goal[:size])
        row += [
            evaluate_after_move(state, *left) - evaluate_after_move(state, *right) <= upper_bound
            for left, right, upper_bound in comparisons
        ]
        states.append(make_assignment(row))
    clauses = [
        *iter_all_clauses(31, 1),
        *generate_random_clauses(30, 300, 4),
        frozenset({11, 12, 13, 14, -15}),
    ]
    clauses += [
        frozenset({-peg, *smaller_disc_literals, polarity * comparison})
        for peg, polarity, comparison in product((1, 2, 8, 9, 10), (1, -1), range(22, 31))
        for smaller_disc_literals in ([(), (-6,), (6,)] if peg == 8 else [()])
    ]
    assert (
        count_justified_clauses(
            StatePremiseChecker(game, gates, comparisons, []).is_justified, clauses, states
        )
        >= 73
    )


def test_premise_with_too_many_cases_is_rejected():
    gates = read_gates([f"1 | {' '.join(['0+5'] * 300)} | 0+0 | 0+0"], 1)
    checker = StatePremiseChecker(ONE_DISC, gates, [DifferenceBound((1, ""), (0, ""), 0)], [])
    assert (checker.is_justified(frozenset({-1, 8})), checker.is_justified(frozenset({-2, 8}))) == (
        False,
        True,
    )


def make_potential(on_a, on_b, comparisons, lower, upper=None):
    """Return a one-disc potential. Each bound has one step, whose hints are its premises."""
    sections = {"gates": [f"1 | 0+{on_a} | 0+{on_b} | 0+0"], "comparisons": comparisons}
    for name, clauses in {"lower": lower, "upper": upper}.items():
        if clauses is not None:
            hints = " ".join(str(number) for number in range(1, len(clauses) + 1))
            sections[f"{name} premises"] = [
                f"{number} {clause} 0" for number, clause in enumerate(clauses, 1)
            ]
            sections[f"{name} steps"] = [f"99 0 {hints} 0"]
    return sections


# With the one move from A to C, and a potential of 2 on B, which exceeds that of the start.
ONE_MOVE = Game.of(1, moves="AC")
COMPARISONS = ["1 - 1AC <= 1", "1AC - 1 <= -1", "0 - 1 <= -2"]
LOWER_PREMISES = ["-8", "8 -1", "8 -2", "8 -3", "1 2 3"]
UPPER_PREMISES = ["-9", "-10", "-6", "9 -1", "10 -2", "6 -3", "1 2 3"]


def test_a_potential_proves_its_value_at_the_start():
    sections = make_potential(1, 2, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES)
    result = check_certificate(
        Certificate(HanoiInstance(ONE_MOVE, 1), sections=sections | {"plan": ["1 A C"]})
    )
    assert (result.proved, result.moves, len(result.plan)) == (True, 1, 1)
    for claim, extra_sections in [
        ({"only_plan": True}, {}),
        ({}, {"plan": ["1 A B"]}),
        ({}, {"plan": []}),
    ]:
        with pytest.raises(CertificateError, match=r"only one|not an optimal"):
            check_certificate(
                Certificate(HanoiInstance(ONE_MOVE, **claim), sections=sections | extra_sections)
            )


def test_potential_equal_to_the_state_count_proves_the_goal_unreachable():
    unreachable_instance = HanoiInstance(Game.of(1, start="B", moves="AC"), unreachable=True)
    assert check_certificate(
        Certificate(
            unreachable_instance, sections=make_potential(1, 3, COMPARISONS, LOWER_PREMISES)
        )
    ).proved
    with pytest.raises(CertificateError, match="lacks the section 'upper"):
        check_certificate(
            Certificate(
                unreachable_instance, sections=make_potential(1, 2, COMPARISONS, LOWER_PREMISES)
            )
        )


@pytest.mark.parametrize(
    ("game", "sections", "expected_error"),
    [
        (
            ONE_MOVE,
            make_potential(2, 3, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES),
            "lower bound, premise 2",
        ),
        (
            ONE_MOVE,
            make_potential(2, 3, ["1 - 1AC <= 2"], LOWER_PREMISES, UPPER_PREMISES),
            "lower bound, premise 1",
        ),
        (
            ONE_MOVE,
            make_potential(0, 2, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES),
            "upper bound, premise",
        ),
        (
            ONE_MOVE,
            make_potential(1, 1, [*COMPARISONS[:2], "0 - 1 <= -1"], LOWER_PREMISES, UPPER_PREMISES),
            "premise 2",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, [COMPARISONS[0], "1AC - 1 <= 0"], LOWER_PREMISES, UPPER_PREMISES),
            "premise 1",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, ["6", "-6"]),
            "upper bound, premise 1",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, ["-4", "4"]),
            "upper bound, premise 1",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, ["-5", "5"]),
            "upper bound, premise 1",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, [""]),
            "upper bound, premise 1",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, ["2 - 1 <= 0"], LOWER_PREMISES, UPPER_PREMISES),
            "not a comparison",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, ["1 - 2 <= 0"], LOWER_PREMISES, UPPER_PREMISES),
            "not a comparison",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, ["1AA - 1 <= 0"], LOWER_PREMISES, UPPER_PREMISES),
            "not a comparison",
        ),
        (
            ONE_MOVE,
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES) | {"more": []},
            "unknown section",
        ),
        (
            ONE_DISC,
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES),
            "lower bound, premise 1",
        ),
        (
            Game.of(1, goal="B"),
            make_potential(1, 1, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES),
            "not 0 at the goal",
        ),
        (
            Game.of(1, 4, goal="C"),
            make_potential(1, 2, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES),
            "three pegs only",
        ),
        (
            Game.of(2),
            make_potential(8, 8, COMPARISONS, LOWER_PREMISES),
            "lacks the section 'upper",
        ),
        (ONE_DISC, {"gates": ["1 | 1+1 | 0+1 | 0+0"]}, "depends on itself"),
        (ONE_DISC, {"gates": ["1 | 0+1 | 0+1"]}, "malformed"),
        (ONE_DISC, {"gates": ["0 | 0+1 | 0+1 | 0+0"]}, "does not have"),
        (ONE_DISC, {"gates": ["2 | 0+1 | 0+1 | 0+0"]}, "does not have"),
        (ONE_DISC, {}, "no gate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forged_potential_is_rejected(game, sections, expected_error):
    with pytest.raises(CertificateError, match=expected_error):
        check_potential(game, sections)


def test_stored_potential_of_three_discs_is_accepted():
    text = (DATA / "hanoi-certificates-v2/hanoi-3-a7a5623b0836dd63.cert").read_text()
    assert check_certificate(read_certificate(text)).verdict == "unreachable"


def test_closed_set_must_contain_every_reachable_state_and_not_the_goal():
    game, states = Game.of(2, moves="AB,BA,CA"), ["AA", "BA"]
    unreachable_instance = HanoiInstance(game, unreachable=True)
    assert check_certificate(Certificate(unreachable_instance, sections={"states": states})).proved
    for forged in (["AA"], ["BA"], [], [*states, "AC"], [*states, "A"], [*states, "DD"]):
        with pytest.raises(CertificateError):
            check_closed_set(game, forged)
    for moves, lines in [("AB,BA,AC", [*states, "CA"]), ("AC", ["AA", "CA", "CC"])]:
        with pytest.raises(CertificateError):
            check_closed_set(Game.of(2, moves=moves), lines)


ZERO_STEP_REFUTATION = Refutation(["1 1 0", "2 -1 0"], ["3 0 1 2 0"])
# After one step the disc is on C, so it has moved, which is the blocked plan.
ONLY_PLAN_REFUTATION = Refutation(["1 1 0", "2 7 0", "3 -1 -7 4 0", "4 -4 -7 0"], ["5 0 1 2 3 4 0"])


@pytest.mark.parametrize(
    ("plans", "only_plan", "refutation", "expected_error"),
    [
        (["1 A C\n"], False, ZERO_STEP_REFUTATION, None),
        (["1 A C\n"], True, ONLY_PLAN_REFUTATION, None),
        (["1 A C\n"], True, ZERO_STEP_REFUTATION, "premise 2"),
        (["1 A C\n"], False, Refutation(), "stops before"),
        (["1 A B\n1 B C\n"], False, ZERO_STEP_REFUTATION, "premise 2"),
        (["1 A B\n1 B C\n"], False, ONLY_PLAN_REFUTATION, "premise 4"),
        (["1 A B\n"], False, ZERO_STEP_REFUTATION, "plan is wrong"),
        ([], False, ZERO_STEP_REFUTATION, "number of plans"),
        (["1 A C\n", "1 A B\n1 B C\n"], False, ZERO_STEP_REFUTATION, "number of plans"),
    ],
)
def test_bounded_proof_must_cover_the_step_count_of_its_claim(
    plans, only_plan, refutation, expected_error
):
    instance = HanoiInstance(ONE_DISC, 1, only_plan=only_plan)
    if expected_error is None:
        assert check_evidence(instance, plans, refutation).proved
    else:
        with pytest.raises(CertificateError, match=expected_error):
            check_evidence(instance, plans, refutation)


def test_a_second_optimal_plan_refutes_the_claim_of_only_one():
    game = Game.of(1, 4, moves="AB,BD,AC,CD")
    plans = ["1 A B\n1 B D\n", "1 A C\n1 C D\n"]
    refutation = Refutation(["1 1 0", "2 9 0", "3 -1 -9 0"], ["4 0 1 2 3 0"])
    result = check_evidence(HanoiInstance(game, only_plan=True), plans, refutation)
    assert (result.status, result.moves) == ("refuted", 2)


def test_mixed_evidence_and_a_third_witness_are_rejected():
    instance, sections = (
        HanoiInstance(ONE_MOVE),
        make_potential(1, 2, COMPARISONS, LOWER_PREMISES, UPPER_PREMISES),
    )
    for certificate in (
        Certificate(instance, ["1 A C\n"], sections=sections),
        Certificate(instance, refutation=ZERO_STEP_REFUTATION, sections=sections),
        Certificate(instance, ["1 A C\n"] * 3, ZERO_STEP_REFUTATION),
    ):
        with pytest.raises(CertificateError, match=r"both sections|more than two"):
            check_certificate(certificate)
