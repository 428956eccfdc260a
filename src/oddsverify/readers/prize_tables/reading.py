"""Checking a prize table's sums, and making a game of it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path

from oddsverify.arithmetic.printing import brief, described, in_full, percent
from oddsverify.arithmetic.reading import Number, positive, printed
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, error_at, short_repr
from oddsverify.games.game import Assembled, Game, Provenance
from oddsverify.options import spelt
from oddsverify.readers.files import digest
from oddsverify.readers.prize_tables.headings import payout_option, probability_reader
from oddsverify.readers.prize_tables.rows import TOTAL_WORD, PrizeRows
from oddsverify.readers.tables.cells import bare, read_cell
from oddsverify.readers.tables.columns import words
from oddsverify.readers.tables.grids import Typed, letters
from oddsverify.wagers.bet import Bet

_NOISE = Fraction(1, 10**12)


def _check_totals(table: PrizeRows, cycle: Fraction | None) -> None:
    """A total may be of all the prizes, of those above it, of those since the last total, or of the whole cycle."""
    since, listed = 0, table.listed()
    for row, total, above in table.totals:
        if total not in (listed, table.listed(0, above), table.listed(since, above), cycle):
            problem = f"the total says {in_full(total)}, but the rows add up to {in_full(listed)}"
            if total < listed:
                raise table.grid.error(row, table.share_at, f"{problem}: correct one")
            option = spelt("total", total.numerator if total.denominator == 1 else in_full(total))
            raise table.grid.error(
                row, table.share_at, f"{problem}: if only winners are listed, give {option}", "total"
            )
        since = above


def _check_last_row(table: PrizeRows) -> None:
    """A total under a label that we don't know would otherwise be counted as a prize."""
    *others, last = table.prizes
    if table.by_chance or table.totals or len(others) < 2 or last.share != table.listed(0, -1):
        return
    paid = sum(prize.share * prize.payout for prize in others)
    adds_up = paid and last.payout in (sum(prize.payout for prize in others), paid, paid / last.share)
    unlabelled = not last.label and all(prize.label for prize in others)
    if adds_up or unlabelled or re.fullmatch(TOTAL_WORD + r" \D*", words(last.label)):
        problem = 'this row adds up the others: label it "Total", or if it is a prize, move it up'
        raise table.grid.error(last.row, None, problem)


def _unlisted(table: PrizeRows, total: Fraction | None) -> Fraction:
    """The weight or probability of the losing outcomes that the table leaves out."""
    listed, place = table.listed(), table.grid.place
    if table.by_chance:
        found = f"probabilities total {described(listed)}"
        if listed > 1:
            advice = 'if they are percentages, head them "Probability (%)"' if listed > 50 else "give exact weights"
            raise error_at(place, f"{found}, which is {described(listed - 1)} too much: {advice}")
        if listed < 1 and total is None:
            advice = f"add the outcome that was left out, or give {spelt('total', 1)} if all the rest loses"
            raise error_at(place, f"{found}; {described(1 - listed)} is missing: {advice}", "total")
        return 1 - listed
    if total is not None and total < listed:
        raise error_at(place, f"the weights add up to {brief(listed)}, more than the total of {brief(total)}")
    if not listed and total is None:
        raise error_at(place, "every weight is 0, so nothing can happen")
    return Fraction(0) if total is None else total - listed


def _stated_probabilities(table: PrizeRows, cycle: Fraction) -> Iterator[str]:
    """Where a table has both weights and probabilities, the weights count and the others must agree."""
    if "weight" not in table.at or "probability" not in table.at:
        return
    at = table.at["probability"]
    read = probability_reader(table.grid.header[1][at])
    for prize in table.prizes:
        cell = prize.cells[at]
        try:
            stated = read_cell(read, cell, table.decimal)
            written = printed(bare(cell), "." if isinstance(cell, Typed) else table.decimal)
        except OddsError:
            continue
        if not stated:
            continue
        allowed = (written.step or 0) / written.digits + _NOISE  # As a part of the stated chance.
        if abs(prize.share / cycle / stated - 1) > allowed:
            yield (
                f"cell {letters(at)}{prize.row} says {short_repr(cell)}, but the weights give "
                f"{described(prize.share / cycle)}: the weights were used; "
                f"if they list only winners, give {spelt('total')}"
            )
            return


def _bet(table: PrizeRows, unlisted: Fraction, cost: Fraction) -> Bet:
    repeats = Counter(prize.label for prize in table.prizes)
    rows = [("(not listed)", unlisted, Fraction(0))] if unlisted else []
    for row, label, share, payout, _ in table.prizes:
        name = f"row {row}" if not label else label if repeats[label] == 1 else f"{label} (row {row})"
        rows.append((name, share, payout))
    scale = math.lcm(*(share.denominator for _, share, _ in rows))
    outcomes = Distribution({name: share * scale for name, share, _ in rows})
    if len(outcomes) < len(rows):
        raise error_at(table.grid.place, "a label is the name given to another row: make the labels distinct")
    return Bet(outcomes, {name: payout for name, _, payout in rows}, cost)


def read_prize_table(
    path: Path,
    total: Number | None = None,
    cost: Number | None = None,
    decimal: str | None = None,
    worksheet: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Game:
    price = positive(1 if cost is None else cost, "the cost")
    cycle = None if total is None else positive(total, "the total")
    table = PrizeRows(path, price, decimal, worksheet, columns or {})
    _check_totals(table, Fraction(1) if table.by_chance and cycle else cycle)
    _check_last_row(table)
    unlisted = _unlisted(table, cycle)
    bet = _bet(table, unlisted, price)

    findings = [*table.findings, *_stated_probabilities(table, unlisted + table.listed())]
    priced = [title for title in table.grid.header[1] if words(title) in ("bet", "stake", "cost", "price", "wager")]
    if priced and cost is None:
        findings.append(
            f"the column {short_repr(priced[0])} was not used: if a round costs more than 1, give {spelt('cost')}"
        )
    used = table.grid.header[1][table.at["payout"]]
    if (
        not columns
        and words(used) in ("value", "amount")
        and all(bare(row.label)[:1].isdigit() for row in table.prizes)
    ):
        findings.append(f"the payouts were read from {short_repr(used)}: for another column, give {payout_option()}")
    if bet.hit_rate == 1:
        findings.append(
            f"no row loses: if only the winners are listed, give the size of the cycle with {spelt('total')}"
        )
    if bet.rtp > 1:
        advice = f"if a round costs more than {in_full(price)}, give {spelt('cost')}"
        findings.append(f"the return is {percent(bet.rtp)}, above 100%: {advice}")
    provenance = Provenance({path.name: digest(path, "a prize table")}, tuple(findings))
    return Assembled(path.stem, {"base": bet}, {}, sole=True, provenance=provenance)
