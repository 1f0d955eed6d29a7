"""The choice of samples, on recorded launches and on simulated ones with planted phases."""

import json
import random
from statistics import fmean, median

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES

from abebench.measuring.timing.noise_check import NoiseCheck
from abebench.measuring.timing.probe import Reading
from abebench.measuring.timing.quiet import Floors, floor_of, learn_floors, summarise

PROBE, CHAIN, TIME = 3000, 2000, 50_000


def launch(rng, busy, work=lambda: TIME, clock=1, away=0):
    """`busy` has a flag for each sample. A sibling slows the probe by more than the work."""
    times = {"samples_ns": [], "probes_ns": [], "chains_ns": [], "away": [away] * len(busy)}
    for shared in busy:
        rate = clock * rng.uniform(0.98, 1.02)
        times["samples_ns"].append(work() * rate * (1.5 if shared else 1) / (1 - away))
        times["probes_ns"].append(PROBE * rate * (rng.uniform(1.2, 1.9) if shared else 1))
        times["chains_ns"].append(CHAIN * rate)
    return {"ops": {"op": times}}


def phases(rng, share, launches=9):
    """Phases last some 40 samples, so that most launches lie within one."""
    busy = rng.random() < share
    for _ in range(launches):
        yield [busy := rng.random() < share if rng.random() < 1 / 40 else busy for _ in range(15)]
        busy = rng.random() < share


def entries(points):
    floors = learn_floors(("ours", each) for launches in points for each in launches)["ours"]
    return [summarise("op", launches, floors) for launches in points]


def quiet_point(rng):
    return [launch(rng, [False] * 15) for _ in range(9)]


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_busy_phases_move_the_plain_median_and_not_the_time(share):
    rng = random.Random(share)
    found = entries([[launch(rng, busy) for busy in phases(rng, share)] for _ in range(200)])
    steady = [entry for entry in found if not entry["unstable"]]
    assert len(steady) >= 0.85 * len(found)
    assert all(entry["median_ns"] == pytest.approx(TIME, rel=0.015) for entry in steady)
    assert sum(entry["unfiltered_median_ns"] > 1.3 * TIME for entry in found) >= 10
    assert fmean(entry["quiet_share"] for entry in found) == pytest.approx(1 - share, abs=0.05)


def test_an_operation_that_is_slow_one_time_in_ten_keeps_its_mean():
    rng = random.Random(1)

    def work():
        return TIME * (6 if rng.random() < 0.1 else 1)

    found = entries([[launch(rng, busy, work) for busy in phases(rng, 0.4)] for _ in range(200)])
    assert fmean(entry["median_ns"] for entry in found) == pytest.approx(1.5 * TIME, rel=0.05)


@given(st.lists(st.floats(1, 1e9), min_size=45, max_size=45), st.integers(0, 99))
def test_a_samples_own_time_has_no_part_in_the_choice(times, seed):
    def marks(work):
        rng = random.Random(seed)
        return entries([[launch(rng, busy, work) for busy in phases(rng, 0.5, 3)]])[0]["quiet"]

    assert marks(times.copy().pop) == marks(lambda: TIME)


def test_a_point_that_was_never_quiet_keeps_a_time_with_a_flag():
    rng = random.Random(1)
    busy = [launch(rng, [True] * 15) for _ in range(9)]
    entry, _ = entries([busy, quiet_point(rng)])
    assert entry["disturbed"] and entry["unstable"] and entry["disturbance"] > 1.2
    assert entry["median_ns"] == pytest.approx(1.5 * TIME, rel=0.02)


def test_one_quiet_launch_of_many_does_not_pass_for_a_steady_time():
    rng = random.Random(1)
    (entry,) = entries([[launch(rng, [index > 0] * 15) for index in range(9)]])
    assert (entry["unstable"], entry["disturbed"], entry["low_ns"]) == (True, False, None)


