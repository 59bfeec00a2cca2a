"""Judge a submitted plan: replay it, and compare its length with the proved optimum."""

import json
from functools import lru_cache

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError, SelfCheckError, UndecidedError
from puzzleproof.core.results import make_result
from puzzleproof.core.text import format_integer, format_value, pluralize
from puzzleproof.core.violations import Violation
from puzzleproof.hanoi.formats.plan_reader import read_plan
from puzzleproof.hanoi.game import Game, Move, find_plan_violation
from puzzleproof.hanoi.instance import HanoiInstance
from puzzleproof.hanoi.render.result_svg import render_result_svg
from puzzleproof.hanoi.solving.optimum import prove_claim
from puzzleproof.solvers.settings import Settings


def read_submission(instance: HanoiInstance, answer: object) -> tuple[Move, ...]:
    """Return the plan in `answer`, which is text or a list of moves."""
    if not isinstance(answer, str | list | tuple) or str(answer).strip().isdecimal():
        raise InputError(f"the answer must be a plan of moves, not {format_value(answer)}")
    text = answer if isinstance(answer, str) else json.dumps(answer, default=str)
    return read_plan(text, instance.game).plan


def find_violations(
    instance: HanoiInstance, plan: tuple[Move, ...], timeout: float
) -> list[Violation]:
    """Return the first illegal move, or that `plan` misses the goal or is too long."""
    if message := find_plan_violation(instance.game, plan):
        return [Violation("legal-move" if message.startswith("move") else "goal", (), message)]
    optimum = _prove_optimum(instance.game, timeout)
    if optimum is None:
        raise UndecidedError(f"the plan is legal, and the optimum is undecided after {timeout:g} s")
    if len(plan) < optimum:
        raise SelfCheckError("the given plan is legal and shorter than the proved optimum")
    if len(plan) == optimum:
        return []
    lengths = f"it has {pluralize(len(plan), 'move')} and the optimum is {format_integer(optimum)}"
    return [Violation("optimal", (), f"the plan is legal, but {lengths}")]


def render_submission_svg(
    instance: HanoiInstance, plan: tuple[Move, ...], title: str
) -> str | None:
    """Return a picture of the submitted `plan`."""
    submitted_instance = HanoiInstance(instance.game, plan=plan, name=title)
    optimum = None
    if not find_plan_violation(instance.game, plan):
        optimum = _prove_optimum(instance.game, DEFAULT_TIMEOUT)
    result = make_result(submitted_instance, "refuted", "the plan as it was given", moves=optimum)
    return render_result_svg(submitted_instance, result, title or result.message)


@lru_cache(maxsize=64)  # A game often has many answers.
def _prove_optimum(game: Game, timeout: float) -> int | None:
    try:
        with (deadline := Deadline(timeout)).enforce_timeout():
            return prove_claim(HanoiInstance(game), Settings(timeout=timeout), deadline).moves
    except UndecidedError:
        return None
