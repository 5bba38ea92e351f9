"""The default mix of several channels, against the sounds that they were made from."""

import io

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import voxspan as vs
from support.audio_files import tone, wav_bytes
from support.commands import COMMAND, SAID, assert_heard, events_in, running, speech
from support.signals import WORD_NAMES, spoken
from voxspan.io.channels import one_channel

pytestmark = pytest.mark.kernels

RATE = 16000
TALK = np.concatenate([spoken(word, rate=RATE) for word in WORD_NAMES])
OTHER = np.resize(np.concatenate([spoken(word, "slow", "gb", RATE) for word in WORD_NAMES[::-1]]), len(TALK))


def loaded(*channels, rate=RATE, **options):
    soundfile.write(file := io.BytesIO(), np.column_stack(channels), rate, "DOUBLE", format="WAV")
    return vs.load(io.BytesIO(file.getvalue()), **options)[0]


def later(x, samples):
    """By any fraction of a sample."""
    return np.fft.irfft(np.fft.rfft(x) * np.exp(-2j * np.pi * np.fft.rfftfreq(len(x)) * samples), len(x))


def shares(y, *sounds):
    return np.linalg.lstsq(np.column_stack(sounds), y, rcond=None)[0]


@pytest.mark.parametrize("milliseconds", [0.06, 0.09, 0.25, -0.4, 1, 3, 10])
@pytest.mark.parametrize("gain", [1, 0.5, -1])
def test_spaced_microphones_give_the_formants_of_one(milliseconds, gain):
    one = vs.formants(TALK, RATE)
    both = vs.formants(loaded(TALK, gain * later(TALK, milliseconds * RATE / 1000)), RATE)
    assert np.mean(np.abs(both.frequencies / one.frequencies - 1)[one.voiced] < 0.02) > 0.99


@pytest.mark.parametrize("rate", [8000, 44100])
def test_spaced_microphones_give_the_words_of_one(rate):
    recognizer = vs.Recognizer(rate).fit([spoken(word, rate=rate) for word in WORD_NAMES], WORD_NAMES)
    for word in WORD_NAMES:
        x = np.pad(spoken(word, "slow", rate=rate), rate // 4)
        microphones = x, later(x, rate / 2500)
        both = recognizer.recognize(loaded(*microphones, rate=rate))
        alone = [pytest.approx(recognizer.recognize(one).confidence, abs=0.005) for one in microphones]
        assert both.label == word
        assert both.confidence in alone


def test_a_knock_on_one_microphone_is_not_a_second_talker():
    x, knock = np.pad(TALK, (RATE, 0)), np.pad(0.5 * tone(seconds=0.01), (0, len(TALK) + RATE - 160))
    y = loaded(x, 0.5 * later(x, 64) + knock)
    np.testing.assert_allclose(y[RATE:], TALK, atol=1e-12)


def test_a_quieter_talker_to_the_side_is_not_combed():
    ahead = np.arange(len(TALK)) // RATE % 2 == 0
    a, b = TALK * ahead, 0.25 * OTHER * ~ahead
    np.testing.assert_allclose(shares(loaded(a + b, a + later(b, 4)), a, b, later(b, 4)), [1, 1, 0], atol=0.02)


def test_spaced_microphones_need_not_be_neighbouring_channels():
    np.testing.assert_allclose(
        shares(loaded(TALK, *[0 * TALK] * 6, later(TALK, 4)), TALK, later(TALK, 4)), [0.25, 0], atol=0.01
    )


def test_the_loudest_of_an_array_of_microphones_is_taken():
    channels = [gain * later(TALK, delay) for gain, delay in [(0.5, 9), (0.6, 4), (1, 0), (0.5, 13)]]
    np.testing.assert_allclose(shares(loaded(*channels), *channels), [0, 0, 1, 0], atol=0.01)


@pytest.mark.parametrize(("gain", "offset"), [(-1, 0), (-0.8, 0), (-1, 0.3)])
def test_a_channel_that_is_wired_the_wrong_way_does_not_cancel_the_other(gain, offset):
    np.testing.assert_allclose(loaded(TALK + offset, gain * TALK + offset), TALK + offset, atol=1e-12)


@pytest.mark.parametrize("bleed", [0, 0.1, 0.3])
def test_talkers_who_take_turns_on_a_channel_each_are_both_kept(bleed):
    first = np.arange(len(TALK)) // RATE % 2 == 0
    a, b = TALK * first, OTHER * ~first
    y = loaded(a + bleed * later(b, 40), b + bleed * later(a, 40))
    kept = shares(y, a, b, later(a, 40), later(b, 40))
    assert kept[:2].min() > 0.45
    assert np.abs(kept[2:]).max() < 0.05


def test_talkers_who_speak_at_once_are_both_kept():
    np.testing.assert_allclose(shares(loaded(TALK, OTHER), TALK, OTHER), 0.5, atol=0.02)


@pytest.mark.parametrize("gains", [(1, 1), (1, 0.3), (0, 1), (0, 0), (1, 0.5, 0.2)])
def test_channels_that_are_in_phase_are_averaged(gains):
    np.testing.assert_allclose(loaded(*np.outer(gains, TALK)), np.mean(gains) * TALK, atol=1e-12)


def test_different_tones_are_averaged_or_chosen():
    left, right = tone(), tone(frequency=1000)
    np.testing.assert_allclose(loaded(left, right, 0 * left), (left + right) / 3, atol=1e-12)
    np.testing.assert_array_equal(loaded(left, right, channel=1), right)
    with pytest.raises(ValueError, match="channel must be below 2"):
        loaded(left, right, channel=2)


@given(cuts=st.lists(st.integers(1, 29999), unique=True), delay=st.integers(0, 30), live=st.booleans())
def test_the_size_of_the_blocks_changes_nothing(cuts, delay, live):
    channels = np.column_stack([TALK, np.roll(TALK, delay) + 0.3 * OTHER])[:30000]

    def mixed(blocks):
        return np.concatenate([x for x, _ in one_channel(((block, RATE) for block in blocks), None, live)])

    whole = mixed([channels])
    assert len(whole) == len(channels)
    np.testing.assert_array_equal(mixed(np.split(channels, sorted(cuts))), whole)


@pytest.mark.parametrize(("gain", "delay"), [(-1, 0), (1, 7)])
def test_a_pipe_is_mixed_in_the_same_way(vocabulary, gain, delay):
    x, middles = speech(RATE)
    with running(COMMAND, "listen", "words.vox", "-") as run:
        assert_heard(events_in(run.communicate(wav_bytes(x, gain * np.roll(x, delay)))[0]), middles, SAID)
