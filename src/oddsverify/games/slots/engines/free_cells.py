"""The screens on which no part wins, where every cell is drawn by itself and each part wins by reaching some counts.

`overlaps` is quick because few symbols can win together. Wilds spoil that, since they count for every symbol at once.
But if the cells are independent, a screen can be filled one symbol at a time, in place of one reel at a time. All that
must then be remembered is how many cells of each reel are taken.

A cell is a part's *own* if it counts for that part alone. The others, such as wilds and the scatters that award plays,
are *shared*. Once the shared cells are counted, each part has a number of its own cells that it must stay below. So the
shared cells and the own cells are filled in separately, and each filling is paired with those that take just the cells
that it leaves.

A filling of n cells is counted as a list of n picks, each of a reel and a symbol, with the weight of that symbol on
that reel. A *layer* has the weight of those lists for each way to spread n picks over the reels. Two lists of m and n
picks can be shuffled into one in C(m + n, n) ways, and at the end every screen has been counted equally often.

A *part* here is one symbol's prize, and a `Threshold` is a count that it must reach. A screen's *code* is the low
digits of its total (see `digits`), which say what it awards.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from operator import add
from typing import TypeVar

import numpy as np

from oddsverify.errors import OddsError
from oddsverify.games.slots.engines.automata import Threshold
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.reels import Reel
from oddsverify.games.slots.work import past_the_limit

K = TypeVar("K")
_Tally = tuple[int, ...]  # What some cells add to the count of each threshold, and last to the code.
_Layers = dict[int, Array]  # By the number of cells that are taken.


class CellsNotFree(OddsError):
    """The cells of some reel are not drawn independently and alike."""


def _in_lowest_terms(weights: Mapping[K, int]) -> dict[K, int]:
    common = math.gcd(*weights.values())
    return {key: weight // common for key, weight in weights.items() if weight}


def _tallies_of_cell(reel: Reel, tallies: Sequence[_Tally]) -> dict[_Tally, int]:
    """Give the weight of each tally of one cell, in lowest terms, from the `tallies` of a reel's faces.

    If the cells are free, each symbol has a face that it fills, whose tally is that of one cell times the height.
    """
    weights_of_symbols: Counter[Hashable] = Counter()
    tally_of_symbol = {}
    for variant in reel.variants:
        for face_number, weight in zip(*variant, strict=True):
            window = reel.faces[face_number].paid
            for symbol in window:
                weights_of_symbols[symbol] += weight
            if len(set(window)) == 1:
                tally_of_symbol[window[0]] = tuple(count // len(window) for count in tallies[face_number])
    weights: Counter[_Tally] = Counter()
    for symbol, weight in weights_of_symbols.items():
        if symbol not in tally_of_symbol:
            raise CellsNotFree
        weights[tally_of_symbol[symbol]] += weight
    return _in_lowest_terms(weights)


def _check_is_free(reel: Reel, tallies: Sequence[_Tally], of_cell: Mapping[_Tally, int], height: int) -> None:
    """Raise `CellsNotFree` unless the `tallies` of a reel's faces have the odds of `height` independent cells."""
    of_reel: Counter[_Tally] = Counter()
    for variant in reel.variants:
        for face_number, weight in zip(*variant, strict=True):
            of_reel[tallies[face_number]] += weight
    of_cells = Counter(of_cell)
    for _ in range(height - 1):
        taller: Counter[_Tally] = Counter()
        for tally, weight in of_cells.items():
            for cell, cell_weight in of_cell.items():
                taller[tuple(map(add, tally, cell))] += weight * cell_weight
        of_cells = taller
        if len(of_cells) > len(of_reel):
            raise CellsNotFree
    if _in_lowest_terms(of_cells) != _in_lowest_terms(of_reel):
        raise CellsNotFree


class _Spreads:
    """The ways to spread some picks over reels of these `heights`, and the step from one layer to the next."""

    def __init__(self, heights: Sequence[int]) -> None:
        self.cells = sum(heights)
        shape = [height + 1 for height in heights]
        taken = np.indices(shape).reshape(len(shape), -1)  # It has a column for each spread, in dictionary order.
        picks = taken.sum(axis=0)
        place_in_layer = np.zeros(len(picks), np.intp)
        self._steps: list[list[tuple[Array, Array]]] = []
        for count in range(self.cells + 1):
            spreads = np.flatnonzero(picks == count)
            place_in_layer[spreads] = np.arange(len(spreads))
            steps = []
            for reel in range(len(shape)):
                targets = np.flatnonzero(taken[reel, spreads])
                one_pick_fewer = spreads[targets] - math.prod(shape[reel + 1 :])
                steps.append((place_in_layer[one_pick_fewer], targets))
            self._steps.append(steps)
        self._sizes = np.bincount(picks).tolist()

    def one_more(self, layer: Array, count: int, weights: Sequence[int]) -> Array:
        """Give the layer of `count` picks, whose last is of a symbol that has these `weights` on the reels."""
        larger = np.zeros(self._sizes[count], object)
        for (sources, targets), weight in zip(self._steps[count], weights, strict=True):
            if weight:
                larger[targets] += layer[sources] * weight
        return larger

    def with_more(self, layers: _Layers, weights: Sequence[int], below: int) -> Iterator[tuple[int, int, Array]]:
        """Add to some layers each number `below` a bound of one symbol. Yield that number, the count, and the layer."""
        for count, layer in layers.items():
            yield 0, count, layer
            for added in range(1, min(below, self.cells - count + 1)):
                layer = self.one_more(layer, count + added, weights)
                yield added, count + added, layer * math.comb(count + added, added)


