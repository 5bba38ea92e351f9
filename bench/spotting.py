"""The spotter beside microWakeWord, and beside streaming MFCC with subsequence DTW."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import librosa
import numba
import numpy as np
from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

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


def _micro_wake_word(stream: np.ndarray) -> Callable[[], object]:
    """Its own front end and one trained word, given the 16-bit chunks that it takes."""
    model, features = MicroWakeWord.from_builtin(Model.OKAY_NABU), MicroWakeWordFeatures()
    chunks = [
        (32767 * chunk.clip(-1, 1)).astype("<i2").tobytes()
        for chunk in np.split(stream, range(CHUNK, len(stream), CHUNK))
    ]
    return lambda: [model.process_streaming(frame) for chunk in chunks for frame in features.process_streaming(chunk)]


def _listening(spotter: vs.Spotter, x: np.ndarray) -> Callable[[], object]:
    return lambda: [spotter.push(x[at : at + CHUNK]) for at in range(0, len(x), CHUNK)] + [spotter.flush()]


def cases(data: Path | None) -> Iterator[Case]:
    """A word every two seconds, and running speech. Times are for a second of audio."""
    words = speech.spoken_vocabulary(data)
    streams = {"commands": np.concatenate([takes[3] for takes in words]), "running speech": speech.sentences(data, 40)}
    for count in (5, 20):
        examples = [x for takes in words[:count] for x in takes[:3]]
        spotter = vs.Recognizer(RATE).fit(examples, np.repeat(range(count), 3)).spotter()
        templates = [_mfcc(librosa.effects.trim(x, top_db=25)[0]) for x in examples]
        for name, x in streams.items():
            work, seconds = f"`Spotter`, {count} words, {len(examples)} examples, {name}", round(len(x) / RATE)
            yield Case(work, "microWakeWord, one word", _listening(spotter, x), _micro_wake_word(x), "second", seconds)
        peer = "streaming librosa MFCC + compiled subsequence DTW"
        yield Case(work, peer, _listening(spotter, x), partial(_peer, templates, x), "second", seconds)
