from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import oddsverify as ov
from oddsverify.games import BendRegister


class Ledger(RuleBasedStateMachine):
    """Beside the wallet, one exact sum that follows the rules by itself."""

    def __init__(self):
        super().__init__()
        self.wallet, self.worth, self.open = ov.Wallet(), F(1000), False

    def attempt(self, allowed, move, *arguments):
        if allowed:
            self.wallet = move(*arguments)
        else:
            with pytest.raises(ov.OddsError):
                move(*arguments)
        return allowed

    @rule(coins=st.sampled_from([1, 10, 200, 991, 995, 1000, 1001]))
    def stake(self, coins):
        if self.attempt(not self.open and coins <= self.worth, self.wallet.stake, coins):
            self.worth, self.open = self.worth - coins, True

    @rule(gross=st.just(0) | st.fractions(0, 30, max_denominator=1000))
    def settle(self, gross):
        if self.attempt(self.open, self.wallet.settle, gross):
            self.worth, self.open = self.worth + gross, False

    @rule()
    def reload(self):
        self.wallet, self.open = self.wallet.reload(), False

    @rule()
    def restore(self):
        if self.attempt(not self.open and self.worth < 10, self.wallet.restore):
            self.worth = 1000 + self.worth % 1

    @invariant()
    def no_fraction_is_made_or_lost(self):
        assert (self.wallet.balance, self.wallet.carry) == divmod(self.worth, 1)
        assert type(self.wallet.balance) is int


TestLedger = Ledger.TestCase


def test_each_move_by_example():
    staked = ov.Wallet(19, carry="0.5").stake(10)
    assert repr(staked) == "<Wallet(9, carry='0.5') with 10 staked>"
    assert repr(staked.settle("12.75")) == "Wallet(22, carry='0.25')"
    assert repr(staked.reload()) == "Wallet(9, carry='0.5')"
    assert repr(staked.reload().restore()) == "Wallet(1000, carry='0.5')"
    assert repr(ov.Wallet(1).stake(1).settle(0)) == "Wallet(0)"
    assert (staked.staked, staked.reload().staked) == (10, 0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ov.Wallet(-1), "the balance must be a whole number, 0 or more, but is -1"),
        (lambda: ov.Wallet(1, carry=-1), "the carry cannot be negative, but is -1"),
        (lambda: ov.Wallet(1, carry=1), "the carry is less than one coin, not 1: put whole coins in the balance"),
        (lambda: ov.Wallet().stake("1.5"), "the stake must be a whole number, 1 or more, but is '1.5'"),
        (lambda: ov.Wallet().stake(0), "the stake must be a whole number, 1 or more, but is 0"),
        (lambda: ov.Wallet(5).stake(6), "a stake of 6 is above the balance of 5: stake less"),
        (lambda: ov.Wallet().stake(1).stake(1), "cannot stake while a round is open: settle it first"),
        (lambda: ov.Wallet().settle(1), "there is no open round to settle: stake first"),
        (lambda: ov.Wallet().stake(1).settle(-1), "the payout cannot be negative, but is -1"),
        (lambda: ov.Wallet(1).stake(1).restore(), "cannot restore while a round is open: settle it first"),
        (lambda: ov.Wallet(10).restore(), "cannot restore a balance of 10: it must be below 10"),
    ],
)
def test_a_refused_move_says_why(make, message):
    with pytest.raises(ov.OddsError) as refused:
        make()
    assert str(refused.value) == message


@pytest.mark.parametrize(
    "make",
    [
        lambda: ov.Wallet().stake(1).settle(0.5),
        lambda: ov.session(ov.Bet.from_multipliers([1]), ov.Wallet().stake(1), 1, 1),
        lambda: ov.session(ov.Bet.from_multipliers([1]), ov.Wallet(), "0.5", 1),
        lambda: ov.session(ov.Bet.from_multipliers([0, 2]), ov.Wallet(), 1, 10**6),
    ],
)
def test_bad_input(make):
    with pytest.raises(ov.OddsError):
        make()


@given(
    st.dictionaries(st.fractions(0, 3, max_denominator=7), st.integers(1, 4), min_size=1, max_size=3),
    st.builds(ov.Wallet, st.integers(0, 9), st.sampled_from([0, F(1, 2), F(10, 11)])),
    st.integers(1, 3),
    st.integers(1, 2),
    st.integers(0, 5),
)
def test_a_session_equals_playing_the_wallet(prizes, wallet, stake, cost, rounds):
    bet, played = ov.Bet.from_multipliers(prizes, cost), ov.Distribution([wallet])

    def play(wallet):
        if wallet.balance < stake * cost:
            return wallet
        return bet.multipliers.map(lambda prize: wallet.stake(stake * cost).settle(prize * stake))

    for _ in range(rounds):
        played = played.then(play)
    found = ov.session(bet, wallet, stake, rounds)
    assert {end: found.probability(end) for end in found} == {end: played.probability(end) for end in played}


def test_a_thousand_rounds_print():
    end = ov.session(BendRegister().bets["even"], ov.Wallet(10_000), stake=10, rounds=1000)
    assert end.map(lambda wallet: wallet.balance + wallet.carry).mean == 10_000 - 1000 * 10 * F(4, 100)
    ahead = end.probability(lambda wallet: wallet.balance > 10_000)
    assert len(ov.format_number(ahead)) > 2 * 4300
    assert repr(end).startswith("Distribution({Wallet(0)")
    report = ov.audit({"ahead": ahead}, {"ahead": "at most 10%"})
    assert all("within" in text for text in (str(report), report.render("json"), report._repr_html_()))
