import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.models import assert_close, vowel_frames
from voxspan import reference

kernels = pytest.mark.kernels
STARTS = ["subspace", "arma", "ar1"]
FRAMES = vowel_frames(11)


def assert_matches_reference(fits, start, frames, k, tolerance=1e-6):
    model, log_likelihoods = reference.em(start.model(k), [frames[k]], fits.log_likelihoods.shape[1] - 1)
    assert_close(fits.log_likelihoods[k], log_likelihoods, tolerance)
    for name in "ACQR":
        assert_close(getattr(fits, name)[k], getattr(model, name), tolerance)


def assert_identical(fits, rows, expected):
    for name in ("A", "C", "Q", "R", "log_likelihoods"):
        assert np.array_equal(getattr(fits, name)[rows], getattr(expected, name))


@kernels
@pytest.mark.parametrize(("init", "k"), list(zip(STARTS, [0, 5, 10], strict=True)))
def test_fifty_iterations_agree_with_the_reference(init, k):
    assert_matches_reference(vs.fit_frames(FRAMES, init=init), vs.fit_frames(FRAMES, 8, init, 0), FRAMES, k)


@kernels
@pytest.mark.parametrize("order", range(1, 33))
def test_every_order_agrees_with_the_reference_at_its_own_length(order):
    frames = vowel_frames(2, length=5 * order + 2 + order**2 % 13, seed=order)
    assert_matches_reference(
        vs.fit_frames(frames, order, iterations=2), vs.fit_frames(frames, order, iterations=0), frames, 1
    )


@kernels
@pytest.mark.parametrize("weighting", ["canonical", "principal", "unweighted"])
@pytest.mark.parametrize(("order", "block_size"), [(4, 16), (8, 16), (11, 22)])
def test_the_subspace_start_is_the_references(order, block_size, weighting):
    frames = FRAMES + 0.02 * FRAMES.std() * np.random.default_rng(0).standard_normal(FRAMES.shape)
    start = vs.fit_frames(frames, order, iterations=0, weighting=weighting)
    for k, frame in enumerate(frames):
        model = reference.sto_pos(frame, order, block_size, weighting)[0]
        tolerance = 1e-3 if weighting == "principal" else 1e-6
        for found, expected in [(start.A, model.A), (start.C, model.C), (start.R, model.R)]:
            assert_close(found[k], expected, tolerance)
        assert_close(start.Q[k], np.diag(np.diag(model.Q)), tolerance)


def test_the_subspace_start_beats_the_ar1_start_as_in_the_paper():
    subspace, ar1 = (vs.fit_frames(FRAMES, init=init).log_likelihoods.mean(axis=0) for init in ("subspace", "ar1"))
    assert np.all(subspace > ar1)


@kernels
@pytest.mark.parametrize("init", STARTS)
def test_silent_and_degenerate_frames_spoil_no_neighbour(init):
    t = np.arange(240)
    odd = [0 * t, 0 * t + 0.1, t * np.nan, FRAMES[0] * 1e-300, np.sin(t), t == 100, 1.1**t, t % 2]
    mixed = np.stack([row for pair in zip(odd, FRAMES, strict=False) for row in pair])
    fits = vs.fit_frames(mixed, init=init, iterations=10)
    assert_identical(fits, np.s_[1::2], vs.fit_frames(FRAMES[:8], init=init, iterations=10))
    assert not fits.valid[:8:2].any()
    assert np.array_equal(np.isfinite(fits.log_likelihoods).all(axis=1), fits.valid)
    assert np.isfinite(fits.A).all()
    assert np.diff(fits.log_likelihoods[fits.valid]).min() >= -1e-8
    with pytest.raises(ValueError, match="frame 0 is not valid"):
        fits.model(0)


@kernels
@given(st.integers(1, 9), st.integers(1, 4), st.permutations(range(11)))
def test_a_frames_result_does_not_depend_on_its_place_or_the_threads(order, threads, places):
    shuffled = vs.fit_frames(FRAMES[places], order, iterations=3, threads=threads)
    assert_identical(vs.fit_frames(FRAMES, order, iterations=3, threads=1), places, shuffled)


