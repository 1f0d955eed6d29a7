"""Tables and figures for a paper: pivots, best values, widths, and text that stays text."""

import io
import re
from xml.etree import ElementTree

import matplotlib as mpl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import LABEL, article, compile_latex, needs, results_of, write

from abebench.reporting.figures.drawing import make_figure, write_figures
from abebench.reporting.figures.styles import RC_PARAMS
from abebench.reporting.figures.svg import compact
from abebench.reporting.tables.latex import to_latex
from abebench.reporting.tables.layout import Entry, Layout, lay_out, spans
from abebench.reporting.tables.markdown import to_markdown
from abebench.reporting.tables.splitting import split
from abebench.reporting.tables.writing import to_csv
from abebench.reporting.text import axis_number, latex
from abebench.util.errors import InputError

PIVOTED = r"""
    tables:
      - name: sizes
        title: Keys & 100% more
        sweep: {scheme: [bv-pre, ntru-pre], r: [1, 4, 16]}
        columns: [{metric: formula.rekey, unit: KB, best: min, title: Key, latex: '$\mathsf{rk}$'}]
        pivot: scheme
        figure: {width: 3.3, xscale: linear, yscale: log}
"""


def table_of(folder, text):
    return results_of(folder, text).tables[0]


def test_a_pivot_gives_a_column_for_each_value_and_the_best_of_each_row(tmp_path):
    table = table_of(tmp_path, PIVOTED)
    layout = lay_out(table)
    assert (layout.keys, layout.groups[0]) == (["r"], ("Key (KB)", 2))
    assert layout.headers[:2] == ["bv-pre", "ntru-pre"] and len(layout.rows) == 3
    for _, (bv, ntru, *security) in layout.rows:
        assert (bv.best, ntru.best) == (True, False) and float(bv.ours) < float(ntru.ours)
        assert not any(entry.best for entry in security)
    assert f"**{layout.rows[0][1][0].ours}**" in to_markdown(layout)
    assert len(to_csv(table).splitlines()) == 1 + 6


def test_without_a_pivot_the_best_is_that_of_a_column_and_equal_values_tie(tmp_path):
    text = """
        tables:
          - {name: t, sweep: {scheme: bv-pre, r: [1, 2, 16]}, columns: {metric: params.n, best: %s}}
    """
    for best, expected in (("min", [True, True, False]), ("max", [False, False, True])):
        rows = lay_out(table_of(tmp_path, text % best)).rows
        assert [entries[0].best for _, entries in rows] == expected


def test_a_key_that_follows_from_the_pivot_joins_its_title(tmp_path):
    sweep = "[{label: A, scheme: bv-pre, r: [1, 2]}, {label: B, scheme: ntru-pre, r: 1}]"
    text = f"tables: [{{name: t, sweep: {sweep}, columns: params.k, pivot: label}}]"
    layout = lay_out(table_of(tmp_path, text))
    assert layout.headers[:2] == ["A, bv-pre", "B, ntru-pre"]
    assert [[bool(e.ours) for e in entries[:2]] for _, entries in layout.rows] == [[1, 1], [1, 0]]


def test_a_float_has_a_caption_a_label_its_markup_and_aligned_digits(tmp_path):
    text = to_latex(lay_out(table_of(tmp_path, PIVOTED)), "tab:mine")
    assert r"\caption{Keys \& 100\% more}\label{tab:mine}" in text
    assert r"$\mathsf{rk}$ (KB)" in text and "Key (KB)" not in text
    assert text.startswith("% This table fits one column") and r"\toprule" in text
    assert r"\phantom{" in text and r"\textbf{" in text


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("pivot: schem", "unknown swept key 'schem'; did you mean 'scheme'"),
        ("figure: {widht: 3}", "unknown key 'widht'; did you mean 'width'"),
        ("figure: {width: 300}", "outside the limits"),
        ("figure: {xscale: square}", "'linear' or 'log'"),
        ("figure: perhaps", "expected true, false"),
        ("columns: {metric: params.k, best: least}", "'min' or 'max'"),
        ("pivot: scheme\n  hidden: r", "two rows have the same keys"),
    ],
)
def test_a_bad_option_names_its_line(tmp_path, key, message):
    with pytest.raises(InputError, match=f"mine.yaml:4: .*{message}"):
        results_of(tmp_path, f"tables:\n- name: t\n  sweep: {{scheme: bv-pre, r: [1, 2]}}\n  {key}")


