from dataclasses import replace
from itertools import permutations, product
from operator import attrgetter

import pytest
from samples import AMBIGUOUS, INSTANCES, SOLUTION, UNIQUE, UNSOLVABLE

import puzzleproof as pp
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.editor import jobs
from puzzleproof.editor.drafts import Draft, create_empty_puzzle, normalize_instance, parse_draft
from puzzleproof.editor.edits import apply_edit, describe_data_loss, get_inner_walls
from puzzleproof.editor.views import build_view
from puzzleproof.pencil.formats.links import read_link
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.clues import BLANK_CLUE, Arrow
from puzzleproof.pencil.registry import genre_named, load_all_genres

BUILTIN_INSTANCES = list(pp.load(INSTANCES))


def create_empty_draft(genre, size=None):
    return Draft(PuzzleInstance(create_empty_puzzle(genre_named(genre), size)))


def edit_draft(draft, edit_name, **arguments):
    """Return `draft` after an edit and a round trip through JSON."""
    return parse_draft(apply_edit(draft, {"do": edit_name, **arguments}).to_json())


def type_keys(draft, cell, keys):
    for index, key in enumerate(keys):
        draft = edit_draft(draft, "type", cell=cell, key=key, goes_on=index > 0)
    return draft


def run_job(job, draft, **options):
    """Return the messages of `job`, merged as the page merges them."""
    return {**message for message in job(draft, Deadline(60), **options)}


@pytest.mark.parametrize("genre", load_all_genres(), ids=lambda genre: genre.name)
def test_a_puzzle_of_each_genre_can_be_entered_with_its_keypad(genre):
    instances = (instance for instance in BUILTIN_INSTANCES if instance.kind == genre.name)
    puzzles = (instance.puzzle for instance in instances if instance.expect == "unique")
    expected = min((puzzle for puzzle in puzzles if not puzzle.is_variant), key=attrgetter("size"))
    draft = edit_draft(create_empty_draft("roomshade"), "genre", name=genre.name)
    draft = edit_draft(draft, "resize", width=expected.width, height=expected.height)
    assert run_job(jobs.iter_verdict, draft)["verdict"] != "unique"
    if genre.parameter:
        draft = edit_draft(draft, "parameter", value=expected.parameter)
    for wall in get_inner_walls(expected):
        draft = apply_edit(draft, {"do": "wall", "between": wall})
    keypad_keys = {key["key"] for key in build_view(draft)["keys"]}
    for cell, clue in expected.clue_cells.items():
        keys = genre.clues.format_clue(clue)
        assert set(keys) <= keypad_keys
        draft = type_keys(draft, cell, keys)
    assert draft.puzzle == expected
    assert run_job(jobs.iter_verdict, draft)["verdict"] == "unique"


@pytest.mark.parametrize(
    ("genre", "keys", "clue"),
    [
        ("roomshade", "12", 12),
        ("sudoku", "12", 2),
        ("slitherlink", "12", 2),
        ("tapa", "31", (1, 3)),
        ("yajilin", ">2", Arrow(1, 2)),
        ("masyu", "  ", "b"),
        ("masyu", "   ", None),
        ("akari", " ", BLANK_CLUE),
    ],
)
def test_a_key_sequence_produces_the_expected_clue(genre, keys, clue):
    assert type_keys(create_empty_draft(genre), 0, keys).puzzle.clue_cells.get(0) == clue


def test_a_symmetry_mirrors_walls_and_clue_positions():
    rooms = edit_draft(create_empty_draft("roomshade", (3, 3)), "symmetry", name="half-turn")
    assert get_inner_walls(edit_draft(rooms, "room", corners=[0, 0]).puzzle) == {
        (0, 1),
        (0, 3),
        (7, 8),
        (5, 8),
    }
    numbers = type_keys(edit_draft(rooms, "genre", name="kurodoko"), 0, "3")
    assert numbers.puzzle.clue_cells == {0: 3, 8: BLANK_CLUE}
    assert not edit_draft(numbers, "type", cell=8, key="Delete").puzzle.clue_cells


@pytest.mark.parametrize("numbered_cell", range(4))
@pytest.mark.parametrize("symmetry", [None, "half-turn"])
def test_erasing_and_redrawing_walls_leaves_a_number_in_its_room(numbered_cell, symmetry):
    puzzle = pp.Puzzle.from_labels(4, "abcd", {numbered_cell: 1})
    original = Draft(PuzzleInstance(puzzle), symmetry=symmetry)
    for erase_order, draw_order in product(permutations(sorted(get_inner_walls(puzzle))), repeat=2):
        draft = original
        for present, walls in [(False, erase_order), (True, draw_order)]:
            for wall in walls:
                draft = edit_draft(draft, "wall", between=wall, present=present)
        assert draft == original


def test_a_number_typed_into_a_joined_room_stays_where_it_is_shown():
    draft = Draft(PuzzleInstance(pp.Puzzle.from_labels(2, "ab", {1: 1})))
    joined = edit_draft(draft, "room", corners=[0, 1])
    assert edit_draft(joined, "room", corners=[0, 0]) == draft
    assert edit_draft(type_keys(joined, 1, "0"), "wall", between=[0, 1]).puzzle.clue_cells == {0: 0}


