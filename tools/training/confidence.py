"""Fit the confidence to the network that is built in, and write its numbers into the core's sources.

python tools/training/confidence.py DATA WORK
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import material
import monotone
import scenes
import voxspan as vs
from material import RATE, Sound
from scenes import PLACES, Places, Speaker
from voxspan import _core

SEED, ROUNDS, WORDS, UNITS = 0, 100, 5, 24
# For each kind of scene: how many a round has, and how much a missed and a false word count in it.
KINDS = {
    "commands": (12, 1.0, 1.7),
    "digits": (5, 1.0, 1.0),
    "phrases": (6, 1.0, 2.5),
    "long phrases": (2, 1.5, 5.0),
    "several people": (5, 3.0, 1.0),
    "several people's phrases": (4, 3.0, 1.0),
    "another person": (3, 1.4, 1.0),
}
# What is left to judge a sound by that is not speech.
SPECTRAL = ["spectral distance", "worst spectral distance", "spectral warping", "clarity", "advantage", "log length"]
PLACE_WEIGHTS = {"talker": 2.5, "hiss": 1.7, "babble": 1.4, "music": 1.4, "room": 0.5}
TALK_WEIGHT, TALK_SECONDS, TAKES_POWER = 25.0, 40, 0.5


@dataclass
class Trials:
    """What was judged in one scene. A chance is one word against one take, or one place in talk."""

    kind: str
    place: str
    takes: int  # of each enrolled word
    clues: np.ndarray  # a row each time that a word was judged
    chances: np.ndarray  # the number of each row's chance
    right: np.ndarray  # whether each row is of the word that was said there
    wanted: int  # the takes that are of an enrolled word
    others: int  # the other takes

    def costs(self) -> np.ndarray:
        """Of being wrong about each row. More takes must bring more hits, and not more false words."""
        missed, false = KINDS[self.kind][1:] if self.kind in KINDS else (0, TALK_WEIGHT)
        return np.where(
            self.right, missed * PLACE_WEIGHTS.get(self.place, 1), false * max(self.takes / 3, 1) ** TAKES_POWER
        )


def as_phrases(speakers: list[Speaker], length: int, random: np.random.Generator) -> list[Speaker]:
    """Each of the first few has two later ones in which one word is another, or is missing. Some takes have a pause."""
    count = len(speakers[0])
    texts = [tuple(random.integers(count, size=length)) for _ in range(WORDS)]
    for text, place in zip(2 * texts, random.integers(length, size=2 * WORDS), strict=True):
        texts.append((*text[:place], *random.integers(count, size=int(random.random() < 0.8)), *text[place + 1 :]))

    def say(words: Speaker, text: tuple[int, ...], take: int) -> Sound:
        parts = [x[scenes.loud_part(x)] for x in (words[word][take] for word in text)]
        pause = np.zeros(int(max(random.uniform(-1, 0.5), 0) * RATE), np.float32)
        return np.concatenate([*parts[: len(parts) // 2], pause, *parts[len(parts) // 2 :]])

    return [[[say(words, text, take) for take in range(6)] for text in dict.fromkeys(texts)] for words in speakers]


def cast(
    kind: str, group: list[Speaker], random: np.random.Generator
) -> tuple[list[list[Sound]], list[tuple[int, Sound]]]:
    """The takes of each enrolled word, and the takes that are then said, each with its word's number."""
    group = [group[k] for k in random.permutation(len(group))]
    group = (
        group[:1]
        if kind in ("commands", "digits", "phrases", "long phrases")
        else group[:2]
        if kind == "another person"
        else group
    )
    if "phrases" in kind:
        short = random.choice([2, 2, 3]) if len(group[0]) == 10 else 2
        group = as_phrases(group, random.integers(4, 9) if kind == "long phrases" else short, random)
    else:
        order = random.permutation(len(group[0]))
        group = [[words[k] for k in order] for words in group]
    takes = random.permutation(len(group[0][0]))
    count = random.choice(
        [1, 2, 3, 5, 10, 20] if kind == "digits" else [2, 3, 4, 5, 5, 8] if "several" in kind else [1, 2, 3, 3, 3, 4]
    )
    teachers = group[1:] or group
    enrolled = [
        [teachers[k % len(teachers)][word][takes[2 + k % (len(takes) - 2)]] for k in range(count)]
        for word in range(WORDS)
    ]
    said = [(word, group[0][word][take]) for word in range(len(group[0])) for take in takes[:2]]
    return enrolled, [said[k] for k in random.permutation(len(said))]


