"""The paper's claims, judged by a run."""

import itertools
import math

import numpy as np

from ..claims import Claim, Verdict, above, best_of, gains, together, within
from ..estimates import Estimate
from .paper import BASELINE_RATES, CONFUSIONS, SNRS, SUB1, SUB2, TABLE_1, Setting, find_digit
from .protocol import OVERFITTED, Method, Results

MARGIN = 5
"""Points by which a rate may fall short of another, and still count as reaching it."""
COUNT_FACTOR = 2
"""By which a number of trajectories may differ from the paper's."""

RULES = (
    f"A rate counts as reached if its whole interval lies less than {MARGIN} points below the paper's, or higher. "
    "A gain holds if its interval lies above zero, and only in part if that lies below half of the paper's gain. "
    f"Numbers of trajectories agree if they are within a factor of {COUNT_FACTOR}. "
    "Withstanding noise means both losing less and ending up ahead. "
    f"A setting hardly matters if the intervals of its effects lie within {MARGIN} points of zero. "
    "A confusion holds if it makes up more than half of the digit's mistakes, by Wilson's interval for the mistakes "
    "of one draw. All draws use the same takes, so for a verdict no rate or difference counts as known more closely "
    "than to three tests of a draw."
)

_PUBLISHED: dict[Method, float] = {setting: row.rate for setting, row in TABLE_1.items()}
_PUBLISHED.update(BASELINE_RATES.items())


def published_rate(method: Method) -> float | None:
    """The paper's rate without added noise, if it gives one."""
    return _PUBLISHED.get(method)


def judge(results: Results) -> list[Claim]:
    """Every claim of section 5."""
    low_energy, high_energy = Setting(energy=0.75), Setting(energy=0.95)
    narrow, wide = Setting(max_angle=15.0), Setting(max_angle=30.0)
    small, large = Setting(dimension=16), Setting(dimension=28)
    return [
        reaches(results, "The classifier reaches its published rates", SUB1, SUB2),
        _comparable(results),
        _counts_agree(results),
        _better(results, "A higher energy ratio raises the rate", "E from 0.75 to 0.95", low_energy, high_energy),
        _better(results, "A higher dimension raises the rate", "m from 16 to 28", small, large),
        _better(results, "Sub2 is better than Sub1", "Sub1 to Sub2", SUB1, SUB2),
        _insensitive(results, [narrow, SUB1, wide]),
        _more(results, "A higher energy ratio makes more trajectories", "E from 0.75 to 0.95", low_energy, high_energy),
        _more(results, "A higher dimension makes more trajectories", "m from 16 to 28", small, large),
        _more(results, "A tighter transition bound makes more trajectories", "θ from 30° to 15°", wide, narrow),
        reaches(results, "The three baselines reach their published rates", *BASELINE_RATES),
        _best_baseline(results),
        _robust(results),
        _overfits(results),
        *(_confused(results, *confusion) for confusion in CONFUSIONS),
        Claim("The classifier is comparable with HMM recognisers", Verdict.untested, "no figure", "no HMM is run"),
    ]


def reaches(results: Results, statement: str, *methods: Method) -> Claim:
    """Whether these methods reach their published rates."""
    return Claim(
        statement,
        together(above(_cautious(results, results.rate(method)), _PUBLISHED[method] - MARGIN) for method in methods),
        ", ".join(f"{method} {_PUBLISHED[method]} %" for method in methods),
        ", ".join(f"{method} {results.rate(method)} %" for method in methods),
    )


def _cautious(results: Results, points: Estimate) -> Estimate:
    """What none of n tests shows may still happen in 3 / n of all takes, however many draws agree."""
    return Estimate(points.mean, max(points.margin, 100 * 3 / results.tests))


def _lead(results: Results, ahead: Method, behind: Method, snr: int | None = None) -> Estimate:
    return Estimate.of(results.by_draw(ahead, snr) - results.by_draw(behind, snr))


def _comparable(results: Results) -> Claim:
    lead = Estimate.of(results.by_draw(SUB2) - np.mean([results.by_draw(name) for name in BASELINE_RATES], axis=0))
    published = _PUBLISHED[SUB2] - np.mean(list(BASELINE_RATES.values()))
    texts = (f"against their mean: {points:+.1f} points" for points in (published, lead))
    return Claim("Sub2 is about as good as the baselines", above(_cautious(results, lead), -MARGIN), *texts)


def _counts_agree(results: Results) -> Claim:
    published = np.array([row.trajectories for row in TABLE_1.values()])
    ours = np.array([results.count(setting).mean for setting in TABLE_1])
    ratios = ours / published
    return Claim(
        "A prototype has about as many trajectories as published",
        together(Verdict.holds if 1 / COUNT_FACTOR <= ratio <= COUNT_FACTOR else Verdict.fails for ratio in ratios),
        f"{published.min()} to {published.max()} over Table 1",
        f"{ours.min():.1f} to {ours.max():.1f}; row by row, {ratios.min():.2f} to {ratios.max():.2f} times the paper's",
    )


