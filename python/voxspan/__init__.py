"""Subspace and state-space analysis of speech."""

from ._core import instruction_set, instruction_sets
from .classifier import TrajectoryClassifier
from .subspace import SubspaceFrames, SubspaceStream, Trajectory, toeplitz, trajectories

__all__ = [
    "SubspaceFrames",
    "SubspaceStream",
    "Trajectory",
    "TrajectoryClassifier",
    "instruction_set",
    "instruction_sets",
    "toeplitz",
    "trajectories",
]
