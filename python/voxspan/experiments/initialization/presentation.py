"""The report of the initialization experiment."""

import numpy as np

from ..claims import Verdict, beats
from ..estimates import Estimate
from ..reports import Figure, Report, Section, Table, Value
from . import figures, resolution
from .fitting import ITERATIONS, RATE, STARTS, SUBSPACE
from .protocol import Results, over_frames
from .verdicts import RIVALS, RULES, judge, leads, resolved

CITATION = "Smith, de Freitas, Robinson and Niranjan, “Speech modelling using subspace and EM techniques”, NIPS (1999)"

_WEIGHTINGS = {start: weighting for start, (init, weighting) in STARTS.items() if init == "subspace"}
_KEYS: list[str] = [weighting if init == "subspace" else init for init, weighting in STARTS.values()]


def report(results: Results) -> Report:
    """Set a run beside the paper."""
    return Report(
        "initialization",
        "Where to start EM on speech",
        f"The experiment of {CITATION}, on {results.source}.",
        _findings(results),
        judge(results),
        [section(results) for section in (_starts, _tracks, _likelihood, _resolution, _method)],
        [str(failure.error) for failure in results.failures],
    )


def _findings(results: Results) -> list[str]:
    findings = []
    for rival in RIVALS:
        outcomes: dict[Verdict, list[str]] = {}
        for name, lead in leads(results).items():
            outcomes.setdefault(beats(lead[rival]), []).append(name)
        words = {Verdict.holds: "better", Verdict.fails: "worse", Verdict.inconclusive: "not measurably different"}
        parts = [f"{text} in {_listed(outcomes[verdict])}" for verdict, text in words.items() if verdict in outcomes]
        findings.append(f"Against the {rival} start, 4SID is {', and '.join(parts)}.")
    best: dict[str, list[str]] = {}
    merits: dict[str, list[float]] = {
        "likelihood": [over_frames(results.of("last", start)).mean for start in _WEIGHTINGS],
        "smoothness": [-over_frames(results.of("jump", start)).mean for start in _WEIGHTINGS],
        "resolution": [resolved(results, start).mean() for start in _WEIGHTINGS],
        "formants found": [over_frames(results.of("formants_found", start)).mean for start in _WEIGHTINGS],
    }
    for name, values in merits.items():
        if np.isfinite(values).all():
            best.setdefault([*_WEIGHTINGS.values()][np.argmax(values)], []).append(name)
    leaders = "; ".join(f"the {weighting} one in {_listed(names)}" for weighting, names in best.items())
    findings.append(f"The paper left 4SID's weighting open. Of three, the best on average is {leaders}.")
    return findings


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _starts(results: Results) -> Section:
    measures = {
        "first": ("initial_log_likelihood", "Log-likelihood of the start"),
        "last": ("log_likelihood", "After EM"),
        "jump": ("jump_hz", "Mean jump (Hz)"),
        "resonances": ("resonances", "Resonances a frame"),
        "formants_found": ("formants_found", "F1-F3 found (%)"),
    }
    rows = [
        (
            start,
            *(over_frames(results.of(measure, start)) for measure in measures),
            over_frames(results.of("last", start) - results.of("last", SUBSPACE)) if start != SUBSPACE else None,
            results.failed(start),
        )
        for start in STARTS
    ]
    columns = {"start": "Start", **dict(measures.values())}
    columns |= {"likelihood_difference": "Likelihood less 4SID's", "failed_frames": "Failed frames"}
    return Section(
        "The starts",
        [
            "Plain “4SID” has the canonical-variate weighting; the last two rows have the principal-component one "
            "and none. Frames differ far more than starts do, so compare likelihoods by their difference.",
            Table("starts", f"Means over {results.measures.last.shape[1]} frames", columns, rows),
        ],
    )


def _tracks(results: Results) -> Section:
    caption = (
        f"Figure 1. “{results.excerpt.title}”, with the frequencies of A's eigenvalues after {ITERATIONS} iterations "
        f"from each start. Dots are narrower than {resolution.WIDEST} Hz, and crosses wider."
    )
    return Section(
        "Tracks",
        [
            "The paper judges tracks by eye. Here a jump is the distance from a resonance to the nearest one in the "
            "next or the previous frame. Tracks that stand still in the wrong place would also be smooth, so “F1-F3 "
            "found” counts the formants of voiced frames that have a resonance within 10 %. Those formants come from "
            "voxspan's default tracker, which makes mistakes of its own.",
            Figure("figure1", caption, figures.tracks(results.excerpt)),
        ],
    )


