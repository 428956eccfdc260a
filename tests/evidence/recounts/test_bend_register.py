import math
from fractions import Fraction as F
from itertools import product

import oddsverify as ov
from oddsverify.games import BendRegister

IDENTITY = "a ticket that wins h of n outcomes and pays r·n/h returns r"


def test_the_published_game_holds(audited):
    status, report = audited(BendRegister())
    assert status == 0
    assert [(check["name"], check["detail"]) for check in report["checks"][3:]] == [
        ("recount of payouts", "0 of 428,415 differ"),
        ("recount of returns", "the payouts of every ticket and stake average 24/25"),
        ("the wallet", "over 2,197 rounds, coins and carry differ from the gross paid by 0"),
        ("identity", IDENTITY),
    ]
    assert {one["figure"]: F(one["rtp"]) for one in report["yields"]} == {
        "lower.multiplier": F("1.1279180550413426") * F(24309, 28561),
        "upper.multiplier": F("6.448391345249294") * F(4252, 28561),
        "even.multiplier": F("1.919932778166793") * F(14281, 28561),
    }


def test_a_miscount_that_still_prices_at_96_percent_is_caught(refuted):
    game = BendRegister()
    game.scores = ov.Distribution({**game.scores, 0: game.scores[0] - 1, 1152: game.scores[1152] + 1})
    assert all(bet.rtp == F(24, 25) for bet in game.bets.values())
    assert list(refuted(game)) == ["recount of payouts", "recount of returns"]


def test_one_coin_too_many_at_one_stake_is_caught(refuted):
    class Generous(BendRegister):
        def payout(self, readings, ticket="lower", stake=20):
            paid = super().payout(readings, ticket, stake)
            return paid + 1 if (readings, ticket, stake) == ((12, 12, 12, 11), "even", 200) else paid

    too_high = F(24, 25) + F(1, 200 * 28561)
    assert refuted(Generous()) == {
        "recount of payouts": "1 of 428,415 differ, first ((12, 12, 12, 11), 'even', 200)",
        "recount of returns": f"the payouts of every ticket and stake average 24/25, {too_high}",
    }


def test_a_wallet_that_drops_the_carry_is_caught(refuted, monkeypatch):
    monkeypatch.setattr(ov.Wallet, "settle", lambda wallet, gross: ov.Wallet(wallet.balance + math.floor(gross)))
    game = BendRegister()
    # The audit plays upper at stake 20 from a carry of 0.37, on the draws that end in 0.
    dropped = F("0.37") + sum(game.payout((*first, 0), "upper", 20) % 1 for first in product(range(13), repeat=3))
    assert refuted(game) == {
        "the wallet": f"over 2,197 rounds, coins and carry differ from the gross paid by {-dropped}"
    }


def test_prices_that_do_not_follow_from_the_stated_return_are_caught(refuted):
    game = BendRegister()
    assert game.bets["even"].rtp == F(24, 25)
    game.rtp = F(97, 100)
    assert refuted(game) == {"identity": IDENTITY}
