"""Turning the mechanics of a tumbling mode into *cascades*, the plain rules that `engines/tumbles` counts.

A cascade has strips on which each place is a *draw*: the symbols that a cell may show, with their weights. It knows no
mechanics, so they are built in here.

- A mystery symbol is drawn once for the whole spin. So there is one cascade for each thing that it can turn into.
- `becomes` is drawn for each cell, and so goes into the draws. With M becoming A or B, a strip's M is {A: 1, B: 1}.

The fast routes need every cell to be certain, and one case can be rescued for them. Say that a bomb becomes x2 or x5,
which only multiply, on the last drop. Until then nothing depends on which it is. So its draw is *deferred*: the bomb
falls as one fixed symbol, and draws its multiplier at the end.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Extras
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Draw, Start
from oddsverify.games.slots.mechanics.accumulate import Accumulate, NotedSymbols
from oddsverify.games.slots.mechanics.independent import Independent
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, Mechanic, SpinLayout, last_drop_counts, one_of_kind
from oddsverify.games.slots.mechanics.multiplier_symbols import MultiplierSymbols
from oddsverify.games.slots.mechanics.replacing import Becomes, Mystery
from oddsverify.games.slots.mechanics.top_reel import TopReel
from oddsverify.games.slots.mechanics.triggers import Triggers
from oddsverify.games.slots.mechanics.tumbles import Tumbles
from oddsverify.games.slots.paying.scatters import Scatters
from oddsverify.games.slots.screens import Symbol

_CellDraws = Mapping[Symbol, Distribution[Symbol]]  # What each symbol of `becomes` may turn into.


class _Unturned(NamedTuple):
    """What a cell shows in place of a `symbol` whose draw is deferred. It has no prize, whatever that symbol has."""

    symbol: Symbol


def _deferrable(layout: SpinLayout, mechanics: Sequence[Mechanic], becomes: _CellDraws) -> _CellDraws:
    """Give the draws of `becomes` that can wait for the last drop.

    They are those that cannot give a paying symbol, a wild, a scatter or a coin, so no win or count depends on them.
    """
    with_roles = {*layout.paying.table, *layout.wilds.times, *layout.wilds.scatters, *last_drop_counts(mechanics)}
    return {symbol: draw for symbol, draw in becomes.items() if with_roles.isdisjoint(draw)}


def _without_draws(becomes: _CellDraws, deferred: _CellDraws) -> dict[Symbol, Distribution[Symbol]]:
    """Give the draws of `becomes`, with each deferred symbol certain to show as its `_Unturned` placeholder."""
    unturned = {symbol: Distribution[Symbol]([_Unturned(symbol)]) for symbol in deferred}
    return {**becomes, **unturned}


def _last_drop_multipliers(
    values: Mapping[Symbol, Fraction], deferred: _CellDraws
) -> dict[Symbol, Distribution[Fraction]]:
    """Give what each symbol on the last drop may add to the spin's multiplier. `values` has the multiplier symbols."""
    multipliers = {symbol: Distribution([value]) for symbol, value in values.items()}
    for symbol, draw in deferred.items():
        if any(drawn in values for drawn in draw):
            multipliers[_Unturned(symbol)] = draw.map(lambda drawn: values.get(drawn, Fraction(0)))
    return multipliers


def _starts(layout: SpinLayout, is_independent: bool) -> tuple[tuple[Start, ...], ...]:
    """Give the ways in which each reel can start a spin: each of its heights with each stop that can come up."""
    starts_by_reel = []
    for strip, heights in zip(layout.strips.reels, layout.heights, strict=True):
        starts = []
        for height, height_weight in heights.items():
            if is_independent:  # The strip then has one place, from which every cell is drawn.
                starts.append(Start(stop=0, top=0, height=height, weight=height_weight))
                continue
            for stop, (_, stop_weight) in enumerate(strip):
                if stop_weight:
                    top = (stop - layout.strips.stop_row) % len(strip)
                    starts.append(Start(stop, top, height, height_weight * stop_weight))
        starts_by_reel.append(tuple(starts))
    return tuple(starts_by_reel)


def start_of_top(top_reel: TopReel, stop: int) -> Start:
    """Give the start of a top reel at a stop. A cascade lists its strip backward, so its last cell is its top row."""
    _, weight = top_reel.strip[stop]
    cells = len(top_reel.over)
    return Start(stop, top=-(stop + cells) % len(top_reel.strip), height=cells, weight=weight)


