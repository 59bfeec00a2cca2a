"""Explanations are sound, complete and readable, and a step that does not follow is rejected."""

import re
from random import Random

import pytest
import rule_oracles
from hypothesis import assume, example, given, settings
from samples import (
    AMBIGUOUS,
    DATA,
    INSTANCES,
    SOLUTION,
    UNIQUE,
    UNSOLVABLE,
    load_puzzle,
    make_single_room_puzzle,
)

from puzzleproof import Puzzle, PuzzleInstance, SelfCheckError, explain, list_solutions, load
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.explain.cardinality import propagate_count
from puzzleproof.pencil.explain.engine import DeductionEngine
from puzzleproof.pencil.explain.solver_steps import iter_all_steps
from puzzleproof.pencil.explain.step_verifier import StepVerifier
from puzzleproof.pencil.registry import is_builtin, load_all_genres
from puzzleproof.pencil.render.explanation_text import get_final_literals, render_explanation_text
from puzzleproof.suite.strategies import boards

GENRES = [genre for genre in load_all_genres() if is_builtin(genre)]
RULES = {rule.name: rule for genre in GENRES for rule in genre.rules}
WHAT_IF_INSTANCE_PATH = INSTANCES / "roomshade/large/large-10.toml"


def explain_puzzle(source, **options):
    (explanation,) = explain(source, **options)
    assert explanation.result.status != "error", explanation.result.message
    return explanation


def iter_steps_recursively(steps):
    for step in steps:
        yield step
        yield from iter_steps_recursively(step.trial)


def format_final_answer(explanation):
    puzzle = explanation.result.instance.puzzle
    return puzzle.variable_layout.format_answer(get_final_literals(explanation))


def assert_sound(puzzle):
    """Check by brute force each step and substep under only its rules, and the final literals."""
    layout, explanation = puzzle.variable_layout, explain_puzzle(puzzle)
    known_literals, assignments_by_rules = set(), {}
    for step in explanation.steps:
        assert step.literals
        assert known_literals.isdisjoint(step.literals)
        assert known_literals.issuperset(step.cited)
        known_literals.update(step.literals)
    for step in iter_steps_recursively(explanation.steps):
        if (rules := frozenset(step.rules) - {"given"}) not in assignments_by_rules:
            assignments_by_rules[rules] = list(
                map(
                    layout.parse_assignment,
                    rule_oracles.enumerate_solutions(puzzle.with_rules(rules)),
                )
            )
        for assignment in assignments_by_rules[rules]:
            if assignment.issuperset(step.cited):
                assert step.literals, step.text
                assert assignment.issuperset(step.literals), step.text
    backbone = set.intersection(
        *map(layout.parse_assignment, rule_oracles.enumerate_solutions(puzzle))
    )
    assert known_literals <= backbone
    if not layout.digits and layout.marks.lines != "borders":
        assert known_literals == backbone


@settings(max_examples=60)
@given(boards(max_cells=9))
@example(make_single_room_puzzle(5, 1, 2))
@example(make_single_room_puzzle(3, 3, 4))
def test_each_step_is_sound_and_every_forced_cell_is_deduced(puzzle):
    assume(rule_oracles.enumerate_solutions(puzzle))
    assert_sound(puzzle)


@pytest.mark.parametrize("genre", GENRES, ids=lambda genre: genre.name)
def test_steps_are_sound_in_each_genre_and_its_variants(genre):
    rng, tested_count = Random(genre.name), 0
    applicable_rules = sorted(name for name, rule in RULES.items() if rule.needs <= genre.features)
    for seed in range(60):
        puzzle = rule_oracles.make_random_puzzle(genre, seed)
        if tested_count % 2:
            puzzle = puzzle.variant(drop=[rng.choice(genre.rules).name])
            puzzle = puzzle.with_rules(
                [*[rule.name for rule in puzzle.rules], rng.choice(applicable_rules)]
            )
        if list_solutions(puzzle, 1):
            assert_sound(puzzle)
            tested_count += 1
            if tested_count == 3:
                break
    assert tested_count


