"""Paylines. A line pays once, for its best run from the left; or whatever the user's function says.

The engines pay a line with an *automaton*, a `Machine` that reads one symbol from each reel, from the left. It is built
from a function `step(state, reel, symbol)`, which gives a factor on the win and the next state. For lines the factor is
always 1. The machine's `ends` say what each state after the last reel wins.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from oddsverify.arithmetic.reading import whole
from oddsverify.counting.outcomes import label
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule, name_of
from oddsverify.errors import OddsError, about, short_repr
from oddsverify.games.slots.awards import Combination
from oddsverify.games.slots.engines.automata import Machine, Part
from oddsverify.games.slots.engines.reels import Channel, Reel
from oddsverify.games.slots.keys import Keys, ordered
from oddsverify.games.slots.paying.tables import Paying, PayTable, WinWithCells, combination, read_entry, read_table
from oddsverify.games.slots.paying.wilds import Wilds
from oddsverify.games.slots.screens import Face, Heights, Symbol
from oddsverify.games.slots.work import Work, past_the_limit
from oddsverify.options import switch

Payline = tuple[int, ...]  # A row on each reel.
Line = tuple[Symbol, ...]  # The symbols on a payline, or on a stretch of one.
Alphabets = Sequence[Sequence[Symbol]]  # The symbols that each reel can show.

_WORK_PER_CALL = 100  # What one call of the user's function counts for against the slot's `limit`.


@dataclass(frozen=True)
class SymbolInRow:
    """Picks the symbol in one `row` of a reel's face, after wilds expand. Lines that share the row share the work."""

    row: int

    def __call__(self, face: Face) -> Symbol:
        return face.paid[self.row]


class WinningRun(NamedTuple):
    """A win on a line, which covers so many reels from the left, or from the right."""

    won: Combination
    length: int
    is_from_the_right: bool = False

    def rank(self) -> tuple[Fraction, int, bool]:
        """Give the key by which the best run is chosen: its credits, then its length, then whether it awards plays."""
        return self.won.credits, self.length, bool(self.won.plays)


def _from_the_right(runs: tuple[WinningRun, ...]) -> tuple[WinningRun, ...]:
    """Give the same runs, marked as paid from the right. They were found by reading the line backwards."""
    return tuple(run._replace(is_from_the_right=True) for run in runs)


class _LineAutomaton(NamedTuple):
    """A `machine` that pays a line, and the `alphabets` that it can read."""

    alphabets: list[tuple[Symbol, ...]]
    machine: Machine

    def can_read(self, alphabets: Alphabets) -> bool:
        """Say whether, on every reel, it knows all the symbols of these alphabets."""
        return all(set(needed) <= set(known) for needed, known in zip(alphabets, self.alphabets, strict=True))


