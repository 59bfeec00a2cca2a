"""The checker justifies no clause that a solution falsifies.

Random clauses rarely come close to a valid premise. These tests mutate the premises that the
encoder generates, and judge each mutant by the solutions of the naive oracle.
"""

from itertools import combinations, zip_longest
from random import Random

import pytest
import rule_oracles as oracle

from puzzleproof import Puzzle
from puzzleproof.certificates.evidence import AuxiliaryVariable
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.checker.premises import PremiseChecker
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas import slack
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.registry import is_builtin, load_all_genres
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.cut_search import LazyCutSolver
from puzzleproof.solvers.refutation import PROOF_SOLVER

BUILTIN_GENRES = [genre for genre in load_all_genres() if is_builtin(genre)]
PREMISES_PER_PUZZLE = 60


def build_models(puzzle, auxiliaries):
    """Return the assignment of each oracle solution, extended to `auxiliaries`."""
    variables = build_constraint_model(puzzle).variables
    models = [
        set(variables.compute_assignment(solution))
        for solution in oracle.enumerate_solutions(puzzle)
    ]
    for model in models:
        for variable, lower_bound, group in sorted(auxiliaries):
            model.add(variable if len(model.intersection(group)) >= lower_bound else -variable)
    return models


def assert_sound(puzzle, auxiliaries, clauses, known_solution=None):
    """Return the number of `clauses` that a solution other than `known_solution` falsifies."""
    checker = PremiseChecker(build_constraint_model(puzzle), auxiliaries, known_solution)
    models = [
        model
        for solution, model in zip(
            oracle.enumerate_solutions(puzzle), build_models(puzzle, auxiliaries), strict=True
        )
        if solution != known_solution
    ]
    false_clauses = [clause for clause in set(clauses) if any(map(clause.isdisjoint, models))]
    assert not [sorted(clause) for clause in false_clauses if checker.is_justified(clause)], puzzle
    return len(false_clauses)


def encode_with_cuts(puzzle):
    """Return the formula after a full search: constraints, lemmas, cuts and blocking clauses."""
    encoder = PuzzleCnfEncoder(build_constraint_model(puzzle), Encoding(solver=PROOF_SOLVER))
    encoder.strengthen_encoding()
    with LazyCutSolver(encoder, Deadline()) as search:
        for _ in search.iter_models():
            pass
    return encoder.formula


def iter_clause_mutants(clause, width, variable_count, rng):
    """Yield `clause` and its mutants. Shifts by 1 and `width` ± 1 cross the ends of rows."""

    def shift_literal(literal, offset):
        variable = (abs(literal) - 1 + offset) % variable_count + 1
        return variable if literal > 0 else -variable

    offsets = [
        direction * size for direction in (1, -1) for size in (1, width - 1, width, width + 1)
    ]
    yield clause
    yield frozenset(-literal for literal in clause)
    for offset in offsets:
        yield frozenset(shift_literal(literal, offset) for literal in clause)
    for literal in rng.sample(sorted(clause), min(len(clause), 4)):
        remainder = clause - {literal}
        yield remainder
        yield remainder | {-literal}
        yield from (remainder | {shift_literal(literal, offset)} for offset in offsets)


def check_mutated_premises(puzzle, rng):
    """Return the number of false mutants, none of which may be justified."""
    formula = encode_with_cuts(puzzle)
    auxiliaries = [AuxiliaryVariable(*auxiliary) for auxiliary in formula.auxiliary_definitions]
    rule_clauses = PremiseChecker(build_constraint_model(puzzle), auxiliaries, None).rule_clauses
    premises = list(dict.fromkeys(map(frozenset, formula.clauses)))
    rng.shuffle(premises)
    # Derived premises come first, with the lengths interleaved, so that rare cuts are sampled.
    premises = (
        interleave_by_length([premise for premise in premises if premise not in rule_clauses])
        + premises
    )
    mutants = [
        mutant
        for premise in premises[:PREMISES_PER_PUZZLE]
        for mutant in iter_clause_mutants(premise, puzzle.width, formula.variables, rng)
    ]
    return assert_sound(
        puzzle, auxiliaries, mutants, rng.choice([None, *oracle.enumerate_solutions(puzzle)[:1]])
    )


