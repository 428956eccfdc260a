"""What a trial run can reach, through each engine that makes one."""

import abc
import bdb
import collections
import contextlib
import cProfile
import enum
import functools
import heapq
import itertools
import logging
import operator
import random
import sys
import threading
import time
import types
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction as F
from typing import NamedTuple

import numpy as np
import pytest

import oddsverify as ov
from oddsverify.counting.engines.exploring import explorer
from oddsverify.counting.engines.guard import bytecode
from oddsverify.counting.engines.tracing.expressions import Expressions
from oddsverify.counting.spaces import draws

SPACE = ov.Draws(range(7), repeat=3)
LOGGER = logging.getLogger(__name__)


@pytest.fixture(autouse=True)
def trace_small_spaces(monkeypatch):
    monkeypatch.setattr(draws, "SMALL", 0)


def module(source):
    made = types.ModuleType("pay_table")
    exec(source, vars(made))
    return made


def as_game(rule):
    return lambda rng: rule((rng.randrange(7), rng.randrange(7), rng.randrange(7)))


class Symbol(enum.Enum):
    BELL, BAR = (2, "bell"), (5, "bar")

    def __init__(self, worth, title):
        self.worth = worth

    @property
    def doubled(self):
        return 2 * self.worth


class Line(NamedTuple):
    low: int
    high: int = 6

    def spread(self):
        return self.high - self.low


class Game(abc.ABC):
    __slots__ = ("rate",)

    def __init__(self, rate):
        self.rate = rate

    @abc.abstractmethod
    def pay(self, total): ...


class Slot(Game):
    TABLE = types.MappingProxyType({0: 3, 1: 0})

    def __init__(self):
        super().__init__(4)

    def pay(self, total):
        return self.TABLE[total % 2] * self.rate + self.bonus(total)

    @staticmethod
    def bonus(total):
        return total > 15


@dataclass(frozen=True, order=True, slots=True)
class Prize:
    size: int
    tags: tuple = field(default_factory=tuple)


class Token:
    def __init__(self, number):
        self.number = number

    def __hash__(self):
        return hash(self.number)

    def __eq__(self, other):
        return self.number == other.number


@functools.cache
def table_of(size):
    return [n * n % 7 for n in range(size)]


def with_debugging(total, debug=False):
    if debug:
        return time.time() + random.random()
    LOGGER.debug("total %s", total)
    return total


def imports_inside(x):
    from fractions import Fraction

    return Fraction(sum(x) % 3, 2)


class Round:
    def __init__(self):
        self.rate = 1

    @functools.cache  # noqa: B019
    def pay(self, total):
        return self.rate * (total > 3)

    def paid_twice(self, total):
        self.pay(17)
        self.rate = 2
        return self.pay(total)


@contextlib.contextmanager
def doubling():
    yield 2


def in_a_block(x):
    with doubling() as rate:
        return rate * x[0]


SCRAMBLED = set(range(0, 6400, 32))  # What is left of it lies in a far larger table than a copy would have.
SCRAMBLED -= set(range(0, 6400, 32)) - {32, 96, 256, 1056, 2048, 3008, 6368}
FROZEN = frozenset([7, 15, 23, 31])
SLOT, SYMBOLS, WILD, SECOND = Slot(), list(Symbol), frozenset({Token(1), Token(2)}), operator.itemgetter(1)
OTHER = module("RATE = 3\ndef pay(total): return total * RATE")
STRIP, VALUES = np.array([3, 1, 4, 1, 5, 9, 2]), {"a": 1, "b": 5}.values()
CIRCLE = {"pays": [1, 2]}
CIRCLE["itself"] = (CIRCLE,)


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: SYMBOLS[x[0] % 2].doubled + x[1],
        lambda x: SYMBOLS[sum(x) % 2],
        lambda x: SYMBOLS[x[0] % 2] is Symbol.BAR and x[1] > 2,
        lambda x: Line(min(x))._replace(high=9).spread(),
        lambda x: SLOT.pay(sum(x)),
        lambda x: Slot().pay(x[0] * x[1]),
        lambda x: max(Prize(x[0]), Prize(3)),
        lambda x: Token(x[0]) in WILD,
        lambda x: OTHER.pay(SECOND(x)),
        lambda x: table_of(7)[x[0]] + sum(VALUES),
        lambda x: int(STRIP[x[0]]) + CIRCLE["itself"][0]["pays"][x[1] % 2],
        lambda x: all(n > 1 for n in x) or any(n == 6 for n in x) or tuple(n % 2 for n in x),
        lambda x: with_debugging(sum(x)),
        lambda x: list(SCRAMBLED)[x[0]] * 1000 + next(iter(SCRAMBLED - {x[1]})) + next(iter(FROZEN)),
        lambda x: Round().paid_twice(sum(x)),
        in_a_block,
        functools.partial(functools.reduce, operator.add),
        imports_inside,
    ],
)
def test_ordinary_code_is_admitted(rule):
    truth, counts = Counter(map(rule, SPACE)), SPACE.tally(rule, engine="traced")
    assert counts == ov.explore(as_game(rule)) == truth
    assert set(map(type, counts)) == set(map(type, truth))


