"""The keys of random slots that are extreme in one way each.

Most stops have no weight, so that plain loops can play every spin however large the screen or the strips are.
"""

import math
from fractions import Fraction as F

STYLES = {
    "scan": ("lines", "ways", "anywhere", "clusters"),
    "histories": ("lines", "ways"),
    "ways": ("ways",),
    "boxes": ("anywhere",),
}
SPINS = 40


class ExtremeMaker:
    """An ordinary slot that suits a `route`. Each method in `EXTREMES` changes one thing before `keys` is called."""

    def __init__(self, rng, route):
        self.rng = rng
        self.route = route
        self.style = rng.choice(STYLES[route])
        self.reels = rng.randint(3, 5)
        self.rows = rng.randint(2, 3)
        self.symbols = rng.randint(4, 6)
        self.length = rng.randint(9, 20)
        self.run = 0
        self.lines = 5
        self.counted = rng.randint(0, 2)
        self.weight = self.prize = self.multiplier = self.wild = 1

    def many_symbols(self):
        self.symbols = self.rng.choice([11, 12, 13, 14, 15] if self.route == "boxes" else [14, 40, 124, 126, 128])
        self.length = self.symbols + 10

    def many_of_one_symbol(self):
        self.symbols = self.rng.choice([5, 14 - self.counted])
        self.run = self.rng.choice([15, 16, 17, 63, 64, 65, 255, 256, 300])

    def many_counted_symbols(self):
        self.counted = self.rng.randint(7, 16)
        self.length = 30

    def long_strips(self):
        self.length = self.rng.choice([255, 257, 1000])

    def huge_weights(self):
        self.weight = 2 ** self.rng.choice([self.rng.randint(40, 66) // self.reels, self.rng.randint(30, 66)])

    def huge_prizes(self):
        self.prize = 2 ** self.rng.randint(28, 66)

    def fine_prizes(self):
        self.prize = F(1, 2 ** self.rng.randint(28, 66) - 1)

    def huge_or_fine_multipliers(self):
        self.multiplier = F(2 ** self.rng.randint(28, 66) + 1) ** self.rng.choice([1, -1])

    def huge_wilds(self):
        self.wild = 2 ** self.rng.randint(3, 24) + 1

    def tall(self):
        self.reels, self.rows = self.rng.choice([(3, 8), (4, 8), (7, 8), (8, 7), (9, 7), (8, 8), (3, 9)])
        self.symbols = 12
        self.length = 40

    def wide(self):
        self.reels, self.rows = self.rng.choice([(12, 2), (21, 3), (31, 2), (32, 2), (34, 1), (63, 1), (64, 1)])
        self.symbols = 8

    def many_lines(self):
        self.reels = 5
        self.rows = 5
        self.symbols = 12
        self.length = 30
        self.lines = self.rng.choice([61, 62, 63, 64, 124, 125, 1024, 1025])

    def _strip(self, reel, symbols, stops):
        rng = self.rng
        shown = rng.choices(symbols, k=self.length)
        if reel == 0:
            shown[: len(symbols)] = symbols
            shown += symbols[-1:] * self.run
        elif rng.random() < 0.5:
            shown[rng.randrange(self.length)] = "W"
        places = rng.sample(range(len(shown)), stops)
        weights = {place: rng.choice([1, self.weight, self.weight + 1]) for place in places}
        return [(symbol, weights.get(place, 0)) for place, symbol in enumerate(shown)]

    def _shortest_win(self):
        if self.style == "anywhere":
            return math.ceil(self.reels * self.rows / (self.symbols + self.counted) * 1.5) + self.rng.randint(2, 3)
        if self.style == "clusters":
            return 3
        return 2 if self.reels == 3 or self.symbols > 12 else 3

    def _table(self):
        shortest = self._shortest_win()
        return {shortest: self.rng.choice([1, self.prize]), shortest + 1: 1 + self.prize}

    def keys(self, tumbles=True):
        rng = self.rng
        paying = [f"P{number}" for number in range(self.symbols)]
        counted = [f"S{number}" for number in range(self.counted)]
        stops = [1] * self.reels
        while math.prod(stops) < SPINS:
            reel = rng.randrange(self.reels)
            stops[reel] = min(stops[reel] + 1, 8)
        keys = {
            "reels": [self._strip(reel, paying + counted, stops[reel]) for reel in range(self.reels)],
            "rows": self.rows,
            "cost": 1,
            "pays": {symbol: self._table() for symbol in paying},
            "scatters": {symbol: {2: 1, 3: 1 + self.prize} for symbol in counted},
            "wilds": {"W": 1 if self.route == "boxes" else self.wild},
            "wild_multipliers": rng.choice(["once", "add", "multiply"]),
            "tumbles": tumbles and {"multipliers": [1, self.multiplier, 2]},
        }
        if self.style != "lines":
            return keys | {self.style: True}
        lines = {}
        while len(lines) < min(self.lines, self.rows**self.reels):
            lines[tuple(rng.choices(range(self.rows), k=self.reels))] = None
        return keys | {"lines": list(lines), "both_ways": self.route == "scan" and rng.random() < 0.3}


EXTREMES = [
    ExtremeMaker.many_symbols,
    ExtremeMaker.many_of_one_symbol,
    ExtremeMaker.many_counted_symbols,
    ExtremeMaker.long_strips,
    ExtremeMaker.huge_weights,
    ExtremeMaker.huge_prizes,
    ExtremeMaker.fine_prizes,
    ExtremeMaker.huge_or_fine_multipliers,
    ExtremeMaker.huge_wilds,
    ExtremeMaker.tall,
    ExtremeMaker.wide,
    ExtremeMaker.many_lines,
]


def extreme_keys(rng, extreme, route, tumbles=True):
    maker = ExtremeMaker(rng, route)
    extreme(maker)
    return maker.keys(tumbles)
