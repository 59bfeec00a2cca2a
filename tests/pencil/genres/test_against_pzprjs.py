"""The rules agree with pzprjs, which guards against an error that all engines would share."""

import json

import pytest
from samples import DATA, load_puzzle

from puzzleproof import prove, violations
from puzzleproof.pencil.genres.index import BUILTIN_GENRES

BOARDS = [
    (load_puzzle(record["url"]), record["verdicts"])
    for record in map(json.loads, (DATA / "pzprjs-verdicts.jsonl").read_bytes().splitlines())
]


@pytest.mark.parametrize("kind", BUILTIN_GENRES)
def test_each_answer_gets_the_verdict_of_pzprjs(kind):
    outcomes = set()
    for puzzle, verdicts in BOARDS:
        for answer, verdict in verdicts.items() if puzzle.kind == kind else ():
            # pzprjs rejects an answer with no shaded cell, although the published rules allow it.
            if verdict != "brNoShade":
                is_valid = not any(violations(puzzle, answer))
                assert is_valid == (verdict == "correct"), (puzzle, answer, verdict)
                outcomes.add(is_valid)
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", BUILTIN_GENRES)
def test_the_encoding_admits_each_answer_that_pzprjs_accepts(kind):
    """A lemma or a cut that excluded one of them could give a false "unique"."""
    solutions = [
        (puzzle, answer.replace("/", ""))
        for puzzle, verdicts in BOARDS
        for answer, verdict in verdicts.items()
        if puzzle.kind == kind and verdict == "correct"
    ]
    assert solutions
    for puzzle, answer in solutions:
        assert prove(puzzle.variant(given=answer)).verdict == "unique", (puzzle, answer)
