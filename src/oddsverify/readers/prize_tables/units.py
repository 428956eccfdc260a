"""Signs that a prize table's numbers are in another unit than its headings say.

Each is a reason to refuse the table. Once the user has named the column, it is a warning.
"""

import re
from collections.abc import Iterator

from oddsverify.arithmetic.reading import tidy
from oddsverify.errors import error_at, short_repr
from oddsverify.readers.findings import Doubt
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.tables.cells import bare
from oddsverify.readers.tables.grids import Column
from oddsverify.readers.tables.headings import read_heading, words

_SAYS_NET = re.compile(r"(?<!\d )(?<!\d)\bto (?:1|one)\b(?! ?\d)|\bnet (?:pay|win|prize|odds)")
_RETURNS = frozenset({"return", "rtp", "ev", "contribution", "expectation", "expected"})


def _above(table: PrizeRows, column: int) -> str:
    """The cell over a heading, which may be the first half of it."""
    number, cells = table.grid.above[-1] if table.grid.above else (0, [])
    is_half = number == table.grid.header[0] - 1 and column < len(cells) and len(cells[column]) < 20
    return cells[column] if is_half else ""


def _returns_are_net(table: PrizeRows, at: int) -> bool:
    """Whether a column has each loss as a negative return, and each win as its chance times the payout as read."""
    stated = [(prize, number.value) for prize, number in table.numbers(at)]
    lost = sum(value for prize, value in stated if not prize.payout)
    losing = sum(prize.share for prize, _ in stated if not prize.payout)
    won, winners = sum(value for prize, value in stated if prize.payout), [one for one, _ in stated if one.payout]
    if lost >= 0 or not losing or not winners:
        return False
    # The losses give the column's scale, whether it is in chances, percentages or counts.
    scale = -lost / (losing * table.options.price)
    as_net = scale * sum(prize.share * prize.payout for prize in winners)
    as_gross = as_net - scale * table.options.price * sum(prize.share for prize in winners)
    return bool(abs(won - as_net) < abs(won - as_gross))


def _signs_of_net_wins(table: PrizeRows) -> Iterator[str]:
    grid, at = table.grid, table.payout
    written = {prize.line.row: tidy(bare(prize.line.cells[at])) for prize in table.prizes}
    plain = [prize for prize in table.prizes if prize.payout and re.fullmatch(r"[\d.,' /]+", written[prize.line.row])]
    for prize in table.prizes:
        if words(prize.label) == "push" and not prize.payout:
            yield f"row {prize.line.row} is a push, but pays 0"
    if not plain:
        return
    if any(re.search(r"\d[ -]?(to|:)[ -]?\d", cell) for cell in written.values()):
        yield f'row {plain[0].line.row} has a bare number, where others have odds such as "3 to 1"'
    for prize in plain:
        if written[prize.line.row].replace(" ", "").endswith("/1"):
            yield f"row {prize.line.row} has {short_repr(prize.line.cells[at])}, as fractional odds are written"
    if read_heading(_above(table, at)).unit in ("net", "to-one"):
        yield f"{short_repr(_above(table, at))} stands over the heading"
    texts = [grid.source.caption, *(" ".join(cells) for _, cells in grid.above), *table.notes]
    yield from (f"the file says {short_repr(text.strip())}" for text in texts if _SAYS_NET.search(words(text[:500])))
    for column in grid.columns:
        if _RETURNS & {*column.heading.nouns} and column != at and _returns_are_net(table, column):
            yield f"the column {column.name} adds them up as such"


def _settled(table: PrizeRows, column: Column, doubt: str, roles: dict[str, str]) -> Doubt:
    """Refuse a column whose unit is in `doubt`, unless it was named. `roles` says when each is right."""
    choices = [f"{column.naming(role)} if {when}" for role, when in roles.items()]
    if column not in table.layout.named:
        raise error_at(table.grid.place, f"the column {column.name} {doubt}: give {', or '.join(choices)}", "columns")
    return Doubt(f"the column {column.name} {doubt}; it was read as it was named: give {choices[0]}")


def check_units(table: PrizeRows) -> Iterator[str]:
    if table.payouts.unit == "gross" and (sign := next(_signs_of_net_wins(table), None)):
        roles = {"net": "they leave out the stake", "payout": "they include it"}
        yield _settled(table, table.payout, f"may hold net wins, since {sign}", roles)
    over = _above(table, table.share)
    if (unit := read_heading(over).unit) in ("one-in", "percent") and not table.chances:
        roles = {unit: "that is its unit", "weight": "it is not"}
        yield _settled(table, table.share, f"has {short_repr(over)} over its heading", roles)
