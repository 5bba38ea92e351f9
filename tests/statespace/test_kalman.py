import copy
import functools
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.models import (
    assert_close,
    dense_posterior,
    random_covariance,
    random_model,
    statsmodels_smoother,
    with_gaps,
)
from voxspan import reference

kernels = pytest.mark.kernels
SIZES = [(1, 1), (2, 3), (5, 1), (8, 1), (10, 20), (15, 2), (19, 4), (35, 3), (2, 60)]


def assert_same(actual, expected, tolerance=1e-9):
    assert_close(actual.means, expected.means, tolerance)
    assert_close(actual.covariances, expected.covariances, tolerance)
    assert actual.log_likelihood == pytest.approx(expected.log_likelihood, rel=tolerance)


def assert_covariances(stack, scale):
    assert np.array_equal(stack, stack.transpose(0, 2, 1))
    assert stack.diagonal(0, 1, 2).min() >= 0
    assert np.linalg.eigvalsh(stack).min() >= -1e-12 * scale


def arma_model(ar, ma, **options):
    p = max(len(ar), len(ma) + 1)
    A = np.eye(p, k=1)
    A[: len(ar), 0] = ar
    drive = np.pad([1, *ma], (0, p - len(ma) - 1))
    return vs.StateSpaceModel(A, np.eye(p)[0], np.outer(drive, drive), 0, **options)


@kernels
@pytest.mark.parametrize("gaps", [0, 0.003, 0.3])
@pytest.mark.parametrize(("order", "outputs"), SIZES)
def test_the_filter_and_the_smoother_agree_with_the_reference(order, outputs, gaps):
    model = random_model(order, outputs)
    y = with_gaps(model.sample(400, seed=1).outputs, gaps)
    smoothed, expected = model.smooth(y, lag_one=True), reference.rts_smoother(model, y)
    assert_same(model.filter(y), reference.kalman_filter(model, y))
    assert_same(smoothed, expected)
    assert_close(smoothed.lag_one_covariances, expected.lag_one_covariances)
    assert model.log_likelihood(y) == smoothed.log_likelihood
    assert_covariances(smoothed.covariances, 0)


@pytest.mark.filterwarnings("ignore:The univariate filtering approach")
@pytest.mark.parametrize("start", [{}, {"initial_covariance": "diffuse", "initial_mean": 0}])
@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(("order", "outputs"), [(1, 1), (8, 1), (4, 3), (10, 20)])
def test_the_smoother_agrees_with_statsmodels(order, outputs, gaps, start):
    model = random_model(order, outputs, **start)
    y = with_gaps(model.sample(300, seed=1).outputs, gaps)
    peer = statsmodels_smoother(model, y).smooth()
    assert_same(model.smooth(y), vs.StateEstimates(peer.smoothed_state.T, peer.smoothed_state_cov.T, peer.llf), 1e-8)
    assert_close(model.filter(y).means[2 * order :], peer.filtered_state.T[2 * order :], 1e-8)


@kernels
@pytest.mark.parametrize(("order", "outputs", "steps", "gaps"), [(3, 1, 150_000, 0), (8, 2, 3000, 0.1)])
def test_a_series_of_many_segments_agrees_with_statsmodels(order, outputs, steps, gaps):
    model = random_model(order, outputs)
    y = with_gaps(model.sample(steps, seed=1).outputs, gaps)
    y[1000:1700] = np.nan
    peer = statsmodels_smoother(model, y).smooth()
    smoothed = model.smooth(y, lag_one=True)
    assert_same(smoothed, vs.StateEstimates(peer.smoothed_state.T, peer.smoothed_state_cov.T, peer.llf), 1e-8)
    assert_close(smoothed.lag_one_covariances, peer.smoothed_state_autocov.transpose(2, 0, 1)[:-1], 1e-8)


