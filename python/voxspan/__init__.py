"""Subspace and state-space analysis of speech."""

from ._core import instruction_set, instruction_sets
from .audio import load, resample
from .classifier import TrajectoryClassifier
from .recognizer import Recognizer
from .subspace import SubspaceFrames, SubspaceStream, Trajectory, toeplitz, trajectories

__all__ = [
    "Recognizer",
    "SubspaceFrames",
    "SubspaceStream",
    "Trajectory",
    "TrajectoryClassifier",
    "instruction_set",
    "instruction_sets",
    "load",
    "resample",
    "toeplitz",
    "trajectories",
]
