"""Time `explain` on each genre's boards of up to 150 cells, and grade a whole collection."""

from collections import Counter, defaultdict
from functools import partial
from statistics import median

import puzzleproof as pp
from benchmarks.timing import INSTANCES, BenchmarkConfig, print_timing, time_call

MAX_CELLS = 150


def run_benchmarks(config: BenchmarkConfig) -> None:
    instances_by_genre = defaultdict(list)
    for instance in pp.load(config.genres or str(INSTANCES.parent / "genres")):
        if instance.expect == "unique" and instance.puzzle.size <= MAX_CELLS:
            instances_by_genre[instance.kind].append(instance)
    for kind, instances in sorted(instances_by_genre.items()):
        explanations: list[pp.Explanation] = []
        times = [
            time_call(partial(explanations.extend, pp.explain(instance, from_marks=False)))
            for instance in instances
        ]
        solver_free_count = sum(
            bool(explanation.difficulty)
            and all(step.technique != "solver" for step in explanation.steps)
            for explanation in explanations
        )
        remark = (
            f"slowest {max(times):.2f} s; "
            f"no solver step in {solver_free_count} of {len(explanations)}"
        )
        print_timing(f"explain, median {kind}", median(times), remark=remark)
    grades = Counter(grade.difficulty for grade in pp.grade(config.collection))
    for difficulty, count in grades.most_common():
        print(f"  {difficulty or 'no grade'}: {count / grades.total():.1%} of {grades.total()}")
