"""Generate sequences of puzzles, each proved unique and of the requested difficulty."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from puzzleproof.constraints.layout import SHADED, SHADING
from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline, check_timeout
from puzzleproof.core.errors import InputError, SelfCheckError, UndecidedError
from puzzleproof.core.instances import DEFAULT_KIND, Instance, check_choice
from puzzleproof.core.text import format_list
from puzzleproof.pencil.authoring.clues import get_applicable_reading
from puzzleproof.pencil.authoring.selectors import BudgetExceededError
from puzzleproof.pencil.authoring.symmetry import check_symmetry
from puzzleproof.pencil.diagnose.scope import FixScope
from puzzleproof.pencil.diagnose.uniqueness_search import ClueAdditionTask, has_unshaded_solution
from puzzleproof.pencil.explain.engine import Difficulty
from puzzleproof.pencil.explain.grading import find_unsolved_cells
from puzzleproof.pencil.generate.candidates import (
    PuzzleCandidate,
    find_candidate_for_layout,
    find_candidate_for_task,
    is_repaired_locally,
)
from puzzleproof.pencil.generate.clue_mutation import generate_by_mutation
from puzzleproof.pencil.generate.layouts import (
    LARGE_SIDE_LENGTHS,
    MIN_LARGE_CLUE,
    PUBLISHED_SIDE_LENGTHS,
    SMALL_SIDE_LENGTHS,
    BlockLayout,
    RoomLayout,
)
from puzzleproof.pencil.generate.minimization import MAX_EXACT_CELLS, minimize_candidate
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import genre_named, load_all_genres
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.pencil.transforms import compute_canonical_form

STANDARD_SIZES = frozendict(small=(5, 5), medium=(6, 6), large=(7, 7))
TARGET_DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")

_MAX_CELLS = 10_000
_DEFAULT_SIDE_LENGTH = 7
_DEFAULT_DIGIT_SIDE_LENGTH = 9
_MAX_STRIP_LENGTH = 8
_MAX_ATTEMPTS = 3_000
_MAX_LISTED_GENRES = 30
_CELLS_PER_REQUIRED_SHADED_CELL = 6
_MAX_NARROW_SIDE_LENGTH = 3

# The distribution of room numbers is checked on boards between these two sizes.
_MIN_DISTRIBUTION_SIDE_LENGTH = 8
_MAX_DISTRIBUTION_CELLS = 700
_CLUE_RATIO = 0.2
"""The largest fraction of zeros, and the smallest fraction of large numbers."""


def can_generate(genre: Genre) -> bool:
    """Return whether puzzles of `genre` can be generated without a draft."""
    if genre.reading and genre.reading.share:
        return True
    return bool(genre.rewriting and genre.rewriting.numbers)


def generate(
    width: int | None = None,
    height: int | None = None,
    *,
    count: int = 1,
    seed: int = 0,
    difficulty: Difficulty | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    genre: str | None = None,
    symmetry: str | None = None,
    draft: PuzzleInstance | Puzzle | None = None,
    avoid: Iterable[Instance | Puzzle] = (),
) -> Iterator[PuzzleInstance]:
    """Yield `count` puzzles that are proved unique and are distinct up to symmetry.

    The default is a 7x7 Roomshade. A `draft` determines the size and genre, and each puzzle keeps
    its rooms, clues and marks. No puzzle is in `avoid`, even after rotation or reflection.
    `timeout` applies to each puzzle. `UndecidedError` is raised if no further puzzle is found.
    """
    check_timeout(timeout)
    if difficulty:
        check_choice("difficulty", difficulty, TARGET_DIFFICULTIES)
    if isinstance(draft, Puzzle):
        draft = PuzzleInstance(draft)
    if draft:
        board = draft.puzzle
        _check_draft(board, width, height, genre)
    else:
        board = _create_empty_board(genre_named(genre or DEFAULT_KIND), width, height)
    reading = get_applicable_reading(board)
    if not reading and draft:
        raise InputError(f"{board.genre.title} has no clue that can be added to a draft on its own")
    if not reading and symmetry:
        raise InputError(f"{board.genre.title} cannot be generated with a symmetry")
    size = f"{board.width}x{board.height}"
    if board.size > _MAX_CELLS:
        raise InputError(
            f"generating is limited to {_MAX_CELLS:,} cells, and a {size} board has {board.size:,}"
        )
    check_symmetry(symmetry, board.width, board.height)
    genre_prefix = None if board.kind == DEFAULT_KIND else board.kind
    label = "-".join(filter(None, [genre_prefix, size, symmetry, difficulty, str(seed)]))
    generator = _PuzzleGenerator(board, reading, draft, symmetry, difficulty, Random(label))
    avoided = _compute_fingerprints(avoid)
    # An avoided puzzle still consumes its number, so that names do not collide across runs.
    instances = (
        instance
        for instance in generator.iter_instances(label, timeout)
        if instance.compute_fingerprint() not in avoided
    )
    yield from itertools.islice(instances, max(count, 0))


def _check_draft(draft: Puzzle, width: int | None, height: int | None, genre: str | None) -> None:
    """Raise `InputError` if `width`, `height` or `genre` is given and contradicts `draft`."""
    has_other_size = (width and width != draft.width) or (height and height != draft.height)
    if has_other_size or (genre and genre_named(genre) is not draft.genre):
        raise InputError(f"the draft is a {draft.width}x{draft.height} {draft.genre.title}")


def _compute_fingerprints(items: Iterable[Instance | Puzzle]) -> set[bytes | None]:
    instances = [PuzzleInstance(item) if isinstance(item, Puzzle) else item for item in items]
    for instance in instances:
        if not hasattr(instance, "compute_fingerprint"):
            raise InputError(
                f"avoid takes puzzles or instances, not {type(instance).__name__}; "
                "for a file, give load(path)"
            )
    return {instance.compute_fingerprint() for instance in instances}


def _create_empty_board(genre: Genre, width: int | None, height: int | None) -> Puzzle:
    if not can_generate(genre):
        titles = (other.title for other in load_all_genres() if can_generate(other))
        supported = format_list(titles, _MAX_LISTED_GENRES)
        raise InputError(f"{genre.title} cannot be generated; these can: {supported}")
    default_length = _DEFAULT_DIGIT_SIDE_LENGTH if genre.marks.digits else _DEFAULT_SIDE_LENGTH
    width, height = (default_length if length is None else length for length in (width, height))
    board = Puzzle.from_clues(genre.name, width, height, {})
    if min(width, height) == 1 and board.size > _MAX_STRIP_LENGTH:
        raise InputError(
            f"a strip one cell wide is generated up to {_MAX_STRIP_LENGTH} cells long, "
            f"not {board.size}"
        )
    return board


def _has_enough_shading(puzzle: Puzzle, solution: str) -> bool:
    if puzzle.genre.marks != SHADING:
        return True
    # A narrow board may allow little shading, but puzz.link rejects an answer with none.
    is_narrow = min(puzzle.width, puzzle.height) <= _MAX_NARROW_SIDE_LENGTH
    min_shaded = 1 if is_narrow else puzzle.size // _CELLS_PER_REQUIRED_SHADED_CELL
    return solution.count(SHADED) >= min_shaded


def _has_published_clue_distribution(puzzle: Puzzle, difficulty: Difficulty | None) -> bool:
    """Return whether `puzzle` has few zeros and enough large numbers, as published puzzles do.

    A small board cannot meet this and a large one does not need the check, so both pass.
    """
    # Grading makes each rejected puzzle more expensive.
    max_cells = _MAX_DISTRIBUTION_CELLS // 2 if difficulty else _MAX_DISTRIBUTION_CELLS
    if min(puzzle.width, puzzle.height) < _MIN_DISTRIBUTION_SIDE_LENGTH or puzzle.size > max_cells:
        return True
    clues = [room.clue for room in puzzle.numbered]
    zero_count, large_count = clues.count(0), sum(clue >= MIN_LARGE_CLUE for clue in clues)
    # An easy solve starts at zeros, and a small board has few clues.
    tolerance = 1 if difficulty == "easy" and puzzle.size <= MAX_EXACT_CELLS else 0
    return zero_count - tolerance <= _CLUE_RATIO * len(clues) <= large_count + tolerance


@dataclass(frozen=True)
class _PuzzleGenerator:
    """The parameters of one call to `generate`. `board` is the puzzle of `draft`, or is empty."""

    board: Puzzle
    reading: Reading | None
    draft: PuzzleInstance | None
    symmetry: str | None
    difficulty: Difficulty | None
    rng: Random

    def iter_instances(self, label: str, timeout: float) -> Iterator[PuzzleInstance]:
        """Yield distinct instances indefinitely, each named by `label` and a serial number."""
        seen_forms = set[bytes]()
        for number in itertools.count(1):
            name, deadline = f"{label}-{number}", Deadline(timeout)
            with deadline.enforce_timeout():
                puzzle, solution = self._find_new_puzzle(seen_forms, deadline)
                if find_solutions(puzzle, 2, deadline) != [solution]:
                    raise SelfCheckError(f"generated puzzle {name} is not unique when solved again")
            yield PuzzleInstance(puzzle, answer=solution, name=name)

    def _find_new_puzzle(self, seen_forms: set[bytes], deadline: Deadline) -> tuple[Puzzle, str]:
        """Return an acceptable puzzle and its solution, adding its new form to `seen_forms`."""
        for puzzle, solution in self._iter_unique_puzzles(deadline):
            form = compute_canonical_form(puzzle)
            if form not in seen_forms and self._is_acceptable(puzzle, solution, deadline):
                seen_forms.add(form)
                return puzzle, solution
        subject = "no further such puzzle" if seen_forms else "no such puzzle"
        raise UndecidedError(f"{subject} of {self.board.width}x{self.board.height} was found")

    def _iter_unique_puzzles(self, deadline: Deadline) -> Iterator[tuple[Puzzle, str]]:
        """Yield unique puzzles that are no harder than `difficulty`, with their solutions."""
        for _ in range(_MAX_ATTEMPTS):
            with suppress(BudgetExceededError):
                if not self.reading:
                    generated = generate_by_mutation(self.board, self.rng, deadline)
                    if generated and not self._is_too_hard(*generated, deadline):
                        yield generated
                elif candidate := self._find_candidate(self.reading, deadline):
                    task = self._build_task(candidate.base_puzzle)
                    groups = task.groups if self.reading.is_thinned else ()
                    puzzle = minimize_candidate(
                        candidate, groups, self.difficulty, self.rng, deadline
                    )
                    yield puzzle, puzzle.variable_layout.format_answer(candidate.literals)

    def _is_too_hard(self, puzzle: Puzzle, solution: str, deadline: Deadline) -> bool:
        if not self.difficulty:
            return False
        return bool(find_unsolved_cells(puzzle, solution, self.difficulty, deadline))

    def _is_acceptable(self, puzzle: Puzzle, solution: str, deadline: Deadline) -> bool:
        """Return whether `puzzle` passes the quality checks and is no easier than `difficulty`."""
        if not self.draft and not (
            _has_enough_shading(puzzle, solution)
            and _has_published_clue_distribution(puzzle, self.difficulty)
        ):
            return False
        if self.difficulty is None:
            if self.draft or puzzle.size > MAX_EXACT_CELLS or not puzzle.genre.has_room_clues:
                return True
            return not find_unsolved_cells(puzzle, solution, TARGET_DIFFICULTIES[-1], deadline)
        if (level := TARGET_DIFFICULTIES.index(self.difficulty)) == 0:
            return True
        return bool(find_unsolved_cells(puzzle, solution, TARGET_DIFFICULTIES[level - 1], deadline))

    def _build_task(self, puzzle: Puzzle) -> ClueAdditionTask:
        intended_literals = []
        if self.draft:
            text = self.draft.answer or self.draft.marks or ""
            intended_literals = puzzle.variable_layout.parse_literals(text)
        return FixScope(symmetry=self.symmetry).build_task(puzzle, set(), intended_literals)

    def _create_board_layout(self, reading: Reading) -> RoomLayout | BlockLayout | None:
        """Return random rooms or blocks, or None if there is a draft or the genre has neither."""
        board = self.board
        if self.draft:
            return None
        if board.genre.has_rooms:
            side_lengths: tuple[int, ...] = PUBLISHED_SIDE_LENGTHS
            if max(board.width, board.height) <= _DEFAULT_SIDE_LENGTH:
                side_lengths = SMALL_SIDE_LENGTHS
            elif self.difficulty and is_repaired_locally(board):
                # Repairs for a difficulty split more rooms, so the rooms start larger.
                side_lengths = LARGE_SIDE_LENGTHS
            return RoomLayout(board, self.symmetry, side_lengths, self.rng)
        if reading.on_blanks:
            return BlockLayout(board, self.symmetry, reading.blank_share, self.rng)
        return None

    def _find_candidate(self, reading: Reading, deadline: Deadline) -> PuzzleCandidate | None:
        board, density = self.board, reading.share
        if board_layout := self._create_board_layout(reading):
            return find_candidate_for_layout(
                board_layout, density, self.difficulty, self.rng, deadline
            )
        task = self._build_task(board)
        if (candidate := find_candidate_for_task(task, density, self.rng, deadline)) is None:
            if not task.is_exact:
                return None
            condition = " and keep at least one cell shaded" if has_unshaded_solution(board) else ""
            raise InputError(f"no added clues can make this board unique{condition}; try diagnose")
        solution = board.variable_layout.format_answer(candidate.literals)
        return None if self._is_too_hard(candidate.full_puzzle, solution, deadline) else candidate
