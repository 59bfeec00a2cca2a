"""Find the entries in files, directories and links. Every path that is skipped is recorded."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch, translate
from functools import cache, partial
from pathlib import Path

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.io.entries import Entry, make_error_entry, make_instance_entry
from puzzleproof.io.files import STANDARD_INPUT, iter_lines, read_text
from puzzleproof.registry import get_default_problem, to_instance
lazy from puzzleproof.formats.detection import iter_detected_entries
lazy from puzzleproof.formats.record_reader import iter_record_entries

PAGE_EXTENSIONS = (".md", ".markdown", ".mdx", ".html", ".htm")
RECORD_EXTENSIONS = (".jsonl", ".ndjson")
INSTANCE_EXTENSIONS = (
    ".toml",
    ".txt",
    ".url",
    ".tsv",
    ".csv",
    ".json",
    ".pzprv3",
    ".pzpr",
    ".penpa",
    *RECORD_EXTENSIONS,
)
PROJECT_FILES = (
    ".git", ".hg", ".svn", ".github", ".venv", "venv", ".tox", ".idea", ".vscode", ".devcontainer",
    ".hypothesis", ".*_cache", "__pycache__", "__macosx", "node_modules", "*.egg-info", "._*",
    "pyproject.toml", "ruff.toml", ".ruff.toml", "uv.toml", "cargo.toml", "netlify.toml",
    "package.json", "package-lock.json", "tsconfig.json", "renovate.json", "composer.json",
    "requirements*.txt", "constraints.txt", "cmakelists.txt", "robots.txt", "readme.txt",
    "license.txt", "licence.txt", "copying.txt", "notice.txt", "authors.txt", "changelog.txt",
)  # fmt: skip


def get_bundled_directory() -> Path:
    """Return the bundled instances: inside the package in a wheel, at the root in a checkout."""
    package_directory = Path(__file__).parent.parent
    wheel_directory = package_directory / "instances"
    if wheel_directory.is_dir():
        return wheel_directory
    return package_directory.parent.parent / "instances"


def get_input_extensions(pages: bool) -> tuple[str, ...]:
    """Return the extensions to read in a directory. `pages` adds those of Markdown and HTML."""
    return INSTANCE_EXTENSIONS + PAGE_EXTENSIONS if pages else INSTANCE_EXTENSIONS


@dataclass
class Discovery:
    """The options of a search for instances, and the paths that it has `skipped`.

    `exclude` holds glob patterns for names, or for paths within a directory. `genre` applies to any
    input that does not specify one. With `pages`, a directory's Markdown and HTML files are read.
    """

    exclude: Iterable[str] = ()
    skipped: list[str] = field(default_factory=list)
    genre: str | None = None
    pages: bool = False

    def __post_init__(self) -> None:
        self.exclude = (self.exclude,) if isinstance(self.exclude, str) else tuple(self.exclude)
        if self.genre is not None:
            self.genre = get_default_problem().resolve_genre(self.genre)

    def iter_entries(self, inputs: object) -> Iterator[Entry]:
        """Yield an entry for each instance in `inputs`, which is one input or an iterable of them.

        An input is a path, a link, or any object that `to_instance` accepts. Pages with no puzzle
        give an error entry if there is no other entry.
        """
        items = inputs if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
        initial_skipped_count = len(self.skipped)
        entry = None
        for item in items:
            for entry in self._iter_input_entries(item):
                yield entry
        if entry is None and len(self.skipped) > initial_skipped_count:
            page_paths = [path for path in self.skipped if path.lower().endswith(PAGE_EXTENSIONS)]
            yield _make_path_error_entry(page_paths[-1], "no puzzle link found")

    def _iter_input_entries(self, item: object) -> Iterator[Entry]:
        if not isinstance(item, str | os.PathLike):
            yield make_instance_entry(to_instance(item))
        elif isinstance(item, str) and (links := _find_argument_links(item)):
            for link in links:
                read_link = partial(get_default_problem().read_link, link, self.genre)
                yield Entry(link, SourceLocation(link), read_link)
        else:
            for path_or_error in self.iter_files(os.fspath(item), get_input_extensions(self.pages)):
                if isinstance(path_or_error, Entry):
                    yield path_or_error
                else:
                    yield from self._iter_file_entries(path_or_error)

    def _iter_file_entries(self, path: str) -> Iterator[Entry]:
        """Yield the entries of the file at `path`. A page with no puzzle is recorded as skipped."""
        entry = None
        for entry in read_file_entries(path, self.genre):
            yield entry
        if entry is None:
            self.skipped.append(path)

    def iter_files(self, path: str, extensions: tuple[str, ...]) -> Iterator[str | Entry]:
        """Yield `path`, or the sorted files with one of `extensions` if it is a directory.

        A path that cannot be read gives an error entry instead.
        """
        if not _is_directory(path):
            yield path
            return
        path_or_error = None
        for path_or_error in self._walk_directory(path, path, extensions, set()):
            yield path_or_error
        if path_or_error is None:
            yield _make_path_error_entry(
                path,
                "the directory holds no file to read: "
                f"none ending in {', '.join(extensions)} that is not excluded",
            )

    def _walk_directory(
        self, directory: str, root: str, extensions: tuple[str, ...], visited: set[Path]
    ) -> Iterator[str | Entry]:
        visited.add(Path(directory).resolve())
        try:
            names = sorted(os.listdir(directory))
        except OSError as error:
            yield _make_path_error_entry(directory, f"cannot read the directory: {error.strerror}")
            return
        for name in names:
            path = str(Path(directory, name))
            if self._is_excluded(name, path, root):
                self.skipped.append(path)
            elif _is_directory(path):
                if Path(path).resolve() not in visited:
                    yield from self._walk_directory(path, root, extensions, visited)
            elif not name.lower().endswith(extensions):
                self.skipped.append(path)
            elif os.path.isfile(path):
                yield path
            else:
                yield _make_path_error_entry(path, "the path is not a regular file")

    def _is_excluded(self, name: str, path: str, root: str) -> bool:
        return bool(_compile_project_file_pattern().match(name)) or any(
            fnmatch(candidate, str(Path(pattern)))
            for pattern in self.exclude
            for candidate in (name, path, os.path.relpath(path, root))
        )


def read_file_entries(path: str, genre: str | None = None) -> Iterable[Entry]:
    """Return the entries of the file at `path`. An unreadable file gives one error entry."""
    display_path = "<stdin>" if path == STANDARD_INPUT else path
    stem = Path(display_path).stem
    if path.lower().endswith(RECORD_EXTENSIONS):
        return iter_record_entries(iter_lines(path), display_path, stem, genre)
    try:
        text = read_text(path)
        if path.lower().endswith(PAGE_EXTENSIONS):
            return get_default_problem().iter_page_entries(text, display_path, stem, genre)
        return iter_detected_entries(text, display_path, genre)
    except InputError as error:
        return [_make_path_error_entry(display_path, str(error))]


@cache
def _compile_project_file_pattern() -> re.Pattern[str]:
    return re.compile("|".join(map(translate, PROJECT_FILES)), re.IGNORECASE)


def _is_directory(path: str) -> bool:
    return path != STANDARD_INPUT and os.path.isdir(path)


def _make_path_error_entry(path: str, message: str) -> Entry:
    return make_error_entry(Path(path).stem or path, SourceLocation(path), InputError(message))


def _find_argument_links(argument: str) -> list[str]:
    """Return the links in `argument`, or none if it is an existing or a plausible path."""
    first_component = argument.split("/")[0] or "/"
    has_path_syntax = argument.lower().endswith(INSTANCE_EXTENSIONS) or _is_directory(
        first_component
    )
    has_url_syntax = "?" in argument or "://" in argument
    if os.path.lexists(argument) or (has_path_syntax and not has_url_syntax):
        return []
    return get_default_problem().find_links(argument)
