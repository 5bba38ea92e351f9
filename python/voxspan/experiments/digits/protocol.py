"""One random example of each of a speaker's words, and the other takes as tests; repeated over draws."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.checks import Floats, as_count, as_signals
from ...subspace.frames import subspace_options
from ...words.recognizer import Recognizer
from ..estimates import Estimate
from ..running import Progress, quietly, results_of
from . import ablation
from .cepstra import lpcc, mfcc
from .paper import FRAME_LENGTH, HOP_LENGTH, RATE, SNRS, SUB1, SUB2, TABLE_1, Setting
from .takes import Speaker, Takes, can_be_tested
from .warping import euclidean, projection, warped_distances

Integers = NDArray[np.intp]
Method = Setting | str
Condition = tuple[Method, int | None]
"""A method, and the tests' signal-to-noise ratio in dB; None for the takes as they are."""

MAX_DRAWS = 1000
RECOGNIZER = "Recognizer"
BASELINES = {"LPCC1": (lpcc, euclidean), "LPCC2": (lpcc, projection), "MFCC": (mfcc, euclidean)}
COMPARED: tuple[Method, ...] = (SUB1, SUB2, *BASELINES, RECOGNIZER)

ENERGY_SWEEP = [Setting(energy=energy) for energy in (0.75, 0.8, 0.85, 0.9, 0.95, 0.99)]
DIMENSION_SWEEP = [Setting(dimension=dimension) for dimension in (8, 12, 16, 20, 24, 28, 32)]
OVERFITTED = ENERGY_SWEEP[-1]
"""It is tested in noise too, since the paper warns that too large an energy ratio may cost robustness."""


@dataclass(frozen=True, repr=False)
class Results:
    """What `run` measured.

    Attributes:
        rates: For each method and noise level, the percentage of tests that were right, as (speakers, draws).
        trajectories: For each setting, the mean number of trajectories a prototype, as (speakers, draws).
        confusions: For each compared method without noise, how often each of `takes.words` was taken for each.
    """

    takes: Takes
    draws: int
    seed: int
    rates: dict[Condition, Floats]
    trajectories: dict[Setting, Floats]
    confusions: dict[Method, Integers]

    def by_draw(self, method: Method, snr: int | None = None) -> Floats:
        """The mean of the speakers' rates in each draw. All methods share the draws, so differences are paired."""
        means: Floats = self.rates[method, snr].mean(axis=0)
        return means

    def rate(self, method: Method, snr: int | None = None) -> Estimate:
        """The recognition rate in percent, with its interval over draws."""
        return Estimate.of_percentages(self.by_draw(method, snr))

    def count(self, setting: Setting) -> Estimate:
        """The number of trajectories a prototype, with its interval over draws."""
        return Estimate.of(self.trajectories[setting].mean(axis=0))

    @property
    def tests(self) -> int:
        """The number of tests in a draw."""
        return self.takes.count - sum(len(speaker.words) for speaker in self.takes.speakers)

    @property
    def chance(self) -> float:
        """The rate that guessing would give."""
        return float(np.mean([100 / len(speaker.words) for speaker in self.takes.speakers]))

    def __repr__(self) -> str:
        return f"<Results of {self.draws} draws on {self.takes!r}>"


def run(
    takes: Takes, *, draws: int = 10, seed: int = 0, threads: int | None = None, progress: Progress = quietly
) -> Results:
    """Run Table 1, the sweeps, the baselines, the noise levels and the ablation.

    Args:
        takes: From `load_takes`.
        draws: How often the examples are drawn, from 2 to 1,000.
        seed: Of the draws and the noise. The same seed gives the same results, for any number of threads.
        threads: The most threads to use; by default, one for each core that the process may use.
        progress: Shows how far it has got.

    Raises:
        ValueError: A speaker has nothing to test, or an option is out of range.
    """
    draws, seed = as_count(draws, "draws", least=2), as_count(seed, "seed", least=0)
    if draws > MAX_DRAWS:
        raise ValueError(f"draws must be at most {MAX_DRAWS}, not {draws}")
    if not takes.speakers or not all(can_be_tested(speaker.words) for speaker in takes.speakers):
        raise ValueError("takes must have speakers, each with two words and a second take of one of them")
    words = takes.words
    trials = [Trial(speaker, words, draws, seed) for speaker in takes.speakers]
    jobs = [partial(job, trial) for trial in trials for job in _jobs()]
    rates, counts = defaultdict(list), defaultdict(list)
    confusions = {method: np.zeros((len(words), len(words)), np.intp) for method in COMPARED}
    for scores in results_of(jobs, "Recognising", threads, progress):
        for condition, score in scores.items():
            rates[condition].append(score.rates)
            method, snr = condition
            if snr is None and isinstance(method, Setting):
                counts[method].append(score.trajectories)
            if snr is None and method in confusions:
                confusions[method] += score.confusions
    stacked_rates = {condition: np.array(rows) for condition, rows in rates.items()}
    return Results(takes, draws, seed, stacked_rates, {s: np.array(rows) for s, rows in counts.items()}, confusions)


