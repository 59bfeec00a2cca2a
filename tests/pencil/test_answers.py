"""Parsing an answer from each accepted layout and symbol set."""

import pytest
from samples import SOLUTION, UNIQUE, load_puzzle

from puzzleproof import InputError, Puzzle, prove, violations
from puzzleproof.pencil.answers import read_answer

PUZZLE = load_puzzle(UNIQUE)
ROWS = PUZZLE.rows(SOLUTION)


@pytest.mark.parametrize(
    "answer",
    [
        SOLUTION,
        list(SOLUTION),
        ROWS,
        "/".join(ROWS),
        "\ufeff" + "\r\n\r\n".join(ROWS) + "\r\n",
        "```text\n" + "\n".join(ROWS) + "\n```",
        "\n".join("\t".join(row) for row in ROWS).replace("#", "X"),
        "\n".join(", ".join(row) for row in ROWS).replace("#", "1").replace(".", "0"),
        "\n".join(ROWS).replace("#", "⬛\ufe0f").replace(".", "⬜"),
        [[int(symbol == "#") for symbol in row] for row in ROWS],
        [[symbol == "#" for symbol in row] for row in ROWS],
        str([list(row) for row in ROWS]),
    ],
)
def test_every_input_form_parses_to_the_same_answer(answer):
    assert read_answer(PUZZLE, answer) == SOLUTION


@pytest.mark.parametrize(
    ("answer", "expected_message"),
    [
        (ROWS[:3], "has 3 rows, not 4"),
        ([SOLUTION[start : start + 4] for start in range(0, 24, 4)], "has 6 rows, not 4"),
        ([ROWS[0] + ".", ROWS[1][1:], *ROWS[2:]], "row 1 of the answer has 7 items, not 6"),
        (SOLUTION[:-1] + "?", "'?' in the answer, at row 4 and column 6"),
        (SOLUTION[:-1] + "1", "'1' in the answer"),
        (dict.fromkeys(ROWS), "must be text or a list of rows"),
        ([[None] * 6] * 4, "'none' in the answer"),
        (7, "must be text or a list of rows"),
        (" \n", "is empty"),
        ("[[0, 1", "starts as a list"),
    ],
)
def test_a_malformed_answer_raises_an_error_that_names_the_cause(answer, expected_message):
    with pytest.raises(InputError) as error_info:
        read_answer(PUZZLE, answer)
    assert expected_message in str(error_info.value)


def test_violations_accepts_a_solution_returned_by_prove():
    (solution,) = prove(PUZZLE).solutions
    assert not list(violations(PUZZLE, solution))
    assert list(violations(PUZZLE, solution[::-1]))


def test_symbol_aliases_depend_on_the_genre():
    stars = Puzzle.from_labels(2, "aabb", {}, "starbattle", 1)
    assert read_answer(stars, "★x/xx") == read_answer(stars, "x./..") == "#..."
    akari = Puzzle.from_clues("akari", 2, 2, {1: -1, 2: 1})
    assert read_answer(akari, "L#/1.") == "#..."
    assert read_answer(akari, "##/..") == "##.."
    circles = Puzzle.from_clues("yinyang", 2, 2, {})
    assert read_answer(circles, "BW/○●") == "#..#"
    sudoku = Puzzle.from_clues("sudoku", 16, 16, {})
    assert read_answer(sudoku, [list(range(1, 17))] * 16) == "123456789abcdefg" * 16
    slitherlink = Puzzle.from_clues("slitherlink", 1, 1, {})
    assert read_answer(slitherlink, ["╭ ╮", "╰ ╯"]) == "┌┐└┘"
