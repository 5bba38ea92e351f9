"""The report of the digits experiment."""

from collections.abc import Sequence

import numpy as np

from ..claims import Verdict
from ..estimates import Estimate
from ..reports import Figure, Report, Section, Table, Value
from . import figures
from .ablation import STEPS
from .paper import BASELINE_RATES, CITATION, CONFUSIONS, SNRS, SUB1, SUB2, TABLE_1, Setting, find_digit
from .protocol import COMPARED, DIMENSION_SWEEP, ENERGY_SWEEP, OVERFITTED, RECOGNIZER, Method, Results
from .verdicts import RULES, confusion_share, judge, published_rate, reaches

_RATE = {"paper_rate": "Rate in the paper (%)", "rate": "Rate here (%)"}
_MOST_WORDS_IN_A_MATRIX = 30


def report(results: Results) -> Report:
    """Set a run beside the paper."""
    sections = (_table_1, _baselines, _ablation, _noise, _sweeps, _confusions, _trajectories, _method)
    return Report(
        "digits",
        "Subspace trajectories as a word classifier",
        f"The experiments of {CITATION}, on {results.takes.source}.",
        _findings(results),
        judge(results),
        [section(results) for section in sections],
        [*(str(failure.error) for failure in results.takes.failures), *results.takes.notes],
    )


def _findings(results: Results) -> list[str]:
    outcome = {Verdict.holds: "reaches", Verdict.fails: "falls short of"}.get(
        reaches(results, "", SUB1, SUB2).verdict, "does not clearly reach"
    )
    best = max(BASELINE_RATES, key=lambda name: results.rate(name).mean)
    best_in_noise = max(BASELINE_RATES, key=lambda name: results.rate(name, SNRS[-1]).mean)
    gains = dict.fromkeys(STEPS.values(), 0.0)
    for step, gain in _step_gains(results).items():
        gains[STEPS[step]] += gain.mean
    return [
        f"The published classifier {outcome} the paper's rates on these recordings: Sub1 gets {results.rate(SUB1)} % "
        f"right (the paper: {TABLE_1[SUB1].rate} %) and Sub2 {results.rate(SUB2)} % ({TABLE_1[SUB2].rate} %). "
        f"The best baseline, {best}, gets {results.rate(best)} %, and voxspan's Recognizer "
        f"{results.rate(RECOGNIZER)} %.",
        f"Evening out level changes Sub1's rate by {gains['level']:+.1f} points, aligning time then by "
        f"{gains['timing']:+.1f}, and changing the distance by {gains['distance']:+.1f}, which makes "
        f"{results.rate([*STEPS][-1])} %.",
        f"In white noise at {SNRS[-1]} dB, Sub2 gets {results.rate(SUB2, SNRS[-1])} %, the best baseline there "
        f"({best_in_noise}) {results.rate(best_in_noise, SNRS[-1])} %, and Recognizer "
        f"{results.rate(RECOGNIZER, SNRS[-1])} %. Chance is {results.chance:.1f} %.",
    ]


def _settings_table(results: Results, name: str, caption: str | None, settings: Sequence[Setting]) -> Table:
    columns = {"name": "", "dimension": "m", "max_angle": "θ (°)", "energy": "E", **_RATE}
    columns |= {"paper_trajectories": "Trajectories in the paper", "trajectories": "Trajectories here"}
    rows: list[tuple[Value, ...]] = []
    for s in settings:
        rate, count = TABLE_1.get(s, (None, None))
        rows.append((str(s) if s in (SUB1, SUB2) else "", *s, rate, results.rate(s), count, results.count(s)))
    return Table(name, caption, columns, rows)


def _table_1(results: Results) -> Section:
    caption = "Recognition rate and trajectories a prototype, by dimension m, transition bound θ and energy ratio E"
    return Section("Table 1", [_settings_table(results, "table1", caption, [*TABLE_1])])


