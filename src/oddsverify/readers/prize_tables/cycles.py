"""Whether a table's rows are the outcomes of one round: their odds fit in the cycle, and they exclude each other.

A prize's *share* is its weight or its chance. The *cycle* is what the shares are parts of: 1 for chances, and for
weights the option `total`, or else their sum. `table.listed` is that sum, and `table.chances` is None for weights.
"""

import re
from collections.abc import Iterator
from fractions import Fraction

from oddsverify.arithmetic.many_fractions import sum_of_fractions
from oddsverify.arithmetic.printing import brief, described, in_full, percent
from oddsverify.doubts import Note
from oddsverify.errors import OddsError, short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.prize_tables.numbers import is_approximate
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.tables.grids import Column
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.remedies import give
from oddsverify.readers.toml import toml_line

_SCATTER = re.compile(r"scat(ter|\b)|\banywhere\b|\bany position", re.IGNORECASE)
_SO_MANY = re.compile(r"\d\W*(x|of)\b|[x×] ?\d|^\d+ ")  # As in "3 bells" or "bell x3".
_OF_A_SLOT = re.compile(r"\b(symbols?|icons?|reels?|for (3|three)|(3|three) (of a kind|alike|in a row))\b")
_OF_ONE_REEL = ("weight", "weights", "stops", "count", "probability", "chance", "frequency")
_OF_LOSERS = re.compile(
    r"\b(overall|any (prize|win))\b.*\b1 (in )?(?!1( 0+)?$)\d"  # Odds other than 1 in 1.
    r"|\b(lose|loss|losing|losers|miss|no win|non winning)( weight| tickets| count)? [1-9]"
    r"|\b(winners|wins|winning \w+) only\b"
)
_WIN_TOGETHER = "several rows can win at once, as a slot's lines and scatters do"


def number_option(name: str, value: Fraction | int) -> str:
    """An option with an exact number, as its user would type it."""
    return spelt(name, value.numerator if value.denominator == 1 else in_full(value))


def check_cycle(table: PrizeRows) -> None:
    """Raise `OddsError` unless the rows fill the cycle, or the user has said that all the rest loses."""
    if table.chances:
        _check_chances(table)
    else:
        _check_weights(table)


def _refusal(table: PrizeRows, problem: str, option: str | None = None) -> OddsError:
    return table.grid.error(0, None, problem, option)


def _check_chances(table: PrizeRows) -> None:
    """Raise `OddsError` unless the chances total 1, or the user has said why they do not."""
    options = table.options
    rounded = spelt("rounded", True)
    marked = next((prize.row for prize in table.prizes if is_approximate(prize.row.cells[table.share])), None)
    if marked and not options.rounded:
        problem = f"{short_repr(marked.cells[table.share])} is marked as approximate: give {rounded}"
        raise table.grid.error(marked.number, table.share, problem, "rounded")
    if table.listed == 1:
        return
    their_total = f"probabilities total {described(table.listed)}"
    if any(prize.share > 1 for prize in table.prizes):
        units = {"weight": "they are weights", "one-in": "25 means 1 in 25", "percent": "25 means 25%"}
        advice = give({table.share.naming(role): condition for role, condition in units.items()})
        raise _refusal(
            table, f"{their_total}, and one alone is above 1, so they are in another unit: {advice}", "columns"
        )
    if options.overlapping or (table.listed < 1 and options.total):
        return
    spans = list(map(table.span, table.prizes))
    may_be_rounded = sum_of_fractions(low for low, _ in spans) <= 1 <= sum_of_fractions(high for _, high in spans)
    if may_be_rounded and options.rounded:
        return
    choices = {rounded: "they are rounded"} if may_be_rounded else {}
    if table.listed > 1:
        if options.rounded and options.total and sum_of_fractions(low for low, _ in spans) <= 1:
            return
        choices[spelt("overlapping", True)] = _WIN_TOGETHER
        raise _refusal(table, f"{their_total}, which is {described(table.listed - 1)} too much: {give(choices)}")
    choices[spelt("total", 1)] = "all the rest loses"
    advice = f"{give(choices)}; or add the outcome that was left out"
    raise _refusal(table, f"{their_total}; {described(1 - table.listed)} is missing: {advice}", "total")


def _check_weights(table: PrizeRows) -> None:
    """Raise `OddsError` unless the weights fit in the cycle that their heading or the user gives."""
    total = table.options.total
    share = table.share
    if table.options.rounded:
        advice = f"leave out {spelt('rounded', True)}, or name a column of rounded chances with {naming('probability')}"
        raise _refusal(table, f"the column {share.name} holds weights, which are exact: {advice}", "rounded")
    if (per := share.heading.per) and per != table.cycle:
        problem = f"the weights under {share.name} are out of {per:,}, not {brief(table.cycle)}"
        raise _refusal(table, f"{problem}: {give({spelt('total', per): 'all the rest loses'})}", "total")
    if table.options.overlapping:
        if total is None:
            problem = f"rows that overlap do not add up to the cycle: give its size with {spelt('total')}"
            raise _refusal(table, problem, "total")
        if (most := max(prize.share for prize in table.prizes)) > total:
            raise _refusal(table, f"a weight of {brief(most)} is more than the total of {brief(total)}")
    elif total is not None and total < table.listed:
        problem = (
            f"the weights under {share.name} add up to {brief(table.listed)}, more than the total of {brief(total)}"
        )
        raise _refusal(table, f"{problem}: {give({spelt('overlapping', True): _WIN_TOGETHER})}")
    if not table.cycle:
        raise _refusal(table, "every weight is 0, so nothing can happen")


