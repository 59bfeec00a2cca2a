"""Saving, reloading and restoring in the browser, while the file changes on disk."""

import re
import tomllib

import pytest
from editor_page import (
    click_button,
    download_file,
    get_screen_point,
    wait_for_text,
    wait_for_verdict,
)
from samples import AMBIGUOUS

pytestmark = pytest.mark.browser

HEADER = "version = 1\n"
FIRST, SECOND, INSERTED = (
    f'\n[[instance]]\nkind = "cave"\nclues = """\n{clue} . .\n. . .\n"""\n' for clue in "234"
)
ANSWER = 'answer = """\n...\n###\n"""\n'
SAVED = re.compile("^saved$")


def read_instances(path):
    return tomllib.loads(path.read_text())["instance"]


def read_first_rows(path):
    return [instance["clues"].splitlines()[0] for instance in read_instances(path)]


def select_puzzle(page, option_index):
    with page.expect_navigation():
        page.select_option("#puzzle-menu", index=option_index)
    wait_for_verdict(page)


def type_clue(page, column, key):
    page.mouse.click(*get_screen_point(page, 0.5, column + 0.5))
    page.keyboard.press(key)
    wait_for_verdict(page)


def reload_page(page):
    page.reload()
    wait_for_verdict(page)


def save_drawing(page):
    with page.expect_response("**/save"):
        click_button(page, "Save")
    wait_for_text(page, "#file-state", re.compile("^saved"))
    wait_for_verdict(page)


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "set.toml").write_text(HEADER + FIRST + SECOND)
    return path


@pytest.fixture
def server(start_server, path):
    yield (server := start_server(path))
    if server.process.returncode is None:
        server.stop()


@pytest.fixture
def page(open_page, server):
    """Return a page on the second puzzle, whose first row is edited to `3 5 .` and not saved."""
    page = open_page(server)
    select_puzzle(page, 1)
    type_clue(page, 1, "5")
    return page


def test_save_reload_undo_save_keeps_an_inserted_puzzle_and_an_added_answer(page, path):
    type_clue(page, 2, "6")
    path.write_text(HEADER + FIRST + INSERTED + SECOND + ANSWER)
    with page.expect_response("**/save"):
        click_button(page, "Save")
    wait_for_verdict(page)
    reload_page(page)
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    wait_for_text(page, "#file-state", "not saved")
    save_drawing(page)
    assert read_first_rows(path) == ["2 . .", "4 . .", "3 5 ."]
    assert read_instances(path)[2]["answer"] == "...\n###\n"
    assert page.input_value("#puzzle-menu") == "puzzle=3"


def test_a_reload_shows_the_unsaved_drawing_after_the_file_changed(page, path):
    path.write_text(HEADER + INSERTED + FIRST + SECOND + ANSWER)
    reload_page(page)
    assert page.inner_text("#file-state") == "not saved"
    assert "3 5 ." in download_file(page, "TOML").read_text()
    save_drawing(page)
    assert path.read_text() == HEADER + INSERTED + FIRST + SECOND.replace("3 .", "3 5") + ANSWER
    assert "answer" in download_file(page, "TOML").read_text()


def test_a_restart_restores_the_unsaved_drawing_of_a_moved_puzzle(page, path, server, start_server):
    assert "3 5 ." in server.stop()
    path.write_text(HEADER + SECOND + ANSWER + INSERTED + FIRST)
    page.goto(start_server(path).url)
    wait_for_verdict(page)
    assert page.inner_text("#file-state") == "not saved"
    save_drawing(page)
    assert path.read_text() == HEADER + SECOND.replace("3 .", "3 5") + ANSWER + INSERTED + FIRST


def test_another_browser_restores_the_unsaved_drawing_from_the_server(
    page, path, server, open_page
):
    path.write_text(HEADER + INSERTED + FIRST + SECOND)
    save_drawing(open_page(server))
    assert read_first_rows(path) == ["4 . .", "2 . .", "3 5 ."]
    save_drawing(page)
    assert read_first_rows(path) == ["4 . .", "2 . .", "3 5 ."]