def _strips(layout: SpinLayout, independent: Independent | None) -> list[list[Draw]]:
    """Give the draw at each place of each strip, before any symbol turns into another."""
    if independent:
        return [[weights] for weights in independent.weights]
    return [[{symbol: 1} for symbol, _ in strip] for strip in layout.strips.reels]


def _turned(draw: Draw, revealed: Mapping[Symbol, Symbol], becomes: _CellDraws) -> Draw:
    """Give a cell's draw in lowest terms, once the mystery symbols are `revealed` and `becomes` has then acted."""
    after_mystery = Distribution(dict(draw)).map(lambda symbol: revealed.get(symbol, symbol))
    weights = dict(after_mystery.then(lambda symbol: becomes.get(symbol, symbol)))
    common = math.gcd(*weights.values())
    return {symbol: weight // common for symbol, weight in weights.items()}


def _noted_symbols(layout: SpinLayout, mechanics: Sequence[Mechanic]) -> list[Mechanic]:
    """Give the mechanic that notes the multiplier symbols if they accumulate, in a list that is otherwise empty."""
    accumulate = one_of_kind(Accumulate, mechanics)
    if not accumulate:
        return []
    becomes = one_of_kind(Becomes, mechanics)
    deferred = _deferrable(layout, mechanics, becomes.draws) if becomes else {}
    return [NotedSymbols(_last_drop_multipliers(accumulate.symbols.values, deferred), len(layout.heights))]


def of_the_first_drop(layout: SpinLayout, mechanics: Sequence[Mechanic]) -> Iterator[Mechanic]:
    """Yield the mechanics that make a tumbling spin's first drop, which is then counted as a spin that does not tumble.

    Multiplier symbols and deferred draws are left out, since they wait for the last drop. Symbols that accumulate are
    noted all the same, because a first drop that wins nothing is the last.
    """
    for mechanic in mechanics:
        if isinstance(mechanic, Becomes):
            deferred = _deferrable(layout, mechanics, mechanic.draws)
            yield replace(mechanic, draws=_without_draws(mechanic.draws, deferred))
        elif not isinstance(mechanic, (MultiplierSymbols, Accumulate, Tumbles)):
            yield mechanic
    yield from _noted_symbols(layout, mechanics)


def cascades(
    layout: SpinLayout, scatters: Scatters, mechanics: Sequence[Mechanic], tumbles: Tumbles, defer: bool = True
) -> Iterator[tuple[Cascade, Fraction]]:
    """Yield a cascade and its chance for each draw of the mystery symbols, in the order of `Mystery.reveals`.

    Multiplier symbols that accumulate are only noted, and multiply nothing. With `defer=False` they multiply as in the
    first spin of a series, and no draw is deferred, so that the spin is as a player would see it.
    """
    independent = one_of_kind(Independent, mechanics)
    mystery = one_of_kind(Mystery, mechanics)
    becomes = one_of_kind(Becomes, mechanics)
    multiplier_symbols = one_of_kind(MultiplierSymbols, mechanics)
    triggers = one_of_kind(Triggers, mechanics)

    cell_draws = becomes.draws if becomes else {}
    deferred = _deferrable(layout, mechanics, cell_draws) if defer else {}
    cell_draws = _without_draws(cell_draws, deferred)
    multipliers = _last_drop_multipliers(multiplier_symbols.values if multiplier_symbols else {}, deferred)
    noted_symbols = _noted_symbols(layout, mechanics) if defer else []
    strips = _strips(layout, independent)
    starts = _starts(layout, is_independent=independent is not None)

    top_reel = one_of_kind(TopReel, mechanics)
    if top_reel:
        strips.append([{symbol: 1} for symbol, _ in reversed(top_reel.strip)])
        starts += (tuple(start_of_top(top_reel, stop) for stop, (_, weight) in enumerate(top_reel.strip) if weight),)

    nothing_revealed: tuple[dict[Symbol, Symbol], Extras, Fraction] = {}, Extras(), CERTAIN
    reveals = mystery.reveals() if mystery else [nothing_revealed]
    for revealed, _, chance in reveals:
        turned_strips = [tuple(_turned(draw, revealed, cell_draws) for draw in strip) for strip in strips]
        cascade = Cascade(
            strips=tuple(turned_strips),
            starts=starts,
            is_independent=independent is not None,
            paying=layout.paying,
            scatters=scatters,
            scatters_go=tumbles.scatters_go,
            triggers=triggers.by_symbol if triggers else {},
            notes=last_drop_counts([*mechanics, *noted_symbols]),
            multipliers={} if noted_symbols else multipliers,
            step=tumbles.step,
            top_over=layout.top_over,
        )
        yield cascade, chance
