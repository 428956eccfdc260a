"""Making a game of a prize table, and saying how it was read."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from oddsverify.arithmetic.printing import brief, in_full
from oddsverify.counting.distribution import Distribution
from oddsverify.doubts import names_of
from oddsverify.errors import error_at
from oddsverify.games.assembling import assemble
from oddsverify.games.game import Game, Provenance
from oddsverify.readers.files import digest
from oddsverify.readers.prize_tables.cycles import check_cycle, notes_about_outcomes
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.prize_tables.several_games import doubts_about_games
from oddsverify.readers.prize_tables.statements import notes_about_statements
from oddsverify.readers.prize_tables.units import doubts_about_units
from oddsverify.readers.tables.accounting import doubts_about_cells, doubts_before_errors, lost_digits
from oddsverify.readers.tables.selecting import conditions
from oddsverify.readers.tables.units import UnitKind
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.listings import Listed, Listing

_UNLISTED = "(not listed)"
_CHANCES = {"plain": "probabilities", "percent": "percentages", "one-in": "odds of 1 in so many"}
_PAYOUTS = {
    "gross": "gross, in {unit}",
    "percent": "gross, in percent of the base stake",
    "net": "net wins in {unit}, to which the cost is added",
    "to-one": "net wins, to which the stake is added",
}


def game_of(table: PrizeRows) -> Game:
    """The game of one bet that a table describes. Its provenance has the doubts, which the caller must announce."""
    notes = _checked(table)
    path = table.grid.place.file
    wager = _listing(table) if table.options.rounded or table.options.overlapping else _bet(table)
    provenance = Provenance({path.name: digest(path, "a prize table")}, notes, reading=tuple(_how_read(table)))
    return assemble(path.stem, {"base": wager}, main="base", provenance=provenance, assumes=_assumptions(table))


def _checked(table: PrizeRows) -> list[str]:
    """The notes and the doubts about a table. Raises `OddsError` if it cannot be right."""
    unit_doubts = list(doubts_about_units(table))  # First, since this raises for a negative payout.
    notes = [*doubts_about_games(table), *table.notes, *unit_doubts]
    rows = [prize.row for prize in table.prizes]
    numbers = [row.number for row in rows]
    about_cells = doubts_about_cells(table.grid, numbers, [table.share, table.payout])
    if table.options.rounded and "lost-digits" in names_of(about_cells):  # The chances are known to be cut.
        about_cells = [note for note in about_cells if note.doubt != "lost-digits"]
        about_cells += doubts_about_cells(table.grid, numbers, [table.payout])
    notes += about_cells
    if not table.chances:
        notes += lost_digits(table.grid, table.share, ((row.number, row.cells[table.share]) for row in rows))
    notes += notes_about_statements(table)
    with doubts_before_errors(notes):  # The chances of two games total 2.
        check_cycle(table)
    return [*notes, *notes_about_outcomes(table)]


def _names(table: PrizeRows) -> list[str]:
    """A name of its own for each prize: its label, with its row if that is needed.

    Raises `OddsError` if a label is the same as a name that is made here, such as "row 3".
    """
    uses = Counter(prize.label for prize in table.prizes)
    names = []
    for prize in table.prizes:
        if not prize.label:
            names.append(f"row {prize.row.number}")
        elif uses[prize.label] > 1:
            names.append(f"{prize.label} (row {prize.row.number})")
        else:
            names.append(str(prize.label))
    if len(set(names)) < len(names) or (table.options.total and _UNLISTED in names):
        raise error_at(table.grid.place, "a label is the name given to another row: make the labels distinct")
    return names


def _bet(table: PrizeRows) -> Bet:
    """The bet of a table with exact shares. A feature's is in total bets, and costs 1."""
    shares = {}
    payouts = {}
    if table.cycle > table.listed:
        shares[_UNLISTED] = table.cycle - table.listed
        payouts[_UNLISTED] = Fraction(0)
    for name, prize in zip(_names(table), table.prizes, strict=True):
        shares[name] = prize.share
        payouts[name] = prize.payout / table.price if table.options.is_feature else prize.payout
    scale = math.lcm(*(share.denominator for share in shares.values()))
    weights = {name: share.numerator * (scale // share.denominator) for name, share in shares.items()}
    return Bet(Distribution(weights), payouts, 1 if table.options.is_feature else table.price)


def _listing(table: PrizeRows) -> Listing:
    """The wager of a table whose chances are rounded, or whose rows overlap."""
    rows = []
    if table.options.total and not table.options.overlapping:
        # The losses take whatever chance the rounded rows leave.
        rows.append(Listed(_UNLISTED, Fraction(0), low=Fraction(0), high=Fraction(1)))
    for name, prize in zip(_names(table), table.prizes, strict=True):
        if table.options.rounded:
            low, high = table.span(prize)
        else:
            low = high = prize.share / table.cycle
        rows.append(Listed(name, prize.payout, low, high))
    return Listing(rows, table.price, overlapping=table.options.overlapping)


def _how_read(table: PrizeRows) -> Iterator[str]:
    rows = table.grid.extent(table.prizes[0].row.number, table.prizes[-1].row.number)
    yield f"Rows: {len(table.prizes):,} prize(s), from {rows}{conditions(table.options.where)}."
    yield f"Odds: {table.share.in_full}, as {_odds_as_read(table)}."
    yield f"Payouts: {table.payout.in_full}, as {_payouts_as_read(table)}."
    if table.layout.label is not None:
        yield f"Labels: {table.layout.label.in_full}."


def _odds_as_read(table: PrizeRows) -> str:
    """What the column of odds was taken to hold, for "How it was read"."""
    options = table.options
    if table.chances is None:
        text = f"weights out of {brief(table.cycle)}"
    elif table.chances.per > 1:
        text = f"chances per {table.chances.per:,}"
    else:
        text = _CHANCES[table.chances.form]
    if options.rounded:
        text += ", rounded as printed"
    if options.total and table.listed < table.cycle and not options.overlapping:
        text += "; all the rest loses"
    return text


def _payouts_as_read(table: PrizeRows) -> str:
    """What the column of payouts was taken to hold, and the price of a round, for "How it was read"."""
    options = table.options
    unit = "total bets" if options.is_feature else "base stakes"
    if table.unit and table.unit.kind is not UnitKind.MULTIPLES:
        unit = table.unit.name
    text = _PAYOUTS[table.payouts.form].format(unit=unit)
    if any(re.search(r"\d[ -]?(to|for|:)", cell) for cell in set(table.cells(table.payout))):
        text += ', but a cell such as "3 to 1" as it says'
    if options.is_feature:
        return f"{text}, divided by a total bet of {in_full(table.price)}" if options.cost else text
    stated = [price for price in table.stated_prices if price.value == table.price and options.cost is None]
    return f"{text}. A round costs {in_full(table.price)}" + (f", as {stated[0].where} says" if stated else "")


def _assumptions(table: PrizeRows) -> Iterator[str]:
    if table.options.overlapping:
        yield "The rows may overlap: a round pays the sum of all the rows that it wins."
    else:
        yield "The rows exclude each other: a round ends in exactly one of them, or in a loss that is not listed."
    if table.options.rounded:
        yield "Each chance is the true one rounded to the nearest of its last digit. A fraction such as 1/6 is exact."
