"""A slot played from its keys by plain loops over every screen, for tests to hold the library against.

It shares no code with the library. It reads a `Win` by its `gross` and `plays`, and a bet by its `multipliers`.
A round is a tree of plays: each has a list of steps, and a step pays some credits and leads to further plays.
"""

import math
from collections import Counter, defaultdict, namedtuple
from fractions import Fraction as F
from itertools import product

DEFAULTS = {"rows": 3, "lines": None, "ways": False, "wilds": (), "wild_multipliers": "once", "expanding": ()}
DEFAULTS |= {"both_ways": False, "scatters": {}, "triggers": {}, "multiplier": 1, "stop_row": 0, "independent": False}
DEFAULTS |= {"one_of": (), "mystery": {}, "becomes": {}, "multiplier_symbols": {}, "watch": None, "effect": None}
DEFAULTS |= {"special": {}, "sticky": (), "max_plays": None}

# What one run, scatter or effect pays. `share` is its part of the lines, since a line prize's chance is on one line.
Prize = namedtuple("Prize", "kind name credits plays length share", defaults=((), 0, 1))
Spin = namedtuple("Spin", "chance win awards screen prizes events")
Step = namedtuple("Step", "chance win then")

# The kinds of play. `waiting` has the states of a series' plays to come; `played` counts only in one that remembers.
Series = namedtuple("Series", "name waiting")
Play = namedtuple("Play", "name waiting special stuck played", defaults=(None, frozenset(), 0))
Pick = namedtuple("Pick", "name")
Respin = namedtuple("Respin", "name coins left is_first")
Buy = namedtuple("Buy", "name kind", defaults=("buy",))


class TooLarge(Exception):
    """The loops would take too long."""


class Meaningless(Exception):
    """The library must refuse this slot."""


def chances(weighted):
    """Give each thing that can be drawn with its chance, from a mapping or from pairs of a thing and its weight."""
    pairs = list(weighted.items() if hasattr(weighted, "items") else weighted)
    total = sum(F(weight) for _, weight in pairs)
    return [(thing, F(weight) / total) for thing, weight in pairs if F(weight)]


def drawn(entries):
    """Give the entries of a weighted list, or a lone entry, with their chances."""
    if isinstance(entries, list):
        return chances((entry, entry["weight"]) for entry in entries)
    return [(entries or {}, 1)]


def together(draws):
    """Yield each way to make one draw from every list of things and chances, with its chance."""
    for picked in product(*draws):
        yield tuple(thing for thing, _ in picked), math.prod(chance for _, chance in picked)


def merged(pairs):
    """Add up the chances of equal things."""
    total = Counter()
    for thing, chance in pairs:
        total[thing] += chance
    return total


def reached(table, count):
    """Give the greatest entry of a table that a count reaches, or None."""
    return max((entry for entry in table if entry <= count), default=None)


def credits_and_plays(prize):
    return (prize.gross, tuple(dict(prize.plays).items())) if hasattr(prize, "plays") else (F(prize), ())


# The screen


def heights(keys, reel):
    """Give a reel's heights with their chances."""
    rows = keys["rows"][reel] if isinstance(keys["rows"], list) else keys["rows"]
    return chances(rows if isinstance(rows, dict) else {rows: 1})


def stops(keys, reel):
    """Give a reel's stops as pairs of a symbol and its weight."""
    return [stop if isinstance(stop, tuple) else (stop, 1) for stop in keys["reels"][reel]]


def window_at(keys, reel, stop, height):
    strip = stops(keys, reel)
    return tuple(strip[(stop + row - keys["stop_row"]) % len(strip)][0] for row in range(height))


def windows(keys, reel):
    """Yield each window in which a reel can stop, with its chance."""
    strip = stops(keys, reel)
    for height, of_height in heights(keys, reel):
        if keys["independent"]:
            found = together([chances(strip)] * height)
        else:
            found = chances((window_at(keys, reel, stop, height), weight) for stop, (_, weight) in enumerate(strip))
        yield from ((window, chance * of_height) for window, chance in found)


