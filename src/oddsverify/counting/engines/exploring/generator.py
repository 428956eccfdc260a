"""An ideal `random.Random`, whose every draw is a fork in the path.

At a *fork* each option is followed by a walk of its own. A draw is either *listed*, with an option for each value, or
left *open*: the game then gets an `OpenNumber`, a stand-in that forks only when it is compared or its very value is
needed.
"""

import operator
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partialmethod
from typing import Any, NamedTuple, NoReturn

from oddsverify.counting.engines.exploring.domains import Domain
from oddsverify.counting.engines.exploring.fork_options import ForkOptions
from oddsverify.counting.engines.exploring.formulas import DRAW, Formula
from oddsverify.counting.engines.exploring.open_numbers import OpenNumber, made_real
from oddsverify.counting.engines.exploring.walks import (
    RANDOM_VALUES,
    EndOfRun,
    GeneratorCall,
    Replay,
    Walk,
    impure,
)
from oddsverify.counting.engines.exploring.weights import (
    REAL_GENERATOR,
    SMALLEST_CHANCE,
    GivenWeights,
    WeightedChoice,
    too_fine,
    weighted_choice,
    weighted_options,
)
from oddsverify.counting.engines.guard.known import ATOMS
from oddsverify.counting.engines.guard.snapshots import is_unwritten_list
from oddsverify.counting.outcomes import unhashable
from oddsverify.errors import OddsError, short_repr

WIDE = 1 << 16  # A draw of more values is *wide*, and is always left open, as listing it takes too many paths.

GameFunction = Callable[[Any], Any]  # It takes a generator, and gives the result of one round.

_LONG_TABLE = 50  # Fewer weights than this are quick to read at every call.
_MOST_TABLES = 256  # A game may make a new table in every run, so only so many are remembered.

_NUMERATORS = Domain.of_range(range(RANDOM_VALUES), RANDOM_VALUES)
_RANDOM_FLOAT = Formula(operator.truediv, DRAW, RANDOM_VALUES)
# The gap between values of `random`. It is a power of two, so multiplying by it is exact, and quicker than dividing.
_RANDOM_SPACING = 1 / RANDOM_VALUES
_SUPPORTED = "randrange, randint, choice, choices, sample, shuffle, getrandbits, randbytes, random and uniform"


class _KnownTable(NamedTuple):
    """A long table of weights that `choices` has read."""

    table: Sequence[Any]  # It is held so that its id stays its own.
    weights: Sequence[Any]  # What it held then.
    choice: WeightedChoice


