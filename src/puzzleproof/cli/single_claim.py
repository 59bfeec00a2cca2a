"""Build, prove and print one claim, for the commands `hanoi` and `paths`."""

from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import replace

from puzzleproof.api.prove import prove
from puzzleproof.cli.output import format_json_line
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.results import make_error_result
from puzzleproof.io.files import read_text
from puzzleproof.reports.terminal import format_result_details
lazy from puzzleproof.io.outputs import write_output
lazy from puzzleproof.reports.pictures import render_result_svg


def reject_instance_options(is_option_set: Mapping[str, bool]) -> None:
    """Raise `InputError` if any option is set. Each describes one instance, not a theorem."""
    if options := [option for option, is_set in is_option_set.items() if is_set]:
        raise InputError(f"'all' proves one fixed theorem; give a size to use {', '.join(options)}")


def parse_file[T](path: str, parse_text: Callable[[str], T]) -> T:
    """Apply `parse_text` to the file at `path`, and add the path and line to any `InputError`."""
    try:
        return parse_text(read_text(path))
    except InputError as error:
        raise InputError(f"{SourceLocation(path, error.line)}: {error}") from None


def prove_single_claim(
    name: str, build_instance: Callable[[Namespace], Instance], arguments: Namespace
) -> int:
    """Prove the instance that `arguments` state, print the result, and return the exit status."""
    options = {
        key: getattr(arguments, key) for key in ("engine", "certify", "timeout") if key in arguments
    }
    try:
        instance = replace(build_instance(arguments), name=name, source=SourceLocation(name))
    except InputError as error:
        result = make_error_result(error, name, SourceLocation(name), None)
    else:
        result = prove(instance, **options)
    if arguments.json:
        print(format_json_line(result.as_json()))
    else:
        print(format_result_details(result, getattr(arguments, "draw", False)))
    if arguments.svg and result.status != "error":
        if (svg := render_result_svg(result)) is None:
            raise InputError("cannot write --svg: the result has nothing, or too much, to draw")
        write_output(arguments.svg, "picture", svg)
    return result.exit_status
