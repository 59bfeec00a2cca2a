"""Read the options that select an encoding, a solver and custom encoders."""

from argparse import Namespace
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value
from puzzleproof.sat.options import CARDINALITIES, CONNECTIVITIES, SLACKS, SOLVERS
lazy from puzzleproof.pencil.plugins import load_plugin
lazy from puzzleproof.sat.custom import CustomEncoder, find_custom_encoders

ENCODING_CHOICES = frozendict(
    connectivity=CONNECTIVITIES, cardinality=CARDINALITIES, slack=SLACKS, solver=SOLVERS
)


def get_encoding_options(arguments: Namespace) -> dict[str, Any]:
    """Return the options of `ENCODING_CHOICES` that are set in `arguments`."""
    return {name: value for name in ENCODING_CHOICES if (value := getattr(arguments, name, None))}


def load_selected_encoders(arguments: Namespace) -> list[CustomEncoder]:
    """Return the plugins' encoders that `--encoder` names: all by default, and none for `none`."""
    encoders = [*find_custom_encoders(load_plugin(plugin)) for plugin in arguments.plugin]
    available_names = list(dict.fromkeys(encoder.name.lower() for encoder in encoders))
    selected_names = arguments.encoder or available_names
    for name in selected_names:
        if name not in (*available_names, "none"):
            hint = "--plugin loads encoders"
            if available_names:
                hint = f"the plugins have {format_list(available_names)}"
            raise InputError(f"there is no encoder {format_value(name)}; {hint}")
    return [
        encoder for encoder in dict.fromkeys(encoders) if encoder.name.lower() in selected_names
    ]
