"""Train the pitch network, and write its weights into the core's sources.

python tools/training/pitch.py DATA WORK
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import acoustics
import distributions
import labelled
import material
import talkers
from material import RATE
from student import Student
from voxspan import _core

SEED, PIECES, SECONDS, UPDATES = 0, 16_000, 4, 14_000
SCALE, BLOCKS = (127, 37.0, 1080.0), ((1, 1), (2, 2), (4, 4))


def tone(random: np.random.Generator, usual: float) -> talkers.Tracks:
    """A few harmonics or many, with no vocal tract, as a hum, a whistle or a test signal has."""
    knots = np.log(usual) + random.choice([0, 0.03, 0.3]) * random.standard_normal(SECONDS + 2)
    pitch = np.exp(np.interp(np.arange((SECONDS + 1) * RATE) / RATE, range(len(knots)), knots)).clip(38, 1050)
    phase, slope = 2 * np.pi * np.cumsum(pitch) / RATE, random.uniform(0, 2)
    harmonics = range(1, 1 + min(random.choice([1, 1, 3, 8, 20]), int(3000 / pitch.max())))
    x = sum(
        np.sin((k * phase % (2 * np.pi)).astype(np.float32) + random.choice([0, k * k])) / k**slope for k in harmonics
    )
    return talkers.Tracks(
        x.astype(np.float32), pitch[:: labelled.HOP], np.full((len(pitch) // labelled.HOP, 3), np.nan)
    )


def varied(piece: talkers.Tracks, spoil: labelled.Spoiler, decibels: float, random: np.random.Generator) -> np.ndarray:
    """Spoiled, often with a long pause, and at times with a stretch that is far quieter. The pitch is kept true."""
    frames = np.arange(len(piece.pitch))

    def stretch(shortest: int, longest: int) -> np.ndarray:
        return (frames - random.integers(len(frames))) % len(frames) < random.integers(shortest, longest)

    def gains(chosen: np.ndarray, gain: float) -> np.ndarray:
        return np.interp(np.arange(len(piece.x)) / labelled.HOP, frames, np.where(chosen, gain, 1))

    pause = stretch(30, 420) & (random.random() < 0.4)
    piece.pitch[pause] = 0
    x = spoil(piece.x * gains(pause, 0), 0.1, decibels)
    return x * gains(stretch(25, 200), 10 ** random.uniform(-3.5, -0.7)) if random.random() < 0.15 else x


def bank(data: Path, work: Path) -> tuple[Tensor, Tensor]:
    """The inputs of each frame of each piece, and the place of its pitch: -1 if it has none."""
    random, real = np.random.default_rng(SEED), labelled.real_speech(data, work)
    pitches = np.exp(random.uniform(np.log(40), np.log(1040), 1500))
    made_up = [talkers.say(random, SECONDS + 1, usual) for usual in (*pitches[:1100], *500 * [None])]
    made_up += [tone(random, usual) for usual in pitches[1100:]]
    machines = [acoustics.machine(8 * RATE, random) for _ in range(500)]
    spoil, inputs, labels = labelled.Spoiler(data, real, random, machines), None, []
    for k in range(PIECES):
        source, speed = (real, np.exp(random.uniform(-0.45, 0.35))) if k % 3 else (made_up, random.uniform(0.95, 1.05))
        whole = source[random.integers(len(source))]
        piece = labelled.excerpt(whole, SECONDS * RATE, speed, random)
        decibels = 12 if np.isnan(whole.formants).all() else -5  # a faint tone is as likely a machine's
        rows = _core.pitch_inputs(varied(piece, spoil, decibels, random).astype(float))
        inputs = np.empty((PIECES, *rows.shape), np.float16) if inputs is None else inputs
        inputs[k], hertz = rows, labelled.pitch_at(piece.pitch, np.arange(len(rows)) + 1.5)
        labels.append(np.where(hertz == 0, -1, distributions.places(hertz, *SCALE)))
    return torch.from_numpy(inputs), torch.from_numpy(np.array(labels, np.float32))


def loss_of(scores: Tensor, place: Tensor) -> Tensor:
    """The cross-entropy."""
    wanted = torch.cat([distributions.bell(place, SCALE[0]) * (place >= 0)[..., None], (place < 0)[..., None]], -1)
    return -(wanted * scores.log_softmax(-1)).sum() / wanted.sum()


if __name__ == "__main__":
    data, work = material.folders(__doc__)
    x, y = bank(data, work)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    student = Student(1, x.shape[2], 192, 64, 128, BLOCKS)
    distributions.train(student, x, y, loss_of, UPDATES, work / "pitch.bin")
    material.fitted("phonetics", "pitch.bin").write_bytes(student.to_bytes())
