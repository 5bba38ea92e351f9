"""Seeded test signals."""

import functools
from math import gcd

import numpy as np
import soundfile
from scipy.signal import firwin, lfilter, resample_poly

from voxspan.demo import WORDS


def gliding_resonances(length, seed=0):
    """Two gliding tones with a slow envelope over coloured noise: long trajectories, and no repeated singular value."""
    random = np.random.default_rng(seed)
    time = np.linspace(0, 1, length)
    x = lfilter([0.05], [1, -0.7], random.standard_normal(length))
    for amplitude in (1.0, 0.4):
        frequency = random.uniform(0.2, 2.5) + random.uniform(-0.2, 0.2) * time
        x += amplitude * np.sin(np.cumsum(frequency)) * (1.2 + np.sin(random.uniform(3, 9) * time))
    return x


WORD_NAMES = sorted(path.name for path in (WORDS / "examples").iterdir())


@functools.cache
def low_pass(factor):
    """What `resample_poly` would design anew for each call."""
    return firwin(20 * factor + 1, 1 / factor, window=("kaiser", 5.0))


@functools.cache
def spoken(word, style=None, voice="us", rate=8000):
    """A bundled synthetic word: its example, or its "slow" or "fast" take. SciPy changes the rate."""
    path = WORDS / (f"takes/{word}/{voice}-{style}.flac" if style else f"examples/{word}/{voice}.flac")
    x, native = soundfile.read(path)
    x = x if rate == native else resample_poly(x, rate, native, window=low_pass(max(rate, native) // gcd(rate, native)))
    x.flags.writeable = False
    return x


def with_noise(x, snr, seed=0, pad=0, pole=0.0):
    """`x` between two pauses of `pad` samples, under noise that is `snr` dB below it; a pole colours the noise."""
    noise = lfilter([1], [1, -pole], np.random.default_rng(seed).standard_normal(len(x) + 2 * pad))
    return np.pad(x, pad) + noise * (x.std() / noise.std() * 10 ** (-snr / 20))
