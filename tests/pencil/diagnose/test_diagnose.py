"""Diagnoses match brute force, and their fixes and lower bounds are correct."""

from collections import Counter
from itertools import combinations, product

import oracles
import pytest
from hypothesis import assume, given, settings, strategies as st
from samples import AMBIGUOUS, INSTANCES, ROOT, UNIQUE, load_puzzle, make_single_room_puzzle

from puzzleproof import (
    InputError,
    Puzzle,
    PuzzleInstance,
    UndecidedError,
    diagnose,
    generate,
    list_solutions,
    load,
)
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.diagnose.indistinguishable import find_swap_support
from puzzleproof.pencil.render.diagnosis import render_diagnosis_svg, render_diagnosis_text
from puzzleproof.suite.strategies import boards

SHADED_CONDITION = "at least one cell shaded"
THEMED_DRAFT_PATH = ROOT / "tests/pencil/diagnose/themed-draft.toml"


def diagnose_puzzle(source, **options):
    (diagnosis,) = diagnose(source, **options)
    return diagnosis


def remove_room_clues(puzzle, rooms):
    return puzzle.with_clues({puzzle.room_of[room.cells[0]]: None for room in rooms})


def get_unnumbered_room_indices(puzzle):
    return [index for index, clue in enumerate(puzzle.clues) if clue in (None, -1)]


@settings(max_examples=150)
@given(boards(), st.sampled_from([2, 50]))
def test_unforced_cells_counts_and_fixes_match_brute_force(puzzle, limit):
    solutions, diagnosis = oracles.enumerate_solutions(puzzle), diagnose_puzzle(puzzle, limit=limit)
    assert diagnosis.solution_count == min(len(solutions), limit + 1)
    assert diagnosis.is_count_exact == (len(solutions) <= limit)
    for fix in diagnosis.fixes:
        assert oracles.enumerate_solutions(load_puzzle(fix.url)) == [fix.solution]
    edit_counts = [len(fix.edits) for fix in diagnosis.fixes]
    assert edit_counts == sorted(edit_counts)
    if len(solutions) > 1:
        symbols_by_cell = enumerate(zip(*solutions, strict=True))
        differing_cells = tuple(cell for cell, symbols in symbols_by_cell if len({*symbols}) > 1)
        assert diagnosis.open_cells == differing_cells
        additions = product(get_unnumbered_room_indices(puzzle), range(8))
        edited_puzzles = (puzzle.with_clues({index: clue}) for index, clue in additions)
        solution_lists = map(oracles.enumerate_solutions, edited_puzzles)
        if any(len(answers) == 1 and "#" in answers[0] for answers in solution_lists):
            (edit,) = diagnosis.fixes[0].edits
            assert edit.startswith("put ")


@given(boards(), st.data())
def test_every_fix_keeps_the_intended_answer(puzzle, data):
    solutions = oracles.enumerate_solutions(puzzle)
    assume(len(solutions) > 1)
    answer = data.draw(st.sampled_from(solutions))
    for fix in diagnose_puzzle(PuzzleInstance(puzzle, answer=answer), limit=2).fixes:
        assert oracles.enumerate_solutions(fix.puzzle) == [answer]


@given(boards())
def test_redundant_clues_match_brute_force(puzzle):
    assume(len(solutions := oracles.enumerate_solutions(puzzle)) == 1)
    expected_rooms = [
        room
        for room in puzzle.numbered
        if oracles.enumerate_solutions(remove_room_clues(puzzle, [room])) == solutions
    ]
    diagnosis = diagnose_puzzle(puzzle)
    assert list(diagnosis.spare_clues) == expected_rooms
    assert diagnosis.result.proved


@given(boards(max_cells=12))
def test_a_conflict_is_unsatisfiable_and_minimal(puzzle):
    assume(not oracles.enumerate_solutions(puzzle))
    diagnosis = diagnose_puzzle(puzzle)
    parts = diagnosis.conflict.parts
    assignments = (
        puzzle.variable_layout.parse_assignment("".join(symbols))
        for symbols in product("#.", repeat=puzzle.size)
    )
    violated_index_sets = {
        tuple(
            index
            for index, part in enumerate(parts)
            if any(constraint.find_violations(assignment) for constraint in part.constraints)
        )
        for assignment in assignments
    }
    assert () not in violated_index_sets
    assert {(index,) for index in range(len(parts))} <= violated_index_sets
    for rooms in diagnosis.removals or ():
        assert oracles.enumerate_solutions(remove_room_clues(puzzle, rooms))


