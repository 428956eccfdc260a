"""Tables with many rows give the figures that plain sums do."""

from fractions import Fraction as F

import pytest

import oddsverify as ov


def test_many_rounded_odds_keep_their_bounds(save):
    odds = [F(100_000 + 37 * prize, 100) for prize in range(1, 151)]
    rows = [f"1 in {float(one_in):.2f},{prize}" for prize, one_in in enumerate(odds, start=1)]
    rtp = ov.load(save("table.csv", "\n".join(["Odds,Payout", *rows])), rounded=True, total=1).figure("rtp")
    low = sum(prize / (one_in + F(1, 200)) for prize, one_in in enumerate(odds, start=1))
    high = sum(prize / (one_in - F(1, 200)) for prize, one_in in enumerate(odds, start=1))
    assert 0 <= low - rtp.low < F(1, 10**18)
    assert 0 <= rtp.high - high < F(1, 10**18)


def test_the_skewness_of_labelled_prizes_with_raises():
    pays = {"fold": ov.Pay(0, 1, "out"), "lose": ov.Pay(0, "5/2", "lost"), "win": ov.Pay("22/3", "5/2", "won")}
    weights = {"fold": 5, "lose": 3, "win": 2}
    nets = [float(pay.gross - pay.wagered) for name, pay in pays.items() for _ in range(weights[name])]
    second, third = (sum((net - sum(nets) / 10) ** power for net in nets) / 10 for power in (2, 3))
    sheet = ov.sheet(ov.Bet(ov.Distribution(weights), pays), rounds=[10])
    assert sheet.approximate["skewness"] == pytest.approx(third / second**1.5)
