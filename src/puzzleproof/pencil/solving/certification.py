"""Create the certificate of a pencil puzzle."""

from itertools import islice
from tempfile import TemporaryFile

from puzzleproof.certificates.evidence import Certificate
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.cut_search import LazyCutSolver
from puzzleproof.solvers.refutation import PROOF_SOLVER, trim_proof
from puzzleproof.solvers.settings import Settings

_PROOF_ENCODING = Encoding(solver=PROOF_SOLVER)


def create_certificate(
    instance: PuzzleInstance, settings: Settings, deadline: Deadline
) -> tuple[Certificate, str]:
    """Return a certificate for `instance`, and the name of the engine.

    This is the usual search, on a solver that logs its proof. The cuts and the blocking clause
    become premises. Two solutions need no refutation.
    """
    layout = instance.puzzle.variable_layout
    encoder = PuzzleCnfEncoder(build_constraint_model(instance.puzzle), _PROOF_ENCODING)
    with TemporaryFile() as proof_file:
        with LazyCutSolver(encoder, deadline, proof_file) as solver:
            solutions = list(map(layout.format_answer, islice(solver.iter_models(), 2)))
        if len(solutions) == 2:
            return Certificate(instance, solutions), settings.engine
        refutation = trim_proof(proof_file, encoder.formula)
        return Certificate(instance, solutions, refutation), settings.engine
