"""A Hanoi game together with a claim about it."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, check_choice
from puzzleproof.core.text import format_integer, format_list, pluralize
from puzzleproof.hanoi.game import Game, Move, to_move

HanoiMethod = Literal["auto", "bmc", "ladder", "induction", "potential"]
HANOI_METHODS: tuple[HanoiMethod, ...] = get_args(HanoiMethod)


@dataclass(frozen=True)
class HanoiInstance(Instance):
    """A claim about `game`. With no `claim` and no `plan`, the optimum is found and proved.

    `unreachable` claims instead that no plan exists.
    """

    kind: ClassVar[str] = "hanoi"
    game: Game
    claim: int | None = None
    plan: tuple[Move, ...] | None = None
    method: HanoiMethod = "auto"
    only_plan: bool = False
    unreachable: bool = False

    def __post_init__(self) -> None:
        check_choice("method", self.method, HANOI_METHODS)
        if self.plan is not None:
            object.__setattr__(self, "plan", tuple(map(to_move, self.plan)))
        if self.claim is not None and self.claim < 0:
            claim = format_integer(self.claim)
            raise InputError(f"a number of moves cannot be negative, and the claim is {claim}")
        if self.unreachable and (self.only_plan or (self.claim, self.plan) != (None, None)):
            raise InputError("a goal that cannot be reached has no optimum and no plan to claim")

    @property
    def claim_text(self) -> str:
        """The game and every claim about it, as text."""
        claims = []
        if self.unreachable:
            claims.append("the goal cannot be reached")
        if self.claim is not None:
            claims.append(f"{pluralize(self.claim, 'move')} is optimal")
        if self.plan is not None:
            claims.append("the given plan is optimal")
        if self.only_plan:
            claims.append("only one plan is optimal")
        claim = format_list(claims) or "the goal can be reached, and the optimum is as stated"
        return f"{self.game.describe()}: {claim}"


def make_default_instance(model: object) -> HanoiInstance | None:
    """Return the default claim about `model` if it is a `Game`, and otherwise None."""
    return HanoiInstance(model) if isinstance(model, Game) else None
