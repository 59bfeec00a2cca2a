"""Prove the theorem about every number of discs, and compare its game with the CNF encoding."""

import z3

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.hanoi.encodings.cnf import RunEncoder
from puzzleproof.hanoi.game import Game
from puzzleproof.hanoi.solving import theory as hanoi_theory
from puzzleproof.hanoi.solving.theory import PEGS, Peg, Pegs, cons
from puzzleproof.solvers.induction import TheoremProof, prove_by_induction
from puzzleproof.solvers.kernel import Conclusions, Theory
from puzzleproof.solvers.smt import create_term_solver, is_satisfiable

_THEOREM_TEMPLATE = "for every n, {}, {}, and {}"
_MAX_COMPARED_DISCS = 4


def prove_theorem(deadline: Deadline) -> TheoremProof:
    """Return the proof of the theorem `hanoi`."""
    return prove_by_induction(_prove_lemmas, _THEOREM_TEMPLATE, deadline)


def _prove_lemmas(deadline: Deadline) -> tuple[Theory, Conclusions]:
    """Return the proved theory, and the statements that each phrase of the theorem stands for."""
    theory = hanoi_theory.build_theory(deadline)
    for disc_count in range(1, _MAX_COMPARED_DISCS + 1):
        if not is_step_equivalent_to_cnf(theory, RunEncoder(Game.of(disc_count)), deadline):
            raise SelfCheckError(
                f"the induction's step differs from the model checker's for {disc_count} discs"
            )
    return theory, hanoi_theory.state_conclusions(theory)


def is_step_equivalent_to_cnf(theory: Theory, encoder: RunEncoder, deadline: Deadline) -> bool:
    """Return whether `Step` in `theory` is the transition relation of `encoder`.

    The clauses of one step must hold exactly when the two states are equal or one `Step` apart,
    and each move variable is true exactly if its disc changed peg.
    """
    term_by_literal, states, move_definitions = {}, [Pegs.none, Pegs.none], []
    for disc in encoder.discs:
        before, after = z3.Consts(f"before{disc} after{disc}", Peg)
        for time, disc_peg in enumerate((before, after)):
            states[time] = cons(disc_peg, states[time])
            for peg in encoder.pegs:
                term_by_literal[encoder.get_peg_variable(time, disc, peg)] = disc_peg == PEGS[peg]
        is_moved = z3.Bool(f"moves{disc}")
        term_by_literal[encoder.get_move_variable(0, disc)] = is_moved
        move_definitions.append(is_moved == (before != after))
    term_by_literal |= {-variable: z3.Not(term) for variable, term in term_by_literal.items()}
    clauses = [
        z3.Or([term_by_literal[literal] for literal in clause])
        for clause in encoder.encode_transitions(1).clauses
    ]
    is_step, is_same = (
        theory.expand(theory.get_function(name)(encoder.game.discs, *states), deadline)
        for name in ("Step", "Same")
    )
    solver = create_term_solver()
    solver.add(z3.And(clauses) != z3.And(z3.Or(is_step, is_same), *move_definitions))
    return not is_satisfiable(solver, deadline)
