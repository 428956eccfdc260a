"""Recheck an oddsverify certificate with the standard library alone: python -I -S checker.py FILE

It proves the arithmetic from the listed outcomes to the claims, not that those outcomes are the real game's.
The exit status is 0 if every claim holds, 1 if one is refuted, and 2 if the file cannot be decided.
"""

import json
import math
import operator
import re
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from typing import Any

FORMAT, VERSIONS = "oddsverify-certificate", (1, 2)
FIRST_VERSION = {"wins": 2, "slot": 2}  # Every other kind is in all versions.
MAX_BYTES, MAX_DIGITS, MAX_CELLS, MAX_ROWS = 1 << 27, 100_000, 20, 100

Figures = dict[str, Fraction]


class Refuted(Exception):
    """The certificate is well formed, and says something false."""


def prove(condition: object, complaint: str) -> None:
    if not condition:
        raise Refuted(complaint)


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def fields(record: Any, *names: str) -> list[Any]:
    expect(type(record) is dict and record.keys() == set(names), f"expected an object with just {', '.join(names)}")
    return [record[name] for name in names]


def number(text: Any, least: int | None = None) -> Fraction:
    match = type(text) is str and len(text) <= 2 * MAX_DIGITS and re.fullmatch(r"(-?[0-9]+)(?:/([1-9][0-9]*))?", text)
    if not match:
        raise ValueError(f'expected a number like "24/25", not {ascii(text)[:40]}')
    value = Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))  # int(text) stops at 4,300 digits.
    prove(least is None or value >= least, f"{text[:40]} is below {least}")
    return value


def index(value: Any, items: list[Any]) -> int:
    expect(type(value) is int and 0 <= value < len(items), f"{ascii(value)[:40]} is no place in its list")
    return int(value)


def chances(weights: list[Any], total: Any, least: int) -> list[Fraction]:
    counts, whole = [number(weight, least) for weight in weights], number(total, 1)
    prove(
        all(count.denominator == 1 for count in counts) and sum(counts) == whole, "weights do not add up to their total"
    )
    return [count / whole for count in counts]


def mean(odds: list[Fraction], values: list[Any]) -> Fraction:
    return sum(map(operator.mul, odds, values), Fraction(0))


def returns(best: Fraction, worst: Fraction) -> Figures:
    return {"best.rtp": best, "best.house_edge": 1 - best, "worst.rtp": worst, "worst.house_edge": 1 - worst}


def check_counts(total: Any, outcomes: Any) -> Figures:
    odds = chances([weight for _, weight in outcomes], total, 0)
    figures = {f"{name}.probability": chance for (name, _), chance in zip(outcomes, odds, strict=True)}
    expect(len(figures) == len(outcomes), "two outcomes have one name")
    return figures


def check_bet(cost: Any, total: Any, outcomes: Any) -> Figures:
    price, odds = number(cost, 0), chances([weight for _, weight, _, _ in outcomes], total, 0)
    gross, wagered = ([number(row[column], 0) for row in outcomes] for column in (2, 3))
    prove(price and all(wagered), "nothing is staked")
    nets = [(paid - staked) / price for paid, staked in zip(gross, wagered, strict=True)]
    edge, top = -mean(odds, nets), max(paid for paid, chance in zip(gross, odds, strict=True) if chance)
    return {
        "cycle": number(total),
        "cost": price,
        "rtp": 1 - edge,
        "house_edge": edge,
        "return_on_wagered": mean(odds, gross) / mean(odds, wagered),
        "variance": mean(odds, [net * net for net in nets]) - edge * edge,
        "hit_rate": mean(odds, [paid > 0 for paid in gross]),
        "max_multiplier": top,
        "max_probability": mean(odds, [paid == top for paid in gross]),
    }


def read_move(move: Any, nodes: Any) -> tuple[list[Fraction], list[int]]:
    _, total, leads = fields(move, "move", "total", "to")
    targets = [index(target, nodes) for target, _ in leads]
    return chances([weight for _, weight in leads], total, 1), targets


def check_values(at: int, won: Fraction, moves: Any, chosen: list[int], best: list[Any], worst: list[Any]) -> None:
    for side, values, pick, choice in (("best", best, max, chosen[0]), ("worst", worst, min, chosen[1])):
        worth = [won + mean(factors, [values[target] for target in targets]) for factors, targets in moves]
        prove(worth[choice] == values[at], f"node {at}: the {side} value is not that of its move")
        prove(pick(worth) == values[at], f"node {at}: the {side} move is beaten by another")