def _add_layer(layers: _Layers, count: int, layer: Array) -> None:
    layers[count] = layers[count] + layer if count in layers else layer


class FreeCells:
    """Counts the misses of some `parts`, each given as the thresholds that it must all reach.

    `codes` has the code of each face of each reel.
    Raises `CellsNotFree` unless the cells of each reel are independent, as far as the thresholds and codes can tell.
    """

    def __init__(
        self, reels: Sequence[Reel], parts: Sequence[Sequence[Threshold]], codes: Sequence[Sequence[int]], limit: int
    ) -> None:
        thresholds = [threshold for part in parts for threshold in part]
        self._least = [threshold.least for threshold in thresholds]
        self._part_of = [number for number, part in enumerate(parts) for _ in part]
        self._limit = limit
        self._work_done = 0
        self._screen_weight = math.prod(sum(sum(variant.weights) for variant in reel.variants) for reel in reels)
        # Reels that draw their cells alike are as one tall reel.
        heights: Counter[frozenset[tuple[_Tally, int]]] = Counter()
        for reel, reel_codes in zip(reels, codes, strict=True):
            tallies = list(zip(*(reel.seen(threshold.view) for threshold in thresholds), reel_codes, strict=True))
            of_cell = _tallies_of_cell(reel, tallies)
            height = len(reel.faces[0].paid)
            _check_is_free(reel, tallies, of_cell, height)
            heights[frozenset(of_cell.items())] += height
        self._heights = list(heights.values())
        draws = list(map(dict, heights))
        self._weights = {tally: [draw.get(tally, 0) for draw in draws] for draw in draws for tally in draw}
        self._weight_of_draws = math.prod(
            sum(draw.values()) ** height for draw, height in zip(draws, self._heights, strict=True)
        )
        self._own = [(*(int(owner == part) for owner in self._part_of), 0) for part in range(len(parts))]
        self._blank = (0,) * (len(thresholds) + 1)

    def _spend(self, steps: int) -> None:
        """Count the work of so many `steps` of all the layers, and raise `LimitError` once that is past the limit."""
        self._work_done += steps * len(self._heights) * math.prod(height + 1 for height in self._heights)
        if self._work_done > self._limit:
            raise past_the_limit(f"filling the cells symbol by symbol takes more than {self._limit:,} steps of work")

    def _bounds(self, shared: _Tally) -> tuple[int, ...]:
        """Give the number of its own cells with which each part wins, beside shared cells that have this tally."""
        bounds = [0] * len(self._own)
        for part, least, count in zip(self._part_of, self._least, shared, strict=False):
            bounds[part] = max(bounds[part], least - count)
        return tuple(bounds)

    def _shared_fillings(self, spreads: _Spreads) -> dict[_Tally, _Layers]:
        """Give the fillings of the shared cells by their tally, without those on which some part has won already."""
        fillings: dict[_Tally, _Layers] = {self._blank: {0: np.ones(1, object)}}
        for cell, weights in self._weights.items():
            if cell == self._blank or cell in self._own:
                continue
            self._spend(len(fillings))
            before = fillings
            fillings = defaultdict(dict)
            for tally, layers in before.items():
                for added, count, layer in spreads.with_more(layers, weights, below=spreads.cells + 1):
                    *counts, code = (so_far + added * more for so_far, more in zip(tally, cell, strict=True))
                    larger = (*map(min, counts, self._least), code)
                    if all(self._bounds(larger)):
                        _add_layer(fillings[larger], count, layer)
        return fillings

    def _filled(self, spreads: _Spreads, layers: _Layers, cell: _Tally, below: int) -> _Layers:
        """Give some layers with any number of one kind of `cell` added, that is `below` a bound."""
        if cell not in self._weights:
            return layers
        filled: _Layers = {}
        for _, count, layer in spreads.with_more(layers, self._weights[cell], below):
            _add_layer(filled, count, layer)
        return filled

    def misses(self) -> dict[int, int]:
        """Give the weight of each code among the screens on which no part wins. Raises `LimitError` past the limit."""
        self._spend(1)
        spreads = _Spreads(self._heights)
        shared_by_bounds: defaultdict[tuple[int, ...], list[tuple[int, _Layers]]] = defaultdict(list)
        for tally, layers in self._shared_fillings(spreads).items():
            shared_by_bounds[self._bounds(tally)].append((tally[-1], layers))
        self._spend(sum(min(bound - 1, spreads.cells) for bounds in shared_by_bounds for bound in bounds))

        blanks = self._filled(spreads, {0: np.ones(1, object)}, self._blank, below=spreads.cells + 1)
        lists_by_code: Counter[int] = Counter()
        for bounds, shared in shared_by_bounds.items():
            own = blanks
            for cell, bound in zip(self._own, bounds, strict=True):
                own = self._filled(spreads, own, cell, below=bound)
            for code, layers in shared:
                for count, layer in layers.items():
                    if (left := spreads.cells - count) in own:
                        # In dictionary order, the spreads that take the cells which these leave come in reverse.
                        lists_by_code[code] += math.comb(spreads.cells, count) * layer[::-1].dot(own[left])
        lists_per_screen = math.factorial(spreads.cells) // math.prod(map(math.factorial, self._heights))
        scale = Fraction(self._screen_weight, self._weight_of_draws * lists_per_screen)
        return {code: int(lists * scale) for code, lists in lists_by_code.items() if lists}
