"""The seven table games. Run this file, with the names of some games or with none.

Each timing is of a new process, and starts once numba has loaded its compiled code.
"""

import multiprocessing
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import oddsverify as ov
from oddsverify.games.table_poker import effort

# From a separate program in numba: the house edge, the standard deviation, the element of risk, and its seconds on one
# core with the whole table of outcomes.
ANSWERS = {
    "three-card-poker": ("686689/20358520", "1.639253", "2.0147%", 0.2),
    "caribbean-stud": ("142031221/2718662100", "2.242950", "2.5553%", 2.9),
    "casino-holdem": ("1363917077/63213204600", "2.612863", "0.8173%", 17),
    "ultimate-texas-holdem": ("50643648973/2317817502000", "4.939312", "0.5262%", 20),
    "four-card-poker": ("8840827253/317119576410", "2.710102", "1.3013%", 8.6),
    "mississippi-stud": ("53223/1082900", "9.836641", "1.3691%", 0.4),
    "let-it-ride": ("37963/1082900", None, None, 0.2),
}


def _load_compiled_code(name):
    """Solve the game on a short deck with the compiled loops."""
    worth_compiling = effort.WORTH_COMPILING
    effort.WORTH_COMPILING = 0
    ov.load(name).replace(ranks="JQKA").best.figures()
    effort.WORTH_COMPILING = worth_compiling


def solve(name, on_one_core):
    """Give the seconds for the edge alone and for the table of outcomes too, and the peak memory in MB.

    On one core the seconds are the processor's, and otherwise the clock's.
    """
    clock = time.process_time if on_one_core else time.perf_counter
    if on_one_core:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    _load_compiled_code(name)
    edge, deviation, element_of_risk, _ = ANSWERS[name]

    start = clock()
    best = ov.load(name).best
    ov.audit(best, {"house_edge": edge}).require()
    edge_seconds = clock() - start
    best.figures()
    seconds = clock() - start

    if deviation:
        claims = {"standard_deviation": f"about {deviation}", "element_of_risk": f"about {element_of_risk}"}
        ov.audit(best, claims).require()
    return edge_seconds, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _in_a_new_process(name, on_one_core):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(solve, name, on_one_core).result()


def report(names=ANSWERS):
    for name in names:
        edge_seconds, seconds, _ = _in_a_new_process(name, on_one_core=True)
        _, shared_seconds, peak = _in_a_new_process(name, on_one_core=False)
        print(
            f"{name}: on one core the edge {edge_seconds:.2f} s, and with the outcomes {seconds:.2f} s "
            f"(stated baseline: {ANSWERS[name][-1]} s); on every core {shared_seconds:.2f} s, {peak:.0f} MB"
        )


if __name__ == "__main__":
    report(sys.argv[1:] or ANSWERS)
