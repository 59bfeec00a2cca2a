"""Check an optimum on three pegs by a potential h, which is the output of an untrusted circuit.

Lower bound: suppose that h is 0 at the goal and no move lowers it by more than 1. A plan must take
h from h(start) to 0, so it has at least h(start) moves.

Upper bound: suppose that some move lowers h in every state, other than the goal, in which h is at
most h(start). Follow such moves from the start. Since h is a non-negative integer, there are at
most h(start) of them, and they can stop only at the goal.

For each bound, a refutation shows that no state violates its condition. The variables are facts
about one arbitrary state. Each disc has seven, in these columns:

    0 to 2   the disc is on A, on B, on C
    3 to 5   it and all smaller discs are on A, on B, on C
    6        it and all smaller discs are where the goal has them

The later variables are the certificate's comparisons, such as `9AB - 9 <= -1`. There 9 is the value
of gate 9 in the state. 9AB is its value after the move from A to B, or in the same state if the
discs allow no such move.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from math import prod
from typing import NamedTuple

from puzzleproof.certificates.evidence import Sections, read_named_refutations
from puzzleproof.certificates.lrat import Clause, replay_refutation
from puzzleproof.certificates.validation import require_sections
from puzzleproof.core.errors import CertificateError
from puzzleproof.core.text import format_value
from puzzleproof.hanoi.checker.circuit import NUMBER_PATTERN, Gate, evaluate_circuit, read_gates
from puzzleproof.hanoi.game import Game, State, format_pegs, get_third_peg

type GateValue = tuple[int, str]
"""A gate's number, and the move after which the gate is read, or "" for the state itself."""

_ZERO: GateValue = (0, "")
_PEGS_BY_MOVE = frozendict({format_pegs(pegs): pegs for pegs in permutations(range(3), 2)})
_GATE_VALUE = f"({NUMBER_PATTERN})({'|'.join(_PEGS_BY_MOVE)}|)"
_COMPARISON = re.compile(f"{_GATE_VALUE} - {_GATE_VALUE} <= (-?{NUMBER_PATTERN})")
_VARIABLES_PER_DISC = 7
_FIRST_PATTERN_COLUMN = 3
# A premise that exceeds these limits is rejected, so that no premise takes long to check.
_MAX_LITERALS, _MAX_CASES = 32, 256


class DifferenceBound(NamedTuple):
    """The fact that `left - right <= upper_bound`."""

    left: GateValue
    right: GateValue
    upper_bound: int


class DiscFact(NamedTuple):
    """The fact that the variable of `disc` in `column` has the value `is_true`."""

    disc: int
    column: int
    is_true: bool


type Fact = DifferenceBound | DiscFact


def check_potential(game: Game, sections: Sections) -> int | None:
    """Return the optimum that `sections` prove, or None if they prove the goal unreachable."""
    if game.pegs != 3:
        raise CertificateError(f"a potential covers three pegs only, not {game.pegs}")
    gates = read_gates(sections.get("gates", []), game.discs)
    if evaluate_circuit(gates, game.goal) != 0:
        raise CertificateError("its potential is not 0 at the goal")
    start_potential, output_gate = evaluate_circuit(gates, game.start), len(gates)
    # A shortest plan repeats no state, so it has fewer moves than there are states. A lower bound
    # of at least that number therefore shows that no plan exists, and needs no upper bound.
    is_reachable = start_potential < 3**game.discs
    potential = (output_gate, "")
    next_potentials = [
        (output_gate, move) for move, pegs in _PEGS_BY_MOVE.items() if game.is_move_allowed(*pegs)
    ]
    # For each bound, the sets of facts that cannot all hold in a state that violates its condition.
    excluded_facts: dict[str, list[set[Fact]]] = {
        # Some move lowers h by more than 1.
        "lower": [{DifferenceBound(potential, after, 1) for after in next_potentials}]
    }
    if is_reachable:
        goal_column = _FIRST_PATTERN_COLUMN + _get_patterns(game).index(game.goal)
        excluded_facts["upper"] = [
            {DiscFact(game.discs - 1, goal_column, True)},  # The state is not the goal.
            {DifferenceBound(_ZERO, potential, -start_potential - 1)},  # h is at most h(start).
        ]
        # No move lowers h.
        excluded_facts["upper"] += [
            {DifferenceBound(after, potential, -1)} for after in next_potentials
        ]
    proof_sections = [f"{name} {part}" for name in excluded_facts for part in ("premises", "steps")]
    require_sections(sections, ["gates", "comparisons", *proof_sections])
    comparisons = [_read_comparison(line, output_gate) for line in sections["comparisons"]]
    for name, refutation in read_named_refutations(sections).items():
        checker = StatePremiseChecker(game, gates, comparisons, excluded_facts[name])
        try:
            replay_refutation(refutation, checker.is_justified)
        except CertificateError as error:
            raise CertificateError(f"in the proof of the {name} bound, {error}") from None
    return start_potential if is_reachable else None