class Lines(Paying):
    """Pays each of the `lines` by itself, for the symbols on it. A subclass says what those symbols win."""

    name = "lines"
    reads_rows = True

    def __init__(self, lines: tuple[Payline, ...]) -> None:
        self.lines = lines

    def __str__(self) -> str:
        return f"{len(self.lines)} lines"

    def runs(self, line: Line) -> tuple[WinningRun, ...]:
        """Give all the runs for which a line is paid."""
        raise NotImplementedError

    def _rule(self) -> Hashable:
        """Give a value that is equal for two modes whose lines pay alike."""
        raise NotImplementedError

    def _machine(self, alphabets: Alphabets, limit: int) -> Machine:
        """Build the automaton that reads one line, and ends on its wins. Raises `LimitError` past the `limit`."""
        raise NotImplementedError

    def _runs_on(self, payline: Payline, faces: Sequence[Face]) -> tuple[WinningRun, ...]:
        """Give the runs for which one payline is paid on a screen."""
        return self.runs(tuple([face.paid[row] for face, row in zip(faces, payline, strict=True)]))

    def hits(self, faces: Sequence[Face]) -> Iterator[tuple[Combination, Fraction]]:
        """Yield each win on one screen, with how much it adds to the hits of its prize.

        A PAR sheet gives a prize's odds for one line, so each line adds 1 over the number of lines. A line that wins
        the same prize from both sides is paid twice, but is one hit.
        """
        for payline in self.lines:
            counted = set()
            for run in self._runs_on(payline, faces):
                prize = run.won.symbol, run.won.length
                yield run.won, Fraction(0) if prize in counted else Fraction(1, len(self.lines))
                counted.add(prize)

    def wins(self, faces: Sequence[Face]) -> Iterator[WinWithCells]:
        for payline in self.lines:
            for run in self._runs_on(payline, faces):
                cells = list(enumerate(payline))
                yield run.won, cells[-run.length :] if run.is_from_the_right else cells[: run.length]

    def alphabets(self, reels: Sequence[Reel]) -> list[tuple[Symbol, ...]]:
        """Give the symbols that each reel can show on some line."""
        alphabets = []
        for number, reel in enumerate(reels):
            rows = sorted({payline[number] for payline in self.lines})
            alphabets.append(tuple({symbol: None for row in rows for symbol in reel.seen(SymbolInRow(row))}))
        return alphabets

    def _automata(self, work: Work) -> list[_LineAutomaton]:
        """Give the list, shared by all the slot's modes, of the automata built for this rule. Callers append to it."""
        reels = len(self.lines[0])
        return work.remembered((self._rule(), reels), list)

    def _automaton(self, alphabets: list[tuple[Symbol, ...]], work: Work) -> _LineAutomaton:
        """Give an automaton for these alphabets. One serves every line, and every spin that shows no other symbols."""
        automata = self._automata(work)
        for automaton in automata:
            if automaton.can_read(alphabets):
                return automaton
        automata.append(_LineAutomaton(alphabets, self._machine(alphabets, work.limit)))
        return automata[-1]

    def parts(self, reels: Sequence[Reel], work: Work) -> list[Part]:
        """Give one part for each line: the automaton that all share, and the row that it reads on each reel."""
        alphabets, machine = self._automaton(self.alphabets(reels), work)
        parts = []
        for payline in self.lines:
            channels = (Channel(SymbolInRow(row), symbols) for row, symbols in zip(payline, alphabets, strict=True))
            parts.append(Part(machine, tuple(channels)))
        return parts


