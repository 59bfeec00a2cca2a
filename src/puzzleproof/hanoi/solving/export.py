"""Export a Hanoi game as DIMACS or SMT-LIB, for other tools to read."""

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.hanoi.encodings import smt as hanoi_smt
from puzzleproof.hanoi.encodings.cnf import RunEncoder, check_formula_size
from puzzleproof.hanoi.game import PEG_LETTERS
from puzzleproof.hanoi.instance import HanoiInstance
from puzzleproof.hanoi.solving.optimum import prove_claim
from puzzleproof.sat.export import format_dimacs_file, format_smtlib_file
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.settings import Settings


def export_formula(
    instance: HanoiInstance, to: str, query: bool, encoding: Encoding, deadline: Deadline
) -> str:
    """Return a formula whose models are the optimal plans. With `query`, it has one step fewer."""
    game = instance.game
    # Only the optimum is needed, so the instance's claims and method are dropped.
    optimum = prove_claim(HanoiInstance(game), Settings(), deadline).moves
    if optimum is None:
        raise InputError("the goal cannot be reached, so there is no optimal run to encode")
    step_count = optimum - 1 if query else optimum
    if step_count < 0:
        raise InputError("the start is the goal, so there is no shorter run to rule out")
    check_formula_size(game, step_count)
    title = f"Hanoi, {game.describe()}, in at most {step_count} moves"
    if to == "smt2":
        comment = f"{title}\n; t3_d1_B says that after 3 steps disc 1 is on peg B"
        script = hanoi_smt.encode_runs(game, step_count)
        return format_smtlib_file(hanoi_smt.LOGIC, not query, comment, script)
    encoder = RunEncoder(game)
    comments = [title, *_describe_variables(encoder)]
    return format_dimacs_file(encoder.encode_runs(step_count), not query, comments)


def _describe_variables(encoder: RunEncoder) -> list[str]:
    variables_per_time = encoder.get_peg_variable(1, 0, 0) - 1
    lines = [f"add {variables_per_time} to a variable for the same fact one step later"]
    for disc in encoder.discs:
        subject = f"at the start, disc {disc + 1}"
        lines += [
            f"var {encoder.get_peg_variable(0, disc, peg)} {subject} is on {PEG_LETTERS[peg]}"
            for peg in encoder.pegs
        ]
        lines.append(f"var {encoder.get_move_variable(0, disc)} {subject} moves next")
    return lines
