"""The entry point of the pytest plugin. It imports no other module until it is enabled.

pytest imports this module on every run and reads all of its attributes, which would resolve a
`lazy import`. The imports are therefore inside the functions.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the options and settings that select the instances and how to prove them."""
    paths_help = "files or directories in which each instance is a test"
    parser.addoption("--puzzleproof", action="append", default=[], metavar="PATH", help=paths_help)
    parser.addini("puzzleproof_paths", paths_help, type="paths")
    plugins_help = "files or modules that register custom genres"
    parser.addoption(
        "--puzzleproof-plugin",
        action="append",
        default=[],
        metavar="FILE_OR_MODULE",
        help=plugins_help,
    )
    parser.addini("puzzleproof_plugins", plugins_help, type="args")
    parser.addini(
        "puzzleproof_exclude", "glob patterns to exclude from those directories", type="args"
    )
    genre_help = "the genre of any puzzle that does not specify one"
    parser.addoption("--puzzleproof-genre", metavar="NAME", help=genre_help)
    parser.addini("puzzleproof_genre", genre_help)
    parser.addini("puzzleproof_engine", "cnf, smt or both", default="cnf")
    parser.addini("puzzleproof_timeout", "the timeout for each instance, in seconds", default="60")


def pytest_configure(config: pytest.Config) -> None:
    """Load the plugins and register the collector, if `config` requests them."""
    if config.getoption("puzzleproof_plugin") or config.getini("puzzleproof_plugins"):
        _load_plugins(config)
    if config.getoption("puzzleproof") or config.getini("puzzleproof_paths"):
        from puzzleproof.suite.collector import Collector

        config.pluginmanager.register(Collector(config), "puzzleproof-collector")


def _load_plugins(config: pytest.Config) -> None:
    """Load each plugin, relative to the ini file or, for an option, the invocation directory."""
    from puzzleproof.core.errors import InputError
    from puzzleproof.pencil.plugins import is_plugin_path, load_plugin

    invocation_directory = config.invocation_params.dir
    ini_directory = config.inipath.parent if config.inipath else invocation_directory
    for directory, plugins in (
        (ini_directory, config.getini("puzzleproof_plugins")),
        (invocation_directory, config.getoption("puzzleproof_plugin")),
    ):
        for plugin in plugins:
            try:
                load_plugin(directory / plugin if is_plugin_path(plugin) else plugin)
            except InputError as error:
                raise pytest.UsageError(f"puzzleproof: {error}") from None
