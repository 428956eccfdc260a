"""The columns that a prize table's figures don't come from: whether they agree, and whether one may have been meant."""

from collections.abc import Iterator
from fractions import Fraction

from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Printed
from oddsverify.errors import error_at, short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.findings import Doubt
from oddsverify.readers.prize_tables.layout import chance_unit
from oddsverify.readers.prize_tables.numbers import ChanceColumn, is_chance, span
from oddsverify.readers.prize_tables.roles import CHANCE_ROLES, is_derived, ranks
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.prize_tables.selection import Entry
from oddsverify.readers.tables.grids import Column
from oddsverify.readers.tables.sources import letters

_NOISE = 1 + Fraction(1, 10**12)

_Stated = tuple[Entry, Printed]  # A prize, and its chance as another column has it.


def _unless_named(table: PrizeRows, used: int, finding: str) -> str:
    """That another column could have served is in doubt only until the user names the one that was `used`."""
    return finding if used in table.layout.named else Doubt(finding)


def _is_most(some: int, of: int) -> bool:
    return 2 * some > of


def _stated(table: PrizeRows, column: Column, unit: str) -> list[_Stated]:
    chances = ChanceColumn(unit, (unit == "plain" and column.heading.per) or 1)
    return [(prize, number) for prize, number in table.numbers(column, chances.written) if number.digits]


def _disagreeing(table: PrizeRows, stated: list[_Stated], cycle: Fraction) -> list[Entry]:
    """The prizes whose chance would not be written so, rounded or cut short."""
    wrong = []
    for prize, number in stated:
        low, high = table.span(prize.line) if table.chances else (prize.share / cycle,) * 2
        least, most = span(number, above=Fraction(1))
        if low > most * _NOISE or least > high * _NOISE:
            wrong.append(prize)
    return wrong


def _check_chances(table: PrizeRows, column: Column, cycle: Fraction) -> Iterator[str]:
    named_unit = chance_unit(column, table.layout.named.get(column, "probability"))
    # A heading that names no unit agrees if it does so in any.
    units = ["plain", "percent", "one-in"] if named_unit == "plain" else [named_unit]
    readings = {unit: _stated(table, column, unit) for unit in units}
    wrong = min((_disagreeing(table, stated, cycle) for stated in readings.values()), key=len)
    if not wrong:
        return
    used = table.share.name
    if not _is_most(len(wrong), len(readings[named_unit])):
        prize = wrong[0]
        says = f"cell {letters(column)}{prize.line.row} says {short_repr(prize.line.cells[column])}"
        more = f", and {len(wrong) - 1:,} more cell(s) differ" if wrong[1:] else ""
        yield Doubt(f"{says}, but {used}, which was used, gives {described(prize.share / cycle)}{more}: correct one")
        return
    problem = f"the columns {used} and {column.name} give different chances in most rows"
    remedy = f"name the one to use, with {naming('ROLE')}, as weight, {', '.join(CHANCE_ROLES)}"
    if not table.chances and not table.options.total:
        remedy += f"; or if only winners are listed, give the size of the cycle with {spelt('total')}"
    if table.share not in table.layout.named:
        raise error_at(table.grid.place, f"{problem}: {remedy}", "columns")
    yield Doubt(f"{problem}, and {column.name} was not used: correct it, or {remedy}")


def _holds_chances(table: PrizeRows, column: Column, roles: set[str], values: list[Fraction]) -> bool:
    if "probability" in roles or table.layout.named.get(column) in CHANCE_ROLES:
        return True
    has_unit = _is_most(sum(map(is_chance, table.cells(column))), len(values))
    return "weight" in roles and (has_unit or all(value < 1 for value in values))


def _unheaded_chances(table: PrizeRows, column: Column, cycle: Fraction) -> Iterator[str]:
    """Percentages under a heading that we don't know. Beside a Count, which may be of items, they may be the odds."""
    if is_derived(column.heading) or "of" in column.heading.nouns or not all(map(is_chance, table.cells(column))):
        return
    if table.share.heading.head in ("count", "quantity", "qty"):
        yield from _check_chances(table, column, cycle)
    elif _is_most(len(_disagreeing(table, _stated(table, column, "plain"), cycle)), len(table.prizes)):
        advice = f"if it holds the chances, give {column.naming('probability')}"
        yield _unless_named(table, table.share, f"the column {column.name} was not used: {advice}")


def other_columns(table: PrizeRows) -> Iterator[str]:
    """Findings about the likely columns that went unused. Raises if one gives other odds than the one that was used."""
    cycle = Fraction(1) if table.chances else table.options.total or table.listed() or Fraction(1)
    for column in table.grid.columns:
        roles = ranks(column.heading).keys() - {"label"}
        if column in (table.share, table.payout) or table.layout.named.get(column) == "label":
            continue
        if not roles and column not in table.layout.named:
            yield from _unheaded_chances(table, column, cycle)
            continue
        numbers = [(prize, number.value) for prize, number in table.numbers(column)]
        differences = {prize.payout - value for prize, value in numbers if prize.payout}
        if "payout" in roles and differences in (set(), {0}, {table.options.price}):  # The same, gross or net.
            continue
        if _holds_chances(table, column, roles, [value for _, value in numbers]):
            yield from _check_chances(table, column, cycle)
        elif _is_most(len(numbers), len(table.prizes)) and any(value != prize.share for prize, value in numbers):
            role, used = ("payout", table.payout) if "payout" in roles else ("weight", table.share)
            problem = f"the column {column.name} was not used, as {used.name} was read in its place"
            yield _unless_named(table, used, f"{problem}: to use it, give {column.naming(role)}")
