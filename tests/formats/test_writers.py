from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st
from samples import DATA, INSTANCES, make_single_room_puzzle

from puzzleproof import (
    Game,
    HanoiInstance,
    InputError,
    Move,
    PathsInstance,
    PuzzleInstance,
    convert,
)
from puzzleproof.core.instances import SourceLocation
from puzzleproof.formats.detection import iter_detected_entries
from puzzleproof.hanoi.formats.plan_reader import read_plan
from puzzleproof.io.outputs import OutputDirectory, write_output
from puzzleproof.paths.grid_reader import read_path_grid
from puzzleproof.suite.strategies import boards, grids, hanoi_games


def convert_and_reload(instance, to):
    (entry,) = iter_detected_entries(convert(instance, to))
    return replace(entry.load_instance(), source=SourceLocation(), notes=())


@given(boards(max_side=30, max_cells=90), st.data())
def test_puzzles_round_trip(puzzle, data):
    marks = data.draw(st.text("#.?", min_size=puzzle.size, max_size=puzzle.size))
    name = data.draw(st.text(min_size=1))
    instance = PuzzleInstance(puzzle, answer=marks.replace("?", "."), marks=marks, name=name)
    assert convert_and_reload(instance, "toml") == instance
    assert convert_and_reload(instance, "url").puzzle == puzzle
    saved = convert_and_reload(replace(instance, answer=None), "pzprv3")
    assert (saved.puzzle, saved.marks or "?" * puzzle.size) == (puzzle, marks)


@pytest.mark.parametrize("clue", [15, 16, 255, 256, 4095, 4096, 8192, 12287, 12288, 77775, 77776])
def test_large_clues_round_trip(clue):
    instance = PuzzleInstance(make_single_room_puzzle(1, 2, clue))
    assert {convert_and_reload(instance, to).puzzle for to in ("url", "toml", "pzprv3")} == {
        instance.puzzle
    }


def test_a_board_of_200_by_200_round_trips():
    instance = PuzzleInstance(make_single_room_puzzle(200, 200, 7))
    assert {convert_and_reload(instance, to).puzzle for to in ("url", "toml", "pzprv3")} == {
        instance.puzzle
    }


optional_integers = st.none() | st.integers(1, 10**30)
plans = st.none() | st.lists(st.builds(Move, st.integers(1, 9), *[st.sampled_from("ABC")] * 2)).map(
    tuple
)


@given(
    st.builds(HanoiInstance, hanoi_games(), optional_integers, plans, st.just("bmc"), st.booleans())
    | st.builds(PathsInstance, grids(), optional_integers, optional_integers)
)
def test_claims_round_trip(instance):
    instance = replace(instance, name="claim")
    assert convert_and_reload(instance, "toml") == instance


STORED_PATHS = [
    *sorted((DATA / "formats").glob("plain*")),
    *sorted(INSTANCES.glob("*/*.toml")),
    DATA / "instances-v1.toml",
]
TEXTS = [path.read_text(encoding="utf-8") for path in STORED_PATHS] + [
    '{"data": {"a": {"problem": "1 1\\n-\\na"}}}'
]
NOISE = st.text('019azZ#.-+?/%&="\n\t[]{},²٣\udc80', max_size=4)


@settings(max_examples=1500)
@given(st.sampled_from(TEXTS), st.floats(0, 1), st.integers(0, 9), NOISE)
def test_corrupted_input_raises_only_input_error(text, fraction, deleted_length, noise):
    index = int(fraction * len(text))
    damaged = text[:index] + noise + text[index + deleted_length :]
    readers = [entry.load_instance for entry in iter_detected_entries(damaged)]
    assert readers
    for read in (*readers, lambda: read_path_grid(damaged), lambda: read_plan(damaged, Game.of(3))):
        try:
            read()
        except InputError as error:
            assert "\n" not in str(error)


def test_a_failed_write_leaves_the_old_file_and_no_temporary_file(tmp_path, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    write_output(tmp_path / "report", "formula", "p cnf 1 0\n")
    monkeypatch.setattr("pathlib.Path.replace", raise_disk_full)
    with pytest.raises(InputError, match="No space left"):
        write_output(tmp_path / "report", "formula", "p cnf 2 0\n")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("report", "p cnf 1 0\n")
    ]


def test_a_new_file_never_replaces_another(tmp_path):
    for text in ("one", "two", "one"):
        OutputDirectory(tmp_path).add_file("a", ".url", text)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.url": "one",
        "a-2.url": "two",
    }
