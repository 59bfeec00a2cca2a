"""Every format reads and writes each type of clue and of mark."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from puzzleproof import InputError, Puzzle, convert, load, prove, verify
from puzzleproof.cli.main import run
from puzzleproof.formats.detection import iter_detected_entries
from puzzleproof.pencil.formats.links import extract_links, read_link
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.clues import BLANK_CLUE, Arrow
from puzzleproof.pencil.registry import load_all_genres

# For each genre: a label grid, its only solution, and a wrong answer. A '/' is a line break.
GRIDS = {
    "akari": ("2 3/- 3 -/x - x", "o x o/x o x", "o x -/x o x"),
    "aqre": ("1 3/1 - 1/a a b", "- x x", "x - x"),
    "cave": ("2 2/2 -/2 -", "- x/- x", "- x/- -"),
    "hitori": ("2 3/1 1 1/2 3 4", "x - x/- - -", "x x -/- - -"),
    "lits": ("1 4/a a a a", "x x x x", "x x x -"),
    "masyu": ("3 3/b - -/- - -/- - b", "se ew sw/ns - ns/ne ew nw", "se sw -/ne nw -/- - -"),
    "norinori": ("1 2/- -/a a", "x x", "x -"),
    "nurikabe": ("1 3/2 - -", "2 - x", "- x x"),
    "shikaku": ("2 3/4 - 2/- - -", "1 1 2/1 1 2", "1 1 1/2 2 2"),
    "slitherlink": ("1 2/3 3", "14 11", "15 4"),
    "starbattle": (
        "4 4 1/b a b b/b b b b/c c d d/c c d d",
        "- x - -/- - - x/x - - -/- - x -",
        "- - x -/x - - -/- - - x/- x - -",
    ),
    "sudoku": (
        "4 4/1 2 3 -/3 4 - 2/2 - 4 3/- 3 2 1",
        "1 2 3 4/3 4 1 2/2 1 4 3/4 3 2 1",
        "1 2 3 1/3 4 1 2/2 1 4 3/4 3 2 1",
    ),
    "tapa": ("2 2/3 -/- -", "- x/x x", "- x/- x"),
    "yajilin": ("2 4/- - x x/- - 1e -", "se sw x x/ne nw - x", "se sw x x/ne nw - -"),
    "yinyang": ("1 4/b - b w", "b b b w", "b w b w"),
}


def read_instance(text, genre=None):
    (entry,) = iter_detected_entries(text, genre=genre)
    return entry.load_instance()


def format_label_grid(genre, answer_index=1):
    problem = GRIDS[genre][0]
    return f"{problem}/{problem.split('/')[0]}/{GRIDS[genre][answer_index]}".replace("/", "\n")


def format_collection(genre, answer_index):
    size = GRIDS[genre][0].split("/")[0]
    texts = GRIDS[genre][0], f"{size}/{GRIDS[genre][answer_index]}"
    problem, solution = (text.replace("/", "\n") for text in texts)
    data = {"one": {"problem": problem, "solution": solution}}
    return json.dumps({"count": 1, "name": genre.title(), "data": data})


def format_sections(genre, answer_index):
    size, *rows = GRIDS[genre][0].split("/")
    height, _, *stars = size.split()
    parts = {"setup": [f"puzzle {genre}", *(f"stars {count}" for count in stars)]}
    if read_instance(format_label_grid(genre), genre).puzzle.genre.has_rooms:
        rows, parts["areas"] = rows[: -int(height)], rows[-int(height) :]
    parts |= {"problem": rows, "solution": GRIDS[genre][answer_index].split("/")}
    return "\n".join(f"[{name}]\n" + "\n".join(part) for name, part in parts.items() if part)


def format_table(genre, answer_index):
    instance = read_instance(format_label_grid(genre, answer_index), genre)
    rows = "/".join(instance.puzzle.rows(instance.answer))
    return f"url\tanswer\n{convert(instance, 'url').strip()}\t{rows}\n"


def make_converting_formatter(*formats):
    def format_converted(genre, answer_index):
        text = format_label_grid(genre, answer_index)
        for output_format in formats:
            text = convert(read_instance(text, genre), output_format)
        return text

    return format_converted


FORMATTERS = {
    "label grid": format_label_grid,
    "collection": format_collection,
    "sections": format_sections,
    "table": format_table,
    "toml": make_converting_formatter("toml"),
    "pzprv3": make_converting_formatter("pzprv3"),
    "pzprv3, then toml": make_converting_formatter("pzprv3", "toml"),
    "pzprv3, then jsonl": make_converting_formatter("pzprv3", "jsonl"),
}


@pytest.mark.parametrize("format_name", FORMATTERS)
@pytest.mark.parametrize("genre", GRIDS)
def test_correct_answer_is_proved_and_wrong_answer_is_refuted(genre, format_name):
    genre_option = genre if format_name == "label grid" else None
    correct, wrong = (
        read_instance(FORMATTERS[format_name](genre, answer_index), genre_option)
        for answer_index in (1, 2)
    )
    assert correct.puzzle == wrong.puzzle == read_instance(format_label_grid(genre), genre).puzzle
    assert (prove(correct).status, prove(correct).notes) == ("proved", ())
    if genre == "yajilin" and "pzprv3" in format_name:
        assert "leave out 1 mark" in prove(wrong).notes[0]
    else:
        assert prove(wrong).status == "refuted"


@pytest.mark.parametrize("output_format", ["url", "pzprv3", "toml"])
@pytest.mark.parametrize("genre", load_all_genres(), ids=lambda genre: genre.name)
def test_every_genre_round_trips(genre, output_format):
    clues = [1, 4, BLANK_CLUE, "b", "w", Arrow(3, 17), Arrow(0, BLANK_CLUE), (-1, 2), (0,)]
    clues = [clue for clue in clues if genre.clues and genre.clues.is_valid_clue(clue)]
    clues = [
        clue for clue in clues if output_format == "toml" or clue not in genre.nonportable_clues
    ]
    labels = "aabbaabbccddccdd" if genre.has_rooms else "a" * 16
    clue_by_cell = dict(zip((0, 3, 8, 15, 5), clues, strict=False))
    puzzle = Puzzle.from_labels(4, labels, clue_by_cell, genre.name, 1 if genre.parameter else None)
    for expected in (puzzle, puzzle.variant(rule.name for rule in genre.flags.values() if rule)):
        assert read_instance(convert(PuzzleInstance(expected), output_format)).puzzle == expected


@pytest.mark.parametrize("output_format", ["url", "pzprv3"])
@pytest.mark.parametrize("change", [{"drop": ["span"]}, {"add": ["symmetry"]}, {"given": "#"}])
def test_format_refuses_a_variant_that_it_cannot_hold(change, output_format):
    with pytest.raises(InputError, match="cannot hold"):
        convert(PuzzleInstance(Puzzle.from_labels(1, "a", {}).variant(**change)), output_format)


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ("1 0 0/0 0/0 0", "proved"),
        ("0 -1 0/0 0/0 0", "proved"),
        ("0 1 0/0 0/0 0", "refuted"),
        ("0 0 0/0 0/0 -1", "refuted"),
    ],
)
def test_single_wrong_line_or_cross_is_refuted(lines, status, tmp_path):
    instance = read_instance(f"pzprv3.1/slither/1/2/3 3/0 2/{lines}")
    assert prove(instance).status == prove(instance, certify=tmp_path).status == status
    assert read_instance(convert(instance, "toml")).known == instance.known != ()


def test_yajilin_dot_means_only_that_the_cell_is_not_shaded():
    board = "pzprv3/yajilin/2/4/. . 0,- #/. . 4,1 ./"
    assert prove(read_instance(board + "+ . . ./. . . ."))
    assert not prove(read_instance(board + ". . . ./. . . +"))


def test_solution_may_mark_the_interior_region():
    assert read_instance("2 2\n2 -\n2 -\n2 2\nx -\nx -", "cave").answer == ".#.#"
    assert read_instance("1 2\n3 3\n1 2\nx x", "slither").answer == "┌─┐└─┘"


@pytest.mark.parametrize(
    ("link", "canonical_link"),
    [
        ("shikaku/2/1/2./", "shikaku/2/1/2."),
        ("nurikabe/2/1/1g&id=12", "nurikabe/2/1/1g"),
        ("nurikabe_edit/2/1/1./%22", "nurikabe/2/1/1."),
        ("hitori/2/2/1%23", "hitori/2/2/1@23"),
        ("hitori/2/2/1%22", "hitori/2/2/1@22"),
        ("hitori/2/2/%123%22", "hitori/2/2/@123"),
        ("hitori/2/2/1%4023", "hitori/2/2/1@23"),
        ("lits/d/2/2/0011", "lits/2/2/0o"),
        ("lits/c/2/2/0o", "lits/2/2/0o"),
        ("yajirin/b/2/1/a41", "yajilin/2/1/a41"),
        ("lightup/2/1/b", "bijutsukan/2/1/1g"),
        ("pzprv3/tapa/1/2/.%201,3", "tapa/2/1/ga9"),
    ],
)
def test_link_variation_equals_the_canonical_link(link, canonical_link):
    (extracted_link,), label = extract_links(f"Sunday, <https://puzz.link/p?{link}>")
    assert (read_link(extracted_link).puzzle, label) == (read_link(canonical_link).puzzle, "Sunday")


@pytest.mark.parametrize(
    ("text", "genre", "message"),
    [
        ("yajilin/o/2/1/a41", None, "outside the loop"),
        ("pzprv3/yajilin/1/2/o/. .", None, "outside the loop"),
        ("norinori/d/2/2/0011", None, "flag 'd'"),
        ("corral/2/1/1g", None, "calls this genre 'cave'"),
        ("fillomino/2/1/1g", None, "'fillomino' is not supported"),
        ("masyu/6/6/00016f", None, "cut off"),
        ("starbattle/6/6", None, "cut off"),
        ("nurikabe/2/1/0g", None, "not one that Nurikabe has"),
        ("pzprv3/mashu/1/2/- .", None, "not 1 or 2"),
        ("pzprv3/slither/1/2/3 3/1 0 1/1 1", None, "ends before"),
        ("1 3\n1 x -", "nurikabe", "holes"),
        ("1 3\na @ b", "lits", "holes"),
        ("1 2\n1 -\na a", "norinori", "has no clues"),
        ("1 3\n2 - -", None, "--genre"),
        ("1 3\n2 - -\n1 3\n- - x", None, "--genre"),
        ("1 1 1\na", None, "--genre"),
        ("Aqre pack 3\n1 3\n1 - 1\na a b", None, "--genre"),
        ("1 2\n3 3\n1 2\n15 11", "slither", "disagree"),
        ('{"count": 0, "name": "KillerSudoku", "data": {}}', "sudoku", "not supported"),
        ("[problem]\n" + "----\n" * 4 + "[areas]\n" + "abcd\n" * 4, "sudoku", "these .areas"),
        ("[setup]\npatternx 2\n[problem]\n" + "------\n" * 6, "sudoku", "3 by 2"),
        ('version = 1\nkind = "masyu"\nclues = "b."\nknown = ["r1c1"]', None, "not a mark"),
    ],
)
def test_input_that_is_invalid_for_the_genre_is_refused_with_its_cause(text, genre, message):
    with pytest.raises(InputError, match=message):
        read_instance(text, genre)


@pytest.mark.parametrize(
    ("genre", "clue_text", "link"),
    [
        ("akari", ".X.\n#1.", "akari/3/2/g.g.6"),
        ("masyu", "●.○", "masyu/3/1/j"),
        ("nurimisaki", "o ? 3", "nurimisaki/3/1/..3"),
        ("sudoku", "1000\n0200\n0000\n0004", "sudoku/4/4/1j2o4"),
        ("tapa", "3,1 . ?", "tapa/3/1/a9g."),
        ("yajilin", "2→ x ^0", "yajilin/3/1/420.10"),
    ],
)
def test_hand_typed_clue_notation_is_read(genre, clue_text, link):
    assert (
        read_instance(f'version = 1\nclues = """\n{clue_text}\n"""', genre).puzzle
        == read_link(link).puzzle
    )


def test_genre_option_applies_only_to_input_without_a_genre(tmp_path, capsys):
    path = tmp_path / "grid.txt"
    path.write_text(format_label_grid("aqre"))
    assert [instance.kind for instance in load([path, "masyu/3/1/j"], genre="Aqre")] == [
        "aqre",
        "masyu",
    ]
    certificates = str(tmp_path / "certificates")
    for command in (
        ["verify", "--certify", certificates],
        ["check", certificates, "--against"],
        ["convert", "--to", "url"],
        ["encode", "--to", "dimacs"],
    ):
        assert run([*command, str(path), "--genre", "aqre"]) == 0
    assert run(["verify", str(path)]) == 1
    assert run(["verify", str(path), "--genre", "aqree"]) == 2
    assert "'aqree' is not supported" in capsys.readouterr().err


def is_duplicate(first, second):
    return any("duplicates" in note for note in list(verify([first, second]))[1].notes)


def test_duplicate_detection_respects_genre_arrows_and_boxes():
    cave = Puzzle.from_clues("cave", 3, 2, {0: 2})
    assert is_duplicate(cave, Puzzle.from_clues("cave", 2, 3, {5: 2}))
    assert not is_duplicate(cave, replace(cave, kind="kurodoko"))
    pointing_in = Puzzle.from_clues("yajilin", 3, 2, {0: Arrow(1, 0)})
    assert is_duplicate(pointing_in, Puzzle.from_clues("yajilin", 3, 2, {2: Arrow(3, 0)}))
    assert is_duplicate(pointing_in, Puzzle.from_clues("yajilin", 2, 3, {0: Arrow(2, 0)}))
    assert not is_duplicate(pointing_in, Puzzle.from_clues("yajilin", 3, 2, {2: Arrow(1, 0)}))
    for side, is_transposable in ((4, True), (6, False)):
        row_puzzle, column_puzzle = (
            Puzzle.from_clues("sudoku", side, side, {cell: 1}) for cell in (1, side)
        )
        assert is_duplicate(row_puzzle, column_puzzle) == is_transposable


PLUGIN_SOURCE = """
from puzzleproof import genre_named, register

register(genre_named("yajilin").variant("loopy", adding=[]))
"""


def test_plugin_genre_supports_every_format_and_pytest_accepts_a_genre(tmp_path):
    def run_module(*arguments):
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    (tmp_path / "loopy.py").write_text(PLUGIN_SOURCE)
    (tmp_path / "grid.txt").write_text(format_label_grid("yajilin"))
    texts = [
        FORMATTERS[format_name]("yajilin", 1)
        for format_name in FORMATTERS
        if format_name != "label grid"
    ]
    for index, text in enumerate(texts):
        (tmp_path / f"{index}.txt").write_text(re.sub("[Yy]ajilin", "loopy", text))
    process = run_module(
        "puzzleproof", "verify", ".", "--json", "--plugin=loopy.py", "--genre=loopy"
    )
    assert process.returncode == 0
    assert [json.loads(line)["kind"] for line in process.stdout.splitlines()] == ["loopy"] * len(
        FORMATTERS
    )
    assert (
        "1 passed"
        in run_module("pytest", "--puzzleproof=grid.txt", "--puzzleproof-genre=yajilin").stdout
    )
