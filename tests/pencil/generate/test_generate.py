"""Generated puzzles are unique, minimal, reproducible and of the requested form."""

import pytest
from samples import INSTANCES, ROOT

from puzzleproof import (
    InputError,
    PuzzleInstance,
    UndecidedError,
    count_solutions,
    diagnose,
    explain,
    generate,
    list_solutions,
    load,
)
from puzzleproof.cli.main import run
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clues import (
    derive_clues,
    get_free_clue_positions,
    get_nonblank_clues,
    remove_clues,
    replace_clues,
)
from puzzleproof.pencil.authoring.symmetry import SYMMETRIES, get_shape_images
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.diagnose.uniqueness_search import ClueAdditionTask
from puzzleproof.pencil.explain.grading import find_unsolved_cells
from puzzleproof.pencil.generate.generator import can_generate
from puzzleproof.pencil.registry import load_all_genres
from puzzleproof.pencil.transforms import compute_canonical_form


def list_single_clue_removals(puzzle):
    return [puzzle.with_clues({puzzle.room_of[room.cells[0]]: None}) for room in puzzle.numbered]


@pytest.mark.parametrize("size", [(5, 5), (6, 6), (7, 7), (11, 4), (1, 4)])
def test_puzzles_are_unique_minimal_distinct_and_need_no_solver(size):
    instances = list(generate(*size, count=4, seed=5))
    max_side_length = 3 if size in ((5, 5), (6, 6), (7, 7)) else 5
    assert (
        instances
        == list(generate(*size, count=4, seed=5))
        != list(generate(*size, count=4, seed=6))
    )
    assert len({compute_canonical_form(instance.puzzle) for instance in instances}) == 4
    assert "expert" not in {explanation.difficulty for explanation in explain(instances)}
    for instance in instances:
        puzzle = instance.puzzle
        assert list_solutions(puzzle, engine="both") == [instance.answer]
        assert all(
            count_solutions(reduced_puzzle, 2) == 2
            for reduced_puzzle in list_single_clue_removals(puzzle)
        )
        for room in puzzle.rooms:
            rows, columns = ({divmod(cell, puzzle.width)[axis] for cell in room} for axis in (0, 1))
            assert len(rows) * len(columns) == len(room)
            assert max(len(rows), len(columns)) <= max_side_length


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_graded_puzzle_has_its_difficulty_and_is_minimal_at_that_difficulty(difficulty):
    instances = list(generate(6, 6, count=4, difficulty=difficulty))
    assert {explanation.difficulty for explanation in explain(instances)} == {difficulty}
    for instance in instances:
        for reduced_puzzle in list_single_clue_removals(instance.puzzle):
            assert find_unsolved_cells(reduced_puzzle, instance.answer, difficulty, Deadline())


def test_the_builtin_puzzles_have_their_stated_difficulty():
    for path in sorted(INSTANCES.glob("roomshade/[sml]*/*.toml")):
        (explanation,) = explain(load(path))
        assert path.read_text().startswith(f"# Difficulty: {explanation.difficulty}\n")


def test_exhaustion_and_unsupported_sizes_raise_errors():
    puzzles = generate(1, 1, count=3)
    assert next(puzzles).answer == "#"
    with pytest.raises(UndecidedError, match="no further such"):
        next(puzzles)
    for size in ((1, 30), (0, 5), (200, 200)):
        with pytest.raises(InputError):
            next(generate(*size))


GENRES_WITH_READING = [
    genre.name for genre in load_all_genres() if can_generate(genre) and genre.reading
]


def generate_6x6(genre, **options):
    return next(generate(6, 6, genre=genre, **options))


@pytest.mark.parametrize("genre", GENRES_WITH_READING)
def test_each_genre_is_generated_diagnosed_and_fixed(genre):
    instance = generate_6x6(genre)
    puzzle, clues = instance.puzzle, get_nonblank_clues(instance.puzzle)
    assert list_solutions(puzzle, engine="both") == [instance.answer]
    redundant_positions = [
        position for position in clues if count_solutions(remove_clues(puzzle, [position]), 2) == 1
    ]
    assert [
        cells[0] for cells, _ in next(diagnose(puzzle)).spare_clues or ()
    ] == redundant_positions
    for position in [position for position in clues if position not in redundant_positions][:1]:
        draft = remove_clues(puzzle, [position])
        diagnosis = next(diagnose(draft, limit=2, max_fixes=1))
        assignments = list(map(puzzle.variable_layout.parse_assignment, list_solutions(draft, 300)))
        assert diagnosis.forced_marks <= set.intersection(*assignments)
        assert len(assignments) == 300 or diagnosis.forced_marks == set.intersection(*assignments)
        (fix,) = diagnosis.fixes
        assert list_solutions(fix.puzzle) == [fix.solution]
        assert len(fix.edits) == 1 or puzzle.genre.reading.has_choice


