"""A Penpa+ link is read as it is displayed, or refused with a message that names the cause."""

import json

import pytest
from penpa_links import build_board_link, compress_payload, make_circle_layer, make_number_layer
from samples import DATA

from puzzleproof import InputError
from puzzleproof.pencil.formats.links import read_link
from puzzleproof.pencil.model.clues import Arrow
from puzzleproof.pencil.registry import is_builtin, load_all_genres

IMPORTED_CASES = json.loads((DATA / "penpa-importer.json").read_text(encoding="utf-8"))
ROW_SIZE = 3, 1  # Cells 16 to 18, with vertices 43 to 46 above and 50 to 53 below.
NURIKABE = "nurikabe", ROW_SIZE, make_number_layer({16: 2})
SOLVE_MODE = {2: ["1", "2", "1"]}
ANGLE, X_SIGN, Y_SIGN, TITLE, AUTHOR, SOURCE, OR_FLAG, IMAGE = 4, 5, 6, 15, 16, 17, 20, 21


def make_edge_arrows(*indices):
    flags = [int(index in indices) for index in range(8)]
    return make_circle_layer({16: flags}, "arrow_fouredge_B")


@pytest.mark.parametrize("case", IMPORTED_CASES, ids=lambda case: case["puzzle"].split("/")[0])
def test_an_imported_link_has_the_original_puzzle_and_answer(case):
    instance = read_link(case["link"])
    assert (instance.puzzle, instance.answer) == (read_link(case["puzzle"]).puzzle, case["answer"])


def test_every_genre_has_an_imported_link():
    expected = {genre.name for genre in load_all_genres() if is_builtin(genre)}
    assert {read_link(case["puzzle"]).kind for case in IMPORTED_CASES} == expected


@pytest.mark.parametrize(
    ("tag", "problem", "expected"),
    [
        ("shikaku", make_number_layer({16: " ", 17: "", 18: 1}, 7), "..1"),
        ("shikaku", make_number_layer({18: 1}, 4) | make_circle_layer({16: 2, 18: 2}), ".g1"),
        ("kurodoko", make_number_layer({16: "", 18: 2}, 6), ".g2"),
        ("slitherlink", make_number_layer({16: " ", 17: "", 18: 2}), ".g2"),
        ("akari", make_number_layer({16: 1}, 4) | {"surface": {16: 1, 18: 1}}, "6."),
        (
            "yajilin",
            make_number_layer({16: "1_2"}, mode="2") | {"surface": {16: 3, 18: 3}},
            "41a0.",
        ),
        ("yajilin", make_number_layer({16: "1_2"}, mode="2") | {"lineE": {"44,51": 2}}, "41b"),
        ("yajilin", make_number_layer({16: "1"}) | make_edge_arrows(0), "41b"),
        ("nurikabe", make_number_layer({16: [0, 1, 0, 0, 0, 0, 0, 0, 0]}, mode="7"), "2h"),
        ("nurikabe", {"thermo": [[]], "killercages": [[], []]} | make_edge_arrows(), "i"),
        ("masyu", make_number_layer({16: "", 17: " "}), "0"),
        ("ayeheya (ekawayeh)", {"freelineE": {"44,51": 2}}, "gh"),
    ],
)
def test_displayed_clues_are_read(tag, problem, expected):
    expected_puzzle = read_link(f"{tag.split()[0]}/3/1/{expected}").puzzle
    assert read_link(build_board_link(tag, ROW_SIZE, problem)).puzzle == expected_puzzle


