"""What formant and pitch tracks have in common."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from .._base.checks import as_samples

# Samples that are converted to float64 at a time, so that a long recording is never copied whole.
_CHUNK = 2**22


class _Stream[Track](Protocol):
    def push(self, chunk: ArrayLike, *, threads: int | None = None) -> Track: ...
    def flush(self, *, threads: int | None = None) -> Track: ...


def joined[Track](parts: Iterable[Track]) -> Track:
    """One track from those that a stream returned."""
    tracks: list[Any] = list(parts)
    if not tracks:
        raise ValueError("parts is empty")
    names = [field.name for field in dataclasses.fields(tracks[0]) if field.name != "time_step"]
    whole: Track = dataclasses.replace(
        tracks[0], **{name: np.concatenate([getattr(track, name) for track in tracks]) for name in names}
    )
    return whole


def track_whole[Track](stream: _Stream[Track], x: ArrayLike, threads: int | None) -> Track:
    """The track of a signal, which must have a frame."""
    samples = as_samples(x, "x")
    parts: list[Any] = [
        stream.push(samples[at : at + _CHUNK], threads=threads) for at in range(0, len(samples), _CHUNK)
    ]
    parts.append(stream.flush(threads=threads))
    if not any(len(part.times) for part in parts):
        raise ValueError(
            f"x is too short: it has {len(samples)} samples and needs 30 ms" if len(samples) else "x is empty"
        )
    whole: Track = joined(parts)
    return whole
