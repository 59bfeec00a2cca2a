"""A limit on the nesting of free-form values, which writers and `pickle` traverse recursively."""

from collections.abc import Mapping

from puzzleproof.core.errors import InputError

MAX_DEPTH = 100


def check_depth(value: object, description: str) -> None:
    """Raise `InputError` if `value` has more than `MAX_DEPTH` levels of lists and tables."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, list | tuple | Mapping)]
        if not containers:
            return
        level = [*(item.values() if isinstance(item, Mapping) else item) for item in containers]
    raise InputError(f"{description} is nested more than {MAX_DEPTH} levels deep")
