"""What the tests of tumbles and of groups ask of a slot, and how they choose the library's route."""

import math
import random
import re
from fractions import Fraction as F
from itertools import product

import pytest
from plain_slots import Meaningless, TooLarge, chances, heights, merged, stops
from plain_tumbles import DEFAULTS, Endless, PlainTumbles, Unbounded, tumblers

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.games.slots.engines import scanned
from oddsverify.games.slots.engines.tumbles import boxes, histories, lattice, routes, scan, ways

ROUTES = {
    "scan": [scan.ScanRoute],
    "histories": [histories.HistoriesRoute, scan.ScanRoute],
    "ways": [ways.WaysRoute, histories.HistoriesRoute, scan.ScanRoute],
    "boxes": [boxes.BoxesRoute, scan.ScanRoute],
}
ROUND = r"(buys\.\w+\.)?(\w*rtp|variance|hit_rate|max_\w+)"
MODE = r"modes\.\w+\.(plays|average_win|contribution|trigger_probability|length|longest_chain|coins)"
PARTS = r"modes\.\w+\.(drops\.\d+|pays\.[ABCDWXP]\.\d+)\.(probability|contribution)"


def take(patch, route, seams=None):
    """Make the library take a route where it suits. With `seams`, a `random.Random`, it works in tiny pieces."""
    if route != "plain":
        patch.setattr(routes, "SMALL", 0)
        patch.setattr(scanned, "SMALL", 0)
        patch.setattr(routes, "FROM_STRIPS", [kind() for kind in ROUTES[route]])
    if seams:
        patch.setattr(boxes, "_LEAST_TO_CUT", seams.choice([0, 0, 4, 10**15]))
        for module, name in [
            (boxes, "_WORDS"),
            (boxes, "_KINDS"),
            *((one, "_PIECE") for one in (boxes, scan, histories, ways)),
        ]:
            if seams.random() < 0.5:
                patch.setattr(module, name, seams.choice([1, 2, 7]))


def watch_routes(patch):
    """Give a list, to which the name of each compiled route is added once that route has counted something."""
    taken = []

    def watch(owner, method, name):
        real = getattr(owner, method)

        def watched(*arguments, **keys):
            result = real(*arguments, **keys)
            taken.append(name)
            return result

        patch.setattr(owner, method, watched)

    for name, (route, *_) in ROUTES.items():
        watch(route, "count", name)
    watch(lattice.LatticeRoute, "count", "lattice")
    watch(scanned.ClusterCounter, "_play_compiled", "scan without tumbles")
    return taken


def agrees(figure, expected, width=1e-6):
    """The loops are exact, but for a round without end, where they iterate in floats."""
    slack = 1e-8 * (1 + abs(expected)) if isinstance(expected, float) else 0
    low, high = (figure.low, figure.high) if isinstance(figure, ov.Bounds) else (figure, figure)
    return low - slack <= expected <= high + slack and high - low <= width * (1 + abs(expected))


def wrong_figures(figures, expected):
    """A mode that no paid spin leads to has no average play in the loops."""
    names = [name for name in figures | expected if re.fullmatch(f"{ROUND}|{MODE}|{PARTS}", name)]
    names = [name for name in names if name[:6] != "modes." or f"modes.{name.split('.')[1]}.plays" in expected]
    pairs = {name: (figures.get(name, 0), expected.get(name, 0)) for name in names}
    return {name: pair for name, pair in pairs.items() if not agrees(*pair)}


def within_reach(family, seed, budget=6000):
    """The first slot from this seed that the loops can play, with them and their figures; and the endless before it."""
    rng, endless = random.Random(seed), []
    while True:
        keys = family(rng)
        try:
            plain = PlainTumbles(keys, budget)
            expected = plain.figures()
        except Endless:
            endless.append(keys)
        except (TooLarge, Meaningless, Unbounded):
            continue
        else:
            plain.budget = math.inf
            if expected["rtp"] and expected.get("modes.base.longest_chain", 2) > 1 and others_end(plain):
                return keys, plain, expected, endless


def spinning(keys):
    """The keys of each mode that spins, by name."""
    features = {"base": {}} | keys.get("features", {})
    return {name: DEFAULTS | keys | own for name, own in features.items() if type(own) is dict and "hold" not in own}


def others_end(plain):
    """Whether the spins end in the features that nothing awards, too."""
    try:
        return all(plain.tumblers(name) for name in spinning(plain.base))
    except (Endless, Unbounded):
        return False


def every_height(keys):
    return product(*([height for height, _ in heights(keys, reel)] for reel in range(len(keys["reels"]))))


def starts_at(mode, at, cost):
    """Each `Tumbler` whose reels can stop at `at`, with the first drops that it may show there."""
    for one, _ in tumblers(mode, cost):
        strips = [stops(one.keys, reel) for reel in one.reels]
        if all(stop < len(strip) and strip[stop][1] for stop, strip in zip(at, strips, strict=True)):
            yield one, [start for tall in every_height(one.keys) for start in one.drops_at(at, tall)]


def numbers(text):
    return [int(one) for one in re.findall(r"\d+", text)]


def check_endless(keys):
    with pytest.raises(ov.OddsError, match="for ever|never end|no paid spin awards") as caught:
        Slot(**keys).figures()
    if "for ever" in str(caught.value):
        at = numbers(re.search(r"stops \[(.*?)\]", str(caught.value))[1])
        starts = [start for mode in spinning(keys).values() for start in starts_at(mode, at, 1)]
        assert any(one.is_endless(drops) for one, drops in starts), caught.value


def check_spins(slot, plain):
    for name in spinning(plain.base):
        try:
            spin = slot.spin(name)
        except ov.OddsError as error:
            assert re.search("with sticky|carry", str(error))
        else:
            assert merged(chances(spin.multipliers)) == plain.own_wins(name), name


def check_drops(slot, plain, rng):
    for name, mode in spinning(plain.base).items():
        for _ in range(8):
            at = [rng.randrange(len(strip)) for strip in mode["reels"]]
            tall = rng.choice(list(every_height(mode)))
            try:
                drops = slot.drops(at, name, tall)
            except ov.OddsError as error:
                assert mode["one_of"] or mode["mystery"] or mode["becomes"] or "for ever" in str(error), error
                continue
            for one, _ in plain.tumblers(name):
                for first, _ in one.drops_at(at, tall):
                    assert all(one.paid(path) == drops for path, _ in one.paths(first)), (name, at, tall)


def note_of(text, mode):
    """The note under a mode's table of mechanics, on a sheet."""
    found = re.search(rf"Return by mechanic: {mode}\n.*?\n(Odds are for one play[^\n]*)", text, re.DOTALL)
    return found[1] if found else ""


def check_top_stops(text, plain):
    """All stops that the sheet names can pay what it says, and the most of these is the top prize."""
    for name, mode in spinning(plain.base).items():
        named = re.findall(r"the stops \[(.*?)\].*?top prize, ([\d,./]+) credits", note_of(text, name))
        named = [(numbers(at), F(credits.replace(",", ""))) for at, credits in named]
        for at, credits in named:
            starts = [(one, first) for one, drops in starts_at(mode, at, plain.cost) for first, _ in drops]
            spins = [one.paid(path) for one, first in starts for path, _ in one.paths(first)]
            assert credits in [sum(paid for _, paid in spin) for spin in spins], (name, at)
        assert not named or max(credits for _, credits in named) == max(plain.own_wins(name)), name