@kernels
@given(st.integers(1, 5), st.integers(1, 4), st.integers(1, 12), st.integers(0, 10**6), st.data())
def test_any_small_model_matches_the_joint_gaussian(order, outputs, steps, seed, data):
    random = np.random.default_rng(seed)
    model = random_model(
        order,
        outputs,
        seed,
        radius=data.draw(st.sampled_from([0, 0.5, 1, 1.2])),
        Q=random_covariance(random, order, data.draw(st.integers(0, order))),
        R=random_covariance(random, outputs) * data.draw(st.sampled_from([1, 1e-3])),
        initial_covariance=random_covariance(random, order, data.draw(st.integers(0, order))) * 30,
    )
    y = with_gaps(model.sample(steps, seed=seed).outputs, data.draw(st.sampled_from([0, 0.4, 1])), seed)
    means, joint, log_likelihood = dense_posterior(model, y)
    smoothed, t = model.smooth(y, lag_one=True), np.arange(steps)
    assert_close(smoothed.means, means, 1e-7)
    np.testing.assert_allclose(smoothed.covariances, joint[t, :, t], atol=1e-7)
    np.testing.assert_allclose(smoothed.lag_one_covariances, joint[t[1:], :, t[:-1]], atol=1e-7)
    assert smoothed.log_likelihood == pytest.approx(log_likelihood, abs=1e-6)
    assert_covariances(smoothed.covariances, 30)


@kernels
@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("start", ["stationary", 1e4])
@pytest.mark.parametrize(("ar", "ma"), [([0.9], []), ([1.2, -0.8, 0.1], []), ([0.5, 0.2], [0.4, -0.3]), ([], [0.9])])
def test_arma_models_have_no_output_noise_and_a_singular_q(ar, ma, start, gaps):
    model = arma_model(ar, ma, initial_covariance=start)
    y = with_gaps(model.sample(120, seed=2).outputs, gaps)
    means, joint, log_likelihood = dense_posterior(model, y)
    smoothed, t = model.smooth(y), np.arange(len(y))
    assert_close(smoothed.means, means, 1e-8)
    np.testing.assert_allclose(smoothed.covariances, joint[t, :, t], atol=1e-7)
    assert smoothed.log_likelihood == pytest.approx(log_likelihood, rel=1e-9)
    assert_covariances(smoothed.covariances, 10)
    assert_covariances(model.filter(y).covariances, 1e4)


@kernels
def test_an_output_that_repeats_another_adds_nothing_and_one_that_contradicts_it_is_impossible():
    single = random_model(3, 1, offset=0)
    twice = replace(single, C=[[1], [0.3]] @ single.C, R=single.R * [[1, 0.3], [0.3, 0.09]], offset=0)
    y = single.sample(300, seed=0).outputs
    assert_same(twice.smooth(y * [1, 0.3]), single.smooth(y))
    assert twice.log_likelihood(y * [1, 0.31]) == -np.inf
    for method in (twice.filter, twice.smooth):
        with pytest.raises(ValueError, match="y is impossible under the model"):
            method(y * [1, 0.31])


def path_with_few_noises(order, outputs, state_noises, output_noises, seed):
    """A model with fewer sources of noise than outputs, and 300 steps of its states and outputs."""
    random = np.random.default_rng(seed)
    B, D = random.standard_normal((order, state_noises)), random.standard_normal((outputs, output_noises))
    model = random_model(order, outputs, seed=seed, Q=B @ B.T, R=D @ D.T, offset=0, initial_covariance=1)
    states = [model.initial_mean + random.standard_normal(order)]
    for _ in range(299):
        states.append(model.A @ states[-1] + B @ random.standard_normal(state_noises))
    return model, np.array(states), states @ model.C.T + random.standard_normal((300, output_noises)) @ D.T


@kernels
@pytest.mark.parametrize("sizes", [(2, 2, 1, 0), (5, 3, 1, 0), (5, 5, 2, 2), (6, 4, 2, 1), (4, 3, 0, 2)])
def test_fewer_noises_than_outputs_give_the_states_exactly(sizes):
    for seed in range(25):
        model, states, y = path_with_few_noises(*sizes, seed)
        smoothed = model.smooth(y)
        assert_close(smoothed.means, states, 1e-6)
        assert abs(smoothed.covariances).max() < 1e-6


@functools.cache
def smoothed_with_few_noises_and_gaps():
    """For each of 60 models, the estimates and the true states, or None if it was refused."""
    outcomes = []
    for seed in range(60):
        model, states, y = path_with_few_noises(6, 2, 1, 0, seed)
        try:
            outcomes.append((model.smooth(with_gaps(y[:80], 0.5, seed)), states[:80]))
        except ValueError:
            outcomes.append(None)
    return outcomes


@kernels
def test_exact_outputs_with_gaps_never_give_dishonest_variances():
    for smoothed, states in filter(None, smoothed_with_few_noises_and_gaps()):
        deviations = np.sqrt(smoothed.covariances.diagonal(0, 1, 2))
        assert (abs(smoothed.means - states) < 6 * deviations + 0.02).all()
    assert sum(map(bool, smoothed_with_few_noises_and_gaps())) > 20


