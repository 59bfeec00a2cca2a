import json

import pytest
from hypothesis import given, strategies as st

from puzzleproof import Game, HanoiInstance, InputError, Move, RecursivePlan, prove, replay, verify
from puzzleproof.hanoi.formats.plan_reader import read_plan
from puzzleproof.hanoi.formats.plan_text import write_plan

GAME, PLAN = Game.of(3), tuple(RecursivePlan(3))


def format_plan(template, separator="\n"):
    return separator.join(
        template.format(
            step=step,
            disc=disc,
            disc0=disc - 1,
            a=a,
            b=b,
            a0="ABC".index(a),
            b0="ABC".index(b),
            a1="ABC".index(a) + 1,
            b1="ABC".index(b) + 1,
        )
        for step, (disc, a, b) in enumerate(PLAN, 1)
    )


@pytest.mark.parametrize("separator", ["\n", "\r\n\r\n", "; ", ", "])
@pytest.mark.parametrize(
    "template",
    [
        "{disc} {a} {b}",
        "{disc}{a}{b}",
        "{disc}: {a} -> {b}",
        "{step}: {a} -> {b}",
        "{step}. {disc} {a} {b}",
        "{step}) disc {disc}: {a} → {b}",
        "Step {step}: {a1} to {b1}",
        "Move {step}: Move disk {disc} from {a} to {b}.",
        "Move disk {disc} from rod {a} to rod {b}",
        "move disk {disc0} from peg {a0} to peg {b0}",
        "Move {disc} from {a} to {b}",
        "Move the top disk from tower {a1} to tower {b1}",
        "Disk {disc} moved from {a} to {b}",
        "{a}{b}",
        "{a}-->{b}",
        "{a1}\t{b1}",
        "{a0}->{b0}",
        "('{a}', '{b}')",
        "[{disc}, {a0}, {b0}]",
    ],
)
def test_each_notation_gives_the_same_plan(template, separator):
    assert read_plan(format_plan(template, separator), GAME).plan == PLAN


@pytest.mark.parametrize(
    "text",
    [
        "7\n" + format_plan("{a1} {b1}"),
        format_plan("{a} {b} # a comment") + "\nTotal moves: 7",
        "disc,from,to\n" + format_plan("{disc},{a},{b}"),
        "moves = [" + format_plan("[{disc}, {a0}, {b0}]", ", ") + "]",
        "[" + format_plan('"{a}->{b}"', ",\n") + "]",
        json.dumps(PLAN, indent=2),
        json.dumps({"moves": [{"disk": d, "from": a, "to": b} for d, a, b in PLAN]}, indent=2),
    ],
)
def test_plan_is_read_with_a_count_header_or_list_syntax(text):
    assert read_plan(text, GAME).plan == PLAN


@given(st.lists(st.builds(Move, st.integers(1, 3), *[st.sampled_from("ABCOT")] * 2), max_size=4))
def test_canonical_notation_is_never_reinterpreted(plan):
    assert read_plan(write_plan(plan), GAME) == (tuple(plan), ())


@pytest.mark.parametrize(
    ("text", "game", "line", "expected_error"),
    [
        ("1 2", Game.of(1, goal="B"), 1, "different results"),
        ("1: A B\n2: B C", Game.of(2, start="AC"), 1, "different results"),
        ("1 A B\n2 A C\n3 B C", Game.of(2), 1, "different results"),
        ("3\nA C", GAME, 1, "counts 3"),
        ("0 1\n1 3", GAME, 2, "do not fit"),
        ("A C\n2 A B", GAME, 2, "names a disc"),
        ("A C\n1 2", GAME, 2, "numbers its pegs"),
        ("A C\nB <- A", GAME, 2, "not a move"),
        ("Move disk 1 to C from A", GAME, 1, "not a move"),
        ("Move disk 1 to peg 3", GAME, 1, "not a move"),
        ("[[1, 0, 2],\n[1, -1, 2]]", GAME, 2, "not a move"),
        ("A C\nno solution", GAME, 2, "not a move"),
        ('{"plan": null}', GAME, None, "no list"),
        (json.dumps({"moves": 6, "plan": PLAN}), GAME, 1, "counts 6"),
        (json.dumps({"moves": 6.0, "plan": PLAN}), GAME, 1, "counts 6"),
        (json.dumps({"Steps": "6", "moves": PLAN}), GAME, 1, "counts 6"),
        (json.dumps({"disks": 5, "plan": PLAN}), GAME, 1, "says 5 disks"),
        (json.dumps({"pegs": 4, "plan": PLAN}), GAME, 1, "says 4 pegs"),
        (json.dumps({"claim": 6, "plan": PLAN}), GAME, 1, "'claim' would not be read"),
    ],
)
def test_ambiguous_or_malformed_plan_is_rejected_with_its_line(text, game, line, expected_error):
    with pytest.raises(InputError, match=expected_error) as error:
        read_plan(text, game)
    assert error.value.line == line


