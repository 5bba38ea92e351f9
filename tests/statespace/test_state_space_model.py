import pickle
from dataclasses import FrozenInstanceError, fields, replace

import numpy as np
import pytest
from scipy.linalg import block_diag, expm, solve_discrete_lyapunov

import voxspan as vs
from support.models import assert_close, random_model, resonant_model, resonator
from support.public_objects import plain


def test_the_defaults_are_zero_identity_and_zero():
    model = vs.StateSpaceModel(np.eye(2) / 2, [1, 2], [3, 4], 5)
    assert (model.order, model.outputs, repr(model)) == (2, 1, "StateSpaceModel(order=2, outputs=1)")
    assert [getattr(model, field.name).tolist() for field in fields(model)[1:]] == [
        [[1, 2]],
        [[3, 0], [0, 4]],
        [[5]],
        [0, 0],
        [[1, 0], [0, 1]],
        [0],
    ]


def test_a_model_keeps_its_own_unchangeable_copy():
    A = np.eye(2) / 2
    model = vs.StateSpaceModel(A, [1, 2], 1, 1)
    A[0, 0] = 9
    assert model.A[0, 0] == 0.5
    with pytest.raises(ValueError, match="read-only"):
        model.A[0, 0] = 9
    with pytest.raises(FrozenInstanceError):
        model.A = A


@pytest.mark.parametrize("start", [None, "stationary", "diffuse"])
def test_models_and_results_pickle(start):
    model = random_model(3, 2, initial_covariance=start)
    y = model.sample(100, seed=0).outputs
    assert pickle.loads(pickle.dumps(model)).log_likelihood(y) == model.log_likelihood(y)
    fits = vs.identify(y, 2), vs.fit_model(y, 2, iterations=2), vs.fit_frames(y.T, 2)
    for result in (model.smooth(y), model.forecast(y, 2), model.sample(2), model.modes(), *fits):
        assert plain(pickle.loads(pickle.dumps(result))) == plain(result)
        assert len(repr(result)) < 200


@pytest.mark.parametrize("radius", [0, 0.9, 0.99999])
def test_the_stationary_covariance_solves_the_lyapunov_equation(radius):
    model = random_model(6, 1, radius=radius, initial_covariance="stationary")
    assert_close(model.initial_covariance, solve_discrete_lyapunov(model.A, model.Q), 1e-8)


def test_a_sample_has_the_models_noises_and_follows_its_seed():
    model = random_model(3, 2, Q=[[1, 1, 0], [1, 1, 0], [0, 0, 0]])
    path = model.sample(100_000, seed=4)
    w = path.states[1:] - path.states[:-1] @ model.A.T
    v = (path.outputs - path.states @ model.C.T - model.offset)[:-1]
    assert_close(np.c_[w, v].T @ np.c_[w, v] / len(w), block_diag(model.Q, model.R), 0.02)
    assert np.mean(w[:, 0] ** 4) == pytest.approx(3, rel=0.05)
    assert np.array_equal(model.sample(50, seed=4).outputs, path.outputs[:50])
    assert not np.array_equal(model.sample(50).outputs, model.sample(50).outputs)


def test_first_states_are_drawn_from_the_prior():
    model, random = random_model(2, 1), np.random.default_rng(0)
    first = np.array([model.sample(1, seed=random).states[0] for _ in range(4000)])
    assert_close(first.mean(axis=0), model.initial_mean, 0.1)
    assert_close(np.cov(first.T), model.initial_covariance, 0.1)


def test_modes_are_those_of_the_continuous_oscillators():
    rate, natural, damping = 100, np.array([11.0, 3.0]), np.array([0.02, 0.1])
    blocks = [[[0, 1], [-(w**2), -2 * z * w]] for w, z in zip(2 * np.pi * natural, damping, strict=True)]
    C = [[1, 0, 2, 0], [-0.5, 0, 4, 0]]
    modes = vs.StateSpaceModel(expm(block_diag(*blocks) / rate), C, 1, 1).modes(rate)
    assert_close(modes.frequencies, (natural * np.sqrt(1 - damping**2))[::-1])
    assert_close(modes.damping, damping[::-1])
    assert_close(modes.bandwidths, (2 * damping * natural)[::-1])
    assert_close(modes.shapes, [[0.5, 1], [1, -0.5]])


