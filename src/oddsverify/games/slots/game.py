"""A reel slot, from its strips and its pay table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import percent
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.engines.executors import check_executor
from oddsverify.counting.outcomes import label
from oddsverify.counting.spaces.draws import Draws
from oddsverify.errors import LimitError, OddsError, UnknownName, about, short_repr, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.game import Game, figure_prefix
from oddsverify.games.slots import par
from oddsverify.games.slots.facts import PAID_SPIN, Facts
from oddsverify.games.slots.findings import findings_of
from oddsverify.games.slots.keys import feature_keys, mapping, read_plays, read_rules
from oddsverify.games.slots.modes import Modes
from oddsverify.games.slots.rounds import SlotBet
from oddsverify.games.slots.rules import BASE, Plays, Rules, Window
from oddsverify.games.slots.spins import LIMIT, Bonus, Spin, why_out_of_reach
from oddsverify.games.wagering import SoleWager
from oddsverify.wagers.base import FIGURES
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.wager import Wager


def _feature(given: Any, base: Mapping[str, Any], cost: Fraction) -> Rules | Bonus:
    if isinstance(given, Mapping):
        return read_rules(feature_keys(base, given), cost)
    if isinstance(given, Game) and not isinstance(given, Wager) and len(given.bets) == 1:
        (given,) = given.bets.values()
    if isinstance(given, Game) or not isinstance(given, Wager):
        raise OddsError(f"it must be the keys in which its spins differ, or a Bet, not {short_repr(given)}")
    return Bonus(given, cost)


def _buy(given: Any, modes: Iterable[str]) -> tuple[Fraction, Plays]:
    keys = mapping(given, "it", '{"cost": 100, "plays": {"free": 10}}')
    for key in keys.keys() - {"cost", "plays"}:
        raise unknown("key", key, ("cost", "plays"))
    plays = read_plays(keys.get("plays"), "its plays")
    for name in plays.keys() - set(modes):
        raise unknown("feature", name, modes)
    if "cost" not in keys or not any(plays.values()):
        raise OddsError('it needs a cost in total bets and some plays, like {"cost": 100, "plays": {"free": 10}}')
    return positive(keys["cost"], "its cost"), tuple(sorted((name, count) for name, count in plays.items() if count))


def _check_names(modes: Mapping[str, Rules], features: Iterable[str]) -> None:
    symbols: dict[str, Any] = {}
    for rules in modes.values():
        for name in (name for awards in rules.triggers.values() for plays in awards.values() for name in plays):
            if name not in features:
                raise about("triggers", unknown("feature", name, [name for name in features if name != BASE]))
        shown = (symbol for strip in rules.reels for symbol, _ in strip)
        for symbol in (*shown, *rules.table, *rules.wilds, *rules.counted):
            if symbols.setdefault(label(symbol), symbol) != symbol:
                raise OddsError(
                    f"the symbols {symbols[label(symbol)]!r} and {symbol!r} print alike: write both one way"
                )


class Slot(SoleWager):
    """A slot with a strip for each of its `reels`, and a table or a function that says what a run `pays`, in credits.

    A screen is so many `rows` high, and pays on `lines` or by `ways`, from the left or `both_ways`. A spin has a
    `cost` in credits, the total bet. `wilds` may multiply, as `wild_multipliers` says, and be `expanding`.
    `scatters` pay total bets, and `triggers` award plays of `features`; `buys` sell those. A mode's `multiplier`
    applies to all that its spins pay, and `max_win` caps a round, in total bets.
    `limit` bounds the work on any one figure, and an `executor` shares out the sweep.

    Raises `OddsError` for rules that do not fit together, such as a line off the screen, an unknown feature, or free
    spins that never end on average. A figure that is out of reach raises `LimitError` when it is asked for.

    >>> slot = Slot([["A", "B", "B"]] * 3, {"A": {3: 10}, "B": {3: 2}}, rows=1)
    >>> slot.rtp, slot.hit_rate
    (Fraction(26, 27), Fraction(1, 3))
    """

    name = "slot"
    assumptions = (
        "The strips, the prizes and the rules are those of the real game.",
        "Each reel stops independently of the others and of earlier spins, with the chances that its weights give.",
        "The base stake is one credit, and a round is a paid spin with all the features that it leads to.",
    )
    _main = "spin"

    def __init__(
        self,
        reels: Iterable[Iterable[Any]],
        pays: Mapping[Any, Mapping[Any, Number]] | Callable[[tuple[Any, ...]], Number],
        *,
        rows: int | Iterable[int] | Mapping[int, int] = 3,
        lines: Iterable[Iterable[int]] | None = None,
        ways: bool = False,
        cost: Number | None = None,
        wilds: Iterable[Any] | Mapping[Any, Number] = (),
        wild_multipliers: str | None = None,
        expanding: Iterable[Any] = (),
        both_ways: bool = False,
        scatters: Mapping[Any, Mapping[Any, Number]] | None = None,
        triggers: Mapping[Any, Mapping[Any, Mapping[str, int]]] | None = None,
        multiplier: Number = 1,
        features: Mapping[str, Any] | None = None,
        buys: Mapping[str, Mapping[str, Any]] | None = None,
        max_win: Number | None = None,
        limit: int = LIMIT,
        executor: Executor | None = None,
    ) -> None:
        check_executor(executor)
        given: dict[str, Any] = {"reels": reels, "pays": pays, "rows": rows, "lines": lines, "ways": ways}
        given |= {"both_ways": both_ways, "wilds": wilds, "wild_multipliers": wild_multipliers}
        given |= {"expanding": expanding, "scatters": scatters, "triggers": triggers, "multiplier": multiplier}
        keys = {key: _kept(value) for key, value in given.items()}
        base = read_rules(keys, None if cost is None else positive(cost, "the cost"))
        read: dict[str, Rules | Bonus] = {BASE: base}
        for name, feature in mapping(features, "features", '{"free": {"multiplier": 2}}').items():
            if not isinstance(name, str) or name == BASE:
                raise OddsError(f"a feature's name is text other than {BASE!r}, not {short_repr(name)}")
            try:
                read[name] = _feature(feature, keys, base.cost)
            except OddsError as error:
                raise about(f"the feature {name!r}", error) from None
        self._rules = {name: rules for name, rules in read.items() if isinstance(rules, Rules)}
        _check_names(self._rules, list(read))
        most = whole(limit, "limit", 1)
        modes = {name: Spin(one, most, executor) if isinstance(one, Rules) else one for name, one in read.items()}
        self._modes = Modes(modes, most)
        self._max_win = None if max_win is None else positive(max_win, "max_win")
        self._bought: list[str] = []
        self._bets = {self._main: self._round(Fraction(1), PAID_SPIN)}
        for name, buy in mapping(buys, "buys", '{"bonus": {"cost": 100, "plays": {"free": 10}}}').items():
            try:
                self._bets[f"buys.{name}"] = self._round(*_buy(buy, list(read)))
            except OddsError as error:
                raise about(f"the buy {name!r}", error) from None
        self._figures = Facts(self._modes, self._bets[self._main], self._max_win)

    def _round(self, total_bets: Fraction, first: Plays) -> SlotBet:
        self._modes.check_ends(dict(first))
        self._bought += dict(first)
        total_bet = self._rules[BASE].cost
        cap = None if self._max_win is None else self._max_win * total_bet
        return SlotBet(self._modes, first, total_bets * total_bet, total_bet, cap, credit=Fraction(1))

    @property
    def bets(self) -> Mapping[str, Wager]:
        """The paid `spin`, and `buys.NAME` for each buy."""
        return FrozenDict(self._bets)

    @property
    def hit_rate(self) -> Figure:
        """The chance that a round pays anything."""
        return self.figure("hit_rate")

    @property
    def variance(self) -> Figure:
        """The variance of a round's win, in total bets."""
        return self.figure("variance")

    def _mode(self, mode: str) -> Spin:
        if mode not in self._rules:
            raise unknown("mode with reels", mode, self._rules)
        return self._figures.spins[mode]

    def screen(
        self, stops: Sequence[int], mode: str = BASE, heights: Sequence[int] | None = None
    ) -> tuple[Window, ...]:
        """The windows at these `stops` in a `mode`, before any wild expands. Where they vary, give their `heights`."""
        rules = self._mode(mode).rules
        if heights is None:
            if any(len(of_reel) > 1 for of_reel in rules.heights):
                raise OddsError("the reels vary in height: give heights, one for each reel")
            heights = [min(of_reel) for of_reel in rules.heights]
        if not len(stops) == len(heights) == len(rules.reels):
            raise OddsError(f"a screen has a stop and a height for each of the {len(rules.reels)} reels")
        for reel, (stop, height) in enumerate(zip(stops, heights, strict=True)):
            if whole(stop, "a stop") >= len(rules.reels[reel]) or height not in rules.heights[reel]:
                raise OddsError(f"reel {reel + 1} has no stop {stop} of height {height}: stops count from 0")
        return tuple(rules.window(reel, int(stop), int(heights[reel])) for reel, stop in enumerate(stops))

    def win(self, screen: Sequence[Sequence[Any]], mode: str = BASE) -> Fraction:
        """What a `screen` pays in a `mode`, in credits, without the features that it triggers."""
        rules, windows = self._mode(mode).rules, [tuple(window) for window in screen]
        sizes = list(map(len, windows))
        if len(sizes) != len(rules.reels) or any(size not in of for size, of in zip(sizes, rules.heights, strict=True)):
            raise OddsError(f"{short_repr(screen)} is no screen of this slot: give each reel's window, from the top")
        return rules.outcome(windows)[0]

    def screens(self, mode: str = BASE) -> Draws:
        """All the screens of a `mode`, with their weights."""
        return self._mode(mode).screens()

    def spin(self, mode: str = BASE, *, executor: Executor | None = None, limit: int | None = None) -> Bet:
        """The bet of one spin's own win in a `mode`. `executor` and `limit` stand in for the slot's."""
        check_executor(executor)
        outcomes = self._mode(mode).outcomes(None if limit is None else whole(limit, "limit", 1), executor)
        return Bet.from_multipliers(outcomes.map(lambda outcome: outcome[0]), self.cost)

    def _facts(self) -> Mapping[Any, Any]:
        return self._figures.every()[0]

    def figure(self, name: str) -> Figure:
        """The figure called `name`, by its cheapest route."""
        text = name if isinstance(name, str) else ""
        for bet in sorted(self._bets, key=len, reverse=True):
            if text.startswith(f"{bet}."):
                return self._bets[bet].figure(text.removeprefix(f"{bet}."))
        known = [*FIGURES, "standard_deviation", *(f"{bet}.rtp" for bet in self._bets)]
        for family in self._figures.families():
            known += (start for start in family.starts if start[-1] not in "._")
            if text.startswith(family.starts):
                if text in (figures := self._figures.of(family)):
                    return figures[text]
                known += figures
        try:
            return self._bets[self._main].figure("max_multiplier" if text == "max_win" else name)
        except UnknownName as error:
            raise (
                unknown("figure", name, [one for one in known if one != name]) if error.kind == "figure" else error
            ) from None

    def _oddities(self) -> Iterator[str]:
        yield from findings_of(self._rules)
        reached = self._modes.reached_from(dict.fromkeys(self._bought))
        yield from (f"the feature {name!r} is never played" for name in self._modes.by_name if name not in reached)
        for name, bet in self._bets.items():
            with suppress(LimitError):
                if bet.uncapped_rtp() > 1 and ends(rtp := bet.figure("rtp"))[0] > 1:
                    yield f"the return{'' if name == self._main else f' of {name}'} is {percent(rtp)}, above 100%"

    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        tables, omissions = par.exhibits(self._figures, self.figures())
        of_bets = {
            figure_prefix(self, name) + figure: error
            for name, bet in self._bets.items()
            for figure, error in bet.omissions().items()
        }
        by_cause: dict[str, list[str]] = {}
        for what, error in (of_bets | self._figures.every()[1] | omissions).items():
            by_cause.setdefault(why_out_of_reach(error), []).append(what)
        return tables, [f"out of reach, and left out: {', '.join(whats)}; {why}" for why, whats in by_cause.items()]

    def __repr__(self) -> str:
        rules = self._rules[BASE]
        return (
            f"<Slot {self.name!r}: {len(rules.reels)} reels, {f'{len(rules.lines)} lines' if rules.lines else 'ways'}>"
        )


def _kept(value: Any) -> Any:
    """Features read the base's keys again, so an iterator among them, or within one, is listed first."""
    if isinstance(value, (Iterator, list, tuple)):
        return [list(item) if isinstance(item, Iterator) else item for item in value]
    return value
