"""Verdicts on a paper's claims."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from abebench.formats.plan import LEAST_STEPS, ClaimPlan, Quantity, Relation, Step
from abebench.reporting.results.cells import (
    NoValueError,
    Records,
    disturbance,
    evaluate,
    failure,
    timed_operations,
)
from abebench.stats.growth import Growth
from abebench.stats.intervals import Estimate
from abebench.util.notation import number

TOLERANCE = 1.25
NOT_JUDGED = "not judged"
VERDICTS = ("reproduced", "differs", NOT_JUDGED, "not testable here")
RULE = (
    "A claim that follows from the scheme is judged. A bound or an exact value is "
    "reproduced if our "
    f"median meets it, and a ratio if our median is within a factor of {TOLERANCE} of the paper's "
    "and on the same side of 1. Growth is linear if the exponent p of the best fit a + b x^p is "
    f"within that factor of 1, and a rising line misses no value by over {TOLERANCE - 1:.0%}. "
    "A ratio of times in the authors' code is shown beside ours and not "
    "judged, because our code is not theirs. A claim is not testable here if its points were not "
    "measured, if we did not build what it is about, or if our interval straddles an edge of the "
    f"accepted range and is itself wider than a factor of {TOLERANCE**2:.2f}."
)
_NO_PARAMETERS = "no parameters satisfy the constraints"
_TOO_NOISY = "the measurement is too noisy"
_OTHER_CODE = "our code and our machine are not the authors'"


@dataclass(frozen=True)
class Verdict:
    claim: ClaimPlan
    verdict: str
    estimate: Estimate | None = None
    reason: str = ""
    agrees: bool | None = None  # Of a claim that is not judged, unless our interval is too wide.

    @property
    def published(self) -> str:
        if self.claim.relation == "linear":
            return "1"  # The exponent.
        sign = {"at_least": "≥ ", "at_most": "≤ "}.get(self.claim.relation, "")
        return "" if self.claim.paper is None else f"{sign}{self.claim.paper:g}"


def _accepted(paper: float, relation: Relation) -> tuple[float, float]:
    if relation == "about":
        low, high = paper / TOLERANCE, paper * TOLERANCE
        if paper > 1:  # A ratio of exactly 1 is on neither side.
            low = max(low, math.nextafter(1, 2))
        if paper < 1:
            high = min(high, math.nextafter(1, 0))
        return low, high
    if relation == "linear":
        return 1 / TOLERANCE, TOLERANCE
    return (
        float("-inf") if relation == "at_most" else paper,
        float("inf") if relation == "at_least" else paper,
    )


def _straddles(ours: Estimate, paper: float, relation: Relation) -> bool:
    if ours.low is None or ours.high is None:
        return False
    return any(ours.low < edge < ours.high for edge in _accepted(paper, relation))


def judge(ours: Estimate, paper: float, relation: Relation) -> str:
    low, high = _accepted(paper, relation)
    wide = ours.low is not None and ours.high is not None and ours.high > ours.low * TOLERANCE**2
    if wide and _straddles(ours, paper, relation):
        return "not testable here"
    return "reproduced" if low <= ours.value <= high else "differs"


def _stretched(ours: Estimate, factor: float) -> Estimate:
    if factor == 1:
        return ours
    low, high = ours.low or ours.value, ours.high or ours.value
    return Estimate(ours.value, low / factor, high * factor)


def _shortfall(claim: ClaimPlan, ours: float) -> str:
    """Says by how much we miss a claim whose config gives no cause."""
    low, high = _accepted(claim.paper or 0, claim.relation)
    side, edge = ("below the least", low) if ours < low else ("above the most", high)
    return f"ours is {number(ours)}, which is {side} that would reproduce it, {edge:.4g}"


def _compared(claim: ClaimPlan, ours: Estimate, judged: str) -> Verdict:
    agrees = {"reproduced": True, "differs": False}.get(judged)
    remark = {
        True: "ours agrees",
        False: f"ours is not the same, as {claim.if_differs or _OTHER_CODE}",
        None: "our interval is too wide to say whether they agree",
    }[agrees]
    return Verdict(claim, NOT_JUDGED, ours, remark, agrees)


def decide(claim: ClaimPlan, records: Records) -> Verdict:
    try:
        verdict = _decide(claim, records)
    except NoValueError as error:
        verdict = Verdict(claim, "not testable here", reason=str(error))
    if verdict.verdict == "reproduced" or verdict.agrees:
        failures = filter(None, (failure(quantity, records) for quantity in claim.quantities))
        if reason := next(failures, None):
            verdict = Verdict(claim, "not testable here", reason=f"its point failed: {reason}")
    return replace(verdict, reason="; ".join(filter(None, [verdict.reason, claim.note])))


def _decide(claim: ClaimPlan, records: Records) -> Verdict:
    if claim.steps:
        return _decide_growth(claim, claim.steps, records)
    if claim.quantity is None or claim.paper is None:
        return Verdict(claim, "not testable here", reason=claim.untestable or "")
    if (ours := evaluate(claim.quantity, records)) is None:
        return Verdict(claim, "differs", reason=_NO_PARAMETERS)
    doubted = _stretched(ours, disturbance(claim.quantity, records))
    return _verdict(claim, ours, doubted, claim.quantity)


def _verdict(claim: ClaimPlan, ours: Estimate, doubted: Estimate, quantity: Quantity) -> Verdict:
    """Judges a claim by `doubted`, which is ours with an interval that allows for disturbance."""
    paper = claim.paper or 0
    verdict = judge(doubted, paper, claim.relation)
    if claim.kind == "timing":
        return _compared(claim, ours, verdict)
    reason = ""
    if verdict == "not testable here":
        reason = _TOO_NOISY
    elif _straddles(doubted, paper, claim.relation):
        reason = "an edge of the accepted range is within our interval, so the verdict may change"
    elif doubted.low is None and timed_operations(quantity):
        reason = "a time rests on one launch and has no interval, so the verdict may change"
    if verdict == "differs":
        cause = claim.if_differs or _shortfall(claim, ours.value)
        reason = "; ".join(filter(None, [cause, reason]))
    return Verdict(claim, verdict, ours, reason)


def _decide_growth(claim: ClaimPlan, planned: Sequence[Step], records: Records) -> Verdict:
    """Judges linear growth by the rows that the preset measures. Our value is the exponent."""
    steps = [step for step in planned if not step.quantity.left_out]
    if len(steps) < LEAST_STEPS:
        reason = next(step.quantity.left_out for step in planned if step.quantity.left_out)
        raise NoValueError("not measured", reason)
    xs, values = [step.x for step in steps], []
    for step in steps:
        if (value := evaluate(step.quantity, records)) is None:
            return Verdict(claim, "differs", reason=_NO_PARAMETERS)
        values.append(_stretched(value, disturbance(step.quantity, records)))
    growth = Growth(xs, values)
    exponent = growth.exponent()
    verdict = _verdict(claim, exponent, exponent, steps[0].quantity)
    fault = growth.fault(TOLERANCE - 1)
    if fault and (fault.certain or verdict.verdict == "reproduced" or verdict.agrees):
        judged = "differs" if fault.certain else "not testable here"
        causes = [claim.if_differs, fault.text] if fault.certain else [fault.text, _TOO_NOISY]
        verdict = Verdict(claim, judged, exponent, "; ".join(filter(None, causes)))
        if claim.kind == "timing":
            verdict = _compared(claim, exponent, judged)
    fit = (
        f"the figure is the exponent of the growth, fitted with a constant term to {len(xs)} "
        f"values of {claim.along} from {xs[0]:.12g} to {xs[-1]:.12g}"
    )
    return replace(verdict, reason="; ".join(filter(None, [verdict.reason, fit])))