@settings(max_examples=60)
@given(st.integers(0, 14), st.lists(st.sampled_from(["", "a", "b"]), min_size=1, max_size=40))
def test_parts_have_12_columns_at_most_and_lose_nothing(keys, over):
    names, headers = [f"key{i}" for i in range(keys)], [f"h{i}" for i in range(len(over))]
    layout = Layout("", "", names, spans(over), headers, [], [(names, list(map(Entry, headers)))])
    parts = split(layout)
    assert max(len(part.keys) + len(part.headers) for part in parts) <= 12
    assert [entry.ours for part in parts for entry in part.rows[0][1]] == headers
    assert [title for part in parts for title in part.over] == over
    assert all(name in " ".join(part.rows[0][0]) for part in parts for name in names)


def test_a_figure_has_its_printed_size_and_scales_and_reads_in_grey(tmp_path):
    figure = make_figure(table_of(tmp_path, PIVOTED))
    (axes,) = figure.axes
    assert (figure.get_figwidth(), axes.get_xscale(), axes.get_yscale()) == (3.3, "linear", "log")
    first, second = (container.lines[0] for container in axes.containers)
    assert first.get_marker() != second.get_marker()
    assert first.get_linestyle() != second.get_linestyle()

    alone = make_figure(table_of(tmp_path, PIVOTED.replace("bv-pre, ntru-pre", "ntru-pre")))
    assert (
        alone.axes[0].containers[0].lines[0].get_color() == second.get_color() != first.get_color()
    )


def test_a_compact_svg_keeps_every_shape_style_and_text(tmp_path):
    whole = io.BytesIO()
    with mpl.rc_context(RC_PARAMS):
        figure = make_figure(table_of(tmp_path, PIVOTED))
        figure.suptitle("1.23456789  <&> é")
        figure.savefig(whole, format="svg")
    small = compact(whole.getvalue())
    styles = dict(re.findall(r"\.(s\d+)\{(.*?)\}", small.decode()))

    def drawn(svg):
        found = [
            e for e in ElementTree.fromstring(svg).iter() if re.search("}(path|use|text)$", e.tag)
        ]
        places = " ".join(e.get(name, "") for e in found for name in "dxy")
        looks = [(e.tag, e.text, e.get("style") or styles.get(e.get("class"))) for e in found]
        return looks, [float(number) for number in re.findall(r"-?\d[\d.e-]*", places)]

    (looks, places), (small_looks, small_places) = drawn(whole.getvalue()), drawn(small)
    assert small_looks == looks and "1.23456789  <&> é" in [text for _, text, _ in looks]
    assert small_places == pytest.approx(places, abs=0.01)
    assert len(small) < 0.6 * len(whole.getvalue())


@pytest.mark.full
@needs("pdflatex", "pdffonts")
def test_a_users_table_and_figure_fit_one_column(tmp_path):
    results = results_of(tmp_path, PIVOTED.replace("3.3", "3.1"))
    write_figures(results, tmp_path)
    table = write(tmp_path / "table.tex", to_latex(lay_out(results.tables[0])))
    compile_latex(article(tmp_path / "paper.tex", [table, tmp_path / "sizes.tex"]), fitting=True)
    assert re.search(rb"MediaBox \[ 0 0 223\.2 ", (tmp_path / "sizes.pdf").read_bytes())


@pytest.mark.full
@needs("pdflatex")
def test_any_character_compiles(tmp_path):
    lines = (latex(f"x{chr(code)}x {LABEL}") for code in [*range(0x500), *range(0x2000, 0x2300)])
    text = write(tmp_path / "text.tex", "\n\n".join(lines))
    compile_latex(article(tmp_path / "paper.tex", [text]))


def test_an_axis_has_powers_of_ten_as_a_paper_prints_them():
    shown = [axis_number(value) for value in (0, 0.25, 200_000, 1e6, 1.5e10, 1e-5, -1e6)]
    times = "\u00d7"
    assert shown == ["0", "0.25", "200000", "10⁶", f"1.5{times}10¹⁰", "10⁻⁵", f"-1{times}10⁶"]
