from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

import voxspan as vs
from support.models import assert_close, random_model, resonant_model, with_gaps
from voxspan import reference

STARTS = ["subspace", "arma", "ar1"]
PARAMETERS = [field.name for field in fields(vs.StateSpaceModel)]


def trials_of(model, lengths, gaps=0.0):
    return [with_gaps(model.sample(steps, seed=k).outputs, gaps, k) for k, steps in enumerate(lengths)]


@pytest.mark.kernels
@pytest.mark.parametrize("gaps", [0, 0.25])
@pytest.mark.parametrize("diagonal", ["", "QR"])
@pytest.mark.parametrize("fixed", [(), ("A", "offset"), ("C", "Q", "initial_mean"), ("R", "initial_covariance")])
def test_each_iteration_is_the_textbooks(fixed, diagonal, gaps):
    trials = trials_of(random_model(2, 3), [40, 40, 40, 150, 1, 12], gaps)
    trials[3][20:110, 1] = np.nan
    start = random_model(2, 3, seed=5, **dict.fromkeys(diagonal, 1))
    fit = vs.fit_model(
        trials, 2, start, iterations=3, fixed=fixed, diagonal_Q=bool(diagonal), diagonal_R=bool(diagonal)
    )
    model, log_likelihoods = reference.em(start, trials, 3, fixed=fixed, diagonal=diagonal)
    assert_close(fit.log_likelihoods, log_likelihoods)
    for name in PARAMETERS:
        assert_close(getattr(fit.model, name), getattr(model, name), 0 if name in fixed else 1e-9)


@pytest.mark.kernels
def test_trials_of_one_length_which_share_their_gains_give_the_textbooks_iteration():
    trials, start = trials_of(random_model(5, 6), [70] * 7 + [71, 70, 70]), random_model(5, 6, seed=1)
    fit = vs.fit_model(trials, 5, start, iterations=2)
    model, log_likelihoods = reference.em(start, trials, 2, fixed=(), diagonal=())
    assert_close(fit.log_likelihoods, log_likelihoods)
    for name in PARAMETERS:
        assert_close(getattr(fit.model, name), getattr(model, name))


@pytest.mark.parametrize("level", [0, 1e9])
@pytest.mark.parametrize(("Q", "R"), [(1, 1), (1e4, 1), (1e4, 10), (1e4, 0), (1e-3, 1e4), (0, 1e4), (1e8, 1e-8)])
def test_the_nile_gives_the_published_local_level_variances(Q, R, level):
    from statsmodels.datasets import nile

    start = vs.StateSpaceModel(1, 1, Q, R, initial_covariance="diffuse")
    fit = vs.fit_model(nile.load().data["volume"] + level, 1, start, fixed=("A", "C"))
    assert fit.stop_reason == "converged"
    assert (fit.model.R.item(), fit.model.Q.item()) == pytest.approx((15099, 1469.1), rel=3e-3)


@pytest.mark.parametrize("init", STARTS)
def test_every_start_reaches_the_true_models_likelihood_on_trials_with_gaps(init):
    true = replace(resonant_model([0.05, 0.2], 3, radius=0.9), offset=[5, 0, -3])
    trials = trials_of(true, [300, 450, 200, 350, 500], gaps=0.15)
    fit = vs.fit_model(trials, 4, init, iterations=150)
    assert fit.log_likelihoods[-1] > sum(map(true.log_likelihood, trials))
    assert fit.log_likelihoods[-1] == pytest.approx(sum(map(fit.model.log_likelihood, trials)), rel=1e-12)
    np.testing.assert_allclose(fit.model.modes().frequencies, [0.05, 0.2], atol=0.005)
    np.testing.assert_allclose(fit.model.offset, true.offset, atol=0.5)


@pytest.mark.parametrize(("unit", "change"), [(1, {"Q": 0}), (1, {"R": 0}), (1, {"R": [1e-8, 1, 1]}), (1e-6, {})])
def test_a_start_with_a_variance_far_too_small_still_reaches_the_true_models_likelihood(unit, change):
    true = resonant_model([0.05], 3, radius=0.9)
    y = true.sample(600, seed=0).outputs
    fit = vs.fit_model(y * unit, init=replace(true, **change), iterations=2000)
    assert fit.log_likelihoods[-1] + y.size * np.log(unit) > true.log_likelihood(y) - 3


def test_the_arma_start_has_the_poles_of_statsmodels_fit():
    from statsmodels.tsa.arima.model import ARIMA

    y = lfilter([1, 0.5, 0.2], [1, -1.2, 0.8], np.random.default_rng(0).standard_normal(2000))
    peer = ARIMA(y - y.mean(), order=(2, 0, 2), trend="n").fit()
    poles = np.linalg.eigvals(vs.fit_model(y, 2, "arma", iterations=0).model.A)
    assert_close(np.sort_complex(poles), np.sort_complex(1 / peer.arroots), 2e-3)


