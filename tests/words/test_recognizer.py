import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

import voxspan as vs
from support.signals import WORD_NAMES, spoken, with_noise

pytestmark = pytest.mark.kernels

TAKES = [(word, style) for style in ("slow", "fast") for word in WORD_NAMES]
TRUTH = [word for word, _ in TAKES]


def enrolled(rate=8000, voice="us", prepare=lambda x: x):
    return vs.Recognizer(rate).fit([prepare(spoken(word, None, voice, rate)) for word in WORD_NAMES], WORD_NAMES)


def takes(rate=8000, voice="us"):
    return [spoken(word, style, voice, rate) for word, style in TAKES]


def near_ties(count=60):
    """Takes so noisy that many are wrong, and any change to the analysis shows in the answers."""
    return [with_noise(takes()[k % len(TAKES)], -13, seed=k, pad=40 * k) for k in range(count)]


def accuracy(recognizer, queries):
    return np.mean(np.array(recognizer.predict(queries)) == np.resize(TRUTH, len(queries)))


@pytest.mark.parametrize("voice", ["us", "gb", "high"])
@pytest.mark.parametrize("rate", [8000, 11025, 16000, 44100, 47999, 192000])
def test_one_example_is_enough_at_any_rate(rate, voice):
    assert enrolled(rate, voice).predict(takes(rate, voice)) == TRUTH


@pytest.mark.parametrize("pad", [0, 1500, 8000])
@pytest.mark.parametrize("pole", [0.0, 0.9])
def test_words_are_found_in_noise_trimmed_or_not(pad, pole):
    assert enrolled().predict([with_noise(x, 5, seed, pad, pole) for seed, x in enumerate(takes())]) == TRUTH


def test_examples_may_have_noise_and_clicks_around_them():
    def untidy(x):
        y = with_noise(x, 25, pad=9000)
        y[[2000, -1500]] = 1.0
        return y

    assert enrolled(prepare=untidy).predict(takes()) == TRUTH


@pytest.mark.parametrize("pad", [0, 6000])
@pytest.mark.parametrize(("before", "after"), [(2400, 0), (8000, 8000)])
@pytest.mark.parametrize("share", [0.02, 0.1])
def test_padding_that_is_quieter_than_the_noise_is_not_taken_for_it(pad, before, after, share):
    def padded(x, seed):
        return with_noise(np.pad(with_noise(x, 3, seed, pad), (before, after)), 3 - 20 * np.log10(share), seed + 1)

    assert enrolled().predict([padded(x, seed) for seed, x in enumerate(takes())]) == TRUTH


@pytest.mark.parametrize(("samples", "level"), [(40, 30), (400, 10)], ids=["click", "knock"])
def test_a_loud_knock_does_not_displace_the_word(samples, level):
    def knocked(x):
        y = with_noise(x, 35, pad=6000)
        y[1500 : 1500 + samples] += level * x.max() * np.random.default_rng(1).uniform(-1, 1, samples)
        return y

    assert enrolled(prepare=knocked).predict(takes()) == TRUTH
    assert enrolled().predict(map(knocked, takes())) == TRUTH


def test_a_faint_noisy_example_is_not_silent():
    assert enrolled(prepare=lambda x: 1e-9 * with_noise(x, 5, pad=4000)).words == dict.fromkeys(WORD_NAMES, 1)


def test_another_microphone_is_forgiven():
    assert enrolled().predict([lfilter([1, -0.7], [1, -0.1, 0.3], x) for x in takes()]) == TRUTH


def test_a_word_is_found_in_minutes_of_noise():
    assert enrolled().predict([with_noise(spoken("left", "slow"), 15, pad=60 * 8000)]) == ["left"]


