import re

import pytest
from editor_page import (
    click_button,
    download_file,
    drag_mouse,
    get_screen_point,
    resize_board,
    wait_for_text,
    wait_for_verdict,
)
from samples import AMBIGUOUS, UNIQUE, UNSOLVABLE

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
HANGING_PLUGIN = """
import time
from puzzleproof import Genre, register, rule
from puzzleproof.pencil.model.clues import NUMBERS

@rule("hanging", "It never ends.")
def hang_on_clues(board, variables):
    time.sleep(600 * len(board.numbers))
    return []

register(Genre("hanging", [hang_on_clues], NUMBERS))
"""


def fix_save_and_verify(page, path, cli):
    assert wait_for_verdict(page) == "multiple"
    click_button(page, "Save")
    wait_for_text(page, "#notice", "Saved")
    assert cli("verify", path).status == 1
    original_svg = page.inner_html("#picture")
    click_button(page, "Preview")
    assert page.locator(".previewing").count() == 1
    assert page.inner_html("#picture") != original_svg
    click_button(page, "Apply")
    assert wait_for_verdict(page) == "unique"
    wait_for_text(page, "#grade", "score")
    page.keyboard.press("Control+s")
    wait_for_text(page, "#file-state", re.compile("^saved"))
    assert cli("verify", path).status == 0


def test_a_new_roomshade_is_drawn_fixed_saved_and_proved(start_server, open_page, cli, tmp_path):
    page = open_page(start_server(path := tmp_path / "new.toml"))
    resize_board(page, 6, 4)
    for corners in [(0, 0, 1, 1), (0, 2, 1, 4), (2, 0, 3, 1), (0, 5, 2, 5)]:
        drag_mouse(page, *[(row + 0.5, column + 0.5) for row, column in (corners[:2], corners[2:])])
    click_button(page, "Walls")
    drag_mouse(page, (2, 3), (4, 3))
    drag_mouse(page, (3, 3), (3, 5))
    drag_mouse(page, (0, 1), (2, 1))
    wait_for_verdict(page)
    drag_mouse(page, (2, 1), (0, 1))
    for row, column, key in [(0, 5, "0"), (2, 0, "0"), (2, 3, "0"), (3, 3, "1")]:
        page.mouse.click(*get_screen_point(page, row + 0.5, column + 0.5))
        page.keyboard.press(key)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click_button(page, "Copy link")
    wait_for_text(page, "#notice", "copied")
    assert page.evaluate("navigator.clipboard.readText()") == AMBIGUOUS
    wait_for_text(page, "#headline", "9 solutions")
    fix_save_and_verify(page, path, cli)


def test_a_loop_puzzle_is_drawn_by_touch_on_a_phone(start_server, open_page, cli, tmp_path):
    page = open_page(start_server(path := tmp_path / "loop.toml"), **PHONE)
    page.select_option("#genre", "masyu")
    resize_board(page, 5, 5)
    page.evaluate("scrollTo(0, 0)")
    for row, column in [(0, 0), (0, 0), (4, 2)]:
        page.touchscreen.tap(*get_screen_point(page, row + 0.5, column + 0.5))
    fix_save_and_verify(page, path, cli)
    assert re.search(r'clues = """\nb .*\n(.*\n){3}. . w', path.read_text())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_touch_drag_draws_walls(start_server, open_page):
    page = open_page(start_server("--genre=norinori"), **PHONE)
    click_button(page, "Walls")
    touch = page.context.new_cdp_session(page)
    for event_type, rows in [("Start", [0]), ("Move", [2]), ("Move", [7]), ("End", [])]:
        points = [dict(zip("xy", get_screen_point(page, row, 2), strict=True)) for row in rows]
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{event_type}", "touchPoints": points}
        )
    assert download_file(page, "TOML").read_text().count("a a b b b b b") == 7


def test_a_number_puzzle_is_typed(start_server, open_page, cli, tmp_path):
    page = open_page(start_server(path := tmp_path / "digits.toml", "--genre=sudoku"))
    resize_board(page, 4, 4)
    for key in ["1", "ArrowRight", "1"]:
        page.keyboard.press(key)
    assert wait_for_verdict(page) == "none"
    wait_for_text(page, "#conflict", "Each digit")
    page.keyboard.press("Control+z")
    page.keyboard.press("ArrowDown")
    click_button(page, "3")
    fix_save_and_verify(page, path, cli)
    assert re.search(r'clues = """\n1 .*\n. 3', path.read_text())


def test_rapid_edits_show_the_verdict_of_the_last_board(start_server, open_page):
    page = open_page(start_server(AMBIGUOUS))
    page.mouse.click(*get_screen_point(page, 0.5, 2.5))
    for last_key, expected in [("1", "unique"), ("6", "none"), ("Delete", "multiple")]:
        for key in ["1", "Delete", "6", "Delete"] * 4 + [last_key]:
            page.keyboard.press(key)
        assert wait_for_verdict(page) == expected
        page.locator("#progress", has_text="Looking").wait_for(state="detached")
        assert wait_for_verdict(page) == expected
        assert bool(page.inner_text("#grade")) == (expected == "unique")


