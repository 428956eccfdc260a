from fractions import Fraction as F

import pytest

import oddsverify as ov

CASES = [(n,) for n in range(5)]


def test_floats_count_as_what_they_are():
    result = ov.compare(CASES, lambda n: F(n, 10), lambda n: n / 10)
    assert (result.checked, result.mismatches, result.first.case) == (5, 4, (1,))
    assert result.max_error == max(abs(F(n / 10) - F(n, 10)) for n in range(5))


def test_the_tolerance_is_absolute_and_inclusive():
    results = [ov.compare(CASES, F, lambda n: n + 0.5, tolerance).holds for tolerance in ("0.5", "0.4999")]
    assert results == [True, False]


@pytest.mark.parametrize("theirs", [lambda n: float("nan"), lambda n: None, lambda n: 1 / 0, lambda n: float("inf")])
def test_whatever_goes_wrong_on_their_side_is_a_mismatch(theirs):
    assert ov.compare(CASES, F, theirs, tolerance=100).mismatches == 5


def test_tuples_are_compared_item_by_item():
    def truth(n):
        return F(n, 10), "won"

    assert ov.compare(CASES, truth, lambda n: [n * 0.1, "won"], tolerance="1e-9")
    assert ov.compare(CASES, truth, lambda n: (n * 0.1, "won" if n else "lost"), tolerance=1).mismatches == 1


def test_labels_must_be_equal():
    assert ov.compare(CASES, lambda n: "ab"[n % 2], lambda n: "ab"[n == 1]).first.case == (3,)


@pytest.mark.parametrize(
    ("cases", "truth", "cause"), [([], F, "no cases"), ([1], F, "tuple"), (CASES, float, "comes first")]
)
def test_bad_input(cases, truth, cause):
    with pytest.raises(ov.OddsError, match=cause):
        ov.compare(cases, truth, F)
