"""An invalid declaration fails where it is constructed, and an unsupported board is refused."""

import pytest

import puzzleproof as pp
from puzzleproof.pencil.registry import get_plugin_genres, set_plugin_genres


@pytest.fixture
def register():
    previous_genres = get_plugin_genres()
    yield pp.register
    set_plugin_genres(previous_genres)


def make_rule(name="mine", **options):
    return pp.rule(name, "A sentence.", **options)(lambda board, variables: [])


@pytest.mark.parametrize(
    ("construct", "message"),
    [
        (lambda: pp.Marks("shaded"), "shading is 'shaded'"),
        (lambda: pp.Marks(lines="centers"), "lines is 'centers'"),
        (pp.Marks, "one character per position"),
        (lambda: pp.Marks("shade", digits=True), "one character per position"),
        (lambda: pp.Marks("shade", "corners"), "one character per position"),
        (lambda: pp.Clues("letters"), "kind of clue is 'letters'"),
        (lambda: pp.Clues("circles"), "spelling of circles is 'number16'"),
        (lambda: pp.Clues("numbers", look="square"), "look is 'square'"),
        (lambda: pp.Clues("numbers", least=-1), "least is -1"),
        (lambda: pp.Clues("numbers", least=5, most=4), "most is 4"),
        (lambda: make_rule("My Rule"), "not 'My Rule'"),
        (lambda: make_rule(fault="at {cell}"), "can use only"),
        (lambda: pp.Genre("Mine", []), "not 'Mine'"),
        (lambda: pp.Genre("mine", ["count"]), "is not a rule"),
        (lambda: pp.Genre("mine", [make_rule(), make_rule()]), "two rules"),
        (lambda: pp.Genre("mine", [make_rule(needs=["rooms"])]), "needs rooms"),
        (lambda: pp.Genre("mine", [], clues="numbers"), "must be a Clues"),
    ],
)
def test_an_invalid_declaration_fails_on_construction(construct, message):
    with pytest.raises(pp.InputError, match=message):
        construct()


def test_a_board_of_digits_has_at_most_25_columns(register):
    register(pp.Genre("wide", [], pp.NUMBERS, pp.DIGITS))
    assert pp.prove(pp.Puzzle.from_clues("wide", 25, 1, {})).verdict == "multiple"
    with pytest.raises(pp.InputError, match="at most 25 columns, not 26"):
        pp.Puzzle.from_clues("wide", 26, 1, {})


@pytest.mark.parametrize(("codec_name", "max_number"), [("4cell", 4), ("base36", 1295)])
def test_a_link_is_not_written_for_a_clue_that_it_cannot_hold(register, codec_name, max_number):
    register(pp.Genre("large", [], pp.Clues("numbers", codec_name)))
    puzzle = pp.Puzzle.from_clues("large", 3, 3, {0: max_number})
    assert next(pp.load(pp.convert(puzzle, "url").strip())).puzzle == puzzle
    with pytest.raises(pp.InputError, match="a link cannot hold the clue"):
        pp.convert(puzzle.with_clues({0: max_number + 1}), "url")