def shown_windows(keys, reel, revealed, stuck):
    """Yield a reel's windows after `mystery`, `becomes` and `sticky`, with their chances."""
    for window, chance in windows(keys, reel):
        window = [revealed.get(symbol, symbol) for symbol in window]
        for turned, of_turn in together(chances(keys["becomes"].get(symbol, {symbol: 1})) for symbol in window):
            yield tuple(stuck.get((reel, row), symbol) for row, symbol in enumerate(turned)), chance * of_turn


def screens(keys, stuck):
    """Every screen that an effect may meet, with its chance and what the mystery symbols turned into."""
    for symbols, of_mystery in together(chances(table) for table in keys["mystery"].values()):
        revealed = dict(zip(keys["mystery"], symbols, strict=True))
        reels = [merged(shown_windows(keys, reel, revealed, stuck)).items() for reel in range(len(keys["reels"]))]
        for screen, chance in together(reels):
            yield screen, chance * of_mystery, revealed


def effects(keys, screen):
    """Give all that the effect may return for a screen, with the chance of each."""
    watch = keys["watch"]
    if keys["effect"] is None:
        return [({}, 1)]
    if callable(watch):
        return drawn(keys["effect"](tuple(watch(window) for window in screen)))
    return drawn(keys["effect"](tuple(tuple(one if one in watch else None for one in window) for window in screen)))


def with_cells(screen, cells):
    return tuple(
        tuple(cells.get((reel, row), symbol) for row, symbol in enumerate(window)) for reel, window in enumerate(screen)
    )


def count_on(screen, symbol):
    return sum(window.count(symbol) for window in screen)


# What a screen pays


def wilds_for(keys, symbol):
    """The wilds that may stand for a symbol, with their multipliers."""
    if symbol in keys["scatters"] or symbol in keys["triggers"]:
        return {}
    return keys["wilds"] if isinstance(keys["wilds"], dict) else dict.fromkeys(keys["wilds"], 1)


def best_run(keys, line):
    """The prize of a line from its left end, as a list of at most one. Of two that rank alike, it is the first."""
    runs = []
    for symbol in dict.fromkeys(line):
        table = keys["pays"].get(symbol, {})
        wilds = wilds_for(keys, symbol)
        length = 0
        while length < len(line) and (line[length] == symbol or line[length] in wilds):
            length += 1
        entry = reached(table, length)
        if entry is None or symbol not in line[:length]:
            continue
        times = [wilds[one] for one in line[:length] if symbol not in wilds and wilds.get(one, 1) > 1]
        factor = {"once": max, "add": sum, "multiply": math.prod}[keys["wild_multipliers"]](times or [1])
        credits, plays = credits_and_plays(table[entry])
        if credits or plays:
            runs.append(Prize("lines", ("pays", symbol, entry), credits * factor, plays, length))
    return sorted(runs, key=rank, reverse=True)[:1]


def rank(run):
    return run.credits, run.length, bool(run.plays)


def line_prizes(keys, line):
    """Give all the prizes of one line. A prize that is won from both sides has a share in the hits only once."""
    if callable(keys["pays"]):
        credits, plays = credits_and_plays(keys["pays"](line))
        return [Prize("lines", ("pays", "line", credits), credits, plays)] if credits or plays else []
    runs = best_run(keys, line) + (best_run(keys, line[::-1]) if keys["both_ways"] else [])
    is_filled = any(all(one == symbol or one in wilds_for(keys, symbol) for one in line) for symbol in line)
    if is_filled:
        return sorted(runs, key=rank, reverse=True)[:1]
    if len(runs) == 2 and runs[0].name == runs[1].name:
        return [runs[0], runs[1]._replace(share=0)]
    return runs


def ways_prizes(keys, screen):
    for symbol, table in keys["pays"].items():
        worth = {symbol: 1} | wilds_for(keys, symbol)
        counts = [sum(worth.get(one, 0) for one in window) for window in screen]
        length = [*counts, 0].index(0)
        if (entry := reached(table, length)) and F(table[entry]):
            yield Prize("ways", ("pays", symbol, entry), F(table[entry]) * math.prod(counts[:length]))


