"""Read and write the keys of a paths instance, for TOML, JSON and certificates."""

from puzzleproof.core.errors import InputError
from puzzleproof.io.instance_record import InstanceRecord, serialize_integer
from puzzleproof.paths.grid import Grid
from puzzleproof.paths.instance import PathsInstance
lazy from puzzleproof.paths.grid_reader import read_path_grid


def get_allowed_keys(kind: str) -> tuple[str, ...]:
    """Return the keys besides `kind` and `name`."""
    return ("width", "height", "blocked", "grid", "claim", "modulus", "symbolic")


def read_instance(record: InstanceRecord, name: str) -> PathsInstance:
    """Return the instance that `record` states."""
    if (grid_text := record.get_value("grid", str)) is not None:
        if record.values.keys() & {"width", "height", "blocked"}:
            raise InputError("give either 'grid', or 'width', 'height' and 'blocked'")
        try:
            grid = read_path_grid(grid_text, is_one_grid=True)
        except InputError as error:
            raise InputError(
                str(error), (record.find_key_line("grid") or 0) + (error.line or 0)
            ) from None
    else:
        cells = record.get_value("blocked", list, [])
        if not all(type(cell) is list and list(map(type, cell)) == [int, int] for cell in cells):
            raise InputError(
                "'blocked' must list [column, row] pairs", record.find_key_line("blocked")
            )
        width, height = (
            record.require_value(key, record.get_integer(key)) for key in ("width", "height")
        )
        grid = Grid.of(width, height, map(tuple, cells))
    symbolic = record.get_value("symbolic", bool, False)
    return PathsInstance(
        grid, record.get_integer("claim"), record.get_integer("modulus"), symbolic, name=name
    )


def serialize_instance(instance: PathsInstance) -> dict[str, object]:
    """Return the keys from which `read_instance` rebuilds `instance`. None omits a key."""
    return {
        "width": instance.grid.width,
        "height": instance.grid.height,
        "blocked": sorted(map(list, instance.grid.blocked)) or None,
        "claim": serialize_integer(instance.claim),
        "modulus": serialize_integer(instance.modulus),
        "symbolic": instance.symbolic or None,
    }