@dataclass
class Score:
    """One speaker's rate in each draw, confusions over all draws, and trajectories a prototype in each draw."""

    rates: Floats
    confusions: Integers
    trajectories: Floats | None = None


class Trial:
    """One speaker's takes, draws and noise. They depend on the seed and the name, not on the other speakers.

    Attributes:
        signals: Every take, word after word.
        said: The place of each take's word among all speakers' words.
        drawn: (draws, words), the take that is each word's example. No take comes twice before all have come once.
        examples: The takes that are ever drawn. Each is compared with each take once, whatever the number of draws.
    """

    def __init__(self, speaker: Speaker, words: list[str], draws: int, seed: int) -> None:
        self._entropy = [seed, zlib.crc32(speaker.name.encode(errors="backslashreplace"))]
        self._word_count = len(words)
        sizes = [len(signals) for signals in speaker.words.values()]
        self.signals = as_signals(x for signals in speaker.words.values() for x in signals)
        self.said = np.repeat([words.index(word) for word in speaker.words], sizes)
        random = np.random.default_rng([*self._entropy, 0])
        orders = [np.concatenate([random.permutation(n) for _ in range(0, draws, n)])[:draws] for n in sizes]
        self.drawn = np.transpose(orders) + np.cumsum([0, *sizes[:-1]])
        ever_drawn = np.unique(self.drawn)
        self._columns = np.searchsorted(ever_drawn, self.drawn)
        self.examples = [self.signals[k] for k in ever_drawn]

    def queries(self, snr: int | None) -> list[Floats]:
        """Every take, under white noise that is exactly `snr` dB below the whole of it."""
        if snr is None:
            return self.signals
        random = np.random.default_rng([*self._entropy, 1, snr])
        noises = (random.standard_normal(len(x)) for x in self.signals)
        return [x + n * (x.std() / n.std() * 10 ** (-snr / 20)) for x, n in zip(self.signals, noises, strict=True)]

    def nearest(self, distances: Floats) -> Score:
        """Score the minimum-distance rule, given the distances (takes, examples)."""
        return self.score([distances[:, columns].argmin(axis=1) for columns in self._columns])

    def score(self, choices: Sequence[Sequence[int] | Integers]) -> Score:
        """Score, for each draw, the example that each take was matched with. The examples themselves do not count."""
        rates, confusions = [], np.zeros((self._word_count, self._word_count), np.intp)
        for drawn, chosen in zip(self.drawn, choices, strict=True):
            said, heard = np.delete(self.said, drawn), np.delete(self.said[drawn[chosen]], drawn)
            rates.append(100 * np.mean(said == heard))
            np.add.at(confusions, (said, heard), 1)
        return Score(np.array(rates), confusions)

    def mean_by_draw(self, values: Sequence[int]) -> Floats:
        """The mean, over each draw's examples, of something that every example has."""
        means: Floats = np.asarray(values)[self._columns].mean(axis=1)
        return means


Scores = dict[Condition, Score]


def _jobs() -> list[Callable[[Trial], Scores]]:
    settings = sorted({*TABLE_1, *ENERGY_SWEEP, *DIMENSION_SWEEP})
    dimensions = sorted({setting.dimension for setting in settings})
    return [
        *(partial(_ablate, steps) for steps in (ablation.distance, ablation.level_and_timing)),
        *(partial(_classify, [s for s in settings if s.dimension == m]) for m in dimensions),
        *(partial(_warp, name) for name in BASELINES),
        _recognize,
    ]


def _classify(settings: list[Setting], trial: Trial) -> Scores:
    """Settings of one dimension, which share each example's decomposition."""
    options = subspace_options(FRAME_LENGTH, HOP_LENGTH, settings[0].dimension, "kernel")
    swept = _core.sweep_classifiers(trial.examples, options, [(s.max_angle, s.energy) for s in settings], 1)
    scores: Scores = {}
    for setting, (classifier, counts) in zip(settings, swept, strict=True):
        for snr in (None, *SNRS) if setting in (SUB1, SUB2, OVERFITTED) else (None,):
            scores[setting, snr] = trial.nearest(classifier.distances(trial.queries(snr), 1))
        scores[setting, None].trajectories = trial.mean_by_draw(counts)
    return scores


def _warp(name: str, trial: Trial) -> Scores:
    features, measure = BASELINES[name]
    examples = [features(x) for x in trial.examples]
    return {
        (name, snr): trial.nearest(warped_distances(examples, [features(x) for x in trial.queries(snr)], measure))
        for snr in (None, *SNRS)
    }


def _recognize(trial: Trial) -> Scores:
    recognizers = [
        Recognizer(RATE).fit([trial.signals[k] for k in drawn], range(len(drawn)), threads=1) for drawn in trial.drawn
    ]
    scores: Scores = {}
    for snr in (None, *SNRS):
        queries = trial.queries(snr)
        scores[RECOGNIZER, snr] = trial.score([np.array(r.predict(queries, threads=1)) for r in recognizers])
    return scores


def _ablate(steps: Callable[[list[Floats], list[Floats]], dict[str, Floats]], trial: Trial) -> Scores:
    return {(step, None): trial.nearest(distances) for step, distances in steps(trial.examples, trial.signals).items()}