def test_the_ar1_start_follows_its_seed_and_has_one_pole_at_the_lag_one_correlation():
    y = lfilter([1], [1, -0.6], np.random.default_rng(0).standard_normal(5000))
    first, again, other = (vs.fit_model(y, 12, "ar1", iterations=0, seed=seed).model.A for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    *others, largest = np.sort(abs(np.linalg.eigvals(first)))
    assert largest == pytest.approx(0.6, abs=0.08)
    assert max(others) < 0.2


@pytest.mark.parametrize("init", STARTS)
def test_units_and_a_large_mean_do_not_matter(init):
    y = with_gaps(resonant_model([0.1], 2).sample(500, seed=0).outputs, 0.1)
    unit, mean = np.array([1e-30, 1e20]), np.array([1e-24, -1e26])
    plain, moved = (vs.fit_model(data, 2, init, iterations=20) for data in (y, y * unit + mean))
    assert_close(moved.model.A, plain.model.A, 1e-7)
    assert_close(moved.model.C / unit[:, None], plain.model.C, 1e-7)
    assert_close(moved.model.R / np.outer(unit, unit), plain.model.R, 1e-7)
    assert_close((moved.model.offset - mean) / unit, plain.model.offset, 1e-6)
    assert_close(moved.log_likelihoods + np.sum(~np.isnan(y) * np.log(unit)), plain.log_likelihoods, 1e-8)


@given(
    st.integers(1, 5),
    st.integers(1, 4),
    st.sampled_from(STARTS),
    st.sampled_from([0, 0.3]),
    st.sampled_from(["noise", "walk", "tone", "copies"]),
    st.booleans(),
    st.integers(0, 10**6),
)
def test_the_likelihood_never_falls_and_belongs_to_the_model(order, outputs, init, gaps, kind, diagonal, seed):
    noise = np.random.default_rng(seed).standard_normal((80, outputs))
    tone = np.sin(np.outer(np.arange(80), noise[0]))
    y = {"noise": noise, "walk": noise.cumsum(axis=0), "tone": tone, "copies": noise[:, [0] * outputs]}[kind]
    y = with_gaps(y, gaps, seed)
    fit = vs.fit_model(y, order, init, iterations=30, diagonal_Q=diagonal, diagonal_R=diagonal)
    assert np.all(np.diff(fit.log_likelihoods) >= 0)
    assert fit.model.log_likelihood(y) == pytest.approx(fit.log_likelihoods[-1], abs=0.1)
    # That the record only rises would prove nothing if EM gave up whenever it fell.
    assert fit.stop_reason != "precision" or kind in ("tone", "copies")


def test_many_channels_and_few_steps_still_get_a_subspace_start():
    true = resonant_model([0.1], 80, radius=0.9)
    y = true.sample(120, seed=0).outputs
    fit = vs.fit_model(y, 2, diagonal_R=True, iterations=20)
    assert fit.log_likelihoods[-1] > true.log_likelihood(y)


def test_the_floor_bounds_the_output_noise():
    y = resonant_model([0.1], 2, noise=1e-4).sample(300, seed=0).outputs
    R = vs.fit_model(y, 2, variance_floor=0.01, iterations=200).model.R
    assert np.linalg.eigvalsh(R / np.outer(y.std(axis=0), y.std(axis=0))).min() == pytest.approx(0.01)


def test_a_model_can_be_fitted_without_an_offset_or_without_output_noise():
    y = lfilter([1], [1, -0.8], np.random.default_rng(0).standard_normal(500))
    start = vs.StateSpaceModel(0.1, 1, 3, 0, initial_covariance="diffuse")
    model = vs.fit_model(y, init=start, fixed=("C", "R"), offset=False).model
    assert model.A.item() == pytest.approx(y[1:] @ y[:-1] / (y[:-1] @ y[:-1]))
    assert vs.fit_model(y + 3, 1, offset=False, iterations=5).model.offset == 0


def test_each_way_to_stop_is_named():
    y, seen = resonant_model([0.1], 1).sample(300, seed=0).outputs, []
    stopped = vs.fit_model(y, 2, callback=lambda *progress: seen.append(progress) or len(seen) == 3)
    assert (stopped.stop_reason, seen) == ("callback", list(enumerate(stopped.log_likelihoods))[1:])
    limited = vs.fit_model(y, 2, iterations=4)
    assert (limited.stop_reason, len(limited.log_likelihoods)) == ("iterations", 5)
    converged = vs.fit_model(y, 2, tolerance=1e-4)
    gains = np.diff(converged.log_likelihoods) / 300
    assert converged.stop_reason == "converged"
    assert gains[-1] <= 1e-4 < gains[:-1].min()
    with pytest.raises(ZeroDivisionError):
        vs.fit_model(y, 2, callback=lambda *_: 1 / 0)


def test_threads_and_the_container_of_trials_change_nothing():
    trials = trials_of(random_model(3, 2), [500] * 24, gaps=0.01)
    one = vs.fit_model(trials, 3, iterations=3, threads=1)
    masked = [np.ma.array(np.nan_to_num(trial), mask=np.isnan(trial)) for trial in trials]
    for y in (np.array(trials), masked, [trial.tolist() for trial in trials]):
        assert np.array_equal(vs.fit_model(y, 3, iterations=3, threads=3).model.A, one.model.A)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"init": "pca"}, ValueError, "init must be one of"),
        ({"init": np.eye(2)}, TypeError, "init must be a StateSpaceModel"),
        ({"init": random_model(3, 1)}, ValueError, "order is 2, but init has order 3"),
        ({"init": random_model(2, 2)}, ValueError, r"y must have shape \(steps, 2\)"),
        ({"init": random_model(2, 1, Q=0, R=0), "fixed": "R"}, ValueError, "y is impossible under the starting model"),
        ({"init": "ar1", "order": 60}, ValueError, "y is too short for order 60"),
        ({"fixed": ["B"]}, ValueError, "each name in fixed must be one of"),
        ({"fixed": {"A": 1}}, TypeError, "init gives the values"),
        ({"tolerance": np.nan}, ValueError, "tolerance must not be negative"),
        ({"variance_floor": 2}, ValueError, "variance_floor must be"),
        ({"iterations": -1}, ValueError, "iterations must be at least 0"),
        ({"offset": 3.0}, TypeError, "offset must be True or False"),
        ({"callback": 3}, TypeError, "callback must be callable"),
    ],
)
def test_bad_options_are_refused_by_name(options, error, message):
    with pytest.raises(error, match=message):
        vs.fit_model(np.random.default_rng(0).standard_normal(100), **{"order": 2} | options)
