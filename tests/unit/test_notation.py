import pytest
from hypothesis import given
from hypothesis import strategies as st

from abebench.errors import InputError
from abebench.notation import parse_integer, parse_number, parse_real, to_json_integer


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
