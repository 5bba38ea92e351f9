import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import butter, correlate, lfilter, sosfiltfilt

import voxspan as vs
from support.signals import WORD_NAMES, spoken, with_noise
from support.synthesis import VOWELS, vowel

pytestmark = pytest.mark.kernels


def sentence(rate=8000, lead=0.4):
    """Six synthetic words with short gaps, after a pause."""
    gap = np.zeros(rate // 8)
    return np.concatenate([np.zeros(round(lead * rate)), *(np.append(spoken(w, rate=rate), gap) for w in WORD_NAMES)])


def decibels(x, reference):
    return 10 * np.log10((np.sum(x**2) + 1e-300) / np.sum(reference**2))


def snr(estimate, clean):
    return -decibels(estimate - clean, clean)


def hiss(length, seed=0):
    return np.random.default_rng(seed).standard_normal(length)


CLEAN = sentence()
NOISY = with_noise(CLEAN, 5)
# Between them the rates use every radix of the Fourier transform, and bands that overlap.
RATES = [8000, 9375, 11025, 16000, 22050, 44100, 48000, 96000]


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(("before", "gain"), [(5, 7), (10, 4), (10, 3)])
def test_noise_goes(rate, before, gain, known_fault):
    known_fault("weak sounds go with the noise", rate <= {7: 11025, 4: 8000, 3: 0}[gain])
    clean = sentence(rate)
    assert snr(vs.denoise(with_noise(clean, before), rate), clean) > before + gain


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(("before", "lowest", "highest"), [(5, 0.88, 1.02), (10, 0.892, 1.011)])
def test_speech_keeps_its_length_alignment_and_level(rate, before, lowest, highest, known_fault):
    clean = sentence(rate)
    y = vs.denoise(with_noise(clean, before), rate)
    assert y.shape == clean.shape
    assert correlate(y, clean, method="fft").argmax() == len(clean) - 1
    known_fault("in heavy noise the voice loses over 1 dB", before == 5 and rate <= 16000)
    assert lowest < y @ clean / (clean @ clean) < highest


def test_hiss_goes_from_its_first_sample(known_fault):
    known_fault("the first frames count as voiced")
    x = hiss(16000)
    assert vs.denoise(x, 16000).std() < 0.1 * x.std()


@pytest.mark.parametrize("pole", [0.9, -0.8])
def test_coloured_noise_goes_too(pole):
    assert snr(vs.denoise(with_noise(CLEAN, 5, pole=pole), 8000), CLEAN) > 5 + 4


@pytest.mark.parametrize("rate", [8000, 11025, 44100])
def test_noise_alone_is_taken_down_evenly_to_the_floor(rate):
    """Gains at the floor test the transforms: the output is then a small multiple of the input."""
    x = hiss(2 * rate)
    y = vs.denoise(x, rate, strength=0.25)[rate // 2 :]
    assert np.corrcoef(x[rate // 2 :], y)[0, 1] > 0.98
    assert -10 < decibels(y, x[rate // 2 :]) < -5


def test_strength_multiplies_the_attenuation_in_decibels():
    x = hiss(24000)
    quarter, half, usual, double = (
        decibels(vs.denoise(x, 8000, strength=s)[4000:], x[4000:]) for s in (0.25, 0.5, 1, 2)
    )
    assert half == pytest.approx(2 * quarter, rel=0.1)
    assert double < usual < -22


@given(st.integers(0, 3000), st.sampled_from([8000, 44100]), st.sampled_from([1e-200, 1e-5, 1, 1e90]))
def test_no_strength_returns_the_input(length, rate, scale):
    x = scale * NOISY[4000 : 4000 + length]
    assert np.array_equal(vs.denoise(x, rate, strength=0), x)


@pytest.mark.parametrize("scale", [1e-100, 1e-6, 32768, 1e90])
def test_the_level_changes_nothing(scale):
    assert snr(vs.denoise(scale * NOISY, 8000) / scale, vs.denoise(NOISY, 8000)) > 80


@pytest.mark.parametrize("clean", [with_noise(CLEAN, 50), CLEAN, sentence(lead=0)], ids=["faint", "zeros", "at once"])
def test_clean_speech_passes_almost_untouched(clean):
    assert snr(vs.denoise(clean, 8000), clean) > 30


@pytest.mark.parametrize("name", ["man /a/", "woman /e/"])
def test_a_held_vowel_is_not_taken_for_noise(name):
    held = np.append(np.zeros(8000), vowel(*VOWELS[name], seconds=8))
    assert snr(vs.denoise(with_noise(held, 30), 16000)[-32000:], held[-32000:]) > 25


@pytest.mark.parametrize("mains", [50, 60, 100, 120])
def test_hum_is_taken_for_noise(mains):
    time = np.arange(3 * len(CLEAN)) / 8000
    hum = sum(np.sin(2 * np.pi * mains * k * time + k * k) / k**0.5 for k in range(1, 25)) + 0.1 * hiss(len(time))
    hum *= 0.3 * CLEAN.std() / hum.std()
    clean = np.concatenate([CLEAN, CLEAN, np.zeros_like(CLEAN)])
    assert decibels(vs.denoise(clean + hum, 8000)[-16000:], hum[-16000:]) < -15


def test_noise_that_jumps_up_is_followed_within_a_second_and_a_drop_spares_the_speech():
    quiet, loud = 0.003 * CLEAN.std(), 0.5 * CLEAN.std()
    x = np.concatenate([quiet * hiss(16000, 1), loud * hiss(24000, 2), 0.1 * CLEAN + quiet * hiss(len(CLEAN), 3)])
    y = vs.denoise(x, 8000)
    assert decibels(y[24000:39000], x[24000:39000]) < -20
    assert snr(y[44000:], 0.1 * CLEAN[4000:]) > 25


def test_noise_that_swells_is_followed():
    x = hiss(48000) * np.logspace(0, 1.5, 48000)
    assert decibels(vs.denoise(x, 8000)[8000:], x[8000:]) < -18


def test_zeros_before_the_recording_do_not_delay_it():
    x = np.append(np.zeros(1105), hiss(8000))
    assert decibels(vs.denoise(x, 8000)[2000:5000], x[2000:5000]) < -18


@pytest.mark.parametrize("seconds", [0.06, 0.5, 20])
def test_noise_is_remembered_through_digital_silence(seconds):
    x = np.concatenate([hiss(8000), np.zeros(round(seconds * 8000)), hiss(3000, 1)])
    assert decibels(vs.denoise(x, 8000)[-3000:], x[-3000:]) < -20


@pytest.mark.parametrize("offset", [0.01, -0.3, 128])
@pytest.mark.parametrize("length", [40, 5001, len(NOISY)])
def test_a_dc_offset_passes_through_and_changes_nothing_else(offset, length):
    x, noise = NOISY[:length], (NOISY - CLEAN)[-2000:]
    assert snr(vs.denoise(x + offset, 8000) - offset, vs.denoise(x, 8000)) > 60
    shifted = vs.denoise(x + offset, 8000, noise=noise + offset)
    assert snr(shifted - offset, vs.denoise(x, 8000, noise=noise)) > 60


@pytest.mark.parametrize("pitch", [110, 140, 200, 260])
def test_a_dull_vowel_at_the_very_start_is_not_taken_for_noise(pitch):
    phase = 2 * np.pi * pitch * np.arange(1600) / 8000
    x = np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.2 * hiss(1600)
    assert snr(vs.denoise(x, 8000), x) > 20


def test_the_full_band_is_kept():
    high = butter(8, [15000, 20000], "bandpass", fs=48000, output="sos")
    bursts = sosfiltfilt(high, hiss(96000, 1)) * (np.arange(96000) % 24000 > 18000)
    y = vs.denoise(bursts + 0.02 * hiss(96000), 48000)
    assert snr(y, bursts) > snr(bursts + 0.02 * hiss(96000), bursts) + 5


def test_a_sample_of_the_noise_helps_where_speech_starts_at_once():
    clean = vowel(*VOWELS["woman /o/"], rate=8000)
    noise = lfilter([0.01], [1, -0.5], hiss(len(clean) + 4000))
    x = clean + noise[4000:]
    assert snr(vs.denoise(x, 8000, noise=noise[:4000]), clean) > snr(vs.denoise(x, 8000), clean) + 3


def test_a_sample_at_the_wrong_level_is_outgrown():
    for level in (0, 0.01, 10):
        y = vs.denoise(NOISY, 8000, noise=level * (NOISY - CLEAN)[:4000])
        assert snr(y[16000:], CLEAN[16000:]) > snr(NOISY[16000:], CLEAN[16000:]) + 5


def test_silence_stays_silence():
    assert not vs.denoise(np.zeros(20000), 16000).any()
    y = vs.denoise(np.pad(NOISY, 8000), 8000)
    assert not y[:7700].any()
    assert not y[-7700:].any()


@pytest.mark.parametrize("length", [0, 1, 2, 63, 64, 65, 255, 700])
def test_very_short_clips_work(length):
    x = spoken("left")[1000 : 1000 + length]
    y = vs.denoise(x, 8000)
    assert y.shape == x.shape
    assert np.sum((y - x) ** 2) <= 0.1 * np.sum(x**2)


def test_each_channel_is_denoised_on_its_own():
    channels = [NOISY, np.zeros_like(NOISY), with_noise(CLEAN[::-1], 10)]
    samples = [hiss(900, seed) for seed in range(3)]
    expected = np.column_stack([vs.denoise(x, 8000, noise=z) for x, z in zip(channels, samples, strict=True)])
    assert np.array_equal(vs.denoise(np.array(channels).T, 8000, noise=np.column_stack(samples)), expected)
    assert np.array_equal(vs.denoise(np.array(channels).T, 8000, noise=samples[0])[:, 0], expected[:, 0])
    assert vs.denoise(NOISY[:, None], 8000).shape == (len(NOISY), 1)


def test_pcm_is_scaled_and_inputs_are_left_alone():
    pcm = np.asfortranarray(np.column_stack([NOISY, -NOISY]) * 9000).astype(np.int16)
    before = pcm.copy()
    assert np.array_equal(vs.denoise(pcm, 8000), vs.denoise(pcm / 32768, 8000))
    assert np.array_equal(pcm, before)


@given(st.lists(st.integers(0, 3000), min_size=1, max_size=6).filter(any), st.sampled_from([8000, 22050]))
def test_any_chunks_give_the_same_samples_within_the_latency(sizes, rate):
    x = np.column_stack([NOISY[:7001], NOISY[5000:12001]])
    denoiser, parts, pushed = vs.Denoiser(rate, channels=2), [], 0
    turns = itertools.cycle([*sizes, 97])
    while pushed < len(x):
        size = next(turns)
        parts.append(denoiser.push(x[pushed : pushed + size]))
        pushed = min(pushed + size, len(x))
        assert pushed - sum(map(len, parts)) <= round(denoiser.latency * rate)
    assert np.array_equal(np.concatenate([*parts, denoiser.flush()]), vs.denoise(x, rate))


def test_the_latency_is_reached_and_is_below_a_tenth_of_a_second():
    denoiser = vs.Denoiser(16000)
    assert len(denoiser.push(np.ones(round(denoiser.latency * 16000)))) == 0
    assert len(denoiser.push([1.0])) > 0
    assert all(0.08 < vs.Denoiser(rate).latency < 0.1 for rate in range(8000, 96001, 997))


def test_a_flushed_denoiser_is_as_new_and_a_pickled_one_keeps_its_sample():
    denoiser = vs.Denoiser(8000, noise=NOISY[:2000])
    denoiser.push(hiss(5000))
    denoiser = pickle.loads(pickle.dumps(denoiser))
    denoiser.flush()
    assert np.array_equal(
        np.append(denoiser.push(NOISY), denoiser.flush()), vs.denoise(NOISY, 8000, noise=NOISY[:2000])
    )


def test_threads_change_nothing_in_a_signal_of_several_blocks():
    x = np.resize(NOISY, 600_000)
    denoiser = vs.Denoiser(8000)
    parts = [denoiser.push(part, threads=1) for part in np.array_split(x, 7)]
    assert np.array_equal(np.concatenate([*parts, denoiser.flush()]), vs.denoise(x, 8000, threads=3))


@pytest.mark.parametrize("threads", [2, 5, 64])
@pytest.mark.parametrize("length", [3100, 6200, len(NOISY)])
def test_threads_change_nothing_however_few_the_pieces(threads, length):
    x = np.column_stack([NOISY, NOISY[::-1]])[:length]
    assert np.array_equal(vs.denoise(x, 8000, threads=threads), vs.denoise(x, 8000, threads=1))


def test_a_bad_chunk_leaves_the_stream_as_it_was():
    denoiser = vs.Denoiser(8000)
    start = denoiser.push(NOISY[:5000])
    with pytest.raises(ValueError, match="chunk has a NaN at sample 2"):
        denoiser.push([0, 0, np.nan])
    with pytest.raises(ValueError, match="set channels="):
        denoiser.push(np.zeros((10, 2)))
    assert np.array_equal(
        np.concatenate([start, denoiser.push(NOISY[5000:]), denoiser.flush()]), vs.denoise(NOISY, 8000)
    )


@pytest.mark.parametrize(
    ("x", "options", "error", "message"),
    [
        (np.zeros((2, 8000)), {}, ValueError, "looks transposed; pass x.T"),
        (np.zeros((1, 100)), {}, ValueError, "looks transposed"),
        (np.zeros((9, 2, 2)), {}, ValueError, "x must have the shape"),
        (np.zeros((9, 0)), {}, ValueError, "x must have the shape"),
        (np.zeros((400, 300)), {}, ValueError, "channels must be from 1 to 256"),
        ([0, np.inf], {}, ValueError, "x has .* at sample 1"),
        ([[0, 0], [0, 0], [0, np.nan]], {}, ValueError, "x has a NaN at sample 2 of channel 1"),
        ("a.wav", {}, TypeError, "not a path"),
        ([0.0], {"sample_rate": 4000}, ValueError, "sample_rate must be from 8000"),
        ([0.0], {"strength": -1}, ValueError, "strength must be from 0 to 10"),
        ([0.0], {"strength": np.nan}, ValueError, "strength must be from 0 to 10"),
        ([0.0], {"strength": "1"}, TypeError, "strength must be a number"),
        ([0.0], {"noise": []}, ValueError, "noise holds no samples"),
        ([0.0], {"noise": np.zeros(100)}, ValueError, "noise must last at least 0.05 s"),
        ([0.0], {"noise": np.full(999, np.nan)}, ValueError, "noise has a NaN"),
        ([0.0], {"noise": np.zeros((999, 2))}, ValueError, "noise must have one channel or as many"),
    ],
)
def test_bad_arguments_are_named(x, options, error, message):
    with pytest.raises(error, match=message):
        vs.denoise(x, **{"sample_rate": 8000, **options})
