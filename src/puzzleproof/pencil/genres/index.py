"""The list of built-in genres. Each is imported on first use, so start-up does not grow with it."""

from collections.abc import Callable
from typing import NamedTuple

from puzzleproof.pencil.model.genre import Genre
lazy from puzzleproof.pencil.genres.akari import AKARI
lazy from puzzleproof.pencil.genres.aqre import AQRE
lazy from puzzleproof.pencil.genres.ayeheya import AYEHEYA
lazy from puzzleproof.pencil.genres.cave import CAVE
lazy from puzzleproof.pencil.genres.hitori import HITORI
lazy from puzzleproof.pencil.genres.kurodoko import KURODOKO
lazy from puzzleproof.pencil.genres.lits import LITS
lazy from puzzleproof.pencil.genres.masyu import MASYU
lazy from puzzleproof.pencil.genres.norinori import NORINORI
lazy from puzzleproof.pencil.genres.nurikabe import NURIKABE
lazy from puzzleproof.pencil.genres.nurimisaki import NURIMISAKI
lazy from puzzleproof.pencil.genres.roomshade import ROOMSHADE
lazy from puzzleproof.pencil.genres.shikaku import SHIKAKU
lazy from puzzleproof.pencil.genres.slitherlink import SLITHERLINK
lazy from puzzleproof.pencil.genres.starbattle import STARBATTLE
lazy from puzzleproof.pencil.genres.sudoku import SUDOKU
lazy from puzzleproof.pencil.genres.tapa import TAPA
lazy from puzzleproof.pencil.genres.yajilin import YAJILIN
lazy from puzzleproof.pencil.genres.yinyang import YINYANG


class BuiltinGenre(NamedTuple):
    """`load` imports the genre. `aliases` are its other names, in lower case with no separators."""

    load: Callable[[], Genre]
    aliases: tuple[str, ...] = ()


BUILTIN_GENRES = frozendict(
    roomshade=BuiltinGenre(lambda: ROOMSHADE, ("heyawacky", "heyawake")),
    akari=BuiltinGenre(lambda: AKARI, ("bijutsukan", "lightup")),
    aqre=BuiltinGenre(lambda: AQRE),
    ayeheya=BuiltinGenre(lambda: AYEHEYA),
    cave=BuiltinGenre(lambda: CAVE, ("bag", "corral")),
    hitori=BuiltinGenre(lambda: HITORI),
    kurodoko=BuiltinGenre(lambda: KURODOKO, ("kuromasu",)),
    lits=BuiltinGenre(lambda: LITS),
    masyu=BuiltinGenre(lambda: MASYU, ("mashu", "pearl")),
    norinori=BuiltinGenre(lambda: NORINORI),
    nurikabe=BuiltinGenre(lambda: NURIKABE),
    nurimisaki=BuiltinGenre(lambda: NURIMISAKI),
    shikaku=BuiltinGenre(lambda: SHIKAKU),
    slitherlink=BuiltinGenre(lambda: SLITHERLINK, ("slither",)),
    starbattle=BuiltinGenre(lambda: STARBATTLE),
    sudoku=BuiltinGenre(lambda: SUDOKU, ("classic",)),
    tapa=BuiltinGenre(lambda: TAPA),
    yajilin=BuiltinGenre(lambda: YAJILIN, ("yajirin",)),
    yinyang=BuiltinGenre(lambda: YINYANG),
)
BUILTIN_KINDS = frozendict(
    {name: kind for kind, genre in BUILTIN_GENRES.items() for name in (kind, *genre.aliases)}
)
"""The `kind` for each name and alias of a built-in genre."""
