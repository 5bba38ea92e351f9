"""Formant tracks of audio files of any length."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._base.checks import Floats, as_index, as_path, as_threads
from .._base.errors import naming
from ..io.audio import read_blocks
from .formants import FormantStream, FormantTrack

# Threads share a push in pieces of 8 s, so it should hold several.
_SHARED_SECONDS, _MOST_SHARED_SAMPLES = 60, 2**21


@dataclass(frozen=True, kw_only=True)
class TrackOptions:
    """The keywords of `track_file`: `channel` and `track` as in `load`, and the rest as in `formants`."""

    channel: int | None = None
    track: int | None = None
    count: int = 3
    time_step: float | None = None
    method: str = "pooled"
    init: str = "subspace"

    def __post_init__(self) -> None:
        as_index(self.channel, "channel")
        as_index(self.track, "track")
        self.stream(16000)  # a bad option is one error now, not one for each file

    def stream(self, sample_rate: int) -> FormantStream:
        """A new tracker with these options."""
        return FormantStream(
            sample_rate, count=self.count, time_step=self.time_step, method=self.method, init=self.init
        )


def track_file(path: str | os.PathLike[str], *, threads: int | None = None, **options: Any) -> FormantTrack:
    """Track the formants of an audio file, which is read a block at a time.

    Args:
        path: A file that `load` can read.
        threads: The most threads to use; by default one for each core.
        **options: `channel`, `track`, `count`, `time_step`, `method` and `init`.

    Raises:
        OSError: The file cannot be opened.
        ValueError: It is not audio, is shorter than one frame, or has a rate below 4 kHz.

    Example:
        >>> from voxspan.demo import WORDS
        >>> track_file(WORDS / "examples" / "left" / "us.flac").frequencies.shape[1]
        3
    """
    as_threads(threads)
    return track_and_time(as_path(path), TrackOptions(**options), threads)[0]


def track_and_time(path: str, options: TrackOptions, threads: int | None) -> tuple[FormantTrack, float]:
    """A file's track, and its duration in seconds."""
    parts: list[FormantTrack] = []
    duration = track_in_parts(path, options, threads, parts.append)
    return FormantTrack.concatenate(parts), duration


def track_in_parts(
    path: str, options: TrackOptions, threads: int | None, take: Callable[[FormantTrack], object]
) -> float:
    """Give `take` each part of a file's track that has frames. Returns the duration in seconds."""
    stream, length, frames = None, 0, 0
    blocks = read_blocks(path, options.channel, track=options.track)
    for block, rate in blocks if threads == 1 else _gathered(blocks):
        length += len(block)
        with naming(path):
            stream = stream or options.stream(rate)
            part = stream.push(block, threads=threads)
        del block  # before the next is read
        if len(part.times):
            frames += len(part.times)
            take(part)
    assert stream is not None  # a file without samples has raised
    with naming(path):
        if len((part := stream.flush(threads=threads)).times):
            take(part)
        elif not frames:
            raise ValueError(f"it lasts {1000 * length / rate:.3g} ms, which is shorter than one frame")
    return length / rate


def _gathered(blocks: Iterator[tuple[Floats, int]]) -> Iterator[tuple[Floats, int]]:
    for block, rate in blocks:
        held, enough = [block], min(_SHARED_SECONDS * rate, _MOST_SHARED_SAMPLES)
        while sum(map(len, held)) < enough and (more := next(blocks, None)):
            held.append(more[0])
        del block
        held = [np.concatenate(held)] if len(held) > 1 else held
        yield held.pop(), rate
