"""The batch loop of `diagnose`, `explain` and `grade`. Bad input gives a result, as in `verify`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result
from puzzleproof.io.entries import Entry
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.runner.attempts import run_entry
from puzzleproof.runner.discovery import Discovery
lazy from puzzleproof.api.inputs import Inputs
lazy from puzzleproof.pencil.diagnose.diagnosis import Diagnosis
lazy from puzzleproof.pencil.explain.explanation import Explanation
lazy from puzzleproof.pencil.explain.grading import Grade


def iter_reports[Report: (Diagnosis, Explanation, Grade)](
    inputs: Inputs,
    analyze_puzzle: Callable[[PuzzleInstance, Deadline], Report],
    report_type: Callable[[Result], Report],
    timeout: float,
    genre: str | None,
) -> Iterator[Report]:
    """Yield the report of `analyze_puzzle` for each instance in `inputs`.

    If the analysis raises an exception, the report is a `report_type` with only the error result.
    """
    for entry in Discovery(genre=genre).iter_entries(inputs):
        yield _analyze_entry(entry, analyze_puzzle, report_type, Deadline(timeout))


def _analyze_entry[Report: (Diagnosis, Explanation, Grade)](
    entry: Entry,
    analyze_puzzle: Callable[[PuzzleInstance, Deadline], Report],
    report_type: Callable[[Result], Report],
    deadline: Deadline,
) -> Report:
    report: Report | None = None

    def analyze_instance(instance: Instance) -> Result:
        nonlocal report
        if not isinstance(instance, PuzzleInstance):
            raise InputError(f"expected a pencil puzzle, but the kind is {instance.kind}")
        report = analyze_puzzle(instance, deadline)
        return report.result

    result = run_entry(entry, analyze_instance, deadline)
    return report_type(result) if report is None else replace(report, result=result)