@pytest.mark.parametrize("genre", [name for name in GENRES_WITH_READING if name != "yajilin"])
def test_a_solution_satisfies_only_the_clue_derived_from_it(genre):
    """The proofs that a fix is shortest, or that none exists, depend on this property."""
    instance = generate_6x6(genre, seed=1)
    base_puzzle = remove_clues(instance.puzzle, get_nonblank_clues(instance.puzzle))
    derived_clues = derive_clues(
        base_puzzle,
        base_puzzle.variable_layout.parse_assignment(instance.answer),
        get_free_clue_positions(base_puzzle),
    )
    task = ClueAdditionTask(base_puzzle, ())
    for position in get_free_clue_positions(base_puzzle)[::3]:
        satisfied_clues = [
            clue
            for clue in task.get_possible_clues(position)
            if not find_first_violation(
                replace_clues(base_puzzle, {position: clue}), instance.answer
            )
        ]
        assert satisfied_clues == ([derived_clues[position]] if position in derived_clues else [])


@pytest.mark.parametrize("symmetry", SYMMETRIES)
@pytest.mark.parametrize("genre", ["roomshade", "akari", "sudoku"])
def test_rooms_and_clues_keep_a_symmetry(genre, symmetry):
    puzzle = generate_6x6(genre, symmetry=symmetry).puzzle
    clue_shapes = [room.cells for room in puzzle.numbered]
    if not clue_shapes:
        clue_shapes = [(cell,) for cell in get_nonblank_clues(puzzle)]
    for shapes in (puzzle.rooms, clue_shapes, [(cell,) for cell, _ in puzzle.cell_clues]):
        assert all(get_shape_images(symmetry, 6, 6, shape) <= {*shapes} for shape in shapes)


@pytest.mark.parametrize("size", [(10, 10), (24, 14)])
def test_other_sizes_have_few_zeros_and_many_large_numbers(size):
    clues = [
        room.clue for instance in generate(*size, count=3) for room in instance.puzzle.numbered
    ]
    assert clues.count(0) <= len(clues) / 5 <= sum(clue >= 3 for clue in clues)


def test_a_large_easy_puzzle_is_easy_and_has_the_published_clue_distribution():
    (instance,) = generate(17, 17, difficulty="easy")
    assert next(explain(instance)).difficulty == "easy"
    clues = [room.clue for room in instance.puzzle.numbered]
    assert clues.count(0) <= len(clues) / 5 <= sum(clue >= 3 for clue in clues)


def test_avoided_puzzles_are_skipped():
    first, second, third = generate(5, 5, count=3)
    assert list(generate(5, 5, count=1, avoid=[first, second.puzzle])) == [third]
    with pytest.raises(InputError, match="load"):
        next(generate(avoid="old.toml"))


def test_a_draft_keeps_its_rooms_clues_and_marks():
    (draft,) = load(ROOT / "tests/pencil/diagnose/themed-draft.toml")
    marked = PuzzleInstance(draft.puzzle, marks="?" * 44 + "#" + "?" * 55)
    for instance in generate(draft=marked, count=2):
        assert (instance.puzzle.rooms, instance.answer[44]) == (draft.puzzle.rooms, "#")
        assert {*draft.puzzle.numbered} < {*instance.puzzle.numbered}


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["--genre", "lits"], "LITS cannot be generated"),
        (["--genre", "shikaku", "--symmetry", "half-turn"], "with a symmetry"),
        (["--genre", "sudoku", "--size", "7x7"], "a Sudoku is square"),
        (["--size", "6x4", "--symmetry", "quarter-turn"], "square board"),
        (["--from", "https://puzz.link/p?heyawake/2/2/001"], "no added clues"),
        (["--from", "https://puzz.link/p?heyawake/2/2/001", "--size", "small"], "is a 2x2"),
    ],
)
def test_an_unsatisfiable_request_exits_with_a_specific_message(
    arguments, expected_message, capsys
):
    assert run(["generate", *arguments]) == 2
    assert expected_message in capsys.readouterr().err
