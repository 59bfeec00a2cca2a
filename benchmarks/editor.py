"""Measure the time from a key press in the editor to the drawn verdict, in Chromium.

One room's number is deleted and restored. Each edit arrives while the previous board is still
being analysed, so the time includes cancelling that analysis.
"""

import shutil
import subprocess
import sys
from math import ceil
from statistics import median

from playwright.sync_api import Page, sync_playwright

import puzzleproof as pp
from benchmarks.timing import BenchmarkConfig, print_timing
from puzzleproof.pencil.formats.link_writer import write_link

MAX_BOARD_COUNT, PAUSE_MS = 40, 200
SIZE_FILTERS = {
    "up to 17x17": lambda puzzle: max(puzzle.width, puzzle.height) <= 17,
    "31x45 or more": lambda puzzle: puzzle.size >= 31 * 45,
}
SELECT_CELL_SCRIPT = "async (cell) => (await import('./board.js')).board.selectCell(cell)"
# Each time ends when the frame after the change has been painted.
TIME_KEY_PRESS_SCRIPT = """async (key) => {
  const start = performance.now();
  const painted = (id, options, isDone) => new Promise((resolve) => {
    const element = document.getElementById(id);
    const observer = new MutationObserver(() => {
      if (!isDone(element)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
    });
    observer.observe(element, options);
  });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return Promise.all([
    painted("picture", { childList: true }, () => true),
    painted("verdict", { attributes: true }, (node) => node.dataset.verdict !== "working"),
  ]);
}"""


def run_benchmarks(config: BenchmarkConfig) -> None:
    puzzles = [
        instance.puzzle
        for instance in pp.load(config.collection)
        if _list_single_digit_clues(instance.puzzle)
    ]
    command = [sys.executable, "-m", "puzzleproof", "edit", "--no-browser", "--port=0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        with sync_playwright() as playwright:
            browser_path = shutil.which("chromium") or shutil.which("google-chrome")
            page = playwright.chromium.launch(executable_path=browser_path).new_page()
            page.goto(server.stdout.readline().strip())
            _wait_for_verdict(page)
            for name, has_size in SIZE_FILTERS.items():
                if boards := list(filter(has_size, puzzles)):
                    _measure_edits(page, name, boards[:: ceil(len(boards) / MAX_BOARD_COUNT)])
    finally:
        server.terminate()
        server.communicate()


def _list_single_digit_clues(puzzle: pp.Puzzle) -> list[tuple[int, int]]:
    return [(room.cells[0], room.clue) for room in puzzle.numbered if room.clue < 10]


def _wait_for_verdict(page: Page) -> None:
    page.locator("#verdict:not([data-verdict=working])").wait_for(timeout=0)


def _measure_edits(page: Page, name: str, boards: list[pp.Puzzle]) -> None:
    times = []
    for puzzle in boards:
        page.click("#open-paste")
        page.fill("#pasted", write_link(puzzle))
        page.click("button[value=open]")
        _wait_for_verdict(page)
        clues = _list_single_digit_clues(puzzle)
        for cell, clue in clues[:: ceil(len(clues) * len(boards) / MAX_BOARD_COUNT)]:
            page.evaluate(SELECT_CELL_SCRIPT, cell)
            for key in ("Delete", str(clue)):
                page.wait_for_timeout(PAUSE_MS)
                times.append(page.evaluate(TIME_KEY_PRESS_SCRIPT, key))
                if page.get_attribute("#verdict", "data-verdict") == "failed":
                    raise SystemExit(f"the editor failed on {write_link(puzzle)}")
    draw_times, verdict_times = zip(*times, strict=True)
    print_timing(f"edit shown, median, {name}", median(draw_times))
    remark = f"slowest {max(verdict_times):.2f} s; {len(times)} edits on {len(boards)} boards"
    print_timing(f"verdict drawn, median, {name}", median(verdict_times), remark=remark)
