import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import oracles
import pytest
from hypothesis import given, settings, strategies as st

from puzzleproof import CertificateError, Game, HanoiInstance, Move, RecursivePlan, check, prove
from puzzleproof.certificates.evidence import Certificate
from puzzleproof.core.deadline import Deadline
from puzzleproof.formats.certificate import check_certificate
from puzzleproof.hanoi.checker.runs import RunPremiseChecker
from puzzleproof.hanoi.encodings.cnf import RunEncoder
from puzzleproof.hanoi.formats.plan_text import write_plan
from puzzleproof.hanoi.solving.certification import create_bounded_certificate
from puzzleproof.solvers.refutation import build_refutation
from puzzleproof.suite.strategies import hanoi_games

SUBOPTIMAL_PLAN = [*RecursivePlan(3)[:-1], Move(1, "A", "B"), Move(1, "B", "C")]


@given(hanoi_games(), st.booleans())
def test_bounded_certificate_proves_the_true_optimum(game, only_plan):
    optimum, plan_count = oracles.compute_hanoi_optimum(game)
    result = check_certificate(
        create_bounded_certificate(HanoiInstance(game, only_plan=only_plan), Deadline())
    )
    assert (result.moves, result.proved) == (optimum, plan_count == 1 or not only_plan)


@settings(max_examples=40)
@given(hanoi_games(max_discs=3).filter(lambda game: game.discs), st.randoms(use_true_random=False))
def test_single_step_clause_is_justified_exactly_when_every_step_satisfies_it(game, rng):
    encoder, steps = RunEncoder(game), []
    for before in product(encoder.pegs, repeat=game.discs):
        for after in (before, *oracles.iter_hanoi_successors(game, before)):
            move_variables = [
                encoder.get_move_variable(3, disc)
                for disc in encoder.discs
                if before[disc] != after[disc]
            ]
            steps.append(
                {
                    *encoder.get_state_literals(3, before),
                    *encoder.get_state_literals(4, after),
                    *move_variables,
                }
            )
    variables = [
        variable
        for variable in range(encoder.get_peg_variable(3, 0, 0), encoder.get_peg_variable(5, 0, 0))
        if variable not in [encoder.get_move_variable(4, disc) for disc in encoder.discs]
    ]
    for _ in range(30):
        clause = {rng.choice((-1, -1, 1)) * rng.choice(variables) for _ in range(rng.randint(1, 4))}
        expected = all(
            any((abs(literal) in true_variables) == (literal > 0) for literal in clause)
            for true_variables in steps
        )
        assert RunPremiseChecker(game, 9, ()).is_justified(frozenset(clause)) == expected


def test_refutation_is_rejected_with_another_plan_or_instance():
    valid = create_bounded_certificate(HanoiInstance(Game.of(3)), Deadline())
    for forged in (
        replace(valid, witnesses=[write_plan(SUBOPTIMAL_PLAN)]),
        replace(valid, witnesses=[write_plan(RecursivePlan(3)[:-1])]),
        replace(valid, witnesses=[]),
        replace(valid, instance=HanoiInstance(Game.of(3), only_plan=True)),
        replace(valid, instance=HanoiInstance(Game.of(3, 4, goal="CCC"))),
    ):
        with pytest.raises(CertificateError):
            check_certificate(forged)


def test_premise_that_forbids_a_legal_move_is_rejected():
    encoder = RunEncoder(Game.of(3))
    formula = encoder.encode_runs(7)
    formula.clauses.append(encoder.forbid_move(3, 2, 0, 2))
    forged = Certificate(
        HanoiInstance(encoder.game, 8),
        [write_plan(SUBOPTIMAL_PLAN)],
        build_refutation(formula, Deadline()),
    )
    with pytest.raises(CertificateError, match="does not follow from the rules"):
        check_certificate(forged)


def test_empty_clause_is_rejected_as_a_premise(tmp_path):
    path = Path(prove(Game.of(2), certify=tmp_path).certificate)
    record = json.loads(path.read_text()) | {"premises": ["1 0"], "steps": ["2 0 1 0"]}
    path.write_text(json.dumps(record))
    assert [result.status for result in check(path)] == ["error"]
