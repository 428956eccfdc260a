"""Tumbles, pay anywhere and clusters by plain loops, on top of those of `plain_slots`. No code is the library's."""

import math
from collections import Counter, namedtuple
from fractions import Fraction as F
from functools import cache

import plain_slots as plain
from plain_slots import PlainSlot, Prize, TooLarge, chances, count_on, merged, reached, solved, together

DEFAULTS = plain.DEFAULTS | {"anywhere": False, "clusters": False, "tumbles": False}

# `above` has, for each reel, the stop that falls in next.
Drop = namedtuple("Drop", "screen above")
Spin = namedtuple("Spin", (*plain.Spin._fields, "chain"))


class Endless(Exception):
    """Some spin tumbles for ever."""


class Unbounded(Exception):
    """Every spin ends, but it may take any number of drops."""


# The wins of a screen, each as a prize and its cells


def cells_of(screen, symbols):
    return {(reel, row) for reel, window in enumerate(screen) for row, one in enumerate(window) if one in symbols}


def touching(cells):
    """The cells in groups that touch side to side."""
    groups = []
    for reel, row in cells:
        sides = {(reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1)}
        joined = {(reel, row)}.union(*(group for group in groups if group & sides))
        groups = [group for group in groups if not group & sides] + [joined]
    return groups


def group_wins(keys, screen):
    for symbol, table in keys["pays"].items():
        wilds = plain.wilds_for(keys, symbol)
        cells = cells_of(screen, {symbol, *wilds})
        for group in touching(cells) if keys["clusters"] else [cells]:
            held = [screen[reel][row] for reel, row in group]
            if symbol in held and (entry := reached(table, len(group))) and F(table[entry]):
                times = [wilds[one] for one in held if symbol not in wilds and wilds.get(one, 1) > 1]
                factor = {"once": max, "add": sum, "multiply": math.prod}[keys["wild_multipliers"]](times or [1])
                yield Prize("groups", ("pays", symbol, entry), F(table[entry]) * factor), group


def ways_wins(keys, screen):
    for prize in plain.ways_prizes(keys, screen):
        symbol = prize.name[1]
        cells = cells_of(screen, {symbol, *plain.wilds_for(keys, symbol)})
        length = min(set(range(len(screen) + 1)) - {reel for reel, _ in cells})
        yield prize, {(reel, row) for reel, row in cells if reel < length}


def line_wins(keys, screen):
    for rows in plain.paylines(keys):
        cells = list(enumerate(rows))
        line = tuple(screen[reel][row] for reel, row in cells)
        runs = [(run, cells[: run.length]) for run in plain.best_run(keys, line)]
        if keys["both_ways"]:
            runs += [(run, cells[-run.length :]) for run in plain.best_run(keys, line[::-1])]
        if any(set(line) <= {symbol, *plain.wilds_for(keys, symbol)} for symbol in line):
            runs = sorted(runs, key=lambda pair: plain.rank(pair[0]), reverse=True)[:1]
        yield from runs


def wins_of(keys, screen):
    rule = group_wins if keys["anywhere"] or keys["clusters"] else ways_wins if keys["ways"] else line_wins
    return list(rule(keys, screen))


def scatter_wins(keys, screen, cost):
    for symbol in keys["scatters"] | keys["triggers"]:
        prizes, awards = keys["scatters"].get(symbol, {}), keys["triggers"].get(symbol, {})
        count = count_on(screen, symbol)
        credits, award = F(prizes.get(reached(prizes, count), 0)), awards.get(reached(awards, count))
        if credits or award:
            name = ("scatters", symbol, reached(prizes, count)) if credits else None
            yield Prize("scatters", name, credits * cost), cells_of(screen, {symbol})


def symbol_factor(keys, screen):
    return sum(F(number) * count_on(screen, symbol) for symbol, number in keys["multiplier_symbols"].items()) or 1


# One spin


