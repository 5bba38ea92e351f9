"""Pitch tracks for any voice, with no range to choose."""

from collections.abc import Iterable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_rate, as_real, as_signal, as_threads
from .._base.results import short_repr
from .._base.sharing import independent_copy
from .tracks import joined, track_whole


@dataclass(frozen=True, eq=False)
class PitchTrack:
    """The pitch and the intensity of T frames.

    Attributes:
        times: (T,) centres of the frames, in seconds from the start of the signal.
        frequencies: (T,) in Hz; NaN where unvoiced.
        intensity: (T,) in dB over 40 ms, below 8 kHz. As in Praat, samples count as pascals, so a sine of amplitude 1
            has 91 dB, and digital silence has -300.
        time_step: Seconds from one frame to the next.
    """

    times: Floats
    frequencies: Floats
    intensity: Floats
    time_step: float

    __repr__ = short_repr

    @classmethod
    def concatenate(cls, parts: Iterable[PitchTrack]) -> PitchTrack:
        """Join what one `PitchStream` returned, in order."""
        return joined(parts)


class PitchStream:
    """`pitch` for a signal that arrives in pieces, in constant memory. Any chunk sizes give the same frames.

    Frames come out in blocks of eight seconds, so it suits long recordings, not a live display.
    The arguments are those of `pitch`.
    """

    def __init__(self, sample_rate: int, *, time_step: float = 0.01) -> None:
        self._stream = _core.PitchStream(as_rate(sample_rate, "sample_rate"), as_real(time_step, "time_step"))

    __copy__ = independent_copy

    def push(self, chunk: ArrayLike, *, threads: int | None = None) -> PitchTrack:
        """Take more samples, and return the frames that are settled.

        Raises:
            ValueError: The chunk is not 1-D or not finite. The stream is then as it was.
        """
        return PitchTrack(*self._stream.push(as_signal(chunk, "chunk"), as_threads(threads)))

    def flush(self, *, threads: int | None = None) -> PitchTrack:
        """End the signal: return its remaining frames, and get ready for a new signal."""
        return PitchTrack(*self._stream.flush(as_threads(threads)))


def pitch(x: ArrayLike, sample_rate: int, *, time_step: float = 0.01, threads: int | None = None) -> PitchTrack:
    """Track the pitch of any voice from 40 to 1,000 Hz, creak included, with no range to choose.

    Args:
        x: (L,) samples, at any level.
        sample_rate: In Hz, from 4,000 up.
        time_step: Seconds between frames, from 0.001 to 10. Tracking runs at 10 ms and is interpolated.
        threads: The most threads to use; by default, one for each core that the process may use.

    Raises:
        ValueError: `x` is shorter than 30 ms, not 1-D or not finite, or an option is out of range.

    Example:
        >>> import numpy as np
        >>> track = pitch(np.sin(2 * np.pi * 220 * np.arange(16000) / 16000), 16000)
        >>> round(float(np.nanmedian(track.frequencies)))
        220
    """
    return track_whole(PitchStream(sample_rate, time_step=time_step), x, threads)
