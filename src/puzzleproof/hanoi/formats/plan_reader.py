"""Read a Hanoi plan in the canonical notation (`1 A C`) or as other programs print it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value
from puzzleproof.hanoi.formats.plan_syntax import PEG_NAMES, WrittenMove, parse_plan
from puzzleproof.hanoi.game import PEG_LETTERS, Game, Move, find_plan_violation, get_third_peg


class InterpretedPlan(NamedTuple):
    """A plan, with notes on how it was read unless it is in the canonical notation."""

    plan: tuple[Move, ...]
    notes: tuple[str, ...]


def read_plan(text: str, game: Game, first_line: int = 1) -> InterpretedPlan:
    """Return the plan in `text`, with one interpretation of discs and pegs for all its moves.

    Raise `InputError` if the plan is legal under one possible interpretation and not another.

    >>> read_plan("1: 0 -> 1; 2: 0 -> 2; 3: 1 -> 2", Game.of(2)).plan[2]
    Move(disc=1, source='B', target='C')
    """
    written_moves, titles = parse_plan(text, game, first_line)
    plans = {}
    for (disc_description, discs), (peg_description, pegs) in product(
        _iter_disc_interpretations(written_moves, game),
        _iter_peg_interpretations(written_moves, game),
    ):
        description = " and ".join(filter(None, (disc_description, peg_description)))
        plans[description] = _build_moves(game, discs, pegs)
    if len(plans) > 1:
        verdicts = {find_plan_violation(game, plan) is None for plan in plans.values()}
        if len(verdicts) > 1:
            names = format_list(f"'{description or 'the disc first'}'" for description in plans)
            raise InputError(
                f"the readings {names} give different results; write moves as 'disc 1 from A to C'",
                written_moves[0].line,
            )
    description, plan = next(iter(plans.items()))
    notes = [f"read as a title, not as a move: {format_value(title)}" for title in titles]
    if description:
        notes.append(f"the plan was read with {description}")
    return InterpretedPlan(plan, tuple(notes))


def _iter_disc_interpretations(
    moves: Sequence[WrittenMove], game: Game
) -> Iterator[tuple[str, Sequence[int | None]]]:
    """Yield a description and the disc of each move. None is the top disc of the move's source."""
    numbers = [move.number if move.disc is None else move.disc for move in moves]
    _check_uniform(moves, [number is None for number in numbers], "names a disc")
    discs = [number for number in numbers if number is not None]
    top_discs = [None] * len(moves)
    if moves and not discs:
        yield "each move taking the top disc", top_discs
        return
    is_consecutive = discs in ([*range(len(discs))], [*range(1, len(discs) + 1)])
    can_be_steps = bool(discs) and is_consecutive and all(move.disc is None for move in moves)
    is_labelled = all(move.is_label for move in moves)
    is_one_based = all(1 <= disc <= game.discs for disc in discs)
    is_zero_based = 0 in discs and max(discs) < game.discs
    has_step_numbers = can_be_steps and (is_labelled or not is_one_based)
    is_canonical = not is_labelled and all(
        move.disc is None and move.pegs[0].isalpha() for move in moves
    )
    if is_one_based or is_canonical or not (is_zero_based or has_step_numbers):
        yield "", discs
    if is_zero_based:
        yield "discs numbered from 0", [disc + 1 for disc in discs]
    if has_step_numbers:
        yield "numbered steps that each take the top disc", top_discs


def _iter_peg_interpretations(
    moves: Sequence[WrittenMove], game: Game
) -> Iterator[tuple[str, Sequence[Sequence[str]]]]:
    """Yield a description and the letters of each move's source and target."""
    _check_uniform(moves, [move.pegs[0].isdigit() for move in moves], "numbers its pegs")
    has_peg_names = [move.pegs[0] in PEG_NAMES.values() for move in moves]
    _check_uniform(moves, has_peg_names, "gives its pegs names")
    if any(has_peg_names):
        letters = _resolve_peg_names(moves, game)
        description = format_list(f"{name} as {letter}" for name, letter in letters.items())
        yield description, [[letters[name] for name in move.pegs] for move in moves]
        return
    if not moves or moves[0].pegs[0].isalpha():
        last_peg = PEG_LETTERS[game.pegs - 1]
        for move in moves:
            # With no number beside them, such letters are more likely a word than a move.
            if move.number is None and move.disc is None and max(move.pegs) > last_peg:
                raise InputError(f"this is not a move between the pegs A to {last_peg}", move.line)
        yield "", [move.pegs for move in moves]
        return
    peg_numbers = {int(peg) for move in moves for peg in move.pegs}
    minimum, maximum = min(peg_numbers), max(peg_numbers)
    bases = [base for base in (1, 0) if base <= minimum and maximum < base + game.pegs]
    if not bases:
        raise InputError(
            f"pegs {minimum} to {maximum} do not fit {game.pegs} pegs numbered from 0 or 1",
            next(move.line for move in moves if maximum in map(int, move.pegs)),
        )
    for base in bases:
        pegs = [[PEG_LETTERS[int(peg) - base] for peg in move.pegs] for move in moves]
        yield f"pegs numbered from {base}", pegs


def _resolve_peg_names(moves: Sequence[WrittenMove], game: Game) -> dict[str, str]:
    """Map the names of the pegs to letters, by their position or by their role in the game."""
    names = {name for move in moves for name in move.pegs}
    letters = {}
    if game.pegs == 3 and not names.isdisjoint(("left", "right")):
        letters = {"left": "A", "middle": "B", "right": "C"}
    elif game.pegs == 3 and game.is_tower_transfer:
        source, destination = game.start[0], game.goal[0]
        auxiliary = get_third_peg(source, destination)
        roles = {"source": source, "auxiliary": auxiliary, "destination": destination}
        if auxiliary == 1 and "middle" in names:
            roles["middle"] = auxiliary
        letters = {name: PEG_LETTERS[peg] for name, peg in roles.items()}
    for move in moves:
        for name in move.pegs:
            if name not in letters:
                raise InputError(
                    f"the name '{name}' does not identify a peg of this game; use the letters "
                    f"A to {PEG_LETTERS[game.pegs - 1]}",
                    move.line,
                )
    return letters


def _check_uniform(moves: Sequence[WrittenMove], flags: Sequence[bool], description: str) -> None:
    """Raise `InputError` at the first of `moves` whose flag differs from that of the first move."""
    for move, flag in zip(moves, flags, strict=True):
        if flag != flags[0]:
            raise InputError(f"only one of this move and the first {description}", move.line)


def _build_moves(
    game: Game, discs: Sequence[int | None], pegs: Sequence[Sequence[str]]
) -> tuple[Move, ...]:
    state, moves = [PEG_LETTERS[peg] for peg in game.start], []
    for disc, (source, target) in zip(discs, pegs, strict=True):
        if disc is None and source in state:
            disc = state.index(source) + 1
            state[disc - 1] = target
        # If `source` is empty, the replay rejects the move whichever disc it names.
        moves.append(Move(1 if disc is None else disc, source, target))
    return tuple(moves)
