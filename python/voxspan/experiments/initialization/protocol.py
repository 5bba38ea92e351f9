"""Comparing the starts over some recordings, and over synthetic signals."""

import math
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..._base.checks import Floats, as_count, as_real
from ...phonetics.recordings import Failure, find_recordings
from ..estimates import Estimate
from ..running import Progress, one_blas_thread, outcomes_of, quietly, results_of
from . import resolution
from .analysis import Analysis, Excerpt, Measures, analyse
from .fitting import STARTS

PHRASE = Path(__file__).with_name("in-arithmetic.flac")
"""The paper's phrase, made by espeak-ng: it is synthetic speech."""

# Neighbouring frames overlap and are alike, so intervals come from the means of long runs of them.
_MOST_RUNS, _SHORTEST_RUN = 20, 10


@dataclass(frozen=True, repr=False)
class Results:
    """What `run` measured. Starts are in the order of `STARTS`.

    Attributes:
        source: What was analysed, for the report.
        recordings: Each recording's title, the rate in Hz at which it was fitted, and its number of sounding frames.
        measures: Of all those frames, recording after recording.
        curves: (starts, 51), the mean log-likelihood by iteration, over the frames that no start failed on.
        excerpt: Of the first recording.
        resolved: (starts, 2, separations, trials), as `resolution.measure` gives it.
        failures: The files that could not be used.
    """

    source: str
    seed: int
    silence: float
    recordings: list[tuple[str, int, int]]
    measures: Measures
    curves: Floats
    excerpt: Excerpt
    resolved: Floats
    failures: list[Failure]

    def of(self, measure: str, start: str) -> Floats:
        """A field of `measures` for one start, with NaN in the frames that any start failed on."""
        values: Floats = getattr(self.measures, measure)[[*STARTS].index(start)]
        return np.where(np.isnan(self.measures.last).any(axis=0), np.nan, values)

    def failed(self, start: str) -> int:
        """The number of sounding frames that could not be fitted from a start."""
        return int(np.isnan(self.measures.last[[*STARTS].index(start)]).sum())

    def __repr__(self) -> str:
        return f"<Results of {self.measures.last.shape[1]} frames in {len(self.recordings)} recordings>"


def over_frames(values: Floats) -> Estimate:
    """The mean of consecutive frames' values, with an interval from the means of up to 20 runs of them."""
    known = values[~np.isnan(values)]
    if len(known) == 0:
        return Estimate(math.nan, math.nan)
    runs = np.array_split(known, np.clip(len(known) // _SHORTEST_RUN, 1, _MOST_RUNS))
    return Estimate(float(known.mean()), Estimate.of([run.mean() for run in runs]).margin)


def run(
    *sources: str | os.PathLike[str],
    seed: int = 0,
    silence: float = 40.0,
    channel: int | None = None,
    track: int | None = None,
    threads: int | None = None,
    progress: Progress = quietly,
) -> Results:
    """Compare the starts on some recordings, and on synthetic pairs of resonances.

    Args:
        sources: Audio files and folders of them; by default `PHRASE`.
        seed: Of the AR(1) start and the synthetic signals. The same seed gives the same results, for any `threads`.
        silence: A frame is left out if its energy is more than this many dB below the recording's loudest frame.
        channel, track: As for `voxspan.load`.
        threads: The most threads to use; by default, one for each core that the process may use.
        progress: Shows how far it has got.

    Raises:
        OSError, ValueError: No recording could be used, for this reason; or an option is out of range.
    """
    seed, silence = as_count(seed, "seed", least=0), as_real(silence, "silence")
    if not 0 < silence <= 200:
        raise ValueError(f"silence must be above 0 and at most 200 dB, not {silence:g}")
    recordings, failures = find_recordings(sources or [PHRASE], pair=False)
    jobs = [partial(analyse, recording, seed, silence, channel, track) for recording in recordings]
    analyses: list[Analysis] = []
    excerpt = None
    if len(jobs) == 1:  # the threads and the progress bar go to its frames
        with one_blas_thread():
            only, excerpt = jobs[0](threads, progress)
        analyses.append(only)
    else:
        for recording, outcome in zip(recordings, outcomes_of(jobs, "Fitting", threads, progress), strict=True):
            if isinstance(outcome, Exception):
                failures.append(Failure(recording.audio, outcome))
            else:
                analyses.append(outcome[0])
                excerpt = excerpt or outcome[1]
    if excerpt is None:
        raise failures[0].error

    trials = [partial(resolution.measure, start, seed) for start in STARTS]
    measures = Measures(*(np.hstack(parts) for parts in zip(*(a.measures for a in analyses), strict=True)))
    fitted = np.isfinite(measures.last).all(axis=0).sum()
    names = ", ".join(f"“{Path(source).resolve().name}”" for source in sources[:3])
    names += f" and {len(sources) - 3} more" if len(sources) > 3 else ""
    return Results(
        names or "“in arithmetic” in synthetic speech from espeak-ng",
        seed,
        silence,
        [(analysis.title, analysis.rate, analysis.measures.last.shape[1]) for analysis in analyses],
        measures,
        np.sum([analysis.curve_sums for analysis in analyses], axis=0) / (fitted or math.nan),
        excerpt,
        np.array(results_of(trials, "Resolving", threads, progress)),
        failures,
    )
