"""No single lemma of the checker accepts a clause that a solution falsifies.

Each test also has a lower bound on how many clauses are accepted: fewer could reject a stored
certificate. `make mutants` runs this file for each mutant, so it must stay fast.
"""

from functools import cache
from itertools import combinations, product

import oracles
import pytest
from clause_oracles import (
    count_justified_clauses,
    enumerate_assignments,
    enumerate_models,
    iter_all_clauses,
)

from puzzleproof import CertificateError, Clauses, Connected, Count, Puzzle, Table
from puzzleproof.certificates.auxiliary import AuxiliaryDefinitions
from puzzleproof.certificates.cardinality import CardinalityChecker
from puzzleproof.certificates.connectivity import ConnectivityChecker
from puzzleproof.certificates.evidence import AuxiliaryVariable, Refutation
from puzzleproof.certificates.lrat import replay_refutation
from puzzleproof.constraints.graph import Graph
from puzzleproof.pencil.checker.planarity import PlanarityChecker
from puzzleproof.pencil.checker.premises import PremiseChecker
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas import slack

FOUR_VARIABLES, FIVE_VARIABLES = (1, 2, 3, 4), (1, 2, 3, 4, 5)


def collect_rule_clauses(constraints):
    families = [item.clauses for item in constraints if isinstance(item, Clauses)]
    return {frozenset(clause) for family in families for clause in family}


def test_the_cardinality_checker_is_sound():
    accepted_count = 0
    for constraints in [
        [Count((1, -2, 3), 1, 2)],
        [Count(FOUR_VARIABLES, 2, 2), Clauses([(-1, -2), (-2, -3), (3, 4)])],
        [Count(FOUR_VARIABLES, 0, 2), Clauses([(-1, -4)])],
        [Count(FOUR_VARIABLES, 1, 9), Count((2, 3), -1, 1), Clauses([(-1, -3)])],
        [Count((1, 2), 3, 3)],
        [Count(tuple(range(1, 14)), 0, 13)],
        [Count((1, 2, 3), 0, 1), Count((2, 3, 4), 1, 3), Clauses([(1,)])],
        [Count((1, 2, 3), 1, 2), Count((3, 4), 1, 1), Clauses([(1,), (3, -2)])],
        [Table((1, -3, 4), frozenset({0b001, 0b110, 0b011})), Table((2, 1), frozenset({1, 2}))],
    ]:
        checker = CardinalityChecker(constraints, collect_rule_clauses(constraints))
        solutions = enumerate_models(constraints, 4)
        accepted_count += count_justified_clauses(
            checker.implies_clause, iter_all_clauses(4), solutions
        )
        accepted_count += count_justified_clauses(
            checker.implies_clause_with_givens, iter_all_clauses(4), solutions
        )
    assert accepted_count >= 234


def test_the_connectivity_checker_is_sound():
    path = Graph(5, [(0, 1), (1, 2), (2, 3), (3, 4)], boundary=[0])
    all_nodes, some_nodes = (
        Connected(path, FIVE_VARIABLES),
        Connected(path, (1, -2, 3), nodes=(1, 2, 3)),
    )
    accepted_count = 0
    for constraints in [
        [all_nodes, Count(FIVE_VARIABLES, 0, 2)],
        [all_nodes, Count(FOUR_VARIABLES, 0, 1), Count((1, 2), 1, 2), Count((4, 5), 0, 2)],
        [all_nodes, Table((1, 2), frozenset({1, 3})), Table((4, 5), frozenset({0, 3}))],
        [some_nodes, Clauses([(4, 1), (4, 5, 3), (-4, -5, 3), (2, 3)])],
        [Connected(path, FOUR_VARIABLES, to_rim=True), Clauses([(5, 3, 4)])],
        [all_nodes, Clauses([()])],
        [Connected(path, FIVE_VARIABLES, at=2), Count(FIVE_VARIABLES, 1, 3, 2), Clauses([(3,)], 1)],
    ]:
        accepted_count += count_justified_clauses(
            ConnectivityChecker(constraints).implies_clause,
            iter_all_clauses(5),
            enumerate_models(constraints, 5),
        )
    assert accepted_count >= 569


