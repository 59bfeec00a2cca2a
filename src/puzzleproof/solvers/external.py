"""Run an external SAT solver by the SAT competition's conventions. Only experiments use one.

The solver takes a DIMACS file as its last argument, and prints an `s` line and `v` lines. It is
not incremental, so each `solve` starts a new process on the whole formula.
"""

import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import override

from puzzleproof.certificates.dimacs import write_dimacs
from puzzleproof.constraints.system import ConstraintSystem
from puzzleproof.core.deadline import MAX_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError, SelfCheckError, UndecidedError
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import parse_solver_command
from puzzleproof.solvers.cut_search import LazyCutSolver
from puzzleproof.solvers.sat import SatSolver
from puzzleproof.solvers.statistics import report_statistics

_EXIT_STATUS_BY_ANSWER = frozendict(SATISFIABLE=10, UNSATISFIABLE=20, UNKNOWN=0)
_MAX_QUOTED_STDERR_LENGTH = 200
# The watchdog's stdin closes when this process ends, even by SIGKILL. It then kills the process
# group on the last line that it read, if any, and removes the temporary directory.
_WATCHDOG_SCRIPT = """
while read -r line; do group=$line; done
[ -z "$group" ] || { kill -s KILL -- "-$group"; pkill -KILL -s "$group"; }
rm -rf -- "$1"
"""


class SolverKilledError(UndecidedError):
    """An external solver crashed or was killed, which implies nothing about the formula."""


class ExternalSatSolver(SatSolver):
    """Implements the interface of `SatSolver` for the solver `exec:COMMAND`."""

    def __init__(
        self, formula: Formula, solver_name: str, deadline: Deadline, _proof_file: None = None
    ) -> None:
        if sys.platform == "win32":
            raise InputError(f"the external solver {solver_name} needs Linux or macOS")
        self.formula = formula
        self.deadline = deadline
        self._command = parse_solver_command(solver_name)
        self._last_model: list[int] = []
        self._directory = Path(mkdtemp(prefix="puzzleproof-"))
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG_SCRIPT, "watchdog", self._directory],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    @override
    def __exit__(self, *_: object) -> None:
        report_statistics(self.formula.variables, len(self.formula.clauses))
        self._watchdog.communicate()

    @override
    def restart(self) -> None:
        """Do nothing, because the solver keeps no state between calls."""

    @override
    def set_phases(self, literals: Sequence[int]) -> None:
        """Do nothing, because DIMACS cannot express phases."""

    @override
    def solve_limited(self, max_conflicts: float, assumptions: Sequence[int] = ()) -> bool:
        """Solve until the deadline, ignoring `max_conflicts`. Check a model against each clause."""
        clauses = [*self.formula.clauses, *[(literal,) for literal in assumptions]]
        formula_path = self._directory / "formula.cnf"
        stdout_path, stderr_path = self._directory / "out", self._directory / "err"
        try:
            formula_path.write_text(write_dimacs(self.formula.variables, clauses, ()))
            command = [*self._command, str(formula_path)]
            exit_status = self._run_process(command, stdout_path, stderr_path)
        except OSError as error:
            raise InputError(f"cannot run {self._command[0]}: {error.strerror}") from None
        stdout = stdout_path.read_text("utf-8", "replace")
        stderr = stderr_path.read_text("utf-8", "replace")
        if not _parse_satisfiability(stdout, exit_status, stderr):
            return False
        self._last_model = _parse_model(stdout, self.formula.variables)
        if any(map(set(self._last_model).isdisjoint, clauses)):
            raise SelfCheckError("the solver's model does not satisfy the formula")
        return True

    @override
    def get_model(self) -> list[int]:
        return self._last_model

    def _run_process(self, command: list[str], stdout_path: Path, stderr_path: Path) -> int:
        """Run `command`, report its CPU time, and return its exit status.

        The process inherits the resource limits of this one.
        """
        timeout = min(self.deadline.check_expiry(), MAX_TIMEOUT)
        with stdout_path.open("wb") as stdout, stderr_path.open("wb") as stderr:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        timer = threading.Timer(timeout, _kill_session, [process.pid])
        try:
            self._send_to_watchdog(str(process.pid))
            timer.start()
            _, wait_status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(wait_status)
            report_statistics(external_seconds=usage.ru_utime + usage.ru_stime)
        finally:
            timer.cancel()
            _kill_process_group(process.pid)
            process.wait()
            self._send_to_watchdog("")
        self.deadline.check_expiry()
        return process.returncode

    def _send_to_watchdog(self, group_id: str) -> None:
        if self._watchdog.stdin:
            self._watchdog.stdin.write(f"{group_id}\n".encode())


class ExternalLazyCutSolver[System: ConstraintSystem](LazyCutSolver[System], ExternalSatSolver):
    """A `LazyCutSolver` that runs an external solver for each round of cuts."""


def _kill_process_group(group_id: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group_id, signal.SIGKILL)


def _kill_session(session_id: int) -> None:
    """Kill every process group of the session, and that of its leader last.

    A script's commands may have their own groups, as under `timeout`. Only Linux lists them.
    """
    group_ids = set()
    for process_directory in Path("/proc").glob("[0-9]*"):
        process_id = int(process_directory.name)
        with suppress(OSError):
            if os.getsid(process_id) == session_id:
                group_ids.add(os.getpgid(process_id))
    for group_id in [*(group_ids - {session_id}), session_id]:
        _kill_process_group(group_id)


def _parse_satisfiability(stdout: str, exit_status: int, stderr: str) -> bool:
    """Return whether the solver answered SAT. Raise unless it validly answered SAT or UNSAT."""
    if exit_status < 0:
        raise SolverKilledError(
            f"the solver crashed, was killed or ran out of memory (signal {-exit_status})"
        )
    answers = {answer.strip() for answer in re.findall(r"^s[ \t](.*)", stdout, re.MULTILINE)}
    if len(answers) > 1:
        raise SelfCheckError("the solver gave two different answers")
    answer = answers.pop() if answers else ""
    is_valid_answer = answer in _EXIT_STATUS_BY_ANSWER
    if not is_valid_answer or exit_status not in _EXIT_STATUS_BY_ANSWER.values():
        message = f"the solver ended with status {exit_status}"
        if not is_valid_answer:
            message += ", with no 's SATISFIABLE' or 's UNSATISFIABLE'"
        if stderr_lines := stderr.strip().splitlines():
            message += f": {stderr_lines[-1][:_MAX_QUOTED_STDERR_LENGTH]}"
        raise InputError(message)
    if exit_status not in (0, _EXIT_STATUS_BY_ANSWER[answer]):
        raise SelfCheckError(f"the solver printed {answer}, but ended with status {exit_status}")
    if answer == "UNKNOWN":
        raise UndecidedError("the solver answered UNKNOWN")
    return answer == "SATISFIABLE"


def _parse_model(stdout: str, variable_count: int) -> list[int]:
    """Return the model on the `v` lines of `stdout`. A variable that they omit is false."""
    tokens = " ".join(re.findall(r"^v[ \t](.*)", stdout, re.MULTILINE)).split()
    if not tokens:
        raise InputError("the solver printed no model on 'v' lines")
    try:
        literals = set(map(int, tokens)) - {0}
    except ValueError:
        raise InputError("the solver's 'v' lines contain a token that is not an integer") from None
    if len(set(map(abs, literals))) < len(literals):
        raise SelfCheckError("the solver's model gives a variable both values")
    return [
        variable if variable in literals else -variable for variable in range(1, variable_count + 1)
    ]
