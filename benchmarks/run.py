"""Time oddsverify beside its peers, check that the answers agree, and print the ratios.

    python benchmarks/run.py [WORD ...]    runs only the rows whose title has one of the words

Each timing is the best of a few runs. Each run is the first in a process of its own, so no cache carries over.
"""

import json
import math
import multiprocessing
import os
import platform
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import bankrolls
import cards
import files
import growth
import logs
import numpy as np
import ours
import paths
import reels
import shipped
import studio
import table_poker
from tabulate import tabulate

LOOKUP_ROWS = 10_000_000
ALONE = [  # Work for which we know no peer.
    ("a rule that doesn't factor, 150^4", "ours.tally", ours.tangled, 150, 4),
    ("bend, 20 readings of 13", "ours.tally", ours.bend, 13, 20),
    ("the built-in audit", "ours.built_in_audit"),
    ("Teen Patti against five opponents", "ours.full_table"),
    ("5x5 mines with the window rule", "ours.mines_five_by_five"),
    ("a walk on a 21x21 grid", "ours.grid_walk", 21),
    ("a session of 1,000 rounds", "ours.long_session"),
]


def _timed(name, *args):
    module, function = name.split(".")
    work = getattr(import_module(module), function)
    start = time.perf_counter()
    answer = work(*args)
    seconds = time.perf_counter() - start
    # ru_maxrss would include the parent's peak, which a process inherits.
    status = Path("/proc/self/status")
    peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else float("nan")
    return seconds, peak, answer


def measure(name, *args):
    runs = []
    while len(runs) < 9 and sum(seconds for seconds, _, _ in runs) < 4:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            runs.append(process.submit(_timed, name, *args).result())
    return min(runs, key=lambda run: run[0])


def write_lookup_table(folder):
    """Rows like a slot's: ids in order, weights of up to 12 digits, and a few thousand payouts."""
    generator = np.random.default_rng(0)
    with open(Path(folder, "base.csv"), "w") as stream:
        for start in range(0, LOOKUP_ROWS, 100_000):
            weights = generator.integers(1, 10**12, 100_000).tolist()
            payouts = (generator.integers(0, 5000, 100_000) * 10 * (generator.random(100_000) < 0.3)).tolist()
            stream.writelines(map("{},{},{}\n".format, range(start, start + 100_000), weights, payouts))
    Path(folder, "index.json").write_text(json.dumps({"modes": [{"name": "base", "cost": 1, "weights": "base.csv"}]}))
    return folder


def two_workers(rule, faces, draws, engine):
    """The times on one core and on a Dask cluster of two processes, once it is up."""
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(**options, scheduler_kwargs={"dashboard": False}) as cluster,
        Client(cluster) as client,
    ):
        client.run(ours.dice)  # The workers import everything before the clock starts.
        runs = []
        for executor in (None, client.get_executor()):
            start = time.perf_counter()
            runs.append((ours.tally(rule, faces, draws, engine=engine, executor=executor), time.perf_counter() - start))
    if runs[0][0] != runs[1][0]:
        sys.exit("the cluster's answer differs")
    return runs[0][1], runs[1][1]


def contests(folder):
    """A title, our program, the peers' programs, and the target against those."""
    left = ours.compatible_boards()
    storm = {"Storm": ("peers.mines_storm", left)}
    return [
        (
            "bend, 4 readings of 60",
            ("ours.tally", ours.bend, 60, 4),
            {"dyce": ("peers.bend_dyce", 60, 4), "numpy by hand": ("peers.bend_numpy", 60)},
            5,
        ),
        ("bend, 8 readings of 13", ("ours.tally", ours.bend, 13, 8), {"dyce": ("peers.bend_dyce", 13, 8)}, 25),
        (
            "branching, 30^5",
            ("ours.tally", ours.branching, 30, 5),
            {"plain loop": ("peers.plain_loop", ours.branching, 30, 5)},
            20,
        ),
        ("poker, plain rule", ("ours.poker_plain",), {"pokerkit": ("peers.poker_pokerkit",)}, 10),
        ("poker, by ranks", ("ours.poker_by_ranks",), {"icepool": ("peers.poker_icepool",)}, 1),
        (
            "boards, 10x10",
            ("ours.boards",),
            {"icepool": ("peers.boards_icepool",), "graphillion, summed by hand": ("peers.boards_graphillion",)},
            50,
        ),
        ("mines, Mines.solve", ("ours.mines_proof",), storm, 100),
        ("mines, general solve", ("ours.mines_general", left), storm, 1),
        ("grid walk, 33x33", ("ours.grid_walk", 33), {"Storm": ("peers.grid_walk_storm", 33)}, 1),
        (
            "free spins, capped at 100,000 steps",
            ("ours.capped_free_spins", 100_000),
            {"iterating on fmpz_poly": ("peers.capped_free_spins_flint", 100_000)},
            1,
        ),
        ("baccarat, 8 decks", ("ours.baccarat",), {"icepool": ("peers.baccarat_icepool",)}, 1),
        ("sum of 100 d20", ("ours.dice",), {"icepool": ("peers.dice_icepool",)}, 5),
        ("slot, 5 reels of 32 stops", ("reels.distribution", 32), {"numpy scan": ("reels.scan", 32)}, 30),
        (
            "cards: a hold'em all-in before the flop",
            ("cards.all_in",),
            {"eval7": ("cards.all_in_eval7",), "phevaluator": ("cards.all_in_phevaluator",)},
            20,
        ),
        ("lookup table, 10^7 rows", ("ours.lookup_table", folder), {"csv and int": ("peers.lookup_loop", folder)}, 3),
    ]


