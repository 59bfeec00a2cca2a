"""Read a JSON record that has a puzzle link, with claims and metadata in its other fields."""

from dataclasses import replace
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Metadata
from puzzleproof.core.text import format_value
from puzzleproof.io.claims import is_claim_name
from puzzleproof.io.instance_record import METADATA_KEYS, InstanceRecord, read_metadata
from puzzleproof.io.json_records import DESCRIPTIVE_KEYS, LINK_KEYS
from puzzleproof.pencil.answers import read_answer
from puzzleproof.pencil.formats.links import read_link
from puzzleproof.pencil.formats.pages import is_puzzle_link_on_page
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.registry import find_genre

_NON_METADATA_KEYS = {*LINK_KEYS, *DESCRIPTIVE_KEYS, "name", "kind", "expect", "answer", "marks"}
_VARIANT_KEYS = ("add_rules", "drop_rules", "given")
_RESULT_KEYS = ("status", "claim", "method", "message", "notes", "seconds", "certificate")


def read_link_record(fields: dict[str, Any], genre: str | None) -> PuzzleInstance:
    """Return the instance of a record that has one of `LINK_KEYS`."""
    if "verdict" in fields:
        fields = _convert_result_to_claims(fields)
    links = [fields[key] for key in LINK_KEYS if key in fields]
    for link in links:
        if not isinstance(link, str):
            raise InputError(f"a link must be text, not {format_value(link)}")
    # The last key is the most specific. Beside it, a plain `url` is often the source page.
    instance = read_link(links[-1].strip(), genre)
    for other_link in links[:-1]:
        if (
            is_puzzle_link_on_page(other_link)
            and read_link(other_link.strip(), genre).puzzle != instance.puzzle
        ):
            raise InputError("the record has links to different puzzles")
    if "solution" in fields and "answer" not in fields:
        fields["answer"] = fields.pop("solution")
    _check_matches_link(fields, instance)
    overrides: dict[str, Any] = {}
    if (expect := str(fields.get("expect", "unique")).strip().lower()) != instance.expect:
        overrides["expect"] = expect
    if "answer" in fields:
        overrides["answer"] = read_answer(instance.puzzle, fields["answer"])
        if instance.answer not in (None, overrides["answer"]):
            raise InputError("the record's answer differs from the one in its link")
    if "marks" in fields:
        overrides["marks"] = read_answer(instance.puzzle, fields["marks"], "the marks", "?")
    if metadata_fields := {
        key: value for key, value in fields.items() if key not in _NON_METADATA_KEYS
    }:
        overrides["metadata"] = replace(
            instance.metadata, **_read_record_metadata(metadata_fields).as_dict()
        )
    return replace(instance, **overrides) if overrides else instance


def _convert_result_to_claims(fields: dict[str, Any]) -> dict[str, Any]:
    """Return `fields` with `verdict` renamed to `expect`.

    If the record is a result, as `generate --json` prints, its first solution becomes `answer`.
    """
    verdict = fields.pop("verdict")
    if fields.setdefault("expect", verdict) != verdict:
        raise InputError(
            f"'expect' and 'verdict' differ: {format_value(fields['expect'])} "
            f"and {format_value(verdict)}"
        )
    if "status" not in fields or "message" not in fields:
        return fields
    if solutions := InstanceRecord(fields).get_value("solutions", list):
        fields.setdefault("answer", solutions[0])
    return {key: value for key, value in fields.items() if key not in (*_RESULT_KEYS, "solutions")}


def _check_matches_link(fields: dict[str, Any], instance: PuzzleInstance) -> None:
    """Refuse a size or kind in `fields` that differs from the link's, as it would mislead."""
    puzzle = instance.puzzle
    for key, link_value in (("width", puzzle.width), ("height", puzzle.height)):
        if key in fields and str(fields[key]) != str(link_value):
            raise InputError(
                f"the record has {key} {format_value(fields[key])}, and its link {link_value}"
            )
    if "kind" in fields and find_genre(str(fields["kind"])) is not puzzle.genre:
        raise InputError(
            f"the record has kind {format_value(fields['kind'])}, and its link {puzzle.kind}"
        )


def _read_record_metadata(fields: dict[str, Any]) -> Metadata:
    """Read `fields` as metadata. A custom key goes under `meta`, unless it may be a claim."""
    standard_fields, custom_fields = dict[str, Any](), dict[str, Any]()
    for key, value in fields.items():
        if key in METADATA_KEYS and isinstance(value, dict if key == "meta" else str):
            standard_fields[key] = value
        elif key in _VARIANT_KEYS or is_claim_name(key):
            raise InputError(
                f"the key {format_value(key)} would not be read; beside a link, a claim goes under "
                "'expect' or 'answer', and anything under 'meta' is not interpreted"
            )
        else:
            custom_fields[key] = value
    meta = standard_fields.get("meta", {}) | custom_fields
    return read_metadata(InstanceRecord(standard_fields | {"meta": meta}))
