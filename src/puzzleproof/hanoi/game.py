"""The Tower of Hanoi: states, legal moves, and the replay of a plan.

A state gives each disc's peg, smallest disc first. Pegs count from 0 and print as letters. Discs
index a state from 0, and count from 1 in a `Move`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from string import ascii_uppercase
from typing import Literal, NamedTuple, Self, get_args

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_integer, format_list, format_value, pluralize

MAX_DISCS = 10_000
PEG_LETTERS = ascii_uppercase
MAX_PEGS = len(PEG_LETTERS)

type State = tuple[int, ...]
MoveRule = Literal["classic", "cyclic", "adjacent"]
MOVE_RULES: tuple[MoveRule, ...] = get_args(MoveRule)


class Move(NamedTuple):
    """One move. Discs count from 1, which is the smallest, and pegs are letters."""

    disc: int
    source: str
    target: str

    @classmethod
    def from_indices(cls, disc: int, source: int, target: int) -> Self:
        """Return the move for `disc`, `source` and `target`, which are all indices from 0."""
        return cls(disc + 1, PEG_LETTERS[source], PEG_LETTERS[target])


def to_move(value: object) -> Move:
    """Convert a `Move`, or a tuple or list with the same three fields, to a `Move`."""
    match value:
        case Move():
            return value
        case (int() as disc, str() as source, str() as target):
            return Move(disc, source, target)
    raise InputError(
        f"a move must be (disc, source, target), as in (1, 'A', 'C'), not {format_value(value)}"
    )


def get_third_peg(peg: int, other_peg: int) -> int:
    """Return the one of three pegs that is neither `peg` nor `other_peg`."""
    return 3 - peg - other_peg


def format_pegs(state: State) -> str:
    """Return the letter of each peg in `state`, smallest disc first."""
    return "".join(PEG_LETTERS[peg] for peg in state)


def _check_size(discs: int, pegs: int) -> None:
    if not 0 <= discs <= MAX_DISCS:
        raise InputError(
            f"the number of discs must be from 0 to {MAX_DISCS:,}, not {format_integer(discs)}"
        )
    if not 3 <= pegs <= MAX_PEGS:
        raise InputError(
            f"the number of pegs must be from 3 to {MAX_PEGS}, not {format_integer(pegs)}"
        )


def _is_move_allowed(rule: str, pegs: int, source: int, target: int) -> bool:
    if rule == "classic":
        return target != source
    if rule == "cyclic":
        return target == (source + 1) % pegs
    if rule == "adjacent":
        return abs(target - source) == 1
    return format_pegs((source, target)) in rule


def _normalize_rule(moves: str, pegs: int) -> str:
    """Return the canonical form of the allowed `moves`, so that equal games compare equal."""
    tokens = re.findall(r"[^\s,;]+", re.sub(r"\s*(->|>|\u2192)\s*", "", moves.upper()))
    pegs_by_move = {format_pegs(pair): pair for pair in permutations(range(pegs), 2)}
    for token in tokens or [""]:
        if token not in pegs_by_move:
            raise InputError(
                f"{format_value(token)} is not a move; give two different pegs from A to "
                f"{PEG_LETTERS[pegs - 1]} for each direction, as in AB,BA,BC"
            )
    for rule in MOVE_RULES:
        rule_moves = {
            move for move, pair in pegs_by_move.items() if _is_move_allowed(rule, pegs, *pair)
        }
        if rule_moves == set(tokens):
            return rule
    return ",".join(sorted(set(tokens)))


@dataclass(frozen=True)
class Game:
    """A game, whose `rule` is a rule's name or the sorted allowed moves, such as `AB,BC,CB`."""

    start: State
    goal: State
    pegs: int = 3
    rule: str = "classic"

    def __post_init__(self) -> None:
        _check_size(self.discs, self.pegs)
        if self.rule not in MOVE_RULES:
            if not re.fullmatch("[A-Z]{2}(,[A-Z]{2})*", self.rule):
                raise InputError(
                    f"the rule {format_value(self.rule)} is not one of {format_list(MOVE_RULES)}"
                )
            object.__setattr__(self, "rule", _normalize_rule(self.rule, self.pegs))
        if len(self.goal) != self.discs or not {*self.start, *self.goal} <= {*range(self.pegs)}:
            raise InputError("start and goal must each put every disc on one of the pegs")

    @classmethod
    def of(
        cls,
        discs: int,
        pegs: int = 3,
        start: str | None = None,
        goal: str | None = None,
        rule: MoveRule | None = None,
        moves: str | None = None,
    ) -> Self:
        """Return a game from peg letters. By default a tower goes from the first peg to the last.

        >>> Game.of(3, moves="a->b, b->c, c->a").rule, Game.of(3, moves="CB AB").rule
        ('cyclic', 'AB,CB')
        """
        _check_size(discs, pegs)
        if rule is not None and moves is not None:
            raise InputError("give either a rule or a list of moves, not both")
        rule_text: str = "classic" if rule is None else rule
        if moves is not None:
            rule_text = _normalize_rule(moves, pegs)
        letters = PEG_LETTERS[:pegs]

        def parse_state(parameter: str, text: str | None, default_peg: int) -> State:
            if text is None:
                return (default_peg,) * discs
            text = "".join(text.upper().split())
            if unknown := sorted(set(text) - set(letters)):
                raise InputError(
                    f"the {parameter} has peg {unknown[0]!r}; the pegs are A to {letters[-1]}"
                )
            if len(text) != discs:
                raise InputError(
                    f"the {parameter} has {pluralize(len(text), 'letter')} for "
                    f"{pluralize(discs, 'disc')}; give each disc's peg, smallest first"
                )
            return tuple(map(letters.index, text))

        start_state = parse_state("start", start, 0)
        return cls(start_state, parse_state("goal", goal, pegs - 1), pegs, rule_text)

    @property
    def discs(self) -> int:
        """The number of discs."""
        return len(self.start)

    @property
    def is_three_peg_classic(self) -> bool:
        """Whether there are three pegs, and a move may go between any two."""
        return self.pegs == 3 and self.rule == "classic"

    @property
    def is_tower_transfer(self) -> bool:
        """Whether all the discs start on one peg and end on another."""
        return len(set(self.start)) == len(set(self.goal)) == 1 and self.start != self.goal

    def is_move_allowed(self, source: int, target: int) -> bool:
        """Return whether the rule lets a disc move from the peg `source` to the peg `target`."""
        return _is_move_allowed(self.rule, self.pegs, source, target)

    def describe(self) -> str:
        """Return the game as text, as in "3 discs from A to C on 3 pegs"."""

        def format_state(state: State) -> str:
            return format_pegs(state[:1] if len(set(state)) == 1 else state)

        route = ""
        if self.discs:
            route = f" from {format_state(self.start)} to {format_state(self.goal)}"
        moves = f"{self.rule} moves" if self.rule in MOVE_RULES else f"moves {self.rule}"
        rule = "" if self.rule == "classic" else f", {moves} only"
        return f"{pluralize(self.discs, 'disc')}{route} on {self.pegs} pegs{rule}"


