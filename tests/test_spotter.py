import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voxspan as vs
from signals import WORD_NAMES, spoken, with_noise

pytestmark = pytest.mark.kernels
KNOWN = ["stop", "forward", "right"]
SCRIPT = [*WORD_NAMES, "right", "right", "left", "stop"]
EXPECTED = [word for word in SCRIPT if word in KNOWN]


def enrolled():
    examples = [(spoken(word, style), word) for word in KNOWN for style in (None, "fast")]
    return vs.Recognizer(8000).fit(*zip(*examples, strict=True))


def speech(gap=0.5, rate=8000):
    """The script, and the middle of each enrolled word in it."""
    words = [np.pad(spoken(word, "slow", rate=rate), int(gap * rate / 2)) for word in SCRIPT]
    ends = np.cumsum([len(x) for x in words])
    middles = [(end - len(x) / 2) / rate for word, x, end in zip(SCRIPT, words, ends, strict=True) if word in KNOWN]
    return np.concatenate(words), middles


def heard(x, spotter=None):
    spotter = spotter or enrolled().spotter()
    return spotter.push(x) + spotter.flush()


def labels(events):
    return [event.label for event in events]


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("gap", [0, 0.1, 1.0])
def test_one_event_for_each_enrolled_word_however_close(gap, rate):
    x, middles = speech(gap, rate)
    events = heard(x, enrolled().spotter(rate))
    assert labels(events) == EXPECTED
    assert [(event.start + event.end) / 2 for event in events] == pytest.approx(middles, abs=0.12)


@pytest.mark.parametrize("snr", [60, 10])
def test_events_come_within_300_ms(snr):
    x, spotter = with_noise(speech()[0], snr, pad=8000), enrolled().spotter()
    delays = [(at + 40) / 8000 - event.end for at in range(0, len(x), 40) for event in spotter.push(x[at : at + 40])]
    assert len(delays) == len(EXPECTED)
    assert max(delays) < 0.3


@settings(max_examples=15)
@given(cuts=st.lists(st.integers(0, 120_000), max_size=30), rate=st.sampled_from([8000, 11025]))
def test_any_chunks_give_the_same_events(cuts, rate):
    x = with_noise(speech(0.3, rate)[0], 15)
    spotter = enrolled().spotter(rate)
    events = [event for chunk in np.split(x, sorted(cuts)) for event in spotter.push(chunk)] + spotter.flush()
    assert events == heard(x, spotter) != []


def test_it_follows_changes_of_noise_level_and_offset():
    x = speech()[0]
    scenes = [(1, 50, 0), (1e-3, 12, 0.9), (300, 10, 0), (1e-9, 30, 0.5), (1, 12, -0.5)]
    stream = np.concatenate([level * with_noise(x, snr, pad=24000, pole=pole) for level, snr, pole in scenes])
    assert labels(heard(stream)) == len(scenes) * EXPECTED
    assert labels(heard(x + 0.4)) == EXPECTED


@pytest.mark.parametrize("pole", [0, 0.95])
def test_noise_bursts_and_silence_give_no_event(pole):
    noise = with_noise(np.arange(8000 * 60) % 2.0, -80, pole=pole)
    assert heard(noise * np.repeat(np.random.default_rng(0).choice([0, 0.01, 0.1, 1], 200), 2400)) == []


def test_a_word_at_the_very_end_comes_with_the_flush():
    spotter = enrolled().spotter()
    assert spotter.push(spoken("stop", "slow")) == []
    assert labels(spotter.flush()) == ["stop"]
    assert spotter.flush() == []


def test_a_long_phrase_does_not_deafen_it_to_a_short_word_after_loud_speech():
    recognizer = enrolled().add(np.concatenate([spoken(word) for word in ["left", "back", "faster"] * 3]), "phrase")
    x = np.concatenate([30 * spoken("left", "fast"), np.zeros(6000), spoken("stop", "slow"), np.zeros(4000)])
    assert labels(heard(with_noise(x, 70, pad=4000), recognizer.spotter())) == ["stop"]


def test_reset_forgets_the_stream():
    spotter, x = enrolled().spotter(), speech()[0]
    spotter.push(50 * x[:7777])
    spotter.reset()
    assert heard(x, spotter) == heard(x)


def test_counterexamples_and_sensitivities_apply_as_they_were_when_it_was_made():
    recognizer = enrolled().add_counterexample(spoken("right", "slow")).set_sensitivity(0, "stop")
    spotter = recognizer.spotter()
    recognizer.remove("forward")
    assert labels(heard(speech()[0], spotter)) == ["forward"]


def test_a_long_stream_neither_drifts_nor_grows():
    script = """
import resource, sys, numpy as np, voxspan as vs
from voxspan.demo import WORDS
word = vs.load(WORDS / "examples" / "stop" / "us.flac")[0]
spotter, x = vs.Recognizer(8000).add(word, 0).spotter(), 1e-3 * np.random.default_rng(0).standard_normal(8000 * 40)
x[200_000:][: len(word)] += word
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
(first,), before = spotter.push(x), peak()
for lap in range(1, 45):
    (event,) = spotter.push(x)
    assert event.confidence == first.confidence and abs(event.end - first.end - 40 * lap) < 1e-9
assert peak() - before < 2e6
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("word", "rest", "other"), [("left", "forward", "stop"), ("stop", "right", "faster")])
def test_a_phrase_is_told_from_the_word_that_it_begins_with(word, rest, other):
    def say(text, style=None):
        return with_noise(np.concatenate([spoken(part, style) for part in text.split()]), 35, pad=16000)

    phrase = f"{word} {rest}"
    spotter = vs.Recognizer(8000).fit([say(word), say(phrase)], [word, phrase]).spotter()
    for text, expected in [(word, word), (phrase, phrase), (f"{word} {other}", word)]:
        x, events = say(text, "slow"), []
        for at in range(0, len(x), 800):
            spotter = pickle.loads(pickle.dumps(spotter))
            events += [(event, (at + 800) / 8000) for event in spotter.push(x[at : at + 800])]
        ((event, reported),) = events
        assert (event.label, spotter.flush()) == (expected, [])
        assert text != expected or reported < event.end + 0.4
