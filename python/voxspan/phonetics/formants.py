"""Formant tracks for any voice, with no ceiling to choose."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._base.checks import Floats, as_count, as_member, as_rate, as_real, as_signal, as_threads
from .._base.results import short_repr
from .._base.sharing import independent_copy
from .tracks import joined, track_whole


@dataclass(frozen=True, eq=False)
class FormantTrack:
    """The formants of T frames, from F1 up. Pauses are NaN, and so is a formant that the recording does not show.

    Attributes:
        times: (T,) centres of the frames, in seconds from the start of the signal.
        frequencies: (T, count) in Hz, rising along each row.
        bandwidths: (T, count) in Hz.
        std: (T, count) the standard deviation of each frequency in Hz, which also grows with the chance that
            it is the wrong resonance. The paper's method has none, and gives NaN.
        voiced: (T,) whether the frame has a pitch. Whisper and fricatives have values but are not voiced.
        time_step: Seconds from one frame to the next.
        pitch: (T,) in Hz, as `pitch` gives it; NaN where unvoiced.
        intensity: (T,) in dB, as `pitch` gives it.
        alternatives: (T, count) the next-best reading in Hz: the likeliest in which F1, F2 or F3 lies elsewhere.
            It may be very unlikely; `std` says how much doubt there is.
            NaN where the search kept no other, and with the paper's method.
    """

    times: Floats
    frequencies: Floats
    bandwidths: Floats
    std: Floats
    voiced: NDArray[np.bool_]
    time_step: float
    pitch: Floats
    intensity: Floats
    alternatives: Floats

    __repr__ = short_repr

    @classmethod
    def concatenate(cls, parts: Iterable[FormantTrack]) -> FormantTrack:
        """Join what one `FormantStream` returned, in order."""
        return joined(parts)


class FormantStream:
    """`formants` for a signal that arrives in pieces, in constant memory. Any chunk sizes give the same frames.

    Frames come out in blocks of eight seconds, so it suits long recordings, not a live display.
    The arguments are those of `formants`.
    """

    def __init__(
        self,
        sample_rate: int,
        *,
        count: int = 3,
        time_step: float | None = None,
        method: str = "pooled",
        init: str = "subspace",
        iterations: int | None = None,
    ) -> None:
        choices = as_member(method, "method", _core.FormantMethod), as_member(init, "init", _core.Start)
        if method == "pooled" and init != "subspace":
            raise ValueError("init chooses the start of method='paper'; the pooled method has only one")
        self._stream = _core.FormantStream(
            as_rate(sample_rate, "sample_rate"),
            as_count(count, "count"),
            None if time_step is None else as_real(time_step, "time_step"),
            *choices,
            None if iterations is None else as_count(iterations, "iterations", least=0),
        )

    __copy__ = independent_copy

    def push(self, chunk: ArrayLike, *, threads: int | None = None) -> FormantTrack:
        """Take more samples, and return the frames that are settled.

        Raises:
            ValueError: The chunk is not 1-D or not finite. The stream is then as it was.
        """
        return FormantTrack(*self._stream.push(as_signal(chunk, "chunk"), as_threads(threads)))

    def flush(self, *, threads: int | None = None) -> FormantTrack:
        """End the signal: return its remaining frames, and get ready for a new signal."""
        return FormantTrack(*self._stream.flush(as_threads(threads)))


def formants(
    x: ArrayLike,
    sample_rate: int,
    *,
    count: int = 3,
    time_step: float | None = None,
    method: str = "pooled",
    init: str = "subspace",
    iterations: int | None = None,
    threads: int | None = None,
) -> FormantTrack:
    """Track the formants of a man, a woman or a child, with no hint about which.

    Args:
        x: (L,) samples, at any level.
        sample_rate: In Hz, from 4,000 up.
        count: How many formants to report, up to 4. It changes none of their values.
        time_step: Seconds between frames, from 0.001 to 10; by default 0.01, or the paper's 0.0075.
        method: "pooled" chooses a path through the poles of several noise-aware models, guided by a small network.
            "paper" is the recipe of Smith, de Freitas, Robinson and Niranjan (1999), which is here for research
            and far less accurate.
        init: Where EM starts in the paper's method; see `fit_frames`.
        iterations: The most EM iterations a frame; by default 20, or the paper's 50. With 0, the pooled method leaves
            noise out of its models and the paper's method keeps its start.
        threads: The most threads to use; by default, one for each core that the process may use.

    Raises:
        ValueError: `x` is shorter than 30 ms, not 1-D or not finite, or an option is out of range.

    Example:
        >>> import voxspan as vs
        >>> from voxspan.demo import WORDS
        >>> track = formants(*vs.load(WORDS / "examples" / "stop" / "us.flac"))
        >>> f1, f2, f3 = np.median(track.frequencies[track.voiced], axis=0)
        >>> bool(600 < f1 < 900 < f2 < 1400 < f3)
        True
    """
    stream = FormantStream(
        sample_rate, count=count, time_step=time_step, method=method, init=init, iterations=iterations
    )
    return track_whole(stream, x, threads)
