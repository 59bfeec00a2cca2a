"""Parse the command line, run one command, and report any failure in one line."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from puzzleproof.cli.destinations import check_destinations, remove_stale_reports
from puzzleproof.cli.parser import parse_arguments
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.core.results import EXIT_INTERRUPTED, make_error_result
from puzzleproof.core.text import escape_unprintable
lazy from puzzleproof.pencil.plugins import load_plugin
lazy from puzzleproof.runner import workers

EXIT_CLOSED_PIPE = 141


def main() -> int:
    """Configure the process for the console script, run its arguments, and return the status."""
    _reopen_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A CI runner cancels with SIGTERM, which should keep finished results as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Clauses are numerous and acyclic, so the default threshold would only rescan them.
    gc.set_threshold(1_000_000)
    status = run(sys.argv[1:], owns_process=True)
    gc.freeze()  # This avoids a final scan of every object at exit.
    return status


def run(argv: Sequence[str], *, owns_process: bool = False) -> int:
    """Run one command and return its exit status. A failure becomes one line, never a traceback.

    With `owns_process`, a command that starts workers may configure the process's forkserver.
    """
    try:
        arguments = parse_arguments(argv)
        check_destinations(arguments)
        remove_stale_reports(arguments)
        if owns_process and "jobs" in arguments:
            workers.owns_forkserver = True
        for plugin in arguments.plugin:
            load_plugin(plugin)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("puzzleproof: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()
        return EXIT_CLOSED_PIPE
    except OSError as error:
        _discard_stdout()
        return _report_error(InputError(f"cannot write the output: {error.strerror}"))
    except Exception as error:
        return _report_error(error)


def _reopen_closed_streams() -> None:
    """Replace each standard stream that was closed at startup, which Python sets to None.

    Standard output becomes a pipe with no reader, so that a write raises `BrokenPipeError`.
    """
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is not None:
            continue
        # A new descriptor takes the lowest free number, which is `descriptor`.
        if name == "stdout":
            _, write_end = os.pipe()
            os.dup2(write_end, descriptor)  # This closes the read end.
            os.close(write_end)
        else:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
        setattr(sys, name, os.fdopen(descriptor, "w" if descriptor else "r", closefd=False))


def _report_error(error: Exception) -> int:
    result = make_error_result(error, "", SourceLocation(), None)
    print(f"puzzleproof: {escape_unprintable(result.message)}", file=sys.stderr)
    return result.exit_status


def _discard_stdout() -> None:
    """Redirect standard output, since Python's flush at exit would fail with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
