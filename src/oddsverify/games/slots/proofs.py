"""What a certificate lists for a slot: each mode's strips and prizes, and what a play of it is worth."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError
from oddsverify.games.slots.modes import Modes
from oddsverify.games.slots.rules import PayTable, Plays
from oddsverify.games.slots.spins import Bonus, Spin
from oddsverify.wagers.wager import Proof, in_written_order


def _entries(table: PayTable, times: Fraction | int = 1) -> list[list[Any]]:
    rows = (
        [label(symbol), Fraction(n), prize * times] for symbol, prizes in table.items() for n, prize in prizes.items()
    )
    return in_written_order(rows)


def _of_spin(spin: Spin, reached: Collection[str]) -> dict[str, Any]:
    rules = spin.rules
    evidence: dict[str, Any] = {
        "reels": [[[label(symbol), Fraction(weight)] for symbol, weight in strip] for strip in rules.reels],
        "heights": [[[height, Fraction(n)] for height, n in sorted(of_reel.items())] for of_reel in rules.heights],
        "lines": [list(line) for line in rules.lines],
        "pays": _entries(rules.table),
        "listed": [],
        "wilds": in_written_order([label(wild), times] for wild, times in rules.wilds.items()),
        "combine": rules.wild_multipliers or "once",
        "expanding": sorted(map(label, rules.expanding)),
        "both_ways": rules.both_ways,
        "scatters": {label(symbol): [] for symbol in sorted(rules.counted, key=label)},
        "multiplier": rules.multiplier,
    }
    for symbol in rules.counted:
        prizes, awards = rules.scatters.get(symbol, {}), rules.triggers.get(symbol, {})
        for count in sorted({*prizes, *awards}):
            counts = dict.fromkeys(rules.counted, 0) | {symbol: count}
            plays = {name: Fraction(n) for name, n in rules.plays(counts) if name in reached}
            evidence["scatters"][label(symbol)].append([Fraction(count), rules.scatter_win(counts), plays])
    if callable(rules.pays):
        wins = ((line, rules.line_wins(line)) for line in product(*(reel.symbols for reel in spin.parts.reels)))
        evidence["listed"] = in_written_order([*map(label, line), won[0].credits] for line, won in wins if won)
    return evidence


def _of_bonus(bonus: Bonus, name: str) -> dict[str, Any]:
    if bonus.wager.endings() is None:
        raise OddsError(f"the feature {name!r} has no finite table of outcomes for a certificate to list")
    return {"outcomes": [[Fraction(weight), Fraction(credits)] for (credits, _), weight in bonus.outcomes().items()]}


def proof_of_slot(modes: Modes, first: Plays, cost: Fraction, claims: Mapping[str, Fraction]) -> Proof:
    means, lengths = modes.means(first), modes.lengths(dict(first))
    listed = {}
    for name in sorted(means):
        mode = modes.by_name[name]
        evidence = _of_spin(mode, means) if isinstance(mode, Spin) else _of_bonus(mode, name)
        listed[name] = {"value": means[name], "length": lengths[name], **evidence}
    return Proof("slot", claims, {"cost": cost, "plays": {name: Fraction(n) for name, n in first}, "modes": listed})
