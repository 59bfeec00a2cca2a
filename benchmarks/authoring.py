"""Time the authoring functions, relative to the time to prove the same puzzle."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from statistics import median

import puzzleproof as pp
from benchmarks.timing import BenchmarkConfig, print_timing, time_call
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clues import (
    add_derived_clues,
    get_nonblank_clues,
    remove_clues,
)
from puzzleproof.pencil.diagnose.fixes import iter_fix_search_results


def run_benchmarks(config: BenchmarkConfig) -> None:
    instances = list(pp.load(config.collection))
    prove_seconds = median(time_call(partial(pp.prove, instance), 3) for instance in instances)

    def time_function(
        label: str, function: Callable[..., object], items: list[pp.PuzzleInstance]
    ) -> list:
        reports: list = []
        times = [time_call(lambda item=item: reports.extend(function(item))) for item in items]
        print_timing(
            f"{label}, median / verify", median(times), prove_seconds, f"slowest {max(times):.2f} s"
        )
        return reports

    drafts = []
    for instance, diagnosis in zip(
        instances, time_function("diagnose", pp.diagnose, instances), strict=True
    ):
        puzzle = instance.puzzle
        required_rooms = [room for room in puzzle.numbered if room not in diagnosis.spare_clues]
        for room in required_rooms[len(required_rooms) // 2 :][:1]:
            removed_clue = {puzzle.room_of[room.cells[0]]: None}
            drafts.append(pp.PuzzleInstance(puzzle.with_clues(removed_clue)))
    diagnoses = time_function("diagnose with a clue missing", pp.diagnose, drafts)
    one_clue_fix_count = sum(
        bool(diagnosis.fixes) and len(diagnosis.fixes[0].edits) == 1 for diagnosis in diagnoses
    )
    print(f"  a one-clue fix for {one_clue_fix_count} of {len(drafts)}")
    explanations = time_function("explain", pp.explain, instances)
    tiers = Counter(
        max(step.tier for step in explanation.steps)
        for explanation in explanations
        if explanation.difficulty
    )
    steps = Counter(step.tier for explanation in explanations for step in explanation.steps)
    print(f"  complete: {tiers.total()} of {len(instances)}")
    for tier in sorted(steps):
        puzzle_ratio, step_ratio = tiers[tier] / len(instances), steps[tier] / steps.total()
        print(
            f"  tier {tier}: highest in {puzzle_ratio:6.1%} of puzzles, {step_ratio:6.2%} of steps"
        )

    def time_generation(difficulty: str | None) -> float:
        return time_call(lambda: list(pp.generate(count=30, difficulty=difficulty))) / 30

    ungraded = time_generation(None)
    for difficulty in ("easy", "medium", "hard"):
        print_timing(f"one {difficulty} 7x7 / ungraded", time_generation(difficulty), ungraded)
    _time_first_fixes([instance.puzzle for instance in instances if instance.puzzle.size == 100])
    _time_large_boards()


def _time_first_fixes(puzzles: list[pp.Puzzle]) -> None:
    def find_first_fix(draft: pp.Puzzle) -> None:
        with suppress(pp.UndecidedError):
            any(
                search_result.fixes
                for search_result in iter_fix_search_results(pp.PuzzleInstance(draft), Deadline(10))
            )

    rng = Random(0)
    for description, get_removal_count in (
        ("two clues", lambda _: 2),
        ("half its clues", lambda count: count // 2),
    ):
        clue_positions = (
            (puzzle, list(get_nonblank_clues(puzzle)))
            for puzzle in puzzles
            if len(puzzle.numbered) > 3
        )
        drafts = (
            remove_clues(puzzle, rng.sample(positions, get_removal_count(len(positions))))
            for puzzle, positions in clue_positions
        )
        times = [
            time_call(partial(find_first_fix, draft))
            for draft in drafts
            if pp.count_solutions(draft, 2) > 1
        ]
        if times:
            remark = f"slowest of {len(times)}: {max(times):.2f} s"
            print_timing(f"first fix, 10x10 less {description}", median(times), remark=remark)


def _time_large_boards() -> None:
    def time_board_size(
        size: tuple[int, int], difficulty: str | None, count: int
    ) -> pp.PuzzleInstance:
        instances: list[pp.PuzzleInstance] = []
        puzzles = pp.generate(*size, count=count, difficulty=difficulty, timeout=600)
        seconds = time_call(lambda: instances.extend(puzzles)) / count
        clues = [room.clue for instance in instances for room in instance.puzzle.numbered]
        zero_ratio = clues.count(0) / len(clues)
        large_ratio = sum(clue >= 3 for clue in clues) / len(clues)
        label = f"generate {size[0]}x{size[1]} {difficulty or ''}"
        print_timing(
            label, seconds, remark=f"{zero_ratio:.0%} zeros, {large_ratio:.0%} of 3 or more"
        )
        return instances[0]

    time_board_size((10, 10), None, 20)
    large_instance = time_board_size((45, 31), None, 5)
    time_board_size((45, 31), "easy", 5)
    time_board_size((100, 100), None, 1)
    fully_numbered = add_derived_clues(large_instance.puzzle, large_instance.answer)
    print_timing(
        "diagnose a fully numbered 45x31", time_call(lambda: next(pp.diagnose(fully_numbered)))
    )
