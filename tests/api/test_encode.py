import oracles
import pytest
import z3
from hypothesis import given, settings, strategies as st
from pysat.formula import CNF
from pysat.solvers import Solver
from samples import INSTANCES, ROOT

from puzzleproof import Encoding, PathsInstance, PuzzleInstance, encode, load
from puzzleproof.suite.strategies import boards, grids

BUNDLED_INSTANCES = {instance.name: instance for instance in load(INSTANCES)}
COMMITTED_PATHS = sorted([*ROOT.glob("encodings/*.[cs]*"), *ROOT.glob("proofs/*.smt2")])


def enumerate_models(dimacs, variable_count):
    variables = range(1, variable_count + 1)
    models = []
    with Solver(name="minisat22", bootstrap_with=CNF(from_string=dimacs).clauses) as solver:
        while solver.solve():
            model = set(solver.get_model())
            models.append("".join("#" if variable in model else "." for variable in variables))
            solver.add_clause(
                [-variable if variable in model else variable for variable in variables]
            )
    return sorted(models)


@given(boards(), st.sampled_from(["ranks", "elimination"]))
def test_the_models_of_the_dimacs_are_the_solutions(puzzle, connectivity):
    instance, encoding = PuzzleInstance(puzzle), Encoding(connectivity, "patterns", "on")
    expected = oracles.enumerate_solutions(puzzle)
    assert enumerate_models(encode(instance, "dimacs", encoding=encoding), puzzle.size) == expected
    query_models = enumerate_models(encode(instance, "dimacs", query=True), puzzle.size)
    assert len(query_models) == max(len(expected) - 1, 0)


@settings(max_examples=40)
@given(boards(), st.booleans())
def test_cvc5_and_z3_agree_on_the_smtlib(puzzle, query):
    text = encode(PuzzleInstance(puzzle), "smt2", query=query)
    expected = "sat" if len(oracles.enumerate_solutions(puzzle)) > query else "unsat"
    solver = z3.Solver()
    solver.from_string(text)
    assert oracles.run_cvc5(text) == [str(solver.check())] == [expected]
    assert f":status {expected})" in text


@given(grids())
def test_the_models_of_the_path_cnf_are_the_paths(grid):
    text = encode(PathsInstance(grid), "dimacs")
    assert len(enumerate_models(text, grid.width * grid.height)) == len(
        oracles.enumerate_paths(grid)
    )


@pytest.mark.parametrize(
    "path", COMMITTED_PATHS, ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_committed_formulas_are_current_and_have_their_stated_status(path):
    text, instance, is_query = (
        path.read_text(),
        BUNDLED_INSTANCES[path.stem],
        path.parent.name == "proofs",
    )
    current = encode(instance, "dimacs" if path.suffix == ".cnf" else "smt2", query=is_query)
    if instance.kind == "theorem":
        for old, new in zip(text.split("(reset)"), current.split("(reset)"), strict=True):
            assert is_equivalent(old, new), "run 'make proofs'"
    else:
        assert text == current, "run 'make encodings proofs'"
    if path.suffix == ".cnf":
        assert enumerate_models(text, 1)
    else:
        assert set(oracles.run_cvc5(text)) == {"unsat" if is_query else "sat"}


def is_equivalent(old, new):
    """Compare by meaning, since Z3 orders and names subterms differently in each run."""
    context = z3.Context()
    before, after = (z3.parse_smt2_string(text, ctx=context) for text in (old, new))
    solver = z3.Solver(ctx=context)
    solver.add(
        z3.Or(z3.And(before[:-1], context) != z3.And(after[:-1], context), before[-1] != after[-1])
    )
    return old.split()[1] == new.split()[1] and solver.check() == z3.unsat


def test_the_committed_directories_cover_all_three_problems_in_under_a_megabyte():
    for directory in ("encodings", "proofs"):
        kinds = {
            BUNDLED_INSTANCES[path.stem].kind
            for path in COMMITTED_PATHS
            if path.parent.name == directory
        }
        assert kinds >= {"roomshade", "hanoi", "paths"}
    paths = [*(ROOT / "encodings").iterdir(), *(ROOT / "proofs").iterdir()]
    assert sum(path.stat().st_size for path in paths) < 2**20
