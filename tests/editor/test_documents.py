import os

import pytest
from samples import UNIQUE

import puzzleproof as pp
from puzzleproof.core.errors import InputError
from puzzleproof.editor.documents import Conflict, Document
from puzzleproof.editor.edits import apply_edit
from puzzleproof.editor.merging import hash_keys

COLLECTION_TOML = '''# The spring set
version = 1

[[instance]]
kind = "hanoi"  # a warm-up
discs = 3

[[instance]]  # needs work
name = "二"
Author = 'A. Setter'
date = 2024-05-01
# my own labels
rooms = """
X X Y
Z Z Y
"""
Clues = """
1 . .
. . .
"""  # too few?

[instance.meta]
round = 2

# the last one
[[instance]]
kind = "akari"
width = 2
clues = ". 1"
'''


def open_draft(document, index):
    """Return the draft at `index`, and the `base` and `locator` arguments that save it."""
    contents = document.read_contents()
    draft = contents.drafts[index]
    return draft, (hash_keys(draft.instance), contents.create_locator(index))


def edit_and_save(path, index, edit):
    draft, save_arguments = open_draft(document := Document(str(path)), index)
    draft = apply_edit(draft, edit)
    document.save_drawing(draft.instance, *save_arguments)
    assert document.read_contents().drafts[index] == draft


@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_saving_changes_only_the_keys_that_were_edited(tmp_path, bom, line_end):
    def encode_text(text):
        return (bom + text.replace("\n", line_end)).encode()

    (path := tmp_path / "set.toml").write_bytes(encode_text(COLLECTION_TOML))
    path.chmod(0o600)
    (link := tmp_path / "link.toml").symlink_to(path)
    edit_and_save(link, 2, {"do": "type", "cell": 2, "key": "0"})
    assert path.read_bytes() == encode_text(COLLECTION_TOML.replace("1 . .", "1 . 0"))
    assert (path.stat().st_mode & 0o777, link.is_symlink()) == (0o600, True)
    assert sorted(tmp_path.iterdir()) == [link, path]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_utf_16_file_is_opened_and_saved_as_utf_8(tmp_path, encoding):
    text = COLLECTION_TOML.replace("\n", "\r\n")
    (path := tmp_path / "set.toml").write_bytes(f"\ufeff{text}".encode(encoding))
    edit_and_save(path, 2, {"do": "type", "cell": 2, "key": "0"})
    assert path.read_bytes() == text.replace("1 . .", "1 . 0").encode()


@pytest.mark.parametrize("index", [2, 3])
@pytest.mark.parametrize(
    "edit",
    [
        {"do": "genre", "name": "starbattle"},
        {"do": "genre", "name": "masyu"},
        {"do": "resize", "width": 1, "height": 4},
        {"do": "resize", "width": 5, "height": 4},
        {"do": "paste", "text": UNIQUE},
    ],
)
def test_replacing_the_board_keeps_other_instances_metadata_and_comments(tmp_path, index, edit):
    (path := tmp_path / "set.toml").write_text(COLLECTION_TOML, "utf-8")
    before = list(pp.load(path))
    edit_and_save(path, index, edit)
    after = list(pp.load(path))
    assert [instance.metadata for instance in after] == [instance.metadata for instance in before]
    assert (after[0], after[4 - index].puzzle) == (before[0], before[4 - index].puzzle)
    for line in COLLECTION_TOML.splitlines():
        assert "".join(line.partition("#")[1:]) in path.read_text("utf-8")


def test_a_file_that_changed_on_disk_is_not_overwritten(tmp_path):
    document = Document(str(path := tmp_path / "new.toml"))
    draft, save_arguments = open_draft(document, 1)
    path.write_text(COLLECTION_TOML, "utf-8")
    assert document.save_drawing(draft.instance, *save_arguments) == Conflict(None, [])
    assert path.read_text("utf-8") == COLLECTION_TOML


def test_a_file_of_another_format_is_opened_and_never_written(tmp_path):
    (path := tmp_path / "links.txt").write_text(UNIQUE)
    draft, save_arguments = open_draft(document := Document(str(path)), 1)
    with pytest.raises(InputError, match="no TOML file"):
        document.save_drawing(draft.instance, *save_arguments)
    assert path.read_text() == UNIQUE


@pytest.mark.parametrize(
    "text", ["[project]\nname = 'x'", "version = 1\nkind = 'hanoi'\ndiscs = 3"]
)
def test_a_file_with_no_puzzle_is_rejected_with_a_one_line_error(cli, tmp_path, text):
    (tmp_path / "other.toml").write_text(text)
    status, out, err = cli("edit", "other.toml", "--no-browser")
    assert (status, out, err.count("\n"), "other.toml" in err) == (2, "", 1, True)


def test_a_write_during_the_fsync_is_not_overwritten(tmp_path, monkeypatch):
    (path := tmp_path / "set.toml").write_text(COLLECTION_TOML, "utf-8")
    external_text = COLLECTION_TOML + "# external\n"
    monkeypatch.setattr(os, "fsync", lambda _: path.write_text(external_text, "utf-8"))
    with pytest.raises(InputError, match="changed during the save"):
        edit_and_save(path, 2, {"do": "type", "cell": 2, "key": "0"})
    assert (path.read_text("utf-8"), list(tmp_path.iterdir())) == (external_text, [path])


@pytest.mark.parametrize("genre", ["kurodoko", "masyu"], ids=["rewritten", "removed"])
def test_the_comments_inside_an_array_are_kept(tmp_path, genre):
    (path := tmp_path / "one.toml").write_text(
        'version = 1\nkind = "roomshade"\ndrop_rules = [ # first\n  "span", # it\'s "second"\n'
        '  # third\n  "adjacency",\n] # fourth\nrooms = "a a b"\n'
    )
    edit_and_save(path, 1, {"do": "genre", "name": genre})
    for comment in ("# first", '# it\'s "second"', "# third", "# fourth"):
        assert path.read_text().count(comment) == 1


def test_a_redundant_key_is_kept_while_it_is_valid(tmp_path):
    text = 'version = 1\nkind = "cave"\nwidth = 3\nadd_rules = []\nclues = "2 . ."\n'
    (path := tmp_path / "one.toml").write_text(text)
    edit_and_save(path, 1, {"do": "splits", "allowed": False})
    assert path.read_text() == text
    edit_and_save(path, 1, {"do": "resize", "width": 4, "height": 1})
    assert ("width" in path.read_text(), "add_rules = []" in path.read_text()) == (False, True)
