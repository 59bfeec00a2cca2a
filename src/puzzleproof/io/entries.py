"""An entry is an instance that is located but not yet parsed, so that a worker can parse it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, NoReturn

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, SourceLocation


class Entry(NamedTuple):
    """An unparsed instance. With `has_explicit_name`, `name` overrides the instance's name."""

    name: str
    source: SourceLocation
    parse: Callable[[], Instance]
    notes: tuple[str, ...] = ()
    has_explicit_name: bool = False

    def load_instance(self) -> Instance:
        """Parse the instance, and return it with the entry's name, source and notes."""
        instance = self.parse()
        name = self.name if self.has_explicit_name or not instance.name else instance.name
        return replace(instance, name=name, source=self.source, notes=self.notes + instance.notes)


def make_instance_entry(instance: Instance) -> Entry:
    """Return an entry for an `instance` that is already parsed."""
    return Entry(instance.name, instance.source, partial(_return_instance, instance))


def make_error_entry(name: str, source: SourceLocation, error: InputError) -> Entry:
    """Return an entry that raises `error` when loaded, so that it is reported in input order."""
    return Entry(name, source, partial(_raise_error, error))


def _return_instance(instance: Instance) -> Instance:
    return instance


def _raise_error(error: InputError) -> NoReturn:
    raise error
