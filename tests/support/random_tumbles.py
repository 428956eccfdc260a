"""The keys of small random slots that tumble, or pay anywhere or for clusters. Symbols are as in `random_slots`."""

from fractions import Fraction as F

from random_slots import Maker

import oddsverify as ov

STYLES = ("lines", "lines", "ways", "anywhere", "clusters")


class GroupMaker(Maker):
    """Pay anywhere and clusters, with every other key."""

    def __init__(self, rng, style, **more):
        super().__init__(rng, style=style, **more)
        self.is_grouped = style in ("anywhere", "clusters")

    def pays(self, modes):
        cells = sum(self.lowest)
        symbols = ["A", "B", *self.rng.sample("CCWXSP", 2)]
        return {symbol: self.table([0, 1, 1, 2, 5 * self.huge, F(1, 2)], cells) for symbol in symbols}

    def changes(self, modes):
        keys = super().changes(modes)
        return {key: keys[key] for key in keys if key != "lines" or not self.is_grouped}

    def base(self, modes=()):
        keys = super().base(modes)
        if self.is_grouped:
            del keys["lines"]
            keys = {"cost": 2} | keys | {self.style: True}
        if self.is_grouped and isinstance(keys["wilds"], dict):
            keys["wild_multipliers"] = self.rng.choice(["once", "add", "multiply"])
        return keys