def tumbling(keys):
    given = keys["tumbles"] if isinstance(keys["tumbles"], dict) else {}
    return {"multipliers": [1], "scatters": "stay", "carry": False} | given


class Tumbler:
    """The drops of a spin whose entry of `one_of` and whose mystery symbols are drawn."""

    def __init__(self, keys, revealed, cost, spend):
        self.keys, self.revealed, self.cost, self.spend = keys, revealed, cost, spend
        self.multipliers = [F(one) for one in tumbling(keys)["multipliers"]]
        self.scatters_go = tumbling(keys)["scatters"] == "go"
        self.reels = range(len(keys["reels"]))
        self.wins, self.next_drops, self.filled = cache(self.wins), cache(self.next_drops), cache(self.filled)

    def filled(self, reel, window, above, gaps):
        """A window and the stop above it, once `gaps` cells have fallen in one by one."""
        if not gaps:
            return [((window, above), 1)]
        strip, found = plain.stops(self.keys, reel), Counter()
        is_fresh = self.keys["independent"]
        for symbol, of_symbol in chances(strip) if is_fresh else [(strip[above][0], 1)]:
            symbol = self.revealed.get(symbol, symbol)
            for turned, of_turn in chances(self.keys["becomes"].get(symbol, {symbol: 1})):
                taller = (turned, *window)
                taller = tuple(sorted(taller)) if is_fresh and self.keys["anywhere"] else taller
                for rest, chance in self.filled(reel, taller, 0 if is_fresh else (above - 1) % len(strip), gaps - 1):
                    found[rest] += of_symbol * of_turn * chance
        return list(found.items())

    def joined(self, reels):
        self.spend(math.prod(map(len, reels)))
        return [(Drop(*zip(*picked, strict=True)), chance) for picked, chance in together(reels)]

    def landed(self, reel, stop, height):
        lowest = (stop - self.keys["stop_row"] + height - 1) % len(self.keys["reels"][reel])
        return self.filled(reel, (), lowest, height)

    def drops_at(self, stops, heights):
        return self.joined([self.landed(reel, stops[reel], heights[reel]) for reel in self.reels])

    def landings(self, reel):
        weights = [(stop, weight) for stop, (_, weight) in enumerate(plain.stops(self.keys, reel))]
        for (stop, height), chance in together([chances(weights), plain.heights(self.keys, reel)]):
            yield from ((window, chance * more) for window, more in self.landed(reel, stop, height))

    def first_drops(self):
        return self.joined([list(merged(self.landings(reel)).items()) for reel in self.reels])

    def wins(self, screen):
        scatters = scatter_wins(self.keys, screen, self.cost) if self.scatters_go else []
        return wins_of(self.keys, screen) + list(scatters)

    def next_drops(self, drop):
        """None follow a drop that wins nothing."""
        gone = {cell for _, cells in self.wins(drop.screen) for cell in cells}
        reels = []
        for reel, window in enumerate(drop.screen):
            kept = tuple(one for row, one in enumerate(window) if (reel, row) not in gone)
            reels.append(self.filled(reel, kept, drop.above[reel], len(window) - len(kept)))
        return self.joined(reels) if gone else []

    def reachable(self, starts):
        found = dict.fromkeys(drop for drop, _ in starts)
        waiting = list(found)
        while waiting:
            new = [drop for drop, _ in self.next_drops(waiting.pop()) if drop not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return list(found)

    def left_over(self, starts, rule):
        """The drops that are left, once each last drop is struck out, and each with `any` or `all` followers struck."""
        left, size = set(self.reachable(starts)), None
        while size != len(left):
            size = len(left)
            left = {one for one in left if (to := self.next_drops(one)) and not rule(d not in left for d, _ in to)}
        return left

    def is_endless(self, starts):
        return bool(self.left_over(starts, any))

    def is_unbounded(self, starts):
        return bool(self.left_over(starts, all))

    def credits(self, screen, place):
        """What a drop pays, before any multiplier symbols."""
        if wins := self.wins(screen):
            own = sum(prize.credits for prize, _ in wins) * self.multipliers[min(place, len(self.multipliers) - 1)]
        else:
            own = sum(prize.credits for prize, _ in scatter_wins(self.keys, screen, self.cost))
        return own * F(self.keys["multiplier"])

    def paths(self, drop):
        """Every sequence of screens from a drop to the spin's end, with its chance."""
        self.spend(1)
        if not self.next_drops(drop):
            yield (drop.screen,), 1
        for follower, chance in self.next_drops(drop):
            yield from (((drop.screen, *rest), chance * more) for rest, more in self.paths(follower))

    def paid(self, path, place=0):
        factor = symbol_factor(self.keys, path[-1])
        return [(screen, self.credits(screen, place + at) * factor) for at, screen in enumerate(path)]

    def spins(self, place):
        for first, of_first in self.first_drops():
            for path, of_path in self.paths(first):
                prizes = [
                    Prize("drops", ("drops", at + 1), self.credits(screen, place + at))
                    for at, screen in enumerate(path[:-1])
                ]
                win = sum(credits for _, credits in self.paid(path, place))
                won = [pair for screen in path for prize, _ in self.wins(screen) for pair in prize.plays]
                counted = path[:-1] if self.scatters_go else path[-1:]
                for awards, chance in together(list(plain.triggered(self.keys, screen)) for screen in counted):
                    plays = +merged(won + [pair for award in awards for pair in award])
                    yield Spin(of_first * of_path * chance, win, plays, path[-1], prizes, [], len(path) - 1)

    def moments(self, of_end, most, start=0):
        """The means of `of_end(last screen, last place)` times the powers, up to `most`, of what the drops pay.

        They solve equations, so a spin may take any number of drops.
        """
        last, firsts = len(self.multipliers) - 1, self.first_drops()
        nodes = [(drop, place) for place in range(last, start - 1, -1) for drop in self.reachable(firsts)]
        nodes.sort(key=lambda node: bool(self.next_drops(node[0])))
        powers = []
        for power in range(most + 1):
            equations = {}
            for drop, place in nodes:
                pays = self.credits(drop.screen, place)
                then = {(one, min(place + 1, last)): chance for one, chance in self.next_drops(drop)}
                constant = 0 if then else of_end(drop.screen, place) * pays**power
                for lower, known in enumerate(powers):
                    rest = sum(chance * known[node] for node, chance in then.items())
                    constant += math.comb(power, lower) * pays ** (power - lower) * rest
                equations[drop, place] = constant, then
            powers.append(solved(equations))
        return [sum(chance * values[drop, start] for drop, chance in firsts) for values in powers]

    def mean(self, power=1, start=0):
        """The mean of a power of the spin's win."""
        return self.moments(lambda screen, _: symbol_factor(self.keys, screen) ** power, power, start)[-1]

    def capped_mean(self, cap):
        """In floats, drop by drop, until next to no spin is left. No multiplier symbol is below a half."""
        mean, place, spins = 0.0, 0, {(drop, 0): float(chance) for drop, chance in self.first_drops()}
        while sum(spins.values()) > 1e-11:
            later = Counter()
            for (drop, paid), chance in spins.items():
                paid = min(paid + self.credits(drop.screen, place), 2 * cap)
                for follower, more in self.next_drops(drop):
                    later[follower, paid] += chance * more
                if not self.next_drops(drop):
                    mean += chance * min(paid * symbol_factor(self.keys, drop.screen), cap)
            spins, place = later, place + 1
            self.spend(5 + len(spins) / 10)
        return mean


def tumblers(mode, cost, spend=lambda work: None):
    """A `Tumbler` for each draw of `one_of` and `mystery`, with its chance."""
    for entry, of_entry in plain.drawn(list(mode["one_of"]) or None):
        keys = mode | entry
        for symbols, of_mystery in together(chances(table) for table in keys["mystery"].values()):
            yield Tumbler(keys, dict(zip(keys["mystery"], symbols, strict=True)), cost, spend), of_entry * of_mystery


def group_spins(keys, stuck, cost):
    """The spins of pay anywhere or clusters without tumbles."""
    for shown, of_screen, _ in plain.screens(keys, dict(stuck)):
        for effect, of_effect in plain.effects(keys, shown):
            screen = plain.with_cells(shown, effect.get("cells", {}))
            wins = wins_of(keys, [plain.expanded(keys, window) for window in screen])
            prizes = [prize for prize, _ in wins + list(scatter_wins(keys, screen, cost))]
            prizes.append(Prize("effect", None, F(effect.get("prize", 0)) * cost))
            factor = F(keys["multiplier"]) * F(effect.get("multiplier", 1)) * symbol_factor(keys, screen)
            prizes = [prize._replace(credits=prize.credits * factor) for prize in prizes]
            for awards, of_awards in plain.triggered(keys, screen):
                plays = +merged(awards + list(effect.get("plays", {}).items()))
                win = sum(prize.credits for prize in prizes)
                yield Spin(of_screen * of_effect * of_awards, win, plays, screen, prizes, [], 0)


# A round


class PlainTumbles(PlainSlot):
    """No tumbling series has a special symbol, so a play's `special` holds the place that it carries."""

    def __init__(self, keys, budget=math.inf):
        self.known_tumblers = {}
        super().__init__(DEFAULTS | keys, budget)

    def tumblers(self, name, state=None):
        if (name, state) not in self.known_tumblers:
            found = list(tumblers(self.keys_of(name, state), self.cost, self.spend))
            if any(one.is_endless(one.first_drops()) for one, _ in found if one.keys["tumbles"]):
                raise Endless(name)
            if any(one.is_unbounded(one.first_drops()) for one, _ in found if one.keys["tumbles"]):
                raise Unbounded(name)
            self.known_tumblers[name, state] = found
        return self.known_tumblers[name, state]

    def each_spin(self, name, state, place, stuck):
        mode = self.keys_of(name, state)
        if mode["tumbles"]:
            parts = [(one.spins(place or 0), chance) for one, chance in self.tumblers(name, state)]
        elif mode["anywhere"] or mode["clusters"]:
            entries = plain.drawn(list(mode["one_of"]) or None)
            parts = [(group_spins(mode | entry, stuck, self.cost), chance) for entry, chance in entries]
        else:
            parts = [((Spin(*spin, 0) for spin in super().each_spin(name, state, None, stuck)), 1)]
        for spins, chance in parts:
            for spin in spins:
                self.spend(1)
                yield spin._replace(chance=spin.chance * chance)

    def continued(self, play):
        if play.waiting:
            keys = self.keys_of(play.name, play.waiting[0])
            if tumbling(keys)["carry"] and not keys["max_plays"]:
                return [play]
        return super().continued(play)

    def steps_of_spin(self, play):
        rules = tumbling(self.keys_of(play.name, play.waiting[0]))
        for spin, step in zip(self.spins_of(play), super().steps_of_spin(play), strict=True):
            place = min((play.special or 0) + spin.chain, len(rules["multipliers"]) - 1) if rules["carry"] else 0
            moved = [one._replace(special=place or None) if isinstance(one, plain.Play) else one for one in step.then]
            yield step._replace(then=moved)

    def figures(self):
        figures = super().figures()
        for (name, *_), spins in self.known_spins.items():
            if self.keys_of(name)["tumbles"]:
                figures[f"modes.{name}.longest_chain"] = max(spin.chain for spin in spins)
        if self.base["tumbles"]:
            figures["first_drop_rtp"] = figures.get("modes.base.drops.1.contribution", 0)
        return figures


def limited(budget):
    """A `spend` for a `Tumbler` by itself."""
    spent = Counter()

    def spend(work):
        spent["work"] += work
        if spent["work"] > budget:
            raise TooLarge

    return spend
