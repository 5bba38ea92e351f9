"""Subspace and state-space analysis of speech."""

from ._core import instruction_set, instruction_sets
from .advice import Advice
from .audio import load, read_blocks, resample
from .classifier import TrajectoryClassifier
from .corpus import measure_corpus, track_corpus
from .denoising import Denoiser, denoise
from .export import save_csv, save_praat, to_pandas
from .file_denoising import denoise_file
from .file_tracking import track_file
from .formant_tracking import FormantStream, FormantTrack, formants
from .frame_fitting import FrameFits, fit_frames
from .identification import Identification, ModelFit, fit_model, identify
from .log_subspace import Features, features
from .recognizer import Recognizer
from .spotter import Match, Spotter
from .statespace import Forecast, KalmanFilter, Modes, Sample, StateEstimates, StateSpaceModel
from .subspace import SubspaceFrames, SubspaceStream, Trajectory, toeplitz, trajectories
from .vowels import VowelOptions, VowelTable, measure_vowels

__all__ = [
    "Advice",
    "Denoiser",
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
    "VowelOptions",
    "VowelTable",
    "denoise",
    "denoise_file",
    "features",
    "fit_frames",
    "fit_model",
    "formants",
    "identify",
    "instruction_set",
    "instruction_sets",
    "load",
    "measure_corpus",
    "measure_vowels",
    "read_blocks",
    "resample",
    "save_csv",
    "save_praat",
    "to_pandas",
    "toeplitz",
    "track_corpus",
    "track_file",
    "trajectories",
]
