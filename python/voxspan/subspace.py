"""Subspace frames and trajectories, as Tan, Rao and Daya Sagar (2007) define them."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from . import _core
from ._checks import Floats, as_choice, as_count, as_real, as_signal, as_threads
from ._results import short_repr
from ._sharing import independent_copy

Solver = Literal["kernel", "lapack"]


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


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One right singular vector, followed through the frames [start, stop).

    Attributes:
        start: Its first frame, counted from 0.
        stop: One past its last frame.
        energy: The sum of its squared singular values (eq. 9).
        vectors: (stop - start, m); each row is σ·v, signed to point the way of the row before.
    """

    start: int
    stop: int
    energy: float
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
        self, frame_length: int = 160, hop_length: int = 40, dimension: int = 20, *, solver: Solver = "kernel"
    ) -> None:
        self._stream = _core.SubspaceStream(_subspace_options(frame_length, hop_length, dimension, solver))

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


def trajectories(
    x: ArrayLike,
    frame_length: int = 160,
    hop_length: int = 40,
    dimension: int = 20,
    max_angle: float = 25.0,
    energy: float = 0.9,
    *,
    solver: Solver = "kernel",
    threads: int | None = None,
) -> list[Trajectory]:
    """Find the minimal set of subspace trajectories of a signal (Algorithms 1 and 2).

    Args:
        x: (L,) samples.
        frame_length, hop_length, dimension, solver: As for `SubspaceStream`.
        max_angle: Vectors of neighbouring frames are linked when they are less than this many degrees apart; below 45.
        energy: The share of the signal's energy that the set must hold; above 0 and at most 1.
        threads: The most threads to use; by default, one for each core that the process may use.

    Returns:
        The trajectories by falling energy; none for a signal of zero energy.

    Raises:
        ValueError: `x` is shorter than a frame, not 1-D or not finite, or an option is out of range.

    Example:
        >>> import numpy as np
        >>> decay = 0.999 ** np.arange(1000)
        >>> [(found.start, found.stop) for found in trajectories(decay)]
        [(0, 22)]
    """
    options = trajectory_options(frame_length, hop_length, dimension, max_angle, energy, solver)
    return [Trajectory(*fields) for fields in _core.trajectories(as_signal(x, "x"), options, as_threads(threads))]


def trajectory_options(
    frame_length: int, hop_length: int, dimension: int, max_angle: float, energy: float, solver: Solver
) -> _core.TrajectoryOptions:
    """The options of `trajectories`, as the core takes them."""
    subspace = _subspace_options(frame_length, hop_length, dimension, solver)
    return _core.TrajectoryOptions(subspace, as_real(max_angle, "max_angle"), as_real(energy, "energy"))


def _subspace_options(frame_length: int, hop_length: int, dimension: int, solver: Solver) -> _core.SubspaceOptions:
    return _core.SubspaceOptions(
        as_count(frame_length, "frame_length"),
        as_count(hop_length, "hop_length"),
        as_count(dimension, "dimension"),
        lapack=bool(as_choice(solver, "solver", ("kernel", "lapack"))),
    )
