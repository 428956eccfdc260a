"""The quick ways with many fractions give what plain arithmetic gives."""

import random
from collections import Counter
from fractions import Fraction as F

import pytest

from oddsverify.arithmetic.many_fractions import rising_weights, weighted_sum
from oddsverify.arithmetic.reading import bare_number, printed


@pytest.mark.parametrize("size", [0, 1, 2, 7, 200])
def test_sums_and_order_are_those_of_plain_fractions(size):
    rng = random.Random(size)
    # Some values differ by far less than the sort key can tell, and some are too large for a float.
    offsets = [0, 0, F(1, 10**40), F(-1, 10**41), 10**400]
    weighted = [(F(rng.randint(-9, 9), rng.randint(1, 9)) + rng.choice(offsets), rng.randrange(5)) for _ in range(size)]
    joined = Counter()
    for value, weight in weighted:
        joined[value] += weight
    assert rising_weights(weighted) == sorted(joined.items())
    assert weighted_sum(weighted, power=3) == sum(value**3 * weight for value, weight in weighted)


@pytest.mark.parametrize("mark", ".,")
def test_a_bare_number_is_read_as_any_other(mark):
    for text in ("0", "007", "1.500", "0.960", "12.5"):
        written = text.replace(".", mark)
        assert bare_number(written, mark) == printed(written, mark).value == F(text)
    other_mark = "1,500" if mark == "." else "1.500"
    assert [bare_number(text, mark) for text in (other_mark, "", "1\n", "-1", "5%", "1e3")] == [None] * 6
