"""The class `Blackjack`, under any of the usual house rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.doubts import Accept, Note, accepting, review
from oddsverify.errors import OddsError, check_known
from oddsverify.games.blackjack.best_chart import best_chart, tied_cells
from oddsverify.games.blackjack.by_strategy import BlackjackByStrategy
from oddsverify.games.blackjack.cards import NAMES, Counts, counts_of, read_values
from oddsverify.games.blackjack.chart import Chart
from oddsverify.games.blackjack.rounds import ONE_ROUND, BlackjackRound, RoundByStrategy
from oddsverify.games.blackjack.rules import (
    HouseRules,
    notes_on_decks,
    notes_on_idle_rules,
    read_double,
    read_natural,
    read_shoe,
)
from oddsverify.games.blackjack.sheet_tables import exhibit_of_chart, exhibit_of_rules
from oddsverify.games.blackjack.strategies import read_strategy
from oddsverify.games.blackjack.strategy_play import StrategyPlay
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.keywords import default, is_given, value_of
from oddsverify.games.wagering import GameAsWager
from oddsverify.options import switch
from oddsverify.wagers.base import with_warnings
from oddsverify.wagers.wager import Wager

_KEYWORDS = (
    "decks",
    "hits_soft_17",
    "natural",
    "double",
    "double_after_split",
    "max_hands",
    "resplit_aces",
    "surrender",
    "peek",
    "shoe",
    "ties",
    "natural_always_wins",
    "accept",
)
_CAVEAT = (
    "Published edges that assume a cut card, or play that goes by the total alone, differ from these in the second "
    "decimal of a percent."
)


class Blackjack(GameAsWager):
    """One round of blackjack from a fresh shoe, under the best play.

    - `decks`: how many the shoe holds, or None for an infinite shoe.
    - `shoe`: in place of decks, a mapping from each value, 1 to 10, to its copies.
    - `hits_soft_17`: whether the dealer draws to a soft 17.
    - `peek`: whether the dealer looks for a natural, which then takes only the first bet.
    - `natural`: what the player's natural pays, as odds or as a gross multiplier.
    - `double`: "any" for any two cards, or the hard totals that may be doubled.
    - `double_after_split`: whether a split hand may be doubled.
    - `max_hands`: the most hands that splitting may make; 1 forbids it.
    - `resplit_aces`: whether split aces may be split again.
    - `surrender`: whether the player may give up half the bet, as the first move, after the peek.
    - `ties`: whether equal totals "push", "lose" or "win" for the player. It covers two naturals too.
    - `natural_always_wins`: whether the player's natural is paid even against the dealer's.
    - `accept`: the names of the doubts to accept.
    - `misspelt`: any other keyword, which is refused.

    Raises `OddsError` for an unknown or impossible option. So does a figure, if the shoe may not finish a round.
    Raises `DoubtError` for `decks` beside a `shoe` that is not made of so many.

    >>> import oddsverify as ov
    >>> ov.format_number(Blackjack(decks=1, max_hands=2).house_edge, "percent", 4)
    '≈-0.1541%'
    """

    name = "blackjack"
    assumptions = (
        ONE_ROUND,
        "Each hand is played as is best given its own cards and the up card. A split hand also knows one other card "
        "of the pair, and does not look at the other hands.",
        "Equal values split, and are split again whenever that is allowed. Split aces get one card, and 21 after a "
        "split is no natural.",
        _CAVEAT,
    )
    _main = "base"
    _caveats = (_CAVEAT,)

    def __init__(
        self,
        *,
        decks: Number | None = default(6),
        hits_soft_17: bool = False,
        natural: Number = "3 to 2",
        double: str | Iterable[int] = "any",
        double_after_split: bool = default(True),
        max_hands: Number = 4,
        resplit_aces: bool = False,
        surrender: bool = False,
        peek: bool = True,
        shoe: Mapping[Any, Number] | None = None,
        ties: str = "push",
        natural_always_wins: bool = False,
        accept: Accept = (),
        **misspelt: object,
    ) -> None:
        check_known("house rule", misspelt, _KEYWORDS)
        self._rules = HouseRules(
            copies=read_shoe(value_of(decks), shoe),
            infinite=decks is None,
            hits_soft_17=switch("hits_soft_17", hits_soft_17),
            natural=read_natural(natural),
            double=read_double(double),
            double_after_split=switch("double_after_split", value_of(double_after_split)),
            max_hands=whole(max_hands, "max_hands", 1),
            resplit_aces=switch("resplit_aces", resplit_aces),
            surrender=switch("surrender", surrender),
            peek=switch("peek", peek),
            ties=ties,
            natural_always_wins=switch("natural_always_wins", natural_always_wins),
        )
        notes: list[Note] = []
        if is_given(decks) and decks is not None:
            notes += notes_on_decks(whole(decks, "decks", 1), self._rules.copies)
        notes += notes_on_idle_rules(self._rules, gave_double_after_split=is_given(double_after_split))
        with accepting(accept):
            self._note(*notes)
        self._round = with_warnings(BlackjackRound(self._rules), self.warnings)

    @property
    def bets(self) -> Mapping[str, Wager]:
        """The one bet, `base`."""
        return {self._main: self._round}

    def as_bet(self) -> Wager:
        """The round as a bet that lists all its figures, and what each outcome wagers and pays. It takes seconds.

        It is a plain `Bet` if the table is exact. With resplits from a finite shoe, its chances are `Bounds`.

        >>> Blackjack(decks=None).as_bet().max_multiplier
        Fraction(16, 1)
        """
        return self._round.as_bet()

    def values(self, hand: str | Iterable[Any], up: Any) -> dict[str, Fraction]:
        """Each move's expected net win with a `hand` against the dealer's `up` card, best first.

        With a peek, that is given that the dealer has no natural.
        """
        held = read_values(hand)
        shown = read_values(up)
        if len(shown) != 1 or len(held) < 2 or sum(held) > 21:
            raise OddsError(
                f"give a hand of two or more cards that has not bust, and one up card, not {hand!r} and {up!r}"
            )
        self._check_shoe_holds(counts_of(held + shown))
        column = shown[0] - 1
        worth = self._round.analysis.worth(counts_of(held))
        weight = worth.weight[column]
        if not weight:
            raise OddsError("with those cards gone, the dealer is sure to have a natural")
        net_wins = {move: Fraction(by_up_card[column]) / weight for move, by_up_card in worth.by_move.items()}
        return dict(sorted(net_wins.items(), key=lambda item: -item[1]))

    def _check_shoe_holds(self, deal: Counts) -> None:
        """Raise `OddsError` if the shoe has too few cards of some value for this deal."""
        if self._rules.infinite:
            return
        for name, needed, copies in zip(NAMES, deal, self._rules.copies, strict=True):
            if needed > copies:
                raise OddsError(f"the shoe has {copies} of {name}, and that deal takes {needed}")

    def chart(self) -> Chart:
        """The best first move for each two-card total against each up card, with its hands weighted by chance."""
        return best_chart(self._round.analysis)

    def following(
        self,
        strategy: Callable[[tuple[int, ...], int, tuple[str, ...]], str]
        | Mapping[tuple[str, str], str]
        | str
        | os.PathLike[str],
        *,
        accept: Accept = (),
    ) -> BlackjackByStrategy:
        """The wager of a player who keeps to a `strategy`: a function, a `Chart`, or the path of a chart's table.

        A function is given the hand's values, sorted, with 1 for an ace; the up card's value; and the moves allowed.
        It returns one of those. The wager has the game's figures and `as_bet`, and its sheet says what the mistakes
        cost. `accept` names the doubts to accept.

        Raises `OddsError`, naming the hand, for a gap in a chart and for a move that is not allowed.
        Raises `DoubtError` for the other doubts about a chart's file.

        >>> game = Blackjack(decks=None)
        >>> game.following(game.chart()).house_edge == game.house_edge
        True
        """
        with review(accept) as notes:
            given = read_strategy(strategy, self._rules)
            notes += given.provenance.findings
        answers = StrategyPlay(self._round.analysis, given.function).answers
        return BlackjackByStrategy(RoundByStrategy(self._rules, answers), given, self.warnings)

    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        """Return the sheet's tables of the rules and of the best chart, and an empty list of what was left out."""
        chart = exhibit_of_chart("The best first move", self.chart(), tied_cells(self._round.analysis))
        return [exhibit_of_rules(self._rules), chart], []

    def __repr__(self) -> str:
        shoe = "an infinite shoe" if self._rules.infinite else f"{sum(self._rules.copies)} cards"
        return f"<Blackjack: {shoe}>"