@pytest.mark.parametrize(
    ("tag", "problem", "message"),
    [
        ("nurikabe", make_number_layer({16: 2}, 4), "white on white"),
        ("akari", make_number_layer({16: 1}) | {"surface": {16: 4}}, "black on black"),
        ("kurodoko", make_number_layer({16: 2}, 4) | make_circle_layer({16: 1}), "white on white"),
        ("shikaku", make_number_layer({16: 3}) | make_circle_layer({16: 2}), "black on black"),
        (
            "shikaku",
            make_number_layer({16: 3}, 7) | make_circle_layer({16: 1}),
            "black and a white circle",
        ),
        ("shikaku", {"number": {16: [2, 7, "1"], 18: [1, 6, "1"]}}, "clues differ"),
        ("akari", {"surface": {16: 4, 18: 3}}, "clues differ"),
        ("akari", make_number_layer({16: " "}, 7), "not on a black cell"),
        ("masyu", {"symbol": {16: [1, "circle_L", 1], 18: [1, "circle_S", 1]}}, "clues differ"),
        ("masyu", make_number_layer({16: " "}, 5) | make_circle_layer({16: 2}), "covers a symbol"),
        ("masyu", make_number_layer({16: ""}, 7), "'number' objects"),
        ("masyu", {"symbol": {16: [1, "circle_L", 0]}}, "not displayed"),
        ("masyu", make_circle_layer({"121E": 1}), "edge or vertex"),
        (
            "yajilin",
            make_number_layer({16: "1_2"}, mode="2") | {"surface": {18: 3}},
            "clues differ",
        ),
        ("yajilin", {"surface": {18: 4}}, "shading"),
        ("yajilin", make_number_layer({16: "1_2"}), "not a number"),
        ("yajilin", make_number_layer({16: "1_4"}, mode="2"), "not a number"),
        ("yajilin", make_number_layer({16: "1"}) | make_edge_arrows(0, 1), "several arrows"),
        ("yajilin", make_number_layer({16: "1_2"}, mode="2") | {"lineE": {"45,52": 2}}, "walls"),
        ("nurikabe", make_number_layer({16: "1"}) | make_edge_arrows(0), "an arrow"),
        ("nurikabe", make_number_layer({16: " "}, 6), "a white circle"),
        ("nurikabe", make_number_layer({16: 2}, 10), "colour style 10"),
        ("nurikabe", make_number_layer({16: "2"}, mode="8"), "submode '8'"),
        ("nurikabe", make_number_layer({44: 2}), "edge or vertex"),
        ("nurikabe", {"number": {16: ["6", 1, "1", "L"]}}, "rotated"),
        ("nurikabe", {"numberS": {204: ["2", 1]}}, "in a corner"),
        ("classic", make_number_layer({16: "12"}, mode="5"), "candidates"),
        ("heyawake", {"numberS": {204: ["1", 4]}}, "white on white"),
        ("heyawake", {"lineE": {121: 98}}, "cross marks"),
        ("heyawake", {"lineE": {"43,44": 12}}, "line style 12"),
        ("heyawake", {"lineE": {"44,51": 2, "45,52": 21}}, "two line widths"),
        ("heyawake", {"deletelineE": {"44,51": 1}}, "deleted grid edges"),
        ("heyawake", {"thermo": [[], [16, 17]]}, "thermometers"),
        ("heyawake", {"freeline": {"16,17": 2}}, "lines between cells"),
        ("heyawake", {"fog": {16: 1}}, "'fog' objects"),
        ("starbattle", make_number_layer({9: "1"}), "no star beside"),
        (
            "starbattle",
            make_number_layer({9: "1"}, 4) | make_circle_layer({10: 2}, "star"),
            "colour style 4",
        ),
        (
            "starbattle",
            make_number_layer({9: "1"}) | make_circle_layer({10: 2, 11: 2}, "star"),
            "outside the board",
        ),
    ],
)
def test_an_unsupported_object_is_refused(tag, problem, message):
    with pytest.raises(InputError, match=message):
        read_link(build_board_link(tag, ROW_SIZE, problem))


@pytest.mark.parametrize(
    ("fields", "lines", "message"),
    [
        ({IMAGE: compress_payload('{"url":"clues.png"}')}, {}, "overlay image"),
        ({IMAGE: compress_payload("{}"), 22: "x"}, {}, "unknown header fields"),
        ({ANGLE: 45}, {}, "rotation 45"),
        ({X_SIGN: 0}, {}, "reflection 0,1"),
        ({SOURCE: "https://example.org/p?nurikabe/v:/3/1/2h"}, {}, "variant mark"),
        ({7: 152, 8: 76, 9: 17, ANGLE: 90}, SOLVE_MODE, "cropped"),
        ({7: 152, 8: 76, 9: 16}, SOLVE_MODE, "cropped"),
        ({}, {2: ["3", "2", "1"]}, "neither grid lines nor dots"),
        ({}, {19: ["x"]}, "unknown data"),
        ({}, {17: ["nurikabe", "irregular"]}, "'irregular'"),
        ({}, {17: ["noconflict"]}, "no genre tag"),
    ],
)
def test_an_unsupported_setting_is_refused(fields, lines, message):
    with pytest.raises(InputError, match=message):
        read_link(build_board_link(*NURIKABE, fields=fields, lines=lines))