def test_the_header_and_the_menu_report_another_puzzles_unsaved_drawing(page):
    select_puzzle(page, 0)
    assert page.inner_text("#file-state") == "saved; 1 other drawing not saved"
    labels = page.locator("#puzzle-menu option").all_inner_texts()
    assert labels == ["1. Cave 3×2", "2. Cave 3×2 (not saved)"]


def test_an_edit_after_the_server_stopped_is_not_reported_as_saved(page, server):
    save_drawing(page)
    server.stop()
    page.keyboard.press("6")
    page.locator("#offline").wait_for()
    # A job's request can fail and show the banner before the edit's request fails.
    wait_for_text(page, "#file-state", "not saved")
    assert page.inner_text("#file-state") == "not saved"


def test_undo_and_save_after_revert_keeps_an_added_answer(page, path):
    path.write_text(HEADER + FIRST + SECOND + ANSWER)
    reload_page(page)
    click_button(page, "Revert")
    wait_for_text(page, "#file-state", SAVED)
    click_button(page, "Undo")
    wait_for_text(page, "#file-state", "not saved")
    save_drawing(page)
    assert path.read_text() == HEADER + FIRST + SECOND.replace("3 .", "3 5") + ANSWER


def test_undo_across_a_merge_reverts_only_the_edits_of_the_page(page, path):
    path.write_text(HEADER + FIRST + SECOND + ANSWER)
    save_drawing(page)
    type_clue(page, 2, "6")
    save_drawing(page)
    for _ in range(3):
        click_button(page, "Undo")
    save_drawing(page)
    assert path.read_text() == HEADER + FIRST + SECOND + ANSWER


@pytest.mark.parametrize(
    ("choice", "expected_rows"),
    [
        ("Keep both", ["2 . .", "3 . 2", "3 5 ."]),
        ("Use my version", ["2 . .", "3 5 ."]),
        ("Use the file's version", ["2 . .", "3 . 2"]),
    ],
)
def test_a_key_changed_on_both_sides_is_resolved_in_a_dialog(page, path, choice, expected_rows):
    path.write_text(text := HEADER + FIRST + SECOND.replace("3 . .", "3 . 2"))
    click_button(page, "Save")
    wait_for_text(page, "#save-conflict", "3 . 2")
    click_button(page, "Cancel")
    reload_page(page)
    click_button(page, "Save")
    wait_for_text(page, "#save-conflict", "3 5 .")
    assert path.read_text() == text
    click_button(page, choice)
    wait_for_text(page, "#file-state", SAVED)
    assert read_first_rows(path) == expected_rows
    wait_for_verdict(page)
    assert expected_rows[-1] in download_file(page, "TOML").read_text()


@pytest.mark.parametrize("is_file_deleted", [False, True])
def test_the_drawing_of_a_deleted_puzzle_is_added_on_request(page, path, is_file_deleted):
    path.write_text(HEADER + FIRST)
    if is_file_deleted:
        path.unlink()
    reload_page(page)
    assert page.inner_text("#file-state") == "not saved"
    click_button(page, "Save")
    click_button(page, "Add as a new puzzle")
    wait_for_text(page, "#file-state", SAVED)
    expected_rows = ["3 5 ."] if is_file_deleted else ["2 . .", "3 5 ."]
    assert re.findall(r"(?m)^\d.*", path.read_text()) == expected_rows


def test_the_drawing_of_a_deleted_puzzle_is_discarded_on_request(page, path, server):
    path.write_text(HEADER + FIRST)
    click_button(page, "Save")
    with page.expect_navigation():
        click_button(page, "Discard my drawing")
    wait_for_verdict(page)
    assert page.inner_text("#file-state") == "saved"
    assert (path.read_text(), server.stop()) == (HEADER + FIRST, "")


