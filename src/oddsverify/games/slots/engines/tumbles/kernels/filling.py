"""Measures on the counts of each symbol, a cell at a time.

Some cells' counts are known by their running sums, without the last. In order of those, last sum first, a smaller
number of cells takes the start of the same array. The first few sums are *inner*, and vary within a *run*.
"""

from oddsverify.games.slots.engines.automata import Array
from oddsverify.games.slots.engines.tumbles.kernels.basics import compiled
from oddsverify.games.slots.engines.tumbles.lattice import BLOCK, Grid


@compiled
def add_cell(grid: Grid, cells: int, chances: Array, measure: Array) -> None:
    """From a measure on so many cells to that on one more."""
    inner = len(grid.inner_after)
    for run in range(grid.runs[cells] - 1, -1, -1):
        size = grid.sizes[run]
        own = measure[grid.starts[run] : grid.starts[run] + size]
        for symbol in range(inner):
            after, places, chance = measure[grid.outer_after[0, run] :], grid.inner_after[symbol], chances[symbol]
            for at in range(size):
                after[places[at]] += chance * own[at]
        for symbol in range(len(grid.outer_after)):
            after, chance = measure[grid.outer_after[symbol, run] :], chances[inner + symbol]
            for at in range(size):
                after[at] += chance * own[at]
        chance = chances[len(chances) - 1]
        for at in range(size):
            own[at] *= chance


@compiled
def take_cell(grid: Grid, cells: int, chances: Array, values: Array) -> None:
    """From values on one more than so many cells to their means over what that one shows."""
    inner = len(grid.inner_after)
    for run in range(grid.runs[cells]):
        size = grid.sizes[run]
        own, chance = values[grid.starts[run] : grid.starts[run] + size], chances[len(chances) - 1]
        for at in range(size):
            own[at] *= chance
        for symbol in range(inner):
            after, places, chance = values[grid.outer_after[0, run] :], grid.inner_after[symbol], chances[symbol]
            for at in range(size):
                own[at] += chance * after[places[at]]
        for symbol in range(len(grid.outer_after)):
            after, chance = values[grid.outer_after[symbol, run] :], chances[inner + symbol]
            for at in range(size):
                own[at] += chance * after[at]


@compiled
def judge(
    grid: Grid, cells: int, prizes: Array, wild: int, other: int, counts: Array, targets: Array, pays: Array
) -> None:
    """What each full screen pays, and its survivors' place; or, if it wins nothing, -1 less its count of `other`."""
    inner, symbols = len(grid.inner_after), len(counts)
    for run in range(grid.runs[cells]):
        for at in range(grid.sizes[run]):
            before = 0
            for symbol in range(symbols):
                total = (
                    grid.inner_sums[at, symbol]
                    if symbol < inner
                    else grid.outer_sums[run, symbol - inner]
                    if symbol < symbols - 1
                    else cells
                )
                counts[symbol], before = total - before, total
            wilds, pay, left, rank = counts[wild] if wild >= 0 else 0, 0, 0, 0
            for symbol in range(symbols):
                won = prizes[symbol, counts[symbol] + (0 if symbol == wild else wilds)] if counts[symbol] else 0
                pay, left = pay + won, left + (0 if won or symbol == wild else counts[symbol])
                rank += grid.ranks[symbol, left]
            place = grid.starts[run] + at
            pays[place] = pay
            targets[place] = grid.levels[left] + rank if pay else -1 - (counts[other] if other >= 0 else 0)


@compiled
def collect(
    screens: Array, targets: Array, pays: Array, factor: float, power: int, survivors: Array, sums: Array
) -> None:
    """Add each screen's measure, times a `factor` and a `power` of its pay, to its survivors.

    Each block has a row of `sums`: by count, the screens that win nothing, and last the measure times the pay.
    """
    for block in range(len(sums)):
        own, paid = sums[block], 0.0
        for at in range(block * BLOCK, min(len(targets), (block + 1) * BLOCK)):
            if targets[at] < 0:
                own[-1 - targets[at]] += screens[at]
            else:
                pay = float(pays[at])
                survivors[targets[at]] += (
                    screens[at] * factor * (1.0 if power == 0 else pay if power == 1 else pay * pay)
                )
                paid += screens[at] * pay
        own[len(own) - 1] = paid
