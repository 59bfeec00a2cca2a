"""Implement the `experiment` command."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from puzzleproof.api.encode import FormulaFormat, encode
from puzzleproof.cli.encoding_options import (
    ENCODING_CHOICES,
    get_encoding_options,
    load_selected_encoders,
)
from puzzleproof.cli.instance_output import write_instances
from puzzleproof.cli.options import (
    AddArgument,
    add_shared_arguments,
    make_integer_parser,
    parse_name_list,
)
from puzzleproof.cli.output import Progress, format_json_line, print_warning
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.core.instances import Instance, SourceLocation, check_choice
from puzzleproof.core.results import (
    EXIT_PROVED,
    combine_exit_statuses,
    format_headline,
    make_error_result,
)
from puzzleproof.core.text import escape_log_line, format_list
from puzzleproof.experiments import plots
from puzzleproof.experiments.configurations import matrix
from puzzleproof.experiments.experiment import experiment
from puzzleproof.experiments.families import family, get_family
from puzzleproof.experiments.summary import Summary, summarise
from puzzleproof.io.entries import make_instance_entry
from puzzleproof.pencil.plugins import load_plugin
from puzzleproof.registry import get_problem
from puzzleproof.runner.discovery import Discovery
from puzzleproof.sat.custom import CustomEncoder
from puzzleproof.sat.options import EXTERNAL_SOLVER_PREFIX, SOLVERS


def add_arguments(add_argument: AddArgument) -> None:
    """Declare the arguments of `experiment`."""
    add_shared_arguments(add_argument, "--seed --timeout --jobs --scheduler --json --genre")
    add_shared_arguments(add_argument, "inputs", nargs="*")
    add_argument(
        "--family",
        type=parse_name_list,
        action="extend",
        default=[],
        metavar="A,B",
        help="seeded families: a genre that can be generated, dense, hanoi or grids",
    )
    add_argument(
        "--sizes",
        type=_parse_sizes,
        default=[],
        metavar="N,N",
        help="the family's side lengths, or numbers of discs",
    )
    add_argument(
        "--count",
        type=make_integer_parser(1),
        default=3,
        metavar="N",
        help="instances of each size; default 3",
    )
    for name, choices in ENCODING_CHOICES.items():
        is_solver = name == "solver"
        all_choices = (*choices, "z3", "exec:COMMAND") if is_solver else choices
        add_argument(
            f"--{name}",
            type=_parse_solver_list if is_solver else parse_name_list,
            action="extend",
            metavar="A,B",
            help=f"any of {', '.join(all_choices)}",
        )
    add_argument(
        "--encoder",
        type=parse_name_list,
        action="extend",
        metavar="A,B",
        help="encoders from a --plugin, or none; default all",
    )
    add_argument(
        "--custom",
        action="append",
        default=[],
        metavar="FILE:FUNCTION",
        help="a custom function that encodes a whole puzzle",
    )
    add_argument(
        "--repeats",
        type=make_integer_parser(1),
        default=1,
        metavar="N",
        help="runs of each trial; default 1",
    )
    add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="record runs in this .csv or .jsonl file, and resume from it",
    )
    add_argument("--plots", type=Path, metavar="DIR", help="draw cactus, scatter and scaling plots")
    add_argument(
        "--plot-format",
        type=parse_name_list,
        action="extend",
        metavar="A,B",
        help="any of svg, pdf, png; default svg",
    )
    add_argument(
        "--export",
        type=Path,
        metavar="DIR",
        help="write the instances as DIMACS and SMT-LIB, and run nothing",
    )


def run_command(arguments: Namespace) -> int:
    """Run every solver configuration on every instance, and print their scores."""
    if not arguments.inputs and not arguments.family:
        raise InputError("give files or directories of instances, or a --family")
    encoders = [*load_selected_encoders(arguments), *map(_load_custom_encoder, arguments.custom)]
    configurations = matrix(**get_encoding_options(arguments), encoder=encoders)
    if arguments.export and encoders:
        raise InputError("--export writes the built-in encoding; 'encode' writes a custom one")
    if arguments.plot_format and not arguments.plots:
        raise InputError("--plot-format needs --plots DIR")
    plot_formats = arguments.plot_format or ["svg"]
    for plot_format in plot_formats:
        check_choice("--plot-format", plot_format, plots.PLOT_FORMATS)
    if arguments.plots:
        plots.require_matplotlib()  # Report a missing extra now, not after hours of runs.
    exit_statuses = {EXIT_PROVED}
    instances = list(_iter_instances(arguments, exit_statuses))
    if not instances and exit_statuses != {EXIT_PROVED}:
        return combine_exit_statuses(exit_statuses)
    if arguments.export:
        for to in ("dimacs", "smt2"):
            exit_statuses.add(_export_formulas(instances, to, arguments.export, arguments.timeout))
        return combine_exit_statuses(exit_statuses)
    runs = experiment(
        instances,
        configurations,
        out=arguments.out,
        repeats=arguments.repeats,
        seed=arguments.seed,
        timeout=arguments.timeout,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
    )
    finished_runs = []
    with closing(runs), Progress("runs") as progress:
        for run in progress.track_items(runs):
            finished_runs.append(run)
            if arguments.json:
                progress.print_line(format_json_line(run._asdict()))
    summary = summarise(finished_runs)
    print(
        "\n".join(map(escape_log_line, _iter_summary_lines(summary))),
        file=sys.stderr if arguments.json else sys.stdout,
    )
    if arguments.plots and summary.scores:
        plots.plot(finished_runs, arguments.plots, plot_formats)
    return combine_exit_statuses({*exit_statuses, summary.exit_status})


def _iter_instances(arguments: Namespace, exit_statuses: set[int]) -> Iterator[Instance]:
    """Yield the input and family instances. A failure is printed and added to `exit_statuses`."""

    def report_error(error: Exception, name: str, source: SourceLocation) -> None:
        result = make_error_result(error, name, source, None)
        print_warning(format_headline(result))
        exit_statuses.add(result.exit_status)

    default_sizes = {name: get_family(name).sizes for name in arguments.family}
    for entry in Discovery(genre=arguments.genre).iter_entries(arguments.inputs):
        try:
            yield entry.load_instance()
        except InputError as error:
            report_error(error, entry.name, entry.source)
    for name, sizes in default_sizes.items():
        for size in arguments.sizes or sizes:
            try:
                yield from family(name, [size], arguments.count, arguments.seed, arguments.timeout)
            except (InputError, UndecidedError) as error:
                report_error(error, f"{name} of size {size}", SourceLocation())


def _export_formulas(
    instances: list[Instance], to: FormulaFormat, directory: Path, timeout: float
) -> int:
    """Write each instance into `directory`, as a query if possible, and return the exit status."""

    def render_formula(instance: Instance) -> str:
        has_query = to in get_problem(instance.kind).query_formats
        return encode(instance, to, query=has_query, timeout=timeout)

    entries = map(make_instance_entry, instances)
    return write_instances(entries, to, directory, render_formula, timeout)


def _parse_sizes(text: str) -> list[int]:
    return list(map(make_integer_parser(0), parse_name_list(text)))


def _parse_solver_list(text: str) -> list[str]:
    """Split `text` at commas. A command keeps its case, and any comma not followed by a solver.

    >>> _parse_solver_list("Z3,exec:Mine --tiers=2,6,minicard")
    ['z3', 'exec:Mine --tiers=2,6', 'minicard']
    """
    solvers: list[str] = []
    for token in text.split(","):
        name = token.strip().lower()
        follows_command = bool(solvers) and solvers[-1].startswith(EXTERNAL_SOLVER_PREFIX)
        if name.startswith(EXTERNAL_SOLVER_PREFIX):
            solvers.append(EXTERNAL_SOLVER_PREFIX + token.strip()[len(EXTERNAL_SOLVER_PREFIX) :])
        elif follows_command and name not in (*SOLVERS, "z3"):
            solvers[-1] += f",{token}"
        else:
            solvers.append(name)
    return solvers


def _load_custom_encoder(reference: str) -> CustomEncoder:
    path, _, name = reference.rpartition(":")
    if not path:
        raise InputError(f"--custom must have the form FILE:FUNCTION, not {reference!r}")
    function = getattr(load_plugin(path), name, None)
    if not callable(function):
        raise InputError(f"{path} defines no function {name!r}")
    return function if isinstance(function, CustomEncoder) else CustomEncoder(name, function)


def _iter_summary_lines(summary: Summary) -> Iterator[str]:
    width = max(map(len, ["contender", *(score.encoding for score in summary.scores)]))
    yield f"{'contender':<{width}}   solved  PAR-2 (s)"
    for score in summary.scores:
        solved_fraction = f"{score.solved}/{score.runs}"
        yield f"{score.encoding:<{width}} {solved_fraction:>8} {score.par2:>10.4f}"
    yield from (f"disagreement: {line}" for line in summary.disagreements)
    yield from (f"error: {line}" for line in summary.errors)
    yield from (f"lost: {line}" for line in summary.lost)
    if summary.unchecked:
        names = format_list(summary.unchecked)
        yield f"unchecked, since no built-in contender solved them: {names}"
    if summary.unconfirmed:
        yield f"solved by one contender only, so not compared: {format_list(summary.unconfirmed)}"