def paylines(keys):
    return [] if keys["ways"] else keys["lines"] or [[0] * len(keys["reels"])]


def expanded(keys, window):
    wilds = [symbol for symbol in window if symbol in keys["expanding"]]
    return (wilds[0],) * len(window) if wilds else window


def prizes_of(keys, screen, special, cost):
    """Every prize of a screen, before the multipliers."""
    prizes = []
    lines = paylines(keys)
    for symbol, table in keys["scatters"].items():
        if (entry := reached(table, count_on(screen, symbol))) and F(table[entry]):
            prizes.append(Prize("scatters", ("scatters", symbol, entry), F(table[entry]) * cost))
    if special is not None and (entry := reached(keys["pays"][special], sum(special in window for window in screen))):
        credits, plays = credits_and_plays(keys["pays"][special][entry])
        if credits or plays:
            prizes.append(Prize("special", ("special", special, entry), credits * len(lines), plays * len(lines)))
    screen = [expanded(keys, window) for window in screen]
    for rows in lines:
        line = tuple(window[row] for window, row in zip(screen, rows, strict=True))
        prizes += [prize._replace(share=F(prize.share, len(lines))) for prize in line_prizes(keys, line)]
    return prizes + (list(ways_prizes(keys, screen)) if keys["ways"] else [])


def triggered(keys, screen):
    """What the scatters may award together, with its chance."""
    draws = []
    for symbol, table in keys["triggers"].items():
        award = table.get(reached(table, count_on(screen, symbol)), {})
        draws.append([(one["plays"], chance) for one, chance in drawn(award)] if type(award) is list else [(award, 1)])
    for awards, chance in together(draws):
        yield [pair for award in awards for pair in award.items()], chance


def spins_of_screen(keys, screen, special, cost):
    """Yield every way for a spin to go on from a screen, by the draws of its effect and its triggers."""
    for effect, of_effect in effects(keys, screen):
        final = with_cells(screen, effect.get("cells", {}))
        prizes = prizes_of(keys, final, special, cost)
        if effect.get("prize"):
            prizes.append(Prize("effect", None, F(effect["prize"]) * cost))
        added = sum(F(number) * count_on(final, symbol) for symbol, number in keys["multiplier_symbols"].items())
        factor = F(keys["multiplier"]) * F(effect.get("multiplier", 1)) * (added or 1)
        prizes = [prize._replace(credits=prize.credits * factor) for prize in prizes]
        events = [("effect", key) for key in ("cells", "prize", "plays") if effect.get(key)]
        if effect.get("multiplier", 1) != 1:
            events.append(("effect", "multiplier"))
        if keys["multiplier_symbols"]:
            events.append(("multiplier_symbols", added))
        won = [pair for prize in prizes for pair in prize.plays] + list(effect.get("plays", {}).items())
        for awards, of_awards in triggered(keys, final):
            win = sum(prize.credits for prize in prizes)
            yield Spin(of_effect * of_awards, win, +merged(won + awards), final, prizes, events)


# A round


def name_and_state(mode):
    return mode if isinstance(mode, tuple) else (mode, None)


def label(*parts):
    """Join the parts of a figure's name, with fractions written as decimals."""
    return ".".join(f"{float(part):.15g}" if isinstance(part, F) else str(part) for part in parts)


def is_counted(play):
    """Whether it counts among its mode's plays. A hold and win is one, however many respins it takes."""
    return isinstance(play, Play | Pick) or (isinstance(play, Respin) and play.is_first)


def added_up(first, second, cap):
    """The distribution of the sum of two independent wins."""
    return merged((min(a + b, cap), p * q) for a, p in first.items() for b, q in second.items())


