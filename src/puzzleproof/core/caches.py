"""Memoization that is bounded by the total size of its entries, for values that grow with a board.

`functools.lru_cache` bounds the number of entries, which suits only entries of a bounded size.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

MAX_CACHE_SIZE = 32_768
"""The capacity of each cache. The unit is one cell, node or clause: at most a few hundred bytes."""


def cache_by_size[Value](
    get_size: Callable[..., int],
) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """Memoize a function. `get_size` takes the same arguments and returns the entry's size.

    The size must cover the arguments too, since the cache keeps them alive. A miss that would
    exceed `MAX_CACHE_SIZE` clears the cache first, so the newest entry is always kept, whatever
    its size. A hit is a plain `functools.cache` lookup.

    >>> get_zeros = cache_by_size(lambda length: length)(lambda length: [0] * length)
    >>> get_zeros(10**5) is get_zeros(10**5)
    True
    """

    def decorate(function: Callable[..., Value]) -> Callable[..., Value]:
        total_size = 0

        @cache
        @wraps(function, updated=())
        def get_cached(*arguments: Any) -> Value:
            nonlocal total_size
            size = get_size(*arguments)
            if total_size + size > MAX_CACHE_SIZE:
                get_cached.cache_clear()
                total_size = 0
            total_size += size
            return function(*arguments)

        return get_cached

    return decorate
