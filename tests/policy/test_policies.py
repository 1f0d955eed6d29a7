"""The C++ parser and the Python one must read every text alike."""

import json
import random
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import json_lines, point

from abebench import policy
from abebench.util.errors import InputError

WORDS = ["a", "é", '"b c"', "x", "and", "OR", "&", "of", "(", ")", ",", "<", ">=", "=", "2", "0"]
WORDS += ["5#3", "9#3", "7#", "1#99", "300", "-1", str(2**64), '"', "%", '"x#1=0..0"', "x_expint"]
WORDS += ["==", "!=", "&&", "||", "|", "And", "oR", "Of", "in", "2of2", "2027-06-30", "2027-02-30"]
WORDS += ["\u201c", "a\u200b", "\xa0", "\u0430dmin", "e\u0301", '"\u2265"']
FAULTS = ["", "é and or b", "(a or b", "a b", 'a or "b', '""', "a and 5%", "(" * 5000, "a)"]
FAULTS += ["3 of (a, b)", "0 of (a)", "2 of a", "x < 0", "1 < 2", "x = " + "9" * 5000]
NOT_MONOTONE = "policy: 'not' and 'xor' need the KP-ABE; here a key can only gain by an attribute"
SIGNS = ["<", "<=", "=", "==", "!=", ">=", ">"]


def theirs(driver, texts):
    """For each text, the error or the leaves."""
    job = {"schema": 1, "task": "vectors", "scheme": "waters", "count": 0}
    params = [{"curve": "bn254", "policy": text} for text in texts]
    jobs = "".join(json.dumps(job | {"params": each}) + "\n" for each in params)
    output = subprocess.run(driver.command, input=jobs, capture_output=True, text=True).stdout
    return [line.get("reason") or list(dict.fromkeys(line["rho"])) for line in json_lines(output)]


def ours(text):
    try:
        parsed = policy.parse(text)
    except InputError as error:
        return f"policy, {error}"
    return NOT_MONOTONE if {"not", "xor"} & set(parsed.formula.kinds()) else list(parsed.names)


def test_both_parsers_point_at_the_same_fault(driver):
    assert all(ours(text).startswith("policy, column") for text in FAULTS)
    assert theirs(driver, FAULTS) == list(map(ours, FAULTS))


@settings(max_examples=20)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), min_size=100))
def test_both_parsers_read_random_words_alike(driver, texts):
    assert theirs(driver, texts) == list(map(ours, texts))


@settings(max_examples=40)
@given(st.integers(1, 64), st.integers(0, 2**64 - 1), st.sampled_from(SIGNS))
def test_both_parsers_cut_a_comparison_into_the_same_intervals(driver, bits, value, sign):
    text = f"x {sign} {value % 2**bits}#{bits}"
    assert theirs(driver, [text]) == [ours(text)]


def generate(rng, depth):
    """A policy that is in the language."""
    if depth == 0:
        value = rng.choice(["3", "5#3", "1969-12-31"])
        compared = rng.choice([f"x {rng.choice(SIGNS)} {value}", f"{value} {rng.choice(SIGNS)} x"])
        return rng.choice(["a", "médecin", "医生", '"b c"', "Or", "Not", "2027-06-30", compared])
    a, b, c = (generate(rng, rng.randrange(depth)) for _ in "abc")
    join = rng.choice(["and", "And", "&", "&&", "OR", "oR", "||"])
    return rng.choice([f"{a} {join} {b}", f"({a}) {join} {b}", f"2 Of ({a}, {b}, {c})"])


def test_both_parsers_read_generated_and_mutated_text_alike(driver):
    rng = random.Random(1)
    texts = [generate(rng, 3) for _ in range(100)]
    assert all(isinstance(ours(text), list) for text in texts)
    for text in texts * 10:
        at = rng.randrange(len(text))
        piece = rng.choice(["", " ", " Not ", *WORDS])
        texts.append(text[:at] + piece + text[at + rng.randrange(3) :])
    assert theirs(driver, texts) == list(map(ours, texts))


def test_both_parsers_refuse_the_same_characters(driver):
    """The policies end early, so that the driver has no keys to make."""
    codes = [*range(0x80, 0x3200), *range(0xFD00, 0x10000), 0xDFFFF, 0xE0041, 0xE1000]
    texts = [f"a{chr(code)} or" for code in codes]
    assert theirs(driver, texts) == list(map(ours, texts))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("age == 30 && (nurse || doctor)", "age = 30 and (nurse or doctor)"),
        ("a And b Or Not c xOr d", "a and b or not c xor d"),
        ("Not Or And", '"Not" or "And"'),
        ("floor != 3", "floor < 3 or floor > 3"),
        ("0001-01-31 < day", "day > 31"),
        ("2027-06-30 < 5", '"2027-06-30" < 5'),
        ("a\xa0and\u202fb", "a and b"),
    ],
)
def test_other_spellings_mean_the_same(typed, meant):
    first, second = policy.parse(typed), policy.parse(meant)
    assert first.names == second.names
    rng = random.Random(1)
    sets = [
        {n for n in first.names if rng.random() < 2 / (2 + len(first.names))} for _ in range(99)
    ]
    assert list(map(first.accepts, sets)) == list(map(second.accepts, sets))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("role = admin", "role:admin"),
        ("floor in (2-5)", "x >= 2 and x <= 5"),
        ("(a b 2of2)", "2 of (a, b, c)"),
        ("|a|b|", "a or b"),
        ("day > 2027-02-30", "no such date"),
        ("\u201cnurse\u201d or x", "column 1: U+201C is a curly quote"),
        ("level\u22655", "U+2265 is a greater-than-or-equal sign; write >="),
        ("a\u200b", "U+200B is a zero-width space"),
        ("\u0430dmin", "U+0430 is a Greek or Cyrillic letter"),
    ],
)
def test_an_error_gives_our_spelling(driver, typed, said):
    assert said in ours(typed) and theirs(driver, [typed]) == [ours(typed)]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"policy": "a and not b"}, "need the KP-ABE"),
        ({"policy": "a or b", "attributes": 3}, "names 2 attributes"),
        ({"policy": "a and b", "key": "a"}, "do not satisfy"),
        ({"policy": "x > 1", "key": "x = 2, x = 3"}, "another value"),
        ({"attributes": 5000}, "1 to 4096"),
        ({"curve": "bn256"}, "did you mean 'bn254'"),
    ],
)
def test_bad_parameters_are_refused(params, message):
    with pytest.raises(InputError, match=message):
        point("waters", **params)
