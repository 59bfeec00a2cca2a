import pytest
from samples import AMBIGUOUS, UNIQUE


@pytest.fixture
def project(pytester):
    directory = pytester.mkdir("puzzles") / "build"
    directory.mkdir()
    (directory / "week.tsv").write_text(
        f"name\turl\nmonday\t{UNIQUE}\ntuesday\t{AMBIGUOUS}\nmonday\t{UNIQUE}\n"
    )
    (directory.parent / "bad.toml").write_text("version = 1\nroom = 1")
    pytester.mkdir("tests")
    pytester.makepyfile(**{"tests/test_own": "def test_own(): assert 1 + 1 == 2"})
    return pytester


def test_the_option_makes_each_instance_a_test_and_a_failure_shows_the_board(project):
    completed = project.runpytest("--puzzleproof=puzzles")
    completed.assert_outcomes(passed=3, failed=2)
    completed.stdout.fnmatch_lines(["*unknown key 'room'*", "*several solutions*", "*+---+---+*"])
    project.runpytest("--puzzleproof=puzzles", "-k", "monday").assert_outcomes(
        passed=2, deselected=3
    )


def test_the_ini_setting_works_with_testpaths_and_xdist(project):
    project.makeini(
        "[pytest]\ntestpaths = tests\npuzzleproof_paths = puzzles\npuzzleproof_exclude = bad.*"
    )
    project.runpytest_subprocess("-n", "2").assert_outcomes(passed=3, failed=1)
    project.runpytest("tests").assert_outcomes(passed=3, failed=1)
    project.runpytest("tests/test_own.py::test_own").assert_outcomes(passed=1)
    project.runpytest("puzzles/build/week.tsv::tuesday").assert_outcomes(failed=1)


def test_an_empty_directory_is_an_error(project):
    assert project.runpytest("--puzzleproof=tests").ret == pytest.ExitCode.USAGE_ERROR


def test_the_plugin_imports_nothing_until_it_is_enabled(project):
    project.makepyfile(
        """
        import sys

        def test_loaded_modules():
            prefixes = ("puzzleproof", "pysolvers", "z3")
            loaded = {name for name in sys.modules if name.startswith(prefixes)}
            assert loaded == {"puzzleproof", "puzzleproof.suite", "puzzleproof.suite.plugin"}
        """
    )
    project.runpytest_subprocess().assert_outcomes(passed=2)
