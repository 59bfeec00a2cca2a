"""Text that looks like a claim or a puzzle is read or refused, and never ignored."""

import json
from urllib.parse import quote

import pytest
from samples import AMBIGUOUS, DATA, UNIQUE, load_puzzle

from puzzleproof import verify

SECTIONS = "[problem]\n- - 1\n- 0 -\n[areas]\n1 1 2\n3 3 2\n"
PZPRV3_TEXT = (DATA / "formats" / "plain.pzprv31.txt").read_text()


@pytest.fixture
def verify_text(tmp_path):
    def write_and_verify(text):
        (tmp_path / "input.txt").write_text(text)
        return list(verify(tmp_path))

    return write_and_verify


@pytest.mark.parametrize(
    "text",
    [
        f"Title,Puzzle URL,Expected\na,{UNIQUE},multiple",
        f"name\tverdict\tpuzzlink_url\na\tNone\t{UNIQUE}",
        f"#hard {AMBIGUOUS}",
        f"#hard: {AMBIGUOUS}",
        "[problem]\n- 1\n[areas]\n1 2\n[solution]\nx -",
    ],
)
def test_false_claim_is_read_and_refuted(text, verify_text):
    assert [result.status for result in verify_text(text)] == ["refuted"]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (f"a,{UNIQUE},multiple", 1, "looks like a claim"),
        (f"Sunday {UNIQUE} (2 solutions)", 1, "looks like a claim"),
        (f"{UNIQUE} # not unique", 1, "looks like a claim"),
        (f"{UNIQUE} .#..../....#./..#.../..#...", 1, "looks like a claim"),
        (f"{UNIQUE}\t2", 1, "no header"),
        (f"a;{UNIQUE};mehrdeutig", 1, "no header"),
        (f"puzzle,solutions\n{UNIQUE}", 1, "needs a 'url' column"),
        ("url,is_unique", 1, "would not be read"),
        ("url,expect,verdict", 1, "would not be read"),
        (f"url,status\n{UNIQUE},multiple", 2, "would not be read"),
        (f"url,\n{UNIQUE},none", 2, "would not be read"),
        (f"expect: none\n{UNIQUE}", 1, "in the title"),
        (f"No solution\n{PZPRV3_TEXT}", None, "in the title"),
        (f"Sunday has multiple solutions {UNIQUE}", 1, "looks like a claim"),
        (f"url,Correct answer\n{UNIQUE},x", 1, "would not be read"),
        (f"url,result\n{UNIQUE},none", 2, "would not be read"),
        (f"{UNIQUE} Impossible", 1, "looks like a claim"),
        (f"url,# Solutions\n{UNIQUE},2", 1, "would not be read"),
        (f"name,url\n#N/A,#N/A\na,{UNIQUE}", 2, "spreadsheet"),
        (f"name,url\n#hard,lost\na,{UNIQUE}", 2, "no link"),
        (f"#REF!\n{UNIQUE}", 1, "spreadsheet"),
        (f"# {AMBIGUOUS}", 1, "# skip"),
        (f"#{AMBIGUOUS}", 1, "# skip"),
        (f"// hard {AMBIGUOUS}", 1, "# skip"),
        (f"# {AMBIGUOUS}\n{PZPRV3_TEXT}", None, "# skip"),
        ('{"data": {"a": {"problem": "1 1\\n1\\na", "verdict": "none"}}}', 1, "'verdict'"),
        ("pzprv3.1\nheyawake\n1\n2\n1\n", 5, "cut off"),
        ("pzprv3\nheyawake\n1\n2\n2\n0 1\n", 6, "cut off"),
        ("[areas]\n1 2", 1, "no [problem]"),
        (SECTIONS + "[solution]\n", 7, "ends before"),
        (SECTIONS + "[end]\n" + SECTIONS, 8, "second [problem]"),
        (SECTIONS + f"[end]\n{AMBIGUOUS}", 8, "unexpected text"),
        (SECTIONS + "[lines]\n", 7, "extra rule"),
        ("[setup]\npuzzle nanro\n" + SECTIONS, 1, "'nanro'"),
        ("puzzle akichi\n" + SECTIONS, 1, "'akichi'"),
        ("[setup]\nvariant symmetric\n" + SECTIONS, 1, "changed the rules"),
        ("[setup]\nrows 3\n" + SECTIONS, 2, "has 2 rows"),
    ],
)
def test_unreadable_claim_or_puzzle_is_refused_at_its_line(text, line, message, verify_text):
    result = verify_text(text)[0]
    assert (result.status, result.source.line) == ("error", line)
    assert message in result.message


@pytest.mark.parametrize(
    "text",
    [
        f"{UNIQUE}\n# skip, too hard: {AMBIGUOUS}\n# see https://example.org/rules",
        f"Easy, by Ann, 2024: {UNIQUE}",
        f"7,{UNIQUE},unique",
        f"url,solver,status\n{UNIQUE},Ann,draft",
        f"name,url,notes,difficulty\na,{UNIQUE},None,Impossible",
        f"name,url\n#note, see below\na,{UNIQUE}",
        f"name,url,solution_time\na,{UNIQUE},12",
        f"Multiple Choice\nMission Impossible {UNIQUE}",
        json.dumps({"url": UNIQUE, "number_total_solution_moves": 24, "solution_enc": "QUJD"}),
        f"name,url\nNone shall pass,{UNIQUE}",
    ],
)
def test_text_without_a_claim_is_accepted(text, verify_text):
    assert [result.status for result in verify_text(text)] == ["proved"]


@pytest.mark.parametrize("bracket_translation", [{}, dict.fromkeys(b"[]")])
def test_sections_with_settings_and_moves_are_read_with_or_without_brackets(
    bracket_translation, verify_text
):
    text = "begin\npuzzle Heyawake\nauthor Ann\nrows 1\ncols 2\n[problem]\n- 1\n[areas]\n1 2\n"
    text += "[solution]\n- x\n[moves]\nba,1;\n[end]"
    (result,) = verify_text(text.translate(bracket_translation))
    assert (result.status, result.instance.answer) == ("proved", ".#")


@pytest.mark.parametrize("link_template", ["{}", "[Easy]({})", "'{}'"])
def test_pzprv3_link_with_punctuation_in_its_metadata_is_read(link_template, verify_text):
    info = {"metadata": {"author": "O'Neil (Ann)", "comment": 'see "a/b"'}}
    lines = f"{PZPRV3_TEXT}\ninfo:{json.dumps(info, indent=1)}".split("\n")
    link = "https://puzz.link/p?" + "/".join(quote(line, safe="'()") for line in lines)
    (result,) = verify_text(link_template.format(link))
    assert result.instance.puzzle == load_puzzle(UNIQUE)
    assert result.notes == ('the file\'s comment: see "a/b"',)


@pytest.mark.parametrize("short_row_index", range(3))
@pytest.mark.parametrize(
    ("template", "first_line"),
    [
        ('version = 1\nrooms = """\n{}\n"""', 3),
        ('version = 1\nrooms = """{}"""', 2),
        ("[problem]\n- - -\n- - -\n- - -\n[areas]\n{}", 6),
    ],
)
def test_error_is_reported_at_the_row_of_a_different_width(
    template, first_line, short_row_index, verify_text
):
    rows = ["a a" if row == short_row_index else "a a b" for row in range(3)]
    (result,) = verify_text(template.format("\n".join(rows)))
    assert result.source.line == first_line + short_row_index
    assert "has 2 items, not 3" in result.message
