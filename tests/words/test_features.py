import numpy as np
import pytest
from scipy.linalg import logm
from scipy.signal import lfilter

import voxspan as vs
from support.signals import spoken, with_noise
from voxspan import reference

pytestmark = pytest.mark.kernels


def test_spectra_are_the_cosine_series_of_the_diagonals_of_log_g():
    x = with_noise(spoken("left"), 30)
    found = vs.features(x, 8000)
    y = lfilter(np.convolve([1, -1], [1, -0.9]), [1, -0.99], x - x[0])
    lags = np.arange(28)
    series = np.cos(2 * np.pi * np.outer(found.frequencies, lags) / 8000) * np.cos(np.pi * lags / 56) * (1 + (lags > 0))
    for t in range(0, len(found.times), 3):
        X = reference.toeplitz(y[80 * t :][:192], 28)
        G = X.T @ X / len(X)
        L = logm((G + G[::-1, ::-1]) / 2 + 1e-5 * np.trace(G) / 28 * np.eye(28))
        np.testing.assert_allclose(found.spectra[t], series @ [np.diagonal(L, k).mean() for k in lags], atol=0.03)
    np.testing.assert_allclose(found.times, 0.012 + 0.01 * np.arange((len(x) - 192) // 80 + 1))


def test_the_level_moves_only_the_first_cepstrum():
    x = with_noise(spoken("left"), 30)
    change = vs.features(100 * x, 8000).cepstra - vs.features(x, 8000).cepstra
    np.testing.assert_allclose(change - [0.6 * np.log(1e4), *[0] * 17], 0, atol=0.02)


def test_the_sample_rate_hardly_matters():
    low, high = (vs.features(spoken("right", rate=rate), rate).spectra for rate in (8000, 44100))
    assert np.median(np.abs(low - high[: len(low)])) < 0.05


def test_digital_silence_is_finite():
    assert np.all(vs.features(np.zeros(800), 8000).spectra == -30)