def long_slots(first_stops=4):
    """The scan of long-reels would take hours, so a slice is timed, and checked against the same slice of ours."""
    seconds, _, answer = measure("reels.scan", None, first_stops)
    if answer != reels.distribution(None, first_stops):
        sys.exit("the scan of long-reels gives another answer")
    rate = reels.slice_size(first_stops) / seconds
    whole = reels.LONG_CYCLE / rate
    print(
        f"The scan does {rate / 1e6:.0f} million screens a second, so long-reels' paid spin would take {whole:,.0f} s"
    )
    for title, target, *program in [
        ("long-reels: return, variance and hit rate", "20,000x", "reels.headline", "long-reels"),
        ("long-reels: the paid spin's distribution", "3,000x, under 1 GB", "reels.distribution"),
        ("tall-ways: return, variance and hit rate", "as fast as long-reels", "reels.headline", "tall-ways"),
    ]:
        seconds, peak, _ = measure(*program)
        print(f"{title}: {seconds:.2f} s, {peak:.0f} MB, {whole / seconds:,.0f}x that scan (target: {target})")


def slot_mechanics():
    plain = measure("reels.headline", "long-reels")[0]
    print(f"long-reels without a mechanic, return, variance and hit rate: {plain:.2f} s")
    targets = dict.fromkeys(["mystery", "book", "sticky", "hold"], "at most 3x and 50x")
    targets |= {"effect": "at most 20x", "line Win": "none"}
    for name, target in targets.items():
        alone = measure("mechanics.figures", name, "rtp")[0]
        together, peak, _ = measure("mechanics.figures", name, "rtp", "variance", "hit_rate")
        times = f"the return {alone:.2f} s, {alone / plain:.1f}x; all three {together:.2f} s, {together / plain:.1f}x"
        print(f"{name}: {times}; {peak:.0f} MB (target: {target})")
    print(f"long-reels, the odds of 1,000 total bets or more: {measure('mechanics.whole_round', 1000)[0]:.1f} s")


def tumbling_slots():
    """These time themselves, by the processor's clock."""
    for name, target in (("lines", "50x"), ("ways", "3,000x"), ("anywhere", "30x"), ("clusters", "none")):
        rate, spins = measure("tumbles.scan_of_a_slice", name)[2]
        _, peak, seconds = measure("tumbles.distribution", name)
        scan = f"the scan, timed on a slice, {rate / 1e6:.1f} million spins a second or {spins / rate:,.0f} s"
        print(f"{name}: {seconds:.2f} s, {peak:.0f} MB; {scan}; {spins / rate / seconds:,.1f}x (target: {target})")
        if name == "lines":
            print(f"The scan is {rate / measure('tumbles.plain_drops', name)[2]:,.0f}x drops() (target: 100x)")
    _, peak, (seconds, width) = measure("tumbles.fresh_return")
    print(f"fresh: {seconds:.1f} s, {peak:.0f} MB, to a width of {width:.1e} (target: 1e-8, as soon as anywhere)")


def histories_on_two_cores():
    one, two = (measure("tumbles.clock_seconds", "ways", cores)[2] for cores in (1, 2))
    print(f"The distribution of tumbling ways: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f}x")


def tall_slots():
    """The programs give the processor's seconds, over all cores, and `measure` gives those of the clock."""
    years = measure("tumbles.tall_scan")[2]
    for file, target in (("slot", 30), ("top-reel", 300)):
        seconds, peak, _ = measure("tumbles.tall_return", file)
        scan = f"the scan, timed on a slice, {years[file]:,.0f} years"
        print(f"tall, {file}: return and hit rate {seconds:.1f} s, {peak:.0f} MB; {scan} (target: {target} s)")
    seconds, peak, (_, width) = measure("tumbles.tall_capped_return")
    print(f"tall: variance and capped return {seconds:.1f} s, {peak:.0f} MB, {width:.4%} wide (target: 300 s, 0.05%)")


