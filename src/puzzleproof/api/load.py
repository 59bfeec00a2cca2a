"""Load instances from files, directories and links."""

from collections.abc import Iterator

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import make_error_result
from puzzleproof.runner.discovery import Discovery
lazy from puzzleproof.api.inputs import Inputs


def load(inputs: Inputs, *, genre: str | None = None) -> Iterator[Instance]:
    """Yield the instances in `inputs`. Raise `InputError` at the first invalid one."""
    for entry in Discovery(genre=genre).iter_entries(inputs):
        try:
            yield entry.load_instance()
        except InputError as error:
            label = make_error_result(error, entry.name, entry.source, None).label
            raise InputError(f"{label}: {error}") from None
