import re
from xml.etree import ElementTree

import pytest
from samples import AMBIGUOUS, SOLUTION, UNIQUE, UNSOLVABLE, load_puzzle

from puzzleproof import Game, HanoiInstance, Move, PuzzleInstance, prove
from puzzleproof.io.svg import COLOURS
from puzzleproof.reports import github
from puzzleproof.reports.pictures import render_result_svg
from puzzleproof.reports.result_page import HtmlReport

OPTIMAL_PLAN = (Move(1, "A", "B"), Move(2, "A", "C"), Move(1, "B", "C"))


def extract_svg_text(picture):
    return " ".join(
        element.text for element in ElementTree.fromstring(picture).findall(".//{*}text")
    )


def count_shaded_cells(board):
    return len(board.findall(f".//{{*}}rect[@fill='{COLOURS['shade']}']"))


@pytest.fixture
def input_directory(tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "all.txt").write_text("\n".join([UNIQUE, UNIQUE, AMBIGUOUS, UNSOLVABLE]))
    (tmp_path / "set" / "a&b.xyz").write_text("")
    return "set"


def test_page_lists_failures_duplicates_and_skipped_files_above_the_pictures(
    cli, input_directory, tmp_path
):
    assert cli("verify", input_directory, "--html", "report.html").status == 1
    page = (tmp_path / "report.html").read_text()
    text_before_pictures = page[: page.index("<svg")]
    assert re.findall(r'href="#(.*?)"', text_before_pictures) == [
        "result-3",
        "result-4",
        "result-2",
    ]
    assert all(f'id="result-{number}"' in page for number in (2, 3, 4))
    assert "duplicates set/all.txt:1" in text_before_pictures
    assert "a&amp;b.xyz" in text_before_pictures
    assert "These cannot all hold" in page
    assert "a clue in the conflict" in page


def test_page_reports_a_conflict_search_that_timed_out():
    report = HtmlReport(conflict_timeout=1e-9)
    report.add(prove(load_puzzle(UNSOLVABLE)))
    assert "not found within the limits" in report.render()
    assert "which has no solution" in report.render()


def test_refuted_answer_is_drawn_with_violations_beside_the_solution():
    wrong_answer = "#" + SOLUTION[1:]
    picture = render_result_svg(prove(PuzzleInstance(load_puzzle(UNIQUE), answer=wrong_answer)))
    submitted, solution, _ = ElementTree.fromstring(picture).findall("{*}g")
    assert (count_shaded_cells(submitted), count_shaded_cells(solution)) == (5, 4)
    violation_selector = f".//*[@stroke='{COLOURS['fault']}']"
    assert (bool(submitted.findall(violation_selector)), solution.findall(violation_selector)) == (
        True,
        [],
    )
    assert "the answer as given, and the only solution. breaks a rule" in extract_svg_text(picture)


def test_correct_answer_has_no_violation_highlight():
    picture = render_result_svg(prove(PuzzleInstance(load_puzzle(UNIQUE), answer=SOLUTION)))
    assert COLOURS["fault"] not in picture
    assert extract_svg_text(picture).endswith("The only solution.")


@pytest.mark.parametrize(
    ("plan", "expected_text", "is_highlighted"),
    [
        (OPTIMAL_PLAN, "An optimal plan, of 3 moves", False),
        ((OPTIMAL_PLAN[0], Move(2, "A", "B"), OPTIMAL_PLAN[2]), "as it was given: move 2", True),
        (OPTIMAL_PLAN[:2], "which is not the goal", True),
        ((Move(1, "A", "C"), Move(1, "C", "B"), *OPTIMAL_PLAN[1:]), "it takes 4 moves", False),
    ],
)
def test_plan_is_drawn_as_submitted(plan, expected_text, is_highlighted):
    picture = render_result_svg(prove(HanoiInstance(Game.of(2), plan=plan)))
    assert expected_text in extract_svg_text(picture)
    assert f"2. disc {plan[1].disc}: {plan[1].source} to {plan[1].target}" in extract_svg_text(
        picture
    )
    assert (COLOURS["fault"] in picture) == is_highlighted


def test_illegal_move_of_a_long_plan_is_drawn():
    plan = (*prove(Game.of(7)).plan[:100], Move(7, "A", "B"))
    assert "101. disc 7: A to B" in extract_svg_text(
        render_result_svg(prove(HanoiInstance(Game.of(7), plan=plan)))
    )


@pytest.fixture
def summary_path(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    (tmp_path / "summary.md").write_text("Earlier text\n")
    return tmp_path / "summary.md"


def test_job_summary_lists_every_failure_and_escapes_html(
    cli, summary_path, input_directory, tmp_path
):
    (tmp_path / "set" / "<b>.txt").write_text("\n".join([AMBIGUOUS] * 12))
    assert cli("verify", input_directory).status == 1
    text = summary_path.read_text()
    assert text.startswith("Earlier text\n")
    assert [text.count(f"<td>{status}</td>") for status in ("refuted", "skipped")] == [14, 1]
    assert "<b>" not in text


def test_truncated_job_summary_counts_the_omitted_rows(
    cli, summary_path, input_directory, monkeypatch
):
    monkeypatch.setattr(github, "MAX_SUMMARY_BYTES", 200)
    cli("verify", input_directory)
    assert "no room for 3 more rows" in summary_path.read_text()
