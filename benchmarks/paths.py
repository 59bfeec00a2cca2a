"""Time path counts against textbook algorithms and as commands, and the symbolic proofs."""

from collections.abc import Callable, Mapping
from functools import partial
from math import comb
from random import Random
from tempfile import mkdtemp

import z3

import puzzleproof as pp
from benchmarks.timing import BenchmarkConfig, print_timing, run_puzzleproof, time_call

PRIME = 10**9 + 7


def count_with_table(rows: list[str], modulus: int | None) -> int:
    counts = [1] + [0] * len(rows[0])
    for row in rows:
        for x, symbol in enumerate(row):
            if symbol == "*":
                counts[x] = 0
            elif modulus:
                counts[x] = (counts[x] + counts[x - 1]) % modulus
            else:
                counts[x] += counts[x - 1]
    return counts[-2]


def count_with_binomials(grid: pp.Grid, modulus: int | None) -> int:
    factorial, inverse = [1], [1]
    if modulus:
        for number in range(1, grid.width + grid.height):
            factorial.append(factorial[-1] * number % modulus)
        inverse = [pow(factorial[-1], -1, modulus)]
        for number in range(len(factorial) - 1, 0, -1):
            inverse.append(inverse[-1] * number % modulus)
        inverse.reverse()

    def count_open_paths(x: int, y: int) -> int:
        return factorial[x + y] * inverse[x] * inverse[y] % modulus if modulus else comb(x + y, x)

    first_hits: list[tuple[int, int, int]] = []
    for x, y in [*sorted(grid.blocked), grid.end]:
        count = count_open_paths(x, y) - sum(
            hits * count_open_paths(x - u, y - v) for u, v, hits in first_hits if v <= y
        )
        first_hits.append((x, y, count % modulus if modulus else count))
    return first_hits[-1][2]


def build_symbolic_count(blocked: Mapping[tuple[int, int], z3.BoolRef]) -> z3.ArithRef:
    first_hits = {}
    for point, flag in blocked.items():
        blocked_counts = [
            hits * path_count
            for other, hits in first_hits.items()
            if (path_count := pp.open_paths(other, point))
        ]
        arrival_count = pp.open_paths((0, 0), point) - z3.Sum([z3.IntVal(0), *blocked_counts])
        first_hits[point] = z3.If(flag, arrival_count, 0)
    return arrival_count - first_hits[point]


def make_random_grid(side: int, blocked: int) -> pp.Grid:
    cells = Random(side + blocked).sample(range(1, side * side - 1), blocked)
    return pp.Grid.of(side, side, (divmod(cell, side) for cell in cells))


def compare_with_textbook(
    label: str, grid: pp.Grid, modulus: int | None, textbook: Callable[[], int], repeats: int
) -> None:
    counts = {pp.count_paths(grid, modulus)}
    baseline = time_call(lambda: counts.add(textbook()), repeats)
    if len(counts) > 1 or 0 in counts:
        raise SystemExit(f"{label}: the counts differ, or the grid has no path")
    print_timing(
        f"{label} / textbook", time_call(partial(pp.count_paths, grid, modulus), 5), baseline
    )


def time_commands(label: str, text: str, modulus: int | None, config: BenchmarkConfig) -> None:
    """Time whole processes, each of which reads the grid `text` from a file."""
    grid_path, certificates = config.directory / "grid.txt", mkdtemp(dir=config.directory)
    grid_path.write_text(text)
    command = ["paths", grid_path, *(["--mod", modulus] if modulus else [])]
    print_timing(f"{label}, command", run_puzzleproof(*command, repeats=3).cpu_seconds)
    print_timing(
        f"{label}, --certify",
        run_puzzleproof(*command, "--certify", certificates, repeats=3).cpu_seconds,
    )
    print_timing(f"{label}, check", run_puzzleproof("check", certificates, repeats=3).cpu_seconds)


def run_benchmarks(config: BenchmarkConfig) -> None:
    dense = make_random_grid(1000, 100_000)
    rows = [
        "".join("*" if (x, y) in dense.blocked else "." for x in range(1000)) for y in range(1000)
    ]
    for name, modulus in (("modulo", PRIME), ("exact", None)):
        compare_with_textbook(
            f"1000x1000, {name}", dense, modulus, partial(count_with_table, rows, modulus), 5
        )
        time_commands(f"1000x1000, {name}", "\n".join(rows), modulus, config)
    for blocked, name, modulus in ((3000, "modulo", PRIME), (30, "exact", None)):
        grid = make_random_grid(100_000, blocked)
        label = f"100,000 a side, {blocked} blocked, {name}"
        compare_with_textbook(label, grid, modulus, partial(count_with_binomials, grid, modulus), 1)
        cells = "".join(f"{y + 1} {x + 1}\n" for x, y in sorted(grid.blocked))
        time_commands(label, f"{grid.height} {grid.width} {blocked}\n{cells}", modulus, config)
    single_query_seconds = time_call(
        lambda: pp.find_counterexample(6, 5, build_symbolic_count, timeout=600)
    )
    print_timing(
        "symbolic 30x30 / one query at 6x5",
        run_puzzleproof("paths", "30x30", "--symbolic").cpu_seconds,
        single_query_seconds,
    )
    print_timing("paths all", run_puzzleproof("paths", "all", repeats=3).cpu_seconds)
