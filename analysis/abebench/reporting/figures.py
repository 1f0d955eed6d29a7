"""A figure for each table: a panel per metric, against the swept key that varies most."""

import itertools
import math
import textwrap
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator

from abebench.errors import InputError
from abebench.notation import is_plain_text, parse_number
from abebench.reporting.layout import assignments
from abebench.reporting.results import Results, Table
from abebench.reporting.text import fit_labels
from abebench.running.statistics import Estimate

# Okabe and Ito's palette, which stays distinct under colour blindness. Markers differ too.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_MARKERS = "os^Dv"
_MAX_LEGEND = 24
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.hspace": 0.06,
    "svg.hashsalt": "abebench",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
}

Series = dict[str, list[tuple[str, Estimate]]]


def _numeric(texts: list[str]) -> list[float] | None:
    """None unless each text is a number of its own."""
    try:
        numbers = [float(parse_number(text)) for text in texts]
    except InputError:
        return None
    return None if any(map(is_plain_text, texts)) or len(set(numbers)) < len(texts) else numbers


def _choose_x(table: Table) -> str | None:
    def rank(key: str) -> tuple[bool, int]:
        values = list({row.keys[key] for row in table.plan.rows if key in row.keys})
        return len(values) > 1 and _numeric(values) is not None, len(values)

    return table.plan.x or max(table.plan.keys, key=rank, default=None)


def _panels(table: Table, x: str) -> dict[tuple[str, str], Series]:
    """By title and unit. A table with times shows those and its sizes; any other, every metric."""
    rows = table.plan.rows
    own = [row for row in rows if any(cell.quantity for cell in row.cells)]
    # A key that follows from x tells no two series apart.
    along = len({row.keys.get(x) for row in own})
    others = [
        k for k in table.plan.keys if len({(r.keys.get(x), r.keys.get(k)) for r in own}) > along
    ]
    found = [
        (row, cell, cell.plan.quantity.metric, cell.estimate)
        for column in zip(*table.cells, strict=True)
        for row, cell in zip(rows, column, strict=True)
        if cell.estimate and cell.plan.quantity and x in row.keys
    ]
    if any(metric.startswith("time.") for _, _, metric, _ in found):
        found = [entry for entry in found if entry[2].startswith(("time.", "size."))]
    panels: dict[tuple[str, str], Series] = defaultdict(lambda: defaultdict(list))
    for row, cell, _, estimate in found:
        label = assignments({k: row.keys[k] for k in others if k in row.keys} | cell.column.across)
        panels[cell.column.title, cell.column.unit][label].append((row.keys[x], estimate))
    return panels


def _error_bars(values: list[Estimate]) -> list[list[float]]:
    return [
        [e.value - (e.low or e.value) for e in values],
        [(e.high or e.value) - e.value for e in values],
    ]


def _draw(axes: Axes, series: Series, styles: dict[str, tuple[str, str]], unit: str) -> None:
    ticks = list(dict.fromkeys(text for points in series.values() for text, _ in points))
    numbers = _numeric(ticks)
    place = dict(zip(ticks, numbers or range(len(ticks)), strict=True))
    for label, points in series.items():
        points = sorted(points, key=lambda point: place[point[0]])
        values = [estimate for _, estimate in points]
        colour, marker = styles[label]
        axes.errorbar(
            [place[text] for text, _ in points],
            [e.value for e in values],
            yerr=_error_bars(values),
            color=colour,
            marker=marker,
            markersize=4,
            capsize=2,
            linestyle="-" if numbers else "none",
            label=label,
        )

    if numbers and min(numbers) > 0 and max(numbers) >= 8 * min(numbers):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if not numbers:
        axes.set_xlim(-0.5, len(ticks) - 0.5)
    shown = sorted(ticks, key=place.__getitem__)[:: math.ceil(len(ticks) / 8)]
    slant = 30 if sum(map(len, shown)) > 30 else 0
    axes.set_xticks([place[t] for t in shown], fit_labels(shown, 24), rotation=slant)

    heights = [estimate.value for points in series.values() for _, estimate in points]
    if unit == "ratio":
        axes.axhline(1, color="grey", linewidth=0.8, linestyle=":")
    if min(heights) > 0 and max(heights) > 10 * min(heights):
        axes.set_yscale("log")
        few_decades = max(heights) < 100 * min(heights)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if few_decades else (1,)))
        axes.yaxis.set_minor_formatter(NullFormatter())
    elif min(heights) >= 0:
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.grid(axis="y", alpha=0.25)


def _by_label(panels: dict[tuple[str, str], Series]) -> dict[tuple[str, str], Series]:
    """A panel for each series, in which the metrics are the series."""
    turned: dict[tuple[str, str], Series] = defaultdict(dict)
    for (title, unit), series in panels.items():
        for label, points in series.items():
            turned[label, unit][title] = points
    return turned


def _stack(axes: Axes, series: Series, styles: dict[str, tuple[str, str]], unit: str) -> None:
    tops = {text: 0.0 for points in series.values() for text, _ in points}
    places = {text: place for place, text in enumerate(tops)}
    for label, points in series.items():
        axes.bar(
            [places[text] for text, _ in points],
            [estimate.value for _, estimate in points],
            bottom=[tops[text] for text, _ in points],
            color=styles[label][0],
            edgecolor="white",
            linewidth=0.5,
            yerr=_error_bars([estimate for _, estimate in points]),
            error_kw={"linewidth": 0.7, "capsize": 2},
        )
        for text, estimate in points:
            tops[text] += estimate.value
    axes.set_xticks(range(len(tops)), fit_labels(list(tops), 24))


def make_figure(table: Table) -> Figure | None:
    x = _choose_x(table)
    if not table.plan.figure or x is None or not (panels := _panels(table, x)):
        return None
    stacked = table.plan.stacked
    draw, panels = (_stack, _by_label(panels)) if stacked else (_draw, panels)
    labels = list(dict.fromkeys(label for series in panels.values() for label in series))
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
    styles = dict(zip(labels, looks, strict=False))

    columns = len(panels) if len(panels) <= 4 else 3
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(max(3.0 * columns, 5), 2.5 * rows + 0.4), layout="constrained")
    handles: dict[str, Any] = {}
    for index, ((title, unit), series) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, index)
        draw(axes, series, styles, unit)
        axes.set(xlabel=x, ylabel=unit)
        axes.set_title(textwrap.fill(title, 34), fontsize=10)
        handles |= dict(
            zip(series, axes.containers[1::2] if stacked else axes.containers, strict=True)
        )
    if 1 < len(labels) <= _MAX_LEGEND:
        names = fit_labels(list(handles), 48)
        width = sum(min(len(name), 48) for name in names) / len(names)
        fitting = int(11 * figure.get_figwidth() / (width + 5))
        figure.legend(
            handles.values(),
            names,
            loc="outside lower center",
            ncols=max(fitting, 1),
            frameon=False,
        )
    return figure


def write_figures(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        for table in results.tables:
            if figure := make_figure(table):
                figure.savefig(folder / f"{table.plan.name}.svg", metadata={"Date": None})
                figure.set_layout_engine("none")  # It is laid out, which is the slow part.
                figure.savefig(folder / f"{table.plan.name}.pdf", metadata={"CreationDate": None})
