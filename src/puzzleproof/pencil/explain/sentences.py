"""Describe deductions in sentences that a player can follow."""

from collections.abc import Iterable

from puzzleproof.constraints.graph import to_bitset
from puzzleproof.constraints.types import Clauses, Connected, Literals
from puzzleproof.core.text import format_list, pluralize
from puzzleproof.pencil.constraint_model import GIVEN_RULE
from puzzleproof.pencil.explain.deductions import Deduction, Premise, Technique
from puzzleproof.pencil.explain.phrases import (
    MAX_LISTED_NAMES,
    describe_literals,
    describe_premise,
    get_literal_cells,
)
from puzzleproof.pencil.model.genre import Rule
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded

HEADINGS: frozendict[Technique, str] = frozendict(
    {
        "rule": "Straight from a rule",
        "adjacency": "Beside a shaded cell",
        "room-full": "The room is full",
        "room-needs-all": "The room needs every cell",
        "span": "A line across two walls",
        "cases": "Every way agrees",
        "shared-out": "None to spare",
        "room-patterns": "The ways to fill it",
        "connected": "Stay connected",
        "out-of-reach": "Out of reach",
        "small-loop": "Do not close the loop early",
        "chequer": "No chequered block",
        "rim": "Round the edge",
        "chain": "Cut off no white cell",
        "room-connectivity": "Fill it and stay connected",
        "zigzag": "A zigzag",
        "two-lines": "Two lines that share cells",
        "together": "A few rules together",
        "neighbouring-rooms": "Two rooms together",
        "corner-count": "Counting corners",
        "what-if": "What if?",
        "solver": "No short argument",
    }
)
_LEMMA_SENTENCES: frozendict[Technique, str] = frozendict(
    {
        "chequer": "A chequered 2×2 block would cut one colour off.",
        "rim": "Each colour has at most one stretch of the edge, or it would cut the other off.",
    }
)
_MAX_LISTED_PREMISES = 6
_MAX_DESCRIBED_FACTS = 12


def describe_step(puzzle: Puzzle, step: Deduction) -> str:
    """Return the text of `step`, without the substeps of its trial, which have their own."""
    sentences = _StepFormatter(puzzle, step).build_sentences()
    return " ".join(_capitalize_sentence(sentence) for sentence in sentences if sentence)


def describe_supposition(puzzle: Puzzle, step: Deduction) -> str:
    """Return the sentence that states the assumption of the trial of `step`."""
    return f"Suppose that {puzzle.variable_layout.describe_literal(-step.literals[0])}."


def get_cited_rules(puzzle: Puzzle, step: Deduction) -> list[Rule]:
    """Return the rules that `step` uses: those of its premises in order, then whole rules."""
    premise_rules = [origin.rule for origin, _ in step.premises if origin.rule]
    whole_rules = [rule for rule in (*puzzle.rules, GIVEN_RULE) if rule in step.rules]
    return list(dict.fromkeys(premise_rules + whole_rules))


def _capitalize_sentence(text: str) -> str:
    """Return `text` with a capital first letter, unless it starts with a cell name like r1c2."""
    return text if text[1:2].isdigit() else text[0].upper() + text[1:]


