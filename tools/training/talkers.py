"""Made-up running speech whose pitch and formants are known exactly: glides, rhotics, nasals, creak and whisper."""

from dataclasses import dataclass

import numba
import numpy as np
import soxr
from scipy.ndimage import gaussian_filter1d

from material import RATE, Sound

HIGH_RATE, CONTROL_RATE, RESONANCES = 32000, 200, 14


@dataclass
class Tracks:
    """A signal, and what it holds every 10 ms from time 0. NaN is unknown, and a pitch of 0 is unvoiced."""

    x: Sound
    pitch: np.ndarray
    formants: np.ndarray


def _target(random: np.random.Generator) -> list[float]:
    """F1 to F4 of a man's vowel or approximant."""
    f1, front = np.exp(random.uniform(np.log(250), np.log(880))), random.beta(0.9, 0.9)
    lowest, highest = max(f1 + 200, 620), 2750 - 1.25 * f1
    f2 = lowest + front * (highest - lowest)
    f3 = max(random.normal(2480, 200), f2 + random.uniform(220, 800))
    if random.random() < 0.16:  # r-coloured
        f1, f2 = random.uniform(330, 640), random.uniform(950, 1600)
        f3 = f2 + random.uniform(180, 620)
    return [f1, f2, f3, max(random.normal(3400, 220), f3 + 350)]


def _contour(random: np.random.Generator, length: int, steps: float) -> np.ndarray:
    """Noise of unit deviation that changes over so many steps."""
    return gaussian_filter1d(random.standard_normal(length), steps, mode="wrap") * np.sqrt(3.5 * steps)


@numba.njit(fastmath=True)
def _source(pitch, quotient, jitter, shimmer, doubling, seed):  # noqa: ANN001, ANN202
    """The derivative of the glottal flow, a pulse at a time, and how open the glottis is."""
    np.random.seed(seed)  # noqa: NPY002
    step = HIGH_RATE // CONTROL_RATE
    x, opening = np.zeros(len(pitch) * step), np.zeros(len(pitch) * step)
    start, odd = 0.0, 1.0
    while start < len(x):
        k, odd = int(start) // step, -odd
        period = HIGH_RATE / pitch[k] * np.exp(jitter[k] * np.random.randn())  # noqa: NPY002
        size = np.exp(shimmer[k] * np.random.randn()) * (1 + doubling[k] * odd)  # noqa: NPY002
        open_for = quotient[k] * period
        for i in range(int(start) + 1, min(int(start + open_for) + 2, len(x))):
            now, before = min((i - start) / open_for, 1.0), max((i - 1 - start) / open_for, 0.0)
            x[i] += size * open_for * (now * now * (1 - now) - before * before * (1 - before))
            opening[i] = 6 * now * now * (1 - now)
        start += period
    return x, opening


@numba.njit(fastmath=True)
def _filtered(x, poles, zeros):  # noqa: ANN001, ANN202
    """Through a cascade whose poles (steps, count) and one pair of zeros (steps,) change smoothly."""
    step, count = HIGH_RATE // CONTROL_RATE, poles.shape[1]
    y, last, before, inputs = np.empty_like(x), np.zeros(count), np.zeros(count), np.zeros(2)
    for first in range(0, len(x), 16):
        k, share = first // step, first % step / step
        after = min(k + 1, len(poles) - 1)
        z, zero = poles[k] + share * (poles[after] - poles[k]), zeros[k] + share * (zeros[after] - zeros[k])
        a, b = 2 * z.real, -(z.real**2 + z.imag**2)
        c, d = 2 * zero.real, -(zero.real**2 + zero.imag**2)
        for i in range(first, first + 16):
            value = (x[i] - c * inputs[0] - d * inputs[1]) / (1 - c - d)
            inputs[1], inputs[0] = inputs[0], x[i]
            for n in range(count):
                value = (1 - a[n] - b[n]) * value + a[n] * last[n] + b[n] * before[n]
                before[n], last[n] = last[n], value
            y[i] = value
    return y


