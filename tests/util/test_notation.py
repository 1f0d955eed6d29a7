from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from abebench.util.errors import InputError
from abebench.util.notation import (
    comparable,
    parse_integer,
    parse_number,
    parse_printed,
    parse_real,
    to_json_integer,
)


@pytest.mark.parametrize(
    "text", ["1024", "2^10", "2**10", "1,024", "1 024", "1_024", " 1024.0", "1.024e3", "0x400"]
)
def test_reads_a_number_as_meant(text):
    assert parse_integer(text) == 1024


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.024", "ambiguous"),
        ("024", "leading zero"),
        ("10,24", "not a number"),
        ("1.5", "not a whole number"),
        ("9^9^9", "absurdly large"),
        ("True", "not a number"),
        ("", "not a number"),
    ],
)
def test_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_integer(text)


def test_a_decimal_comma_is_read_unless_ambiguous():
    assert parse_real("3,19") == 3.19
    with pytest.raises(InputError, match="ambiguous"):
        parse_real("4,578")


def test_a_published_formula_takes_parameters():
    assert [parse_number(text, {"k": 17}) for text in ("k+1", "2k", "1e3")] == [18, 34, 1000]


@given(st.integers(0, 2**300))
def test_integers_survive_grouping_and_json(value):
    assert parse_integer(f"{value:,}") == value
    assert isinstance(to_json_integer(value), str) == (value > 2**53)


@given(st.text("0123456789^*+-.,e() x", max_size=12) | st.text(max_size=5))
def test_any_text_is_a_number_or_a_clear_error(text):
    try:
        assert abs(parse_number(text)) <= 2**1000
    except InputError as error:
        assert text in str(error)


@pytest.mark.parametrize("text", ["15-17", "17 - 15", "1.5-1.7", "15\u201317"])
def test_a_range_is_no_difference(text):
    with pytest.raises(InputError, match="a range or a difference"):
        parse_number(text)
    assert parse_number("2^5-17") == 15
    assert comparable("2024-10") != comparable("2023-9")
    assert comparable("2^10") == comparable("1,024")


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("320", "319.5", "320.5"),
        ("1,024.50", "1024.495", "1024.505"),
        ("15-17", "14.5", "17.5"),
        ("1.5e-9", "1.45e-9", "1.55e-9"),
        ("2k", "33.5", "34.5"),
    ],
)
def test_a_printed_value_holds_to_its_digits(text, low, high):
    assert parse_printed(text, {"k": 17}) == (Fraction(low), Fraction(high))
