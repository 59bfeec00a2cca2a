"""Compare the verification of Roomshade puzzles with the peer."""

import json
import shlex
from pathlib import Path

from benchmarks.genres import compare_collection
from benchmarks.timing import (
    INSTANCES,
    PEER_ANSWER_COUNTS,
    BenchmarkConfig,
    ProcessUsage,
    print_timing,
    run_process,
    run_puzzleproof,
    run_python,
)

_DENSE_PEER_TIMEOUT = 10


def run_benchmarks(config: BenchmarkConfig) -> None:
    _time_collection(config)
    if config.peer and config.published:
        compare_collection(config, Path(config.published))
    _time_dense_boards(config)
    if config.peer and config.big_rooms:
        _time_big_rooms(config)
    import_seconds = run_python("-c", "import pysat.solvers", repeats=9).cpu_seconds
    link = _convert_to_links(INSTANCES / "big" / "big-10x10.toml")[0]
    print_timing(
        "one 10x10 link / import pysat.solvers",
        run_puzzleproof("verify", link, repeats=9).cpu_seconds,
        import_seconds,
    )
    print_timing(
        "generate 100 large / that import",
        run_puzzleproof("generate", "--count=100", repeats=3).cpu_seconds,
        import_seconds,
    )


def _convert_to_links(*inputs: object) -> list[str]:
    return run_puzzleproof("convert", *inputs, "--to=url").output.split()


def _parse_records(usage: ProcessUsage) -> list[dict[str, object]]:
    return [json.loads(line) for line in usage.output.splitlines()]


def _run_peer(config: BenchmarkConfig, links: list[str], timeout: float = 600) -> ProcessUsage:
    return run_process(shlex.split(config.peer), "\n".join(links) + "\n", timeout)


def _check_verdicts(peer: ProcessUsage, usage: ProcessUsage) -> None:
    if peer.output.split()[::2] != [
        PEER_ANSWER_COUNTS[str(record["verdict"])] for record in _parse_records(usage)
    ]:
        raise SystemExit("the peer's verdicts differ from ours")


def _time_collection(config: BenchmarkConfig) -> None:
    verify = ["verify", *config.collection, "--jobs=1"]
    links = _convert_to_links(*config.collection)
    plain, certified, peer_runs = [], [], []
    for round_index in range(5):  # Interleaved, so that noise affects all equally.
        directory = config.directory / f"certificates-{round_index}"
        plain.append(run_puzzleproof(*verify))
        certified.append(run_puzzleproof(*verify, "--certify", directory))
        if config.peer:
            peer_runs.append(_run_peer(config, links))
    if peer_runs:
        _check_verdicts(peer_runs[0], run_puzzleproof(*verify, "--json"))
    peer = min(peer_runs).cpu_seconds if peer_runs else None
    print_timing(
        f"verify {len(links)} puzzles / peer",
        min(plain).cpu_seconds,
        peer,
        f"{plain[0].megabytes:.0f} MB",
    )
    print_timing("with --certify / peer", min(certified).cpu_seconds, peer)
    print_timing("check / peer", run_puzzleproof("check", directory, repeats=3).cpu_seconds, peer)
    print_timing("--engine smt / peer", run_puzzleproof(*verify, "--engine=smt").cpu_seconds, peer)


def _time_dense_boards(config: BenchmarkConfig) -> None:
    path, peer = INSTANCES / "dense.tsv", None
    usage = run_puzzleproof("verify", path, "--jobs=1", "--json", repeats=5)
    remark = (
        f"slowest {max(float(str(record['seconds'])) for record in _parse_records(usage)):.3f} s"
    )
    if config.peer:
        runs = [_run_peer(config, [link], _DENSE_PEER_TIMEOUT) for link in _convert_to_links(path)]
        peer = sum(usage.cpu_seconds for usage in runs)
        remark += f"; the peer was stopped on {sum(usage.status != 0 for usage in runs)}"
    print_timing("dense rooms / peer", usage.cpu_seconds, peer, remark)


def _time_big_rooms(config: BenchmarkConfig) -> None:
    runs = [run_puzzleproof("verify", config.big_rooms, "--jobs=1", "--json") for _ in range(5)]
    peer_runs = [_run_peer(config, _convert_to_links(config.big_rooms)) for _ in range(5)]
    _check_verdicts(peer_runs[0], runs[0])
    rounds = [[float(str(record["seconds"])) for record in _parse_records(usage)] for usage in runs]
    peer_rounds = [map(float, usage.output.split()[1::2]) for usage in peer_runs]
    times = list(map(min, zip(*rounds, strict=False)))
    peer_times = list(map(min, zip(*peer_rounds, strict=False)))
    print_timing("big rooms, solving / peer", sum(times), sum(peer_times))
    for record, seconds, peer in zip(_parse_records(runs[0]), times, peer_times, strict=True):
        print_timing(f"  {record['name']}", seconds, peer)
