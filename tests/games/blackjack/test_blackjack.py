"""Blackjack against small shoes that are dealt card by card, in the order of a real table."""

import pickle
import random
from fractions import Fraction as F
from functools import cache

import pytest
from blackjack_rounds import dealt_out, table_of, total

import oddsverify as ov
from oddsverify.games import Blackjack
from oddsverify.games.blackjack.splits import split_terms


def without(shoe, *cards):
    left = list(shoe)
    for card in cards:
        left.remove(card)
    return tuple(left)


class Table:
    """A value is for a known hole card, or `unseen` averages over that. The player decides on the average."""

    def __init__(self, shoe, rules):
        self.shoe, self.rules = tuple(sorted(card for card, n in shoe.items() for _ in range(n))), rules
        self.tie = {"push": 0, "lose": -1, "win": 1}[rules.get("ties", "push")]
        self.two_naturals = F(6, 5) if self.tie == 1 or rules.get("natural_always_wins") else self.tie
        for name in ("dealer", "alone", "split_play", "move"):
            setattr(self, name, cache(getattr(self, name)))

    def drawing(self, shoe, value):
        assert shoe, "the shoe ran out"
        return sum(F(shoe.count(card), len(shoe)) * value(card, without(shoe, card)) for card in set(shoe))

    def dealer(self, shoe, cards, bets):
        """`bets` are the player's totals, each with its stake."""
        if all(points > 21 for points, _ in bets) or (len(cards), total(cards)) == (2, 21):
            return -sum(stake for _, stake in bets)
        points = total(cards)
        if points < 17 or (points == 17 != sum(cards) and self.rules["hits_soft_17"]):
            return self.drawing(shoe, lambda card, left: self.dealer(left, tuple(sorted((*cards, card))), bets))
        points *= points <= 21
        return sum(stake * (-1 if own > 21 or own < points else 1 if own > points else self.tie) for own, stake in bets)

    def unseen(self, shoe, up, value):
        """Over the hole cards with which play goes on."""

        def known(hole, left):
            return 0 if self.rules["peek"] and {up, hole} == {1, 10} else value(left, (up, hole))

        return self.drawing(shoe, known)

    def may_double(self, hand):
        double = self.rules["double"]
        return len(hand) == 2 and (double == "any" or total(hand) == sum(hand) in double)

    def alone(self, shoe, dealer, hand, move, other):
        """One hand, with perhaps one `other` card of a pair gone."""
        if move == "stand" or total(hand) > 21:
            return self.dealer(shoe, dealer, ((total(hand), 1),))

        def after(card, left):
            more = tuple(sorted((*hand, card)))
            if move == "double":
                return self.dealer(left, dealer, ((total(more), 2),))
            return self.alone(left, dealer, more, self.move(more, dealer[0], other), other)

        return self.drawing(shoe, after)

    def values(self, hand, up, other=()):
        doubles = self.may_double(hand) and (not other or self.rules["double_after_split"])
        shoe, moves = without(self.shoe, up, *hand, *other), ["stand", "hit", *["double"] * doubles]
        return {
            move: self.unseen(shoe, up, lambda left, dealer, move=move: self.alone(left, dealer, hand, move, other))
            for move in moves
        }

    def move(self, hand, up, other):
        if sum(hand) >= 21 or other == (1,):
            return "stand"
        values = self.values(hand, up, other)
        return max(values, key=values.get)

    def split_play(self, shoe, dealer, pair, bets, hand, waiting):
        if len(hand) > 1:
            most = self.rules["max_hands"] if pair != 1 or self.rules["resplit_aces"] else 2
            if hand == (pair, pair) and len(bets) + 1 + waiting < most:
                return self.split_play(shoe, dealer, pair, bets, (pair,), waiting + 1)
        move = self.move(hand, dealer[0], (pair,)) if len(hand) > 1 else "hit"

        def done(left, cards, stake):
            placed = tuple(sorted((*bets, (min(22, max(16, total(cards))), stake))))
            if waiting:
                return self.split_play(left, dealer, pair, placed, (pair,), waiting - 1)
            return self.dealer(left, dealer, placed)

        def after(card, left):
            more = tuple(sorted((*hand, card)))
            return done(left, more, 2) if move == "double" else self.split_play(left, dealer, pair, bets, more, waiting)

        return done(shoe, hand, 1) if move == "stand" else self.drawing(shoe, after)

    def first_moves(self, hand, up):
        """Given that play goes on, and the chance that it does."""
        shoe = without(self.shoe, up, *hand)
        goes_on, values = self.unseen(shoe, up, lambda left, dealer: 1), self.values(hand, up)
        if total(hand) == 21:
            won = self.unseen(shoe, up, lambda left, dealer: self.two_naturals if total(dealer) == 21 else F(6, 5))
            values = {"stand": won}
        elif self.rules["surrender"]:
            values["surrender"] = -goes_on / 2
        if hand[0] == hand[1] and self.rules["max_hands"] > 1:
            values["split"] = self.unseen(
                shoe, up, lambda left, dealer: self.split_play(left, dealer, hand[0], (), hand[:1], 1)
            )
        return {move: value / goes_on for move, value in values.items()}, goes_on


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 16))])
def test_a_small_shoe_dealt_card_by_card(seed):
    rng = random.Random(seed)
    shoe = {1: rng.choice([0, 2, 4]), rng.choice([4, 5, 6]): rng.randint(1, 4), rng.choice([7, 8, 9]): 5, 10: 9}
    rules = {name: rng.random() < 0.5 for name in ("hits_soft_17", "double_after_split", "peek")}
    rules |= {"max_hands": [1, 2, 3, 4, 4, 5][seed % 6], "double": rng.choice(["any", (9, 10, 11, 12)])}
    rules |= {
        "surrender": rules["peek"] and rng.random() < 0.5,
        "resplit_aces": rules["max_hands"] > 2 and seed % 4 > 0,
    }
    rules |= {"ties": ["push", "lose", "push", "win", "lose"][seed % 5], "natural_always_wins": seed % 5 in (2, 4)}
    if rules["max_hands"] > 3:
        shoe[10] += rules["max_hands"]
    given = {name: rule for name, rule in rules.items() if name != "double_after_split" or rules["max_hands"] > 1}
    game, table = Blackjack(shoe=shoe, natural="6 to 5", **given), Table(shoe, rules)

    def dealt(first, second, up):
        values, goes_on = table.first_moves(hand := tuple(sorted((first, second))), up)
        assert game.values(hand, up) == values, (hand, up)
        return goes_on * max(values.values()) + (1 - goes_on) * (table.two_naturals if total(hand) == 21 else -1)

    def deal(shoe, *cards):
        return dealt(*cards) if len(cards) == 3 else table.drawing(shoe, lambda card, left: deal(left, *cards, card))

    assert game.house_edge == -deal(table.shoe)

    @cache
    def best(hand, up, moves, pair):
        if pair and "split" in moves:
            return "split"
        if pair or len(hand) > 2:
            return table.move(hand, up, (pair,) if pair else ())
        return max(moves, key=table.first_moves(hand, up)[0].get)

    assert table_of(game) == dealt_out(shoe, rules, best)
    assert game.as_bet().house_edge == game.house_edge


