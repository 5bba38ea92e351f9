"""Speech to time on: recordings from a data folder or, without one, stand-ins made of the demo's words."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

import voxspan as vs
from voxspan.demo import WORDS

Takes = list[list[np.ndarray]]  # of each word

TUNED_SPEAKERS = [f"speaker{k}" for k in range(1, 13)]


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


def digit_takes(data: Path, count: int) -> list[Takes]:
    """The first takes of each digit, for each speaker: trimmed, at 8 kHz."""
    folder = data / "digits"
    return [
        [[vs.load(folder / f"{digit}_{name}_{take}.wav", 8000)[0] for take in range(count)] for digit in range(10)]
        for name in sorted({path.stem.split("_")[1] for path in folder.glob("*.wav")})
    ]


def command_takes(data: Path, count: int, tuned: bool = False) -> list[Takes]:
    """The first takes of twenty words, for each speaker: two seconds each, at 16 kHz.

    The speakers are those that nothing was tuned on or, with `tuned`, the others.
    """
    return [
        [[vs.load(path, 16000)[0] for path in sorted(word.iterdir())[:count]] for word in sorted(speaker.iterdir())]
        for speaker in sorted((data / "commands").iterdir())
        if (speaker.name in TUNED_SPEAKERS) == tuned
    ]


def split(words: Takes, rate: int, example: int = 0) -> Task:
    """One take of each word as its example, and the rest as queries."""
    queries = [x for takes in words for k, x in enumerate(takes) if k != example]
    return Task(rate, [takes[example] for takes in words], queries)


def digits(data: Path | None) -> list[Task]:
    """Ten trimmed words a speaker."""
    return [split(words, 8000) for words in digit_takes(data, 3)] if data else [_synthetic(8000, 10, seconds=None)]


def commands(data: Path | None) -> list[Task]:
    """Twenty untrimmed words a speaker."""
    return [split(words, 16000) for words in command_takes(data, 2)] if data else [_synthetic(16000, 20, seconds=2)]


def spoken_vocabulary(data: Path | None) -> list[list[np.ndarray]]:
    """Four untrimmed takes of each of twenty words, at 16 kHz."""
    if data:
        return command_takes(data, 4)[0]
    takes = _synthetic(16000, 0, seconds=2).queries
    return [[takes[(4 * word + k) % len(takes)] for k in range(4)] for word in range(20)]


def _synthetic(rate: int, count: int, seconds: int | None) -> Task:
    random = np.random.default_rng(0)
    takes = [vs.load(path, rate)[0] for path in sorted(WORDS.glob("*/*/*.flac"))]
    if seconds:
        takes = [np.pad(x, (seconds * rate - len(x)) // 2) for x in takes]
    takes = [x + 2e-4 * random.standard_normal(len(x)) for x in takes]
    return Task(rate, takes[:count], takes[count:])
