"""Fitting every sounding frame of some recordings from each start, and what is measured of the fits."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..._checks import Floats, as_count, as_real
from ...audio import load
from ...formant_tracking import formants
from ...recordings import Failure, Recording, find_recordings
from ..estimates import Estimate
from ..running import Progress, outcomes_of, quietly, results_of
from . import resolution
from .fitting import FRAME_LENGTH, HOP_LENGTH, ITERATIONS, RATE, STARTS, fit

PHRASE = Path(__file__).with_name("in-arithmetic.flac")
"""The paper's phrase, made by espeak-ng: it is synthetic speech."""

_FRAMES_AT_A_TIME = 1024
_SHOWN_FRAMES = 400
# Neighbouring frames overlap and are alike, so intervals come from the means of long runs of them.
_MOST_RUNS, _SHORTEST_RUN = 20, 10


class Measures(NamedTuple):
    """Something for each start and each sounding frame, as (starts, frames); NaN where it has no value.

    Attributes:
        first, last: The log-likelihood of the start, and after EM. They are NaN where that start failed.
        jump: The mean distance in Hz from a resonance to the nearest in the next frame, and back.
        resonances: How many eigenvalues have a positive phase.
        formants_found: The percentage of F1-F3, by `voxspan.formants`, that have a resonance within 10 %.
    """

    first: Floats
    last: Floats
    jump: Floats
    resonances: Floats
    formants_found: Floats


class Excerpt(NamedTuple):
    """Up to three seconds of a recording, from `start` s on; the frames' times; and (starts, frames, 4) resonances."""

    title: str
    samples: Floats
    start: float
    times: Floats
    frequencies: Floats
    bandwidths: Floats


@dataclass(frozen=True, repr=False)
class Results:
    """What `run` measured. Starts are in the order of `STARTS`.

    Attributes:
        source: What was analysed, for the report.
        recordings: Each recording's title, with its number of sounding frames.
        measures: Of all those frames, recording after recording.
        curves: (starts, 51), the mean log-likelihood by iteration, over the frames that no start failed on.
        excerpt: Of the first recording.
        resolved: (starts, 2, separations, trials), as `resolution.measure` gives it.
        failures: The files that could not be used.
    """

    source: str
    seed: int
    silence: float
    recordings: list[tuple[str, int]]
    measures: Measures
    curves: Floats
    excerpt: Excerpt
    resolved: Floats
    failures: list[Failure]

    def of(self, measure: str, start: str) -> Floats:
        """A field of `measures` for one start, with NaN in the frames that any start failed on."""
        values = getattr(self.measures, measure)[[*STARTS].index(start)]
        return np.where(np.isnan(self.measures.last).any(axis=0), np.nan, values)

    def failed(self, start: str) -> int:
        """The number of sounding frames that could not be fitted from a start."""
        return int(np.isnan(self.measures.last[[*STARTS].index(start)]).sum())

    def __repr__(self) -> str:
        return f"<Results of {self.measures.last.shape[1]} frames in {len(self.recordings)} recordings>"