def test_clauses_from_auxiliary_definitions_are_sound():
    auxiliaries = [
        AuxiliaryVariable(5, 1, (1, 2)),
        AuxiliaryVariable(6, 2, (3, -4)),
        AuxiliaryVariable(7, 1, (2, 3)),
    ]
    auxiliaries += [
        AuxiliaryVariable(8, 2, (1, 2, 3, -4)),
        AuxiliaryVariable(9, 3, (1, 2, 3, -4)),
        AuxiliaryVariable(10, 1, (5, -6)),
    ]
    accepted_count = 0
    for rules in ([], [Clauses([(1, -2), (2, -3)])], [Clauses([(-1, 2), (3, 4), (-4, -1)])]):
        solutions = list(map(set, enumerate_models(rules, 4)))
        for assignment, (variable, lower_bound, group) in product(solutions, auxiliaries):
            assignment.add(
                variable if len(assignment.intersection(group)) >= lower_bound else -variable
            )
        clauses = filter(None, iter_all_clauses(10, 3))
        accepted_count += count_justified_clauses(
            AuxiliaryDefinitions(auxiliaries, 4, collect_rule_clauses(rules)).implies_clause,
            clauses,
            solutions,
        )
    assert accepted_count >= 333


def test_only_a_rule_clause_lets_one_member_force_another():
    auxiliaries, accepted_count = (
        [AuxiliaryVariable(3 + lower_bound, lower_bound, (1, 2, 3)) for lower_bound in (1, 2, 3)],
        0,
    )
    ladders = [[(1, -2), (2, -3)], [(-1, 2), (-2, 3)], [(-2, -3), (1, -2)]]
    for clauses in ladders + [[clause] for clause in iter_all_clauses(3, 2) if len(clause) == 2]:
        solutions = list(map(set, enumerate_models([Clauses(clauses)], 3)))
        for assignment, (variable, lower_bound, group) in product(solutions, auxiliaries):
            assignment.add(
                variable if len(assignment.intersection(group)) >= lower_bound else -variable
            )
        definitions = AuxiliaryDefinitions(auxiliaries, 3, collect_rule_clauses([Clauses(clauses)]))
        accepted_count += count_justified_clauses(
            definitions.implies_clause, filter(None, iter_all_clauses(6, 2)), solutions
        )
    assert accepted_count >= 147


@pytest.mark.parametrize(
    ("auxiliaries", "expected_message"),
    [
        ([AuxiliaryVariable(5, 1, (1, 2)), AuxiliaryVariable(5, 2, (1, 2))], "two definitions"),
        ([AuxiliaryVariable(4, 1, (1, 2))], "two definitions"),
        ([AuxiliaryVariable(5, 1, (1, -5))], "itself"),
        ([AuxiliaryVariable(5, 1, (-6,)), AuxiliaryVariable(6, 1, (5,))], "later"),
        ([AuxiliaryVariable(6, 1, (5,))], "no definition"),
        ([AuxiliaryVariable(5, 2, (1, 1))], "repeats"),
        ([AuxiliaryVariable(5, 1, (0,))], "repeats"),
    ],
)
def test_an_auxiliary_variable_needs_one_well_founded_definition(auxiliaries, expected_message):
    with pytest.raises(CertificateError, match=expected_message):
        AuxiliaryDefinitions(auxiliaries, puzzle_variable_count=4)


def make_puzzle(width, height, rules):
    return Puzzle.from_clues("roomshade", width, height, {}).with_rules(rules)


def is_connected_to_boundary(width, height, shading):
    """Return whether the shaded cells are connected once a shaded frame surrounds the board."""
    rows = [shading[start : start + width] for start in range(0, len(shading), width)]
    framed = "#" * (width + 3) + "##".join(rows) + "#" * (width + 3)
    return is_shading_connected(width + 2, height + 2, framed)


def is_shading_connected(width, height, shading):
    return oracles.is_connected(width, height, shading.translate(str.maketrans("#.", ".#")))


RULE_PREDICATES = {
    "connectivity": oracles.is_connected,
    "shaded-connectivity": is_shading_connected,
    "shaded-to-rim": is_connected_to_boundary,
}


@cache
def enumerate_solutions(width, height, rules):
    if "adjacency" in rules:
        candidates = oracles.list_nonadjacent_shadings(width, height)
    else:
        candidates = map("".join, product("#.", repeat=width * height))
    predicates = [RULE_PREDICATES[rule] for rule in rules if rule != "adjacency"]
    return [
        {variable if symbol == "#" else -variable for variable, symbol in enumerate(shading, 1)}
        for shading in candidates
        if all(is_satisfied(width, height, shading) for is_satisfied in predicates)
    ]


