"""Tracks as Praat's objects, in its short text format."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from .._base.checks import Floats, as_path, as_real
from ..io.replacing import replacing
from .formants import FormantTrack
from .pitches import PitchTrack

_FRAMES_AT_A_TIME = 4096


def save_praat(
    track: FormantTrack | PitchTrack, path: str | os.PathLike[str], *, duration: float | None = None
) -> None:
    """Write a track for Praat: a `FormantTrack` as a Formant object, and a `PitchTrack` as a PitchTier.

    In a Formant, frames in pauses have no formants and an intensity of 0; the others have an intensity of 1.

    Args:
        track: At least one frame.
        path: Where to write; by custom it ends in .Formant. If it ends in .PitchTier, a `FormantTrack` gives its pitch.
        duration: The length of the sound in seconds; by default, to the end of the last frame.
    """
    if not isinstance(track, FormantTrack | PitchTrack):
        raise TypeError(f"track must be a FormantTrack or a PitchTrack, not {type(track).__name__}")
    if len(track.times) == 0:
        raise ValueError("track has no frames")
    end = float(track.times[-1]) + track.time_step / 2 if duration is None else as_real(duration, "duration")
    if not 0 < end < np.inf:
        raise ValueError(f"duration must be above 0 and finite, not {duration}")
    target = Path(as_path(path))
    if isinstance(track, PitchTrack) and target.suffix.lower() == ".formant":
        raise ValueError("a PitchTrack has no formants; save it as .PitchTier")
    if isinstance(track, PitchTrack) or target.suffix.lower() == ".pitchtier":
        write_pitch_tier(target, [track], end)
    else:
        write_formant(target, [track], len(track.times), end)


def write_formant(path: Path, parts: Iterable[FormantTrack], frames: int, duration: float) -> None:
    """`save_praat`, for a track of so many frames that comes in parts."""
    with replacing(path) as file:
        for k, part in enumerate(parts):
            if k == 0:
                file.write(f'File type = "ooTextFile"\nObject class = "Formant 2"\n\n0\n{duration}\n{frames}\n')
                file.write(f"{part.time_step}\n{float(part.times[0])}\n{part.frequencies.shape[1]}\n")
            file.writelines(_praat_frames(part))


def _praat_frames(track: FormantTrack) -> Iterator[str]:
    layouts = [f"{min(n, 1)}\n{n}\n" + "%.2f\n" * 2 * n for n in range(track.frequencies.shape[1] + 1)]
    for first in range(0, len(track.times), _FRAMES_AT_A_TIME):
        frequencies, bandwidths = (a[first : first + _FRAMES_AT_A_TIME] for a in (track.frequencies, track.bandwidths))
        # Praat numbers a frame's formants by their place, so none can follow a missing one.
        known = np.isfinite(frequencies).cumprod(axis=1)
        pairs = np.stack([frequencies, bandwidths], axis=2)[known == 1]
        yield "".join([layouts[n] for n in known.sum(axis=1).tolist()]) % tuple(pairs.ravel().tolist())


def write_pitch_tier(path: Path, parts: Iterable[FormantTrack | PitchTrack], duration: float) -> None:
    """A point for each voiced frame. It goes through the parts twice, since the file starts with their number."""

    def points(part: FormantTrack | PitchTrack) -> Floats:
        hertz = part.pitch if isinstance(part, FormantTrack) else part.frequencies
        return np.column_stack([part.times, hertz])[np.isfinite(hertz)]

    with replacing(path) as file:
        file.write(f'File type = "ooTextFile"\nObject class = "PitchTier"\n\n0\n{duration}\n')
        file.write(f"{sum(len(points(part)) for part in parts)}\n")
        file.writelines(f"{time:.6f}\n{hertz:.2f}\n" for part in parts for time, hertz in points(part).tolist())
