"""The symmetries that an arrangement of clues or rooms can have."""

from collections.abc import Callable, Iterable

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice
from puzzleproof.pencil.model.board import Cells

type _Transform = Callable[[int, int, int, int], list[tuple[int, int]]]
"""A function from a cell's row and column, and their mirror images, to its other images."""

_TRANSFORMS: frozendict[str, _Transform] = frozendict(
    {
        "half-turn": lambda y, x, mirror_y, mirror_x: [(mirror_y, mirror_x)],
        "quarter-turn": lambda y, x, mirror_y, mirror_x: [
            (x, mirror_y),
            (mirror_y, mirror_x),
            (mirror_x, y),
        ],
        "left-right": lambda y, x, mirror_y, mirror_x: [(y, mirror_x)],
        "top-bottom": lambda y, x, mirror_y, mirror_x: [(mirror_y, x)],
        "both-mirrors": lambda y, x, mirror_y, mirror_x: [
            (y, mirror_x),
            (mirror_y, x),
            (mirror_y, mirror_x),
        ],
    }
)
SYMMETRIES = tuple(_TRANSFORMS)


def check_symmetry(symmetry: str | None, width: int, height: int) -> None:
    """Raise `InputError` if `symmetry` is unknown or impossible on a `width` x `height` board."""
    if symmetry:
        check_choice("symmetry", symmetry, SYMMETRIES)
    if symmetry == "quarter-turn" and width != height:
        raise InputError(f"a quarter turn needs a square board, not {width}x{height}")


def get_cell_images(symmetry: str | None, width: int, height: int, cell: int) -> Cells:
    """Return `cell`, followed by its image under each transformation of `symmetry`.

    >>> get_cell_images("half-turn", 3, 2, 0), get_cell_images(None, 3, 2, 0)
    ((0, 5), (0,))
    """
    y, x = divmod(cell, width)
    images = _TRANSFORMS[symmetry](y, x, height - 1 - y, width - 1 - x) if symmetry else []
    return (cell, *(row * width + column for row, column in images))


def get_shape_images(
    symmetry: str | None, width: int, height: int, cells: Iterable[int]
) -> set[Cells]:
    """Return the shape `cells` and its images under `symmetry`, each in row-major order."""
    images = zip(*(get_cell_images(symmetry, width, height, cell) for cell in cells), strict=True)
    return {tuple(sorted(image)) for image in images}
