"""Write instances as JSON Lines."""

import json
import re

from puzzleproof.core.instances import Instance
from puzzleproof.registry import get_problem

# Some readers break a line at the first three, and GitHub Actions would obey the last.
_UNSAFE_CHARACTER = re.compile("[\x85\u2028\u2029\ud800-\udfff]|#(?=\\[)")


def write_record(instance: Instance) -> str:
    """Return one line of JSON, which `read_record` turns back into `instance`."""
    problem_keys = get_problem(instance.kind).get_record_keys(instance)
    metadata_keys = instance.metadata.as_dict()
    meta = dict(metadata_keys.pop("meta", {}))
    metadata_keys |= {"difficulty": meta.pop("difficulty", None), "meta": meta or None}
    record = {"name": instance.name or None, "kind": instance.kind} | problem_keys | metadata_keys
    non_null_keys = {key: value for key, value in record.items() if value is not None}
    text = json.dumps(non_null_keys, ensure_ascii=False, default=str)  # TOML's dates become text.
    return _UNSAFE_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
