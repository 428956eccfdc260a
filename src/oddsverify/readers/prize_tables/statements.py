"""What a prize table says of itself: its totals, its return, and the columns that its figures don't come from.

A prize's *share* is its weight or its chance, and the *cycle* is what the shares are parts of. `table.listed` is the
sum of the shares, and `table.chances` is None if they are weights. A `Span` is the least and the most that a rounded
number may be. A column is *named* if the user gave it its role, which ends the doubts about that role.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from oddsverify.arithmetic.many_fractions import sum_of_fractions
from oddsverify.arithmetic.printing import described, in_full, percent
from oddsverify.arithmetic.reading import Printed
from oddsverify.doubts import Note
from oddsverify.errors import short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.prize_tables.cycles import number_option
from oddsverify.readers.prize_tables.numbers import Chances, is_chance
from oddsverify.readers.prize_tables.prices import entries_around
from oddsverify.readers.prize_tables.roles import CHANCE_ROLES, holds_returns, is_derived, ranks
from oddsverify.readers.prize_tables.row_kinds import RowKind, is_named_as_a_statistic
from oddsverify.readers.prize_tables.rows import PrizeRows, TablePrize, total_share
from oddsverify.readers.tables.accounting import stray_rows, unused_column
from oddsverify.readers.tables.cells import looks_numeric, read_signed, stated_number
from oddsverify.readers.tables.grids import Column
from oddsverify.readers.tables.headings import read_heading, words
from oddsverify.readers.tables.remedies import give, leave_out
from oddsverify.readers.tables.totals import Span, may_name_a_total, overlap, span_of, summary_kind, wrong_total
from oddsverify.readers.tables.units import split_unit

# How far a cell may be off beyond its own rounding, as a part of its value. More would hide slips, and less would
# doubt sound tables.
_NOISE = Fraction(1, 10**12)  # Chances are allowed only the errors of floating point.
_SLACK_OF_RETURNS = Fraction(1, 200)  # Returns are often worked out from chances that were rounded first.
_SAMPLE = 30  # Each meaning of a column is tried on at most so many rows, and only the best one on all of them.
_THE_RETURN = re.compile(r"(total )?(rtp|return( to player)?)")
_THE_CYCLE = re.compile(
    r"(total |full )?cycle( size| length)?|print run|(total (number of )?|number of )(tickets|outcomes|combinations)"
    r"|total weights?|tickets (printed|in (the )?game)"
)
_FREE_PLAYS = re.compile(r"(free|bonus|extra)(spins|games|plays|tickets)(won|awarded)?|respins")


def notes_about_statements(table: PrizeRows) -> Iterator[str]:
    """The doubts about what the table says of itself, and a note where it agrees only as far as it is rounded."""
    yield from _totals(table)
    yield from _rows_like_totals(table)
    yield from _rows_below_the_last_total(table)
    yield from _prize_beside_a_list(table)
    yield from _larger_cycle(table)
    if table.cycle:  # If every weight is 0 there is no return to compare, and `check_cycle` refuses the table.
        yield from _return_beside_a_list(table)
        yield from _stated_returns(table)
        for column in table.layout.others:
            if table.layout.named.get(column) != "label":
                yield from _other_column(table, column)


def _totals(table: PrizeRows) -> Iterator[str]:
    """Yield a doubt for each total that the rows do not bear out, or a note if they do only within rounding.

    A total may be of all the prizes, of those above it, of those since the last total, of the winners, or of the cycle.
    """
    if not table.totals:
        return
    winners = [prize for prize in table.prizes if prize.payout]
    whole_sums = {table.cycle, table.listed, total_share(winners)}
    running = [Fraction(0), *accumulate(prize.share for prize in table.prizes)]
    end = 0
    for row, total in table.totals:
        start = end  # The prizes from start to end stand between the previous total and this one.
        while end < len(table.prizes) and table.prizes[end].row.number < row.number:
            end += 1
        if total in (*whole_sums, running[end], running[end] - running[start]):
            continue
        cell = row.cells[table.share]
        runs = (table.prizes, table.prizes[:end], table.prizes[start:end], winners)
        if any(overlap(span_of(table.written_share(row)), _reach(table, run)) for run in runs):
            yield f"the total in row {row.number}, {short_repr(cell)}, is that of the rows only to within rounding"
        elif total > table.listed and not table.chances and table.options.total is None:
            remedy = give({number_option("total", total): "only winners are listed"})
            yield wrong_total(table.grid, row.number, table.share, cell, table.listed, remedy)
        else:
            yield wrong_total(table.grid, row.number, table.share, cell, table.listed)


def _reach(table: PrizeRows, prizes: Sequence[TablePrize]) -> Span:
    """The least and the most that some prizes' shares total, if they are rounded."""
    spans = list(map(table.span, prizes))
    return sum_of_fractions(low for low, _ in spans), sum_of_fractions(high for _, high in spans)


