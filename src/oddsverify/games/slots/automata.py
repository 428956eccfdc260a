"""Automata that read one input for each reel, and give a number. Each has a layer of states between two reels.

A `Machine` is a rule's states as they come. The other two forms merge states whose futures are alike: a `Product`
those that differ by a factor, which suits moments, and a `Sum` those that differ by an amount, which suits the sweep.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Move = tuple[int, int]  # A factor or an amount, and the next state.
Layer = list[tuple[Move, ...]]  # For each state, the move on each input.

INT64_BELOW = 1 << 62


def exact_type(most: int) -> Any:
    """The type of array that holds whole numbers up to this, with room to add two."""
    return np.int64 if most < INT64_BELOW else object


@dataclass(frozen=True)
class Machine:
    """`layers` lead from the one first state to the `ends`. Each move has a factor."""

    layers: list[Layer]
    ends: list[Any]

    @staticmethod
    def explore(
        start: Hashable, alphabets: Iterable[Sequence[Any]], step: Callable[[Any, int, Any], tuple[int, Hashable]]
    ) -> Machine:
        """`step(state, reel, input)` gives the factor and the next state."""
        layers, states = [], [start]
        for reel, alphabet in enumerate(alphabets):
            found: dict[Hashable, int] = {}
            layer = []
            for state in states:
                moves = [step(state, reel, shown) for shown in alphabet]
                layer.append(tuple([(factor, found.setdefault(after, len(found))) for factor, after in moves]))
            layers.append(layer)
            states = list(found)
        return Machine(layers, states)

    def weigh(self, inputs: Sequence[Sequence[int]], with_factors: bool) -> list[int]:
        """The weight that reaches each end, if each reel's inputs have these weights."""
        weights = [1]
        for layer, of_input, size in zip(
            self.layers, inputs, [*map(len, self.layers[1:]), len(self.ends)], strict=True
        ):
            before, weights = weights, [0] * size
            for weight, moves in zip(before, layer, strict=True):
                for (factor, after), share in zip(moves, of_input, strict=True):
                    weights[after] += weight * share * (factor if with_factors else 1)
        return weights

    def valued(self, value: Callable[[Any], Fraction | int]) -> Product:
        """The automaton that gives the `value` of its end, times the factors on the way."""
        values = list(map(value, self.ends))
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
        return Product(layers, Fraction(merged[0][0], scale))


@dataclass(frozen=True, eq=False)
class Product:
    """Its value is `scale` times the factors of the moves that it makes."""

    layers: list[Layer]
    scale: Fraction

    @cached_property
    def tables(self) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        return list(map(_as_arrays, self.layers))

    def as_sum(self, worth: int, only_whether: bool = False) -> Sum:
        """The automaton that gives `worth` times the factors; or just `worth` for any win, if `only_whether`."""

        def step(state: Move, reel: int, shown: int) -> tuple[int, Move]:
            factor, after = self.layers[reel][state[1]][shown]
            product = state[0] * (min(factor, 1) if only_whether else factor)
            return 1, (product, after if product else 0)

        machine = Machine.explore((1, 0), (range(len(layer[0])) for layer in self.layers), step)
        merged = [(product * worth, 0) for product, _ in machine.ends]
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


@dataclass(frozen=True, eq=False)
class Sum:
    """Its value is `certain`, plus the amounts of the moves that it makes from `start`, and at `most` so much.

    Each layer is a table of amounts and one of next states. An amount is added as soon as it is sure.
    In state 0 a rule has nothing more to add.
    """

    tables: list[tuple[NDArray[Any], NDArray[Any]]]
    certain: int
    start: int
    most: int
    is_counter: bool = False

    @staticmethod
    def counter(largest: Sequence[int], worth: int) -> Sum:
        """The automaton that adds up its inputs, of which each reel has a `largest`, times `worth`."""
        layers = [[tuple((count * worth, 0) for count in range(most + 1))] for most in largest]
        return Sum(list(map(_as_arrays, layers)), 0, 0, sum(largest) * worth, is_counter=True)


def _as_arrays(layer: Layer) -> tuple[NDArray[Any], NDArray[Any]]:
    numbers = [[number for number, _ in moves] for moves in layer]
    nexts = [[after for _, after in moves] for moves in layer]
    return np.array(numbers, exact_type(max(map(max, numbers)))), np.array(
        nexts, np.min_scalar_type(max(map(max, nexts)))
    )
