"""The only module that runs Z3's solver.

A Z3 context is not thread-safe. So a formula given as text is solved in a thread-local context, and
work on Z3's Python terms, which belong to its global context, holds a lock.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import z3

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import UndecidedError
from puzzleproof.solvers.statistics import report_statistics

type Term = Any

_MAX_TIMEOUT_MS = 2**31
_MAX_MEMORY_MB = 3_000
_PARSE_CHUNK_LENGTH = 100_000
_POLL_SECONDS = 0.05

_thread_state = threading.local()
_global_context_lock = threading.RLock()
# Python may free a term on any thread, while another thread is inside Z3.
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())


@contextmanager
def lock_global_context(deadline: Deadline) -> Iterator[None]:
    """Hold the lock for building and solving Z3's Python terms. Wait for it until `deadline`."""
    while not _global_context_lock.acquire(timeout=_POLL_SECONDS):
        deadline.check_expiry()
    try:
        yield
    finally:
        _global_context_lock.release()


def create_term_solver(text: str = "") -> Any:
    """Return a solver that holds the SMT-LIB `text` and accepts Python terms.

    Use it only inside `lock_global_context`.
    """
    solver = z3.SimpleSolver()
    solver.from_string(text)
    return solver


def create_text_solver(text: str, deadline: Deadline, logic: str | None = None) -> Any:
    """Return a solver that holds the SMT-LIB `text`, and accepts more assertions only as text."""
    if not hasattr(_thread_state, "context"):
        _thread_state.context = z3.Context()
        z3.Z3_enable_concurrent_dec_ref(_thread_state.context.ref())
    context = _thread_state.context
    solver = z3.SolverFor(logic, context) if logic else z3.SimpleSolver(context)
    # Z3's parser cannot be interrupted, so the deadline is checked between chunks.
    for chunk in _iter_command_chunks(text):
        deadline.check_expiry()
        solver.from_string(chunk)
    return solver


def _iter_command_chunks(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("(assert ", start + _PARSE_CHUNK_LENGTH)) != -1:
        yield text[start:end]
        start = end
    yield text[start:]


def _check_interruptibly(solver: Any) -> Any:
    """Return `solver.check()`, run on another thread so that this one can handle a signal."""
    outcomes: list[Any] = []
    finished = threading.Event()

    def run_check() -> None:
        try:
            outcomes.append(solver.check())
        except Exception as error:
            outcomes.append(error)
        finished.set()

    thread = threading.Thread(target=run_check)
    try:
        thread.start()
        # On Windows, a wait with no timeout cannot be interrupted by a signal.
        while not finished.wait(_POLL_SECONDS):
            pass
    finally:
        while thread.is_alive() and not finished.is_set():
            solver.interrupt()
            finished.wait(_POLL_SECONDS)
    if isinstance(outcomes[0], Exception):
        raise outcomes[0]
    return outcomes[0]


def is_satisfiable(solver: Any, deadline: Deadline) -> bool:
    """Return whether the assertions of `solver` are satisfiable.

    The result "unknown" raises `UndecidedError`, so False always means unsatisfiable.
    """
    timeout_ms = int(min(deadline.check_expiry() * 1000 + 1, _MAX_TIMEOUT_MS))
    solver.set(timeout=timeout_ms, max_memory=_MAX_MEMORY_MB, ctrl_c=False)
    result = _check_interruptibly(solver)
    if result != z3.unknown:
        return bool(result == z3.sat)
    reason = solver.reason_unknown()
    deadline.check_expiry()
    raise UndecidedError(f"Z3 answered unknown: {reason}")


def get_true_constants(solver: Any) -> set[str]:
    """Return the names of the Boolean constants that are true in the model of `solver`.

    The model may omit unconstrained constants.
    """
    # Each true constant is printed as `(define-fun NAME () Bool true)`.
    tokens = solver.model().sexpr().split()
    return {tokens[index - 3] for index, token in enumerate(tokens) if token == "true)"}


def make_model_reader(solver: Any, names: list[str]) -> Callable[[], str]:
    """Return a function that gives the model's values of the Boolean `names`, as 0 and 1.

    Z3 evaluates one bit vector of all the constants much faster than it prints a model.
    """
    declarations = "".join(f"(declare-const {name} Bool)" for name in names)
    bits = " ".join(f"(ite {name} #b1 #b0)" for name in names)
    # The parser returns only assertions, so the vector is wrapped in one. Its two leading ones
    # preserve leading zeros, and give `concat` enough arguments.
    text = f"{declarations}(assert (= ((_ extract 0 0) (concat #b1 #b1 {bits})) #b1))"
    vector = z3.parse_smt2_string(text, ctx=solver.ctx)[0].arg(0).arg(0)
    return lambda: solver.model().eval(vector, model_completion=True).as_binary_string()[2:]


def report_z3_statistics(solver: Any) -> None:
    """Pass the statistics of `solver` to `report_statistics`."""
    statistics = dict(iter(solver.statistics()))
    report_statistics(
        variables=statistics.get("mk bool var", 0),
        clauses=statistics.get("mk clause", 0) + statistics.get("mk clause binary", 0),
        conflicts=statistics.get("conflicts", 0),
    )


def get_integer_value(solver: Any, name: str) -> int:
    """Return the value of the integer constant `name` in the model of `solver`."""
    return int(solver.model().eval(z3.Int(name, solver.ctx), model_completion=True).as_long())
