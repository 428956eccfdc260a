"""Which column of a prize table took which role, and in what unit its numbers are."""

from collections.abc import Sequence
from fractions import Fraction

from oddsverify.errors import error_at
from oddsverify.readers.prize_tables.numbers import ChanceColumn, PayoutColumn, is_chance, writes_a_loss
from oddsverify.readers.prize_tables.roles import CHANCE_ROLES
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.columns import Columns, only_column
from oddsverify.readers.tables.grids import Column, Grid
from oddsverify.readers.tables.sources import Row

_MAY_HEAD_WORDS = ("prize", "prizes", "win", "wins", "award", "reward")


def chance_unit(column: Column, role: str = "probability") -> str:
    unit = column.heading.unit
    return role if role in ("one-in", "percent") else unit if unit in ("one-in", "percent") else "plain"


class Layout:
    """The columns of the `share` (weights or chances), the `payout` and the `label`, and the roles of the first two.

    `named` has the columns that the user chose, with their roles.
    """

    def __init__(self, grid: Grid, rows: Sequence[Row], columns: Columns) -> None:
        # "Prize" or "Win" may head amounts, or words such as "Jackpot" and "yes".
        unsure = (column for column in grid.columns if column.heading.name in _MAY_HEAD_WORDS)
        wordy = [at for at in unsure if not any(looks_numeric(cells[at]) for _, cells in rows[:50])]
        found = columns.candidates(grid.titles, wordy)
        if columns.unmet(found):
            found = columns.candidates(grid.titles)
        self.named = {found[role][0]: role for role in columns.chosen}
        # A column that the user names wins. Otherwise weights do, since chances are mostly rounded.
        share_roles = [role for role in ("weight", *CHANCE_ROLES) if role in found]
        self.share_role = min(share_roles, key=lambda role: role not in columns.chosen)
        self.payout_role = "net" if "net" in found else "payout"
        self.share = only_column(grid, self.share_role, found[self.share_role], lambda: rows)
        self.payout = only_column(grid, self.payout_role, found[self.payout_role], lambda: rows)
        self.label = grid.columns[found["label"][0]] if "label" in found else None
        if self.share == self.payout:
            problem = f"the column {self.share.name} cannot hold both the odds and the payouts: name another"
            raise error_at(grid.place, problem, "columns")

    def label_of(self, cells: Sequence[str]) -> str:
        return "" if self.label is None else cells[self.label]

    def chances(self, cells: Sequence[str]) -> ChanceColumn | None:
        """How the shares are read, given their `cells`; None if they are weights."""
        unit = chance_unit(self.share, self.share_role)
        if self.share_role != "weight" or unit == "percent":
            return ChanceColumn(unit, (unit == "plain" and self.share.heading.per) or 1)
        return ChanceColumn("plain") if any(map(is_chance, cells)) else None

    def payouts(self, cells: Sequence[str], cost: Fraction) -> PayoutColumn:
        """How the payouts are read, given their `cells`."""
        heading = self.payout.heading
        unit = heading.unit if heading.unit in ("net", "to-one", "percent") else "gross"
        if self.payout_role == "net" or ("profit" in heading.nouns and self.payout not in self.named):
            unit = "net"
        zero_is_push = self.payout_role == "net" or any(map(writes_a_loss, cells))
        return PayoutColumn(self.payout, unit, cost, zero_is_push)
