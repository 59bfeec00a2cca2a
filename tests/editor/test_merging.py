"""Saving a drawing into a file that changed on disk after the drawing was opened."""

from dataclasses import replace

import pytest

import puzzleproof as pp
from puzzleproof.editor.documents import Conflict, Document, Resolution, SaveResult
from puzzleproof.editor.edits import apply_edit
from puzzleproof.editor.merging import hash_keys

HEADER = "version = 1\n"
ANSWER = 'answer = "..#"\n'
HANOI = '\n[[instance]]\nkind = "hanoi"\ndiscs = 3\n'
TYPE_CLUE = {"do": "type", "cell": 1, "key": "3"}


def format_instance(clues, name=None):
    name_line = f'name = "{name}"\n' if name else ""
    return f'\n[[instance]]\n{name_line}kind = "cave"\nclues = """\n{clues}\n"""\n'


FIRST, OPENED, LAST, OTHER = map(format_instance, [". . 2", "2 . .", ". . 3", ". 2 ."])
NAMED, RENAMED = (format_instance("2 . .", name) for name in ("two", "renamed"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "set.toml"


@pytest.fixture
def open_drawing(path):
    def open_and_edit(text, index, edit=TYPE_CLUE):
        """Edit instance `index` of `text`, and return a function that saves the drawing."""
        path.write_text(text)
        contents = (document := Document(str(path))).read_contents()
        drawing = apply_edit(contents.drafts[index], edit).instance
        base, locator = contents.hashes[index], contents.create_locator(index)
        return lambda resolution=None: document.save_drawing(drawing, base, locator, resolution)

    return open_and_edit


@pytest.mark.parametrize(
    ("opened", "disk_instances", "expected_index"),
    [
        pytest.param(OPENED, [FIRST, OTHER, OPENED, LAST], 3, id="insertion"),
        pytest.param(OPENED, [OPENED, LAST], 1, id="deletion"),
        pytest.param(OPENED, [HANOI, LAST, FIRST, OPENED + ANSWER], 4, id="moved, with an answer"),
        pytest.param(OPENED, [FIRST, OPENED + 'title = "T"\n', LAST], 2, id="title"),
        pytest.param(OPENED, [OPENED + "[instance.meta]\nx = 1\n"], 1, id="meta"),
        pytest.param(OPENED, [FIRST, OPENED, OPENED, LAST], 2, id="identical copy"),
        pytest.param(NAMED, [RENAMED, FIRST, LAST], 1, id="renamed"),
        pytest.param(NAMED, [RENAMED, NAMED + ANSWER], 2, id="renamed copy"),
        pytest.param(NAMED, [format_instance(". 2 .", "two"), NAMED], 2, id="name reused"),
    ],
)
def test_only_the_opened_instance_changes(
    path, open_drawing, opened, disk_instances, expected_index
):
    save = open_drawing(HEADER + FIRST + opened + LAST, 2)
    path.write_text(HEADER + "".join(disk_instances))
    assert save().instance_index == expected_index
    expected = [
        text.replace("2 . .", "2 3 .") if index == expected_index else text
        for index, text in enumerate(disk_instances, 1)
    ]
    assert path.read_text() == HEADER + "".join(expected)


def test_identical_instances_are_distinguished_by_their_order(path, open_drawing):
    save = open_drawing(HEADER + OPENED * 3, 2)
    path.write_text(HEADER + FIRST + OPENED * 3)
    assert save().instance_index == 3


@pytest.mark.parametrize(
    ("original", "disk"),
    [
        pytest.param(FIRST + OPENED + LAST, FIRST + LAST, id="deleted"),
        pytest.param(FIRST + OPENED, FIRST, id="last deleted"),
        pytest.param(FIRST + OPENED, HANOI, id="no puzzle remains"),
        pytest.param(FIRST + OPENED, "", id="no instance remains"),
        pytest.param(FIRST + OPENED, FIRST + OPENED + "typo = 1\n", id="invalid"),
        pytest.param(OPENED + OPENED, OPENED, id="one of two copies deleted"),
        pytest.param(RENAMED + NAMED, RENAMED, id="another name has the board"),
        pytest.param(FIRST + OPENED, (OPENED + ANSWER) * 2, id="two changed copies"),
        pytest.param(FIRST + NAMED, format_instance(". 2 .", "two") + RENAMED, id="renumbered"),
    ],
)
def test_an_unidentified_instance_is_appended_only_on_request(path, open_drawing, original, disk):
    save = open_drawing(HEADER + original, 2)
    path.write_text(HEADER + disk)
    conflict = save()
    assert conflict == Conflict(None, [])
    assert save(Resolution("drawing", conflict.disk_hash)) == conflict
    assert path.read_text() == HEADER + disk
    contents, index = save(Resolution("both", conflict.disk_hash))
    assert (index, contents.drafts[index].puzzle.clue_cells) == (disk.count("[[") + 1, {0: 2, 1: 3})
    assert path.read_text().startswith(HEADER + disk)


@pytest.mark.parametrize(
    ("edit", "disk", "expected_keys"),
    [
        pytest.param(TYPE_CLUE, OTHER, ["clues"], id="same key"),
        pytest.param(
            {"do": "genre", "name": "kurodoko"}, OTHER, ["clues", "kind"], id="two boards"
        ),
        pytest.param(
            {"do": "resize", "width": 4, "height": 1},
            OPENED + ANSWER,
            ["answer", "clues"],
            id="invalid combination",
        ),
    ],
)
def test_a_conflict_leaves_the_file_unchanged(path, open_drawing, edit, disk, expected_keys):
    save = open_drawing(HEADER + FIRST + OPENED, 2, edit)
    path.write_text(text := HEADER + FIRST + disk + 'title = "Added"\n')
    conflict = save()
    assert (conflict.keys, path.read_text()) == (expected_keys, text)
    contents, index = save(Resolution("drawing", conflict.disk_hash))
    assert (index, contents.drafts[2].instance.metadata.title) == (2, "Added")
    assert save().contents == contents


def test_a_claim_is_not_dropped_from_a_puzzle_that_replaced_the_opened_one(path, open_drawing):
    save = open_drawing(HEADER + OPENED + 'expect = "none"\n', 1, {"do": "forget"})
    path.write_text(HEADER + OTHER + 'expect = "none"\n')
    assert save().keys == ["clues", "expect"]


def test_a_resolution_does_not_apply_to_a_later_change(path, open_drawing):
    save = open_drawing(HEADER + OPENED, 1)
    path.write_text(HEADER + OTHER)
    resolution = Resolution("drawing", save().disk_hash)
    path.write_text(HEADER + LAST)
    assert (save(resolution).keys, path.read_text()) == (["clues"], HEADER + LAST)


def test_repeating_a_save_is_no_conflict(path, open_drawing):
    save = open_drawing(HEADER + FIRST + OPENED + LAST, 2)
    first_result, text = save(), path.read_text()
    assert (save(), path.read_text()) == (first_result, text)
    assert isinstance(first_result, SaveResult)


@pytest.mark.parametrize(
    "text",
    [
        '# top\nversion = 1\n# a\nname = "x"  # b\nkind = "cave"\nclues = "2 . ."\n'
        "[meta]\nn = 1 # c",
        'name = "x"\nversion = 1\nkind = "cave"\nclues = "2 . ."\nmeta.n = 1\n',
        'version = 1\nname = "x"\nkind = "cave"\nclues = "2 . ."\n'
        "[meta.a]\nn = 1\n[[meta.b]]\nn = 2\n",
    ],
)
def test_keeping_both_converts_a_single_instance_file_to_an_array(path, open_drawing, text):
    save = open_drawing(text, 1)
    path.write_text(text.replace("2 . .", "3 . ."))
    (disk,) = pp.load(path)
    save(Resolution("both", save().disk_hash))
    first, second = pp.load(path)
    assert hash_keys(first) == hash_keys(disk)
    assert (second.name, second.metadata) == ("x-2", disk.metadata)
    assert second.puzzle == replace(disk.puzzle, cell_clues=((0, 2), (1, 3)))
    for line in text.splitlines():
        assert "".join(line.partition("#")[1:]) in path.read_text()


@pytest.mark.parametrize("variant_line", ['given = "??#"\n', 'drop_rules = ["sight"]\n'])
def test_a_variant_of_the_opened_board_is_another_board(path, open_drawing, variant_line):
    save = open_drawing(HEADER + NAMED, 1)
    path.write_text(text := HEADER + RENAMED + 'author = "Other"\n' + variant_line)
    assert (save().keys, path.read_text()) == (["clues", variant_line.split()[0]], text)


def test_an_answer_added_on_disk_conflicts_with_a_pasted_board(path, open_drawing):
    save = open_drawing(HEADER + OPENED, 1, {"do": "paste", "text": HEADER + LAST})
    path.write_text(HEADER + OPENED + ANSWER)
    conflict = save()
    assert conflict.keys == ["answer", "clues"]
    save(Resolution("drawing", conflict.disk_hash))
    assert path.read_text() == HEADER + LAST
