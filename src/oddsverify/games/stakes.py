"""A game's return at each stake, once payouts are rounded and capped."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Self

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.arithmetic.ties import Tie, possible_values, tie_of, with_tie
from oddsverify.counting.progress import with_progress
from oddsverify.doubts import announce, unused
from oddsverify.errors import OddsError, UnknownName, unknown
from oddsverify.games.game import Game, bets_with_figures, figure_prefix
from oddsverify.options import spelt
from oddsverify.wagers.base import in_total_bets, total_bet_of
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.wager import Wager, side_prefixes

STAKE_IS = ("credit", "total")


def read_stakes(stakes: Iterable[Number] | Number) -> list[Fraction]:
    """The stakes that a user gave, each once and lowest first. Text may list several, with commas between them."""
    if isinstance(stakes, str):
        if re.search(r",0\d", stakes):
            raise OddsError(f"in the stakes {stakes!r} a comma separates two stakes: write 1000, not 1,000")
        stakes = stakes.split(",")
    listed = sorted({positive(stake, "a stake") for stake in (stakes if isinstance(stakes, Iterable) else [stakes])})
    if not listed:
        raise OddsError("the list of stakes is empty: give at least one")
    return listed


def _check_meaning(stake_is: str | None) -> None:
    if stake_is not in (None, *STAKE_IS):
        raise unknown("meaning of a stake", stake_is, STAKE_IS)


def unused_meaning(game: Game, has_stakes: bool, stake_is: str | None) -> Iterator[str]:
    """Say why `stake_is` changes nothing, if it was given and does not."""
    _check_meaning(stake_is)
    if stake_is is None:
        return
    option = spelt("stake_is", stake_is)
    if not has_stakes:
        yield f"{option} is not used, as there are no stakes: give them, as in {spelt('stakes', [10, 20])}"
    elif all(total_bet_of(wager) is None for wager in game.bets.values()):
        yield f"{option} is not used, as {game.name} is no slot, and its stakes are base stakes: leave it out"


def staked_as(wagers: Mapping[str, Wager], stake_is: str | None) -> Mapping[str, Wager]:
    """The wagers with the user's stake as their base stake. For a slot, that may be a credit or the total bet."""
    _check_meaning(stake_is)
    in_credits = {name: wager for name, wager in wagers.items() if total_bet_of(wager) not in (None, 1)}
    if in_credits and stake_is is None:
        credits = total_bet_of(next(iter(in_credits.values())))
        problem = f"a spin costs {in_full(credits or 1)} credits, so a stake may be either"
        advice = f"give {spelt('stake_is', 'credit')} or {spelt('stake_is', 'total')}"
        raise OddsError(f"{problem} one credit or the total bet: {advice}", option="stake_is")
    if stake_is != "total":
        return wagers
    for name, wager in wagers.items():
        if wager.cost != 1 and total_bet_of(wager) is None:
            raise OddsError(f"{name} is no slot, so its stakes are base stakes: leave out {spelt('stake_is', 'total')}")
    return {**wagers, **{name: in_total_bets(slot) for name, slot in in_credits.items()}}


class _ReturnRange(NamedTuple):
    """The return at a `stake` lies between `low` and `high`."""

    low: Fraction
    high: Fraction
    stake: Fraction

    def may_be_below(self, other: Self) -> bool:
        """Whether this return may be as low as the other, though they are not known to be the same."""
        are_both_exact = self.low == self.high and other.low == other.high
        return self.low < other.high if are_both_exact else self.low <= other.high


