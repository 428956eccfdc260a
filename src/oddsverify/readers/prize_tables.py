"""Prize tables: one row a prize, with its weight or probability and its gross payout."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from oddsverify.arithmetic.printing import brief, described, percent, plain
from oddsverify.arithmetic.reading import Number, positive, printed
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, shown
from oddsverify.games.game import Assembled, Game
from oddsverify.readers import prize_columns
from oddsverify.readers.cells import bare, decimal_mark, read_cell
from oddsverify.readers.columns import Columns, words
from oddsverify.readers.files import digest
from oddsverify.readers.grids import Row, letters, open_grid
from oddsverify.wagers.bet import Bet

_TOTAL = re.compile(
    r"(grand |sub ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|cycle|σ)"
    r"( (weights?|hits|combinations|outcomes|wins|winners|prizes|cycle|probability|of all))?"
)
_SUMMARY = re.compile(
    r"(total )?(rtp|return( to player)?|house edge|hit (rate|frequency)|average|mean|variance)( \(.*)?"
)


@dataclass
class _Prize:
    row: int
    label: str
    share: Fraction  # Its weight or its probability.
    payout: Fraction
    cells: list[str]


class _Table:
    def __init__(
        self, path: Path, cost: Fraction, decimal: str | None, worksheet: str | None, chosen: Mapping[str, str]
    ) -> None:
        self.columns = Columns(prize_columns.USUAL, chosen)
        self.grid = open_grid(path, "a prize table", self._is_header, prize_columns.WANTED, worksheet)
        self.at = self.columns.locate(self.grid)
        if "probability" in chosen and "weight" not in chosen:
            self.at.pop("weight", None)
        header = self.grid.header[1]
        self.share_at = self.at.get("weight", self.at.get("probability", 0))
        self.by_chance = (
            "weight" not in self.at
            or "%" in header[self.share_at]
            or any(
                prize_columns.is_chance(cells[self.share_at]) for _, cells in self.grid.rows() if not self._kind(cells)
            )
        )
        self.readers = {
            self.share_at: prize_columns.probability_reader(header[self.share_at])
            if self.by_chance
            else prize_columns.weight_reader,
            self.at["payout"]: prize_columns.payout_reader(header[self.at["payout"]], cost),
        }
        plausible: dict[int, Callable[[Fraction], bool]] = {}
        if self.by_chance:
            plausible[self.share_at] = lambda value: value <= 1
        elif words(header[self.share_at]) in prize_columns.COUNTS.split():
            plausible[self.share_at] = lambda value: (
                value >= 1000
            )  # A count has no decimals, so the mark parts thousands.
        self.decimal = decimal_mark(self.grid, self.readers, plausible, decimal)
        self.prizes: list[_Prize] = []
        self.totals: list[tuple[int, Fraction, int]] = []  # The row, its total, and how many prizes stand above it.
        self.findings: list[str] = []

    def _is_header(self, cells: list[str]) -> bool:
        return self.columns.fits(cells, {"payout"}, {"weight", "probability"})

    def _kind(self, cells: list[str]) -> str | None:
        """Whether a row calls itself a total, or a summary such as the RTP."""
        for at in sorted({0, self.share_at - 1, self.at.get("label", 0), self.at["payout"]} - {-1}):
            text = "σ" if cells[at] == "∑" else words(cells[at][:100])
            if _TOTAL.fullmatch(text):
                return "total"
            if _SUMMARY.fullmatch(text) and not (
                cells[self.share_at] and cells[self.at["payout"]] and at != self.at["payout"] and at != self.share_at
            ):
                return "summary"
        return None

    def _read(self, row: Row, at: int) -> Fraction:
        try:
            return read_cell(self.readers[at], row[1][at], self.decimal)
        except OddsError as error:
            raise self.grid.error(row[0], at, error) from None

    def _is_note(self, cells: list[str]) -> bool:
        """Whether a row is a line of words, with nothing where the numbers go."""
        filled = [at for at, cell in enumerate(cells) if cell]
        if not self.readers.keys() & filled:
            return True
        return (
            len(filled) == 1
            and filled[0] == min(at for at, title in enumerate(self.grid.header[1]) if title)
            and not re.match(r"\d", bare(cells[filled[0]]))
        )

    def collect(self) -> None:
        for row in self.grid.rows():
            number, cells = row
            kind = self._kind(cells)
            if cells == self.grid.header[1]:
                self.findings.append(f"row {number} repeats the header: the rows around it were read as one table")
            elif kind == "total" and re.search(r"\d", cells[self.share_at]):
                self.totals.append((number, self._read(row, self.share_at), len(self.prizes)))
            elif kind or self._is_note(cells):
                self.findings.append(
                    f"row {number} is not a prize, and was left out: {shown(next(filter(None, cells)))}"
                )
            else:
                self._add(row)
        if not self.prizes:
            raise OddsError(f"{self.grid.place}: there is no prize below the header in row {self.grid.header[0]}")

    def _add(self, row: Row) -> None:
        number, cells = row
        share, label = self._read(row, self.share_at), cells[self.at["label"]] if "label" in self.at else ""
        if not label and not cells[self.at["payout"]] and len(self.prizes) > 1 and share == self._sum():
            self.totals.append((number, share, len(self.prizes)))
            return
        if not self.by_chance and re.fullmatch(r"\d[.,]\d{3,}E\+\d+", cells[self.share_at]):
            self.findings.append(
                f"row {number}: a spreadsheet may have cut digits from the weight {cells[self.share_at]}"
            )
        self.prizes.append(_Prize(number, label, share, self._read(row, self.at["payout"]), cells))

    def _sum(self, start: int = 0, stop: int | None = None) -> Fraction:
        return sum((prize.share for prize in self.prizes[start:stop]), Fraction(0))

    def check_totals(self, cycle: Fraction | None) -> None:
        since = 0
        for number, total, above in self.totals:
            if total not in (self._sum(), self._sum(0, above), self._sum(since, above), cycle):
                found = self._sum()
                advice = (
                    f"if only winners are listed, give --total {plain(total)}"
                    if total > found
                    else "correct one of them"
                )
                raise self.grid.error(
                    number,
                    self.share_at,
                    f"the total says {plain(total)}, but the rows add up to {plain(found)}: {advice}",
                )
            since = above
        *others, last = self.prizes
        if not self.by_chance and len(others) > 1 and last.share == self._sum(0, -1):
            paid = sum(prize.share * prize.payout for prize in others)
            if (
                paid
                and last.payout in (sum(prize.payout for prize in others), paid, paid / last.share)
                and not self.totals
            ):
                raise self.grid.error(
                    last.row, None, 'this row adds up the others: label it "Total", or if it is a prize, move it up'
                )

    def check_probabilities(self, cycle: Fraction) -> None:
        """Where a table has both weights and probabilities, the weights count and the others must agree."""
        if "weight" not in self.at or "probability" not in self.at:
            return
        at = self.at["probability"]
        read = prize_columns.probability_reader(self.grid.header[1][at])
        for prize in self.prizes:
            try:
                stated = read_cell(read, prize.cells[at], self.decimal)
                written = printed(bare(prize.cells[at]).replace(",", "." if self.decimal == "," else ","))
            except OddsError:
                continue
            slack = max(written.step / written.digits if written.step and written.digits else 0, Fraction(1, 10**12))
            if stated and abs(prize.share / cycle / stated - 1) > slack:
                self.findings.append(
                    f"cell {letters(at)}{prize.row} says {shown(prize.cells[at])}, but the weights give "
                    f"{described(prize.share / cycle)}: the weights were used; if they list only winners, give --total"
                )
                return

    def rest(self, total: Fraction | None) -> Fraction:
        """The weight or probability of the losing outcomes that the table leaves out."""
        listed = self._sum()
        if self.by_chance:
            if listed > 1:
                advice = (
                    'if these are percentages, head the column "Probability (%)"'
                    if listed > 50
                    else "give exact weights"
                )
                raise OddsError(
                    f"{self.grid.place}: probabilities total {described(listed)}, which is "
                    f"{described(listed - 1)} too much: {advice}"
                )
            if listed < 1 and total is None:
                raise OddsError(
                    f"{self.grid.place}: probabilities total {described(listed)}; {described(1 - listed)} is missing: "
                    "add the outcome that was left out, or give --total 1 if all the rest loses"
                )
            return 1 - listed
        if total is not None and total < listed:
            raise OddsError(
                f"{self.grid.place}: the weights add up to {brief(listed)}, more than the total of {brief(total)}"
            )
        if not listed and total is None:
            raise OddsError(f"{self.grid.place}: every weight is 0, so nothing can happen")
        return Fraction(0) if total is None else total - listed


def faults_of(bet: Bet) -> list[str]:
    """What is allowed in a table, but seldom meant."""
    faults = []
    if bet.hit_rate == 1:
        faults.append("no row loses: if only the winners are listed, give the size of the cycle with --total")
    if bet.rtp > 1:
        faults.append(
            f"the return is {percent(bet.rtp)}, above 100%: if a round costs more than {plain(bet.cost)}, give --cost"
        )
    return faults


def read_prize_table(
    path: Path,
    total: Number | None = None,
    cost: Number | None = None,
    decimal: str | None = None,
    worksheet: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Game:
    price, cycle = (
        positive(1 if cost is None else cost, "the cost"),
        None if total is None else positive(total, "the total"),
    )
    table = _Table(path, price, decimal, worksheet, columns or {})
    table.collect()
    table.check_totals(Fraction(1) if table.by_chance and cycle else cycle)
    prizes, rest = table.prizes, table.rest(cycle)
    table.check_probabilities(rest + table._sum())
    repeats = Counter(prize.label for prize in prizes)
    rows = {
        prize.label
        if prize.label and repeats[prize.label] == 1
        else f"{prize.label} (row {prize.row})"
        if prize.label
        else f"row {prize.row}": (prize.share, prize.payout)
        for prize in prizes
    }
    if rest:
        rows["(not listed)"] = rest, Fraction(0)
    if len(rows) != len(prizes) + bool(rest):
        raise OddsError(
            f"{table.grid.place}: a label clashes with the name given to another row: make the labels distinct"
        )
    scale = math.lcm(*(share.denominator for share, _ in rows.values()))
    outcomes = Distribution({label: share * scale for label, (share, _) in rows.items()})
    bet = Bet(outcomes, {label: payout for label, (_, payout) in rows.items()}, price)
    game = Assembled(path.stem, {"base": bet}, {}, sole=True)
    priced = [title for title in table.grid.header[1] if words(title) in ("bet", "stake", "cost", "price", "wager")]
    if priced and cost is None:
        table.findings.append(f"the column {shown(priced[0])} was not used: if a round costs more than 1, give --cost")
    game.findings = (*table.findings, *faults_of(bet))
    game._inputs = {path.name: digest(path, "a prize table")}
    return game
