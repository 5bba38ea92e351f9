import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import solve_discrete_lyapunov

import voxspan as vs
from support.models import assert_close, resonant_model, with_gaps
from support.project import ROOT
from voxspan import reference

WEIGHTINGS = ["canonical", "principal", "unweighted"]
FREQUENCIES = [0.05, 0.13, 0.3]
VIBRATION = sorted((ROOT.parent / "shared/data/vibration").glob("*.json"))


@pytest.mark.kernels
@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize(("outputs", "block_size"), [(1, 12), (3, 7)])
def test_it_agrees_with_the_reference(outputs, block_size, weighting):
    y = resonant_model(FREQUENCIES, outputs).sample(1000, seed=0).outputs * np.arange(1, outputs + 1) + 5
    found = vs.identify(y, 6, block_size, weighting=weighting)
    model, S, values = reference.sto_pos(y - y.mean(axis=0), 6, block_size, weighting)
    for name in "ACQR":
        assert_close(getattr(found.model, name), getattr(model, name))
    assert_close(found.S, S)
    assert_close(found.singular_values, values)
    assert_close(found.model.offset, y.mean(axis=0))


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("gaps", [0, 0.001, 0.2])
@pytest.mark.parametrize("outputs", [1, 4])
def test_it_finds_the_order_and_the_modes(outputs, gaps, weighting):
    y = with_gaps(resonant_model(FREQUENCIES, outputs, seed=1).sample(20_000, seed=1).outputs, gaps)
    modes = vs.identify(y, weighting=weighting).model.modes()
    np.testing.assert_allclose(modes.frequencies, FREQUENCIES, atol=1e-3)
    np.testing.assert_allclose(abs(modes.poles), 0.98, atol=0.01)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("gaps", [0.5, 0.7])
def test_the_order_is_found_with_most_values_missing(gaps, seed):
    y = resonant_model(FREQUENCIES, 3, seed=seed).sample(2000, seed=seed).outputs
    assert vs.identify(with_gaps(y, gaps, seed)).model.order == 6
    assert vs.identify(with_gaps(np.random.default_rng(seed).standard_normal(y.shape), gaps, seed)).model.order == 1


def test_white_noise_gets_the_least_order():
    random = np.random.default_rng(0)
    assert {vs.identify(random.standard_normal((3000, m))).model.order for m in (1, 1, 2, 5, 20)} == {1}


def test_short_trials_are_pooled_without_windows_across_their_joins():
    true = resonant_model(FREQUENCIES, 2)
    found = vs.identify([true.sample(20 + seed % 9, seed=seed).outputs for seed in range(600)])
    np.testing.assert_allclose(found.model.modes().frequencies, FREQUENCIES, atol=2e-3)


@pytest.mark.parametrize(("gaps", "tolerance"), [(0, 0.01), (0.3, 0.03)])
def test_the_model_and_s_reproduce_the_datas_covariances(gaps, tolerance):
    y = resonant_model([0.1], 2, radius=0.8).sample(100_000, seed=0).outputs
    found = vs.identify(with_gaps(y, gaps), 2)
    A, C, P = found.model.A, found.model.C, solve_discrete_lyapunov(found.model.A, found.model.Q)
    assert_close(C @ P @ C.T + found.model.R, np.cov(y.T), tolerance)
    assert_close(C @ (A @ P @ C.T + found.S), y[1:].T @ y[:-1] / len(y), tolerance)


@given(st.integers(1, 10), st.integers(1, 3), st.integers(0, 2), st.sampled_from(WEIGHTINGS), st.integers(0, 10**6))
def test_the_result_is_stable_and_positive_real_for_any_data(order, outputs, integrations, weighting, seed):
    y = np.random.default_rng(seed).standard_normal((80, outputs))
    for _ in range(integrations):
        y = y.cumsum(axis=0)
    found = vs.identify(y, order, weighting=weighting)
    noise = np.block([[found.model.Q, found.S], [found.S.T, found.model.R]])
    assert abs(np.linalg.eigvals(found.model.A)).max() < 1
    assert np.linalg.eigvalsh(noise).min() >= -1e-12 * noise.max()


def test_an_unstable_pole_is_reflected_and_keeps_its_angle():
    t = np.arange(300)
    y = 1.02**t * np.sin(t) + 1e-3 * np.random.default_rng(0).standard_normal(300)
    assert_close(vs.identify(y, 3).model.modes().poles[-1], np.exp(1j) / 1.02, 1e-4)


@pytest.mark.parametrize("order", [None, 4, 8])
def test_tones_without_noise_are_found_at_any_sufficient_order(order):
    t = np.arange(1000)
    modes = vs.identify(np.sin(0.2 * np.pi * t) + 0.5 * np.cos(0.5 * np.pi * t), order).model.modes()
    assert_close(modes.frequencies[modes.shares > 1e-3], [0.1, 0.25], 1e-6)


@pytest.mark.parametrize("record", VIBRATION, ids=[path.stem for path in VIBRATION])
def test_the_modes_of_the_vibration_records_are_within_one_percent(record):
    facts, y = json.loads(record.read_text()), np.load(record.with_suffix(".npy"))
    for model in (vs.identify(y).model, vs.fit_model(y, iterations=500 if len(y) < 20_000 else 50).model):
        frequencies = model.modes(facts["sample_rate_hz"]).frequencies
        np.testing.assert_allclose(frequencies, facts["frequencies_hz_after_newmark_warping"], rtol=0.01)


NOISE = np.random.default_rng(0).standard_normal((200, 2))


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (NOISE[:20, 0], {"order": 8}, "y is too short for order 8"),
        (NOISE[:, 0], {"order": 2, "block_size": 90}, "y is too short for order 2 with block_size 90"),
        (NOISE.T, {"order": 2}, "y is too short"),
        (NOISE[:0], {}, "y is too short: it has 0 steps"),
        (NOISE, {"order": 8, "block_size": 4}, "block_size must be at least 5"),
        (NOISE, {"block_size": 2**62}, "block_size times the channels of y must be at most 2048"),
        (NOISE, {"order": 513}, "order must be at most 512"),
        (NOISE, {"order": 0}, "order must be at least 1"),
        (NOISE, {"weighting": "cva"}, "weighting must be one of"),
        (NOISE * [1, 0] + 0.1, {}, "channel 1 of y is constant"),
        (NOISE * [np.nan, 1], {}, "channel 0 of y is all missing"),
        ([NOISE, NOISE * np.inf], {}, r"y\[1\] has an infinite value at step 0"),
        ([NOISE, NOISE[:, 0]], {}, r"y\[1\] must have shape \(steps, 2\)"),
    ],
)
def test_bad_input_is_refused_by_name(y, options, message):
    for function in (vs.identify, vs.fit_model):
        with pytest.raises(ValueError, match=message):
            function(y, **options)
