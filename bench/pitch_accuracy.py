"""Pitch against a laryngograph, beside Praat's.

    python bench/pitch_accuracy.py DATA_FOLDER

A frame is wrong if it is voiced on one side only, or more than 20 % off. The fine error is over the other voiced
frames.
"""

import sys
from pathlib import Path

import numpy as np
import parselmouth

import voxspan as vs
from formant_accuracy import print_row
from word_accuracy import mix, recorded

RATE, STEP = 20000, 0.015


def ours(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Times and pitches."""
    track = vs.pitch(x, RATE, time_step=0.005)
    return track.times, track.frequencies


def praat(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With its default range."""
    track = parselmouth.Sound(x, RATE).to_pitch(0.005)
    hertz = track.selected_array["frequency"]
    return track.xs(), np.where(hertz > 0, hertz, np.nan)


def main(data: Path) -> None:
    """Print a Markdown table."""
    steady = recorded(data / "noise" / "steady", RATE)
    print_row("Wrong frames, fine error", "A man", "A woman", "A man in noise", "A woman in noise")
    print_row(*["---"] * 5)
    for name, tracker in {"`pitch`": ours, "Praat": praat}.items():
        random, cells = np.random.default_rng(1), []
        for noise, speaker in [(noise, speaker) for noise in (None, steady) for speaker in ("rl", "sb")]:
            pairs = []
            for path in sorted((data / "pitch").glob(f"{speaker}*.flac")):
                truth = np.loadtxt(path.with_suffix(".txt"))
                times, hertz = tracker(mix(vs.load(path, RATE)[0], noise, 0, random))
                pairs.append(
                    [
                        hertz[abs(times[:, None] - STEP * np.arange(len(truth))).argmin(axis=0)],
                        np.where(truth > 0, truth, np.nan),
                    ]
                )
            found, truth = np.hstack(pairs)
            error = abs(found / truth - 1)
            wrong = (np.isnan(found) != np.isnan(truth)) | (error > 0.2)
            cells.append(f"{100 * wrong.mean():.1f} %, {100 * error[error <= 0.2].mean():.2f} %")
        print_row(name, *cells)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
