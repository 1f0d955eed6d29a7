import json

import pytest
from support import FIXTURES, write

from abebench.planning.config.experiment import load_experiment
from abebench.planning.config.published import read_published
from abebench.planning.config.sweep import expand
from abebench.reporting.text import fit_labels
from abebench.schemes import SCHEMES
from abebench.util import notation
from abebench.util.errors import InputError
from abebench.util.paths import CONFIGS

CLEAN = """\
title: Größe
tables:
  - name: t
    fixed: {scheme: bv-pre}
    sweep:
      n: [512, 1024]
      r: 4
"""


def load(path):
    return load_experiment(path, "smoke")


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("1..3", ["1", "2", "3"]),
        ({"from": "2^4", "to": "100", "times": "2"}, ["16", "32", "64"]),
        ({"from": "3", "to": "4", "step": "0.5"}, ["3", "3.5", "4"]),
        (["2", "1", "2"], ["2", "1"]),
    ],
)
def test_lists_and_ranges(sweep, values):
    assert [row["x"] for row in expand({"x": sweep})] == values


def test_several_keys_give_their_product():
    rows = expand({"a": ["1", "2"], "b": "5..6"})
    assert [row["a"] + row["b"] for row in rows] == ["15", "16", "25", "26"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        f"---\n{CLEAN}---\n".encode(),
        f"{CLEAN}    title:\n    columns:\ncitation:\nsettings:\n".encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("r: 4", "r: !!int 4  # 1 is slower\n#2 too").encode(),
        CLEAN.replace("\n", " \t\n\n").encode(),
        CLEAN.replace("{scheme: bv-pre}", "{<<: [{scheme: bv-pre}, {scheme: ntt}]}").encode(),
        CLEAN.replace("[512, 1024]", '[2**9, "1,024"]').encode(),
        json.dumps(
            {
                "title": "Größe",
                "tables": [{"name": "t", "sweep": {"scheme": "bv-pre", "n": [512, 1024], "r": 4}}],
            },
            indent="\t",
        ).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    clean = load(write(tmp_path / "c.yaml", CLEAN))
    (tmp_path / "c.yaml").write_bytes(saved)
    other = load(tmp_path / "c.yaml")
    assert (other.groups, other.plan.title) == (clean.groups, "Größe")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("bv-pre", "bvpre", 4, "unknown scheme 'bvpre'; did you mean 'bv-pre'?"),
        ("{scheme: bv-pre}", "{}", 5, "no scheme is given"),
        ("sweep", "swep", 5, "unknown key 'swep'; did you mean 'sweep'?"),
        ("r: 4", "hop: 4", 7, "unknown parameter 'hop'; did you mean 'hops'?"),
        ("r: 4", "n: 4", 7, "'n' is given twice, first on line 6"),
        ("r: 4", "r:", 7, "r: no value is given"),
        ("r: 4", "k: 11", 7, "no 11-bit prime"),
        ("r: 4", "backend: avx", 7, "did you mean 'avx2'?"),
        ("r: 4", "impl: tfhe-ntt", 7, "unknown implementation"),
        ("r: 4", "p: 2..1000001", 7, "1,000,000 points, and the limit is 2,000"),
        ("r: 4", "p: 2..1001\n      hops: 1..500", 5, "1,000,000 points"),
        ("r: 4", "r: {from: 1, too: 3}", 7, "did you mean 'to'?"),
        ("1024]", "1,024]", 6, "a comma separates values"),
        ("r: 4", "hops: 10,100", 7, "one number or several; write 10100 or [10, 100]"),
        ("r: 4", "hops: 10 100", 7, "one number or several"),
        ("r: 4", "hops: 10-5", 7, "a range or a difference"),
        ("r: 4", "label: ! a and b", 7, "YAML would drop '!' as a tag; put the value in quotes"),
        ("r: 4", "label: !a and b", 7, "YAML would drop '!a' as a tag"),
        ("r: 4", "label: !!a and b", 7, "YAML would drop '!!a' as a tag"),
        ("r: 4", "label: run #1", 7, "YAML would drop what follows 'run' as a comment"),
        ("1024]", "1e3]", 6, "1000 is not a power of two"),
        ("1024]", "32768]\n      hops: 1000\n      k: 140", 5, "MB, and the limit is 4096 MB"),
        ("      r: 4", "\tr: 4", 7, "indent with spaces"),
        ("r: 4", "r: 4\n    columns: [encrypt]", 8, "did you mean 'time.encrypt'?"),
        ("r: 4", "r: 4\n    columns: {metric: time.encrypt, unit: KB}", 8, "unknown unit"),
        ("r: 4", "r: 4\n    columns:\n      - {metrik: x}", 9, "did you mean 'metric'?"),
        ("r: 4", "r: 4\nsettings: {rounds: 0}", 8, "rounds: 0 is outside the limits"),
        ("r: 4", "r: 4\nschema: 2", 8, "reads version 1, not 2"),
        ("r: 4", "r: 4\nclaims:\n- {text: x, table: t, metric: params.k, paper: 1}", 9, "one row"),
        ("name: t", "name: ../t", 3, "names files"),
        ("Größe", "[" * 5000, 1, "nesting is too deep"),
        ("r: 4", "r: 4\n---\ntitle: x", 9, "a second document"),
        ("r: 4", "r: 4\ntitel:", 8, "did you mean 'title'?"),
        (CLEAN, "", 1, "the file is empty"),
        (CLEAN, "- 1", 1, "expected keys with values"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_names_file_line_and_cause(tmp_path, old, new, line, message):
    path = write(tmp_path / "c.yaml", CLEAN.replace(old, new))
    with pytest.raises(InputError) as error:
        load(path)
    assert str(error.value).startswith(f"{path}:{line}: ")
    assert message in str(error.value)


def test_quoted_text_stays_text_unless_a_number_is_expected(tmp_path):
    config = """
        drivers: {mine: cat}
        tables:
          - name: t
            fixed: {scheme: own, impl: mine, tag: "7"}
            sweep: {v: ["2024-10", 3-1, "1.10", '1.1', 2^3-1, 0.5]}
            columns: [time.a, {metric: time.a, name: b, at: {tag: 7}}]
    """
    points = load(write(tmp_path / "c.yaml", config)).groups["t"].points
    assert [p.params["v"] for p in points[::2]] == ["2024-10", "3-1", "1.10", "1.1", 7, 0.5]
    assert [p.params["tag"] for p in points[:2]] == ["7", 7]


def test_the_default_columns_are_those_of_each_rows_scheme(tmp_path):
    config = "tables: [{name: t, sweep: {scheme: [gpv, ibe]}}]"
    (table,) = load(write(tmp_path / "c.yaml", config)).plan.tables
    assert len({column.name for column in table.columns}) == len(table.columns)
    for row in table.rows:
        metrics = {cell.quantity.metric for cell in row.cells if cell.quantity}
        assert metrics == {f"time.{op}" for op in SCHEMES[row.keys["scheme"]].operations}


def test_a_dot_in_a_published_size_is_ambiguous(tmp_path):
    write(tmp_path / "t.csv", "n,size.rekey\n512,4.352")
    config = CLEAN + "    published: t.csv\n    columns: {metric: size.rekey, unit: %s}\n"
    assert load(write(tmp_path / "c.yaml", config % "KB")).groups
    with pytest.raises(InputError, match=r"t\.csv:2: size\.rekey: '4\.352' is ambiguous"):
        load(write(tmp_path / "c.yaml", config % "B"))


@pytest.mark.parametrize("length", [10, 30, 300])
def test_long_labels_stay_apart_in_a_figure(length):
    fitted = fit_labels([f"{'a' * length} {middle} {'z' * length}" for middle in "bc"], 24)
    assert fitted[0] != fitted[1] and all(label.count("\n") < 3 for label in fitted)


def test_a_modulus_below_the_bound_is_a_warning_with_its_line(tmp_path):
    path = write(tmp_path / "c.yaml", CLEAN.replace("[512, 1024]", "512\n      k: 14"))
    assert load(path).warnings == [
        f"{path}:5: bv-pre: k=14 is too small for n=512, r=4, p=2, hops=1; "
        "the correctness bound asks for k=17"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "n,time\n512,0.85\n1024,-\n",
        "\ufeffn , time\r\n\r\n512 , 0.85 \r\n,\r\n1024,\u2014\r\n",
        "Table 6;\nN;Time;\n512;0,85;\n1024;\u2013;\n",
        '# Polyakov, Rohloff, Sahu\nTimes by n, in ms, one thread\n"n";"time"\n512;0,85\n1024;-',
        "| n | time |\n| 512 | 0.85 |\n| 1024 | - |\n",
        'time\tn\n"0.85"\t512\n--\t1024',
    ],
)
def test_a_published_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    rows = [row.cells for row in read_published(tmp_path / "t.csv", ["n", "time"])]
    assert rows == [{"n": "512", "time": "0.85"}, {"n": "1024", "time": "\u2013"}]


@pytest.mark.parametrize("separator", ";\t|")
def test_commas_in_names_and_values_are_no_separator(tmp_path, separator):
    name, policy = "time policy=2 of (a, b, c)", "2 of (a, b, d)"
    path = write(tmp_path / "t.csv", f"policy;{name}\n{policy};1,000,000".replace(";", separator))
    assert read_published(path, ["policy", name])[0].cells == {"policy": policy, name: "1,000,000"}


def test_points_and_spaces_group_thousands_where_commas_are_decimal(tmp_path):
    path = write(tmp_path / "t.csv", "n;time;Remarks\n1.024;1 615,12;x\n")
    (row,) = read_published(path, ["n", "time"])
    assert (row.cells["n"], row.cells["time"]) == ("1024", "1615.12")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n,time.encrpt\n512,1", "t.csv:1: unknown column 'time.encrpt'; did you mean"),
        ("n,time.encrypt\n256,1", "t.csv:2: this row matches 0 rows"),
        ("n,time.encrypt\n512,1\n512,2", "t.csv:3: this row repeats a row"),
        ("n,time.encrypt\n512,0,85", "t.csv:2: the row has more values"),
        ("n,time.encrypt\n#1,1", "t.csv:2: this row matches 0 rows"),
        ("n,time.encrypt\n512,17-15", "t.csv:2: time.encrypt: '17-15' could be a range or a"),
        ("n\ttime.encrypt\n512\t17,125", "t.csv:2: '17,125' is ambiguous"),
        ("n|time.encrypt\n512|17,125", "t.csv:2: '17,125' is ambiguous"),
        ("n;time.encrypt\n512;0.85\n1024;17,125", "t.csv:3: '17,125' is ambiguous"),
        ("n,time.encrypt\n512,fast", "t.csv:2: time.encrypt: 'fast' is not a number"),
    ],
)
def test_a_bad_published_table_names_its_line(tmp_path, text, message):
    write(tmp_path / "t.csv", text)
    with pytest.raises(InputError, match=message):
        load(write(tmp_path / "c.yaml", CLEAN + "    published: t.csv\n"))


