"""Fitting every sounding frame of one recording from each start, and what is measured of the fits."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..._base.checks import Floats
from ...io.audio import load, resample
from ...phonetics.formants import formants
from ...phonetics.recordings import Recording
from ..running import Progress, quietly
from .fitting import FRAME_LENGTH, HOP_LENGTH, ITERATIONS, RATE, STARTS, fit

LOWEST_RATE = 8000

_FRAMES_AT_A_TIME = 512
_SHOWN_FRAMES = 400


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
    rate: int
    start: float
    times: Floats
    frequencies: Floats
    bandwidths: Floats


def jumps(frequencies: Floats) -> Floats:
    """`Measures.jump` of consecutive frames (..., frames, 4). Ranks are not used, since a pole may come or go."""
    following = np.full_like(frequencies, np.nan)
    following[..., :-1, :] = frequencies[..., 1:, :]
    gaps = np.abs(frequencies[..., :, None] - following[..., None, :])
    return _mean_of_known(np.concatenate([np.fmin.reduce(gaps, axis=-1), np.fmin.reduce(gaps, axis=-2)], axis=-1))


class Analysis(NamedTuple):
    """One recording's fits at `rate` Hz. `curve_sums` (starts, 51) is over the frames that no start failed on."""

    title: str
    rate: int
    measures: Measures
    curve_sums: Floats


def analyse(
    recording: Recording,
    seed: int,
    silence: float,
    channel: int | None,
    audio_track: int | None,
    threads: int | None = 1,
    progress: Progress = quietly,
) -> tuple[Analysis, Excerpt]:
    """Fit a recording at 16 kHz, or at its own rate if that is lower: a model would spend itself on an empty band."""
    x, rate = load(recording.audio, channel=channel, track=audio_track)
    if rate < LOWEST_RATE:
        raise ValueError(f"{recording}: its rate is {rate} Hz, but it needs at least {LOWEST_RATE} Hz")
    if len(x) * RATE < 3 * FRAME_LENGTH * rate:
        raise ValueError(f"{recording}: it is too short; it needs {3000 * FRAME_LENGTH // RATE} ms")
    if rate > RATE:
        x, rate = resample(x, rate, RATE), RATE
    length, hop = round(FRAME_LENGTH * rate / RATE), round(HOP_LENGTH * rate / RATE)
    frames = sliding_window_view(x, length)[::hop]
    energies = np.concatenate([frames[block].var(axis=1) for block in _blocks(len(frames))])
    if energies.max() < 1e-20:
        raise ValueError(f"{recording}: it is silent")
    sounding = np.flatnonzero(energies >= energies.max() * 10 ** (-silence / 10))

    frequencies, bandwidths = np.full((2, len(STARTS), len(frames), 4), np.nan)
    first, last = np.empty((2, len(STARTS), len(sounding)))
    curve_sums = np.zeros((len(STARTS), ITERATIONS + 1))
    blocks = _blocks(len(sounding))
    with progress("Fitting", len(blocks)) as advance:
        for block in blocks:
            which = sounding[block]
            fits = [fit(frames[which], start, seed, rate=rate, threads=threads) for start in STARTS]
            curves, frequencies[:, which], bandwidths[:, which] = map(np.array, zip(*fits, strict=True))
            first[:, block], last[:, block] = curves[..., 0], curves[..., -1]
            curve_sums += curves[:, np.isfinite(curves).all(axis=(0, 2))].sum(axis=1)
            advance()

    times = (np.arange(len(frames)) * hop + length / 2) / rate
    counts = np.isfinite(frequencies).sum(axis=-1).astype(float)
    by_frame = jumps(frequencies), counts, _formants_found(x, rate, times, frequencies)
    analysis = Analysis(recording.title, rate, Measures(first, last, *(a[:, sounding] for a in by_frame)), curve_sums)

    begin = max(int(sounding[0]) - 5, 0)
    shown = slice(begin, min(begin + _SHOWN_FRAMES, int(sounding[-1]) + 6))
    samples = x[shown.start * hop : (shown.stop - 1) * hop + length]
    tracks = times[shown], frequencies[:, shown], bandwidths[:, shown]
    return analysis, Excerpt(recording.title, samples.copy(), rate, begin * hop / rate, *(a.copy() for a in tracks))


def _blocks(count: int) -> list[slice]:
    return [slice(first, first + _FRAMES_AT_A_TIME) for first in range(0, count, _FRAMES_AT_A_TIME)]


def _formants_found(x: Floats, rate: int, times: Floats, frequencies: Floats) -> Floats:
    track = formants(x, rate, threads=1)
    nearest = np.clip(np.rint((times - track.times[0]) / track.time_step).astype(int), 0, len(track.times) - 1)
    expected = np.where(track.voiced[:, None], track.frequencies, np.nan)[nearest]
    found = (np.abs(frequencies[:, :, None, :] / expected[:, :, None] - 1) <= 0.1).any(axis=-1)
    return _mean_of_known(np.where(np.isnan(expected), np.nan, 100.0 * found))


def _mean_of_known(values: Floats) -> Floats:
    """As nanmean over the last axis, without its warning."""
    counts = np.isfinite(values).sum(axis=-1)
    means: Floats = np.nansum(values, axis=-1) / np.where(counts, counts, np.nan)
    return means
