"""Before a command runs, reject outputs that would destroy a file, and remove stale reports."""

import os
import stat
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress

from puzzleproof.core.errors import InputError
from puzzleproof.io.files import STANDARD_INPUT
from puzzleproof.runner.discovery import Discovery, get_input_extensions
lazy from puzzleproof.certificates.file_format import SUFFIX
lazy from puzzleproof.io.outputs import OutputKind, check_replaceable, remove_output

_REPORT_KINDS: frozendict[str, OutputKind] = frozendict(junit="JUnit report", html="page")
_OUTPUT_KINDS: frozendict[str, OutputKind] = frozendict(_REPORT_KINDS, svg="picture")


def check_destinations(arguments: Namespace) -> None:
    """Reject an output that is an input, another output, or a file that another program wrote."""
    _check_appended_files(arguments)
    options = vars(arguments)
    outputs = {option: options[option] for option in (*_OUTPUT_KINDS, "out") if options.get(option)}
    if not outputs:
        return
    inputs = [*options.get("inputs", ()), *(options.get("against") or ())]
    inputs += [options[name] for name in ("plan", "grid", "answers") if options.get(name)]
    uses = {os.path.realpath(path): "an input" for path in inputs}
    for option, path in outputs.items():
        if os.path.isfile(path) or not os.path.exists(path):
            real_path = os.path.realpath(path)
            if use := uses.get(real_path):
                raise InputError(f"will not write --{option} to {path}, which is also {use}")
            uses[real_path] = f"given to --{option}"
        if option in _OUTPUT_KINDS:
            check_replaceable(path, _OUTPUT_KINDS[option])


def remove_stale_reports(arguments: Namespace) -> None:
    """Delete an earlier run's reports, which would look current if this run were killed."""
    if "junit" not in arguments:
        return  # The `--html` of other commands is not a report.
    for option, kind in _REPORT_KINDS.items():
        if path := getattr(arguments, option):
            remove_output(path, kind)


def _check_appended_files(arguments: Namespace) -> None:
    """Reject a file that grows during the run if it is an input, by any name or in a directory."""
    targets = {"standard output": 1, "standard error": 2, "--out": vars(arguments).get("out")}
    output_names = {
        file_id: name for name, target in targets.items() if (file_id := _get_file_id(target))
    }
    if not output_names:
        return
    for path in _iter_input_files(arguments):
        is_stdin = path == STANDARD_INPUT
        file_id = _get_file_id(0 if is_stdin else path)
        if file_id and (name := output_names.get(file_id)):
            source = "the file on standard input" if is_stdin else path
            raise InputError(f"will not write {name} to {source}, which is also an input")


def _get_file_id(target: os.PathLike[str] | str | int | None) -> tuple[int, int] | None:
    """Return the device and inode of a path or descriptor, or None unless it is a regular file."""
    if target is None:
        return None
    with suppress(OSError, ValueError):
        status = os.stat(target)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _iter_input_files(arguments: Namespace) -> Iterator[str]:
    """Yield the paths that the command reads, except `--avoid`, which it reads before output."""
    options = vars(arguments)
    yield from filter(None, map(options.get, ("plan", "grid", "answers", "draft", "target")))
    instance_paths = options.get("inputs", ())
    if arguments.command == "check":
        yield from _iter_readable_files(Discovery(), arguments.inputs, (SUFFIX,))
        instance_paths = arguments.against or ()
    extensions = get_input_extensions(options.get("pages", False))
    yield from _iter_readable_files(
        Discovery(options.get("exclude", ())), instance_paths, extensions
    )


def _iter_readable_files(
    discovery: Discovery, paths: Iterable[str], extensions: tuple[str, ...]
) -> Iterator[str]:
    for path in paths:
        yield from (
            file for file in discovery.iter_files(path, extensions) if isinstance(file, str)
        )
