import gc
import weakref

import pytest

from puzzleproof import check, grade, judge, verify
from puzzleproof.constraints.graph import Graph
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.core import caches
from puzzleproof.core.caches import MAX_CACHE_SIZE, cache_by_size


class Value:
    def __init__(self, size):
        self.size = size


def test_many_small_entries_are_all_kept():
    get_value = cache_by_size(lambda _: 1)(Value)
    values = list(map(get_value, range(5_000)))
    assert list(map(get_value, range(5_000))) == values


def test_the_total_size_is_bounded_and_the_newest_entry_is_kept():
    get_value = cache_by_size(lambda size: size)(Value)
    live_values = weakref.WeakSet()
    for size in range(1, 2 * MAX_CACHE_SIZE, 997):
        live_values.add(get_value(size))
        assert get_value(size) in live_values
        assert sum(value.size for value in live_values) <= max(size, MAX_CACHE_SIZE)


def count_live_boards(height):
    objects = gc.get_objects()
    layouts = [item for item in objects if type(item) is VariableLayout and item.height == height]
    graphs = [
        item for item in objects if issubclass(type(item), Graph) and item.node_count % height == 0
    ]
    return len(layouts) + len(graphs)


@pytest.mark.parametrize("command", ["verify", "check", "judge", "grade"])
def test_a_batch_frees_earlier_boards_without_the_garbage_collector(command, monkeypatch, tmp_path):
    monkeypatch.setattr(caches, "MAX_CACHE_SIZE", 1)
    height, board_widths = 37, range(2, 12)
    links = [
        f"https://puzz.link/p?heyawake/{width}/{height}/"
        + "0" * (((width - 1) * height + 4) // 5 + (width * (height - 1) + 4) // 5 + 1)
        for width in board_widths
    ]

    def run_batch(links):
        if command == "judge":
            widths = {link: int(link.split("/")[4]) for link in links}
            return all(judge(links, {link: ["." * widths[link]] * height for link in links}))
        if command == "grade":
            return all(puzzle_grade.result for puzzle_grade in grade(links))
        if command == "check":
            return all(verify(links, certify=tmp_path)) and all(check(tmp_path))
        return all(verify(links))

    gc.collect()
    gc.disable()
    try:
        assert run_batch(links[:3])
        expected_count = count_live_boards(height)
        assert run_batch(links[3:])
        assert count_live_boards(height) <= expected_count
    finally:
        gc.enable()