@pytest.mark.parametrize("path", [*CONFIGS.glob("examples/*"), FIXTURES / "config-v1.yaml"])
def test_the_examples_and_the_config_of_version_1_load(path):
    experiment = load(path)
    assert experiment.groups and not experiment.warnings


FINDINGS = """
    tables: [{name: t, sweep: {scheme: gpv, base: [2, 4]}, columns: [params.n, params.k]}]
    errata: [{text: wrong, %s}]
"""


def test_an_erratum_finds_its_cell_or_its_test(tmp_path):
    write(tmp_path / "checks.py", "def test_a():\n    a()\n\n\ndef test_b():\n    b()")
    evidence = "table: t, at: {base: 2^2}, column: params.k, test: 'checks.py::test_a'"
    path = write(tmp_path / "a.yaml", FINDINGS % evidence)
    (erratum,) = load_experiment(path, "smoke").plan.errata
    assert (erratum.cell, erratum.source) == ((1, 1), "def test_a():\n    a()")


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ("where: here", "needs the 'table' or the 'program'"),
        ("program: b.py", "b.py: No such file"),
        ("program: a.yaml, test: 'a.yaml::c'", "not both"),
        ("table: u", "unknown table"),
        ("table: t, column: k", "unknown column"),
        ("table: t, at: {base: 8}", "selects no cell"),
        ("test: a.yaml", "FILE::NAME"),
        ("test: 'a.yaml::test_c'", "has no test"),
    ],
)
def test_an_erratum_without_evidence_is_refused(tmp_path, evidence, message):
    with pytest.raises(InputError, match=f"a.yaml:2: .*{message}"):
        load_experiment(write(tmp_path / "a.yaml", FINDINGS % evidence), "smoke")


