"""Ayeheya: Roomshade with every room symmetric."""

from puzzleproof.pencil.genres.roomshade import ROOMSHADE
from puzzleproof.pencil.rules.rooms import require_symmetric_rooms

AYEHEYA = ROOMSHADE.variant("ayeheya", adding=[require_symmetric_rooms])
