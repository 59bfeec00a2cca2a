"""The constraints of each built-in genre are pinned, because stored certificates depend on them.

A certificate's premises must match the stated clauses, including the numbers of the auxiliary
variables. Update a hash only when the genre's bundled instances change, or when it gains a flag
or an optional rule, and compute it before changing any rule.
"""

from collections import defaultdict
from functools import cache
from hashlib import sha256

import pytest
from samples import INSTANCES

from puzzleproof import Clauses, Count, PuzzleInstance, Table, load
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.genres.index import BUILTIN_GENRES

EXPECTED_HASHES = {
    "roomshade": "a9106376842b04b5",
    "akari": "04b938546d57d2cb",
    "aqre": "0a9d7d196aa6da21",
    "ayeheya": "12614d6f4b128e55",
    "cave": "8a3dba99ca833273",
    "hitori": "a60f016cb1838589",
    "kurodoko": "b0ddfbb182bae132",
    "lits": "99426d218327eb19",
    "masyu": "f650d2fb6b65e920",
    "norinori": "6381309f2eb93cab",
    "nurikabe": "7b76ccdf6dac72a7",
    "nurimisaki": "d6cf5f839452d143",
    "shikaku": "8e80469da6749cad",
    "slitherlink": "66baff039be209de",
    "starbattle": "2bed9e2622932f1f",
    "sudoku": "d055421ef1c7b8bf",
    "tapa": "90c8f55a95c42723",
    "yajilin": "7b850879eaf47532",
    "yinyang": "57a0f80eb7eb6ed2",
}


@cache
def load_bundled_puzzles():
    puzzles_by_kind = defaultdict(list)
    for instance in load([INSTANCES / "genres", INSTANCES / "roomshade"]):
        if isinstance(instance, PuzzleInstance):
            puzzles_by_kind[instance.kind].append(instance.puzzle)
    return puzzles_by_kind


def serialize_constraint(constraint):
    """Return `constraint` as plain lists, so that its container types do not affect the hash."""
    if isinstance(constraint, Clauses):
        return ["clauses", constraint.at, list(map(list, constraint.clauses))]
    fields = [constraint.at, list(constraint.literals)]
    if isinstance(constraint, Count):
        groups = list(map(list, constraint.ladders))
        return ["count", *fields, constraint.least, constraint.most, groups]
    if isinstance(constraint, Table):
        return ["table", *fields, sorted(constraint.rows)]
    graph, nodes = constraint.graph, list(constraint.nodes or ())
    edges = sorted(map(sorted, graph.edges))
    return ["connected", *fields, nodes, constraint.to_rim, edges, hex(graph.boundary)]


def hash_constraints(puzzle):
    constraint_model = build_constraint_model(puzzle)
    description = [
        constraint_model.variables.count,
        [(rule.name, len(group)) for rule, group in constraint_model.constraints_by_rule],
        list(map(serialize_constraint, constraint_model.constraints)),
    ]
    return sha256(repr(description).encode()).digest()


def hash_genre(kind):
    """Hash each bundled puzzle as it is, and with the genre's flag rules and optional rules."""
    digests = []
    for puzzle in load_bundled_puzzles()[kind]:
        extra_rules = filter(None, (*puzzle.genre.flags.values(), *puzzle.genre.optional_rules))
        variant = puzzle.variant(add=[rule.name for rule in extra_rules])
        digests += map(hash_constraints, {puzzle, variant})
    assert digests, f"the genre {kind!r} has no bundled instance"
    return sha256(b"".join(sorted(digests))).hexdigest()[:16]


@pytest.mark.parametrize("kind", BUILTIN_GENRES)
def test_the_constraints_of_a_builtin_genre_are_unchanged(kind):
    assert hash_genre(kind) == EXPECTED_HASHES.get(kind)