def _segments(random: np.random.Generator, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Each step's kind of sound, and its formants."""
    pace, kinds, targets = random.choice([1, 1, 1, 1.6, 5]), [], []
    while len(kinds) < length:
        kind = random.choice(["vowel", "nasal", "fricative", "closure", "pause"], p=[0.64, 0.09, 0.11, 0.11, 0.05])
        steps = int(pace * random.uniform(9, 36 if kind in ("vowel", "pause") else 20))
        kinds += steps * [kind]
        targets += steps * [_target(random)]
    return np.array(kinds[:length]), gaussian_filter1d(
        np.array(targets[:length]), random.uniform(2.5, 7), axis=0, mode="nearest"
    )


def _pitch(random: np.random.Generator, usual: float, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The pitch, and how creaky it is from 0 to 1."""
    movement = random.choice([0, 0.02, 0.08, 0.12, 0.2]) * _contour(random, length, random.uniform(8, 50))
    vibrato = (random.random() < 0.1) * random.uniform(0, 0.06) * np.sin(np.arange(length) * random.uniform(0.14, 0.22))
    creak = np.clip(2 * (_contour(random, length, 30) - random.choice([9, 9, 1, 0])), 0, 1) * (usual < 260)
    return np.exp((1 - creak) * (np.log(usual) + movement + vibrato) + creak * np.log(random.uniform(40, 75))).clip(
        38, 1050
    ), creak


def say(random: np.random.Generator, seconds: int, usual_pitch: float | None = None) -> Tracks:
    """By a man, a woman or a child, or at this pitch."""
    length, step = seconds * CONTROL_RATE, HIGH_RATE // CONTROL_RATE
    size, typical = [(1.0, 110), (1.17, 205), (1.33, 255)][random.choice(3, p=[0.42, 0.38, 0.2])]
    size *= random.lognormal(0, 0.055)
    pitch, creak = _pitch(random, usual_pitch or typical * random.lognormal(0, 0.23), length)
    kinds, targets = _segments(random, length)

    def during(*some: str) -> np.ndarray:
        return gaussian_filter1d(np.isin(kinds, some).astype(float), 1.5, mode="nearest")

    higher = targets[:, 3:].mean() + np.cumsum(random.normal(1000, 90, RESONANCES - 4))
    hertz = size * np.column_stack([targets, np.maximum(higher, targets[:, 3:] + 350)])
    hertz = hertz[:, hertz.max(axis=0) < 0.49 * HIGH_RATE]
    widths = (random.uniform(30, 80) + random.uniform(0.015, 0.05) * hertz) * np.exp(
        0.25 * np.column_stack([_contour(random, length, 25) for _ in hertz.T])
    )
    # A pole and a zero that cancel, until the nose opens.
    nasal = np.maximum(gaussian_filter1d(during("nasal"), 6), random.choice([0, 0, 0.3]))
    extra = np.full(
        length, size * random.choice([random.uniform(220, 320), random.uniform(800, 1300), random.uniform(1900, 2600)])
    )
    poles = np.exp(
        np.pi * (2j * np.column_stack([hertz, extra]) - np.column_stack([widths, 100 + extra / 10])) / HIGH_RATE
    )
    zeros = np.exp(np.pi * (2j * (extra + nasal * random.uniform(50, 250)) - 100 - extra / 10) / HIGH_RATE)

    quotient = (1 - creak) * np.clip(
        random.uniform(0.4, 0.85) + 0.06 * _contour(random, length, 20), 0.25, 0.95
    ) + creak * 0.2
    rough = random.choice([0, 1, 1, 3])
    flow, opening = _source(
        pitch,
        quotient,
        0.003 * rough + creak * random.uniform(0, 0.07),
        0.02 * rough + 0.15 * creak,
        creak * random.uniform(0, 0.2),
        random.integers(2**31),
    )
    whisper, voiced = random.random() < 0.04, during("vowel", "nasal")
    breath = flow.std() * 10 ** random.uniform(-2.6, -0.9) * random.standard_normal(len(flow)) * (0.3 + opening)
    loudness = np.exp(0.4 * _contour(random, length, 20)) * (1 - 0.6 * during("nasal")) * (1 - 0.6 * creak)

    def smooth(values: np.ndarray) -> np.ndarray:
        return np.interp(np.arange(len(flow)) / step, np.arange(length), values)

    x = _filtered(
        (random.standard_normal(len(flow)) if whisper else flow + breath) * smooth(voiced * loudness), poles, zeros
    )
    hiss = np.diff(random.standard_normal(len(x) + 1)) * smooth(during("fricative"))
    x = soxr.resample(x + hiss * x.std() * 10 ** random.uniform(-1.5, -0.3), HIGH_RATE, RATE)
    known = np.where(voiced > 0.7, 0 if whisper else pitch, np.where(gaussian_filter1d(voiced, 1.5) < 0.15, 0, np.nan))
    return Tracks(
        (x / (abs(x).max() + 1e-30)).astype(np.float32),
        known[::2],
        np.where((during("vowel") > 0.7)[:, None], hertz[:, :3], np.nan)[::2],
    )
