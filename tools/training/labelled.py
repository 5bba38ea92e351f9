"""Real speech with Praat's pitch and formants, where Praat agrees with itself, and ways to spoil any labelled speech.

The readers of `running-speech`, the vowels, the pitch sentences and the recorded noises and rooms are left out.
"""

import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import parselmouth
import soxr
from scipy.ndimage import maximum_filter1d
from scipy.signal import butter, lfilter, oaconvolve, sosfilt

import acoustics
import material
from material import RATE, Sound
from talkers import Tracks

HOP = RATE // 100


def _pitch(sound: parselmouth.Sound, times: np.ndarray) -> np.ndarray:
    """Two methods, in a range that suits the speaker. Where they differ it is unknown; the second's times lag."""
    first = sound.to_pitch_ac(0.02, 60, pitch_ceiling=700).selected_array["frequency"]
    low, high = np.quantile(first[first > 0], [0.25, 0.75]) if (first > 0).any() else (100, 200)
    limits = {"time_step": 0.01, "pitch_floor": max(0.65 * low, 50), "pitch_ceiling": 1.9 * high}
    found = []
    for track in (sound.to_pitch_ac(**limits), sound.to_pitch_cc(**limits)):
        hertz = track.selected_array["frequency"]
        between = np.interp(times, track.xs(), np.where(hertz > 0, hertz, np.nan))
        found.append(
            np.where(
                np.isnan(between),
                hertz[np.rint((times - track.x1) / 0.01).astype(int).clip(0, len(hertz) - 1)],
                between,
            )
        )
    return np.where(abs(found[0] - found[1]) <= 0.08 * found[0], found[0], np.nan)


def _formants(sound: parselmouth.Sound, times: np.ndarray, pitch: np.ndarray) -> np.ndarray:
    """In the loud voiced frames where the ceiling for this pitch and another give the same three sharp formants."""
    usual = np.median(pitch[pitch > 0]) if (pitch > 0).any() else 100
    ceiling = 4900 if usual < 155 else 5600 if usual < 250 else 6300

    def measured(top: float) -> np.ndarray:
        track = parselmouth.praat.call(
            sound.to_formant_burg(0.01, maximum_formant=top), "Down to Table", "no", "yes", 6, "no", 3, "no", 3, "yes"
        )
        columns = np.nan_to_num(parselmouth.praat.call(track, "Down to Matrix").values.T, nan=1e4)
        return np.column_stack([np.interp(times, columns[0], column) for column in columns[1:7]]).reshape(-1, 3, 2)

    low, middle, high = (measured(ceiling * factor) for factor in (0.91, 1, 1.1))
    agrees = [(abs(other[..., 0] / middle[..., 0] - 1) < 0.07).all(axis=1) for other in (low, high)]
    x = np.pad(np.diff(sound.values[0], prepend=0), (HOP, 2 * HOP))
    power = np.lib.stride_tricks.sliding_window_view(x, 2 * HOP)[::HOP][: len(times)].var(axis=1)
    sharp = (middle[..., 1] < [400, 550, 700]).all(axis=1) & (middle[:, 0, 0] > 230) & (middle[:, 2, 0] < 0.8 * ceiling)
    good = (pitch > 0) & (power > 0.02 * maximum_filter1d(power, 61)) & sharp & (agrees[0] | agrees[1])
    return np.where(good[:, None], middle[..., 0], np.nan)


