"""Tables as LaTeX."""

from collections.abc import Iterable

from abebench.reporting.layout import Entry, Layout
from abebench.reporting.text import latex

_DOCUMENT = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
%s\end{document}
"""


def _latex_entry(entry: Entry) -> str:
    ours = latex(entry.ours)
    if style := {"differs": "textbf", "cited": "textit"}.get(entry.status):
        ours = rf"\{style}{{{ours}}}"
    marks = rf"\textsuperscript{{{entry.marks}}}" if entry.marks else ""
    return ours + latex(entry.beside) + marks


def to_latex(layout: Layout) -> str:
    """A float that needs only booktabs. With graphicx, a wide table shrinks to the line."""

    def row(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    spans = [rf"\multicolumn{{{width}}}{{c}}{{{latex(title)}}}" for title, width in layout.groups]
    notes = " ".join(
        rf"\textsuperscript{{{mark}}}{latex(note)}." for note, mark in layout.footnotes.items()
    )
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\noindent\textbf{{{latex(layout.heading)}}}\par\smallskip",
        rf"\sbox0{{\begin{{tabular}}{{{'l' * len(layout.keys)}{'r' * len(layout.headers)}}}",
        r"\toprule",
        *([row([""] * len(layout.keys) + spans)] if spans else []),
        row(map(latex, layout.keys + layout.headers)),
        r"\midrule",
        *(row([*map(latex, keys), *map(_latex_entry, entries)]) for keys, entries in layout.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
        r"\usebox0\par\smallskip",
        rf"{{\footnotesize {latex(layout.caption)} {notes}\par}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def document(names: Iterable[str]) -> str:
    """One that inputs each of these tables."""
    return _DOCUMENT % "".join(f"\\input{{{name}.tex}}\\clearpage\n" for name in names)
