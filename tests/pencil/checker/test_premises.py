"""Every clause that the checker accepts holds in every solution, for each genre and lemma."""

from itertools import islice
from random import Random

import pytest
import rule_oracles as oracle
from clause_oracles import iter_all_clauses

from puzzleproof import Puzzle, check, prove
from puzzleproof.pencil.checker.premises import PremiseChecker
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.registry import genre_named, is_builtin, load_all_genres

GENRES = [genre for genre in load_all_genres() if is_builtin(genre)]
parametrize_genres = pytest.mark.parametrize("genre", GENRES, ids=lambda genre: genre.name)


def check_accepted_clauses(puzzle, clauses):
    """Assert that each accepted clause is sound, and return those that no rule states."""
    constraint_model = build_constraint_model(puzzle)
    checker = PremiseChecker(constraint_model, [], None)
    assignments = [
        constraint_model.variables.compute_assignment(answer)
        for answer in oracle.enumerate_solutions(puzzle)
    ]
    accepted = list(filter(checker.is_justified, map(frozenset, clauses)))
    assert not [
        sorted(clause) for clause in accepted if any(map(clause.isdisjoint, assignments))
    ], puzzle
    return [clause for clause in accepted if clause not in checker.rule_clauses]


def iter_random_clauses(puzzle, rng):
    variables = range(1, build_constraint_model(puzzle).variables.count + 1)
    yield from islice(iter_all_clauses(len(variables), 2), 300)
    for _ in range(300):
        polarity = rng.choice([1, -1])
        chosen = rng.sample(variables, min(len(variables), rng.randint(2, 6)))
        yield [variable * (polarity if rng.random() < 0.7 else -polarity) for variable in chosen]


@parametrize_genres
def test_no_false_clause_is_accepted_in_any_genre_or_with_a_rule_dropped(genre):
    rng = Random(genre.name)
    for seed in range(10):
        puzzle = oracle.make_random_puzzle(genre, seed)
        puzzle = puzzle.variant(drop=[rng.choice(genre.rules).name]) if seed % 2 else puzzle
        check_accepted_clauses(puzzle, iter_random_clauses(puzzle, rng))


def make_puzzle(kind, width, height, rule_names, clues=None):
    puzzle = Puzzle.from_clues(kind, width, height, clues or {})
    return puzzle.variant(
        rule_names, [rule.name for rule in genre_named(kind).rules if rule.name not in rule_names]
    )


@pytest.mark.parametrize(
    ("puzzle", "max_length"),
    [
        (make_puzzle("roomshade", 3, 3, ["count"], {0: 2}), 4),
        (make_puzzle("roomshade", 3, 3, ["count", "adjacency"], {0: 4}), 4),
        (make_puzzle("roomshade", 3, 3, ["connectivity"]), 5),
        (make_puzzle("roomshade", 4, 3, ["connectivity", "adjacency"]), 3),
        (make_puzzle("roomshade", 5, 1, ["connectivity", "adjacency"]), 5),
        (make_puzzle("aqre", 4, 2, ["shaded-connectivity", "count"], {0: 1}), 5),
        (make_puzzle("aqre", 5, 2, ["shaded-connectivity", "no-white-square"]), 4),
        (make_puzzle("cave", 3, 3, ["shaded-to-rim"]), 5),
        (make_puzzle("cave", 3, 3, ["shaded-to-rim", "connectivity"]), 4),
        (make_puzzle("yinyang", 3, 3, ["shaded-connectivity", "connectivity"]), 4),
        (make_puzzle("yinyang", 2, 4, ["shaded-connectivity", "connectivity"]), 4),
        (make_puzzle("yinyang", 5, 1, ["shaded-connectivity", "connectivity"]), 4),
        (make_puzzle("tapa", 3, 3, ["runs", "shaded-connectivity"], {1: (1, 2)}), 4),
        (make_puzzle("nurikabe", 3, 2, ["islands"], {0: 3}), 4),
        (make_puzzle("nurikabe", 3, 2, ["islands"], {0: -1}), 4),
        (make_puzzle("masyu", 4, 2, ["one-loop", "pearls"], {0: "b"}), 4),
        (make_puzzle("yajilin", 4, 2, ["one-loop", "fill"]), 4),
    ],
    ids=lambda value: (
        "+".join(rule.name for rule in value.rules) if isinstance(value, Puzzle) else ""
    ),
)
def test_every_accepted_short_clause_is_sound(puzzle, max_length):
    assert check_accepted_clauses(
        puzzle, iter_all_clauses(build_constraint_model(puzzle).variables.count, max_length)
    )


@parametrize_genres
def test_every_verdict_gets_a_certificate_that_checks(genre, tmp_path):
    verdicts = {}
    for seed in range(12):
        puzzle = oracle.make_random_puzzle(
            genre, seed, None if seed % 3 or genre.name == "sudoku" else (5, 4)
        )
        verdicts[prove(puzzle, certify=tmp_path).certificate] = prove(puzzle).verdict
    assert {result.certificate: result.verdict for result in check(tmp_path)} == verdicts
