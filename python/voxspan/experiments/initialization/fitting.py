"""The paper's fit of a frame, from each start."""

from typing import NamedTuple

import numpy as np

from ..._base.checks import Floats
from ...statespace.frame_fitting import fit_frames

RATE = 16_000
FRAME_LENGTH = 240
HOP_LENGTH = 120
ORDER = 8
BLOCK_SIZE = 16
ITERATIONS = 50

SUBSPACE, ARMA, AR1 = "4SID", "ARMA", "AR(1)"
STARTS: dict[str, tuple[str, str]] = {
    SUBSPACE: ("subspace", "canonical"),
    ARMA: ("arma", "canonical"),
    AR1: ("ar1", "canonical"),
    "4SID, principal": ("subspace", "principal"),
    "4SID, unweighted": ("subspace", "unweighted"),
}
"""The paper's three, then 4SID with its other weightings."""

# The paper's waveform is in the units of 16-bit samples, and a likelihood depends on the units.
_FULL_SCALE = 2**15


class Fits(NamedTuple):
    """The models of F frames. A frame that failed is NaN throughout.

    Attributes:
        log_likelihoods: (F, iterations + 1).
        frequencies: (F, 4) in Hz, rising: those of the eigenvalues of A that have a positive phase, then NaN.
        bandwidths: (F, 4) in Hz, of the same eigenvalues.
    """

    log_likelihoods: Floats
    frequencies: Floats
    bandwidths: Floats


def fit(
    frames: Floats, start: str, seed: int, iterations: int = ITERATIONS, *, rate: int = RATE, threads: int | None = 1
) -> Fits:
    """Remove each frame's mean, apply a Hamming window, and run EM from one of `STARTS`."""
    windowed = (frames - frames.mean(axis=1, keepdims=True)) * (_FULL_SCALE * np.hamming(frames.shape[1]))
    init, weighting = STARTS[start]
    fits = fit_frames(
        windowed, ORDER, init, iterations, block_size=BLOCK_SIZE, weighting=weighting, seed=seed, threads=threads
    )
    poles = np.linalg.eigvals(fits.A).astype(complex)
    poles[poles.imag <= 0] = np.nan
    poles = np.take_along_axis(poles, np.argsort(np.angle(poles), axis=1), axis=1)[:, : ORDER // 2]
    return Fits(fits.log_likelihoods, np.angle(poles) * rate / (2 * np.pi), -np.log(np.abs(poles)) * rate / np.pi)
