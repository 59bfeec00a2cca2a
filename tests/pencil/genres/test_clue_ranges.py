"""A clue value that pzprjs ignores, or treats as `?`, is rejected in every input format."""

import json

import pytest
from samples import DATA

from puzzleproof import BLANK_CLUE, InputError, Puzzle, check, convert, load
from puzzleproof.formats.detection import iter_detected_entries

HITORI_TEMPLATES = {
    "link": "https://puzz.link/p?hitori/2/2/{0}{0}12",
    "pzprv3": "pzprv3\nhitori\n2\n2\n{0} {0}\n1 2\n. .\n. .\n",
    "toml": 'version = 1\nkind = "hitori"\nclues = """\n{0} {0}\n1 2\n"""\n',
    "jsonl": '{{"kind": "hitori", "clues": "{0} {0}\\n1 2"}}\n',
    "label grid": "2 2\n{0} {0}\n1 2\n",
    "sections": "[problem]\n{0} {0}\n1 2\n",
}


def read_hitori(text):
    (entry,) = iter_detected_entries(text, genre="hitori")
    return entry.load_instance().puzzle


@pytest.mark.parametrize("format_name", HITORI_TEMPLATES)
def test_hitori_rejects_zero(format_name):
    template = HITORI_TEMPLATES[format_name]
    assert read_hitori(template.format(1)).clue_cells == {0: 1, 1: 1, 2: 1, 3: 2}
    with pytest.raises(InputError, match="the clue 0 is repeated"):
        read_hitori(template.format(0))


def test_a_hitori_certificate_with_zero_is_rejected(tmp_path):
    (stored_path,) = (DATA / "genre-certificates-v1").glob("hitori-*.cert")
    record = json.loads(stored_path.read_text(encoding="utf-8"))
    record["instance"]["clues"] = record["instance"]["clues"].translate(str.maketrans("12", "00"))
    (path := tmp_path / "zero.cert").write_text(json.dumps(record), encoding="utf-8")
    (result,) = check(path)
    assert (result.status, "the clue 0 is repeated" in result.message) == ("error", True)


@pytest.mark.parametrize("kind", ["shikaku", "sudoku"])
def test_the_constructor_rejects_zero(kind):
    with pytest.raises(InputError, match="number from 1"):
        Puzzle.from_clues(kind, 4, 4, {0: 0})


def test_a_stored_hitori_loads_if_no_line_repeats_zero():
    assert read_hitori('version = 1\nkind = "hitori"\nclues = "0 1\\n1 0"').clue_cells[0] == 0


@pytest.mark.parametrize(
    ("link", "kind", "clue"),
    [("hitori/2/2/0112", "hitori", 0), ("sudoku/4/4/1h43g.k432./", "sudoku", BLANK_CLUE)],
)
def test_a_clue_with_another_meaning_on_puzz_link_is_neither_read_nor_written(link, kind, clue):
    with pytest.raises(InputError, match="treats it as"):
        next(load(f"https://puzz.link/p?{link}"))
    for format_name in ("url", "pzprv3"):
        with pytest.raises(InputError, match="treats it as"):
            convert(Puzzle.from_clues(kind, 4, 4, {0: clue}), format_name)
