"""A pay table is in credits, and a feature's prize table in total bets. One that says otherwise gets a warning."""

from fractions import Fraction as F

import pytest

import oddsverify as ov

KEYS = {"reels": [["owl", "bat"]] * 2, "rows": 2, "lines": [[0, 0], [1, 1], [0, 1]]}
BONUS = KEYS | {"pays": {"owl": {"2": 8}}, "features": {"pick": "a.csv"}}
BUYS = {"b": {"cost": 4, "plays": {"pick": 1}}}


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("Symbol,2 (x total bet)\nowl,8", {"columns": {"symbol": "A", "2": "B"}, "header": True}),
        ("Symbol,Count,Pays x total bet\nowl,2,8", {}),
        ("Symbol,Count,Pay (×bet)\nowl,2,8", {}),
        ("Pays are multiples of the stake\nSymbol,2\nowl,8", {}),
        ("Symbol,2\nowl,8\nAll in total bets,", {}),
    ],
)
def test_a_pay_table_in_total_bets(slot, text, settings):
    pays = {"file": "a.csv", **settings}
    with pytest.warns(ov.OddsWarning, match="read as credits.*cost = 1"):
        slot(text, pays=pays, **KEYS)
    assert slot(text, pays=pays, cost=1, **KEYS).rtp == 3 * F(8, 4)


@pytest.mark.parametrize("text", ["Symbol,2\nowl,$0.80", "Symbol,2 €\nowl,8", "Symbol,Count,Prize (EUR)\nowl,2,8"])
def test_a_pay_table_in_money(slot, text):
    with pytest.warns(ov.OddsWarning, match="read as credits.*money"):
        slot(text, pays="a.csv", **KEYS)


@pytest.mark.parametrize(
    "text",
    [
        "Total bet,$0.60\nSymbol,2\nowl,8",
        "Symbol,Count,Pays (x line bet)\nowl,2,8",
        "Pays x bet per line\nSymbol,2\nowl,8 credits",
        "Symbol,2\nowl,8\nScatters pay x total bet,",
    ],
)
def test_a_pay_table_in_credits(slot, text):
    assert slot(text, pays="a.csv", **KEYS).rtp == 2


@pytest.mark.parametrize(
    "text",
    [
        "Weight,Prize (credits)\n3,3\n1,15",
        "Weight,PayoutCoins\n3,3\n1,15",
        "Weight,Payout\n3,3 credits\n1,15 credits",
        "Weight,Payout\n3,$3\n1,$15",
        "Weight,Payout (x line bet)\n3,3\n1,15",
        "Prizes in credits\nWeight,Payout\n3,3\n1,15",
    ],
)
def test_a_feature_s_table_in_credits_or_money(slot, text):
    with pytest.warns(ov.OddsWarning, match="read as total bets"):
        slot(text, buys=BUYS, **BONUS)


@pytest.mark.parametrize("heading", ["Payout", "Payout (x total bet)", "Coin payout"])
def test_a_feature_s_table_in_total_bets(slot, heading):
    assert slot(f"Weight,{heading}\n3,1\n1,5", buys=BUYS, **BONUS).figure("buys.b.rtp") == F(1, 2)
