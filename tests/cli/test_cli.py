import json
import platform
import re

import pytest
from support import abebench, json_lines, write

from abebench.impls.registry import RECIPES

pytestmark = pytest.mark.usefixtures("driver")
needs_openfhe = pytest.mark.skipif(platform.machine() != "x86_64", reason="it has no wheel here")


def test_measure_prints_a_whole_record():
    result = abebench("measure", "ntru-pre", "n=2048", "k=57", "r=16", "--seed", 7, "--json")
    record = json.loads(result.stdout)
    assert (record["schema"], record["status"], record["seed"]) == (1, "ok", 7)
    assert isinstance(record["params"]["q"], str)
    assert {"keygen", "rekeygen", "encrypt", "reencrypt", "decrypt"} <= set(record["ops"])
    assert all(min(op["samples_ns"]) > 0 for op in record["ops"].values())
    assert {"python_model", "noise_model", "round_trip", "wrong_key"} <= set(record["checks"])
    assert 0 < record["sizes"]["ciphertext"] - 2048 * 57 // 8 < 64
    assert record["noise_margin_bits"] > 0 and record["peak_rss_bytes"] > 2**20
    assert all(record["provenance"][key] for key in ("cpu", "compiler", "flags", "revision"))
    assert "host" not in record["provenance"]
    assert {"gpu", "container"} <= set(record["provenance"])


def test_measure_speaks_to_people():
    output = abebench("measure", "bv-pre", "--backend", "portable").stdout
    assert "on portable: ok" in output and "reencrypt" in output and "noise margin" in output


def test_too_small_a_modulus_warns_runs_and_fails():
    result = abebench("measure", "bv-pre", "n=512", "k=14", "r=4", "hops=3", "--json", status=1)
    assert "warning: bv-pre: k=14 is too small" in result.stderr
    record = json.loads(result.stdout)
    assert (record["status"], record["ops"]) == ("failed", {})
    assert record["failures"]["count"] > 0 and not record["checks"]["round_trip"]["passed"]


@pytest.mark.parametrize("backend", ["cuda", "neon" if platform.machine() == "x86_64" else "avx2"])
def test_a_missing_back_end_never_falls_back(backend):
    record = json.loads(
        abebench("measure", "bv-pre", "--backend", backend, "--json", status=1).stdout
    )
    assert (record["status"], record["backend"], record["ops"]) == ("skipped", None, {})
    assert backend in record["reason"]
    assert not abebench("vectors", "ntt", "--backend", backend, status=1).stdout


@pytest.mark.parametrize(
    ("peer", "scheme"),
    [("tfhe-ntt", "ntt"), pytest.param("openfhe", "bv-pre", marks=needs_openfhe)],
)
@pytest.mark.full
def test_a_peer_is_set_up_checked_and_timed(peer, scheme):
    if not RECIPES[peer].find_tool():
        pytest.skip(f"needs {RECIPES[peer].needs}")
    record = json.loads(abebench("measure", scheme, "k=30", "--impl", peer, "--json").stdout)
    assert record["impl"] == peer and record["ops"] and record["checks"]["timed_outputs"]["passed"]
    assert int(record["params"]["q"]).bit_length() == 30


@needs_openfhe
@pytest.mark.full
def test_openfhe_gets_spare_bits_that_add_no_digit_and_says_so():
    result = abebench("measure", "bv-pre", "n=512", "k=18", "r=4", "--impl", "openfhe", "--json")
    record = json.loads(result.stdout)
    assert record["params"]["k"] == 20 and "ran at k=20" in record["notes"][0]


@needs_openfhe
@pytest.mark.parametrize("given", ["r=1", "p=65536", "hops=5"])
@pytest.mark.full
def test_openfhe_decrypts_at_a_solved_modulus(given):
    assert "solved for OpenFHE" in abebench("measure", "bv-pre", given, "--impl", "openfhe").stdout


@needs_openfhe
@pytest.mark.full
def test_openfhe_fails_its_check_where_it_decrypts_wrongly():
    result = abebench("measure", "bv-pre", "n=512", "k=17", "r=8", "--impl", "openfhe", status=1)
    assert "check round_trip failed" in result.stderr


def test_a_seed_fixes_the_vectors_and_no_seed_does_not():
    command = ["vectors", "bv-pre", "n=16", "k=30", "hops=2", "--count", 3]
    seeded = abebench(*command, "--seed", 5).stdout
    assert seeded == abebench(*command, "--seed", 5).stdout
    assert abebench(*command).stdout != abebench(*command).stdout
    keys, *trials = json_lines(seeded)
    assert len(keys["s"]) == len(trials) == len(trials[0]["c"]) == 3
    assert trials[0]["m"] != trials[1]["m"]


@pytest.mark.full
def test_params_list_and_doctor():
    solved = json.loads(abebench("params", "bv-pre", "solver=paper", "r=2^4", "--json").stdout)
    assert (solved["n"], solved["k"]) == (1024, 29)
    assert "ntru-pre" in abebench("list").stdout
    diagnosis = " ".join(abebench("doctor").stdout.split())
    assert "ready; back ends: portable" in diagnosis
    assert "cells of a full run, in " in diagnosis and "bundle --target" in diagnosis
    assert re.search(r"noise (low|moderate|high)\b.* were quiet in \d+% of 5 s", diagnosis)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("measure bv_pre", "did you mean 'bv-pre'"),
        ("measure ntt n", "expected KEY=VALUE"),
        ("measure ntt n=16 n=32", "given twice"),
        ("measure ntt --seed x", "--seed must be"),
        ("measure ntt --threads 0", "threads"),
        ("measure bv-pre n=32768 k=140 hops=1000", "the limit is 4096 MB"),
        ("measure ntt --threads 2", "--threads has no effect on ntt"),
        ("params kpabe if_short=raise", "if_short=raise has no effect"),
        ("measure bv-pre sigma=8 --impl openfhe", "always runs with sigma=3.19"),
        ("gpu-check --bundle b --dir d", "--dir has no effect"),
        ("run --paper bsw --estimate --partition p", "needs --executor slurm"),
        ("run --paper bsw --estimate --container i", "no effect on it"),
        ("run --config good.yaml --table pre/table7", "good.yaml has no effect"),
        ("params ntt n=1000", "not a power of two"),
        ("run --preset fast", "unknown preset"),
        ("run --paper pr", "did you mean 'pre'"),
        ("run --run ../x", "cannot name a run"),
        ("run --run published", "cannot name a run"),
        ("run --config none.yaml", "none.yaml: No such file"),
        ("run --config bad.yaml", "bad.yaml:3: ntt: n: 100 is not a power of two"),
    ],
)
def test_bad_input_gets_one_line_and_status_2_and_starts_nothing(tmp_path, arguments, message):
    write(tmp_path / "bad.yaml", "tables:\n- name: t\n  sweep: {scheme: ntt, n: [64, 100]}")
    write(tmp_path / "good.yaml", "tables: [{name: t, sweep: {scheme: ntt}}]")
    result = abebench(*arguments.split(), status=2, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ") and message in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.yaml", "good.yaml"]
