"""Pictures of results. They need the `plot` extra. Functions draw on the axes they are given, and return them."""

from __future__ import annotations  # `inspect.signature` must not look up what only a type checker imports

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import as_count, as_rate, as_signal
from ._base.extras import import_extra
from .io.replacing import drafting
from .subspace.trajectories import Trajectory

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def new_figure(width: float, height: float) -> Figure:
    """A figure of this size in inches, for saving to a file: it needs no screen, and pyplot does not keep it."""
    figure: Figure = import_extra("matplotlib.figure", "plot", "drawing").Figure((width, height), layout="constrained")
    return figure


def save(figure: Figure, path: Path) -> None:
    """Write a figure to exactly this path, in the format that its suffix names; PNG if it has none.

    A file that is already there stays whole until the picture is complete.
    """
    name = check_format(path)
    with drafting(path) as draft, draft.open("wb") as file:
        try:
            figure.savefig(file, format=name)
        except RuntimeError as error:  # from LaTeX, or a font
            raise ValueError(f"{path}: it could not be drawn: {str(error).splitlines()[0]}") from None


def check_format(path: Path) -> str:
    """The format in which `save` would write this path. It raises ValueError if there is none."""
    name, known = path.suffix[1:].lower() or "png", new_figure(1, 1).canvas.get_supported_filetypes()
    if name not in known:
        raise ValueError(f"{path}: a picture's name must end in one of {', '.join(sorted(known))}")
    if name == "pgf" and not shutil.which(
        tex := import_extra("matplotlib", "plot", "drawing").rcParams["pgf.texsystem"]
    ):
        raise ValueError(f"{path}: a .pgf picture needs {tex}, which is not installed; save it as .pdf or .svg")
    return name


def spectrogram(
    x: ArrayLike, sample_rate: int, *, window: float = 0.016, start: float = 0.0, axes: Axes | None = None
) -> Axes:
    """Draw the top 60 dB of a signal's spectrogram. Its `window` and the time of its `start` are in seconds."""
    signal, rate = as_signal(x, "x"), as_rate(sample_rate, "sample_rate")
    length = max(round(window * rate), 4)
    hop = max(length // 4, len(signal) // 4000)  # more columns than that cannot be seen
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(signal, (length // 2, length)), length)[
        : len(signal) : hop
    ]
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames * np.hanning(length), 2 * length)) + 1e-300)
    axes = axes or pyplot_figure().add_subplot()
    extent = (start, start + len(signal) / rate, 0, rate / 2)
    axes.imshow(decibels.T, origin="lower", aspect="auto", extent=extent, vmin=decibels.max() - 60, cmap="magma")
    axes.set(xlabel="time (s)", ylabel="frequency (Hz)")
    return axes


def denoising(before: ArrayLike, after: ArrayLike, sample_rate: int, *, figure: Figure | None = None) -> list[Axes]:
    """Draw the spectrograms of a signal before and after `denoise`, on one scale of dB below the input's peak.

    Args:
        before, after: One channel each.
        sample_rate: Of both.
        figure: An empty figure; by default a new pyplot figure.
    """
    figure = figure or pyplot_figure()
    panels: list[Axes] = list(figure.subplots(2, sharex=True, sharey=True))
    for axes, x, title in zip(panels, (before, after), ("before", "after"), strict=True):
        spectrogram(x, sample_rate, window=0.032, axes=axes).set_title(title)
        axes.label_outer()
    peak = panels[0].images[0].get_clim()[1]
    for axes in panels:
        axes.images[0].set(data=np.asarray(axes.images[0].get_array()) - peak, clim=(-70, 0))
    figure.colorbar(panels[0].images[0], ax=panels, label="dB")
    return panels


def trajectory(found: Trajectory, rank: int = 1, *, axes: Axes | None = None) -> Axes:
    """Draw one trajectory as the paper's Figure 1 does: σ·v as a surface over its entries and frames.

    The title is "[rank: first-last] energy", with frames counted from 1 as in the paper.

    Args:
        found: One item of what `voxspan.trajectories` returns.
        rank: Its place in that list, counted from 1.
        axes: Axes with `projection="3d"`; by default, those of a new pyplot figure.
    """
    surface: Any = axes or pyplot_figure().add_subplot(projection="3d")
    if surface.name != "3d":
        raise ValueError("axes must be made with projection='3d'")
    frames, entries = np.mgrid[found.start + 1 : found.stop + 1, 1 : found.vectors.shape[1] + 1]
    if min(found.vectors.shape) == 1:
        surface.plot(entries.ravel(), frames.ravel(), found.vectors.ravel(), marker=".")
    else:
        surface.plot_surface(
            entries, frames, found.vectors, rcount=100, ccount=64, cmap="coolwarm", edgecolor="0.2", linewidth=0.15
        )
    surface.set(xlabel="entry", ylabel="frame", ylim=(found.start, found.stop + 1))
    for axis in (surface.xaxis, surface.yaxis):
        axis.get_major_locator().set_params(integer=True, nbins=4)
    surface.zaxis.get_major_locator().set_params(nbins=4)
    surface.set_box_aspect(None, zoom=0.88)
    surface.set_title(f"[{rank}: {found.start + 1}-{found.stop}] {found.energy:.6g}")
    drawn: Axes = surface
    return drawn


def trajectories(found: Sequence[Trajectory], *, count: int = 12, figure: Figure | None = None) -> list[Axes]:
    """Draw the `count` strongest trajectories in a grid, as the paper's Figures 2 and 3 do.

    Args:
        found: What `voxspan.trajectories` returns.
        count: The most to draw.
        figure: An empty figure, which is resized to fit; by default a new pyplot figure.

    Raises:
        ValueError: There is no trajectory to draw.
    """
    shown = found[: as_count(count, "count")]
    if not shown:
        raise ValueError("there are no trajectories to draw: the signal is silent")
    columns = math.ceil(math.sqrt(len(shown)))
    rows = math.ceil(len(shown) / columns)
    figure = figure or pyplot_figure()
    inches = max(3.2, 6.4 / columns)
    figure.set_size_inches(inches * columns, inches * rows)
    return [
        trajectory(psi, rank, axes=figure.add_subplot(rows, columns, rank, projection="3d"))
        for rank, psi in enumerate(shown, start=1)
    ]


def pyplot_figure() -> Figure:
    """A new figure that pyplot can show."""
    figure: Figure = import_extra("matplotlib.pyplot", "plot", "drawing").figure(layout="constrained")
    return figure