def test_a_limit_on_time_leaves_out_only_the_slow_points(tmp_path):
    config = "tables: [{name: t, sweep: {scheme: aes-ctr, bytes: [1MB, 1GB]}}]"
    experiment = load_experiment(write(tmp_path / "a.yaml", config), "full", longest_s=1)
    small, large = (row.cells[0].quantity for row in experiment.plan.tables[0].rows)
    assert experiment.groups["t"].points == [small.point] and "over 1 s" in large.left_out


def test_a_limit_on_time_keeps_the_rows_that_a_gpu_is_for(tmp_path):
    config = """
        tables:
          - name: t
            fixed: {scheme: kpabe, solver: paper, attributes: 1024, n: 4096, k: 132}
            sweep: {backend: [portable, cuda]}
            columns: time.eval_changing
    """
    experiment = load_experiment(write(tmp_path / "a.yaml", config), "full", longest_s=100)
    assert [point.backend for point in experiment.groups["t"].points] == ["cuda"]


@pytest.mark.parametrize(
    ("other", "meant"), [("0,85", "17.125"), ("0,125", "17.125"), ("0.85", "17,125")]
)
def test_the_other_values_say_what_a_comma_before_three_digits_means(tmp_path, other, meant):
    path = write(tmp_path / "t.csv", f"n\ttime\n1\t17,125\n2\t{other}")
    assert read_published(path, ["n", "time"])[0].cells["time"] == meant