def _get_patterns(game: Game) -> list[State]:
    """Return the states that columns 3 to 6 compare with: the tower on each peg, and the goal."""
    return [*((peg,) * game.discs for peg in range(3)), game.goal]


def _read_comparison(line: str, last_gate: int) -> DifferenceBound:
    match = _COMPARISON.fullmatch(line)
    if not match or max(int(match[1]), int(match[3])) > last_gate:
        raise CertificateError(f"{format_value(line)} is not a comparison of two gates")
    return DifferenceBound((int(match[1]), match[2]), (int(match[3]), match[4]), int(match[5]))


class StatePremiseChecker:
    """Accepts only clauses that hold in every state that satisfies no set in `excluded_facts`."""

    def __init__(
        self,
        game: Game,
        gates: dict[int, Gate],
        comparisons: list[DifferenceBound],
        excluded_facts: list[set[Fact]],
    ) -> None:
        self._gates, self._comparisons, self._excluded_facts = gates, comparisons, excluded_facts
        self._disc_variable_count = _VARIABLES_PER_DISC * game.discs
        self._patterns = _get_patterns(game)
        self._get_disc_cases = cache(self._list_disc_cases)

    def is_justified(self, clause: Clause) -> bool:
        """Return whether the facts that would falsify `clause` are excluded or contradictory.

        To find a contradiction, take the largest disc that those facts mention. Every state falls
        into one of that disc's cases. In each case that the facts allow, the peg of the disc is
        known before and after each move, so the definitions of its gates apply. The facts are
        contradictory if, in every such case, no integers satisfy both these definitions and the
        comparisons. All other gates are left unconstrained, and the facts that the cases do not
        cover are ignored. Both only admit more solutions, so neither can cause a contradiction.
        """
        if not 0 < len(clause) <= _MAX_LITERALS:
            return False
        if max(map(abs, clause)) > self._disc_variable_count + len(self._comparisons):
            return False
        facts = {self._negate_literal(literal) for literal in clause}
        if any(excluded <= facts for excluded in self._excluded_facts):
            return True
        bounds = [fact for fact in facts if isinstance(fact, DifferenceBound)]
        disc_facts = [fact for fact in facts if isinstance(fact, DiscFact)]
        if not disc_facts:
            return not _is_satisfiable(bounds)
        disc = max(disc_facts).disc
        compared_values = {value for bound in bounds for value in (bound.left, bound.right)}
        expanded_values = [
            (gate, move)
            for gate, move in compared_values
            if gate and self._gates[gate].disc == disc
        ]
        peg_choices = {
            tuple(peg_after_move[move] for _, move in expanded_values)
            for false_facts, peg_after_move in self._get_disc_cases(disc)
            if false_facts.isdisjoint(disc_facts)
        }
        return not any(
            self._can_satisfy(bounds, dict(zip(expanded_values, pegs, strict=True)))
            for pegs in peg_choices
        )

    def _negate_literal(self, literal: int) -> Fact:
        """Return the fact that holds when `literal` is false."""
        index = abs(literal) - 1
        if index < self._disc_variable_count:
            return DiscFact(*divmod(index, _VARIABLES_PER_DISC), literal < 0)
        left, right, upper_bound = bound = self._comparisons[index - self._disc_variable_count]
        # For integers, `left - right > c` is equivalent to `right - left <= -c - 1`.
        return bound if literal < 0 else DifferenceBound(right, left, -upper_bound - 1)

    def _list_disc_cases(self, disc: int) -> list[tuple[set[DiscFact], dict[str, int]]]:
        """Return a case for each peg of `disc` and each set of patterns that smaller discs match.

        A case holds the facts that are false in it, and the peg of `disc` after each move.
        """
        cases = []
        for peg, smaller_matches in product(range(3), set(self._iter_smaller_matches(disc))):
            columns = [peg == column for column in range(3)]
            columns += [
                is_match and pattern[disc] == peg
                for is_match, pattern in zip(smaller_matches, self._patterns, strict=True)
            ]
            false_facts = {
                DiscFact(disc, column, not is_true) for column, is_true in enumerate(columns)
            }
            false_facts |= {
                DiscFact(disc - 1, column, not is_true)
                for column, is_true in enumerate(smaller_matches, _FIRST_PATTERN_COLUMN)
            }
            peg_after_move = {"": peg}
            for move, (source, target) in _PEGS_BY_MOVE.items():
                # A disc can move exactly when every smaller disc is on the third peg.
                is_moved = peg == source and smaller_matches[get_third_peg(source, target)]
                peg_after_move[move] = target if is_moved else peg
            cases.append((false_facts, peg_after_move))
        return cases

    def _iter_smaller_matches(self, disc: int) -> Iterator[tuple[bool, ...]]:
        """Yield each combination of patterns that the discs smaller than `disc` may match.

        If they match one pattern, it fixes their pegs, and so which other patterns they match.
        Otherwise they match none, which needs at least one smaller disc.
        """
        for pattern in self._patterns:
            yield tuple(other[:disc] == pattern[:disc] for other in self._patterns)
        if disc:
            yield (False,) * len(self._patterns)

    def _can_satisfy(
        self, bounds: list[DifferenceBound], peg_by_value: dict[GateValue, int]
    ) -> bool:
        """Return whether `bounds` may hold if each value in `peg_by_value` has its definition.

        A value is the minimum of its gate's terms for that peg. So it is at most every term, and
        at least one of them, and each choice of that term is tried. With too many choices the
        answer is True, which rejects the premise.
        """
        upper_bounds, lower_bound_choices = [], []
        for value, peg in peg_by_value.items():
            gate, move = value
            terms = [
                ((input_gate, move) if input_gate else _ZERO, constant)
                for input_gate, constant in self._gates[gate].terms_by_peg[peg]
            ]
            upper_bounds += [
                DifferenceBound(value, operand, constant) for operand, constant in terms
            ]
            lower_bound_choices.append(
                [DifferenceBound(operand, value, -constant) for operand, constant in terms]
            )
        return prod(map(len, lower_bound_choices)) > _MAX_CASES or any(
            _is_satisfiable([*bounds, *upper_bounds, *lower_bounds])
            for lower_bounds in product(*lower_bound_choices)
        )


def _is_satisfiable(bounds: list[DifferenceBound]) -> bool:
    """Return whether some integers satisfy all `bounds`, by the Bellman-Ford algorithm.

    If a round changes no value, the values are a solution. If they still change after one round
    for each value, some cycle of bounds sums to `0 <= c` with c negative, so there is none.
    """
    values = {value: 0 for left, right, _ in bounds for value in (left, right)}
    for _ in range(len(values) + 1):
        has_converged = True
        for left, right, upper_bound in bounds:
            if values[left] > values[right] + upper_bound:
                values[left], has_converged = values[right] + upper_bound, False
        if has_converged:
            return True
    return False
