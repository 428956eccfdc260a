import sys
from decimal import Decimal
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.judging import without_float_noise


@pytest.mark.parametrize(
    ("value", "claim", "verdict", "holds"),
    [
        ("0.96", "24/25", "exact", True),
        ("0.96", Decimal("0.96"), "exact", True),
        ("0.956", "96%", "rounded", False),
        ("0.956", "About 96 %", "rounded", True),
        ("0.956", "about 96.0%", "wrong", False),
        ("0.125", "about 0.12", "rounded", True),
        ("0.125", "≈0.13", "rounded", True),
        ("48/22100", "about 1 in 460", "rounded", True),
        ("48/22100", "about 1 in 461", "wrong", False),
        (0, "about 1 in 460", "wrong", False),
        ("0.333", "about 1/3", "wrong", False),
        ("0.3", "about 0.30000000000000004", "float-noise", True),
        ("0.3", "0.30000000000000004", "float-noise", False),
        ("0.3", "about 0.3000000000000004", "wrong", False),
        ("1.128", "about 1.12", "truncated", False),
        ("1.128", "1.12 truncated", "truncated", True),
        ("1.123", "1.12 truncated", "rounded", True),
        ("1.118", "1.12 truncated", "rounded", False),
        ("-1.128", "-1.12 truncated", "truncated", True),
        ("0.85", "at least 85%", "within", True),
        ("0.84999", "at least 85%", "wrong", False),
        ("0.85", "more than 85%", "wrong", False),
        ("1/425", "at most 1 in 400", "within", True),
        ("1e400", "about 1.00000000000000001", "wrong", False),
    ],
)
def test_verdicts(value, claim, verdict, holds):
    judgement = ov.judge(value, claim)
    assert (judgement.verdict, judgement.holds, bool(judgement)) == (verdict, holds, holds)


def test_a_near_miss_says_how_to_write_it():
    with pytest.raises(AssertionError, match='write "about 96%"'):
        ov.judge("0.956", "96%").require()


def test_a_wrong_figure_shows_its_first_wrong_digit():
    assert "decimal place 9 (8 for 7)" in ov.judge("685464/357025", "about 1.919932778166793").reason


@pytest.mark.parametrize("claim", [0.96, True, "roughly 96%", "about", ""])
def test_unreadable_claims(claim):
    with pytest.raises(ov.OddsError):
        ov.judge(1, claim)


@pytest.mark.parametrize(
    ("claim", "ending"), [("roughly 96%", '; a claim may start with "about", "at least" or "at most"'), ("9?", "")]
)
def test_a_claim_in_words_is_told_which_words_are_known(claim, ending):
    with pytest.raises(ov.OddsError) as unread:
        ov.exact(claim)
    with pytest.raises(ov.OddsError) as refused:
        ov.judge(1, claim)
    assert str(refused.value) == f"{unread.value}{ending}"


def test_a_decimal_claim_keeps_its_precision():
    judgement = ov.judge("0.956", Decimal("0.96"))
    assert (judgement.claim, judgement.verdict, judgement.holds) == ("0.96", "rounded", False)


def test_a_judgement_reads_as_a_sentence():
    assert str(ov.judge("0.96", F(24, 25))) == "'24/25' holds for 24/25 (0.96): exact"
    assert str(ov.judge(2, " 3 ")) == "'3' does not hold for 2: the true value is 2"


@pytest.mark.parametrize(
    ("value", "claim", "reason"),
    [
        (2, "at most 3", "2 ≤ 3 is true"),
        (2, "more than 3", "2 > 3 is false"),
        ("0.956", "about 96%", "the true value rounds to it"),
        ("0.3", "about 0.30000000000000004", "it is the true value as floating point would print it"),
        ("1.128", "1.12", 'it is the true digits cut short, which is not what is claimed: write "1.12 truncated"'),
        ("0.25", "0.45", "wrong from decimal place 1 (4 for 2): the true value is 0.25"),
        ("2/3", "65.1%", "the true value is 66.6666…%"),
        ("2/3", "12", "the true value is 0.666…"),
        ("1/425", "1 in 400", "the true value is 1 in 425"),
        (120, "12", "the true value is 120"),
        ("1234.56", "1,234.59", "wrong from decimal place 2 (9 for 6): the true value is 1234.56"),
        (10**79, "1", f"the true value is {10**79}"),
        (10**80, "1", "the true value is 1.00000000000e+80"),
    ],
)
def test_reasons(value, claim, reason):
    assert ov.judge(value, claim).reason == reason


@pytest.mark.parametrize(
    ("ulps", "verdict"), [(4, "float-noise"), (-4, "float-noise"), (F(401, 100), "truncated"), (F(-401, 100), "wrong")]
)
def test_float_noise_is_four_units_in_the_last_place(ulps, verdict):
    # Floats from 8 to 16 are 2**-49 apart, and the claim has just the 15 digits that noise needs.
    assert ov.judge(9 + ulps * F(1, 2**49), "about 9.00000000000000").verdict == verdict


@pytest.mark.parametrize(
    ("value", "claim", "holds"),
    [
        (F(18, 37) ** 2742, "about 1.23456789012345e-400", False),
        (0, "about 4.94065645841247e-324", False),
        (F(sys.float_info.min), "about 2.2250738585072019e-308", True),
        (F(-3, 10), "about -0.30000000000000004", True),
    ],
    ids=["below every float", "zero", "the least full float", "negative"],
)
def test_a_value_too_small_for_a_float_has_no_float_noise(value, claim, holds):
    assert ov.judge(value, claim).holds is holds


@pytest.mark.parametrize(
    ("written", "significant", "as_stored", "as_computed"),
    [
        ("2.0099999999999998", 17, "2.01", "2.01"),
        ("0.30000000000000004", 17, None, "0.3"),
        ("9.00000000000001", 15, None, None),
        ("8.99999999999999999", 15, "9", "9"),
        ("8.99999999999999999", 14, None, None),
        ("1.2345678909999999", 17, "1.234567891", "1.234567891"),
        ("1.2345678912000001", 17, None, None),
        ("100000000000000001", 18, None, None),
        ("99999999999999999.5", 18, "1e17", "1e17"),
    ],
    ids=[
        "a decimal's own float",
        "a sum of floats",
        "too far",
        "digits enough",
        "too few digits",
        "ten digits",
        "eleven digits",
        "whole",
        "a half",
    ],
)
def test_a_float_stands_for_a_short_decimal_or_for_itself(written, significant, as_stored, as_computed):
    assert without_float_noise(F(written), significant, computed=False) == F(as_stored or written)
    assert without_float_noise(F(written), significant, computed=True) == F(as_computed or written)
