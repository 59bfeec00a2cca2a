"""Convert every outcome of one entry into a `Result`, so that a failure affects no other entry."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.results import Result, make_error_result
from puzzleproof.io.entries import Entry
from puzzleproof.registry import get_problem
lazy from puzzleproof.solvers.settings import Settings


def run_entry(entry: Entry, operation: Callable[[Instance], Result], deadline: Deadline) -> Result:
    """Load `entry` and apply `operation` to it within `deadline`. An exception becomes a result."""
    start_time = time.perf_counter()
    instance = None
    try:
        with deadline.enforce_timeout():
            instance = entry.load_instance()
            result = operation(instance)
    except Exception as error:
        result = make_error_result(error, entry.name, entry.source, instance)
    return replace(result, seconds=round(time.perf_counter() - start_time, 6))


def require_results(results: Iterable[Result]) -> Iterator[Result]:
    """Yield `results`, or one error if there are none, since `all` of an empty batch is true."""
    result = None
    for result in results:
        yield result
    if result is None:
        error = InputError("there is no instance to prove")
        yield make_error_result(error, "no input", SourceLocation(), None)


def make_worker_lost_result(entry: Entry, error: UndecidedError) -> Result:
    """Return the undecided result of an `entry` whose worker did not return."""

    def raise_error(_: Instance) -> Result:
        raise error

    return replace(run_entry(entry, raise_error, Deadline()), seconds=None)


def prove_instance(instance: Instance, settings: Settings, deadline: Deadline) -> Result:
    """Prove or refute `instance`, or raise `InputError`, `UndecidedError` or `SelfCheckError`."""
    return get_problem(instance.kind).prove_claim(instance, settings, deadline)
