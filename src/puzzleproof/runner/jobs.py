"""Describe the operation to apply to each item of a batch, independently of the executor."""

from collections.abc import Callable
from dataclasses import dataclass

from puzzleproof.core.errors import UndecidedError


class WorkerLostError(UndecidedError):
    """A worker exited before the timeout, which implies nothing about its item."""


@dataclass(frozen=True)
class Job[Item, Outcome]:
    """A picklable function to `run` on each item, within `timeout` seconds.

    `on_worker_lost` returns the outcome of an item whose worker did not return. With `isolated`,
    each item gets a new process, and outcomes are yielded in completion order.
    """

    run: Callable[[Item], Outcome]
    on_worker_lost: Callable[[Item, UndecidedError], Outcome]
    timeout: float
    isolated: bool = False
