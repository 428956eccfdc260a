"""The columns of a log that have no role, but say something of its rounds."""

from collections.abc import Container, Iterator, Mapping, Sequence

from oddsverify.errors import OddsError, error_at
from oddsverify.readers.findings import Doubt
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import read_heading
from oddsverify.readers.tables.sources import Row

VOID = frozenset({"void", "voided", "cancelled", "canceled", "refunded", "rejected", "pending", "open", "rolled back"})
LOST = frozenset({"lost", "lose", "loss", "bust", "busted"})

_STATUSES = ("status", "state", "result", "outcome")
_COUNTS = ("count", "rounds", "spins", "frequency", "occurrences", "numberofrounds")
_SMALL_MONEY = frozenset({"cents", "cent", "pence", "minor", "hundredths"})


def status_columns(grid: Grid, used: Container[int]) -> list[int]:
    return [at for at, title in enumerate(grid.titles) if read_heading(title).head in _STATUSES and at not in used]


def _either(grid: Grid, problem: str, choices: Mapping[str, int]) -> OddsError:
    advice = " or ".join(grid.naming(role, at) for role, at in choices.items())
    return error_at(grid.place, f"{problem}: give {advice}", "columns")


def check_others(
    grid: Grid, top: Sequence[Row], found: Mapping[str, list[int]], at: Mapping[str, int], is_named: bool
) -> Iterator[str]:
    """By the `top` rows. `at` has the roles in use, of those `found`; `is_named` if the user chose the result."""
    values = [{cells[column] for _, cells in top} for column in range(len(grid.titles))]
    unused = [column for column in range(len(grid.titles)) if column not in at.values()]
    for column in unused:
        if read_heading(grid.titles[column]).name in _COUNTS and values[column] != {"1"}:
            problem = f"the column {grid.title(column)} was not used, and each row was counted as one round"
            yield Doubt(f"{problem}: give every round a row of its own")
        elif "stake" not in at and all(map(looks_numeric, values[column])) and 1 < len(values[column]) <= len(top) / 3:
            problem = f"the column {grid.title(column)} may hold the stakes"
            if not is_named:
                choices = {"stake": column, "multiplier": at["multiplier"]}
                raise _either(grid, f"{problem}, or else they are all 1", choices)
            advice = f"if it does, give {grid.naming('stake', column)}"
            yield Doubt(f"{problem}, but each was taken as 1: {advice}")
    if is_named or "payout" not in at:
        return
    if "multiplier" in found and values[at["payout"]] == {"0", "1"} and values[found["multiplier"][0]] - {"0", "1"}:
        problem = f"the column {grid.title(at['payout'])} may hold the payouts, or only whether a round was won"
        raise _either(grid, problem, {"multiplier": found["multiplier"][0], "payout": at["payout"]})
    stakes, payouts = (read_heading(grid.titles[at[role]]).aside & _SMALL_MONEY for role in ("stake", "payout"))
    if stakes != payouts:
        problem = f"{grid.title(at['stake'])} and {grid.title(at['payout'])} seem to be in different units of money"
        raise _either(grid, f"{problem}, and must be in one; if they are", {"payout": at["payout"]})
