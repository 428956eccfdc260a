"""A round's certificate: its modes' strips and prizes, if the checker knows their rules, or its plays."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError, OddsError, about
from oddsverify.games.slots.awards import name_of
from oddsverify.games.slots.features import Bonus
from oddsverify.games.slots.keys import reached
from oddsverify.games.slots.mechanics.expanding import Expanding
from oddsverify.games.slots.mechanics.heights import Rows
from oddsverify.games.slots.mechanics.multiplier import Multiplier
from oddsverify.games.slots.mechanics.stops import Stops
from oddsverify.games.slots.mechanics.triggers import Triggers
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.paying.lines import FunctionLines, Lines, TableLines
from oddsverify.games.slots.paying.ways import Ways
from oddsverify.games.slots.rounds.plays import BonusPlay
from oddsverify.games.slots.rounds.round import Round
from oddsverify.games.slots.screens import Strip, Symbol
from oddsverify.games.slots.spin_rules import SpinRules
from oddsverify.solver.graph import GraphBuilder, StepGame
from oddsverify.solver.proofs import proof_of_wins
from oddsverify.wagers.wager import Proof, in_written_order

_CHECKED = (Rows, Stops, Triggers, Expanding, Multiplier)  # The mechanics that the checker knows.


def _is_checked(kind: object) -> bool:
    if not isinstance(kind, Mode):
        return isinstance(kind, Bonus)
    rules, *others = kind.rules
    if (
        others
        or not isinstance(rules.paying, (Lines, Ways))
        or not all(type(one) in _CHECKED for one in rules.mechanics)
    ):
        return False
    (counting,) = kind.first_countings()
    are_drawn = any(len(award.draws) > 1 for award in kind.spin(()).awards())
    return not are_drawn and not counting.features_of_prizes


def _from_the_top(strip: Strip, stop_row: int) -> list[list[Any]]:
    """The strip with each weight moved to the stop that it shows in the top row."""
    return [[label(symbol), Fraction(strip[(at + stop_row) % len(strip)][1])] for at, (symbol, _) in enumerate(strip)]


def _of_scatter(rules: SpinRules, symbol: Symbol, names: Collection[str]) -> list[list[Any]]:
    prizes = rules.scatters.table.get(symbol, {})
    awards = next((one.awards.get(symbol, {}) for one in rules.mechanics if isinstance(one, Triggers)), {})
    rows = []
    for count in sorted({*prizes, *awards}):
        prize = prizes[entry].credits if (entry := reached(prizes, count)) else Fraction(0)
        plays = awards[entry].draws[0][0] if (entry := reached(awards, count)) else ()
        rows.append([Fraction(count), prize, {name: Fraction(n) for name, n in plays if name in names}])
    return rows


def _of_function(mode: Mode, paying: FunctionLines) -> list[list[Any]]:
    (counting,) = mode.first_countings()
    wins = ((line, paying.runs(line)) for line in product(*paying.alphabets(counting.reels)))
    return in_written_order([*map(label, line), runs[0].won.credits] for line, runs in wins if runs)


def _of_mode(mode: Mode, names: Collection[str]) -> dict[str, Any]:
    (rules,), paying = mode.rules, mode.rules[0].paying
    strips, wilds, mechanics = rules.layout.strips, rules.layout.wilds, rules.mechanics
    entries = ((symbol, count, one) for symbol, table in paying.table.items() for count, one in table.items())
    return {
        "reels": [_from_the_top(strip, strips.stop_row) for strip in strips.reels],
        "heights": [[[height, Fraction(n)] for height, n in sorted(one.items())] for one in rules.layout.heights],
        "lines": list(map(list, paying.lines)) if isinstance(paying, Lines) else [],
        "pays": in_written_order([label(symbol), Fraction(count), one.credits] for symbol, count, one in entries),
        "listed": _of_function(mode, paying) if isinstance(paying, FunctionLines) else [],
        "wilds": in_written_order([label(wild), times] for wild, times in wilds.listed),
        "combine": wilds.combine or "once",
        "expanding": sorted(label(wild) for one in mechanics if isinstance(one, Expanding) for wild in one.symbols),
        "both_ways": isinstance(paying, TableLines) and paying.both_ways,
        "scatters": {label(one): _of_scatter(rules, one, names) for one in sorted(wilds.scatters, key=label)},
        "multiplier": rules.multiplier,
    }


def _of_bonus(bonus: BonusPlay) -> dict[str, Any]:
    if bonus.wager.endings() is None:
        raise OddsError(f"the feature {bonus.mode!r} has no finite table of outcomes for a certificate to list")
    return {"outcomes": [[Fraction(weight), credits] for credits, weight in bonus.wins().items()]}


def _from_strips(round: Round, cost: Fraction, claims: Mapping[str, Fraction]) -> Proof:
    equations = round.equations()
    plays, lengths = {play.mode: play for play in equations.plays[1:]}, equations.lengths()
    listed = {}
    for name, play in sorted(plays.items()):
        evidence = _of_bonus(play) if isinstance(play, BonusPlay) else _of_mode(round.features.modes(name)[0], plays)
        listed[name] = {"value": equations.means[play], "length": lengths[play], **evidence}
    first = {name_of(feature): Fraction(count) for feature, count in round.award.draws[0][0]}
    return Proof("slot", claims, {"cost": cost, "plays": first, "modes": listed})


def _from_plays(round: Round, cost: Fraction, claims: Mapping[str, Fraction]) -> Proof:
    try:
        steps = round.steps(Fraction(1))
        chain = GraphBuilder(StepGame(steps.start, steps, cost, round.solver_limit)).complete()
    except LimitError as error:
        raise about(
            "a certificate of this slot lists the outcomes of each play, which are out of reach", error
        ) from None
    return replace(proof_of_wins(chain, cost, claims), kind="plays")


def proof_of_round(round: Round, cost: Fraction, claims: Mapping[str, Fraction]) -> Proof:
    names = {play.mode for play in round.equations().plays[1:]}
    is_checked = len(round.award.draws) == 1 and all(_is_checked(round.features.known.get(name)) for name in names)
    return (_from_strips if is_checked else _from_plays)(round, cost, claims)
