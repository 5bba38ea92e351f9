"""Seeded state-space models and data, and two oracles that share nothing with the core."""

import numpy as np
from scipy.linalg import block_diag
from scipy.signal import lfilter

import voxspan as vs


def random_covariance(random, order, rank=None):
    root = random.standard_normal((order, order + 2 if rank is None else rank))
    return root @ root.T / (order + 2)


def random_model(order, outputs, seed=0, radius=0.95, **changes):
    random = np.random.default_rng(seed)
    A = random.standard_normal((order, order))
    parameters = {
        "A": A * radius / abs(np.linalg.eigvals(A)).max(),
        "C": random.standard_normal((outputs, order)),
        "Q": random_covariance(random, order),
        "R": random_covariance(random, outputs),
        "initial_mean": random.standard_normal(order),
        "initial_covariance": random_covariance(random, order),
        "offset": random.standard_normal(outputs),
    }
    return vs.StateSpaceModel(**parameters | changes)


def resonator(frequency, radius):
    """The 2 by 2 block whose poles have this frequency, in cycles a sample."""
    angle = 2 * np.pi * frequency
    return radius * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def resonant_model(frequencies, outputs, radius=0.98, noise=1.0, seed=0):
    A = block_diag(*(resonator(frequency, radius) for frequency in frequencies))
    C = np.random.default_rng(seed).standard_normal((outputs, len(A)))
    return vs.StateSpaceModel(A, C, 1, noise, initial_covariance="stationary")


def with_gaps(y, share, seed=0):
    return np.where(np.random.default_rng(seed).random(y.shape) < share, np.nan, y)


def vowel_frames(count, length=240, seed=0):
    """Pulse trains through three formants, with a little noise, under a Hamming window."""
    random = np.random.default_rng(seed)
    frames = np.empty((count, length))
    for frame in frames:
        x = 1.0 * (np.arange(length + 400) % random.integers(60, 160) == 0) + 0.01 * random.standard_normal(
            length + 400
        )
        for low, high in [(300, 800), (1000, 2200), (2400, 3200)]:
            x = lfilter([1], np.poly(resonator(random.uniform(low, high) / 16000, 0.98)), x)
        x = x[400:] + 0.01 * x.std() * random.standard_normal(length)
        frame[:] = (x - x.mean()) * np.hamming(length)
    return frames


def statsmodels_smoother(model, y):
    """The model in statsmodels, bound to y."""
    from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

    peer = KalmanSmoother(model.outputs, model.order)
    peer.bind(np.array(y).reshape(len(y), -1))
    peer["transition"], peer["design"], peer["state_cov"], peer["obs_cov"] = model.A, model.C, model.Q, model.R
    peer["selection"], peer["obs_intercept"] = np.eye(model.order), model.offset
    if isinstance(model.initial_covariance, str):
        peer.initialize_diffuse()
    else:
        peer.initialize_known(model.initial_mean.copy(), model.initial_covariance.copy())
    return peer


def dense_posterior(model, y):
    """Means (T, p), the covariance of all states (T, p, T, p) and the log-likelihood, from one joint Gaussian."""
    steps, p = len(y), model.order
    powers = [np.linalg.matrix_power(model.A, t) for t in range(steps)]
    reach = np.block([[powers[t - s] * (s <= t) for s in range(steps)] for t in range(steps)])
    mean = reach[:, :p] @ model.initial_mean
    prior = reach @ block_diag(model.initial_covariance, *[model.Q] * (steps - 1)) @ reach.T
    seen = ~np.isnan(y).ravel()
    C = np.kron(np.eye(steps), model.C)[seen]
    F = C @ prior @ C.T + np.kron(np.eye(steps), model.R)[seen][:, seen]
    e = (y - model.offset).ravel()[seen] - C @ mean
    gain = np.linalg.solve(F, C @ prior).T
    log_likelihood = -(np.linalg.slogdet(2 * np.pi * F)[1] + e @ np.linalg.solve(F, e)) / 2
    return (mean + gain @ e).reshape(steps, p), (prior - gain @ C @ prior).reshape(steps, p, steps, p), log_likelihood


def assert_close(actual, expected, tolerance=1e-9):
    """Equal to within a share of the largest expected magnitude."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * np.max(np.abs(expected), initial=1e-5))