@pytest.mark.parametrize("unit", [1e-60, 32768, 1e60])
def test_the_level_scales_only_c_and_r(unit):
    plain, scaled = vs.fit_frames(FRAMES), vs.fit_frames(FRAMES * unit)
    assert_close(scaled.A, plain.A, 1e-6)
    assert_close(scaled.C / unit, plain.C, 1e-6)
    assert_close(scaled.R / unit**2, plain.R, 1e-6)
    assert_close(scaled.log_likelihoods + 240 * np.log(unit), plain.log_likelihoods, 1e-8)


def test_a_fit_continues_from_a_result_or_its_arrays():
    half, whole = vs.fit_frames(FRAMES, iterations=5), vs.fit_frames(FRAMES, iterations=10)
    for init in (
        half,
        (half.A, half.C, half.Q, half.R),
        (half.A, half.C[:, 0], half.Q.diagonal(0, 1, 2), half.R.ravel()),
    ):
        assert_close(vs.fit_frames(FRAMES, 8, init, 5).A, whole.A, 1e-7)


@kernels
@pytest.mark.parametrize(
    "start",
    [
        vs.StateSpaceModel([[0.5, 0], [0, 1.02]], [1, 0], 1, 1),
        vs.StateSpaceModel([[0.9, 0.3], [-0.3, 0.9]], [1, 0], 1e-10, 1),
        vs.StateSpaceModel([[1.3, 0.3], [-0.3, 0.9]], [1, 0], 1, 1),
    ],
    ids=["undetectable", "tiny Q", "unstable"],
)
def test_starts_that_the_steady_state_form_may_not_bear_still_agree_with_the_reference(start):
    frames = FRAMES[:2] / FRAMES[:2].std()
    assert_matches_reference(vs.fit_frames(frames, 2, start, 3), vs.fit_frames(frames, 2, start, 0), frames, 1)


def test_missing_samples_are_left_out():
    frames = FRAMES[:2].copy()
    frames[1, [3, 100, 101]] = np.nan
    assert_matches_reference(vs.fit_frames(frames, iterations=4), vs.fit_frames(frames, iterations=0), frames, 1)


def test_no_frames_give_no_models():
    fits = vs.fit_frames(FRAMES[:0])
    assert (fits.A.shape, fits.log_likelihoods.shape, fits.valid.shape) == ((0, 8, 8), (0, 51), (0,))


@pytest.mark.parametrize(
    ("frames", "options", "message"),
    [
        (FRAMES[0], {}, r"write frame\[None\]"),
        (FRAMES[:, :27], {}, "frames are too short for order 8"),
        (FRAMES * np.r_[1, 1, np.inf, np.ones(8)][:, None], {}, "frames has an infinite value at frame 2"),
        (FRAMES, {"order": 33}, "order must be from 1 to 32"),
        (FRAMES, {"block_size": 8}, "block_size must be from 9 to 79"),
        (FRAMES, {"iterations": 2**60}, "iterations must be at most"),
        (FRAMES, {"init": "lpc"}, "init must be one of"),
        (FRAMES, {"init": (np.eye(2), [1, 0], np.eye(2), 1)}, r"A of init must have shape \(11, 8, 8\)"),
        (FRAMES, {"order": 2, "init": (np.eye(2), [1, 0], np.eye(2), -1)}, "negative variance"),
        (FRAMES, {"order": 2, "init": (np.eye(2), [1, np.nan], np.eye(2), 1)}, "init must be finite"),
    ],
)
def test_bad_input_is_refused_by_name(frames, options, message):
    with pytest.raises(ValueError, match=message):
        vs.fit_frames(frames, **options)


@pytest.mark.parametrize("order", range(9, 22))
def test_a_valid_fit_of_a_step_does_better_than_white_noise(order):
    step = (np.arange(240) > 100).astype(float)
    fits = vs.fit_frames([step], order)
    assert not fits.valid[0] or fits.log_likelihoods[0, -1] > -120 * (np.log(2 * np.pi * step.mean()) + 1)