class IllegalPlanError(InputError):
    """Raised for a plan that violates a rule or misses the goal."""


def replay(game: Game, plan: Iterable[tuple[int, str, str]]) -> Iterator[State]:
    """Yield the state after each move. Raise `IllegalPlanError` at the first violation.

    >>> list(replay(Game.of(2), [Move(2, "A", "C")]))
    Traceback (most recent call last):
    puzzleproof.hanoi.game.IllegalPlanError: move 1 (disc 2, A to C) is illegal: disc 1 is on top
    """
    state = list(game.start)
    for number, move in enumerate(map(to_move, plan), 1):
        if violation := _find_move_violation(game, state, move):
            description = f"disc {move.disc}, {move.source} to {move.target}"
            raise IllegalPlanError(f"move {number} ({description}) is illegal: {violation}")
        state[move.disc - 1] = PEG_LETTERS.index(move.target)
        yield tuple(state)
    if tuple(state) != game.goal:
        raise IllegalPlanError(
            f"the plan ends at {format_pegs(tuple(state))}, which is not the goal"
        )


def find_plan_violation(game: Game, plan: Iterable[Move]) -> str | None:
    """Return why `plan` does not solve `game`, or None if it does."""
    try:
        for _ in replay(game, plan):
            pass
    except IllegalPlanError as error:
        return str(error)
    return None


def _find_move_violation(game: Game, state: list[int], move: Move) -> str | None:
    letters = list(PEG_LETTERS[: game.pegs])
    if move.source not in letters or move.target not in letters:
        return f"the pegs are A to {letters[-1]}"
    source, target = letters.index(move.source), letters.index(move.target)
    if not 1 <= move.disc <= game.discs or state[move.disc - 1] != source:
        return f"that disc is not on {move.source}"
    if not game.is_move_allowed(source, target):
        if game.rule in MOVE_RULES:
            return f"the {game.rule} rule has no such move"
        return f"the moves are {game.rule}"
    smaller_disc_pegs = state[: move.disc - 1]
    if source in smaller_disc_pegs:
        return f"disc {smaller_disc_pegs.index(source) + 1} is on top"
    if target in smaller_disc_pegs:
        return f"it would cover the smaller disc {smaller_disc_pegs.index(target) + 1}"
    return None
