"""Automata that read one input for each reel, and give a number. Each has a layer of states between two reels.

A `Machine` has a rule's states as they come. Merging the states whose futures differ by a factor makes it small for
moments. A `Sum` merges those that differ by an amount, which suits the sweep.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.games.slots.awards import Combination
from oddsverify.games.slots.engines.reels import Channel, View
from oddsverify.games.slots.work import past_the_limit

Array = NDArray[Any]
Move = tuple[int, int]  # A factor or an amount, and the next state.
Layer = list[tuple[Move, ...]]  # For each state, the move on each input.

INT64_BELOW = 1 << 62
_WORK_PER_MOVE = 20  # In the units of a limit, which are the sweep's.
_FREE_MOVES = 50_000  # So many are allowed under any limit: they take no time to speak of.


def exact_type(most: int) -> Any:
    """The type of array that holds whole numbers up to this, with room to add two."""
    return np.int64 if most < INT64_BELOW else object


class Edges(NamedTuple):
    """A layer by its pairs of states. `factors` has a row for each, with the factor on each input, or 0."""

    sources: Array
    targets: Array
    factors: Array


@dataclass(frozen=True, eq=False)
class Machine:
    """`layers` lead from the one first state to the `ends`. Each move has a factor."""

    layers: list[Layer]
    ends: list[Any]

    @staticmethod
    def explore(
        start: Hashable,
        alphabets: Iterable[Sequence[Any]],
        step: Callable[[Any, int, Any], tuple[int, Hashable]],
        limit: int | None = None,
    ) -> Machine:
        """`step(state, reel, input)` gives the factor and the next state."""
        layers, states, size = [], [start], 0
        for reel, alphabet in enumerate(alphabets):
            size += len(states) * len(alphabet)
            if limit is not None and size > (most := max(_FREE_MOVES, limit // _WORK_PER_MOVE)):
                raise past_the_limit(f"the rule has {size:,} moves by reel {reel + 1}, past the limit of {most:,}")
            found: dict[Hashable, int] = {}
            layer = []
            for state in states:
                moves = [step(state, reel, shown) for shown in alphabet]
                layer.append(tuple([(factor, found.setdefault(after, len(found))) for factor, after in moves]))
            layers.append(layer)
            states = list(found)
        return Machine(layers, states)

    @cached_property
    def without_factors(self) -> Machine:
        if all(factor == 1 for layer in self.layers for moves in layer for factor, _ in moves):
            return self
        layers = [[tuple([(1, after) for _, after in moves]) for moves in layer] for layer in self.layers]
        return Machine(layers, self.ends)

    @cached_property
    def _by_values(self) -> dict[tuple[Fraction | int, ...], Machine]:
        return {}

    def valued(self, value: Callable[[Any], Fraction | int]) -> Machine:
        """The smallest machine that gives the `value` of its end, times the factors. Its one end is a last factor."""
        values = tuple(map(value, self.ends))
        if values not in self._by_values:
            self._by_values[values] = self._merged(values)
        return self._by_values[values]

    def _merged(self, values: Sequence[Fraction | int]) -> Machine:
        scale = math.lcm(*{one.denominator for one in values})
        merged = [(one.numerator * (scale // one.denominator), 0) for one in values]
        layers: list[Layer] = []
        for layer in reversed(self.layers):
            rows: dict[tuple[Move, ...], int] = {}
            ahead, merged = merged, []
            for moves in layer:
                factors = [factor * ahead[after][0] for factor, after in moves]
                common = math.gcd(*factors)
                pairs = zip(factors, moves, strict=True)
                row = tuple([(factor // common, ahead[after][1]) if factor else (0, 0) for factor, (_, after) in pairs])
                merged.append((common, rows.setdefault(row, len(rows))))
            layers.insert(0, list(rows))
        return Machine(layers, [Fraction(merged[0][0], scale)])

    @cached_property
    def edges(self) -> list[Edges]:
        return list(map(_edges, self.layers))

    @cached_property
    def as_sum(self) -> Sum:
        """For a `valued` machine that gives whole numbers."""

        def step(state: Move, reel: int, shown: int) -> tuple[int, Move]:
            factor, after = self.layers[reel][state[1]][shown]
            return 1, (state[0] * factor, after if state[0] * factor else 0)

        machine = Machine.explore((1, 0), (range(len(layer[0])) for layer in self.layers), step)
        merged = [(int(product * self.ends[0]), 0) for product, _ in machine.ends]
        most, layers = max(merged)[0], []
        for layer in reversed(machine.layers):
            rows = {((0, 0),) * len(layer[0]): 0}
            ahead, merged = merged, []
            for moves in layer:
                least = min([ahead[after][0] for _, after in moves])
                row = tuple([(ahead[after][0] - least, ahead[after][1]) for _, after in moves])
                merged.append((least, rows.setdefault(row, len(rows))))
            layers.append(list(rows))
        return Sum(list(map(_as_arrays, reversed(layers))), *merged[0], most)


class Threshold(NamedTuple):
    """The sum of what a `view` gives on each reel is `least` or more."""

    view: View
    least: int


class Part(NamedTuple):
    """A term of a spin's win: a `machine`, and the channel that it reads on each reel.

    As a way to pay gives it, each end is a tuple of winning combinations, whose credits the factors multiply.
    If the machine only adds up its inputs, `of_count` gives the end for each sum.
    If it wins credits just where all of some `thresholds` are reached, and never plays, it may say so.
    """

    machine: Machine
    channels: tuple[Channel, ...]
    of_count: Callable[[int], tuple[Combination, ...]] | None = None
    thresholds: tuple[Threshold, ...] | None = None


@dataclass(frozen=True, eq=False)
class Sum:
    """Its value is `certain`, plus the amounts of the moves that it makes from `start`, and at `most` so much.

    Each layer is a table of amounts and one of next states. An amount is added as soon as it is sure.
    In state 0 a rule has nothing more to add.
    """

    tables: list[tuple[Array, Array]]
    certain: int
    start: int
    most: int
    is_counter: bool = False

    @staticmethod
    def counter(alphabets: Sequence[Sequence[Any]], worth: int) -> Sum:
        """The automaton that adds up its inputs, times `worth`."""
        layers = [[tuple((count * worth, 0) for count in counts)] for counts in alphabets]
        return Sum(list(map(_as_arrays, layers)), 0, 0, sum(map(max, alphabets)) * worth, is_counter=True)


def _edges(layer: Layer) -> Edges:
    rows: dict[tuple[int, int], list[int]] = {}
    for state, moves in enumerate(layer):
        for shown, (factor, after) in enumerate(moves):
            if factor:
                rows.setdefault((state, after), [0] * len(moves))[shown] = factor
    pairs = np.array(list(rows), np.intp).reshape(-1, 2)
    factors = np.array(list(rows.values()), exact_type(max(map(max, rows.values()), default=0)))
    return Edges(pairs[:, 0], pairs[:, 1], factors.reshape(len(rows), len(layer[0])))


def _as_arrays(layer: Layer) -> tuple[Array, Array]:
    numbers = [[number for number, _ in moves] for moves in layer]
    nexts = [[after for _, after in moves] for moves in layer]
    number_type, state_type = exact_type(max(map(max, numbers))), np.min_scalar_type(max(map(max, nexts)))
    return np.array(numbers, number_type), np.array(nexts, state_type)
