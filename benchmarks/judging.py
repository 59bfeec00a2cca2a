"""Compare the time and memory of judging answers with those of verifying their puzzles."""

import json
from itertools import cycle, islice
from pathlib import Path

import puzzleproof as pp
from benchmarks.timing import BenchmarkConfig, ProcessUsage, print_timing, run_puzzleproof


def run_benchmarks(config: BenchmarkConfig) -> None:
    lines = pp.convert(list(pp.generate(10, 10, count=200)), "jsonl").splitlines()
    records = [json.loads(line) for line in lines]

    def run_judge_and_verify(
        count: int, wrong_every: int, *options: str
    ) -> tuple[ProcessUsage, ProcessUsage]:
        puzzles, answers = _write_batch(config.directory, records, count, wrong_every)
        repeats = 3 if count <= 10_000 else 1
        return (
            run_puzzleproof(
                "judge", puzzles, "--answers", answers, "--json", *options, repeats=repeats
            ),
            run_puzzleproof("verify", puzzles, "--json", *options, repeats=repeats),
        )

    small_batch = run_judge_and_verify(10_000, 0, "--jobs=1")
    print_timing(
        "judge 10,000 correct / verify, one core",
        small_batch[0].cpu_seconds,
        small_batch[1].cpu_seconds,
    )
    judged, verified = run_judge_and_verify(10_000, 2, "--jobs=1")
    print_timing(
        "judge 10,000, half wrong / verify, one core", judged.cpu_seconds, verified.cpu_seconds
    )
    judged, verified = run_judge_and_verify(10_000, 2)
    print_timing("the same on all cores, in wall time", judged.wall_seconds, verified.wall_seconds)
    large_batch = run_judge_and_verify(100_000, 0, "--jobs=1")
    for command, large, small in zip(("judge", "verify"), large_batch, small_batch, strict=True):
        memory = f"{large.megabytes:.0f} MB / {small.megabytes:.0f} MB"
        print_timing(
            f"{command} 100,000 records / 10,000", large.cpu_seconds, small.cpu_seconds, memory
        )


def _write_batch(
    directory: Path, records: list[dict], count: int, wrong_every: int
) -> tuple[Path, Path]:
    """Write `count` puzzles and answers. One answer in `wrong_every` has its first cell flipped."""
    paths = directory / "puzzles.jsonl", directory / "answers.jsonl"
    with paths[0].open("w") as puzzles, paths[1].open("w") as answers:
        for index, record in enumerate(islice(cycle(records), count)):
            first_row, *rows = record["answer"]
            if wrong_every and index % wrong_every == 0:
                flipped_cell = "#" if first_row[0] == "." else "."
                first_row = flipped_cell + first_row[1:]
            print(json.dumps({"name": f"p{index}", "url": record["url"]}), file=puzzles)
            print(json.dumps({"name": f"p{index}", "answer": [first_row, *rows]}), file=answers)
    return paths
