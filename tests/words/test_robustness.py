"""Other voices, rooms, music, rumble and bands."""

import numpy as np
import pytest
from scipy.signal import butter, fftconvolve, sosfilt

import voxspan as vs
from support.signals import WORD_NAMES, spoken, with_noise

pytestmark = pytest.mark.kernels
KNOWN = ["forward", "right", "stop"]


def heard(recognizer, x):
    spotter = recognizer.spotter()
    return [event.label for event in spotter.push(x) + spotter.flush()]


def enrolled(voices=("us",), rate=8000):
    takes = [(spoken(word, style, voice, rate), word) for word in KNOWN for voice in voices for style in (None, "fast")]
    return vs.Recognizer(rate).fit(*zip(*takes, strict=True))


def all_words(voice="us", rate=8000):
    return np.concatenate([np.pad(spoken(word, "slow", voice, rate), rate // 2) for word in WORD_NAMES])


def phrase(text, style=None, snr=40):
    return with_noise(np.concatenate([spoken(word, style) for word in text.split()]), snr, pad=4000)


@pytest.mark.parametrize("word", KNOWN)
def test_a_voice_that_was_not_enrolled_is_heard(word, known_fault):
    known_fault("one syllable is missed in a voice unlike the enrolled ones", word != "forward")
    assert heard(enrolled(["us", "gb"]), with_noise(all_words("high"), 40)).count(word) == 1


@pytest.mark.parametrize("seconds", [0.3, 0.6])
def test_words_are_heard_across_a_room(seconds):
    time = np.arange(8000 * seconds) / 8000
    room = np.random.default_rng(0).standard_normal(len(time)) * 1e-3 ** (time / seconds)
    room[0] = np.linalg.norm(room) / 2
    assert heard(enrolled(), with_noise(fftconvolve(all_words(), room), 40)) == KNOWN


def test_words_are_heard_over_music():
    x, time = all_words(), np.arange(2000) / 8000
    notes = 220 * 2 ** (np.random.default_rng(0).integers(18, size=len(x) // 2000 + 1) / 12)
    music = np.concatenate(
        [sum(np.sin(2 * np.pi * k * f * time) / k for k in range(1, 6)) * np.exp(-5 * time) for f in notes]
    )
    assert heard(enrolled(), x + music[: len(x)] * x.std() / music.std() * 10 ** (-5 / 20)) == KNOWN


@pytest.mark.parametrize("snr", [40, 12])
@pytest.mark.parametrize(
    ("text", "other"),
    [("forward left", "forward right"), ("stop faster", "right faster"), ("left stop forward", "left right forward")],
)
def test_a_phrase_with_one_other_word_does_not_fire(text, other, snr):
    recognizer = vs.Recognizer(8000).fit([phrase(text), phrase(text, "fast")], [text] * 2)
    assert (heard(recognizer, phrase(text, "slow", snr)), heard(recognizer, phrase(other, "slow", snr))) == ([text], [])
    assert recognizer.recognize(phrase(other, "slow", snr)).label is None


def test_a_phrase_is_told_from_the_word_that_it_ends_with():
    recognizer = vs.Recognizer(8000).fit([phrase("stop"), phrase("forward stop")], ["stop", "forward stop"])
    assert [heard(recognizer, phrase(text, "slow")) for text in ("stop", "forward stop", "faster stop")] == [
        ["stop"],
        ["forward stop"],
        ["stop"],
    ]


def test_one_label_may_have_takes_of_different_words():
    recognizer = vs.Recognizer(8000).fit(
        [phrase(word, style) for word in KNOWN for style in (None, "fast")], 6 * ["go"]
    )
    assert heard(recognizer, with_noise(all_words(), 40)) == 3 * ["go"]


@pytest.mark.parametrize("word", WORD_NAMES)
@pytest.mark.parametrize("cutoff", [60, 110])
def test_rumble_is_not_enrolled_with_the_word(word, cutoff):
    said = spoken(word, rate=16000)
    x = with_noise(said, 50, pad=16000)
    rumble = sosfilt(butter(4, cutoff, fs=16000, output="sos"), np.random.default_rng(cutoff).standard_normal(len(x)))
    x += 2 * x.std() * rumble / rumble.std() * (1 + np.sin(9 * np.arange(len(x)) / 16000))
    match = vs.Recognizer(16000).add(x, word).recognize(x)
    assert (match.start, match.end) == pytest.approx((1, 1 + len(said) / 16000), abs=0.15)


def with_high_hiss(word, style, seed):
    """A word that ends in a fricative with nothing under 4.5 kHz."""
    x = spoken(word, style, rate=16000)
    hiss = sosfilt(butter(12, 5000, "high", fs=16000, output="sos"), np.random.default_rng(seed).standard_normal(2600))
    return np.r_[x, 0.5 * x.std() * np.hanning(2600) ** 0.5 * hiss / hiss.std()]


@pytest.mark.parametrize("word", ["faster", "forward", "back"])
def test_the_band_above_4_khz_tells_words_apart(word):
    def both(style, seed):
        return [
            with_noise(x, 45, seed, 6000) for x in (spoken(word, style, rate=16000), with_high_hiss(word, style, seed))
        ]

    recognizer = vs.Recognizer(16000).fit(both(None, 0), ["one", "many"])
    assert recognizer.predict(both("slow", 1) + both("fast", 2)) == 2 * ["one", "many"]


def test_8_khz_audio_matches_wide_band_examples():
    takes = [(with_high_hiss(word, style, 0), word) for word in KNOWN for style in (None, "fast")]
    spotter = vs.Recognizer(16000).fit(*zip(*takes, strict=True)).spotter(8000)
    assert [event.label for event in spotter.push(with_noise(all_words(), 40)) + spotter.flush()] == KNOWN


def whistle(notes, pace=1):
    hertz = np.interp(np.linspace(0, len(notes) - 1, int(4000 * pace)), range(len(notes)), notes)
    return with_noise(np.sin(2 * np.pi * np.cumsum(hertz) / 8000) * np.hanning(len(hertz)) ** 0.2, 35, pad=8000)


@pytest.mark.parametrize(
    ("tune", "other"), [([900, 1500, 2100, 1200], [2100, 900, 900, 1800]), ([1200, 2000], [2000, 1200])]
)
def test_a_whistle_is_spotted_once_and_nothing_else_is_taken_for_it(tune, other):
    recognizer = enrolled().add(whistle(tune, 0.9), "tune").add(whistle(tune, 1.1), "tune")
    x = np.concatenate([whistle(tune), whistle(other), with_noise(all_words(), 30, pad=80000)])
    assert heard(recognizer, x) == ["tune", *KNOWN]
    assert [recognizer.recognize(whistle(notes)).label for notes in (tune, other)] == ["tune", None]


@pytest.mark.parametrize(("enrolled_pause", "pause"), [(0, 0.2), (0, 0.4), (0.4, 0), (0.2, 0.5)])
def test_a_phrase_may_have_a_pause_or_none(enrolled_pause, pause):
    def say(style, seconds):
        return with_noise(
            np.r_[spoken("forward", style), np.zeros(int(8000 * seconds)), spoken("right", style)], 40, pad=4000
        )

    recognizer = vs.Recognizer(8000).fit([say(style, enrolled_pause) for style in (None, "fast")], [0, 0])
    assert (heard(recognizer, say("slow", pause)), recognizer.recognize(say("slow", pause)).label) == ([0], 0)


def test_a_counterexample_that_a_phrase_ends_with_does_not_block_it():
    recognizer = vs.Recognizer(8000).add(phrase("forward right"), 0).add_counterexample(phrase("right", "slow"))
    assert [heard(recognizer, phrase(text, "slow")) for text in ("forward right", "right")] == [[0], []]


@pytest.mark.parametrize("decibels", [20, 40, 60])
def test_a_bang_does_not_hide_the_next_word(decibels):
    word = spoken("forward", "slow")
    x = with_noise(word, 35, pad=16000)
    x[10400:12800] += np.random.default_rng(0).normal(0, word.std() * 10 ** (decibels / 20), 2400)
    assert heard(enrolled(), x) == ["forward"]


def test_faint_speech_elsewhere_in_a_recording_does_not_spoil_the_word():
    x = np.r_[spoken("forward", "slow"), np.zeros(24000), 0.2 * spoken("left")]
    assert enrolled().recognize(with_noise(x, 40, pad=4000)).label == "forward"
