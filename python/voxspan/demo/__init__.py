"""A small set of synthetic words, spoken by espeak-ng, and a trial of the recognizer on them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._base.checks import Floats, Label
from ..io.audio import load
from ..words.recognizer import Recognizer

WORDS = Path(__file__).parent
"""Holds examples/WORD/VOICE.flac and, at other speeds and pitches, takes/WORD/VOICE-STYLE.flac."""

RATE = 8000
CONDITIONS = {"clean": None, "white noise, 10 dB": 10.0, "white noise, 0 dB": 0.0}


@dataclass(frozen=True, eq=False)
class Trial:
    """One take in one condition, and what the recognizer made of it."""

    word: str
    voice: str
    condition: str
    samples: Floats
    heard: Label


def run_trials() -> list[Trial]:
    """For each voice, enrol one example of each word, then recognise its other takes in each condition."""
    random = np.random.default_rng(0)
    trials = []
    for voice in sorted({path.stem for path in WORDS.glob("examples/*/*.flac")}):
        recognizer = Recognizer(RATE)
        for path in sorted(WORDS.glob(f"examples/*/{voice}.flac")):
            recognizer.add(load(path)[0], path.parent.name)
        for path in sorted(WORDS.glob(f"takes/*/{voice}-*.flac")):
            take = load(path)[0]
            for condition, snr in CONDITIONS.items():
                x = np.pad(take, RATE // 5)
                if snr is not None:
                    x += take.std() * 10 ** (-snr / 20) * random.standard_normal(len(x))
                trials.append(Trial(path.parent.name, voice, condition, x, recognizer.predict([x])[0]))
    return trials
