"""Compare encodings across genres, varying one option at a time. study.sh runs this module.

The columns are interleaved, one instance each, until all are done or the time budget is used. Every
configuration in a column therefore gets the same instances, and a slow machine only runs fewer.
"""

import shutil
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

# This import and that of `smt_search` happen once here, and not in each forked worker.
import pysat.card  # noqa: F401

from puzzleproof import (
    Encoding,
    Run,
    UndecidedError,
    experiment,
    family,
    genre_named,
    load,
    plot,
    summarise,
)
from puzzleproof.core.instances import Instance
from puzzleproof.experiments.configurations import SolverConfiguration
from puzzleproof.pencil.generate.generator import can_generate
from puzzleproof.solvers import smt_search  # noqa: F401

BUNDLED_DIRECTORY = Path(__file__).parents[1] / "instances"
SIDE, TIMEOUT, GENERATION_TIMEOUT = 14, 1, 3
# The rest of the four minutes allows for one instance that always times out, and for the plots.
BUDGET_SECONDS = 180

CARDINALITIES = ("native", "patterns", "totalizer", "seqcounter", "cardnetwrk", "kmtotalizer")
SOLVERS = ("gluecard4", "minisat22", "glucose4", "cadical195", "cadical300")
CONFIGURATIONS: list[SolverConfiguration] = [
    Encoding(solver="minicard"),
    *(Encoding(name, solver="minicard") for name in ("ranks", "elimination")),
    *(Encoding(cardinality=name, solver="minicard") for name in CARDINALITIES),
    *(Encoding(slack=name, solver="minicard") for name in ("on", "off")),
    *(Encoding(solver=name) for name in SOLVERS),
    "z3",
]
if shutil.which("cadical"):
    CONFIGURATIONS += [Encoding(name, solver="exec:cadical") for name in ("cuts", "ranks")]


def iter_puzzles(genres: str) -> Iterator[Instance]:
    """Yield one puzzle of each of the space-separated `genres`, then a second of each."""
    return (
        instance
        for _, instance in interleave_groups(
            {name: select_two_puzzles(name) for name in genres.split()}
        )
    )


def select_two_puzzles(name: str) -> Iterable[Instance]:
    """Return two generated puzzles of the genre `name`, or else its two largest bundled ones."""
    if can_generate(genre := genre_named(name)):
        return iter_generated_instances(name, [9 if genre.marks.digits else SIDE], 2)
    return sorted(
        load(BUNDLED_DIRECTORY / f"genres/{name}.toml"), key=lambda instance: instance.puzzle.size
    )[-2:]


def iter_generated_instances(name: str, sizes: Iterable[int], count: int = 1) -> Iterator[Instance]:
    """Yield instances of the family `name`, skipping the sizes whose generation times out."""
    for size in sizes:
        with suppress(UndecidedError):
            yield from family(name, [size], count, timeout=GENERATION_TIMEOUT)


def interleave_groups(groups: dict) -> Iterator[tuple]:
    """Yield `(key, item)` for the first item of each group, then for the second, and so on."""
    queue = deque((key, iter(group)) for key, group in groups.items())
    while queue:
        key, group = queue.popleft()
        if (item := next(group, None)) is not None:
            yield key, item
            queue.append((key, group))


def build_columns() -> dict[str, Iterable[Instance]]:
    """Return the instances of each column, by heading."""
    return {
        "Roomshade": [*load(BUNDLED_DIRECTORY / "roomshade/big"), *select_two_puzzles("roomshade")],
        "Dense": iter_generated_instances("dense", [10, 13], 3),
        "Shading": iter_puzzles("aqre ayeheya hitori kurodoko lits tapa yinyang nurimisaki"),
        "Regions": iter_puzzles("nurikabe cave shikaku"),
        "Loops": iter_puzzles("slitherlink masyu yajilin"),
        "Placing": iter_puzzles("sudoku akari starbattle norinori"),
        "Hanoi": iter_generated_instances("hanoi", [5, 6]),
    }


def iter_table_rows(runs: dict[str, list[Run]]) -> Iterator[str]:
    """Yield Markdown rows of PAR-2 in milliseconds, with the unsolved run count in brackets."""
    scores = [
        {score.encoding: score for score in summarise(column_runs).scores}
        for column_runs in runs.values()
    ]
    headings = [
        f"{name} ({len({run.id for run in column_runs})})" for name, column_runs in runs.items()
    ]
    yield f"| Contender | {' | '.join(headings)} |"
    yield "|---|" + "--:|" * len(headings)
    for name in map(str, CONFIGURATIONS):
        cells = []
        for score in (column.get(name) for column in scores):
            if score is None:
                cells.append("")
                continue
            precision = 1 if score.par2 < 0.01 else 0
            cell = f"{score.par2 * 1000:.{precision}f}"
            if score.solved < score.runs:
                cell += f" [{score.runs - score.solved}]"
            cells.append(cell)
        yield f"| `{name.removeprefix('minicard + ')}` | {' | '.join(cells)} |"


def main(parent: Path, inputs: list[Path]) -> int:
    """Print the table. Records and plots go to a new directory, so that no old run is reused."""
    end_time = time.monotonic() + BUDGET_SECONDS
    parent.mkdir(parents=True, exist_ok=True)
    directory = Path(mkdtemp(prefix=time.strftime("%Y%m%d-%H%M-"), dir=parent))
    runs: dict[str, list[Run]] = {}
    for name, instance in interleave_groups(
        {path.stem: load(path) for path in inputs} or build_columns()
    ):
        if time.monotonic() > end_time:
            break
        print(f"{name}: {instance.name}", file=sys.stderr)
        new_runs = experiment(
            [instance], CONFIGURATIONS, out=directory / f"{name}.csv", timeout=TIMEOUT
        )
        runs.setdefault(name, []).extend(new_runs)
    print("\n".join(iter_table_rows(runs)), flush=True)
    all_runs = [run for column_runs in runs.values() for run in column_runs]
    plot(
        [run for name, column_runs in runs.items() if name != "Hanoi" for run in column_runs],
        directory,
    )
    summary = summarise(all_runs)
    failures = [*summary.disagreements, *summary.errors, *summary.lost]
    print(*failures, f"Records and plots are in {directory}", sep="\n", file=sys.stderr)
    return summary.exit_status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), list(map(Path, sys.argv[2:]))))
