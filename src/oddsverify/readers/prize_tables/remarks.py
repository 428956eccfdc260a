"""What a sheet says of a prize table: how it was read, and what is odd about it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import brief, in_full, percent
from oddsverify.errors import short_repr
from oddsverify.options import spelt
from oddsverify.readers.findings import Doubt
from oddsverify.readers.prize_tables.numbers import writes_a_loss
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.prize_tables.sums import overlapping_advice
from oddsverify.readers.tables.cells import looks_numeric, names_money
from oddsverify.readers.tables.headings import read_heading, words
from oddsverify.readers.tables.selecting import conditions

_CHANCES = {"plain": "probabilities", "percent": "percentages", "one-in": "odds of 1 in so many"}
_PAYOUTS = {
    "gross": "gross, in base stakes",
    "percent": "gross, in percent of the base stake",
    "net": "net wins in base stakes, to which the cost is added",
    "to-one": "net wins, to which the stake is added",
}
_PRICES = ("bet", "stake", "cost", "price", "wager")
_IN_CREDITS = re.compile(r"\bcredits?\b|.\bcoins\b|\bline bets?\b")
_SCALES = re.compile(r"[2-9]|10+|cents?|pence|hundredths?|thousands?|millions?|k")


def how_read(table: PrizeRows, cycle: Fraction, is_bonus: bool) -> Iterator[str]:
    grid, layout, options = table.grid, table.layout, table.options
    rows = grid.extent(table.prizes[0].line.row, table.prizes[-1].line.row)
    yield f"Rows: {len(table.prizes):,} prize(s), from {rows}{conditions(options.where)}."
    if table.chances:
        unit = _CHANCES[table.chances.unit] if table.chances.per == 1 else f"chances per {table.chances.per:,}"
        unit += ", rounded as printed" if options.rounded else ""
    else:
        unit = f"weights out of {brief(cycle)}"
    rest = "; all the rest loses" if options.total and table.listed() < cycle and not options.overlapping else ""
    yield f"Odds: {grid.column(layout.share)}, as {unit}{rest}."
    own = any(re.search(r"\d[ -]?(to|for|:)", prize.line.cells[layout.payout]) for prize in table.prizes)
    unit = _PAYOUTS[table.payouts.unit] + (', but a cell such as "3 to 1" as it says' if own else "")
    unit = unit.replace("base stakes", "total bets") if is_bonus else f"{unit}. A round costs {in_full(options.price)}"
    yield f"Payouts: {grid.column(layout.payout)}, as {unit}."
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
        advice = f"for odds of 1 in so many, give {grid.naming('one-in', layout.share)}"
        yield f"the column {grid.title(layout.share)} was read as weights, as was asked: {advice}"
    title, is_named = grid.title(layout.payout), layout.payout in layout.named
    if table.payouts.unit == "percent" and not is_named:
        advice = f"name the payouts with {spelt('columns', {'payout': 'HEADING'})}"
        yield f"the column {title} was read as payouts in percent, not as parts of the return: {advice}"
    if table.payouts.unit != "gross":
        return
    has_bare = any(re.fullmatch(r"[\d.,]+", prize.line.cells[layout.payout]) for prize in table.prizes if prize.payout)
    if "profit" in payout.nouns or (payout.name == "odds" and has_bare and not is_named):
        advice = f"if they leave out the stake, give {grid.naming('net', layout.payout)}"
        yield f"the bare numbers under {title} were read as gross payouts: {advice}"
    if options.cost is None and any(map(_SCALES.fullmatch, payout.aside)):
        advice = f"give the cost of a round in the same unit, with {spelt('cost')}"
        yield f"the heading {title} may name a unit, which was not applied: {advice}"


def _of_costs(table: PrizeRows) -> Iterator[str]:
    grid, layout, options = table.grid, table.layout, table.options
    unused = {f"the key {short_repr(key)}": (key, {value}) for key, value in grid.source.beside.items()}
    for at, title in enumerate(grid.titles):
        if at not in (layout.share, layout.payout):
            unused[f"the column {grid.title(at)}"] = title, {prize.line.cells[at] for prize in table.prizes}
    for what, (name, values) in unused.items():
        heading, numbers = read_heading(name), set(filter(looks_numeric, values)) - {"1"}
        if numbers and heading.head in _PRICES and options.cost is None:
            yield f"{what} was not used: if a round costs other than 1, give {spelt('cost')}"
        may_be_cycle = name in grid.source.beside and {"total", "cycle"} & {*heading.nouns}
        if may_be_cycle and options.total is None and numbers - {in_full(table.listed())}:
            yield f"{what} was not used: if it is the size of the cycle, give {spelt('total')}"


def doubts(table: PrizeRows) -> Iterator[Doubt]:
    yield from map(Doubt, [*_of_headings(table), *_of_costs(table)])
    yield from table.grid.doubts((prize.line.row for prize in table.prizes), (table.layout.share, table.layout.payout))
    winners = [prize for prize in table.prizes if prize.payout]
    scatters = [prize for prize in winners if re.search(r"scat(ter|\b)", " ".join(prize.line.cells), re.IGNORECASE)]
    if 0 < len(scatters) < len(winners) and not table.options.overlapping:
        problem = "so the hit rate and the variance may be wrong"
        yield Doubt(f"row {scatters[0].line.row} is a scatter's, {problem}: {overlapping_advice()}")


def unit_of_a_bonus(table: PrizeRows) -> list[Doubt]:
    grid, at = table.grid, table.layout.payout
    own = [grid.titles[at], *(prize.line.cells[at] for prize in table.prizes)]
    titles = [cell for _, cells in grid.above for cell in cells]
    said = [text for text in (*own, *titles) if _IN_CREDITS.search(words(text))] or list(filter(names_money, own))
    advice = "divide them by the total bet, and take that unit off"
    return [Doubt(f"its prizes were read as total bets, but it says {short_repr(text)}: {advice}") for text in said[:1]]


def generosity(table: PrizeRows, rtp: Figure) -> Iterator[str]:
    """What is odd in a game, but not in a bonus: that it never loses, or returns more than it costs."""
    options, is_above_100 = table.options, ends(rtp)[0] > 1
    loses = any(prize.share for prize in table.prizes if not prize.payout)
    if options.total is None and not options.overlapping and not loses:
        cells = (prize.line.cells[table.layout.payout] for prize in table.prizes)
        has_pushes = table.payouts.unit == "net" and not any(map(writes_a_loss, cells))
        problem = "no row loses; a net win of 0 was read as a push" if has_pushes else "no row loses"
        finding = f"{problem}: if only the winners are listed, give the size of the cycle with {spelt('total')}"
        yield Doubt(finding) if is_above_100 and (has_pushes or not table.chances) else finding
    if is_above_100:
        advice = f"if a round costs more than {in_full(options.price)}, give {spelt('cost')}"
        yield f"the return is {percent(rtp)}, above 100%: {advice}"