def interleave_by_length(clauses):
    buckets = {}
    for clause in clauses:
        buckets.setdefault(len(clause), []).append(clause)
    return [
        clause for group in zip_longest(*buckets.values()) for clause in group if clause is not None
    ]


@pytest.mark.parametrize("genre", BUILTIN_GENRES, ids=lambda genre: genre.name)
def test_no_false_mutant_of_a_premise_is_justified(genre):
    rng = Random(genre.name)
    puzzles = [oracle.make_random_puzzle(genre, seed) for seed in range(12)]
    puzzles += [puzzle.variant(drop=[rng.choice(genre.rules).name]) for puzzle in puzzles[:4]]
    solvable = [puzzle for puzzle in puzzles if oracle.enumerate_solutions(puzzle)]
    assert sum(check_mutated_premises(puzzle, rng) for puzzle in solvable) > 0


@pytest.mark.parametrize(
    ("kind", "width", "height", "clues"),
    [
        ("roomshade", 4, 3, {0: 4}),
        ("roomshade", 3, 4, {0: 3}),
        ("roomshade", 2, 6, {0: 3}),
        ("hitori", 4, 3, {}),
        ("kurodoko", 3, 4, {4: 3}),
        ("cave", 4, 3, {3: 3}),
        ("yinyang", 4, 3, {}),
        ("nurikabe", 4, 3, {3: 3, 8: -1}),
        ("tapa", 4, 3, {4: (3,)}),
        ("masyu", 4, 3, {}),
    ],
)
def test_no_false_mutant_of_a_lemma_or_cut_is_justified(kind, width, height, clues):
    puzzle = Puzzle.from_clues(kind, width, height, clues)
    assert check_mutated_premises(puzzle, Random(kind)) > 0


def iter_slack_term_mutants(terms):
    """Yield `terms`, and its mutants with one term removed, one split, or two merged."""
    yield terms
    for index, term in enumerate(terms):
        others = terms[:index] + terms[index + 1 :]
        yield others
        yield [*others, term[:1], term[1:]] if term[1:] else [*terms, term]
    for first, second in combinations(range(len(terms)), 2):
        others = [term for index, term in enumerate(terms) if index not in (first, second)]
        yield [*others, tuple(sorted({*terms[first], *terms[second]}))]


def check_slack_bounds(puzzle, terms):
    """Try the premise "fewer than k of `terms` are all white" for each k."""
    auxiliaries = [
        AuxiliaryVariable(variable, len(cells), tuple(-cell - 1 for cell in cells))
        for variable, cells in enumerate(terms, puzzle.size + 1)
    ]
    group = tuple(auxiliary.variable for auxiliary in auxiliaries)
    counters = [
        AuxiliaryVariable(puzzle.size + len(group) + 1 + lower_bound, lower_bound, group)
        for lower_bound in range(len(group) + 1)
    ]
    clauses = [frozenset({-counter.variable}) for counter in counters]
    return assert_sound(puzzle, auxiliaries + counters, clauses)


@pytest.mark.parametrize(
    ("width", "labels"),
    [
        (2, "aaaa"),
        (2, "baab"),
        (2, "baabbb"),
        (3, "bbaabb"),
        (3, "aaaaaaaaa"),
        (3, "abaabaaaa"),
        (3, "bbaabbbbb"),
        (3, "aaabbbccc"),
        (4, "abbaabba"),
    ],
)
def test_no_false_slack_bound_is_justified(width, labels):
    """The rooms labelled `a` include cells that are consecutive only across the end of a row."""
    board = Puzzle.from_labels(width, labels, {}).variant(drop=["span"])
    room_indices = [index for index, room in enumerate(board.rooms) if labels[room[0]] == "a"]
    clue_lists = {
        tuple(sum(solution[cell] == "#" for cell in board.rooms[index]) for index in room_indices)
        for solution in oracle.enumerate_solutions(board)
    }
    false_bound_count = 0
    for clues in sorted(clue_lists):
        puzzle = board.with_clues(dict(zip(room_indices, clues, strict=True)))
        terms = [term.cells for term in slack.build_lemma(puzzle, puzzle.numbered).terms]
        for mutant in iter_slack_term_mutants(terms):
            false_bound_count += check_slack_bounds(puzzle, mutant)
    assert false_bound_count > 0