def over_frames(values: Floats) -> Estimate:
    """The mean of consecutive frames' values, with an interval from the means of up to 20 runs of them."""
    known = values[~np.isnan(values)]
    if len(known) == 0:
        return Estimate(math.nan, math.nan)
    runs = np.array_split(known, np.clip(len(known) // _SHORTEST_RUN, 1, _MOST_RUNS))
    return Estimate(float(known.mean()), Estimate.of([run.mean() for run in runs]).margin)


def run(
    *sources: str | os.PathLike[str],
    seed: int = 0,
    silence: float = 40.0,
    channel: int | None = None,
    threads: int | None = None,
    progress: Progress = quietly,
) -> Results:
    """Compare the starts on some recordings, and on synthetic pairs of resonances.

    Args:
        sources: Audio files and folders of them; by default `PHRASE`.
        seed: Of the AR(1) start and the synthetic signals. The same seed gives the same results, for any `threads`.
        silence: A frame is left out if its energy is more than this many dB below the recording's loudest frame.
        channel: As for `voxspan.load`.
        threads: The most threads to use; by default, one for each core that the process may use.
        progress: Shows how far it has got.

    Raises:
        OSError, ValueError: No recording could be used, for this reason; or an option is out of range.
    """
    seed, silence = as_count(seed, "seed", least=0), as_real(silence, "silence")
    if not 0 < silence <= 200:
        raise ValueError(f"silence must be above 0 and at most 200 dB, not {silence:g}")
    recordings, failures = find_recordings(sources or [PHRASE], pair=False)
    threads_each = threads if len(recordings) == 1 else 1
    jobs = [partial(_analyse, recording, seed, silence, channel, threads_each) for recording in recordings]
    analyses: list[_Analysis] = []
    excerpt = None
    for recording, outcome in zip(recordings, outcomes_of(jobs, "Fitting", threads, progress), strict=True):
        if isinstance(outcome, Exception):
            failures.append(Failure(recording.audio, outcome))
        else:
            analyses.append(outcome[0])
            excerpt = excerpt or outcome[1]
    if excerpt is None:
        raise failures[0].error

    trials = [partial(resolution.measure, start, seed) for start in STARTS]
    measures = Measures(*(np.hstack(parts) for parts in zip(*(a.measures for a in analyses), strict=True)))
    fitted = np.isfinite(measures.last).all(axis=0).sum()
    names = ", ".join(f"“{Path(source).resolve().name}”" for source in sources[:3])
    names += f" and {len(sources) - 3} more" if len(sources) > 3 else ""
    return Results(
        names or "“in arithmetic” in synthetic speech from espeak-ng",
        seed,
        silence,
        [(analysis.title, analysis.measures.last.shape[1]) for analysis in analyses],
        measures,
        np.sum([analysis.curve_sums for analysis in analyses], axis=0) / (fitted or math.nan),
        excerpt,
        np.array(results_of(trials, "Resolving", threads, progress)),
        failures,
    )


def jumps(frequencies: Floats) -> Floats:
    """`Measures.jump` of consecutive frames (..., frames, 4). Ranks are not used, since a pole may come or go."""
    following = np.full_like(frequencies, np.nan)
    following[..., :-1, :] = frequencies[..., 1:, :]
    gaps = np.abs(frequencies[..., :, None] - following[..., None, :])
    return _mean_of_known(np.concatenate([np.fmin.reduce(gaps, axis=-1), np.fmin.reduce(gaps, axis=-2)], axis=-1))


class _Analysis(NamedTuple):
    title: str
    measures: Measures
    curve_sums: Floats


def _analyse(
    recording: Recording, seed: int, silence: float, channel: int | None, threads: int | None
) -> tuple[_Analysis, Excerpt]:
    x, _ = load(recording.audio, RATE, channel)
    if len(x) < 3 * FRAME_LENGTH:
        raise ValueError(f"{recording}: it is too short; it needs {3000 * FRAME_LENGTH // RATE} ms")
    frames = sliding_window_view(x, FRAME_LENGTH)[::HOP_LENGTH]
    energies = np.concatenate([frames[block].var(axis=1) for block in _blocks(len(frames))])
    if energies.max() < 1e-20:
        raise ValueError(f"{recording}: it is silent")
    sounding = np.flatnonzero(energies >= energies.max() * 10 ** (-silence / 10))

    frequencies, bandwidths = np.full((2, len(STARTS), len(frames), 4), np.nan)
    first, last = np.empty((2, len(STARTS), len(sounding)))
    curve_sums = np.zeros((len(STARTS), ITERATIONS + 1))
    for block in _blocks(len(sounding)):
        which = sounding[block]
        fits = [fit(frames[which], start, seed, threads=threads) for start in STARTS]
        curves, frequencies[:, which], bandwidths[:, which] = map(np.array, zip(*fits, strict=True))
        first[:, block], last[:, block] = curves[..., 0], curves[..., -1]
        curve_sums += curves[:, np.isfinite(curves).all(axis=(0, 2))].sum(axis=1)

    times = (np.arange(len(frames)) * HOP_LENGTH + FRAME_LENGTH / 2) / RATE
    counts = np.isfinite(frequencies).sum(axis=-1).astype(float)
    by_frame = jumps(frequencies), counts, _formants_found(x, times, frequencies)
    analysis = _Analysis(recording.title, Measures(first, last, *(a[:, sounding] for a in by_frame)), curve_sums)

    begin = max(sounding[0] - 5, 0)
    shown = slice(begin, min(begin + _SHOWN_FRAMES, sounding[-1] + 6))
    samples = x[shown.start * HOP_LENGTH : (shown.stop - 1) * HOP_LENGTH + FRAME_LENGTH]
    tracks = times[shown], frequencies[:, shown], bandwidths[:, shown]
    return analysis, Excerpt(recording.title, samples.copy(), begin * HOP_LENGTH / RATE, *(a.copy() for a in tracks))


def _blocks(count: int) -> Iterator[slice]:
    return (slice(first, first + _FRAMES_AT_A_TIME) for first in range(0, count, _FRAMES_AT_A_TIME))


def _formants_found(x: Floats, times: Floats, frequencies: Floats) -> Floats:
    track = formants(x, RATE, threads=1)
    nearest = np.clip(np.rint((times - track.times[0]) / track.time_step).astype(int), 0, len(track.times) - 1)
    expected = np.where(track.voiced[:, None], track.frequencies, np.nan)[nearest]
    found = (np.abs(frequencies[:, :, None, :] / expected[:, :, None] - 1) <= 0.1).any(axis=-1)
    return _mean_of_known(np.where(np.isnan(expected), np.nan, 100.0 * found))


def _mean_of_known(values: Floats) -> Floats:
    """As nanmean over the last axis, without its warning."""
    counts = np.isfinite(values).sum(axis=-1)
    means: Floats = np.nansum(values, axis=-1) / np.where(counts, counts, np.nan)
    return means
