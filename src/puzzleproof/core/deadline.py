"""A deadline that long loops poll, and an alarm signal for the code that does not poll it."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from puzzleproof.core.errors import InputError, UndecidedError

DEFAULT_TIMEOUT = 60.0
MAX_TIMEOUT = 1_000_000

# Code that polls its deadline gets a grace period in which to stop at a safe point.
_GRACE_SECONDS, _RETRY_SECONDS = 0.1, 0.01
_UNINTERRUPTIBLE_FUNCTIONS = ("__exit__", "__del__", "close", "_find_and_load")


def check_timeout(seconds: float) -> None:
    """Raise `InputError` if `seconds` is NaN, is not positive, or exceeds `MAX_TIMEOUT`."""
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(
            f"the time limit must be above 0 and at most {MAX_TIMEOUT:,} seconds, not {seconds}"
        )


class Deadline:
    """The time, `seconds` from now, at which work must stop."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self._end_time = time.monotonic() + seconds

    def check_expiry(self) -> float:
        """Return the remaining seconds, or raise `UndecidedError` if the deadline has passed."""
        remaining_seconds = self._end_time - time.monotonic()
        if not remaining_seconds > 0:
            raise self.make_timeout_error()
        return remaining_seconds

    def make_timeout_error(self) -> UndecidedError:
        """Return the error to raise once the deadline has passed."""
        return UndecidedError(f"the time limit of {self.seconds:g} s ran out")

    @contextmanager
    def enforce_timeout(self) -> Iterator[None]:
        """Raise `UndecidedError` in the block soon after the deadline, even if it never polls.

        This needs the alarm signal, so it does nothing on Windows, off the main thread, or while
        the alarm has another use, such as an enclosing deadline.
        """
        if self.seconds > MAX_TIMEOUT or not _is_alarm_available():
            yield
            return

        def handle_alarm(_: int, frame: FrameType | None) -> None:
            if _can_interrupt(frame):
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise self.make_timeout_error()

        delay = max(self._end_time - time.monotonic(), 0) + _GRACE_SECONDS
        signal.signal(signal.SIGALRM, handle_alarm)
        try:
            signal.setitimer(signal.ITIMER_REAL, delay, _RETRY_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _is_alarm_available() -> bool:
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and not signal.getitimer(signal.ITIMER_REAL)[0]
    )


def _can_interrupt(frame: FrameType | None) -> bool:
    """Return whether `frame` is this package's code, outside any cleanup or import.

    An exception elsewhere could leave a library, or a module, in an inconsistent state.
    """
    if frame is None or not frame.f_globals.get("__name__", "").startswith("puzzleproof."):
        return False
    while frame is not None and frame.f_code.co_name not in _UNINTERRUPTIBLE_FUNCTIONS:
        frame = frame.f_back
    return frame is None