class TableLines(Lines):
    """Lines that pay their best run by a `table`: from the left, and with `both_ways` from the right too."""

    def __init__(self, lines: tuple[Payline, ...], table: PayTable, wilds: Wilds, both_ways: bool) -> None:
        super().__init__(lines)
        self.table = table
        self.wilds = wilds
        self.both_ways = both_ways

    def _rule(self) -> Hashable:
        table = tuple((symbol, *entries.items()) for symbol, entries in self.table.items())
        return table, self.wilds, self.both_ways

    def _is_one_run(self, line: Line) -> bool:
        """Say whether one symbol, with or without wilds, fills a line."""
        not_wild = [symbol for symbol in line if symbol not in self.wilds]
        return not not_wild or self.wilds.stand_for(not_wild[0]).issuperset(line)

    def _runs_from_the_left(self, line: Line) -> Iterator[WinningRun]:
        """Yield the longest run of each symbol, if it wins."""
        for symbol in dict.fromkeys(line):
            run = list(takewhile(self.wilds.stand_for(symbol).__contains__, line))
            if symbol in run and symbol in self.table:  # Wilds alone win only a wild's own prize.
                for won in combination(self.kind, symbol, self.table[symbol], len(run)):
                    wild_multiplier = self.wilds.running(symbol, run) or 1  # It gives 0 if no wild multiplies.
                    yield WinningRun(won.multiplied(wild_multiplier), len(run))

    def _best_run(self, line: Line) -> tuple[WinningRun, ...]:
        """Give the run that a line is paid for from the left, as a tuple of one run or of none."""
        runs = list(self._runs_from_the_left(line))
        return (max(runs, key=WinningRun.rank),) if runs else ()

    def runs(self, line: Line) -> tuple[WinningRun, ...]:
        return self._judged(line)

    # Screens that are played one by one show the same few lines again and again. The cache's size bounds what it keeps.
    @lru_cache(maxsize=1 << 12)  # noqa: B019
    def _judged(self, line: Line) -> tuple[WinningRun, ...]:
        """Give the runs for which a line is paid."""
        runs = self._best_run(line)
        if self.both_ways:
            runs += _from_the_right(self._best_run(line[::-1]))
        if len(runs) > 1 and self._is_one_run(line):  # A line that one symbol fills pays only its higher side.
            return (max(runs, key=WinningRun.rank),)
        return runs

    def _normal_form(self, run: Line) -> Line:
        """Give the one run that stands for all those that pay as this one does, whatever follows.

        That keeps the automaton's states few. Wilds at an end from which runs are paid may win their own prize, so
        they stay as they are. Of the other wilds only the multipliers matter, and not their places. With a plain wild
        W and a doubling wild D, the run W A D W A, paid from the left, becomes W A A A D.
        """
        places = [place for place, symbol in enumerate(run) if symbol not in self.wilds]
        if not places:
            return run
        start = places[0]
        end = places[-1] if self.both_ways else len(run)
        inner = run[start:end]
        multiplying = sorted((symbol for symbol in inner if self.wilds.times.get(symbol, 1) > 1), key=label)
        paying_symbol = run[start]
        not_multiplying = (paying_symbol,) * (len(inner) - len(multiplying))
        return *run[:start], *not_multiplying, *multiplying, *run[end:]

    def _machine(self, alphabets: Alphabets, limit: int) -> Machine:
        """Build the automaton of `machine_of_runs`, with only the wins at its ends, and not the reels they cover."""
        machine = self.machine_of_runs(alphabets, limit)
        return Machine(machine.layers, [tuple(run.won for run in runs) for runs in machine.ends])

    def machine_of_runs(self, alphabets: Alphabets, limit: int) -> Machine:
        """Build the automaton that reads one line, and ends on the runs that it is paid for.

        A state has two parts. The first is None while the run from the left goes on, and then the number of what that
        run won. The second is the run in which the line ends so far, for as long as that can matter.
        """
        best_run = cache(self._best_run)
        left_win_numbers: dict[tuple[WinningRun, ...], int] = {}  # A number is far quicker to hash than a win.

        @cache
        def number_of_win(run: Line) -> int:
            return left_win_numbers.setdefault(best_run(run), len(left_win_numbers))

        @cache
        def extended(run: Line, symbol: Symbol) -> tuple[bool, Line]:
            """Say whether a run goes on with one more symbol, and give the run in which the line then ends."""
            longer = (*run, symbol)
            if self._is_one_run(longer):
                return True, self._normal_form(longer)
            if not self.both_ways:
                return False, ()
            while not self._is_one_run(longer):
                longer = longer[1:]  # What is left is the longest run that ends here, which may pay from the right.
            return False, longer

        def step(state: tuple[int | None, Line], reel: int, symbol: Symbol) -> tuple[int, Hashable]:
            left_win, run = state
            if left_win is not None and not self.both_ways:  # The line is settled, whatever follows.
                return 1, state
            goes_on, last_run = extended(run, symbol)
            if left_win is None and not goes_on:
                left_win = number_of_win(run)
            return 1, (left_win, last_run)

        machine = Machine.explore((None, ()), alphabets, step, limit)
        left_wins = list(left_win_numbers)
        ends = []
        for left_win, last_run in machine.ends:
            if left_win is None:  # One run fills the line.
                ends.append(self.runs(last_run))
            else:
                ends.append(left_wins[left_win] + _from_the_right(best_run(last_run[::-1])))
        return Machine(machine.layers, ends)

    def words(self) -> Iterator[str]:
        if self.both_ways:
            yield "Each line pays its highest run from the left, and from the right."
            yield "A line that one symbol fills pays only the higher side."
        else:
            yield "Each line pays its highest run from the left."
        if self.wilds.listed:
            yield "A run must hold the paying symbol itself, so wilds alone pay only a wild's own prize."
        yield from self.wilds.words()