def enrol(enrolled: list[list[Sound]], places: Places, random: np.random.Generator) -> vs.Recognizer:
    """Mostly from takes as they were recorded."""
    takes, way = [x for word in enrolled for x in word], random.random()
    if way < 0.15:
        place = random.choice(["hiss", "babble", "room"])
        takes = [places.apply(np.pad(x, RATE // 3), place, 1, (12, 30)) for x in takes]
    elif way < 0.25:
        takes = np.split(places.microphone(np.concatenate(takes)), np.cumsum([len(x) for x in takes])[:-1])
    return vs.Recognizer(RATE).fit(takes, np.repeat(range(WORDS), len(enrolled[0])), threads=1)


def stream_of(said: list[Sound], trimmed: bool, random: np.random.Generator) -> tuple[Sound, np.ndarray]:
    """The takes with pauses or, at times, with hardly any; and the seconds at which each word starts and ends."""
    pause, parts, spans, at = random.choice([0.02, 0.2, 0.5, 0.5, 0.5]), [np.zeros(RATE, np.float32)], [], RATE
    for x in said:
        loud, margin = (
            slice(0, len(x)) if trimmed else scenes.loud_part(x),
            int(random.uniform(0.5, 1.3) * pause * RATE),
        )
        parts.append(np.pad(x, margin)[loud.start : loud.stop + 2 * margin])
        spans.append((at + margin, at + len(parts[-1]) - margin))
        at += len(parts[-1])
    return np.concatenate(parts), np.array(spans) / RATE


def all_trials(data: Path, share: Path, rounds: int) -> Iterator[Trials]:
    """Each vocabulary hears its words and others, and then some talk."""
    random = np.random.default_rng(SEED)
    commands, digits, places = scenes.commands(data), scenes.digits(data), Places(data, share, random)
    for turn in range(rounds):
        for kind in (kind for kind, (count, *_) in KINDS.items() for _ in range(count)):
            group = (
                digits
                if kind == "digits"
                or random.random() < {"commands": 0, "phrases": 0.6, "long phrases": 0.7}.get(kind, 0.3)
                else commands
            )
            enrolled, said = cast(kind, group, random)
            recognizer, place = enrol(enrolled, places, random), random.choice(["quiet", "talker", *PLACES])
            x, spans = stream_of([x for _, x in said], "phrases" in kind, random)
            x = places.apply(x, place, 1, (4, 14) if place == "talker" else (4, 18))
            rows = _core.spotting_trials(recognizer._model, scenes.narrowed(x) if group is digits and turn % 3 else x)
            words, middle = np.array([word for word, _ in said]), rows[:, 1:3].mean(axis=1)
            take = np.abs(middle[:, None] - spans.mean(axis=1)).argmin(axis=1)
            inside = (spans[take, 0] < middle) & (middle < spans[take, 1])
            own, wanted = rows[:, 0] == words[take], int((words < WORDS).sum())
            keep = inside | ~own  # a part of the right word is neither right nor wrong
            yield Trials(
                kind,
                place,
                len(enrolled[0]),
                rows[keep, 4:],
                (WORDS * take + rows[:, 0])[keep],
                own[keep],
                wanted,
                len(said) - wanted,
            )

            talk = np.concatenate(
                [
                    np.roll(places.talk[k], random.integers(9 * RATE))[: 10 * RATE]
                    for k in random.integers(len(places.talk), size=TALK_SECONDS // 10)
                ]
            )
            rows = _core.spotting_trials(
                recognizer._model, places.apply(talk, random.choice(["quiet", place]), talk.var(), (6, 20))
            )
            yield Trials(
                "talk",
                kind,
                len(enrolled[0]),
                rows[:, 4:],
                np.arange(len(rows)),
                np.zeros(len(rows), bool),
                0,
                TALK_SECONDS,
            )


def fit(trials: list[Trials], names: list[str], units: int) -> monotone.Model:
    """On the clues that are named. A chance is taken if any of its rows is."""
    weights = [t.costs() for t in trials]
    chances = np.concatenate([100_000 * k + t.chances for k, t in enumerate(trials)])
    clues, right = np.vstack([t.clues for t in trials]), np.concatenate([t.right for t in trials])
    used, senses = np.isin(list(_core.clues()), names), np.array(list(_core.clues().values()))
    return monotone.fit(clues, used, senses, chances, right, np.concatenate(weights), units, SEED)


def report(trials: list[Trials], model: monotone.Model) -> None:
    """On the scenes that it was fitted to. bench/spotting_accuracy.py measures it on others."""
    tallies: dict[str, np.ndarray] = {}
    for t in trials:
        fired = model(t.clues) > 0
        counts = [len(set(t.chances[fired & t.right])), t.wanted, len(set(t.chances[fired & ~t.right])), t.others]
        name = f"{t.kind}, {t.place}" if t.kind == "commands" else t.kind
        tallies[name] = tallies.get(name, 0) + np.array(counts)
    for name, (hits, wanted, false, others) in sorted(tallies.items()):
        rates = (
            f"{100 * hits / wanted:.1f} % hits, {100 * false / others:.1f} false words a hundred others"
            if wanted
            else f"{3600 * false / others:.2f} false alarms an hour"
        )
        print(f"{name}: {rates}")


if __name__ == "__main__":
    data, work = material.folders(__doc__)
    found = list(all_trials(data, material.unpack_packages(work / "packages"), ROUNDS))
    fitted, spectral = fit(found, list(_core.clues()), UNITS), fit(found, SPECTRAL, 0)
    report(found, fitted)
    material.write_fitted("words", "confidence", fitted.numbers() + spectral.numbers()[-2:])
