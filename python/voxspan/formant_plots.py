"""Pictures of formant tracks and vowel spaces. They need the `plot` extra."""

from __future__ import annotations  # `inspect.signature` must not look up what only a type checker imports

import itertools
import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import plot
from ._base.checks import Floats, as_rate, as_signal
from .io.audio import read_blocks
from .phonetics.formants import FormantTrack
from .phonetics.pitches import PitchTrack
from .phonetics.vowels.labels import quality
from .phonetics.vowels.table import VowelTable, formant_column

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMANT_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7")  # told apart by colour-blind readers too
_VOWEL_COLOURS = (
    *(f"tab:{name}" for name in ("blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "olive", "cyan")),
    *("navy", "gold", "magenta", "black", "teal", "maroon", "limegreen", "indigo", "salmon", "darkolivegreen"),
)
_MOST_PANELS = 9


def tracks(
    track: FormantTrack, x: ArrayLike, sample_rate: int, *, start: float = 0.0, axes: Axes | None = None
) -> Axes:
    """Draw formants over a wide-band spectrogram, in bands of two standard deviations. Unvoiced frames are faint.

    Args:
        track: The formants of a recording.
        x: Its samples, or a part of them.
        sample_rate: In Hz.
        start: The time of the first sample of `x` in the recording, in seconds.
        axes: Where to draw; by default a new pyplot figure.
    """
    signal, rate = as_signal(x, "x"), as_rate(sample_rate, "sample_rate")
    if len(signal) == 0:
        raise ValueError("x is empty")
    # The difference lifts the spectrum by 6 dB an octave, so that F3 shows as well as F1.
    axes = plot.spectrogram(np.diff(signal, prepend=signal[0]), rate, window=0.006, start=start, axes=axes)
    axes.images[-1].set_cmap("gray_r")
    end = start + len(signal) / rate
    shown = (track.times >= start) & (track.times <= end)
    times, voiced = track.times[shown], track.voiced[shown]
    for n, (hertz, std) in enumerate(zip(track.frequencies[shown].T, track.std[shown].T, strict=True)):
        colour = _FORMANT_COLOURS[n]
        axes.fill_between(
            times, hertz - 2 * std, hertz + 2 * std, where=voiced.tolist(), color=colour, alpha=0.25, lw=0
        )
        axes.plot(times[voiced], hertz[voiced], ".", color=colour, markersize=3.5, label=f"F{n + 1}")
        axes.plot(times[~voiced], hertz[~voiced], ".", color=colour, markersize=2, alpha=0.35)
    axes.set(xlim=(start, end), ylim=(0, min(rate / 2, 1000 * track.frequencies.shape[1] + 2000)))
    axes.legend(loc="upper right", ncols=4, markerscale=2.5, fontsize="small", handletextpad=0, columnspacing=0.6)
    return axes


def voice(track: FormantTrack | PitchTrack, *, axes: Axes | None = None) -> Axes:
    """Draw the pitch on a logarithmic axis, over the intensity, whose axis is on the right.

    Args:
        track: Of a recording.
        axes: Where to draw; by default a new pyplot figure.
    """
    axes = axes or plot.pyplot_figure().add_subplot()
    hertz = track.pitch if isinstance(track, FormantTrack) else track.frequencies
    loudness, top = axes.twinx(), float(track.intensity.max(initial=-100))
    loudness.fill_between(track.times, top - 60, track.intensity.clip(min=top - 60), color="0.5", alpha=0.25, lw=0)
    loudness.set(ylim=(top - 60, top + 3), ylabel="intensity (dB)")
    axes.plot(track.times, hertz, ".-", color="black", markersize=2, lw=0.8)
    known = hertz[np.isfinite(hertz)] if np.isfinite(hertz).any() else np.array([100.0, 200.0])
    ticks = [40, 60, 80, 100, 150, 200, 300, 400, 600, 1000]
    axes.set_yscale("log")
    axes.minorticks_off()
    axes.set_yticks(ticks, map(str, ticks))
    axes.set(ylim=(known.min() / 1.25, known.max() * 1.25), xlabel="time (s)", ylabel="pitch (Hz)")
    return axes


def vowel_space(table: VowelTable, *, point: float | None = None, axes: Axes | None = None) -> Axes:
    """Draw F1 against F2 as phoneticians do, with high front vowels at the top left.

    Each vowel has its label at its median, and an ellipse of one standard deviation. ARPAbet's stress is ignored.
    Tokens that overlap another speaker are crosses.

    Args:
        table: The tokens, drawn as z-scores if it has them. `table.select` takes out one speaker's.
        point: One of `table.points`; by default the one nearest the middle.
        axes: Where to draw; by default a new pyplot figure.
    """
    return _draw_vowels(table, point, axes, _colours(table), _is_normalised(table))


def _draw_vowels(
    table: VowelTable, point: float | None, axes: Axes | None, colours: dict[str, str], normalised: bool
) -> Axes:
    if point is None:
        point = min(table.points, key=lambda percent: abs(percent - 50))
    elif point not in table.points:
        raise ValueError(f"point must be one of {table.points}, not {point}")
    suffix, unit = ("_z", "z-score") if normalised else ("", "Hz")
    places = np.column_stack([table[formant_column(number, point, suffix)] for number in (2, 1)])
    qualities = np.array([quality(label) for label in table["label"]], dtype=object)
    measured = np.isfinite(places).all(axis=1)
    axes = axes or plot.pyplot_figure().add_subplot()
    size = float(np.clip(4000 / max(int(measured.sum()), 1), 1, 14))
    for name, colour in colours.items():
        rows = measured & (qualities == name)
        if not rows.any():
            continue
        for marker, chosen in (("o", rows & ~table["overlap"]), ("x", rows & table["overlap"])):
            axes.scatter(
                places[chosen, 0],
                places[chosen, 1],
                s=size,
                marker=marker,
                color=colour,
                alpha=0.5,
                linewidths=0.7 * (marker == "x"),
            )
        if rows.sum() >= 5:
            axes.plot(*_ellipse(places[rows]).T, color=colour, linewidth=1)
        f2, f1 = np.median(places[rows], axis=0)
        box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": colour, "alpha": 0.85}
        axes.text(f2, f1, name, ha="center", va="center", bbox=box, parse_math=False)
    axes.xaxis.set_inverted(True)
    axes.yaxis.set_inverted(True)
    axes.set(xlabel=f"F2 at {point:g} % ({unit})", ylabel=f"F1 at {point:g} % ({unit})")
    return axes


def recording_figure(
    audio: Path, track: FormantTrack, span: tuple[float, float], channel: int | None, audio_track: int | None = None
) -> Figure:
    """The tracks of a file between two times. Only those samples are held."""
    kept, position = [], 0
    for block, rate in read_blocks(audio, channel, track=audio_track):
        first, last = (round(min(max(time * rate - position, 0), len(block))) for time in span)
        kept.append(block[first:last].copy())
        position += len(block)
        if last < len(block):
            break
    x = np.concatenate(kept)
    if len(x) == 0:
        raise ValueError(f"{audio}: there is nothing to draw between {span[0]:g} and {span[1]:g} s")
    figure = plot.new_figure(float(np.clip(3 * len(x) / rate, 7, 24)), 5.5)
    upper, lower = figure.subplots(2, sharex=True, height_ratios=[3, 1])
    voice(track, axes=lower)
    tracks(track, x, rate, start=span[0], axes=upper).set_title(_drawable(audio.name), parse_math=False)
    upper.set_xlabel("")
    return figure


def vowel_figure(table: VowelTable) -> Figure:
    """A panel for each speaker, or one for all if they are many or normalised."""
    colours, normalised = _colours(table), _is_normalised(table)
    if normalised:
        table = table.select(_has_scores(table))
    speakers = sorted(set(table["speaker"]))
    if len(speakers) > _MOST_PANELS or (len(speakers) > 1 and normalised):
        panels = {f"{len(speakers)} speakers": table}
    else:
        panels = {speaker: table.select(table["speaker"] == speaker) for speaker in speakers}
    columns = math.ceil(math.sqrt(len(panels)))
    rows = math.ceil(len(panels) / columns)
    figure = plot.new_figure(4.5 * columns + 1.5, 3.8 * rows + 1.2)
    for place, (title, part) in enumerate(panels.items(), start=1):
        first = figure.axes[0] if figure.axes else None
        axes = figure.add_subplot(rows, columns, place, sharex=first, sharey=first)
        _draw_vowels(part, None, axes, colours, normalised).set_title(_drawable(title), parse_math=False)
    return figure


def _colours(table: VowelTable) -> dict[str, str]:
    """A colour for each vowel. Matplotlib's cycle has ten, and English alone has fifteen vowels."""
    names = sorted(set(map(quality, table["label"])))
    return dict(zip(names, itertools.cycle(_VOWEL_COLOURS)))


def _has_scores(table: VowelTable) -> NDArray[np.bool_]:
    absent = np.full(len(table), np.nan)
    scores = [table.columns.get(formant_column(1, point, "_z"), absent) for point in table.points]
    return np.asarray(np.isfinite(np.stack(scores)).any(axis=0))


def _is_normalised(table: VowelTable) -> bool:
    """If every speaker has too few tokens for z-scores, there are still hertz to draw."""
    return bool(_has_scores(table).any())


def _ellipse(places: Floats) -> Floats:
    """mean + V √Λ (cos t, sin t), where the covariance is V Λ Vᵀ."""
    variances, directions = np.linalg.eigh(np.cov(places.T))
    turn = np.linspace(0, 2 * np.pi, 65)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    outline: Floats = places.mean(axis=0) + (circle * np.sqrt(variances.clip(0))) @ directions.T
    return outline


def _drawable(name: str) -> str:
    """A file's name may hold bytes that are no letters."""
    return name.encode(errors="replace").decode()