@pytest.mark.parametrize(
    ("text", "expected_violation"),
    [
        ("4\n1 3\n3 2\n1 3\n2 3", "more than needed"),
        ("moves = [[1, 0, 2], [2, 0, 2], [1, 2, 1]]", "would cover"),
        ("A B\nC A", "move 2"),
        ("Move disk 1 from A to B\nMove disk 1 from A to C\nMove disk 1 from B to C", "move 2"),
    ],
)
def test_illegal_or_suboptimal_plan_is_refuted_in_any_notation(
    text, expected_violation, cli, tmp_path
):
    (tmp_path / "plan.txt").write_text(text)
    outcome = cli("hanoi", 2, "--plan", "plan.txt")
    assert (outcome.status, expected_violation in outcome.out) == (1, True)


def test_json_plan_with_true_counts_and_metadata_is_accepted():
    record = {"name": "run 2", "discs": 3, "pegs": 3, "moves": 7, "plan": PLAN}
    assert read_plan(json.dumps(record), GAME).plan == PLAN


def test_json_output_is_accepted_as_a_plan(cli, tmp_path):
    (tmp_path / "plan.json").write_text(cli("hanoi", 3, "--json").out)
    assert cli("hanoi", 3, "--plan", "plan.json").status == 0
    assert cli("hanoi", 4, "--plan", "plan.json").status == 1