@pytest.mark.parametrize("pause", [0.05, 0.3, 0.7, 2.0])
def test_phrases_that_share_a_word_are_told_apart(pause):
    phrases = ["forward", "forward left", "forward right", "left", "left forward"]

    def say(phrase, style):
        words = [np.pad(spoken(word, style), int(4000 * pause)) for word in phrase.split()]
        return with_noise(np.concatenate(words), 35, pad=4000)

    recognizer = vs.Recognizer(8000).fit([say(phrase, None) for phrase in phrases], phrases)
    assert recognizer.predict([say(phrase, style) for style in ("slow", "fast") for phrase in phrases]) == 2 * phrases


@pytest.mark.parametrize("frequency", [440, 1000, 2000, 3100])
@pytest.mark.parametrize(("seconds", "gain", "pause"), [(0.1, 3, 0.3), (0.3, 1, 0.05), (0.6, 3, 0.3)])
def test_a_recorders_beep_in_the_examples_is_not_the_word(frequency, seconds, gain, pause):
    def after_beep(x):
        beep = gain * abs(x).max() * np.sin(2 * np.pi * frequency * np.arange(8000 * seconds) / 8000)
        return with_noise(np.r_[beep, np.zeros(int(8000 * pause)), x], 45, pad=2000)

    recognizer = vs.Recognizer(8000).fit([after_beep(spoken(word)) for word in WORD_NAMES], WORD_NAMES)
    assert [recognizer.recognize(spoken(word, "slow")).label for word in WORD_NAMES] == list(WORD_NAMES)


def test_a_beep_between_pauses_can_be_a_word():
    beeps = [with_noise(np.sin(w * np.arange(3000)), 30, pad=4000) for w in (0.5, 1, 2)]
    recognizer = vs.Recognizer(8000).fit(beeps, [0, 1, 2])
    assert recognizer.predict([with_noise(np.sin(w * np.arange(2500)), 30, pad=999) for w in (2, 0.5, 1)]) == [2, 0, 1]


def test_steady_sounds_can_be_words():
    def hum(frequency, seconds):
        return with_noise(np.sin(2 * np.pi * frequency * np.arange(8000 * seconds) / 8000), 40, seed=frequency)

    recognizer = vs.Recognizer(8000).fit([hum(f, 1.5) for f in (300, 900, 2000)], [300, 900, 2000])
    assert recognizer.predict([hum(2010, 1.2), hum(305, 2), hum(890, 0.8)]) == [2000, 300, 900]


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda x: 1e-12 * x, id="faint"),
        pytest.param(lambda x: 1e-200 * x, id="vanishing"),
        pytest.param(lambda x: 1e90 * x, id="loud"),
        pytest.param(lambda x: -x, id="inverted"),
        pytest.param(lambda x: x + 0.6, id="offset"),
        pytest.param(lambda x: np.pad(x, (8017, 0)), id="leading silence"),
        pytest.param(lambda x: np.pad(x, (33, 5000)) - 0.2, id="silence with an offset"),
        pytest.param(lambda x: np.pad(x - 0.2, 777), id="offset between silences"),
    ],
)
def test_level_offset_and_digital_silence_change_no_answer(change):
    queries = near_ties()
    plain = enrolled(prepare=lambda x: with_noise(x, 40))
    assert 0.3 < accuracy(plain, queries) < 0.95
    expected = plain.predict(queries)
    assert plain.predict([change(x) for x in queries]) == expected
    assert enrolled(prepare=lambda x: change(with_noise(x, 40))).predict(queries) == expected


def test_pcm_and_strided_arrays_are_taken_as_they_are():
    recognizer = enrolled(prepare=lambda x: (x * 32767).astype(np.int16))
    assert recognizer.predict([np.repeat(x, 2).astype(np.float32)[::2] for x in takes()]) == TRUTH
    assert recognizer.predict((x * 127 + 128.5).astype(np.uint8) for x in takes()) == TRUTH


def test_more_examples_do_not_make_it_worse():
    queries = [with_noise(x, -10, seed) for seed, x in enumerate(20 * takes())]  # noisy enough to leave room
    one = enrolled()
    many = copy.copy(one)
    for word in WORD_NAMES:
        many.add(spoken(word, "fast"), word).add(spoken(word, "slow"), word).add(spoken(word, None, "gb"), word)
    assert set(one.words.values()) == {1}
    assert accuracy(many, queries) >= accuracy(one, queries) > 0.6


