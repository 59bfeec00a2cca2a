"""Files that a reader could easily misread get the right result, or are rejected."""

import json

import pytest
from samples import ROOT

CASE_DIRECTORY = ROOT / "tests/data/awkward-input"
CASES = json.loads((CASE_DIRECTORY / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"]))
def test_an_edge_case_file_gives_the_expected_status_and_fields(case, cli, monkeypatch):
    monkeypatch.chdir(CASE_DIRECTORY)
    expected_keys = case.keys() - {"args", "exit"}
    completed = cli(*case["args"], *(["--json"] if expected_keys else []))
    assert completed.status == case["exit"]
    for key in expected_keys:
        assert {record[key] for record in completed.records} == {case[key]}