def _baselines(results: Results) -> Section:
    rates = [(str(method), published_rate(method), results.rate(method)) for method in COMPARED]
    by_speaker: list[tuple[Value, ...]] = [
        (speaker.name, *(Estimate.of_percentages(results.rates[method, None][k]) for method in COMPARED))
        for k, speaker in enumerate(results.takes.speakers)
    ]
    return Section(
        "Baselines",
        [
            "LPCC1 is linear-prediction cepstra with the Euclidean distance, LPCC2 the same with the projection "
            "measure, and MFCC mel cepstra with the Euclidean distance; all use dynamic time warping. Recognizer is "
            "voxspan's own descendant of the subspace method, and is not in the paper.",
            "The baselines have the paper's frames, 12 cepstra and lifter. Where it is silent, they have no "
            "pre-emphasis, no slope limit, and a floor 30 dB below each frame. Only Recognizer finds a word's ends "
            "itself, so takes with silence around them favour it.",
            Table("baselines", "Without added noise", {"method": "Method", **_RATE}, rates),
            Table("speakers", "Rate by speaker (%)", {"speaker": "Speaker", **_headings(COMPARED)}, by_speaker),
        ],
    )


def _step_gains(results: Results) -> dict[str, Estimate]:
    before: list[Method] = [SUB1, *STEPS]
    return {s: Estimate.of(results.by_draw(s) - results.by_draw(b)) for s, b in zip(STEPS, before, strict=False)}


def _ablation(results: Results) -> Section:
    rows: list[Sequence[Value]] = [("Sub1, as published", "", results.rate(SUB1), None)]
    rows += [(step, STEPS[step], results.rate(step), gain) for step, gain in _step_gains(results).items()]
    columns = {"step": "Step", "changes": "It changes", "rate": "Rate (%)", "gain": "Gain (points)"}
    return Section(
        "Level, timing and distance",
        [
            "The published classifier compares frame t of a test with frame t of an example, at their recorded "
            "amplitudes, along the strongest directions only. These steps lift those limits one after another. Each "
            "keeps the steps before it, so its gain depends on the order. From the second step on, every second "
            "frame is compared.",
            Figure("ablation", "Sub1 after each step, without added noise.", figures.ablation(results)),
            Table("ablation", "The same, with each step's gain", columns, rows),
        ],
    )


def _noise(results: Results) -> Section:
    methods = [*COMPARED, OVERFITTED]
    rows: list[tuple[Value, ...]] = [
        (str(snr or "no noise"), *(results.rate(method, snr) for method in methods)) for snr in (None, *SNRS)
    ]
    columns = {"snr_db": "SNR (dB)", **_headings(COMPARED), "high_energy": f"Sub1 with E = {OVERFITTED.energy}"}
    caption = "Figure 6. White noise is added to the tests only. The paper's text gives no values to set beside these."
    return Section(
        "White noise", [Figure("figure6", caption, figures.noise(results)), Table("noise", "Rate (%)", columns, rows)]
    )


def _sweeps(results: Results) -> Section:
    energy = figures.sweep(results, ENERGY_SWEEP, "energy", "energy ratio E")
    dimension = figures.sweep(results, DIMENSION_SWEEP, "dimension", "dimension m")
    return Section(
        "Energy ratio and dimension",
        [
            Figure("figure4", "Figure 4. The energy ratio varies, with m = 20 and θ = 25°.", energy),
            Figure("figure5", "Figure 5. The dimension varies, with θ = 25° and E = 0.9.", dimension),
            _settings_table(results, "energy", None, ENERGY_SWEEP),
            _settings_table(results, "dimension", None, DIMENSION_SWEEP),
        ],
    )