def test_shares_are_each_modes_variance_in_any_state_basis():
    blocks = [[[0.9]], resonator(0.1, 0.95), resonator(0.3, 0.6), [[-0.5]]]
    model = random_model(6, 2, A=block_diag(*blocks))
    P = solve_discrete_lyapunov(model.A, model.Q)
    own = np.array([np.trace(model.C[:, s] @ P[s, s] @ model.C[:, s].T) for s in np.s_[:1, 1:3, 3:5, 5:]])
    T = np.random.default_rng(0).standard_normal((6, 6))
    modes = replace(model, A=T @ model.A @ np.linalg.inv(T), C=model.C @ np.linalg.inv(T), Q=T @ model.Q @ T.T).modes()
    assert_close(modes.frequencies, [0, 0.1, 0.3, 0.5])
    assert_close(modes.shares, own / (own.sum() + np.trace(model.R)))


@pytest.mark.parametrize("A", [np.zeros((2, 2)), np.eye(2), [[1, 1], [0, 1]], [[0.5, 1], [0, 0.5]], resonator(0.2, 2)])
def test_odd_poles_give_no_nan(A):
    modes = vs.StateSpaceModel(A, [1, 0], 1, 1).modes()
    assert not any(np.isnan(getattr(modes, field.name)).any() for field in fields(modes))
    assert 0 < modes.shares.sum() <= 1 + 1e-12


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"A": np.ones((2, 3))}, r"A must have shape \(2, 2\) to be square"),
        ({"A": np.ones((5, 2, 2))}, "A must be a matrix.*cannot vary with time"),
        ({"A": np.zeros((0, 0))}, "A must have from 1 to 512 rows"),
        ({"A": np.ones((10**6, 1))}, "A must have from 1 to 512 rows"),
        ({"A": [[np.nan, 0], [0, 0]]}, "A must be finite"),
        ({"C": [1, 2, 3]}, r"C must have shape \(1, 2\) to match A"),
        ({"Q": np.eye(3)}, r"Q must have shape \(2, 2\)"),
        ({"Q": [1, 2, 3]}, r"Q must have shape \(2, 2\), or \(2,\)"),
        ({"Q": [[1, 2], [2, 1]]}, "Q must be positive semi-definite"),
        ({"Q": [[0, 1], [1, 0]]}, "Q must be positive semi-definite"),
        ({"Q": [1e6, -1e-6]}, "Q must be positive semi-definite"),
        ({"Q": [[1, 0.5], [0, 1]]}, "Q must be symmetric"),
        ({"R": -1e-30}, "R must be positive semi-definite"),
        ({"R": np.inf}, "R must be finite"),
        ({"initial_mean": [1, 2, 3]}, "initial_mean must have length 2"),
        ({"initial_covariance": -1}, "initial_covariance must be positive semi-definite"),
        ({"initial_covariance": "flat"}, "initial_covariance must be one of"),
        ({"initial_covariance": "stationary", "A": np.eye(2)}, "inside the unit circle"),
        ({"offset": [1, 2]}, "offset must have length 1"),
    ],
)
def test_bad_parameters_are_refused_by_name(change, message):
    with pytest.raises(ValueError, match=message):
        vs.StateSpaceModel(**{"A": np.eye(2) / 2, "C": [1, 0], "Q": 1, "R": 1} | change)


def test_other_bad_arguments_are_refused_by_name():
    model = resonant_model([0.1], 1)
    with pytest.raises(ValueError, match="sample_rate must be positive"):
        model.modes(0)
    with pytest.raises(ValueError, match="steps is too large"):
        model.sample(2**62)
    with pytest.raises(ValueError, match="steps must be at least 1"):
        model.forecast([0.0], 0)
    with pytest.raises(ValueError, match="A is unstable"):
        vs.StateSpaceModel(2, 1, 1, 1).sample(2000)