def check_solution(cost: Any, start: Any, nodes: Any) -> Figures:
    price, best, worst = number(cost, 0), [], []
    prove(price, "nothing is staked")
    for node in nodes:
        if "gross" in node:
            gross, wagered = (number(text, 0) for text in fields(node, "gross", "wagered"))
            values = [gross - wagered] * 2
        else:
            values = [
                number(fields(side, "move", "value")[1]) for side in fields(node, "best", "worst", "state", "moves")[:2]
            ]
        best.append(values[0])
        worst.append(values[1])
    for at, node in enumerate(nodes):
        if "gross" in node:
            continue
        moves = [read_move(move, nodes) for move in node["moves"]]
        # If every move may lead to an earlier node, every strategy ends, and the equations have one solution.
        ends = all(min(targets) < at for _, targets in moves)
        prove(ends, f"node {at} has a move that leads to no earlier node, so play may never end")
        check_values(
            at, Fraction(0), moves, [index(node[side]["move"], moves) for side in ("best", "worst")], best, worst
        )
    return returns(1 + best[index(start, nodes)] / price, 1 + worst[start] / price)


def read_wins_node(node: Any, nodes: Any) -> tuple[Fraction, Any, list[Any], list[Fraction]]:
    """What it pays, its moves as (factors, targets), the moves chosen, and its best value, worst value and length."""
    if "gross" in node:
        gross = number(fields(node, "gross")[0], 0)
        return gross, [], [], [gross, gross, Fraction(0)]
    if "win" in node:
        won, plays, *texts = fields(node, "win", "then", "best", "worst", "length")
        counts = [number(count, 1) for _, count in plays]
        prove(all(count.denominator == 1 for count in counts), "a number of plays is not whole")
        move = counts, [index(target, nodes) for target, _ in plays]
        return number(won, 0), [move], [0, 0], [number(text, 0) for text in texts]
    best, worst, length, _, listed = fields(node, "best", "worst", "length", "state", "moves")
    chosen, values = zip(fields(best, "move", "value"), fields(worst, "move", "value"), strict=True)
    moves = [read_move(move, nodes) for move in listed]
    return Fraction(0), moves, [index(at, moves) for at in chosen], [number(text, 0) for text in (*values, length)]


def check_wins(cost: Any, start: Any, nodes: Any) -> Figures:
    price, read = number(cost, 0), [read_wins_node(node, nodes) for node in nodes]
    prove(price, "nothing is staked")
    best, worst, lengths = ([figures[column] for *_, figures in read] for column in range(3))
    for at, (won, moves, chosen, _) in enumerate(read):
        if moves:
            # If every move shortens what is expected to be left by a step, no strategy's expected length is
            # infinite, and the equations have one solution.
            ahead = max(mean(factors, [lengths[target] for target in targets]) for factors, targets in moves)
            prove(lengths[at] >= 1 + ahead, f"node {at}: a move is expected to last longer than its length allows")
            check_values(at, won, moves, chosen, best, worst)
    figures = returns(best[index(start, nodes)] / price, worst[start] / price)
    if best[start] == worst[start]:
        figures |= {"rtp": figures["best.rtp"], "house_edge": figures["best.house_edge"]}
    return figures


def check_mines(cells: Any, boards: Any, quotes: Any) -> Figures:
    expect(type(cells) is int and 0 < cells <= MAX_CELLS, f"a board has 1 to {MAX_CELLS} cells")
    left = [0] * (1 << cells)  # For each set of cells, the boards on which all of them are safe.
    for board in boards:
        prove(re.fullmatch(f"[.x]{{{cells}}}", board), f"a board is not {cells} cells of . and x")
        safe = int(board.replace(".", "1").replace("x", "0"), 2)
        prove(not left[safe], f"the board {board} is listed twice")
        left[safe] = 1
    for _ in range(cells):  # Add each set with the lowest cell to the set without it, then rotate the cells.
        left = [*map(operator.add, left[::2], left[1::2]), *left[1::2]]
    prices = {number(count, 1): number(quote, 0) for count, quote in quotes}
    enabled = {count for count in set(left) if count in prices}
    bits, reached = [1 << cell for cell in range(cells)], {0}
    for revealed in range(1, 1 << cells):
        if left[revealed] in enabled and any(revealed ^ bit in reached for bit in bits if revealed & bit):
            reached.add(revealed)
    banked = {left[revealed] for revealed in reached if revealed}
    prove(banked and len(banked) == len(quotes), "the quotes are not one for each number of boards that can be left")
    # A mine ends the round, so a strategy is a path to one banking point, and a mixed one lies between those.
    worth = [prices[Fraction(count)] * count / len(boards) for count in banked]
    return {"boards": Fraction(len(boards)), "positions": Fraction(len(reached))} | returns(max(worth), min(worth))


