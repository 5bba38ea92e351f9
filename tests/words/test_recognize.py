import numpy as np
import pytest

import voxspan as vs
from support.signals import WORD_NAMES, spoken, with_noise

pytestmark = pytest.mark.kernels
KNOWN, OTHERS = ["stop", "forward", "back"], ["faster", "right"]


def enrolled(words=KNOWN, styles=(None, "fast"), **options):
    examples = [(spoken(word, style), word) for word in words for style in styles]
    return vs.Recognizer(8000, **options).fit(*zip(*examples, strict=True))


def said(word, snr=40):
    return with_noise(spoken(word, "slow"), snr, pad=6000)


@pytest.mark.parametrize("snr", [40, 8])
@pytest.mark.parametrize("styles", [(None,), (None, "fast")], ids=["one example", "two"])
@pytest.mark.parametrize("words", [["back"], ["stop"], WORD_NAMES[::2], KNOWN], ids=" ".join)
def test_enrolled_words_are_named(words, styles, snr):
    recognizer = enrolled(words, styles)
    assert [recognizer.recognize(said(word, snr)).label for word in words] == words


@pytest.mark.parametrize("snr", [40, 8])
@pytest.mark.parametrize("styles", [(None,), (None, "fast")], ids=["one example", "two"])
@pytest.mark.parametrize(
    ("words", "other"),
    [
        (words, other)
        for words in (["back"], ["stop"], WORD_NAMES[::2], KNOWN)
        for other in WORD_NAMES
        if other not in words
    ],
    ids=lambda value: value if isinstance(value, str) else " ".join(value),
)
def test_other_words_are_unknown(words, other, styles, snr):
    assert enrolled(words, styles).recognize(said(other, snr)).label is None


@pytest.mark.parametrize("length", [400, 4000, 40000])
@pytest.mark.parametrize("pole", [0, 0.95, -0.5])
def test_silence_and_noise_alone_are_unknown(length, pole):
    noise = with_noise(np.arange(length) % 2.0, -80, pole=pole)
    for x in (noise, 1e-9 * noise, 0 * noise):
        match = enrolled(WORD_NAMES).recognize(x)
        assert (match.label, match.confidence < 0.2) == (None, True)


@pytest.mark.parametrize("frequency", [50, 60, 100, 120, 440])
@pytest.mark.parametrize("harmonics", [1, 12])
def test_hum_alone_is_unknown(frequency, harmonics):
    hum = sum(np.sin(2 * np.pi * k * frequency * np.arange(8000) / 8000) / k for k in range(1, harmonics + 1))
    assert enrolled(WORD_NAMES).recognize(with_noise(hum, 50)).confidence == 0


@pytest.mark.parametrize("rate", [8000, 44100])
def test_start_and_end_are_in_the_recordings_own_time(rate):
    word = spoken("forward", "slow", rate=rate)
    x = np.pad(with_noise(word, 40, pad=2 * rate), (rate, 0))
    match = vs.Recognizer(rate).add(spoken("forward", rate=rate), "forward").recognize(x)
    assert (match.start, match.end) == pytest.approx((3, 3 + len(word) / rate), abs=0.12)


def test_runners_up_are_other_words_by_falling_confidence():
    match = enrolled(WORD_NAMES).recognize(said("left"))
    labels, confidences = zip(*match.runners_up, strict=True)
    assert len({match.label, *labels}) == 4
    assert [match.confidence, *confidences] == sorted([match.confidence, *confidences], reverse=True)


def test_sensitivity_is_a_threshold_on_the_confidence_overall_or_for_a_word():
    recognizer, x = enrolled(), said(OTHERS[0], 10)
    ((nearest, confidence), *_) = recognizer.recognize(x).runners_up
    assert recognizer.set_sensitivity(1 - 0.9 * confidence).recognize(x).label == nearest
    assert recognizer.set_sensitivity(1 - 1.1 * confidence, nearest).recognize(x).label is None
    assert recognizer.remove(nearest).word_sensitivities == {}
    assert enrolled(sensitivity=0).recognize(spoken(KNOWN[0])).label is None


@pytest.mark.parametrize("styles", [(None,), (None, "fast")])
def test_enrolling_the_same_takes_twice_changes_nothing(styles):
    assert enrolled(styles=2 * styles).recognize(said("stop", 8)) == enrolled(styles=styles).recognize(said("stop", 8))


def test_a_counterexample_never_fires_and_predict_ignores_it():
    recognizer = enrolled(sensitivity=1).add_counterexample(spoken(OTHERS[0]))
    assert recognizer.recognize(said(OTHERS[0])).label is None
    assert recognizer.recognize(said(KNOWN[0])).label == KNOWN[0]
    assert recognizer.predict([said(OTHERS[0])])[0] in KNOWN
    assert recognizer.remove_counterexamples().recognize(said(OTHERS[0])).label in KNOWN


def tidy(words=KNOWN):
    takes = [
        (with_noise(spoken(word, style), 45, pad=2000), word) for word in words for style in (None, "slow", "fast")
    ]
    return vs.Recognizer(8000).fit(*zip(*takes, strict=True))


def test_a_key_click_or_another_bad_take_does_not_spoil_a_good_one():
    clicked = said("back")
    clicked[:40] += np.random.default_rng(0).uniform(-0.5, 0.5, 40)
    recognizer = vs.Recognizer(8000).fit(
        [clicked, with_noise(spoken("back"), 40, pad=2000), said("right")], ["back"] * 3
    )
    assert [(note.kind, note.example) for note in recognizer.advice()] == [("unlike", 2)]


def test_advice_from_an_example_on_is_that_part_of_the_whole():
    recognizer = tidy().add(said("right"), "back").add(said("back"), "pack").add(said("back")[7000:], "back")
    whole = recognizer.advice()
    assert {note.example for note in whole} >= {9, 11}
    for first in (9, 10, 11, 12):
        assert recognizer.advice(first=first) == [note for note in whole if note.example >= first]


def test_a_take_of_stop_is_unlike_back():
    notes = tidy(WORD_NAMES[::2]).add(said("stop"), "back").advice()
    assert [(note.example, note.label, note.other) for note in notes if note.kind == "unlike"] == [(9, "back", None)]


def test_good_takes_need_no_advice():
    assert tidy().advice() == []


@pytest.mark.parametrize(
    ("kind", "take", "label"),
    [
        ("clipped", np.clip(said("back") * 20, -1, 1), "back"),
        ("clipped", vs.resample(np.clip(spoken("back", rate=44100) * 20, -1, 1), 44100, 8000), "back"),
        ("cut off", said("back")[7000:], "back"),
        ("short", np.pad(spoken("stop")[1200:1900] * np.hanning(700), 2000), "tick"),
        ("unlike", said("right"), "back"),
        ("contains", np.concatenate([spoken("back", "slow"), said("right")[6000:]]), "back right"),
        ("alike", said("back"), "pack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_take_is_pointed_out(kind, take, label):
    (note,) = [note for note in tidy().add(take, label).advice() if note.kind == kind]
    assert (note.example, note.label, note.other) == (9, label, "back" if kind in ("alike", "contains") else None)
    assert repr(label) in note.message
