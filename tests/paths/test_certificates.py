import json
import subprocess
import sys
from pathlib import Path

import oracles
import pytest
from hypothesis import given, strategies as st
from path_grids import make_random_grid
from samples import DATA, INSTANCES

from puzzleproof import CertificateError, Grid, PathsInstance, check, count_paths, prove, verify
from puzzleproof.certificates.evidence import Certificate
from puzzleproof.core.text import format_digits
from puzzleproof.formats.certificate import check_certificate, write_certificate
from puzzleproof.paths.counting import METHODS
from puzzleproof.suite.strategies import grids

EXAMPLE = Grid.of(5, 4, [(2, 1), (3, 2)])
PRIME = 10**9 + 7
# Together they cover the exact recount, and both methods under a random prime.
GRIDS = [
    EXAMPLE,
    make_random_grid(80, 70, 300),
    make_random_grid(2500, 2000, 9),
    make_random_grid(6000, 150, 5000),
]


def check_count(instance, count):
    return check_certificate(Certificate(instance, [format_digits(count)]))


@given(grids(), st.sampled_from([None, 1, 2, 6, 7, 8, PRIME]), st.integers(0, 40))
def test_only_the_enumerated_count_is_accepted(grid, modulus, other_count):
    instance, count = PathsInstance(grid, modulus=modulus), len(oracles.enumerate_paths(grid))
    count = count % modulus if modulus else count
    assert check_count(instance, count).count == count
    if other_count != count:
        with pytest.raises(CertificateError, match="is wrong"):
            check_count(instance, other_count)


@pytest.mark.parametrize("modulus", [None, 7, 2**20 * 3**5, PRIME])
@pytest.mark.parametrize("grid", GRIDS)
def test_count_that_is_off_by_one_is_rejected(grid, modulus):
    count = count_paths(grid, modulus)
    assert check_count(PathsInstance(grid, count, modulus), count).proved
    for forged in (count + 1, abs(count - 1)):
        with pytest.raises(CertificateError, match="is wrong"):
            check_count(PathsInstance(grid, forged, modulus), forged)


@pytest.mark.parametrize("modulus", [7, PRIME, 2**64])
@pytest.mark.parametrize("grid", GRIDS[:3])
def test_count_that_is_only_congruent_to_the_true_one_is_rejected(grid, modulus):
    count = count_paths(grid)
    for forged in {count + modulus, count % modulus} - {count}:
        with pytest.raises(CertificateError, match="is wrong"):
            check_count(PathsInstance(grid, forged), forged)
    unreduced = count % modulus + modulus
    with pytest.raises(CertificateError, match="is wrong"):
        check_count(PathsInstance(grid, unreduced, modulus), unreduced)


def test_remainder_that_is_correct_only_modulo_a_factor_is_rejected():
    grid, modulus = GRIDS[2], 2**20 * 3**5
    for error in (modulus // 2, modulus // 3):
        forged = (count_paths(grid, modulus) + error) % modulus
        with pytest.raises(CertificateError, match="is wrong"):
            check_count(PathsInstance(grid, forged, modulus), forged)


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record.update(witnesses=[]),
        lambda record: record.update(witnesses=["9", "9"]),
        lambda record: record.update(witnesses=["-9"]),
        lambda record: record.update(witnesses=["nine"]),
        lambda record: record.update(steps=["1 0 0"]),
        lambda record: record["instance"].update(width=6),
        lambda record: record["instance"].update(modulus=7),
        lambda record: record["instance"]["blocked"].pop(),
        lambda record: record.update(
            instance={"kind": "paths", "width": 9, "height": 2, "symbolic": True}
        ),
    ],
)
def test_an_edited_certificate_is_an_error(edit, tmp_path):
    path = Path(prove(EXAMPLE, certify=tmp_path).certificate)
    record = json.loads(path.read_text())
    edit(record)
    path.write_text(json.dumps(record))
    assert [result.exit_status for result in check(path)] == [2]


def test_a_wrong_first_count_is_never_certified(monkeypatch, tmp_path):
    for method in METHODS:
        monkeypatch.setitem(METHODS, method, lambda *_: 8)
    assert (prove(EXAMPLE, certify=tmp_path).exit_status, list(tmp_path.iterdir())) == (4, [])


def test_check_beyond_the_step_limit_reports_the_limit(tmp_path):
    instance = PathsInstance(make_random_grid(10**6, 10**6, 20_000))
    (tmp_path / "huge.cert").write_text(write_certificate(Certificate(instance, ["1"])))
    (result,) = check(tmp_path)
    assert (result.exit_status, "limit of 1,500,000,000" in result.message) == (2, True)
    assert result.message.startswith("the certificate cannot be checked: ")


def test_check_against_needs_the_same_grid_and_modulus(tmp_path):
    assert prove(PathsInstance(EXAMPLE, 8), certify=tmp_path).exit_status == 1
    assert prove(PathsInstance(Grid(5, 4), modulus=7), certify=tmp_path).proved
    assert prove(Grid(3, 3), certify=tmp_path).proved
    expected_statuses = {
        PathsInstance(EXAMPLE, 9): 0,
        PathsInstance(EXAMPLE, 10): 1,
        PathsInstance(Grid(5, 4), 0, 7): 0,
        PathsInstance(Grid(5, 4), 0): 2,
        PathsInstance(Grid(5, 4), 0, 14): 2,
        PathsInstance(Grid.of(5, 4, [(2, 1)]), 9): 2,
        PathsInstance(Grid(3, 3), symbolic=True): 2,
    }
    assert [result.exit_status for result in check(tmp_path, against=list(expected_statuses))] == [
        *expected_statuses.values()
    ]


def test_check_against_covers_all_three_problems_and_never_passes_a_theorem(tmp_path):
    inputs = [INSTANCES / name for name in ("roomshade/small", "hanoi/hanoi-3.toml", "paths")]
    certified_results = list(verify(inputs, certify=tmp_path))
    for results in (certified_results, list(check(tmp_path, against=inputs))):
        assert {result.kind for result in results if result.proved} == {
            "roomshade",
            "hanoi",
            "paths",
        }
        failures = {result.name: result.exit_status for result in results if not result.proved}
        assert failures == {"every-blocking": 2, "paths-all": 2}
    assert all(check(tmp_path, against=inputs, exclude=["*-all.toml"]))


def test_paths_command_writes_a_certificate_that_check_accepts(cli):
    assert cli("paths", "5x4", "--block=2,1", "--block=3,2", "--certify=out").status == 0
    outcome = cli("check", "out")
    assert (outcome.status, "9 paths" in outcome.out, "(2,1) and (3,2)" in outcome.out) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize("size", ["example", "3000x2000", "50000x40000"])
def test_stored_certificate_is_checked_without_third_party_libraries(size):
    script = (
        "import sys; sys.modules.update(numpy=None, gmpy2=None, z3=None, pysat=None); "
        "from puzzleproof.cli.main import run; sys.exit(run(sys.argv[1:]))"
    )
    (path,) = (DATA / "path-certificates-v1").glob(f"paths-{size}-*.cert")
    command = [sys.executable, "-O", "-c", script, "check", path]
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (outcome.returncode, outcome.stdout.split(":")[0]) == (0, "proved")
