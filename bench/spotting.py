"""The spotter beside streaming MFCC with subsequence DTW."""

from collections.abc import Iterator
from pathlib import Path

import librosa
import numba
import numpy as np

import speech
import voxspan as vs
from timing import Case

RATE, CHUNK, HOP, WINDOW = 16000, 1600, 160, 512


def _mfcc(x: np.ndarray) -> np.ndarray:
    cepstra = librosa.feature.mfcc(
        y=x.astype(np.float32), sr=RATE, n_mfcc=13, n_mels=26, n_fft=WINDOW, hop_length=HOP, center=False
    )
    return np.ascontiguousarray(cepstra[1:].T)


@numba.njit(fastmath=True)
def _advance(column: np.ndarray, template: np.ndarray, frames: np.ndarray) -> float:
    """Carry one template's column of subsequence DTW over new frames, and return its best complete match."""
    best = np.inf
    for t in range(len(frames)):
        diagonal = below = 0.0  # a match may start at any frame
        for s in range(len(template)):
            squared = 0.0
            for k in range(template.shape[1]):
                squared += (frames[t, k] - template[s, k]) ** 2
            below, diagonal = np.sqrt(squared) + min(column[s], diagonal, below), column[s]
            column[s] = below
        best = min(best, below)
    return best


def _peer(templates: list[np.ndarray], stream: np.ndarray) -> list[float]:
    """Each frame is transformed and aligned once only."""
    columns = [np.full(len(template), 1e9) for template in templates]
    costs = []
    for at in range(0, len(stream) - WINDOW, CHUNK):
        frames = _mfcc(stream[at : at + CHUNK + WINDOW - HOP])
        costs.append(min(_advance(*pair, frames) for pair in zip(columns, templates, strict=True)))
    return costs


def cases(data: Path | None) -> Iterator[Case]:
    """A word every two seconds, and running speech. Times are for a second of audio."""
    task = speech.commands(data)[0]
    examples = task.examples[:15]
    spotter = vs.Recognizer(RATE).fit(examples, np.arange(15) // 3).spotter()
    templates = [_mfcc(librosa.effects.trim(x, top_db=25)[0]) for x in examples]
    for name, stream in {
        "commands": np.concatenate(task.queries),
        "running speech": speech.sentences(data, 40),
    }.items():
        yield Case(
            f"`Spotter`, 15 examples, 100 ms chunks, {name}",
            "streaming librosa MFCC + compiled subsequence DTW",
            lambda x=stream: [spotter.push(x[at : at + CHUNK]) for at in range(0, len(x), CHUNK)] + [spotter.flush()],
            lambda x=stream: _peer(templates, x),
            "second",
            round(len(stream) / RATE),
        )
