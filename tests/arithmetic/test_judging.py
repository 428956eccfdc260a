from decimal import Decimal

import pytest

import oddsverify as ov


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
