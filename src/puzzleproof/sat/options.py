"""The named options that select an encoding and a solver."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
lazy import shlex

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice

if TYPE_CHECKING:
    # A lazy import would be resolved when the dataclass is created.
    from puzzleproof.sat.custom import CustomEncoder

CONNECTIVITIES = ("cuts", "ranks", "elimination")
PATTERN_CARDINALITIES = ("auto", "patterns")
"""The values of `Encoding.cardinality` that use lemmas and binomial clauses for small counts."""
PYSAT_CARDINALITIES = ("seqcounter", "sortnetwrk", "cardnetwrk", "mtotalizer", "kmtotalizer")
CARDINALITIES = (*PATTERN_CARDINALITIES, "native", "totalizer", *PYSAT_CARDINALITIES)
SLACKS = ("auto", "on", "off")
CARDINALITY_SOLVERS = ("minicard", "gluecard4")
SOLVERS = (*CARDINALITY_SOLVERS, "minisat22", "glucose4", "cadical153", "cadical195", "cadical300")
EXTERNAL_SOLVER_PREFIX = "exec:"

_UNSAFE_SOLVER_REASONS = frozendict(
    kissat404="it crashes when asked to solve twice",
    maplechrono="it can hang once a solution is blocked",
)


def parse_solver_command(solver: str | None) -> list[str]:
    """Split the command of an external `solver` as a shell would. Any other solver gives `[]`.

    >>> parse_solver_command("exec:'my solver' -q"), parse_solver_command("minicard")
    (['my solver', '-q'], [])
    """
    if not solver or not solver.startswith(EXTERNAL_SOLVER_PREFIX):
        return []
    try:
        command = shlex.split(solver.removeprefix(EXTERNAL_SOLVER_PREFIX))
    except ValueError:
        raise InputError(f"the solver {solver} has an unclosed quotation") from None
    if not command:
        raise InputError(f"the solver {solver!r} has no command; use exec:COMMAND")
    return command


@dataclass(frozen=True)
class Encoding:
    """The options of an encoding, which docs/experiments.md describes.

    If `solver` is None, each problem uses its default solver.
    """

    connectivity: str = "cuts"
    cardinality: str = "auto"
    slack: str = "auto"
    solver: str | None = None
    encoder: CustomEncoder | None = None

    def __post_init__(self) -> None:
        check_choice("connectivity", self.connectivity, CONNECTIVITIES)
        check_choice("cardinality", self.cardinality, CARDINALITIES)
        check_choice("slack", self.slack, SLACKS)
        if self.solver in _UNSAFE_SOLVER_REASONS:
            reason = _UNSAFE_SOLVER_REASONS[self.solver]
            raise InputError(f"the solver {self.solver} is unsafe: {reason}")
        if self.solver and not self.has_external_solver:
            check_choice("solver", self.solver, SOLVERS)
        if self.cardinality == "native" and not self.has_cardinality_solver:
            raise InputError(
                f"native cardinality needs {' or '.join(CARDINALITY_SOLVERS)}, "
                f"but the solver is {self.solver}"
            )

    @property
    def has_external_solver(self) -> bool:
        """Whether the solver is `exec:COMMAND`."""
        return bool(parse_solver_command(self.solver))

    @property
    def is_builtin(self) -> bool:
        """Whether the encoding runs no user code. Only then may a verdict depend on it."""
        return not self.has_external_solver and self.encoder is None

    @property
    def has_cardinality_solver(self) -> bool:
        """Whether the solver accepts native at-most constraints."""
        return self.solver is None or self.solver in CARDINALITY_SOLVERS

    @property
    def has_native_cardinality(self) -> bool:
        """Whether counts that need many clauses become native at-most constraints."""
        return self.cardinality in ("auto", "native") and self.has_cardinality_solver

    def __str__(self) -> str:
        """Return the solver, followed by each option that differs from its default."""
        default_slacks = ("auto", "on") if self.has_external_solver else ("auto",)
        labels = [self.solver or "default"]
        if self.connectivity != "cuts":
            labels.append(self.connectivity)
        if self.cardinality != "auto":
            labels.append(self.cardinality)
        if self.slack not in default_slacks:
            labels.append(f"slack {self.slack}")
        if self.encoder:
            labels.append(f"own {self.encoder.name}")
        return " + ".join(labels)


DEFAULT_ENCODING = Encoding()