def test_a_flickering_launch_is_used_only_for_lack_of_clean_ones():
    rng = random.Random(1)
    flickering = [launch(rng, [False, True] * 7, lambda: 1.2 * TIME) for _ in range(5)]
    many, few = entries([quiet_point(rng)[:4] + flickering, quiet_point(rng)[:2] + flickering])
    assert [len(entry["launches_ns"]) for entry in (many, few)] == [4, 3]
    assert many["high_ns"] < 1.05 * TIME < few["high_ns"]


@pytest.mark.parametrize("trouble", [{"away": 0.3}, {"clock": 1.25}])
def test_a_lost_core_and_a_lowered_clock_are_left_out(trouble):
    rng = random.Random(1)
    launches = [launch(rng, [False] * 15, **(trouble if i < 5 else {})) for i in range(9)]
    entry, _ = entries([launches, quiet_point(rng)])
    assert len(entry["launches_ns"]) == 4 and entry["median_ns"] == pytest.approx(TIME, rel=0.02)


def test_a_clock_that_wide_vectors_lower_is_not_read_as_a_neighbour():
    rng = random.Random(1)
    wide = [launch(rng, [index % 3 == 0] * 15, clock=1.3) for index in range(9)]
    entry, *_ = entries([wide, quiet_point(rng), quiet_point(rng)])
    assert not entry["unstable"] and len(entry["launches_ns"]) == 6
    assert entry["median_ns"] == pytest.approx(1.3 * TIME, rel=0.02)


def test_the_floor_is_the_usual_clock_rate_and_not_a_rare_boost():
    boosted, usual, shared = Reading(2600, 1750), Reading(3000, 2000), Reading(5000, 2100)
    assert floor_of([boosted] * 5 + [usual] * 25 + [shared] * 70) == pytest.approx(usual)


def test_a_driver_with_no_probe_is_judged_by_the_harnesss_readings():
    launches = [
        {"ops": {"op": {"samples_ns": [TIME * slow] * 5}}, "around": [PROBE * slow, CHAIN, 0]}
        for slow in [1, 1.7, 1.7, 1, 1.7, 1.7, 1]
    ]
    (entry,) = entries([launches])
    assert (entry["probe"], entry["launches_ns"]) == ("harness", [TIME] * 3)
    assert entry["unfiltered_median_ns"] == 1.7 * TIME
    assert summarise("op", launches, Floors())["median_ns"] == 1.7 * TIME


def test_two_recorded_runs_of_one_build_agree():
    """Launches of BV re-encryption from two `quick` runs, on a shared Zen 3 virtual machine."""
    runs = json.loads((FIXTURES / "recorded-launches.json").read_bytes())
    a, b = map(entries, runs)

    def apart(key):
        return [max(x[key] / y[key], y[key] / x[key]) for x, y in zip(a, b, strict=True)]

    assert max(apart("median_ns")) < 1.1 < max(apart("unfiltered_median_ns"))
    assert median(apart("median_ns")) < 1.03


CALM = {"governor": "performance", "smt": False, "virtual": True, "load": 0.1, "steal": 0}


@pytest.mark.parametrize(
    ("other", "conditions", "state", "advice"),
    [
        (Reading(PROBE, CHAIN), {}, "low", None),
        (Reading(PROBE, CHAIN), {"governor": "powersave"}, "low", "cpupower"),
        (Reading(PROBE, CHAIN), {"smt": True}, "low", "turn SMT off"),
        (Reading(PROBE, CHAIN), {"steal": 0.2}, "low", "dedicated"),
        (Reading(1.8 * PROBE, CHAIN), {}, "high", "dedicated"),
        (Reading(PROBE, CHAIN, 0.5), {}, "high", "Other programs"),
    ],
)
def test_the_survey_names_what_would_help(other, conditions, state, advice):
    survey = NoiseCheck([Reading(PROBE, CHAIN)] * 20 + [other] * 80, CALM | conditions)
    assert survey.summary().startswith(state)
    assert advice in survey.advice()[0] if advice else not survey.advice()