def test_the_terms_for_four_hands_are_the_published_ones():
    assert split_terms(4) == {0: (2, -2), 1: (4, -4), 2: (8, 6), 3: (-12, -2), 4: (4, 0)}


def test_ever_larger_shoes_near_the_infinite_one():
    """These pass the bounds for float64 and for int64, on few enough values to be quick."""
    rules = {"hits_soft_17": True, "double": "any", "peek": True, "surrender": False, "max_hands": 1}
    for copies in (3, 400):
        shoe = {1: copies, 5: copies, 10: 4 * copies}
        values, _ = Table(shoe, rules).first_moves((5, 10), 1)
        assert Blackjack(shoe=shoe, **rules).values("5 T", "A") == values


@pytest.fixture(scope="module")
def six():
    return Blackjack()


def test_the_chart(six):
    chart = six.chart()
    rows = {" ".join(line.split()[:2]): "".join(line.split()[2:]) for line in str(chart).splitlines()}
    published = {"hard 9": "HDDDDHHHHH", "hard 12": "HHSSSHHHHH", "soft 18": "SDsDsDsDsSSHHH", "pair 9": "PPPPPSPPSS"}
    assert {row: rows[row] for row in published} == published
    assert (len(chart), chart["pair 10", 10], "<table>" in chart._repr_html_()) == (330, "stand", True)


def test_a_claim_that_fails_is_told_why_it_may(six):
    with pytest.raises(AssertionError, match="cut card"):
        ov.audit(six, {"house_edge": "about 0.43%"}).require()
    assert str(ov.audit({"in a model": six}, {"in a model.rtp": "1"})).count("cut card") == 2
    assert str(ov.audit(six, {"house_edge": "about 0.40%"}).require()).count("cut card") == 1


def test_its_sheet_and_what_it_cannot_give(six):
    assert "The best first move" in str(ov.sheet(six, stakes=[2], unit=1))
    assert pickle.loads(pickle.dumps(Blackjack(shoe={9: 20}))).house_edge == 0
    for use in (
        lambda: ov.certify(six, "c.json"),
        lambda: ov.sheet(six, stakes=[1], unit=1),
    ):
        with pytest.raises(ov.OddsError):
            use()


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda: Blackjack(natural="3/2"), "3 to 2"),
        (lambda: Blackjack(surrender=True, peek=False), "needs peek"),
        (lambda: Blackjack(decks=0), "whole number"),
        (lambda: Blackjack(decks=2, shoe={10: 40}), "leave out decks"),
        (lambda: Blackjack(shoe={11: 4}), "unknown card"),
        (lambda: Blackjack(double="9-11"), "hard totals"),
        (lambda: Blackjack(double=[21]), "hard 21"),
        (lambda: Blackjack(max_hands=0), "1 or more"),
        (lambda: Blackjack(max_hands=2, resplit_aces=True), "3 or more"),
        (lambda: Blackjack(ties="loose"), "did you mean 'lose'"),
        (lambda: Blackjack(peek="no"), "true or false"),
        (lambda: Blackjack(hit_soft_17=True), "did you mean 'hits_soft_17'"),
        (lambda: Blackjack(shoe={10: 3}).house_edge, "too small"),
        (lambda: Blackjack(shoe={10: 2, 7: 1, 4: 1, 3: 1}, max_hands=1).house_edge, "too small"),
        (lambda: Blackjack(shoe={10: 5, 9: 2}).house_edge, "too small"),
        (lambda: Blackjack().values("T 6 9", "T"), "has not bust"),
        (lambda: Blackjack(decks=1).values("A A A A", "A"), "takes 5"),
    ],
)
def test_bad_input(use, cause):
    with pytest.raises(ov.OddsError, match=cause):
        use()
