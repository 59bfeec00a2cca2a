"""Read and write the keys of a Hanoi instance, for TOML, JSON and certificates."""

from puzzleproof.hanoi.game import MOVE_RULES, Game, format_pegs
from puzzleproof.hanoi.instance import HanoiInstance
from puzzleproof.io.instance_record import InstanceRecord, serialize_integer
lazy from puzzleproof.hanoi.formats.plan_reader import read_plan
lazy from puzzleproof.hanoi.formats.plan_text import write_plan


def get_allowed_keys(kind: str) -> tuple[str, ...]:
    """Return the keys besides `kind` and `name`."""
    game_keys = ("discs", "pegs", "start", "goal", "rule", "moves")
    return (*game_keys, "claim", "plan", "method", "only_plan", "unreachable")


def read_instance(record: InstanceRecord, name: str) -> HanoiInstance:
    """Return the instance that `record` states."""
    pegs, plan_text = record.get_integer("pegs"), record.get_value("plan", str)
    game = Game.of(
        record.require_value("discs", record.get_integer("discs")),
        3 if pegs is None else pegs,
        record.get_value("start", str),
        record.get_value("goal", str),
        None if record.get_value("rule", str) is None else record.get_keyword("rule", "classic"),
        record.get_value("moves", str),
    )
    plan, notes = None, tuple[str, ...]()
    if plan_text is not None:
        first_line = record.find_text_line("plan")
        plan, notes = read_plan(plan_text, game, first_line)
    return HanoiInstance(
        game,
        record.get_integer("claim"),
        plan,
        record.get_keyword("method", "auto"),
        record.get_value("only_plan", bool, False),
        record.get_value("unreachable", bool, False),
        name=name,
        notes=notes,
    )


def serialize_instance(instance: HanoiInstance) -> dict[str, object]:
    """Return the keys from which `read_instance` rebuilds `instance`. None omits a key."""
    game = instance.game
    return {
        "discs": game.discs,
        "pegs": game.pegs,
        "start": format_pegs(game.start),
        "goal": format_pegs(game.goal),
        "rule" if game.rule in MOVE_RULES else "moves": game.rule,
        "claim": serialize_integer(instance.claim),
        "method": None if instance.method == "auto" else instance.method,
        "only_plan": instance.only_plan or None,
        "unreachable": instance.unreachable or None,
        "plan": None if instance.plan is None else write_plan(instance.plan),
    }
