"""An ideal `random.Random`, whose every draw is a fork in the path."""

import operator
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, partialmethod
from typing import Any, NoReturn

from oddsverify.counting.engines.exploring.choices import REAL, SMALLEST_CHANCE, too_fine, weighted, weighted_choice
from oddsverify.counting.engines.exploring.formulas import DRAW, Formula
from oddsverify.counting.engines.exploring.lazy import Lazy, made_real
from oddsverify.counting.engines.exploring.walks import Replay, Stop, Walk, impure
from oddsverify.counting.outcomes import unhashable
from oddsverify.errors import OddsError, short_repr

WIDE = 1 << 16  # A draw of more values is always left open.

_NUMERATORS = range(2**53)
_FRACTION = Formula(operator.truediv, DRAW, 2**53)
_SUPPORTED = "randrange, randint, choice, choices, sample, shuffle, getrandbits, randbytes, random and uniform"


class IdealRandom(random.Random):
    """Bad arguments raise what the real generator raises, since the game may rely on that."""

    _run: Walk | Replay

    def __init__(self, run: Walk | Replay) -> None:
        vars(self)["_run"] = run

    # A game is handed the same generator round after round, so anything kept on it or under it outlives the call.
    def __setattr__(self, name: str, value: object) -> NoReturn:
        self._run.stop(impure(f"it sets rng.{name}"))

    def __hash__(self) -> NoReturn:
        self._run.stop(impure("it uses the generator as a key"))

    def _uniform(self, call: tuple[Any, ...], values: range, listed: int = 0) -> Any:
        size = -((values.start - values.stop) // values.step)  # `len` fails past 2**63.
        if size <= listed or size <= self._run.listed:
            return self._run.draw(call, lambda: (values, None, size))
        drawn = self._run.wide(call, values, size)
        return Lazy(self._run, drawn, DRAW).offered() if type(self._run) is Walk else drawn

    def random(self) -> Any:
        drawn = self._run.wide(("random",), _NUMERATORS, 2**53)
        return Lazy(self._run, drawn, _FRACTION).offered() if type(self._run) is Walk else drawn / 2**53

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
            REAL.randrange(*([start] if stop is None and step == 1 else [start, stop, step]))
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
            REAL.randint(a, b)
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
            values = range(seq.start, seq.stop, seq.step)  # It may be the twin's kind.
            return self._uniform(("choice", values), values)
        return seq[self._index("choice", len(seq))]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        length, picks = len(population), range(max(0, operator.index(k)))
        if weights is None and cum_weights is None:
            if length * SMALLEST_CHANCE > 1:
                self._refuse(too_fine(Fraction(1, length)))
            return [self.choice(population) for _ in picks]
        cum_weights = cum_weights if cum_weights is None else [cum_weights[at] for at in range(len(cum_weights))]
        tables = [None if table is None else tuple(map(made_real, table)) for table in (weights, cum_weights)]
        try:
            shares, options = weighted_choice(length, *tables)
        except OddsError as error:
            self._refuse(error)
        return [population[self._run.draw(("choices", shares), lambda: options)] for _ in picks]

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        if not isinstance(population, Sequence):
            raise TypeError("the population must be a sequence")
        k, left = operator.index(k), None if counts is None else list(map(made_real, counts))
        if left is not None:
            REAL.sample(range(len(population)), k, counts=left)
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
                at = self._run.draw(("sample", tuple(left)), partial(weighted, left))
                left[at] -= 1
            places.append(at)
        return [population[at] for at in places]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            at = self._index("shuffle", last + 1)
            x[last], x[at] = x[at], x[last]


def run_on(play: Callable[[Any], Any], run: Walk | Replay) -> Any:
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


def _unsupported(rng: IdealRandom, name: str, /, *args: Any, **options: Any) -> NoReturn:
    rng._run.stop(OddsError(f"explore cannot follow rng.{name}() exactly: it supports {_SUPPORTED}"))


for _name in dir(random.Random):
    if not _name.startswith("_") and _name not in vars(IdealRandom) and callable(getattr(random.Random, _name)):
        setattr(IdealRandom, _name, partialmethod(_unsupported, _name))
