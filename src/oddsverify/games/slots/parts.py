"""A mode's rules as automata, and its reels as the inputs that those read."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple

from oddsverify.errors import LimitError
from oddsverify.games.slots.automata import Machine, Product
from oddsverify.games.slots.rules import Rules, Symbol, Window, Won, reached

Channel = tuple[str, Hashable]  # ("row", its number), ("ways", a symbol) or ("count", a scatter).

_WORK_PER_CALL = 100  # A call of the user's function, in the units of a limit.


class Reel:
    """A reel's different `windows`, their `weights`, and what each channel reads in them."""

    def __init__(self, rules: Rules, number: int) -> None:
        windows = rules.windows(number)
        self._rules, self._inputs = rules, dict[Channel, list[int]]()
        self.windows, self.weights, self.total = list(windows), list(windows.values()), windows.total
        self._expanded = [rules.expanded(window) for window in windows] if rules.expanding else self.windows
        rows = {line[number] for line in rules.lines}
        self.symbols = list(dict.fromkeys(window[row] for row in sorted(rows) for window in self._expanded))

    def inputs(self, channel: Channel) -> list[int]:
        """For each window: a count, or the place of a row's symbol among the reel's `symbols`."""
        if channel not in self._inputs:
            kind, which = channel
            if kind == "row":
                assert isinstance(which, int)
                places = {symbol: at for at, symbol in enumerate(self.symbols)}
                found = [places[window[which]] for window in self._expanded]
            elif kind == "count":
                found = [window.count(which) for window in self.windows]
            else:
                found = [window.count(which) for window in self._expanded]
                for wild, times in self._rules.wilds.items():
                    if wild != which and self._rules.stands_for(wild, which):
                        worth = int(times)
                        found = [
                            own + worth * window.count(wild) for own, window in zip(found, self._expanded, strict=True)
                        ]
            self._inputs[channel] = found
        return self._inputs[channel]

    def alphabet(self, channel: Channel) -> range:
        return range(len(self.symbols) if channel[0] == "row" else max(self.inputs(channel)) + 1)

    def weighed(self, channel: Channel) -> tuple[int, ...]:
        """The weight of each input."""
        weights = [0] * len(self.alphabet(channel))
        for shown, weight in zip(self.inputs(channel), self.weights, strict=True):
            weights[shown] += weight
        return tuple(weights)


class Part(NamedTuple):
    """A term of a sum: an `automaton`, and the channel that it reads on each reel."""

    automaton: Product
    channels: tuple[Channel, ...]


class Paid(NamedTuple):
    """An entry of a pay table: its chance on a line, or on the screen, and the `credits` that it adds to a spin."""

    probability: Fraction
    credits: Fraction


def _runs_machine(rules: Rules, reels: list[Reel]) -> Machine:
    """A state is what the line has won from the left, once that is settled, and the run that it ends in so far."""
    best_run, is_one_run = cache(rules.best_run), cache(rules.is_one_run)
    settled: dict[tuple[Won, ...], int] = {}

    @cache
    def closed(run: Window) -> int:
        return settled.setdefault(best_run(run), len(settled))

    def step(state: tuple[int | None, Window], reel: int, symbol: Symbol) -> tuple[int, Hashable]:
        left, run = state
        if left is not None and not rules.both_ways:
            return 1, state
        longer = (*run, symbol)
        if is_one_run(longer):
            if rules.wilds.get(symbol) == 1 and run and run[-1] not in rules.wilds and not rules.both_ways:
                longer = (*run, run[-1])  # After the symbol that it stands for, such a wild is just one more of them.
            return 1, (left, longer)
        while rules.both_ways and not is_one_run(longer):
            longer = longer[1:]
        return 1, (closed(run) if left is None else left, longer if rules.both_ways else ())

    machine = Machine.explore((None, ()), (reel.symbols for reel in reels), step)
    lefts = list(settled)
    wins = [rules.line_wins(run) if left is None else lefts[left] + best_run(run[::-1]) for left, run in machine.ends]
    return Machine(machine.layers, wins)


def _function_machine(rules: Rules, reels: list[Reel], limit: int) -> Machine:
    """The function is called once on every line that can be shown."""
    if (calls := math.prod(len(reel.symbols) for reel in reels)) * _WORK_PER_CALL > limit:
        raise LimitError(
            f"the function would be called on {calls:,} lines, past the limit of {limit // _WORK_PER_CALL:,}: "
            "give pays as a table, or raise the slot's limit",
            option="limit",
        )

    def step(line: Window, reel: int, symbol: Symbol) -> tuple[int, Hashable]:
        longer = (*line, symbol)
        return 1, rules.line_wins(longer) if len(longer) == len(reels) else longer

    return Machine.explore((), (reel.symbols for reel in reels), step)


