"""A game's return at each stake, once payouts are rounded and capped."""

import re
from collections.abc import Iterable
from fractions import Fraction

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.errors import OddsError
from oddsverify.games.game import Game
from oddsverify.solver.solution import Solution
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.payouts import Settlement


def sides(wager: Bet | Solution) -> dict[str, Bet]:
    """A bet, or a solution's two strategies, under what each adds to a figure's name."""
    return {"": wager} if isinstance(wager, Bet) else {"best.": wager.best, "worst.": wager.worst}


def read_stakes(stakes: Iterable[Number] | Number) -> list[Fraction]:
    if isinstance(stakes, str):
        if re.search(r",0\d", stakes):
            raise OddsError(f"in the stakes {stakes!r} a comma parts one stake from the next: write 1000, not 1,000")
        stakes = stakes.split(",")
    listed = sorted({positive(stake, "a stake") for stake in (stakes if isinstance(stakes, Iterable) else [stakes])})
    if not listed:
        raise OddsError("the list of stakes is empty: give at least one")
    return listed


class Stakes:
    """`returns[bet][stake]` holds the return of the bet, or of its best and worst strategy."""

    def __init__(
        self,
        game: Game,
        stakes: Iterable[Number] | Number | None = None,
        unit: Number | None = None,
        rounding: str | None = None,
        cap: Number | None = None,
    ) -> None:
        self._game, self.terms = game, Settlement.read(unit, rounding, cap)
        self.returns: dict[str, dict[Fraction, dict[str, Fraction]]] = {}
        if stakes is None:
            if unit is not None or cap is not None:
                raise OddsError("a unit or a cap acts on money, so it needs stakes: give them, as in --stakes 10,20")
            return
        if not game.bets:
            raise OddsError(f"{game.name} has no bets, so there is nothing to stake on")
        listed = read_stakes(stakes)
        for name, wager in game.bets.items():
            self.returns[name] = {
                stake: {side: bet.rtp for side, bet in sides(wager.settled(stake, unit, rounding, cap)).items()}
                for stake in listed
            }

    def worst(self, bet: str) -> tuple[Fraction, Fraction]:
        """The lowest return, and the lowest stake that has it."""
        return min((min(returns.values()), stake) for stake, returns in self.returns[bet].items())

    def figures(self) -> dict[str, Fraction]:
        figures: dict[str, Fraction] = {}
        for name, by_stake in self.returns.items():
            prefix = f"{self._game._prefix(name)}stakes."
            for stake, returns in by_stake.items():
                figures |= {f"{prefix}{in_full(stake)}.{side}rtp": rtp for side, rtp in returns.items()}
            figures[f"{prefix}worst.rtp"], figures[f"{prefix}worst.stake"] = self.worst(name)
        return figures
