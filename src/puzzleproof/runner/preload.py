"""The forkserver imports this module, so that no worker imports the default solver itself."""

from puzzleproof.registry import get_default_problem

get_default_problem().import_solver()