def _rows_like_totals(table: PrizeRows) -> Iterator[Note]:
    """Yield a doubt if the last prize may be a total under an unknown label, or a statistic with two numbers."""
    *others, last = table.prizes
    # The picked rows still have the kinds that their labels gave them, before their places were weighed.
    as_labelled = next(row for row in reversed(table.picked.rows) if row.number == last.row.number)
    if is_named_as_a_statistic(as_labelled):
        yield stray_rows(table.grid, [last.row.number], "it is named like a statistic", "move it up if it is a prize")
    elif evidence := _adds_up(table, last, others):
        yield stray_rows(table.grid, [last.row.number], evidence, "move it up if it is a prize")


def _adds_up(table: PrizeRows, last: TablePrize, others: Sequence[TablePrize]) -> str | None:
    """Give a clause that says what the `last` row adds up, or None if it seems to be a prize.

    A real prize may weigh as much as all the others, as in a bet at even chances. So its share alone is no evidence:
    its payout or its label must be like a total's too.
    """
    if len(others) < 2:
        return None
    paid = table.mean_payout * table.cycle - last.share * last.payout
    weighs_as_the_others = 2 * last.share == table.listed
    if weighs_as_the_others and not table.chances and not table.totals:
        # A total's payout is the others' plain sum, their weighted sum (`paid`), or their mean.
        sums_the_payouts = paid and last.payout in (sum(prize.payout for prize in others), paid, paid / last.share)
        lacks_a_label = not last.label and all(prize.label for prize in others)
        if sums_the_payouts or lacks_a_label or may_name_a_total(last.label):
            return "it adds up the others"
    # A row for "any win" has the winners' share and their mean payout. A whole payout may fit that by chance.
    if last.payout.denominator > 1 and last.share * last.payout == paid:
        winners = [prize for prize in others if prize.payout]
        if last.share == total_share(winners) and len({prize.payout for prize in winners}) > 1:
            return "it adds up the winning ones"
    return None


def _rows_below_the_last_total(table: PrizeRows) -> Iterator[Note]:
    """Yield a doubt about prizes that stand below the last total, since they may be a footer.

    They are trusted if all the shares, with theirs, make the whole or that total; or if they are the losses, below a
    total of the winners.
    """
    if not table.totals or table.picked.sections:
        return
    last_total, total = table.totals[-1]
    above = [prize for prize in table.prizes if prize.row.number < last_total.number]
    below = table.prizes[len(above) :]
    if not above or not below or last_total.kind is RowKind.SUBTOTAL:
        return
    adds_the_losses = all(prize.payout for prize in above) and not any(prize.payout for prize in below)
    whole = 1 if table.chances else table.options.total
    if table.listed not in (whole, total) and not adds_the_losses:
        evidence = f"what follows the total in row {last_total.number} may be prizes or a footer"
        they_count = f"{spelt('where', {'section': '*'})} if they are prizes"
        yield stray_rows(table.grid, [prize.row.number for prize in below], evidence, they_count)


