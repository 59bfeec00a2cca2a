"""Builders of Penpa+ links."""

import base64
import json
import zlib
from itertools import pairwise


def compress_payload(text):
    compressor = zlib.compressobj(wbits=-15)
    return base64.b64encode(compressor.compress(text.encode()) + compressor.flush()).decode()


def build_payload_link(text):
    return f"https://example.org/#m=edit&p={compress_payload(text)}"


def build_board_link(tag, size, problem, layer=None, answer=None, *, fields=None, lines=None):
    """Return a link to a board with no margins. Its first cell index is 2 * (width + 4) + 2.

    `fields` and `lines` override header fields and payload lines by index.
    """
    width, height = size
    cells = [(y + 2) * (width + 4) + x + 2 for y in range(height) for x in range(width)]
    cell_deltas = [cell - previous for previous, cell in pairwise([0, *cells])]
    header = f"square,{width},{height},38,0,1,1,999,999,0,0,0,0,0,0,Title: ,Author: ,,,OFF,false"
    header_fields = dict(enumerate(header.split(","))) | (fields or {})
    line_values = {
        1: [0, 0, 0, 0],
        2: {"grid": ["1", "2", "1"]},
        3: problem,
        4: layer or {},
        5: cell_deltas,
    }
    line_values |= {10: [3, 2, 5], 17: [tag]} | (lines or {})
    payload = [
        json.dumps(line_values[index]) if index in line_values else ""
        for index in range(1, max(line_values) + 1)
    ]
    link = build_payload_link(
        "\n".join([",".join(map(str, header_fields.values())), *payload]).replace("z", "zZ")
    )
    return link + (f"&a={compress_payload(json.dumps(answer))}" if answer else "")


def make_number_layer(values, style=1, mode="1"):
    return {"number": {cell: [value, style, mode] for cell, value in values.items()}}


def make_circle_layer(styles, shape="circle_L"):
    return {"symbol": {cell: [style, shape, 1] for cell, style in styles.items()}}
