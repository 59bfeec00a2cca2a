"""A plugin's constraint is normalized without a change of meaning, or is rejected."""

from itertools import product
from math import inf

import pytest
from clause_oracles import enumerate_assignments, is_constraint_satisfied

from puzzleproof import SHADING, Clauses, Connected, Count, InputError, Table, Variables
from puzzleproof.constraints.graph import Graph
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.validation import validate_constraints


def validate_rule(build_constraints):
    return validate_constraints(build_constraints, Variables(VariableLayout(SHADING, 3, 2)))


def test_a_count_keeps_its_meaning_with_small_ordered_bounds():
    for lower_bound, upper_bound in product([-inf, -2, 0, 1, 2.0, 3, 2**32], repeat=2):
        original = Count((1, -2), lower_bound, upper_bound)
        (count,) = validate_rule(lambda _, count=original: [count])
        assert -1 <= count.least <= count.most <= 3
        assert all(
            is_constraint_satisfied(count, assignment)
            == is_constraint_satisfied(original, assignment)
            for assignment in enumerate_assignments(2)
        )


def test_iterators_are_materialized():
    def build_constraints(variables):
        yield Clauses((iter([literal, -6]) for literal in (1, 2)), at=5)
        yield Table(iter([1, 2]), [0, 3, 3])
        yield Connected(
            Graph(3, [(0, 2)]), iter(variables.joined(0, [6, 1], [0, 1]).values()), (2, 0)
        )
        yield Clauses([(variables.all_of([1, 8]),)])

    clauses, table, connected, _ = validate_rule(build_constraints)
    assert (clauses.clauses, table) == ([(1, -6), (2, -6)], Table((1, 2), frozenset({0, 3})))
    assert connected.literal_by_node == {2: 7, 0: 8}


def test_only_ladders_that_are_implied_and_cover_the_count_are_kept():
    def build_constraints(variables):
        prefixes = variables.define_prefix_conjunctions([1, 2, 3])
        candidates = [[prefixes, [], [4]], [prefixes], [prefixes[::-1], [4]], [[*prefixes, 4]]]
        return [Count([*prefixes, 4], 1, 1, None, ladders) for ladders in candidates]

    assert [count.ladders for count in validate_rule(build_constraints)] == [
        [(1, 7, 8), (4,)],
        (),
        (),
        (),
    ]


@pytest.mark.parametrize(
    ("build_constraints", "expected_message"),
    [
        (lambda variables: [Clauses([(variables.all_of([1, 0]),)])], "does not exist"),
        (lambda variables: [Clauses([(variables.any_of([1, 7]),)])], "does not exist"),
        (
            lambda variables: [Clauses([variables.define_prefix_conjunctions([1, 99])])],
            "does not exist",
        ),
        (
            lambda variables: [Clauses([variables.joined(0, [1, 99], [0, 1]).values()])],
            "does not exist",
        ),
        (
            lambda variables: [Clauses([variables.joined(0, variables.white, [0, 1, 1]).values()])],
            "own node",
        ),
        (lambda variables: [Clauses([("1",)])], "does not exist"),
        (lambda variables: [(1, 2)], "not a constraint"),
        (lambda variables: [Clauses([(7,)])], "does not exist"),
        (lambda variables: [Count((1, 7), 1, 1)], "does not exist"),
        (lambda variables: [Count((1, 2), 0, 1.5)], "whole numbers"),
        (lambda variables: [Table((1, 2), {-1})], "row"),
        (
            lambda variables: [Clauses([variables.joined(0, [1, 7], [0, 1]).values()])],
            "does not exist",
        ),
        (lambda variables: [Count((1, -1), 1, 1)], "twice"),
        (lambda variables: [Count((1, 2, 3), 1.5, 1.5)], "whole numbers"),
        (lambda variables: [Table((1, 2), frozenset({4}))], "row"),
        (lambda variables: [Table((1, 2), frozenset({(0, 1)}))], "row"),
        (lambda variables: [Clauses([(1,)], at=6)], "not a cell"),
        (lambda variables: [Connected(Graph(2, []), (1, 2, 3))], "own node"),
        (lambda variables: [Connected(Graph(3, []), (1, 2), (1, 1))], "own node"),
        (lambda variables: [Connected(Graph(3, [(-1, 0)]), (1, 2, 3))], "edge"),
    ],
)
def test_a_malformed_constraint_is_rejected(build_constraints, expected_message):
    with pytest.raises(InputError, match=expected_message):
        validate_rule(build_constraints)
