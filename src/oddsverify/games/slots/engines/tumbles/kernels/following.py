"""Playing reels against histories.

A *run* is one number: its drop, its line, its symbol, and its ways or its wilds' multiplier so far. A *history* is a
list of runs, kept in a table of (history before, last run), so that its number is a row there, plus 1.
"""

from oddsverify.games.slots.engines.automata import Array
from oddsverify.games.slots.engines.tumbles.encoding import DONE, FULL, LINES, MOST_DROPS, Prizes, Reels
from oddsverify.games.slots.engines.tumbles.kernels.basics import add, compiled, fallen, inlined, joined, slot_of


@inlined
def _extended(prizes: Prizes, cells: int, height: int, row: int, symbol: int, factor: int) -> tuple[int, int]:
    """The rows of a window that continue a run, and its factor then. A line looks only in its `row`."""
    rows = ways = 0
    for at in range(row, row + 1) if prizes.kind == LINES else range(0, height):
        worth = prizes.worths[symbol, cells >> 8 * at & 255]
        rows, ways = rows | (worth > 0) << at, ways + worth
    if not rows:
        return 0, factor
    return rows, joined(prizes.combine, factor, ways) if prizes.kind == LINES else max(1, factor) * ways


@inlined
def _code(prizes: Prizes, cells: int, height: int) -> int:
    code = 0
    for row in range(height):
        code += prizes.places[cells >> 8 * row & 255]
    return code


@inlined
def _run(drop: int, line: int, symbol: int, factor: int) -> int:
    return ((factor << 10 | drop) << 10 | line) << 7 | symbol


@compiled
def first_reels(
    reels: Reels,
    prizes: Prizes,
    lines: Array,
    first: int,
    last: int,
    scratch: Array,
    histories: Array,
    edges: Array,
    by_drop: Array,
) -> int:
    """Play the spins of the first reels with these numbers. An edge is (0, history, code) with what it pays."""
    count = scratch.shape[1]
    cells, tops, heights, gone, rows = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for number in range(first, last):
        rest, weight = number, 1
        for reel in range(count - 1, -1, -1):
            rest, at = divmod(rest, reels.sizes[reel])
            cells[reel], tops[reel], heights[reel] = (
                reels.cells[reel, at],
                reels.tops[reel, at],
                reels.heights[reel, at],
            )
            weight *= reels.weights[reel, at]
        history = paid = 0
        for drop in range(MOST_DROPS + 1):
            gone[:] = 0
            for candidate in range(len(lines) if prizes.kind == LINES else len(prizes.times)):
                line = candidate if prizes.kind == LINES else 0
                symbol = cells[0] >> 8 * lines[line, 0] & 255 if prizes.kind == LINES else candidate
                length = factor = 0
                while length < count:
                    rows[length], factor = _extended(
                        prizes, cells[length], heights[length], lines[line, length], symbol, factor
                    )
                    if not rows[length]:
                        break
                    length += 1
                if length < prizes.shortest[symbol]:
                    continue
                for reel in range(length):
                    gone[reel] |= rows[reel]
                if length < count:
                    pay = prizes.pays[symbol, length] * max(1, factor)
                    paid, by_drop[drop] = paid + pay * prizes.multipliers[drop], by_drop[drop] + weight * pay
                else:
                    history = 1 + slot_of(histories, history, _run(drop, line, symbol, factor), 0, 0)
                    if history < 0:
                        return FULL
            if not gone[0]:
                break
            if drop == MOST_DROPS:
                return number
            for reel in range(count):
                cells[reel], tops[reel] = fallen(
                    cells[reel], heights[reel], gone[reel], reels.strips[reel], tops[reel], reels.lengths[reel]
                )
        code = drop
        for reel in range(count):
            code += _code(prizes, cells[reel], heights[reel])
        if not add(edges, history, paid, code, weight, number):
            return FULL
    return DONE


@inlined
def _add_edge(
    edges: Array, first: int, last: int, parent: int, key: tuple[int, int, int], weight: int, start: int
) -> int:
    """To a parent's own, which run from `first` to before `last`. Gives the new last."""
    for edge in range(first, last):
        if edges[edge, 2] == key[1] and edges[edge, 1] == key[0] and edges[edge, 3] == key[2]:
            edges[edge, 4] += weight
            return last
    edges[last, 0], edges[last, 1], edges[last, 2], edges[last, 3] = parent, key[0], key[1], key[2]
    edges[last, 4], edges[last, 5] = weight, start
    return last + 1


@compiled
def later_reel(
    reels: Reels,
    prizes: Prizes,
    lines: Array,
    reel: int,
    earlier: Array,
    parents: Array,
    runs: Array,
    histories: Array,
    edges: Array,
    by_drop: Array,
) -> int:
    """Play each start of a reel against some `parents`, which are `earlier` histories. Gives the number of `edges`.

    An edge has its parent's place, the history after it, what it pays, its code, its weight and one of its starts.
    `by_drop` has a row for each parent, with the weighted pay of each drop.
    """
    is_last, made = reel == len(reels.sizes) - 1, 0
    for at in range(len(parents)):
        node, count, first = parents[at], 0, made
        while node:
            runs[count], node, count = earlier[node - 1, 1], earlier[node - 1, 0], count + 1
        for start in range(reels.sizes[reel]):
            cells, top, height = reels.cells[reel, start], reels.tops[reel, start], reels.heights[reel, start]
            weight, history, paid, gone = reels.weights[reel, start], 0, 0, 0
            for place in range(count - 1, -1, -1):
                symbol, line, drop = runs[place] & 127, runs[place] >> 7 & 1023, runs[place] >> 17 & 1023
                rows, factor = _extended(prizes, cells, height, lines[line, reel], symbol, runs[place] >> 27)
                gone |= rows
                if rows and not is_last:
                    history = 1 + slot_of(histories, history, _run(drop, line, symbol, factor), 0, 0)
                    if history < 0:
                        return FULL
                else:
                    pay = prizes.pays[symbol, reel + (rows != 0)] * max(1, factor)
                    paid += pay * prizes.multipliers[drop]
                    by_drop[at, drop] += weight * pay
                if gone and (place == 0 or runs[place - 1] >> 17 & 1023 != drop):
                    cells, top = fallen(cells, height, gone, reels.strips[reel], top, reels.lengths[reel])
                    gone = 0
            made = _add_edge(edges, first, made, at, (history, paid, _code(prizes, cells, height)), weight, start)
    return made
