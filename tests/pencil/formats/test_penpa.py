import base64
import json
import zlib

import pytest
from penpa_links import (
    build_board_link,
    build_payload_link,
    compress_payload,
    make_circle_layer,
    make_number_layer,
)
from samples import DATA, UNIQUE

from puzzleproof import InputError, verify
from puzzleproof.pencil.formats.links import read_link

FORMATS_DIRECTORY = DATA / "formats"
CORRECT_CELLS, WRONG_CELLS = ["23", "36", "44", "55"], ["23", "36", "44", "54"]


def read_sample_payload():
    data = (FORMATS_DIRECTORY / "plain.penpa-solve.url").read_text().split("&p=")[1]
    return zlib.decompress(base64.b64decode(data), -15).decode()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("square,", "hex,", "grid type"),
        ("square,", "6,", "first version"),
        ('["heyawake"]', '["akichiwake"]', "genre"),
        ("zS:{}", 'zS:{"22":1}', "shading"),
        ("zY:{}", 'zY:{"22":[1,"circle_L",1]}', "a white circle"),
        ('"93,103":2', '"93,103":12', "line style"),
        ('"93,103":2', '"93,104":2', "slanted"),
        ("[22,1,", "[23,", "missing"),
        ('"24":[1,', '"24":["A",', "not a number"),
        ('"24":[1,', '"2":[1,', "outside the board"),
    ],
)
def test_a_penpa_drawing_with_other_rules_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        read_link(build_payload_link(read_sample_payload().replace(old, new, 1)))


def test_penpa_requires_a_genre_and_limits_the_inflated_size():
    link = build_payload_link(read_sample_payload().replace('["heyawake"]', "[]"))
    with pytest.raises(InputError, match=r"no genre tag.*--genre"):
        read_link(link)
    assert read_link(link, "aqre").kind == "aqre"
    assert read_link(build_payload_link(read_sample_payload()), "aqre").kind == "roomshade"
    untagged = read_link(link, "heyawake")
    assert read_link(f"https://example.org/#m=solve&p={UNIQUE}").puzzle == untagged.puzzle
    with pytest.raises(InputError, match="inflates past"):
        read_link(build_payload_link("0" * 20_000_000))


def build_sample_link(layer=None, answer=None, alternatives=(), text_fields="Title: ,Author: ,,"):
    lines = read_sample_payload().split("\n")
    flags = ["OFF", json.dumps(bool(alternatives)), compress_payload('{"url":null}')]
    lines[0] = ",".join([*lines[0].split(",")[:15], text_fields, *flags])
    lines[4] = json.dumps(layer or {})
    lines[16] = json.dumps(
        {"sol_or_wall": False} | {f"sol_or_{check}": True for check in alternatives}
    )
    return build_payload_link("\n".join(lines)) + (
        f"&a={compress_payload(json.dumps(answer))}" if answer else ""
    )


ANSWER_LINK_BUILDERS = {
    "multicolour": lambda cells: build_sample_link(
        {"surface": {"22": [2, 5]} | {cell: [5, 1] for cell in cells}}
    ),
    "squares": lambda cells: build_sample_link(
        {"symbol": {cell: [2, "square_LL", 1] for cell in cells}}
    ),
    "checked squares": lambda cells: build_sample_link(None, [[], cells], ["surface", "square"]),
    "checked colours": lambda cells: build_sample_link(
        None, [[[cell, [4, 6]] for cell in cells], []]
    ),
}


@pytest.mark.parametrize("answer_style", ANSWER_LINK_BUILDERS)
def test_wrong_penpa_answer_is_refuted_in_every_drawing_style(answer_style):
    results = verify(
        [
            ANSWER_LINK_BUILDERS[answer_style](CORRECT_CELLS),
            ANSWER_LINK_BUILDERS[answer_style](WRONG_CELLS),
        ]
    )
    assert [result.status for result in results] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"surface": dict.fromkeys(WRONG_CELLS, 5)},), "colour"),
        (({"symbol": {"54": [2, "circle_M", 1]}},), "drawn in symbols"),
        (({"surface": {"2": 1}},), "outside the board"),
        ((None, [[["54", 5]]]), "colour"),
        ((None, [[["54", 2]]]), "not shading"),
        ((None, [[], [], [], [], [], ["54,2A"]]), "not shading"),
        ((None, [WRONG_CELLS], ["circle"]), "not shading"),
        ((None, [CORRECT_CELLS, WRONG_CELLS], ["surface", "square"]), "two different answers"),
    ],
)
def test_a_penpa_answer_that_cannot_be_read_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        read_link(build_sample_link(*arguments))


