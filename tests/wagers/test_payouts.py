import pickle
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.games import Mines
from oddsverify.wagers import payouts


def gross(pays, cost=1):
    return ov.Bet.from_multipliers([pays], cost).max_multiplier


def settled(stake=1, **terms):
    return ov.Bet.from_multipliers(["1.94"]).settled(stake, **terms)


@pytest.mark.parametrize(
    ("pays", "multiplier"),
    [("evens", 2), ("Even Money", 2), ("3 to 2", F(5, 2)), ("3:2", F(5, 2)), ("5 for 2", F(5, 2)), ("2.5", F(5, 2))],
)
def test_a_payout_is_read_as_gross(pays, multiplier):
    assert gross(pays) == ov.Pay(pays).gross == multiplier


def test_a_quote_may_be_written_as_odds():
    mines = Mines(ov.Boards(1, 2, 1), quote=lambda initial, left: "1 to 1")
    assert mines.start().reveal((0, 0)).quote() == 2


@pytest.mark.parametrize(("pays", "multiplier"), [("1,5", F(3, 2)), ("1,5 to 1", F(5, 2)), ("3 for 1,5", 2)])
def test_a_payout_with_a_decimal_comma(pays, multiplier):
    assert payouts.multiplier(pays, decimal=",") == multiplier


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ov.Pay("-1"), "a multiplier cannot be negative, but is -1"),
        (lambda: ov.Pay(-1), "a multiplier (which is gross, so a loss is 0) cannot be negative, but is -1"),
        (lambda: ov.Pay("1 to 0"), "the stake in '1 to 0' must be above 0, but is 0"),
        (lambda: ov.Pay(1, wagered=0), "the amount wagered must be above 0, but is 0"),
        (
            lambda: ov.Pay("4 to 1", wagered=2),
            "'4 to 1' is ambiguous for a bet that costs 2: give the gross multiplier in base stakes",
        ),
        (lambda: ov.Pay(1, label=7), "a label is text, not 7"),
        (lambda: settled(0), "the stake must be above 0, but is 0"),
        (lambda: settled(unit=0), "the unit must be above 0, but is 0"),
        (lambda: settled(cap=0), "the cap must be above 0, but is 0"),
        (lambda: settled(rounding="up"), "rounding 'up' needs a unit to round to, such as 1 or \"0.01\""),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ov.OddsError) as refused:
        make()
    assert str(refused.value) == message


def test_pays_are_equal_when_both_amounts_are():
    pays = [ov.Pay(2), ov.Pay(3), ov.Pay(2, wagered=2), ov.Pay(2, wagered=3), 2]
    again = [ov.Pay("2"), ov.Pay("3"), ov.Pay("2", wagered="2"), ov.Pay("2", wagered="3"), 2]
    for at, pay in enumerate(pays):
        assert [pay == other for other in again] == [place == at for place in range(len(pays))]
    assert len({hash(pay) for pay in [*pays, *again]}) == len(pays)


def test_a_pay_prints_pickles_and_cannot_be_changed():
    pay = ov.Pay("2.5", wagered=2)
    assert (repr(pay), repr(ov.Pay(3))) == ("Pay(2.5, wagered=2)", "Pay(3)")
    assert pickle.loads(pickle.dumps(pay)) == pay
    with pytest.raises(AttributeError, match="^a Pay cannot be changed$"):
        pay.gross = 3


def test_a_label_keeps_a_pay_apart():
    flush = ov.Pay(3, label="flush")
    assert (flush.label, repr(flush)) == ("flush", "Pay(3, label='flush')")
    assert len({flush, ov.Pay(3, label="flush"), ov.Pay(3), ov.Pay(3, label="")}) == 2


def test_rounding_without_a_unit_names_the_missing_option():
    with pytest.raises(ov.OddsError) as refusal:
        settled(rounding="up")
    assert refusal.value.option == "unit"


@pytest.mark.parametrize(
    ("terms", "paid", "words"),
    [
        ({}, 194, "not rounded"),
        ({"cap": 150}, 150, "not rounded and capped at 150"),
        ({"cap": 200}, 194, "not rounded and capped at 200"),
        ({"unit": 20}, 180, "rounded down to 20"),
        ({"unit": 20, "rounding": "up"}, 200, "rounded up to 20"),
        ({"unit": 20, "rounding": "up", "cap": 159}, 140, "rounded up to 20 and capped at 159"),
    ],
)
def test_terms_of_settlement(terms, paid, words):
    assert settled(100, **terms).rtp == F(paid, 100)
    settlement = payouts.Settlement.read(terms.get("unit"), terms.get("rounding"), terms.get("cap"))
    assert settlement.settle(ov.Bet.from_multipliers(["1.94"]), F(100)).rtp == F(paid, 100)
    sheet = ov.sheet(ov.Bet.from_multipliers(["1.94"]), stakes=[100], **terms)
    assert f"Payouts are {words}, with no carry." in str(sheet)


@pytest.mark.parametrize("unit", [None, 1, "0.5", 2, "0.4"])
@pytest.mark.parametrize("cap", [None, 20])
@pytest.mark.parametrize("step", [F(1), F(3, 2), F(3)])
def test_terms_change_a_game_if_they_change_some_multiple_of_its_step(unit, cap, step):
    terms = payouts.Settlement.read(unit, None, cap)
    assert terms.changes(step) == any(terms.pay(count * step) != count * step for count in range(30))
