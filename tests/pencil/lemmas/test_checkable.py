"""The checker justifies every clause that the encoder can produce."""

import pytest
import rule_oracles as oracle

from puzzleproof import Encoding
from puzzleproof.certificates.evidence import AuxiliaryVariable
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.checker.premises import PremiseChecker
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.registry import is_builtin, load_all_genres
from puzzleproof.solvers.cut_search import LazyCutSolver


@pytest.mark.parametrize("cardinality", ["patterns", "totalizer"])
@pytest.mark.parametrize(
    "genre", list(filter(is_builtin, load_all_genres())), ids=lambda genre: genre.name
)
def test_every_clause_and_cut_is_justified(genre, cardinality):
    size = (4, 4) if genre.name == "sudoku" else (6, 5)
    for seed in range(3):
        puzzle = oracle.make_random_puzzle(genre, seed, size)
        cells_to_clear = list(dict(puzzle.cell_clues))[seed + 1 :]
        puzzle = puzzle.with_clues(dict.fromkeys(cells_to_clear))
        encoder = PuzzleCnfEncoder(
            build_constraint_model(puzzle), Encoding(cardinality=cardinality, slack="on")
        )
        with LazyCutSolver(encoder, Deadline()) as solver:
            for variable in range(1, puzzle.variable_layout.variable_count, 5):
                solver.find_model([variable])
        auxiliaries = [
            AuxiliaryVariable(*definition) for definition in encoder.formula.auxiliary_definitions
        ]
        checker = PremiseChecker(encoder.constraint_model, auxiliaries, None)
        assert [
            clause
            for clause in encoder.formula.clauses
            if not checker.is_justified(frozenset(clause))
        ] == []
