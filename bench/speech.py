"""Speech to time on: recordings from a data folder or, without one, stand-ins made of the demo's words."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

import voxspan as vs
from voxspan.demo import WORDS


@dataclass(frozen=True)
class Task:
    """One speaker's examples, labelled by position, and other takes to recognise."""

    rate: int
    examples: list[np.ndarray]
    queries: list[np.ndarray]


def sentences(data: Path | None, seconds: int, rate: int = 16000) -> np.ndarray:
    """Running speech."""
    paths = sorted((data / "sentences").iterdir() if data else WORDS.glob("*/*/*.flac"))
    return np.resize(np.concatenate([vs.load(path, rate)[0] for path in paths]), seconds * rate)


def digits(data: Path | None) -> list[Task]:
    """Ten trimmed words at 8 kHz, for each speaker."""
    if not data:
        return [_synthetic(8000, 10, seconds=None)]
    speakers = sorted({path.stem.split("_")[1] for path in (data / "digits").glob("*.wav")})
    return [
        _recorded(8000, [[data / "digits" / f"{digit}_{name}_{take}.wav" for take in range(3)] for digit in range(10)])
        for name in speakers
    ]


def commands(data: Path | None) -> list[Task]:
    """Twenty words in two-second recordings at 16 kHz, for each speaker."""
    if not data:
        return [_synthetic(16000, 20, seconds=2)]
    return [
        _recorded(16000, [sorted(word.iterdir())[:2] for word in sorted(speaker.iterdir())])
        for speaker in sorted((data / "commands").iterdir())
    ]


def _recorded(rate: int, words: list[list[Path]]) -> Task:
    takes = [[vs.load(path, rate)[0] for path in paths] for paths in words]
    return Task(rate, [first for first, *_ in takes], [x for _, *rest in takes for x in rest])


def _synthetic(rate: int, count: int, seconds: int | None) -> Task:
    random = np.random.default_rng(0)
    takes = [vs.load(path, rate)[0] for path in sorted(WORDS.glob("*/*/*.flac"))]
    if seconds:
        takes = [np.pad(x, (seconds * rate - len(x)) // 2) for x in takes]
    takes = [x + 2e-4 * random.standard_normal(len(x)) for x in takes]
    return Task(rate, takes[:count], takes[count:])
