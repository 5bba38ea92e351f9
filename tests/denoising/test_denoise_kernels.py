from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import toeplitz

from support.project import compiled_probe


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return compiled_probe(Path(__file__).with_name("denoise_probe.cpp"), tmp_path_factory.mktemp("probe"))


@pytest.mark.parametrize("length", [2, 4, 6, 8, 10, 256, 300, 360, 512, 720, 1000, 1440, 3072])
def test_the_fourier_transform_is_numpys_and_its_inverse_undoes_it(probe, length):
    x = np.random.default_rng(length).standard_normal(length, np.float32)
    bins, restored = np.empty(length // 2 + 1, np.complex64), np.empty_like(x)
    probe.transform(length, x.ctypes, bins.ctypes, restored.ctypes)
    np.testing.assert_allclose(bins, np.fft.rfft(x.astype(float)), atol=2e-6 * np.sqrt(length))
    np.testing.assert_allclose(restored / length, x, atol=3e-6)


def height_of(band, dimension=12):
    values, vectors = np.linalg.eigh(toeplitz(np.fft.irfft(band)[:dimension]))
    return np.abs(np.fft.rfft(vectors, 256, axis=0)) ** 2 @ np.log(values.clip(1)) / dimension


@pytest.mark.parametrize(("bins", "starts"), [(129, [0]), (181, [0, 52]), (385, [0, 128, 256])])
def test_the_height_of_the_subspace_is_that_of_a_dense_eigendecomposition(probe, bins, starts):
    formants = sum(300 / (1 + (np.arange(bins) - peak) ** 4 / 20) for peak in (17, 60, 150, 300))
    whitened = (np.random.default_rng(bins).exponential(size=bins) * (0.7 + formants)).astype(np.float32)
    height, expected = np.empty_like(whitened), np.empty(bins)
    probe.measure(bins, whitened.ctypes, height.ctypes)
    for start in reversed(starts):
        expected[start : start + 129] = height_of(whitened[start : start + 129].astype(float))
    assert np.ptp(expected) > 3
    np.testing.assert_allclose(height, expected, atol=0.02)
