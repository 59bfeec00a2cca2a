import json

import pytest

from puzzleproof import Grid, InputError, load
from puzzleproof.paths.grid_reader import read_path_grid

GRID = Grid.of(5, 3, [(2, 1), (0, 2)])
MATRIX = [[0, 0, 0, 0, 0], [0, 0, 1, 0, 0], [1, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "..... # top row\n..#.. // the middle\n# a comment\n#....",
        ". . . . . # top row\n. . # . .\n# . . . . # last row",
        "3 5\n.....\n\n..*..\n*....",
        "00000\n00100\n10000\n",
        "My grid\r\n3 5\r\n0 0 0 0 0\r\n0 0 1 0 0\r\n1\t0 0 0 0\r\n",
        "0,0,0,0,0\n0,0,1,0,0\n1,0,0,0,0",
        '"0";"0";"0";"0";"0"\n"0";"0";"1";"0";"0"\n"1";"0";"0";"0";"0"\n;;;;',
        "My grid,,,,\n.,.,.,.,.,\n.,.,#,.,.,\n#,.,.,.,.,",
        "\n".join(",".join(map(str, map(float, row))) for row in MATRIX),
        "\t0\t0\t0\t0\t0\n\t0\t0\t1\t0\t0\n\t1\t0\t0\t0\t0",
        "```\n00000\n00100\n10000\n```",
        json.dumps(MATRIX),
        "grid = " + json.dumps(MATRIX, indent=2),
        "\n".join(map(str, MATRIX)),
        "3 5 2\n2 3\n\n3 1\n",
    ],
)
def test_each_format_gives_the_same_grid(text):
    assert read_path_grid(text) == GRID


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("0 1\n0 0", Grid.of(2, 2, [(1, 0)])),
        ("10\n00", Grid.of(2, 2, [(0, 0)])),
        ("0 0 1\n0 0 0", Grid.of(3, 2, [(2, 0)])),
        ("1 1\n0", Grid(1, 1)),
        ("10\n" + "0000000000\n" * 10, Grid(10, 10)),
        ("100000 7 0", Grid(7, 100_000)),
    ],
)
def test_size_line_is_distinguished_from_a_matrix_row(text, grid):
    assert read_path_grid(text) == grid


@pytest.mark.parametrize(
    ("text", "line", "expected_error"),
    [
        ("..\n..\n\n..\n..", 4, "blank line"),
        ("00\n00\n\n# another\n00\n00", 5, "blank line"),
        ("..*.. top row\n.....", 1, "not a cell"),
        ("S.*.. start here\n.....", 1, "not a cell"),
        ("0 0 1 0 top row\n0 0 0 0", 1, "not a cell"),
        ("..\n...\n...", 1, "2 cells"),
        ("..\n01", 2, "0 and 1"),
        ("0 0\n0 2", 2, "'2' is not a cell"),
        ("[[0, 0],\n[0, 0, 0],\n[0, 0]]", 2, "3 cells"),
        ("[[0, 0], [0, 0]", 1, "whole list"),
        ("[[0, 0]]\n[[0, 0]]", 1, "whole list"),
        ("3 5 2\n2 3", 1, "announces 2"),
        ("3 5 1\n0 3", 2, "from 1 to 3"),
        ("3 5 1\n5 3", 2, "from 1 to 3"),
        ("1\n0", 1, "size or a row"),
        ("#DIV/0!,0,0\n0,0,1\n0,0,0", 1, "spreadsheet"),
        ("0,0,1\n#N/A,#N/A,#N/A\n0,0,0", 2, "spreadsheet"),
        ("#blocked,0,0\n0,0,1\n0,0,0", 1, "not a cell"),
        ("0,,0\n0,,0", 1, "cell 2 of this row is empty"),
        ("0\t0\t\n\t0\t0", 2, "cell 1 of this row is empty"),
        ("[[0,,0], [0,,0]]", 1, "is empty"),
        ("...,...,...", 1, "not one cell"),
        ("0 0 0; 0 1 0", 1, "not one cell"),
        ("0 0 0\n#NUM! 0 0", 2, "spreadsheet"),
        ("0,0\n#Error,#Error", 2, "not a cell"),
        ("1 1 0", 1, "or a row"),
    ],
)
def test_ambiguous_or_malformed_grid_is_rejected_with_its_line(text, line, expected_error):
    with pytest.raises(InputError, match=expected_error) as error:
        read_path_grid(text)
    assert error.value.line == line


def test_grid_in_an_instance_file_may_have_blank_lines(tmp_path):
    path = tmp_path / "grid.toml"
    path.write_text('version = 1\nkind = "paths"\ngrid = """\n..\n\n..\n"""')
    assert [instance.grid for instance in load(path)] == [Grid(2, 2)]
