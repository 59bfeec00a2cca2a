import json

import pytest
from samples import AMBIGUOUS, DATA, SOLUTION, UNIQUE, load_instance, load_puzzle

from puzzleproof import Grid, InputError, convert, list_solutions, load, verify
from puzzleproof.paths.grid_reader import read_path_grid
from puzzleproof.pencil.formats.grids import format_interior_walls

FORMATS_DIRECTORY = DATA / "formats"
EXPECTED = json.loads((FORMATS_DIRECTORY / "expected.json").read_text(encoding="utf-8"))


def assert_puzzle_matches(puzzle, name):
    expected = EXPECTED["puzzles"][name]
    assert (puzzle.height, puzzle.width) == (expected["rows"], expected["cols"])
    assert list(puzzle.room_of) == [room for row in expected["rooms"] for room in row]
    assert format_interior_walls(puzzle) == (
        "".join(expected["wall_right"]),
        "".join(expected["wall_below"]),
    )
    assert ["?" if clue == -1 else clue for clue in puzzle.clues] == expected["clues"]


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_saved_file_has_the_expected_puzzle_and_answer(name):
    entry = EXPECTED["files"][name]
    if entry.get("variant"):
        with pytest.raises(InputError, match="variant mark"):
            load_instance(FORMATS_DIRECTORY / name)
        return
    instance, expected = (
        load_instance(FORMATS_DIRECTORY / name),
        EXPECTED["puzzles"][entry["puzzle"]],
    )
    assert_puzzle_matches(instance.puzzle, entry["puzzle"])
    stored_answer = instance.answer or instance.marks
    assert bool(stored_answer) == entry["has_answer"]
    if stored_answer:
        assert stored_answer.replace("?", ".") == "".join(expected["stored_answer"])
    if expected.get("solutions") and expected["solution_count"] == len(expected["solutions"]):
        assert sorted(list_solutions(instance.puzzle)) == sorted(
            map("".join, expected["solutions"])
        )


@pytest.mark.parametrize("case", EXPECTED["url_cases"], ids=lambda case: case["url"])
def test_every_link_variation_gives_the_expected_puzzle(case):
    assert_puzzle_matches(load_puzzle(case["url"]), case["puzzle"])


@pytest.mark.parametrize("case", EXPECTED["damaged_urls"], ids=lambda case: case["why"])
def test_a_damaged_link_is_refused(case):
    with pytest.raises(InputError, match=r"cut off|unknown character"):
        load_puzzle(case["url"])


def build_sample_texts():
    names = [
        "plain.url",
        "plain.pzprv3.txt",
        "plain.solved.pzprv31.txt",
        "plain.puzzlekit.txt",
        "plain.penpa-edit.url",
    ]
    texts = {name: (FORMATS_DIRECTORY / name).read_text() for name in names}
    grid = texts["plain.puzzlekit.txt"]
    answer = "\n".join(" ".join(row) for row in load_puzzle(UNIQUE).rows(SOLUTION))
    texts["with answer"] = f"{grid}\n4 6\n{answer.replace('#', 'X').replace('.', '-')}"
    rows = grid.strip().split("\n")
    texts["sections"] = "\n".join(
        ["[problem]", *rows[1:5], "[areas]", *rows[5:], "[solution]", answer, "[end]"]
    )
    texts["toml"] = convert(load_instance(UNIQUE), "toml")
    texts["tsv"] = f"Name\tURL\n部屋\t{UNIQUE}\n"
    return texts


TEXT_TRANSFORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "comment": lambda text: "# Sunday's puzzle, 部屋\n" + text,
    "title": lambda text: "Sunday's puzzle\n" + text,
}


@pytest.mark.parametrize("transform", TEXT_TRANSFORMS)
@pytest.mark.parametrize("name", build_sample_texts())
def test_whitespace_bom_comments_and_titles_are_tolerated(name, transform, tmp_path):
    path = tmp_path / "パズル.txt"
    path.write_bytes(TEXT_TRANSFORMS[transform](build_sample_texts()[name]).encode())
    (result,) = verify(path)
    if (name, transform) == ("toml", "title"):
        assert (result.source.line, "not valid TOML" in result.message) == (1, True)
    else:
        assert result.proved
        assert result.instance.puzzle == load_puzzle(UNIQUE)


@pytest.mark.parametrize(
    "line",
    [
        '"{}"',
        "<{}>",
        "[Easy]({})",
        "[{0}]({0})",
        "- `{}`",
        "Easy: {}",
        "[InternetShortcut]\nURL={}\nIconIndex=0",
    ],
)
def test_link_is_extracted_from_surrounding_markup(line, tmp_path):
    (tmp_path / "list.txt").write_text(line.format(UNIQUE))
    assert load_puzzle(tmp_path) == load_puzzle(UNIQUE)