class _StepFormatter:
    """A builder of the sentences of `step`. The caller capitalizes them and skips empty ones."""

    def __init__(self, puzzle: Puzzle, step: Deduction) -> None:
        self._puzzle, self._layout, self._step = puzzle, puzzle.variable_layout, step
        self._conclusion = describe_literals(self._layout, step.literals)

    def build_sentences(self) -> list[str]:
        """Return the sentences of the step, in its technique's own wording where it has one."""
        step = self._step
        if step.trial:
            assumption = self._layout.describe_literal(-step.literals[0])
            return [f"supposing that {assumption} breaks a rule, so {self._conclusion}."]
        match step.technique:
            case "solver":
                return self._describe_solver_step()
            case "room-patterns" | "room-connectivity" | "neighbouring-rooms":
                return self._describe_pattern_step()
            case "shared-out":
                return self._describe_cover_step()
            case "corner-count":
                return self._describe_corner_count_step()
        if len({origin for origin, _ in step.premises}) <= 1:
            text = self._describe_named_technique() or self._describe_connectivity_step()
            if text:
                return [f"{text}."]
        return self._describe_generic_step()

    def _format_cells(self, literals: Literals) -> str:
        cells = get_literal_cells(self._layout, literals)
        return self._puzzle.format_cells(cells, MAX_LISTED_NAMES)

    def _format_premises(self, premises: Iterable[Premise]) -> str:
        names = dict.fromkeys(describe_premise(self._puzzle, premise) for premise in premises)
        return format_list(filter(None, names), _MAX_LISTED_PREMISES)

    def _format_rules(self) -> str:
        return " ".join(rule.sentence for rule in get_cited_rules(self._puzzle, self._step))

    def _describe_facts(self) -> str:
        """Return a phrase that states the step's facts, or only their cells if there are many."""
        facts = self._step.facts
        if len(facts) > _MAX_DESCRIBED_FACTS:
            return f"there are the marks at {self._format_cells(facts)}"
        return describe_literals(self._layout, facts)

    def _describe_solver_step(self) -> list[str]:
        step = self._step
        marks = f"the marks at {self._format_cells(step.facts)}" if step.facts else ""
        sources = "; ".join(
            filter(None, [self._format_premises(step.premises), marks, "the rules"])
        )
        return [
            "no short argument was found.",
            f"the solver shows that {self._conclusion}, from {sources}.",
        ]

    def _describe_generic_step(self) -> list[str]:
        step, facts, locations = self._step, self._describe_facts(), self._describe_locations()
        result = self._conclusion or "the rule cannot be kept"
        if step.technique == "cases":
            result = f"in every way that fits, {result}" if self._conclusion else "no way fits"
        elif step.technique == "out-of-reach":
            result = f"with the cells that are in reach, {result}"
        if facts:
            text = f"{facts}, so {result}."
        elif locations:
            text = f"{result}."
        else:
            text = f"so {result}."
        justification = (
            _LEMMA_SENTENCES.get(step.technique)
            or self._format_rules()
            or self._describe_structural_rule()
        )
        return [justification, f"look at {locations}: {text}" if locations else text]

    def _describe_locations(self) -> str:
        """Return a phrase for where the step applies, or "" if a rule states it directly."""
        step = self._step
        if step.is_stated:
            return ""
        if not self._layout.digits or not step.premises:
            return self._format_premises(step.premises)
        # A digit has one main premise. The others only exclude its alternatives.
        origin = step.premises[0].origin
        if origin.rule:
            return self._format_premises(step.premises[:1])
        literals = step.literals
        if not literals and not isinstance(origin.constraint, Clauses):
            literals = origin.constraint.literals
        return f"the digits left for {self._format_cells(literals)}"

    def _describe_structural_rule(self) -> str:
        """Return the sentence for the layout's own constraints, which no rule states."""
        if self._layout.digits:
            return "A cell holds one digit."
        return "No line enters a shaded cell." if self._layout.lines and self._layout.shaded else ""

    def _describe_named_technique(self) -> str:
        """Return the text for a technique that has its own template, or "" for any other."""
        step = self._step
        fact_cells, location = self._format_cells(step.facts), self._format_premises(step.premises)
        consequence = f", so {self._conclusion}"
        match step.technique, bool(step.literals):
            case "adjacency", True:
                return f"no shaded cell may be beside the shaded {fact_cells}{consequence}"
            case "adjacency", False:
                return f"the shaded cells {fact_cells} are side by side"
            case "room-full", True if fact_cells:
                return f"{location} already has {fact_cells} shaded{consequence}"
            case "room-full", True:
                return f"{location} has no shaded cell{consequence}"
            case "room-full", False:
                return f"{location} has too many shaded cells: {fact_cells}"
            case "room-needs-all", True:
                return self._prepend_facts(f"{location} needs every cell that is left{consequence}")
            case "room-needs-all", False:
                return f"{self._describe_facts()}, so {location} has too few cells left to shade"
            case "span", True:
                return f"{location} crosses two walls and is white everywhere else{consequence}"
            case "span", False:
                return f"{location} is all white and crosses two walls"
            case "chain", True:
                if fact_cells:
                    chain = self._describe_chain()
                    effect = f"make {chain} with {fact_cells}, and cut off white cells"
                else:
                    effect = "cut the board in two"
                return f"shading {self._format_cells(step.literals)} would {effect}{consequence}"
            case "chain", False:
                chain = self._describe_chain()
                return f"the shaded cells {fact_cells} make {chain}, which cuts off white cells"
            case "zigzag", _:
                return self._prepend_facts(
                    f"{location} can only be filled by one of two zigzags. A shaded cell that "
                    f"lies beside one would cut off white cells with the other{consequence}"
                )
            case "small-loop", _:
                path_cells = self._format_cells(step.facts[:-1])
                return (
                    f"{self._format_rules()} Closing the path by {path_cells} would "
                    f"leave out the line at {self._format_cells(step.facts[-1:])}{consequence}"
                )
        return ""

    def _prepend_facts(self, sentence: str) -> str:
        sentence = _capitalize_sentence(sentence)
        return f"{self._describe_facts()}. {sentence}" if self._step.facts else sentence

    def _describe_chain(self) -> str:
        cells = get_literal_cells(self._layout, [*self._step.facts, *self._step.literals])
        boundary_count = (to_bitset(cells) & self._layout.cell_graph.boundary).bit_count()
        return "a diagonal chain from edge to edge" if boundary_count > 1 else "a diagonal loop"

    def _describe_connectivity_step(self) -> str:
        """Return the text for a step whose premise is a rule's `Connected`, or otherwise ""."""
        step = self._step
        origin = step.premises[0].origin
        if not origin.rule or not isinstance(connected := origin.constraint, Connected):
            return ""
        active_literals = set(connected.literals)
        separator_facts = [fact for fact in step.facts if fact not in active_literals]
        terminals = [self._describe_node(fact) for fact in step.facts if fact in active_literals]
        if connected.to_rim:
            terminals.append("the edge")
        if not step.literals:
            claim = f"{format_list(terminals)} cannot be joined"
        elif step.literals[0] in active_literals:
            claim = f"there is only one way to join {format_list(terminals)}: {self._conclusion}"
        else:
            cell_names = self._format_cells(step.literals)
            claim = f"nothing can join {cell_names} to {terminals[0]}: {self._conclusion}"
        if separator_facts:
            claim = f"{describe_literals(self._layout, separator_facts)}, so {claim}"
        return f"{self._format_rules()} {_capitalize_sentence(claim)}"

    def _describe_node(self, literal: int) -> str:
        if abs(literal) in self._layout.lines:
            # Replace "there is a" in the literal's description.
            return "the " + self._layout.describe_literal(literal).split(maxsplit=3)[-1]
        return f"the {self._get_colour_name(literal)} {self._format_cells([literal])}"

    def _get_colour_name(self, literal: int) -> str:
        positive_name, negative_name = self._layout.marks.words
        return positive_name if literal > 0 else negative_name

    def _describe_pattern_step(self) -> list[str]:
        step = self._step
        spans = [premise for premise in step.premises if premise.origin.technique == "span"]
        counts = [premise for premise in step.premises if premise not in spans]
        sentences = []
        if counts[0].origin.technique == "room-full" and forbid_adjacent_shaded in step.rules:
            condition = "with no two shaded cells side by side"
            if step.technique != "room-patterns":
                condition += " and no white cell cut off"
            condition += ", "
        else:
            condition = ""
            sentences.append(self._format_rules())
        if step.facts:
            sentences.append(f"{self._describe_facts()}.")
        if spans:
            verbs = "each cross two walls and need" if spans[1:] else "crosses two walls and needs"
            sentences.append(f"{self._format_premises(spans)} {verbs} a shaded cell.")
        subject = self._format_premises(counts)
        if not self._puzzle.genre.has_rooms:
            subject = f"the cells that count for {subject}"
        verb = "be filled together" if len(counts) > 1 else "be filled"
        if not step.literals:
            return [*sentences, f"{condition}{subject} cannot {verb}."]
        if step.reported_count == 1:
            count_text, connective = "one way", "so"
        else:
            count_text, connective = f"{step.reported_count} ways", "in each,"
        return [
            *sentences,
            f"{condition}{subject} can {verb} in only {count_text}.",
            f"{connective} {self._conclusion}.",
        ]

    def _describe_cover_step(self) -> list[str]:
        step = self._step
        count, *groups = step.premises
        clauses = [group.clause or () for group in groups]
        group_names = (f"({self._format_cells(clause)})" for clause in clauses)
        group_list = format_list(group_names, _MAX_LISTED_PREMISES)
        if len(groups) > 1:
            group_list = f"each of {group_list}"
        location = self._format_premises([count])
        if step.literals:
            result = f"that is all that {location} allows, so {self._conclusion}."
        else:
            result = f"that is more than {location} allows."
        return [
            self._format_rules(),
            f"{self._describe_facts()}." if step.facts else "",
            f"one more cell is {self._get_colour_name(clauses[0][0])} in {group_list}.",
            result,
        ]

    def _describe_corner_count_step(self) -> list[str]:
        step = self._step
        rooms = self._format_premises(step.premises)
        slack_text = pluralize(max(step.reported_count, 0), "grid point")
        result = f"no more can be missed: {self._conclusion}" if step.literals else "they miss more"
        return [
            "each shaded cell must reach three new grid points, or white cells get cut off.",
            f"the shaded cells of {rooms} can therefore miss at most {slack_text} "
            "(a pair of cells along the edge counts as one).",
            f"{self._describe_facts()}, so {result}." if step.facts else f"{result}.",
        ]
