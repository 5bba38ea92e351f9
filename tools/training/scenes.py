"""People saying words, and places to say them in, for fitting what follows the network.

Speakers 13 to 16 of the commands, two of the digits' speakers, the wake phrases, the talk, and every recorded noise
and room are left out, so that accuracy can be measured on them.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.signal import lfilter, oaconvolve

import acoustics
import material
import voxspan as vs
from material import RATE, Sound

Speaker = list[list[Sound]]  # the takes of each word

COMMAND_SPEAKERS = range(1, 13)
DIGIT_SPEAKERS = ("george", "jackson", "lucas", "nicolas")
PLACES = ("quiet", "hiss", "sounds", "babble", "music", "talker", "room")


def commands(data: Path) -> list[Speaker]:
    """Two seconds a take."""
    folders = [data / "commands" / f"speaker{number}" for number in COMMAND_SPEAKERS]
    return [
        [[_read(path) for path in sorted(word.iterdir())] for word in sorted(folder.iterdir())] for folder in folders
    ]


def digits(data: Path) -> list[Speaker]:
    """Trimmed, and with nothing above 4 kHz."""
    return [
        [[_read(path) for path in sorted((data / "digits").glob(f"{digit}_{name}_*"))] for digit in range(10)]
        for name in DIGIT_SPEAKERS
    ]


def loud_part(x: Sound) -> slice:
    """The samples around the peak that come within 26 dB of it, with no pause of a quarter of a second."""
    power = np.diff(x[: len(x) // 160 * 160], prepend=x[0]).reshape(-1, 160).var(axis=1)
    loud = np.flatnonzero(power > max(power.max() / 400, min(4 * np.quantile(power, 0.2), power.max() / 100)))
    run = max(np.split(loud, np.flatnonzero(np.diff(loud) > 25) + 1), key=lambda frames: np.sqrt(power[frames]).sum())
    return slice(160 * max(run[0] - 2, 0), 160 * (run[-1] + 4))


def narrowed(x: Sound) -> Sound:
    """As if it had been recorded at 8 kHz."""
    return vs.resample(vs.resample(x, RATE, RATE // 2), RATE // 2, RATE)[: len(x)].astype(np.float32)


class Places:
    """Puts speech in noises and rooms."""

    def __init__(self, data: Path, share: Path, random: np.random.Generator) -> None:
        self._random = random
        self.talk = [
            material.read(path)
            for kind in ("read", "learners")
            for path in sorted((data / "training" / kind).iterdir())
        ]
        self._sources = defaultdict(
            list, sounds=material.everyday_sounds(data), music=material.music(share), talker=self.talk
        )
        for _ in range(30):
            voices = [self._stretch("talker", 20 * RATE) for _ in range(random.integers(5, 25))]
            self._sources["babble"].append(acoustics.in_a_room(np.sum(voices, axis=0), random))
            self._sources["sounds"].append(acoustics.clatter(20 * RATE, random))
            self._sources["hiss"] += [acoustics.hiss(20 * RATE, random) for _ in range(3)]

    def apply(self, x: Sound, place: str, power: float, decibels: tuple[float, float]) -> Sound:
        """With a ratio in this range between `power`, which is the speech's, and the noise."""
        if place == "room":
            x, place, decibels = oaconvolve(x, acoustics.room(self._random))[: len(x)], "hiss", (20, 60)
        elif place == "quiet":
            place, decibels = "hiss", (30, 70)
        ratio = 10 ** (self._random.uniform(*decibels) / 10)
        return x + self._stretch(place, len(x)) * np.float32(np.sqrt(power / ratio))

    def microphone(self, x: Sound) -> Sound:
        """A telephone's band, or a tilt and a resonance."""
        if self._random.random() < 0.5:
            return narrowed(x)
        return lfilter([1, self._random.uniform(-0.8, 0.5)], [1, self._random.uniform(-0.6, 0.6), 0.3], x).astype(
            np.float32
        )

    def _stretch(self, kind: str, length: int) -> Sound:
        """Of unit power."""
        source = self._sources[kind][self._random.integers(len(self._sources[kind]))]
        return np.resize(np.roll(source, -self._random.integers(len(source))), length) / source.std()


def _read(path: Path) -> Sound:
    x = material.read(path)
    return x / x[loud_part(x)].std()
