"""Time large batches and boards, the pytest plugin and Dask. Parallel runs use wall time."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

lazy from distributed import LocalCluster

import puzzleproof as pp
from benchmarks.timing import BenchmarkConfig, print_timing, run_puzzleproof, run_python, time_call
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.solvers.cut_search import LazyCutSolver


def run_benchmarks(config: BenchmarkConfig) -> None:
    links = pp.convert(list(pp.generate(10, 10, count=200)), "url").split()

    def write_batch(count: int) -> Path:
        (path := config.directory / f"{count}.txt").write_text(
            "\n".join(islice(cycle(links), count))
        )
        return path

    def time_fastest_run(*options: object) -> float:
        return min(
            run_puzzleproof("verify", write_batch(10_000), "--json", *options).wall_seconds
            for _ in range(3)
        )

    pool = time_fastest_run("--jobs=2")
    print_timing("10,000 puzzles, two cores / one", pool, time_fastest_run("--jobs=1"))
    small_batch, large_batch = (
        run_puzzleproof("verify", write_batch(count), "--json", "--jobs=1")
        for count in (10_000, 100_000)
    )
    print_timing(
        "100,000 / 10,000",
        large_batch.cpu_seconds,
        small_batch.cpu_seconds,
        f"{large_batch.megabytes:.0f} MB / {small_batch.megabytes:.0f} MB",
    )
    print_timing("a 100x140 board / 31x45", _time_board_size(100, 140), _time_board_size(31, 45))
    print_timing("a 256x256 board", _time_board_size(256, 256, 1))
    _time_pytest_plugin(config, write_batch(3_000), 3_000)

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster:
        dask = time_fastest_run("--scheduler", cluster.scheduler_address)
    print_timing("10,000 on Dask / local pool", dask, pool, f"{pool / dask:.0%} of its rate")


def _make_bands(length: int, rng: Random) -> list[int]:
    return [band for band in range(length) for _ in range(rng.choice((2, 3)))][:length]


def make_numbered_board(width: int, height: int, seed: int) -> pp.Puzzle:
    """Return a board of rectangular rooms, each numbered from a random solution."""
    rng = Random(seed)
    columns = [_make_bands(width, rng) for _ in range(height)]
    labels = [(row, column) for row in _make_bands(height, rng) for column in columns[row]]
    unnumbered = pp.Puzzle.from_labels(width, labels, {})
    with LazyCutSolver(PuzzleCnfEncoder(build_constraint_model(unnumbered)), Deadline()) as search:
        search.set_phases([rng.choice((-1, -1, 1)) * (cell + 1) for cell in range(unnumbered.size)])
        assignment = next(search.iter_models())
    counts = (sum(cell + 1 in assignment for cell in room) for room in unnumbered.rooms)
    return unnumbered.with_clues(dict(enumerate(counts)))


def _time_board_size(width: int, height: int, boards: int = 5) -> float:
    puzzles = (make_numbered_board(width, height, seed) for seed in range(boards))
    return median(time_call(partial(_prove_puzzle, puzzle), 3) for puzzle in puzzles)


def _prove_puzzle(puzzle: pp.Puzzle) -> None:
    if pp.prove(puzzle).verdict == "unknown":
        raise SystemExit(f"a {puzzle.width}x{puzzle.height} board is undecided")


def _time_pytest_plugin(config: BenchmarkConfig, puzzles: Path, count: int) -> None:
    def time_pytest(tests: int, *options: object) -> float:
        path = config.directory / "test_trivial.py"
        path.write_text(
            f"import pytest\n@pytest.mark.parametrize('n', range({tests}))\ndef test(n): pass"
        )
        return run_python(
            "-m",
            "pytest",
            "-q",
            "-c",
            "/dev/null",
            "--rootdir",
            config.directory,
            path,
            *options,
            repeats=3,
        ).cpu_seconds

    startup_seconds = time_pytest(1)
    verify_seconds = run_puzzleproof("verify", puzzles, "--jobs=1", repeats=3).cpu_seconds
    overhead = time_pytest(1, f"--puzzleproof={puzzles}") - startup_seconds - verify_seconds
    print_timing(
        "plugin's cost for 1,000 / trivial tests",
        overhead / count * 1000,
        (time_pytest(count) - startup_seconds) / count * 1000,
    )
