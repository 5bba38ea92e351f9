import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voxspan as vs
from support.memory import growth
from support.signals import WORD_NAMES, spoken, with_noise

pytestmark = pytest.mark.kernels
KNOWN = ["back", "forward", "right"]


def script(words):
    return [*WORD_NAMES, "right", "right", "left", words[0]]


def expected(words):
    return [word for word in script(words) if word in words]


@pytest.fixture(params=[KNOWN, ["stop", "forward", "right"]], ids=" ".join)
def words(request, known_fault):
    known_fault('other words are taken for "back"', "back" in request.param)
    return request.param


def enrolled(words=KNOWN):
    examples = [(spoken(word, style), word) for word in words for style in (None, "fast")]
    return vs.Recognizer(8000).fit(*zip(*examples, strict=True))


def speech(gap=0.5, rate=8000, words=KNOWN):
    """The script, and the middle of each enrolled word in it."""
    said = [np.pad(spoken(word, "slow", rate=rate), int(gap * rate / 2)) for word in script(words)]
    ends = np.cumsum([len(x) for x in said])
    middles = [
        (end - len(x) / 2) / rate for word, x, end in zip(script(words), said, ends, strict=True) if word in words
    ]
    return np.concatenate(said), middles


def heard(x, spotter=None):
    spotter = spotter or enrolled().spotter()
    return spotter.push(x) + spotter.flush()


def labels(events):
    return [event.label for event in events]


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("gap", [0, 0.1, 1.0])
def test_one_event_for_each_enrolled_word_however_close(words, gap, rate):
    x, middles = speech(gap, rate, words)
    events = heard(x, enrolled(words).spotter(rate))
    assert labels(events) == expected(words)
    assert [(event.start + event.end) / 2 for event in events] == pytest.approx(middles, abs=0.12)


@pytest.mark.parametrize("snr", [60, 10])
def test_events_come_within_400_ms(words, snr):
    x, spotter = with_noise(speech(words=words)[0], snr, pad=8000), enrolled(words).spotter()
    delays = [(at + 40) / 8000 - event.end for at in range(0, len(x), 40) for event in spotter.push(x[at : at + 40])]
    assert len(delays) == len(expected(words))
    assert max(delays) < 0.4


@settings(max_examples=15)
@given(cuts=st.lists(st.integers(0, 120_000), max_size=30), rate=st.sampled_from([8000, 11025]))
def test_any_chunks_give_the_same_events(cuts, rate):
    x = with_noise(speech(0.3, rate)[0], 15)
    spotter = enrolled().spotter(rate)
    events = [event for chunk in np.split(x, sorted(cuts)) for event in spotter.push(chunk)] + spotter.flush()
    assert events == heard(x, spotter) != []


def test_it_follows_changes_of_noise_level_and_offset(words):
    x, spotter = speech(words=words)[0], enrolled(words).spotter()
    scenes = [(1, 50, 0), (1e-3, 12, 0.9), (300, 10, 0), (1e-9, 30, 0.5), (1, 12, -0.5)]
    stream = np.concatenate([level * with_noise(x, snr, pad=24000, pole=pole) for level, snr, pole in scenes])
    assert labels(heard(stream, spotter)) == len(scenes) * expected(words)
    assert labels(heard(x + 0.4, spotter)) == expected(words)
    assert labels(heard(1e-40 * with_noise(x, 30, pad=24000, pole=0.5), spotter)) == expected(words)


@pytest.mark.parametrize("pole", [0, 0.95])
def test_noise_bursts_and_silence_give_no_event(pole):
    noise = with_noise(np.arange(8000 * 60) % 2.0, -80, pole=pole)
    assert heard(noise * np.repeat(np.random.default_rng(0).choice([0, 0.01, 0.1, 1], 200), 2400)) == []


def test_a_word_at_the_very_end_comes_with_the_flush():
    spotter = enrolled().spotter()
    assert spotter.push(spoken("back", "slow")) == []
    assert labels(spotter.flush()) == ["back"]
    assert spotter.flush() == []


def test_a_long_phrase_does_not_deafen_it_to_a_short_word_after_loud_speech():
    phrase = np.concatenate([spoken(word) for word in ["left", "back", "faster"] * 3])
    recognizer = enrolled(["stop", "forward", "right"]).add(phrase, "phrase")
    x = np.concatenate([30 * spoken("left", "fast"), np.zeros(6000), spoken("stop", "slow"), np.zeros(4000)])
    assert labels(heard(with_noise(x, 70, pad=4000), recognizer.spotter())) == ["stop"]


def test_reset_forgets_the_stream():
    spotter, x = enrolled().spotter(), speech()[0]
    spotter.push(50 * x[:7777])
    spotter.reset()
    assert heard(x, spotter) == heard(x)


def test_counterexamples_and_sensitivities_apply_as_they_were_when_it_was_made():
    recognizer = enrolled().add_counterexample(spoken("right", "slow")).set_sensitivity(0, "back")
    spotter = recognizer.spotter()
    recognizer.remove("forward")
    assert labels(heard(speech()[0], spotter)) == ["forward"]


def test_a_long_stream_neither_drifts_nor_grows():
    before = """
from voxspan.demo import WORDS
word = vs.load(WORDS / "examples" / "back" / "us.flac")[0]
spotter, x = vs.Recognizer(8000).add(word, 0).spotter(), 1e-3 * np.random.default_rng(0).standard_normal(8000 * 40)
x[200_000:][: len(word)] += word
(first,) = spotter.push(x)
"""
    laps = """
for lap in range(1, 45):
    (event,) = spotter.push(x)
    assert event.confidence == first.confidence and abs(event.end - first.end - 40 * lap) < 1e-9
"""
    assert growth(before, laps) < 2e6


@pytest.mark.parametrize(("word", "rest", "other"), [("left", "forward", "stop"), ("stop", "right", "faster")])
def test_a_phrase_is_told_from_the_word_that_it_begins_with(word, rest, other):
    def say(text, style=None):
        return with_noise(np.concatenate([spoken(part, style) for part in text.split()]), 35, pad=16000)

    phrase = f"{word} {rest}"
    spotter = vs.Recognizer(8000).fit([say(word), say(phrase)], [word, phrase]).spotter()
    for text, wanted in [(word, word), (phrase, phrase), (f"{word} {other}", word)]:
        x, events = say(text, "slow"), []
        for at in range(0, len(x), 800):
            spotter = pickle.loads(pickle.dumps(spotter))
            events += [(event, (at + 800) / 8000) for event in spotter.push(x[at : at + 800])]
        ((event, reported),) = events
        assert (event.label, spotter.flush()) == (wanted, [])
        assert text != wanted or reported < event.end + 0.4 + 800 / 8000
