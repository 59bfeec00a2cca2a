"""janko.at's notation gives the same instance as the standard notation."""

import pytest

from puzzleproof import BLANK_CLUE, InputError, check, list_solutions, prove
from puzzleproof.formats.detection import iter_detected_entries

MASYU_CLUES = "problem/b w -/- - -/- - b"


def read_file(text):
    """Read a file whose `text` is between `begin` and `end`, with `/` for a line break."""
    (entry,) = iter_detected_entries(f"begin/{text}/end".replace("/", "\n"))
    return entry.load_instance()


@pytest.mark.parametrize(
    ("janko_text", "standard_text"),
    [
        ("puzzle sikaku/problem/2 -", "puzzle shikaku/problem/2 -"),
        ("puzzle nurimusaki/problem/2 ?", "puzzle nurimisaki/problem/2 ?"),
        ("puzzle Heyawake, AYE/problem/0/areas/1", "puzzle ayeheya/problem/0/areas/1"),
        ("puzzle heyawake/areas/1 2", "puzzle heyawake/problem/- -/areas/1 2"),
        ("puzzle masyu/problem/2 1 -/- - -/- - 2", f"puzzle masyu/{MASYU_CLUES}"),
        (
            f"puzzle masyu/{MASYU_CLUES}/solution/so ow sw/ns - ns/no ow nw",
            f"puzzle masyu/{MASYU_CLUES}/solution/se ew sw/ns - ns/ne ew nw",
        ),
        (
            "puzzle lits/areas/1 1 1 1/2 2 2 2/solution/L I T S/- - - -",
            "puzzle lits/areas/1 1 1 1/2 2 2 2/solution/x x x x/- - - -",
        ),
    ],
)
def test_janko_notation_is_equivalent_to_the_standard_one(janko_text, standard_text):
    actual, expected = read_file(janko_text), read_file(standard_text)
    assert (actual.puzzle, actual.answer) == (expected.puzzle, expected.answer)


def test_nine_is_a_tapa_run_of_unknown_length():
    puzzle = read_file("puzzle tapa/problem/9 - -/- 29 -/- - 3").puzzle
    assert puzzle.clue_cells == {0: (BLANK_CLUE,), 4: (BLANK_CLUE, 2), 8: (3,)}


def test_a_single_nine_excludes_zero_and_a_question_mark_does_not(tmp_path):
    instance = read_file("puzzle tapa/problem/9 -")
    assert list_solutions(instance.puzzle) == [".#"]
    assert sorted(list_solutions(read_file("puzzle tapa/problem/? -").puzzle)) == [".#", ".."]
    assert prove(instance, certify=tmp_path).status == "proved"
    assert [result.status for result in check(tmp_path)] == ["proved"]


def test_nines_in_a_clue_of_several_runs_need_no_variant():
    assert not read_file("puzzle tapa/problem/- 99 -").puzzle.is_variant


def test_nine_is_a_number_in_other_genres():
    assert read_file("puzzle sikaku/problem/9 - -/- - -/- - -").puzzle.clue_cells == {0: 9}


def test_a_wrong_solution_in_tetromino_letters_is_refuted():
    assert prove(read_file("puzzle lits/areas/1 1 1 1/solution/I I I I")).status == "proved"
    assert prove(read_file("puzzle lits/areas/1 1 1 1/solution/I I I -")).status == "refuted"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("puzzle heyawake, aye2/problem/0/areas/1", "'heyawake, aye2' is not supported"),
        (f"puzzle masyu, path/{MASYU_CLUES}", "'masyu, path' is not supported"),
        ("puzzle tapa/problem/9 - ?", "both 9 and"),
        ("puzzle yinyang/problem/1 2", "the clue '1'"),
        ("puzzle norinori/areas/1 1/solution/L L", "'l' in the answer"),
        ("puzzle nurikabe/size 1/solution/x", r"no \[problem\]"),
        ("puzzle heyawake/clues/- 1/areas/1 2", "a row of cells is outside"),
        ("puzzle heyawake/clues/-1/areas/1 2", "a row of cells is outside"),
        ("puzzle sudoku/diagonals/problem" + "/- - - -" * 4, "'diagonals'"),
    ],
)
def test_similar_notation_with_another_meaning_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_file(text)
