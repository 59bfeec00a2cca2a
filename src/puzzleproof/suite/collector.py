"""Collect each instance as a pytest item."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.results import Result
from puzzleproof.core.text import escape_unprintable
from puzzleproof.io.entries import Entry
from puzzleproof.reports.terminal import format_result_details
from puzzleproof.runner.attempts import prove_instance, run_entry
from puzzleproof.runner.discovery import INSTANCE_EXTENSIONS, Discovery, read_file_entries
from puzzleproof.solvers.settings import Settings


def _prove_entry(entry: Entry, settings: Settings) -> Result:
    deadline = Deadline(settings.timeout)
    return run_entry(entry, lambda instance: prove_instance(instance, settings, deadline), deadline)


def _is_inside(path: Path, roots: list[Path]) -> bool:
    return any(Path(os.path.abspath(path)).is_relative_to(os.path.abspath(root)) for root in roots)


class Collector:
    """The pytest plugin that finds the instance files under the configured paths."""

    def __init__(self, config: pytest.Config) -> None:
        try:
            timeout = float(config.getini("puzzleproof_timeout"))
            self.settings = Settings(config.getini("puzzleproof_engine"), timeout)
            genre = config.getoption("puzzleproof_genre") or config.getini("puzzleproof_genre")
            discovery = Discovery(config.getini("puzzleproof_exclude"), genre=genre or None)
        except ValueError as error:
            raise pytest.UsageError(f"puzzleproof: {error}") from None
        invocation_directory = config.invocation_params.dir
        option_roots = [invocation_directory / path for path in config.getoption("puzzleproof")]
        ini_roots = config.getini("puzzleproof_paths")
        self.genre = discovery.genre
        self.files = {*self._iter_files(discovery, root) for root in (*option_roots, *ini_roots)}
        self.directories = {*file.parents for file in self.files}
        # The ini paths are omitted only if every argument is one test or a subset of those paths.
        is_narrowed = config.args_source == pytest.Config.ArgsSource.ARGS and all(
            "::" in argument or _is_inside(invocation_directory / argument, ini_roots)
            for argument in config.args
        )
        for root in map(os.path.abspath, option_roots if is_narrowed else option_roots + ini_roots):
            collected_roots = [invocation_directory / argument for argument in config.args]
            if not _is_inside(Path(root), collected_roots):
                config.args.append(root)

    def _iter_files(self, discovery: Discovery, root: Path) -> Iterator[Path]:
        """Yield the absolute path of each instance file under `root`, or raise `UsageError`."""
        if not root.exists():
            raise pytest.UsageError(f"puzzleproof: {root} does not exist")
        for path_or_error in discovery.iter_files(str(root), INSTANCE_EXTENSIONS):
            if isinstance(path_or_error, Entry):
                result = _prove_entry(path_or_error, self.settings)
                raise pytest.UsageError(f"puzzleproof: {format_result_details(result)}")
            yield Path(os.path.abspath(path_or_error))

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        """Collect a directory of instances that pytest skips by default, such as `build`."""
        is_default_skip = any(map(collection_path.match, config.getini("norecursedirs")))
        return False if is_default_skip and collection_path in self.directories else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        """Return a collector for `file_path` if it is an instance file."""
        if file_path not in self.files:
            return None
        return InstanceFile.from_parent(
            parent, path=file_path, settings=self.settings, genre=self.genre
        )


class InstanceFile(pytest.File):
    """A file in which each instance is a test."""

    def __init__(self, *, settings: Settings, genre: str | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.settings, self.genre = settings, genre

    def collect(self) -> Iterator[pytest.Item]:
        """Yield one test for each instance. A repeated name gets a numeric suffix."""
        name_counts: Counter[str] = Counter()
        for entry in read_file_entries(str(self.path), self.genre):
            name = escape_unprintable(entry.name).replace("::", ": :")
            name_counts[name] += 1
            if name_counts[name] > 1:
                name += f"-{name_counts[name]}"
            yield InstanceItem.from_parent(self, name=name, entry=entry, settings=self.settings)


class InstanceItem(pytest.Item):
    """The test that one instance's claim is proved."""

    def __init__(self, *, entry: Entry, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.entry, self.settings = entry, settings

    def runtest(self) -> None:
        """Fail unless the claim is proved, so that an undecided one fails too."""
        result = _prove_entry(self.entry, self.settings)
        if not result.proved:
            pytest.fail(format_result_details(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Return the instance's path, zero-based line number and name."""
        return self.path, (self.entry.source.line or 1) - 1, self.name
