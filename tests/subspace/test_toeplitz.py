import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from voxspan import reference


@given(dimension=st.integers(1, 70), spare=st.integers(0, 100))
def test_matches_scipy(dimension, spare):
    frame = np.random.default_rng(spare).standard_normal(dimension + spare)
    expected = scipy.linalg.toeplitz(frame[dimension - 1 :], frame[dimension - 1 :: -1])
    np.testing.assert_array_equal(vs.toeplitz(frame, dimension), expected)
    np.testing.assert_array_equal(reference.toeplitz(frame, dimension), expected)


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (np.array([0, 128, 192], np.uint8), [-1, 0, 0.5]),
        (np.array([-32768, 0, 16384], np.int16), [-1, 0, 0.5]),
        (np.array([-32768, 0, 16384], ">i2"), [-1, 0, 0.5]),
        (np.array([-(2**31), 0, 2**30], np.int32), [-1, 0, 0.5]),
        (np.array([-1, 0, 0.5], np.float16), [-1, 0, 0.5]),
        (np.array([3.0, 9, 2, 9, 1], ">f8")[::-2], [1, 2, 3]),
        ([1, 2, 3], [1, 2, 3]),
    ],
)
def test_only_pcm_types_are_scaled(samples, expected):
    np.testing.assert_array_equal(vs.toeplitz(samples, 1)[:, 0], expected)


def test_refuses_a_dimension_beyond_the_frame():
    with pytest.raises(ValueError, match="dimension 5 is too large for a frame of 4"):
        vs.toeplitz(np.ones(4), 5)
