"""Subspace and state-space analysis of speech."""

import importlib
from typing import TYPE_CHECKING

from ._core import instruction_set, instruction_sets

# A module is imported when one of its names is first used, so that a program pays only for its own subject.
_NAMES = {
    "advice": ("Advice",),
    "audio": ("load", "read_blocks", "resample"),
    "classifier": ("TrajectoryClassifier",),
    "corpus": ("measure_corpus", "track_corpus"),
    "denoising": ("Denoiser", "denoise"),
    "export": ("save_csv", "save_praat", "to_pandas"),
    "file_denoising": ("denoise_file",),
    "file_tracking": ("track_file",),
    "formant_tracking": ("FormantStream", "FormantTrack", "formants"),
    "frame_fitting": ("FrameFits", "fit_frames"),
    "identification": ("Identification", "ModelFit", "fit_model", "identify"),
    "log_subspace": ("Features", "features"),
    "recognizer": ("Recognizer",),
    "spotter": ("Match", "Spotter"),
    "statespace": ("Forecast", "KalmanFilter", "Modes", "Sample", "StateEstimates", "StateSpaceModel"),
    "subspace": ("SubspaceFrames", "SubspaceStream", "Trajectory", "toeplitz", "trajectories"),
    "vowels": ("VowelOptions", "VowelTable", "measure_vowels"),
}

if TYPE_CHECKING:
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
else:  # a type checker that saw __getattr__ would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names:
                return globals().setdefault(name, getattr(importlib.import_module(f".{module}", __name__), name))
        if name in ("experiments", "formant_plots", "plot", "reference"):
            return importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})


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