def make_planarity_checker(width, height, rules):
    return PlanarityChecker(
        build_constraint_model(make_puzzle(width, height, rules)),
        AuxiliaryDefinitions([], width * height),
    )


NONADJACENT, BOTH_CONNECTED = ("adjacency", "connectivity"), ("connectivity", "shaded-connectivity")
TO_BOUNDARY = ("connectivity", "shaded-to-rim")
CYCLE_BOARDS = [
    (4, 3, NONADJACENT),
    (2, 3, NONADJACENT),
    (1, 4, NONADJACENT),
    (4, 1, NONADJACENT),
    (3, 2, NONADJACENT[:1]),
]
CYCLE_BOARDS += [(3, 2, NONADJACENT[1:]), (3, 5, NONADJACENT)]
CROSSING_BOARDS = [
    (3, 3, BOTH_CONNECTED),
    (2, 3, BOTH_CONNECTED),
    (4, 2, BOTH_CONNECTED),
    (5, 1, BOTH_CONNECTED),
    (1, 4, BOTH_CONNECTED),
]
CROSSING_BOARDS += [
    (3, 3, TO_BOUNDARY),
    (2, 3, TO_BOUNDARY),
    (3, 2, BOTH_CONNECTED[:1]),
    (3, 2, BOTH_CONNECTED[1:]),
]
SOLUTIONS = {case: enumerate_solutions(*case) for case in CYCLE_BOARDS + CROSSING_BOARDS}


def test_the_cycle_lemma_is_sound():
    accepted_count = cycle_count = 0
    for width, height, rules in CYCLE_BOARDS:
        shadings = oracles.list_nonadjacent_shadings(width, height)
        clauses = [
            frozenset(-variable for variable, symbol in enumerate(shading, 1) if symbol == "#")
            for shading in shadings
        ]
        clauses += iter_all_clauses(min(width * height, 6) + 1, 2)
        checker = make_planarity_checker(width, height, rules)
        cycle_count += count_justified_clauses(
            checker.implies_clause, clauses, SOLUTIONS[width, height, rules]
        )
        # A cycle with further shaded cells is left to the connectivity checker.
        is_justified = PremiseChecker(build_constraint_model(checker.puzzle), [], None).is_justified
        cell_clauses = [
            clause for clause in clauses if max(map(abs, clause), default=0) <= width * height
        ]
        accepted_count += count_justified_clauses(
            is_justified, cell_clauses, SOLUTIONS[width, height, rules]
        )
    assert cycle_count >= 215
    assert accepted_count >= 604


def test_interior_vertices_have_distinct_indices():
    assert len(set().union(*make_planarity_checker(4, 7, NONADJACENT).cell_vertices)) == 3 * 6 + 1


def test_the_crossing_lemma_is_sound():
    accepted_count = 0
    for width, height, rules in CROSSING_BOARDS:
        clauses = [
            frozenset(-cell if cell in pair else cell for cell in variables)
            for variables in combinations(range(1, width * height + 1), 4)
            for pair in combinations(variables, 2)
        ]
        implies_clause = make_planarity_checker(width, height, rules).implies_clause
        accepted_count += count_justified_clauses(
            implies_clause, [*clauses, *iter_all_clauses(4)], SOLUTIONS[width, height, rules]
        )
    assert accepted_count >= 338


def compute_slack(puzzle, terms, bound_deficit=0, polarity=1):
    """Return the checker's slack bound for `terms`, each of which is a tuple of cells."""
    auxiliaries = [
        AuxiliaryVariable(variable, len(cells) - bound_deficit, tuple(-cell - 1 for cell in cells))
        for variable, cells in enumerate(terms, puzzle.size + 1)
    ]
    checker = PlanarityChecker(
        build_constraint_model(puzzle), AuxiliaryDefinitions(auxiliaries, puzzle.size)
    )
    return checker.compute_slack_bound(
        frozenset(polarity * auxiliary.variable for auxiliary in auxiliaries)
    )


def build_terms(puzzle, rooms=None):
    return [term.cells for term in slack.build_lemma(puzzle, rooms or puzzle.numbered).terms]


@pytest.mark.parametrize(("clue", "middle_slack"), [(0, 9), (1, 5), (2, 2)])
def test_the_slack_bound_matches_eulers_formula(clue, middle_slack):
    puzzle = Puzzle.from_labels(4, "aaaabccdbccdeeee", {0: 2, 5: clue})
    top, middle = puzzle.numbered
    assert compute_slack(puzzle, build_terms(puzzle, [middle])) == middle_slack
    assert compute_slack(puzzle, build_terms(puzzle, [top])) == 1
    assert compute_slack(puzzle, build_terms(puzzle)) == 7 - 3 * clue


