import io
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from samples import AMBIGUOUS, INSTANCES, UNIQUE, UNSOLVABLE, load_instance

from puzzleproof import InputError, Metadata, Puzzle, booklet, convert, png_of
from puzzleproof.pencil.render.printing import typesetting
from puzzleproof.pencil.render.printing.booklet import (
    BookletEntry,
    BookletOptions,
    render_booklet_pdf,
)

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def make_titled_instance(title, author=""):
    return replace(load_instance(UNIQUE), metadata=Metadata(title=title, author=author))


def run_poppler(pdf, *command):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def extract_page_texts(pdf):
    text = run_poppler(pdf, "pdftotext", "-", "-").decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


@needs_poppler
def test_a_booklet_has_rules_then_puzzles_then_answers():
    markup = '#panic("x") *a* <b>'
    pdf = booklet(
        [make_titled_instance(markup, "Setter")] * 3, title="Set", paper="letter", per_page=2
    )
    rules, first, second, answers = extract_page_texts(pdf)
    assert "Shade some cells." in rules
    assert all(rule.sentence in rules for rule in load_instance(UNIQUE).puzzle.rules)
    assert (f"2. {markup}" in first, f"3. {markup}" in second) == (True, True)
    assert "Roomshade · easy · by Setter" in first
    assert answers.startswith("Answers")
    assert b"612 x 792" in run_poppler(pdf, "pdfinfo", "-")
    assert len(extract_page_texts(booklet(UNIQUE, answers=False))) == 2


@needs_poppler
@pytest.mark.skipif(not shutil.which("fc-list"), reason="needs fontconfig")
def test_a_japanese_title_prints():
    if not subprocess.run(["fc-list", ":lang=ja"], capture_output=True, check=True).stdout:
        pytest.skip("needs a Japanese font")
    assert "へやわけ" in extract_page_texts(booklet(make_titled_instance("へやわけ")))[1]


def test_a_missing_glyph_error_names_the_title(monkeypatch):
    compile_without_fonts = partial(typesetting.compile_template, ignore_system_fonts=True)
    monkeypatch.setattr(
        "puzzleproof.pencil.render.printing.booklet.compile_template", compile_without_fonts
    )
    assert booklet(make_titled_instance("Rooms")).startswith(b"%PDF")
    with pytest.raises(InputError, match=r"no font has .*1\. へやわけ"):
        booklet(make_titled_instance("へやわけ"))


@needs_poppler
@pytest.mark.parametrize(("width", "height"), [(100, 3), (3, 100), (70, 60), (1, 1)])
def test_any_board_fits_its_page(width, height):
    puzzle = Puzzle.from_labels(width, [0] * (width * height), {0: 7})
    pdf = render_booklet_pdf(
        [BookletEntry(puzzle, "." * puzzle.size)], BookletOptions(answers=False)
    )
    assert len(extract_page_texts(pdf)) == 2
    page = Image.open(io.BytesIO(run_poppler(pdf, "pdftoppm", "-f", "2", "-r", "50", "-gray", "-")))
    left, top, right, bottom = ImageChops.invert(page).getbbox()
    assert min(left, top, page.width - right, page.height - bottom) > 10
    assert (page.width > page.height) == (width > height)


@pytest.mark.parametrize(
    ("other", "status"),
    [(AMBIGUOUS, 1), (UNSOLVABLE, 1), (INSTANCES / "hanoi" / "hanoi-3.toml", 2)],
)
def test_a_puzzle_that_is_not_unique_is_rejected(cli, other, status):
    result = cli("print", UNIQUE, other, "--out", "out.pdf")
    assert (result.status, str(other) in result.err, Path("out.pdf").exists()) == (
        status,
        True,
        False,
    )


def test_an_ambiguous_puzzle_is_rejected_even_if_it_expects_several_solutions():
    with pytest.raises(InputError, match="several solutions"):
        booklet(replace(load_instance(AMBIGUOUS), expect="multiple"))


def test_only_an_unmodified_booklet_is_overwritten(cli):
    assert [cli("print", UNIQUE, "--out", "out.pdf").status for _ in range(2)] == [0, 0]
    for other in b"%PDF-1.7\nmine\n%%EOF", Path("out.pdf").read_bytes() + b"\nnotes\n%%EOF":
        Path("other.pdf").write_bytes(other)
        assert cli("print", UNIQUE, "--out", "other.pdf").status == 2
        assert Path("other.pdf").read_bytes() == other


def test_a_png_shows_the_solution(cli):
    assert cli("convert", UNIQUE, "--to", "png", "--solved", "--out", "out").status == 0
    (path,) = Path("out").glob("*.png")
    with Image.open(path) as image:
        assert image.size == (464, 336)
        first_row = [image.getpixel((50 + 64 * column, 50))[0] < 128 for column in range(6)]
    assert first_row == [False, True, False, False, False, False]


def test_a_png_is_scaled_down_to_the_pixel_limit(monkeypatch):
    monkeypatch.setattr(typesetting, "MAX_PNG_PIXELS", 232 * 168 // 4)
    assert Image.open(io.BytesIO(png_of(convert(load_instance(UNIQUE), "svg")))).size == (116, 84)


@pytest.mark.parametrize("command", ["print --out out.pdf", "convert --to png"])
def test_the_error_names_the_missing_extra(cli, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "typst", None)
    result = cli(*command.split(), UNIQUE)
    assert (result.status, "puzzleproof[print]" in result.err) == (2, True)


def test_incorrect_stored_marks_do_not_prevent_printing():
    instance = load_instance(UNIQUE)
    adjacent_shading = "##".ljust(instance.puzzle.size, "?")
    for marked in (replace(instance, marks=adjacent_shading), replace(instance, known=(1, 2))):
        assert booklet(marked, grades=False).startswith(b"%PDF")