def real_speech(data: Path, work: Path) -> list[Tracks]:
    """A recording for each voice, and some dozens for each voice of the prompts. They are kept in `work`."""
    if (kept := work / "labelled.pickle").exists():
        return pickle.loads(kept.read_bytes())
    measured_on = {line.partition(",")[0] for line in (data / "running-speech" / "labels.csv").read_text().splitlines()}
    paths = [path for kind in ("read", "learners") for path in sorted((data / "training" / kind).iterdir())]
    paths = [path for path in paths if path.relative_to(data).as_posix() not in measured_on]
    for folder in sorted((material.unpack_packages(work / "packages") / "asterisk" / "sounds").iterdir()):
        paths += [path for path in sorted(folder.glob("*.g722")) if 40_000 < path.stat().st_size < 200_000][:25]
    found = []
    for x in (material.read(path)[: 15 * RATE] for path in paths):
        sound, times = parselmouth.Sound(x, RATE), np.arange(len(x) // HOP) / 100
        found.append(Tracks(x, pitch := _pitch(sound, times), _formants(sound, times, pitch)))
    kept.write_bytes(pickle.dumps(found))
    return found


def excerpt(tracks: Tracks, length: int, speed: float, random: np.random.Generator) -> Tracks:
    """So many samples from anywhere, played faster or slower. It starts again if it is too short."""
    count = int(length * speed) // HOP + 3
    frames = (random.integers(max(len(tracks.pitch) - count, 1)) + np.arange(count)) % len(tracks.pitch)
    x = soxr.resample(tracks.x[: len(tracks.pitch) * HOP].reshape(-1, HOP)[frames].ravel(), RATE * speed, RATE, "MQ")
    places = np.arange(length // HOP) * speed
    pitch, formants = tracks.pitch[frames], tracks.formants[frames]
    return Tracks(x[:length], speed * pitch_at(pitch, places), speed * formants_at(formants, places))


def pitch_at(pitch: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Between frames. Beside an unvoiced or unknown one, the nearer counts."""
    between = np.interp(places, range(len(pitch)), np.where(pitch > 0, pitch, np.nan))
    return np.where(np.isnan(between), pitch[np.rint(places).astype(int).clip(0, len(pitch) - 1)], between)


def formants_at(formants: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Between frames."""
    return np.column_stack([pitch_at(track, places) for track in formants.T])


class Spoiler:
    """Rooms, microphones, narrow bands and noises."""

    def __init__(
        self, data: Path, voices: list[Tracks], random: np.random.Generator, more_noises: Sequence[Sound] = ()
    ) -> None:
        self._random, length = random, 20 * RATE
        self._rooms = [acoustics.room(random) for _ in range(500)]
        babble = [sum(np.resize(voices[k].x, length) for k in random.integers(len(voices), size=20)) for _ in range(20)]
        hisses = [acoustics.hiss(length, random) for _ in range(90)]
        self._noises = [x / x.std() for x in (*hisses, *babble, *material.everyday_sounds(data), *more_noises)]

    def __call__(self, x: Sound, rooms: float, lowest_decibels: float, narrow: float = 0.2) -> Sound:
        """In a room and in a narrow band for these shares of the calls, and in noise of this ratio or a higher one."""
        random = self._random
        if random.random() < rooms:
            x = oaconvolve(x, self._rooms[random.integers(len(self._rooms))])[: len(x)]
        if random.random() < 0.6:
            x = lfilter([1, random.uniform(-0.9, 0.6)], [1, random.uniform(-0.8, 0.4), random.uniform(0, 0.15)], x)
        if random.random() < 0.15:
            x = sosfilt(butter(2, random.uniform(80, 350), "high", fs=RATE, output="sos"), x)
        noise = self._noises[random.integers(len(self._noises))]
        decibels = random.uniform(lowest_decibels, 20) if random.random() < 0.5 else random.uniform(20, 90)
        x = x + np.resize(noise[random.integers(len(noise) // 2) :], len(x)) * (
            (x.std() + 1e-6) * 10 ** (-decibels / 20)
        )
        if random.random() < 0.08:
            hum = 2 * np.pi * random.choice([50, 60]) * np.arange(RATE // 10) / RATE
            buzz = sum(
                random.lognormal() * np.sin(k * hum + random.uniform(0, 7)) / k
                for k in range(1, random.integers(2, 30))
            )
            x = x + np.resize(buzz, len(x)) * x.std() * 10 ** random.uniform(-2.5, -1) / buzz.std()
        if random.random() < narrow:
            rate = random.choice([8000, 8000, 8000, 10000, 11025, random.uniform(4000, 8000)])
            x = np.resize(soxr.resample(soxr.resample(x, RATE, rate), rate, RATE), len(x))
        return x
