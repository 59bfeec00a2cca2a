"""Run the manual: its console sessions, Python examples, instance files and recipes."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from samples import AMBIGUOUS, INSTANCES, ROOT, UNIQUE

import puzzleproof
from puzzleproof import verify
from puzzleproof.cli.parser import COMMANDS, parse_arguments

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[ep]*/README.md")])
MANUAL = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
CODE_BLOCK = re.compile(r"(?:as `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
CONSOLE_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LOCAL_LINK = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")


@pytest.fixture
def run_shell(tmp_path, monkeypatch):
    shutil.copytree(INSTANCES, tmp_path / "instances")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return lambda line: subprocess.run(
        line, shell=True, capture_output=True, text=True, check=False
    )


def assert_session_matches(session, run_shell):
    for command, expected_output in CONSOLE_COMMAND.findall(session):
        completed = run_shell(command)
        expected_status = 1 if expected_output.startswith(("refuted", "wrong")) else 0
        assert completed.returncode == expected_status, (command, completed.stderr)
        assert doctest.OutputChecker().check_output(
            expected_output or "...", completed.stdout, doctest.ELLIPSIS
        ), completed.stdout


def assert_links_resolve(page, text):
    for target, anchor in LOCAL_LINK.findall(text):
        linked_path = page.parent / target if target else page
        assert linked_path.exists()
        if anchor:
            linked_text = linked_path.read_text(encoding="utf-8").lower().replace("-", " ")
            assert f"# {anchor.replace('-', ' ')}\n" in linked_text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_of_a_page_run_and_its_links_resolve(page, run_shell):
    text = page.read_text(encoding="utf-8")
    for name, language, code in CODE_BLOCK.findall(text):
        path = Path(name or f"example.{language}")
        path.write_text(code)
        if language == "toml":
            assert all(verify(path))
        elif language == "python":
            interpreter = "python -m pytest" if "def test_" in code else "python"
            script_path = path.rename(name or "example.py")
            assert run_shell(f"{interpreter} {script_path}").returncode == 0, code
        elif language == "pycon":
            assert not doctest.testfile(str(path), module_relative=False).failed
        elif language == "console":
            assert_session_matches(code, run_shell)
    assert_links_resolve(page, text)


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "edit"])
def test_each_commands_help_has_an_example_that_runs(command, cli, capsys):
    with pytest.raises(SystemExit):
        parse_arguments([command, "--help"])
    example = shlex.split(capsys.readouterr().out.split("example:")[1])
    Path("puzzles").write_text(UNIQUE)
    cli("verify", "puzzles", "--certify=certificates")
    assert (example[1], cli(*example[1:]).status) == (command, command == "diagnose")


@pytest.mark.parametrize("command", list(COMMANDS))
def test_the_manual_mentions_each_option(command, capsys):
    with pytest.raises(SystemExit):
        parse_arguments([command, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert options and options <= set(re.findall(r"--[a-z-]+", MANUAL))


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text(encoding="utf-8").split("## Manual")[1]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"/{page.name})" not in table] == []


def test_the_manual_mentions_every_public_name():
    assert [name for name in puzzleproof.__all__ if not re.search(rf"`{name}\b", MANUAL)] == []


@pytest.mark.parametrize(("link", "status"), [(UNIQUE, 0), (AMBIGUOUS, 1)])
def test_the_recipes_accept_a_unique_puzzle_and_reject_an_ambiguous_one(
    link, status, run_shell, monkeypatch
):
    Path("puzzles").mkdir()
    Path("puzzles/new one.URL").write_text(link)
    Path("notes.txt").write_text("not a puzzle")
    shutil.copy(ROOT / "docs/recipes/pre-commit-config.yaml", ".pre-commit-config.yaml")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(Path.cwd() / "cache"))
    hook = run_shell("git init -q && git add . && pre-commit run")
    assert (hook.returncode, "Skipped" in hook.stdout) == (status, False)
    workflow = yaml.safe_load((ROOT / "docs/recipes/puzzles.yml").read_text())
    steps = workflow["jobs"]["verify"]["steps"]
    assert run_shell(steps[-2]["run"]).returncode == status
    assert len(list(Path(steps[-1]["with"]["path"]).iterdir())) == 2