def test_growing_and_shrinking_back_keeps_the_drawing():
    draft = edit_draft(Draft(read_link(UNIQUE)), "lock", cell=8)
    grown = edit_draft(draft, "resize", width=9, height=5)
    assert grown.puzzle.size == 45
    assert edit_draft(grown, "resize", width=6, height=4) == draft


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "wall", "between": [5, 6]},
        {"do": "type", "cell": 24, "key": "1"},
        {"do": "resize", "width": 10**9, "height": 2},
        {"do": "symmetry", "name": "quarter-turn"},
        {"do": "paste", "text": str(INSTANCES / "roomshade/small/small-01.toml")},
        {"do": "paste", "text": f"{UNIQUE}\n{UNSOLVABLE}"},
    ],
)
def test_an_invalid_edit_is_rejected(edit):
    with pytest.raises(InputError):
        apply_edit(Draft(read_link(UNIQUE)), edit)


def test_an_ambiguous_or_unsolvable_draft_is_not_reported_as_unique():
    ambiguous, unsolvable = Draft(read_link(AMBIGUOUS)), Draft(read_link(UNSOLVABLE))
    assert run_job(jobs.iter_verdict, ambiguous)["verdict"] == "multiple"
    assert run_job(jobs.iter_findings, ambiguous)["headline"] == "9 solutions"
    assert run_job(jobs.iter_verdict, unsolvable)["verdict"] == "none"
    assert run_job(jobs.iter_findings, unsolvable)["conflict"]
    with pytest.raises(InputError):
        run_job(jobs.iter_image, ambiguous, solved=True)
    with pytest.raises(UndecidedError):
        next(jobs.iter_verdict(ambiguous, Deadline(0)))


def test_fixes_and_completions_are_unique_and_keep_a_locked_position_empty():
    draft = edit_draft(Draft(read_link(AMBIGUOUS)), "lock", cell=6)
    locked, unlocked = draft, replace(draft, locks=frozenset())
    serialized_drafts = [fix["draft"] for fix in run_job(jobs.iter_findings, locked)["fixes"]]
    assert serialized_drafts
    assert not [data for data in serialized_drafts if 0 in parse_draft(data).puzzle.clue_cells]
    assert not run_job(jobs.iter_findings, edit_draft(draft, "lock", cell=9)).get("fixes")
    serialized_drafts += [
        run_job(jobs.iter_completion, source)["draft"]
        for source in (unlocked, create_empty_draft("masyu", (5, 5)))
    ]
    assert all(pp.verify([parse_draft(data).instance for data in serialized_drafts]))
    corner = edit_draft(create_empty_draft("slitherlink", (3, 3)), "lock", cell=0)
    assert 0 not in parse_draft(run_job(jobs.iter_completion, corner)["draft"]).puzzle.clue_cells


def test_a_stored_answer_that_an_edit_invalidates_is_reported_and_kept():
    draft = Draft(normalize_instance(replace(read_link(UNIQUE), answer=SOLUTION)))
    assert not run_job(jobs.iter_verdict, draft)["claim"]
    changed = type_keys(draft, 2, "0")
    assert changed.instance.answer == SOLUTION
    assert "stored answer breaks" in run_job(jobs.iter_verdict, changed)["claim"]
    assert not run_job(jobs.iter_verdict, edit_draft(changed, "forget"))["claim"]


def test_an_edit_reports_the_data_that_it_removes():
    draft = Draft(replace(read_link(UNIQUE), answer=SOLUTION))

    def describe_edit(**edit):
        return describe_data_loss(draft, edit, apply_edit(draft, edit))

    assert describe_edit(do="wall", between=[0, 1]) is None
    assert "dropped 1 clue." in describe_edit(do="wall", between=[4, 5])
    assert "dropped the stored answer." in describe_edit(do="resize", width=7, height=4)


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "resize", "width": 7, "height": 4},
        {"do": "genre", "name": "masyu"},
        {"do": "clear"},
        {"do": "paste", "text": UNIQUE},
    ],
)
def test_replacing_the_board_keeps_expect(edit):
    draft = Draft(replace(read_link(AMBIGUOUS), expect="multiple"))
    assert apply_edit(draft, edit).instance.expect == "multiple"


def test_an_expect_that_the_pasted_answer_contradicts_is_reported():
    draft = Draft(replace(read_link(UNSOLVABLE), expect="none"))
    pasted = Draft(replace(read_link(UNIQUE), answer=SOLUTION))
    edit = {"do": "paste", "text": pasted.to_json()["toml"]}
    assert 'expect = "none"' in describe_data_loss(draft, edit, apply_edit(draft, edit))


def test_a_genre_change_keeps_the_valid_rule_changes_and_reports_the_others():
    draft = create_empty_draft("roomshade")
    draft = draft.with_puzzle(draft.puzzle.variant(["no-white-square"], ["adjacency", "span"]))
    changed = apply_edit(draft, edit := {"do": "genre", "name": "kurodoko"})
    assert (changed.puzzle.added, changed.puzzle.dropped) == (("no-white-square",), ("adjacency",))
    assert 'dropped drop_rules = ["span"].' in describe_data_loss(draft, edit, changed)
    edit = {"do": "paste", "text": UNIQUE}
    assert "add_rules" in describe_data_loss(draft, edit, apply_edit(draft, edit))
