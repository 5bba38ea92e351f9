"""Badly wrong formants in the speech of the readers whom nothing was fitted to, beside Praat's.

    python bench/running_speech.py DATA_FOLDER

A frame is badly wrong if one of F1-F3 is missing, or more than 20 % and 200 Hz off. The labels are model-labelled: they
are Praat's values on the clean recording, where a second ceiling agrees. So Praat cannot be wrong on clean speech.
"""

import csv
import itertools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth

import voxspan as vs
from formant_accuracy import Token, Tracker, coverage, errors, praat, print_row, voxspan
from word_accuracy import in_a_room, mix, recorded

RATE = 16000


def ceiling_by_pitch(x: np.ndarray) -> int:
    """Praat's advice for a man or a woman."""
    pitches = parselmouth.Sound(x, RATE).to_pitch().selected_array["frequency"]
    return 5500 if pitches.any() and np.median(pitches[pitches > 0]) >= 160 else 5000


def made_up() -> list[Token]:
    """Running speech with exact tracks, from another seed than the training's."""
    sys.path.append(str(Path(__file__).parents[1] / "tools" / "training"))
    import talkers

    random, tokens = np.random.default_rng(2), []
    for said in (talkers.say(random, 3) for _ in range(100)):
        frames = 5 + np.flatnonzero(np.isfinite(said.formants[5:-5:3, 0])) * 3
        x = said.x + 1e-4 * random.standard_normal(len(said.x))
        tokens += [Token("", x, RATE, frames / 100, said.formants[frames])] if len(frames) else []
    return tokens


def badly_wrong(tracker: Tracker, tokens: list[Token]) -> np.ndarray:
    """For each frame."""
    error, truth = errors(tracker, tokens)
    return (error > np.maximum(200, 0.2 * truth)).any(axis=1)


def foreseen(tokens: list[Token]) -> str:
    """The share of the badly wrong frames that are in the tenth with the largest `std`, as a share of its formant."""
    doubt = np.concatenate([voxspan("std")(token) / voxspan()(token) for token in tokens]).max(axis=1)
    return f"{100 * np.mean(~(doubt < np.nanquantile(doubt, 0.9))[badly_wrong(voxspan(), tokens)]):.0f} %"


def mended(tokens: list[Token]) -> str:
    """The share of the badly wrong frames whose next-best reading is not."""
    return f"{100 * np.mean(~badly_wrong(voxspan('alternatives'), tokens)[badly_wrong(voxspan(), tokens)]):.0f} %"


def main(data: Path) -> None:
    """Print a Markdown table."""
    random, steady = np.random.default_rng(1), recorded(data / "noise" / "steady", RATE)
    with (data / "running-speech" / "labels.csv").open(newline="") as table:
        readers = [list(rows) for _, rows in itertools.groupby(csv.DictReader(table), lambda row: row["file"])][1::2]
    clean = []
    for rows in readers:
        labels = np.array([[float(row[key]) for key in ("time", "f1", "f2", "f3")] for row in rows])
        x = vs.load(data / rows[0]["file"], RATE)[0]
        clean.append(Token(str(ceiling_by_pitch(x)), x, RATE, labels[:, 0], labels[:, 1:]))
    coloured = [np.array([row["r_coloured"] == "1" for row in rows]) for rows in readers]
    conditions = {
        "Clean": clean,
        "Of those, r-coloured": [
            replace(t, times=t.times[r], truth=t.truth[r]) for t, r in zip(clean, coloured, strict=True) if r.any()
        ],
        "Steady noise, 10 dB": [replace(t, samples=mix(t.samples, steady, 10, random)) for t in clean],
        "Across a room": [replace(t, samples=in_a_room(t.samples, data, RATE, random)) for t in clean],
        "Made-up speech": [replace(t, name=str(ceiling_by_pitch(t.samples))) for t in made_up()],
    }
    print_row("Badly wrong frames", *conditions)
    print_row(*["---"] * 6)
    for name, tracker in {
        "`formants`": voxspan(),
        "Praat, 5000 or 5500 Hz by pitch": praat(lambda t: int(t.name)),
    }.items():
        print_row(name, *(f"{100 * badly_wrong(tracker, tokens).mean():.1f} %" for tokens in conditions.values()))
    print_row("Errors within 2 `std`: F1, F2, F3", *map(coverage, conditions.values()))
    print_row("Of the badly wrong, in the largest tenth of `std`", *map(foreseen, conditions.values()))
    print_row("Of the badly wrong, right in `alternatives`", *map(mended, conditions.values()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
