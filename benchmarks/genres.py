"""Compare every genre with the peer, using one table of links for each genre."""

import json
import re
import select
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.timing import PEER_ANSWER_COUNTS, BenchmarkConfig, run_puzzleproof

ONE_CELL_LINK = "https://puzz.link/p?heyawake/1/1/1"
_PEER_SECONDS, _HARD_SECONDS, _ROUNDS = 1, 10, 3
# The peer accepts an empty drawing as a loop, so it finds one more answer to these links.
_ALL_ZEROS = re.compile(r"\?slither/\d+/\d+/[05ag-z]*$")


def run_benchmarks(config: BenchmarkConfig) -> None:
    if not config.peer or not config.genres:
        print("  this needs PEER and GENRES")
        return
    print("| Genre | Puzzles | Ours | Peer | Ratio | Median puzzle | Slowest | `--certify` |")
    print("|---|---|---|---|---|---|---|---|")
    ratios = [
        compare_collection(config, table) for table in sorted(Path(config.genres).glob("*.tsv"))
    ]
    print(f"  median {median(ratios):.1f}x; {sum(ratio >= 2 for ratio in ratios)} at 2x or more")
    if config.hard:
        _compare_hard_boards(config)


def compare_collection(config: BenchmarkConfig, table: Path) -> float:
    """Print one collection's figures, and return the peer's time over ours."""
    links = run_puzzleproof("convert", table, "--to=url").output.split()
    trivial_path = config.directory / "trivial.tsv"
    trivial_path.write_text(f"url\n{ONE_CELL_LINK}\n")
    plain_times, certified_times, startup_times, peer_runs = [], [], [], []
    for round_index in range(_ROUNDS):  # Interleaved, so that noise affects all equally.
        startup_times.append(run_puzzleproof("verify", trivial_path, repeats=3).cpu_seconds)
        plain_times.append(run_puzzleproof("verify", table, "--jobs=1").cpu_seconds)
        if not peer_runs or sum(seconds for _, seconds in peer_runs[0]) < _HARD_SECONDS:
            peer_runs.append(list(_iter_peer_results(config, links, _PEER_SECONDS)))
        if not certified_times or certified_times[0] < _HARD_SECONDS:
            directory = config.directory / f"{table.stem}-{round_index}"
            usage = run_puzzleproof("verify", table, "--jobs=1", "--certify", directory)
            baseline = run_puzzleproof("verify", trivial_path, "--certify", directory, repeats=3)
            certified_times.append(usage.cpu_seconds - baseline.cpu_seconds)
    runs = [_verify_records(table) for _ in range(_ROUNDS)]
    for (answers, _), record, link in zip(peer_runs[0], runs[0], links, strict=True):
        allowed = (None, PEER_ANSWER_COUNTS[str(record["verdict"])])
        if answers not in allowed and not (answers == "2" and _ALL_ZEROS.search(link)):
            raise SystemExit(f"the peer's verdict differs from ours on {record['name']}")
    total = min(plain_times) - min(startup_times)
    peer_times = [
        min(seconds for _, seconds in samples) for samples in zip(*peer_runs, strict=True)
    ]
    puzzle_times = [
        min(float(str(record["seconds"])) for record in samples)
        for samples in zip(*runs, strict=True)
    ]
    # Time that no result records, such as reading the file, is divided among the puzzles.
    overhead = max(total - sum(puzzle_times), 0) / len(puzzle_times)
    median_ratio = median(
        peer_time / (time + overhead)
        for time, peer_time in zip(puzzle_times, peer_times, strict=True)
    )
    bound_prefix = "over " if any(answers is None for answers, _ in peer_runs[0]) else ""
    print(
        f"| {table.stem} | {len(links)} | {total:.3f} s | {bound_prefix}{sum(peer_times):.3f} s "
        f"| {bound_prefix}{sum(peer_times) / total:.1f}× | {median_ratio:.1f}× "
        f"| {max(puzzle_times):.2f} s "
        f"| {min(certified_times) / total:.1f}× |",
        flush=True,
    )
    return sum(peer_times) / total


def _verify_records(table: Path | str, *options: str) -> list[dict[str, object]]:
    usage = run_puzzleproof("verify", table, "--jobs=1", "--json", *options, statuses=(0, 1, 3))
    return [json.loads(line) for line in usage.output.splitlines()]


def _iter_peer_results(
    config: BenchmarkConfig, links: list[str], timeout: float
) -> Iterator[tuple[str | None, float]]:
    """Yield the peer's answer count and seconds for each link. A timeout gives the count None."""
    pending_links = links[::-1]
    while pending_links:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(shlex.split(config.peer), text=True, **pipes) as peer:
            while pending_links:
                print(pending_links.pop(), file=peer.stdin, flush=True)
                if not select.select([peer.stdout], [], [], timeout)[0]:
                    yield None, timeout
                    break
                answers, seconds = peer.stdout.readline().split()
                yield answers, float(seconds)
            peer.kill()


def _compare_hard_boards(config: BenchmarkConfig) -> None:
    records = _verify_records(config.hard, f"--timeout={_HARD_SECONDS}")
    links = run_puzzleproof("convert", config.hard, "--to=url").output.split()
    finished_count = sum(record["status"] != "undecided" for record in records)
    peer_count = sum(
        answers is not None for answers, _ in _iter_peer_results(config, links, _HARD_SECONDS)
    )
    print(
        f"  hard boards finished in {_HARD_SECONDS} s: {finished_count} of {len(links)}; "
        f"the peer {peer_count}"
    )
