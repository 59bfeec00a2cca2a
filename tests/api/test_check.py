import json
import subprocess
import sys
from pathlib import Path

import dratify
import pytest
from samples import AMBIGUOUS, DATA, INSTANCES, ROOT, UNIQUE, UNSOLVABLE, load_puzzle

from puzzleproof import (
    Game,
    Grid,
    HanoiInstance,
    PuzzleInstance,
    TheoremInstance,
    check,
    prove,
    verify,
)


def test_stored_version_1_certificates_pass_without_solvers_or_assertions():
    script = """
import runpy, sys
for name in "pysat pysolvers z3 numpy puzzleproof.solvers puzzleproof.sat.formula".split():
    sys.modules[name] = None
runpy.run_module("puzzleproof", run_name="__main__")
"""
    command = [
        sys.executable,
        "-O",
        "-c",
        script,
        "check",
        "--json",
        DATA / "certificates-v1",
        ROOT / "proofs",
    ]
    completed = subprocess.run(command, capture_output=True, text=True, check=False)
    records = [json.loads(line) for line in completed.stdout.splitlines()]
    expected_statuses = ["proved"] * (5 + len(list((ROOT / "proofs").glob("*.cert"))))
    assert (completed.returncode, [record["status"] for record in records]) == (
        0,
        expected_statuses,
    )
    assert records[0]["claim"].startswith("https://puzz.link/p?heyawake/9/9/")


@pytest.mark.parametrize(("link", "status"), [(UNIQUE, 0), (AMBIGUOUS, 1), (UNSOLVABLE, 1)])
def test_check_returns_the_same_status_as_verify(link, status, tmp_path):
    (verified,) = verify(link, certify=tmp_path, engine="both")
    (checked,) = check(verified.certificate)
    assert (verified.exit_status, checked.exit_status, checked.verdict) == (
        status,
        status,
        verified.verdict,
    )


def test_against_rejects_a_missing_certificate_and_checks_the_current_claim(tmp_path):
    prove(load_puzzle(UNIQUE), certify=tmp_path)
    prove(Game.of(2), certify=tmp_path)
    current_claims = [
        UNIQUE,
        AMBIGUOUS,
        PuzzleInstance(load_puzzle(UNIQUE), "none"),
        HanoiInstance(Game.of(2), 4),
        Grid(2, 2),
    ]
    assert [result.exit_status for result in check(tmp_path, against=current_claims)] == [
        0,
        2,
        1,
        1,
        2,
    ]
    (tmp_path / "other.cert").write_text("{")
    assert [result.exit_status for result in check(tmp_path, against=UNIQUE)] == [0, 2]


def test_certificate_names_are_unique_and_stay_in_the_output_directory(tmp_path):
    instances = [PuzzleInstance(load_puzzle(link), name="../x") for link in (UNIQUE, AMBIGUOUS)]
    paths = {Path(result.certificate) for result in verify(instances, certify=tmp_path / "out")}
    assert len(paths) == 2
    assert set(tmp_path.rglob("*.*")) == paths == set((tmp_path / "out").iterdir())


def test_certify_fails_for_an_unwritable_directory_or_a_theorem(tmp_path):
    (tmp_path / "file").touch()
    assert prove(load_puzzle(UNIQUE), certify=tmp_path / "file" / "out").exit_status == 2
    result = prove(TheoremInstance("hanoi"), certify=tmp_path)
    assert (result.exit_status, result.certificate, "no certificate" in result.message) == (
        2,
        None,
        True,
    )


def test_writing_many_certificates_corrupts_no_other_open_file(tmp_path):
    for index, result in enumerate(verify(INSTANCES / "roomshade/small", certify=tmp_path)):
        with (tmp_path / f"{index}.txt").open("w") as unrelated_file:
            unrelated_file.write(result.status)
            assert prove(load_puzzle(UNIQUE), certify=tmp_path).proved
    assert {path.read_text() for path in tmp_path.glob("*.txt")} == {"proved"}


def test_an_external_checker_accepts_the_unpacked_proofs(tmp_path):
    inputs = [
        INSTANCES / "roomshade/large",
        UNSOLVABLE,
        DATA / "formats/big_clue.url",
        Game.of(4),
        Game.of(3, 4),
    ]
    assert (
        len(list(verify(inputs, certify=tmp_path)))
        == len(list(check(tmp_path, unpack_to=tmp_path)))
        == 14
    )
    for path in tmp_path.glob("*.cert"):
        formula = dratify.parse_dimacs(path.with_suffix(".cnf").read_text())
        steps = [line.split() for line in path.with_suffix(".lrat").read_text().splitlines()]
        drat = "".join(" ".join(step[1 : step.index("0") + 1]) + "\n" for step in steps)
        assert dratify.check_proof(formula, drat).ok
        assert all(
            0 < int(hint) < int(step[0])
            for step in steps
            for hint in step[step.index("0") + 1 : -1]
        )


@pytest.mark.parametrize(
    ("corrupt", "expected_message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer puzzleproof"),
        (lambda text: text.replace('"steps": [', '"steps": [7,'), "damaged"),
        (lambda text: text.replace('"helpers": [', '"helpers": ["x"'), "not a variable definition"),
        (lambda text: text.replace('"kind"', '"kinds"'), "unknown key"),
        (lambda text: "[" * 100_000, "not a puzzleproof certificate"),
        (lambda text: text.replace('"unique"', "null"), "'expect' must be"),
        (lambda text: "{}", "not a puzzleproof certificate"),
    ],
)
def test_a_corrupt_certificate_is_rejected(corrupt, expected_message, tmp_path):
    path = Path(prove(load_puzzle(UNIQUE), certify=tmp_path).certificate)
    path.write_text(corrupt(path.read_text()))
    (result,) = check(tmp_path)
    assert (result.exit_status, expected_message in result.message) == (2, True)


def test_an_oversized_certificate_is_rejected_without_being_read(tmp_path):
    with (tmp_path / "huge.cert").open("wb") as file:
        file.truncate(2**31)
    assert "past the limit" in next(check(tmp_path)).message
