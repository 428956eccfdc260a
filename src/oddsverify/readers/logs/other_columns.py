"""The columns of a log that have no role, but say something of its rounds."""

from collections.abc import Container, Iterator, Mapping, Sequence

from oddsverify.errors import OddsError, error_at
from oddsverify.readers.findings import Doubt
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.grids import Column, Grid
from oddsverify.readers.tables.sources import Row

VOID = frozenset({"void", "voided", "cancelled", "canceled", "refunded", "rejected", "pending", "open", "rolled back"})
LOST = frozenset({"lost", "lose", "loss", "bust", "busted"})

_STATUSES = ("status", "state", "result", "outcome")
_COUNTS = ("count", "rounds", "spins", "frequency", "occurrences", "numberofrounds")
_SMALL_MONEY = frozenset({"cents", "cent", "pence", "minor", "hundredths"})


def status_columns(grid: Grid, used: Container[int]) -> list[int]:
    return [column for column in grid.columns if column.heading.head in _STATUSES and column not in used]


def _either(grid: Grid, problem: str, choices: Mapping[str, Column]) -> OddsError:
    advice = " or ".join(column.naming(role) for role, column in choices.items())
    return error_at(grid.place, f"{problem}: give {advice}", "columns")


def check_others(
    grid: Grid, top: Sequence[Row], found: Mapping[str, list[int]], at: Mapping[str, Column], is_named: bool
) -> Iterator[str]:
    """By the `top` rows. `at` has the roles in use, of those `found`; `is_named` if the user chose the result."""
    values = [{cells[column] for _, cells in top} for column in grid.columns]
    for column in (column for column in grid.columns if column not in at.values()):
        if column.heading.name in _COUNTS and values[column] != {"1"}:
            problem = f"the column {column.name} was not used, and each row was counted as one round"
            yield Doubt(f"{problem}: give every round a row of its own")
        elif "stake" not in at and all(map(looks_numeric, values[column])) and 1 < len(values[column]) <= len(top) / 3:
            problem = f"the column {column.name} may hold the stakes"
            if not is_named:
                choices = {"stake": column, "multiplier": at["multiplier"]}
                raise _either(grid, f"{problem}, or else they are all 1", choices)
            yield Doubt(f"{problem}, but each was taken as 1: if it does, give {column.naming('stake')}")
    if is_named or "payout" not in at:
        return
    stake, payout = at["stake"], at["payout"]
    if "multiplier" in found and values[payout] == {"0", "1"} and values[found["multiplier"][0]] - {"0", "1"}:
        problem = f"the column {payout.name} may hold the payouts, or only whether a round was won"
        raise _either(grid, problem, {"multiplier": grid.columns[found["multiplier"][0]], "payout": payout})
    if stake.heading.aside & _SMALL_MONEY != payout.heading.aside & _SMALL_MONEY:
        problem = f"{stake.name} and {payout.name} seem to be in different units of money"
        raise _either(grid, f"{problem}, and must be in one; if they are", {"payout": payout})
