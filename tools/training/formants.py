"""Train the network that says where F1 to F3 are likely, and write its weights into the core's sources.

python tools/training/formants.py DATA WORK
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import distributions
import labelled
import material
import talkers
from material import RATE
from student import Student
from voxspan import _core

SEED, PIECES, SECONDS, UPDATES = 0, 20_000, 3, 7_000
SCALES, BLOCKS = ((40, 180.0, 1500.0), (48, 500.0, 3900.0), (40, 1200.0, 5000.0)), ((1, 1), (2, 2), (5, 5))


def one_syllable(piece: talkers.Tracks, random: np.random.Generator) -> talkers.Tracks:
    """Silence, but for a few tenths of a second twice, so that nothing else tells of the speaker."""
    frames, length = np.arange(len(piece.pitch)), random.integers(15, 60)
    kept = (frames - random.integers(150)) % 150 < length
    gate = np.convolve(np.repeat(kept, labelled.HOP), np.ones(64) / 64, "same")
    return talkers.Tracks(piece.x * gate, piece.pitch, np.where(kept[:, None], piece.formants, np.nan))


def bank(data: Path, work: Path) -> tuple[Tensor, Tensor]:
    """The inputs of each step of each piece, and the places of its formants."""
    random, real = np.random.default_rng(SEED), labelled.real_speech(data, work)
    made_up = [talkers.say(random, SECONDS + 1) for _ in range(3000)]
    spoil, inputs, labels = labelled.Spoiler(data, real, random), [], []

    def draw(source: list[talkers.Tracks]) -> talkers.Tracks:
        return labelled.excerpt(
            source[random.integers(len(source))], SECONDS * RATE, np.exp(random.uniform(-0.13, 0.13)), random
        )

    for k in range(PIECES):
        source = real if k % 3 else made_up
        piece, way = draw(source), random.random()
        if way < 0.1:
            piece = one_syllable(piece, random)
        elif way < 0.2:  # another speaker takes over
            other, turn = draw(source), random.integers(len(piece.pitch))
            piece.x[turn * labelled.HOP :], piece.formants[turn:] = (
                other.x[turn * labelled.HOP :],
                other.formants[turn:],
            )
        inputs.append(_core.formant_inputs(spoil(piece.x, 0.3, 0).astype(float)).astype(np.float16))
        hertz = labelled.formants_at(piece.formants, 2 * np.arange(len(inputs[-1])) + 2.0)
        labels.append(
            np.column_stack([distributions.places(track, *scale) for track, scale in zip(hertz.T, SCALES, strict=True)])
        )
    return torch.from_numpy(np.array(inputs)), torch.from_numpy(np.array(labels))


def loss_of(scores: Tensor, place: Tensor) -> Tensor:
    """The cross-entropy, a formant."""
    counts = [count for count, *_ in SCALES]
    wanted = torch.cat([distributions.bell(place[..., k], count) for k, count in enumerate(counts)], -1)
    return -(wanted * torch.cat([part.log_softmax(-1) for part in scores.split(counts, -1)], -1)).sum() / wanted.sum()


if __name__ == "__main__":
    data, work = material.folders(__doc__)
    x, y = bank(data, work)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    student = Student(1, x.shape[2], 256, 128, 128, BLOCKS)
    distributions.train(student, x, y, loss_of, UPDATES, work / "formants.bin")
    material.fitted("phonetics", "formants.bin").write_bytes(student.to_bytes())
