"""Imports run one way, and each command loads only the modules that it needs."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from samples import DATA, ROOT, UNIQUE

import puzzleproof
from puzzleproof.core.instances import DEFAULT_KIND, RESERVED_KINDS
from puzzleproof.registry import PROBLEM_FACTORIES

PACKAGE = ROOT / "src" / "puzzleproof"
PROBLEMS = {"pencil", "hanoi", "paths", "theorems"}
LAYERS = [
    {"core"},
    {"constraints"},
    {"io"},
    {"certificates"},
    {"sat"},
    {"solvers"},
    {"problem"},
    PROBLEMS,
    {"registry"},
    {"formats"},
    {"runner"},
    {"reports"},
    {"experiments"},
    {"api"},
    {"encodings", "editor", "suite"},
    {"cli"},
    {"__main__", "__init__"},
]
LAYER_INDEX = {package: index for index, layer in enumerate(LAYERS) for package in layer}
SYNTAX_TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}
CERTIFICATES = {
    "pencil": DATA / "certificates-v1" / "small-01-a850bb410c4ff6d4.cert",
    "hanoi": DATA / "hanoi-certificates-v2",
    "paths": DATA / "path-certificates-v1",
}


def iter_imported_names(tree):
    """Include lazy imports, imports in functions, and those for type checkers."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def resolve_module(imported_name):
    name = imported_name.removeprefix("puzzleproof.")
    parent = name.rpartition(".")[0]
    candidates = (name, f"{name}.__init__", parent, f"{parent}.__init__".lstrip("."))
    return next(candidate for candidate in candidates if candidate in SYNTAX_TREES)


def get_package(module):
    return module.partition(".")[0]


DEPENDENCIES = {
    module: {
        resolve_module(name)
        for name in iter_imported_names(tree)
        if name.startswith("puzzleproof.")
    }
    for module, tree in SYNTAX_TREES.items()
}
PACKAGE_EDGES = {
    (get_package(module), get_package(dependency))
    for module, dependencies in DEPENDENCIES.items()
    for dependency in dependencies
    if get_package(module) != get_package(dependency)
}


def list_loaded_modules(*arguments):
    script = (
        "import sys; from puzzleproof.cli.main import run; status = run(sys.argv[1:]); "
        "print(*sys.modules, file=sys.stderr); sys.exit(status)"
    )
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()


def select_modules(modules, components):
    """Return the `modules` whose dotted name has one of `components`."""
    return [module for module in modules if not components.isdisjoint(module.split("."))]


def test_a_package_imports_only_lower_layers():
    assert [edge for edge in PACKAGE_EDGES if LAYER_INDEX[edge[0]] <= LAYER_INDEX[edge[1]]] == []


def test_modules_have_no_import_cycle():
    assert set(TopologicalSorter(DEPENDENCIES).static_order()) == SYNTAX_TREES.keys()


def test_only_the_registry_and_the_user_interfaces_import_a_problem():
    importers = {importer for importer, imported in PACKAGE_EDGES if imported in PROBLEMS}
    assert importers == {"registry", "api", "cli", "__init__", "encodings", "editor", "suite"}


def test_only_users_plugins_are_imported_by_a_computed_name():
    importers = {
        module
        for module, tree in SYNTAX_TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith(("import_module", "__import__"))
    }
    assert importers == {"pencil.plugins", "runner.lazy_imports"}


def test_no_layer_below_the_solver_drivers_imports_a_solver():
    solver_imports = [
        (module, name)
        for module, tree in SYNTAX_TREES.items()
        for name in iter_imported_names(tree)
        if name.startswith(("z3", "pysolvers", "pysat.solvers"))
        and LAYER_INDEX[get_package(module)] < LAYER_INDEX["solvers"]
    ]
    assert solver_imports == []


def test_genres_cannot_take_the_kind_of_a_problem():
    assert {DEFAULT_KIND, *RESERVED_KINDS} == PROBLEM_FACTORIES.keys()


@pytest.mark.parametrize("problem", CERTIFICATES)
def test_check_loads_only_the_checker_of_its_own_problem(problem):
    loaded = list_loaded_modules("check", CERTIFICATES[problem])
    assert f"puzzleproof.{problem}.checker.certificate" in loaded
    assert select_modules(loaded, {"z3", "pysat", "pysolvers", "numpy", "tomllib", "csv"}) == []
    forbidden = {"sat", "solvers", "solving", "encodings", "lemmas", "render", "reports"}
    forbidden |= {
        "detection",
        "links",
        "puzzlink",
        "penpa",
        "pzprv3",
        "labelled",
        "plan_reader",
        "grid_reader",
    }
    ours = [module for module in loaded if get_package(module) == "puzzleproof"]
    assert select_modules(ours, forbidden | PROBLEMS - {problem}) == []


@pytest.mark.parametrize("genre", ["akari", "slitherlink", "sudoku"])
def test_check_loads_only_the_genre_of_its_certificate(genre):
    loaded = list_loaded_modules("check", *(DATA / "genre-certificates-v1").glob(f"{genre}-*"))
    genre_modules = {module.rpartition(".")[2] for module in select_modules(loaded, {"genres"})}
    assert genre_modules == {"genres", "index", genre}


def test_verifying_a_link_loads_no_other_problem_and_no_large_library():
    forbidden = {"hanoi", "paths", "theorems", "checker", "z3", "numpy", "pebble", "tomllib"}
    assert select_modules(list_loaded_modules("verify", UNIQUE), forbidden) == []


def test_certifying_loads_no_toml_writer(tmp_path):
    assert "tomli_w" not in list_loaded_modules("verify", UNIQUE, "--certify", tmp_path)


def test_checkers_have_no_assert_statement_that_optimization_could_remove():
    modules = select_modules(SYNTAX_TREES, {"checker", "certificates", "check"})
    nodes = [node for module in modules for node in ast.walk(SYNTAX_TREES[module])]
    assert nodes and not any(isinstance(node, ast.Assert) for node in nodes)


def test_every_public_name_resolves_to_an_object_of_that_name():
    assert "prove" in puzzleproof.__all__
    names = [getattr(getattr(puzzleproof, name), "__name__", name) for name in puzzleproof.__all__]
    assert names == puzzleproof.__all__