@kernels
def test_exact_outputs_with_gaps_are_all_smoothed(known_fault):
    known_fault("the covariance smoother loses its digits, and refuses many of these models")
    assert all(smoothed_with_few_noises_and_gaps())


def test_a_stream_keeps_exact_outputs_in_check_across_pushes_and_pickles():
    # From its first output alone, the filter would triple its error at each step.
    model = vs.StateSpaceModel([[0, 0], [1, 0]], [[1, 3], [1, 0.5]], Q=[1, 0], R=0)
    path, stream = model.sample(100, seed=0), model.stream()
    for state, outputs in zip(path.states, path.outputs, strict=True):
        stream = pickle.loads(pickle.dumps(stream, protocol=0))
        assert_close(stream.push(outputs).means[0], state)


def test_a_system_without_any_noise_is_known_after_as_many_steps_as_it_has_states():
    model = random_model(3, 1, Q=0, R=0, radius=1)
    path = model.sample(100, seed=0)
    smoothed = model.smooth(path.outputs)
    assert_close(smoothed.means, path.states)
    assert abs(smoothed.covariances).max() < 1e-12
    assert smoothed.log_likelihood == pytest.approx(dense_posterior(model, path.outputs[:3])[2])


@pytest.mark.parametrize("unit", [1e-5, 1e-9, 1e-40])
def test_the_default_prior_is_as_good_as_diffuse_for_data_in_tiny_units(unit):
    diffuse = random_model(4, 2, initial_covariance="diffuse", initial_mean=0, offset=0)
    y = with_gaps(diffuse.sample(100, seed=0).outputs, 0.3)
    tiny = vs.StateSpaceModel(diffuse.A, diffuse.C, diffuse.Q * unit**2, diffuse.R * unit**2).smooth(y * unit)
    assert_close(tiny.means / unit, diffuse.smooth(y).means, 1e-6)
    assert_close(tiny.covariances / unit**2, diffuse.smooth(y).covariances, 1e-6)


def test_a_diffuse_straight_line_is_least_squares():
    t = np.arange(200.0)
    y = 3 + 0.5 * t + np.random.default_rng(0).standard_normal(200)
    smoothed = vs.StateSpaceModel([[1, 1], [0, 1]], [1, 0], 0, 1, initial_covariance="diffuse").smooth(y)
    design = np.c_[np.ones(200), t]
    assert_close(smoothed.means[0], np.linalg.lstsq(design, y, rcond=None)[0])
    assert_close(smoothed.covariances[0], np.linalg.inv(design.T @ design))


@pytest.mark.parametrize("width", [1e2, 1e4])
@pytest.mark.parametrize("seed", range(8))
def test_a_wide_prior_without_state_noise_is_a_ridge_regression(seed, width):
    model = random_model(6, 1, seed, radius=1.1, Q=0, initial_covariance=width)
    design = np.concatenate([model.C @ np.linalg.matrix_power(model.A, t) for t in range(40)]) / np.sqrt(model.R)
    root = np.linalg.pinv(np.r_[design, np.eye(6) / np.sqrt(width)])
    assert_close(model.smooth(np.zeros(40)).covariances[0], root @ root.T, 1e-8)


def test_a_wide_prior_gives_the_variance_of_exact_arithmetic():
    prior = Fraction(10**15)
    variances = vs.StateSpaceModel(1, 1, 0, 3, initial_covariance=float(prior)).filter(np.zeros(5)).covariances
    assert_close(variances.ravel(), [float(1 / (1 / prior + Fraction(n, 3))) for n in range(1, 6)], 1e-14)


def test_a_diffuse_state_has_infinite_variance_until_it_is_seen():
    trend = vs.StateSpaceModel([[1, 1], [0, 1]], [1, 0], 1, 2, initial_covariance="diffuse")
    variances = trend.filter([np.nan, 1, 2]).covariances.diagonal(0, 1, 2)
    assert np.isinf(variances).tolist() == [[True, True], [False, True], [False, False]]
    for undetermined in (lambda: trend.smooth([np.nan, 1]), lambda: trend.forecast([1.0], 1)):
        with pytest.raises(ValueError, match="does not determine the diffuse initial state"):
            undetermined()


@kernels
def test_a_filter_that_settles_slowly_is_not_frozen_early():
    model = vs.StateSpaceModel(1, 1, 1e-7, 1)
    P, expected = 1.0, []
    for _ in range(100_000):
        expected.append(P / (P + 1))
        P = expected[-1] + 1e-7
    np.testing.assert_allclose(model.filter(np.zeros(100_000)).covariances.ravel(), expected, rtol=1e-9)