class PlainSlot:
    """A slot's rounds, as the `steps` of every play that can come up.

    `budget` is the most spins that it will look at, and a tenth of the sums that it will form.
    """

    def __init__(self, keys, budget=math.inf):
        self.base = DEFAULTS | keys
        self.budget = budget
        self.features = keys.get("features", {})
        self.buys = keys.get("buys", {})
        self.cost = F(keys.get("cost") or len(paylines(self.base)))
        self.cap = F(keys["max_win"]) * self.cost if "max_win" in keys else math.inf
        self.known_spins = {}
        self.known_screens = {}
        self.steps = {}
        self.order = []
        self.paid = Play("base", (None,))
        for start in (self.paid, *map(Buy, self.buys)):
            self.explore(start)
        self.means = self.totals(lambda play: sum(step.chance * step.win for step in self.steps[play]))
        self.squares = self.totals(self.own_square)

    def spend(self, work):
        self.budget -= work
        if self.budget < 0:
            raise TooLarge

    def keys_of(self, name, state=None):
        own = self.features.get(name, {})
        return self.base | (own(state) if callable(own) else own)

    def spins(self, name, state=None, special=None, stuck=frozenset()):
        """Every way for one spin to go."""
        key = name, state, special, stuck
        if key not in self.known_spins:
            self.known_spins[key] = list(self.each_spin(*key))
        return self.known_spins[key]

    def each_spin(self, name, state, special, stuck):
        mode = self.keys_of(name, state)
        entries = chances(((at, one), one["weight"]) for at, one in enumerate(mode["one_of"], 1))
        for (number, entry), of_entry in entries or [((None, {}), 1)]:
            keys = mode | entry
            for screen, chance, revealed in screens(keys, dict(stuck)):
                events = [("mystery", *pair) for pair in revealed.items()]
                if entries:
                    events.append(("one_of", number))
                if special is not None:
                    events.append(("special", special))
                key = name, state, number, special, screen
                if key not in self.known_screens:
                    self.known_screens[key] = list(spins_of_screen(keys, screen, special, self.cost))
                for spin in self.known_screens[key]:
                    self.spend(1)
                    yield spin._replace(chance=spin.chance * chance * of_entry, events=spin.events + events)

    def spins_of(self, play):
        return self.spins(play.name, play.waiting[0], play.special, play.stuck)

    def hold_of(self, name):
        feature = self.features.get(name)
        return feature.get("hold") if isinstance(feature, dict) else None

    def started(self, awards, screen):
        """The plays that follow from awards of other modes than the one that is being played."""
        plays = []
        waiting = defaultdict(tuple)
        for mode, count in awards.items():
            name, state = name_and_state(mode)
            if hold := self.hold_of(name):
                coins = None if screen is None else count_on(screen, hold["coin"])
                plays += [Respin(name, coins, hold["respins"], True)] * count
            elif hasattr(self.features.get(name), "multipliers"):
                plays += [Pick(name)] * count
            elif count:
                waiting[name] += (state,) * count
        return plays + [Series(name, self.in_order(name, states)) for name, states in waiting.items()]

    def in_order(self, name, states):
        """The states that one spin awards. A series that remembers cannot tell which of two comes first."""
        if len(set(states)) > 1 and any(self.keys_of(name, states[0])[key] for key in ("sticky", "max_plays")):
            raise Meaningless("awarded together")
        return states

    def continued(self, play):
        """A series that remembers is played in turn. The plays of any other are independent."""
        if not play.waiting:
            return []
        keys = self.keys_of(play.name, play.waiting[0])
        if keys["max_plays"]:
            waiting = play.waiting[: keys["max_plays"] - play.played]
            return [play._replace(waiting=waiting)] if waiting else []
        if keys["sticky"]:
            return [play]
        return [Play(play.name, (state,), play.special) for state in play.waiting]

    def steps_of_spin(self, play):
        """Yield the steps of the next spin of a series. Retriggers join it, and other awards start their own."""
        sticky = self.keys_of(play.name, play.waiting[0])["sticky"]
        for spin in self.spins_of(play):
            own = {mode: count for mode, count in spin.awards.items() if name_and_state(mode)[0] == play.name}
            others = {mode: count for mode, count in spin.awards.items() if mode not in own}
            more = tuple(name_and_state(mode)[1] for mode, count in own.items() for _ in range(count))
            cells = {(reel, row): one for reel, window in enumerate(spin.screen) for row, one in enumerate(window)}
            stuck = dict(play.stuck) | {cell: symbol for cell, symbol in cells.items() if symbol in sticky}
            waiting = play.waiting[1:] + self.in_order(play.name, more)
            rest = Play(play.name, waiting, play.special, frozenset(stuck.items()), play.played + 1)
            yield Step(spin.chance, spin.win, self.continued(rest) + self.started(others, spin.screen))

    def cells(self):
        return sum(heights(self.base, reel)[0][0] for reel in range(len(self.base["reels"])))

    def is_last(self, respin):
        return respin.coins == self.cells() or respin.left == 0

    def coin_values(self, name):
        values = self.hold_of(name)["values"]
        return [(F(value), chance) for value, chance in chances(getattr(values, "multipliers", values))]

    def steps_of_respin(self, respin):
        """Give the steps of a hold and win: its start if it was bought, its payout if it is over, or one respin."""
        name = respin.name
        coins = respin.coins
        hold = self.hold_of(respin.name)
        if coins is None:
            won = [spin for spin in self.spins("base") for _ in range(spin.awards[name])]
            if not won:
                raise Meaningless("paid spin")
            starts = chances((count_on(spin.screen, hold["coin"]), spin.chance) for spin in won)
            return [Step(chance, 0, [respin._replace(coins=start)]) for start, chance in starts]
        if self.is_last(respin):
            wins = {F(hold.get("full", 0)) * (coins == self.cells()): 1}
            for _ in range(coins):
                wins = added_up(wins, merged(self.coin_values(name)), math.inf)
            return [Step(chance, win * self.cost, []) for win, chance in wins.items()]
        empty = self.cells() - coins
        lands = F(hold["lands"])
        steps = []
        for new in range(empty + 1):
            chance = math.comb(empty, new) * lands**new * (1 - lands) ** (empty - new)
            steps.append(
                Step(chance, 0, [Respin(name, coins + new, hold["respins"] if new else respin.left - 1, False)])
            )
        return steps

    def steps_of(self, play):
        match play:
            case Play():
                return self.steps_of_spin(play)
            case Respin():
                return self.steps_of_respin(play)
            case Pick(name):
                return [Step(chance, win * self.cost, []) for win, chance in chances(self.features[name].multipliers)]
            case Series(name, waiting):
                specials = chances(self.keys_of(name, waiting[0])["special"] or {None: 1})
                return [Step(chance, 0, self.continued(Play(name, waiting, one))) for one, chance in specials]
            case Buy(name):
                return [Step(1, 0, self.started(self.buys[name]["plays"], None))]

    def explore(self, play):
        """Find the steps of a play and of all that may follow it. `order` has followers first, loops apart."""
        if play in self.steps:
            return
        alike = merged(((step.win, tuple(step.then)), step.chance) for step in self.steps_of(play))
        self.steps[play] = [Step(chance, win, then) for (win, then), chance in alike.items() if chance]
        self.spend(len(alike))
        for step in self.steps[play]:
            for follower in step.then:
                self.explore(follower)
        self.order.append(play)

    def followers(self, play):
        return merged((follower, step.chance) for step in self.steps[play] for follower in step.then)

    def totals(self, own):
        """For each play, the expected sum of `own` over it and all that follows."""
        return solved({play: (own(play), self.followers(play)) for play in self.order})

    def own_square(self, play):
        """The expected square of a play's whole win, less those of its followers."""
        total = 0
        for step in self.steps[play]:
            means = [self.means[follower] for follower in step.then]
            total += step.chance * ((step.win + sum(means)) ** 2 - sum(mean**2 for mean in means))
        return total

    def reachable(self, start):
        found = {start}
        waiting = [start]
        while waiting:
            new = self.followers(waiting.pop()).keys() - found
            found |= new
            waiting += new
        return [play for play in self.order if play in found]

    def is_finite(self, start):
        place = {play: at for at, play in enumerate(self.reachable(start))}
        return all(place[follower] < place[play] for play in place for follower in self.followers(play))

    def has_a_top(self, start):
        """Whether a round has a greatest win. Its plays' greatest wins then stop rising within one pass for each."""
        plays = self.reachable(start)
        greatest = dict.fromkeys(plays, 0)
        for _ in range(len(plays) + 1):
            before = dict(greatest)
            for play in plays:
                greatest[play] = max(step.win + sum(map(greatest.get, step.then)) for step in self.steps[play])
            if greatest == before:
                return True
        return False

    def distribution(self, start, cap):
        """A round's win up to a cap. It is exact if the round is finite, and otherwise is iterated in floats."""
        plays = self.reachable(start)
        is_finite = self.is_finite(start)
        wins = {play: {} for play in plays}
        while True:
            self.spend(1)
            sizes = [len(one) for one in wins.values()]
            sums = {(): {0: 1 if is_finite else 1.0}}
            for play in plays:
                wins[play] = merged(
                    (min(step.win + win, cap), step.chance * chance)
                    for step in self.steps[play]
                    for win, chance in self.sum_of(step.then, wins, sums, cap).items()
                )
                self.spend(len(self.steps[play]) * len(wins[play]) / 30)
            has_every_win = sizes == [len(one) for one in wins.values()]
            if is_finite or (has_every_win and sum(wins[start].values()) > 1 - 1e-11):
                return dict(wins[start])

    def sum_of(self, plays, wins, sums, cap):
        """Give the distribution of the total win of some plays. `sums` keeps those that are already known."""
        if plays not in sums:
            rest = self.sum_of(plays[1:], wins, sums, cap)
            self.spend(len(rest) * len(wins[plays[0]]) / 10)
            sums[plays] = added_up(rest, wins[plays[0]], cap)
        return sums[plays]

    def hit_rate(self, start):
        return 1 - self.distribution(start, F(1, 10**9)).get(0, 0)

    def own_wins(self, name, state=None):
        """One spin's own win, as the first of a series."""
        specials = chances(self.keys_of(name, state)["special"] or {None: 1})
        return merged((spin.win, spin.chance * p) for one, p in specials for spin in self.spins(name, state, one))

    def wins_by_screen(self, name, state=None):
        """All that a screen may pay, as it stands before any effect."""
        self.own_wins(name, state)
        wins = defaultdict(set)
        for (*mode, _, _, screen), spins in self.known_screens.items():
            if mode == [name, state]:
                wins[screen] |= {spin.win for spin in spins}
        return dict(wins)

    # Figures, by the library's names

    def bet_figures(self, start, price):
        """Give the figures of the bet that begins with the play `start`, for a `price` in credits."""
        mean = self.means[start]
        figures = {"cost": price, "hit_rate": self.hit_rate(start)}
        variance = self.squares[start] - mean**2
        if self.cap < math.inf or self.has_a_top(start):
            wins = self.distribution(start, self.cap)
            top = max(wins)
            figures |= {"max_multiplier": top, "max_win": top / self.cost, "max_probability": wins[top]}
        if self.cap < math.inf:
            mean = sum(win * chance for win, chance in wins.items())
            variance = sum((win - mean) ** 2 * chance for win, chance in wins.items())
        if start == self.paid or self.cap < math.inf:
            figures["uncapped_rtp"] = self.means[start] / price
        if self.cap < math.inf:
            figures["max_win_probability"] = wins.get(self.cap, 0)
            figures["max_win_cost"] = (self.means[start] - mean) / price
            figures["uncapped_variance"] = (self.squares[start] - self.means[start] ** 2) / price**2
        rtp = mean / price
        return figures | {"rtp": rtp, "return_on_wagered": rtp, "house_edge": 1 - rtp, "variance": variance / price**2}

    def visits(self):
        """How often each play comes up for a paid spin, by the transposed equations of `totals`."""
        plays = self.reachable(self.paid)
        sources = {play: Counter() for play in plays}
        for play in plays:
            for follower, times in self.followers(play).items():
                sources[follower][play] = times
        return solved({play: (int(play == self.paid), sources[play]) for play in reversed(plays)})

    def tallies(self, play):
        """What one play adds to its mode's figures: counts, and credits where the name ends in `contribution`."""
        tally = Counter(contribution=sum(step.chance * step.win for step in self.steps[play]))
        tally["plays"] = int(is_counted(play))
        if isinstance(play, Respin) and self.is_last(play):
            is_full = play.coins == self.cells()
            tally.update({"coins": play.coins, "full.probability": is_full})
            tally["full.contribution"] = is_full * F(self.hold_of(play.name).get("full", 0)) * self.cost
            for value, chance in self.coin_values(play.name):
                tally[label("values", value, "probability")] += 1 - (1 - chance) ** play.coins
                worth = play.coins * chance * value * self.cost
                tally[label("values", value, "contribution")] += worth
        for spin in self.spins_of(play) if isinstance(play, Play) else ():
            counted = [(event, 1, spin.win) for event in spin.events]
            if self.keys_of(play.name, play.waiting[0])["sticky"]:
                counted.append((("sticky", play.played + 1), 1, spin.win))
            counted += [(prize.name, prize.share, prize.credits) for prize in spin.prizes if prize.name]
            for name, share, credits in counted:
                tally[label(*name, "probability")] += spin.chance * share
                tally[label(*name, "contribution")] += spin.chance * credits
            for prize in spin.prizes:
                tally[prize.kind + ".contribution"] += spin.chance * prize.credits
        return tally

    def mode_figures(self):
        """Give the figures of each mode, from the tallies of its plays and how often each comes up."""
        modes = defaultdict(Counter)
        figures = {}
        for play, visits in self.visits().items():
            modes[play.name].update({name: visits * value for name, value in self.tallies(play).items()})
        for mode, tally in modes.items():
            plays = tally.pop("plays")
            own = {name: value / (self.cost if "contribution" in name else plays) for name, value in tally.items()}
            own |= {"plays": plays, "average_win": own["contribution"] / plays}
            starts = [step for step in self.steps[self.paid] if any(play.name == mode for play in step.then)]
            if chance := sum(step.chance for step in starts):
                counts = self.totals(lambda play, mode=mode: play.name == mode and is_counted(play))
                length = sum(step.chance * counts[play] for step in starts for play in step.then) / chance
                own |= {"trigger_probability": chance, "length": length}
            figures |= {f"modes.{mode}.{name}": value for name, value in own.items()}
        return figures

    def figures(self):
        figures = self.bet_figures(self.paid, self.cost) | self.mode_figures()
        for name, buy in self.buys.items():
            bought = self.bet_figures(Buy(name), F(buy["cost"]) * self.cost)
            figures |= {f"buys.{name}.{figure}": value for figure, value in bought.items()}
        return figures

    def played(self, rng, play=None):
        """The credits of one round that is really played, before any cap."""
        steps = self.steps[play or self.paid]
        (step,) = rng.choices(steps, [float(step.chance) for step in steps])
        return step.win + sum(self.played(rng, follower) for follower in step.then)


def solved(equations):
    """Solve equations by Gaussian elimination. Each unknown is a constant plus multiples of the unknowns."""
    rows = {}
    for unknown, (constant, row) in equations.items():
        constant = F(constant)
        row = Counter(row)
        while known := next((other for other in row if other in rows), None):
            times = row.pop(known)
            constant += times * rows[known][0]
            row.update({other: times * more for other, more in rows[known][1].items()})
        leaves = 1 - row.pop(unknown, 0)
        if leaves <= 0:
            raise Meaningless("never end")
        rows[unknown] = constant / leaves, {other: times / leaves for other, times in row.items()}
    values = {}
    for unknown, (constant, row) in reversed(rows.items()):
        values[unknown] = constant + sum(times * values[other] for other, times in row.items())
    return values
