"""The public form of a deduction, with its text and its cells."""

from dataclasses import dataclass

from puzzleproof.pencil.explain.deductions import TIERS, Deduction, Technique
from puzzleproof.pencil.explain.phrases import get_literal_cells, get_premise_cells
from puzzleproof.pencil.explain.sentences import (
    HEADINGS,
    describe_step,
    describe_supposition,
    get_cited_rules,
)
from puzzleproof.pencil.instance import PuzzleInstance, serialize_cells
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle


@dataclass(frozen=True)
class Step:
    """A deduction of `literals` from the known literals `cited`, by `rules` at the cells `places`.

    `shaded` and `white` are the cells of `literals`, and `facts` are those of `cited`. A step with
    a `trial` starts from `supposition`. The trial's last substep assigns nothing, and describes the
    violated rule.
    """

    technique: Technique
    tier: int
    heading: str
    text: str
    shaded: Cells
    white: Cells
    facts: Cells
    literals: tuple[int, ...]
    cited: tuple[int, ...]
    rules: tuple[str, ...]
    places: Cells
    supposition: str = ""
    trial: tuple[Step, ...] = ()

    def as_json(self, instance: PuzzleInstance) -> dict[str, object]:
        """Return the JSON object of this step of `instance`."""
        format_name = instance.puzzle.variable_layout.format_variable_name
        return {
            "technique": self.technique,
            "tier": self.tier,
            "heading": self.heading,
            "text": self.text,
            "shaded": serialize_cells(instance, self.shaded),
            "white": serialize_cells(instance, self.white),
            "facts": serialize_cells(instance, self.facts),
            "places": serialize_cells(instance, self.places),
            "marks": {format_name(abs(literal)): literal > 0 for literal in self.literals},
            "cited": {format_name(abs(literal)): literal > 0 for literal in self.cited},
            "rules": self.rules,
            "supposition": self.supposition or None,
            "trial": [substep.as_json(instance) for substep in self.trial],
        }


def build_step(puzzle: Puzzle, deduction: Deduction) -> Step:
    """Convert `deduction`, and any substeps of its trial, to a `Step`."""
    layout, literals, premises = puzzle.variable_layout, deduction.literals, deduction.premises
    text = describe_step(puzzle, deduction)
    if layout.digits and not deduction.trial:
        premises = premises[:1]  # The others only exclude the digit's alternatives.
    shading_literals = [literal for literal in literals if abs(literal) < layout.lines.start]
    return Step(
        technique=deduction.technique,
        tier=TIERS[deduction.technique],
        heading=HEADINGS[deduction.technique] if literals else "A rule breaks",
        text=text if literals else f"{text} That is a contradiction.",
        shaded=get_literal_cells(layout, [literal for literal in shading_literals if literal > 0]),
        white=get_literal_cells(layout, [literal for literal in shading_literals if literal < 0]),
        facts=get_literal_cells(layout, deduction.facts),
        literals=tuple(literals),
        cited=tuple(deduction.facts),
        rules=tuple(rule.name for rule in get_cited_rules(puzzle, deduction)),
        places=tuple(sorted({*get_premise_cells(puzzle, premise) for premise in premises})),
        supposition=describe_supposition(puzzle, deduction) if deduction.trial else "",
        trial=tuple(build_step(puzzle, substep) for substep in deduction.trial),
    )
