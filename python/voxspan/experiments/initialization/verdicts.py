"""The paper's claims, judged by a run."""

from collections.abc import Callable

from ..._base.checks import Floats
from ..claims import Claim, Verdict, best_of
from ..estimates import Estimate
from .fitting import AR1, ARMA, ITERATIONS, STARTS, SUBSPACE
from .protocol import Results, over_frames

RIVALS = (ARMA, AR1)
RULES = (
    "4SID beats another start if the interval of their difference, frame by frame or trial by trial, lies wholly on "
    "4SID's side. A claim holds if 4SID beats both others, and does not hold if either beats 4SID. It holds in part "
    "if 4SID beats one and cannot be told from the other."
)


def resolved(results: Results, start: str, *, after_em: bool = True) -> Floats:
    """100 for each trial in which two resonances were told apart and else 0, as (separations, trials)."""
    trials: Floats = results.resolved[[*STARTS].index(start), int(after_em)]
    return trials


def leads(results: Results) -> dict[str, dict[str, Estimate]]:
    """For each of the paper's three claims, how far 4SID is ahead of each rival."""
    return {
        "likelihood": _frame_leads(results, "last"),
        "smoothness": _frame_leads(results, "jump", sign=-1),
        "resolution": _trial_leads(results, after_em=True),
    }


def judge(results: Results) -> list[Claim]:
    """The three claims of the abstract, then those of sections 3 and 4."""
    main = leads(results)

    def claim(statement: str, paper: str, lead: dict[str, Estimate], unit: str, value: Callable[[str], float]) -> Claim:
        values = ", ".join(f"{start} {value(start):.1f}" for start in (SUBSPACE, *RIVALS))
        ahead = " and ".join(f"{estimate:+.1f} on {rival}" for rival, estimate in lead.items())
        return Claim(statement, best_of(lead.values()), paper, f"{unit}: {values}. 4SID's lead: {ahead}")

    def mean(measure: str) -> Callable[[str], float]:
        return lambda start: over_frames(results.of(measure, start)).mean

    failed = ", ".join(f"{start} {results.failed(start)}" for start in (SUBSPACE, *RIVALS))
    return [
        claim(
            f"4SID gives the highest likelihood after {ITERATIONS} iterations",
            "Figure 2, on an axis marked −1700 and −1400",
            main["likelihood"],
            "Log-likelihood a frame",
            mean("last"),
        ),
        claim(
            "4SID gives the smoothest tracks", "Figure 1, by eye", main["smoothness"], "Mean jump in Hz", mean("jump")
        ),
        claim(
            "4SID gives the best frequency resolution",
            "Stated, with no measurement",
            main["resolution"],
            "% of close pairs resolved",
            lambda start: float(resolved(results, start).mean()),
        ),
        claim(
            "4SID alone, before EM, resolves better than the other starts",
            "Cited from earlier work",
            _trial_leads(results, after_em=False),
            "% of close pairs resolved",
            lambda start: float(resolved(results, start, after_em=False).mean()),
        ),
        claim(
            "4SID's tracks follow the formants best",
            "Figure 1, by eye against the spectrogram",
            _frame_leads(results, "formants_found"),
            "% of F1-F3 found",
            mean("formants_found"),
        ),
        Claim(
            "Only the AR(1) start fails on some frames",
            _only_ar1_fails(results),
            "A few frames, from numerical instability",
            f"Failures in {results.measures.last.shape[1]} frames: {failed}",
        ),
    ]


def _only_ar1_fails(results: Results) -> Verdict:
    """Our guards prevent failures that the paper's software had, so a run without any says nothing against it."""
    if results.failed(SUBSPACE) or results.failed(ARMA):
        return Verdict.fails
    return Verdict.holds if results.failed(AR1) else Verdict.inconclusive


def _frame_leads(results: Results, measure: str, sign: int = 1) -> dict[str, Estimate]:
    return {r: over_frames(sign * (results.of(measure, SUBSPACE) - results.of(measure, r))) for r in RIVALS}


def _trial_leads(results: Results, after_em: bool) -> dict[str, Estimate]:
    ours = resolved(results, SUBSPACE, after_em=after_em)
    return {r: Estimate.of((ours - resolved(results, r, after_em=after_em)).mean(axis=0)) for r in RIVALS}
