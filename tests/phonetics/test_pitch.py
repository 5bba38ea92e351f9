import numpy as np
import parselmouth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call
from scipy.signal import lfilter

import voxspan as vs
from support.commands import rows, voxspan
from support.signals import WORD_NAMES, spoken, with_noise
from support.synthesis import VOWELS, resonator, vowel

pytestmark = pytest.mark.kernels
RATE = 16000
SPEECH = with_noise(np.concatenate([np.pad(spoken(word, rate=RATE), 2000) for word in WORD_NAMES]), 50)


def voice(hertz, formants=(700, 1200, 2500, 3500)):
    """Every harmonic below 4 kHz of this pitch, which is given for each sample, through resonators."""
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    x = sum(np.cos(k * phase) * (k * hertz < 4000) / k for k in range(1, int(4000 / hertz.min()) + 1))
    for frequency in formants:
        x = lfilter(*resonator(frequency, RATE), x)
    return x


def errors(track, hertz, pad=0):
    """Relative, and NaN where unvoiced, for the frames well inside the voice."""
    places = track.times * RATE - pad
    inside = (places > 800) & (places < len(hertz) - 800)
    return track.frequencies[inside] / hertz[places[inside].astype(int)] - 1


@pytest.mark.parametrize("pitch", [41, 50, 65, 100, 147, 220, 333, 500, 700, 980])
@pytest.mark.parametrize("formants", [(700, 1200, 2500, 3500), (300, 2300, 3000, 3700), ()], ids=["a", "i", "buzz"])
def test_any_pitch_needs_no_range(pitch, formants):
    hertz = pitch * np.linspace(1.015, 0.985, 8000)
    found = errors(vs.pitch(with_noise(voice(hertz, formants), 40, pad=4000), RATE), hertz, 4000)
    assert np.abs(found).max() < 0.02
    assert abs(np.median(found)) < 0.005