class TumbleMaker(GroupMaker):
    """Wins are rarer here, and strips longer, so that most spins end. `go` is the chance that scatters go."""

    def __init__(self, rng, style=None, often=0.2, **odds):
        fixed = {"effect": 0, "expanding": 0, "independent": 0, "becomes": often / 2, "go": 0.3, "first_wild": 0.7}
        fixed |= {"reels": (2, 3, 3, 4), "rows": (1, 2, 2, 3), "scatters": 0.4, "weights": 0.4, "wild_pays": 0.4}
        super().__init__(rng, style or rng.choice(STYLES), often=often, **fixed | odds)
        self.symbols = "AAABBBCCDW" + "".join(rng.sample("WXSSTMQP", 4))
        self.has_first_wild = self.style != "ways" and self.has("first_wild")

    def usable(self, symbols, reel=0):
        return [one for one in symbols if reel or self.has_first_wild or one not in "WX"]

    def reels(self):
        rng, is_weighted = self.rng, self.has("weights")
        longest = {2: 12, 3: 7, 4: 5}.get(self.count, 4)
        strips = [rng.choices(self.usable(self.symbols, at), k=rng.randint(2, longest)) for at in range(self.count)]
        return [
            [(one, rng.choice([int(at == 0), 1, 2, 3 * self.huge])) if is_weighted else one for at, one in enumerate(s)]
            for s in strips
        ]

    def prizes(self):
        most = sum(self.lowest) if self.is_grouped else self.count
        least = max(2, most // 3) if self.is_grouped else self.rng.choice([1, 2, 2, 2, 2, 2])
        lengths = self.rng.choices(range(least, min(most, least + 3) + 1), k=self.rng.randint(1, 3))
        return {length: self.rng.choice([0, 1, 1, 2, 3, 5 * self.huge, F(1, 2)]) for length in lengths}

    def pays(self, modes):
        rng = self.rng
        symbols = ["A", "B", "C", *rng.sample("DDSPQ", 1), *rng.sample("WX", self.has("wild_pays"))]
        pays = {symbol: self.prizes() for symbol in symbols}
        if modes and self.style == "lines" and self.has("wins"):
            pays[rng.choice("AB")][rng.randint(2, self.count)] = ov.Win(rng.choice([0, 2]), then=self.plays(modes))
        return pays

    def tumbles(self):
        rules = {"multipliers": self.rng.choices([1, 2, 3, 5, F(3, 2), self.huge], k=self.rng.randint(1, 4))}
        rules = rules if self.rng.random() < 0.7 else {}
        return rules | ({"scatters": "go"} if self.has("go") else {})

    def extras(self, modes):
        keys = super().extras(modes)
        for symbol in keys.get("becomes", {}) if self.has("multiplier_symbols") or self.rng.random() < 0.3 else ():
            keys["becomes"][symbol] = {"P": 2, "R": 1}
            keys["multiplier_symbols"] = {"P": 2, "R": 5}
        return keys

    def base(self, modes=()):
        return super().base(modes) | {"tumbles": self.tumbles() or True}

    def feature(self, modes=()):
        keys = super().feature(modes)
        return keys | self.rng.choice([{}, {"tumbles": self.tumbles() or True}])

    def carrying(self, retriggers):
        rules = self.tumbles() | {"multipliers": self.rng.sample(range(1, 9), self.rng.randint(2, 5)), "carry": True}
        keys = self.feature(["free"] * retriggers) | {"tumbles": rules}
        return keys | ({"max_plays": self.rng.randint(2, 4)} if retriggers else {})


def one_spin(rng):
    return TumbleMaker(rng, often=0.3).slot({})


def with_features(rng, maker=None):
    maker = maker or TumbleMaker(rng, often=0.15, wins=0.4, reels=(2, 2, 3))
    kinds = rng.sample(["pick", "free", "inherits", "short"], rng.randint(1, 2))
    return maker.network(kinds)


def carried(rng, maker=None):
    maker = maker or TumbleMaker(rng, often=0.15, wins=0.3, reels=(2, 2, 3))
    keys = maker.slot({"free": maker.carrying(rng.random() < 0.5)})
    return keys | {"buys": {"bonus": {"cost": 9, "plays": {"free": rng.randint(2, 3)}}}}


def holds(rng):
    return TumbleMaker(rng, reels=(2, 3), rows=(1, 2), heights=0, go=0).network(["hold"])


def any_of(rng, maker):
    return rng.choice([lambda rng, maker: maker.slot({}), with_features, carried])(rng, maker)


class HistoryMaker(TumbleMaker):
    """Each symbol pays for a run that leaves a reel or more."""

    def __init__(self, rng):
        odds = {"go": 0, "first_wild": 0, "both_ways": 0, "becomes": 0.03, "wins": 0.1, "one_of": 0.1, "mystery": 0.1}
        super().__init__(rng, rng.choice(["lines", "ways"]), reels=(3, 3, 4, 4, 5), rows=(1, 2, 2, 2, 3), **odds)
        self.shortest = rng.randint(2, min(3, self.count - 1))

    def prizes(self):
        longer = {length: prize for length, prize in super().prizes().items() if length > self.shortest}
        return {self.rng.choice([self.shortest] * 5 + [2]): self.rng.choice([0, 1, 1, 1, 2, 2, F(1, 2)])} | longer


def for_histories(rng):
    maker = HistoryMaker(rng)
    return any_of(rng, maker) if rng.random() < 0.5 else maker.slot({})


def for_ways(rng):
    """Ways from strips whose scatters stay, with no prize of 0. Most of them suit the sums over histories."""
    while True:
        keys = for_histories(rng)
        if keys.get("ways") and not any(word in repr(keys) for word in ("'becomes'", "'independent'", "'go'")):
            pays = {one: {run: prize or 1 for run, prize in prizes.items()} for one, prizes in keys["pays"].items()}
            return keys | {"pays": pays}


def for_boxes(rng):
    odds = {"go": 0.05, "wild_pays": 0, "wild_multipliers": 0, "becomes": 0.03, "first_wild": 0.3, "one_of": 0.1}
    maker = TumbleMaker(rng, "anywhere", rows=(2, 2, 3), **odds)
    maker.symbols = maker.symbols.replace("W", "E", 1) if rng.random() < 0.6 else maker.symbols
    return any_of(rng, maker) if rng.random() < 0.5 else maker.slot({})


def unbounded(rng):
    """Cells are drawn afresh, by `independent` or by `becomes`, so a spin may take any number of drops."""
    is_fresh = rng.random() < 0.6
    maker = TumbleMaker(rng, reels=(2,), rows=(1, 2), independent=is_fresh, becomes=0.1 if is_fresh else 1, heights=0.1)
    keys = maker.slot({})
    keys["reels"] = [strip[: 4 if is_fresh else 5] for strip in keys["reels"]]
    return {key: keys[key] for key in keys if key != "max_win"}


def fresh_anywhere(rng):
    """Pay anywhere with the same weights for every cell, and a feature that may carry."""
    symbols = ["A", "B", rng.choice("CD"), "S", *rng.sample("WPQ", rng.randint(0, 1))]
    weights = [(symbol, rng.choice([1, 2, 3, 5, 7])) for symbol in symbols]
    reels, rows = rng.choice([(2, 2), (2, 2), (3, 1), (4, 1), (2, [2, 1])])
    maker = TumbleMaker(rng, "anywhere", go=0, wild_pays=0.1)
    maker.lowest, maker.huge = [2, 2], 1
    keys = {"reels": [weights] * reels, "rows": rows, "pays": maker.pays([]), "cost": 2, "wilds": ["W"]}
    keys |= {"independent": True, "anywhere": True, "tumbles": maker.tumbles() or True}
    keys |= {"multiplier_symbols": {"P": 3, "R": 2}, "becomes": {"Q": {"P": 1, "R": 2}}}
    keys |= {"scatters": {"S": maker.table([1, 2], 3)}} if rng.random() < 0.5 else {}
    free = {"triggers": {}, "multiplier": 2}
    free |= {"tumbles": {"multipliers": rng.sample(range(1, 6), 3), "carry": True}} if rng.random() < 0.6 else {}
    return keys | {"triggers": {"S": {2: {"free": 2}}}, "features": {"free": free}}


def groups(rng):
    maker = GroupMaker(rng, rng.choice(["anywhere", "clusters"]), often=0.3, reels=(2, 2, 3), wild_multipliers=0.4)
    return maker.network(rng.choice([[], [], [], ["free"], ["sticky"], ["short"], ["sticky_again"]]))
