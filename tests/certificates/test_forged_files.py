"""Files that a single bug in a checker would accept. They depend only on the file format."""

import json

import pytest

from puzzleproof import check

# Its one solution shades the two top corners.
TOP_CORNERS = {"kind": "roomshade", "rooms": "a a a\nb b b\n", "clues": "2 . .\n0 . .\n"}
SPARSE = {"kind": "roomshade", "rooms": "aaaaa\n" * 5, "clues": "4 . . . .\n" + ". . . . .\n" * 4}
ONE_DISC = {"kind": "hanoi", "discs": 1}
# The disc is on A at time 0, and with no steps it must be on C then.
NO_STEPS = {"premises": ["1 1 0", "2 -1 0"], "steps": ["3 0 1 2 0"]}


def build_file_text(instance, **evidence):
    record = {"format": "puzzleproof certificate", "version": 1, "instance": instance}
    empty = {"witnesses": [], "helpers": [], "premises": [], "steps": []}
    return json.dumps(record | empty | evidence)


GENUINE = build_file_text(ONE_DISC, witnesses=["1 A C\n"], **NO_STEPS)


@pytest.fixture
def check_text(tmp_path):
    def run_check(text):
        (tmp_path / "forged.cert").write_text(text)
        (result,) = check(tmp_path / "forged.cert", unpack_to=tmp_path / "plain")
        return result

    return run_check


@pytest.fixture
def get_rejection(check_text, tmp_path):
    def run_check(text):
        result = check_text(text)
        assert (result.exit_status, list(tmp_path.glob("plain/*"))) == (2, [])
        return result.message

    return run_check


def test_the_unmodified_file_is_valid(check_text, tmp_path):
    assert check_text(GENUINE).proved
    assert (tmp_path / "plain/forged.lrat").read_text() == "3 0 1 2 0\n"


@pytest.mark.parametrize(("lower_bound", "false_premise"), [(2, 2), (3, 1)])
def test_a_room_count_justifies_only_one_polarity_of_a_bound(
    get_rejection, lower_bound, false_premise
):
    forged = build_file_text(
        TOP_CORNERS,
        helpers=[f"7>={lower_bound} of 1 2 3"],
        premises=["1 7 0", "2 -7 0"],
        steps=["3 0 1 2 0"],
    )
    assert f"premise {false_premise} does not follow" in get_rejection(forged)


def test_a_clue_does_not_count_part_of_its_room(get_rejection):
    forged = build_file_text(
        TOP_CORNERS,
        helpers=["7>=1 of 2"],
        premises=["1 -7 2 0", "2 -2 0", "3 7 0"],
        steps=["4 0 3 1 2 0"],
    )
    assert "premise 3 does not follow" in get_rejection(forged)


def test_a_slack_bound_does_not_count_part_of_a_room(get_rejection):
    forged = build_file_text(
        SPARSE,
        helpers=["26>=1 27>=1 28>=1 29>=1 of -13", "30>=0 of 26 27 28 29"],
        premises=["1 30 0", "2 -30 0"],
        steps=["3 0 1 2 0"],
    )
    assert "premise 2 does not follow" in get_rejection(forged)


@pytest.mark.parametrize("pair", ["1 2", "2 3"])
def test_a_hint_that_leaves_two_literals_forces_neither(get_rejection, pair):
    forged = build_file_text(TOP_CORNERS, premises=[f"1 {pair} 0", "2 -2 0"], steps=["3 0 1 2 0"])
    assert "step 3 does not follow" in get_rejection(forged)


def test_part_of_a_plan_cannot_be_blocked(get_rejection):
    # Both spare pegs work. Variable 34 says that disc 1 is on D after the third move.
    forged = build_file_text(
        {"kind": "hanoi", "discs": 2, "pegs": 4, "only_plan": True},
        witnesses=["1 A B\n2 A D\n1 B D\n"],
        premises=["1 34 0", "2 -34 0"],
        steps=["3 0 1 2 0"],
    )
    assert "premise 2 does not follow" in get_rejection(forged)


@pytest.mark.parametrize("second_plan", ["1 A C\n", "1 A B\n1 B C\n"], ids=["same", "longer"])
def test_a_second_plan_must_differ_and_have_the_same_length(get_rejection, second_plan):
    forged = build_file_text(
        ONE_DISC | {"only_plan": True}, witnesses=["1 A C\n", second_plan], **NO_STEPS
    )
    assert "second plan" in get_rejection(forged)


@pytest.mark.parametrize(
    ("instance", "witnesses"),
    [
        (ONE_DISC | {"goal": "A"}, [""]),
        ({"kind": "roomshade", "rooms": "a a\na a\n"}, ["#...", ".#.."]),
    ],
)
def test_an_unused_refutation_is_rejected(check_text, get_rejection, instance, witnesses):
    assert check_text(build_file_text(instance, witnesses=witnesses)).status != "error"
    assert "holds a refutation" in get_rejection(
        build_file_text(instance, witnesses=witnesses, **NO_STEPS)
    )


@pytest.mark.parametrize("number", ["0", "-1", "01", "x"])
def test_a_clause_id_must_be_a_positive_integer(get_rejection, number):
    evidence = {"premises": ["2 -1 0", f"{number} 1 0"], "steps": [f"3 0 2 {number} 0"]}
    assert "malformed" in get_rejection(
        build_file_text(ONE_DISC, witnesses=["1 A C\n"], **evidence)
    )


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('"version": 1', '"version": true', "version True"),
        ('"version": 1', '"version": 1.0', "version 1.0"),
        ('"version": 1', '"version": 1, "verdict": "unique"', "unknown key 'verdict'"),
        ('"version": 1', '"version": 1, "instance": {}', "'instance' appears twice"),
        ('"discs": 1', '"discs": 9, "discs": 1', "'discs' appears twice"),
        ("1 A C", "A C", "not a move"),
        ("1 A C", "disc 1: a -> c", "not a move"),
    ],
)
def test_the_file_is_read_strictly(get_rejection, old, new, expected_message):
    assert expected_message in get_rejection(GENUINE.replace(old, new))


@pytest.mark.parametrize(
    ("evidence", "expected_message"),
    [
        ({"sections": {"table": ["1"]}}, "has no sections"),
        ({"sections": {}}, "has no sections"),
        ({"sections": {"table": "1"}}, "list of text lines"),
        ({"sections": {"table": []}, "witnesses": []}, "unknown key 'witnesses'"),
        ({"version": 1, "sections": {"table": []}}, "unknown key 'sections'"),
        ({"version": 3}, "version 3"),
    ],
)
def test_sections_are_read_strictly(get_rejection, evidence, expected_message):
    record = {"format": "puzzleproof certificate", "version": 2, "instance": TOP_CORNERS}
    assert expected_message in get_rejection(json.dumps(record | evidence))


def test_only_the_stated_solution_is_blocked_and_the_claim_shows_the_given_marks(check_text):
    evidence = {"premises": ["1 -1 2 0", "2 1 0", "3 -2 0"], "steps": ["4 0 2 3 1 0"]}
    pair = {"kind": "roomshade", "rooms": "a a\n"}
    result = check_text(build_file_text(pair | {"given": "#.\n"}, witnesses=["#."], **evidence))
    assert (result.verdict, "given #." in result.claim) == ("unique", True)
    assert check_text(build_file_text(pair | {"given": "#.\n"}, **evidence)).status == "error"
    assert check_text(build_file_text(pair, witnesses=["#."], **evidence)).status == "error"
