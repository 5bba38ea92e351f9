"""Errors in F1-F3 against Hillenbrand et al.'s hand-corrected tracks, beside Praat's.

    python bench/formant_accuracy.py DATA_FOLDER

Each vowel is read at 20 to 80 % of its length. A gross error is more than 10 % off, or no value.
"""

import csv
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import parselmouth

import voxspan as vs

POINTS = np.arange(20, 90, 10)
# Ceilings for men, women, boys and girls, by the first letter of a token's name. The children are 10 to 12 years old.
CEILINGS = {"m": 5000, "w": 5750, "b": 6250, "g": 6500}


@dataclass(frozen=True)
class Token:
    """One recorded vowel, with its true F1-F3 at each of `times`; NaN where they could not be measured."""

    name: str
    samples: np.ndarray
    rate: int
    times: np.ndarray
    truth: np.ndarray


Tracker = Callable[[Token], np.ndarray]


def read_tokens(folder: Path) -> list[Token]:
    """The vowels of the talkers whom nothing was fitted to."""
    with (folder / "formants.csv").open(newline="") as table:
        return [
            Token(
                row["token"],
                *vs.load(folder / f"{row['token']}.flac"),
                np.interp(POINTS, [0, 100], [float(row["start"]), float(row["end"])]),
                np.array([[float(row[f"f{k}_{point}"] or "nan") for k in (1, 2, 3)] for point in POINTS]),
            )
            for row in csv.DictReader(table)
            if int(row["token"][1:3]) % 4 != 1
        ]


def voxspan(field: str = "frequencies", **options: Any) -> Tracker:
    """Reads a field of the track in the frames nearest to the token's times."""

    def track(token: Token) -> np.ndarray:
        found = vs.formants(token.samples, token.rate, **options)
        return getattr(found, field)[np.abs(found.times[:, None] - token.times).argmin(axis=0)]

    return track


def praat(ceiling_of: Callable[[Token], int]) -> Tracker:
    """Burg's method with five formants under the ceiling, or as many fewer as a narrow recording leaves room for."""

    def track(token: Token) -> np.ndarray:
        ceiling = min(ceiling_of(token), token.rate / 2)
        count = max(3, round(10 * ceiling / ceiling_of(token)) / 2)
        found = parselmouth.Sound(token.samples, token.rate).to_formant_burg(0.01, count, ceiling)
        return np.array([[found.get_value_at_time(k, time) for k in (1, 2, 3)] for time in token.times])

    return track


def errors(tracker: Tracker, tokens: list[Token]) -> tuple[np.ndarray, np.ndarray]:
    """The absolute errors, infinite where there is no value, and the true values; NaN in both where none is known."""
    truth = np.concatenate([token.truth for token in tokens])
    return np.abs(np.nan_to_num(np.concatenate([tracker(token) for token in tokens]), nan=np.inf) - truth), truth


def summary(tracker: Tracker, tokens: list[Token]) -> str:
    """The share of gross errors, and the mean error with each capped at 1 kHz."""
    error, truth = errors(tracker, tokens)
    gross = np.sum(error > 0.1 * truth) / np.sum(~np.isnan(truth))
    return f"{100 * gross:.1f} %, {np.nanmean(np.minimum(error, 1000)):.0f} Hz"


def coverage(tokens: list[Token]) -> str:
    """How often the error lies within two of voxspan's standard deviations, for each formant."""
    error, truth = errors(voxspan(), tokens)
    within = error <= 2 * np.concatenate([voxspan("std")(token) for token in tokens])
    return ", ".join(f"{100 * share:.0f} %" for share in within.sum(axis=0) / np.sum(~np.isnan(truth), axis=0))


def print_row(*cells: str) -> None:
    """One row of a Markdown table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def main(data: Path) -> None:
    """Print the default method's table, then the paper's."""
    random = np.random.default_rng(1)
    clean = read_tokens(data / "vowels")
    noises = [t.samples.std() * 10 ** (-10 / 20) * random.standard_normal(len(t.samples)) for t in clean]
    conditions = {
        "Clean": clean,
        "White noise, 10 dB": [replace(t, samples=t.samples + n) for t, n in zip(clean, noises, strict=True)],
        "Clean, 8 kHz": [replace(t, samples=vs.resample(t.samples, t.rate, 8000), rate=8000) for t in clean],
    }
    trackers = {
        "`formants`": voxspan(),
        "`formants`, no noise model (`iterations=0`)": voxspan(iterations=0),
        "Praat, ceiling 5500 Hz": praat(lambda _: 5500),
        "Praat, told who speaks": praat(lambda token: CEILINGS[token.name[0]]),
    }
    print_row("Gross errors, mean error", *conditions)
    print_row(*["---"] * 4)
    for name, tracker in trackers.items():
        print_row(name, *(summary(tracker, tokens) for tokens in conditions.values()))
    print_row("Errors within 2 `std`: F1, F2, F3", *map(coverage, conditions.values()))

    print()
    print_row('`method="paper"`, clean, every fifth token', "The start alone", "After 50 EM iterations")
    print_row(*["---"] * 3)
    for init in ("subspace", "arma", "ar1"):
        print_row(
            f"`{init}`", *(summary(voxspan(method="paper", init=init, iterations=n), clean[::5]) for n in (0, 50))
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
