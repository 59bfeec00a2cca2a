"""Rules, alone and together, have exactly the solutions that the naive oracles enumerate."""

from functools import cache
from itertools import product
from random import Random

import pytest
import rule_oracles as oracle

from puzzleproof import BLANK_CLUE, Encoding, Puzzle, list_solutions, violations
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.registry import is_builtin, load_all_genres

GENRES = [genre for genre in load_all_genres() if is_builtin(genre)]
GENRE_RULE_PAIRS = [
    (genre, rule)
    for genre in GENRES
    for rule in (*genre.rules, *genre.flags.values(), *genre.optional_rules)
    if rule
]
RULES = {rule.name: rule for _, rule in GENRE_RULE_PAIRS}
GENRE_BY_RULE = {rule.name: genre for genre, rule in reversed(GENRE_RULE_PAIRS)}
parametrize_genres = pytest.mark.parametrize("genre", GENRES, ids=lambda genre: genre.name)


@cache  # Tiny random boards repeat.
def assert_matches_oracle(puzzle, engines=("cnf", "smt"), smt_solution_limit=70, **options):
    expected = oracle.enumerate_solutions(puzzle)
    for engine in engines:
        # Z3 enumerates only about a thousand solutions per second.
        if engine == "cnf" or len(expected) < smt_solution_limit:
            actual = sorted(list_solutions(puzzle, 10_000, engine=engine, **options))
            assert actual == expected, puzzle
    return expected


def test_each_rule_has_one_name_and_an_oracle():
    rule_ids = {id(rule) for genre in GENRES for rule in genre.rules} | set(map(id, RULES.values()))
    assert len(rule_ids) == len(RULES)
    assert RULES.keys() == oracle.RULE_PREDICATES.keys()


@pytest.mark.parametrize("name", RULES)
def test_each_rule_alone_matches_its_oracle(name):
    was_satisfied, was_violated = False, False
    for seed in range(100):
        puzzle = oracle.make_random_puzzle(GENRE_BY_RULE[name], seed).with_rules([name])
        answers = oracle.list_candidate_answers(puzzle)
        solutions = assert_matches_oracle(puzzle)
        if len(solutions) > 70:
            solution = solutions[seed % len(solutions)]
            given = "".join(symbol if index % 2 else "?" for index, symbol in enumerate(solution))
            assert_matches_oracle(puzzle.variant(given=given), ("smt",))
        for answer in answers[seed % 7 :: 7]:
            assert any(violations(puzzle, answer)) != (answer in solutions), (puzzle, answer)
        was_satisfied |= bool(solutions)
        was_violated |= len(solutions) < len(answers)
        if seed >= 3 and was_satisfied and was_violated:
            return
    pytest.fail("the boards never both satisfied and violated the rule")


@parametrize_genres
def test_each_genre_matches_the_oracles(genre):
    # A board with many solutions has few clues, so Z3 gets only a few such boards.
    boards = [
        (oracle.make_random_puzzle(genre, seed), 70 if seed < 5 else 12) for seed in range(25)
    ]
    assert sum(
        [bool(assert_matches_oracle(puzzle, smt_solution_limit=limit)) for puzzle, limit in boards]
    )


@parametrize_genres
def test_random_rule_sets_match_the_oracles(genre):
    rng = Random(genre.name)
    applicable_names = [name for name, rule in RULES.items() if rule.needs <= genre.features]
    for seed in range(8):
        names = {rule.name for rule in genre.rules if rng.random() < 0.7} | {
            rng.choice(applicable_names)
        }
        assert_matches_oracle(oracle.make_random_puzzle(genre, seed).with_rules(sorted(names)))


@pytest.mark.parametrize(
    "encoding",
    [
        Encoding("ranks", "totalizer"),
        Encoding("elimination", "seqcounter"),
        Encoding(solver="cadical195"),
    ],
    ids=str,
)
@parametrize_genres
def test_non_default_encodings_match_the_oracles(genre, encoding):
    for seed in range(5):
        assert_matches_oracle(oracle.make_random_puzzle(genre, seed), ("cnf",), encoding=encoding)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("masyu", (3, 3)),
        ("lits", (4, 3)),
        ("nurikabe", (4, 3)),
        ("cave", (4, 3)),
        ("yinyang", (4, 3)),
    ],
)
def test_boards_large_enough_for_a_disconnected_region_match_the_oracles(name, size):
    genre = next(genre for genre in GENRES if genre.name == name)
    assert sum(
        [
            len(assert_matches_oracle(oracle.make_random_puzzle(genre, seed, size), ("cnf",)))
            for seed in range(6)
        ]
    )


@pytest.mark.parametrize(
    ("side", "box_height", "box_width"), [(4, 2, 2), (6, 2, 3), (9, 3, 3), (16, 4, 4), (25, 5, 5)]
)
def test_sudoku_boxes_have_the_standard_shape_at_every_size(side, box_height, box_width):
    """Brute force reaches only 4x4, so the constraints are compared with the expected boxes."""
    puzzle = Puzzle.from_clues("sudoku", side, side, {}).with_rules(["boxes"])
    (rule,), layout = puzzle.rules, puzzle.variable_layout
    actual_boxes = {
        frozenset(divmod(layout.get_literal_cells(literal)[0], side) for literal in count.literals)
        for count in rule.constraints(puzzle, Variables(layout))
    }
    assert actual_boxes == {
        frozenset(product(range(top, top + box_height), range(left, left + box_width)))
        for top, left in product(range(0, side, box_height), range(0, side, box_width))
    }


def test_a_nurikabe_island_of_unknown_size_can_be_longer_than_width_plus_height():
    """The other clues force a detour, so the island's far end is 20 steps from its `?`."""
    rows = [
        "?........",
        "########.",
        "1#1#1#1#.",
        "########.",
        ".........",
    ]
    cells = "".join(rows)
    clue_values = {"?": BLANK_CLUE, "1": 1}
    clues = {
        cell: clue_values[symbol] for cell, symbol in enumerate(cells) if symbol in clue_values
    }
    puzzle = Puzzle.from_clues("nurikabe", len(rows[0]), len(rows), clues)
    answer = cells.replace("?", ".").replace("1", ".")
    assert oracle.is_solution(puzzle, answer)
    assert not list(violations(puzzle, answer))
    assert list_solutions(puzzle.variant(given=answer), engine="both") == [answer]