TOML = 'version = 1\nrooms = """\na a b\nc c b\n"""\n'


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("2 2\n- -\n-\na a\na a", 3, "has 1 item, not 2"),
        ("1 2\n1 0\na a", 1, "different clues"),
        ("1 2\n- -\na a\n1 1\n-\na", 4, "unexpected text"),
        (UNIQUE.replace("heyawake", "akichi"), 1, "'akichi'"),
        (UNIQUE + ".", 1, "full stop"),
        (UNIQUE[:-1], 1, "chat programs"),
        ("https://puzz.link/p?heyawake/99999/99999/", 1, "past the limit"),
        ("https://example.org/short", 1, "not a puzz.link"),
        (f"url\texpect\n{UNIQUE}\tuniq", 2, "the choices are"),
        (TOML + 'expcet = "none"', 6, "did you mean 'expect'"),
        (TOML + 'clues = """\n1 . .\n. x .\n"""', 8, "'x' is not a number"),
        (TOML + 'inner_walls = ["r1c1-r2c2"]', 6, "neighbouring"),
        (TOML.replace("1", "2"), 1, "version 2"),
        ('{"data": {"a": {}, "a": {}}}', None, "twice"),
        ("pzprv3.1\nakichi\n1\n1\n.", 1, "'akichi'"),
        ("pzprv3.1/heyawake/1/1/1/.\npzprv3.1/heyawake/1/1/2/.", 1, "more than one"),
        ("3\n...\n.*.\n...", None, "puzzleproof paths"),
        (f"url\texpect\n{UNIQUE} multiple", 2, "check the separators"),
        (f"{UNIQUE} multiple", 1, "use a table"),
        (f"url,url 2\n{UNIQUE},{AMBIGUOUS}", 2, "outside its url column"),
        ("url,solutions", 1, "would not be read"),
        (f"pzprv3.1/heyawake/1/1/1/.\n{AMBIGUOUS}", 1, "unexpected text"),
        ("pzprv3.1/heyawake/1/1/1/.\ninfo:{}\n1 1\n-\na", 1, "unexpected text"),
        ("1 1\n-\na\npzprv3.1/heyawake/1/1/1/.", 4, "unexpected text"),
        ("1x1\n-\na\n1 1\n1\na", None, "another grid"),
        ('{"data": {"a": {"problem": "1 1\\n1\\na", "answer": ""}}}', 1, "'answer'"),
        ('{"name": "akichi", "data": {}}', None, "'akichi'"),
        ("just some words", None, "no puzzle"),
        ("", None, "empty"),
        ("a\0b", None, "UTF-8"),
    ],
)
def test_bad_input_names_its_cause_and_line(text, line, message, tmp_path):
    (tmp_path / "bad.txt").write_text(text)
    (result,) = verify(tmp_path)
    assert (result.status, result.source.line, result.exit_status) == ("error", line, 2)
    assert message in result.message


def test_a_line_without_a_link_below_the_first_is_an_error(tmp_path):
    (tmp_path / "list.txt").write_text(f"{UNIQUE}\n99dc0fgsg\n{UNIQUE} {UNIQUE}")
    assert [result.status for result in verify(tmp_path)] == ["proved", "error", "proved", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        f"name,url\n#one,{AMBIGUOUS}",
        f"#1 {AMBIGUOUS}",
        f"#,name,url,expect\n1,a,{UNIQUE},multiple",
        f"# name\turl\texpect\na\t{UNIQUE}\tnone",
        f"name;link;expect\na;{UNIQUE};none",
    ],
)
def test_false_claim_after_a_hash_or_under_a_header_is_refuted(text, tmp_path):
    (tmp_path / "list.txt").write_text(text)
    assert [result.status for result in verify(tmp_path)] == ["refuted"]


@pytest.mark.parametrize(
    "appendix", [UNIQUE, "TrialData(1)\n. . 1\n+ # +", 'history:{"a": "/"}\ninfo:{}']
)
def test_editor_appendix_of_a_pzprv3_file_is_ignored(appendix, tmp_path):
    (tmp_path / "saved.txt").write_text(
        (FORMATS_DIRECTORY / "plain.pzprv31.txt").read_text() + appendix
    )
    assert load_puzzle(tmp_path) == load_puzzle(UNIQUE)


def test_collection_reports_item_lines_and_split_labels(tmp_path):
    data = {
        "good": {"problem": "1 3\n1 - 0\na b a", "solution": "1 3\nx - -"},
        "bad": {"problem": "1"},
    }
    (tmp_path / "set.json").write_text(json.dumps({"data": data}, indent=1))
    good, bad = verify(tmp_path)
    assert (good.status, good.source.line, bad.status, bad.source.line) == ("proved", 3, "error", 7)
    assert "separate patches" in good.notes[0]


@pytest.mark.parametrize("text", ["2\n.*\n..", ".#\n..", "My small grid\n2 2\n\n. *\n.\t. \n"])
def test_path_grid_notations_are_read(text):
    assert read_path_grid(text) == Grid.of(2, 2, [(1, 0)])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("..\n...", 2),
        ("3\n..\n..", 1),
        (".x.\n...", 1),
        ("..\nend", 2),
        ("S . X E\n. . . .", 1),
        ("SooX\n....", 1),
    ],
)
def test_invalid_path_grid_is_reported_at_its_line(text, line):
    with pytest.raises(InputError) as error:
        read_path_grid(text)
    assert error.value.line == line


def test_stored_version_1_instances_load_and_verify():
    path = DATA / "instances-v1.toml"
    instances = list(load(path))
    assert [len(instances), instances[2].expect, instances[9].claim] == [18, "multiple", 2**64 - 1]
    assert all(verify(path))
