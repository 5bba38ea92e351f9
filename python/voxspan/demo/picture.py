"""The demo's picture."""

from typing import TYPE_CHECKING

from .. import formant_plots, plot
from . import CONDITIONS, RATE, Trial, glides

if TYPE_CHECKING:
    from matplotlib.figure import Figure, SubFigure


def draw(trials: list[Trial], tracked: list[glides.Glide]) -> Figure:
    """The words above, and the formants below."""
    figure = plot.new_figure(11.4, 9.2)
    above, below = figure.subfigures(2, height_ratios=(2, 1), squeeze=False)[:, 0]
    _draw_words(above, trials)
    _draw_formants(below, tracked)
    return figure


def _draw_words(figure: SubFigure, trials: list[Trial]) -> None:
    """A spectrogram of one take of each word in each condition, titled with what was heard."""
    words = sorted({trial.word for trial in trials})
    shown = {(trial.condition, trial.word): trial for trial in trials}
    grid = figure.subplots(len(CONDITIONS), len(words), sharex="col", sharey=True, squeeze=False)
    for row, condition in zip(grid, CONDITIONS, strict=True):
        for axes, word in zip(row, words, strict=True):
            trial = shown[condition, word]
            plot.spectrogram(trial.samples, RATE, axes=axes)
            right = trial.heard == word
            title = f"heard “{trial.heard}”" + ("" if right else f", not “{word}”")
            axes.set_title(title, fontsize="medium", color="darkgreen" if right else "firebrick")
            axes.set_ylabel(f"{condition}\n{axes.get_ylabel()}")
            axes.label_outer()
    figure.suptitle("Synthetic words, recognised from one clean example each at another speed and pitch")


def _draw_formants(figure: SubFigure, tracked: list[glides.Glide]) -> None:
    for axes, glide in zip(figure.subplots(1, len(tracked), sharey=True), tracked, strict=True):
        formant_plots.tracks(glide.track, glide.samples, glides.RATE, axes=axes)
        axes.plot(glide.track.times, glide.truth, color="white", linewidth=0.8)
        axes.set_title(f"{glide.voice}: median error {glide.median_error:.1f} %", fontsize="medium")
        axes.label_outer()
    figure.suptitle("Synthetic vowels, tracked with no settings; the true formants are the white lines")