MEMOS = {
    "an attribute": "def memo(): return rule.memo\ndef start(): rule.memo = {}",
    "an OrderedDict": "MEMO = collections.OrderedDict()\ndef memo(): return MEMO",
    "a defaultdict": "MEMO = collections.defaultdict(int)\ndef memo(): return MEMO",
    "a default": "def memo(table={}): return table",
    "a class": "class Holder: memo = {}\ndef memo(): return Holder.memo",
    "a slot": "class H: __slots__ = 'memo'\nh = H(); h.memo = {}\ndef memo(): return h.memo",
    "a closure": "memo = (lambda table: lambda: table)({})",
    "a cache": "@functools.cache\ndef memo(): return {}",
    "a large table": "MEMO = dict.fromkeys(range(1000), 0)\ndef memo(): return MEMO",
}


@pytest.mark.parametrize("where", MEMOS)
def test_only_real_outcomes_reach_a_memo(where):
    rule = "def rule(x):\n key = (x[0] == x[1] == x[2],)\n return memo().setdefault(key[0] + 2000, key[0] * 9)"
    for count in (lambda rule: SPACE.tally(rule), lambda rule: ov.explore(as_game(rule))):
        game = module(f"import collections, functools\n{rule}\ndef start(): pass\n{MEMOS[where]}\nstart()")
        assert count(game.rule) == {0: 336, 9: 7}
        assert {type(part) for pair in game.memo().items() for part in pair} == {int}


def rarely(expression):
    """A rule that evaluates the expression on one outcome alone, with a draw as `n`."""
    return f"def rule(x):\n n = x[0]\n return {expression} if x == (1, 2, 3) else False"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("from operator import is_ as same\n" + rarely("same(n == 1, True)"), "is_"),
        ("kind = type\n" + rarely("kind(n) == int"), "type"),
        ("import builtins\n" + rarely("builtins.callable(n)"), "callable"),
        ("below = (5).__lt__\n" + rarely("below(n) == False"), "below"),
        (rarely("(5).__lt__(n) == False"), "__lt__"),
        ("ONE = 1\n" + rarely("n is ONE"), "`is`"),
        (rarely("n.__class__ == int"), "__class__"),
        ("def kind(n):\n match n:\n  case int(): return True\n" + rarely("kind(n)"), "class pattern"),
        ("import inspect\n" + rarely("inspect.isclass(n)"), "inspect.isclass"),
        (
            "import itertools\nticks = itertools.count()\n" + rarely("len(list(itertools.islice(ticks, 0)))"),
            "an iterator",
        ),
        ("import heapq\nHEAP = list(range(999))\ndef pop(): heapq.heappop(HEAP)\n" + rarely("pop()"), "changes HEAP"),
        ("import numpy\nROW = numpy.array([1, 2])\n" + rarely("int(ROW[n > 0].sum())"), "mask"),
        ("PAYS = [1]\n" + rarely("PAYS.append(n) or PAYS.pop()"), "changes PAYS"),
        ("class A:\n def __del__(self): pass\n" + rarely("bool(A())"), "A"),
    ],
)
def test_what_is_not_on_the_list_runs_plainly(source, cause):
    counts = SPACE.tally(module(source).rule)
    assert (counts, counts.engine) == (Counter(map(module(source).rule, SPACE)), "plain")
    assert cause in counts.reason


def test_a_tripwire_counts_even_if_the_function_swallows_it():
    def play(rng):
        try:
            return time.time() < rng.randrange(2)
        except BaseException:
            return False

    with pytest.raises(ov.OddsError, match="uses time.time"):
        ov.explore(play)


def test_drawn_objects_are_copied_with_the_rule():
    def double(win):
        return 2 * win

    tickets = [collections.deque(), collections.deque([1])]
    space = ov.Draws([double, abs, max], Symbol, range(7), range(2))
    counts = space.tally(
        lambda x: (x[0] == double, x[0] is max, x[1] == Symbol.BAR, x[2] + len(tickets[x[3]])), engine="traced"
    )
    assert (counts[True, False, True, 7], counts[False, True, False, 0], counts.engine) == (1, 1, "traced")


def test_a_cached_object_is_read_as_the_user_left_it():
    game = module("import functools\n@functools.cache\ndef rules(): return {'need': 99}")
    game.rules()["need"] = 18
    assert SPACE.tally(lambda x: sum(x) >= game.rules()["need"], engine="traced")[True] == 1


def test_a_stale_cache_is_not_gone_round():
    for decorator in ("cache", "lru_cache(maxsize=99, typed=True)"):
        game = module(f"import functools\nPAY = 5\n@functools.{decorator}\ndef pay(total): return PAY * (total > 16)")
        game.pay(17)
        assert SPACE.tally(lambda x, game=game: game.pay(sum(x))).engine == "traced"
        game.pay.cache_clear()
        game.pay(17)
        game.PAY = 9
        counts = SPACE.tally(lambda x, game=game: game.pay(sum(x)))
        assert (counts[5], counts[9], "stale" in counts.reason) == (3, 1, True)


