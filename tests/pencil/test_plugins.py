"""The manual's Chocona plugin, loaded by each supported mechanism."""

import json
import multiprocessing
import re
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from samples import COMMAND, ROOT
lazy from distributed import LocalCluster

from puzzleproof import list_solutions, load_plugin, verify
from puzzleproof.pencil.registry import get_plugin_genres, set_plugin_genres
from puzzleproof.runner.plugin_serialization import serialize_by_value
from puzzleproof.suite.strategies import boards

CHOCONA = re.search(r"```python\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.DOTALL)[1]
UNIQUE = "https://puzz.link/p?chocona/4/4/am8dgg3232"
AMBIGUOUS = "https://puzz.link/p?chocona/4/4/am8dgg3223"
PLUGIN_WITH_SIBLING = """
from functools import cache
from pathlib import Path

import chocona_parts
from puzzleproof import *

@cache
def get_constraints():
    return chocona_parts.blocks.constraints

blocks = rule("blocks", "Rectangles.")(lambda board, variables: get_constraints()(board, variables))
name = Path(__file__).with_name("name.txt").read_text()
register(Genre(name, [*shared_rules("count"), blocks], ROOM_NUMBERS, has_rooms=True))
"""


@pytest.fixture(autouse=True)
def plugin_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("chocona.py").write_text(CHOCONA)
    Path("links.txt").write_text(f"{UNIQUE}\n{AMBIGUOUS}\n")
    Path("lib").mkdir()
    Path("lib/chocona_parts.py").write_text(CHOCONA.partition("register(")[0])
    Path("lib/name.txt").write_text("chocona")
    Path("lib/json.py").write_text(PLUGIN_WITH_SIBLING)  # It collides with a standard module.
    yield
    set_plugin_genres([])
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


def parse_statuses(json_lines):
    return [json.loads(line)["status"] for line in json_lines.splitlines()]


def run_process(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("plugin", ["chocona.py", "chocona", "lib/json.py"])
def test_a_plugin_proves_certifies_and_refutes_a_false_claim(plugin, cli):
    options = ["--json", "--plugin", plugin]
    output = cli("verify", "links.txt", "--certify=c", "--engine=both", *options, *options)
    assert (output.status, parse_statuses(output.out)) == (1, ["proved", "refuted"])
    assert parse_statuses(cli("check", "c", "--against=links.txt", *options).out) == [
        "proved",
        "refuted",
    ]
    assert cli("genres", "chocona", *options).records[0]["shipped"] is False


def test_a_certificate_loads_no_code_and_fails_under_weaker_rules(cli):
    cli("verify", UNIQUE, "--certify=c", "--plugin=chocona.py")
    Path("chocona.py").write_text("open('executed', 'w')")
    output = run_process(*COMMAND, "check", "c")
    assert (output.returncode, "--plugin" in output.stdout, Path("executed").exists()) == (
        2,
        True,
        False,
    )
    set_plugin_genres([])
    Path("weak.py").write_text(CHOCONA.replace('"count"), blocks]', '"count")]'))
    output = cli("check", "c", "--plugin=weak.py")
    assert (output.status, "is invalid" in output.out) == (2, True)


def is_chocona_solution(puzzle, answer):
    remaining = {divmod(cell, puzzle.width) for cell, symbol in enumerate(answer) if symbol == "#"}
    while remaining:
        region = [remaining.pop()]
        for y, x in region:
            neighbours = remaining & {(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)}
            region += neighbours
            remaining -= neighbours
        if len(region) != len({y for y, _ in region}) * len({x for _, x in region}):
            return False
    return all(
        [answer[cell] for cell in cells].count("#") == clue for cells, clue in puzzle.numbered
    )


def test_the_example_plugin_matches_a_naive_solver():
    load_plugin("chocona.py")

    @settings(max_examples=25)
    @given(boards(3, genre="chocona"))
    def compare_solutions(puzzle):
        answers = map("".join, product("#.", repeat=puzzle.size))
        expected = [answer for answer in answers if is_chocona_solution(puzzle, answer)]
        assert sorted(list_solutions(puzzle, 600)) == expected

    compare_solutions()


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ("NOT_THREE =", "1 / 0\nNOT_THREE =", "bad.py:3: ZeroDivisionError"),
        ("NOT_THREE =", "raise SystemExit(0)\nNOT_THREE =", "SystemExit"),
        ("NOT_THREE =", "NOT THREE =", "SyntaxError"),
        ('"chocona"', '"heyawake"', "cannot take the name 'heyawake'"),
        ('"chocona"', '"hanoi"', "cannot take the name 'hanoi'"),
        ("has_rooms=True", "link_names=['mashu']", "cannot take the name 'mashu'"),
        ('"count"', '"cuont"', "did you mean 'count'?"),
        ('"count"', '"one-loop"', "needs lines"),
        ('*shared_rules("count")', '"count"', "is not a rule"),
        ("{first}", "{start}", "can use only {cells}"),
        ("", "", "another plugin has a genre 'chocona'"),
    ],
)
def test_a_load_failure_is_reported_in_one_line(old, new, expected_message, cli):
    Path("bad.py").write_text(CHOCONA.replace(old, new))
    output = cli("verify", UNIQUE, "--plugin=chocona.py", "--plugin=bad.py")
    assert (output.status, output.out, output.err.count("\n")) == (2, "", 1)
    assert "the plugin bad.py failed to load" in output.err
    assert expected_message in output.err


@pytest.mark.parametrize("plugin", ["missing.py", "missing", "lib/", "lib/name.txt", ""])
def test_a_missing_plugin_is_reported_in_one_line(plugin, cli):
    output = cli("hanoi", "3", "--plugin", plugin)
    assert (output.status, output.out, output.err.count("\n"), plugin in output.err) == (
        2,
        "",
        1,
        True,
    )


