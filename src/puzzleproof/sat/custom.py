"""User-defined encoders. Only experiments and exports use them, so no verdict depends on one."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, get_args

from puzzleproof.constraints.types import Constraint
from puzzleproof.core.errors import InputError
from puzzleproof.sat import totalizer
from puzzleproof.sat.formula import Formula


@dataclass(frozen=True)
class CustomEncoder:
    """`function(formula, constraint)` adds one constraint of `constraint_type` to a formula.

    If `constraint_type` is None, `function(puzzle)` returns the whole formula.
    """

    name: str
    function: Callable[..., Any]
    constraint_type: type | None = None

    def __call__(self, *arguments: Any) -> Any:
        """Call the user's function."""
        return self.function(*arguments)


def replaces(kind: type, name: str = "") -> Callable[[Callable[..., Any]], CustomEncoder]:
    """Return a decorator that makes `function(formula, constraint)` the encoder of `kind`.

    `kind` is `Clauses`, `Count`, `Table` or `Connected`. `name` defaults to the function's name.
    """
    if kind not in get_args(Constraint):
        raise InputError(
            f"kind is {kind!r}, but an encoder replaces one of Clauses, Count, Table and Connected"
        )
    return lambda function: CustomEncoder(name or function.__name__, function, kind)


def find_custom_encoders(module: ModuleType) -> list[CustomEncoder]:
    """Return the encoders that the plugin `module` defines or imports."""
    return [value for value in vars(module).values() if isinstance(value, CustomEncoder)]


def convert_bounds_to_clauses(formula: Formula, start_index: int = 0) -> None:
    """Replace `formula.at_most[start_index:]` with totalizers.

    This is for a solver or a file format that accepts only clauses.
    """
    for literals, upper_bound in formula.at_most[start_index:]:
        leaves = [(0, column, (literal,)) for column, literal in enumerate(literals)]
        totalizer.encode_bounds(formula, leaves, 0, upper_bound)
    del formula.at_most[start_index:]
