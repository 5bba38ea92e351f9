"""Fit how `predict` weighs the spectra against the network, and write the numbers into the core's sources.

python tools/training/ranking.py DATA WORK
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

import material
import scenes
import voxspan as vs
from material import RATE
from scenes import Places
from voxspan import _core

SEED, SCENES, RIVALS = 0, 1500, 6


def all_trials(data: Path, share: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Each query's kind, and a row of `ranking_trials` for each of the right word and then the best wrong ones."""
    random = np.random.default_rng(SEED)
    groups, places = {"commands": scenes.commands(data), "digits": scenes.digits(data)}, Places(data, share, random)
    for _ in range(SCENES):
        name, alike = random.choice(["commands", "commands", "digits"]), random.random() < 0.8
        teacher, other = (groups[name][k] for k in random.permutation(len(groups[name]))[:2])
        example, query = random.permutation(len(teacher[0]))[:2]
        recognizer = vs.Recognizer(RATE).fit([takes[example] for takes in teacher], range(len(teacher)), threads=1)
        place = (
            random.choice(["quiet", "quiet", "hiss", "hiss", "sounds", "babble", "music", "room"]) if alike else "quiet"
        )
        for word, takes in enumerate(teacher if alike else other):
            x = places.apply(takes[query], place, takes[query].var(), (-12 if place == "hiss" else -3, 12))
            rows = _core.ranking_trials(recognizer._model, scenes.narrowed(x) if name == "digits" else x)
            yield (
                f"{name}, {place if alike else 'another person'}",
                rows[np.argsort(rows[:, 0] != word, kind="stable")[:RIVALS], 1:],
            )


def fit(terms: np.ndarray) -> np.ndarray:
    """The weights under which the first word of each query is likeliest. No cost may count in a word's favour."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(terms @ weights, axis=1)
        return -logs[:, 0].mean(), ((np.exp(logs)[..., None] * terms).sum(axis=1) - terms[:, 0]).mean(axis=0)

    return minimize(loss, np.zeros(terms.shape[2]), jac=True, bounds=Bounds(-np.inf, 0)).x


def settling_lead(leads: np.ndarray, right: np.ndarray) -> float:
    """The least lead at which stopping after the first look loses no more than one answer in two thousand."""
    order = np.argsort(-leads.max(axis=1), kind="stable")
    lost = np.cumsum(right[order].astype(int) - (leads[order, 0] > 0))
    return float(leads[order[np.argmax(lost > len(lost) / 2000)]].max())


if __name__ == "__main__":
    data, work = material.folders(__doc__)
    kinds, found = map(np.array, zip(*all_trials(data, material.unpack_packages(work / "packages")), strict=True))
    leads, (second, third) = found[..., 0], np.split(found[..., 1:], 2, axis=2)
    right = (third @ fit(third)).argmax(axis=1) == 0
    for kind in sorted(set(kinds)):
        print(f"{kind}: {100 * right[kinds == kind].mean():.1f} % right")
    material.write_fitted("words", "ranking", [settling_lead(leads, right), fit(second), fit(third)])
