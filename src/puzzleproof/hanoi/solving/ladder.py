"""The `ladder` method: prove the classic tower's lower bound by adding one disc at a time.

Each induction step assumes a lower bound on the moves that take the smaller discs from a tower to
a tower on another peg. From the transition relation, the solver proves three lemmas: the smaller
discs make a run of their own, the pegs are interchangeable, and the smaller discs form a tower on a
known peg whenever the largest disc moves. It then refutes the abstract runs that these lemmas
allow, which track only the peg of the largest disc and whether the other discs form a tower.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import permutations, product
from typing import NamedTuple

from puzzleproof.constraints.types import Clause
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError
from puzzleproof.hanoi.encodings.cnf import RunEncoder
from puzzleproof.hanoi.game import Game
from puzzleproof.hanoi.plans import RecursivePlan
from puzzleproof.sat.formula import Formula
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.sat import SatSolver
lazy from puzzleproof.solvers import smt

MAX_DISCS = 17
PEGS = range(3)
_COLUMNS = range(4)
"""The variables of one disc at one time: one for each peg, then the move variable."""

type ImplicationChecker = Callable[[Formula, Iterable[Clause]], Iterator[bool]]
"""Yields, for each clause, whether the formula implies it."""


class _TowerLemma(NamedTuple):
    """If the largest disc moves from `source` to `target`, all others are on `tower_peg`.

    This holds before the move if `time` is 0, and after it if `time` is 1.
    """

    source: int
    target: int
    time: int
    tower_peg: int


def prove_lower_bound(disc_count: int, engine: Engine, deadline: Deadline) -> int:
    """Return a proved lower bound on the moves that take `disc_count` discs to another peg.

    The recursive plan only supplies the bound to prove.
    """
    if disc_count > MAX_DISCS:
        raise InputError(
            f"the ladder is limited to {MAX_DISCS} discs, not {disc_count}; use --method induction"
        )
    check_implications = make_implication_checker(engine, deadline)
    bound = 0
    for size in range(1, disc_count + 1):
        next_bound = RecursivePlan(size).length
        if not can_refute_runs(Game.of(size), bound, next_bound - 1, check_implications):
            raise SelfCheckError(f"the ladder's lemmas allow a shorter plan for {size} discs")
        bound = next_bound
    return bound


def can_refute_runs(
    game: Game, smaller_bound: int, step_count: int, check_implications: ImplicationChecker
) -> bool:
    """Return whether the lemmas exclude every run of `step_count` steps from peg A to peg C.

    `smaller_bound` is the proved lower bound for the game without its largest disc.
    """
    encoder = RunEncoder(game)
    step = encoder.encode_transitions(1)
    lemmas = [*_iter_smaller_game_clauses(encoder), *_iter_symmetry_clauses(encoder, step)]
    if not all(check_implications(step, lemmas)):
        return False
    tower_lemmas = _prove_tower_lemmas(encoder, step, check_implications)
    abstract_runs = _encode_abstract_runs(tower_lemmas, smaller_bound, step_count)
    return next(check_implications(abstract_runs, [()]))


def _iter_smaller_game_clauses(encoder: RunEncoder) -> Iterator[Clause]:
    """Yield one step of the game without its largest disc, in the variables of `encoder`."""
    smaller_encoder = RunEncoder(Game.of(encoder.game.discs - 1))
    renaming = {
        smaller_encoder.get_peg_variable(*indices): encoder.get_peg_variable(*indices)
        for indices in product((0, 1), smaller_encoder.discs, _COLUMNS)
    }
    return _iter_renamed_clauses(smaller_encoder.encode_transitions(1), renaming)


def _iter_symmetry_clauses(encoder: RunEncoder, step: Formula) -> Iterator[Clause]:
    """Yield the clauses of `step` under two swaps of pegs, which generate every permutation."""
    get_variable = encoder.get_peg_variable
    for permutation in ((1, 0, 2, 3), (0, 2, 1, 3)):
        renaming = {
            get_variable(time, disc, column): get_variable(time, disc, permutation[column])
            for time, disc, column in product((0, 1), encoder.discs, _COLUMNS)
        }
        yield from _iter_renamed_clauses(step, renaming)


def _iter_renamed_clauses(formula: Formula, renaming: dict[int, int]) -> Iterator[Clause]:
    for clause in formula.clauses:
        yield [renaming[literal] if literal > 0 else -renaming[-literal] for literal in clause]


def _prove_tower_lemmas(
    encoder: RunEncoder, step: Formula, check_implications: ImplicationChecker
) -> list[_TowerLemma]:
    """Return every tower lemma that `step` implies."""
    *smaller_discs, largest_disc = encoder.discs
    get_variable, lemmas = encoder.get_peg_variable, []
    for (source, target), time, tower_peg in product(permutations(PEGS, 2), (0, 1), PEGS):
        guard = -get_variable(0, largest_disc, source), -get_variable(1, largest_disc, target)
        clauses = [(*guard, get_variable(time, disc, tower_peg)) for disc in smaller_discs]
        if all(check_implications(step, clauses)):
            lemmas.append(_TowerLemma(source, target, time, tower_peg))
    return lemmas


def _encode_abstract_runs(
    lemmas: list[_TowerLemma], smaller_bound: int, step_count: int
) -> Formula:
    formula = Formula()
    # By peg and time: the largest disc is on the peg; the smaller discs form a tower on the peg.
    largest_on = [formula.allocate_variables(step_count + 1) for _ in PEGS]
    tower_on = [formula.allocate_variables(step_count + 1) for _ in PEGS]
    clauses = formula.clauses
    clauses += zip(*largest_on, strict=True)
    for source, target, time, tower_peg in lemmas:
        steps = zip(
            largest_on[source], largest_on[target][1:], tower_on[tower_peg][time:], strict=False
        )
        clauses += [(-before, -after, is_tower) for before, after, is_tower in steps]
    # The smaller discs start as a tower on the first peg and end as one on the last. So they form
    # no other tower in the first or the last `smaller_bound` states.
    for peg in PEGS[1:]:
        clauses += [(-is_tower,) for is_tower in tower_on[peg][:smaller_bound]]
    for peg in PEGS[:-1]:
        clauses += [(-is_tower,) for is_tower in tower_on[peg][::-1][:smaller_bound]]
    clauses += [(-largest_on[peg][0],) for peg in PEGS[1:]]
    clauses += [(-largest_on[peg][-1],) for peg in PEGS[:-1]]
    return formula


def make_implication_checker(engine: Engine, deadline: Deadline) -> ImplicationChecker:
    """Return a function that decides implications with the solver of `engine`."""

    def check_with_sat(formula: Formula, clauses: Iterable[Clause]) -> Iterator[bool]:
        with SatSolver(formula, "minisat22", deadline) as solver:
            yield from (not solver.solve([-literal for literal in clause]) for clause in clauses)

    def check_with_z3(formula: Formula, clauses: Iterable[Clause]) -> Iterator[bool]:
        commands = [f"(declare-const v{index + 1} Bool)" for index in range(formula.variables)]
        commands += [f"(assert {_format_clause(clause)})" for clause in formula.clauses]
        solver = smt.create_text_solver("".join(commands), deadline)
        for clause in clauses:
            solver.push()
            solver.from_string(f"(assert (not {_format_clause(clause)}))")
            yield not smt.is_satisfiable(solver, deadline)
            solver.pop()

    return check_with_z3 if engine == "smt" else check_with_sat


def _format_clause(clause: Clause) -> str:
    terms = [f"v{literal}" if literal > 0 else f"(not v{-literal})" for literal in clause]
    return f"(or false {' '.join(terms)})"