def test_a_syntax_error_on_disk_loses_neither_the_file_nor_the_drawing(page, path):
    path.write_text(text := HEADER + FIRST + SECOND + "[[")
    click_button(page, "Save")
    wait_for_text(page, "#notice", "not valid TOML")
    reload_page(page)
    assert path.read_text() == text
    path.write_text(HEADER + FIRST + SECOND)
    reload_page(page)
    save_drawing(page)
    assert read_first_rows(path) == ["2 . .", "3 5 ."]


def test_two_tabs_save_different_puzzles_of_one_file(page, path, server):
    (other_page := page.context.new_page()).goto(f"{server.url}?puzzle=1")
    wait_for_verdict(other_page)
    type_clue(other_page, 2, "4")
    save_drawing(other_page)
    save_drawing(page)
    assert read_first_rows(path) == ["2 . 4", "3 5 ."]


def test_a_stale_tab_does_not_undo_the_save_of_another_tab(page, path):
    (other_page := page.context.new_page()).goto(page.url)
    wait_for_verdict(other_page)
    type_clue(other_page, 2, "4")
    save_drawing(other_page)
    save_drawing(page)
    assert read_first_rows(path) == ["2 . .", "3 5 4"]


def test_consecutive_saves_report_no_conflict(page, path):
    page.evaluate(
        """() => { window.saveStatuses = []; const originalFetch = fetch;
        window.fetch = async (url, options) => { const response = await originalFetch(url, options);
        if (url === "save") saveStatuses.push(response.status); return response } }"""
    )
    page.evaluate(
        """() => { for (const key of ["s", "s", "Delete", "s"]) document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key, ctrlKey: key === "s", bubbles: true })) }"""
    )
    page.wait_for_function("() => saveStatuses.length === 3")
    assert page.evaluate("saveStatuses") == [200] * 3
    wait_for_text(page, "#file-state", SAVED)
    assert (read_first_rows(path), page.is_visible("#save-conflict")) == (["2 . .", "3 . ."], False)


def test_the_second_click_of_a_double_click_on_apply_does_not_clear(start_server, open_page):
    page = open_page(start_server(AMBIGUOUS))
    click_button(page, "Apply")
    page.hover("#clear")  # Its position after the layout shift depends on the number of fixes.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert wait_for_verdict(page) == "unique"
    click_button(page, "Clear")
    assert wait_for_verdict(page) == "multiple"


def test_clicking_the_board_moves_the_focus_from_a_field(page):
    page.click("#width")
    type_clue(page, 2, "4")
    assert page.input_value("#width") == "3"
    assert "3 5 4" in download_file(page, "TOML").read_text()


def test_a_second_tab_keeps_the_edits_that_the_first_queued_offline(
    page, path, server, start_server
):
    (other_page := page.context.new_page()).goto(page.url)
    wait_for_verdict(other_page)
    server.stop()
    for tab, observer, column, key in [(page, other_page, 2, "4"), (other_page, page, 0, "2")]:
        observer.evaluate("""addEventListener("storage", (event) => {
            window.hasOfflineRecord = JSON.parse(event.newValue).isOffline })""")
        tab.mouse.click(*get_screen_point(tab, 0.5, column + 0.5))
        tab.keyboard.press(key)
        observer.wait_for_function("() => window.hasOfflineRecord")
    page.goto(start_server(path).url)
    wait_for_verdict(page)
    save_drawing(page)
    assert read_first_rows(path) == ["2 . .", "2 5 4"]


def test_full_storage_evicts_only_the_records_of_saved_drawings(page):
    page.evaluate(
        """() => { const store = (name, isUnsaved, size) => localStorage.setItem(
        `puzzleproof-drawing-${name}`, JSON.stringify({ isUnsaved, padding: "x".repeat(size) }));
        store("unsaved", true, 0);
        for (let size = 2 ** 23, total = 0; size >= 1; size /= 2) {
          try { store("saved", false, total + size); total += size } catch {} } }"""
    )
    type_clue(page, 2, "4")
    keys = page.evaluate("Object.keys(localStorage)")
    assert "puzzleproof-drawing-unsaved" in keys
    assert "puzzleproof-drawing-saved" not in keys
