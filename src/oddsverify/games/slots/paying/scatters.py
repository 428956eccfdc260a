"""Prizes for a count on the whole screen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from oddsverify.arithmetic.reading import amount
from oddsverify.games.slots.engines.automata import Machine, Part, Threshold
from oddsverify.games.slots.engines.reels import Reel
from oddsverify.games.slots.keys import Keys, by_count
from oddsverify.games.slots.paying.tables import Entry, Paid, Paying, PayTable, combination, shortest_win
from oddsverify.games.slots.screens import Face, Symbol
from oddsverify.games.slots.work import Work


@dataclass(frozen=True)
class CountOf:
    symbol: Symbol

    def __call__(self, face: Face) -> int:
        return face.counted.count(self.symbol)


class Scatters(Paying):
    """Each symbol of the `table` pays for the sum of what its `view` gives on each reel."""

    name = kind = "scatters"

    def __init__(self, table: PayTable) -> None:
        self.table = table

    def view(self, symbol: Symbol) -> Callable[[Face], int]:
        return CountOf(symbol)

    def wins(self, faces: Sequence[Face]) -> Iterator[Paid]:
        for symbol, entries in self.table.items():
            for won in combination(self.kind, symbol, entries, sum(map(self.view(symbol), faces))):
                shown = ((reel, row, one) for reel, face in enumerate(faces) for row, one in enumerate(face.counted))
                yield won, [(reel, row) for reel, row, one in shown if one == symbol]

    def _part(self, symbol: Symbol, entries: Mapping[int, Entry], reels: Sequence[Reel]) -> Part:
        channels, enough = tuple(reel.channel(self.view(symbol)) for reel in reels), max(entries)
        machine = Machine.explore(
            0, (channel.values for channel in channels), lambda total, _, count: (1, min(total + count, enough))
        )
        of_count = partial(combination, self.kind, symbol, entries)
        thresholds = (Threshold(self.view(symbol), least),) if (least := shortest_win(entries)) else None
        return Part(Machine(machine.layers, list(map(of_count, machine.ends))), channels, of_count, thresholds)

    def parts(self, reels: Sequence[Reel], work: Work) -> list[Part]:
        return [self._part(symbol, entries, reels) for symbol, entries in self.table.items() if entries]


def read_scatters(keys: Keys, total_bet: Fraction) -> Scatters:
    def entry(given: Fraction, what: str) -> Entry:
        return Entry(amount(given, what) * total_bet)

    return Scatters(by_count(keys["scatters"], "scatters", entry, "{3: 2}"))