def pitch_of_a_sine(pitch, rate):
    return vs.pitch(np.sin(2 * np.pi * pitch * np.arange(rate // 2) / rate), rate).frequencies[3:-3]


@given(pitch=st.floats(45, 59.5) | st.floats(60.5, 990), rate=st.sampled_from([4000, 8000, 16000, 44100]))
def test_a_sine(pitch, rate):
    assert pitch_of_a_sine(pitch, rate) == pytest.approx(pitch, rel=0.01)


def test_a_sine_near_the_mains_frequency(known_fault):
    pitches = np.linspace(59.5, 60.5, 11)
    found = np.array([pitch_of_a_sine(pitch, RATE) / pitch for pitch in pitches])
    assert found[:, :-2] == pytest.approx(1, rel=0.01)
    known_fault("a steady 60 Hz tone, like the hum that the network learnt to ignore, can lose its last 50 ms")
    assert found == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize(("start", "end"), [(60, 900), (400, 45)])
def test_a_long_glide_has_no_octave_jump(start, end):
    hertz = np.geomspace(start, end, 3 * RATE)
    assert np.abs(errors(vs.pitch(voice(hertz), RATE), hertz)).max() < 0.04


def test_creak_with_uneven_pulses_is_voiced():
    random = np.random.default_rng(0)
    x = np.zeros(RATE)
    x[np.cumsum(RATE / 50 * random.lognormal(0, 0.04, 48)).astype(int)] = random.lognormal(0, 0.15, 48)
    for frequency in (600, 1100, 2500, 3500):
        x = lfilter(*resonator(frequency, RATE), x)
    assert vs.pitch(with_noise(x, 35), RATE).frequencies[6:-12] == pytest.approx(50, rel=0.15)


@pytest.mark.parametrize("pole", [0, 0.9])
@pytest.mark.parametrize("pitch", [110, 210])
def test_a_voice_is_followed_in_noise_as_loud_as_itself(pitch, pole):
    hertz = pitch * (1 + 0.1 * np.sin(np.arange(RATE) / 2000))
    track = vs.pitch(with_noise(voice(hertz), 0, pad=RATE, pole=pole), RATE)
    assert np.mean(np.abs(errors(track, hertz, RATE)) < 0.03) > 0.95
    assert np.isnan(track.frequencies[np.abs(track.times - 1.5) > 0.6]).all()


@pytest.mark.parametrize(
    "x",
    [
        np.zeros(8000),
        np.full(8000, 0.1),
        with_noise(np.arange(80000) % 2.0, -80, pole=0.97),
        vowel(0, VOWELS["man /a/"][1]),
    ],
    ids=["silence", "offset", "noise", "whisper"],
)
def test_what_has_no_period_has_no_pitch(x, known_fault, request):
    assert np.isnan(vs.pitch(x, RATE).frequencies).mean() > 0.8
    known_fault("a few frames of a whisper with very sharp formants have a pitch", "whisper" in request.node.name)
    assert np.isnan(vs.pitch(x, RATE).frequencies).all()


def test_pitch_and_intensity_are_praats_where_both_are_sure():
    track, sound = vs.pitch(SPEECH, RATE), parselmouth.Sound(SPEECH, RATE)
    pitch, intensity = sound.to_pitch(0.005, 60), sound.to_intensity(100, 0.005)
    theirs = np.array([[pitch.get_value_at_time(time), intensity.get_value(time)] for time in track.times])
    assert np.mean(np.isnan(theirs[:, 0]) == np.isnan(track.frequencies)) > 0.93
    assert np.nanquantile(np.abs(track.frequencies / theirs[:, 0] - 1), 0.9) < 0.02
    assert np.nanquantile(np.abs(track.intensity - theirs[:, 1]), 0.9) < 1


@pytest.mark.parametrize("level", [1e-200, 1e-3, 1, 1e90])
def test_the_level_moves_the_intensity_and_not_the_pitch(level):
    track = vs.pitch(level * (np.sin(np.arange(8000) / 5) + 3), RATE)
    assert track.intensity == pytest.approx(20 * np.log10(level / np.sqrt(2) / 2e-5), abs=0.05)
    np.testing.assert_allclose(
        vs.pitch(level * SPEECH, RATE).frequencies, vs.pitch(SPEECH, RATE).frequencies, rtol=1e-3
    )


@settings(max_examples=10)
@given(
    cuts=st.lists(st.integers(0, 260_000), max_size=6), threads=st.integers(1, 3), rate=st.sampled_from([12000, 16000])
)
def test_a_stream_and_the_formant_track_have_the_same_bits(cuts, threads, rate):
    x, stream = np.tile(SPEECH, 4), vs.PitchStream(rate, time_step=0.007)
    found = vs.PitchTrack.concatenate(
        [*(stream.push(chunk, threads=threads) for chunk in np.split(x, sorted(cuts))), stream.flush()]
    )
    whole, formants = vs.pitch(x, rate, time_step=0.007, threads=1), vs.formants(x, rate, time_step=0.007, iterations=0)
    for arrays in (
        [whole.times, whole.frequencies, whole.intensity],
        [formants.times, formants.pitch, formants.intensity],
    ):
        np.testing.assert_array_equal([found.times, found.frequencies, found.intensity], arrays)
    np.testing.assert_array_equal(formants.voiced, np.isfinite(formants.pitch))


@pytest.mark.usefixtures("in_a_folder_of_its_own")
def test_praat_loads_the_pitch_tier_and_the_rows_have_the_pitch():
    parselmouth.Sound(SPEECH, RATE).save("a.wav", "WAV_32")
    track = vs.pitch(SPEECH, RATE)
    vs.save_praat(track, "python.PitchTier")
    vs.save_praat(vs.formants(SPEECH, RATE), "formants.PitchTier")
    voxspan("formants", "a.wav", "-o", "command.PitchTier")
    voiced = np.isfinite(track.frequencies)
    for name in ("python", "formants", "command"):
        tier = parselmouth.read(f"{name}.PitchTier")
        points = [
            [call(tier, query, k + 1) for query in ("Get time from index", "Get value at index")]
            for k in range(call(tier, "Get number of points"))
        ]
        np.testing.assert_allclose(points, np.c_[track.times, track.frequencies][voiced], rtol=1e-3)
    found = [[float(row[name] or "nan") for name in ("pitch", "intensity")] for row in rows("formants", "a.wav")]
    np.testing.assert_allclose(found, np.c_[track.frequencies, track.intensity], atol=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_rate": 3999}, "sample_rate must be from 4000"),
        ({"time_step": np.nan}, "time_step must be from"),
        ({"x": np.ones(400)}, "needs 30 ms"),
    ],
)
def test_a_bad_argument_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        vs.pitch(**{"x": np.zeros(8000), "sample_rate": RATE, **options})
