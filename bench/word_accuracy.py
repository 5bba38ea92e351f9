"""Word accuracy from one example a word, beside MFCC + DTW and the paper's classifier.

    python bench/word_accuracy.py DATA_FOLDER

Each speaker's takes serve in turn as the examples, and all of that speaker's other takes are the queries.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve, lfilter

import speech
import voxspan as vs
from words import MfccDtw

Noise = Callable[[int, np.random.Generator], np.ndarray]
Spoiler = Callable[[np.ndarray, np.random.Generator], np.ndarray]  # of an example

METHODS = {
    "`Recognizer`": lambda task: vs.Recognizer(task.rate).fit(task.examples, range(len(task.examples))),
    "MFCC + DTW": lambda task: MfccDtw(task, trim=task.rate > 8000),
    "`TrajectoryClassifier`": lambda task: vs.TrajectoryClassifier().fit(task.examples, range(len(task.examples))),
}


def white(length: int, random: np.random.Generator) -> np.ndarray:
    """White noise."""
    return random.standard_normal(length)


def recorded(folder: Path, rate: int) -> Noise:
    """Random stretches of the recordings in a folder."""
    sources = [vs.load(path, rate)[0] for path in sorted(folder.iterdir())]

    def draw(length: int, random: np.random.Generator) -> np.ndarray:
        source = sources[random.integers(len(sources))]
        return np.resize(np.roll(source, random.integers(len(source))), length)

    return draw


def in_a_room(x: np.ndarray, data: Path, rate: int, random: np.random.Generator) -> np.ndarray:
    """As it sounds from across one of the rooms."""
    response = vs.load(random.choice(sorted((data / "rooms").iterdir())), rate)[0]
    return fftconvolve(x, response / np.linalg.norm(response))[: len(x)]


def mix(x: np.ndarray, noise: Noise | None, snr: float, random: np.random.Generator) -> np.ndarray:
    """Add noise that is `snr` dB below the whole of `x`."""
    if noise is None:
        return x
    n = noise(len(x), random)
    return x + n * (x.std() / n.std() * 10 ** (-snr / 20))


def row(
    speakers: list[speech.Takes],
    rate: int,
    draws: int,
    noise: Noise | None = None,
    snr: float = 0,
    spoil: Spoiler | None = None,
) -> list[float]:
    """Each method's percentage of right answers."""
    random = np.random.default_rng(1)

    right = []
    for words in speakers:
        for draw in range(draws):
            task = speech.split(words, rate, draw)
            if spoil:
                task = replace(task, examples=[spoil(x, random) for x in task.examples])
            queries, truth = (
                [mix(x, noise, snr, random) for x in task.queries],
                np.repeat(range(len(words)), len(words[0]) - 1),
            )
            right.append([np.mean(make(task).predict(queries) == truth) for make in METHODS.values()])
    return list(100 * np.mean(right, axis=0))


def main(data: Path) -> None:
    """Print a Markdown table."""
    digits, commands = speech.digit_takes(data, 10), speech.command_takes(data, 6)
    conditions = {
        "Digits, clean": (digits, 8000, 3),
        **{f"Digits, white noise {snr} dB": (digits, 8000, 3, white, snr) for snr in (16, 8, 0)},
        "Commands, clean, the speakers of the tuning": (speech.command_takes(data, 6, tuned=True), 16000, 2),
        "Commands, clean": (commands, 16000, 2),
        **{
            f"Commands, {kind} noise 0 dB": (commands, 16000, 2, recorded(data / "noise" / kind, 16000))
            for kind in ("steady", "babble", "clatter")
        },
    }
    noisy = recorded(data / "noise" / "steady", 16000)
    conditions["Commands, examples in steady noise 5 dB"] = (
        commands,
        16000,
        2,
        None,
        0,
        lambda x, random: mix(x, noisy, 5, random),
    )
    conditions["Commands, examples from another microphone"] = (
        commands,
        16000,
        2,
        None,
        0,
        lambda x, _: lfilter([1, -0.8], [1, -0.9, 0.4], x),
    )
    print(f"| % right | {' | '.join(METHODS)} |\n|---|{'--:|' * len(METHODS)}")
    for name, condition in conditions.items():
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in row(*condition))} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