def studio_slots():
    for name, target in studio.TARGETS.items():
        seconds, peak, (low, high) = measure(f"studio.{name}")
        print(f"{name}: {seconds:.0f} s, {peak:.0f} MB; return {low:.8%} to {high:.8%} (target: {target} s)")


def card_games(lowest=28):
    """Seven cards are timed on the hands of the lowest cards. The other peers don't install with pip."""
    seconds, expected = measure("cards.seven_cards")[0], cards.seven_cards_slice(lowest)
    for peer in ("eval7", "phevaluator"):
        theirs, _, answer = measure(f"cards.seven_cards_{peer}", lowest)
        if answer != expected:
            sys.exit(f"seven cards: {peer} gives another answer")
        whole = theirs * cards.SEVEN_CARD_HANDS / math.comb(lowest, 7)
        scaled = f"{peer}, timed on a slice, {whole:.0f} s"
        print(f"All seven-card categories: {seconds:.2f} s; {scaled}; {whole / seconds:.0f}x (target: 100x)")
    for title, program, baseline in [
        ("9/6 Jacks or Better, the return", "cards.video_poker_return", "0.15 s for a numpy prototype"),
        ("the same with every final hand's chance", "cards.video_poker_hands", "1.5 s for an analyzer in Zig"),
        ("six-deck blackjack, four hands", "cards.blackjack", "0.35 s in floats and 51 s exactly, for one in C++"),
    ]:
        seconds, peak, _ = measure(program)
        print(f"{title}: {seconds:.2f} s, {peak:.0f} MB (stated baseline: {baseline})")


def blackjack_by_a_chart():
    best, by_chart = measure("cards.blackjack")[0], measure("cards.blackjack_by", cards.blackjack_chart())[0]
    print(f"Six-deck blackjack by a chart: {by_chart:.2f} s, {by_chart / best:.2f}x the best play's time (target: 1x)")


def logs_with_targets():
    for title, stakes, terms in logs.CASES:
        with tempfile.TemporaryDirectory() as folder:
            one, many = (measure("logs.check", logs.write(folder, targets, stakes), terms) for targets in (1, 10_000))
        if not (one[2] and many[2]):
            sys.exit(f"{title}: an honest log is flagged")
        print(
            f"A million rounds of limbo, {title}: one target {one[0]:.1f} s, {one[1]:.0f} MB; "
            f"10,000 targets {many[0]:.1f} s, {many[1]:.0f} MB; {many[0] / one[0]:.1f}x (target: at most 5x)"
        )


def large_files():
    for title, write, program, target in files.JOBS:
        with tempfile.TemporaryDirectory() as folder:
            path = write(folder)
            seconds, peak, answer = measure(f"files.{program}", path)
            by_hand, _, expected = measure(f"files.{program}_by_hand", path)
        if answer != expected:
            sys.exit(f"{title}: the plain program gives another answer")
        ratio = f"{seconds / by_hand:.1f}x (target: at most {target}x)"
        print(f"Files, {title}: {seconds:.2f} s, {peak:.0f} MB; by hand {by_hand:.2f} s; {ratio}")


def long_bankroll(start=1000, rounds=20_000):
    weights = bankrolls.jacks_or_better()
    seconds, peak, bounds = measure("bankrolls.proven", weights, start, rounds)
    theirs, _, floats = measure("bankrolls.plain_recurrence", weights, start, rounds)
    if not all(math.isclose(proven.low, plain, rel_tol=1e-9) for proven, plain in zip(bounds, floats, strict=True)):
        sys.exit("bankroll: the plain recurrence gives another answer")
    print(
        f"Bankroll, {start:,} units and {rounds:,} hands of Jacks or Better: {seconds:.2f} s, {peak:.0f} MB; "
        f"the plain recurrence in numpy floats {theirs:.2f} s; {theirs / seconds:.1f}x (target: 2x)"
    )


def blackjack_tables():
    one_split, _, is_exact = measure("bankrolls.blackjack_with_one_split")
    resplits, peak, is_bounded = measure("bankrolls.blackjack_with_resplits")
    if not (is_exact and is_bounded):
        sys.exit("blackjack: the table of outcomes does not fit the edge or Farmer's variance")
    print(
        f"Six-deck blackjack's table of outcomes: one split {one_split:.1f} s; Farmer's analyzer is stated to take "
        f"{bankrolls.FARMERS_SECONDS} s. With resplits, which it lacks: {resplits:.1f} s, {peak:.0f} MB"
    )


