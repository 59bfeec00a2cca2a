"""Encode the runs of a Hanoi game in standard SMT-LIB, independently of the CNF encoder.

The constant `t3_d1_B` is true if disc 1 is on peg B after three steps.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from puzzleproof.hanoi.game import PEG_LETTERS, Game, State

LOGIC = "QF_UF"


def get_peg_constant(time: int, disc: int, peg: int) -> str:
    """Return the name of the constant that is true if `disc` is on `peg` at `time`."""
    return f"t{time}_d{disc + 1}_{PEG_LETTERS[peg]}"


def _get_move_constant(time: int, disc: int) -> str:
    return f"t{time}_d{disc + 1}_moves"


def encode_runs(game: Game, step_count: int) -> str:
    """Return a script for the runs of `step_count` possibly idle steps from start to goal."""
    times, discs, pegs = range(step_count + 1), range(game.discs), range(game.pegs)
    names = [get_peg_constant(time, disc, peg) for time, disc, peg in product(times, discs, pegs)]
    names += [_get_move_constant(time, disc) for time, disc in product(times[:-1], discs)]
    terms = [_format_state(0, game.start), _format_state(step_count, game.goal)]
    for time, disc in product(times, discs):
        peg_constants = [get_peg_constant(time, disc, peg) for peg in pegs]
        terms.append(f"(or {' '.join(peg_constants)})")
        terms += _encode_at_most_one(peg_constants)
    for time in times[:-1]:
        terms += _iter_step_terms(game, time)
    declarations = [f"(declare-const {name} Bool)" for name in names]
    return "\n".join(declarations + [f"(assert {term})" for term in terms])


def format_run(states: Sequence[State]) -> str:
    """Return a term that is true if the run consists of exactly `states`."""
    terms = [_format_state(time, state) for time, state in enumerate(states)]
    return f"(and true {' '.join(terms)})"


def _format_state(time: int, state: State) -> str:
    """Return a term that is true if the discs are in `state` at `time`."""
    constants = [get_peg_constant(time, disc, peg) for disc, peg in enumerate(state)]
    return f"(and true true {' '.join(constants)})"


def _encode_at_most_one(constants: list[str]) -> list[str]:
    return [f"(not (and {first} {second}))" for first, second in combinations(constants, 2)]


def _iter_step_terms(game: Game, time: int) -> Iterator[str]:
    """Yield the terms that at most one disc moves after `time`, and its move is legal."""
    moves = [_get_move_constant(time, disc) for disc in range(game.discs)]
    yield from _encode_at_most_one(moves)
    for disc, peg in product(range(game.discs), range(game.pegs)):
        before, after = get_peg_constant(time, disc, peg), get_peg_constant(time + 1, disc, peg)
        targets = [
            get_peg_constant(time + 1, disc, target)
            for target in range(game.pegs)
            if game.is_move_allowed(peg, target)
        ]
        yield f"(or {moves[disc]} (= {before} {after}))"
        yield f"(=> (and {moves[disc]} {before}) (or false {' '.join(targets)}))"
        for smaller_disc in range(disc):
            for state_time, is_on_peg in ((time, before), (time + 1, after)):
                is_covered = get_peg_constant(state_time, smaller_disc, peg)
                yield f"(not (and {moves[disc]} {is_on_peg} {is_covered}))"
