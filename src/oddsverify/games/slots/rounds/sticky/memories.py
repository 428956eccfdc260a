"""The memories by which the spins of a sticky series are counted alone.

Such a memory gives each reel a distribution of held cells, in place of one set.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Notes, name_of
from oddsverify.games.slots.engines.counting import MixtureCounter
from oddsverify.games.slots.mechanics.sticky import Held, Sticky, covered
from oddsverify.games.slots.modes import Mode

_ByReel = list[Distribution[Held]]  # For each reel, the chances of the sticky symbols in its cells.


def sticky_of(mode: Mode) -> Sticky | None:
    """Give a mode's sticky symbols, if they are all that changes in a series and no effect can tie reels together."""
    if mode.changing != ["sticky"] or any(rules.keys.has("effect") for rules in mode.rules):
        return None
    return next(mechanic for mechanic in mode.remembering if isinstance(mechanic, Sticky))


def separate_memories(name: str, mode: Mode, memory: Notes, spins: int) -> list[Notes] | None:
    """Give a memory for each of the `spins` of a series, by which that spin can be counted alone.

    It gives None if the reels are tied together, or if the feature called `name` can retrigger.
    """
    sticky = sticky_of(mode)
    if sticky is None:
        return None
    landings, *of_other_draws = _landings_by_draw(mode, sticky)
    if any(other != landings for other in of_other_draws):  # The draw would then tie the reels together.
        return None

    memories = []
    held = _nothing_held(mode)
    for _ in range(spins):
        its_memory = _holding(memory, held)
        awarded = (feature for award in mode.spin(its_memory).awards() for feature in award.features())
        if name in map(name_of, awarded):
            return None
        memories.append(its_memory)
        held = list(map(_held_after, held, landings))
    return memories


def fewest_memories(mode: Mode, spins: int) -> int:
    """Give a lower bound on the number of different memories with which the last of so many spins can start."""
    sticky = sticky_of(mode)
    if sticky is None:
        return 1
    landings = _landings_by_draw(mode, sticky)[0]
    tallest = max(map(len, sticky.held))  # More spins than a reel has cells can bring nothing new.
    held = _nothing_held(mode)
    for _ in range(min(spins - 1, tallest)):
        held = list(map(_held_after, held, landings))
    return math.prod(map(len, held))


def memory_for_misses(mode: Mode, memory: Notes) -> Notes:
    """Give a first memory that follows only the reels that bear on whether a spin wins, or on what it awards."""
    sticky = sticky_of(mode)
    if sticky is None:
        return memory
    countings = covering_countings(mode, sticky, memory)
    deciding = {reel for counting, _ in countings for reel in counting.reels_that_decide_a_miss()}
    # A reel whose memory is a distribution is not brought up to date, so it adds no states.
    unfollowed = _nothing_held(mode)
    held = [sticky.held[reel] if reel in deciding else unfollowed[reel] for reel in range(len(unfollowed))]
    return _holding(memory, held)


def covering_countings(mode: Mode, sticky: Sticky, memory: Notes) -> list[tuple[MixtureCounter, Fraction]]:
    """Give the countings of a spin that can show every face that any spin of the series can, with their chances."""
    ever_held = []
    for of_each_draw in zip(*_landings_by_draw(mode, sticky), strict=True):  # One reel at a time.
        ever_held.append(_ever_held([cells for landing in of_each_draw for cells in landing]))
    return mode.countings(_holding(memory, ever_held))


def _holding(memory: Notes, held: Iterable[Held | Distribution[Held]]) -> Notes:
    """Give the same memory with these cells held on each reel."""
    return tuple((dict(memory) | {"sticky": tuple(held)}).items())


def _nothing_held(mode: Mode) -> _ByReel:
    return [Distribution([(None,) * min(heights)]) for heights in mode.rules[0].layout.heights]


def _landings_by_draw(mode: Mode, sticky: Sticky) -> list[_ByReel]:
    """For each draw that comes before the reels stop, such as a mystery symbol, give the sticky symbols that land."""
    by_draw = []
    for rules in mode.rules:
        for mixture, _ in rules.fresh_mixtures():
            reels = [Distribution(dict(faces)) for (faces,) in mixture.variants]
            by_draw.append([_lowest_terms(reel.map(lambda face: sticky.sticking(face.counted))) for reel in reels])
    return by_draw


def _held_after(before: Distribution[Held], landing: Distribution[Held]) -> Distribution[Held]:
    """Give what one reel holds after one more spin."""
    weights: Counter[Held] = Counter()
    for (held, held_weight), (landed, landed_weight) in product(before.items(), landing.items()):
        weights[covered(landed, held)] += held_weight * landed_weight
    return _lowest_terms(weights)


def _ever_held(landings: Sequence[Held]) -> Distribution[Held]:
    """Give all that one reel can ever hold, if each spin lands one of these. Only what can happen matters here."""
    possible: list[Held] = [(None,) * len(landings[0])]
    for held in possible:  # The list grows.
        for landed in landings:
            after = covered(landed, held)
            if after not in possible:
                possible.append(after)
    return Distribution(possible)


def _lowest_terms(weights: Mapping[Held, int]) -> Distribution[Held]:
    common = math.gcd(*weights.values())
    return Distribution({held: weight // common for held, weight in weights.items()})
