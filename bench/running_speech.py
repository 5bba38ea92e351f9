"""Badly wrong formants in read speech, which nothing was tuned on, beside Praat's.

    python bench/running_speech.py DATA_FOLDER

A frame is badly wrong if one of F1-F3 is missing, or more than 20 % and 200 Hz off. The labels are model-labelled: they
are Praat's values on the clean recording, where a second ceiling agrees. So Praat cannot be wrong on clean speech.
"""

import csv
import itertools
import sys
from pathlib import Path

import numpy as np
import parselmouth

import voxspan as vs
from formant_accuracy import Token, praat, print_row, voxspan
from word_accuracy import in_a_room, mix, recorded

RATE = 16000


def ceiling_by_pitch(x: np.ndarray) -> int:
    """Praat's advice for a man or a woman."""
    pitches = parselmouth.Sound(x, RATE).to_pitch().selected_array["frequency"]
    return 5000 if np.median(pitches[pitches > 0]) < 160 else 5500


def main(data: Path) -> None:
    """Print a Markdown table."""
    random, steady = np.random.default_rng(1), recorded(data / "noise" / "steady", RATE)
    with (data / "running-speech" / "labels.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    wrong: dict[str, list[np.ndarray]] = {"`formants`": [], "Praat, 5000 or 5500 Hz by pitch": []}
    for name, frames in itertools.groupby(rows, lambda row: row["file"]):
        labels = np.array([[float(row[key]) for key in ("time", "f1", "f2", "f3")] for row in frames])
        x = vs.load(data / name, RATE)[0]
        heard = x, mix(x, steady, 10, random), in_a_room(x, data, RATE, random)
        tokens, ceiling = [Token(name, y, RATE, labels[:, 0], labels[:, 1:]) for y in heard], ceiling_by_pitch(x)
        for results, track in zip(wrong.values(), (voxspan(), praat(lambda _, hz=ceiling: hz)), strict=True):
            near = [abs(track(token) - token.truth) <= np.maximum(200, 0.2 * token.truth) for token in tokens]
            results.append(~np.all(near, axis=2))

    r_coloured = np.array([row["r_coloured"] == "1" for row in rows])
    print_row("Badly wrong frames", "Clean", "Of those, r-coloured", "Steady noise, 10 dB", "Across a room")
    print_row(*["---"] * 5)
    for name, results in wrong.items():
        clean, noisy, room = np.hstack(results)
        print_row(name, *(f"{100 * part.mean():.1f} %" for part in (clean, clean[r_coloured], noisy, room)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