class IdealRandom(random.Random):
    """A generator that takes its draws from a walk or a replay. In a walk, a number may be an `OpenNumber`.

    Each method means what it does in `random.Random`. Bad arguments raise what the real generator raises, since the
    game may rely on that. Arguments that the real generator accepts and then mishandles end the run with an error.
    """

    __slots__ = ("_run",)
    _run: Walk | Replay

    def __init__(self, run: Walk | Replay) -> None:
        _set_run(self, run)

    # A game is handed the same generator round after round, so anything kept on it or under it outlives the call.
    def __setattr__(self, name: str, value: object) -> NoReturn:
        self._run.stop(impure(f"it sets rng.{name}"))

    def __hash__(self) -> NoReturn:
        self._run.stop(impure("it uses the generator as a key"))

    def random(self) -> Any:
        """Draw one of the 2**53 floats that the real generator can give."""
        run = self._run
        if type(run) is Replay:
            return run.draw(("random",)) * _RANDOM_SPACING
        draw = run.open_draw(("random",), _numerator_options)
        if draw.is_closed:
            return draw.domain.first * _RANDOM_SPACING
        return OpenNumber(run, draw, _RANDOM_FLOAT).offered()

    def uniform(self, a: float, b: float) -> Any:
        """Draw a float from `a` to `b`, by the real generator's own formula."""
        return a + (b - a) * self.random()

    def getrandbits(self, k: int, /) -> Any:
        """Draw an integer of `k` bits."""
        if operator.index(k) < 0:
            raise ValueError("the number of bits cannot be negative")
        return self._draw_from(("getrandbits", int(k)), range(1 << int(k)))

    def randbytes(self, n: int) -> bytes:
        """Draw `n` bytes, each as a draw of its own."""
        self.getrandbits(min(operator.index(n), 0))  # This raises for a negative number.
        return bytes(self._draw_index("randbytes", 256) for _ in range(n))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        """Draw a member of `range(start, stop, step)`."""
        # Plain ints need no check. Anything else, such as an open number or a float, is put to the real generator.
        are_ints = type(start) is int and type(step) is int
        is_usual = are_ints and (type(stop) is int or (stop is None and step == 1))
        if not is_usual:
            start, stop, step = map(made_real, (start, stop, step))
            self._check_randrange(start, stop, step)
        elif stop is None and 0 < start <= self._run.most_listed:  # The usual call needs no `range` made.
            return self._run.draw(("randrange", 0, start), _range_options)
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            raise ValueError(f"cannot draw from the empty {values}")
        call: GeneratorCall = "randrange", values.start, values.stop
        if step != 1:
            call = *call, values.step
        return self._draw_from(call, values)

    def randint(self, a: int, b: int) -> Any:
        """Draw an integer from `a` to `b`, both included."""
        if type(a) is not int or type(b) is not int:
            a = made_real(a)
            b = made_real(b)
            REAL_GENERATOR.randint(a, b)  # This is called only for the errors that it raises.
            # The real one adds 1 to `b` in its own type, in which one of numpy's integers may wrap round.
            if hasattr(b, "__index__") and b + 1 != operator.index(b) + 1:
                self._refuse(f"randint was given {short_repr(b)}, which overflows when 1 is added to it: give an int")
        elif 0 <= b - a < self._run.most_listed:  # The usual call needs no `range` made.
            return self._run.draw(("randrange", a, b + 1), _range_options)
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        """Draw a member of a sequence. Only a member of a range can stay open."""
        if not len(seq):
            raise IndexError("cannot choose from an empty sequence")
        if isinstance(seq, range):
            values = range(seq.start, seq.stop, seq.step)  # `seq` may be a TwinRange.
            return self._draw_from(("choice", values), values)
        return seq[self._draw_index("choice", len(seq))]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        """Draw `k` members with replacement, by exactly the weights that are given."""
        length = len(population)
        picks = range(operator.index(k))
        if weights is None and cum_weights is None:
            # The real `choices` scales one float, which cannot give so many members even chances.
            if length * SMALLEST_CHANCE > 1:
                self._refuse(too_fine(Fraction(1, length)))
            return [self.choice(population) for _ in picks]
        choice = self._weighted_choice(length, weights, cum_weights)
        call = "choices", choice.weights
        return [population[self._run.draw(call, lambda _: choice.options)] for _ in picks]

    def _weighted_choice(self, length: int, weights: Any, cum_weights: Any) -> WeightedChoice:
        """Give the choice that a call of `choices` makes, without reading again a long table that is as it was."""
        table = cum_weights if weights is None else weights
        has_one_table = weights is None or cum_weights is None
        if length < _LONG_TABLE or not has_one_table or not self._is_lasting(table):
            return self._read_weights(length, weights, cum_weights)
        tables = self._run.answers.weight_tables
        key = id(table), length, weights is None
        known: _KnownTable | None = tables.get(key)
        # Comparing the very same numbers is many times quicker than reading them.
        if known and (table is known.weights or table == known.weights):
            return known.choice
        choice = self._read_weights(length, weights, cum_weights)
        if ATOMS.issuperset(map(type, table)):
            if len(tables) == _MOST_TABLES:
                tables.clear()
            tables[key] = _KnownTable(table, table[:], choice)
        return choice

    def _is_lasting(self, table: Any) -> bool:
        """Tell whether a table of weights that equals what it was has the same meaning too.

        A list may since have been given equal numbers of another type. A twin's sealed list would have announced that.
        A replay only confirms its walk, which has seen to it.
        """
        if type(table) is list:
            return isinstance(self._run, Replay)
        return type(table) is tuple or is_unwritten_list(table)

    def _read_weights(self, length: int, weights: Any, cum_weights: Any) -> WeightedChoice:
        """Read each weight of a call of `choices`. The run ends if the real generator would mishandle them."""
        if cum_weights is not None:  # The real generator indexes them, so an iterator must fail.
            cum_weights = [cum_weights[index] for index in range(len(cum_weights))]
        real_weights = _real_weights(weights)
        real_cum_weights = _real_weights(cum_weights)
        try:
            return weighted_choice(length, real_weights, real_cum_weights)
        except OddsError as error:
            self._refuse(str(error))

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        """Draw `k` members without replacement. `counts` says how many of each there are."""
        if not isinstance(population, Sequence):
            raise TypeError("the population must be a sequence")
        k = operator.index(k)
        if counts is None:
            indices = self._sample_indices(len(population), k)
        else:
            indices = self._sample_by_counts(len(population), k, list(map(made_real, counts)))
        return [population[index] for index in indices]

    def shuffle(self, x: Any) -> None:
        """Put a list in a random order, as Fisher and Yates do."""
        for last in range(len(x) - 1, 0, -1):
            other = self._draw_index("shuffle", last + 1)
            x[last], x[other] = x[other], x[last]

    def _draw_from(self, call: GeneratorCall, values: range) -> Any:
        """Draw one of the values. The number is open only in a walk, and if they are more than its `most_listed`."""
        run = self._run
        if isinstance(run, Replay):
            return run.draw(call)
        size = -((values.start - values.stop) // values.step)  # This rounds up. `len` fails past 2**63.
        if size <= run.most_listed:
            return run.draw(call, lambda _: ForkOptions(values, weights=None, total=size))
        draw = run.open_draw(call, lambda _: ForkOptions([run.answers.domain(values, size)], [size], total=size))
        return draw.domain.first if draw.is_closed else OpenNumber(run, draw, DRAW).offered()

    def _draw_index(self, method: str, length: int) -> Any:
        """Draw a real index. Its very value is needed, so leaving it open would save no paths."""
        if length <= WIDE:
            return self._run.draw((method, length), _range_options)
        return int(self._draw_from((method, length), range(length)))

    def _sample_indices(self, length: int, k: int) -> list[int]:
        """Draw `k` different indices below `length`."""
        if not 0 <= k <= length:
            raise ValueError("the sample is negative, or larger than the population")
        indices: list[int] = []
        for _ in range(k):
            index = self._draw_index("sample", length - len(indices))
            for taken in sorted(indices):  # It was drawn among those that are left, so it skips the others.
                if index >= taken:
                    index += 1
            indices.append(index)
        return indices

    def _sample_by_counts(self, length: int, k: int, counts: list[int]) -> list[int]:
        """Draw `k` indices below `length`, and take one from the count of each that is drawn."""
        REAL_GENERATOR.sample(range(length), k, counts=counts)  # This is called only for the errors that it raises.
        if not all(type(count) in (int, bool) and count >= 0 for count in counts):
            self._refuse(f"sample was given the counts {short_repr(counts)}, but each must be an int, 0 or more")
        indices = []
        for _ in range(k):
            index = self._run.draw(("sample", tuple(counts)), lambda _: weighted_options(counts))
            counts[index] -= 1
            indices.append(index)
        return indices

    def _check_randrange(self, start: Any, stop: Any, step: Any) -> None:
        """Raise what the real `randrange` raises for these arguments, and refuse those that only Python 3.11 takes."""
        if stop is None and step == 1:
            REAL_GENERATOR.randrange(start)
        else:
            REAL_GENERATOR.randrange(start, stop, step)
        if any(isinstance(argument, (float, Fraction)) for argument in (start, stop, step)):
            self._refuse("randrange was given a number that is no int, which fails from Python 3.12 on: give an int")

    def _refuse(self, complaint: str) -> NoReturn:
        """End the run with an `OddsError` that gives the complaint and the draws so far."""
        self._run.stop(OddsError(f"{complaint} (after {self._run.story()})"))

    def _unsupported(self, method: str, /, *args: Any, **options: Any) -> NoReturn:
        self._run.stop(OddsError(f"explore cannot follow rng.{method}() exactly: it supports {_SUPPORTED}"))


_set_run = vars(IdealRandom)["_run"].__set__  # This gets past `__setattr__`.

# Every other public method of the real generator, such as `gauss` or `seed`, is refused.
for _name in dir(random.Random):
    if not _name.startswith("_") and _name not in vars(IdealRandom) and callable(getattr(random.Random, _name)):
        setattr(IdealRandom, _name, partialmethod(IdealRandom._unsupported, _name))


def run_on(play: GameFunction, run: Walk | Replay) -> Any:
    """Give the result of `play` with its draws taken from `run`. A walk that was ended at a loop gives None.

    Raises `OddsError` if the run was stopped, or if the game raised an error, which is then the `__cause__`.
    """
    result = None
    try:
        result = play(IdealRandom(run))
        try:
            hash(result)  # This also makes real any open number in it.
        except TypeError:
            run.stop(unhashable(result))
    except EndOfRun:
        pass
    except Exception as error:
        if not run.error:
            raise OddsError(f"the function raised {short_repr(error, 200)} after {run.story()}") from error
    if run.error:
        raise run.error
    return result


@lru_cache(maxsize=256)
def _range_options(call: GeneratorCall) -> ForkOptions:
    """Give the fork of a call whose arguments are those of the `range` that it draws from."""
    _method, *bounds = call
    values = range(*bounds)
    return ForkOptions(values, weights=None, total=len(values))


@cache
def _numerator_options(call: GeneratorCall) -> ForkOptions:
    """Give the fork that opens a call of `random`. Its one option is all the integers that it may divide."""
    return ForkOptions([_NUMERATORS], weights=[RANDOM_VALUES], total=RANDOM_VALUES)


def _real_weights(weights: Iterable[Any] | None) -> GivenWeights:
    """Give the weights as a tuple, with any open number among them made real. None stays None."""
    return None if weights is None else tuple(map(made_real, weights))