@pytest.mark.parametrize(
    ("fields", "lines"),
    [
        ({IMAGE: compress_payload('{"url":null,"opacity":100}')}, {}),
        ({7: 152, 8: 76, 9: 17}, SOLVE_MODE),
        ({}, {17: ["noconflict", "nurikabe"]}),
        ({}, {1: [0, 0, 1, 0]}),
    ],
)
def test_a_setting_that_hides_nothing_is_accepted(fields, lines):
    assert read_link(build_board_link(*NURIKABE, fields=fields, lines=lines)) == read_link(
        build_board_link(*NURIKABE)
    )


def test_a_custom_colour_is_refused_only_if_it_changes_an_object():
    def read_masyu(colours, is_enabled=1):
        lines = {13: is_enabled, 14: {"symbol": colours}}
        return read_link(
            build_board_link("masyu", ROW_SIZE, make_circle_layer({16: 1}), lines=lines)
        )

    expected = read_masyu({})
    assert read_masyu({16: "rgba(255, 255, 255, 1)", 17: "#ff0000"}) == expected
    assert read_masyu({16: "#000000"}, is_enabled=0) == expected
    with pytest.raises(InputError, match="custom colour '#000000'"):
        read_masyu({16: "#000000"})
    lines = {13: 1, 15: {"surface": {18: "#ffffff"}}}
    with pytest.raises(InputError, match="custom colour '#ffffff'"):
        read_link(build_board_link(*NURIKABE, {"surface": {18: 1}}, lines=lines))


@pytest.mark.parametrize(
    "title", ["Nurikabe (pairs)", "Domino Nurikabe", "Toroidal", "Tapa", "Star Battle 3"]
)
def test_a_variant_title_requires_the_genre_option(title):
    link = build_board_link(*NURIKABE, fields={TITLE: f"Title: {title}"})
    with pytest.raises(InputError, match=r"title may name a variant.*--genre"):
        read_link(link)
    assert read_link(link, "nurikabe").name == title


@pytest.mark.parametrize(
    "title", ["Nurikabe", "Easy Nurikabe #12 (10x10)", "Nurikabe by Ann", "Pearl Island"]
)
def test_an_ordinary_title_is_accepted(title):
    fields = {TITLE: f"Title: {title}", AUTHOR: "Author: Ann"}
    assert read_link(build_board_link(*NURIKABE, fields=fields)).name == title


@pytest.mark.parametrize(
    "walls",
    [
        [],
        [f"{point},{point + 8}" for point in range(75, 100, 8)],
        [
            f"{point + row_offset},{point + row_offset + 1}"
            for point in range(81, 85)
            for row_offset in (0, 8, 16)
        ],
    ],
)
def test_missing_or_different_sudoku_boxes_are_refused(walls):
    with pytest.raises(InputError, match="boxes are missing, or differ"):
        read_link(build_board_link("classic", (4, 4), {"lineE": dict.fromkeys(walls, 2)}))


@pytest.mark.parametrize(
    ("fields", "width", "clue_cell", "direction", "shaded_cell"),
    [
        ({}, 3, 0, 1, 2),
        ({ANGLE: 90}, 2, 1, 2, 5),
        ({ANGLE: 180}, 3, 5, 3, 3),
        ({ANGLE: 270}, 2, 4, 0, 0),
        ({X_SIGN: -1}, 3, 2, 3, 0),
        ({Y_SIGN: -1}, 3, 3, 1, 5),
        ({ANGLE: 90, X_SIGN: -1}, 2, 0, 2, 4),
        ({ANGLE: 90, Y_SIGN: -1}, 2, 5, 0, 1),
    ],
)
@pytest.mark.parametrize(
    "problem",
    [make_number_layer({16: "1_2"}, mode="2"), make_number_layer({16: "1"}) | make_edge_arrows(6)],
)
def test_the_transform_applies_to_arrows_and_answers(
    problem, fields, width, clue_cell, direction, shaded_cell
):
    instance = read_link(
        build_board_link("yajilin", (3, 2), problem, {"surface": {18: 1}}, fields=fields)
    )
    assert instance.puzzle.width == width
    assert instance.puzzle.cell_clues == ((clue_cell, Arrow(direction, 1)),)
    assert instance.marked_literals == {instance.puzzle.variable_layout.shaded[shaded_cell]}


