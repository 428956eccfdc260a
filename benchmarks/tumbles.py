"""Tumbling slots on one core, beside our own compiled scan. The slots in slots/tumbles/ are invented.

Each timing starts once numba has loaded its compiled code, which takes about a second, or some more the first time.
"""

import math
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

from reels import FOLDER

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.games.slots.engines.tumbles import routes, scan
from oddsverify.games.slots.engines.tumbles.encoding import Encoding

SECONDS_IN_A_YEAR = 31_557_600
TOP_STOPS = 30  # Of the tall game's top reel.

# By separate computation: the return and the top prize in total bets.
ANSWERS = {
    "lines": ("271396939/288000000", "4121/5"),
    "ways": ("6159357295083/6553600000000", "72087/25"),
    "anywhere": ("447994904863/466560000000", "2357/5"),
    "clusters": ("59992901/64000000", "1309/20"),
}


# By separate computation, the figures of the two games with tall reels.
TALL_ANSWERS = {
    "slot": {
        "uncapped_rtp": "5903380394528289047292697404625173411211583/6535570744850851880239104000000000000000000",
        "modes.base.contribution": "2935090420658442397/4194304000000000000",
        "modes.free.trigger_probability": "184204272623061549/16777216000000000000",
    },
    "top-reel": {"rtp": "3609643276176926765029/4026531840000000000000", "hit_rate": "14092029063/40960000000"},
}


def _load(name, file="slot"):
    return ov.load(FOLDER / "tumbles" / name / f"{file}.toml")


def _rules(name):
    return _load(name).bets["spin"].round.features.paid_spin.rules[0]


def _load_compiled_code():
    """Count a tiny game by each route."""
    small, routes.SMALL = routes.SMALL, 0
    strips, pays = [list("ABC"), list("BAC"), list("CAB")], {"A": {2: 1, 3: 2}}
    for keys in ({"ways": True}, {"anywhere": True}, {"clusters": True}, {"anywhere": True, "independent": True}):
        Slot(strips, pays, rows=1, cost=1, tumbles=True, **keys).figure("rtp")
    Slot(strips, pays, rows=1, cost=1, tumbles=True, ways=True).spin()
    scan.scan_of(Encoding(_rules("ways").cascades()[0], [1], 10**9))([0] * 6)
    routes.SMALL = small


def _timed(work):
    _load_compiled_code()
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def distribution(name):
    slot = _load(name)
    with ThreadPoolExecutor(1) as one_core:
        seconds, spin = _timed(lambda: slot.spin(executor=one_core))
    ov.audit(spin, {"rtp": ANSWERS[name][0], "max_multiplier": ov.exact(ANSWERS[name][1]) * slot.cost}).require()
    return seconds


def clock_seconds(name, cores):
    """The time on the clock for a spin's distribution, in a process that may use only so many cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    slot = _load(name)
    _load_compiled_code()
    start = time.perf_counter()
    slot.spin()
    return time.perf_counter() - start


def fresh_return():
    seconds, rtp = _timed(lambda: _load("fresh").rtp)
    assert ov.exact("0.9511404323") < rtp.low < rtp.high < ov.exact("0.9511404331")
    return seconds, float(rtp.high - rtp.low)


def tall_return(file):
    """The processor's seconds for the return, the hit rate and the trigger's chance of a game with tall reels."""
    slot = _load("tall", file)
    seconds, figures = _timed(lambda: {name: slot.figure(name) for name in ["hit_rate", *TALL_ANSWERS[file]]})
    for name, answer in TALL_ANSWERS[file].items():
        assert figures[name] == Fraction(answer), name
    return seconds


def tall_capped_return():
    """The processor's seconds for the variance and the capped return, and the width of that return's bounds."""
    slot = _load("tall")
    seconds, (_, rtp) = _timed(lambda: (slot.variance, slot.rtp))
    assert rtp.low < Fraction(TALL_ANSWERS["slot"]["uncapped_rtp"]) < rtp.low + Fraction(5, 10_000)
    return seconds, float(rtp.high - rtp.low)


def tall_scan():
    """The years that the scan would need for the paid spin of each game with tall reels.

    The scan knows no top reel, so that game is taken to be as quick for each spin, at every stop of its top reel.
    """
    rate, spins = scan_of_a_slice("tall", free_reels=2)
    years = spins / rate / SECONDS_IN_A_YEAR
    return {"slot": years, "top-reel": years * TOP_STOPS}


def scan_of_a_slice(name, spins=20_000_000, free_reels=3):
    """The spins that it plays in a second, on random stops of the first reels, and the number of all the spins."""
    rules = _rules(name)
    work = scan.scan_of(Encoding(rules.cascades()[0], rules.tumbles.multipliers, 10**9))
    sizes, rng = work.reels.start_counts.tolist(), random.Random(0)
    each = math.prod(sizes[-free_reels:])
    firsts = [[rng.randrange(size) for size in sizes[:-free_reels]] for _ in range(spins // each)]
    seconds, _ = _timed(lambda: list(map(work, firsts)))
    return len(firsts) * each / seconds, math.prod(sizes)


def plain_drops(name, spins=5000):
    """The spins that `drops` plays in a second."""
    slot, rng = _load(name), random.Random(0)
    stops = [[rng.randrange(60) for _ in range(5)] for _ in range(spins)]
    start = time.process_time()
    for one in stops:
        slot.drops(one)
    return spins / (time.process_time() - start)
