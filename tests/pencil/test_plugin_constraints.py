"""Every engine either solves a plugin's unusual constraints correctly, or rejects them."""

from itertools import combinations, count
from math import inf
from random import Random

import pytest
from clause_oracles import enumerate_assignments, is_constraint_satisfied

import puzzleproof as pp
from puzzleproof import Clauses, Connected, Count, Table
from puzzleproof.constraints.graph import Graph
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.model.genre import cache_per_layout
from puzzleproof.pencil.registry import set_plugin_genres

GENRE_NAMES = (f"custom-{number}" for number in count())
ENCODINGS = [pp.Encoding(), pp.Encoding("ranks", "totalizer"), pp.Encoding("elimination")]


@pytest.fixture(autouse=True)
def unregister_plugins():
    yield
    set_plugin_genres([])


def make_plugin_puzzle(rule_function, width=3, height=2, builtin_rules=(), marks=pp.SHADING):
    rules = [*pp.shared_rules(*builtin_rules), pp.rule("custom", "A custom rule.")(rule_function)]
    pp.register(pp.Genre(name := next(GENRE_NAMES), rules, marks=marks))
    return pp.Puzzle.from_clues(name, width, height, {})


def assert_solutions(puzzle, expected, certificate_directory):
    for options in [{"engine": "smt"}, *[{"encoding": encoding} for encoding in ENCODINGS]]:
        assert sorted(pp.list_solutions(puzzle, 999, **options)) == sorted(expected), options
    verdict = ("none", "unique", "multiple")[min(len(expected), 2)]
    assert pp.prove(puzzle, certify=certificate_directory).verdict == verdict


def enumerate_solutions(puzzle):
    constraint_model, layout = build_constraint_model(puzzle), puzzle.variable_layout
    solutions = []
    for answer in dict.fromkeys(
        map(layout.format_answer, enumerate_assignments(layout.variable_count))
    ):
        assignment = constraint_model.variables.compute_assignment(answer)
        if all(
            is_constraint_satisfied(constraint, assignment)
            for constraint in constraint_model.constraints
        ):
            solutions.append(answer)
    return solutions


def make_random_constraints(rng, variables):
    def sample_literals(max_count):
        chosen = rng.sample(pool, rng.randint(0, min(max_count, len(pool))))
        return [rng.choice([variable, variable, -variable]) for variable in chosen]

    layout = variables.sheet
    pool = list(range(1, layout.variable_count + 1))
    variables.all_of(sample_literals(2) + sample_literals(2))
    prefixes = variables.define_prefix_conjunctions(sample_literals(3))
    if layout.shaded:
        cells = sorted({1, *rng.sample(range(layout.position_count), 3)})
        variables.joined(1, rng.choice([layout.shaded, layout.white]), cells)
    pool = list(range(1, variables.count + 1))
    edges = [(rng.randrange(6), rng.randrange(6)) for _ in range(rng.randint(3, 9))]
    graph, literals = Graph(6, edges, rng.choices(range(6), k=2)), sample_literals(6)
    constraints = [
        Clauses([sample_literals(3) + sample_literals(2) for _ in range(rng.randint(0, 3))]),
        Count(sample_literals(9), rng.randint(-1, 3), rng.randint(-1, 6)),
        Count(prefixes, rng.randint(0, 1), rng.randint(0, 2), None, [prefixes[:1], prefixes[1:]]),
        Count(literals, 1, 2, None, [literals[:2], literals[2:]]),
        Table(
            columns := sample_literals(3),
            frozenset(row for row in range(2 ** len(columns)) if rng.random() < 0.7),
        ),
        Connected(graph, literals, sorted(rng.sample(range(6), len(literals))), rng.random() < 0.3),
        Connected(graph, layout.white, to_rim=rng.random() < 0.3, at=rng.choice([None, 0])),
    ]
    return rng.sample(constraints, rng.randint(1, 3))