class Parts:
    """The terms of a spin's win in credits, before the mode's multiplier."""

    def __init__(self, rules: Rules, limit: int) -> None:
        self._rules, self._limit = rules, limit
        self.reels = [Reel(rules, number) for number in range(len(rules.reels))]
        self.cycle = math.prod(reel.total for reel in self.reels)

    def everywhere(self, channel: Channel) -> tuple[Channel, ...]:
        return (channel,) * len(self.reels)

    def _machine(self, channel: Channel, start: Any, step: Callable[[Any, int, int], tuple[int, Hashable]]) -> Machine:
        return Machine.explore(start, (reel.alphabet(channel) for reel in self.reels), step)

    @cached_property
    def _line(self) -> Machine:
        """The machine for any line. Its ends are what the line wins."""
        if callable(self._rules.pays):
            return _function_machine(self._rules, self.reels, self._limit)
        return _runs_machine(self._rules, self.reels)

    @cached_property
    def _ways(self) -> dict[Symbol, Machine]:
        """A state is the length of the run, and each reel in it multiplies the ways by its count."""

        def step(length: int, reel: int, count: int) -> tuple[int, int]:
            return (count, length + 1) if count and length == reel else (1, length)

        return {symbol: self._machine(("ways", symbol), 0, step) for symbol in self._rules.table}

    @cached_property
    def _counts(self) -> dict[Symbol, Machine]:
        return {
            symbol: self._machine(("count", symbol), 0, lambda total, _, count: (1, total + count))
            for symbol in self._rules.counted
        }

    def _by_entry(self, machine: Machine, channel: Channel, table: Mapping[int, Fraction | int]) -> Part:
        automaton = machine.valued(lambda count: table[entry] if (entry := reached(table, count)) else 0)
        return Part(automaton, self.everywhere(channel))

    @cached_property
    def runs(self) -> list[Part]:
        """The lines, or the ways of each symbol."""
        rules = self._rules
        if not rules.lines:
            return [
                self._by_entry(self._ways[symbol], ("ways", symbol), prizes) for symbol, prizes in rules.table.items()
            ]
        automaton = self._line.valued(lambda wins: sum(won.credits for won in wins))
        return [Part(automaton, tuple(("row", row) for row in line)) for line in rules.lines]

    @cached_property
    def scatters(self) -> list[Part]:
        return [
            self._by_entry(
                self._counts[symbol], ("count", symbol), {n: bets * self._rules.cost for n, bets in prizes.items()}
            )
            for symbol, prizes in self._rules.scatters.items()
        ]

    def plays(self, feature: str) -> list[Part]:
        """The terms of the number of plays of a feature that a spin awards."""
        return [
            self._by_entry(
                self._counts[symbol], ("count", symbol), {n: won.get(feature, 0) for n, won in awards.items()}
            )
            for symbol, awards in self._rules.triggers.items()
        ]

    def _entries(self, machine: Machine, channel: Channel, prizes: Mapping[int, Fraction]) -> dict[int, Paid]:
        inputs = [reel.weighed(channel) for reel in self.reels]
        hits, paid = Counter[int | None](), Counter[int | None]()
        for count, weight, ways in zip(
            machine.ends, machine.weigh(inputs, False), machine.weigh(inputs, True), strict=True
        ):
            hits[reached(prizes, count)] += weight
            paid[reached(prizes, count)] += ways
        return {n: Paid(Fraction(hits[n], self.cycle), prize * paid[n] / self.cycle) for n, prize in prizes.items()}

    def scatters_paid(self) -> dict[tuple[Symbol, int], Paid]:
        return {
            (symbol, count): paid._replace(credits=paid.credits * self._rules.cost)
            for symbol, prizes in self._rules.scatters.items()
            for count, paid in self._entries(self._counts[symbol], ("count", symbol), prizes).items()
        }

    def runs_paid(self) -> dict[tuple[Symbol, int | Fraction], Paid]:
        """By symbol and length. A function's prizes have no symbol, and go by their credits."""
        rules = self._rules
        if not rules.lines:
            return {
                (symbol, length): paid
                for symbol, prizes in rules.table.items()
                for length, paid in self._entries(self._ways[symbol], ("ways", symbol), prizes).items()
            }
        listed = [(symbol, length) for symbol, prizes in rules.table.items() for length in prizes]
        hits: dict[tuple[Symbol, int | Fraction], int] = dict.fromkeys(listed, 0)
        paid = dict.fromkeys(hits, Fraction(0))
        # Weighted stops and expanding wilds make rows differ. Without them, all lines are alike.
        alike = Counter(
            tuple(reel.weighed(("row", row)) for reel, row in zip(self.reels, line, strict=True))
            for line in rules.lines
        )
        for inputs, lines in alike.items():
            for prizes, weight in zip(self._line.ends, self._line.weigh(inputs, False), strict=True):
                keys = [(won.symbol, won.length or won.credits) for won in prizes]
                for key in set(keys):
                    hits[key] = hits.get(key, 0) + lines * weight
                for key, won in zip(keys, prizes, strict=True):
                    paid[key] = paid.get(key, Fraction(0)) + lines * weight * won.credits
        order = sorted(hits, key=lambda key: key[1]) if callable(rules.pays) else list(hits)
        return {key: Paid(Fraction(hits[key], self.cycle * len(rules.lines)), paid[key] / self.cycle) for key in order}