class Spin:
    """A slot's mode with reels. A window is a tuple of symbols, and each reel has the chance of each of its own."""

    def __init__(self, mode: Any) -> None:
        names = "reels heights lines pays listed wilds combine expanding both_ways scatters multiplier value length"
        reels, heights, self.lines, pays, listed, wilds, combine, expanding, *rest = fields(mode, *names.split())
        self.both_ways, self.scatters, self.multiplier = rest[0], rest[1], number(rest[2], 0)
        self.wilds = unique([(wild, number(times, 1)) for wild, times in wilds])
        self.pays = unique([((symbol, number(length, 1)), number(prize, 0)) for symbol, length, prize in pays])
        self.listed = unique([(tuple(line), number(prize, 0)) for *line, prize in listed])
        self.combine: Any = {"once": max, "add": sum, "multiply": math.prod}[combine]
        self.shown = [self.windows(strip, sizes) for strip, sizes in zip(reels, heights, strict=True)]
        self.expanded: list[Any] = [Counter() for _ in reels]
        for before, after in zip(self.shown, self.expanded, strict=True):
            for window, chance in before.items():
                after[next(((one,) * len(window) for one in window if one in expanding), window)] += chance

    @staticmethod
    def windows(strip: Any, heights: Any) -> Any:
        stops, sizes = ([number(weight, 0) for _, weight in listed] for listed in (strip, heights))
        total, found = sum(stops) * sum(sizes), Counter[Any]()
        for (height, _), of_height in zip(heights, sizes, strict=True):
            expect(type(height) is int and 0 < height <= MAX_ROWS, f"a reel shows 1 to {MAX_ROWS} rows")
            for stop, of_stop in enumerate(stops):
                window = tuple(strip[(stop + row) % len(strip)][0] for row in range(height))
                found[window] += of_stop * of_height / total  # type: ignore[assignment]
        return found

    def matches(self, shown: str, symbol: str) -> bool:
        return shown == symbol or (shown in self.wilds and symbol not in self.scatters)

    def prize(self, symbol: str, run: int) -> Any:
        return next((self.pays[symbol, length] for length in range(run, 0, -1) if (symbol, length) in self.pays), 0)

    def from_the_left(self, line: tuple[str, ...]) -> Any:
        prizes = [0]
        for symbol in set(line):
            run = list(takewhile(lambda shown: self.matches(shown, symbol), line))  # noqa: B023
            times = [self.wilds[one] for one in run if self.wilds.get(one, 1) > 1 and symbol not in self.wilds]
            prizes.append(self.prize(symbol, len(run)) * self.combine(times or [1]) if symbol in run else 0)
        return max(prizes)

    def runs(self, rows: list[Any], line: tuple[str, ...] = (), chance: Any = 1) -> Any:
        """Each start of a line, as far as it can matter, with its chance and whether one symbol and wilds fill it."""
        plain = [symbol for symbol in line if symbol not in self.wilds]
        is_one_run = not plain or all(self.matches(shown, plain[0]) for shown in line)
        if not is_one_run or len(line) == len(rows):
            yield line, chance, is_one_run
            return
        for symbol, of_symbol in rows[len(line)].items():
            yield from self.runs(rows, (*line, symbol), chance * of_symbol)

    def line(self, rows: list[Any]) -> Any:
        """What a line is expected to pay, if each reel shows it each symbol with the chance in `rows`."""
        won = sum(
            prize * math.prod(row[symbol] for row, symbol in zip(rows, line, strict=True))
            for line, prize in self.listed.items()
        )
        won += sum(chance * self.from_the_left(line) for line, chance, _ in self.runs(rows))
        for line, chance, is_one_run in self.runs(rows[::-1]) if self.both_ways else ():
            already = self.from_the_left(line[::-1]) if is_one_run else 0
            won += chance * max(self.from_the_left(line) - already, 0)
        return won

    def ways(self, symbol: str) -> Any:
        won, ways = 0, 1
        for run, reel in enumerate(self.expanded):
            counts = {
                window: sum(self.wilds.get(one, 1) for one in window if self.matches(one, symbol)) for window in reel
            }
            won += self.prize(symbol, run) * ways * sum(reel[window] for window in reel if not counts[window])
            ways *= sum(reel[window] * counts[window] for window in reel)
        return won + self.prize(symbol, len(self.expanded)) * ways

    def expected(self) -> tuple[Fraction, Any]:
        """What a spin is expected to win, and the plays of each mode that it is expected to award."""
        won: Any = 0 if self.lines else sum(map(self.ways, {symbol for symbol, _ in self.pays}))
        known, plays = {}, Counter[str]()
        for line in self.lines:
            rows: list[Any] = [Counter() for _ in line]
            for row, reel, symbols in zip(line, self.expanded, rows, strict=True):
                for window, chance in reel.items():
                    symbols[window[index(row, window)]] += chance
            if (key := tuple(frozenset(symbols.items()) for symbols in rows)) not in known:
                known[key] = self.line(rows)
            won += known[key]
        for symbol, listed in self.scatters.items():
            entries = unique([(number(count, 1), (number(prize, 0), awards)) for count, prize, awards in listed])
            counts: Any = {0: 1}
            for reel in self.shown:
                before, counts = counts, Counter()
                for window, chance in reel.items():
                    counts.update({count + window.count(symbol): so_far * chance for count, so_far in before.items()})
            for count, chance in counts.items():
                prize, awards = entries.get(max([0, *(entry for entry in entries if entry <= count)]), (0, {}))
                won += chance * prize
                plays.update({name: chance * number(times, 0) for name, times in awards.items()})
        return won * self.multiplier, plays