def _prize_beside_a_list(table: PrizeRows) -> Iterator[Note]:
    """Yield a doubt about an object beside a JSON list that has the keys of a prize, since it was not counted."""
    beside = table.grid.source.beside
    for key in beside:
        owner, _, name = key.rpartition(".")
        if name == table.share.title and f"{owner}.{table.payout.title}" in beside:
            problem = f"{short_repr(owner)} is a prize that stands outside the list: move it in"
            yield table.grid.doubt("unused-cells", 0, None, problem)


def _stated_cycles(table: PrizeRows) -> Iterator[tuple[str, str]]:
    """Each place outside the rows that may give the size of the cycle, with the value that it has."""
    for key, value in table.grid.source.beside.items():
        nouns = set(read_heading(key).nouns)
        is_a_total = summary_kind(key) or nouns & {"total", "cycle"}
        if is_a_total and not nouns & {"bet", "cost", "price", "rtp", "return", "payout"}:
            yield f"the key {short_repr(key)}", value
    for entry in entries_around(table.grid, [(row.number, row.cells) for row in table.remarks]):
        if _THE_CYCLE.fullmatch(words(entry.label[:100])) and split_unit(entry.value)[1] is None:
            yield entry.where, entry.value


def _larger_cycle(table: PrizeRows) -> Iterator[Note]:
    """Yield the doubt about a stated cycle that the weights do not fill, as when the losses are not listed.

    A number that is no more than the count of prizes is let pass, since a "total" may only count the rows.
    """
    if table.chances or table.options.total is not None:
        return
    for where, value in _stated_cycles(table):
        number = stated_number(value, table.decimal)
        if number and number.value > table.listed and number.value > len(table.prizes):
            problem = f"{where} says {value}, but the rows add up to {in_full(table.listed)}"
            choices = {
                number_option("total", number.value): "it is the size of the cycle",
                number_option("total", table.listed): "it is not",
            }
            yield table.grid.doubt("wrong-total", 0, None, f"{problem}: {give(choices)}", "total")
            return


def _return_beside_a_list(table: PrizeRows) -> Iterator[Note]:
    """Yield a doubt if a key such as "rtp", beside a JSON list, is far from the return that the rows give.

    Such a key is often only a target, so it must be off by more than a tenth, whether it is read as a fraction, in
    percent or in basis points. Either of the settings that the doubt offers ends it.
    """
    options = table.options
    if options.is_feature or options.cost or options.total:
        return
    rtp = table.mean_payout / table.price
    for key, value in table.grid.source.beside.items():
        number = stated_number(value, table.decimal) if _THE_RETURN.fullmatch(words(key)) else None
        if number and all(abs(rtp * scale - number.value) > number.value / 10 for scale in (1, 100, 10_000)):
            problem = f"the key {short_repr(key)} says {value}, but the rows return {percent(rtp)}"
            advice = f"give the price of a round with {spelt('cost')}, or the size of the cycle with {spelt('total')}"
            yield table.grid.doubt("wrong-total", 0, None, f"{problem}: {advice}", "cost")


def _chance_of(table: PrizeRows, prize: TablePrize) -> Span:
    """Give the least and the most that a prize's chance may be. Weights are taken as exact."""
    if table.chances:
        return table.span(prize)
    chance = prize.share / table.cycle
    return chance, chance


