"""Find the commands and formats that support a genre, by running each on a small empty board."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product

from puzzleproof.api.convert import convert
from puzzleproof.api.diagnose import diagnose
from puzzleproof.api.encode import encode
from puzzleproof.api.explain import explain
from puzzleproof.api.grade import grade
from puzzleproof.api.judge import judge
from puzzleproof.api.prove import prove
from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError, PuzzleproofError
from puzzleproof.core.results import Result
from puzzleproof.io.outputs import FORMATS
from puzzleproof.pencil.authoring.clues import can_suggest_fixes
from puzzleproof.pencil.generate.generator import can_generate
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.runner.certification import prove_with_certificate
from puzzleproof.solvers.settings import Settings

type _Probe = Callable[[PuzzleInstance], object]
"""A probe fails if it returns False or an error result, or raises `PuzzleproofError`."""

_SIDE_LENGTHS = range(2, 17)


def _probe_certify(instance: PuzzleInstance) -> Result:
    settings = Settings("cnf", DEFAULT_TIMEOUT)
    result, _ = prove_with_certificate(instance, settings, Deadline(DEFAULT_TIMEOUT))
    return result


def _probe_judge(instance: PuzzleInstance) -> bool:
    layout = instance.puzzle.variable_layout
    rows = instance.puzzle.rows(layout.symbols[0] * layout.position_count)
    (judgement,) = judge([instance], answer="/".join(rows))
    return judgement.outcome in ("correct", "wrong")


_PROBES = frozendict[str, _Probe](
    verify=prove,
    certify=_probe_certify,
    judge=_probe_judge,
    diagnose=lambda instance: next(diagnose([instance], limit=2, max_fixes=1)).result,
    fixes=lambda instance: can_suggest_fixes(instance.puzzle),
    generate=lambda instance: can_generate(instance.puzzle.genre),
    grade=lambda instance: next(grade([instance])).result,
    explain=lambda instance: next(explain([instance], hint=True)).result,
    **{format_name: partial(convert, to=format_name) for format_name in FORMATS},
    dimacs=partial(encode, to="dimacs"),
    smt2=partial(encode, to="smt2"),
)


def list_capabilities(genre: Genre) -> list[str] | None:
    """Return the commands and formats that support `genre`, or None if it has no empty board."""
    if (puzzle := _make_smallest_empty_board(genre)) is None:
        return None
    return [name for name, probe in _PROBES.items() if _is_supported(probe, PuzzleInstance(puzzle))]


def _make_smallest_empty_board(genre: Genre) -> Puzzle | None:
    for width, height in sorted(product(_SIDE_LENGTHS, repeat=2), key=sum):
        with suppress(InputError):
            return Puzzle.from_clues(genre.name, width, height, {}, 1 if genre.parameter else None)
    return None


def _is_supported(probe: _Probe, instance: PuzzleInstance) -> bool:
    try:
        outcome = probe(instance)
    except PuzzleproofError:
        return False
    if isinstance(outcome, Result):
        return outcome.status != "error"
    return outcome is not False