@pytest.mark.parametrize(
    "path", sorted((INSTANCES / "genres").iterdir()), ids=lambda path: path.stem
)
def test_a_builtin_puzzle_of_each_genre_is_solved_in_well_formed_sentences(path):
    instance = next(instance for instance in load(path) if instance.expect == "unique")
    explanation, puzzle = explain_puzzle(instance, from_marks=False), instance.puzzle
    assert (explanation.ending, bool(explanation.difficulty)) == ("The board is complete.", True)
    for step in iter_steps_recursively(explanation.steps):
        assert all(
            abs(literal) <= puzzle.variable_layout.variable_count
            for literal in step.literals + step.cited
        )
        assert re.fullmatch(r"[A-Zr].*\.", step.text)
        assert not re.search(r"  | [,.:]|[{}]|None", step.text), step.text
        assert set(step.rules) <= {rule.name for rule in puzzle.rules} | {"given"}
    assert explanation.ending in render_explanation_text(explanation)


def test_a_technique_is_not_used_without_its_required_rules():
    puzzle = load_puzzle(UNIQUE)
    assert "chain" in {step.technique for step in explain_puzzle(puzzle).steps}
    relaxed = explain_puzzle(puzzle.variant(drop=["connectivity"]))
    assert "connectivity" not in {name for step in relaxed.steps for name in step.rules}
    assert "several solutions" in relaxed.ending


def test_a_zigzag_is_deduced_without_a_trial():
    puzzle = Puzzle.from_labels(5, "aaaaa" + "bbbbc" * 2 + "ddddd", {5: 4})
    first_step = explain_puzzle(puzzle).steps[0]
    assert (first_step.technique, first_step.trial) == ("zigzag", ())
    assert first_step.white == (0, 1, 2, 3, 9, 14, 15, 16, 17, 18)


def test_overlapping_spans_use_the_two_lines_technique():
    steps = explain_puzzle("https://puzz.link/p?heyawake/6/6/bbrrra0sjk1v0h0l0i").steps
    two_line_steps = [step for step in steps if step.technique == "two-lines"]
    assert two_line_steps
    assert all(step.tier == 4 and "span" in step.rules for step in two_line_steps)


def test_a_what_if_lists_substeps_that_end_in_a_contradiction():
    explanation = explain_puzzle(WHAT_IF_INSTANCE_PATH)
    step = next(step for step in explanation.steps if step.technique == "what-if")
    assert step.supposition.startswith("Suppose that r")
    assert all(substep.literals for substep in step.trial[:-1])
    assert not step.trial[-1].literals
    assert f"   - {step.trial[0].text}\n" in render_explanation_text(explanation)
    record = explanation.as_json()["steps"][explanation.steps.index(step)]
    assert record.keys() >= {"technique", "tier", "text", "shaded", "white", "facts"}
    json_texts = [substep["text"] for substep in record["trial"]]
    assert json_texts == [substep.text for substep in step.trial]


def test_a_solver_step_is_labelled(monkeypatch):
    monkeypatch.setattr(DeductionEngine, "_find_best_trial", lambda *_: None)
    explanation = explain_puzzle(WHAT_IF_INSTANCE_PATH)
    assert explanation.difficulty == "expert"
    assert {("solver" in step.text, step.tier == 7) for step in explanation.steps} == {
        (True, True),
        (False, False),
    }


def test_a_nearly_full_room_is_solved_by_counting_corners():
    explanation = explain_puzzle(DATA / "formats/big_clue.url")
    assert "corner-count" in {step.technique for step in iter_steps_recursively(explanation.steps)}
    assert explanation.ending == "The board is complete."