def shipped_code(rounds=1_000_000):
    by_floats, _, answer = measure("shipped.explored", shipped.plinko)
    by_integers, _, expected = measure("shipped.explored", shipped.plinko_by_randrange)
    if answer != expected:
        sys.exit("plinko: randrange gives another answer")
    print(f"Explore, plinko: {by_floats:.1f} s, {by_floats / by_integers:.1f}x the time by randrange (target: 3x)")
    for play in (shipped.pity, shipped.craps):
        seconds, _, exact = measure("shipped.explored", play)
        theirs, _, share = measure("shipped.simulated", play, rounds)
        if not shipped.agree(play, exact, share, rounds):
            sys.exit(f"{play.__name__}: the closed form or the simulation gives another answer")
        ratio = theirs / seconds
        print(f"Explore, {play.__name__}: {seconds:.2f} s; {rounds:,} simulated rounds {theirs:.1f} s; {ratio:.0f}x")


def paths_around_the_engines():
    for title, program, baseline, target in paths.CASES:
        seconds, _, answer = measure(*program)
        theirs, _, expected = measure(*baseline)
        if answer != expected:
            sys.exit(f"{title}: the plain program gives another answer")
        print(f"{title}: {seconds:.2f} s, {seconds / theirs:.1f}x the plain program's time (target: at most {target}x)")


def at_two_sizes():
    for title, job, size in growth.JOBS:
        _, usual_peak, usual = measure("growth.seconds_of", job, size)
        _, large_peak, large = measure("growth.seconds_of", job, 10 * size)
        at_ten_times = f"ten times that {large:.2f} s, {large_peak:.0f} MB; {large / usual:.0f}x"
        print(f"Growth, {title.format(size)}: {usual:.2f} s, {usual_peak:.0f} MB; {at_ten_times}")


def main(words):
    def wanted(title):
        return not words or any(word in title for word in words)

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        if wanted("lookup table, 10^7 rows"):
            write_lookup_table(folder)
        for title, our_program, rivals, target in filter(lambda contest: wanted(contest[0]), contests(folder)):
            seconds, peak, answer = measure(*our_program)
            for peer, program in rivals.items():
                their_seconds, their_peak, their_answer = measure(*program)
                if answer != their_answer:
                    sys.exit(f"{title}: {peer} gives another answer")
                print(f"{title}: {seconds:.3f} s, {peer} {their_seconds:.3f} s", file=sys.stderr)
                ratio = their_seconds / seconds
                goal = "" if peer == "numpy by hand" else f"{target}x, {'met' if ratio >= target else 'MISSED'}"
                rows.append(
                    [
                        title,
                        f"{seconds:.4f}",
                        peer,
                        f"{their_seconds:.4f}",
                        f"{ratio:.1f}x",
                        goal,
                        f"{peak:.0f} / {their_peak:.0f}",
                    ]
                )
    print(f"Python {platform.python_version()}, numpy {np.__version__}, {os.cpu_count()} cores\n")
    print(
        tabulate(
            rows,
            ["Work", "Ours (s)", "Peer", "Peer (s)", "Ratio", "Target", "Peak MB"],
            "github",
            disable_numparse=True,
        )
    )
    for title, *program in ALONE:
        if wanted(f"alone: {title}"):
            seconds, peak, _ = measure(*program)
            print(f"Alone: {title}: {seconds:.1f} s, {peak:.0f} MB")
    if wanted("slots, long"):
        long_slots()
    if wanted("slots, mechanics"):
        slot_mechanics()
    if wanted("tumbles"):
        tumbling_slots()
    if wanted("histories on two cores") and hasattr(os, "sched_setaffinity"):
        histories_on_two_cores()
    if wanted("slots, tall"):
        tall_slots()
    if wanted("slots, studio"):
        studio_slots()
    if wanted("cards: the rest"):
        card_games()
    if wanted("table poker"):
        table_poker.report()
    if wanted("blackjack by a chart"):
        blackjack_by_a_chart()
    if wanted("logs with targets"):
        logs_with_targets()
    if wanted("files"):
        large_files()
    if wanted("blackjack's table"):
        blackjack_tables()
    if wanted("bankroll"):
        long_bankroll()
    if wanted("explore: plinko, pity and craps"):
        shipped_code()
    if wanted("paths"):
        paths_around_the_engines()
    if wanted("growth"):
        at_two_sizes()
    if wanted("cluster"):
        for engine, faces in (("plain", 90), ("traced", 200)):
            alone, shared = two_workers(ours.tangled, faces, 4, engine)
            print(
                f"Two Dask workers, {engine} engine, {faces}^4: {alone:.1f} s to {shared:.1f} s, {alone / shared:.2f}x"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
