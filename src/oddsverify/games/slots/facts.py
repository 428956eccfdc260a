"""A slot's figures that are not those of a bet, in families that are each worked out only when one is asked for."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError
from oddsverify.games.slots.modes import Modes
from oddsverify.games.slots.rounds import SlotBet
from oddsverify.games.slots.rules import BASE
from oddsverify.games.slots.spins import Remembered, Spin

PAID_SPIN = ((BASE, 1),)
Figures = dict[str, Figure]


class Entry(NamedTuple):
    """A row of a pay table, with the start of its figures' names. Its `prize` is in credits, before any multiplier."""

    name: str
    symbol: str
    length: str
    prize: Fraction
    is_scatter: bool
    probability: Fraction
    credits: Fraction  # What it adds to one play.


class Family(NamedTuple):
    """Figures whose names have one of these `starts`."""

    starts: tuple[str, ...]
    what: str
    work: Callable[[], Figures]


class Facts(Remembered):
    def __init__(self, modes: Modes, spin: SlotBet, max_win: Fraction | None) -> None:
        super().__init__()
        self.modes, self.cost, self._spin, self._max_win = modes, spin.total_bet, spin, max_win
        self.spins = {name: mode for name, mode in modes.by_name.items() if isinstance(mode, Spin)}

    def _plays(self, mode: str) -> Figures:
        triggered = self.spins[BASE].triggered
        figures: Figures = {"plays": self.modes.plays(PAID_SPIN, mode)}
        if mode in self.spins:
            figures["cycle"] = Fraction(self.spins[mode].parts.cycle)
        if mode != BASE:
            figures["trigger_probability"] = triggered.probability(lambda plays: mode in dict(plays))
            if figures["trigger_probability"]:
                awards = triggered.given(lambda plays: mode in dict(plays))
                figures["length"] = awards.map(partial(self.modes.plays, mode=mode)).mean
        return {f"modes.{mode}.{name}": value for name, value in figures.items()}

    def _contribution(self, mode: str) -> Figures:
        average = self.modes.by_name[mode].mean() / self.cost
        return {
            f"modes.{mode}.average_win": average,
            f"modes.{mode}.contribution": average * self.modes.plays(PAID_SPIN, mode),
        }

    def _entries(self, mode: str) -> Iterator[Entry]:
        rules, parts = self.spins[mode].rules, self.spins[mode].parts
        for (symbol, length), (probability, credits) in parts.runs_paid().items():
            prize = Fraction(length) if symbol is None else rules.table[symbol][int(length)]
            named, sized = "line" if symbol is None else label(symbol), in_full(length)
            name, shown = f"modes.{mode}.pays.{named}.{sized}", "" if symbol is None else sized
            yield Entry(name, named, shown, prize, False, probability, credits * rules.multiplier)
        for (symbol, count), (probability, credits) in parts.scatters_paid().items():
            name = f"modes.{mode}.{'scatters' if symbol in rules.table else 'pays'}.{label(symbol)}.{count}"
            prize = rules.scatters[symbol][count] * self.cost
            yield Entry(name, label(symbol), str(count), prize, True, probability, credits * rules.multiplier)

    def entries(self, mode: str) -> list[Entry]:
        return self.remembered(("entries", mode), lambda: list(self._entries(mode)))

    def runs_name(self, mode: str) -> str:
        return "lines" if self.spins[mode].rules.lines else "ways"

    def _prizes(self, mode: str) -> Figures:
        worth, cycle = self.modes.plays(PAID_SPIN, mode) / self.cost, self.spins[mode].parts.cycle
        figures: Figures = {}
        for kind, is_scatter in ((self.runs_name(mode), False), ("scatters", True)):
            paid = sum(entry.credits for entry in self.entries(mode) if entry.is_scatter == is_scatter)
            figures[f"modes.{mode}.{kind}.contribution"] = worth * paid
        for entry in self.entries(mode):
            figures[f"{entry.name}.hits"] = entry.probability * cycle
            figures[f"{entry.name}.probability"] = entry.probability
            figures[f"{entry.name}.contribution"] = worth * entry.credits
        return figures

    def rarest(self) -> Entry | None:
        """Of the prizes that the paid spin can win."""
        possible = (entry for entry in self.entries(BASE) if entry.probability and entry.prize)
        return min(possible, key=lambda entry: (entry.probability, -entry.prize), default=None)

    def _rarest(self) -> Figures:
        return {"rarest_probability": entry.probability} if (entry := self.rarest()) else {}

    def _top(self) -> Figures:
        return {} if self._spin.is_endless else {"max_win": self._spin.figure("max_multiplier") / self.cost}

    def _cap(self) -> Figures:
        low, high = ends(self._spin.uncapped_rtp() - self._spin.figure("rtp"))
        is_reached = self._top()["max_win"] == self._max_win
        return {
            "max_win_cost": low if low == high else Bounds(max(low, Fraction(0)), high),
            "max_win_probability": self._spin.figure("max_probability") if is_reached else Fraction(0),
        }

    def families(self) -> Iterator[Family]:
        yield Family(("cycle",), "the cycle", lambda: {"cycle": Fraction(self.spins[BASE].parts.cycle)})
        yield Family(("uncapped_rtp",), "the return", lambda: {"uncapped_rtp": self._spin.uncapped_rtp()})
        if self._max_win is not None:
            yield Family(("max_win_",), "what max_win costs", self._cap)
        yield Family(("max_win",), "max_win", self._top)
        yield Family(("rarest_",), "the rarest prize", self._rarest)
        for mode in self.modes.by_name:
            kinds: list[tuple[tuple[str, ...], Callable[[str], Figures]]] = [
                (("plays", "cycle", "trigger_probability", "length"), self._plays),
                (("average_win", "contribution"), self._contribution),
            ]
            if mode in self.spins:
                kinds.append((("pays.", "lines.", "ways.", "scatters."), self._prizes))
            for starts, work in kinds:
                yield Family(
                    tuple(f"modes.{mode}.{start}" for start in starts), f"the return of {mode}", partial(work, mode)
                )

    def of(self, family: Family) -> Mapping[str, Figure]:
        return self.remembered(family.starts, family.work)

    def every(self) -> tuple[Figures, dict[str, LimitError]]:
        """The figures that are within reach, and why the others are not."""
        figures: Figures = {}
        omissions = {}
        for family in self.families():
            try:
                figures |= self.of(family)
            except LimitError as error:
                omissions[family.what] = error
        return figures, omissions
