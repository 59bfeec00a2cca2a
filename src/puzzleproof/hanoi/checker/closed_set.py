"""Check that the goal is unreachable, by a set of states that is closed under legal moves.

If the set contains the start, and every legal move from a state in it leads to a state in it, then
by induction on its length every plan ends in the set. If the set excludes the goal, no plan
reaches the goal.
"""

from itertools import permutations

from puzzleproof.core.errors import CertificateError
from puzzleproof.core.text import format_value
from puzzleproof.hanoi.game import PEG_LETTERS, Game, format_pegs


def check_closed_set(game: Game, lines: list[str]) -> None:
    """Raise `CertificateError` unless the states in `lines` prove that no plan reaches the goal.

    Each line gives the peg letter of each disc, smallest disc first.
    """
    states = set(lines)
    if format_pegs(game.start) not in states or format_pegs(game.goal) in states:
        raise CertificateError("its states must include the start, and not the goal")
    allowed_moves = [
        (PEG_LETTERS[source], PEG_LETTERS[target])
        for source, target in permutations(range(game.pegs), 2)
        if game.is_move_allowed(source, target)
    ]
    for state in lines:
        if len(state) != game.discs or not set(state) <= set(PEG_LETTERS[: game.pegs]):
            raise CertificateError(f"{format_value(state)} is not a state of this game")
        for source, target in allowed_moves:
            # The first disc on `source` is its top one. It moves unless `target` has a smaller one.
            smaller, top, larger = state.partition(source)
            if top and target not in smaller and smaller + target + larger not in states:
                raise CertificateError(
                    f"in {format_value(state)}, a move from {source} to {target} leaves its states"
                )
