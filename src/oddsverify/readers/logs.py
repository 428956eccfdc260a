"""Play logs: one row a round."""

import unicodedata
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from oddsverify.arithmetic.reading import amount, exact, positive
from oddsverify.errors import OddsError, unknown
from oddsverify.options import spelt
from oddsverify.readers.tables.cells import bare, decimal_mark, read_cell
from oddsverify.readers.tables.columns import Columns, words
from oddsverify.readers.tables.grids import open_grid

_USUAL = {
    "stake": ("stake stakes", "wager wagered betamount stakeamount betsize", "bet", "amount"),
    "payout": ("payout payouts", "win winamount paid winnings payoutamount gross"),
    "bet": ("bet", "ticket mode bettype betname"),
}
# A tier for each name, so that a log with both a player and an account has no rival columns.
_WALLET = ("wallet", "walletid", "playerid", "player", "accountid", "account", "userid", "user", "username")


class Round(NamedTuple):
    row: int
    bet: str
    stake: Fraction
    payout: Fraction
    digits: int  # How many significant ones the payout was written with; 0 if too few for it to be a float's.
    wallet: str | None  # None if the log has no such column, or it was not asked for.
    wallet_column: str | None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


def _stake(text: str, decimal: str) -> Fraction:
    return positive(exact(text, decimal=decimal), "a stake")


def _payout(text: str, decimal: str) -> Fraction:
    if text[-1:] in ("x", "X", "×", "%"):
        raise OddsError(f"{text!r} is a multiplier, but a log's payouts are money")
    return amount(exact(text, decimal=decimal), "a payout (which is gross, so a loss is 0)")


def _digits(text: str) -> int:
    return 0 if len(text) < 15 else sum(map(str.isdigit, bare(text).lstrip("0.,")))


def read_rounds(
    path: Path, bets: list[str], decimal: str | None, worksheet: str | None, chosen: Mapping[str, str], wallets: bool
) -> Iterator[Round]:
    """A log's rounds. With `wallets`, a column that says whose they are is looked for too."""
    naming = spelt("columns", {"stake": "HEADING", "payout": "HEADING"})
    wanted = f"it needs the columns stake and payout; name yours with {naming}"
    columns = Columns({**_USUAL, "wallet": _WALLET if wallets else ()}, chosen)
    grid = open_grid(path, "a log", lambda cells: columns.fits(cells, {"stake"}, {"payout"}), wanted, worksheet)
    at = columns.locate(grid)
    if "bet" not in at and len(bets) > 1:
        raise grid.error(grid.header[0], None, f"the game has {len(bets)} bets, so the log needs a column named bet")
    readers = {at["stake"]: _stake, at["payout"]: _payout}
    mark = decimal_mark(grid, readers, {}, decimal)
    read = lru_cache(maxsize=4096, typed=True)(lambda column, cell: read_cell(readers[column], cell, mark))
    folded = {_folded(name): name for name in bets}
    names = (folded if len(folded) == len(bets) else {}) | {name: name for name in bets}
    only_name = None
    wallet_column = grid.header[1][at["wallet"]] if "wallet" in at else None
    for number, cells in grid.rows():
        column = at["stake"]
        if cells == grid.header[1] or (
            cells[0][:1] in ("t", "T", "g", "G")
            and words(cells[0]) in ("total", "totals", "grand total")
            and cells[0] not in names
        ):
            continue
        try:
            stake = read(column, cells[column])
            payout = read(column := at["payout"], cells[column])
            written = cells[column := at["bet"]] if "bet" in at else bets[0]
            bet = names.get(written) or names.get(_folded(written))
            if bet is None:
                # A table is one bet with no name, which the log may call what it likes, as long as it is one name.
                only_name = _folded(written) if only_name is None else only_name
                if bets != ["base"] or _folded(written) != only_name:
                    raise unknown("bet", written, bets)
        except OddsError as error:
            raise grid.error(number, column, error) from None
        wallet = cells[at["wallet"]] if "wallet" in at else None
        yield Round(number, bet or bets[0], stake, payout, _digits(cells[at["payout"]]), wallet, wallet_column)
