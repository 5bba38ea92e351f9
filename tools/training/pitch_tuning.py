"""Fit the costs of the pitch tracker's path to the network that is built in, and write them into the core.

python tools/training/pitch_tuning.py DATA WORK

It uses the man's sentences of `pitch`, clean and in made-up noises, and made-up speech. The woman's are left out.
"""

from pathlib import Path

import numpy as np

import acoustics
import labelled
import material
import talkers
from search import search
from voxspan import _core

SEED = 1
START = {
    "voicing": 0.3,
    "faintness": 0.5,
    "straying": 3.0,
    "switching": 1.0,
    "jumping": 8.0,
    "ringing": 15.0,
    "trust": 1.3,
}

Trial = tuple[np.ndarray, np.ndarray, np.ndarray]  # a signal, places among its frames, and the pitch there


def trials(data: Path) -> dict[float, list[Trial]]:
    """Each kind of recording, under its share in the loss."""
    random, clean, noisy, made_up = np.random.default_rng(SEED), [], [], []
    for path in sorted((data / "pitch").glob("rl*.flac")):
        x, truth = material.read(path).astype(float), np.loadtxt(path.with_suffix(".txt"))
        places = 1.5 * np.arange(len(truth)) - 1.5
        clean.append((x, places, truth))
        for make in (acoustics.hiss, acoustics.machine, acoustics.machine, acoustics.machine):
            noise = make(len(x), random)
            noisy.append((x + noise * x.std() / noise.std(), places, truth))
    for said in (talkers.say(random, 2) for _ in range(40)):
        known = np.flatnonzero(np.isfinite(said.pitch))
        made_up.append((said.x + 1e-3 * random.standard_normal(len(said.x)), known - 1.5, said.pitch[known]))
    return {1.0: clean, 0.6: noisy, 0.2: made_up}


def loss_of(kinds: dict[float, list[Trial]], numbers: np.ndarray) -> float:
    """The share of frames that are wrong, and twice the mean error of the others."""
    loss = 0.0
    for weight, some in kinds.items():
        found = np.concatenate(
            [labelled.pitch_at(np.nan_to_num(_core.pitch_trial(x, numbers)), places) for x, places, _ in some]
        )
        truth = np.concatenate([pitch for *_, pitch in some])
        near = abs(found - truth) <= 0.2 * truth
        loss += weight * (np.mean(~near) + 2 * np.mean(abs(found[near & (truth > 0)] / truth[near & (truth > 0)] - 1)))
    return loss


if __name__ == "__main__":
    found = trials(material.folders(__doc__)[0])
    material.write_fitted(
        "phonetics", "pitch_tuning", search(lambda numbers: loss_of(found, numbers), np.array([*START.values()]), 2e-3)
    )
