"""The CNF encoder for puzzles: the generic one, with each lemma that the rules in force allow.

>>> from puzzleproof import Puzzle
>>> from puzzleproof.pencil.constraint_model import build_constraint_model
>>> puzzle = Puzzle.from_labels(3, "abc", {0: 1})
>>> PuzzleCnfEncoder(build_constraint_model(puzzle)).formula.clauses
[[1], (-1, -2), (-2, -3), (-2,), (1, 2, 3)]
"""

from typing import override

from puzzleproof.constraints.types import Connected, Count
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.lemmas import candidates, crossings, diagonals, loops, patterns, slack
from puzzleproof.sat.cnf import NO_SELECTOR, CnfEncoder, ConstraintEncoders
from puzzleproof.sat.cuts import CutGenerator
from puzzleproof.sat.options import DEFAULT_ENCODING, PATTERN_CARDINALITIES, Encoding
lazy from puzzleproof.sat import acyclicity


class PuzzleCnfEncoder(CnfEncoder[ConstraintModel]):
    """Applies a lemma only if all the rules that it requires are in force."""

    def __init__(
        self,
        constraint_model: ConstraintModel,
        encoding: Encoding = DEFAULT_ENCODING,
        overrides: ConstraintEncoders | None = None,
    ) -> None:
        self._layout = constraint_model.variables.sheet
        self._counts_with_selectors: list[tuple[Count, int]] = []
        super().__init__(constraint_model, encoding, overrides)
        self.formula.clauses += crossings.build_lemma_clauses(constraint_model)
        if encoding.slack == "on":
            self._add_slack_lemmas()

    @override
    def strengthen_encoding(self) -> bool:
        needs_restart = super().strengthen_encoding()
        if self.encoding.slack == "auto":
            self._add_slack_lemmas()
        return needs_restart

    @override
    def _simplify_counts(self, counts: list[Count], selector: int) -> list[Count]:
        if selector != NO_SELECTOR:
            self._counts_with_selectors += [(count, selector) for count in counts]
        elif (
            self._layout.digits
            and self.encoding.cardinality in PATTERN_CARDINALITIES
            and not self.encoding.has_native_cardinality
        ):
            counts = candidates.simplify_counts(self.formula, counts, self.constraint_model)
        if self.constraint_model.complete_rules >= patterns.REQUIRED_RULES:
            return patterns.encode_small_counts(self.formula, counts, self._layout, self.encoding)
        return counts

    @override
    def _create_cut_generator(self, connected: Connected) -> CutGenerator:
        if self._has_diagonal_dual(connected):
            return diagonals.DiagonalCycleCutGenerator(connected, self.constraint_model)
        has_loop_rules = self.constraint_model.complete_rules >= loops.REQUIRED_RULES
        if has_loop_rules and loops.is_applicable(connected, self._layout):
            return loops.SubtourCutGenerator(connected, self.constraint_model)
        return super()._create_cut_generator(connected)

    @override
    def _encode_parent_arcs(self, connected: Connected) -> acyclicity.ArcVariables:
        if self._has_diagonal_dual(connected):
            return acyclicity.encode_diagonal_parent_arcs(self.formula, self._layout)
        return super()._encode_parent_arcs(connected)

    def _has_diagonal_dual(self, connected: Connected) -> bool:
        """Return whether `connected` holds exactly when the shaded cells form no diagonal cycle."""
        has_required_rules = self.constraint_model.complete_rules >= diagonals.REQUIRED_RULES
        return has_required_rules and diagonals.is_applicable(connected, self._layout)

    def _add_slack_lemmas(self) -> None:
        """Add each tight lemma whose room counts are all encoded, guarded by their selectors."""
        if not self.constraint_model.complete_rules >= slack.REQUIRED_RULES:
            return
        shaded = self.constraint_model.variables.shaded
        unconditional_counts = [
            (constraint, NO_SELECTOR)
            for constraint in self.constraint_model.constraints
            if isinstance(constraint, Count)
        ]
        selector_by_count = {
            (tuple(count.literals), count.least, count.most): selector
            for count, selector in self._counts_with_selectors + unconditional_counts
        }
        for lemma in slack.iter_tight_lemmas(self.constraint_model.puzzle):
            room_counts = [
                (tuple(shaded[cell] for cell in cells), clue, clue) for cells, clue in lemma.rooms
            ]
            if all(count in selector_by_count for count in room_counts):
                selectors = [
                    selector_by_count[count]
                    for count in room_counts
                    if selector_by_count[count] != NO_SELECTOR
                ]
                with self.formula.guard_clauses(*selectors):
                    slack.add_lemma(self.formula, lemma)
