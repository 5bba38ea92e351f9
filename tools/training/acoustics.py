"""Made-up rooms and noises. None of the recorded ones that accuracy is measured in is used for training."""

import numpy as np
from scipy.signal import butter, fftconvolve, iirpeak, lfilter, sosfilt

from material import RATE, Sound

_LOW_PASS = butter(2, 1500, fs=RATE, output="sos")


def room(random: np.random.Generator) -> Sound:
    """An impulse response of unit energy: the direct sound, some reflections, and a tail whose highs die sooner."""
    seconds = random.uniform(0.12, 0.9)  # to fall by 60 dB
    time = np.arange(int(seconds * RATE)) / RATE
    noise = random.standard_normal(len(time))
    noise *= random.random(len(time)) < 0.01 + (time / random.uniform(0.01, 0.08)) ** 2
    low = sosfilt(_LOW_PASS, noise)
    tail = low * 1e-3 ** (time / seconds) + (noise - low) * 1e-3 ** (time / seconds / random.uniform(0.5, 1))
    tail[: random.integers(8, 100)] = 0
    tail[0] = np.linalg.norm(tail) * 10 ** (random.uniform(-14, 8) / 20)
    return (tail / np.linalg.norm(tail)).astype(np.float32)


def in_a_room(x: Sound, random: np.random.Generator) -> Sound:
    """Of the same length."""
    return fftconvolve(x, room(random))[: len(x)].astype(np.float32)


def hiss(length: int, random: np.random.Generator) -> Sound:
    """White a third of the time, and else with a tilt and a few broad humps, as fans, taps and traffic have."""
    hertz, coloured = np.fft.rfftfreq(length, 1 / RATE), random.random() > 1 / 3
    octaves = np.log2(hertz + 60)
    decibels = random.uniform(-6, 1) * octaves + np.interp(octaves, np.arange(5, 14), random.normal(0, 5, 9))
    return np.fft.irfft(np.fft.rfft(random.standard_normal(length)) * 10 ** (coloured * decibels / 20), length).astype(
        np.float32
    )


def machine(length: int, random: np.random.Generator) -> Sound:
    """Rumble that swells and falls, with the nearly steady partials of a motor in it."""
    time, knots = np.arange(length) / RATE, np.arange(length * 3 / RATE + 1) / 3

    def wandering(size: float) -> np.ndarray:
        return np.exp(np.interp(time, knots, size * random.standard_normal(len(knots))))

    x = sosfilt(butter(2, 2 ** random.uniform(7.5, 12.5), fs=RATE, output="sos"), hiss(length, random))
    for _ in range(random.integers(5)):  # a resonance makes of noise something like a wavering tone
        ringing = lfilter(
            *iirpeak(2 ** random.uniform(5.5, 9.6), random.uniform(2, 25), RATE), random.standard_normal(length)
        )
        x += ringing * wandering(0.3) * x.std() * 10 ** random.uniform(-0.7, 0.3) / ringing.std()
    x *= wandering(random.uniform(0, 0.3)) / x.std()
    for _ in range(random.integers(3)):
        phase = 2 * np.pi * np.cumsum(2 ** random.uniform(5, 9) * wandering(random.uniform(0, 0.01))) / RATE
        whine = sum(random.lognormal() * np.sin(k * phase) / k for k in range(1, random.integers(2, 8)))
        x += whine * wandering(0.2) * 10 ** random.uniform(-0.9, 0.1) / whine.std()
    return x.astype(np.float32)


def tune(length: int, random: np.random.Generator) -> Sound:
    """Struck, plucked and held notes, some with vibrato, over bursts of noise for drums."""
    x, beat = np.zeros(length + 2 * RATE), int(random.uniform(0.1, 0.5) * RATE)
    for _ in range(random.integers(1, 4)):
        lowest, decay, vibrato = 2 ** random.uniform(6, 10), 10 ** random.uniform(-1, 0.5), random.choice([0, 0, 0.02])
        partials = np.arange(1, 13) ** random.choice([1, 1, 1.3])
        strengths = random.lognormal(0, 1, 12) / partials ** random.uniform(0.5, 2.5)
        for start in range(0, length, beat * random.integers(1, 4)):
            time = np.arange(min(beat * random.integers(1, 5), 2 * RATE)) / RATE
            hertz = lowest * 2 ** (random.integers(15) / 12)
            phase = 2 * np.pi * hertz * (time + vibrato * np.sin(35 * time) / 35)
            heard = hertz * partials < RATE / 2
            note = strengths[heard] @ np.sin(np.outer(partials[heard], phase)) / np.linalg.norm(strengths)
            x[start : start + len(time)] += note * np.exp(-time / decay) * np.minimum(1, 60 * time[::-1])
    for start in range(0, length * (random.random() < 0.4), beat):
        x[start : start + 1600] += random.random() * random.standard_normal(1600) * np.exp(-np.arange(1600) / 300)
    return in_a_room(x[:length].astype(np.float32), random)


def clatter(length: int, random: np.random.Generator) -> Sound:
    """Clicks, knocks and things that ring."""
    x, time = 0.003 * random.standard_normal(length + 4000), np.arange(4000) / RATE
    for start in random.integers(length, size=int(random.uniform(0.5, 8) * length / RATE)):
        ring = np.sin(2 * np.pi * np.outer(2 ** random.uniform(7, 12.9, 4), time)).sum(axis=0)
        burst = random.standard_normal(4000) * np.exp(-time / 10 ** random.uniform(-3, -1.7))
        x[start : start + 4000] += random.lognormal() * (
            burst + random.random() * ring * np.exp(-time / 10 ** random.uniform(-2.3, -1.2))
        )
    return in_a_room(x[:length].astype(np.float32), random)
