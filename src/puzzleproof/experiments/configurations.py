"""The solver configurations that an experiment compares. The manual calls them contenders."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Literal

from puzzleproof.constraints.types import Connected, Count
from puzzleproof.core.errors import InputError
from puzzleproof.sat.custom import CustomEncoder
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.experiment import ExperimentDriver

type SolverConfiguration = Encoding | Literal["z3"]
type ConfigurationLike = SolverConfiguration | CustomEncoder | Callable[[Any], Formula]
"""An encoder by itself means that encoder with the default solver."""


def matrix(
    connectivity: Sequence[str] = ("cuts",),
    cardinality: Sequence[str] = ("auto",),
    slack: Sequence[str] = ("auto",),
    solver: Sequence[str | None] = (None,),
    encoder: Sequence[CustomEncoder] = (),
) -> list[SolverConfiguration]:
    """Return every combination of the options, with and without each `encoder`.

    The solver `z3` has only one encoding, so it appears once.

    >>> list(map(str, matrix(connectivity=["cuts", "ranks"], solver=["glucose4", "z3"])))
    ['glucose4', 'z3', 'glucose4 + ranks']
    """
    configurations: list[SolverConfiguration] = []
    for options in product(connectivity, cardinality, slack, solver, [None, *encoder]):
        _, _, _, solver_name, _ = options
        configurations.append("z3" if solver_name == "z3" else Encoding(*options))
    return list(dict.fromkeys(configurations))


def resolve_configurations(values: Iterable[ConfigurationLike]) -> list[SolverConfiguration]:
    """Return the distinct configurations in `values`.

    If any of them runs user code, the default encoding comes first, as a reference for its answers.
    """
    configurations = list(map(_to_configuration, values))
    encodings = [item for item in configurations if isinstance(item, Encoding)]
    encoders = {encoding.encoder for encoding in encodings if encoding.encoder}
    for name, count in Counter(encoder.name for encoder in encoders).items():
        if count > 1:
            raise InputError(f"{count} encoders have the same name, {name}")
    if not all(encoding.is_builtin for encoding in encodings):
        configurations.insert(0, DEFAULT_ENCODING)
    return list(dict.fromkeys(configurations))


def _to_configuration(value: ConfigurationLike) -> SolverConfiguration:
    if isinstance(value, CustomEncoder):
        return Encoding(encoder=value)
    if callable(value):
        return Encoding(encoder=CustomEncoder(getattr(value, "__name__", str(value)), value))
    if isinstance(value, Encoding) or value == "z3":
        return value
    return Encoding(solver=value)


def normalize_configuration(
    configuration: SolverConfiguration, driver: ExperimentDriver
) -> SolverConfiguration:
    """Return the canonical form of `configuration` for the problem of `driver`.

    Its solver is explicit, and each option that has no effect has its default value.
    """
    if not isinstance(configuration, Encoding):
        return configuration
    solver = configuration.solver or driver.default_solver
    encoder = configuration.encoder
    replaced_type = encoder.constraint_type if encoder else None
    if not driver.has_encodings or (encoder and not replaced_type):
        return Encoding(solver=solver, encoder=encoder)
    encoding = replace(configuration, solver=solver)
    if replaced_type is Connected:
        encoding = replace(encoding, connectivity="cuts")
    # For a solver without native cardinality, `auto` means `patterns`.
    is_same_as_auto = encoding.cardinality == "patterns" and not encoding.has_cardinality_solver
    if is_same_as_auto or replaced_type is Count:
        encoding = replace(encoding, cardinality="auto")
    # `auto` depends on the number of conflicts, which an external solver does not report.
    if encoding.has_external_solver and encoding.slack == "auto":
        encoding = replace(encoding, slack="on")
    return encoding
