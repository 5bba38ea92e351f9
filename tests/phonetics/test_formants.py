import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voxspan as vs
from support import memory
from support.signals import WORD_NAMES, spoken, with_noise
from support.synthesis import VOWELS, bandwidth, vowel

pytestmark = pytest.mark.kernels
FIELDS = ("times", "frequencies", "bandwidths", "std", "voiced", "pitch", "intensity", "alternatives")


def during(track, start, end):
    chosen = (track.times > start) & (track.times < end)
    assert chosen.any()
    return chosen


def assert_tracks(track, formants, start=0.05, end=0.35, tolerance=0.05):
    """Within the tolerance, or within a quarter of a high voice's spacing of harmonics."""
    found = np.median(track.frequencies[during(track, start, end)], axis=0)[: len(formants)]
    assert found == pytest.approx(formants[: len(found)], rel=tolerance, abs=50)


def conversation(repeats):
    turns = [np.pad(vowel(*VOWELS[name]), 1500) for name in VOWELS]
    return with_noise(np.tile(np.concatenate(turns), repeats), 40)


@pytest.mark.parametrize("rate", [11025, 16000, 44100, 96000])
@pytest.mark.parametrize("name", VOWELS)
def test_men_women_and_children_need_no_hint(name, rate):
    pitch, formants = VOWELS[name]
    assert_tracks(vs.formants(vowel(pitch, formants, rate), rate, count=4), formants)


@pytest.mark.parametrize("name", [name for name in VOWELS if VOWELS[name][1][2] < 3400])
def test_the_telephone_rate(name):
    pitch, formants = VOWELS[name]
    assert_tracks(vs.formants(vowel(pitch, formants, 8000), 8000), formants, tolerance=0.07)


@pytest.mark.parametrize("rate", [4000, 5512, 6000, 7350])
@pytest.mark.parametrize("name", [name for name in VOWELS if not name.startswith("child")])
def test_a_lower_rate_gives_the_formants_that_it_holds_and_none_above_its_band(name, rate):
    pitch, formants = VOWELS[name]
    track = vs.formants(vowel(pitch, formants, rate), rate)
    assert_tracks(track, [f for f in formants[:3] if f < 0.42 * rate], tolerance=0.07)
    assert np.isnan(track.frequencies[during(track, 0.05, 0.35)][:, np.array(formants[:3]) > rate / 2]).all()


@given(scale=st.floats(0.9, 1.3), f1=st.floats(350, 750), place=st.floats(0, 1), pitch=st.floats(80, 150))
def test_any_vowel_of_any_vocal_tract(scale, f1, place, pitch):
    formants = [scale * f for f in (f1, f1 + 400 + place * (1700 - f1), 2550, 3500)]
    track = vs.formants(vowel(pitch * scale**2, formants), 16000)
    assert_tracks(track, formants)
    errors = np.abs(track.frequencies - formants[:3])[during(track, 0.05, 0.35)]
    assert np.mean(errors < 2 * track.std[during(track, 0.05, 0.35)]) > 0.8


@pytest.mark.parametrize(("scale", "pitch"), [(1, 55), (1, 90), (1, 130), (1.17, 70), (1.17, 200), (1.3, 260)])
@pytest.mark.parametrize(
    "formants", [(450, 1300, 1560, 3300), (520, 1450, 1720, 3400), (580, 830, 2500, 3400)], ids=str
)
def test_close_formants_are_told_apart(formants, scale, pitch):
    expected = [scale * f for f in formants]
    track = vs.formants(with_noise(vowel(pitch, expected), 50, pad=1600), 16000)
    assert (np.abs(track.frequencies[during(track, 0.15, 0.45)] / expected[:3] - 1) < 0.15).all()


@pytest.mark.parametrize("name", VOWELS)
@pytest.mark.parametrize("seconds", [0.03, 0.05, 0.2, 0.27])
@pytest.mark.parametrize("snr", [60, 10])
def test_a_vowel_cut_out_with_no_margin_has_a_value_in_every_frame(name, seconds, snr):
    x = with_noise(vowel(*VOWELS[name]), snr)[2000:][: int(16000 * seconds)]
    assert np.isfinite(vs.formants(x, 16000).frequencies).all()


