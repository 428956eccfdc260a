"""What every game offers to audits, sheets and citations: bets, and figures by name."""

import os
from collections.abc import Iterator, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from oddsverify.arithmetic.reading import read_number
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError, short_repr
from oddsverify.solver.solution import Solution
from oddsverify.wagers.bet import Bet

Wager = Bet | Solution


class Game:
    """A game: its `name`, `bets`, `figures()`, `assumptions` and, if it was read from files, its `findings`."""

    name = "game"
    assumptions: tuple[str, ...] = ("The outcomes, their weights and their payouts are those of the real game.",)
    findings: tuple[str, ...] = ()
    _inputs: Mapping[str, str] = MappingProxyType({})  # The SHA-256 of each file read.
    _conflicts: tuple[str, ...] = ()  # The findings in which the game's files contradict each other.
    _sole = False  # Whether the game is a single bet, whose figures then need no prefix.

    @property
    def bets(self) -> Mapping[str, Wager]:
        """Each `Bet` or `Solution` by name."""
        return {}

    def _facts(self) -> Mapping[Any, Any]:
        """The figures that are not those of a bet."""
        return {}

    def _counted(self) -> Mapping[str, Distribution[Any]]:
        """Tables of counts that a certificate should list."""
        return {}

    def _prefix(self, bet: str) -> str:
        return "" if self._sole else f"{bet}."

    def figures(self) -> dict[str, Fraction]:
        """Every figure by name, those of the bets included."""
        of_bets = {
            self._prefix(name) + figure: value
            for name, bet in self.bets.items()
            for figure, value in bet.figures().items()
        }
        return _joined([*_flattened(self._facts()), *of_bets.items()])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class Assembled(Game):
    """A game put together from bets and figures."""

    def __init__(self, name: str, bets: Mapping[Any, Any], facts: Mapping[Any, Any], sole: bool = False) -> None:
        for key, bet in bets.items():
            if not isinstance(bet, Wager):
                raise OddsError(f"the bet {short_repr(key)} is {short_repr(bet)}: it must be a Bet or a Solution")
        self.name, self._sole, self._given = name, sole, facts
        self._bets = {label(key): bet for key, bet in bets.items()} | dict(_bets_among(facts))

    @property
    def bets(self) -> Mapping[str, Wager]:
        return MappingProxyType(self._bets)

    def _facts(self) -> Mapping[Any, Any]:
        return self._given


def _leaves(figures: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in figures.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{label(key)}.")
        else:
            yield prefix + label(key), value


def _bets_among(figures: Mapping[Any, Any]) -> Iterator[tuple[str, Wager]]:
    return ((name, value) for name, value in _leaves(figures) if isinstance(value, Wager))


def _flattened(figures: Mapping[Any, Any]) -> Iterator[tuple[str, Fraction]]:
    for name, value in _leaves(figures):
        if callable(getattr(value, "figures", None)):
            yield from _flattened({name: value.figures()})
        else:
            yield name, read_number(value, f"the figure {short_repr(name)}")


def _joined(pairs: list[tuple[str, Fraction]]) -> dict[str, Fraction]:
    figures: dict[str, Fraction] = {}
    for name, value in pairs:
        if figures.setdefault(name, value) != value:
            raise OddsError(f"two different figures are both named {short_repr(name)}: rename one")
    return figures


def as_game(subject: Any, name: str = "game") -> Game:
    """A game from a game, a bet, a mapping of figures, or anything with `bets` or `figures`."""
    if isinstance(subject, Game):
        return subject
    if isinstance(subject, (str, os.PathLike)):
        raise OddsError(f"a game is wanted here, not its name: pass load({short_repr(os.fspath(subject))})")
    if isinstance(subject, Wager):
        return Assembled(name, {name: subject}, {}, sole=True)
    if isinstance(subject, Mapping):
        return Assembled(name, {}, subject)
    bets, facts = (getattr(subject, member, {}) for member in ("bets", "figures"))
    bets, facts = (member() if callable(member) else member for member in (bets, facts))
    for member, value in (("bets", bets), ("figures", facts)):
        if not isinstance(value, Mapping):
            raise OddsError(f"`{member}` must give a mapping from name to value, not {short_repr(value)}")
    if not bets and not facts:
        raise OddsError(f"{short_repr(subject)} is no game: it needs `bets` (name to Bet), `figures()`, or both")
    return Assembled(name, bets, facts)