def test_a_published_row_may_start_like_a_comment(tmp_path):
    write(tmp_path / "t.csv", "# A title, too\nlabel,params.k\n#1,17\n# a, b\n#note\n# 2,18\n#3,19")
    config = """
        tables:
          - {name: t, fixed: {scheme: bv-pre}, sweep: {label: ["#1", "# 2"]}, columns: params.k,
             published: t.csv, cited: "#3"}
    """
    (table,) = load(write(tmp_path / "c.yaml", config)).plan.tables
    assert [row.cells[0].published for row in table.rows] == ["17", "18", "19"]


def test_a_published_value_goes_to_one_column(tmp_path):
    write(tmp_path / "t.csv", "n,size.rekey\n512,4352")
    columns = "    columns: [size.rekey, {metric: size.rekey, unit: KB}]\n"
    with pytest.raises(InputError, match=r"t\.csv:2: .* several columns named 'size\.rekey'"):
        load(write(tmp_path / "c.yaml", CLEAN + "    published: t.csv\n" + columns))


def test_finding_rows_grows_no_faster_than_the_table(tmp_path):
    def comparisons(rows):
        write(tmp_path / "t.csv", "n,size.a\n" + "".join(f"{n},1\n" for n in range(rows)))
        config = {
            "drivers": {"mine": "cat"},
            "tables": [
                {"name": "t", "sweep": {"n": f"0..{rows - 1}"}, "columns": "size.a"}
                | {"fixed": {"scheme": "own", "impl": "mine"}, "published": "t.csv"}
            ],
            "claims": [
                {"text": "x", "table": "t", "metric": "size.a", "paper": 1, "at": {"n": n}}
                for n in range(rows)
            ],
            "errata": [{"text": "x", "table": "t", "at": {"n": n}} for n in range(rows)],
        }
        notation.comparable.cache_clear()
        load(write(tmp_path / "c.json", json.dumps(config)))
        return sum(notation.comparable.cache_info()[:2])

    assert comparisons(10) >= 10 and comparisons(100) <= 10 * comparisons(10)