def check_slot(cost: Any, plays: Any, modes: Any) -> Figures:
    values, lengths = ({name: number(mode[key], 0) for name, mode in modes.items()} for key in ("value", "length"))
    for name, mode in modes.items():
        awards: dict[str, Fraction] = {}
        if "outcomes" in mode:
            weights, prizes = zip(*fields(mode, "outcomes", "value", "length")[0], strict=True)
            odds = [number(weight, 0) for weight in weights]
            won = mean(odds, [number(prize, 0) for prize in prizes]) / sum(odds)
        else:
            won, awards = Spin(mode).expected()
        # As for wins: with these lengths play ends, and the equations have one solution.
        ahead, worth = (sum(times * of[mode] for mode, times in awards.items()) for of in (lengths, values))
        prove(lengths[name] >= 1 + ahead, f"the mode {name!a} is expected to last longer than its length allows")
        prove(values[name] == won + worth, f"the mode {name!a} is not worth its value")
    prove(number(cost, 0), "nothing is staked")
    rtp = sum((number(times, 0) * values[name] for name, times in plays.items()), Fraction(0)) / number(cost)
    return {"rtp": rtp, "house_edge": 1 - rtp, "uncapped_rtp": rtp}


KINDS: dict[str, Any] = {
    "counts": (check_counts, "total", "outcomes"),
    "bet": (check_bet, "cost", "total", "outcomes"),
    "solution": (check_solution, "cost", "start", "nodes"),
    "wins": (check_wins, "cost", "start", "nodes"),
    "slot": (check_slot, "cost", "plays", "modes"),
    "mines": (check_mines, "cells", "boards", "quotes"),
}


def unique(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    expect(len(dict(pairs)) == len(pairs), "a key stands twice in one object")
    return dict(pairs)


def check(content: bytes) -> list[str]:
    """The claims proved. Raises `Refuted` for a false one, and other errors for a malformed file."""
    expect(len(content) <= MAX_BYTES, f"it is larger than MAX_BYTES, {MAX_BYTES:,}")
    document = json.loads(content, object_pairs_hook=unique)
    expect(type(document) is dict and document.get("format") == FORMAT, "it is not an oddsverify certificate")
    version = document.get("version")
    expect(type(version) is int and version in VERSIONS, "this checker reads versions 1 and 2")
    entries, proved = fields(document, "entries", "format", "version", "subject")[0], []
    expect(entries, "it has no entries")
    for name, entry in entries.items():
        checking, *parts = KINDS[entry["kind"]]
        expect(FIRST_VERSION.get(entry["kind"], 1) <= version, f"{name!a} is of a kind that needs a later version")
        _, claims, *evidence = fields(entry, "kind", "claims", *parts)
        expect(claims, f"{name!a} claims nothing")
        try:
            figures = checking(*evidence)
            for figure, claim in claims.items():
                expect(figure in figures, f"{figure!a} is no figure of {name!a}")
                prove(number(claim) == figures[figure], f"{figure!a} is not {claim[:80]}")
                proved.append(f"{ascii(f'{name}.{figure}')[1:-1]} = {claim}")
        except Refuted as refuted:
            raise Refuted(f"{name!a}: {refuted}") from None
    return proved


def main(arguments: list[str]) -> int:
    try:
        expect(len(arguments) == 1, "give one certificate: python -I -S checker.py FILE")
        with open(arguments[0], "rb") as file:
            proved = check(file.read(MAX_BYTES + 1))
    except Refuted as refuted:
        print(f"REFUTED: {refuted}")
        return 1
    except Exception as error:  # Whatever went wrong, it must not look like a verdict.
        problem = error if isinstance(error, (ValueError, OSError)) else f"it is malformed ({error!a})"
        print(f"cannot check {' '.join(arguments)}: {problem}", file=sys.stderr)
        return 2
    print(*proved, sep="\n")
    print(f"All {len(proved)} claims follow from the listed outcomes. That those are the real game's is not checked.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
