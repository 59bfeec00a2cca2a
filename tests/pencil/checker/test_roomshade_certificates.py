from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

import oracles
import pytest
from hypothesis import assume, given, settings, strategies as st
from samples import (
    AMBIGUOUS,
    DATA,
    INSTANCES,
    SOLUTION,
    UNIQUE,
    load_instance,
    load_puzzle,
    make_single_room_puzzle,
)

from puzzleproof import CertificateError, Formula, InputError, PuzzleInstance, prove
from puzzleproof.certificates.auxiliary import AuxiliaryDefinitions
from puzzleproof.certificates.evidence import AuxiliaryVariable, Certificate, Refutation
from puzzleproof.core.deadline import Deadline
from puzzleproof.encodings import roomshade_cnf
from puzzleproof.formats.certificate import check_certificate
from puzzleproof.pencil.checker.premises import PremiseChecker
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas import diagonals, patterns, slack
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.solving.certification import create_certificate
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.refutation import build_refutation
from puzzleproof.solvers.settings import Settings
from puzzleproof.suite.strategies import boards

PATTERN_ENCODING = Encoding(cardinality="patterns")


def build_blocking_clause(shading):
    return [-cell if symbol == "#" else cell for cell, symbol in enumerate(shading, 1)]


def certify_puzzle(puzzle):
    return create_certificate(PuzzleInstance(puzzle), Settings(), Deadline())[0]


@pytest.fixture(scope="module")
def genuine():
    certificate = certify_puzzle(load_puzzle(INSTANCES / "roomshade/large/large-10.toml"))
    assert check_certificate(certificate).proved
    return certificate


def replace_refutation_fields(certificate, **changes):
    return replace(certificate, refutation=replace(certificate.refutation, **changes))


@given(boards(max_side=5, max_cells=20))
def test_every_verdict_gets_a_certificate_that_checks(puzzle):
    count = len(oracles.enumerate_solutions(puzzle))
    assert (
        check_certificate(certify_puzzle(puzzle)).verdict
        == ("none", "unique", "multiple")[min(count, 2)]
    )


@settings(max_examples=60)
@given(boards(max_side=5, max_cells=15))
def test_no_short_clause_is_justified_unless_every_solution_satisfies_it(puzzle):
    checker = PremiseChecker(build_constraint_model(puzzle), [], None)
    solutions = oracles.enumerate_solutions(puzzle)
    cells = range(1, puzzle.size + 1)
    for chosen in (*combinations(cells, size) for size in range(1, 5)):
        for clause in (chosen, [-cell for cell in chosen], [-chosen[0], *chosen[1:]]):
            if checker.is_justified(frozenset(clause)):
                assert all(oracles.is_clause_satisfied(clause, solution) for solution in solutions)


@given(boards(max_cells=12), st.data())
def test_an_ambiguous_puzzle_with_its_other_solutions_hidden_never_checks(puzzle, data):
    solutions = oracles.enumerate_solutions(puzzle)
    assume(2 <= len(solutions) <= 40)
    kept, formula = (
        data.draw(st.sampled_from(solutions)),
        roomshade_cnf.encode(puzzle, PATTERN_ENCODING),
    )
    formula.clauses += [
        build_blocking_clause(shading)
        for shading in oracles.list_nonadjacent_shadings(puzzle.width, puzzle.height)
        if shading not in solutions
    ]
    for other in solutions:
        clause = build_blocking_clause(other)
        dropped = data.draw(st.sets(st.sampled_from(clause), max_size=0 if other == kept else 99))
        formula.clauses.append([literal for literal in clause if literal not in dropped] or clause)
    forged = Certificate(PuzzleInstance(puzzle), [kept], build_refutation(formula, Deadline()))
    with pytest.raises(CertificateError, match="does not follow from the rules"):
        check_certificate(forged)


