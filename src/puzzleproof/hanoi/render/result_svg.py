"""Render a Hanoi plan as SVG."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.results import Result
from puzzleproof.core.text import pluralize
from puzzleproof.hanoi.game import (
    PEG_LETTERS,
    Game,
    IllegalPlanError,
    Move,
    State,
    find_plan_violation,
    replay,
)
from puzzleproof.hanoi.instance import HanoiInstance
from puzzleproof.io.svg import (
    ACCENT_COLOUR,
    COLOURS,
    GRID_COLOUR,
    INK_COLOUR,
    draw_rectangle,
    draw_text,
    render_document,
)

MAX_FRAMES, MAX_DISCS = 64, 16


def render_instance_svg(instance: HanoiInstance, with_answer: bool) -> str | None:
    """Return None, since a game has no picture until its plan is found."""
    return None


def render_result_svg(instance: HanoiInstance, result: Result, title: str) -> str | None:
    """Return a picture of the given plan if it is illegal or too long, or of an optimal plan."""
    game, given_plan = instance.game, instance.plan
    if given_plan is not None:
        violation = find_plan_violation(game, given_plan)
        if not violation and result.moves is not None and len(given_plan) > result.moves:
            length = pluralize(len(given_plan), "move")
            violation = f"it takes {length}, and the optimum is {result.moves:,}"
        if violation:
            return _render_plan(game, given_plan, title, f"The plan as it was given: {violation}.")
    if result.plan is None:
        return None
    caption = f"An optimal plan, of {pluralize(len(result.plan), 'move')}."
    return _render_plan(game, result.plan, title, caption)


class _Frame(NamedTuple):
    heading: str
    state: State
    moved_disc: int = 0
    has_violation: bool = False


def _build_frames(game: Game, plan: Sequence[Move]) -> list[_Frame]:
    """Return a frame for each state up to the goal or the first violation.

    In a long plan, one frame replaces those that come just before the last.
    """
    states = [game.start]
    with suppress(IllegalPlanError):
        for state in replay(game, plan):
            states.append(state)
    frames = [_Frame("start", game.start)]
    for number, move in enumerate(plan[: len(states)], 1):
        heading = f"{number}. disc {move.disc}: {move.source} to {move.target}"
        is_illegal = number == len(states)
        state = states[-1] if is_illegal else states[number]
        frames.append(_Frame(heading, state, move.disc, is_illegal))
    if len(states) > len(plan) and states[-1] != game.goal:
        frames[-1] = frames[-1]._replace(has_violation=True)
    if len(frames) > MAX_FRAMES:
        heading = f"after {len(frames) - MAX_FRAMES + 1:,} more"
        frames[MAX_FRAMES - 2 : -1] = [_Frame(heading, frames[-2].state)]
    return frames


def _render_plan(game: Game, plan: Sequence[Move], title: str, caption: str) -> str:
    """Draw each state with the disc that just moved in colour, and a box around a violation."""
    if game.discs > MAX_DISCS:
        raise InputError(f"a plan is drawn for up to {MAX_DISCS} discs, not {game.discs}")
    frames = _build_frames(game, plan)
    peg_spacing, base_offset = max(48, 22 + 8 * game.discs), 18 + 9 * (game.discs + 1)
    base_width = peg_spacing * game.pegs
    frame_width, frame_height = base_width + 24, base_offset + 36
    column_count = min(4, len(frames))
    elements = []
    for index, (heading, state, moved_disc, has_violation) in enumerate(frames):
        row, column = divmod(index, column_count)
        left, top = column * frame_width, row * frame_height
        base_y = top + base_offset
        if has_violation:
            border = f' stroke="{COLOURS["fault"]}" stroke-width="2.5" rx="4"'
            elements.append(
                draw_rectangle(left - 8, top - 9, frame_width - 8, frame_height - 5, "none", border)
            )
        elements.append(draw_text(left + base_width / 2, top + 4, heading, 12))
        elements.append(draw_rectangle(left, base_y, base_width, 2, INK_COLOUR))
        for peg in range(game.pegs):
            peg_x = left + (peg + 0.5) * peg_spacing
            elements.append(draw_rectangle(peg_x - 1, top + 18, 2, base_offset - 18, GRID_COLOUR))
            elements.append(draw_text(peg_x, base_y + 11, PEG_LETTERS[peg], 10, "#666"))
            discs = [disc for disc in range(game.discs, 0, -1) if state[disc - 1] == peg]
            for stack_height, disc in enumerate(discs, 1):
                radius, disc_y = 6 + 4 * disc, base_y - 9 * stack_height
                fill = ACCENT_COLOUR if disc == moved_disc else COLOURS["shade"]
                elements.append(
                    draw_rectangle(peg_x - radius, disc_y, 2 * radius, 8, fill, ' rx="4"')
                )
    row_count = ceil(len(frames) / column_count)
    width, height = column_count * frame_width - 24, row_count * frame_height - 16
    return render_document(width, height, title, elements, caption=caption)