def test_a_conflict_that_needs_counting_cites_whole_rules():
    conflict = diagnose_puzzle(make_single_room_puzzle(10, 10, 34)).conflict
    assert (len(conflict.clues), conflict.is_minimal) == (1, False)
    whole_rules = {part.rule.name for part in conflict.parts if not part.cells}
    assert {"adjacency", "connectivity"} <= whole_rules


def test_removing_a_necessary_clue_gives_a_single_edit_fix():
    for instance in load(INSTANCES / "roomshade/large"):
        puzzle = instance.puzzle
        for room in set(puzzle.numbered) - set(diagnose_puzzle(puzzle).spare_clues):
            fix = diagnose_puzzle(remove_room_clues(puzzle, [room])).fixes[0]
            assert (len(fix.edits), list_solutions(fix.puzzle)) == (1, [fix.solution])


def test_a_clue_is_changed_or_a_room_is_split_if_adding_clues_fails():
    puzzle = make_single_room_puzzle(2, 2, 1)
    assert diagnose_puzzle(make_single_room_puzzle(3, 1, 1)).fixes[0].edits == (
        "change the 1 room at r1c1 to 2",
    )
    assert not diagnose_puzzle(make_single_room_puzzle(3, 1, 1), lock=["clues"]).fixes
    assert not diagnose_puzzle(PuzzleInstance(puzzle, answer="#...")).fixes
    assert not diagnose_puzzle(
        PuzzleInstance(puzzle, answer="#..."), walls=True, lock=["r2c2"]
    ).fixes
    fix = diagnose_puzzle(PuzzleInstance(puzzle, answer="#..."), walls=True).fixes[0]
    assert fix.edits[0].startswith("split")
    assert oracles.enumerate_solutions(fix.puzzle) == ["#..."]


def test_a_clue_that_the_stored_answer_violates_is_corrected():
    original = load_puzzle(UNIQUE)
    draft = PuzzleInstance(original.with_clues({6: 2}), answer=list_solutions(original)[0])
    assert [fix.puzzle for fix in diagnose_puzzle(draft).fixes] == [original]


def test_a_timeout_keeps_the_verdict_and_marks_the_diagnosis_incomplete(monkeypatch):
    def raise_timeout(*_):
        raise UndecidedError("time ran out")

    monkeypatch.setattr("puzzleproof.pencil.diagnose.fixes.find_solutions", raise_timeout)
    diagnosis = diagnose_puzzle(AMBIGUOUS)
    assert diagnosis.result.verdict == "multiple"
    assert (diagnosis.solution_count, diagnosis.fixes) == (9, ())
    assert "incomplete" in diagnosis.result.notes[-1]
    assert "incomplete" in render_diagnosis_svg(diagnosis)


def compute_min_added_clues(puzzle, solutions):
    """Return the fewest room numbers that make `puzzle` unique, by brute force, or None."""
    free_rooms = [puzzle.rooms[index] for index in get_unnumbered_room_indices(puzzle)]
    for clue_count in range(1, len(free_rooms) + 1):
        for rooms in combinations(free_rooms, clue_count):
            clues_by_solution = {
                solution: tuple([solution[cell] for cell in room].count("#") for room in rooms)
                for solution in solutions
            }
            frequencies = Counter(clues_by_solution.values())
            for solution, clues in clues_by_solution.items():
                if frequencies[clues] == 1 and "#" in solution:
                    return clue_count
    return None


@settings(max_examples=150)
@given(boards())
def test_the_lower_bound_on_added_clues_matches_brute_force(puzzle):
    puzzle = puzzle.with_clues(dict.fromkeys(range(1, len(puzzle.rooms))))
    assume(len(solutions := oracles.enumerate_solutions(puzzle)) > 1)
    search = diagnose_puzzle(puzzle, lock=["clues"], thorough=True).fix_search
    if (minimum := compute_min_added_clues(puzzle, solutions)) is None:
        assert (search.fixes, search.can_fix_by_adding) == ((), False)
    else:
        assert (len(search.fixes[0].edits), search.min_added_clues) == (minimum, minimum)
    assert (SHADED_CONDITION in search.conditions) == ("." * puzzle.size in solutions)