def _confusions(results: Results) -> Section:
    words = results.takes.words
    counts = [
        (str(method), words[said], words[heard], int(matrix[said, heard]))
        for method, matrix in results.confusions.items()
        for said, heard in np.argwhere(matrix)
    ]
    parts: list[str | Table] = [
        "The paper finds most mistakes among digits that sound alike. It does not say with which setting.",
        Table("confusions", None, dict.fromkeys(("method", "said", "heard", "count"), ""), counts),
    ]
    shares = [[confusion_share(results, method, *confusion[:2]) for method in COMPARED] for confusion in CONFUSIONS]
    rows = [(*row, *(s and round(s.mean, 1) for s in ours)) for row, ours in zip(CONFUSIONS, shares, strict=True)]
    columns = {"said": "Said", "heard": "Heard", "paper": "The paper", **_headings(COMPARED)}
    caption = "Each confusion's share of the digit's mistakes (%); empty where there were none"
    found = any(share is not None for ours in shares for share in ours)
    parts.append(Table("paper-confusions", caption if found else None, columns, rows))
    if len(words) > _MOST_WORDS_IN_A_MATRIX:
        return Section("Confusions", [*parts, "With this many words, the counts are only in digits-confusions.csv."])
    matrix = results.confusions[SUB1]
    fractions = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    cells = [(word, *(round(100 * share) or None for share in row)) for word, row in zip(words, fractions, strict=True)]
    caption = "Sub1: what each word (a row) was heard as (a column), in % of its tests"
    headings = {str(k): heading for k, heading in enumerate(["", *words])}
    return Section("Confusions", [*parts, Table(None, caption, headings, cells, [[0, *row] for row in fractions])])


def _trajectories(results: Results) -> Section:
    speaker = results.takes.speakers[0]
    words = [*speaker.words]
    eight, five = find_digit("eight", words), find_digit("five", words)
    first, second = (words[eight], words[five]) if eight is not None and five is not None else words[:2]
    parts: list[str | Figure] = [
        "Each surface is one trajectory: σ·v over its entries and frames. Titles are [rank: first-last frame] energy, "
        "as in the paper, whose Figure 1 is titled [1: 9-54] 4438.67. Energies depend on the recording's level."
    ]
    panels = (first, SUB1, 1), (first, SUB1, 9), (second, Setting(energy=0.85), 9)
    for number, (word, setting, most) in enumerate(panels, start=1):
        drawing, count = figures.strongest(speaker.words[word][0], setting, most)
        which = "The dominant trajectory" if most == 1 else f"Trajectories 1 to {min(most, count)} of {count}"
        caption = (
            f"Figure {number}. {which} in “{word}”, spoken by "
            f"“{speaker.name}”, with m = 20, θ = 25° and E = {setting.energy}."
        )
        parts.append(Figure(f"figure{number}", caption, drawing))
    return Section("Trajectories", parts)


def _method(results: Results) -> Section:
    takes = results.takes
    sizes = [len(signals) for speaker in takes.speakers for signals in speaker.words.values()]
    each = " to ".join(map(str, sorted({min(sizes), max(sizes)})))
    rows = [
        ("Speakers", "3 men", str(len(takes.speakers))),
        ("Words", "11", str(len(takes.words))),
        ("Takes a word", "10", f"{each}, {takes.count} in all"),
        ("Draws of the examples", "1", f"{results.draws}, from seed {results.seed}"),
        ("Audio", "10 kHz, about 24 dB above its noise", "resampled to 10 kHz; not trimmed or levelled"),
    ]
    return Section(
        "Method",
        [
            Table("protocol", "The data", {"item": "", "paper": "The paper", "ours": "This run"}, rows),
            "In each draw, one random take of each of a speaker's words is the example and the others are tests. A "
            "rate is the mean over speakers. Its interval is Student's, over the draws: it covers the choice of "
            "examples, not other speakers or takes. All methods get the same draws and the same noise.",
            RULES,
        ],
    )


def _headings(methods: Sequence[Method]) -> dict[str, str]:
    return {str(method).lower(): str(method) for method in methods}
