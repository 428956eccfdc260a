"""The checks that `explore` makes less often, each with the fault that it must still catch."""

import os
import random
import types
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

import oddsverify as ov
from oddsverify.counting.engines.exploring import explorer, generator, search, twin, walks
from oddsverify.counting.engines.guard import copying, snapshots

IMPORTS = "import abc, dataclasses, functools, heapq, operator, warnings\n"


def game(source):
    module = types.ModuleType("shipped")
    exec(IMPORTS + source, vars(module))
    return module


@pytest.fixture
def calls_of(monkeypatch):
    def counting(owner, name):
        calls = []
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args, **named: calls.append(args) or real(*args, **named))
        return calls

    return counting


@pytest.fixture
def few_spot_checks(monkeypatch):
    """Let a small game be checked as a large one is after its first paths."""
    monkeypatch.setattr(search, "_ALWAYS_REPLAYED", 0)
    monkeypatch.setattr(search, "_REPLAYED_AT_END", 0)


def five_dice(rng):
    return sum(rng.randint(1, 6) for _ in range(5))


def test_plain_runs_are_not_all_replayed(calls_of):
    replays = calls_of(search.PathSearch, "_replay")
    assert ov.explore(five_dice) == Counter(map(sum, product(range(1, 7), repeat=5)))
    assert len(replays) < 6**5 / 4


def test_results_are_the_users_own_objects(few_spot_checks):
    shipped = game(
        "@dataclasses.dataclass(frozen=True)\nclass Win: pay: int\nplay = lambda r: Win(r.randrange(60) % 3)"
    )
    assert ov.explore(shipped.play) == {shipped.Win(pay): 20 for pay in range(3)}


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda pays: [*pays[:777], 5, *pays[778:]], id="one path with a new result"),
        pytest.param(lambda pays: [*pays[:500], *[0] * 400], id="many paths with a known result"),
    ],
)
def test_a_fault_in_a_faithful_twin_is_caught(monkeypatch, few_spot_checks, spoil):
    shipped = game("PAYS = [0, 1] * 450\nplay = lambda rng: rng.choice(PAYS)")
    monkeypatch.setattr(twin.ExploringTwin, "held_items", lambda _, pays: spoil(pays))
    with pytest.raises(ov.OddsError, match="another time"):
        ov.explore(shipped.play)


# Some code, and a test that is true in the real function and false in its twin.
DIFFERENCES = {
    "a class's name": ("", "range.__name__ == 'range'"),
    "one range twice": ("A = B = range(3)", "A is B"),
    "a registered class": ("class Pay(abc.ABC): pass\nPay.register(int)", "issubclass(int, Pay)"),
    "a hook for subclasses": (
        "class Base:\n def __init_subclass__(cls): cls.ok = True\n ok = False\n"
        "def made():\n class Sub(Base): pass\n return Sub.ok",
        "made()",
    ),
    "a set's table": ("S = {15}\nS.add(7)\nORDER = list(set(S))", "list(set(S)) == ORDER"),
    "a shared namespace": (
        "class Box: pass\nA = Box(); B = Box(); A.on = False; B.__dict__ = A.__dict__\n"
        "def peek():\n A.on = True\n seen = B.on\n A.on = False\n return seen",
        "peek()",
    ),
    "a namespace as a dict": (
        "class Box: pass\nA = Box(); A.on = False; D = vars(A)\n"
        "def peek():\n D['on'] = True\n seen = A.on\n D['on'] = False\n return seen",
        "peek()",
    ),
}


@pytest.mark.parametrize("difference", DIFFERENCES)
def test_a_twin_that_differs_on_one_path_is_caught(monkeypatch, few_spot_checks, difference):
    code, test = DIFFERENCES[difference]
    source = f"{code}\ndef play(rng):\n n = rng.randrange(60)\n return {test} if n == 50 else n == 1"
    with pytest.raises(ov.OddsError, match="another time"):
        ov.explore(game(source).play)
    # Without the closed list, the figure would be wrong.
    monkeypatch.setattr(twin.ExploringTwin, "is_faithful", property(lambda _: True, lambda *_: None), raising=False)
    assert ov.explore(game(source).play)[True] == 1


