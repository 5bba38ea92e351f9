"""The demo's picture."""

from typing import TYPE_CHECKING

from .. import plot
from . import CONDITIONS, RATE, Trial

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw(trials: list[Trial]) -> "Figure":
    """A spectrogram of one take of each word in each condition, titled with what was heard."""
    words = sorted({trial.word for trial in trials})
    shown = {(trial.condition, trial.word): trial for trial in trials}
    figure = plot.new_figure(1.9 * len(words), 1.9 * len(CONDITIONS) + 0.5)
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
    return figure
