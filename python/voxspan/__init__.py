"""Subspace and state-space analysis of speech."""

from ._core import instruction_set, instruction_sets
from .advice import Advice
from .audio import load, resample
from .classifier import TrajectoryClassifier
from .formant_tracking import FormantStream, FormantTrack, formants
from .identification import FrameFits, Identification, ModelFit, fit_frames, fit_model, identify
from .log_subspace import Features, features
from .recognizer import Recognizer
from .spotter import Match, Spotter
from .statespace import Forecast, KalmanFilter, Modes, Sample, StateEstimates, StateSpaceModel
from .subspace import SubspaceFrames, SubspaceStream, Trajectory, toeplitz, trajectories

__all__ = [
    "Advice",
    "Features",
    "Forecast",
    "FormantStream",
    "FormantTrack",
    "FrameFits",
    "Identification",
    "KalmanFilter",
    "Match",
    "ModelFit",
    "Modes",
    "Recognizer",
    "Sample",
    "Spotter",
    "StateEstimates",
    "StateSpaceModel",
    "SubspaceFrames",
    "SubspaceStream",
    "Trajectory",
    "TrajectoryClassifier",
    "features",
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
