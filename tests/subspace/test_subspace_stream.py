import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.signals import gliding_resonances
from voxspan import reference

pytestmark = pytest.mark.kernels
both_solvers = pytest.mark.parametrize("solver", ["kernel", "lapack"])


def decompose(chunks, *framing, threads=None, **options):
    stream = vs.SubspaceStream(*framing, **options)
    parts = [*(stream.push(chunk, threads=threads) for chunk in chunks), stream.flush()]
    return np.concatenate([part.values for part in parts]), np.concatenate([part.vectors for part in parts])


def assert_is_svd(x, *framing, **options):
    """The vectors are orthonormal, and span the reference's subspace wherever a gap in the values defines one."""
    values, vectors = decompose([x], *framing, **options)
    expected_values, expected_vectors = reference.decompose(reference.measurement_matrices(x, *framing))
    assert values.shape == expected_values.shape
    assert np.all(np.diff(values) <= 0)
    assert np.all(vectors[:, :, 0] >= 0)
    assert np.abs(vectors @ vectors.transpose(0, 2, 1) - np.eye(values.shape[1])).max() < 1e-13

    largest = np.maximum(expected_values[:, :1], 1e-305)
    squares = (expected_values / largest) ** 2
    np.testing.assert_allclose((values / largest) ** 2, squares, rtol=0, atol=1e-13)
    # Davis and Kahan: vectors overlap by at most the rounding error over the gap between their eigenvalues.
    overlaps = vectors @ expected_vectors.transpose(0, 2, 1)
    assert np.abs(overlaps * (squares[:, :, None] - squares[:, None, :])).max() < 1e-13


@both_solvers
@pytest.mark.parametrize("dimension", [*range(1, 66), 100, 129])
def test_agrees_with_the_reference(dimension, solver):
    assert_is_svd(gliding_resonances(3 * dimension + 130, dimension), 3 * dimension + 7, 13, dimension, solver=solver)


@pytest.mark.parametrize("dimension", [256, 257])
def test_agrees_on_both_sides_of_the_switch_to_lapack(dimension):
    assert_is_svd(gliding_resonances(650), 600, 40, dimension)


HARD_SIGNALS = {
    "silence": np.zeros(700),
    "constant": np.full(700, 0.3),
    "tone": np.sin(0.7 * np.arange(700)),
    "tone with equal singular values": np.sin(np.pi / 2 * np.arange(700)),
    "alternating": (-1.0) ** np.arange(700),
    "clicks": (np.arange(700) % 211 == 170) * 1.0,
    "fast decay": 0.4 ** np.arange(700),
    "loud then faint": gliding_resonances(700) * np.where(np.arange(700) < 300, 1e12, 1e-12),
    **{f"amplitude {level}": level * gliding_resonances(700) for level in (1e-250, 1e-12, 1e12, 1e99)},
}


@both_solvers
@pytest.mark.parametrize("name", HARD_SIGNALS)
def test_degenerate_and_extreme_signals(name, solver):
    assert_is_svd(HARD_SIGNALS[name], 160, 40, 20, solver=solver)


def test_a_constant_has_one_singular_value_in_closed_form():
    values, vectors = decompose([np.full(160, 0.5)])
    assert values[0, 0] == pytest.approx(0.5 * math.sqrt(141 * 20))
    assert values[0, 1] < 1e-7 * values[0, 0]
    np.testing.assert_allclose(vectors[0, 0], 1 / math.sqrt(20))


def test_lapack_resolves_values_that_squaring_loses():
    x = np.sin(0.7 * np.arange(160)) + 1e-11 * np.random.default_rng(0).standard_normal(160)
    expected = np.linalg.svd(reference.toeplitz(x, 20), compute_uv=False)
    np.testing.assert_allclose(decompose([x], solver="lapack")[0][0], expected, rtol=1e-3)


@given(seed=st.integers(0, 999), dimension=st.integers(1, 24), spare=st.integers(0, 9), density=st.floats(0.02, 1))
def test_sparse_integer_signals(seed, dimension, spare, density):
    random = np.random.default_rng(seed)
    x = random.integers(-2, 3, 200) * (random.random(200) < density) * 1.0
    assert_is_svd(x, 2 * dimension - 1 + spare, 7, dimension)


@given(
    length=st.integers(0, 900),
    hop=st.integers(1, 90),
    cuts=st.lists(st.integers(0, 900), max_size=12),
    solver=st.sampled_from(["kernel", "lapack"]),
)
def test_any_chunks_give_the_same_bits(length, hop, cuts, solver):
    x = gliding_resonances(900)[:length]
    whole = decompose([x], 50, hop, 9, solver=solver)
    assert len(whole[0]) == (max(0, math.ceil((length - 50) / hop) + 1) if length else 0)
    for found, expected in zip(decompose(np.split(x, sorted(cuts)), 50, hop, 9, solver=solver), whole, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_any_thread_count_gives_the_same_bits():
    x = gliding_resonances(60_000)
    for one, many in zip(decompose([x], threads=1), decompose([x], threads=5), strict=True):
        np.testing.assert_array_equal(one, many)


def test_flush_starts_a_new_signal():
    x = gliding_resonances(333)
    stream = vs.SubspaceStream()
    first, second = ([stream.push(x).values, stream.flush().values] for _ in range(2))
    for a, b in zip(first, second, strict=True):
        np.testing.assert_array_equal(a, b)
    assert stream.flush().vectors.shape == (0, 20, 20)


def test_a_refused_chunk_loses_nothing():
    x = gliding_resonances(400)
    stream = vs.SubspaceStream()
    stream.push(x[:100])
    with pytest.raises(ValueError, match="chunk has a NaN at sample 1"):
        stream.push([0.0, np.nan])
    np.testing.assert_array_equal(stream.push(x[100:]).values, decompose([x])[0])


def test_single_samples_give_each_frame_as_soon_as_it_is_complete():
    stream = vs.SubspaceStream(10, 4, 3)
    counts = itertools.accumulate(len(stream.push([sample]).values) for sample in range(18))
    assert list(counts) == [0] * 9 + [1] * 4 + [2] * 4 + [3]