@pytest.mark.parametrize("seconds", [0.05, 0.1, 0.24])
def test_a_scrap_of_noise_has_no_formants(seconds):
    assert np.isnan(
        vs.formants(np.random.default_rng(0).standard_normal(int(16000 * seconds)), 16000).frequencies
    ).all()


def test_cutting_a_frame_from_the_start_hardly_moves_the_others():
    x = with_noise(np.concatenate([spoken(word, rate=16000) for word in WORD_NAMES]), 40, pad=1600)
    whole, cut = vs.formants(x, 16000), vs.formants(x[160:], 16000)
    shift = np.abs(cut.frequencies / whole.frequencies[1:] - 1)[cut.voiced & whole.voiced[1:]]
    assert np.quantile(shift, 0.99) < 0.01


def test_std_and_the_next_best_reading_cover_wrong_readings(known_fault):
    wrong, stds, mended = [], [], []
    for seed, (pitch, formants) in enumerate(4 * list(VOWELS.values())):
        track = vs.formants(with_noise(vowel(pitch, formants), [20, 0, -6, -9][seed // 9], seed, 3200), 16000)
        inside = during(track, 0.25, 0.55)
        inside &= np.isfinite(track.frequencies[:, 0])
        found, other, std = track.frequencies[inside], track.alternatives[inside], track.std[inside]
        assert not (np.abs(np.log(other / found)).max(axis=1) < 0.1).any()
        wrong += list(np.abs(found / formants[:3] - 1).max(axis=1) > 0.2)
        stds += list((std / found).max(axis=1))
        mended += list(np.abs(other / formants[:3] - 1).max(axis=1) < 0.2)
    wrong, stds, mended = map(np.array, (wrong, stds, mended))
    assert wrong.sum() > 10
    assert np.median(stds[wrong]) > 2 * np.median(stds[~wrong])
    known_fault("where noise buries a formant, the next-best reading is seldom the right one")
    assert mended[wrong].mean() > 0.25


def test_bandwidths():
    pitch, formants = VOWELS["man /a/"]
    found = np.median(vs.formants(vowel(pitch, formants), 16000).bandwidths, axis=0)
    assert found == pytest.approx([bandwidth(f) for f in formants[:3]], rel=0.4)


def test_times_are_frame_centres_so_a_glide_is_not_shifted():
    start, end = np.array([700, 1100, 2500, 3500]), np.array([350, 2100, 2700, 3500])
    track = vs.formants(vowel(130, list(start), seconds=0.2, glide_to=list(end)), 16000)
    np.testing.assert_allclose(track.times, 0.015 + 0.01 * np.arange(18))
    inside = during(track, 0.04, 0.16)
    errors = track.frequencies[inside, 1] - np.interp(track.times[inside], [0, 0.2], [start[1], end[1]])
    assert abs(errors.mean()) < 20  # 4 ms of this glide
    assert np.abs(errors).max() < 50


def in_noise(pole):
    """For each vowel: its errors with and without the model of the noise, and by what factor F3 is less sure."""
    errors, growth = [], []
    for pitch, formants in VOWELS.values():
        clean = vowel(pitch, formants)
        noisy = with_noise(clean, 8, pad=3200, pole=pole)
        tracks = [vs.formants(noisy, 16000, iterations=n) for n in (None, 0)]
        errors.append([np.mean(np.abs(t.frequencies[during(t, 0.25, 0.55)] / formants[:3] - 1)) for t in tracks])
        growth.append(np.nanmedian(tracks[0].std[:, 2]) / np.median(vs.formants(clean, 16000).std[:, 2]))
    return errors, growth


@pytest.mark.parametrize("pole", [0.0, 0.8])
def test_modelling_the_noise_helps_and_the_uncertainty_grows(pole, known_fault):
    errors, growth = in_noise(pole)
    with_em, without = np.mean(errors, axis=0)
    assert with_em < min(0.05, without)
    assert np.mean(growth) > 1.5
    known_fault("the network makes up for most of the noise without EM, which then removes less than a fifth more")
    assert with_em < 0.8 * without


def test_the_uncertainty_of_most_vowels_grows_in_noise():
    assert min(np.median(in_noise(pole)[1]) for pole in (0.0, 0.8)) > 1.2


@pytest.mark.parametrize("method", ["pooled", "paper"])
@pytest.mark.parametrize(
    ("snr", "pole", "offset"), [(np.inf, 0, 0), (np.inf, 0, 0.2), (60, 0, 0), (15, 0, 0), (25, 0.95, 0)]
)
def test_pauses_are_nan_and_vowels_are_voiced(method, snr, pole, offset):
    x = with_noise(vowel(*VOWELS["man /a/"]), snr, pad=8000, pole=pole) + offset
    track = vs.formants(x, 16000, method=method, iterations=2)
    pause = during(track, 0, 0.45) | during(track, 0.95, 2)
    for values in (track.frequencies, track.bandwidths, track.std):
        assert np.isnan(values[pause]).all()
    assert not track.voiced[pause].any()
    assert track.voiced[during(track, 0.53, 0.87)].all()


@pytest.mark.parametrize("x", [np.zeros(8000), np.full(8000, 0.1), np.random.default_rng(0).standard_normal(80_000)])
def test_silence_and_steady_noise_have_no_formants(x):
    assert np.isnan(vs.formants(x, 16000).frequencies).all()


@pytest.mark.parametrize("mains", [50, 59.98])
@pytest.mark.parametrize("harmonics", [(1, 2), (1, 3, 5, 7), range(2, 30, 2)])
def test_mains_hum_is_a_pause(mains, harmonics):
    x = with_noise(vowel(*VOWELS["man /a/"]), 55, pad=24000)
    x += sum(2e-3 * np.sin(2 * np.pi * k * mains * np.arange(len(x)) / 16000 + k**2) / k for k in harmonics)
    track = vs.formants(x, 16000)
    assert np.isnan(track.frequencies[during(track, 0, 1.45) | during(track, 1.95, 4)]).all()
    assert_tracks(track, VOWELS["man /a/"][1], 1.55, 1.85)


def test_faint_creak_under_hiss_is_no_pause():
    formants = VOWELS["man /a/"][1]
    x = with_noise(vowel(40, formants), -6, pad=8000, pole=-0.8)
    track = vs.formants(x, 16000)
    assert not np.isnan(track.frequencies[during(track, 0.55, 0.85)]).any()
    assert_tracks(track, formants[:2], 0.55, 0.85)


def test_whisper_has_formants_but_no_voicing():
    formants = VOWELS["man /a/"][1]
    track = vs.formants(with_noise(vowel(0, formants), 40, pad=3200), 16000)
    assert track.voiced.mean() < 0.2
    assert_tracks(track, formants, 0.25, 0.55)


@pytest.mark.parametrize("gap", [0, 3200])
def test_a_quiet_speaker_beside_a_loud_one(gap):
    loud, quiet = vowel(*VOWELS["man /a/"]), 1e-3 * vowel(*VOWELS["woman /e/"])
    track = vs.formants(with_noise(np.concatenate([loud, np.zeros(gap), quiet, np.zeros(gap), loud]), 100), 16000)
    start = 0.4 + gap / 16000
    assert_tracks(track, VOWELS["woman /e/"][1], start + 0.05, start + 0.35)


@pytest.mark.parametrize("level", [1e-200, 1e-12, 32768, 1e90])
def test_the_level_changes_nothing(level):
    x = conversation(1)
    np.testing.assert_allclose(vs.formants(level * x, 16000).frequencies, vs.formants(x, 16000).frequencies, rtol=1e-3)


def test_asking_for_f4_changes_no_other_formant():
    three, four = (vs.formants(conversation(1), 16000, count=count).frequencies for count in (3, 4))
    np.testing.assert_array_equal(four[:, :3], three)
    assert not np.any(np.diff(four) <= 0)


@pytest.mark.parametrize("step", [0.001, 0.00625, 0.01, 0.02, 0.033])
def test_the_time_step_samples_one_track(step):
    x = conversation(2)
    track, usual = vs.formants(x, 16000, time_step=step), vs.formants(x, 16000)
    np.testing.assert_allclose(track.times, np.arange(0.015, usual.times[-1] + 1e-9, step))
    expected = np.interp(track.times, usual.times, usual.frequencies[:, 1])
    known = ~np.isnan(expected)
    assert known.mean() > 0.5
    np.testing.assert_allclose(track.frequencies[known, 1], expected[known])


def test_every_turn_of_a_long_conversation_is_tracked_across_blocks():
    track = vs.formants(conversation(5), 16000)
    for turn, (_, formants) in enumerate(5 * list(VOWELS.values())):
        start = (9400 * turn + 1500) / 16000
        assert_tracks(track, formants, start + 0.05, start + 0.35)


@settings(max_examples=10)
@given(
    cuts=st.lists(st.integers(0, 260_000), max_size=6), threads=st.integers(1, 3), rate=st.sampled_from([12000, 16000])
)
def test_any_chunks_and_threads_give_the_same_bits(cuts, threads, rate):
    x = conversation(3)
    stream = vs.FormantStream(rate, time_step=0.007)
    stream.push(x[:5000]), stream.flush()
    parts = [*(stream.push(chunk, threads=threads) for chunk in np.split(x, sorted(cuts))), stream.flush()]
    found, expected = vs.FormantTrack.concatenate(parts), vs.formants(x, rate, time_step=0.007, threads=1)
    for field in FIELDS:
        np.testing.assert_array_equal(getattr(found, field), getattr(expected, field))


@pytest.mark.parametrize("length", [480, 639, 640, 128_320, 128_480, 136_319, 136_320, 136_480])
def test_every_whole_frame_is_there_whatever_the_length(length):
    assert len(vs.formants(np.zeros(length), 16000).times) == (length - 480) // 160 + 1
    assert len(vs.formants(np.zeros(length), 16000, method="paper").times) == (length - 240) // 120 + 1


@given(seed=st.integers(0, 9999), density=st.floats(0, 1), spread=st.floats(0, 20), tone=st.floats(0, 3.2))
def test_odd_signals_give_ordered_values_or_nan(seed, density, spread, tone):
    random = np.random.default_rng(seed)
    x = (random.random(4000) < density**4) * 10 ** (spread * random.uniform(-1, 0, 4000)) + np.sin(
        tone * np.arange(4000)
    )
    track = vs.formants(x, 16000, count=4)
    known = ~np.isnan(track.frequencies)
    assert np.all((track.frequencies[known] > 0) & (track.frequencies[known] < 12000))
    assert np.all((track.std[known] > 0) & np.isfinite(track.std[known]) & (track.bandwidths[known] > 0))
    assert not np.any(np.diff(track.frequencies) <= 0)


@pytest.mark.parametrize("init", ["subspace", "arma", "ar1"])
def test_the_papers_recipe_step_by_step(init):
    x = with_noise(vowel(*VOWELS["man /a/"], seconds=0.1), 40)
    frames = np.lib.stride_tricks.sliding_window_view(x, 240)[::120]
    fits = vs.fit_frames((frames - frames.mean(axis=1, keepdims=True)) * np.hamming(240), 8, init, 50)
    expected = [[*sorted(np.angle(z[z.imag > 0]) * 8000 / np.pi), *[np.nan] * 4][:4] for z in np.linalg.eigvals(fits.A)]
    track = vs.formants(x, 16000, count=4, method="paper", init=init)
    np.testing.assert_allclose(track.times, 0.0075 * np.arange(1, len(frames) + 1))
    np.testing.assert_allclose(track.frequencies, expected, rtol=1e-3)


def test_memory_does_not_grow_with_the_recording():
    before = "x = np.ones(16000 * 1800, np.int16)"  # as float64 it would take 230 MB
    assert memory.growth(before, "vs.formants(x, 16000, time_step=1, threads=2)") < 80e6


def test_a_track_pickles_and_prints_briefly():
    track = pickle.loads(pickle.dumps(vs.formants(np.zeros(800), 16000)))
    assert repr(track).startswith("FormantTrack(times=<array (3,)>, frequencies=<array (3, 3)>")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_rate": 3999}, "sample_rate must be from 4000"),
        ({"count": 5}, "count must be from 1 to 4"),
        ({"time_step": 0}, "time_step must be from"),
        ({"time_step": np.nan}, "time_step must be from"),
        ({"method": "burg"}, "method must be one of"),
        ({"init": "arma"}, "method='paper'"),
        ({"iterations": 10**6}, "iterations must be at most"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        vs.formants(np.zeros(8000), **{"sample_rate": 16000, **options})
