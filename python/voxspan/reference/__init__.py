"""The papers' algorithms and the recognizer's network in plain NumPy.

This is the oracle for the tests, and the baseline for the benchmarks.
Nothing here calls the C++ core or checks its arguments.
"""

from .statespace import Estimates, Model, em, em_step, kalman_filter, rts_smoother, stabilize, sto_pos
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
    "Estimates",
    "Model",
    "Trajectory",
    "TrajectoryClassifier",
    "decompose",
    "distance",
    "em",
    "em_step",
    "kalman_filter",
    "link",
    "measurement_matrices",
    "rts_smoother",
    "select",
    "stabilize",
    "sto_pos",
    "toeplitz",
    "trajectories",
]
