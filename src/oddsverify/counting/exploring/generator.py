"""An ideal `random.Random`, whose every draw is a fork in the path."""

import math
import operator
import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NoReturn

from oddsverify.arithmetic.reading import named
from oddsverify.counting.exploring.lazy import Lazy
from oddsverify.counting.exploring.walks import Options, Run, Walk, Wide, size
from oddsverify.errors import OddsError

WIDE = 1 << 16

_SUPPORTED = "randrange, randint, choice, choices, sample, shuffle, getrandbits, randbytes, random and uniform"


def _weighted(weights: Sequence[Any]) -> Options:
    scale = math.lcm(*(weight.denominator for weight in weights))
    possible = [at for at, weight in enumerate(weights) if weight]
    return possible, [int(weights[at] * scale) for at in possible]


class IdealRandom(random.Random):
    """Bad arguments raise what the real generator raises, since the game may rely on that."""

    def __new__(cls, run: Run) -> "IdealRandom":
        return super().__new__(cls, 0)  # type: ignore[call-arg]

    def __init__(self, run: Run) -> None:
        self._run = run

    def _uniform(self, call: tuple[Any, ...], values: range, *steps: Callable[[Any], Any]) -> Any:
        if size(values) <= WIDE:
            return self._run.draw(call, lambda: (values, None))
        drawn = self._run.wide(call, values)
        if isinstance(drawn, Wide) and isinstance(self._run, Walk):
            return Lazy(self._run, drawn, steps)
        return steps[0](drawn) if steps else drawn

    def random(self) -> Any:
        return self._uniform(("random",), range(2**53), lambda bits: bits / 2**53)

    def uniform(self, a: float, b: float) -> Any:
        return a + (b - a) * self.random()

    def getrandbits(self, k: int, /) -> Any:
        if operator.index(k) < 0:
            raise ValueError("the number of bits cannot be negative")
        return self._uniform(("getrandbits", int(k)), range(1 << int(k)))

    def randbytes(self, n: int) -> bytes:
        return bytes(self.getrandbits(8) for _ in range(n))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        if stop is None and step != 1:
            raise TypeError("randrange needs a stop when it is given a step")
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            raise ValueError(f"cannot draw from the empty {values}")
        return self._uniform(("randrange", values.start, values.stop, *[values.step] * (step != 1)), values)

    def randint(self, a: int, b: int) -> Any:
        return self.randrange(a, b + 1)

    def _index(self, name: str, length: int) -> int:
        return int(self._uniform((name, length), range(length)))

    def choice(self, seq: Any) -> Any:
        if not len(seq):
            raise IndexError("cannot choose from an empty sequence")
        if isinstance(seq, range):
            return self._uniform(("choice", seq), seq)
        return seq[self._index("choice", len(seq))]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("give weights or cum_weights, not both")
        shares = [self._weight(weight) for weight in (cum_weights if weights is None else weights)]
        if weights is None:
            shares = [after - before for before, after in pairwise([0, *shares])]
        if len(shares) != len(population):
            raise ValueError("there must be one weight for each member of the population")
        if any(share < 0 for share in shares):
            self._run.stop(OddsError(f"choices was given a negative weight, after {self._run.story()}"))
        if not any(shares):
            raise ValueError("the weights must total more than zero")
        call = "choices", tuple(int(share) if share.denominator == 1 else share for share in shares)
        return [population[self._run.draw(call, lambda: _weighted(shares))] for _ in range(k)]

    def _weight(self, weight: Any) -> Any:
        if isinstance(weight, str):
            raise TypeError("a weight must be a number")
        if isinstance(weight, float):
            weight = repr(float(weight))  # Read as the decimal that it prints as.
        try:
            return named(int(weight) if isinstance(weight, int) else weight, "a weight given to choices")
        except OddsError as error:
            self._run.stop(error)

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        if not isinstance(population, Sequence):
            raise TypeError("the population must be a sequence")
        left = None if counts is None else [operator.index(count) for count in counts]
        if left is not None and (len(left) != len(population) or min(left, default=0) < 0):
            raise ValueError("there must be one count, 0 or more, for each member of the population")
        if not 0 <= k <= (len(population) if left is None else sum(left)):
            raise ValueError("the sample is negative, or larger than the population")
        places: list[int] = []
        for _ in range(k):
            if left is None:
                at = self._index("sample", len(population) - len(places))
                for taken in sorted(places):
                    at += at >= taken
            else:
                at = self._run.draw(("sample", tuple(left)), partial(_weighted, left))
                left[at] -= 1
            places.append(at)
        return [population[at] for at in places]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            at = self._index("shuffle", last + 1)
            x[last], x[at] = x[at], x[last]


def _refusing(name: str) -> Callable[..., NoReturn]:
    def method(self: IdealRandom, *args: Any, **options: Any) -> NoReturn:
        self._run.stop(OddsError(f"explore cannot follow rng.{name}() exactly: it supports {_SUPPORTED}"))

    return method


for _name in dir(random.Random):
    if not _name.startswith("_") and _name not in vars(IdealRandom) and callable(getattr(random.Random, _name)):
        setattr(IdealRandom, _name, _refusing(_name))
