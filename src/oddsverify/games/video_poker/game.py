"""The class `VideoPoker`, for any pay table, and the game Jacks or Better."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from oddsverify.arithmetic.reading import Number
from oddsverify.counting.cards import Card, ranks
from oddsverify.counting.engines.symmetry.blind import suit_blind
from oddsverify.doubts import Accept, accepting
from oddsverify.games.keywords import default, is_given
from oddsverify.games.poker.game import deck_with_jokers
from oddsverify.games.solved import SolvedGame
from oddsverify.games.video_poker.categories import categories_by_function, pair_ranks, poker_categories
from oddsverify.games.video_poker.deck import DrawDeck
from oddsverify.games.video_poker.pair_rule import PairRule, read_lowest_pair
from oddsverify.games.video_poker.pay_tables import (
    check_prizes,
    doubts_about_coins,
    prizes_never_won,
    read_prizes,
    replaced_categories,
)
from oddsverify.games.video_poker.solution import DrawSolution
from oddsverify.solver.solution import Solution
from oddsverify.wagers.payouts import Pay


@suit_blind("solve", "best", "worst", "values")
class VideoPoker(SolvedGame):
    """One coin of five-card draw, where the final hand `pays` a gross multiplier by its category.

    A pair below `lowest_pair` is a high card. `wild` and `jokers` are as in `Poker`. A bonus game gives its own
    `category`, a function of five cards that does not depend on the names of suits. If that function has a lowest
    pair of its own, the default `lowest_pair` gives way to it. `accept` names the doubts to accept.

    Raises `OddsError` for a pay for an unknown category, and for a `category` function that names a suit.
    Raises `DoubtError` for a prize that no hand wins, for a table that seems to be for five coins, and for a
    `lowest_pair` that the function contradicts.

    >>> game = VideoPoker({"royal_flush": 800, "straight_flush": 50, "four_of_a_kind": 25})
    >>> next(iter(game.solve().values("Th Jh Qh Kh Ks")))
    (Th, Jh, Qh, Kh)
    """

    name = "video-poker"
    assumptions = (
        "The deck is fairly shuffled, and the draw comes from the cards that were not dealt.",
        "Prizes are for each coin. Of holds that are worth the same, the one with more cards is taken, then higher.",
    )
    _main = "base"

    def __init__(
        self,
        pays: Mapping[str, Number],
        *,
        lowest_pair: str | int = default("J"),
        wild: str | Iterable[str | int] = "",
        jokers: Number = 0,
        category: Callable[[tuple[Card, ...]], str] | None = None,
        accept: Accept = (),
    ) -> None:
        prizes = read_prizes(pays)
        given_pair = read_lowest_pair(lowest_pair) if is_given(lowest_pair) else None
        wild_ranks = ranks(wild)
        deck = DrawDeck(deck_with_jokers(jokers))

        # A final hand is named by the rules of poker or by the user's function, and then low pairs lose their name.
        usual = poker_categories(deck.classes, wild_ranks)
        named = usual if category is None else categories_by_function(deck, category)
        pair_rule = PairRule(given_pair, prizes, usual, named, pair_ranks(deck.classes, wild_ranks))
        final = pair_rule.applied().without_unused_names()

        check_prizes(prizes, final, usual)
        never_won = prizes_never_won(
            prizes,
            occurring={*named.without_unused_names().names, *final.names},
            replaced=replaced_categories(prizes, usual, named),
            has_wilds=bool(wild_ranks or deck.jokers),
            has_function=category is not None,
        )
        with accepting(accept):
            self._note(*never_won, *pair_rule.notes(), *doubts_about_coins(prizes, final, deck.classes))

        self._deck = deck
        self._categories = final.numbers
        self._pays = [Pay(prizes.get(name, 0), label=name) for name in final.names]

    def solve(self) -> Solution:
        """The best and the worst way to play. A state is the hand dealt, in any order, and a move is the cards kept."""
        return self._solution

    @cached_property
    def _solution(self) -> Solution:
        return DrawSolution(self._deck, self._categories, self._pays, self.warnings)

    def __repr__(self) -> str:
        prizes = [f"{pay.label} {pay.gross}" for pay in self._pays if pay.gross]
        return f"<VideoPoker: {', '.join(prizes)}>"


def jacks_or_better() -> VideoPoker:
    """Return the full-pay table, 9/6, with the royal flush at its rate for five coins."""
    game = VideoPoker(
        {
            "royal_flush": 800,
            "straight_flush": 50,
            "four_of_a_kind": 25,
            "full_house": 9,
            "flush": 6,
            "straight": 4,
            "three_of_a_kind": 3,
            "two_pair": 2,
            "pair": 1,
        }
    )
    game.name = "jacks-or-better"
    return game