class Stakes:
    """A game's returns at some stakes, when payouts are settled on the given `terms`.

    `returns[bet][stake]` holds the return of each side of the bet, under that side's prefix.
    """

    def __init__(
        self, game: Game, stakes: Iterable[Number] | Number | None, terms: Settlement, stake_is: str | None
    ) -> None:
        self.terms = terms
        self.stake_is = stake_is
        self.returns: dict[str, dict[Fraction, dict[str, Figure]]] = {}
        self._prefixes: dict[str, str] = {}
        if stakes is not None:
            self._settle(game, stakes)
        elif terms.unit or terms.cap:
            advice = f"give them, as in {spelt('stakes', [10, 20])}"
            raise OddsError(f"a unit or a cap acts on money, so it needs stakes: {advice}", option="stakes")
        self.warnings = tuple(map(unused, unused_meaning(game, stakes is not None, stake_is)))
        announce(self.warnings)

    def _settle(self, game: Game, stakes: Iterable[Number] | Number) -> None:
        if not bets_with_figures(game):
            raise OddsError(f"{game.name} has no bets with figures, so there is nothing to stake on")
        listed = read_stakes(stakes)
        for name, wager in staked_as(bets_with_figures(game), self.stake_is).items():
            self._prefixes[name] = figure_prefix(game, name)
            self.returns[name] = {}
            for stake in with_progress(listed, "stakes"):
                sides = side_prefixes(self.terms.settle(wager, stake))
                self.returns[name][stake] = {prefix: side.figure("rtp") for prefix, side in sides.items()}

    def worst(self, bet: str) -> tuple[Figure, Fraction | None]:
        """The lowest return, and the lowest stake that has it; None if bounds leave open which that is."""
        ranges = [_ReturnRange(*ends(rtp), stake) for stake, rtp in self._each_return(bet)]
        worst = min(ranges, key=lambda candidate: (candidate.high, candidate.stake))
        lowest = min(candidate.low for candidate in ranges)
        worst_return = lowest if lowest == worst.high else Bounds(lowest, worst.high)
        has_rival = any(other.stake != worst.stake and other.may_be_below(worst) for other in ranges)
        return worst_return, None if has_rival else worst.stake

    def _each_return(self, bet: str) -> list[tuple[Fraction, Figure]]:
        """Each stake of a bet with its return, once for each side."""
        return [(stake, rtp) for stake, returns in self.returns[bet].items() for rtp in returns.values()]

    def figures(self) -> dict[str, Figure]:
        """The return at each stake, and the worst of them, by their names."""
        figures: dict[str, Figure] = {}
        for name, by_stake in self.returns.items():
            prefix = f"{self._prefixes[name]}stakes."
            for stake, returns in by_stake.items():
                figures |= {f"{prefix}{in_full(stake)}.{side}rtp": rtp for side, rtp in returns.items()}
            worst_return, worst_stake = self.worst(name)
            figures[f"{prefix}worst.rtp"] = self._tied(name, worst_return, self._worst_returns)
            if worst_stake is not None:
                figures[f"{prefix}worst.stake"] = self._tied(name, worst_stake, self._worst_stakes)
        return figures

    def _tied(self, bet: str, value: Figure, values: Callable[[str], Sequence[Figure]]) -> Figure:
        """A figure of all the stakes. If the bet is one of several tied plays, it carries that tie."""
        _, first_return = self._each_return(bet)[0]
        tie = tie_of(first_return)
        return value if tie is None else with_tie(value, Tie(partial(values, bet), tie.words))

    def _ranges_of_tied_plays(self, bet: str) -> list[_ReturnRange]:
        """The returns that the tied plays may have at each stake."""
        return [
            _ReturnRange(*ends(possible), stake)
            for stake, rtp in self._each_return(bet)
            for possible in possible_values(rtp)
        ]

    def _worst_returns(self, bet: str) -> list[Figure]:
        """A range that covers the worst return of each tied play."""
        lows, highs, _ = zip(*self._ranges_of_tied_plays(bet), strict=True)
        return [Bounds(min(lows), min(highs))]

    def _worst_stakes(self, bet: str) -> list[Figure]:
        """The stakes that may be the worst for some tied play. There are none if the plays return alike."""
        ranges = self._ranges_of_tied_plays(bet)
        if all(low == high for low, high, _ in ranges):
            return []
        ceiling = min(high for _, high, _ in ranges)
        return [stake for low, _, stake in ranges if low <= ceiling]


def stakes_from(game: Game, settling: Mapping[str, Any]) -> Stakes:
    """The returns asked for by the keys `stakes`, `stake_is`, `unit`, `rounding` and `cap` of a file or mark."""
    terms = Settlement.read(settling.get("unit"), settling.get("rounding"), settling.get("cap"))
    return Stakes(game, settling.get("stakes"), terms, settling.get("stake_is"))


def figure_with_stakes(game: Game, of_stakes: Mapping[str, Figure], name: str) -> Figure:
    """A figure of the game, or one of those that `Stakes.figures` gave."""
    if name in of_stakes:
        return of_stakes[name]
    try:
        return game.figure(name)
    except UnknownName as error:
        if error.kind != "figure":
            raise
        raise unknown("figure", name, {**game.figures(), **of_stakes}) from None