def test_an_unstable_model_is_smoothed_as_long_as_the_data_hold_it():
    model = random_model(4, 2, radius=1.5)
    y = with_gaps(np.random.default_rng(0).standard_normal((1000, 2)), 0.1)
    assert_same(model.smooth(y), reference.rts_smoother(model, y), 1e-8)
    with pytest.raises(ValueError, match="overflow"):
        model.smooth(np.r_[y, np.full((2000, 2), np.nan)])


def test_means_alone_are_the_same_means():
    model = random_model(5, 2)
    y = with_gaps(model.sample(500, seed=0).outputs, 0.1)
    for method in (model.filter, model.smooth):
        assert method(y, covariances=False).covariances is None
        assert np.array_equal(method(y, covariances=False).means, method(y).means)


def test_masks_none_and_any_real_dtype_are_read_without_scaling():
    model = random_model(2, 1)
    expected = model.smooth([3.0, np.nan, -7.0, 20.0])
    for y in (np.ma.array([3, 99, -7, 20], np.int16, mask=[0, 1, 0, 0]), [3, None, -7, 20]):
        assert_same(model.smooth(y), expected, 0)
    assert_same(model.smooth(np.float32([3, 0, np.nan, 0, -7, 0, 20])[::2, None]), expected, 0)


@kernels
@pytest.mark.parametrize("start", [1, "diffuse"])
@given(cuts=st.lists(st.integers(0, 300), max_size=6))
def test_any_pieces_give_what_the_whole_gives(start, cuts):
    model = random_model(4, 2, initial_covariance=start)
    y = with_gaps(model.sample(300, seed=0).outputs, 0.01)
    stream, parts = model.stream(), []
    for piece in np.split(y, sorted(cuts)):
        parts.append(stream.push(piece))
        stream = pickle.loads(pickle.dumps(stream))
    whole = model.filter(y)
    assert_close(np.concatenate([part.means for part in parts]), whole.means)
    assert_close(np.concatenate([part.covariances for part in parts])[4:], whole.covariances[4:])
    assert stream.log_likelihood == pytest.approx(whole.log_likelihood, rel=1e-12)


def test_a_stream_takes_single_steps_survives_a_bad_one_and_resets():
    model = random_model(3, 2)
    y = model.sample(5, seed=0).outputs
    stream = model.stream()
    for step in y:
        with pytest.raises(ValueError, match="infinite"):
            stream.push([0, np.inf])
        copy.copy(stream).push(step)
        last = stream.push(step)
    assert_close(last.means[0], model.filter(y).means[-1])
    stream.reset()
    assert_same(stream.push(y), model.filter(y), 0)


@pytest.mark.parametrize("seen", [0, 40])
def test_a_forecast_is_the_joint_gaussian_of_later_steps(seen):
    model = random_model(3, 2)
    y = model.sample(40, seed=0).outputs[:seen]
    means, joint, _ = dense_posterior(model, np.r_[y, np.full((6, 2), np.nan)])
    ahead, t = model.forecast(y, 6), np.arange(seen, seen + 6)
    assert_close(ahead.state_means, means[t])
    assert_close(ahead.state_covariances, joint[t, :, t])
    assert_close(ahead.means, means[t] @ model.C.T + model.offset)
    assert_close(ahead.covariances, model.C @ joint[t, :, t] @ model.C.T + model.R)


@pytest.mark.parametrize(
    ("y", "error", "message"),
    [
        ([], ValueError, "y is empty"),
        (np.zeros(5), ValueError, r"y must have shape \(steps, 2\), not \(5,\)"),
        (np.zeros((2, 9)), ValueError, "transpose it"),
        (np.zeros((3, 4, 2)), ValueError, "y must have shape"),
        ([[0, 0], [0, -np.inf]], ValueError, "y has an infinite value at step 1"),
        ([[1e200, 0]], ValueError, "the limit is 1e"),
        ([[0, 0], [0]], ValueError, "unequal length"),
        ([[1j, 0]], TypeError, "real numbers, not complex128"),
        ("data.csv", TypeError, "real numbers, not str"),
        (None, TypeError, "real numbers, not NoneType"),
    ],
)
def test_bad_data_are_refused_by_name(y, error, message):
    model = random_model(3, 2)
    for method in (model.filter, model.smooth, model.log_likelihood):
        with pytest.raises(error, match=message):
            method(y)