def test_slack_needs_its_rules_and_exactly_its_terms():
    puzzle = Puzzle.from_labels(3, "aaaaaabbb", {0: 2})
    *terms, last = all_terms = build_terms(puzzle)
    assert compute_slack(puzzle, all_terms) == 2
    partial_room = build_terms(Puzzle.from_labels(3, "aaabbbbbb", {0: 2}))
    nonadjacent_pairs = [term for term in terms if term != (0, 3)] + [(0, 5), (2, 3)]
    three_cell_term = [term for term in all_terms if term not in ((0, 1), (2,))] + [(0, 1, 2)]
    for forged in (
        terms,
        all_terms[1:],
        [*all_terms, last],
        [*all_terms, (6,)],
        partial_room,
        nonadjacent_pairs,
        three_cell_term,
        [],
    ):
        assert compute_slack(puzzle, forged) is None
    assert (
        compute_slack(puzzle, all_terms, bound_deficit=1)
        is compute_slack(puzzle, all_terms, polarity=-1)
        is None
    )
    assert compute_slack(puzzle, [*all_terms, ()]) is None
    for rule in ("count", *NONADJACENT):
        assert compute_slack(puzzle.variant(drop=[rule]), all_terms) is None
    one_column = Puzzle.from_labels(1, "aa", {0: 1})
    assert compute_slack(one_column, [(0, 1), (0, 1), (0,), (1,)]) is None


def test_an_auxiliary_unit_clause_follows_from_a_count_or_a_slack_bound():
    puzzle = Puzzle.from_labels(2, "aaaa", {0: 1})
    terms = [tuple(-cell - 1 for cell in cells) for cells in build_terms(puzzle)]
    auxiliaries = [
        AuxiliaryVariable(variable, len(term), term) for variable, term in enumerate(terms, 5)
    ]
    groups = [FOUR_VARIABLES, (1, 2), tuple(range(5, 10))]
    auxiliaries += [
        AuxiliaryVariable(variable, *pair)
        for variable, pair in enumerate(product(range(4), groups), 10)
    ]
    solutions = [
        {*assignment}
        for assignment in enumerate_assignments(4)
        if len(assignment & {*FOUR_VARIABLES}) == 1
    ]
    for assignment, (variable, lower_bound, group) in product(solutions, auxiliaries):
        assignment.add(
            variable if len(assignment.intersection(group)) >= lower_bound else -variable
        )
    clauses = [*iter_all_clauses(22, 1), frozenset({-4, 10}), frozenset({-5, -4})]
    assert (
        count_justified_clauses(
            PremiseChecker(build_constraint_model(puzzle), auxiliaries, None).is_justified,
            clauses,
            solutions,
        )
        >= 10
    )


def test_only_the_known_solution_may_be_blocked():
    puzzle = Puzzle.from_labels(2, "aaaa", {0: 1})
    other_solutions = [
        assignment
        for assignment in enumerate_assignments(4)
        if len(assignment & {*FOUR_VARIABLES}) == 1 and 1 not in assignment
    ]
    checker = PremiseChecker(build_constraint_model(puzzle), [], "#...")
    assert count_justified_clauses(checker.is_justified, iter_all_clauses(4), other_solutions) >= 35


@pytest.mark.parametrize(
    ("step", "is_valid"),
    [
        ("9 2 0 1 2 0", True),
        ("9 2 0 1 0", False),
        ("9 -2 0 1 2 0", False),
        ("9 1 0 1 2 0", False),
        ("9 1 0 3 1 0", False),
        ("9 2 0 1 7 2 0", False),
        ("9 2 0 1 2", False),
        ("1 2 0 1 2 0", False),
        ("9 2 -0 0 1 2 0", False),
        ("", False),
    ],
)
def test_a_step_must_propagate_to_a_conflict(step, is_valid):
    premises = ["1 1 2 0", "2 -1 2 0", "3 1 3 4 0"]
    with pytest.raises(CertificateError, match="stops before" if is_valid else "hints|malformed"):
        replay_refutation(Refutation(premises, [step]), bool)
    with pytest.raises(CertificateError, match="premise 1"):
        replay_refutation(Refutation(["1 1 0 2 0"], [step]), bool)
