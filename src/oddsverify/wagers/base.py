"""The one base class of our wagers, and the functions through which other modules ask for its optional parts.

Those parts are private methods, since a public name is kept for good. The functions also serve a user's own `Wager`,
which has none of them.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar, cast

from oddsverify.arithmetic.bounds import Figure, square_root
from oddsverify.arithmetic.ties import derived
from oddsverify.doubts import as_notes
from oddsverify.errors import OddsError, UnknownName, reworded, short_repr, unknown
from oddsverify.wagers.brackets import BracketDepth, PayoutBracket
from oddsverify.wagers.prize_names import PrizeName, check_one_meaning, figure_by_kind, ways_to_say
from oddsverify.wagers.prizes import Prize, figure_of_prize, weighed_prizes
from oddsverify.wagers.volatility import confidence_in, names_volatility_index, volatility_index
from oddsverify.wagers.wager import Ending, TruncatedTable, Wager, as_played
from oddsverify.wagers.weighed_endings import WeighedEndings

FIGURES = (
    "rtp",
    "house_edge",
    "hit_rate",
    "variance",
    "max_multiplier",
    "max_probability",
    "cost",
    "return_on_wagered",
)
OF_THE_TOP = ("max_multiplier", "max_probability")
_UNLISTED = ("standard_deviation", "element_of_risk", "hits", "volatility_index")

F = TypeVar("F", bound=Figure)


class NoSingleFigure(OddsError, AttributeError):
    """A figure was asked of a wager as a whole, but it depends on how the player plays."""


class BaseWager(Generic[F]):
    """A wager of ours. `F` is the type of its figures: `Fraction`, or `Figure` if they may be bounds.

    Every subclass gives `cost`, `settled`, `endings` and `proof`. One that leaves the player no choice gives
    `_own_figure`. One that leaves choices gives `sides`, `figure` and `figures` instead.
    """

    _warnings: tuple[str, ...] = ()
    _total_bet: Fraction | None = None  # A slot's total bet, in base stakes.
    _doubt_of_other_play: str | None = None  # See `doubt_of_other_play`.

    @property
    def remarks(self) -> tuple[str, ...]:
        """What a sheet says beside the figures."""
        return ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """The doubts about its game that were accepted, and the arguments that were not used."""
        return self._warnings

    def sides(self) -> Mapping[str, Wager]:
        """The wagers that are left once the player's choices are fixed. One with no choices is its own side, ""."""
        return {"": cast(Wager, self)}

    def decisions(self) -> Mapping[Any, Any]:
        """The moves that it has fixed, by state, for a sheet to list."""
        return {}

    def endings(self) -> Sequence[Ending] | None:
        """Every way for a round to end, or None if there is no finite table of them."""
        return None

    def figures(self) -> dict[str, F]:
        """The figures that exist, by name."""
        return {name: cast(F, self.figure(name)) for name in self._figure_names()}

    def figure(self, name: str) -> Figure:
        """The figure called `name`. Besides those listed, it knows "standard_deviation", "element_of_risk",
        "hits", "volatility_index" (at 95%, or as in "volatility_index.90%"),
        and "prizes.LABEL.probability", with ".rtp", ".share" and ".multiplier" likewise. In place of "prizes",
        the words "labels", "outcomes" and "multipliers" say which of those is meant.
        """
        if name == "cost":
            return cast(Wager, self).cost
        if name == "house_edge":
            return 1 - self.figure("rtp")
        if name in FIGURES or name in self._figure_names():
            return self._own_figure(name)
        if name == "standard_deviation":
            return square_root(self.figure("variance"))
        if name == "element_of_risk":
            return 1 - self.figure("return_on_wagered")
        if name == "hits":
            return self._hits()
        if names_volatility_index(name):
            return volatility_index(self.figure("variance"), confidence_in(name))
        if prize := PrizeName.read(name):
            return self._named_figure(prize)
        raise unknown("figure", name, [*self._figure_names(), *_UNLISTED])

    def _hits(self) -> Figure:
        """Count the outcomes of a cycle that pay anything back. Raises `UnknownName` if there is no cycle."""
        if "cycle" not in self._figure_names():
            problem = "this bet has no figure 'hits', as its rounds are not counted in a cycle of their own"
            raise UnknownName(f"{problem}: ask for its hit_rate, which is the chance of a hit")
        cycle = self.figure("cycle")
        return derived(self.figure("hit_rate"), lambda hit_rate: hit_rate * cycle)

    @property
    def rtp(self) -> F:
        """The return to player: 1 less the house edge."""
        return self._member("rtp")

    @property
    def house_edge(self) -> F:
        """The expected loss per unit of cost."""
        return self._member("house_edge")

    @property
    def return_on_wagered(self) -> F:
        """Expected gross over expected total wagered. It differs from `rtp` only where stakes are raised."""
        return self._member("return_on_wagered")

    @property
    def variance(self) -> F:
        """The variance of the net win per unit of cost."""
        return self._member("variance")

    @property
    def hit_rate(self) -> F:
        """The chance of getting anything back."""
        return self._member("hit_rate")

    @property
    def max_multiplier(self) -> F:
        """The largest multiplier that can happen."""
        return self._member("max_multiplier")

    @property
    def max_probability(self) -> F:
        """The chance of `max_multiplier`."""
        return self._member("max_probability")

    def _member(self, name: str) -> F:
        """The figure behind the property of this name."""
        sides = self.sides()
        if "" not in sides:
            choices = " or ".join(f"{side}.{name}" for side in sides)
            raise NoSingleFigure(f"{name} depends on how the player plays: ask for {choices}")
        return cast(F, self.figure(name))

    def _figure_names(self) -> Sequence[str]:
        """The names that `figures` lists."""
        return FIGURES

    def _own_figure(self, name: str) -> Figure:
        """Work out one of `FIGURES` or of `_figure_names`, other than "cost" and "house_edge".

        Raises an `OddsError` that says why, if this wager has no such figure.
        """
        raise NotImplementedError

    def _named_figure(self, name: PrizeName) -> Figure:
        """The figure of a prize. A name with several meanings is refused."""
        side = cast(Wager, self)
        if name.kind != "prizes":
            return figure_by_kind(side, self._table_of_prizes(name.key), name)
        prizes = prizes_of(side)
        try:
            value = self._figure_of_prize(name.key, name.figure)
        except UnknownName as error:
            if error.kind == "prize" and (ways := ways_to_say(side, prizes, name)):
                raise reworded(error, f"unknown prize {name.key!r}: write {ways}") from None
            raise
        check_one_meaning(side, prizes, name, value)
        return value

    def _figure_of_prize(self, prize: str, figure: str) -> Figure:
        """The figure of the prize that a sheet lists under this name."""
        return figure_of_prize(self._table_of_prizes(prize), prize, figure)

    def _table_of_prizes(self, wanted: str) -> Sequence[Prize]:
        prizes = prizes_of(cast(Wager, self))
        if not prizes and self.endings() is None:
            raise OddsError(f"there is no table of prizes to find {short_repr(wanted)} in. {' '.join(self.remarks)}")
        return prizes

    def _listed_prizes(self) -> Sequence[Prize] | None:
        """The prizes, lowest first, or None if they simply follow from the weights of the endings."""
        return None

    def _weighed_endings(self) -> WeighedEndings | None:
        """The endings as columns, or None if they must be gathered from `endings`."""
        return None

    def _truncated_table(self) -> TruncatedTable | None:
        """The lowest multipliers of a wager that has no finite table of them."""
        return None

    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket | None:
        """Tables below and above a wager that has no exact one, or None if there are none."""
        return None

    def _remarks_on_ties(self) -> tuple[str, ...]:
        """What a sheet says if other plays are as good as this one, and have other figures."""
        return ()

    def _in_total_bets(self) -> Wager:
        """The same wager with `_total_bet` as its base stake. Only a slot has one."""
        raise NotImplementedError

    def _in_detail(self) -> Wager | None:
        """The form of the wager that also lists its slow figures and prizes, or None if it leaves none out."""
        return None

    def _for_a_log(self, by_any_play: bool) -> Wager | None:
        """The form of the wager that a log is tested against, or None if that is the wager itself."""
        return None