def test_a_blocking_clause_that_hides_a_second_solution_is_rejected():
    formula = roomshade_cnf.encode(load_puzzle(AMBIGUOUS))
    formula.clauses.append(
        [literal for literal in build_blocking_clause(SOLUTION) if abs(literal) > 8]
    )
    with pytest.raises(CertificateError, match="does not follow"):
        check_certificate(
            Certificate(load_instance(AMBIGUOUS), [SOLUTION], build_refutation(formula, Deadline()))
        )


def test_each_changed_clue_or_wall_that_changes_the_verdict_is_rejected(genuine):
    puzzle, edits = genuine.instance.puzzle, []
    for index, clue in enumerate(puzzle.clues):
        edits += [puzzle.with_clues({index: other}) for other in (None, 0, 1, 2) if other != clue]
    for cell in range(puzzle.size - puzzle.width):
        below = bytearray(puzzle.wall_below)
        below[cell] ^= 1
        with suppress(InputError):
            edits.append(
                puzzle.from_walls(puzzle.width, puzzle.wall_right, bytes(below), puzzle.clue_cells)
            )
    changed = [
        edit for edit in edits if not prove(PuzzleInstance(edit, answer=genuine.witnesses[0]))
    ]
    assert len(changed) > 40
    for edit in changed:
        with pytest.raises(CertificateError):
            check_certificate(replace(genuine, instance=PuzzleInstance(edit)))


@pytest.mark.parametrize(
    "forge",
    [
        lambda certificate: replace(
            certificate, witnesses=[certificate.witnesses[0].replace("#", ".", 1)]
        ),
        lambda certificate: replace(certificate, witnesses=[]),
        lambda certificate: replace(certificate, witnesses=certificate.witnesses * 2),
        lambda certificate: replace(
            certificate, refutation=certify_puzzle(load_puzzle(UNIQUE)).refutation
        ),
        lambda certificate: replace(certificate, refutation=Refutation()),
        lambda certificate: replace_refutation_fields(
            certificate, steps=certificate.refutation.steps[:-1]
        ),
        lambda certificate: replace_refutation_fields(
            certificate, steps=certificate.refutation.steps[::-1]
        ),
        lambda certificate: replace_refutation_fields(
            certificate,
            steps=[*certificate.refutation.steps[:-1], certificate.refutation.steps[-1][:-2]],
        ),
        lambda certificate: replace_refutation_fields(certificate, steps=["9999999 0 0"]),
        lambda certificate: replace_refutation_fields(
            certificate, premises=[*certificate.refutation.premises, "9999999 -1 -9 -20 0"]
        ),
        lambda certificate: replace_refutation_fields(
            certificate, premises=["1 0"], steps=["2 0 1 0"]
        ),
        lambda certificate: replace_refutation_fields(
            certificate, premises=["1 -0 0"], steps=["2 0 1 0"]
        ),
        lambda certificate: replace_refutation_fields(
            certificate, premises=["1 99 0", "2 -99 0"], steps=["3 0 1 2 0"]
        ),
    ],
    ids=[
        "solution",
        "no-solution",
        "twice",
        "other-puzzle",
        "empty",
        "cut-off",
        "reordered",
        "cut-line",
        "no-hints",
        "false-cut",
        "empty-premise",
        "zero",
        "free-variable",
    ],
)
def test_a_forgery_is_rejected(genuine, forge):
    with pytest.raises(CertificateError):
        check_certificate(forge(genuine))


@pytest.mark.parametrize("field_name", ["premises", "steps"])
def test_dropping_any_line_is_rejected(genuine, field_name):
    lines = getattr(genuine.refutation, field_name)
    for index in range(0, len(lines), 3):
        with pytest.raises(CertificateError):
            check_certificate(
                replace_refutation_fields(
                    genuine, **{field_name: lines[:index] + lines[index + 1 :]}
                )
            )


