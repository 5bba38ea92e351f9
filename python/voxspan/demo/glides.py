"""Synthetic vowels whose formants are known, and a trial of the tracker on them."""

from dataclasses import dataclass

import numpy as np

from .._base.checks import Floats
from ..phonetics.formants import FormantTrack, formants

RATE = 16000
SECONDS = 1.2
# The pitch in Hz, and how much higher the formants are than a man's.
VOICES = {"man": (110.0, 1.0), "woman": (205.0, 1.16), "child": (260.0, 1.32)}

# F1 to F3 of a man's [i], [ɛ], [ɑ], [o] and [u].
_TARGETS = np.array([[310, 2200, 2950], [560, 1800, 2550], [740, 1200, 2500], [480, 900, 2450], [350, 950, 2300]])


@dataclass(frozen=True, eq=False)
class Glide:
    """One voice's glide through the vowels, its track, and the true F1 to F3 at the track's times."""

    voice: str
    samples: Floats
    track: FormantTrack
    truth: Floats

    @property
    def median_error(self) -> float:
        """In percent of the true frequency. A frame without a value counts as wholly wrong."""
        return float(100 * np.median(np.abs(np.nan_to_num(self.track.frequencies) / self.truth - 1)))


def track_glides() -> list[Glide]:
    """Track each voice, with the same settings for all."""
    glides = []
    for voice, (pitch, scale) in VOICES.items():
        x = _synthesise(pitch, scale)
        track = formants(x, RATE)
        glides.append(Glide(voice, x, track, _resonances(track.times, scale)[:, :3]))
    return glides


def _resonances(times: Floats, scale: float) -> Floats:
    """Three formants that move, then those of a uniform tube up to the Nyquist frequency."""
    moving = [np.interp(times, np.linspace(0.1, SECONDS - 0.1, len(_TARGETS)), target) for target in _TARGETS.T]
    fixed = [np.full(len(times), hertz) for hertz in np.arange(3500, RATE / 2 / scale, 1000)]
    resonances: Floats = scale * np.column_stack([*moving, *fixed])
    return resonances


def _synthesise(pitch: float, scale: float) -> Floats:
    """Harmonics of a falling pitch at -6 dB an octave, each weighted by the vocal tract's response at its frequency."""
    times = np.arange(round(SECONDS * RATE)) / RATE
    phase = 2 * np.pi * pitch * (1.1 * times - 0.1 * times**2 / SECONDS)
    coarse = times[::40]
    harmonics = np.arange(1, int(RATE / 2 / (1.1 * pitch)) + 1)
    delay = np.exp(-2j * np.pi * np.outer(pitch * (1.1 - 0.2 * coarse / SECONDS), harmonics) / RATE)
    response = np.ones_like(delay) / harmonics
    for hertz in _resonances(coarse, scale).T:
        pole = np.exp(np.pi * (2j * hertz - (50 + 0.03 * hertz)) / RATE)[:, None]
        response *= np.abs(1 - pole) ** 2 / ((1 - pole * delay) * (1 - pole.conj() * delay))
    x: Floats = np.zeros(len(times))
    for k, gain in zip(harmonics, response.T, strict=True):
        x += (np.interp(times, coarse, gain) * np.exp(1j * k * phase)).real
    x *= 0.5 / np.abs(x).max()
    return x + 2e-4 * np.random.default_rng(0).standard_normal(len(x))
