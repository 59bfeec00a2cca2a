"""The exceptions that puzzleproof raises."""

import os


class PuzzleproofError(Exception):
    """The base class of every exception in this module."""


class InputError(PuzzleproofError, ValueError):
    """The input is invalid or exceeds a documented limit, or the method does not apply to it."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class UnknownGenreError(InputError):
    """The input is of a genre that is not supported."""

    genre = ""


class LimitError(InputError):
    """The input may be valid, but would take more work than a documented limit allows."""


class CertificateError(InputError):
    """A certificate does not prove its claim."""


class UndecidedError(PuzzleproofError):
    """The work stopped without an answer, usually because of a timeout."""


class SelfCheckError(PuzzleproofError):
    """An internal error: two methods disagree, or an answer fails its independent check."""


def format_user_exception(error: BaseException) -> str:
    """Return `error`, which a user's code raised, with the innermost line of that code."""
    location, traceback = "", error.__traceback__
    while traceback:
        frame = traceback.tb_frame
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("puzzleproof", "importlib", "contextlib"):
            # Code that was sent to a worker keeps its file name only in its globals.
            path = frame.f_globals.get("__file__") or frame.f_code.co_filename
            location = f"{os.path.basename(path)}:{traceback.tb_lineno}: "
        traceback = traceback.tb_next
    type_prefix = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{location}{type_prefix}{error}"