@pytest.mark.parametrize(
    ("builtin_rules", "marks"),
    [
        ((), pp.SHADING),
        (("adjacency", "connectivity"), pp.SHADING),
        (("no-branch", "one-loop"), pp.LINES_THROUGH_CELLS),
    ],
    ids=["alone", "with connectivity", "with a loop"],
)
def test_random_constraints_match_the_naive_evaluator(builtin_rules, marks, tmp_path):
    for seed in range(20):
        size = (3, 2) if seed % 3 or marks.lines else (1, 6)
        puzzle = make_plugin_puzzle(
            lambda _, variables, seed=seed: make_random_constraints(Random(seed), variables),
            *size,
            builtin_rules,
            marks,
        )
        assert_solutions(puzzle, enumerate_solutions(puzzle), tmp_path)


ONE_SHADED_CELL = ["#.", ".#"]


@pytest.mark.parametrize(
    ("rule_function", "expected"),
    [
        (
            lambda _, variables: [
                Clauses(combinations(variables.shaded, 2)),
                Clauses([iter(variables.white)]),
            ],
            ONE_SHADED_CELL,
        ),
        (
            cache_per_layout(lambda layout: [Clauses({literal} for literal in layout.shaded)]),
            ["##"],
        ),
        (lambda _, variables: [Table(iter(variables.shaded), (1, 1, 2))], ONE_SHADED_CELL),
        (
            lambda _, variables: [
                Count(variables.shaded, 1, inf),
                Count(variables.white, 1, 2**32),
            ],
            ONE_SHADED_CELL,
        ),
        (lambda _, variables: [Count(variables.shaded, 2**32 + 1, 2**32 + 1)], []),
        (
            lambda _, variables: [Connected(Graph(2, []), iter(variables.shaded), (1, 0))],
            ["..", *ONE_SHADED_CELL],
        ),
    ],
    ids=["generators", "shared generator", "repeated row", "no bound", "huge", "nodes reversed"],
)
def test_constraints_accept_any_iterable_and_any_bound(rule_function, expected, tmp_path):
    puzzle = make_plugin_puzzle(rule_function, 2, 1)
    assert_solutions(puzzle, expected, tmp_path)
    assert_solutions(puzzle.variant(add=["shaded-to-rim"]), expected, tmp_path)


def test_groups_falsely_declared_order_encoded_do_not_change_the_solutions(tmp_path):
    def count_with_invalid_groups(_, variables):
        return [Count(variables.shaded, 2, 2, None, [variables.shaded[:3], variables.shaded[3:]])]

    puzzle = make_plugin_puzzle(count_with_invalid_groups)
    assert_solutions(puzzle, enumerate_solutions(puzzle), tmp_path)


def test_the_diagonal_lemma_applies_only_to_the_cell_graph(tmp_path):
    rows_and_one_column = Graph(6, [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3)], boundary=[0])
    puzzle = make_plugin_puzzle(
        lambda _, variables: [Connected(rows_and_one_column, variables.white)],
        builtin_rules=["adjacency", "connectivity"],
    )
    assert_solutions(puzzle, enumerate_solutions(puzzle), tmp_path)


def test_loop_cuts_exclude_no_solution_when_a_clause_spans_two_loops():
    def make_loop_puzzle(constraints):
        loop_rules = ["no-branch", "one-loop"]
        return make_plugin_puzzle(lambda *_: constraints, 5, 2, loop_rules, pp.LINES_THROUGH_CELLS)

    unconstrained = make_loop_puzzle([])
    layout = unconstrained.variable_layout
    single_loops = list(map(layout.parse_assignment, pp.list_solutions(unconstrained, 99)))
    two_loop_model = sorted(layout.parse_assignment("┌─┐┌┐└─┘└┘"), key=abs)
    for clause in combinations([5, 6, 7, 8, 9, 1, 4], 2):
        solutions = [assignment for assignment in single_loops if assignment & {*clause}]
        encoder = PuzzleCnfEncoder(build_constraint_model(make_loop_puzzle([Clauses([clause])])))
        if {*two_loop_model} & {*clause}:
            cuts = encoder.find_cuts(two_loop_model)
            assert all(solution & {*cut} for cut in cuts for solution in solutions), clause


def test_an_invalid_constraint_error_names_the_rule():
    for clauses, cause in (([1, 2], "not iterable"), ([(0,)], "does not exist")):
        with pytest.raises(pp.InputError, match=f"the rule 'custom' failed: .*{cause}"):
            build_constraint_model(
                make_plugin_puzzle(lambda *_, clauses=clauses: [Clauses(clauses)])
            )