def test_the_transform_applies_to_walls_and_edge_answers():
    edge, fields = {"44,51": 2}, {ANGLE: 270}
    rooms = read_link(
        build_board_link("norinori", ROW_SIZE, {"lineE": edge}, fields=fields)
    ).puzzle.rooms
    assert rooms == ((0, 1), (2,))
    instance = read_link(
        build_board_link("slitherlink", ROW_SIZE, {}, {"lineE": {"44,51": 3}}, fields=fields)
    )
    assert [instance.puzzle.variable_layout.get_literal_cells(line) for line in instance.known] == [
        (1, 2)
    ]


def test_reflected_edge_arrows_of_an_old_version_are_refused():
    problem = make_number_layer({16: "1"}) | make_edge_arrows(0)
    with pytest.raises(InputError, match=r"before 3\.0\.5"):
        read_link(
            build_board_link(
                "yajilin", ROW_SIZE, problem, fields={X_SIGN: -1}, lines={10: [3, 0, 4]}
            )
        )


STAR_BATTLE = "starbattle", ROW_SIZE, make_number_layer({9: "1★"})
AKARI, MASYU, YIN_YANG = (
    ("akari", ROW_SIZE, {}),
    ("masyu", ROW_SIZE, {}),
    ("yin-yang", ROW_SIZE, {}),
)


def read_checked_answer(board, lists, checks=(), settings=None):
    lines = {7: settings or {}, 16: {f"sol_or_{check}": True for check in checks}}
    fields = {OR_FLAG: json.dumps(bool(checks))}
    return read_link(build_board_link(*board, None, lists, fields=fields, lines=lines)).answer


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((STAR_BATTLE, [[]] * 5 + [["17,1E"]]), ".#."),
        ((STAR_BATTLE, [["17"], ["17"]], ["surface", "star"]), ".#."),
        ((AKARI, [[]] * 5 + [["17,3H"]]), ".#."),
        ((AKARI, [["17"]], ["akari"]), ".#."),
        ((YIN_YANG, [[]] * 5 + [["16,1A", "17,2A", "18,2A"]]), ".##"),
        ((YIN_YANG, [["18"], ["16", "17", "18"]], ["surface", "circle"]), "..#"),
        ((NURIKABE, [[[17, 2], [18, 5, 1]]]), "..#"),
        ((MASYU, [["16,17,1"]], ["loopline"]), "╶╴."),
        ((MASYU, [["16,17,2"]], ["loopline_exact"]), "╶╴."),
        ((MASYU, [[], ["16,17,3"]], (), {"sol_loopline_exact": True}), "╶╴."),
    ],
)
def test_a_checked_answer_is_read(arguments, expected):
    assert read_checked_answer(*arguments) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((STAR_BATTLE, [[]] * 5 + [["17,2F"]]), "symbol '2F'"),
        ((AKARI, [[]] * 5 + [["17,4I"]]), "symbol '4I'"),
        ((YIN_YANG, [[]] * 5 + [["16,2A", "17,1E"]]), "symbol '1E'"),
        ((STAR_BATTLE, [["17"]], ["tent"]), "not shading or marks"),
        ((STAR_BATTLE, [["16"], ["17"]], ["surface", "star"]), "two different answers"),
        ((MASYU, [[], ["16,17,2"]]), "double"),
        ((MASYU, [["16,17,3", "17,18,8"]], ["loopline_exact"]), "several line styles"),
    ],
)
def test_an_unsupported_checked_answer_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        read_checked_answer(*arguments)


def test_an_answer_layer_with_only_unsupported_objects_is_refused():
    with pytest.raises(InputError, match="drawn in lineEs"):
        read_link(build_board_link(*NURIKABE, {"lineE": {"44,51": 3}}))


@pytest.mark.parametrize("name", ["p", "a"])
def test_a_repeated_url_parameter_is_refused(name):
    link = build_board_link(*NURIKABE, None, [["18"]])
    with pytest.raises(InputError, match=f"more than one '{name}' parameter"):
        read_link(f"{link}&{name}={compress_payload('[]')}")