def test_an_exception_in_a_rule_is_an_input_error_for_that_instance_only(cli):
    Path("bad.py").write_text(CHOCONA.replace("board.height", "board.hieght"))
    output = cli(
        "verify", UNIQUE, "https://puzz.link/p?heyawake/1/1/0", "--plugin=bad.py", "--json"
    )
    assert (output.status, parse_statuses(output.out)) == (2, ["error", "proved"])
    assert re.match(r"the rule 'blocks' failed: bad.py:\d+: Attr", output.records[0]["message"])


@pytest.mark.parametrize("start_method", multiprocessing.get_all_start_methods())
def test_workers_receive_a_genre_registered_only_in_the_parent_process(start_method):
    script = (
        f"{CHOCONA}\nimport multiprocessing, puzzleproof\n"
        f"multiprocessing.set_start_method({start_method!r})\n"
        "print(*[result.status for result in puzzleproof.verify('links.txt', jobs=2, certify='c')])"
    )
    assert run_process(sys.executable, "-c", script).stdout == "proved refuted\n"


LAZY_PLUGIN = """
lazy import xml.dom.minidom
lazy import parts.first, parts.second
lazy import optional_parts
lazy from itertools import chain
lazy from parts.first import blocks as first_blocks
lazy from puzzleproof import exactly
from puzzleproof import ROOM_NUMBERS, Genre, register, rule, shared_rules
from puzzleproof.pencil.model.genre import cache_per_layout

@rule("blocks", "Rectangles.")
def blocks(board, variables):
    assert xml.dom.minidom.Document and exactly and parts.second.VALUE == optional_parts.VALUE
    assert parts.first.blocks is first_blocks
    return chain(first_blocks.constraints(board, variables))

empty = rule("empty", "Always true.")(cache_per_layout(lambda layout: []))
register(Genre("chocona", [*shared_rules("count"), blocks, empty], ROOM_NUMBERS, has_rooms=True))
"""


@pytest.fixture
def lazy_plugin():
    Path("lib/parts").mkdir()
    Path("lib/parts/__init__.py").touch()
    Path("lib/chocona_parts.py").rename("lib/parts/first.py")
    Path("lib/parts/second.py").write_text("VALUE = 1")
    Path("lib/optional_parts.py").write_text("lazy import not_installed\nVALUE = 1")
    Path("lib/lazy_plugin.py").write_text(LAZY_PLUGIN)
    return Path("lib/lazy_plugin.py")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_plugin_may_import_lazily(jobs, lazy_plugin):
    command = [*COMMAND, "verify", "links.txt", "--json", f"--plugin={lazy_plugin}"]
    output = run_process(*command, f"--jobs={jobs}")
    assert (output.returncode, parse_statuses(output.stdout)) == (1, ["proved", "refuted"])


def test_lazily_imported_user_modules_are_pickled_by_value(lazy_plugin):
    load_plugin(lazy_plugin)
    Path("genres.pickle").write_bytes(serialize_by_value(get_plugin_genres(), "cannot pickle"))
    shutil.rmtree("lib")
    script = (
        "import pathlib, pickle, puzzleproof\n"
        "puzzleproof.register(*pickle.loads(pathlib.Path('genres.pickle').read_bytes()))\n"
        "print(*[result.status for result in puzzleproof.verify('links.txt')])"
    )
    assert run_process(sys.executable, "-c", script).stdout == "proved refuted\n"


def test_a_failed_lazy_import_is_the_error_of_the_rule_that_uses_it(lazy_plugin):
    Path("lib/optional_parts.py").unlink()
    output = run_process(
        *COMMAND, "verify", "links.txt", "--json", f"--plugin={lazy_plugin}", "--jobs=2"
    )
    assert (output.returncode, parse_statuses(output.stdout)) == (2, ["error", "error"])
    assert "No module named 'optional_parts'" in output.stdout


def test_cluster_workers_receive_the_plugin_per_job_without_its_file():
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:

        def verify_on_cluster():
            results = verify("links.txt", scheduler=cluster.scheduler_address)
            return [result.status for result in results]

        load_plugin("lib/json.py")
        Path("lib").rename("gone")
        assert verify_on_cluster() == ["proved", "refuted"]
        set_plugin_genres([])
        assert verify_on_cluster() == ["error", "error"]


def test_a_failing_entry_point_does_not_prevent_another_from_loading():
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text(
        "[puzzleproof.plugins]\na = missing\nb = chocona\n"
    )
    output = run_process(
        *COMMAND, "verify", "links.txt", "https://puzz.link/p?other/1/1/", "--json"
    )
    assert parse_statuses(output.stdout) == ["proved", "refuted", "error"]
    assert "the plugin missing failed to load" in output.stdout


def test_pytest_takes_a_plugin_as_an_option_or_a_setting(pytester):
    pytester.makepyfile(chocona=CHOCONA)
    pytester.makefile(".tsv", links=f"url\n{UNIQUE}\n{AMBIGUOUS}")
    output = pytester.runpytest("--puzzleproof=links.tsv", "--puzzleproof-plugin=chocona.py")
    output.assert_outcomes(passed=1, failed=1)
    set_plugin_genres([])
    pytester.runpytest("--puzzleproof=links.tsv").assert_outcomes(failed=2)
    pytester.makeini("[pytest]\npuzzleproof_paths = links.tsv\npuzzleproof_plugins = chocona.py")
    pytester.runpytest().assert_outcomes(passed=1, failed=1)
    assert pytester.runpytest("--puzzleproof-plugin=no.py").ret == pytest.ExitCode.USAGE_ERROR
