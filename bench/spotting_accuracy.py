"""The spotter's hits against false acceptances, as the sensitivity varies.

    python bench/spotting_accuracy.py DATA_FOLDER OUT.png

Five of a speaker's twenty words are enrolled, with three takes each. The stream holds the three other takes of all
twenty. A hit is exactly one event with the right label. Each word takes its turn at being enrolled.
The curves are of the speakers that nothing was tuned on.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import speech
import voxspan as vs
from voxspan import plot
from word_accuracy import in_a_room, mix, recorded

RATE = 16000
SENSITIVITIES = (0.1, 0.3, 0.5, 0.7, 0.9)


def outcomes(recognizer: vs.Recognizer, takes: list[tuple[int, np.ndarray]], stream: np.ndarray) -> tuple[float, float]:
    """The percentages of enrolled takes that are hits, and of other takes that give any event."""
    edges = np.cumsum([len(x) for _, x in takes]) / RATE
    spotter = recognizer.spotter()
    heard: list[list[object]] = [[] for _ in takes]
    for event in spotter.push(stream) + spotter.flush():
        heard[np.searchsorted(edges, (event.start + event.end) / 2)].append(event.label)
    results = [(word, labels) for (word, _), labels in zip(takes, heard, strict=True)]
    hits = [labels == [word] for word, labels in results if word in recognizer.words]
    return 100 * np.mean(hits), 100 * np.mean(
        [bool(labels) for word, labels in results if word not in recognizer.words]
    )


def measure(data: Path, tuned: bool) -> dict[str, np.ndarray]:
    """For each condition, (hits, other words taken) at each sensitivity."""
    random = np.random.default_rng(1)
    steady, babble, music = (recorded(data / "noise" / kind, RATE) for kind in ("steady", "babble", "music"))
    talk = speech.sentences(data, 240)
    curves: dict[str, list[list[tuple[float, float]]]] = {}
    speakers = speech.command_takes(data, 6, tuned)
    for words, other in zip(speakers, speakers[1:] + speakers[:1], strict=True):
        for first in range(4):
            enrolled, order = range(first, 20, 4), random.permutation(60)
            labels, examples = np.repeat(enrolled, 3), [x for word in enrolled for x in words[word][:3]]
            takes = [(k // 3, words[k // 3][3 + k % 3]) for k in order]
            stream = np.concatenate([x for _, x in takes])
            conditions = {
                "Quiet": (examples, stream),
                "Steady noise, 5 dB": (examples, mix(stream, steady, 5, random)),
                "Babble, 5 dB": (examples, mix(stream, babble, 5, random)),
                "Music, 5 dB": (examples, mix(stream, music, 5, random)),
                "Another talker, 5 dB": (examples, mix(stream, lambda length, _: talk[:length], 5, random)),
                "Across a room": (examples, in_a_room(stream, data, RATE, random)),
                "Another microphone": (examples, lfilter([1, -0.8], [1, -0.9, 0.4], stream)),
                "Examples in steady noise, 10 dB": ([mix(x, steady, 10, random) for x in examples], stream),
                "One example a word": (examples[::3], stream),
                "Another speaker's examples": ([x for word in enrolled for x in other[word][:3]], stream),
            }
            for name, (given, heard) in conditions.items():
                recognizer = vs.Recognizer(RATE).fit(given, labels[:: len(labels) // len(given)])
                curves.setdefault(name, []).append(
                    [outcomes(recognizer.set_sensitivity(s), takes, heard) for s in SENSITIVITIES]
                )
    return {name: np.mean(runs, axis=0) for name, runs in curves.items()}


def wake_phrases(data: Path) -> None:
    """Print how five people's takes of each phrase find the other takes, and how often they fire on talk."""
    talk = np.concatenate([vs.load(path, RATE)[0] for path in sorted((data / "talk").iterdir())])
    print("\n| Wake phrase | Hits | False alarms an hour |\n|---|--:|--:|")
    for phrase in sorted((data / "phrases").iterdir()):
        takes, hits, alarms = [vs.load(path, RATE)[0] for path in sorted(phrase.iterdir())], [], []
        for seed in range(100, 110):
            order = np.random.default_rng(seed).permutation(len(takes))
            spotter = vs.Recognizer(RATE).fit([takes[k] for k in order[:5]], 5 * ["wake"]).spotter()
            hits += [len(spotter.push(takes[k]) + spotter.flush()) == 1 for k in order[5:]]
            alarms.append(len(spotter.push(talk) + spotter.flush()) * 3600 * RATE / len(talk))
        print(f"| {phrase.name} | {100 * np.mean(hits):.0f} % | {np.mean(alarms):.1f} |")


def main(data: Path, picture: Path) -> None:
    """Print the figures at the default sensitivity, and draw the curves."""
    new, tuned = measure(data, tuned=False), measure(data, tuned=True)
    figure = plot.new_figure(7, 4.5)
    axes = figure.subplots()
    print("| Hits, other words taken | New speakers | The speakers of the tuning |\n|---|--:|--:|")
    default = SENSITIVITIES.index(0.5)
    for name, curve in new.items():
        hits, taken = curve.T
        print(f"| {name} |", *("{:.0f} %, {:.1f} % |".format(*group[name][default]) for group in (new, tuned)))
        (line,) = axes.plot(taken, hits, ".-", label=name)
        axes.plot(taken[default], hits[default], "o", color=line.get_color(), markersize=9, fillstyle="none")
    axes.set(
        xlabel="other words taken (%)",
        ylabel="hits (%)",
        ylim=(0, 100),
        title="Sensitivity 0.1 to 0.9; the default is ringed",
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    plot.save(figure, picture)
    wake_phrases(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
