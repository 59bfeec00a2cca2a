"""Text or a difference in style that may mark a variant is never dropped from a Penpa+ link."""

import pytest
from penpa_links import build_board_link, make_circle_layer, make_number_layer

from puzzleproof import InputError
from puzzleproof.pencil.formats.links import read_link

ROW_SIZE = 3, 1  # Cells 16 to 18, with vertices 43 to 46 above and 50 to 53 below.
NURIKABE = "nurikabe", ROW_SIZE, make_number_layer({16: 2})
STAR_BATTLE = "starbattle", ROW_SIZE, make_number_layer({9: "1★"})
TITLE, AUTHOR, SOURCE = 15, 16, 17


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({TITLE: "Star Nurikabe"}, "title"),
        ({TITLE: "2 Star Nurikabe"}, "title"),
        ({TITLE: "Nurikabe+", AUTHOR: "Ann + Bob"}, "title"),
        ({TITLE: "Nurikabe ≠"}, "title"),
        ({TITLE: "159 Nurikabe"}, "title"),
        ({TITLE: "Domino Nurikabe", AUTHOR: "Ann (domino)"}, "title"),
        ({AUTHOR: "Ann (toroidal)"}, "author field"),
        ({SOURCE: "Book,numbers are off by one"}, "rules text.*off by one"),
    ],
)
def test_header_text_that_may_name_a_variant_requires_the_genre_option(fields, message):
    link = build_board_link(*NURIKABE, fields=fields)
    with pytest.raises(InputError, match=f"{message}.*--genre"):
        read_link(link)
    assert read_link(link, "nurikabe").kind == "nurikabe"


@pytest.mark.parametrize(
    ("board", "title"),
    [
        (NURIKABE, "Nurikabe #12"),
        (NURIKABE, "Nurikabe 12"),
        (NURIKABE, "#12 Nurikabe"),
        (NURIKABE, "12. Nurikabe"),
        (NURIKABE, "Day 12: 10×10 Nurikabe"),
        (NURIKABE, "Nurikabe (3 stars)"),
        (STAR_BATTLE, "1-star Star Battle"),
        (STAR_BATTLE, "Star Battle 1★ #3"),
    ],
)
def test_numbering_or_a_rating_in_the_title_is_accepted(board, title):
    assert read_link(build_board_link(*board, fields={TITLE: title})).name == title


def test_source_text_that_is_displayed_as_rules_is_reported():
    link = build_board_link(*NURIKABE, fields={SOURCE: "Book,numbers are off by one"})
    (note,) = read_link(link, "nurikabe").notes
    assert note.endswith(": numbers are off by one")


def make_number_pair(first, second, shading=None):
    """Return a layer with two numbers, whose style and submode are `first` and `second`."""
    surfaces = {16: shading, 18: shading} if shading else {}
    return {"number": {16: ["1", *first], 18: ["1", *second]}, "surface": surfaces}


@pytest.mark.parametrize(
    ("tag", "problem", "message"),
    [
        ("nurikabe", make_number_pair((1, "1"), (1, "5")), "number sizes"),
        ("heyawake", make_number_layer({18: 1}) | {"numberS": {204: ["1", 1]}}, "number sizes"),
        (
            "kurodoko",
            make_number_layer({16: 2, 18: 2})
            | {"symbol": {16: [1, "circle_L", 1], 18: [1, "circle_S", 1]}},
            "circle sizes",
        ),
        ("kurodoko", {"number": {16: ["2", 6, "1"], 18: ["", 6, "5"]}}, "circle sizes"),
        ("akari", make_number_pair((7, "1"), (1, "1"), 3), "circles around numbers"),
        ("akari", make_number_pair((7, "1"), (4, "1"), 1), "circles around numbers"),
        ("akari", make_number_pair((4, "1"), (1, "1"), 8), "number colours"),
        ("masyu", make_circle_layer({16: 1}) | make_number_layer({16: ""}, 6, "5"), "two sizes"),
        ("masyu", make_circle_layer({16: 1}) | {"numberS": {204: ["", 6]}}, "circle in a corner"),
        ("kurodoko", {"numberS": {204: ["", 6]}}, "circle in a corner"),
        ("starbattle", make_number_layer({44: "1★"}), "edge or vertex"),
        ("akari", {"surface": {17: 4}, "lineE": {"44,51": 2}}, "outline every clue"),
        ("akari", {"surface": {16: 4, 18: 4}, "lineE": {"44,51": 2}}, "outline every clue"),
        ("akari", {"surface": {16: 4}, "lineE": {"44,51": 21}}, "thicker"),
    ],
)
def test_a_style_that_may_mark_a_rule_is_refused(tag, problem, message):
    with pytest.raises(InputError, match=message):
        read_link(build_board_link(tag, ROW_SIZE, problem))


@pytest.mark.parametrize(
    ("tag", "problem", "expected_cells"),
    [
        ("nurikabe", make_number_pair((1, "6"), (1, "6")), [0, 2]),
        ("tapa", make_number_pair((1, "1"), (1, "4")), [0, 2]),
        ("akari", make_number_pair((7, "1"), (4, "1"), 4), [0, 2]),
        ("akari", make_number_layer({16: 1}, 7) | {"surface": {16: 1, 18: 1}}, [0, 2]),
        ("akari", {"surface": {16: 4, 17: 4}, "lineE": {"45,52": 2}}, [0, 1]),
        ("akari", {"surface": {16: 4, 17: 4}, "lineE": {"44,51": 2, "45,52": 2}}, [0, 1]),
    ],
)
def test_a_uniform_style_is_accepted(tag, problem, expected_cells):
    puzzle = read_link(build_board_link(tag, ROW_SIZE, problem)).puzzle
    assert [cell for cell, _ in puzzle.cell_clues] == expected_cells


@pytest.mark.parametrize(
    ("tag", "objects", "message"),
    [
        ("nurikabe", {"lineE": {"44,51": 3}}, "drawn in lineEs"),
        ("yajilin", {"line": {"17,18": 2}}, "drawn in lines"),
        ("yin-yang", make_circle_layer({18: 2}, "square_L"), "drawn in symbols"),
    ],
)
def test_a_white_mark_does_not_hide_an_unread_answer(tag, objects, message):
    white_mark = {"surface": {16: 2}}
    assert read_link(build_board_link(tag, ROW_SIZE, {}, white_mark)).marked_literals
    with pytest.raises(InputError, match=message):
        read_link(build_board_link(tag, ROW_SIZE, {}, white_mark | objects))
