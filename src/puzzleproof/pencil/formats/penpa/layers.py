"""Read the objects that a Penpa+ layer displays, and check their custom colours."""

import json
from collections.abc import Iterable
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value

type Layer = dict[str, Any]
"""For each object type, a dictionary by point index or a list of paths."""

# These number styles draw a disc, which is visible even if the text is empty.
_DISC_NUMBER_STYLES = (5, 6, 7, 11)
_HISTORY_KEYS = ("command_redo", "command_undo", "command_replay")
_LEGACY_LINE_TYPES = frozendict(freeline="line", freelineE="lineE")
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
# By object type and style. Penpa+ can store an object's default colour as a custom colour.
_DEFAULT_COLOURS = frozendict(
    surface={
        1: (68, 68, 68),
        2: (179, 255, 179),
        3: (204, 204, 204),
        4: _BLACK,
        8: (153, 153, 153),
    },
    lineE={2: _BLACK, 21: _BLACK},
    symbol={1: _WHITE, 2: _BLACK, 8: _WHITE},
)


def read_layer(text: str) -> Layer:
    """Parse a layer, omitting its undo history, its erased objects and its empty types."""
    layer: Layer = {}
    for object_type, objects in json.loads(text).items():
        if object_type in _HISTORY_KEYS or not objects:
            continue
        if isinstance(objects, list):
            layer[object_type] = [path for path in objects if path]
        else:
            layer[object_type] = {
                key: entry for key, entry in objects.items() if not _is_erased(object_type, entry)
            }
    _merge_legacy_lines(layer)
    return {object_type: objects for object_type, objects in layer.items() if objects}


def _merge_legacy_lines(layer: Layer) -> None:
    """Move the lines of each legacy type in `layer` to its current type, which has priority."""
    for legacy_type, object_type in _LEGACY_LINE_TYPES.items():
        layer[object_type] = layer.pop(legacy_type, {}) | layer.get(object_type, {})


def _is_erased(object_type: str, entry: Any) -> bool:
    """Return whether `entry` is a leftover of an erased object, which displays nothing."""
    if not entry:
        return True
    if object_type in ("number", "numberS"):
        return _is_empty(entry[0]) and entry[1] not in _DISC_NUMBER_STYLES
    return object_type == "symbol" and entry[1].startswith("arrow_") and _is_empty(entry[0])


def _is_empty(value: Any) -> bool:
    """Return whether `value` is an empty string, or a list of flags of which none is set."""
    return value == "" or (isinstance(value, list) and not any(value))


def get_number_text(value: Any) -> str:
    """Return a number's text. The candidates submode stores one flag for each digit."""
    if isinstance(value, list):
        return " ".join(str(digit) for digit, flag in enumerate(value, 1) if flag)
    return str(value).strip()


def check_custom_colours(layer: Layer, text: str, object_types: Iterable[str]) -> None:
    """Refuse an object of `layer` to which the colour layer in `text` gives another colour."""
    colours = json.loads(text or "{}")
    _merge_legacy_lines(colours)
    for object_type in object_types:
        for key, entry in layer.get(object_type, {}).items():
            colour = colours.get(object_type, {}).get(key)
            if _is_empty(colour or ""):
                continue
            if str(colour).replace(" ", "").lower() not in _format_default_colour(
                object_type, entry
            ):
                raise InputError(
                    f"a {format_value(object_type)} object has the custom colour "
                    f"{format_value(colour)}, which may change its meaning"
                )


def _format_default_colour(object_type: str, entry: Any) -> tuple[str, ...]:
    """Return the CSS notations of the default colour of a layer's `entry`."""
    style = entry[0] if object_type == "symbol" else entry
    if isinstance(style, list) or style not in _DEFAULT_COLOURS[object_type]:
        return ()
    red, green, blue = channels = _DEFAULT_COLOURS[object_type][style]
    return (
        f"#{bytes(channels).hex()}",
        f"rgb({red},{green},{blue})",
        f"rgba({red},{green},{blue},1)",
    )
