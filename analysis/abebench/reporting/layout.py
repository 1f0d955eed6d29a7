"""A table as rows of text, which Markdown, LaTeX and HTML each set in their own way."""

import itertools
import string
from dataclasses import dataclass, field

from abebench.config.published import DASH
from abebench.reporting.cells import Cell
from abebench.reporting.results import Table
from abebench.reporting.text import number
from abebench.schemes import marked


@dataclass(frozen=True)
class Entry:
    ours: str
    published: str = ""
    as_printed: str = ""  # Only where it is not `ours`.
    interval: str = ""
    status: str = ""
    marks: str = ""  # Of footnotes.
    sampling: str = ""

    @property
    def beside(self) -> str:
        """What follows our value: (published) [as printed]."""
        published = f" ({self.published})" if self.published else ""
        return published + (f" [{self.as_printed}]" if self.as_printed else "")


@dataclass
class Layout:
    heading: str
    caption: str
    keys: list[str]
    groups: list[tuple[str, int]]  # Titles over several columns, with their widths.
    headers: list[str]
    traits: list[dict[str, str]]
    rows: list[tuple[list[str], list[Entry]]] = field(default_factory=list)
    footnotes: dict[str, str] = field(default_factory=dict)  # The mark of each.

    def mark(self, note: str) -> str:
        """Letters, since a raised number would read as a power."""
        lap, letter = divmod(len(self.footnotes), 26)
        return self.footnotes.setdefault(note, string.ascii_lowercase[letter] + str(lap or ""))


def assignments(values: dict[str, str]) -> str:
    named = ("scheme", "impl", "backend", "curve", "label", "operation")
    words = (value if key in named else f"{key}={value}" for key, value in values.items())
    return ", ".join(map(marked, words))


def _sampling(cell: Cell) -> str:
    if not cell.sampling:
        return ""
    discarded, unfiltered = cell.sampling.discarded, number(cell.sampling.unfiltered)
    return f"{discarded:.0%} of the samples were disturbed; with them, the median is {unfiltered}"


def _entry(cell: Cell, layout: Layout) -> Entry:
    published, estimate = cell.plan.published or "", cell.estimate
    if cell.status == "cited":
        return Entry(published, status="cited")
    if published == DASH and cell.status == "not measured":
        return Entry(DASH, status=cell.status)
    ours = number(estimate.value, cell.decimals) if estimate else DASH
    interval = ""
    if estimate and estimate.low is not None and estimate.high is not None:
        interval = f"{number(estimate.low)}{DASH}{number(estimate.high)}"
    return Entry(
        ours=ours if cell.has_result else cell.status,
        published=published,
        as_printed=cell.as_printed if cell.as_printed and cell.as_printed != ours else "",
        interval=interval,
        status=cell.status,
        marks=",".join(sorted(map(layout.mark, cell.notes))),
        sampling=_sampling(cell),
    )


def _caption(table: Table) -> str:
    cells = table.shown_cells()
    sentences = [f"Fixed: {assignments(table.plan.fixed)}."] if table.plan.fixed else []
    if table.plan.security_claim and any(cell.rating for cell in cells):
        sentences.append(f"The paper's security: {table.plan.security_claim}.")
    if len(table.cpus()) > 1:
        sentences.append(f"This table mixes processors: {'; '.join(table.cpus())}.")
    elif table.cpus():
        sentences.append(f"Timed on {table.cpus()[0]}.")
    if any(cell.plan.published and cell.plan.quantity for cell in cells):
        sentences.append("Our value, then the published one in parentheses.")
    if any(cell.as_printed for cell in cells):
        sentences.append(
            "Ours follows an inferred reading; where the formulas as printed give another value, "
            "it is in brackets."
        )
    if any(cell.status == "differs" for cell in cells):
        sentences.append("Bold differs from the published value.")
    if any(cell.status == "cited" for cell in cells):
        sentences.append("Italics are cited, not reproduced.")
    return " ".join([*sentences, table.plan.note]).strip()


def _security(cells: list[Cell], layout: Layout) -> Entry:
    """The range over a row's points."""
    ratings = [rating for cell in cells if (rating := cell.rating)]
    if not ratings:
        return Entry("")
    ends = dict.fromkeys(f"{pick(rating.bits for rating in ratings):.0f}" for pick in (min, max))
    marks = sorted({layout.mark(rating.caveat) for rating in ratings if rating.caveat})
    return Entry(DASH.join(ends), status="measured", marks=",".join(marks))


def lay_out(table: Table) -> Layout:
    plan, rated = table.plan, any(cell.rating for cell in table.shown_cells())
    spans = itertools.groupby(assignments(column.across) for column in plan.columns)
    groups = [(title, len(list(columns))) for title, columns in spans]
    layout = Layout(
        heading=table.heading,
        caption=_caption(table),
        keys=plan.keys,
        groups=groups if any(title for title, _ in groups) else [],
        headers=[c.title + (f" ({c.unit})" if c.unit else "") for c in plan.columns],
        traits=plan.traits,
    )
    for row, cells in zip(plan.rows, table.cells, strict=True):
        keys = [row.keys.get(key, "") for key in layout.keys]
        entries = [_entry(cell, layout) for cell in cells]
        layout.rows.append((keys, entries + ([_security(cells, layout)] if rated else [])))
    if rated:
        layout.headers.append("security today (bits)")
        layout.groups += [("", 1)] if layout.groups else []
    return layout