class FunctionLines(Lines):
    """Lines that pay what the user's `function` gives for their symbols."""

    def __init__(self, lines: tuple[Payline, ...], function: Callable[[Line], Any]) -> None:
        super().__init__(lines)
        self.function = function
        self._guarded_function = pure(function, "the function of pays")

    def _rule(self) -> Hashable:
        return id(self.function)

    def runs(self, line: Line) -> tuple[WinningRun, ...]:
        try:
            entry = read_entry(self._guarded_function(line), "what it pays")
        except OddsError as error:
            raise about(f"the line {short_repr(line)}", error) from None
        if not entry.is_win:
            return ()
        # A function's prize is no entry of a table, so it has no symbol and no length, and covers the whole line.
        won = Combination(self.kind, symbol=None, length=0, credits=entry.credits, plays=entry.plays)
        return (WinningRun(won, len(line)),)

    def _machine(self, alphabets: Alphabets, limit: int) -> Machine:
        """Build the automaton by calling the function on every line that can show. Raises `LimitError` if too many.

        Nothing is known of the function, so a state must be the whole line so far. After the last reel it is the wins.
        """
        calls = math.prod(map(len, alphabets))
        most = limit // _WORK_PER_CALL
        if calls > most:
            problem = f"the function would be called on {calls:,} lines, past the limit of {most:,}"
            raise past_the_limit(problem, "give pays as a table")

        def step(line: Line, reel: int, symbol: Symbol) -> tuple[int, Hashable]:
            longer = (*line, symbol)
            if len(longer) < len(alphabets):
                return 1, longer
            return 1, tuple(run.won for run in self.runs(longer))

        return Machine.explore((), alphabets, step)

    def has_paid_nothing(self, work: Work) -> bool:
        """Say whether the function has been called on all the lines of some spin, and has never given a win."""
        automata = self._automata(work)
        return bool(automata) and not any(any(automaton.machine.ends) for automaton in automata)

    @property
    def may_award(self) -> bool:
        return True

    def words(self) -> Iterator[str]:
        yield f"Each line pays what the function {name_of(self.function)} says."


def _read_payline(given: Any, name: str, heights: Heights) -> Payline:
    """Read one line's rows. Raises `OddsError` unless it has a row on each reel that the reel is sure to show."""
    rows = tuple(whole(row, f"a row of {name}") for row in ordered(given, name, "[0, 1, 2]"))
    if len(rows) != len(heights):
        raise OddsError(f"{name} has {len(rows)} rows for {len(heights)} reels: give one for each")
    for reel, (row, reel_heights) in enumerate(zip(rows, heights, strict=True), start=1):
        if row >= min(reel_heights):
            shown = f"reel {reel} is sure to show only rows 0 to {min(reel_heights) - 1}"
            raise OddsError(f"{name} is off the screen in row {row}: {shown}, counted from the top")
    return rows


def _read_paylines(given: Any, heights: Heights) -> tuple[Payline, ...]:
    """Read the key `lines`, which a screen of one row may leave out."""
    if given is None:
        if any(max(reel_heights) > 1 for reel_heights in heights):
            raise OddsError("a screen of several rows needs its lines, or else another way to pay, such as ways")
        return ((0,) * len(heights),)
    lines = ordered(given, "lines", "[[1, 1, 1], [0, 1, 2]]")
    if not lines:
        raise OddsError("lines is empty: give at least one")
    return tuple(_read_payline(line, f"line {number}", heights) for number, line in enumerate(lines, start=1))


def read_lines(keys: Keys, heights: Heights, wilds: Wilds) -> Lines:
    """Read the lines, and the table or the function that pays them. Raises `OddsError` for keys that do not fit."""
    lines = _read_paylines(keys["lines"], heights)
    both_ways = switch("both_ways", keys["both_ways"])
    if not callable(keys["pays"]):
        wilds.check_combining(keys)
        table = read_table(keys["pays"], with_plays=True)
        reels = len(heights)
        only_whole_lines_pay = all(length >= reels for entries in table.values() for length in entries)
        if both_ways and only_whole_lines_pay:
            keys.note_unused("both_ways", "only a whole line has a prize, and that pays once: leave it out")
        return TableLines(lines, table, wilds, both_ways)
    check_rule(keys["pays"])
    reason = "a function says all that a line pays"
    if wilds.multiply or both_ways:
        raise OddsError(f"{reason}: put both_ways and the wilds' multipliers into it")
    if wilds.listed:
        keys.doubt_unused("wilds", f"{reason}: have it handle the wilds, and leave wilds out")
    if wilds.combine:
        keys.doubt_unused("wild_multipliers", f"{reason}: have it handle the wilds, and leave wild_multipliers out")
    return FunctionLines(lines, keys["pays"])
