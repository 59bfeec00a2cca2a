"""Encode some of Roomshade's four rules, so that a custom encoder can add the others."""

from collections.abc import Collection

from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding


def encode(
    puzzle: Puzzle, encoding: Encoding = DEFAULT_ENCODING, rules: Collection[str] | None = None
) -> Formula:
    """Return the formula of `puzzle` under the named `rules`, which default to all its rules.

    Variable c + 1 is true if cell c is shaded. If `encoding.connectivity` is `cuts`, the formula
    is incomplete, because a search adds the cuts.

    >>> encode(Puzzle.from_labels(3, "abc", {0: 1}), rules=["count", "span"]).clauses
    [(1,), (1, 2, 3)]
    """
    if rules is not None:
        puzzle = puzzle.with_rules(rules)
    return PuzzleCnfEncoder(build_constraint_model(puzzle), encoding).formula
