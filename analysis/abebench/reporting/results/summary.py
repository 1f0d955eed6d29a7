"""The sentences that open a paper's part of the report. They follow from its verdicts alone."""

from collections.abc import Iterable, Sequence

from abebench.formats.names import GPU_BACKEND
from abebench.reporting.results.claims import NOT_JUDGED, Verdict
from abebench.reporting.results.experiment import Results

_HARDWARE = {GPU_BACKEND: "a GPU", "neon": "an Arm processor with NEON"}
_SUBJECTS = {"size": "sizes", "timing": "times", None: "other matters"}


def listed(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _hardware(verdict: Verdict) -> set[str]:
    points = [point for each in verdict.claim.quantities for point in (each.point, each.over)]
    return {point.backend for point in points if point and point.backend in _HARDWARE}


def missing_hardware(results: Results) -> str | None:
    """Says so if a main claim needs a processor on which nothing of this paper was timed."""
    ran = {
        r["backend"]
        for _, r in results.records()
        if r["status"] != "skipped" and not r.get("emulated")
    }
    lacking = [(v, _hardware(v) - ran) for v in results.verdicts if v.claim.main and not v.estimate]
    if not (needed := sorted({name for _, names in lacking for name in names})):
        return None
    count = sum(bool(names) for _, names in lacking)
    return (
        f"This paper's title result needs {listed(_HARDWARE[name] for name in needed)}, "
        f"which this run did not have. So {count} of its main claims could not be tested."
    )


def _subjects(verdicts: Sequence[Verdict]) -> str:
    kinds = [verdict.claim.kind for verdict in verdicts]
    return f", on {listed(_SUBJECTS.get(kind, kind or '') for kind in kinds)}" if any(kinds) else ""


def _judged(held: Sequence[Verdict], differing: Sequence[Verdict]) -> list[str]:
    if not (total := len(held) + len(differing)):
        return ["None of its claims could be judged here."]
    if total == 1:
        verb = "holds" if held else "does not hold"
        return [f"The one claim that could be judged {verb}{_subjects([*held, *differing])}."]
    claims = f"Of the {total} claims that could be judged"
    if not differing:
        return [f"{claims}, all hold{_subjects(held)}."]
    verb = "holds" if len(held) == 1 else "hold"
    holding = f"{len(held)} {verb}{_subjects(held)}" if held else "none holds"
    sentences = [
        f"{claims}, {holding}.",
        f"We find otherwise for {len(differing)}{_subjects(differing)}.",
    ]
    if any(verdict.claim.main for verdict in [*held, *differing]):
        main = [verdict.claim.text for verdict in differing if verdict.claim.main]
        if main:
            quoted = listed(f"\u201c{text.removesuffix('.')}\u201d" for text in main)
            sentences.append(f"Of its main claims, that concerns {quoted}.")
        else:
            sentences.append("That concerns no main claim.")
    return sentences


def _claims(results: Results) -> list[str]:
    def those(name: str) -> list[Verdict]:
        return [verdict for verdict in results.verdicts if verdict.verdict == name]

    sentences = _judged(those("reproduced"), those("differs"))
    if shown := those(NOT_JUDGED):
        agreeing = sum(verdict.agrees is True for verdict in shown)
        sentences.append(
            f"We show {counted(len(shown), 'ratio')} of times in the authors' code beside ours, "
            f"without judging. Ours agrees with {agreeing or 'none'} of them."
        )
    if untested := those("not testable here"):
        sentences.append(f"We could not test {counted(len(untested), 'claim')} here.")
    return sentences


def summary_of(results: Results) -> list[str]:
    """Says what holds, what does not, and what was not tested, apart from missing hardware."""
    cells = results.cell_counts()
    sentences = _claims(results) if results.verdicts else []
    if exact := cells["match"] + cells["differs"]:
        values = counted(exact, "published value")
        sentences.append(f"Of {values} that any machine must get exactly, we get {cells['match']}.")
    if not sentences:
        sentences.append(f"This run measured {counted(cells['measured'], 'cell')}.")
    if cells["failed"]:
        sentences.append(f"The points behind {counted(cells['failed'], 'cell')} failed.")
    if left_out := results.plan.tables_left_out:
        sentences.append(f"This run leaves out {len(left_out)} of the tables, with their claims.")
    return sentences
