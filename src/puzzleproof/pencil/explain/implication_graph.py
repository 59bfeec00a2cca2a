"""Turn the trail and its reasons into readable steps, which mention no auxiliary variable."""

from collections.abc import Iterable, Iterator

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clauses
from puzzleproof.pencil.explain.deductions import TIERS, Deduction, Premise
from puzzleproof.pencil.explain.state import PropagationState


def is_implicit(layout: VariableLayout, literal: int) -> bool:
    """Return whether an answer leaves `literal` unwritten: an excluded digit or an outer border."""
    if layout.marks.lines == "borders":
        return literal in layout.lines and len(layout.get_literal_cells(literal)) == 1
    first_digit_variable = layout.lines.stop
    return -literal >= first_digit_variable


def is_explicit(state: PropagationState, literal: int) -> bool:
    """Return whether the true `literal` is reported in a step.

    Auxiliary literals never are, nor are implicit literals that one rule or one table implies.
    """
    if abs(literal) > state.layout.variable_count:
        return False
    reason = state.reasons[literal]
    if reason is None or not is_implicit(state.layout, literal):
        return True
    return state.to_deduction(reason, literal).technique not in ("rule", "cases")


def iter_steps_for_literals(
    state: PropagationState, literals: Iterable[int]
) -> Iterator[Deduction]:
    """Yield the steps that assigned `literals`, which must be true and in trail order."""
    step: Deduction | None = None
    previous_reason = None
    for literal in literals:
        reason = state.reasons[literal]
        if reason is None or not is_explicit(state, literal):
            continue
        if step and reason is previous_reason:
            step = step._replace(literals=[*step.literals, literal])
            continue
        previous_reason = reason
        next_step = _inline_hidden_facts(state, state.to_deduction(reason, literal), [literal])
        if step and _can_merge_steps(step, next_step):
            step = _merge_steps(step, next_step)
        else:
            if step:
                yield step
            step = next_step
    if step:
        yield step


def _inline_hidden_facts(
    state: PropagationState, deduction: Deduction, literals: list[int]
) -> Deduction:
    """Return a step for `literals` in which each non-explicit fact is replaced by its reasons."""
    if deduction.trial:
        return deduction
    parts, facts, visited = [deduction], [], set[int]()
    for part in parts:
        for fact in part.facts:
            if fact not in visited:
                visited.add(fact)
                if (reason := state.reasons[fact]) is None or is_explicit(state, fact):
                    facts.append(fact)
                else:
                    parts.append(state.to_deduction(reason, fact))
    hardest_part = max(parts, key=lambda part: TIERS[part.technique])
    premises = [_get_citable_premise(premise) for part in parts for premise in part.premises]
    separated_sets = [*part.separated_sets for part in parts]
    return Deduction(
        hardest_part.technique,
        literals,
        facts,
        tuple(dict.fromkeys(premises)),
        frozenset([*part.rules for part in parts]),
        tuple(separated_sets),
        hardest_part.reported_count,
    )


def _get_citable_premise(premise: Premise) -> Premise:
    """Return `premise`, or the whole count if `premise` is a clause derived from a count."""
    return premise if isinstance(premise.origin.constraint, Clauses) else Premise(premise.origin)


def _can_merge_steps(step: Deduction, next_step: Deduction) -> bool:
    """Return whether both steps apply the same rules, to the same facts or to the same clues."""
    if step.technique != next_step.technique or step.reported_count != next_step.reported_count:
        return False
    if step.trial or step.separated_sets:
        return False
    instances, next_instances = (
        {(origin.rule, origin.constraint.at) for origin, _ in deduction.premises if origin.rule}
        for deduction in (step, next_step)
    )
    if {*step.facts} == {*next_step.facts}:
        if instances == next_instances:
            return True
        categories = {(rule, anchor is None) for rule, anchor in instances | next_instances}
        return step.is_stated and next_step.is_stated and len(categories) == 1
    if not instances or instances != next_instances:
        return False
    return all(anchor is not None for _, anchor in instances)


def _merge_steps(step: Deduction, next_step: Deduction) -> Deduction:
    next_facts = [fact for fact in next_step.facts if fact not in step.literals]
    return step._replace(
        literals=[*step.literals, *next_step.literals],
        facts=list(dict.fromkeys([*step.facts, *next_facts])),
        premises=tuple(dict.fromkeys(step.premises + next_step.premises)),
        rules=step.rules | next_step.rules,
        separated_sets=next_step.separated_sets,
    )


def _find_antecedents(state: PropagationState, contradiction: Deduction) -> list[int]:
    """Return the current trial's deduced literals that `contradiction` needs, in trail order."""
    required, antecedents = set(contradiction.facts), []
    for literal in reversed(state.trail[state.trial_start :]):
        if literal in required and (reason := state.reasons[literal]):
            antecedents.append(literal)
            required.update(state.to_deduction(reason, literal).facts)
    return antecedents[::-1]


def build_refutation(state: PropagationState, contradiction: Deduction) -> Deduction:
    """Return the current trial as one step, with only the substeps that `contradiction` needs."""
    substeps = (
        *iter_steps_for_literals(state, _find_antecedents(state, contradiction)),
        _inline_hidden_facts(state, contradiction, []),
    )
    trial_literals = set(state.trail[state.trial_start :])
    facts = [fact for substep in substeps for fact in substep.facts if fact not in trial_literals]
    return Deduction(
        "what-if",
        [-state.trail[state.trial_start]],
        list(dict.fromkeys(facts)),
        tuple(dict.fromkeys([*substep.premises for substep in substeps])),
        frozenset([*substep.rules for substep in substeps]),
        trial=substeps,
    )