def test_penpa_text_escapes_and_commas_in_the_source_are_decoded():
    text_fields = "Title: 100%25%2C ok,Author: ,Book 12, p. 3,ON,"
    instance = read_link(build_sample_link(text_fields=text_fields))
    assert (instance.name, instance.notes) == ("100%25, ok", ())
    link_with_rules = build_sample_link(text_fields=text_fields + "a%2Cb%2Dc%2Ed%2Fe%41")
    for genre in (None, "aqre"):
        with pytest.raises(InputError, match=r"rules text.*--genre"):
            read_link(link_with_rules, genre)
    (note,) = read_link(link_with_rules, "heyawake").notes
    assert note.endswith(": a,b c&d=e%41")


@pytest.mark.parametrize(
    ("tag", "problem", "clues"),
    [
        ("masyu", make_circle_layer({16: 2, 18: 1}), "j"),
        ("nurikabe", make_number_layer({16: "2", 17: " ", 18: "?"}), "2g."),
        (
            "nurimisaki",
            make_number_layer({16: " ", 17: 2}, 6) | make_circle_layer({17: 1, 18: 1}),
            ".2.",
        ),
        ("akari", make_number_layer({16: 1}, 7) | {"surface": {16: 4, 18: 4}}, "6."),
        ("tapa", make_number_layer({16: "31"}, mode="4"), "a9h"),
        ("yajilin", make_number_layer({16: "1_2", 18: "0_1"}, mode="2"), "41a30"),
    ],
)
def test_penpa_clues_are_interpreted_by_genre(tag, problem, clues):
    assert (
        read_link(build_board_link(tag, (3, 1), problem)).puzzle
        == read_link(f"{tag}/3/1/{clues}").puzzle
    )


@pytest.mark.parametrize(
    ("tag", "problem", "message"),
    [
        ("masyu", make_circle_layer({16: 5}), "symbol 'circle_L' of style 5"),
        ("masyu", make_number_layer({16: 1}), "'number' objects"),
        ("nurikabe", make_circle_layer({16: 1}), "a white circle"),
        ("nurikabe", make_number_layer({16: "13"}, mode="4"), "is a list"),
        ("nurikabe", {"lineE": {"44,51": 2}}, "walls that Nurikabe"),
        ("slitherlink", {"lineE": {"43,44": 2}}, "'lineE' objects"),
        ("starbattle", {}, "number of stars"),
        ("akari", make_number_layer({16: 1}), "not on a black cell"),
    ],
)
def test_penpa_objects_that_the_genre_lacks_are_refused(tag, problem, message):
    with pytest.raises(InputError, match=message):
        read_link(build_board_link(tag, (3, 1), problem))


SLITHERLINK = "slitherlink", (2, 1), make_number_layer({14: 3, 15: 3})
LOOP = ["37,38,1", "38,39,1", "43,44,1", "44,45,1", "37,43,1", "39,45,1"]
MASYU = "masyu", (3, 3), make_circle_layer({16: 2, 32: 2})
YIN_YANG = "yin-yang", (4, 1), make_circle_layer({18: 2, 20: 2, 21: 1}, "circle_M")
STAR_BATTLE = "starbattle", (1, 1), make_number_layer({7: "1"}) | make_circle_layer({8: 2}, "star")
BOXES = [f"{point},{point + 1}" for point in range(89, 93)]
BOXES += [f"{point},{point + 8}" for point in range(75, 100, 8)]
GIVENS = {18 + index // 4 * 8 + index % 4: digit for index, digit in enumerate("123434122143432")}
SUDOKU = "classic", (4, 4), make_number_layer(GIVENS) | {"lineE": dict.fromkeys(BOXES, 2)}


@pytest.mark.parametrize(
    ("board", "correct", "wrong"),
    [
        (SLITHERLINK, [{"lineE": {"37,38": 3}}], [{"lineE": {"38,44": 3}}]),
        (SLITHERLINK, [None, [[], [], LOOP]], [None, [[], [], LOOP[1:]]]),
        (MASYU, [{"line": {"16,17": 3}}], [{"line": {"17,24": 3}}]),
        (YIN_YANG, [make_circle_layer({19: 2})], [make_circle_layer({19: 1})]),
        (YIN_YANG, [None, [[]] * 5 + [["19,2A"]]], [None, [["18"]]]),
        (SUDOKU, [make_number_layer({45: "1"})], [make_number_layer({45: "2"})]),
        (SUDOKU, [None, [[]] * 4 + [["45,1"]]], [None, [[]] * 4 + [["45,2"]]]),
    ],
)
def test_a_wrong_penpa_line_circle_or_digit_is_refuted(board, correct, wrong):
    results = verify([build_board_link(*board, *correct), build_board_link(*board, *wrong)])
    assert [result.status for result in results] == ["proved", "refuted"]


def test_star_count_is_read_from_outside_the_board():
    instance = read_link(build_board_link(*STAR_BATTLE, make_circle_layer({12: 2}, "star")))
    assert (instance.puzzle.parameter, instance.marks) == (1, "#")
