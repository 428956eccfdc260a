"""Check the manual's table of what is within reach, on games of the sizes that it names, under default settings.

    python benchmarks/reach.py [WORD ...]    runs only the rows whose spin has one of the words

It prints each figure's processor time, and ends with status 1 if a cell of the table is not true.
"""

import random
import re
import sys
import time
from pathlib import Path

import oddsverify as ov
from oddsverify.games import Slot

PAGE = Path(__file__).parents[1] / "docs" / "slot-counting.md"
SLOTS = Path(__file__).parent / "slots"
FIGURES = ("rtp", "hit_rate", "variance", "max_win")  # The top prize stands for the distribution.

PAYING = "ABCDEFGHIJ"
WEIGHTS = {symbol: weight for weight, symbol in enumerate(PAYING, start=3)} | {"S": 2, "W": 3}
TALL = {2: 10, 3: 25, 4: 30, 5: 20, 6: 10, 7: 5}


def strips(reels, stops):
    """Draw strips of ten paying symbols, a scatter and a wild. The first has no wild."""
    rng = random.Random(1)
    by_reel = [WEIGHTS | {"W": 0}, *[WEIGHTS] * (reels - 1)]
    return [rng.choices(list(weights), list(weights.values()), k=stops) for weights in by_reel]


def pays(counts):
    """Give prizes for some lengths or counts, which rise with the count and fall from one symbol to the next."""
    return {
        symbol: {count: (12 - rank) * step**2 + rank % 3 for step, count in enumerate(counts, start=1)}
        for rank, symbol in enumerate(PAYING)
    }


def slot(reels, counts, **keys):
    usual = {"cost": 20, "wilds": ["W"], "scatters": {"S": {4: 10}}}
    return Slot(reels, pays(counts), **usual, **keys, accept=["unreachable-prize"])  # Short strips have few scatters.


def lines(stops, **keys):
    rows = [[a, b, c, b, a] for a in range(3) for b in range(3) for c in range(3)]
    return slot(strips(5, stops), (3, 4, 5), lines=rows[:25], **keys)


def ways(reels, rows, stops, **keys):
    return slot(strips(reels, stops), range(3, reels + 1), rows=rows, ways=True, **keys)


def anywhere(stops, **keys):
    return slot(strips(6, stops), (8, 10, 12), rows=5, anywhere=True, **keys)


def clusters(side, stops, **keys):
    return slot(strips(side, stops), (5, 7, 9), rows=side, clusters=True, **keys)


def from_file(folder, name="slot"):
    return ov.load(SLOTS / folder / f"{name}.toml")


# By the first two cells of each row of the table.
GAMES = {
    ("lines", "5×3, 25 lines, 300 stops"): lambda: lines(300),
    ("ways", "5×4, 300 stops"): lambda: ways(5, 4, 300),
    ("ways", "6×5, 150 stops"): lambda: ways(6, 5, 150),
    ("ways", "six reels of 2 to 7 rows, 80 stops"): lambda: ways(6, TALL, 80),
    ("anywhere", "6×5, 100 stops"): lambda: anywhere(100),
    ("anywhere", "6×5, independent cells"): lambda: anywhere(100, independent=True),
    ("clusters", "5×5, 20 stops"): lambda: clusters(5, 20),
    ("clusters", "7×7, 100 stops"): lambda: clusters(7, 100),
    ("tumbling lines", "5×3, 20 lines, 60 stops"): lambda: from_file("tumbles/lines"),
    ("tumbling ways", "6×4, 80 stops"): lambda: from_file("tumbles/ways"),
    ("tumbling ways", "6×5, 150 stops"): lambda: ways(6, 5, 150, tumbles=True),
    ("tumbling ways", "six reels of 2 to 7 rows, 80 stops"): lambda: from_file("tumbles/tall", "paid-spin"),
    ("tumbling anywhere", "6×5, 60 stops"): lambda: from_file("tumbles/anywhere"),
    ("tumbling anywhere", "6×5, independent cells, the same weights on all reels"): lambda: from_file("tumbles/fresh"),
    ("tumbling anywhere", "6×5, independent cells, different weights"): lambda: anywhere(
        100, independent=True, tumbles=True
    ),
    ("tumbling clusters", "5×5, 20 stops"): lambda: from_file("tumbles/clusters"),
    ("tumbling clusters", "7×7, 100 stops"): lambda: clusters(7, 100, tumbles=True),
}


def table():
    """Give what the manual says of each of the `FIGURES`, by the first two cells of each row."""
    text = re.search(r"^\| Spin \|.*\n.*\n((\|.*\n)+)", PAGE.read_text("utf-8"), re.MULTILINE)[1]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in text.splitlines()]
    return {(spin, size): dict(zip(FIGURES, cells, strict=True)) for spin, size, *cells in rows}


def reach(game, figure):
    """Say in the table's words how a figure comes."""
    try:
        return "bounded" if isinstance(game.figure(figure), ov.Bounds) else "exact"
    except ov.LimitError:
        return "out of reach"
    except ov.OddsError as error:
        if "there is no max_multiplier" not in str(error):
            raise
        return "has no end"


def main(words):
    all_true = True
    for row, cells in table().items():
        if words and not any(word in " ".join(row) for word in words):
            continue
        game = GAMES[row]()
        for figure, promised in cells.items():
            start = time.process_time()
            found = reach(game, figure)
            verdict = "" if found == promised else f", but the manual says: {promised}"
            print(f"{', '.join(row)}: {figure}: {found} in {time.process_time() - start:.1f} s{verdict}", flush=True)
            all_true &= found == promised
    return 0 if all_true else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
