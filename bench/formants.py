"""The formant and pitch trackers beside Praat and fasttrackpy."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import parselmouth
from fasttrackpy import CandidateTracks

import speech
import voxspan as vs
from timing import Case

RATE = 16000


def _beside_praat(work: str, recordings: list[np.ndarray], rate: int) -> Case:
    sounds = [parselmouth.Sound(x, rate) for x in recordings]
    return Case(
        f"`formants`, {work}",
        "one Praat Burg pass",
        lambda: [vs.formants(x, rate, threads=1) for x in recordings],
        lambda: [sound.to_formant_burg(time_step=0.01) for sound in sounds],
        "frame",
        sum(100 * len(x) // rate for x in recordings),
    )


def cases(data: Path | None) -> Iterator[Case]:
    """Running speech at 10 ms steps, in three-second pieces, on which Praat is faster than on one long recording."""
    x = speech.sentences(data, 30, RATE)
    noisy = x + x.std() * 10 ** (-10 / 20) * np.random.default_rng(0).standard_normal(len(x))
    yield _beside_praat("clean speech, 16 kHz", np.split(x, 10), RATE)
    yield _beside_praat("white noise at 10 dB", np.split(noisy, 10), RATE)
    yield _beside_praat("clean speech, 44.1 kHz", np.split(vs.resample(x, RATE, 44100), 10), 44100)

    for rate in (RATE, 44100):
        pieces = np.split(vs.resample(x, RATE, rate), 10)
        sounds = [parselmouth.Sound(piece, rate) for piece in pieces]
        yield Case(
            f"`pitch`, clean speech, {rate / 1000:g} kHz",
            "Praat's autocorrelation, 75 to 600 Hz",
            lambda pieces=pieces, rate=rate: [vs.pitch(piece, rate, threads=1) for piece in pieces],
            lambda sounds=sounds: [sound.to_pitch(0.01) for sound in sounds],
            "frame",
            3000,
        )

    sentence = x[: 3 * RATE]
    yield Case(
        "`formants`, clean speech, 16 kHz",
        "fasttrackpy",
        lambda: vs.formants(sentence, RATE, threads=1),
        lambda: CandidateTracks(parselmouth.Sound(sentence, RATE), time_step=0.01).winner,
        "frame",
        300,
    )
