"""A certificate's circuit, which maps each state on three pegs to a non-negative integer.

Gate 0 has the value 0. Every later gate reads the peg of one disc. For each peg it lists terms,
each the sum of an earlier gate and a constant. Its value is the minimum of the terms for the peg
that the disc is on. The last gate is the output.

>>> gates = read_gates(["1 | 0+1 | 0+1 | 0+0", "2 | 1+5 0+2 | 1+7 | 1+0"], disc_count=2)
>>> [evaluate_circuit(gates, state) for state in [(0, 0), (0, 1), (2, 2)]]
[2, 8, 0]
"""

import re
from typing import NamedTuple

from puzzleproof.core.errors import CertificateError
from puzzleproof.hanoi.game import State

NUMBER_PATTERN = "[0-9]{1,1000}"

_GATE = re.compile(rf"{NUMBER_PATTERN}( \|( {NUMBER_PATTERN}\+{NUMBER_PATTERN})+){{3}}")


class Gate(NamedTuple):
    """Each term in `terms_by_peg[peg]` is the number of an earlier gate and a constant."""

    disc: int
    terms_by_peg: list[list[tuple[int, int]]]


def read_gates(lines: list[str], disc_count: int) -> dict[int, Gate]:
    """Return the gates by number, from 1, or raise `CertificateError`.

    Every gate has one non-negative value in every state, because it has a term for each peg, its
    constants have no sign, and it reads only earlier gates.
    """
    gates = {}
    for number, line in enumerate(lines, 1):
        if not _GATE.fullmatch(line):
            raise CertificateError(f"gate {number} is malformed")
        disc, *fields = line.split(" | ")
        split_fields = ([term.split("+") for term in field.split()] for field in fields)
        terms_by_peg = [
            [(int(gate), int(constant)) for gate, constant in terms] for terms in split_fields
        ]
        if not 1 <= int(disc) <= disc_count:
            raise CertificateError(
                f"gate {number} reads a disc that the game does not have; it has {disc_count}"
            )
        if any(gate >= number for terms in terms_by_peg for gate, _ in terms):
            raise CertificateError(f"gate {number} depends on itself or on a later gate")
        gates[number] = Gate(int(disc) - 1, terms_by_peg)
    if not gates:
        raise CertificateError("its circuit has no gate")
    return gates


def evaluate_circuit(gates: dict[int, Gate], state: State) -> int:
    """Return the value of the last gate in `state`."""
    values = [0]
    for disc, terms_by_peg in gates.values():
        values.append(min(values[gate] + constant for gate, constant in terms_by_peg[state[disc]]))
    return values[-1]
