"""The paper's figures, drawn from a run."""

from typing import TYPE_CHECKING

import numpy as np

from ... import plot
from ..estimates import Estimate
from ..reports import COLOURS, draw_estimates
from .analysis import Excerpt
from .fitting import ITERATIONS, STARTS, SUBSPACE
from .protocol import Results
from .resolution import SEPARATIONS, WIDEST
from .verdicts import RIVALS, resolved

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def tracks(excerpt: Excerpt) -> Figure:
    """Figure 1: the waveform, the spectrogram, and each start's resonances over a faint copy of it."""
    figure = plot.new_figure(9, 10)
    waveform, *panels = figure.subplots(5, sharex=True, height_ratios=(1, 2, 2, 2, 2))
    x = excerpt.samples
    waveform.plot(excerpt.start + np.arange(len(x)) / excerpt.rate, x, color="0.2", linewidth=0.5)
    waveform.set_ylabel("amplitude")
    for axes in panels:
        plot.spectrogram(np.diff(x, prepend=x[0]), excerpt.rate, window=0.006, start=excerpt.start, axes=axes)
        axes.images[-1].set(cmap="gray_r", alpha=1 if axes is panels[0] else 0.3)
        axes.set_ylim(0, excerpt.rate / 2)
    for axes, hertz, widths, colour in zip(panels[1:], excerpt.frequencies, excerpt.bandwidths, COLOURS, strict=False):
        axes.plot(excerpt.times, np.where(widths < WIDEST, hertz, np.nan), ".", color=colour, markersize=4.5)
        axes.plot(excerpt.times, np.where(widths < WIDEST, np.nan, hertz), "+", color=colour, markersize=3, mew=0.6)
    for axes, title in zip(figure.axes, ("waveform", "spectrogram", SUBSPACE, *RIVALS), strict=True):
        axes.set_title(title, loc="left", fontsize="medium")
        axes.label_outer()
    return figure


def likelihoods(results: Results) -> Figure:
    """Figure 2, and beside it the distance from 4SID, since the best curves lie too close to tell apart."""
    figure = plot.new_figure(9, 3.8)
    left, right = figure.subplots(1, 2)
    for k, (start, curve, colour) in enumerate(zip(STARTS, results.curves, COLOURS, strict=False)):
        style = {"color": colour, "linestyle": "-" if k <= len(RIVALS) else "--"}
        left.plot(curve, label=start, **style)
        right.plot(curve - results.curves[0], **style)
    right.set_yscale("symlog", linthresh=10)
    right.yaxis.set_major_formatter("{x:g}")
    for axes, label in ((left, "mean log-likelihood a frame"), (right, "difference from 4SID (linear within ±10)")):
        axes.set(xlabel="EM iteration", ylabel=label, xlim=(0, ITERATIONS))
        axes.grid(color="0.92")
    figure.legend(loc="outside upper center", ncols=len(STARTS), frameon=False)
    return figure


def resolution(results: Results) -> Figure:
    """The share of pairs resolved against their separation, before and after EM."""
    figure = plot.new_figure(9, 3.8)
    for axes, after_em in zip(figure.subplots(1, 2, sharey=True), (False, True), strict=True):
        for start, colour, marker in zip(STARTS, COLOURS, "os^vD", strict=False):
            shares = [Estimate.of_percentages(trials) for trials in resolved(results, start, after_em=after_em)]
            draw_estimates(axes, SEPARATIONS, shares, start, colour, marker)
        axes.set(xscale="log", xlabel="separation (Hz)", ylabel="pairs resolved (%)", ylim=(-2, 102))
        axes.set_xticks(SEPARATIONS, map(str, SEPARATIONS))
        axes.minorticks_off()
        axes.set_title(f"after {ITERATIONS} iterations" if after_em else "the start alone", fontsize="medium")
        axes.label_outer()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(STARTS), frameon=False)
    return figure
