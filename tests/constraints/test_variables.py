"""The numbering of variables, on which certificates rely, and auxiliary variables."""

import pytest
from clause_oracles import enumerate_assignments, is_constraint_satisfied

from puzzleproof import DIGITS, LINES_ALONG_SIDES, LINES_AND_SHADING, SHADING, InputError, Variables
from puzzleproof.constraints import variables as variables_module
from puzzleproof.constraints.layout import VariableLayout, get_variable_layout


def test_shading_comes_first_and_then_the_lines_row_by_row():
    layout = VariableLayout(LINES_AND_SHADING, 3, 2)
    assert (layout.shaded, layout.white[0], layout.variable_count) == ((1, 2, 3, 4, 5, 6), -1, 13)
    assert layout.lines_at == [
        *[(0, 7, 9, 0), (0, 8, 10, 7), (0, 0, 11, 8)],
        *[(9, 12, 0, 0), (10, 13, 0, 12), (11, 0, 0, 13)],
    ]
    endpoints = [(0, 1), (1, 2), (0, 3), (1, 4), (2, 5), (3, 4), (4, 5)]
    assert (
        list(map(layout.get_line_endpoints, layout.lines))
        == list(map(layout.get_literal_cells, layout.lines))
        == endpoints
    )
    assert (
        layout.format_variable_name(6),
        layout.format_variable_name(10),
        layout.get_position_cells(4),
    ) == ("r2c3", "r1c2_r2c2", (4,))
    assert [layout.describe_literal(-6), layout.describe_literal(7)] == [
        "r2c3 is not shaded",
        "there is a line between r1c1 and r1c2",
    ]


def test_lines_along_sides_are_numbered_by_cell_corners():
    layout = VariableLayout(LINES_ALONG_SIDES, 2, 2)
    assert layout.sides == [(1, 4, 6, 3), (2, 5, 7, 4), (6, 9, 11, 8), (7, 10, 12, 9)]
    for line in layout.lines:
        assert layout.get_literal_cells(-line) == tuple(
            cell for cell in range(4) if line in layout.sides[cell]
        )
    cells_by_position = [(0,), (0, 1), (1,), (0, 2), (0, 1, 2, 3), (1, 3), (2,), (2, 3), (3,)]
    assert list(map(layout.get_position_cells, range(9))) == cells_by_position
    assert layout.describe_literal(-5) == "there is no line right of r1c2"


def test_digits_are_numbered_cell_by_cell():
    layout = VariableLayout(DIGITS, 3, 2)
    assert (layout.digits[1], layout.variable_count, layout.get_literal_cells(-16)) == (
        (4, 5, 6),
        18,
        (5,),
    )
    assert (layout.format_variable_name(6), layout.describe_literal(-17)) == (
        "r1c2_is_3",
        "r2c3 is not 2",
    )


@pytest.mark.parametrize(
    ("marks", "width", "height", "answer_count"),
    [
        (SHADING, 2, 2, 16),
        (DIGITS, 2, 1, 4),
        (LINES_AND_SHADING, 3, 1, 13),
        (LINES_ALONG_SIDES, 1, 1, 16),
    ],
)
def test_answers_and_assignments_correspond_one_to_one(marks, width, height, answer_count):
    layout = VariableLayout(marks, width, height)
    models = [
        assignment
        for assignment in enumerate_assignments(layout.variable_count)
        if all(is_constraint_satisfied(constraint, assignment) for constraint in layout.constraints)
    ]
    assert len(models) == answer_count
    assert [
        layout.parse_assignment(layout.format_answer(assignment)) for assignment in models
    ] == models


def test_a_line_needs_both_endpoints_and_a_question_mark_gives_no_literal():
    layout = VariableLayout(LINES_AND_SHADING, 2, 1)
    assert (layout.parse_assignment("╶#"), layout.parse_assignment("╶╴")) == (
        {-1, 2, -3},
        {-1, -2, 3},
    )
    assert layout.parse_literals("?#") == [2, -3]


@pytest.mark.parametrize(
    ("define_literals", "literals", "compute_expected"),
    [
        (
            lambda variables: [variables.all_of([1, -2]), variables.all_of([1, -2])],
            [4, 4],
            lambda a, b, c: [a and not b] * 2,
        ),
        (
            lambda variables: [variables.any_of([1, 3]), variables.all_of([])],
            [-4, 5],
            lambda a, b, c: [a or c, True],
        ),
        (
            lambda variables: [variables.all_of([2]), variables.any_of([])],
            [2, -4],
            lambda a, b, c: [b, False],
        ),
        (
            lambda variables: variables.define_prefix_conjunctions([1, 2, 3]),
            [1, 4, 5],
            lambda a, b, c: [a, a and b, a and b and c],
        ),
        (
            lambda variables: list(variables.joined(0, variables.shaded, range(3)).values()),
            [4, 5, 6],
            lambda a, b, c: [a, a and b, a and b and c],
        ),
        (
            lambda variables: list(variables.joined(2, variables.shaded, (0, 2)).values()),
            [4, 5],
            lambda a, b, c: [False, c],
        ),
    ],
    ids=["all", "any", "short", "prefixes", "joined", "joined with a gap"],
)
def test_an_answer_determines_each_auxiliary_variable(define_literals, literals, compute_expected):
    variables = Variables(VariableLayout(SHADING, 3, 1))
    assert define_literals(variables) == literals
    definitions = variables.build_definitions()
    models = [
        assignment
        for assignment in enumerate_assignments(variables.count)
        if all(is_constraint_satisfied(constraint, assignment) for constraint in definitions)
    ]
    assert len(models) == 8
    for assignment in models:
        assert variables.compute_assignment(variables.sheet.format_answer(assignment)) == assignment
        assert [literal in assignment for literal in literals] == compute_expected(
            1 in assignment, 2 in assignment, 3 in assignment
        )


def test_a_conjunction_refers_to_the_cells_of_its_conjuncts():
    variables = Variables(VariableLayout(SHADING, 3, 1))
    conjunction = variables.all_of([3, variables.joined(1, variables.white, (1, 2))[1]])
    assert variables.get_cells([-conjunction, conjunction]) == (1, 2)
    literals = [-1, 3, 5, conjunction, variables.all_of([])]
    assert list(map(variables.get_representative_cell, literals)) == [0, 2, 2, 1, 0]


def test_too_many_auxiliary_clauses_are_rejected(monkeypatch):
    monkeypatch.setattr(variables_module, "MAX_AUXILIARY_CLAUSES", 3)
    variables = Variables(VariableLayout(SHADING, 3, 1))
    variables.all_of([1, 2])
    with pytest.raises(InputError, match="limit"):
        variables.all_of([1, 3])


def test_joined_refuses_a_seed_outside_its_cells():
    variables = Variables(get_variable_layout(SHADING, 3, 1))
    with pytest.raises(InputError, match="seed, cell 0"):
        variables.joined(0, variables.white, [1, 2])