@pytest.mark.parametrize("decorator", ["cache", "lru_cache(99)", "lru_cache(99, typed=True)"])
@pytest.mark.parametrize("call", ["pay(total, 1)", "pay(total, stake=1)", "pay(stake=1, total=total)"])
@pytest.mark.parametrize("result", ["win", "{0: win}"])
def test_every_entry_of_a_cache_is_checked(decorator, call, result):
    game = module(
        f"import functools\nPAY = 5\n@functools.{decorator}\n"
        f"def pay(total, stake):\n win = PAY * stake * (total > 8)\n return {result}\n"
        f"def rule(x):\n total = 49 * x[0] + 7 * x[1] + x[2]\n return {call}{'' if result == 'win' else '[0]'}"
    )
    game.rule((3, 1, 4))
    assert SPACE.tally(game.rule).engine == "traced"
    game.pay.cache_clear()
    game.rule((3, 1, 4))
    game.PAY = 9
    counts = SPACE.tally(game.rule)
    assert "stale" in counts.reason
    if decorator == "cache":  # A bounded cache has dropped the entry by the time that the count comes to it.
        assert counts == {0: 9, 5: 1, 9: 333}


def test_the_spot_check_catches_a_fault_that_no_witness_shows(monkeypatch):
    # The trace is right at the outcomes that stand for its two results, (0, 0, 0) and one with a 6.
    monkeypatch.setattr(Expressions, "power", lambda graph, node, _: graph.mul(node, graph.eq(node, graph.constant(6))))
    counts = SPACE.tally(lambda x: x[0] ** 2 > 4)
    assert (counts[True], counts.engine) == (4 * 49, "plain")


def die(rng):
    face = 6
    while face >= 6: face = rng.randrange(8)  # noqa: E701  # fmt: skip
    return face


def shortcuts():
    return ov.explore(die).probability(0), SPACE.tally(sum).engine


def test_shortcuts_work_under_a_profiler():
    assert cProfile.Profile().runcall(shortcuts) == (F(1, 6), "traced")


def test_shortcuts_work_at_a_debuggers_prompt():
    found = []

    class Prompt(bdb.Bdb):
        def user_line(self, frame):
            found.append((shortcuts(), SPACE.tally(lambda x: type(x[0]) is int and x == (1, 2, 3))[True]))
            self.set_quit()

    Prompt().runcall(lambda: None)
    assert found == [((F(1, 6), "traced"), 1)]


def test_a_hook_that_never_fires_switches_the_shortcuts_off(monkeypatch):
    monkeypatch.setattr(sys, "settrace", lambda hook: None)
    assert "hook does not fire" in SPACE.tally(sum).reason
    with pytest.raises(ov.OddsError, match="hook does not fire"):
        ov.explore(die)


def test_another_threads_randomness_is_not_blamed_on_the_function():
    def play(rng):
        return rng.randrange(50) + rng.randrange(50)

    stop = threading.Event()
    thread = threading.Thread(target=lambda: [random.random() for _ in iter(lambda: stop.wait(0.001), True)])
    thread.start()
    try:
        assert ov.explore(play)[49] == 50
    finally:
        stop.set()
        thread.join()


def test_on_an_untested_python_shortcuts_switch_off_and_say_why(monkeypatch):
    monkeypatch.setattr(bytecode, "NEWEST_TESTED", (3, 10))
    monkeypatch.setattr(explorer, "WIDE", 4)
    why = "tested up to CPython 3.10"
    assert why in SPACE.tally(sum).reason
    assert why in ov.Hands(ov.DECK, 2).tally(len, symmetry="suits").reason
    assert ov.explore(lambda rng: rng.randrange(50) < 7)[True] == 7
    for play in (die, lambda rng: rng.random() < 0.5):
        with pytest.raises(ov.OddsError, match=why):
            ov.explore(play)


def test_plainly_overrules_every_engine(command, save):
    with ov.plainly():
        assert SPACE.tally(sum, engine="traced").engine == "plain"
        assert ov.Hands(ov.DECK, 2).tally(len, symmetry="suits").engine == "plain"
    assert SPACE.tally(sum).engine == "traced"
    model = "import oddsverify as ov\nfigures = {ov.Draws([1, 2]).tally(sum, engine='traced').engine + '_ran': 1}"
    assert "plain_ran" in command("sheet", "--plain", save("model.py", model))[1]
    assert "traced_ran" in command("sheet", "model.py")[1]


def test_a_heap_of_the_functions_own_is_no_state():
    def play(rng):
        heap = [rng.randrange(3) for _ in itertools.repeat(None, 2)]
        heapq.heapify(heap)
        return heap[0]

    assert ov.explore(play) == {0: 5, 1: 3, 2: 1}
