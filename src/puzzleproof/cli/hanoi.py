"""Implement the `hanoi` command."""

from argparse import Namespace

from puzzleproof.cli.options import AddArgument, add_shared_arguments, make_integer_parser
from puzzleproof.cli.single_claim import parse_file, prove_single_claim, reject_instance_options
from puzzleproof.core.instances import Instance
from puzzleproof.core.text import parse_whole_number
from puzzleproof.hanoi.formats.plan_reader import read_plan
from puzzleproof.hanoi.game import MOVE_RULES, Game
from puzzleproof.hanoi.instance import HANOI_METHODS, HanoiInstance
from puzzleproof.theorems.instance import TheoremInstance


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `hanoi`."""
    add_shared_arguments(add_argument, "--engine --certify --timeout --json --svg")
    add_argument("discs", metavar="N", help="the number of discs, or 'all' for the theorem")
    add_argument(
        "--pegs",
        type=make_integer_parser(0),
        default=3,
        metavar="K",
        help="the number of pegs; default 3",
    )
    add_argument(
        "--start", metavar="ABCA", help="each disc's peg, smallest first; default the first peg"
    )
    add_argument("--goal", metavar="CCCC", help="each disc's final peg; default the last peg")
    add_argument(
        "--rule",
        choices=MOVE_RULES,
        type=str.lower,
        help="which pegs a disc may move between; default classic",
    )
    add_argument("--moves", metavar="AB,BC,CA", help="the allowed moves, instead of a named rule")
    add_argument(
        "--claim",
        type=make_integer_parser(0),
        metavar="MOVES",
        help="the claimed minimum number of moves",
    )
    add_argument(
        "--plan",
        metavar="FILE",
        help="judge this plan, with one move such as '1 A C' per line; - for standard input",
    )
    add_argument(
        "--only-plan", action="store_true", help="also prove that the optimal plan is unique"
    )
    add_argument("--unreachable", action="store_true", help="claim that no plan reaches the goal")
    add_argument(
        "--method",
        choices=HANOI_METHODS,
        type=str.lower,
        default="auto",
        help="the proof method; default auto",
    )
    add_argument("--draw", action="store_true", help="draw the pegs after every move")


def run_command(arguments: Namespace) -> int:
    """Prove one instance, or the theorem."""
    return prove_single_claim(f"hanoi {arguments.discs}", _build_instance, arguments)


def _build_instance(arguments: Namespace) -> Instance:
    if arguments.discs.lower() == "all":
        reject_instance_options(
            {
                "--pegs": arguments.pegs != 3,
                "--start": arguments.start is not None,
                "--goal": arguments.goal is not None,
                "--rule": arguments.rule not in (None, "classic"),
                "--moves": arguments.moves is not None,
                "--claim": arguments.claim is not None,
                "--plan": arguments.plan is not None,
                "--only-plan": arguments.only_plan,
                "--unreachable": arguments.unreachable,
                "--method": arguments.method not in ("auto", "induction"),
            }
        )
        return TheoremInstance("hanoi")
    disc_count = parse_whole_number(arguments.discs, "the number of discs")
    game = Game.of(
        disc_count, arguments.pegs, arguments.start, arguments.goal, arguments.rule, arguments.moves
    )
    plan, notes = None, tuple[str, ...]()
    if arguments.plan is not None:
        plan, notes = parse_file(arguments.plan, lambda text: read_plan(text, game))
    return HanoiInstance(
        game,
        arguments.claim,
        plan,
        arguments.method,
        arguments.only_plan,
        arguments.unreachable,
        notes=notes,
    )
