"""Reports and pages that release 0.2.0 wrote count as earlier outputs, which may be replaced."""

import shutil
from pathlib import Path

import pytest
from samples import SOLUTION, UNIQUE

FIXTURE_DIRECTORY = Path(__file__).parent / "written-by-0.2.0"


@pytest.mark.parametrize(
    ("file_name", "arguments"),
    [
        ("results.html", ["verify", UNIQUE, "--html"]),
        ("results.xml", ["verify", UNIQUE, "--junit"]),
        ("judgements.html", ["judge", UNIQUE, "--answer", SOLUTION, "--html"]),
        ("judgements.xml", ["judge", UNIQUE, "--answer", SOLUTION, "--junit"]),
        ("explanation.html", ["explain", UNIQUE, "--html"]),
    ],
)
def test_output_of_the_previous_or_current_release_is_replaced(cli, file_name, arguments):
    fixture_path, output_path = FIXTURE_DIRECTORY / file_name, Path(file_name)
    shutil.copyfile(fixture_path, output_path)
    assert cli(*arguments, output_path).status == 0
    assert output_path.read_bytes() != fixture_path.read_bytes()
    assert cli(*arguments, output_path).status == 0
