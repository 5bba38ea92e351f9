import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs

pytestmark = pytest.mark.kernels

PAIRS = [(16000, 8000), (8000, 16000), (44100, 16000), (11025, 48000), (192000, 8000), (44101, 8000), (8000, 8001)]


def tone(frequency, rate, seconds=0.5):
    return np.sin(2 * np.pi * frequency * np.arange(math.ceil(seconds * rate)) / rate + 1)


def middle(x):
    return x[len(x) // 4 : len(x) // 2]


@pytest.mark.parametrize(("rate", "new_rate"), PAIRS)
@pytest.mark.parametrize("share", [0.0, 0.03, 0.5, 0.9])
def test_a_tone_in_the_passband_keeps_its_level_and_phase(rate, new_rate, share):
    frequency = share * min(rate, new_rate) / 2
    found = vs.resample(tone(frequency, rate), rate, new_rate)
    expected = tone(frequency, new_rate, 1)[: len(found)]
    np.testing.assert_allclose(middle(found), middle(expected), atol=3e-5)


@pytest.mark.parametrize(("rate", "new_rate"), [pair for pair in PAIRS if pair[0] > pair[1]])
@pytest.mark.parametrize("share", [1.0, 1.01, 1.3, 1.9])
def test_a_tone_above_the_new_band_does_not_alias(rate, new_rate, share):
    assert np.abs(middle(vs.resample(tone(share * new_rate / 2, rate), rate, new_rate))).max() < 3e-5


@given(length=st.integers(0, 9000), rate=st.integers(4000, 50000), new_rate=st.integers(4000, 50000))
def test_the_length_is_rounded_up(length, rate, new_rate):
    assert len(vs.resample(np.ones(length), rate, new_rate)) == -(-length * new_rate // rate)


def test_equal_rates_change_nothing():
    x = tone(7999, 16000)
    np.testing.assert_array_equal(vs.resample(x, 16000, 16e3), x)