_NO_OPTIONAL_PARTS = BaseWager[Figure]()


def _optional_parts(wager: Wager) -> BaseWager[Any]:
    return wager if isinstance(wager, BaseWager) else _NO_OPTIONAL_PARTS


def prizes_of(side: Wager) -> Sequence[Prize]:
    """The prizes of a wager that leaves no choice, lowest first. There are none if it has no table of them."""
    listed = _optional_parts(as_played(side))._listed_prizes()
    return weighed_prizes(side) if listed is None else listed


def weighed_endings_of(side: Wager) -> WeighedEndings | None:
    """The endings of a wager as columns, or None unless they are finitely many and all have weights."""
    return _optional_parts(side)._weighed_endings() or WeighedEndings.of(side.endings())


def truncated_table_of(wager: Wager, purpose: str) -> TruncatedTable:
    """The lowest multipliers of a wager with no finite table. Raises `OddsError`, naming the `purpose`, if unknown."""
    table = _optional_parts(as_played(wager))._truncated_table()
    if table is None:
        raise OddsError(f"{purpose} needs a finite table of outcomes, and {short_repr(wager)} has none")
    return table


def payout_bracket_of(wager: Wager, depth: BracketDepth) -> PayoutBracket:
    """Tables below and above a wager that has no exact one. Raises `OddsError` if there are none."""
    bracket = _optional_parts(as_played(wager))._payout_bracket(depth)
    if bracket is None:
        problem = f"many rounds need a table of outcomes or bounds on one, and {short_repr(wager)} has neither."
        raise OddsError(" ".join([problem, *wager.remarks]))
    return bracket


