"""An ideal `random.Random`, whose every draw is a fork in the path."""

import math
import operator
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

from oddsverify.counting.engines.exploring.choices import SMALLEST_CHANCE, exact_shares, too_fine
from oddsverify.counting.engines.exploring.formulas import DRAW, Formula
from oddsverify.counting.engines.exploring.lazy import Lazy, made_real
from oddsverify.counting.engines.exploring.walks import Options, Run, Stop, Walk, Wide, impure, size
from oddsverify.counting.outcomes import unhashable
from oddsverify.errors import OddsError, short_repr

WIDE = 1 << 16  # A draw of more values is always left open.

_FRACTION = Formula(operator.truediv, DRAW, 2**53, is_whole=False)
_SUPPORTED = "randrange, randint, choice, choices, sample, shuffle, getrandbits, randbytes, random and uniform"
_REAL = random.Random(0)  # Unusual arguments are put to it first, for the errors that it raises.


def _weighted(weights: Sequence[Any]) -> Options:
    scale = math.lcm(*(weight.denominator for weight in weights))
    possible = [at for at, weight in enumerate(weights) if weight]
    return possible, [int(weights[at] * scale) for at in possible]


class IdealRandom(random.Random):
    """Bad arguments raise what the real generator raises, since the game may rely on that."""

    _run: Run

    def __new__(cls, run: Run) -> "IdealRandom":
        return super().__new__(cls, 0)  # type: ignore[call-arg]

    def __init__(self, run: Run) -> None:
        vars(self)["_run"] = run

    # A game is handed the same generator round after round, so anything kept on it or under it outlives the call.
    def __setattr__(self, name: str, value: object) -> NoReturn:
        self._run.stop(impure(f"it sets rng.{name}"))

    def __hash__(self) -> NoReturn:
        self._run.stop(impure("it uses the generator as a key"))

    def _uniform(self, call: tuple[Any, ...], values: range, formula: Formula = DRAW, listed: int = 0) -> Any:
        if size(values) <= max(listed, self._run.listed):
            return self._run.draw(call, lambda: (values, None))
        drawn = self._run.wide(call, values)
        if isinstance(drawn, Wide):
            assert isinstance(self._run, Walk)
            return Lazy(self._run, drawn, formula).offered()
        return formula.at(drawn)

    def random(self) -> Any:
        return self._uniform(("random",), range(2**53), _FRACTION)

    def uniform(self, a: float, b: float) -> Any:
        return a + (b - a) * self.random()

    def getrandbits(self, k: int, /) -> Any:
        if operator.index(k) < 0:
            raise ValueError("the number of bits cannot be negative")
        return self._uniform(("getrandbits", int(k)), range(1 << int(k)))

    def randbytes(self, n: int) -> bytes:
        self.getrandbits(min(operator.index(n), 0))  # A negative number is an error.
        return bytes(self._index("randbytes", 256) for _ in range(n))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        if not (type(start) is type(step) is int and (type(stop) is int or (stop is None and step == 1))):
            start, stop, step = map(made_real, (start, stop, step))
            _REAL.randrange(*([start] if stop is None and step == 1 else [start, stop, step]))
            if any(isinstance(argument, (float, Fraction)) for argument in (start, stop, step)):
                self._refuse("randrange was given a number that is no int, which fails from Python 3.12 on")
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            raise ValueError(f"cannot draw from the empty {values}")
        call = "randrange", values.start, values.stop
        return self._uniform(call if step == 1 else (*call, values.step), values)

    def randint(self, a: int, b: int) -> Any:
        if not type(a) is type(b) is int:
            a, b = made_real(a), made_real(b)
            _REAL.randint(a, b)
            if hasattr(b, "__index__") and b + 1 != operator.index(b) + 1:
                self._refuse(f"randint was given {short_repr(b)}, which overflows when 1 is added to it")
        return self.randrange(a, b + 1)

    def _refuse(self, complaint: object) -> NoReturn:
        self._run.stop(OddsError(f"{complaint} (after {self._run.story()})"))

    def _index(self, name: str, length: int) -> int:
        return int(self._uniform((name, length), range(length), listed=WIDE))

    def choice(self, seq: Any) -> Any:
        if not len(seq):
            raise IndexError("cannot choose from an empty sequence")
        if isinstance(seq, range):
            return self._uniform(("choice", seq), seq)
        return seq[self._index("choice", len(seq))]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        length, picks = len(population), range(max(0, operator.index(k)))
        if weights is None and cum_weights is None:
            if length * SMALLEST_CHANCE > 1:
                self._refuse(too_fine(Fraction(1, length)))
            return [self.choice(population) for _ in picks]
        if cum_weights is not None:
            cum_weights = [made_real(cum_weights[at]) for at in range(len(cum_weights))]
        if weights is not None:
            weights = list(map(made_real, weights))
        try:
            shares = exact_shares(length, weights, cum_weights)
        except OddsError as error:
            self._refuse(error)
        return [population[self._run.draw(("choices", shares), lambda: _weighted(shares))] for _ in picks]

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        if not isinstance(population, Sequence):
            raise TypeError("the population must be a sequence")
        k, left = operator.index(k), None if counts is None else list(map(made_real, counts))
        if left is not None:
            _REAL.sample(range(len(population)), k, counts=left)
            if not all(type(count) in (int, bool) and count >= 0 for count in left):
                self._refuse(f"sample was given the counts {short_repr(left)}, but each must be an int, 0 or more")
        elif not 0 <= k <= len(population):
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


def run_on(play: Callable[[Any], Any], run: Run) -> Any:
    """The result of `play` with its draws taken from `run`."""
    result = None
    try:
        result = play(IdealRandom(run))
        try:
            hash(result)  # This also makes real any wide draw in it.
        except TypeError:
            run.stop(unhashable(result))
    except Stop:
        pass
    except Exception as error:
        if not run.error:
            raise OddsError(f"the function raised {short_repr(error, 200)} after {run.story()}") from error
    if run.error:
        raise run.error
    return result


def _refusing(name: str) -> Callable[..., NoReturn]:
    def method(self: IdealRandom, *args: Any, **options: Any) -> NoReturn:
        self._run.stop(OddsError(f"explore cannot follow rng.{name}() exactly: it supports {_SUPPORTED}"))

    return method


for _name in dir(random.Random):
    if not _name.startswith("_") and _name not in vars(IdealRandom) and callable(getattr(random.Random, _name)):
        setattr(IdealRandom, _name, _refusing(_name))