@pytest.mark.parametrize(
    "corrupt_step",
    [
        lambda step: step._replace(facts=()),
        lambda step: step._replace(premises=()),
    ],
    ids=["facts", "premises"],
)
def test_a_step_with_missing_facts_or_premises_fails_verification(monkeypatch, corrupt_step):
    def propagate_and_corrupt(*arguments):
        step = propagate_count(*arguments)
        return corrupt_step(step) if step else None

    target = "puzzleproof.pencil.explain.propagators.propagate_count"
    monkeypatch.setattr(target, propagate_and_corrupt)
    assert next(explain(WHAT_IF_INSTANCE_PATH)).result.exit_status == 4


@pytest.mark.parametrize("name", ["masyu", "nurikabe", "yinyang", "aqre", "hitori", "sudoku"])
def test_the_verifier_accepts_each_step_and_rejects_corrupted_copies(name):
    puzzle = next(load(INSTANCES / f"genres/{name}.toml")).puzzle
    assignment, known_literals = (
        puzzle.variable_layout.parse_assignment(list_solutions(puzzle, 1)[0]),
        set(),
    )
    engine = DeductionEngine(puzzle, assignment, Deadline())
    with StepVerifier(engine.constraint_model, Deadline()) as verifier:
        for step in iter_all_steps(engine, Deadline()):
            verifier.verify_step(step, known_literals)
            with pytest.raises(SelfCheckError):
                verifier.verify_step(step._replace(literals=[-step.literals[0]]), known_literals)
            if step.facts:
                with pytest.raises(SelfCheckError, match="not yet known"):
                    verifier.verify_step(step, known_literals - {step.facts[0]})
            if step.trial[1:]:
                with pytest.raises(SelfCheckError):
                    verifier.verify_step(step._replace(trial=step.trial[-1:]), known_literals)
            known_literals.update(step.literals)
    assert known_literals


def test_an_explanation_starts_from_the_marks_and_reports_wrong_ones():
    marks = "##" + "?" * 20 + ".."
    explanation = explain_puzzle(PuzzleInstance(load_puzzle(UNIQUE), marks=marks))
    assert (explanation.wrong_marks, explanation.start) == ((0,), "?" + marks[1:])
    assert (format_final_answer(explanation), explanation.result.exit_status) == (SOLUTION, 1)
    hint = explain_puzzle(PuzzleInstance(load_puzzle(UNIQUE), marks="?" + marks[1:]), hint=True)
    assert [(step.technique, step.facts) for step in hint.steps] == [("adjacency", (1,))]


def test_a_hint_never_repeats_a_clue():
    instance = next(load(INSTANCES / "genres/sudoku.toml"))
    (step,) = explain_puzzle(instance, hint=True).steps
    cells = {
        instance.puzzle.variable_layout.get_literal_cells(literal)[0] for literal in step.literals
    }
    assert cells.isdisjoint(instance.puzzle.numbers)


def test_a_finished_file_is_explained_from_the_start():
    assert explain_puzzle(DATA / "formats/plain.solved.pzprv31.txt").difficulty == "easy"


def test_an_incomplete_explanation_reports_the_reason():
    ambiguous = explain_puzzle(AMBIGUOUS)
    assert ("several solutions" in ambiguous.ending, ambiguous.difficulty) == (True, None)
    assert "no solution" in explain_puzzle(UNSOLVABLE).ending
    marked = explain_puzzle(PuzzleInstance(load_puzzle(AMBIGUOUS), marks="#" + "?" * 22 + "#"))
    assert marked.wrong_marks == (23,)


def test_correct_marked_lines_are_kept_and_wrong_ones_are_removed():
    puzzle = Puzzle.from_clues("slitherlink", 2, 1, {0: 3, 1: 3})
    explanation = explain_puzzle(PuzzleInstance(puzzle, known=(1, 4)))
    deduced_literals = {literal for step in explanation.steps for literal in step.literals}
    assert (explanation.known, explanation.wrong_marks) == ({1}, (0, 1))
    assert (1 in deduced_literals, -4 in deduced_literals) == (False, True)
