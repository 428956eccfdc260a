"""The class `TablePoker`, in which any casino poker game is stated."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.cards import Hand
from oddsverify.doubts import Accept, accepting, read_accept
from oddsverify.errors import OddsError, check_known
from oddsverify.frozen import FrozenDict
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.solved import SolvedGame
from oddsverify.games.table_poker.effort import LIMIT
from oddsverify.games.table_poker.engine import TableEngine
from oddsverify.games.table_poker.findings import doubts_on_pays, notes_on_idle_keys
from oddsverify.games.table_poker.rules import read_rules
from oddsverify.games.table_poker.sheet_tables import exhibit_of_pays, exhibit_of_rules
from oddsverify.games.table_poker.side_bets import side_bet
from oddsverify.games.table_poker.situations import StartingHand
from oddsverify.games.table_poker.solution import TableSolution
from oddsverify.games.table_poker.strategies import TableStrategy
from oddsverify.solver.bets import StrategyBet
from oddsverify.solver.solution import Solution
from oddsverify.wagers.bet import Bet

_CAVEAT = (
    "The house edge is for each ante. An edge that is published for all that is wagered is the element of risk, and "
    "one for a simple strategy is higher."
)


class TablePoker(SolvedGame):
    """A casino poker game, against a dealer or a pay table. A round costs one ante.

    - `player`: how many cards the player gets.
    - `dealer`: how many cards the dealer gets. With none, the player's hand is paid as a `win`.
    - `board`: how many cards the two of them share.
    - `shown`: how many of the dealer's cards the player sees, 0 or 1.
    - `hand`: hands are the best 5, 4 or 3 cards.
    - `order`: the categories from the lowest, if they do not rank as usual for that size.
    - `decisions`: for each number of board cards seen, the moves: "fold", 0 to check, or a raise in antes.
    - `raise_once`: whether a raise ends the decisions.
    - `qualifier`: the lowest hand with which the dealer qualifies, such as "pair 4" or "high_card A K".
    - `antes`: the bets made before the deal, of one unit each. It maps a name to how that bet is settled.
    - `raises`: how the raises are settled.
    - `bonus`: a ladder of the antes that are added at the showdown, whatever the dealer has.
    - `ranks`: the ranks of the deck. Its top rank also plays below its lowest in a straight.
    - `suits`: how many suits the deck has, from 1 to 4.
    - `limit`: it bounds the work, in steps of about a nanosecond.
    - `accept`: the names of the doubts to accept.
    - `misspelt`: any other keyword, which is refused.

    A bet is settled by the keys `win` ("1 to 1"), `tie` ("push"), `lose` ("lose") and `unqualified` (as the hands
    compare). Each is a multiplier or a *ladder*, which maps the lowest hand of each step to its multiplier.

    Raises `OddsError`, naming the key, for rules that make no sense. A figure raises `LimitError` if the game is past
    the limit, or is large and the extra `jit` is missing.

    >>> game = TablePoker(hand=3, player=3, dealer=3, decisions={0: ["fold", 1]}, ranks="TJQKA")
    >>> game.values("Tc Jd Kh")
    {'fold': Fraction(-1, 1), 1: Fraction(-327, 170)}
    """

    name = "table-poker"
    assumptions = (
        "The deck is fairly shuffled before each round, and the player sees no other player's cards.",
        "A fold loses all that was staked. Of moves that are equally good, the larger raise is taken.",
        "Figures are for each ante, however many bets are made before the deal.",
    )
    _main = "base"
    _caveats = (_CAVEAT,)

    def __init__(
        self,
        *,
        player: Number,
        dealer: Number = 0,
        board: Number = 0,
        shown: Number = 0,
        hand: Number = 5,
        order: Sequence[str] | None = None,
        decisions: Mapping[int, Sequence[Number]] = FrozenDict(),
        raise_once: bool = False,
        qualifier: str | None = None,
        antes: Mapping[str, Mapping[str, Any]] = FrozenDict(ante=FrozenDict()),
        raises: Mapping[str, Any] = FrozenDict(),
        bonus: Mapping[str, Number] = FrozenDict(),
        ranks: str | Iterable[str | int] = "23456789TJQKA",
        suits: Number = 4,
        limit: Number = LIMIT,
        accept: Accept = (),
        **misspelt: object,
    ) -> None:
        keys: dict[str, Any] = {
            "player": player,
            "dealer": dealer,
            "board": board,
            "shown": shown,
            "hand": hand,
            "order": order,
            "decisions": decisions,
            "raise_once": raise_once,
            "qualifier": qualifier,
            "antes": antes,
            "raises": raises,
            "bonus": bonus,
            "ranks": ranks,
            "suits": suits,
            "limit": limit,
            "accept": sorted(read_accept(accept)),
        }
        check_known("rule", misspelt, keys)
        self._rules = read_rules(keys)
        self._limit = whole(limit, "limit", 1)
        with accepting(keys["accept"]):
            self._note(*notes_on_idle_keys(keys, self._rules), *doubts_on_pays(keys, self._rules))
        # `replace` starts from these, so they must not change with the caller's own lists, nor be spent iterators.
        as_read = {
            "ranks": self._rules.cards.ranks,
            "order": None if order is None else self._rules.ranking.order,
            "decisions": {betting.seen: betting.moves for betting in self._rules.rounds if betting.moves},
        }
        self._keys = _copied(keys | as_read)

    def replace(self, **changes: Any) -> TablePoker:
        """A variant, in which the keys given as `changes` stand in place of this game's.

        If one ladder pays both an ante and the raises, a change to it must give both keys.

        >>> import oddsverify as ov
        >>> ov.load("three-card-poker").replace(bonus={}).best.house_edge
        Fraction(8813253, 101792600)
        """
        variant = TablePoker(**self._keys | changes)
        left_as_is = {"antes", "raises"} - changes.keys()
        if left_as_is and _has_shared_table(self._keys) and not _has_shared_table(self._keys | changes):
            raise OddsError(
                f"one table pays the ante and the raises, and {left_as_is.pop()} would keep the old one: "
                "give both antes and raises"
            )
        if self.name != TablePoker.name:
            variant.name = f"{self.name.removesuffix(' variant')} variant"
        return variant

    def solve(self) -> Solution:
        """The best and the worst play. Each is worked out when a figure of it is first asked for."""
        return self._solution

    @cached_property
    def _solution(self) -> TableSolution:
        return TableSolution(TableEngine(self._rules, self._limit), self.warnings)

    def figure(self, name: str) -> Figure:
        """The figure called `name`, such as "best.house_edge". An unknown name is refused with nothing solved."""
        return self.solve().figure(name)

    def following(self, strategy: TableStrategy) -> StrategyBet:
        """The bet of a player who keeps to a `strategy`, and plays at best where it says nothing.

        It maps the number of board cards seen to a move, a ladder of moves, or a function of
        `(hand, shown, board, raised)`. The first three are tuples of cards, with the ranks rising. A function that is
        given alone makes every decision.

        Raises `OddsError` for a move that is not allowed, and for a function that names a suit or is not pure.

        >>> import oddsverify as ov
        >>> ov.load("three-card-poker").following({0: {"high_card": "fold", "high_card Q": 1}}).house_edge
        Fraction(70219, 2035852)
        """
        return self._solution.following(strategy)

    def values(self, hand: Hand, shown: Hand = "", board: Hand = "", raised: Number = 0) -> dict[Any, Fraction]:
        """The expected net win of each move, in antes and best first, if the later ones are the best.

        The player holds the `hand`, sees the dealer's `shown` card and the `board` so far, and has `raised` so much.
        Raises `OddsError` if the game has no such decision.
        """
        return self._solution.values(hand, shown, board, raised)

    def starting_hands(self) -> Iterator[StartingHand]:
        """The best move at the first decision, once for all the situations that differ only by renaming suits.

        >>> import oddsverify as ov
        >>> sum(start.weight for start in ov.load("three-card-poker").starting_hands() if start.move == "fold")
        7200
        """
        return self._solution.starting_hands()

    def side_bet(
        self, pays: Mapping[str, Number], board: Number | None = None, hand: Number | None = None, accept: Accept = ()
    ) -> Bet:
        """The bet that a ladder `pays` on the player's hand with the board. A hand below the ladder loses.

        With `board`, only so many of the board's cards count. A `hand` of another size than the game's is ranked as
        usual for that size. `accept` names the doubts to accept.

        The bet stands alone. For the risk of playing it beside the ante, make it one of the game's `antes`.

        >>> import oddsverify as ov
        >>> ov.load("three-card-poker").side_bet({"pair": "2 to 1"}).hit_rate
        Fraction(283, 1105)
        """
        with accepting(accept):
            return side_bet(self._rules, pays, board, hand)

    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        """Return the sheet's tables of the rules and of the pays, and an empty list of what was left out."""
        return [exhibit_of_rules(self._rules, self._keys), exhibit_of_pays(self._rules)], []

    def __repr__(self) -> str:
        cards = self._rules.cards
        return f"<TablePoker {self.name!r}: player {cards.player}, dealer {cards.dealer}, board {cards.board}>"


def _has_shared_table(keys: Mapping[str, Any]) -> bool:
    """Return whether a win of the raises is paid by the same ladder as a win of one of the antes."""
    table = keys["raises"].get("win")
    return isinstance(table, Mapping) and any(terms.get("win") == table for terms in keys["antes"].values())


def _copied(keys: Any) -> Any:
    """Return a copy of nested mappings."""
    return {name: _copied(value) for name, value in keys.items()} if isinstance(keys, Mapping) else keys
