"""Convert between an instance of any problem and its keys."""

from dataclasses import replace

from puzzleproof.core.instances import DEFAULT_KIND, Instance
from puzzleproof.io.instance_record import (
    METADATA_KEYS,
    InstanceRecord,
    check_keys,
    merge_claim_keys,
    read_metadata,
)
from puzzleproof.registry import get_problem


def read_instance_record(record: InstanceRecord, extra_keys: tuple[str, ...] = ()) -> Instance:
    """Return the instance that `record` states. `extra_keys` are left to the caller."""
    kind = record.get_keyword("kind", DEFAULT_KIND)
    problem = get_problem(kind)
    check_keys(record, ("kind", "name", *problem.get_allowed_keys(kind), *extra_keys))
    instance: Instance = problem.read_instance(record, record.get_value("name", str, ""))
    return instance


def read_instance_with_metadata(record: InstanceRecord) -> Instance:
    """Return the instance of `record` with its metadata, which a certificate never holds."""
    instance = read_instance_record(record, METADATA_KEYS)
    if record.values.keys().isdisjoint(METADATA_KEYS):
        return instance
    return replace(instance, metadata=read_metadata(record))


def serialize_instance(instance: Instance) -> dict[str, object]:
    """Return the keys and values that `read_instance_record` turns back into `instance`."""
    return merge_claim_keys(instance, get_problem(instance.kind).serialize_instance(instance))
