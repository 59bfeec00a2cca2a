"""Browser tests of the step-by-step explanation page."""

import shutil
from dataclasses import replace

import pytest
from samples import INSTANCES, SOLUTION, UNIQUE, load_instance

from puzzleproof import explain
from puzzleproof.pencil.render.explanation_page import render_explanation_page

pytestmark = pytest.mark.browser
DESKTOP, PHONE = {"width": 1280, "height": 740}, {"width": 360, "height": 640}
BIG_DIRECTORY = INSTANCES / "roomshade/big"


@pytest.fixture
def open_page(tmp_path):
    from playwright.sync_api import sync_playwright

    executable, errors = shutil.which("chromium") or shutil.which("google-chrome"), []

    def record_external_request(request):
        if not request.url.startswith("file:"):
            errors.append(request.url)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, chromium_sandbox=False)

        def open_new_page(explanation, viewport=PHONE, fragment=""):
            (path := tmp_path / "steps.html").write_text(
                render_explanation_page(explanation), "utf-8"
            )
            page = browser.new_page(viewport=viewport)
            page.on("pageerror", errors.append)
            page.on("request", record_external_request)
            page.goto(path.as_uri() + fragment)
            return page

        yield open_new_page
    assert not errors


def get_data_values(page, selector, name="var"):
    return page.eval_on_selector_all(selector, f"nodes => nodes.map(node => +node.dataset.{name})")


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_buttons_keys_slider_and_url_fragment_select_the_same_step(open_page, viewport):
    instance = replace(load_instance(UNIQUE), name="</script><img src=x onerror=window.hit=1>")
    explanation = next(explain(instance))
    page = open_page(explanation, viewport)
    page.click("[data-action=next]")
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".stepper-text") == explanation.steps[1].text
    assert (page.url[-2:], page.input_value("[type=range]")) == ("#2", "2")
    page.fill("[type=range]", "4")
    page.reload()
    assert page.inner_text("h2").endswith(explanation.steps[3].heading)
    page.keyboard.press("End")
    assert get_data_values(page, ".is-true") == [
        variable for variable, symbol in enumerate(SOLUTION, 1) if symbol == "#"
    ]
    page.click("[data-action=first]")
    assert (get_data_values(page, ".is-true"), page.evaluate("window.hit")) == ([], None)


def test_a_trial_is_drawn_substep_by_substep_and_then_retracted(open_page):
    explanation = next(explain(INSTANCES / "roomshade/large/large-10.toml"))
    number, step = next(
        pair for pair in enumerate(explanation.steps, 1) if pair[1].technique == "what-if"
    )
    page = open_page(explanation, fragment=f"#{number}")

    def get_drawn_literals():
        return {
            *get_data_values(page, ".is-true"),
            *[-variable for variable in get_data_values(page, ".is-false")],
        }

    before = {*earlier.literals for earlier in explanation.steps[: number - 1]}
    assumed = before | {-step.literals[0]}
    assert (page.inner_text(".stepper-text"), get_drawn_literals()) == (step.supposition, assumed)
    for substep in step.trial:
        page.click("[data-action=next]")
        assumed.update(substep.literals)
        assert (page.inner_text(".stepper-text"), get_drawn_literals()) == (substep.text, assumed)
    assert get_data_values(page, ".cell.fault", "cell")
    page.click("[data-action=next]")
    assert get_drawn_literals() == before | set(step.literals)


def test_a_phone_viewport_contains_both_the_step_and_its_text(open_page):
    explanation = next(explain(BIG_DIRECTORY / "big-24x14.toml"))
    page = open_page(explanation, fragment="#40")
    for selector in (".cell.focus .hit", ".stepper-text", "[data-action=next]"):
        box = page.locator(selector).first.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= PHONE["width"]
        assert 0 <= box["y"] <= box["y"] + box["height"] <= PHONE["height"]
    zoomed_width = page.locator(".hit").first.bounding_box()["width"]
    page.uncheck("[type=checkbox]")
    assert page.locator(".hit").first.bounding_box()["width"] < zoomed_width
    name = page.locator(".stepper-text [data-named-cell]").first
    name.hover()
    (cell,) = get_data_values(page, ".cell.hint", "cell")
    assert explanation.result.instance.puzzle.format_cells([cell]) == name.inner_text()
