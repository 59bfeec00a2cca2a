"""Fixes move or renumber clues in genres that have a `Rewriting`."""

import pytest

from puzzleproof import BLANK_CLUE, Puzzle, PuzzleInstance, diagnose, generate, list_solutions
from puzzleproof.pencil.render.diagnosis import render_diagnosis_svg, render_diagnosis_text

AMBIGUOUS_SHIKAKU = Puzzle.from_clues("shikaku", 2, 2, {0: 2, 3: 2})


def find_verified_fixes(draft, **options):
    fixes = next(diagnose(draft, **options)).fixes
    assert all(list_solutions(fix.puzzle, engine="both") == [fix.solution] for fix in fixes)
    return fixes


@pytest.mark.parametrize("genre", ["hitori", "nurikabe", "shikaku"])
def test_a_generated_puzzle_is_unique_and_a_wrong_number_in_it_is_fixed(genre):
    instance = next(generate(6, 5, genre=genre))
    puzzle = instance.puzzle
    assert list_solutions(puzzle, engine="both") == [instance.answer]
    drafts = (puzzle.with_clues({cell: clue % 6 + 1}) for cell, clue in puzzle.cell_clues)
    draft = next(draft for draft in drafts if instance.answer not in list_solutions(draft, 50))
    fixes = find_verified_fixes(PuzzleInstance(draft, answer=instance.answer))
    assert {fix.solution for fix in fixes} == {instance.answer}


def test_a_number_moves_unless_a_lock_or_a_symmetry_forbids_it():
    assert ("move the 2 at r1c1 to r1c2",) in [
        fix.edits for fix in find_verified_fixes(AMBIGUOUS_SHIKAKU)
    ]
    assert {
        fix.puzzle.clue_cells.get(0)
        for fix in find_verified_fixes(AMBIGUOUS_SHIKAKU, lock=["r1c1"])
    } == {2}
    assert not find_verified_fixes(AMBIGUOUS_SHIKAKU, lock=["clues"])
    assert not find_verified_fixes(AMBIGUOUS_SHIKAKU, symmetry="half-turn")


def test_a_number_moves_if_no_other_value_gives_a_solution():
    draft = Puzzle.from_clues("nurikabe", 3, 1, {0: 1, 1: 1})
    assert [fix.edits for fix in find_verified_fixes(draft)] == [("move the 1 at r1c2 to r1c3",)]


def test_a_blank_clue_is_replaced_by_a_number():
    draft = Puzzle.from_clues("shikaku", 4, 1, {0: BLANK_CLUE, 3: BLANK_CLUE})
    assert ("put 2 in r1c1",) in [fix.edits for fix in find_verified_fixes(draft)]


def test_a_genre_without_clues_reports_why_it_has_no_fix():
    diagnosis = next(diagnose(Puzzle.from_labels(2, "aaaa", {}, "norinori")))
    assert "a fix edits clues, and Norinori has none" in render_diagnosis_text(diagnosis)
    assert "No fix is offered" in render_diagnosis_svg(diagnosis)
