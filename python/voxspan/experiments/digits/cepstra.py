"""The baselines' features: Hamming frames of 240 samples every 80, and 12 cepstra under the paper's lifter."""

import numpy as np

from ..._base.checks import Floats
from .paper import RATE
from .warping import frames_of

CEPSTRA = 12
LIFTER = 1 + 6 * np.sin(np.pi * np.arange(1, CEPSTRA + 1) / CEPSTRA)
MEL_BANDS = 24

FLOOR = 1e-3
"""White noise of this share of a frame's power is added to its spectrum.

Audio that was recorded below 10 kHz has an empty band at the top, whose edge would otherwise take up most of a model.
"""

_FFT_LENGTH = 512  # more than a frame and 12 lags, so autocorrelations do not wrap round


def lpcc(x: Floats) -> Floats:
    """(T, 12) liftered cepstra of the all-pole models of order 12, by the autocorrelation method."""
    lags = np.fft.irfft(_power_spectra(x))[:, : CEPSTRA + 1].T
    # Levinson and Durbin, for the predictor x[n] = sum of a[k] x[n - 1 - k].
    a, error = np.zeros_like(lags[1:]), lags[0].copy()
    for k in range(CEPSTRA):
        a[k] = (lags[k + 1] - (a[:k] * lags[k:0:-1]).sum(axis=0)) / error
        a[:k] -= a[k] * a[:k][::-1]
        error *= 1 - a[k] ** 2
    # n c(n) = n a(n) + sum over 0 < k < n of k c(k) a(n - k)
    n = np.arange(1, CEPSTRA + 1)[:, None]
    weighted = n * a
    for k in range(1, CEPSTRA):
        weighted[k] += (weighted[:k] * a[:k][::-1]).sum(axis=0)
    liftered: Floats = (weighted / n).T * LIFTER
    return liftered


def mfcc(x: Floats) -> Floats:
    """(T, 12) liftered cosine coefficients, without the zeroth, of the log power in 24 mel bands."""
    liftered: Floats = np.log(_power_spectra(x) @ _MEL_FILTERS.T) @ _COSINES.T * LIFTER
    return liftered


def _power_spectra(x: Floats) -> Floats:
    power = np.abs(np.fft.rfft(frames_of(x, 240, 80) * np.hamming(240), _FFT_LENGTH)) ** 2
    mean = power.mean(axis=1, keepdims=True)
    floored: Floats = power + np.where(mean > 1e-200, FLOOR * mean, 1.0)  # digital silence is flat
    return floored


def _mel_filters() -> Floats:
    """Triangles of unit area, evenly spaced in log(1 + f / 700) from 0 Hz to half the rate."""
    corners = 700 * np.expm1(np.linspace(0, np.log1p(RATE / 2 / 700), MEL_BANDS + 2))
    hertz = np.fft.rfftfreq(_FFT_LENGTH, 1 / RATE)
    triangles = np.array([np.interp(hertz, corners[k : k + 3], [0, 1, 0]) for k in range(MEL_BANDS)])
    filters: Floats = triangles * (2 / (corners[2:] - corners[:-2]))[:, None]
    return filters


_MEL_FILTERS = _mel_filters()
_COSINES = np.sqrt(2 / MEL_BANDS) * np.cos(
    np.pi / MEL_BANDS * np.outer(np.arange(1, CEPSTRA + 1), np.arange(MEL_BANDS) + 0.5)
)
