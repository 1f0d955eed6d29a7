"""The estimator, against block sizes from the public lattice-estimator."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, abebench, point

from abebench import load
from abebench.formats.layout import RunFiles
from abebench.reporting.results.experiment import load_results
from abebench.reporting.tables.layout import lay_out
from abebench.schemes.levels import rate
from abebench.security.estimator import Lwe, sis
from abebench.security.query import estimate
from abebench.util.errors import InputError


@pytest.mark.parametrize(
    ("instance", "beta"),
    [
        (Lwe(1024, 2**27, 3.19, "ternary"), 347),
        (Lwe(2048, 2**54, 3.19, "ternary"), 337),
        (Lwe(4096, 2**109, 3.19, "ternary"), 327),
        (Lwe(1024, 2**29, 3.19), 345),
        (Lwe(512, 2**24, 4.578), 187),
        (Lwe(512, 3329, 1.5**0.5, samples=512), 406),
    ],
)
def test_the_primal_attack_agrees_with_the_reference(instance, beta):
    assert instance.primal().beta == pytest.approx(beta, abs=3)
    assert instance.dual().beta == pytest.approx(beta, rel=0.03)


def test_sis_agrees_on_falcon():
    assert sis(512, 12289, 5833.9, 1024).beta == pytest.approx(415, abs=3)


@given(st.integers(256, 4096), st.integers(16, 120), st.floats(1, 20))
def test_an_instance_gets_no_harder_as_the_attacker_gains(n, k, sigma):
    beta = Lwe(n, 2**k, sigma).primal().beta
    assert (
        Lwe(n, 2 ** (k + 1), sigma).primal().beta <= beta <= Lwe(2 * n, 2**k, sigma).primal().beta
    )
    assert Lwe(n, 2**k, sigma, "ternary").primal().beta <= beta
    assert Lwe(n, 2**k, sigma, samples=n).primal().beta >= beta


def test_the_command_names_each_cost_model():
    found = json.loads(abebench("security", "n=512", "k=25", "sigma=4.578", "--json").stdout)
    assert found["beta"] == found["attacks"]["primal"]["beta"] == pytest.approx(187, abs=3)
    assert found["bits"]["core_svp"] == pytest.approx(0.292 * found["beta"], abs=0.05)
    assert found["bits"]["bkz"] == pytest.approx(84.1, abs=1)
    assert "bkz_quantum" in abebench("security", "n=512", "q=12289", "bound=5833.9").stdout


def given_as(text):
    return estimate(dict(word.split("=") for word in text.split()))


@pytest.mark.parametrize("instance", ["n=630 q=2^32 sigma=2^17", "n=742 q=2^64 sigma=2^47"])
def test_a_binary_secret_is_a_little_weaker_than_a_ternary_one(instance):
    binary, ternary = (given_as(f"{instance} secret={s}")["beta"] for s in ("binary", "ternary"))
    assert 0.9 * ternary < binary < ternary


def test_a_modulus_may_have_2000_bits():
    """CKKS at n = 65536 takes this modulus for the level that n = 4096 has at 109 bits."""
    for modulus in ("k=1761", "q=2^1760", f"q={2**1760}"):
        found = given_as(f"n=65536 {modulus} sigma=3.19 secret=ternary")
        assert found["beta"] == pytest.approx(327, rel=0.05) and found["q"] == str(2**1760)
    with pytest.raises(InputError, match=r"limits, 2 to 2\^2000"):
        given_as("n=65536 q=2^2001 sigma=3")


def test_the_edges_say_what_they_are():
    assert given_as("n=512 q=12289 bound=13000")["bits"]["bkz"] == 0
    assert "above q/2" in given_as("n=512 q=12289 bound=7000")["notes"][0]
    assert "overstretched" in given_as("n=1024 k=40 sigma=3 secret=ternary")["notes"][0]
    assert "least block" in given_as("n=16 k=100 sigma=3")["notes"][0]
    assert given_as("n=512 q=17 sigma=100")["beta"] is None
    for text in ("n=512 sigma=3", "n=512 k=9 q=257 sigma=3", "n=512 k=20", "n=512 k=20 sigm=3"):
        with pytest.raises(InputError):
            given_as(text)


@pytest.mark.parametrize(
    ("instance", "beta"),
    [("n=24 q=2^64 sigma=2^57 secret=uniform", 253), ("n=16 q=2^255-19 bound=2^13", 159)],
)
def test_a_block_may_be_far_larger_than_n(instance, beta):
    assert given_as(instance)["beta"] == pytest.approx(beta, abs=3)


@given(st.integers(16, 64), st.integers(40, 400), st.integers(6, 30))
def test_an_error_well_below_q_always_has_an_attack(n, k, gap):
    instance = Lwe(n, 2**k, 2.0 ** (k - gap), "uniform")
    assert instance.primal() and instance.dual()


@pytest.mark.parametrize(
    "instance", ["n=512 q=17 sigma=100", "n=512 k=20 sigma=3 m=10", "n=512 q=12289 bound=2"]
)
def test_outside_the_model_it_cannot_tell(instance):
    found = given_as(instance)
    assert "bits" not in found and "cannot tell" in found["notes"][0]


def test_the_command_tells_no_work_from_no_answer():
    assert "beta cannot tell" in " ".join(
        abebench("security", "n=512", "q=12289", "bound=2").stdout.split()
    )
    assert "beta 0" in " ".join(abebench("security", "n=512", "q=17", "bound=20").stdout.split())


def test_no_figure_is_above_the_cost_of_guessing():
    binary = given_as("n=16 q=2^64 sigma=2^61 secret=binary")
    assert binary["bits"]["bkz"] == 16 and "guessing" in binary["notes"][0]
    assert given_as("n=1024 k=12 sigma=0.1")["bits"]["bkz"] < 1


def test_neither_end_of_the_search_is_a_level():
    unknown = rate("bv-pre", point("bv-pre", n=16, k=21, sigma=2**20).params)
    assert unknown.broken and "cannot tell" in unknown.caveat
    assert "already breaks" in rate("bv-pre", point("bv-pre", n=64, k=60).params).caveat
    assert point("bv-pre", security=20).params["n"] == 512


@pytest.mark.parametrize(
    "given",
    [
        {"scheme": "bv-pre", "n": 512, "k": 40},
        {"scheme": "bv-pre", "n": 4096, "k": 16, "r": 8},
        {"scheme": "pubsub", "pre": "ntru-pre"},
        {"scheme": "gpv", "n": 2048, "k": 20, "base": 512},
        {"scheme": "ibe", "n": 256},
        {"scheme": "lattice-cpabe", "n": 256},
        {"scheme": "kpabe", "noise": "paper"},
        {"scheme": "kpabe", "n": 4096, "k": 20, "if_short": "count"},
        {"scheme": "fabeo", "curve": "bn254"},
        {"scheme": "cpabe-file", "curve": "bn254"},
    ],
)
def test_what_is_weak_or_does_not_decrypt_reaches_no_level(given):
    with pytest.raises(InputError, match="no parameters"):
        point(**given, security=128)


@pytest.mark.parametrize(("level", "r", "hops"), [(100, 4, 1), (128, 8, 10), (192, 1, 10)])
def test_a_peers_level_is_that_of_its_own_secrets_and_modulus(level, r, hops):
    params = point("bv-pre", impl="openfhe", security=level, r=r, hops=hops).params
    ran = params | {"q": 2 ** (params["k"] + min(-params["k"] % r, 2)), "sigma": 3.19}
    assert rate("bv-pre", ran, "ternary").bits >= level


def test_a_peer_that_widens_its_digits_is_rated_at_the_wider_modulus():
    params = point("bv-pre", impl="openfhe-native", security=128, r=1).params
    assert rate("bv-pre", params | {"q": 4 ** params["k"], "sigma": 3.19}, "ternary").bits >= 128


@pytest.mark.parametrize("scheme", ["bv-pre", "gpv", "ibe", "lattice-cpabe", "kpabe"])
@pytest.mark.parametrize("level", [128, 192])
def test_a_level_is_met_and_no_smaller_ring_meets_it(scheme, level):
    chosen = point(scheme, security=level)
    rating = rate(scheme, chosen.params)
    assert rating.bits >= level and not rating.caveat and not chosen.warnings
    if scheme != "kpabe":  # There a larger ring may be the faster.
        with pytest.raises(InputError, match="no parameters"):
            point(scheme, security=level, n=chosen.params["n"] // 2)


def test_a_level_takes_a_wide_base_unless_one_is_given():
    assert point("lattice-cpabe", security=128).params["base"] > 64
    assert point("lattice-cpabe", security=128, base=2).params["base"] == 2


def test_a_level_picks_the_curve_or_says_that_there_is_none():
    assert point("bsw", security=128).params["curve"] == "bls12-381"
    assert point("bsw", security=80).params["curve"] == "bn254"
    for arguments in (["waters", "security=192"], ["ntru-pre", "security=128"]):
        assert "no parameters" in abebench("params", *arguments, status=2).stderr


def test_parameters_for_a_level_pass_their_checks():
    assert "ok" in abebench("measure", "gpv", "security=128").stdout


def test_a_stored_run_is_rated_and_loads_as_a_frame(monkeypatch):
    monkeypatch.chdir(FIXTURES / "run-v1")
    layout = lay_out(load_results(RunFiles("stored"), "stored").tables[0])
    assert layout.headers[-1] == "security today (bits)" and layout.rows[0][1][-1].ours
    frame = load("stored")
    assert len(frame) == 8 and frame["value"][0] == 16174 and set(frame["scheme"]) == {"bv-pre"}
