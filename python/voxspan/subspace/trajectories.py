"""Right singular vectors, linked from frame to frame."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Floats, as_real, as_signal, as_threads
from .._base.results import short_repr
from .frames import subspace_options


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


def trajectories(
    x: ArrayLike,
    frame_length: int = 160,
    hop_length: int = 40,
    dimension: int = 20,
    max_angle: float = 25.0,
    energy: float = 0.9,
    *,
    solver: str = "kernel",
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
    frame_length: int, hop_length: int, dimension: int, max_angle: float, energy: float, solver: str
) -> _core.TrajectoryOptions:
    """The options of `trajectories`, as the core takes them."""
    subspace = subspace_options(frame_length, hop_length, dimension, solver)
    return _core.TrajectoryOptions(subspace, as_real(max_angle, "max_angle"), as_real(energy, "energy"))
