"""Each frame's Toeplitz matrix, and its singular pairs."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_count, as_member, as_signal, as_threads
from .._base.results import short_repr
from .._base.sharing import independent_copy


@dataclass(frozen=True, eq=False)
class SubspaceFrames:
    """The right singular pairs of T consecutive frames.

    Attributes:
        values: (T, m) singular values, falling along each row.
        vectors: (T, m, m); `vectors[t, k]` is the unit vector of `values[t, k]`. Its first entry is not negative.
    """

    values: Floats
    vectors: Floats

    __repr__ = short_repr


def toeplitz(frame: ArrayLike, dimension: int) -> Floats:
    """Arrange a frame of K samples as the (K - m + 1, m) measurement matrix of eq. 3.

    Raises:
        ValueError: The frame is empty, not 1-D or not finite, or has fewer samples than `dimension`.

    Example:
        >>> toeplitz([1.0, 2.0, 3.0, 4.0], 2)
        array([[2., 1.],
               [3., 2.],
               [4., 3.]])
    """
    return _core.toeplitz(as_signal(frame, "frame"), as_count(dimension, "dimension"))


class SubspaceStream:
    """The SVD of each frame's Toeplitz matrix, for a signal that arrives in pieces.

    Any chunk sizes give the same frames, bit for bit, and less than one frame of samples is held between calls.
    A signal of L samples has ceil((L - K) / hop_length) + 1 frames, the last padded with zeros.

    Args:
        frame_length: K, in samples; at least `2 * dimension - 1`.
        hop_length: Samples from the start of one frame to the start of the next.
        dimension: m, the number of columns of the Toeplitz matrix.
        solver: "kernel" takes eigenpairs of XᵀX, which loses singular values below 1e-8 of the largest.
            "lapack" takes the SVD of X itself, and is slower.

    Example:
        >>> import numpy as np
        >>> stream = SubspaceStream()
        >>> stream.push(np.sin(np.arange(250)))
        SubspaceFrames(values=<array (3, 20)>, vectors=<array (3, 20, 20)>)
        >>> len(stream.flush().values)
        1
    """

    def __init__(
        self, frame_length: int = 160, hop_length: int = 40, dimension: int = 20, *, solver: str = "kernel"
    ) -> None:
        self._stream = _core.SubspaceStream(subspace_options(frame_length, hop_length, dimension, solver))

    __copy__ = independent_copy

    def push(self, chunk: ArrayLike, *, threads: int | None = None) -> SubspaceFrames:
        """Take more samples, and return the frames that they complete.

        Raises:
            ValueError: The chunk is not 1-D or not finite. The stream is then as it was.
        """
        return SubspaceFrames(*self._stream.push(as_signal(chunk, "chunk"), as_threads(threads)))

    def flush(self) -> SubspaceFrames:
        """End the signal: return its padded last frame, if it has one, and get ready for a new signal."""
        return SubspaceFrames(*self._stream.flush())


def subspace_options(frame_length: int, hop_length: int, dimension: int, solver: str) -> _core.SubspaceOptions:
    """The options of `SubspaceStream`, as the core takes them."""
    return _core.SubspaceOptions(
        as_count(frame_length, "frame_length"),
        as_count(hop_length, "hop_length"),
        as_count(dimension, "dimension"),
        as_member(solver, "solver", _core.Solver),
    )
