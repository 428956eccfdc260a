"""What to say where a log and a game may have been paired in another way than was meant."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction

from oddsverify.errors import OddsError
from oddsverify.evidence.logs.settled_prizes import SettledPrizes
from oddsverify.games.bet_functions import LoggedBet
from oddsverify.options import naming, spelt
from oddsverify.readers.logs.roles import log_scheme, role_of
from oddsverify.readers.logs.rounds import Log, Round
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.headings import read_heading
from oddsverify.wagers.payouts import Settlement

_CENT = "0.01"
_MOST_LISTED = 8


def check_not_reversed(columns: object, bets: Collection[LoggedBet]) -> None:
    roles = log_scheme(True, [name for bet in bets for name in bet.parameters]).roles
    for key, value in columns.items() if isinstance(columns, Mapping) else ():
        if role_of(str(key)) not in roles and role_of(str(value)) in roles:
            problem = f"{key!r} is no role or parameter, and that comes first"
            raise OddsError(f"{problem}: give {spelt('columns', {value: key})}", option="columns")


def defaults_beside_unused_columns(log: Log, bets: Mapping[str, LoggedBet]) -> Iterator[str]:
    more = " and more" if len(log.unused) > _MOST_LISTED else ""
    unused = ", ".join(column.name for column in log.unused[:_MOST_LISTED]) + more
    for name, bet in bets.items():
        for parameter in bet.parameters:
            if unused and parameter not in log.choices:
                problem = f"the log has no column for {parameter}, so {name} took its default in every round"
                advice = f"give {naming(parameter)}, or else take the parameter out"
                yield f"{problem}: if one of the unused columns ({unused}) holds it, {advice}"


def percent_signs_in_headings(log: Log) -> Iterator[str]:
    """Only the function knows whether it wants 49.5 or 0.495, and only its parameter's name can say."""
    for name, column in log.choices.items():
        if column.heading.unit != "percent" or read_heading(name).unit == "percent":
            continue
        if any(looks_numeric(cells[column]) and "%" not in cells[column] for _, cells in log.top):
            problem = f"the column {column.name} is in percent, but was read as written, so 49.5 is not 0.495"
            yield f"{problem}: have the function take a percentage, and call its parameter {name}_percent"


def on_rounded_multipliers(log: Log, impossible: Round | None, terms: Settlement) -> str | None:
    """If the first `impossible` round has a multiplier that is a prize rounded to two decimals."""
    if log.result != "multiplier" or impossible is None or (wager := impossible.choice.wager) is None:
        return None
    is_money = impossible.stake == 1
    if terms.unit and is_money:
        return None
    multiplier = impossible.payout / impossible.stake
    for rounding in ("half-up", "down"):
        in_cents = SettledPrizes(wager, Settlement.read(_CENT, rounding, None), carry=False)
        if in_cents.match(Fraction(1), multiplier, 0):
            seen = f"The multiplier in row {impossible.row} is a prize rounded to two decimals"
            if is_money:
                advice = f"give {spelt('unit', _CENT)} and {spelt('rounding', rounding)}"
                return f"{seen}. If that is how they are logged, {advice}."
            advice = f"name a column of payouts with {naming('payout')}, or round the game's prizes"
            return f"{seen}, but {spelt('unit')} rounds money and not multipliers: {advice}."
    return None