def _better(results: Results, statement: str, change: str, before: Setting, after: Setting) -> Claim:
    gain, published = _lead(results, after, before), _PUBLISHED[after] - _PUBLISHED[before]
    return Claim(
        statement,
        gains(_cautious(results, gain), published),
        f"{change}: {published:+.1f} points",
        f"{change}: {gain:+.1f} points",
    )


def _more(results: Results, statement: str, change: str, before: Setting, after: Setting) -> Claim:
    gain = Estimate.of((results.trajectories[after] - results.trajectories[before]).mean(axis=0))
    first, second = TABLE_1[before].trajectories, TABLE_1[after].trajectories
    ours = f"{results.count(before).mean:.1f} to {results.count(after).mean:.1f}"
    return Claim(statement, gains(gain, second - first), f"{change}: {first} to {second}", ours)


def _insensitive(results: Results, settings: list[Setting]) -> Claim:
    spread = np.ptp([results.rate(setting).mean for setting in settings])
    effects = [
        within(_cautious(results, _lead(results, *pair)), MARGIN) for pair in itertools.combinations(settings, 2)
    ]
    return Claim(
        "The transition bound hardly affects the rate",
        next(verdict for verdict in (Verdict.fails, Verdict.inconclusive, Verdict.holds) if verdict in effects),
        f"θ from 15° to 30°: within {np.ptp([_PUBLISHED[setting] for setting in settings]):.1f} points",
        f"within {spread:.1f} points",
    )


def _best_baseline(results: Results) -> Claim:
    rivals = ("LPCC1", "MFCC")
    leads = {name: _lead(results, "LPCC2", name) for name in rivals}
    return Claim(
        "LPCC2 is the best baseline without noise",
        best_of(_cautious(results, lead) for lead in leads.values()),
        "; ".join(f"against {name}: {_PUBLISHED['LPCC2'] - _PUBLISHED[name]:+.1f} points" for name in rivals),
        "; ".join(f"against {name}: {lead:+.1f} points" for name, lead in leads.items()),
    )


def _robust(results: Results) -> Claim:
    """A weak method has little to lose, so losses are shares of the margin over chance; and it must end up ahead."""
    statement = "Sub1 and Sub2 withstand white noise better than the baselines"
    paper = "Figure 6; no values in the text"
    methods: list[Method] = [SUB1, SUB2, *BASELINE_RATES]
    if not all(results.rate(method).low > results.chance for method in methods):
        return Claim(statement, Verdict.inconclusive, paper, "not all are above chance even without noise")
    kept = {
        m: 100 * (results.by_draw(m, SNRS[-1]) - results.chance) / (results.rate(m).mean - results.chance)
        for m in methods
    }
    pairs = list(itertools.product((SUB1, SUB2), BASELINE_RATES))
    keeps_more = [Estimate.of(kept[ours] - kept[theirs]) for ours, theirs in pairs]
    ends_ahead = [_lead(results, ours, theirs, SNRS[-1]) for ours, theirs in pairs]
    verdict = together(above(_cautious(results, lead)) for lead in keeps_more + ends_ahead)
    shares = ", ".join(f"{method} {kept[method].mean():.0f} %" for method in methods)
    rates = ", ".join(f"{method} {results.rate(method, SNRS[-1]).mean:.1f} %" for method in methods)
    evidence = f"rates at {SNRS[-1]} dB: {rates}. Share of the margin over chance that is left: {shares}"
    return Claim(statement, verdict, paper, evidence)


def _overfits(results: Results) -> Claim:
    losses = [results.by_draw(s) - results.by_draw(s, SNRS[-1]) for s in (OVERFITTED, SUB1)]
    extra = Estimate.of(losses[0] - losses[1])
    ours = f"extra loss at {SNRS[-1]} dB with E = {OVERFITTED.energy} in place of {SUB1.energy}: {extra:+.1f} points"
    return Claim("Too high an energy ratio may cost robustness", above(_cautious(results, extra)), "no figure", ours)


def confusion_share(results: Results, method: Method, digit: str, taken_for: str) -> Estimate | None:
    """One mistake's percentage of a digit's mistakes; None without both digits, or without mistakes."""
    said, heard = (find_digit(name, results.takes.words) for name in (digit, taken_for))
    if said is None or heard is None:
        return None
    row = results.confusions[method][said]
    mistakes = row.sum() - row[said]
    if not mistakes:
        return None
    # Draws repeat the same takes, so only one draw's mistakes count as evidence. Wilson's interval leaves out one
    # half exactly if the share is further from it than 1.96 standard errors of a fair coin.
    return Estimate(float(100 * row[heard] / mistakes), 1.96 * 50 / math.sqrt(mistakes / results.draws))


def _confused(results: Results, digit: str, taken_for: str, published: float) -> Claim:
    statement = f"When “{digit}” is mistaken, it is mostly for “{taken_for}”"
    paper = f"{published} % of its mistakes"
    shares = {s: share for s in (SUB1, SUB2) if (share := confusion_share(results, s, digit, taken_for)) is not None}
    if not shares:
        return Claim(statement, Verdict.untested, paper, "it needs both digits, and a mistake")
    verdict = together(above(share, 50) for share in shares.values())
    return Claim(statement, verdict, paper, ", ".join(f"{s} {share.mean:.1f} %" for s, share in shares.items()))
