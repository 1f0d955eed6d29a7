"""Verdicts on a paper's claims."""

from dataclasses import dataclass, replace

from abebench.reporting.cells import NoValueError, Records, disturbance, evaluate, timed_operations
from abebench.reporting.text import number
from abebench.running.statistics import Estimate
from abebench.workflow.plan import ClaimPlan, Relation

TOLERANCE = 1.25
NOT_JUDGED = "not judged"
VERDICTS = ("reproduced", "differs", NOT_JUDGED, "not testable here")
RULE = (
    "A claim that follows from the scheme is judged. A bound or an exact value is "
    "reproduced if our "
    f"median meets it, and a ratio if our median is within a factor of {TOLERANCE} of the paper's "
    "and on the same side of 1. A ratio of times in the authors' code is shown beside ours and not "
    "judged, because our code is not theirs. A claim is not testable here if its points were not "
    "measured, if we did not build what it is about, or if our interval straddles an edge of the "
    f"accepted range and is itself wider than a factor of {TOLERANCE**2:.2f}."
)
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
        sign = {"at_least": "≥ ", "at_most": "≤ "}.get(self.claim.relation, "")
        return "" if self.claim.paper is None else f"{sign}{self.claim.paper:g}"


def _accepted(paper: float, relation: Relation) -> tuple[float, float]:
    if relation == "about":
        low, high = paper / TOLERANCE, paper * TOLERANCE
        return max(low, 1) if paper > 1 else low, min(high, 1) if paper < 1 else high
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
    """For a claim whose config gives no cause."""
    assert claim.paper is not None
    low, high = _accepted(claim.paper, claim.relation)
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
    verdict = _decide(claim, records)
    return replace(verdict, reason="; ".join(filter(None, [verdict.reason, claim.note])))


def _decide(claim: ClaimPlan, records: Records) -> Verdict:
    if claim.quantity is None or claim.paper is None:
        return Verdict(claim, "not testable here", reason=claim.untestable or "")
    try:
        ours = evaluate(claim.quantity, records)
    except NoValueError as error:
        return Verdict(claim, "not testable here", reason=str(error))
    if ours is None:
        return Verdict(claim, "differs", reason="no parameters satisfy the constraints")
    doubted = _stretched(ours, disturbance(claim.quantity, records))
    verdict = judge(doubted, claim.paper, claim.relation)
    if claim.kind == "timing":
        return _compared(claim, ours, verdict)
    reason = ""
    if verdict == "not testable here":
        reason = "the measurement is too noisy"
    elif _straddles(doubted, claim.paper, claim.relation):
        reason = "an edge of the accepted range is within our interval, so the verdict may change"
    elif doubted.low is None and timed_operations(claim.quantity):
        reason = "a time rests on one launch and has no interval, so the verdict may change"
    if verdict == "differs":
        cause = claim.if_differs or _shortfall(claim, ours.value)
        reason = "; ".join(filter(None, [cause, reason]))
    return Verdict(claim, verdict, ours, reason)