def _likelihood(results: Results) -> Section:
    keys = dict.fromkeys(_KEYS, "")
    by_iteration = [(k, *map(float, values)) for k, values in enumerate(results.curves.T)]
    ends = np.cumsum([count for *_, count in results.recordings])
    pieces = [np.split(results.of("last", start), ends[:-1]) for start in STARTS]
    by_recording = [
        (*recording, *(over_frames(last).mean for last in lasts))
        for recording, *lasts in zip(results.recordings, *pieces, strict=True)
    ]
    caption = (
        "Figure 2. Samples are in 16-bit units, as in the paper; 6 dB more level lowers every curve by 0.69 a sample."
    )
    return Section(
        "Likelihood",
        [
            Figure("figure2", caption, figures.likelihoods(results)),
            Table("likelihood", None, {"iteration": "", **keys}, by_iteration),
            Table("recordings", None, {"recording": "", "rate_hz": "", "frames": "", **keys}, by_recording),
        ],
    )


def _resolution(results: Results) -> Section:
    summary: list[tuple[Value, ...]] = []
    details: list[tuple[Value, ...]] = []
    for start in STARTS:
        before, after = (resolved(results, start, after_em=after_em) for after_em in (False, True))
        limits = (resolution.threshold(trials.mean(axis=1)) for trials in (before, after))
        shares = (Estimate.of_percentages(trials.mean(axis=0)) for trials in (before, after))
        summary.append((start, *shares, *(limit and round(limit) for limit in limits)))
        details += [
            (start, hertz, *map(Estimate.of_percentages, pair))
            for hertz, *pair in zip(resolution.SEPARATIONS, before, after, strict=True)
        ]
    shared = {"resolved_by_start": "Resolved by the start (%)", "resolved_after_em": "After EM (%)"}
    limit_columns = {"limit_of_start_hz": "Limit of the start (Hz)", "limit_after_em_hz": "After EM (Hz)"}
    caption = "Over all separations. The limit is the separation at which half are resolved; empty if none is so wide"
    return Section(
        "Resolution",
        [
            "This part does not use the recordings. Each trial is one frame of white noise through two resonators, "
            f"{resolution.BANDWIDTH} Hz wide and centred between {resolution.CENTRES[0]} and {resolution.CENTRES[1]} "
            f"Hz, with more white noise {resolution.SNR} dB below it. It is fitted as speech is. A pair is resolved if "
            f"each resonance has a pole narrower than {resolution.WIDEST} Hz within half their separation.",
            Figure("resolution", f"{resolution.TRIALS} trials at each separation.", figures.resolution(results)),
            Table("resolution", caption, {"start": "Start", **shared, **limit_columns}, summary),
            Table("separations", None, {"start": "", "separation_hz": "", **shared}, details),
        ],
    )


def _method(results: Results) -> Section:
    slower = sum(rate < RATE for _, rate, _ in results.recordings)
    departure = (
        f"Recordings below 16 kHz, of which there were {slower}, were fitted at their own rate, since a model would "
        "otherwise spend itself on the empty band. Their frames have fewer samples, and so a higher likelihood."
    )
    return Section(
        "Method",
        [
            "As in the paper: 16 kHz, frames of 15 ms every 7.5 ms, the mean removed, a Hamming window, order 8, block "
            f"size 16, a diagonal Q and {ITERATIONS} iterations. The paper used one recording of a man and an unstated "
            f"silence threshold. Here frames more than {results.silence:g} dB below their recording's loudest are "
            f"silent. Recordings: {len(results.recordings)}. Seed: {results.seed}.",
            *([departure] if slower else []),
            "Means are over the frames that every start could fit. Their intervals are Student's, over the means of up "
            "to 20 runs of consecutive frames. Unlike the paper, voxspan moves a start's unstable poles inside the "
            "unit circle and keeps variances above a floor, both of which prevent failures. Its ARMA and "
            "AR(1) starts are its own, not the paper's software. Every frame gets the same random part of the AR(1) "
            "start, which can leave a wide pole standing at one frequency and flatter that start's smoothness.",
            RULES,
        ],
    )
