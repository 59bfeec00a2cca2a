import subprocess
import sys
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from samples import AMBIGUOUS, COMMAND, INSTANCES, UNIQUE, load_instance

from puzzleproof import (
    Connected,
    Count,
    Encoding,
    InputError,
    experiment,
    load,
    matrix,
    prove,
    replaces,
    summarise,
)
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.solving.custom_encoding import create_encoder

PLUGIN = """
from pathlib import Path
from puzzleproof import Count, replaces
from {sibling} import forbid

assert Path(__file__).name == "mine.py"

@replaces(Count)
def subsets(formula, count):
    forbid(formula, count.literals, count.most + 1)
    forbid(formula, [-literal for literal in count.literals], len(count.literals) - count.least + 1)
"""
SIBLING = """
from itertools import combinations

def forbid(formula, literals, size):
    formula.clauses += combinations([-literal for literal in literals], max(size, 0))
"""
OVERCONSTRAINING_SIBLING = SIBLING + "    formula.clauses += [[2], [-4], [-7]]\n"
UNSATISFIABLE_SIBLING = OVERCONSTRAINING_SIBLING + "    formula.clauses.append([-2])\n"
WHOLE_FORMULA_ENCODER = """
from itertools import combinations

from puzzleproof import Encoding
from puzzleproof.encodings.roomshade_cnf import encode


def subsets(puzzle):
    others = ["adjacency", "connectivity", "span"]
    formula = encode(puzzle, Encoding(connectivity="ranks"), rules=others)
    for cells, clue in puzzle.numbered:
        shaded = [cell + 1 for cell in cells]
        formula.clauses += combinations([-variable for variable in shaded], clue + 1)
        formula.clauses += combinations(shaded, max(len(cells) - clue + 1, 0))
    return formula
"""


@replaces(Count, "native")
def encode_natively(formula, count):
    negations = [-literal for literal in count.literals]
    formula.at_most += [(count.literals, count.most), (negations, len(negations) - count.least)]


@pytest.fixture
def write_plugin(tmp_path, monkeypatch):
    """Return a function that writes a plugin and a sibling module, and returns the CLI option.

    The sibling has a name that no other test has imported.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write_files(sibling=SIBLING):
        Path("lab").mkdir(exist_ok=True)
        Path("lab/mine.py").write_text(PLUGIN.format(sibling=tmp_path.name))
        Path(f"lab/{tmp_path.name}.py").write_text(sibling)
        return "--plugin=lab/mine.py"

    return write_files


def test_a_custom_encoder_runs_with_every_solver_on_any_genre():
    genres = ("slitherlink", "sudoku", "kurodoko")
    instances = [next(iter(load(INSTANCES / f"genres/{genre}.toml"))) for genre in genres]
    configurations = matrix(solver=["minicard", "glucose4"], encoder=[encode_natively])
    summary = summarise(experiment(instances, configurations, jobs=2))
    assert {score.encoding: score.solved for score in summary.scores} == dict.fromkeys(
        ["minicard", "glucose4", "minicard + own native", "glucose4 + own native"], 3
    )


def test_a_custom_count_encoder_keeps_the_lazy_cuts():
    constraint_model = build_constraint_model(load_instance(UNIQUE).puzzle)
    encoder = create_encoder(constraint_model, Encoding(encoder=encode_natively))
    checkerboard = [cell + 1 if (cell + cell // 6) % 2 else -cell - 1 for cell in range(24)]
    assert (encoder.formula.variables, bool(encoder.find_cuts(checkerboard))) == (24, True)


def test_an_underconstraining_encoder_fails_solution_validation():
    instance = next(iter(load(INSTANCES / "genres/yinyang.toml")))
    summary = summarise(experiment([instance], [replaces(Connected, "lax")(lambda *_: None)]))
    assert (summary.exit_status, "breaks a rule" in summary.disagreements[0]) == (4, True)


def test_a_false_unique_verdict_fails_the_experiment_and_does_not_affect_verify(cli, write_plugin):
    option = write_plugin(OVERCONSTRAINING_SIBLING)
    result = cli("experiment", AMBIGUOUS, option)
    assert (result.status, "own subsets: it says unique" in result.out) == (4, True)
    assert cli("experiment", AMBIGUOUS, option, "--encoder=none").status == 0
    assert cli("verify", AMBIGUOUS, option, "--json").records[0]["verdict"] == "multiple"
    with pytest.raises(InputError, match="experiments only"):
        prove(load_instance(UNIQUE), encoding=Encoding(encoder=encode_natively))


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("1 / 0", ".py:6: ZeroDivisionError"),
        ("formula.clauses.append([0])", "used 0"),
        ("formula.clauses.append([999])", "used 999"),
        ("formula.clauses += [1, 2]", "not a list of literals"),
    ],
)
def test_a_faulty_encoder_is_an_error_that_names_the_cause(
    line, expected_message, cli, write_plugin
):
    result = cli("experiment", UNIQUE, write_plugin(f"{SIBLING}    {line}\n"))
    assert (result.status, expected_message in result.out) == (2, True)


def test_editing_a_sibling_module_invalidates_the_stored_runs(write_plugin):
    line_counts = []
    for sibling in (SIBLING, SIBLING, f"{SIBLING}# edited\n"):
        command = [*COMMAND, "experiment", UNIQUE, write_plugin(sibling), "--out=runs.jsonl"]
        subprocess.run(command, check=True, capture_output=True)
        line_counts.append(len(Path("runs.jsonl").read_text().splitlines()))
    assert line_counts == [2, 2, 3]


def test_an_encoder_is_serialized_for_a_worker_that_lacks_its_file(write_plugin):
    write_plugin()
    code = f"""
import multiprocessing, shutil, puzzleproof as p
multiprocessing.set_start_method("spawn")
subsets = p.load_plugin("lab/mine.py").subsets
shutil.rmtree("lab")
print(*(run.verdict for run in p.experiment(p.load({UNIQUE!r}), [subsets])))
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stdout == "unique unique\n", process.stderr


@pytest.mark.parametrize(
    ("sibling", "has_model"), [(SIBLING, True), (UNSATISFIABLE_SIBLING, False)]
)
def test_encode_writes_the_formula_of_the_encoder(sibling, has_model, cli, write_plugin):
    option = write_plugin(sibling)
    text = cli("encode", UNIQUE, "--to=dimacs", option).out
    with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
        assert (solver.solve(), "with the encoder subsets" in text) == (has_model, True)
    assert cli("encode", UNIQUE, "--to=smt2", option, "--encoder=subsets").status == 2
    assert cli("encode", UNIQUE, "--to=dimacs", option, "--encoder=other").status == 2


def test_a_whole_formula_encoder_of_the_first_release_runs_on_each_solver(cli):
    Path("subsets.py").write_text(WHOLE_FORMULA_ENCODER + "assert __file__\n")
    options = ["--family=roomshade", "--sizes=5", "--count=1", "--solver=minicard,glucose4"]
    result = cli("experiment", *options, "--custom=subsets.py:subsets")
    assert (result.status, result.out.count("+ own subsets")) == (0, 2)
