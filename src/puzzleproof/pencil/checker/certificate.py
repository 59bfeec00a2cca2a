"""Check a puzzle's certificate: evaluate its solutions, and replay its refutation."""

from dataclasses import replace

from puzzleproof.certificates.evidence import Refutation
from puzzleproof.certificates.lrat import replay_refutation
from puzzleproof.certificates.validation import METHOD, require_empty_refutation
from puzzleproof.core.errors import CertificateError, InputError
from puzzleproof.core.results import Result
from puzzleproof.pencil.checker.premises import PremiseChecker
from puzzleproof.pencil.claims import evaluate_claim
from puzzleproof.pencil.constraint_model import build_constraint_model, find_first_violation
from puzzleproof.pencil.formats.link_writer import write_link
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle


def check_evidence(
    instance: PuzzleInstance, solutions: list[str], refutation: Refutation
) -> Result:
    """Return the result that the evidence proves about `instance`, or raise `InputError`.

    Two different `solutions` show that the puzzle is ambiguous. With fewer, `refutation` must show
    that there is no other solution.
    """
    for solution in solutions:
        if violation := find_first_violation(instance.puzzle, solution):
            raise CertificateError(f"its solution is wrong: {violation.message}")
    if len(solutions) < 2:
        known_solution = solutions[0] if solutions else None
        checker = PremiseChecker(
            build_constraint_model(instance.puzzle), refutation.auxiliary_variables, known_solution
        )
        replay_refutation(refutation, checker.is_justified)
    elif solutions[0] == solutions[1]:
        raise CertificateError("its two solutions are the same")
    else:
        require_empty_refutation(refutation)
    return evaluate_claim(instance, solutions, METHOD)


def get_subject(instance: PuzzleInstance) -> Puzzle:
    """Return the puzzle of `instance`, without the claim about it."""
    return instance.puzzle


def describe_puzzle(puzzle: Puzzle) -> str:
    """Return the link of `puzzle`, followed by any given marks."""
    try:
        link = write_link(replace(puzzle, added=(), dropped=(), given=None))
    except InputError:  # It has a clue that the link format cannot represent.
        link = f"the {puzzle.width}x{puzzle.height} {puzzle.genre.title}"
    return f"{link} given {'/'.join(puzzle.rows(puzzle.given))}" if puzzle.given else link


def describe_claim(instance: PuzzleInstance) -> str:
    """Return the claim of `instance`, with the link of its puzzle."""
    return f"{describe_puzzle(instance.puzzle)} has {instance.claim_text}"