@pytest.mark.parametrize(
    ("code", "flip"),
    [
        ("STATE = [False]", "STATE.append(not STATE.pop()) or STATE[0]"),
        ("import collections\nSTATE = collections.deque([False, True])", "STATE.rotate() or STATE[0]"),
        ("ON = False\ndef flip():\n global ON\n ON = not ON\n return ON", "flip()"),
        ("def f(): pass\nf.on = False", "setattr(f, 'on', not f.on) or f.on"),
        (
            "def f(): pass\ndef on(): pass\ndef off(): pass\nf.on = off.on = False\non.on = True",
            "functools.wraps(off if f.on else on, assigned=())(f).on",
        ),
    ],
)
def test_state_that_is_as_it_was_at_the_end_is_refused(few_spot_checks, code, flip):
    source = f"{code}\ndef play(rng):\n n = rng.randrange(60)\n return {flip} if n in (50, 51) else n == 1"
    with pytest.raises(ov.OddsError, match="keeps state"):
        ov.explore(game(source).play)


PLAIN = "class Prize:\n def __init__(self, on): self.on = on"
SLOTTED = "class Prize:\n __slots__ = 'on'\n def __init__(self, on): self.on = on"
FROZEN = "@dataclasses.dataclass(frozen=True)\nclass Prize: on: bool"


def with_prizes(kind, write="pass"):
    """A game of 300 objects, in which two paths run `write` on the last."""
    play = f"def play(rng):\n n = rng.randrange(300)\n p = PRIZES[-1]\n if n in (250, 251): {write}\n return p.on"
    return game(f"{kind}\nPRIZES = [Prize(False) for _ in range(300)]\nPUT = object.__setattr__\n{play}")


@pytest.mark.parametrize("kind", [PLAIN, SLOTTED, FROZEN])
def test_many_objects_are_not_compared_after_every_run(calls_of, kind):
    checks = calls_of(snapshots._QuickCheck, "__init__")
    assert ov.explore(with_prizes(kind).play) == {False: 300}
    assert max(len(records) for _, records in checks) < 20


@pytest.mark.parametrize(
    ("kind", "write"),
    [
        (PLAIN, "p.on = not p.on"),
        (SLOTTED, "p.on = not p.on"),
        (PLAIN, "setattr(p, 'on', not p.on)"),
        (PLAIN, "p.__dict__['on'] = not p.on"),
        (PLAIN, "operator.attrgetter('__dict__')(p)['on'] = not p.on"),
        (FROZEN, "p.__init__(not p.on)"),
        (FROZEN, "object.__setattr__(p, 'on', not p.on)"),
        (FROZEN, "getattr(object, '__setattr__')(p, 'on', not p.on)"),
        (FROZEN, "PUT(p, 'on', not p.on)"),
    ],
)
def test_a_write_to_one_of_many_objects_is_refused_by_name(kind, write):
    shipped = with_prizes(kind, write)
    with pytest.raises(ov.OddsError, match=r"keeps state between runs in .*\.on"):
        ov.explore(shipped.play)
    assert not shipped.PRIZES[-1].on


def test_one_of_many_objects_may_count_redraws():
    play = "def play(rng):\n while (n := rng.randrange(3)) == 2: PRIZES[0].on += 1\n return n"
    shipped = game(f"{PLAIN}\nPRIZES = [Prize(0) for _ in range(300)]\n{play}")
    assert ov.explore(shipped.play).probability(0) == F(1, 2)


@pytest.mark.parametrize("table", ["list(range(1, 201))", "tuple(range(1, 201))"])
def test_a_long_table_of_weights_is_not_read_at_every_call(calls_of, table):
    readings = calls_of(generator, "weighted_choice")
    shipped = game(f"WEIGHTS = {table}\nplay = lambda rng: rng.choices(range(200), WEIGHTS)[0]")
    assert ov.explore(shipped.play) == {index: index + 1 for index in range(200)}
    assert len(readings) == 2


@pytest.mark.parametrize("reverse", ["WEIGHTS.reverse()", "list.reverse(WEIGHTS)"])
def test_a_table_that_a_run_changes_is_read_again(reverse):
    shipped = game(f"""
WEIGHTS = [1] + [0] * 59
def play(rng):
    first = rng.choices(range(60), WEIGHTS)
    {reverse}
    second = rng.choices(range(60), WEIGHTS)
    {reverse}
    return *first, *second, *rng.choices(range(60), cum_weights=[1] * 60)
""")
    assert ov.explore(shipped.play) == {(0, 59, 0): 1}


