"""What a certificate lists for a slot's round.

If the checker knows the rules of every mode, the certificate has their strips and prizes, and the checker counts them
again. Otherwise it has the outcomes of each play, from which the checker only adds up the return.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, cast

from oddsverify.arithmetic.bounds import Figure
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
from oddsverify.games.slots.rounds.bonus import BonusPlay
from oddsverify.games.slots.rounds.round import SlotRound
from oddsverify.games.slots.screens import Strip, Symbol
from oddsverify.games.slots.spin_rules import SpinRules
from oddsverify.solver.proofs import proof_of_wins
from oddsverify.wagers.wager import Proof, in_written_order

_MECHANICS_OF_THE_CHECKER = (Rows, Stops, Triggers, Expanding, Multiplier)


def proof_of_round(round: SlotRound, cost: Fraction, claims: Mapping[str, Figure]) -> Proof:
    """Give the proof of the `claims` about a round that has this `cost` in credits.

    Raises `LimitError` if it must list the outcomes of each play, and those are out of reach.
    """
    plays = round.equations().plays[1:]  # The first play only starts the round.
    for play in plays:
        # A max_win is no remedy here, since the return is certified before any cap.
        if isinstance(play, BonusPlay) and not play.first_step and play.wager.endings() is None:
            raise OddsError(f"the feature {play.mode!r} has no finite table of outcomes for a certificate to list")
    names = {play.mode for play in plays}
    has_fixed_start = len(round.award.draws) == 1
    if has_fixed_start and all(_checker_knows(round.features.known.get(name)) for name in names):
        # Only tumbles have bounds, and the checker does not know those.
        return Proof("slot", cast(Mapping[str, Fraction], claims), _evidence_of_strips(round, cost))
    try:
        chain = round.chain()
    except LimitError as error:
        problem = "a certificate of this slot lists the outcomes of each play, which are out of reach"
        raise about(problem, error) from None
    return replace(proof_of_wins(chain, cost, claims), kind="plays")


def _checker_knows(feature: object) -> bool:
    """Tell whether the checker can count a feature by itself. It is None for one that is a function of a state."""
    if not isinstance(feature, Mode):
        return isinstance(feature, Bonus) and feature.wager.endings() is not None
    if len(feature.rules) > 1:  # It draws `one_of` several.
        return False
    (rules,) = feature.rules
    if not isinstance(rules.paying, (Lines, Ways)):
        return False
    if any(type(mechanic) not in _MECHANICS_OF_THE_CHECKER for mechanic in rules.mechanics):
        return False
    # In the checker's format, only scatters award plays, and each count of them awards a fixed number.
    (counting,) = feature.first_countings()
    draws_its_plays = any(len(award.draws) > 1 for award in feature.spin(()).awards())
    return not draws_its_plays and not counting.features_of_prizes


def _evidence_of_strips(round: SlotRound, cost: Fraction) -> dict[str, Any]:
    """List each mode's rules, with its value and its expected length. Each mode is one play here."""
    equations = round.equations()
    lengths = equations.lengths()
    play_by_name = {play.mode: play for play in equations.plays[1:]}
    modes = {}
    for name, play in sorted(play_by_name.items()):
        if isinstance(play, BonusPlay):
            rules = _bonus_entry(play)
        else:
            rules = _mode_entry(round.features.modes(name)[0], played=play_by_name.keys())
        modes[name] = {"value": equations.values[play], "length": lengths[play], **rules}
    ((first_plays, _),) = round.award.draws
    plays = {name_of(feature): Fraction(count) for feature, count in first_plays}
    return {"cost": cost, "plays": plays, "modes": modes}


def _bonus_entry(bonus: BonusPlay) -> dict[str, Any]:
    """List a bonus's weights and wins."""
    return {"outcomes": [[Fraction(weight), credits] for credits, weight in bonus.wins().items()]}


def _mode_entry(mode: Mode, played: Collection[str]) -> dict[str, Any]:
    """List a mode's rules in the checker's format. Of the features that it awards, only those `played` are named."""
    (rules,) = mode.rules
    paying = rules.paying
    strips = rules.layout.strips
    wilds = rules.layout.wilds
    prizes = [
        [label(symbol), Fraction(length), prize.credits]
        for symbol, prize_by_length in paying.table.items()
        for length, prize in prize_by_length.items()
    ]
    expanding = [wild for mechanic in rules.mechanics if isinstance(mechanic, Expanding) for wild in mechanic.symbols]
    scatters = sorted(wilds.scatters, key=label)
    return {
        "reels": [_strip_entry(strip, strips.stop_row) for strip in strips.reels],
        "heights": [_heights_entry(heights) for heights in rules.layout.heights],
        "lines": list(map(list, paying.lines)) if isinstance(paying, Lines) else [],
        "pays": in_written_order(prizes),
        "listed": _winning_lines(mode, paying) if isinstance(paying, FunctionLines) else [],
        "wilds": in_written_order([label(wild), multiplier] for wild, multiplier in wilds.listed),
        "combine": wilds.combine or "once",
        "expanding": sorted(map(label, expanding)),
        "both_ways": isinstance(paying, TableLines) and paying.both_ways,
        "scatters": {label(symbol): _scatter_entry(rules, symbol, played) for symbol in scatters},
        "multiplier": rules.multiplier,
    }


def _strip_entry(strip: Strip, stop_row: int) -> list[list[Any]]:
    """List a strip's symbols and weights. The checker stops in the top row, so each weight is moved to that symbol."""
    entry = []
    for position, (symbol, _) in enumerate(strip):
        _, weight = strip[(position + stop_row) % len(strip)]
        entry.append([label(symbol), Fraction(weight)])
    return entry


def _heights_entry(heights: Mapping[int, int]) -> list[list[Any]]:
    return [[height, Fraction(weight)] for height, weight in sorted(heights.items())]


def _winning_lines(mode: Mode, paying: FunctionLines) -> list[list[Any]]:
    """List every line of symbols that a user's function pays, followed by its prize."""
    (counting,) = mode.first_countings()
    rows = []
    for line in product(*paying.alphabets(counting.reels)):
        if runs := paying.runs(line):
            rows.append([*map(label, line), runs[0].won.credits])
    return in_written_order(rows)


def _scatter_entry(rules: SpinRules, symbol: Symbol, played: Collection[str]) -> list[list[Any]]:
    """List each count of a scatter at which something changes, with what it pays and the plays that it awards."""
    prizes = rules.scatters.table.get(symbol, {})
    triggers = next((mechanic for mechanic in rules.mechanics if isinstance(mechanic, Triggers)), None)
    awards = {} if triggers is None else triggers.awards.get(symbol, {})
    rows = []
    for count in sorted({*prizes, *awards}):
        prize = Fraction(0)
        if prize_count := reached(prizes, count):
            prize = prizes[prize_count].credits
        plays = {}
        if award_count := reached(awards, count):
            awarded, _ = awards[award_count].draws[0]  # `_checker_knows` has seen that there is no other draw.
            plays = {name: Fraction(number) for name, number in awarded if name in played}
        rows.append([Fraction(count), prize, plays])
    return rows