def _stated_returns(table: PrizeRows) -> Iterator[Note]:
    """Yield a doubt for each row labelled like "RTP" in which no number is the return that the prizes give.

    The row may give it gross or net, as a fraction or in percent, and rounded or cut short.
    """
    for row in table.remarks:
        if table.options.is_feature or not _THE_RETURN.fullmatch(words(row.text[:100]).partition(" (")[0]):
            continue
        stated = [
            number for cell in row.cells if looks_numeric(cell) and (number := stated_number(cell, table.decimal))
        ]
        chances = [_chance_of(table, prize) for prize in table.prizes]
        low = sum(low * prize.payout for prize, (low, _) in zip(table.prizes, chances, strict=True)) / table.price
        high = sum(high * prize.payout for prize, (_, high) in zip(table.prizes, chances, strict=True)) / table.price
        meanings = [(low, high), (100 * low, 100 * high), (low - 1, high - 1), (100 * low - 100, 100 * high - 100)]
        if stated and not any(
            overlap(span_of(figure, may_be_cut=True), span) for figure in stated for span in meanings
        ):
            problem = f"this row states another return than the rows give, {percent(table.mean_payout / table.price)}"
            advice = f"check the total and the cost, or {give({leave_out([row.number]): 'only this row is wrong'})}"
            yield table.grid.doubt("wrong-total", row.number, None, f"{problem}: {advice}")


class _Meaning(NamedTuple):
    """Something that a column may hold: how to `read` its cells, and the `expected` span for each prize.

    It `shows_net_wins` if it could hold only where the payouts leave out the stake.

    A cell may miss its span by `slack`, which is a part of the expected value.
    """

    read: Callable[[str, str], Printed]
    expected: Callable[[TablePrize], Span]
    slack: Fraction
    shows_net_wins: bool = False


def _as_chances(table: PrizeRows, column: Column) -> list[_Meaning]:
    """Give the meanings of a column of chances. With no unit named, it may be plain, in percent, or "1 in"."""
    named = Chances.of(column, table.layout.named.get(column, "probability"))
    forms = [named, Chances("percent"), Chances("one-in")] if named.form == "plain" else [named]
    return [_Meaning(form.written, lambda prize: _chance_of(table, prize), _NOISE) for form in forms]


def _as_returns(table: PrizeRows) -> list[_Meaning]:
    """What a column of returns may hold: each row's part of the return, what the row pays, or the whole return.

    The meanings that fit the payouts as they were read come first, and then those that fit only net wins.
    """
    price = table.price
    rtp = table.mean_payout / price
    # A part of the return is given per stake, in percent, in the unit of the payouts, or over the whole cycle.
    scales = [1 / price, 100 / price, Fraction(1), table.cycle]
    as_shares = [1 / table.mean_payout, 100 / table.mean_payout] if table.mean_payout else []

    def part(paid: Callable[[Fraction], Fraction], scale: Fraction) -> Callable[[TablePrize], Span]:
        """Expect a prize's chance, times what it is taken to pay, times the `scale`."""

        def expected(prize: TablePrize) -> Span:
            low, high = sorted(chance * scale * paid(prize.payout) for chance in _chance_of(table, prize))
            return low, high

        return expected

    def exactly(value: Callable[[Fraction], Fraction]) -> Callable[[TablePrize], Span]:
        return lambda prize: (value(prize.payout), value(prize.payout))

    def gross(payout: Fraction) -> Fraction:
        return payout

    def net(payout: Fraction) -> Fraction:
        return payout - price

    # If the payouts are really net wins, a win gets its stake back besides, and a 0 is a loss.
    def gross_if_net(payout: Fraction) -> Fraction:
        return payout + price if payout else payout

    def net_if_net(payout: Fraction) -> Fraction:
        return payout or -price

    as_read = [part(paid, scale) for paid in (gross, net) for scale in [*scales, *as_shares]]
    as_read += [exactly(gross), exactly(lambda _: rtp), exactly(lambda _: 100 * rtp)]
    if_net = [part(paid, scale) for paid in (gross_if_net, net_if_net) for scale in scales]
    if_net.append(exactly(gross_if_net))
    return [
        *(_Meaning(read_signed, expected, _SLACK_OF_RETURNS) for expected in as_read),
        *(_Meaning(read_signed, expected, _SLACK_OF_RETURNS, shows_net_wins=True) for expected in if_net),
    ]


