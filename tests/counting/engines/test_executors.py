import decimal
import importlib
import multiprocessing
import os
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import oddsverify as ov


def jobs(modulus):
    def tangled(x):
        return (x[0] * x[3] + x[1]) * (x[2] * x[3] + x[0]) % modulus

    return [
        lambda **options: ov.Draws(range(9), repeat=4).tally(tangled, **options),
        lambda **options: ov.Draws(range(40), repeat=4).tally(tangled, **options),
        lambda **options: ov.Hands(ov.DECK, 3).tally(lambda hand: hand[1].rank % modulus, **options),
        lambda **options: ov.Hands(ov.DECK, 3).tally(
            lambda hand: len({card.suit for card in hand}), symmetry="suits", **options
        ),
        lambda **options: ov.Boards(3, 3, 2).tally(min, **options),
    ]


@pytest.mark.parametrize(
    "pool", [lambda: ThreadPoolExecutor(2), lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))]
)
@pytest.mark.filterwarnings("error:a worker holds")
def test_pools_give_the_same_counts(pool):
    engines = []
    with pool() as executor:
        for job in jobs(11):
            shared, alone = job(executor=executor), job()
            assert list(shared.items()) == list(alone.items())
            engines.append(shared.engine)
    assert engines == ["plain", "traced", "plain", "symmetry", "plain"]


@pytest.mark.slow
@pytest.mark.filterwarnings("error:a worker holds")
def test_a_dask_cluster_survives_a_killed_worker(tmp_path):
    marker = str(tmp_path / "killed")

    def fatal(x):
        if x == (20, 0, 0) and not os.path.exists(marker):
            open(marker, "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        return sum(x)

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster,
        Client(cluster) as client,
    ):
        for job in jobs(7):
            assert job(executor=client.get_executor()) == job()
        counts = ov.Draws(range(40), repeat=3).tally(fatal, engine="plain", executor=client.get_executor())
    assert os.path.exists(marker)
    assert counts == ov.Distribution(range(40)).sum_of(3)


def test_ctrl_c_stops_the_command(save):
    model = "import oddsverify as ov\nprint('counting', flush=True)\n"
    model += "ov.Draws(range(30), repeat=6).tally(sum, engine='plain')"
    arguments = [sys.executable, "-m", "oddsverify", "sheet", save("slow.py", model)]
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert process.stderr.readline() == "counting\n"
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "oddsverify: interrupted, so nothing was decided\n"
    assert process.returncode == 130


SHIPPED = """
import decimal, enum, os, settings
NEED, MEMO = 9, {}
class Side(enum.Enum):
    LOW, HIGH = 0, 1
class Table:
    RATE = 1
def wins(dice, extra=0): return Side(Table.RATE * sum(dice) + extra >= NEED + settings.MARGIN)
def memoised(dice): return MEMO.setdefault(sum(dice), wins(dice))
def imports(dice):
    import settings
    return sum(dice) > settings.MARGIN
def by_environment(dice): return os.environ.get("SHIPPED_BONUS")
def rounded(dice): return decimal.Decimal(sum(dice)) / 7
def by_rank(hand): return hand[0].rank >= NEED
"""


@pytest.fixture(scope="module")
def spawned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    (folder / "shipped_game.py").write_text(SHIPPED)
    (folder / "settings.py").write_text("MARGIN = 0")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield importlib.import_module("shipped_game"), pool


DICE = ov.Draws(range(1, 7), repeat=2)


