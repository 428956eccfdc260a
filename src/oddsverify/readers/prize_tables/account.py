"""What a sheet says of a prize table: how it was read, and what is odd about it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import brief, in_full, percent
from oddsverify.errors import short_repr
from oddsverify.options import spelt
from oddsverify.readers.prize_tables.meanings import writes_a_loss
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.prize_tables.sums import overlapping_advice
from oddsverify.readers.tables.headings import read_heading
from oddsverify.readers.tables.selecting import conditions

_CHANCES = {"plain": "probabilities", "percent": "percentages", "one-in": "odds of 1 in so many"}
_PAYOUTS = {
    "gross": "gross, in base stakes",
    "percent": "gross, in percent of the base stake",
    "net": "net wins in base stakes, to which the cost is added",
    "to-one": "net wins, to which the stake is added",
}
_PRICES = ("bet", "stake", "cost", "price", "wager")
_SCALES = re.compile(r"\d|cents?|pence|hundredths?|thousands?|millions?|k")


def how_read(table: PrizeRows, cycle: Fraction) -> Iterator[str]:
    grid, layout, options = table.grid, table.layout, table.options
    rows = grid.extent(table.prizes[0].line.row, table.prizes[-1].line.row)
    yield f"Rows: {len(table.prizes):,} prize(s), from {rows}{conditions(options.where)}."
    if table.chances:
        unit = _CHANCES[table.chances.unit] if table.chances.per == 1 else f"chances per {table.chances.per:,}"
        unit += ", rounded as printed" * options.rounded
    else:
        unit = f"weights out of {brief(cycle)}"
    rest = "; all the rest loses" if options.total and table.listed() < cycle and not options.overlapping else ""
    yield f"Odds: {grid.column(layout.share)}, as {unit}{rest}."
    own = any(re.search(r"\d[ -]?(to|for|:)", prize.line.cells[layout.payout]) for prize in table.prizes)
    unit = _PAYOUTS[table.payouts.unit] + (', but a cell such as "3 to 1" as it says' if own else "")
    yield f"Payouts: {grid.column(layout.payout)}, as {unit}. A round costs {in_full(options.price)}."
    if layout.label is not None:
        yield f"Labels: {grid.column(layout.label)}."


def assumptions(table: PrizeRows) -> Iterator[str]:
    if table.options.overlapping:
        yield "The rows may overlap: a round pays the sum of all the rows that it wins."
    else:
        yield "The rows exclude each other: a round ends in exactly one of them, or in a loss that is not listed."
    if table.options.rounded:
        yield "Each chance is the true one rounded to the nearest of its last digit. A fraction such as 1/6 is exact."


def _of_headings(table: PrizeRows) -> Iterator[str]:
    grid, layout, options = table.grid, table.layout, table.options
    share, payout = (read_heading(grid.titles[at]) for at in (layout.share, layout.payout))
    if share.unit == "one-in" and not table.chances:
        advice = f"for odds of 1 in so many, give {spelt('columns', {'one-in': grid.key(layout.share)})}"
        yield f"the column {grid.title(layout.share)} was read as weights, as was asked: {advice}"
    if "profit" in payout.nouns and table.payouts.unit == "gross":
        advice = f"for net wins, give {spelt('columns', {'net': grid.key(layout.payout)})}"
        yield f"the column {grid.title(layout.payout)} was read as gross payouts, as was asked: {advice}"
    if payout.name == "odds" and table.payouts.unit == "gross" and layout.payout not in layout.named:
        if any(re.fullmatch(r"[\d.,]+", prize.line.cells[layout.payout]) for prize in table.prizes if prize.payout):
            advice = f"if they leave out the stake, give {spelt('columns', {'net': grid.key(layout.payout)})}"
            yield f"the bare numbers under {grid.title(layout.payout)} were read as gross payouts: {advice}"
    elif table.payouts.unit == "percent":
        yield f"the column {grid.title(layout.payout)} was read as payouts in percent, not as parts of the return"
    elif options.cost is None and table.payouts.unit == "gross" and any(map(_SCALES.fullmatch, payout.aside)):
        advice = f"give the cost of a round in the same unit, with {spelt('cost')}"
        yield f"the heading {grid.title(layout.payout)} may name a unit, which was not applied: {advice}"


def _of_costs(table: PrizeRows) -> Iterator[str]:
    grid, layout, options = table.grid, table.layout, table.options
    advice = f"if a round costs more than 1, give {spelt('cost')}"
    for at, title in enumerate(grid.titles):
        is_price = read_heading(title).head in _PRICES and at not in (layout.share, layout.payout)
        if is_price and options.cost is None:
            yield f"the column {grid.title(at)} was not used: {advice}"
    for key, value in grid.source.beside.items():
        head = read_heading(key).head
        if head in _PRICES and options.cost is None and value != "1":
            yield f"the key {short_repr(key)} was not used: {advice}"
        elif {"total", "cycle"} & {*read_heading(key).nouns} and options.total is None:
            yield f"the key {short_repr(key)} was not used: if it is the size of the cycle, give {spelt('total')}"


def _of_rows(table: PrizeRows) -> Iterator[str]:
    grid, layout, options = table.grid, table.layout, table.options
    hidden = [prize.line.row for prize in table.prizes if prize.line.row in grid.source.hidden().rows]
    yield from grid.hidden_findings(len(hidden), min(hidden, default=0), (layout.share, layout.payout))
    if options.overlapping:
        return
    winners = [prize for prize in table.prizes if prize.payout]
    scatters = [prize for prize in winners if re.search(r"scat(ter|\b)", " ".join(prize.line.cells), re.IGNORECASE)]
    if 0 < len(scatters) < len(winners):
        problem = "so the hit rate and the variance may be wrong"
        yield f"row {scatters[0].line.row} is a scatter's, {problem}: {overlapping_advice()}"
    if options.total is None and not any(prize.share for prize in table.prizes if not prize.payout):
        is_net = table.payouts.unit == "net"
        cells = (prize.line.cells[layout.payout] for prize in table.prizes)
        zeros = "; a net win of 0 was read as a push" if is_net and not any(map(writes_a_loss, cells)) else ""
        advice = f"if only the winners are listed, give the size of the cycle with {spelt('total')}"
        yield f"no row loses{zeros}: {advice}"


def oddities(table: PrizeRows, rtp: Figure) -> Iterator[str]:
    yield from _of_headings(table)
    yield from _of_costs(table)
    yield from _of_rows(table)
    if ends(rtp)[0] > 1:
        advice = f"if a round costs more than {in_full(table.options.price)}, give {spelt('cost')}"
        yield f"the return is {percent(rtp)}, above 100%: {advice}"
