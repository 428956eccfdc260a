"""What keno and plinko share: a plain bet for each of the player's choices."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping

from oddsverify.arithmetic.printing import percent
from oddsverify.frozen import FrozenDict
from oddsverify.games.bet_functions import BetFunction
from oddsverify.games.game import Game
from oddsverify.wagers.base import with_warnings
from oddsverify.wagers.bet import Bet


class FixedOddsGame(Game):
    """A game whose chances follow from its rules, and whose maker sets only the multipliers."""

    _bets: Mapping[str, Bet]
    _choices: tuple[str, ...]  # Those parameters of the method `bet` that apply to this game.
    bet: Callable[..., Bet]

    @property
    def bets(self) -> Mapping[str, Bet]:
        """Each bet by name."""
        # A bet that is taken out of the game takes the warnings about its rules and its files along.
        warnings = self.warnings
        return FrozenDict({name: with_warnings(bet, warnings) for name, bet in self._bets.items()})

    def _oddities(self) -> Iterator[str]:
        for name, bet in self._bets.items():
            if bet.rtp > 1:
                yield f"the return of {name} is {percent(bet.rtp)}, above 100%"


class _BetByChoices(BetFunction):
    """A game's method `bet`, without those of its optional parameters that are not among the `logged` choices."""

    def __init__(self, game: FixedOddsGame, logged: Collection[str]) -> None:
        super().__init__(game.name, game.bet)
        self.parameters = {
            name: parameter
            for name, parameter in self.parameters.items()
            if name in logged or parameter.default is parameter.empty
        }


def choices_of(game: Game) -> tuple[str, ...]:
    """The choices by which a log may give a round's bet instead of by name, such as picks. Most games have none."""
    return game._choices if isinstance(game, FixedOddsGame) else ()


def bet_by_choices(game: Game, logged: Collection[str]) -> BetFunction:
    """The function from the `logged` choices, which are among `choices_of(game)`, to one of the game's bets."""
    assert isinstance(game, FixedOddsGame)
    return _BetByChoices(game, logged)
