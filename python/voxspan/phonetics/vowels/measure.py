"""Reading a recording's formant tracks at its vowels."""

import dataclasses
import os
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.checks import Floats, as_path, as_threads
from ..._base.errors import NeedsKeywordError, naming
from ..clocks import Clock, clock_of
from ..file_tracking import track_and_time
from ..formants import FormantTrack
from ..recordings import Recording, find_recordings
from ..textgrid import read_textgrid
from .options import VowelOptions
from .table import Columns, VowelTable, formant_column
from .tokens import MIXED, find_tokens

# With a coarse time step, a frame further than this many seconds from a point would speak for another sound.
_REACH = 0.05


def measure_vowels(
    audio: str | os.PathLike[str],
    textgrid: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    **options: Any,
) -> VowelTable:
    """Measure every vowel of one recording, which is read a block at a time.

    Args:
        audio: A file that `load` can read.
        textgrid: Its TextGrid; by default the one of the same name beside it.
        threads: The most threads to use; by default one for each core.
        **options: The fields of `VowelOptions`.

    Returns:
        A row for each token in order of time, with a status that says why if it has no value.

    Raises:
        OSError: A file cannot be opened.
        ValueError: A file is not what it should be, or the TextGrid has no tier of phones or no vowels.
    """
    as_threads(threads)
    checked, path = VowelOptions(**options), Path(as_path(audio))
    if path.is_dir():
        raise ValueError(f"audio must be one file, but {path} is a folder; use measure_corpus")
    recordings, failures = find_recordings([path], textgrid)
    if not recordings:
        raise failures[0].error
    return measure_recording(recordings[0], checked, threads)


def measure_recording(recording: Recording, options: VowelOptions, threads: int | None) -> VowelTable:
    """`measure_vowels`, for a recording that has been paired with its TextGrid."""
    if recording.textgrid is None:
        raise NeedsKeywordError(f"{recording.audio}: there is no TextGrid of the same name; give one", "textgrid")
    unnamed = recording.folder if options.speaker_from == "folder" else recording.title
    with naming(recording.textgrid):
        grid = read_textgrid(recording.textgrid)
        tokens = find_tokens(grid, options, unicodedata.normalize("NFC", unnamed))
    channels = tokens.pop("channel")
    columns: Columns = {"file": np.array([recording.name] * len(channels), dtype=object), **tokens}
    for channel in np.unique(channels).tolist():
        chosen = dataclasses.replace(options, channel=None if channel == MIXED else channel)
        track, duration = track_and_time(str(recording.audio), chosen, threads)
        rows = channels == channel
        measured = _measure(
            track,
            duration,
            clock_of(grid, recording.audio, duration),
            tokens["start"][rows],
            tokens["end"][rows],
            options,
        )
        for name, values in measured.items():
            columns.setdefault(name, np.empty(len(rows), values.dtype))[rows] = values
    return VowelTable(columns, tuple(options.points), options.count)


def _measure(
    track: FormantTrack, duration: float, clock: Clock, start: Floats, end: Floats, options: VowelOptions
) -> Columns:
    start, end = start - clock.origin, end - clock.origin
    times = start[:, None] + (end - start)[:, None] * np.array(options.points) / 100
    outside = (times < 0) | (times > duration + track.time_step)
    far = np.abs(track.times[np.rint(_position(track, times)).astype(int)] - times) > _REACH
    frequencies, std = (_interpolate(track, values, times) for values in (track.frequencies, track.std))
    for values in (frequencies, std):
        values[outside | far | (start == end)[:, None]] = np.nan
    found = np.isfinite(frequencies)
    causes = {
        "zero_duration": start == end,
        "ok": found.all(axis=(1, 2)),
        "partial": found.any(axis=(1, 2)),
        "outside_audio": outside.any(axis=1),
        "between_frames": far.any(axis=1),
    }
    status = np.select(list(causes.values()), list(causes), "silent").astype(object)
    return {
        "length_mismatch": np.full(len(start), clock.mismatch),
        "status": status,
        "voiced": np.where(found.any(axis=(1, 2)), _voiced_share(track, start, end), np.nan),
        **{
            formant_column(n + 1, point, suffix): values[:, k, n]
            for suffix, values in (("", frequencies), ("_std", std))
            for n in range(options.count)
            for k, point in enumerate(options.points)
        },
    }


def _position(track: FormantTrack, times: Floats) -> Floats:
    """Times as fractional frame numbers, held at the first and the last frame."""
    position: Floats = np.clip((times - track.times[0]) / track.time_step, 0, len(track.times) - 1)
    return position


def _interpolate(track: FormantTrack, values: Floats, times: Floats) -> Floats:
    """Linear between the two frames around each time; the nearer frame's own value if either has none, as in Praat."""
    position = _position(track, times)
    before, after, nearer = (values[whole(position).astype(int)] for whole in (np.floor, np.ceil, np.rint))
    between = before + (after - before) * (position % 1)[..., None]
    found: Floats = np.where(np.isnan(between), nearer, between)
    return found


def _voiced_share(track: FormantTrack, start: Floats, end: Floats) -> NDArray[np.float64]:
    first, last = (np.rint(_position(track, times)).astype(int) for times in (start, end))
    so_far = np.concatenate([[0], np.cumsum(track.voiced)])
    share: Floats = (so_far[last + 1] - so_far[first]) / (last + 1 - first)
    return share