@settings(max_examples=100)
@given(st.data())
def test_a_clause_that_follows_from_the_definitions_holds_in_every_assignment(data):
    auxiliaries = []
    for variable in range(4, 8):
        literals = st.integers(1, variable - 1).flatmap(
            lambda member: st.sampled_from([member, member, -member])
        )
        group = tuple(data.draw(st.sets(literals, max_size=3)))
        auxiliaries.append(AuxiliaryVariable(variable, data.draw(st.integers(-1, 4)), group))
    definitions, assignments = AuxiliaryDefinitions(auxiliaries, puzzle_variable_count=3), []
    for values in product((-1, 1), (-2, 2), (-3, 3)):
        assignment = set(values)
        for variable, lower_bound, group in auxiliaries:
            assignment.add(
                variable if len(assignment.intersection(group)) >= lower_bound else -variable
            )
        assignments.append(assignment)
    literals = [literal for literal in range(-7, 8) if literal]
    for clause in (*map(frozenset, combinations(literals, size)) for size in (1, 2, 3)):
        assert not definitions.implies_clause(clause) or all(
            clause & assignment for assignment in assignments
        )


def is_slack_bound_accepted(puzzle, lemma):
    formula = Formula(puzzle.size)
    slack.add_lemma(formula, lemma)
    checker = PremiseChecker(
        build_constraint_model(puzzle),
        [AuxiliaryVariable(*definition) for definition in formula.auxiliary_definitions],
        None,
    )
    return all(checker.is_justified(frozenset(clause)) for clause in formula.clauses)


@given(boards(max_side=7, max_cells=49), st.data())
def test_a_slack_bound_is_accepted_and_one_too_tight_is_not(puzzle, data):
    assume(puzzle.numbered and min(puzzle.width, puzzle.height) > 1)
    rooms = data.draw(st.lists(st.sampled_from(puzzle.numbered), min_size=1, unique=True))
    lemma = slack.build_lemma(puzzle, rooms)
    assert is_slack_bound_accepted(puzzle, lemma)
    if 0 <= lemma.slack <= len(lemma.terms):
        assert not is_slack_bound_accepted(puzzle, lemma._replace(slack=lemma.slack - 1))


def test_a_slack_lemma_with_other_terms_is_rejected():
    puzzle = make_single_room_puzzle(6, 6, 11)
    lemma = slack.build_lemma(puzzle, puzzle.numbered)
    *terms, last = lemma.terms
    for forged in (terms, lemma.terms[1:], [*terms, last._replace(cells=(29, 17))]):
        assert not is_slack_bound_accepted(
            puzzle, lemma._replace(terms=forged, slack=len(forged) - 33)
        )


def append_returned_clauses(function, extra_clauses):
    return lambda *arguments: [*function(*arguments), *extra_clauses]


def append_formula_clauses(method, extra_clauses):
    return lambda encoder, *arguments: (
        method(encoder, *arguments),
        encoder.formula.clauses.extend(extra_clauses),
    )


@pytest.mark.parametrize(
    ("owner", "name", "inject_bug", "extra_clauses"),
    [
        (
            patterns,
            "build_pattern_clauses",
            append_returned_clauses,
            [(-3,), (-4,), (-1,), (-7,), (-8,)],
        ),
        (
            diagonals,
            "build_short_cycle_cuts",
            append_returned_clauses,
            [(-11, -15, -cell) for cell in (1, 3, 4, 7, 8)],
        ),
        (PuzzleCnfEncoder, "_encode_clauses", append_formula_clauses, [(2,), (-2, -4), (-2, -7)]),
    ],
    ids=["count", "connected", "clauses"],
)
def test_a_bug_in_the_encoder_of_each_constraint_type_is_detected(
    owner, name, inject_bug, extra_clauses, monkeypatch, tmp_path
):
    monkeypatch.setattr(owner, name, inject_bug(getattr(owner, name), extra_clauses))
    assert prove(
        load_puzzle(AMBIGUOUS)
    ).proved  # Without a certificate, the bug gives a false proof.
    result = prove(load_puzzle(AMBIGUOUS), certify=tmp_path)
    assert (result.exit_status, list(tmp_path.iterdir())) == (4, [])


def test_a_room_that_needs_the_slack_lemma_certifies():
    certificate = certify_puzzle(load_puzzle(DATA / "formats/big_clue.url"))
    assert check_certificate(certificate).proved
    assert certificate.refutation.auxiliary_variables
