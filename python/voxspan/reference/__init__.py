"""The papers' algorithms in plain NumPy: the oracle for the tests, and the baseline for the benchmarks.

Nothing here calls the C++ core or checks its arguments.
"""

from .subspace import (
    Trajectory,
    TrajectoryClassifier,
    decompose,
    distance,
    link,
    measurement_matrices,
    select,
    toeplitz,
    trajectories,
)

__all__ = [
    "Trajectory",
    "TrajectoryClassifier",
    "decompose",
    "distance",
    "link",
    "measurement_matrices",
    "select",
    "toeplitz",
    "trajectories",
]
