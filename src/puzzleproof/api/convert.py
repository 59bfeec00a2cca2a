"""Write instances in another format."""

from functools import partial

from puzzleproof.api.load import load
from puzzleproof.core.deadline import DEFAULT_TIMEOUT
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, check_choice
from puzzleproof.core.results import make_result_exception
from puzzleproof.io.outputs import FORMATS, Format
from puzzleproof.registry import get_problem
lazy from puzzleproof.api.inputs import Inputs
lazy from puzzleproof.api.prove import prove
lazy from puzzleproof.formats.record_writer import write_record
lazy from puzzleproof.formats.toml_writer import write_toml
lazy from puzzleproof.reports.pictures import render_instance_svg, render_result_svg


def convert(
    instances: Inputs,
    to: Format,
    *,
    solved: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> str:
    """Return `instances` as one document in the format `to`.

    With `solved`, each puzzle's unique solution is filled in.
    """
    check_choice("the format", to, FORMATS)
    loaded = list(load(instances))
    if solved:
        loaded = [add_unique_solution(instance, timeout) for instance in loaded]
    if to == "toml":
        return write_toml(loaded)
    if to == "jsonl":
        return "".join(map(write_record, loaded))
    if to != "url" and len(loaded) != 1:
        raise InputError(
            f"a {to} file holds one instance, not {len(loaded)}; "
            "give a directory for several with --out"
        )
    if to == "svg":
        return _render_svg(loaded[0], solved, timeout)
    return "".join(
        get_problem(instance.kind).write_native_format(instance, to) for instance in loaded
    )


def add_unique_solution(instance: Instance, timeout: float) -> Instance:
    """Return a puzzle with its unique solution as its answer, or any other `instance` unchanged."""
    solved_instance: Instance = get_problem(instance.kind).add_solution(
        instance, partial(prove, timeout=timeout)
    )
    return solved_instance


def _render_svg(instance: Instance, solved: bool, timeout: float) -> str:
    """Draw `instance`, or its result if the instance has no picture."""
    if svg := render_instance_svg(instance, solved):
        return svg
    result = prove(instance, timeout=timeout)
    if svg := render_result_svg(result):
        return svg
    raise make_result_exception(result, "there is nothing to draw")