def test_equal_weights_of_another_type_are_read_again():
    shipped = game("""
import numpy as np
WEIGHTS = [100] * 60
def play(rng):
    if rng.randrange(2):
        WEIGHTS[:] = map(np.uint8, WEIGHTS)
    pick = rng.choices(range(60), WEIGHTS)[0]
    WEIGHTS[:] = map(int, WEIGHTS)
    return pick
""")
    with pytest.raises(ov.OddsError, match="overflow|keeps state"):
        ov.explore(shipped.play)


def test_the_moves_of_a_solved_game_are_not_copied(calls_of):
    def step(left):
        return ov.Choice({"stop": ov.Pay(1), "go": left - 1}) if left else ov.Pay(2)

    solution = ov.solve(50, step)
    copies = calls_of(copying.Copier, "_copy_object")
    assert ov.explore(lambda rng: solution.values(rng.randint(1, 50))["go"]) == {1: 50}
    assert not {type(thing).__name__ for _, thing, _ in copies} & {"Move", "Component"}


def test_a_dropped_draw_is_not_opened_again(calls_of):
    openings = calls_of(walks.OpenDraw, "__init__")
    counts = ov.explore(lambda rng: sum(int(rng.random() * 2) for _ in range(9)))
    assert counts.probability(4) == F(126, 2**9)
    assert len(openings) < 3 * 2**9


# Each statement draws, drops or asks about the draws `a` and `b`, and may add to the result.
STATEMENTS = [
    "a = rng.randrange(4)",
    "b = rng.randrange(4) * 2",
    "a = 1",
    "b = 3",
    "a, b = b, a",
    "kept = [a + 1]",
    "seen += (kept[0] > 2,)",
    "seen += (a < 2,)",
    "seen += (b == 2,)",
    "seen += (a % 2 == 0,)",
    "seen += (a < b,)",
    "seen += (a + b > 4,)",
    "seen += (rng.randrange(4) < b,)",
    "seen += (b <= rng.randrange(4),)",
    "seen += (rng.randrange(4) > 0,)",
    "seen += (rng.randrange(2),)",
]


def wrong_programs(count):
    """Give the random programs of draws that are kept or dropped, for which `explore` differs from a plain loop."""
    for seed in range(count):
        body = ["a = rng.randrange(4); b = 0; kept = [0]; seen = ()", *random.Random(seed).choices(STATEMENTS, k=7)]
        source = "\n ".join(["def play(rng):", *body, "return seen"])
        draws = source.count("rng.")
        if draws > 5:
            continue
        play = game(source).play
        truth = Counter()
        for script in map(iter, product(range(4), repeat=draws)):
            scripted = types.SimpleNamespace(randrange=lambda stop, script=script: next(script) % stop)
            truth[play(scripted)] += F(1, 4**draws)
        try:
            counts = ov.explore(play)
        except ov.OddsError:
            yield source
            continue
        if {result: counts.probability(result) for result in counts} != truth:
            yield source


def test_closing_draws_changes_no_chance(monkeypatch):
    monkeypatch.setattr(explorer, "WIDE", 2)
    assert not list(wrong_programs(int(os.environ.get("PROGRAMS", "300"))))


@pytest.mark.parametrize(
    ("member", "fault"), [("is_held", lambda _: False), ("can_close", property(bool, lambda *_: None))]
)
def test_a_draw_that_is_closed_too_soon_fails_that_check(monkeypatch, member, fault):
    monkeypatch.setattr(explorer, "WIDE", 2)
    monkeypatch.setattr(walks.OpenDraw, member, fault)
    assert any(wrong_programs(300))


def test_a_silent_write_needs_the_objects_to_be_distrusted(monkeypatch):
    monkeypatch.setattr(snapshots.Snapshot, "distrust_objects", lambda _: None)
    shipped = with_prizes(FROZEN, "PUT(p, 'on', not p.on)")
    monkeypatch.setattr(search.PathSearch, "_refuse_hopeless", lambda *_, **__: None)
    assert ov.explore(shipped.play) == {False: 299, True: 1}
