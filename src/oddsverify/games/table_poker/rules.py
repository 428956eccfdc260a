"""Reading and checking the keys of `TablePoker`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from oddsverify.arithmetic.reading import whole
from oddsverify.counting.cards import ranks
from oddsverify.errors import OddsError, check_known, errors_about, short_repr
from oddsverify.games.poker.ranking import HandForm
from oddsverify.games.poker.variants import USUAL_ORDERS, VariantRanking
from oddsverify.games.table_poker.betting import BettingRound, betting_rounds, read_decisions
from oddsverify.games.table_poker.ladders import ANY_HAND, read_ladder, read_lowest_hand
from oddsverify.games.table_poker.pays import UNQUALIFIED, BetTerms, RoundPays, read_bonus, read_terms
from oddsverify.options import switch

MOST_CARDS = 9  # In one hand with the board. The tables that rank hands more than double with each card.


@dataclass(frozen=True)
class TableCards:
    """The deck's `ranks` and `suits`, and how many cards the `player`, the `dealer` and the `board` get.

    Of the dealer's, so many are `shown`.
    """

    ranks: tuple[int, ...]
    suits: int
    player: int
    dealer: int
    board: int
    shown: int

    @property
    def deck_size(self) -> int:
        """The number of cards in the deck."""
        return len(self.ranks) * self.suits

    @property
    def hidden(self) -> int:
        """The number of the dealer's cards that the player does not see."""
        return self.dealer - self.shown

    def unseen(self, seen: int) -> int:
        """Return how many cards of the deck the player does not know, once so many board cards are seen."""
        return self.deck_size - self.player - self.shown - seen

    @property
    def dealer_hands(self) -> int:
        """The number of hands that the dealer may have, for a player who sees the whole board."""
        return math.comb(self.unseen(self.board), self.hidden)

    def situations(self, seen: int) -> int:
        """Return the number of hands and tables that the player may see, with so many board cards."""
        hands = math.comb(self.deck_size, self.player)
        others = self.deck_size - self.player
        return hands * math.comb(others, self.shown) * math.comb(others - self.shown, seen)


@dataclass(frozen=True)
class TableRules:
    """A game's `cards`, the `ranking` of its hands, its `rounds` of betting, and what it `pays`."""

    cards: TableCards
    ranking: VariantRanking
    rounds: tuple[BettingRound, ...]
    pays: RoundPays

    @property
    def has_raises(self) -> bool:
        """Whether the player can ever raise."""
        return any(self.rounds[-1].after)

    def completions(self, street: int) -> int:
        """Return the number of ways to deal the rest, for a player who is in the round of betting with this number."""
        ways = self.cards.dealer_hands
        seen = self.rounds[street].seen
        for later in self.rounds[street + 1 :]:
            ways *= math.comb(self.cards.unseen(seen), later.seen - seen)
            seen = later.seen
        return ways

    @property
    def deals(self) -> int:
        """The number of equally likely deals."""
        return self.cards.situations(self.rounds[0].seen) * self.completions(0)

    def street_of(self, seen: int) -> int:
        """Return the number of the round with so many board cards. Raises `OddsError` if it has no decision."""
        streets = {betting.seen: street for street, betting in enumerate(self.rounds) if betting.deciding}
        if seen not in streets:
            known = f"the player decides after {' or '.join(map(str, streets))}" if streets else "the game has none"
            raise OddsError(f"there is no decision after {seen} board cards: {known}")
        return streets[seen]


def read_rules(keys: Mapping[str, Any]) -> TableRules:
    """Return the rules that these keys state. Raises `OddsError`, naming the key, if they make no sense."""
    size = read_hand_size(keys["hand"])
    cards = _read_cards(keys)
    _check_enough_cards(cards, size)
    with errors_about("order"):
        ranking = VariantRanking(HandForm(size, cards.ranks), cards.suits, _read_order(keys["order"], size))
    decisions = read_decisions(keys["decisions"], cards.board)
    rounds = betting_rounds(decisions, cards.board, switch("raise_once", keys["raise_once"]))
    return TableRules(cards, ranking, tuple(rounds), _read_pays(keys, cards, ranking))


def read_hand_size(given: Any) -> int:
    """Return the number of cards that make a hand. Raises `OddsError` unless it is 5, 4 or 3."""
    size = whole(given, "hand")
    if size not in USUAL_ORDERS:
        raise OddsError(f"hand is 5, 4 or 3, the number of cards that count, not {size}")
    return size


