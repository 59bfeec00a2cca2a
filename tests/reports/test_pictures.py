import shutil
from xml.etree import ElementTree

import pytest
from samples import AMBIGUOUS, UNIQUE, UNSOLVABLE, load_puzzle

from puzzleproof import (
    Game,
    Grid,
    HanoiInstance,
    PathsInstance,
    PuzzleInstance,
    convert,
    diagnose,
    prove,
)
from puzzleproof.pencil.render.diagnosis import render_diagnosis_svg
from puzzleproof.reports.result_page import HtmlReport
from puzzleproof.reports.terminal import format_result_details

UNSAFE_NAME = '</title></script><img src=x onerror="window.hit=1"> & ::\n\x1b[2J ##[error]'


def make_named_instance(link):
    return PuzzleInstance(load_puzzle(link), name=UNSAFE_NAME)


@pytest.mark.parametrize(
    ("render_svg", "expected_texts", "dark_box_count"),
    [
        (lambda: convert(make_named_instance(UNIQUE), "svg"), "1 0 0 0 1", 0),
        (lambda: convert(make_named_instance(UNIQUE), "svg", solved=True), "1 0 0 0 1", 4),
        (
            lambda: render_diagnosis_svg(next(diagnose(make_named_instance(AMBIGUOUS)))),
            "0 0 0 1 1 2 3",
            3,
        ),
        (
            lambda: convert(PathsInstance(Grid.of(3, 2, [(1, 0)]), name=UNSAFE_NAME), "svg"),
            "1 0 1 1 1",
            1,
        ),
        (
            lambda: convert(HanoiInstance(Game.of(1), name=UNSAFE_NAME), "svg"),
            "start A B C 1. disc 1",
            1,
        ),
    ],
)
def test_svg_shows_the_instance_and_escapes_its_name(render_svg, expected_texts, dark_box_count):
    picture = ElementTree.fromstring(render_svg())
    assert picture.find("{*}title").text.startswith(UNSAFE_NAME[:50])
    assert " ".join(text.text for text in picture.findall(".//{*}text")).startswith(expected_texts)
    assert (
        len([element for element in picture.iter() if element.get("fill") in ("#444", "#5a5a5a")])
        == dark_box_count
    )


def test_terminal_text_marks_differing_cells_and_escapes_names():
    text = format_result_details(prove(make_named_instance(AMBIGUOUS)))
    assert "\x1b" not in text
    assert "##[" not in text
    assert "[#]" in text
    assert text.splitlines()[1].startswith("  claim")


def render_report(*links):
    report = HtmlReport()
    for link in links:
        report.add(prove(make_named_instance(link)))
    return report.render()


def test_html_report_lists_failures_first_and_draws_each_board():
    page = render_report(UNIQUE, AMBIGUOUS, UNSOLVABLE)
    assert page.rindex('class="refuted"') < page.index('class="proved"')
    assert (page.count("<svg"), "<img" in page) == (3, False)


@pytest.mark.browser
@pytest.mark.parametrize("width", [1280, 360])
def test_html_report_fits_the_viewport_without_errors_or_requests(width):
    from playwright.sync_api import sync_playwright

    browser_path = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path, chromium_sandbox=False)
        page, errors_and_requests = browser.new_page(viewport={"width": width, "height": 740}), []
        page.on("pageerror", lambda error: errors_and_requests.append(error))
        page.on("request", lambda request: errors_and_requests.append(request.url))

        def open_page(html):
            page.set_content(html)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate("window.hit") is None

        open_page(render_report(AMBIGUOUS, UNIQUE))
        assert page.locator("svg").first.is_visible()
        assert not errors_and_requests
