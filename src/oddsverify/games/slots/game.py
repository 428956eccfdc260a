"""A reel slot: its keys in, its figures out."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import in_full, percent
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.engines.executors import check_executor
from oddsverify.counting.spaces.draws import Draws
from oddsverify.doubts import Accept, Note, accepting, warnings_among
from oddsverify.errors import LimitError, OddsError, UnknownName, check_known, errors_about, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.game import figure_prefix
from oddsverify.games.slots import one_screen
from oddsverify.games.slots.awards import BASE, Award
from oddsverify.games.slots.engines.spins import mix_distributions
from oddsverify.games.slots.features import Features
from oddsverify.games.slots.keys import GAME_KEYS, Keys, copied, mapping
from oddsverify.games.slots.mechanics.meter import read_meter
from oddsverify.games.slots.mechanics.triggers import read_award
from oddsverify.games.slots.modes import MODE_KEYS, Mode, read_total_bet
from oddsverify.games.slots.review.whole_slot import SlotReview
from oddsverify.games.slots.rounds.meter import with_meter
from oddsverify.games.slots.rounds.round import PAID_SPIN, SlotRound, own_wins
from oddsverify.games.slots.rounds.wager import SlotBet
from oddsverify.games.slots.screens import Window
from oddsverify.games.slots.sheet import tables
from oddsverify.games.slots.sheet.figures import FigureTable
from oddsverify.games.slots.work import LIMIT, Work, locked, why_out_of_reach
from oddsverify.games.wagering import GameAsWager
from oddsverify.wagers.base import FIGURES, with_warnings
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.long_run import LongRunWager
from oddsverify.wagers.wager import Wager

# What a user may try to assign to. A slot is read once, so that would change no figure.
_READ_ONCE = (*MODE_KEYS, *GAME_KEYS, "hold", "limit", "executor", "accept", "total_bet")


def _read_buy(given: Any, features: Features) -> tuple[Fraction, Award]:
    """Read one of the `buys`, and give its price in total bets and the plays that it awards."""
    keys = mapping(given, "it", '{"cost": 100, "plays": {"free": 10}}')
    check_known("key", keys, ("cost", "plays"))
    award = read_award(keys.get("plays"), "its plays")
    for feature in award.features():
        features.check_name(feature)
    if "cost" not in keys or not award.features():
        raise OddsError('it needs a cost in total bets and some plays, like {"cost": 100, "plays": {"free": 10}}')
    return positive(keys["cost"], "its cost"), award


def _as_a_bet_names_it(figure: str) -> str:
    """Give a bet's name for a figure that the slot's own table lacks.

    The table lacks `max_win` only if a round has no top prize. The bet's error then says why.
    """
    return "max_multiplier" if figure == "max_win" else figure


def _is_above_one(figure: Figure) -> bool:
    """Say whether a figure is proven to be above 1, so that even the low end of its bounds is."""
    low, _ = ends(figure)
    return low > 1


def _findings_about_omissions(omissions: Mapping[str, LimitError]) -> list[str]:
    """Give the sentences that say what a sheet leaves out as too much work, one sentence for each cause."""
    by_cause: dict[str, list[str]] = {}
    for what, error in omissions.items():
        by_cause.setdefault(why_out_of_reach(error), []).append(what)
    return [f"out of reach, and left out: {', '.join(omitted)}; {why}" for why, omitted in by_cause.items()]


class Slot(GameAsWager):
    """A slot, from its strips and its pay table. A spin costs the total bet, and prizes are in credits.

    - `reels`: a strip for each reel. A stop is a symbol, or a symbol and its weight.
    - `pays`: symbol to {length: credits}, or for lines a function of one line's symbols. A line's prize may be a `Win`.
    - `rows`: the screen's height; or a list with each reel's; or a mapping from height to weight.
    - `lines`: each payline's row on each reel, from 0 at the top.
    - `ways`: pay by ways, in place of lines.
    - `cost`: the total bet in credits; by default one for each line.
    - `wilds`: symbols that stand for others, or symbol to multiplier.
    - `wild_multipliers`: how those of several wilds combine: "once", "add" or "multiply".
    - `expanding`: wilds that fill their reel's window.
    - `both_ways`: lines pay from the right too.
    - `scatters`: symbol to {count on the screen: total bets}.
    - `triggers`: symbol to {count on the screen: {feature: plays}}, or to a weighted list of such awards.
    - `multiplier`: it applies to all that a mode's spins pay.
    - `features`: name to the keys in which its spins differ, to a function from a state to those, or to a bet.
    - `buys`: name to {"cost": total bets, "plays": {feature: plays}}, whose plays may be a weighted list too.
    - `max_win`: the most that a round pays, in total bets.
    - `limit`: it bounds the work on any one figure.
    - `executor`: it shares out the longest counts.
    - `stop_row`: the row in which the drawn stop shows; the top one, 0, by default.
    - `independent`: every cell is drawn by itself, by its reel's weights.
    - `one_of`: a list of keys, each with a weight. One is drawn for every spin.
    - `mystery`: symbol to {symbol: weight}. All its cells turn into the same one.
    - `becomes`: the same, but each cell draws by itself.
    - `multiplier_symbols`: symbol to number. The sum of those that show multiplies the spin.
    - `watch`: what the effect sees of each reel: some symbols, or a function of the window.
    - `effect`: a function of those sights, which may give cells, a prize, a multiplier and plays.
    - `special`: in a feature only, a book game's expanding symbol, as {symbol: weight}.
    - `sticky`: in a feature only, symbols that stay until the series ends.
    - `max_plays`: in a feature only, the most spins in a series.
    - `hold`: as a feature's one key, a hold and win: its coin, respins, lands, values, full, multipliers and combine.
    - `anywhere`: a symbol pays for its count on the screen, in place of lines.
    - `clusters`: a symbol pays for each group that touches side to side, in place of lines.
    - `tumbles`: the cells of a win go, and the rest fall. It is True, or has multipliers, step, scatters and carry.
    - `top_reel`: {"strip": symbols, "over": reels}. It lies across those reels, and gives each one more cell.
    - `accumulate`: in a feature only, the multiplier symbols of winning spins add up through the series.
    - `meter`: {"symbol", "every", "plays", "overflow"}. It counts a symbol from one paid spin to the next.
    - `accept`: the names of the doubts that are no slips in this slot.

    Raises `OddsError` for rules that do not fit together, such as a line off the screen, an unknown feature, or free
    spins that never end on average. A figure that is out of reach raises `LimitError` when it is asked for.
    Raises `DoubtError` on evidence of a slip, such as a misspelt symbol or a feature that is never played.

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
        pays: Mapping[Any, Mapping[Any, Any]] | Callable[[tuple[Any, ...]], Any],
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
        triggers: Mapping[Any, Mapping[Any, Mapping[Any, int] | Sequence[Mapping[str, Any]]]] | None = None,
        multiplier: Number = 1,
        features: Mapping[str, Any] | None = None,
        buys: Mapping[str, Mapping[str, Any]] | None = None,
        max_win: Number | None = None,
        limit: int = LIMIT,
        executor: Executor | None = None,
        stop_row: int | None = None,
        independent: bool = False,
        one_of: Iterable[Mapping[str, Any]] | None = None,
        mystery: Mapping[Any, Mapping[Any, int]] | None = None,
        becomes: Mapping[Any, Mapping[Any, int]] | None = None,
        multiplier_symbols: Mapping[Any, Number] | None = None,
        watch: Iterable[Any] | Callable[[tuple[Any, ...]], Hashable] | None = None,
        effect: Callable[[tuple[Any, ...]], Any] | None = None,
        special: Mapping[Any, int] | None = None,
        sticky: Iterable[Any] | None = None,
        max_plays: int | None = None,
        hold: Mapping[str, Any] | None = None,
        anywhere: bool = False,
        clusters: bool = False,
        tumbles: bool | Mapping[str, Any] = False,
        top_reel: Mapping[str, Any] | None = None,
        accumulate: bool | None = None,
        meter: Mapping[str, Any] | None = None,
        accept: Accept | None = None,
    ) -> None:
        passed = locals()  # The keys are handed on by name.
        signature_defaults = Slot.__init__.__kwdefaults__ or {}
        given = [key for key, default in signature_defaults.items() if passed[key] is not default]
        self._given = {key: copied(passed[key]) for key in ("reels", "pays", *given)}
        arguments = signature_defaults | self._given
        defaults = {key: value for key, value in signature_defaults.items() if key in MODE_KEYS}
        keys = Keys(defaults).changed({key: arguments[key] for key in (*MODE_KEYS, "hold")}, origin="")
        check_executor(executor)
        self._work = Work(whole(limit, "limit", 1), executor)
        total_bet = read_total_bet(keys, cost)
        self._meter = None if meter is None else read_meter(arguments["meter"])
        if self._meter:
            keys = with_meter(keys, self._meter, total_bet, self._work)
        self._features = Features(keys, arguments["features"], total_bet, self._work)
        self._max_win = None if max_win is None else positive(max_win, "max_win")
        self._bets = {self._main: self._bet(price=Fraction(1), award=PAID_SPIN)}
        buys = arguments["buys"]
        for name, buy in mapping(buys, "buys", '{"bonus": {"cost": 100, "plays": {"free": 10}}}').items():
            if f"buys.{name}" in self._bets:
                raise OddsError(f"two buys are both named {str(name)!r}: rename one")
            with errors_about(f"the buy {name!r}"):
                self._bets[f"buys.{name}"] = self._bet(*_read_buy(buy, self._features))
        self._figures = FigureTable(self._bets)
        with accepting(arguments["accept"]):
            awards = {"buys": buys, "meter": arguments["meter"]}
            self._review = SlotReview(self._features, self._bets, awards=awards)
            self._note(*self._review.notes())
        # A feature's state may be read only when a figure needs it, and must then be reviewed too.
        self._features.check_state = self._review.check_state

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _READ_ONCE:
            raise OddsError(f"a slot's {name} cannot be changed once it is made: make a new Slot with `replace`")
        super().__setattr__(name, value)

    def to_keys(self) -> dict[str, Any]:
        """A copy of the keys that made this slot. A slot file's tables stand in place of their paths, in credits."""
        return {key: copied(value) for key, value in self._given.items()}

    def replace(self, **changes: Any) -> Slot:
        """A variant, in which each key given as `changes` stands in place of the whole of this slot's.

        >>> Slot([["A", "B"]] * 3, {"A": {3: 6}}, rows=1).replace(pays={"A": {3: 7}}).rtp
        Fraction(7, 8)
        """
        check_known("key", changes, ("reels", "pays", *(Slot.__init__.__kwdefaults__ or {})))
        variant = Slot(**self._given | changes)
        if self.name != Slot.name:
            variant.name = f"{self.name.removesuffix(' variant')} variant"
        return variant

    def _bet(self, price: Fraction, award: Award) -> SlotBet:
        """Make the bet that starts a round with an `award`, for a `price` in total bets."""
        total_bet = self._features.total_bet
        cap = None if self._max_win is None else self._max_win * total_bet
        return SlotBet(SlotRound(self._features, award), price * total_bet, cap)

    @property
    def warnings(self) -> tuple[Note, ...]:
        """The doubts that were accepted, and the keys that were not used. Reports show them first."""
        return warnings_among([*super().warnings, *self._review.later])

    @property
    def bets(self) -> Mapping[str, Wager]:
        """The paid `spin` with all the features that it leads to, and `buys.NAME` for each buy."""
        return FrozenDict({name: with_warnings(self._wager(name), self.warnings) for name in self._bets})

    def _wager(self, name: str) -> Wager:
        """Give a bet as users have it. A meter ties paid rounds together, but leaves a buy's rounds independent."""
        bet = self._bets[name]
        if self._meter and name == self._main:
            return LongRunWager(bet, why="the slot's meter lasts from round to round")
        return bet

    @property
    def hit_rate(self) -> Figure:
        """The chance that a round pays anything."""
        return self.figure("hit_rate")

    @property
    def variance(self) -> Figure:
        """The variance of a round's win, in total bets."""
        return self.figure("variance")

    @locked
    def _mode(self, mode: str | tuple[str, Hashable]) -> Mode:
        """Give a mode by its name, or by its name and a state. Raises `OddsError` unless it has reels."""
        features = self._features
        # A feature that is a function of a state has no modes until a state is read, so it may yet have reels.
        with_reels = [name for name in features.names if name in features.functions or features.modes(name)]
        name = mode[0] if isinstance(mode, tuple) and len(mode) == 2 else mode
        rules = features[mode] if name in with_reels else None
        if not isinstance(rules, Mode):
            raise unknown("mode with reels", mode, with_reels)
        return rules

    def screen(
        self, stops: Sequence[int], mode: str | tuple[str, Hashable] = BASE, heights: Sequence[int] | None = None
    ) -> tuple[Window, ...]:
        """The windows at these `stops`, before anything is replaced or expands. Where they vary, give their `heights`.

        A `mode` is a name, or a name and a state. The stop of a top reel comes last, and its cells show in row 0.
        """
        return one_screen.screen_at(self._mode(mode), stops, heights)

    def win(self, screen: Sequence[Sequence[Any]], mode: str | tuple[str, Hashable] = BASE) -> Fraction:
        """What a `screen` pays in a `mode`, in credits, without the features that it triggers.

        One that is written out stands as the player sees it, after mystery, becomes and sticky.
        """
        return one_screen.win_of(self._mode(mode), screen)

    def drops(
        self, stops: Sequence[int], mode: str | tuple[str, Hashable] = BASE, heights: Sequence[int] | None = None
    ) -> list[tuple[tuple[Window, ...], Fraction]]:
        """One spin in plain Python: each drop's screen, and the credits that it wins with all its multipliers.

        Here `stops`, `mode` and `heights` are as in `Slot.screen`. With carry, it is the first spin of a series.
        """
        return list(one_screen.drops_at(self._mode(mode), stops, heights))

    def screens(self, mode: str | tuple[str, Hashable] = BASE) -> Draws:
        """All the screens of a `mode` as the player sees them, with their weights."""
        return one_screen.all_screens(self._mode(mode))

    @locked
    def spin(
        self, mode: str | tuple[str, Hashable] = BASE, *, executor: Executor | None = None, limit: int | None = None
    ) -> Bet:
        """The bet of one spin's own win in a `mode`. Here `executor` and `limit` stand in for those of the slot."""
        check_executor(executor)
        rules = self._mode(mode)
        if limit is not None:
            limit = whole(limit, "limit", 1)
        if rules.changing:
            raise OddsError(f"with {rules.remembers}, a spin depends on those before it: make a buy of the series")
        memories = rules.first_memories()  # There are several if a series starts by drawing a special symbol.
        outcomes = mix_distributions(
            (rules.spin(memory).outcomes(limit, executor), memories.probability(memory)) for memory in memories
        )
        return with_warnings(Bet.from_multipliers(own_wins(outcomes), self.cost), self.warnings)

    @locked
    def _facts(self) -> Mapping[Any, Any]:
        """Give all the figures within reach that belong to no one bet, which `figures()` lists beside the bets' own."""
        return self._figures.every().figures

    def _unknown_figure(self, name: object) -> OddsError:
        """Make the error for a name that no figure has. It suggests those that take little work to find."""
        # The nearest spelling to `base.rtp` is `spin.rtp`, which is the whole game's return, so these come first.
        for mode in self._features.names:
            if name in (f"{mode}.rtp", f"{mode}_rtp", f"modes.{mode}.rtp"):
                return unknown("figure", name, [f"modes.{mode}.contribution"])
        known = [*FIGURES, "standard_deviation", "win_at_least.100"]
        known += [f"{bet}.rtp" for bet in self._bets]
        known += self._figures.names()
        return unknown("figure", name, [other for other in known if other != name])

    @locked
    def figure(self, name: str) -> Figure:
        """The figure called `name`, by its cheapest route."""
        if not isinstance(name, str):
            raise self._unknown_figure(name)
        value = self._figures.find(name)
        if value is not None:
            return value
        # The hits are the cycle's winning screens, so the figure exists only where a round is a single screen.
        is_one_screen = len(self._features.names) == 1 and not self._features.paid_spin.tumbles
        if name == "hits" and is_one_screen:
            cycle = self._figures.find("cycle")
            if cycle is not None:
                return self.figure("hit_rate") * cycle
        # One buy's name may start with another's, so the longest is the one that is meant.
        if bets := [bet for bet in self._bets if name.startswith(f"{bet}.")]:
            bet = max(bets, key=len)
            return self._bets[bet].figure(_as_a_bet_names_it(name.removeprefix(f"{bet}.")))
        try:
            return self._wager(self._main).figure(_as_a_bet_names_it(name))
        except UnknownName as error:
            if error.kind != "figure":
                raise
        raise self._unknown_figure(name)

    def _returns_above_100(self) -> Iterator[str]:
        """Yield a sentence for each bet that returns more than it costs. A return out of reach is passed over."""
        for name, bet in self._bets.items():
            with suppress(LimitError):
                # The return before the cap is far less work, and the cap only lowers it.
                if _is_above_one(bet.uncapped_rtp()) and _is_above_one(bet.figure("rtp")):
                    whose = "the return" if name == self._main else f"the return of {name}"
                    yield f"{whose} is {percent(bet.figure('rtp'))}, above 100%"

    @locked
    def _oddities(self) -> list[str]:
        """Give the notes that take work to find: blanks, returns above 100%, and accepted doubts in later states."""
        return [*self._review.blanks(), *self._returns_above_100(), *self._review.later]

    def _words(self) -> Iterator[str]:
        """Yield the rules of the whole game as sentences, for the sheet."""
        yield f"A spin costs {in_full(self.cost)} credits, which is the total bet."
        if self._meter:
            yield from self._meter.words()
        if self._max_win is not None:
            yield f"A round pays at most {in_full(self._max_win)} total bets."
        for name, bet in self._bets.items():
            if name != self._main:
                yield f"For {in_full(bet.cost / self.cost)} total bets, {name} gives {bet.round}."

    def _omitted_figures(self) -> dict[str, LimitError]:
        """Give the error of each figure, or group of figures, that is out of reach."""
        omissions: dict[str, LimitError] = {}
        for name, bet in self._bets.items():
            omissions |= {figure_prefix(self, name) + figure: error for figure, error in bet.omissions().items()}
        return omissions | self._figures.every().omissions

    @locked
    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        """Give the tables of the PAR sheet, and sentences on what it leaves out and on a cap that no round reaches."""
        figures = self.figures()
        exhibits, omitted_tables = tables.exhibits(self._figures, figures, self._words())
        findings = _findings_about_omissions(self._omitted_figures() | omitted_tables)
        chances_of_cap = [ends(value) for name, value in figures.items() if name.endswith("max_win_probability")]
        if chances_of_cap and all(high == 0 for _, high in chances_of_cap):
            findings.append("no round reaches max_win, so it changes nothing: see that it is in total bets")
        return exhibits, findings

    def __repr__(self) -> str:
        rules = self._features.paid_spin.rules[0]
        return f"<Slot {self.name!r}: {len(rules.layout.heights)} reels, {rules.paying}>"
