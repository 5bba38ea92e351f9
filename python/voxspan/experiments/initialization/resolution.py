"""How close two resonances may be for each start to tell them apart."""

import numpy as np
from numpy.typing import NDArray

from ..._base.checks import Floats
from .fitting import FRAME_LENGTH, ITERATIONS, RATE, Fits, fit

SEPARATIONS = (50, 75, 100, 150, 200, 300, 400, 600)
TRIALS = 200
BANDWIDTH = 50
CENTRES = (800, 3000)
SNR = 30

WIDEST = 400
"""In Hz. A wider pole shapes the spectrum's slope and makes no peak, so it finds a resonance only by luck."""

_SETTLING = 1000  # samples; ten time constants of a resonance


def two_resonances(separation: float, seed: int) -> tuple[Floats, Floats]:
    """Frames of white noise through two resonators, under a little more white noise; and their two frequencies."""
    from scipy.signal import lfilter

    random = np.random.default_rng([seed, round(separation)])
    truth = random.uniform(*CENTRES, (TRIALS, 1)) + np.array([-0.5, 0.5]) * separation
    poles = np.exp(np.pi * (2j * truth - BANDWIDTH) / RATE)
    sources = random.standard_normal((TRIALS, _SETTLING + FRAME_LENGTH))
    frames = np.array(
        [lfilter([1], np.poly([*z, *z.conj()]).real, x)[_SETTLING:] for z, x in zip(poles, sources, strict=True)]
    )
    frames /= frames.std(axis=1, keepdims=True)
    return frames + 10 ** (-SNR / 20) * random.standard_normal(frames.shape), truth


def resolved(fits: Fits, truth: Floats) -> NDArray[np.bool_]:
    """Whether each frame has a sharp pole near each of its two resonances: within half their separation."""
    errors = np.abs(fits.frequencies[:, None, :] - truth[:, :, None])
    near = (errors < np.diff(truth)[:, :, None] / 2) & (fits.bandwidths[:, None, :] < WIDEST)
    found: NDArray[np.bool_] = np.all(near.any(axis=2), axis=1)
    return found


def measure(start: str, seed: int) -> Floats:
    """100 where a trial is resolved and else 0, as (2, separations, trials): by the start alone, and after EM."""
    signals = [two_resonances(separation, seed) for separation in SEPARATIONS]
    found = [[resolved(fit(frames, start, seed, n), truth) for frames, truth in signals] for n in (0, ITERATIONS)]
    return np.where(found, 100.0, 0.0)


def threshold(shares: Floats) -> float | None:
    """The separation at which the share resolved first reaches 50 %, by interpolation; None if it never does."""
    reached = np.flatnonzero(shares >= 50)
    if len(reached) == 0:
        return None
    around = slice(max(int(reached[0]) - 1, 0), reached[0] + 1)
    return float(np.interp(50, shares[around], SEPARATIONS[around]))
