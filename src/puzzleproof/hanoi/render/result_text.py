"""Render a Hanoi result as ASCII text."""

from collections.abc import Iterator, Sequence

from puzzleproof.core.results import Result
from puzzleproof.hanoi.game import PEG_LETTERS, Game, Move, State, replay
from puzzleproof.hanoi.instance import HanoiInstance

MAX_DRAWN_DISCS, MAX_SHOWN_MOVES = 12, 31


def render_result_text(instance: HanoiInstance, result: Result, every_state: bool) -> str:
    """Return the optimal plan, between drawings of its start and its goal."""
    if result.plan is None:
        return ""
    return "\n".join(_iter_plan_lines(instance.game, result.plan, every_state))


def render_state(game: Game, state: State) -> str:
    """Return a drawing of the pegs in `state`.

    >>> print(render_state(Game.of(2), (2, 0)))
      |     |     |
    ==2==   |    =1=
      A     B     C
    """
    width = 2 * game.discs + max(1, len(str(game.discs)))
    columns = []
    for peg in range(game.pegs):
        discs = [
            str(disc).center(2 * disc + 1, "=")
            for disc, disc_peg in enumerate(state, 1)
            if disc_peg == peg
        ]
        columns.append(["|"] * (game.discs - len(discs)) + discs + [PEG_LETTERS[peg]])
    rows = zip(*columns, strict=True)
    return "\n".join(" ".join(cell.center(width) for cell in row).rstrip() for row in rows)


def _iter_plan_lines(game: Game, plan: Sequence[Move], every_state: bool) -> Iterator[str]:
    can_draw = 0 < game.discs <= MAX_DRAWN_DISCS
    shown_moves = plan if every_state else plan[:MAX_SHOWN_MOVES]
    number_width = len(str(len(shown_moves)))
    if can_draw:
        yield render_state(game, game.start) + "\n"
    for number, (move, state) in enumerate(zip(shown_moves, replay(game, plan), strict=False), 1):
        yield f"{number:>{number_width}}. disc {move.disc}: {move.source} -> {move.target}"
        if can_draw and every_state and number < len(plan):
            yield f"\n{render_state(game, state)}\n"
    if len(shown_moves) < len(plan):
        yield f"... and {len(plan) - len(shown_moves):,} more; --json lists them all"
    if can_draw and plan:
        yield "\n" + render_state(game, game.goal)
