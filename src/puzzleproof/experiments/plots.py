"""Draw cactus, scatter and scaling plots of an experiment. They need the `plots` extra."""

import io
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from pathlib import Path
from statistics import median
from textwrap import fill
from typing import Any

lazy import matplotlib
lazy from matplotlib import ticker
lazy from matplotlib.figure import Figure

from puzzleproof.core.errors import InputError
from puzzleproof.core.extras import require_extra
from puzzleproof.core.instances import check_choice
from puzzleproof.core.text import escape_unprintable
from puzzleproof.experiments.runs import Run
from puzzleproof.experiments.summary import get_penalised_seconds, mark_wrong_runs, summarise
from puzzleproof.io.outputs import write_output

# The date is omitted, so that the same runs give the same file.
_METADATA_BY_FORMAT: dict[str, dict[str, str | None]] = {
    "svg": {"Creator": "puzzleproof", "Date": None},
    "pdf": {"Creator": "puzzleproof plot", "CreationDate": None},
    "png": {"Software": "puzzleproof plot"},
}
PLOT_FORMATS = tuple(_METADATA_BY_FORMAT)

_PUBLICATION_STYLE = {
    "font.size": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.9",
    "lines.linewidth": 1.1,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # Publishers reject the default, Type 3.
    "svg.hashsalt": "puzzleproof",
}
# Okabe and Ito's palette suits colour-blind readers. Markers distinguish the series in greyscale.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvP<X"
_LINE_STYLES = ("-", "--", ":")
_WIDTH_INCHES = 5.5
_HEIGHT_INCHES = 3.2
_LEGEND_LINE_INCHES = 0.18
_MAX_MARKERS_PER_LINE = 25
_MAX_LABEL_WIDTH = 40
_MIN_AXIS_RATIO = 6  # A logarithmic axis with this ratio between its limits shows two labels.
_TIME_LABEL = "CPU time (s)"

type _RankedRuns = dict[str, list[Run]]
"""The runs of each configuration, by its name, with the best score first."""
type _DrawFunction = Callable[[Any, _RankedRuns], list[Any]]
"""Draws on the axes, and returns one legend handle for each configuration."""


def require_matplotlib() -> None:
    """Raise an error that names the extra to install, unless Matplotlib is available."""
    require_extra("matplotlib", "plots")


def plot(
    runs: Iterable[Run], folder: str | os.PathLike[str], formats: Sequence[str] = ("svg",)
) -> list[Path]:
    """Write the three plots of `runs` to `folder` in each of `formats`, and return their paths.

    An unsolved run counts as twice its timeout.
    """
    for file_format in formats:
        check_choice("a plot's format", file_format, PLOT_FORMATS)
    runs = [run for run in mark_wrong_runs(runs) if run.status != "lost"]
    if not runs:
        raise InputError("there are no runs to plot")
    require_matplotlib()
    ranked_runs = {
        score.encoding: [run for run in runs if run.encoding == score.encoding]
        for score in summarise(runs).scores
    }
    draw_functions = {"cactus": _draw_cactus, "scatter": _draw_scatter, "scaling": _draw_scaling}
    paths = []
    for name, draw_plot in draw_functions.items():
        with matplotlib.rc_context(_PUBLICATION_STYLE):
            figure = _create_figure(ranked_runs, draw_plot)
            for file_format in formats:
                buffer = io.BytesIO()
                metadata = _METADATA_BY_FORMAT[file_format]
                figure.savefig(buffer, format=file_format, metadata=metadata)
                path = Path(folder, f"{name}.{file_format}")
                write_output(path, "plot", buffer.getvalue())
                paths.append(path)
    return paths


