"""The paper's figures, drawn from a run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ... import plot
from ..._base.checks import Floats
from ...subspace.trajectories import trajectories
from ..estimates import Estimate
from ..reports import COLOURS, draw_estimates
from .ablation import STEPS
from .paper import FRAME_LENGTH, HOP_LENGTH, SNRS, SUB1, TABLE_1, Setting
from .protocol import COMPARED, RECOGNIZER, Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RATE = "recognition rate (%)"


def strongest(x: Floats, setting: Setting, count: int) -> tuple[Figure, int]:
    """Figures 1 to 3, and the number of trajectories that there are."""
    found = trajectories(x, FRAME_LENGTH, HOP_LENGTH, *setting, threads=1)
    figure = plot.new_figure(1, 1)
    plot.trajectories(found, count=count, figure=figure)
    if count == 1:
        figure.set_size_inches(5, 4.2)
    return figure, len(found)


def sweep(results: Results, settings: Sequence[Setting], field: str, label: str) -> Figure:
    """Figures 4 and 5, with the points that Table 1 gives."""
    figure = plot.new_figure(9, 3.3)
    values = [getattr(setting, field) for setting in settings]
    published = {getattr(s, field): TABLE_1[s] for s in settings if s in TABLE_1}
    ours = [results.rate(s) for s in settings], [results.count(s) for s in settings]
    for axes, estimates, points in zip(figure.subplots(1, 2), ours, zip(*published.values(), strict=True), strict=True):
        draw_estimates(axes, values, estimates, "this run", COLOURS[0])
        axes.plot(list(published), points, "D", color=COLOURS[1], markerfacecolor="none", label="the paper's Table 1")
        axes.set(xlabel=label, xticks=values)
    left, right = figure.axes
    left.set(ylabel=_RATE, ylim=(0, 102))
    right.set(ylabel="trajectories a prototype", ylim=(0, None))
    right.legend(frameon=False)
    return figure


def noise(results: Results) -> Figure:
    """Figure 6."""
    figure = plot.new_figure(8, 4)
    axes = figure.add_subplot()
    for method, colour, marker in zip(COMPARED, COLOURS, "os^vDP", strict=True):
        draw_estimates(axes, SNRS, [results.rate(method, snr) for snr in SNRS], str(method), colour, marker)
    axes.axhline(results.chance, color="0.5", linestyle=":", label="chance")
    axes.set(xlabel="signal-to-noise ratio (dB)", ylabel=_RATE, xticks=SNRS, ylim=(0, 102))
    figure.legend(loc="outside right center", frameon=False)
    return figure


def ablation(results: Results) -> Figure:
    """A bar for each step, coloured by what it changes."""
    figure = plot.new_figure(9, 3.7)
    axes = figure.add_subplot()
    kinds = {"level": COLOURS[0], "timing": COLOURS[4], "distance": COLOURS[2]}
    bars: list[tuple[str, Estimate, str]] = [
        ("Sub1, as published", results.rate(SUB1), ""),
        *((f"+ {step}".replace("XᵀX", "$X^TX$"), results.rate(step), kind) for step, kind in STEPS.items()),
        (RECOGNIZER, results.rate(RECOGNIZER), ""),
    ]
    unlabelled = set(kinds)
    for row, (_, rate, kind) in enumerate(bars):
        colour, label = kinds.get(kind, "0.6"), kind if kind in unlabelled else None
        unlabelled.discard(kind)
        axes.barh(row, rate.mean, xerr=[[rate.mean - rate.low], [rate.high - rate.mean]], color=colour, label=label)
        axes.annotate(f"{rate.mean:.1f}", (1.01, row), xycoords=("axes fraction", "data"), va="center")
    axes.axvline(TABLE_1[SUB1].rate, color=COLOURS[1], linestyle="--", label="Sub1 in the paper")
    axes.set(xlabel=_RATE, xlim=(0, 100))
    axes.set_yticks(range(len(bars)), [name for name, *_ in bars])  # an axis of categories cannot be pickled
    axes.invert_yaxis()
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    return figure
