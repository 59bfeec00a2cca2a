"""Compile the Typst templates of this package."""

import json
import os
import re
from collections.abc import Iterable
from importlib.resources import files
from math import sqrt
from typing import Any
from xml.etree import ElementTree

lazy import typst

from puzzleproof.core.errors import InputError
from puzzleproof.core.extras import require_extra

PNG_SCALE, MAX_PNG_PIXELS = 2, 40_000_000
_POINTS_PER_INCH = 72
_MISSING_GLYPH_PATTERN = re.compile(r'the text `"(.*?)"` could not be displayed')

type FontDirectories = Iterable[str | os.PathLike[str]]


class MissingGlyphError(InputError):
    """No available font has glyphs for the characters `text`."""

    def __init__(self, text: str) -> None:
        super().__init__(f"no font has {text!r}")
        self.text = text


def compile_template(
    template: str, data: object, fonts: FontDirectories = (), **options: Any
) -> bytes:
    """Compile `template` with the Typst `options`, and with `fonts` as extra font directories.

    `data` is passed as JSON, so that user-supplied text is never parsed as markup.
    """
    require_extra("typst", "print")
    source = (files(__package__) / template).read_bytes()
    inputs, directories = {"data": json.dumps(data)}, [os.fspath(path) for path in fonts]
    for directory in directories:
        if not os.path.isdir(directory):
            raise InputError(f"the font path {directory} is not a directory")
    try:
        return bytes(typst.compile(source, sys_inputs=inputs, font_paths=directories, **options))
    except typst.TypstError as error:
        if match := _MISSING_GLYPH_PATTERN.search(error.message):
            raise MissingGlyphError(match[1]) from None
        raise


def png_of(svg: str) -> bytes:
    """Return `svg` as a PNG at twice its size, or smaller to stay within `MAX_PNG_PIXELS`."""
    root = ElementTree.fromstring(svg)
    width, height = float(root.attrib["width"]), float(root.attrib["height"])
    scale = min(PNG_SCALE, sqrt(MAX_PNG_PIXELS / (width * height)))
    data = {"svg": svg, "width": width}
    return compile_template("picture.typ", data, format="png", ppi=_POINTS_PER_INCH * scale)