@pytest.mark.parametrize(
    ("link", "zero_clue_index", "json_key", "claim"),
    [
        ("heyawake/2/2/00g", 0, "no_added_clues_fix_it", "No added clues can make it unique"),
        ("tapa/1/3/i", 1, "fix_is_shortest", "no fewer added clues make it unique"),
    ],
)
def test_a_claim_that_an_unshaded_solution_contradicts_states_its_condition(
    link, zero_clue_index, json_key, claim
):
    puzzle = load_puzzle(f"https://puzz.link/p?{link}")
    puzzle_with_zero = puzzle.with_clues({zero_clue_index: 0 if puzzle.clues else (0,)})
    assert list_solutions(puzzle_with_zero) == ["." * puzzle.size]
    diagnosis = diagnose_puzzle(puzzle)
    assert f"{claim} and keep {SHADED_CONDITION}." in render_diagnosis_text(diagnosis)
    record = diagnosis.as_json()
    assert (record[json_key], record["fix_conditions"]) == (True, [SHADED_CONDITION])


def test_generate_states_the_condition_when_it_rejects_a_draft():
    with pytest.raises(InputError, match=f"unique and keep {SHADED_CONDITION}"):
        list(generate(draft=load_puzzle("https://puzz.link/p?heyawake/2/2/00g")))


def test_a_draft_without_an_unshaded_solution_has_no_condition():
    assert diagnose_puzzle(AMBIGUOUS).as_json()["fix_conditions"] == []


@given(boards(), st.data())
def test_a_swap_is_valid_in_every_solution_that_has_its_support(puzzle, data):
    assume(len(solutions := oracles.enumerate_solutions(puzzle)) > 1)
    assignments = [puzzle.variable_layout.parse_assignment(solution) for solution in solutions]
    for _ in range(5):
        first, second = (data.draw(st.sampled_from(assignments)) for _ in range(2))
        support = find_swap_support(build_constraint_model(puzzle).constraints, first, second)
        for assignment in assignments:
            if support <= assignment:
                assert (assignment - (first - second)) | (second - first) in assignments


def test_a_large_ambiguous_room_is_proved_unfixable_by_added_clues():
    diagnosis = diagnose_puzzle(
        Puzzle.from_labels(4, "aaaa" * 4 + "bbcc" * 2, {0: 2}), lock=["clues"]
    )
    text = render_diagnosis_text(diagnosis)
    assert "No added clues can make it unique and keep the locks." in text


def test_a_themed_draft_keeps_its_clues_and_walls():
    (draft,) = (instance.puzzle for instance in load(THEMED_DRAFT_PATH))
    diagnosis = diagnose_puzzle(draft)
    assert (len(diagnosis.fixes[0].edits), diagnosis.fix_search.is_shortest) == (3, True)
    for fix in diagnosis.fixes:
        assert (fix.puzzle.rooms, {*draft.numbered} < {*fix.puzzle.numbered}) == (draft.rooms, True)
    locked_fixes = diagnose_puzzle(draft, lock=["R5C2"]).fixes
    assert {fix.puzzle.clue_cells.get(30) for fix in locked_fixes} == {None}


def test_a_fix_keeps_a_symmetry_and_completes_it():
    diagnosis = diagnose_puzzle(Puzzle.from_clues("sudoku", 4, 4, {1: 2}), symmetry="half-turn")
    assert diagnosis.fixes
    for fix in diagnosis.fixes:
        assert {15 - cell for cell in fix.puzzle.clue_cells} == {*fix.puzzle.clue_cells}


def test_a_4x4_sudoku_needs_at_least_four_clues():
    search = diagnose_puzzle(
        Puzzle.from_clues("sudoku", 4, 4, {0: 1, 5: 3}), thorough=True
    ).fix_search
    assert (len(search.fixes[0].edits), search.is_shortest) == (2, True)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [({"lock": ["r9c9"]}, "a lock is"), ({"symmetry": "quarter-turn"}, "square board")],
)
def test_an_invalid_lock_or_symmetry_is_an_input_error(options, expected_message):
    result = diagnose_puzzle(AMBIGUOUS, **options).result
    assert (result.status, expected_message in result.message) == ("error", True)


def test_the_svg_states_the_verdict_and_the_clues_to_remove():
    svg = render_diagnosis_svg(diagnose_puzzle(make_single_room_puzzle(2, 2, 3)))
    assert all(phrase in svg for phrase in ("no solution.", "remove one such clue"))


def test_a_single_clue_fix_is_found_with_a_zero_budget(monkeypatch):
    for constant in ("_MAX_HITTING_SET_CALLS", "_MAX_SECONDARY_CALLS"):
        monkeypatch.setattr(f"puzzleproof.pencil.diagnose.clue_addition.{constant}", 0)
    for instance in load(INSTANCES / "roomshade" / "large"):
        diagnosis = diagnose_puzzle(
            remove_room_clues(instance.puzzle, instance.puzzle.numbered[:1])
        )
        assert diagnosis.result.proved or len(diagnosis.fixes[0].edits) == 1