def test_result_notes_describe_the_interpretation(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text('version = 1\nkind = "hanoi"\ndiscs = 2\nplan = "0 1, 0 2, 1 2"')
    (result,) = verify(path)
    assert result.proved
    assert result.notes == (
        "the plan was read with each move taking the top disc and pegs numbered from 0",
    )


def format_plan_with_peg_names(template, names):
    return "\n".join(
        template.format(disc=disc, a=names["ABC".index(a)], b=names["ABC".index(b)])
        for disc, a, b in PLAN
    )


@pytest.mark.parametrize(
    "text",
    [
        format_plan("Move #{step}: {a} -> {b}"),
        format_plan("Move # {step}: disc #{disc} from {a} to {b}  # a comment"),
        format_plan("#{step} {disc} {a} {b}"),
        format_plan("{disc}.0,{a0}.0,{b0}.0"),
        format_plan("{disc},0;{a};{b}"),
        "Disc;From;To\n" + format_plan('"{disc}";"{a}";"{b}"'),
        "To,Note,From,Disk\n" + format_plan('{b},"first, {step}",{a},{disc}') + "\n7",
        format_plan_with_peg_names("{a},{b}", ["source", "auxiliary", "target"]),
        "Move #,Disk No.,From,To\n" + format_plan("{step},{disc},{a},{b}") + "\nTotal moves,7",
        json.dumps([("disc", "from", "to"), *PLAN]),
        "Solution # by Ann\n" + format_plan("{disc} {a} {b} #{step}"),
        "source,target\n" + format_plan("{a},{b}"),
        "| disc | from | to |\n|--|--|--|\n" + format_plan("| {disc} | {a} | {b} |"),
        "```text\n" + format_plan("{a} -> {b}") + "\n```",
        format_plan("Transfer ring {disc} from pin {a} onto pin {b}"),
        format_plan('{{"disc": {disc}, "source": "{a}", "target": "{b}"}}'),
        format_plan_with_peg_names(
            "Move disk {disc} from {a} to {b}", ["source", "auxiliary", "target"]
        ),
        format_plan_with_peg_names("{a} -> {b}", ["Source", "Helper", "Target"]),
        format_plan_with_peg_names("{disc}: {a} to {b}", ["left", "middle", "right"]),
    ],
)
def test_numbered_delimited_and_named_notations_give_the_same_plan(text):
    assert read_plan(text, GAME).plan == PLAN


@pytest.mark.parametrize(
    "title",
    [
        "Tower of Hanoi, 3 discs",
        "A plan of 7 moves",
        "Here is my solution:",
        "Exported 2024-05-01 10:30,,",
    ],
)
def test_a_title_is_skipped_and_named_in_a_note(title):
    plan, notes = read_plan(f"{title}\n{write_plan(PLAN)}", GAME)
    assert plan == PLAN
    assert title.strip(",") in notes[0]


def test_peg_roles_follow_the_start_and_the_goal():
    game = Game.of(1, start="C", goal="B")
    assert read_plan("source -> spare, spare -> target", game).plan == (
        (1, "C", "A"),
        (1, "A", "B"),
    )


@pytest.mark.parametrize(
    ("extra_line", "expected_error"),
    [
        ("Move #8: C -> A", None),
        ("Move # 8: C -> A", None),
        ("#8: C -> A", "may be a move or a comment"),
        ("Move #eight: C -> A", "not a move"),
        ("source -> target", "gives its pegs names"),
        ("#N/A,#N/A", "spreadsheet"),
        ("#DIV/0!", "spreadsheet"),
        ("and back again", "not a move"),
    ],
)
def test_a_line_after_an_optimal_plan_is_never_dropped(extra_line, expected_error):
    text = f"{format_plan('Step {step}: {a} -> {b}')}\n{extra_line}"
    if expected_error is None:
        assert len(read_plan(text.replace("Step", "Move"), GAME).plan) == 8
    else:
        with pytest.raises(InputError):
            read_plan(text, GAME)
        with pytest.raises(InputError, match=expected_error):
            read_plan(f"{format_plan('{a} -> {b}')}\n{extra_line}", GAME)


@pytest.mark.parametrize(
    ("first_line", "expected_error"),
    [
        ("Lift the small one off A", "not a move"),
        ("jump 1 3", "not a move"),
        ("Put disc 1 aside", "not a move"),
        ("to from", "not a move"),
        ("Unsolvable", "not a move"),
        ("Tower of Hanoi, 4 discs", "says 4 discs"),
        ("Solved in 6 moves", "counts 6"),
        ("1.5 A C", "not a move"),
        ("Total moves required: 5", "counts 5"),
        ("Best score: 5", "not a move"),
        ("n,from,to", "column 'n' would not be read"),
        ("#1 A C", "may be a move or a comment"),
    ],
)
def test_possible_move_or_false_claim_is_not_skipped_as_a_title(first_line, expected_error):
    with pytest.raises(InputError, match=expected_error) as error:
        read_plan(f"{first_line}\n{write_plan(PLAN)}", GAME)
    assert error.value.line == 1


@pytest.mark.parametrize("game", [Game.of(2, pegs=4), Game.of(2, start="AB")])
def test_peg_roles_that_identify_no_peg_are_rejected(game):
    with pytest.raises(InputError, match="does not identify a peg"):
        read_plan("source -> target", game)


def test_a_plan_may_be_given_as_tuples():
    tuples = [tuple(move) for move in PLAN]
    assert prove(HanoiInstance(GAME, plan=tuples)).proved
    assert prove(HanoiInstance(GAME, plan=tuples[::-1])).status == "refuted"
    assert list(replay(GAME, tuples))[-1] == GAME.goal
    with pytest.raises(InputError, match="a move must be"):
        HanoiInstance(GAME, plan=[("A", "C")])
