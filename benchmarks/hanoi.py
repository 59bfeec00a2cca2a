"""Compare the Hanoi methods with clingo and Z3 on the plain model."""

from pathlib import Path

from benchmarks.timing import TIMEOUT, BenchmarkConfig, print_timing, run_puzzleproof, run_python


def run_benchmarks(config: BenchmarkConfig) -> None:
    """Time each method, then the certificates."""
    clingo_arguments = ["-m", "clingo", Path(__file__).with_name("hanoi.lp"), "-c", "n=8", "-c"]
    sides = [
        run_python(*clingo_arguments, f"steps={steps}", timeout=TIMEOUT) for steps in (254, 255)
    ]
    answers = [
        next((token for token in side.output.split() if "SATISFIABLE" in token), "stopped")
        for side in sides
    ]
    bmc_seconds = run_puzzleproof("hanoi", 8, "--method=bmc").cpu_seconds
    print_timing("n = 8, bmc / clingo's UNSAT side", bmc_seconds, sides[0].cpu_seconds, answers[0])
    print_timing(
        "n = 8, bmc / clingo on both sides",
        bmc_seconds,
        sum(side.cpu_seconds for side in sides),
        answers[1],
    )
    z3 = run_puzzleproof("hanoi", 8, "--method=bmc", "--engine=smt", statuses=(0, 3))
    print_timing("n = 8, bmc / Z3", bmc_seconds, z3.cpu_seconds, "stopped" if z3.status else "")
    print_timing(
        "n = 12, ladder / n = 8, bmc",
        run_puzzleproof("hanoi", 12, "--method=ladder").cpu_seconds,
        bmc_seconds,
    )
    for label, arguments in {
        "n = 14, ladder": [14, "--method=ladder"],
        "n = 10, four pegs": [10, "--pegs=4"],
        "hanoi all": ["all"],
        "hanoi 64": [64],
    }.items():
        usage = run_puzzleproof("hanoi", *arguments)
        print_timing(label, usage.cpu_seconds, remark=f"{usage.megabytes:.0f} MB")
    _time_certificates(config)


def _time_certificates(config: BenchmarkConfig) -> None:
    """`--certify` checks what it writes, so its time includes one check."""
    mixed_states = ["--start", "ABCB" * 16, "--goal", "CABA" * 16]
    games: dict[str, list[object]] = {
        **{f"n = {discs}": [discs] for discs in (10, 32, 64, 128, 256, 500)},
        "n = 64, any start and goal": [64, *mixed_states],
        "n = 64, cyclic": [64, "--rule=cyclic"],
        "n = 64, adjacent": [64, "--rule=adjacent"],
        "n = 64, five moves, any start and goal": [64, "--moves=AB,AC,BA,BC,CA", *mixed_states],
    }
    for index, (label, arguments) in enumerate(games.items()):
        directory = config.directory / f"hanoi-{index}"
        usage = run_puzzleproof("hanoi", *arguments, "--certify", directory)
        size = sum(path.stat().st_size for path in directory.iterdir())
        print_timing(
            f"{label}, certified", usage.cpu_seconds, remark=f"a file of {size / 1e6:.2f} MB"
        )
        print_timing(f"{label}, checked again", run_puzzleproof("check", directory).cpu_seconds)
