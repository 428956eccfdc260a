"""Features at a usual size and at ten times that, to show whether time and memory grow faster than the job.

Each job is a function of its size and of a folder, which prepares its input and gives the work that is to be timed.
A job of the command is timed in a running process, so it leaves out the command's start.
"""

import bisect
import contextlib
import io
import random
import tempfile
import time
from fractions import Fraction
from itertools import accumulate, product
from pathlib import Path

import oddsverify as ov
from oddsverify import cli
from oddsverify.games import Blackjack, Slot

SYMBOLS = "ABCDEFGH"


def long_tailed_weights(prizes):
    """Give the weight of each multiplier, for a game whose large prizes are rare and whose return is under 100%."""
    tenths = {2, 5, 10, 20, *random.Random(0).sample(range(2, 50 * prizes), prizes - 5)}
    weights = {Fraction(prize, 10): max(1, int(10**9 / prize**2.2)) for prize in sorted(tenths)}
    paid = sum(multiplier * weight for multiplier, weight in weights.items())
    return {Fraction(0): int(paid)} | weights


def write_prizes(folder, prizes):
    rows = (f"{weight},{float(multiplier)}\n" for multiplier, weight in long_tailed_weights(prizes).items())
    path = Path(folder, "prizes.csv")
    path.write_text("Weight,Payout\n" + "".join(rows))
    return path


def command(*arguments):
    def work():
        with contextlib.redirect_stdout(io.StringIO()):
            status = cli.main(list(map(str, arguments)))
        assert status == 0, arguments

    return work


def line_slot(stops, **keys):
    rng = random.Random(0)
    reels = [rng.choices(SYMBOLS, range(2, 10), k=stops) for _ in range(5)]
    for number, strip in enumerate(reels):
        strip[::30] = "S" * len(strip[::30])
        if number:
            strip[15::30] = "W" * len(strip[15::30])
    pays = {symbol: {3: 20 - 2 * rank, 4: 80 - 8 * rank, 5: 400 - 40 * rank} for rank, symbol in enumerate(SYMBOLS)}
    lines = [list(line) for line in rng.sample(list(product(range(3), repeat=5)), 20)]
    free_spins = {"triggers": {"S": {3: {"free": 8}}}, "features": {"free": {"multiplier": 2}}}
    return Slot(reels, pays, lines=lines, wilds=["W"], **free_spins, **keys)


def sheet_command(prizes, folder):
    return command("sheet", write_prizes(folder, prizes))


def certify_and_check(prizes, folder):
    certificate = Path(folder, "prizes.json")
    certify = command("certify", write_prizes(folder, prizes), "-o", certificate)
    check = command("check", certificate)
    return lambda: (certify(), check())


def cite_command(marks, folder):
    write_prizes(folder, marks + 10)
    mark = "<!-- oddsverify: prizes.csv multipliers.{}.probability one-in --><!-- /oddsverify -->"
    multipliers = [f"{float(multiplier):g}" for multiplier in long_tailed_weights(marks + 10)][:marks]
    page = Path(folder, "page.md")
    page.write_text("".join(f"The odds are {mark.format(multiplier)}.\n\n" for multiplier in multipliers))
    return command("cite", page)


def log_command(rounds, folder):
    """Each row has a time and a player, so none is a copy of another."""
    rng = random.Random(0)
    weights = long_tailed_weights(30)
    log = Path(folder, "log.csv")
    with log.open("w") as stream:
        stream.write("time,player,stake,payout\n")
        for second, multiplier in enumerate(rng.choices(list(weights), weights.values(), k=rounds)):
            moment = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(second))
            stake = rng.choice([1, 2, 5])
            stream.write(f"{moment},p{rng.randrange(1000)},{stake},{float(stake * multiplier):.2f}\n")
    return command("log", write_prizes(folder, 30), log)


def slot_sheet(stops, folder):
    return lambda: str(ov.sheet(line_slot(stops)))


def slot_bankroll(rounds, folder):
    return lambda: ov.bankroll(line_slot(60, max_win=2000), start=100, rounds=rounds).figures()


def blackjack_sheet(decks, folder):
    return lambda: str(ov.sheet(Blackjack(decks=decks)))


def poker_values(hands, folder):
    rng = random.Random(0)
    game = ov.load("three-card-poker")
    return lambda: [game.values(rng.sample(ov.DECK, 3)) for _ in range(hands)]


def explored_scan(entries, folder):
    weights = [1 + entry % 7 for entry in range(entries)]

    def scan(rng):
        left = rng.random() * sum(weights)
        for entry, weight in enumerate(weights):
            left -= weight
            if left < 0:
                return entry

    return lambda: ov.explore(scan)


def explored_bisection(entries, folder):
    totals = list(accumulate(1 + entry % 7 for entry in range(entries)))
    return lambda: ov.explore(lambda rng: bisect.bisect(totals, rng.random() * totals[-1]))


def all_different(outcomes, folder):
    return lambda: ov.Draws(range(1000), range(outcomes // 1000)).tally(tuple)


JOBS = [  # A title, with a place for the usual size; the job; and that size.
    ("command: sheet of {:,} prizes with a long tail", sheet_command, 5000),
    ("command: certify and check {:,} prizes", certify_and_check, 5000),
    ("command: cite {:,} marks", cite_command, 300),
    ("command: log of {:,} rounds with times", log_command, 50_000),
    ("sheet of a 20-line slot with {:,} stops", slot_sheet, 40),
    ("bankroll on a slot over {:,} rounds", slot_bankroll, 100),
    ("sheet of blackjack with {:,} decks", blackjack_sheet, 2),
    ("values of {:,} hands of Three Card Poker", poker_values, 100),
    ("explore of a scan down {:,} weights", explored_scan, 30),
    ("explore of a bisection of {:,} weights", explored_bisection, 3000),
    ("tally of {:,} outcomes that all differ", all_different, 100_000),
]


def seconds_of(job, size):
    """Give the time of a job's work, without that of preparing it."""
    with tempfile.TemporaryDirectory() as folder:
        work = job(size, folder)
        start = time.perf_counter()
        work()
        return time.perf_counter() - start
