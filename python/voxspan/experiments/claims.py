"""A paper's claims, and the rules that judge them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from .estimates import Estimate


class Verdict(StrEnum):
    """What a run says of a claim."""

    holds = "holds"
    in_part = "holds in part"
    fails = "does not hold"
    inconclusive = "inconclusive"
    untested = "not tested"


class Claim(NamedTuple):
    """A claim, with the paper's evidence for it beside the run's."""

    statement: str
    verdict: Verdict
    paper: str
    ours: str


def above(estimate: Estimate, bound: float = 0.0) -> Verdict:
    """Whether the whole interval lies above the bound, or none of it does."""
    if estimate.low > bound:
        return Verdict.holds
    return Verdict.fails if estimate.high <= bound else Verdict.inconclusive


def beats(lead: Estimate) -> Verdict:
    """Whether a lead is measurably positive, measurably negative, or neither, as in a tie."""
    if lead.low > 0:
        return Verdict.holds
    return Verdict.fails if lead.high < 0 else Verdict.inconclusive


def best_of(leads: Iterable[Estimate]) -> Verdict:
    """Whether something is the best, given its lead on each rival. One rival that is ahead refutes that."""
    verdicts = [beats(lead) for lead in leads]
    return Verdict.fails if Verdict.fails in verdicts else together(verdicts)


def within(estimate: Estimate, distance: float) -> Verdict:
    """Whether the whole interval lies less than this distance from zero, or none of it does."""
    return above(Estimate(-abs(estimate.mean), estimate.margin), -distance)


def gains(estimate: Estimate, published: float) -> Verdict:
    """Whether a difference is positive, and could be half as large as the paper's."""
    too_small = estimate.high < published / 2
    if estimate.low > 0:
        return Verdict.in_part if too_small else Verdict.holds
    return Verdict.fails if too_small else Verdict.inconclusive


def together(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on a claim that has several parts."""
    found = set(verdicts)
    if len(found) == 1:
        return found.pop()
    if found & {Verdict.holds, Verdict.in_part}:
        return Verdict.in_part
    return Verdict.fails if Verdict.fails in found else Verdict.inconclusive