def test_a_hanging_plugin_times_out_without_blocking_the_editor(start_server, open_page, tmp_path):
    (plugin := tmp_path / "hanging.py").write_text(HANGING_PLUGIN)
    page = open_page(start_server(UNIQUE, "--timeout=1", "--plugin", plugin))
    page.select_option("#genre", label="Hanging")
    assert wait_for_verdict(page) == "multiple"
    click_button(page, "1")
    page.locator("#cursor-status", has_text="r1c1, 1").wait_for()
    assert page.get_attribute("#verdict", "data-verdict") == "working"
    click_button(page, "Undo")
    assert wait_for_verdict(page) == "multiple"
    click_button(page, "Redo")
    assert wait_for_verdict(page) == "timeout"
    click_button(page, "Revert")
    assert wait_for_verdict(page) == "unique"


def test_the_drawing_survives_a_reload_a_closed_tab_and_a_killed_server(
    start_server, open_page, tmp_path
):
    page = open_page(server := start_server(path := tmp_path / "kept.toml"))
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("7")
    drawing = download_file(page, "TOML").read_text()
    assert "r1c1-r1c2" in drawing
    page.reload()
    wait_for_text(page, "#file-state", "not saved")
    assert download_file(page, "TOML").read_text() == drawing
    server.process.kill()
    server.stop()
    page.keyboard.press("8")
    page.locator("#offline").wait_for()
    assert wait_for_verdict(page) == "failed"
    page.close()
    (page := page.context.new_page()).goto(start_server(path).url)
    wait_for_verdict(page)
    assert download_file(page, "TOML").read_text() == drawing.replace("7", "8")
    assert not path.exists()


def test_two_tabs_share_one_drawing(start_server, open_page):
    first = open_page(server := start_server("--genre=cave"))
    (second := first.context.new_page()).goto(server.url)
    wait_for_verdict(second)
    first.keyboard.press("5")
    wait_for_verdict(first)
    second.keyboard.press("ArrowRight")
    second.keyboard.press("6")
    assert "\n5 6 ." in download_file(second, "TOML").read_text()


def test_a_comment_added_on_disk_is_kept_and_names_are_escaped(
    start_server, open_page, cli, tmp_path
):
    name = "<img src=x onerror=alert(1)>"
    text = cli("convert", UNIQUE, UNSOLVABLE, "--to=toml").out.replace(UNSOLVABLE, name)
    (path := tmp_path / "<img src=y>.toml").write_text(text)
    page = open_page(start_server(path))
    with page.expect_navigation():
        page.select_option("#puzzle-menu", label=f"2. {name}")
    assert wait_for_verdict(page) == "none"
    click_button(page, "Clear")
    path.write_text(text + "# mine\n")
    assert (wait_for_verdict(page), page.locator("img").count()) == ("multiple", 0)
    page.reload()
    assert wait_for_verdict(page) == "multiple"
    click_button(page, "Save")
    wait_for_text(page, "#notice", "Saved")
    assert [record["verdict"] for record in cli("verify", path, "--json").records] == [
        "unique",
        "multiple",
    ]
    assert "# mine" in path.read_text()


def test_a_pasted_puzzle_is_locked_completed_explained_and_downloaded(start_server, open_page, cli):
    page = open_page(start_server())
    click_button(page, "Paste link")
    page.fill("#pasted", AMBIGUOUS)
    click_button(page, "Open")
    wait_for_text(page, "#fixes", "room at r1c3")
    click_button(page, "Lock")
    page.mouse.click(*get_screen_point(page, 1.5, 3.5))
    wait_for_verdict(page)
    page.locator("#progress", has_text="Looking").wait_for(state="detached")
    assert "room at r1c3" not in page.inner_text("#findings")
    page.keyboard.press("l")
    click_button(page, "Complete this draft")
    page.locator("[data-verdict=unique]").wait_for()
    click_button(page, "Undo")
    assert wait_for_verdict(page) == "multiple"
    click_button(page, "Redo")
    assert wait_for_verdict(page) == "unique"
    page.keyboard.press("ArrowUp")
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    page.evaluate(
        """link => { const clipboardData = new DataTransfer(); clipboardData.setData("text", link);
        dispatchEvent(new ClipboardEvent("paste", { clipboardData })) }""",
        UNIQUE,
    )
    page.keyboard.press("1")
    wait_for_text(page, "#lines", "dimmed")
    assert (
        page.locator(".redundant > text").first.evaluate("text => getComputedStyle(text).opacity")
        != "1"
    )
    click_button(page, "Explain step by step")
    click_button(page, "Last")
    wait_for_text(page, ".stepper-ending", "The board is complete.")
    click_button(page, "Back to drawing")
    toml, certificate = download_file(page, "TOML"), download_file(page, "Certificate")
    assert cli("check", certificate, "--against", toml).status == 0
    images = {
        download_file(page, f"of the {subject}").read_text() for subject in ("puzzle", "solution")
    }
    assert [text[:4] for text in images] == ["<svg"] * 2
