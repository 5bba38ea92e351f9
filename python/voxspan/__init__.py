"""Subspace and state-space analysis of speech."""

from ._core import instruction_set, instruction_sets
from .audio import load, resample
from .classifier import TrajectoryClassifier
from .formant_tracking import FormantStream, FormantTrack, formants
from .identification import FrameFits, Identification, ModelFit, fit_frames, fit_model, identify
from .recognizer import Recognizer
from .statespace import Forecast, KalmanFilter, Modes, Sample, StateEstimates, StateSpaceModel
from .subspace import SubspaceFrames, SubspaceStream, Trajectory, toeplitz, trajectories

__all__ = [
    "Forecast",
    "FormantStream",
    "FormantTrack",
    "FrameFits",
    "Identification",
    "KalmanFilter",
    "ModelFit",
    "Modes",
    "Recognizer",
    "Sample",
    "StateEstimates",
    "StateSpaceModel",
    "SubspaceFrames",
    "SubspaceStream",
    "Trajectory",
    "TrajectoryClassifier",
    "fit_frames",
    "fit_model",
    "formants",
    "identify",
    "instruction_set",
    "instruction_sets",
    "load",
    "resample",
    "toeplitz",
    "trajectories",
]
