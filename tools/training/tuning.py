"""Fit the formant tracker's costs and variances to the networks that are built in, and write them into the core.

python tools/training/tuning.py DATA WORK

It uses made-up speech, every other reader of `running-speech`, and every other talker of the vowels.
"""

import csv
import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import labelled
import material
import talkers
from material import RATE
from search import search
from voxspan import _core

SEED = 1
# Where the search starts, in the order of phonetics/tuning.hpp.
START = {
    "prior_weight": [1, 1, 1],
    "bandwidth_cost": [3],
    "buried_cost": [1],
    "skipping": [3],
    "sharp_bandwidth": [500],
    "guess_cost": [2.5, 2.5, 2.5],
    "jump_cost": [3, 10, 13],
    "temperature": [1.5],
    "breadth_deviation": [0.15],
    "spacing_deviation": [0.08],
    "buried_deviation": [0.08],
    "least_deviation": [0.01],
    "peak_deviation": [0.05, 0.03, 0.03],
    "peak_variance": [1],
    "drift_deviation": [0.05, 0.035, 0.015],
    "shared_variance": [1],
    "disagreement_variance": [1],
    "doubt_variance": [1, 1, 1],
}
# The share of each kind of recording in the loss.
WEIGHTS = {
    "read": 0.7,
    "read, spoiled": 0.7,
    "made up": 1.0,
    "made up, spoiled": 0.3,
    "vowels": 1.0,
    "vowels in noise": 0.3,
}

Labelled = tuple[str, np.ndarray, np.ndarray, np.ndarray]  # its kind, the signal, times, and F1 to F3 at those


def recordings(data: Path, work: Path) -> Iterator[Labelled]:
    """Each one clean and spoiled."""
    random = np.random.default_rng(SEED)
    spoil = labelled.Spoiler(data, labelled.real_speech(data, work), random)
    with (data / "running-speech" / "labels.csv").open(newline="") as table:
        readers = [
            (name, list(rows)) for name, rows in itertools.groupby(csv.DictReader(table), lambda row: row["file"])
        ]
    for name, rows in readers[::2]:
        labels = np.array([[float(row[key]) for key in ("time", "f1", "f2", "f3")] for row in rows])
        x = material.read(data / name)[: int((labels[-1, 0] + 0.3) * RATE)]
        yield "read", x, labels[:, 0], labels[:, 1:]
        yield "read, spoiled", spoil(x, 0.5, 5, narrow=0), labels[:, 0], labels[:, 1:]
    for _ in range(120):
        said = talkers.say(random, 2)
        times = np.arange(len(said.formants)) / 100
        yield "made up", said.x + 1e-4 * random.standard_normal(len(said.x)), times, said.formants
        yield "made up, spoiled", spoil(said.x, 0.3, 5, narrow=0), times, said.formants
    with (data / "vowels" / "formants.csv").open(newline="") as table:
        for row in (row for row in csv.DictReader(table) if int(row["token"][1:3]) % 4 == 1):
            points, x = np.arange(20, 90, 10), material.read(data / "vowels" / f"{row['token']}.flac")
            times = np.interp(points, [0, 100], [float(row["start"]), float(row["end"])])
            truth = np.array([[float(row[f"f{k}_{point}"] or "nan") for k in (1, 2, 3)] for point in points])
            yield "vowels", x, times, truth
            yield "vowels in noise", x + 0.316 * x.std() * random.standard_normal(len(x)), times, truth


class Loss:
    """Mostly the size of the errors, up to a quarter, with more for a wrong one; and how well `std` foretells them."""

    def __init__(self, found: list[Labelled]) -> None:
        self._trials = [(_core.FormantTrial(x.astype(float)), (times - 0.015) * 100) for _, x, times, _ in found]
        self._truth = np.vstack([truth for *_, truth in found])
        self.kinds = np.repeat([kind for kind, *_ in found], [len(times) for _, _, times, _ in found])

    def errors(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The errors and the stated deviations, in log frequency."""

        def read(trial: _core.FormantTrial, places: np.ndarray) -> np.ndarray:
            rows = trial.track(numbers)
            places = places.clip(0, len(rows) - 1.001)
            return rows[places.astype(int)] + (places % 1)[:, None] * np.diff(rows, axis=0)[places.astype(int)]

        with ThreadPoolExecutor() as pool:
            hertz, std = np.hsplit(np.vstack(list(pool.map(read, *zip(*self._trials, strict=True)))), 2)
        return abs(np.log(hertz / self._truth)), std / hertz

    def __call__(self, numbers: np.ndarray) -> float:
        """The second part is least where two deviations cover 97 % of the errors."""
        error, std = self.errors(numbers)
        excess = np.minimum(error, 0.4) - 2 * std
        loss = np.minimum(error, 0.25) * [0.6, 1, 1.2] + 0.1 * np.clip(error / 0.06 - 1.3, 0, 1)
        loss += np.maximum(1.94 * excess, -0.06 * excess)
        return sum(weight * np.nanmean(loss[self.kinds == kind]) for kind, weight in WEIGHTS.items())


if __name__ == "__main__":
    measure = Loss(list(recordings(*material.folders(__doc__))))
    material.write_fitted("phonetics", "tuning", search(measure, np.concatenate([*START.values()]).astype(float), 2e-4))
