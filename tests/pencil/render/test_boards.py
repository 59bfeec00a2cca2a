import shutil
from xml.etree import ElementTree

import pytest

from puzzleproof import Puzzle
from puzzleproof.io.svg import COLOURS
from puzzleproof.pencil.model.clues import Arrow
from puzzleproof.pencil.registry import genre_named, is_builtin, load_all_genres
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.board_text import render_board_text
from puzzleproof.pencil.render.scene import Scene, build_comparison_scenes
from puzzleproof.pencil.render.symbols import HIGHLIGHTS
from puzzleproof.pencil.render.violations import render_answer_svg

GENRE_NAMES = [genre.name for genre in load_all_genres() if is_builtin(genre)]
SAMPLE_CLUES = {"circles": "b", "arrows": Arrow(1, 2), "runs": (1, 3)}


def make_puzzle(genre_name):
    genre = genre_named(genre_name)
    clues = {0: SAMPLE_CLUES.get(genre.clues.kind, 2)} if genre.clues else {}
    return Puzzle.from_clues(genre_name, 4, 4, clues, 1 if genre.parameter else None)


def get_inner_variables(puzzle):
    """Return the variables of cell 5, which has no clue and is not on the boundary."""
    layout = puzzle.variable_layout
    return [
        variable
        for variable in range(1, layout.variable_count + 1)
        if 5 in layout.get_literal_cells(variable)
    ]


@pytest.mark.parametrize("genre_name", GENRE_NAMES)
def test_every_mark_and_highlight_renders_differently(genre_name):
    puzzle = make_puzzle(genre_name)
    variables = get_inner_variables(puzzle)
    scenes = [Scene(puzzle), *[Scene(puzzle, {variable}) for variable in variables]]
    scenes += [Scene(puzzle, cell_highlights={highlight: [5]}) for highlight in HIGHLIGHTS]
    assert len(set(map(render_board_text, scenes))) == len(scenes)
    assert all(render_board_text(scene).isascii() for scene in scenes)
    scenes += [Scene(puzzle, {-variable}) for variable in variables]
    if not puzzle.variable_layout.shaded:  # A cell's shading is highlighted as the cell is.
        scenes += [
            Scene(puzzle, variable_highlights={highlight: variables[:1]})
            for highlight in HIGHLIGHTS
        ]
    svgs = {render_board_svg(scene) for scene in scenes}
    assert len(svgs) == len(scenes)
    for svg in svgs:
        ElementTree.fromstring(svg)
        assert "var(" not in svg  # Converters do not read custom properties.


@pytest.mark.parametrize("genre_name", GENRE_NAMES)
def test_a_scripted_svg_has_every_cell_and_variable(genre_name):
    puzzle = make_puzzle(genre_name)
    root = ElementTree.fromstring(
        render_board_svg(Scene(puzzle, {1, -2}, {"hint": [3]}), scripted=True)
    )
    classes = {
        int(group.get("data-var")): group.get("class") for group in root.findall(".//*[@data-var]")
    }
    assert sorted(classes) == list(range(1, puzzle.variable_layout.variable_count + 1))
    assert [classes[variable] for variable in (1, 2, 3)] == ["var is-true", "var is-false", "var"]
    cells = [cell.get("class") for cell in root.findall(".//*[@data-cell]")]
    assert cells == ["cell"] * 3 + ["cell hint"] + ["cell"] * 12
    defined_ids = {f"#{element.get('id')}" for element in root.findall(".//*[@id]")}
    assert {use.get("href") for use in root.findall(".//{*}use")} <= defined_ids


def test_lines_are_rendered_as_ascii():
    masyu = Puzzle.from_clues("masyu", 3, 2, {1: "w"})
    assert render_board_text(Scene(masyu, "┌─┐└─┘")).splitlines()[2:5] == [
        "1 | +---O---+ |",
        "  | |       | |",
        "2 | +-------+ |",
    ]
    slitherlink = Puzzle.from_clues("slitherlink", 2, 1, {0: 3})
    assert render_board_text(Scene(slitherlink, {1, -2, 3})).splitlines()[1:] == [
        "  +---+ x +",
        "1 | 3",
        "  +   +   +",
    ]


def test_only_the_lines_that_differ_are_highlighted():
    puzzle = Puzzle.from_clues("slitherlink", 2, 1, {})
    first, _ = build_comparison_scenes(puzzle, ["┌┐.└┘.", "┌─┐└─┘"])
    assert render_board_text(first).splitlines()[1:] == [
        "  +---+ X +",
        "1 |   H   X",
        "  +---+ X +",
    ]


def test_given_marks_are_drawn_unless_the_answer_changes_them():
    puzzle = Puzzle.from_labels(2, "ab", {}).variant(given="#?")
    assert (Scene(puzzle).known_literals, Scene(puzzle, ".#").known_literals) == ({1}, {-1, 2})
    assert COLOURS["black"] in render_board_svg(Scene(puzzle))


def test_a_dangling_half_line_is_drawn_and_highlighted_as_a_violation():
    puzzle = Puzzle.from_clues("masyu", 2, 2, {})
    assert Scene(puzzle, "┌┐└.").dangling_ends == [(1, 2), (2, 1)]
    assert COLOURS["fault"] in render_answer_svg(puzzle, "┌┐└.")
    assert COLOURS["fault"] not in render_answer_svg(puzzle, "┌┐└┘")


@pytest.mark.browser
def test_classes_toggle_marks_and_custom_properties_set_colours():
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("google-chrome")
    svg = render_board_svg(Scene(make_puzzle("yajilin")), scripted=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=executable, chromium_sandbox=False
        ).new_page()
        page.set_content(f'<body style="--board-shade: rgb(1, 2, 3)">{svg}')
        mark, shade = page.locator("[data-var='6']"), page.locator("[data-var='6'] .yes rect")
        assert not shade.is_visible()
        mark.evaluate("mark => mark.classList.add('is-true')")
        assert shade.is_visible()
        assert shade.evaluate("shade => getComputedStyle(shade).fill") == "rgb(1, 2, 3)"
