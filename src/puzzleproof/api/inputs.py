"""The types of the inputs that the public functions accept."""

import os
from collections.abc import Iterable

lazy from puzzleproof.core.instances import Instance
lazy from puzzleproof.hanoi.game import Game
lazy from puzzleproof.paths.grid import Grid
lazy from puzzleproof.pencil.puzzle import Puzzle

type PathLike = str | os.PathLike[str]

type Claim = Instance | Puzzle | Game | Grid
"""An instance, or a bare puzzle, game or grid, which stands for its default claim."""

type Input = PathLike | Claim
"""A claim, a link, or the path of a file or a directory."""

type Inputs = Input | Iterable[Input]