def _disagreeing(table: PrizeRows, column: Column, meaning: _Meaning, prizes: Sequence[TablePrize]) -> list[TablePrize]:
    """The prizes whose cell is not what it should be, rounded or cut short. One with no number, or 0, says nothing."""
    wrong = []
    for prize in prizes:
        number = stated_number(prize.row.cells[column], table.decimal, meaning.read)
        if number is None or not number.digits:
            continue
        low, high = meaning.expected(prize)
        stated = span_of(number, may_be_cut=True)
        if overlap(stated, (low, high)):
            continue
        margin = max(abs(low), abs(high)) * meaning.slack
        if not overlap(stated, (low - margin, high + margin)):
            wrong.append(prize)
    return wrong


def _best_meaning(table: PrizeRows, column: Column, meanings: Sequence[_Meaning]) -> _Meaning:
    """The first of the meanings that a sample of the rows disagrees with least."""
    sample = table.prizes[:: len(table.prizes) // _SAMPLE + 1]
    return min(meanings, key=lambda meaning: len(_disagreeing(table, column, meaning, sample)))


def column_of_net_returns(table: PrizeRows) -> Column | None:
    """A column of returns that adds up only if the payouts are net wins, if the table has one."""
    for column in table.layout.others:
        if table.cycle and holds_returns(column.heading):
            meaning = _best_meaning(table, column, _as_returns(table))
            if meaning.shows_net_wins and not _disagreeing(table, column, meaning, table.prizes):
                return column
    return None


def _other_column(table: PrizeRows, column: Column) -> Iterator[str]:
    """Yield the notes and doubts about a column that the figures do not come from.

    Free plays are doubted, a column of returns must agree with the prizes, and one that is headed like a column in use
    is its rival. One with an unknown heading must agree too, if all its cells are written like chances.
    """
    roles = ranks(column.heading).keys() - {"label"}
    if column in table.layout.named:
        roles = {"probability" if table.layout.named[column] in CHANCE_ROLES else table.layout.named[column]}
    if _FREE_PLAYS.fullmatch(column.heading.name):
        yield from _free_plays(table, column)
    elif holds_returns(column.heading) and not roles:
        yield from _agreement(table, column, _as_returns(table), table.payout)
    elif not roles:
        # A heading such as "Cumulative" or "% of wins" says that the column has something else.
        is_something_else = is_derived(column.heading) or "of" in column.heading.nouns
        if not is_something_else and all(map(is_chance, table.cells(column))):
            yield from _agreement(table, column, _as_chances(table, column) + _as_returns(table), table.share)
    else:
        yield from _rival(table, column, roles)


def _free_plays(table: PrizeRows, column: Column) -> Iterator[Note]:
    """Yield a doubt if a column awards free plays, which are worth something that a prize table cannot count."""
    are_won = any(re.search("[1-9]", cell) for cell in table.cells(column))
    if are_won and table.payout not in table.layout.named:
        as_they_are = give({table.payout.naming(table.layout.payout_role): "the payouts include what those win"})
        remedy = f"{as_they_are}; if not, the game needs a slot file or a model"
        yield unused_column(table.grid, column, "it awards free plays", remedy)


def _rival(table: PrizeRows, column: Column, roles: set[str]) -> Iterator[str]:
    """Yield the notes about a column whose heading gives it one of these `roles`, though another was used.

    Chances must agree with the shares. Other weights or payouts are doubted, since the wrong column may have been read,
    unless they say the same as the one in use, are mostly words, or the user has named the one to use.
    """
    if roles == {"probability"}:
        yield from _agreement(table, column, _as_chances(table, column), table.share)
        return
    cells = table.cells(column)
    values = _values_in(table, column)
    differences = {prize.payout - value for prize, value in values if prize.payout}
    if "payout" in roles and differences in (set(), {0}, {table.price}):  # The same, gross or net.
        return
    # A heading such as "Frequency" may stand over weights or over chances.
    are_chances = 2 * sum(map(is_chance, cells)) > len(values) or all(value < 1 for _, value in values)
    if "probability" in roles or ("weight" in roles and are_chances):
        yield from _agreement(table, column, _as_chances(table, column), table.share)
        return
    is_mostly_numbers = 2 * len(values) > len(cells)
    if not is_mostly_numbers or all(value == prize.share for prize, value in values):
        return
    if "payout" in roles:
        role = "payout"
        used = table.payout
        used_role = table.layout.payout_role
    else:
        role = "weight"
        used = table.share
        used_role = table.layout.share_role
    ratios = {value / prize.payout for prize, value in values if prize.payout}
    if used in table.layout.named:
        yield f"the column {column.name} was not used, as {used.name} was named"
    elif role == "weight" or not _says_the_same(table, column, ratios):
        evidence = f"it is headed like {used.name}, which was read in its place"
        advice = give({column.naming(role): "it is the one to use", used.naming(used_role): "it is not"})
        yield unused_column(table.grid, column, evidence, advice)


def _values_in(table: PrizeRows, column: Column) -> list[tuple[TablePrize, Fraction]]:
    """Each prize that has a number in this column, with that number."""
    cells = table.cells(column)
    numbers = {cell: stated_number(cell, table.decimal) for cell in set(filter(looks_numeric, cells))}
    pairs = zip(table.prizes, map(numbers.get, cells), strict=True)
    return [(prize, number.value) for prize, number in pairs if number]


def _says_the_same(table: PrizeRows, column: Column, ratios: set[Fraction]) -> bool:
    """Whether a second column of payouts is the first at a price that the table states, or is each row's return."""
    if len(ratios) == 1 and any(ratios <= {price.value, 1 / price.value} for price in table.stated_prices):
        return True
    meaning = _best_meaning(table, column, _as_returns(table))
    return column.heading.unit == "percent" and not _disagreeing(table, column, meaning, table.prizes)


def _agreement(table: PrizeRows, column: Column, meanings: Sequence[_Meaning], used: Column) -> Iterator[str]:
    """Yield a doubt if a `column` has none of these `meanings` in every row.

    If up to half of its cells differ, they are taken for slips. If more do, the column `used` may be the wrong one, and
    that is only a note where the user has named it.
    """
    meaning = _best_meaning(table, column, meanings)
    wrong = _disagreeing(table, column, meaning, table.prizes)
    if not wrong:
        return
    stated = [cell for cell in table.cells(column) if looks_numeric(cell) and cell.strip("0.,%")]
    if 2 * len(wrong) <= len(stated):
        row = wrong[0].row
        low, high = meaning.expected(wrong[0])
        more = f", and {len(wrong) - 1:,} more cell(s) differ" if wrong[1:] else ""
        problem = f"it says {short_repr(row.cells[column])}, but the columns in use give {described((low + high) / 2)}"
        yield table.grid.doubt(
            "columns-disagree", row.number, column, f"{problem}{more}: correct the cell that is wrong"
        )
        return
    problem = f"the columns {used.name} and {column.name} disagree in most rows"
    if used in table.layout.named:
        yield f"{problem}, and {column.name} was not used"
        return
    roles = "payout or net" if used == table.payout else f"weight, {', '.join(CHANCE_ROLES)}"
    advice = f"name the column to use with {naming('ROLE')}, as {roles}"
    if not table.chances and not table.options.total:
        advice = f"if only winners are listed, give the size of the cycle with {spelt('total')}; or else {advice}"
    if used == table.payout and table.options.cost is None:
        advice = f"if a round costs other than {in_full(table.price)}, give {spelt('cost')}; {advice}"
    yield table.grid.doubt("columns-disagree", 0, None, f"{problem}: {advice}", "columns")
