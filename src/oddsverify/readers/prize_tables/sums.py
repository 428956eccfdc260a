"""Checking a prize table's sums."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from oddsverify.arithmetic.printing import brief, described, in_full
from oddsverify.errors import OddsError, error_at, short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.findings import Doubt
from oddsverify.readers.prize_tables.row_kinds import TOTAL_WORD, Line
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.prize_tables.selection import Entry
from oddsverify.readers.tables.headings import words


def total_option(total: Fraction | int) -> str:
    return spelt("total", total.numerator if total.denominator == 1 else in_full(total))


def overlapping_advice() -> str:
    return f"if several rows can win at once, as a slot's lines and scatters do, give {spelt('overlapping', True)}"


def _reach(table: PrizeRows, prizes: Sequence[Entry]) -> tuple[Fraction, Fraction]:
    """The least and the most that some prizes' shares total, if they are rounded."""
    spans = [table.span(prize.line) for prize in prizes]
    return sum((low for low, _ in spans), Fraction(0)), sum((high for _, high in spans), Fraction(0))


def _wrong_total(table: PrizeRows, line: Line, total: Fraction) -> OddsError:
    problem = f"the total says {in_full(total)}, but the rows add up to {in_full(table.listed())}"
    if total < table.listed() or table.chances or table.options.total is not None:
        return table.grid.error(line.row, table.share, f"{problem}: correct one, or add the row that is missing")
    advice = f"if only winners are listed, give {total_option(total)}"
    return table.grid.error(line.row, table.share, f"{problem}: {advice}", "total")


def check_totals(table: PrizeRows) -> Iterator[str]:
    """A total may be of all the prizes, of those above it, of those since the last, of the winners, or of the cycle."""
    since, whole = 0, 1 if table.chances else table.options.total
    winners = [prize for prize in table.prizes if prize.payout]
    for line, total in table.totals:
        above = [prize for prize in table.prizes if prize.line.row < line.row]
        runs = table.prizes, above, above[since:], winners
        since = len(above)
        if total == whole or any(total == sum(prize.share for prize in run) for run in runs):
            continue
        least, most = table.span(line)
        reaches = [_reach(table, run) for run in runs]
        if not any(low <= most and least <= high for low, high in reaches):
            raise _wrong_total(table, line, total)
        written = short_repr(line.cells[table.share])
        yield f"the total in row {line.row}, {written}, is that of the rows only to within their rounding"


def check_last_row(table: PrizeRows) -> None:
    """A total under a label that we don't know would otherwise be counted as a prize."""
    *others, last = table.prizes
    winners, problem = [prize for prize in others if prize.payout], None
    paid = sum(prize.share * prize.payout for prize in others)
    is_like_a_mean = last.payout.denominator > 1 and len({prize.payout for prize in winners}) > 1
    if is_like_a_mean and last.share == sum(prize.share for prize in winners) and last.payout * last.share == paid:
        problem = "this row adds up the winning ones"
    if not table.chances and not table.totals and len(others) > 1 and last.share == sum(one.share for one in others):
        adds_up = paid and last.payout in (sum(prize.payout for prize in others), paid, paid / last.share)
        unlabelled = not last.label and all(prize.label for prize in others)
        if adds_up or unlabelled or re.fullmatch(TOTAL_WORD + r" \D*", words(last.label)):
            problem = "this row adds up the others"
    if problem:
        raise table.grid.error(last.line.row, None, f'{problem}: label it "Total", or if it is a prize, move it up')


def check_total_option(table: PrizeRows) -> Iterator[str]:
    """Chances are parts of 1 whatever `total` is, so one that says otherwise may be meant for weights."""
    total, share = table.options.total, table.share
    if table.chances and total not in (None, 1, table.chances.per):
        in_percent = table.chances.unit == "percent" or any("%" in cell for cell in table.cells(share))
        if not (in_percent and total == 100):
            problem = f"the total was taken as 1, since the column {share.name} holds chances"
            advice = f"give {total_option(1)}, or if they are parts of your total, {share.naming('weight')}"
            yield Doubt(f"{problem}: {advice}")


def _check_chances(table: PrizeRows) -> None:
    listed, options, place = table.listed(), table.options, table.grid.place
    least, most = _reach(table, table.prizes)
    found = f"probabilities total {described(listed)}"
    if any(prize.share > 1 for prize in table.prizes):
        advice = " or ".join(map(table.share.naming, ("weight", "one-in", "percent")))
        raise error_at(place, f"{found}, and one alone is above 1: if they are in another unit, give {advice}")
    rounding = f"if they are rounded, give {spelt('rounded', True)}; or " if least <= 1 <= most else ""
    if (least if options.rounded else listed) > 1 and not options.overlapping:
        raise error_at(place, f"{found}, which is {described(listed - 1)} too much: {rounding}{overlapping_advice()}")
    if (most if options.rounded else listed) < 1 and options.total is None and not options.overlapping:
        advice = f"{rounding}add the outcome that was left out, or give {total_option(1)} if all the rest loses"
        raise error_at(place, f"{found}; {described(1 - listed)} is missing: {advice}", "total")


def cycle_of(table: PrizeRows) -> Fraction:
    """What the shares are parts of. The part that no row has loses."""
    if table.chances:
        _check_chances(table)
        return Fraction(1)
    listed, total, share, place = table.listed(), table.options.total, table.share, table.grid.place
    if table.options.rounded:
        advice = f"leave out {spelt('rounded', True)}, or name a column of rounded chances with {naming('probability')}"
        raise error_at(place, f"the column {share.name} holds weights, which are exact: {advice}", "rounded")
    if (per := share.heading.per) and per != (total or listed):
        problem = f"the weights under {share.name} are out of {per:,}, not {brief(total or listed)}"
        raise error_at(place, f"{problem}: if all the rest loses, give {total_option(per)}", "total")
    if table.options.overlapping:
        if total is None:
            problem = "rows that overlap do not add up to the cycle"
            raise error_at(place, f"{problem}: give its size with {spelt('total')}", "total")
        if (most := max(prize.share for prize in table.prizes)) > total:
            raise error_at(place, f"a weight of {brief(most)} is more than the total of {brief(total)}")
    elif total is not None and total < listed:
        problem = f"the weights under {share.name} add up to {brief(listed)}, more than the total of {brief(total)}"
        raise error_at(place, f"{problem}: {overlapping_advice()}")
    if not listed and total is None:
        raise error_at(place, "every weight is 0, so nothing can happen")
    return total or listed