def _read_ranks(given: Any) -> tuple[int, ...]:
    """Return the ranks of the deck, rising. Raises `OddsError` for a range such as "6-A", which would be two ranks."""
    deck_ranks = tuple(sorted(ranks(given)))
    dashes = given.count("-") if isinstance(given, str) else 0
    is_list_with_dashes = dashes > 1 and dashes == len(deck_ranks) - 1
    if dashes and not is_list_with_dashes:
        raise OddsError(f'{given!r} looks like a range: write out every rank, as in "6789TJQKA"')
    return deck_ranks


def _read_cards(keys: Mapping[str, Any]) -> TableCards:
    """Return the deck, and the numbers of cards that are dealt."""
    with errors_about("ranks"):
        deck_ranks = _read_ranks(keys["ranks"])
    cards = TableCards(
        ranks=deck_ranks,
        suits=whole(keys["suits"], "suits", 1),
        player=whole(keys["player"], "player", 1),
        dealer=whole(keys["dealer"], "dealer"),
        board=whole(keys["board"], "board"),
        shown=whole(keys["shown"], "shown"),
    )
    if cards.suits > 4:
        raise OddsError(f"suits is at most 4, not {cards.suits}")
    if cards.shown > 1:
        raise OddsError(f"shown is 0 or 1, the number of the dealer's cards that the player sees, not {cards.shown}")
    if cards.shown > cards.dealer:
        raise OddsError("shown is 1, but the dealer has no card to show: give dealer, or leave out shown")
    return cards


def _check_enough_cards(cards: TableCards, size: int) -> None:
    """Raise `OddsError` if the deck is too small for a deal, or if a side has too few or too many cards."""
    dealt = cards.player + cards.dealer + cards.board
    if dealt > cards.deck_size:
        raise OddsError(f"too few cards: a deal takes {dealt}, but ranks and suits make a deck of {cards.deck_size}")
    for side, own in (("player", cards.player), ("dealer", cards.dealer)):
        held = own + cards.board
        if own and held < size:
            raise OddsError(f"too few cards: {side} and board make {held}, but hand is {size}: change one of them")
        if held > MOST_CARDS:
            raise OddsError(f"too many cards: {side} and board make {held}, and may make at most {MOST_CARDS}")


def _read_order(given: object, size: int) -> tuple[str, ...]:
    """Return the categories from the lowest. Raises `OddsError` unless each is there once, in a sensible order."""
    usual = USUAL_ORDERS[size]
    if given is None:
        return usual
    if isinstance(given, (str, set, frozenset)) or not isinstance(given, Iterable):
        raise OddsError(f"list the categories from the lowest, as in {list(usual)}, not {short_repr(given)}")
    order = tuple(given)
    if "royal_flush" in order:
        raise OddsError('leave out "royal_flush", which is the top straight flush')
    check_known(f"category of {size} cards", order, usual)
    for category in usual:
        if order.count(category) != 1:
            raise OddsError(f"{category!r} is there {order.count(category)} times: list each category once")
    if order[0] != ANY_HAND:
        raise OddsError(f'it starts with {order[0]!r}: list the categories from the lowest, which is "{ANY_HAND}"')
    if order.index("straight_flush") < order.index("straight"):
        raise OddsError("a straight flush is also a straight, so list it after the straight")
    return order


def _read_pays(keys: Mapping[str, Any], cards: TableCards, ranking: VariantRanking) -> RoundPays:
    """Return how the antes, the raises and the bonus are paid."""
    qualifier = 0
    if keys["qualifier"] is not None:
        if not cards.dealer:
            raise OddsError("there is a qualifier, but the dealer has no cards: give dealer, or leave out qualifier")
        with errors_about("qualifier"):
            qualifier = read_lowest_hand(keys["qualifier"], ranking)
    with errors_about("raises"):
        raises = read_terms(keys["raises"], ranking)
    with errors_about("bonus"):
        bonus = read_ladder(keys["bonus"], read_bonus, ranking, below=0)
    return RoundPays(_read_antes(keys["antes"], ranking), raises, bonus, qualifier, has_dealer=cards.dealer > 0)


def _read_antes(given: object, ranking: VariantRanking) -> dict[str, BetTerms]:
    """Return how each bet that is made before the deal is settled."""
    if not isinstance(given, Mapping) or not given:
        raise OddsError(f'antes names at least one bet, as in {{"ante": {{}}}}, not {short_repr(given)}')
    antes = {}
    for name, terms in given.items():
        if name in ("win", "tie", "lose", UNQUALIFIED):
            raise OddsError(f'antes has {name!r} where the name of a bet belongs: write {{"ante": {{"{name}": ...}}}}')
        with errors_about(f"antes[{short_repr(name)}]"):
            antes[name] = read_terms(terms, ranking)
    return antes
