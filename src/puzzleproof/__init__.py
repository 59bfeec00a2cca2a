"""Checkable proofs that pencil puzzles are unique, Hanoi plans optimal and path counts correct.

Names load on first use, so that the checker and the pytest plugin import no solver.
"""

lazy from puzzleproof.api.booklet import booklet
lazy from puzzleproof.api.check import check
lazy from puzzleproof.api.convert import convert
lazy from puzzleproof.api.diagnose import diagnose
lazy from puzzleproof.api.encode import encode
lazy from puzzleproof.api.explain import explain
lazy from puzzleproof.api.grade import grade
lazy from puzzleproof.api.judge import judge
lazy from puzzleproof.api.load import load
lazy from puzzleproof.api.prove import prove
lazy from puzzleproof.api.solutions import count_solutions, list_solutions
lazy from puzzleproof.api.verify import verify
lazy from puzzleproof.constraints.layout import (
    BORDERS,
    CIRCLES,
    DIGITS,
    LAMPS,
    LINES_ALONG_SIDES,
    LINES_AND_SHADING,
    LINES_THROUGH_CELLS,
    SHADING,
    STARS,
    Marks,
)
lazy from puzzleproof.constraints.types import Clauses, Connected, Count, Table, between, exactly
lazy from puzzleproof.constraints.variables import Variables
lazy from puzzleproof.core.errors import (
    CertificateError,
    InputError,
    PuzzleproofError,
    SelfCheckError,
    UndecidedError,
)
lazy from puzzleproof.core.instances import Metadata
lazy from puzzleproof.core.judgements import Judgement, Score
lazy from puzzleproof.core.results import Result
lazy from puzzleproof.core.violations import Violation
lazy from puzzleproof.experiments.configurations import matrix
lazy from puzzleproof.experiments.experiment import experiment
lazy from puzzleproof.experiments.families import family
lazy from puzzleproof.experiments.plots import plot
lazy from puzzleproof.experiments.runs import Run
lazy from puzzleproof.experiments.summary import summarise
lazy from puzzleproof.hanoi.game import Game, IllegalPlanError, Move, replay
lazy from puzzleproof.hanoi.instance import HanoiInstance
lazy from puzzleproof.hanoi.plans import RecursivePlan
lazy from puzzleproof.paths.counting import count_paths
lazy from puzzleproof.paths.grid import Grid, open_paths
lazy from puzzleproof.paths.instance import PathsInstance
lazy from puzzleproof.paths.solving.counterexample import Counterexample, find_counterexample
lazy from puzzleproof.pencil.constraint_model import violations
lazy from puzzleproof.pencil.diagnose.conflicts import Conflict
lazy from puzzleproof.pencil.diagnose.diagnosis import Diagnosis
lazy from puzzleproof.pencil.diagnose.fixes import Fix
lazy from puzzleproof.pencil.explain.explanation import Explanation
lazy from puzzleproof.pencil.explain.grading import Grade
lazy from puzzleproof.pencil.explain.steps import Step
lazy from puzzleproof.pencil.generate.generator import generate
lazy from puzzleproof.pencil.instance import PuzzleInstance
lazy from puzzleproof.pencil.model.board import Board
lazy from puzzleproof.pencil.model.clue_derivation import Reading, Rewriting
lazy from puzzleproof.pencil.model.clues import (
    ARROWS,
    BLANK_CLUE,
    NUMBERS,
    PEARLS,
    ROOM_NUMBERS,
    RUNS,
    Arrow,
    Clues,
)
lazy from puzzleproof.pencil.model.genre import Genre, Rule, rule
lazy from puzzleproof.pencil.plugins import load_plugin
lazy from puzzleproof.pencil.puzzle import Puzzle
lazy from puzzleproof.pencil.registry import genre_named, register, shared_rules
lazy from puzzleproof.pencil.render.printing.typesetting import png_of
lazy from puzzleproof.sat.custom import replaces
lazy from puzzleproof.sat.formula import Formula
lazy from puzzleproof.sat.options import Encoding
lazy from puzzleproof.theorems.instance import TheoremInstance

__all__ = [
    "ARROWS",
    "BLANK_CLUE",
    "BORDERS",
    "CIRCLES",
    "DIGITS",
    "LAMPS",
    "LINES_ALONG_SIDES",
    "LINES_AND_SHADING",
    "LINES_THROUGH_CELLS",
    "NUMBERS",
    "PEARLS",
    "ROOM_NUMBERS",
    "RUNS",
    "SHADING",
    "STARS",
    "Arrow",
    "Board",
    "CertificateError",
    "Clauses",
    "Clues",
    "Conflict",
    "Connected",
    "Count",
    "Counterexample",
    "Diagnosis",
    "Encoding",
    "Explanation",
    "Fix",
    "Formula",
    "Game",
    "Genre",
    "Grade",
    "Grid",
    "HanoiInstance",
    "IllegalPlanError",
    "InputError",
    "Judgement",
    "Marks",
    "Metadata",
    "Move",
    "PathsInstance",
    "Puzzle",
    "PuzzleInstance",
    "PuzzleproofError",
    "Reading",
    "RecursivePlan",
    "Result",
    "Rewriting",
    "Rule",
    "Run",
    "Score",
    "SelfCheckError",
    "Step",
    "Table",
    "TheoremInstance",
    "UndecidedError",
    "Variables",
    "Violation",
    "between",
    "booklet",
    "check",
    "convert",
    "count_paths",
    "count_solutions",
    "diagnose",
    "encode",
    "exactly",
    "experiment",
    "explain",
    "family",
    "find_counterexample",
    "generate",
    "genre_named",
    "grade",
    "judge",
    "list_solutions",
    "load",
    "load_plugin",
    "matrix",
    "open_paths",
    "plot",
    "png_of",
    "prove",
    "register",
    "replaces",
    "replay",
    "rule",
    "shared_rules",
    "summarise",
    "verify",
    "violations",
]
