"""The recognizer beside MFCC and dynamic time warping."""

from collections.abc import Iterator
from pathlib import Path

import librosa
import numpy as np
from dtaidistance import dtw_ndim

import speech
import voxspan as vs
from timing import Case


class MfccDtw:
    """The usual recipe at voxspan's frame rate: 12 liftered cepstra from 26 bands, and dtaidistance's C code."""

    def __init__(self, task: speech.Task, trim: bool) -> None:
        self._rate, self._trim = task.rate, trim
        self._templates = [self._features(x) for x in task.examples]

    def _features(self, x: np.ndarray) -> np.ndarray:
        x = x.astype(np.float32)
        if self._trim:
            x, _ = librosa.effects.trim(x, top_db=25, frame_length=1024, hop_length=256)
        framing = {"n_fft": self._rate * 32 // 1000, "win_length": self._rate // 40, "hop_length": self._rate // 100}
        cepstra = librosa.feature.mfcc(y=x, sr=self._rate, n_mfcc=13, n_mels=26, lifter=22, **framing)
        return np.ascontiguousarray(cepstra[1:].T, dtype=np.float64)

    def predict(self, signals: list[np.ndarray]) -> list[int]:
        """The position of the nearest example for each signal."""
        return [int(np.argmin(self._distances(self._features(x)))) for x in signals]

    def _distances(self, query: np.ndarray) -> list[float]:
        return [dtw_ndim.distance_fast(query, known) ** 2 / (len(query) + len(known)) for known in self._templates]


def _case(work: str, peer_name: str, tasks: list[speech.Task], trim: bool) -> Case:
    ours = [(vs.Recognizer(task.rate).fit(task.examples, range(len(task.examples))), task.queries) for task in tasks]
    theirs = [(MfccDtw(task, trim), task.queries) for task in tasks]
    return Case(
        f"`Recognizer.predict`, {work}",
        peer_name,
        lambda: [recognizer.predict(queries, threads=1) for recognizer, queries in ours],
        lambda: [recognizer.predict(queries) for recognizer, queries in theirs],
        "query",
        sum(len(task.queries) for task in tasks),
    )


def cases(data: Path | None) -> Iterator[Case]:
    """Trimmed words, and words with silence around them. Both sides prepare their examples beforehand."""
    yield _case("digits, 10 examples", "librosa MFCC + dtaidistance DTW", speech.digits(data), trim=False)
    yield _case("two-second commands, 20 examples", "the same, after trimming", speech.commands(data), trim=True)
