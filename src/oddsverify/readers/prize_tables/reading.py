"""Making a game of a prize table."""

import math
from collections import Counter
from fractions import Fraction

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import error_at
from oddsverify.games.game import Assembled, Game
from oddsverify.readers.files import digest
from oddsverify.readers.findings import provenance_of
from oddsverify.readers.prize_tables import remarks
from oddsverify.readers.prize_tables.other_columns import other_columns
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.prize_tables.sums import check_last_row, check_total_option, check_totals, cycle_of
from oddsverify.readers.prize_tables.units import check_units
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.listings import Listed, Listing
from oddsverify.wagers.wager import Wager

_UNLISTED = "(not listed)"


def _names(table: PrizeRows) -> list[str]:
    repeats, names = Counter(prize.label for prize in table.prizes), []
    for prize in table.prizes:
        row, label = prize.line.row, str(prize.label)
        names.append(f"row {row}" if not label else label if repeats[label] == 1 else f"{label} (row {row})")
    if len({*names, _UNLISTED}) <= len(names) and (table.options.total or len(set(names)) < len(names)):
        raise error_at(table.grid.place, "a label is the name given to another row: make the labels distinct")
    return names


def _bet(table: PrizeRows, cycle: Fraction) -> Bet:
    rows = [(_UNLISTED, unlisted, Fraction(0))] if (unlisted := cycle - table.listed()) else []
    rows += [(name, prize.share, prize.payout) for name, prize in zip(_names(table), table.prizes, strict=True)]
    scale = math.lcm(*(share.denominator for _, share, _ in rows))
    outcomes = Distribution({name: share * scale for name, share, _ in rows})
    return Bet(outcomes, {name: payout for name, _, payout in rows}, table.options.price)


def _listing(table: PrizeRows, cycle: Fraction) -> Listing:
    options, rows = table.options, []
    for name, prize in zip(_names(table), table.prizes, strict=True):
        low, high = table.span(prize.line) if options.rounded else (prize.share / cycle,) * 2
        rows.append(Listed(name, prize.payout, low, high))
    if options.total and not options.overlapping:
        rows.insert(0, Listed(_UNLISTED, Fraction(0), Fraction(0), Fraction(1)))
    return Listing(rows, options.price, overlapping=options.overlapping)


def game_of(table: PrizeRows, is_bonus: bool = False) -> Game:
    """A bonus is free, and pays in total bets."""
    options, path = table.options, table.grid.place.file
    findings = [*table.findings, *check_totals(table), *other_columns(table), *check_units(table)]
    check_last_row(table)
    cycle = cycle_of(table)
    wager: Wager = _listing(table, cycle) if options.rounded or options.overlapping else _bet(table, cycle)
    findings += [*check_total_option(table), *remarks.doubts(table)]
    findings += remarks.unit_of_a_bonus(table) if is_bonus else remarks.generosity(table, wager.figure("rtp"))
    reading = remarks.how_read(table, cycle, is_bonus)
    assumed = remarks.assumptions(table)
    provenance = provenance_of({path.name: digest(path, "a prize table")}, findings, reading)
    return Assembled(path.stem, {"base": wager}, {}, sole=True, provenance=provenance, assumes=assumed)
