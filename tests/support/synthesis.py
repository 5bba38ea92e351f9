"""Synthetic vowels whose formants are known exactly."""

import numpy as np
from scipy.signal import lfilter, resample_poly

# Pitch, and F1 to F4.
VOWELS = {
    "man /i/": (110, [290, 2250, 2950, 3600]),
    "man /a/": (120, [730, 1150, 2450, 3450]),
    "man /u/": (95, [330, 800, 2300, 3300]),
    "man /y/": (105, [280, 1750, 2150, 3250]),
    "man /ɝ/": (115, [480, 1330, 1680, 3300]),
    "woman /e/": (205, [470, 2450, 3050, 4150]),
    "woman /o/": (190, [520, 950, 2850, 3950]),
    "child /æ/": (260, [950, 2250, 3350, 4600]),
    "child /i/": (235, [440, 3100, 3750, 4800]),
}


def vowel(pitch, formants, rate=16000, seconds=0.4, glide_to=None):
    """Pulses with a falling pitch, or noise if there is no pitch, through a cascade of resonators."""
    high_rate, length = 48000, int(seconds * 48000)
    x = 1e-3 * np.random.default_rng(0).standard_normal(length)
    if pitch:
        cycles = np.cumsum(np.linspace(1.08, 0.92, length) * pitch / high_rate)
        x += lfilter([1], [1, -0.97], np.diff(np.floor(cycles), prepend=0))
    spacing = formants[3] / 3.5
    higher = np.arange(formants[3] + spacing, 23000, spacing)
    for start, end in zip([*formants, *higher], [*(glide_to or formants), *higher], strict=True):
        if start == end:
            x = lfilter(*resonator(start, high_rate), x)
            continue
        state, pieces = np.zeros(2), np.array_split(x, 400)
        for piece, frequency in zip(pieces, np.linspace(start, end, 400), strict=True):
            piece[:], state = lfilter(*resonator(frequency, high_rate), piece, zi=state)
    x = resample_poly(x - x.mean(), rate, high_rate)
    return 0.3 * x / np.abs(x).max()


def bandwidth(frequency):
    return 50 + 0.03 * frequency


def resonator(frequency, rate):
    radius = np.exp(-np.pi * bandwidth(frequency) / rate)
    denominator = np.array([1, -2 * radius * np.cos(2 * np.pi * frequency / rate), radius**2])
    return [denominator.sum()], denominator
