"""Grades agree with explanations and with the cells that each difficulty leaves unsolved."""

import json

import pytest
from samples import AMBIGUOUS, INSTANCES, UNIQUE, load_puzzle

from puzzleproof import PuzzleInstance, explain, grade, list_solutions, load
from puzzleproof.cli.main import run
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.explain.engine import DIFFICULTIES
from puzzleproof.pencil.explain.grading import find_unsolved_cells, rate_puzzle

INSTANCE_PATHS = ["roomshade/large", "roomshade/big/big-10x10.toml", "genres/slitherlink.toml"]


def test_the_grade_is_the_lowest_difficulty_that_solves_every_cell():
    scores = {}
    for instance in load([INSTANCES / name for name in INSTANCE_PATHS]):
        (graded,), (explanation,) = grade(instance), explain(instance, from_marks=False)
        assert (graded.difficulty, graded.score) == (explanation.difficulty, explanation.score)
        if graded.difficulty:
            assert graded.steps == len(explanation.steps)
            solution = list_solutions(instance.puzzle, 1)[0]
            unsolved_cells = [
                find_unsolved_cells(instance.puzzle, solution, difficulty, Deadline())
                for difficulty in DIFFICULTIES
            ]
            failed_level_count = sum(map(bool, unsolved_cells[:3]))
            assert failed_level_count == DIFFICULTIES.index(graded.difficulty)
            scores.setdefault(graded.difficulty, []).append(graded.score)
    assert max(scores["easy"]) < max(scores["medium"]) < max(scores["hard"])


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_no_difficulty_solves_an_ambiguous_puzzle(difficulty):
    puzzle = load_puzzle(AMBIGUOUS)
    solutions = list_solutions(puzzle, 50)
    symbols_by_cell = enumerate(zip(*solutions, strict=True))
    differing_cells = {cell for cell, symbols in symbols_by_cell if len({*symbols}) > 1}
    assert differing_cells <= set(find_unsolved_cells(puzzle, solutions[0], difficulty, Deadline()))
    assert rate_puzzle(puzzle, Deadline()) is None


def test_a_puzzle_without_a_grade_has_a_nonzero_exit_status():
    expecting_multiple = PuzzleInstance(load_puzzle(AMBIGUOUS), expect="multiple")
    grades = grade([AMBIGUOUS, expecting_multiple])
    outcomes = [(graded.difficulty, graded.result.exit_status) for graded in grades]
    assert outcomes == [(None, 1), (None, 2)]


def test_the_command_prints_a_table_or_json(capsys):
    assert run(["grade", UNIQUE, AMBIGUOUS]) == 1
    header, unique, ambiguous, note = capsys.readouterr().out.splitlines()
    assert (header.split()[:2], unique.split()[0]) == (["grade", "score"], "easy")
    assert ambiguous.startswith("-")
    assert "several solutions" in ambiguous
    assert "players' solving times" in note
    assert run(["grade", UNIQUE, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["what_ifs"] == 0