@pytest.mark.parametrize("snr", [-8, -10])
def test_more_examples_do_not_make_it_worse_on_takes_that_were_not_enrolled(snr, known_fault):
    known_fault("in heavy noise, examples of another pace and voice cost about a point")
    queries = [with_noise(spoken(word, "slow"), snr, seed) for seed, word in enumerate(40 * WORD_NAMES)]
    one = enrolled()
    many = copy.copy(one)
    for word in WORD_NAMES:
        many.add(spoken(word, "fast"), word).add(spoken(word, None, "gb"), word)
    assert many.score(queries, 40 * WORD_NAMES) >= one.score(queries, 40 * WORD_NAMES)


def test_repeating_an_example_gives_its_word_no_advantage():
    recognizer, queries = enrolled(), near_ties()
    expected = recognizer.predict(queries)
    for _ in range(5):
        recognizer.add(spoken("back"), "back")
    assert recognizer.predict(queries) == expected


@given(order=st.permutations(WORD_NAMES))
def test_adding_in_any_order_equals_fitting(order):
    recognizer = vs.Recognizer(8000)
    for word in order:
        recognizer.add(spoken(word), word)
    assert recognizer.predict(near_ties(12)) == enrolled().predict(near_ties(12))


def test_a_removed_word_is_as_if_never_enrolled():
    rest = [word for word in WORD_NAMES if word != "left"]
    recognizer = enrolled().add(spoken("left", "slow"), "left").remove("left")
    assert list(recognizer.words) == rest
    assert recognizer.predict(takes()) == vs.Recognizer(8000).fit(map(spoken, rest), rest).predict(takes())


def test_fit_replaces_the_vocabulary_unless_it_fails():
    recognizer = enrolled()
    with pytest.raises(ValueError, match="silent"):
        recognizer.fit([spoken("left"), np.zeros(4000)], ["a", "b"])
    assert list(recognizer.words) == WORD_NAMES
    assert recognizer.fit([spoken("left")], ["a"]).words == {"a": 1}


def test_labels_keep_their_type_and_script():
    labels = [7, "7", np.int32(-3), np.str_("左"), "يمين", "a\0b\n😀"]
    recognizer = pickle.loads(pickle.dumps(vs.Recognizer(8000).fit(map(spoken, WORD_NAMES), labels)))
    found = recognizer.predict(takes()[:6])
    assert found == labels
    assert [type(label) for label in found] == [int, str, int, str, str, str]


def test_any_thread_count_and_any_caller_give_the_same_answers():
    recognizer, queries = enrolled(), near_ties()
    expected = recognizer.predict(queries, threads=1)
    assert recognizer.predict(queries, threads=7) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: recognizer.predict([x])[0], queries)) == expected


def test_threads_that_add_at_once_lose_nothing():
    recognizer = vs.Recognizer(8000)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda k: recognizer.add(spoken("left"), k), range(40)))
    assert sorted(recognizer.words) == list(range(40))


@given(seed=st.integers(0, 9999), length=st.integers(400, 6000), density=st.floats(0, 1), spread=st.floats(0, 30))
def test_no_odd_signal_displaces_a_real_word(seed, length, density, spread):
    random = np.random.default_rng(seed)
    odd = (random.random(length) < density**4) * 10 ** (spread * random.uniform(-1, 1, length))
    odd[length // 2 :][:3] = 1.0, -1.0, 0.5
    recognizer = vs.Recognizer(8000).fit([odd, spoken("left"), spoken("stop")], ["odd", "left", "stop"])
    assert recognizer.predict([spoken("stop", "slow"), spoken("left", "fast")]) == ["stop", "left"]
    assert all(0 <= recognizer.recognize(x).confidence <= 1 for x in (odd, 0 * odd))
