"""Paths, sample links and small loaders that many tests share."""

import sys
from pathlib import Path

from puzzleproof import Puzzle, load

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
INSTANCES = ROOT / "instances"
COMMAND = [sys.executable, "-m", "puzzleproof"]

UNIQUE = "https://puzz.link/p?heyawake/6/4/99dc0fgsg100g01"
AMBIGUOUS = "https://puzz.link/p?heyawake/6/4/99dc0fgsh00g01"
UNSOLVABLE = "https://puzz.link/p?heyawake/3/3/a07g211g"
SOLUTION = ".#........#...#......#.."

# Plain model checking needs minutes for this.
SLOW_TOML = 'version = 1\nkind = "hanoi"\ndiscs = 10\nmethod = "bmc"\n'


def load_instance(source):
    (instance,) = load(source)
    return instance


def load_puzzle(source):
    return load_instance(source).puzzle


def make_single_room_puzzle(width, height, clue):
    return Puzzle.from_labels(width, [0] * (width * height), {0: clue})