def _create_figure(ranked_runs: _RankedRuns, draw_plot: _DrawFunction) -> Any:
    labels = list(map(_format_label, ranked_runs))
    has_short_labels = max(map(len, ranked_runs)) < _MAX_LABEL_WIDTH * 0.6
    column_count = 3 if has_short_labels else 2
    legend_line_count = ceil(sum(label.count("\n") + 1 for label in labels) / column_count)
    height = _HEIGHT_INCHES + _LEGEND_LINE_INCHES * legend_line_count
    figure = Figure((_WIDTH_INCHES, height), layout="constrained")
    axes = figure.subplots()
    axes.set_yscale("log")
    handles = draw_plot(axes, ranked_runs)
    all_runs = [*runs for runs in ranked_runs.values()]
    penalties = {get_penalised_seconds(run) for run in all_runs if run.status != "solved"}
    if draw_plot is not _draw_cactus and len(penalties) == 1:
        (penalty,) = penalties
        axes.axhline(penalty, color="0.5", linewidth=0.6, linestyle=":")
        axes.text(0.01, penalty, "unsolved", va="bottom", transform=axes.get_yaxis_transform())
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log":
            _set_decimal_ticks(axis)
    figure.legend(handles, labels, loc="outside lower center", ncols=column_count)
    return figure


def _set_decimal_ticks(axis: Any) -> None:
    """Label `axis` with numbers such as 0.002, since a short axis may contain no power of ten."""
    low, high = axis.get_view_interval()
    margin = max(_MIN_AXIS_RATIO * low / high, 1) ** 0.5
    axis.set_view_interval(low / margin, high * margin)
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(ticker.NullFormatter())


def _format_label(name: str) -> str:
    return fill(escape_unprintable(name), _MAX_LABEL_WIDTH).replace("$", r"\$")


def _compute_median_seconds(runs: list[Run], group_field: str) -> dict[Any, float]:
    """Return the median penalised time of `runs` for each value of `group_field`, in order."""
    seconds_by_key = defaultdict(list)
    for run in runs:
        seconds_by_key[getattr(run, group_field)].append(get_penalised_seconds(run))
    return {key: median(seconds_by_key[key]) for key in sorted(seconds_by_key)}


def _get_series_style(index: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "linestyle": _LINE_STYLES[index // len(_COLOURS) % len(_LINE_STYLES)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "markersize": 4,
        "markerfacecolor": "none",
    }


def _draw_cactus(axes: Any, ranked_runs: _RankedRuns) -> list[Any]:
    """Plot the sorted times of the solved runs of each configuration."""
    handles = []
    for index, runs in enumerate(ranked_runs.values()):
        times = sorted(run.cpu_seconds for run in runs if run.status == "solved")
        style = _get_series_style(index) | {"markevery": len(times) // _MAX_MARKERS_PER_LINE + 1}
        handles += axes.plot(range(1, len(times) + 1), times, **style)
    axes.set(xlabel="Runs solved", ylabel=f"{_TIME_LABEL} of each run")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    return handles


def _draw_scatter(axes: Any, ranked_runs: _RankedRuns) -> list[Any]:
    """Plot each instance's time against its time with the best configuration, the diagonal."""
    best_name, *other_names = ranked_runs
    baseline = _compute_median_seconds(ranked_runs[best_name], "id")
    diagonal = [min(baseline.values()) / 1.2, max(baseline.values()) * 1.2]
    handles: list[Any] = axes.plot(diagonal, diagonal, **_get_series_style(0) | {"marker": ""})
    for index, name in enumerate(other_names, 1):
        medians = _compute_median_seconds(ranked_runs[name], "id")
        shared_ids = [instance_id for instance_id in medians if instance_id in baseline]
        x_values = [baseline[instance_id] for instance_id in shared_ids]
        y_values = [medians[instance_id] for instance_id in shared_ids]
        handles += axes.plot(x_values, y_values, **_get_series_style(index) | {"linestyle": ""})
    x_label = f"{_TIME_LABEL} of {_format_label(best_name)}"
    axes.set(xscale="log", xlabel=x_label, ylabel=_TIME_LABEL)
    return handles


def _draw_scaling(axes: Any, ranked_runs: _RankedRuns) -> list[Any]:
    """Plot the median time of each configuration against the size of the instances."""
    handles = []
    for index, runs in enumerate(ranked_runs.values()):
        medians = _compute_median_seconds(runs, "size")
        handles += axes.plot(list(medians), list(medians.values()), **_get_series_style(index))
    axes.set(xlabel="Size (cells, or discs)", ylabel=f"Median {_TIME_LABEL}")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    return handles
