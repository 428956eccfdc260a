import pickle
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import comb, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsverify as ov


def test_counts_are_kept_as_given():
    table = {"a": 2, "b": 4, "never": 0}
    counts = ov.Distribution(table)
    table["a"] = 9
    assert counts == {"a": 2, "b": 4, "never": 0}
    assert counts != ov.Distribution({"a": 1, "b": 2, "never": 0})
    assert {counts: 1}[pickle.loads(pickle.dumps(counts))] == 1
    assert (counts.probability("never"), counts.probability(7)) == (0, 0)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ov.Distribution({}), "empty"),
        (lambda: ov.Distribution({"a": 0}), "all zero"),
        (lambda: ov.Distribution({"a": -1, "b": 2}), "count of 'a'"),
        (lambda: ov.Distribution({"a": 0.5}), "float"),
        (lambda: ov.Distribution({"a": "1/2"}), "from_probabilities"),
        (lambda: ov.Distribution([[1]]), "hashable"),
        (lambda: ov.Distribution(6), "no collection"),
        (lambda: ov.Distribution(range(2**64)), "more than"),
        (lambda: ov.Distribution([0.5]).mean, "float"),
        (lambda: ov.Distribution(["trail"]).probability("trial"), "did you mean 'trail'"),
        (lambda: ov.Distribution([7]).probability([7, 11]), "predicate"),
        (lambda: ov.Distribution([1]).given(lambda x: x > 1), "never met"),
        (lambda: ov.Distribution([1]).map(lambda x: [x]), "hashable"),
        (lambda: ov.Distribution.from_probabilities({1: "49%", 2: "50%"}), "1/100 is missing"),
        (lambda: ov.Distribution.from_probabilities({1: "51%", 2: "50%"}), "1/100 too much"),
        (lambda: ov.Distribution(range(1000)).sum_of(10**6), "limit="),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises(ov.OddsError, match=cause):
        make()


def test_a_number_may_be_asked_for_as_text():
    assert ov.Distribution([0, F(97, 50)]).probability("1.94") == F(1, 2)


def test_no_numpy_scalar_gets_through():
    counts = ov.Distribution({np.int64(2**62): np.int64(3), (np.int8(1), 2): 1})
    first, second = counts
    assert {type(first), type(second[0]), type(counts[first])} == {int}


def test_stages_of_different_sizes_keep_their_chances():
    staged = ov.Distribution([0, 4, 6]).then(lambda sides: ov.Distribution(range(1, sides + 1)) if sides else 1)
    assert staged.probability(1) == (1 + F(1, 4) + F(1, 6)) / 3


values = st.one_of(st.integers(-6, 6), st.fractions(-2, 2, max_denominator=4), st.just(10**9))


@given(st.dictionaries(values, st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 5))
def test_sum_of_equals_enumeration(table, copies):
    expected = Counter()
    for picks in product(table, repeat=copies):
        expected[sum(picks)] += prod(table[pick] for pick in picks)
    total = ov.Distribution(table).sum_of(copies)
    assert list(total.items()) == sorted(expected.items())
    assert {type(count) for count in total.values()} == {int}
    assert total.variance == copies * ov.Distribution(table).variance


def test_sum_of_past_machine_words():
    assert ov.Distribution([5]).sum_of(10**30) == {5 * 10**30: 1}
    assert ov.Distribution({0: 19, 1: 18}).sum_of(300) == {
        k: comb(300, k) * 18**k * 19 ** (300 - k) for k in range(301)
    }
    far = 10**30
    assert ov.Distribution([0, 1, far]).sum_of(2) == {0: 1, 1: 2, 2: 1, far: 2, far + 1: 2, 2 * far: 1}


def test_it_prints_and_shows_whatever_it_holds():
    counts = ov.Distribution({"<b>": 10**5000, 10**5000: 1})
    assert "e+5000" in repr(counts)
    assert "&lt;b&gt;" in counts._repr_html_()


def test_adding():
    die, halves = ov.Distribution(range(1, 7)), ov.Distribution({"1/2": 2, 1: 1, 9: 0})
    assert die + halves == ov.Draws(die, {ov.exact("1/2"): 2, 1: 1}).tally(sum)
    assert (1 + die == die + "1", sum([die] * 4) == die.sum_of(4)) == (True, True)
    with pytest.raises(ov.OddsError, match="float"):
        die + 0.5


@pytest.mark.parametrize("counts", [{1: 1, 2: 1, 6: 4}, {-3: 2, 0: 0, 7: 5}, {5: 3}, {"1/2": 1, "4/3": 2, 9: 7}])
def test_a_small_sum_is_the_same_with_flint_and_without(monkeypatch, counts):
    without = ov.Distribution(counts).sum_of(9)
    monkeypatch.setattr("oddsverify.counting.convolution._FEW_OPERATIONS", -1)
    assert list(without.items()) == list(ov.Distribution(counts).sum_of(9).items())
