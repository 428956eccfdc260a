"""A tumbling mode's rules as cascades: one for each draw of its mystery symbols, whose cells have their `becomes`."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Draw, Start
from oddsverify.games.slots.mechanics.hold_and_win import Coins
from oddsverify.games.slots.mechanics.independent import Independent
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, Layout, Mechanic, one_of_kind
from oddsverify.games.slots.mechanics.multiplier_symbols import MultiplierSymbols
from oddsverify.games.slots.mechanics.replacing import Becomes, Mystery
from oddsverify.games.slots.mechanics.triggers import Triggers
from oddsverify.games.slots.mechanics.tumbles import Tumbles
from oddsverify.games.slots.paying.scatters import Scatters
from oddsverify.games.slots.screens import Symbol


class _Unturned(NamedTuple):
    """A symbol that becomes only what matters on the last drop, and so may as well be turned over then."""

    symbol: Symbol


def _starts(layout: Layout, is_independent: bool) -> tuple[tuple[Start, ...], ...]:
    reels = []
    for strip, heights in zip(layout.strips.reels, layout.heights, strict=True):
        stops = [(0, 1)] if is_independent else [(stop, weight) for stop, (_, weight) in enumerate(strip) if weight]
        tops = [0 if is_independent else (stop - layout.strips.stop_row) % len(strip) for stop, _ in stops]
        pairs = [(stop, top, weight) for (stop, weight), top in zip(stops, tops, strict=True)]
        reels.append(
            tuple(Start(stop, top, height, n * weight) for height, n in heights.items() for stop, top, weight in pairs)
        )
    return tuple(reels)


def _turned(draw: Draw, into: Mapping[Symbol, Symbol], becomes: Mapping[Symbol, Distribution[Symbol]]) -> Draw:
    revealed = Distribution(dict(draw)).map(lambda symbol: into.get(symbol, symbol))
    weights = Counter(dict(revealed.then(lambda symbol: becomes.get(symbol, symbol))))
    common = math.gcd(*weights.values())
    return {symbol: weight // common for symbol, weight in weights.items()}


def _deferred(layout: Layout, becomes: Mapping[Symbol, Distribution[Symbol]]) -> dict[Symbol, Distribution[Symbol]]:
    with_roles = {*layout.paying.table, *layout.wilds.times, *layout.wilds.scatters, *layout.coins}
    return {symbol: draw for symbol, draw in becomes.items() if with_roles.isdisjoint(draw)}


def of_the_first_drop(layout: Layout, mechanics: Sequence[Mechanic]) -> Iterator[Mechanic]:
    """The mechanics, without what waits for the last drop."""
    for mechanic in mechanics:
        if isinstance(mechanic, Becomes):
            unturned = {
                symbol: Distribution[Symbol]([_Unturned(symbol)]) for symbol in _deferred(layout, mechanic.draws)
            }
            yield replace(mechanic, draws={**mechanic.draws, **unturned})
        elif not isinstance(mechanic, (MultiplierSymbols, Tumbles)):
            yield mechanic


def cascades(
    layout: Layout, scatters: Scatters, mechanics: Sequence[Mechanic], tumbles: Tumbles, defer: bool = True
) -> Iterator[tuple[Cascade, Fraction]]:
    """In the order of the mystery's draws, each with its chance. Only with `defer` may a cell be left unturned."""
    independent, mystery = one_of_kind(Independent, mechanics), one_of_kind(Mystery, mechanics)
    becomes = dict(found.draws) if (found := one_of_kind(Becomes, mechanics)) else {}
    values = found_values.values if (found_values := one_of_kind(MultiplierSymbols, mechanics)) else {}
    multipliers = {symbol: Distribution([value]) for symbol, value in values.items()}
    for symbol, draw in _deferred(layout, becomes).items() if defer else ():
        becomes[symbol] = Distribution([_Unturned(symbol)])
        if any(one in values for one in draw):
            multipliers[_Unturned(symbol)] = draw.map(lambda one: values.get(one, Fraction(0)))
    triggers, coins = one_of_kind(Triggers, mechanics), one_of_kind(Coins, mechanics)
    if independent:
        strips: list[list[Draw]] = [[weights] for weights in independent.weights]
    else:
        strips = [[{symbol: 1} for symbol, _ in strip] for strip in layout.strips.reels]
    for into, _, chance in mystery.reveals() if mystery else [({}, None, CERTAIN)]:
        cascade = Cascade(
            strips=tuple(tuple(_turned(draw, into, becomes) for draw in strip) for strip in strips),
            starts=_starts(layout, bool(independent)),
            is_independent=bool(independent),
            paying=layout.paying,
            scatters=scatters,
            scatters_go=tumbles.scatters_go,
            triggers=triggers.by_symbol if triggers else {},
            notes=dict(zip(layout.coins, coins.counts, strict=True)) if coins else {},
            multipliers=multipliers,
        )
        yield cascade, chance
