"""Tables, and an experiment's overview, as Markdown."""

from collections.abc import Iterable

from abebench.reporting.layout import Entry, Layout
from abebench.reporting.results import Results
from abebench.reporting.text import markdown, number


def _markdown_entry(entry: Entry) -> str:
    style = {"differs": "**", "cited": "*"}.get(entry.status, "") if entry.ours else ""
    marks = f"<sup>{entry.marks}</sup>" if entry.marks else ""
    return f"{style}{markdown(entry.ours)}{style}{markdown(entry.beside)}{marks}"


def _grid(headers: list[str], texts: int, rows: Iterable[list[str]]) -> str:
    """The first `texts` columns are set flush left."""
    rule = [":--"] * texts + ["--:"] * (len(headers) - texts)
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [list(map(markdown, headers)), rule, *rows]
    )


def _traits(traits: list[dict[str, str]]) -> str:
    keys = list(dict.fromkeys(key for row in traits for key in row))
    return _grid(keys, len(keys), ([markdown(row.get(key, "")) for key in keys] for row in traits))


def to_markdown(layout: Layout) -> str:
    over = [title for title, width in layout.groups for _ in range(width)]
    headers = [
        f"{a}: {b}" if a else b for a, b in zip(over, layout.headers, strict=False)
    ] or layout.headers
    rows = ([*map(markdown, keys), *map(_markdown_entry, entries)] for keys, entries in layout.rows)
    blocks = [
        f"### {markdown(layout.heading)}",
        _traits(layout.traits) if layout.traits else "",
        markdown(layout.caption),
        _grid(layout.keys + headers, len(layout.keys), rows),
        "\n".join(
            f"- <sup>{mark}</sup> {markdown(note)}" for note, mark in layout.footnotes.items()
        ),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def overview(results: Results) -> str:
    """What a code host shows for the folder: the scorecard, and a link to each table."""

    def link(name: str) -> str:
        return f"[{markdown(results.table(name).label)}]({name}.md)"

    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {name}" for name, count in counts.items() if count)

    blocks = [
        f"# {markdown(results.plan.title)}",
        markdown(results.plan.citation),
        f"Cells: {counted(results.cell_counts())}.",
        "\n".join(f"- [{markdown(t.heading)}]({t.plan.name}.md)" for t in results.tables),
    ]
    if results.verdicts:
        rows = (
            [
                v.verdict,
                markdown(v.claim.text + (f" ({v.reason})" if v.reason else "")),
                v.published,
                number(v.estimate.value) if v.estimate else "",
            ]
            for v in results.verdicts
        )
        blocks += ["## Claims", _grid(["Verdict", "Claim", "Paper", "Ours"], 2, rows)]
    errata = [
        f"- {markdown(e.text)} ({link(e.table) if e.table else markdown(e.test or '')})"
        for e in results.plan.errata
    ]
    gaps = [
        f"- {', '.join(map(link, tables))}: {markdown(reason)}"
        for reason, tables in results.gaps().items()
    ]
    for title, items in (("Errata", errata), ("Not measured", gaps)):
        blocks += [f"## {title}", "\n".join(items)] if items else []
    return "\n\n".join(filter(None, blocks)) + "\n"