def notes_about_outcomes(table: PrizeRows) -> Iterator[str]:
    """The evidence that the rows are not all the outcomes of a round, or not outcomes at all; and what is only odd."""
    yield from _total_beside_chances(table)
    if table.options.is_feature:
        return
    yield from _scatter_rows(table)
    label = table.grid.columns[0] if table.layout.label is None else table.layout.label
    if _lists_symbols(table, label):
        yield _reel_weights(table, label)
    elif table.options.total is None and not table.options.overlapping:
        yield from _no_losing_row(table)
    if table.mean_payout > table.price:
        advice = f"if a round costs more than {in_full(table.price)}, give {spelt('cost')}"
        yield f"the return is {percent(table.mean_payout / table.price)}, above 100%: {advice}"


def _total_beside_chances(table: PrizeRows) -> Iterator[Note]:
    """Chances are parts of 1 whatever `total` is, so one that says otherwise may be meant for weights."""
    total = table.options.total
    if not table.chances or total in (None, 1, table.chances.per):
        return
    in_percent = table.chances.form == "percent" or any("%" in cell for cell in table.cells(table.share))
    if not (in_percent and total == 100):
        problem = f"the total was taken as 1, since the column {table.share.name} holds chances"
        choices = {
            spelt("total", 1): "all the rest loses",
            table.share.naming("weight"): "they are parts of your total",
        }
        yield table.grid.doubt("unclear-unit", 0, None, f"{problem}: {give(choices)}", "total")


def _scatter_rows(table: PrizeRows) -> Iterator[Note]:
    """Yield a doubt if some winning rows are a scatter's and some are not, since one spin may win both kinds."""
    winners = [prize.row for prize in table.prizes if prize.payout]
    scatters = [row for row in winners if _SCATTER.search(" ".join(row.cells))]
    if 0 < len(scatters) < len(winners) and not table.options.overlapping:
        setting = spelt("overlapping", True)
        if not table.chances and table.options.total is None:
            has_losses = len(winners) < len(table.prizes)
            setting += f" and {number_option('total', table.listed) if has_losses else spelt('total')}"
        problem = "this row is a scatter's, so the hit rate and the variance may be wrong"
        advice = give({setting: _WIN_TOGETHER})
        yield table.grid.doubt("overlapping-rows", scatters[0].number, None, f"{problem}: {advice}", "overlapping")


def _lists_symbols(table: PrizeRows, label: Column) -> bool:
    """Tell whether the table seems to give a slot's symbols with their weights on one reel, and not its outcomes.

    The file speaks of a slot, each label is one symbol, and a draw of one row would pay more than a round costs, as it
    does if the prizes are really for three alike. Naming the column of shares says that the rows are outcomes.
    """
    if label in (table.share, table.payout) or table.share in table.layout.named:
        return False
    if table.share.heading.head not in _OF_ONE_REEL or (table.chances and table.listed != 1):
        return False
    if not any(_OF_A_SLOT.search(words(text[:500])) for text in [*table.grid.titles, *table.texts_around()]):
        return False
    labels = table.cells(label)
    are_single = len(set(labels)) == len(labels) and not any(map(_SO_MANY.search, labels))
    return are_single and table.mean_payout * table.cycle > table.price * table.listed


def _reel_weights(table: PrizeRows, label: Column) -> Note:
    """Make the doubt for a table that `_lists_symbols`, with the line of a slot file that reads it as three reels."""
    columns = {"symbol": label.key} | dict.fromkeys(("1", "2", "3"), table.share.key)
    reels = toml_line("reels", {"file": table.grid.place.file.name, "columns": columns})
    problem = "each row is a symbol, so this may be a slot's weights on one reel, with the prizes for a line"
    as_outcomes = give({table.share.naming(table.layout.share_role): "each row is the outcome of a whole round"})
    advice = f"name it in a slot file, as three reels are in {reels}; or {as_outcomes}"
    return table.grid.doubt("reel-weights", 0, None, f"{problem}: {advice}", "columns")


def _speaks_of_losers(table: PrizeRows) -> bool:
    """Whether the weights are headed as a count of winners, or the file gives the losses or the odds of a win."""
    if not {"winners", "winning", "wins", "prizes"}.isdisjoint(table.share.heading.nouns):
        return True
    keys = [f"{key} {value}" for key, value in table.grid.source.beside.items()]
    return any(_OF_LOSERS.search(words(text[:500])) for text in [*table.texts_around(), *keys])


def _no_losing_row(table: PrizeRows) -> Iterator[str]:
    """A note that every row wins, which is a doubt if the losses seem to have been left out.

    Without its losses a real game returns more than 100%, unless it wins more often than its return. So a table that
    returns less is taken for a wheel that always pays, unless it speaks of losers.
    """
    if any(prize.share for prize in table.prizes if not prize.payout):
        return
    problem = "no row loses"
    if table.payouts.are_net and any(prize.payout == table.price for prize in table.prizes):
        problem += ", as a net win of 0 was read as a push"
        advice = f'write "lose" where it is a loss; or if no loss is listed, give the whole with {spelt("total")}'
    elif table.chances:
        advice = f"give {spelt('cost')} for the cost of a round, or {spelt('total', 1)} if every round wins"
    else:
        advice = (
            f"if the rows are the winning outcomes of whole rounds, give the size of the cycle with {spelt('total')}"
        )
        advice += f"; or {give({number_option('total', table.listed): 'every round wins'})}"
    # Chances that total 1 leave no room for a missing row, so they are doubted only if nobody could lose anything.
    cannot_lose = table.options.cost is None and all(prize.payout >= table.price for prize in table.prizes)
    is_too_generous = table.mean_payout > table.price and (cannot_lose or not table.chances)
    if is_too_generous or (not table.chances and _speaks_of_losers(table)):
        yield table.grid.doubt("no-losing-row", 0, None, f"{problem}: {advice}", "total")
    else:
        yield problem
