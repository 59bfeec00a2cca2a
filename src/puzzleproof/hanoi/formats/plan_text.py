"""Read and write a plan in the canonical notation, `1 A C`, which certificates use."""

import re
from collections.abc import Iterable

from puzzleproof.core.errors import CertificateError
from puzzleproof.core.text import format_value
from puzzleproof.hanoi.game import Move

_WITNESS_MOVE = re.compile(r"([1-9][0-9]{0,8}) ([A-Z]) ([A-Z])")


def read_witness(text: str) -> tuple[Move, ...]:
    """Return a certificate's plan. Only the canonical notation is read, so nothing is guessed."""
    moves = []
    for line in text.splitlines():
        if not (match := _WITNESS_MOVE.fullmatch(line)):
            raise CertificateError(f"its plan has {format_value(line)}, not a move such as '1 A C'")
        moves.append(Move(int(match[1]), match[2], match[3]))
    return tuple(moves)


def write_plan(plan: Iterable[Move]) -> str:
    """Return `plan` as text with one move on each line, such as `1 A C`."""
    return "".join(f"{disc} {source} {target}\n" for disc, source, target in plan)
