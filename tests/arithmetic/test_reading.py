from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import oddsverify as ov
from oddsverify.arithmetic.printing import approximate, significant


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *(
            (text, F(3, 4))
            for text in ["0.75", ".75", "75%", " 75 % ", "3/4", "3 / 4", "7.5E-1", "0.75×", "x0.75", "3 in 4"]
        ),
        *(
            (text, F(3, 4))
            for text in ["০.৭৫", "०.७५", "０．７５", "\u200e0.75", Decimal("0.750"), sympy.Rational(3, 4)]
        ),
        *((text, 1234567) for text in ["1,234,567", "12,34,567", "1 234 567", "1\xa0234\xa0567", "1’234’567"]),
        ("1 in 2.5", F(2, 5)),
        ("−24", -24),
        (np.uint64(2**64 - 1), 2**64 - 1),
    ],
)
def test_forms(written, value):
    assert ov.exact(written) == value


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (0.96, "float"),
        (np.float32(0.5), "float"),
        (True, "truth value"),
        (None, "not a number"),
        ("1,5", "decimal mark"),
        ("0,960", "decimal mark"),
        ("1/0", "zero"),
        ("1 in 0", "zero"),
        ("1e1000000000", "exponent"),
        (Decimal("1e1000000000"), "exponent"),
        *(
            (text, "not a number")
            for text in ["", ".", "nan", "inf", "2²", "1 1/2", "12 34", "1,23,4", "1/2/3", "--1", "e5"]
        ),
        (Decimal("nan"), "not a number"),
    ],
)
def test_refusals_name_the_cause(written, cause):
    with pytest.raises(ov.OddsError, match=cause):
        ov.exact(written)


def test_decimal_comma():
    assert [ov.exact(text, decimal=",") for text in ["1.096,5", "1,500", "1.500"]] == [F(2193, 2), F(3, 2), 1500]


def test_numpy_integers_do_not_survive_inside_a_fraction():
    assert ov.exact(F(np.int64(1), np.int64(37))) ** 13 == F(1, 37**13)


@given(st.fractions(), st.integers(0, 12))
def test_printing_then_reading(value, places):
    assert ov.exact(ov.format_number(value)) == value
    text = ov.format_number(value, "decimal", places)
    back = ov.exact(text.lstrip("≈"))
    assert abs(back - value) <= F(1, 2 * 10**places)
    assert text.startswith("≈") == (back != value)


def test_numbers_past_4300_digits():
    value = F(18, 37) ** 2742
    assert ov.exact(ov.format_number(value)) == value
    assert len(ov.format_number(10**5000, "count")) == 5001 + 1666


@pytest.mark.parametrize(
    "arguments", [("1/2", "count"), (0, "one-in"), (1, "per cent"), (1, "fraction", 2), (1, "decimal", -1)]
)
def test_forms_that_do_not_fit(arguments):
    with pytest.raises(ov.OddsError):
        ov.format_number(*arguments)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (33554432, "33,554,432"),
        ("12345678.6", "≈12,345,679"),
        ("999999.96", "≈1,000,000"),
        ("1234.5678", "≈1,234.57"),
        (2**70, "≈1.18059e+21"),
    ],
)
def test_no_zero_is_printed_in_place_of_a_digit(value, text):
    assert significant(ov.exact(value)) == text


def test_a_float_is_printed_to_no_more_digits_than_it_has():
    assert (approximate(1234.5, 2), approximate(1e23, 4)) == ("1,234.50", "1.000000000e+23")