def total_bet_of(wager: Wager) -> Fraction | None:
    """A slot's total bet in base stakes, or None for any other wager."""
    return _optional_parts(as_played(wager))._total_bet


def in_total_bets(slot: Wager) -> Wager:
    """The same wager with its total bet as the base stake."""
    return _optional_parts(as_played(slot))._in_total_bets()


def in_detail(wager: Wager) -> Wager:
    """The form of a wager that lists all its figures and prizes, however slow. Most wagers are that form already."""
    form = _optional_parts(as_played(wager))._in_detail()
    return wager if form is None else form


def for_a_log(wager: Wager, by_any_play: bool) -> Wager:
    """The form of a wager that a log is tested against. For most wagers, that is the wager itself.

    With `by_any_play`, a wager that assumes a way of playing is held only to what is true of every way.
    """
    form = _optional_parts(as_played(wager))._for_a_log(by_any_play)
    return wager if form is None else form


def doubt_of_other_play(wager: Wager) -> str | None:
    """What to say of a log that fits some way of playing, but not the one that this wager assumes.

    It is None unless the wager assumes a way of playing that the user did not name.
    """
    return _optional_parts(as_played(wager))._doubt_of_other_play


def remarks_of(side: Wager) -> tuple[str, ...]:
    """All that a sheet says beside a side's figures."""
    return (*side.remarks, *_optional_parts(as_played(side))._remarks_on_ties())


def warnings_of(wager: Wager) -> tuple[str, ...]:
    """The accepted doubts and the unused arguments of the game that a wager came from."""
    return _optional_parts(wager).warnings


W = TypeVar("W")


def with_warnings(wager: W, warnings: Iterable[str]) -> W:
    """The wager, or a copy that keeps these `warnings` too. They are not announced again."""
    added = tuple(warnings)
    if not added or not isinstance(wager, BaseWager):
        return wager
    copied = copy.copy(wager)
    copied._warnings = as_notes([*wager._warnings, *added])
    return copied
