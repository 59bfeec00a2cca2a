"""Write output files atomically, and never overwrite a file that puzzleproof did not write."""

import os
import re
import stat
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args
lazy from hashlib import sha256

from puzzleproof.core.errors import InputError

Format = Literal["toml", "jsonl", "url", "pzprv3", "svg"]
FORMATS: tuple[Format, ...] = get_args(Format)

OutputKind = Literal[
    "booklet", "page", "JUnit report", "picture", "plot", "certificate", "formula", "proof"
]

_SIGNATURES: frozendict[OutputKind, bytes] = frozendict(
    {
        # A PDF names its producer near the end. Annotating it appends a second end marker.
        "booklet": rb"(?s)%PDF-(?!.*%%EOF.*%%EOF).*/Keywords ?\(puzzleproof booklet\)",
        "page": rb'<!doctype html>\n<html lang="en">\n(<meta .*\n)+'
        rb"<title>.*\n<style>\nbody \{ font:",
        "JUnit report": rb'<\?xml .*\n<testsuites>\n<testsuite name="puzzleproof" ',
        "picture": rb'<svg .* role="img" font-family="Helvetica.* text-anchor="middle">\n<title>',
        "plot": rb"(?s)<\?xml .*<dc:title>puzzleproof</dc:title>"
        rb"|%PDF-.*/Creator \(puzzleproof plot\)|\x89PNG.*tEXtSoftware\0puzzleproof plot",
        "certificate": rb'\{\s*"format": "puzzleproof certificate"',
        "formula": rb"p cnf \d+ \d+\n",
        "proof": rb"\d+( -?\d+)* 0 ",
    }
)
_SIGNATURE_BYTES = 1 << 18


def check_replaceable(path: Path, output_kind: OutputKind) -> None:
    """Reject a file at `path` that is neither empty nor an earlier output of `output_kind`."""
    try:
        if not path.exists() or _is_stream(path):
            return
        read_size = -1 if output_kind in ("booklet", "plot") else _SIGNATURE_BYTES
        with path.open("rb") as file:
            prefix = file.read(read_size).replace(b"\r\n", b"\n")
    except OSError as error:
        raise _make_write_error(path, error) from None
    if prefix and not re.match(_SIGNATURES[output_kind], prefix):
        raise InputError(
            f"will not replace {path}, which is not a {output_kind} that puzzleproof wrote; "
            "choose another name, or delete it"
        )


def write_output(path: Path, output_kind: OutputKind, content: str | bytes) -> None:
    """Write all of `content`, or leave `path` unchanged. A symlink or device is written through."""
    check_replaceable(path, output_kind)
    try:
        if path.exists() and _is_stream(path):
            sys.stdout.flush()
            with path.open("ab") as stream:
                stream.write(_to_bytes(content))
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = target.parent / f".{os.urandom(8).hex()}.part"
        try:
            temporary_path.write_bytes(_to_bytes(content))
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise _make_write_error(path, error) from None


def remove_output(path: Path, output_kind: OutputKind) -> None:
    """Delete the earlier output at `path`. A symlink to it and a device are kept."""
    check_replaceable(path, output_kind)
    try:
        if path.exists() and not _is_stream(path):
            Path(os.path.realpath(path)).unlink(missing_ok=True)
    except OSError as error:
        raise _make_write_error(path, error) from None


class OutputDirectory:
    """A directory in which no file is overwritten, even while other runs write to it."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        # For each file name: how many numbered variants are in use, and their content digests.
        self._used_counts = defaultdict[str, int](int)
        self._digests = defaultdict[str, set[bytes]](set)
        self._created_paths = set[str]()

    def has_created(self, path: str) -> bool:
        """Return whether `add_file` created the file at `path`."""
        return os.path.realpath(path) in self._created_paths

    def add_file(self, stem: str, suffix: str, content: str | bytes) -> None:
        """Write to the first unused name of `stem`, `stem-2`, ..., unless one holds `content`."""
        data, name = _to_bytes(content), stem + suffix
        digest, existing_digests = sha256(data).digest(), self._digests[name]
        while digest not in existing_digests:
            self._used_counts[name] += 1
            number = self._used_counts[name]
            path = self._directory / (f"{stem}-{number}{suffix}" if number > 1 else name)
            try:
                self._directory.mkdir(parents=True, exist_ok=True)
                if _create_exclusively(path, data):
                    existing_digests.add(digest)
                    self._created_paths.add(os.path.realpath(path))
                elif path.is_file():
                    with suppress(PermissionError):
                        existing_digests.add(sha256(path.read_bytes()).digest())
            except OSError as error:
                raise _make_write_error(path, error) from None


def _create_exclusively(path: Path, data: bytes) -> bool:
    """Create `path`, or return False if it exists. This is atomic, so only one run succeeds."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(data)
    except BaseException:
        path.unlink()
        raise
    return True


def _is_stream(path: Path) -> bool:
    """Return whether `path` is a device, a pipe, or the target of stdout or stderr."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        return not stat.S_ISDIR(status.st_mode)
    return any(os.path.samestat(status, os.fstat(descriptor)) for descriptor in (1, 2))


def _to_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode(errors="backslashreplace")


def _make_write_error(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}")