@pytest.mark.parametrize(
    ("variable", "value", "count", "name"),
    [
        ("NEED", 10, lambda game, **options: DICE.tally(game.wins, **options), "NEED"),
        ("NEED", 10, lambda game, **options: DICE.tally(lambda x: game.wins(x), **options), "NEED"),
        ("NEED", 10, lambda game, **options: ov.Draws([game.wins]).tally(lambda x: x[0]([9]), **options), "NEED"),
        ("NEED", 10, lambda game, **how: ov.Hands(ov.DECK, 2).tally(game.by_rank, symmetry="suits", **how), "NEED"),
        ("Table.RATE", 2, lambda game, **options: DICE.tally(game.wins, **options), "Table"),
        ("settings.MARGIN", 3, lambda game, **options: DICE.tally(game.wins, **options), "settings.MARGIN"),
        ("settings.MARGIN", 3, lambda game, **options: DICE.tally(game.imports, **options), "settings.MARGIN"),
        ("wins.__defaults__", (2,), lambda game, **options: DICE.tally(game.wins, **options), ""),
    ],
)
def test_a_worker_with_other_globals_does_not_count_the_old_game(spawned, monkeypatch, variable, value, count, name):
    game, pool = spawned
    with warnings.catch_warnings(action="error"):
        old = count(game, executor=pool)
    monkeypatch.setattr(f"shipped_game.{variable}", value)
    with pytest.warns(RuntimeWarning, match=f"a worker holds another value of {name}"):
        assert count(game, executor=pool) == count(game) != old


def test_a_memo_that_a_worker_fills_is_no_obstacle(spawned):
    game, pool = spawned
    with warnings.catch_warnings(action="error"):
        assert DICE.tally(game.memoised, executor=pool) == DICE.tally(game.wins)
    assert not game.MEMO


def test_a_workers_environment_and_decimal_context_count_too(spawned, monkeypatch):
    game, pool = spawned
    assert DICE.tally(game.by_environment, executor=pool) == {None: 36}
    monkeypatch.setenv("SHIPPED_BONUS", "5")
    with pytest.warns(RuntimeWarning, match="SHIPPED_BONUS"):
        assert DICE.tally(game.by_environment, executor=pool) == {"5": 36}
    with decimal.localcontext(prec=2):
        assert min(DICE.tally(game.rounded, executor=pool)) == decimal.Decimal("0.29")


SCRIPT = """
import dataclasses, enum, multiprocessing, sys, typing, warnings
from concurrent.futures import ProcessPoolExecutor
import oddsverify as ov

NEED, NOTHING = 7, object()
class Side(enum.Enum):
    LOW, HIGH = 0, 1
@dataclasses.dataclass(frozen=True)
class Result:
    side: Side
    def need(self): return NEED
class Pair(typing.NamedTuple):
    side: Side
    low: int
class Foul(Exception): pass

def side(dice): return Side(sum(dice) >= NEED)
def foul(dice): raise Foul(Side.LOW)
RULES = [side, lambda x: Result(side(x)), lambda x: Pair(side(x), min(x)), lambda x: x[0] > 2 or NOTHING]

if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    dice, hands = ov.Draws(range(1, 7), repeat=2), ov.Hands(ov.DECK, 2)
    with ProcessPoolExecutor(1, multiprocessing.get_context(sys.argv[1])) as pool:
        assert dice.tally(side, executor=pool) == {Side.LOW: 15, Side.HIGH: 21}
        for rule in RULES:
            assert dice.tally(rule, executor=pool) == dice.tally(rule)
        suited = hands.tally(lambda x: Side(x[0].suit == x[1].suit), symmetry="suits", executor=pool)
        assert suited == {Side.HIGH: 4 * 78, Side.LOW: 6 * 169}
        try:
            dice.tally(foul, executor=pool)
        except Foul as error:
            print(error.args[0] is Side.LOW, "in foul" in error.__notes__[-1])
    NEED = 8
    print(Result(Side.LOW).need())  # A class that came back by value would have a copy of the globals.
"""


@pytest.mark.slow
@pytest.mark.parametrize("start", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_scripts_own_classes_come_back_as_themselves(save, start):
    done = subprocess.run([sys.executable, save("script.py", SCRIPT), start], capture_output=True, text=True)
    assert done.stdout == "True True\n8\n", done.stderr


def test_without_cloudpickle_a_named_rule_is_sent_and_a_lambda_is_refused(spawned, monkeypatch):
    game, pool = spawned
    monkeypatch.setitem(sys.modules, "cloudpickle", None)
    assert DICE.tally(game.wins, executor=pool) == {game.Side.LOW: 26, game.Side.HIGH: 10}
    with pytest.raises(ov.OddsError, match=r"oddsverify\[cluster\]"):
        DICE.tally(lambda dice: dice[0], executor=pool)
