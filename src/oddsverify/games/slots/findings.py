"""What is odd about a slot's rules, though they can be counted."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.outcomes import label
from oddsverify.errors import short_repr
from oddsverify.games.slots.rules import BASE, Rules, Symbol


def _near(symbol: Symbol, others: Collection[Symbol], likeliest: Collection[Symbol]) -> str:
    """A suggestion: the same but for case, spaces and leading zeros; or else much like one of the `likeliest`."""

    def plain(one: Symbol) -> str:
        return "".join(label(one).casefold().split()).lstrip("0").removesuffix(".0")

    spellings = {plain(other): other for other in likeliest}
    alike = [other for other in others if plain(other) == plain(symbol)]
    alike += [spellings[text] for text in difflib.get_close_matches(plain(symbol), spellings, n=1)]
    return f": did you mean {short_repr(alike[0])}?" if alike else ""


def _of_symbols(modes: Collection[Rules]) -> Iterator[str]:
    shown = {symbol: None for rules in modes for strip in rules.reels for symbol, _ in strip}
    paying = {symbol: None for rules in modes for symbol, prizes in rules.table.items() if any(prizes.values())}
    roles = {symbol: None for rules in modes for symbol in (*rules.wilds, *rules.counted)}
    idle = [symbol for symbol in shown if symbol not in paying and symbol not in roles]
    if not any(callable(rules.pays) for rules in modes):
        for symbol in idle:
            near = _near(symbol, paying | roles, paying | roles)
            yield f"the symbol {short_repr(symbol)} is on a strip, but pays nothing and has no role{near}"
    for symbol in paying | roles:
        if symbol not in shown:
            does = "pays" if symbol in paying else "has a role"
            yield f"the symbol {short_repr(symbol)} {does}, but is on no strip{_near(symbol, shown, idle)}"


def _of_mode(rules: Rules) -> Iterator[str]:
    for symbol, prizes in (*rules.table.items(), *rules.scatters.items()):
        for (fewer, more_paid), (more, less_paid) in pairwise(prizes.items()):
            if less_paid < more_paid:
                amounts = f"{in_full(less_paid)}, less than the {in_full(more_paid)} for {fewer}"
                yield f"{more} of {short_repr(symbol)} pay {amounts}"
    for symbol, prizes in rules.table.items():
        if any(prize and length > len(rules.reels) for length, prize in prizes.items()):
            yield f"{short_repr(symbol)} has a prize for {max(prizes)}, but there are {len(rules.reels)} reels"
        if symbol in rules.counted and any(prizes.values()):
            yield f"{short_repr(symbol)} is a scatter, and is in the pay table too, so it also pays as a run"
    if 0 < (longest := max((max(prizes, default=0) for prizes in rules.table.values()), default=0)) < len(rules.reels):
        yield f"there are {len(rules.reels)} reels, but no prize is for a run of more than {longest}"
    firsts: dict[tuple[int, ...], int] = {}
    for number, line in enumerate(rules.lines, start=1):
        if firsts.setdefault(line, number) != number:
            yield f"line {number} repeats line {firsts[line]}, and both pay"
    if not rules.lines and rules.wild_multipliers in ("once", "add"):
        yield "wild_multipliers was not used: in ways, a wild counts as that many symbols"


def findings_of(modes: Mapping[str, Rules]) -> Iterator[str]:
    yield from _of_symbols(modes.values())
    of_base = list(_of_mode(modes[BASE]))
    yield from of_base
    for name, rules in modes.items():
        yield from (f"feature {name}: {finding}" for finding in _of_mode(rules) if finding not in of_base)
