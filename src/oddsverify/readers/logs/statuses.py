"""Whether a row's round was played, as its status says.

A round that was never played is logged like a loss, or like a refund. So a word that we do not know is judged by its
rows. If they never won, and the losses have some other status, then it may mean that they were not played.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from oddsverify.doubts import Note
from oddsverify.errors import short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.logs.layout import LogLayout
from oddsverify.readers.logs.plays import LoggedPlay
from oddsverify.readers.tables.grids import Column, Grid
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.remedies import give
from oddsverify.readers.tables.selecting import ANY
from oddsverify.readers.tables.sources import Row

_HAS_NO_DIGIT = re.compile(r"\D+")  # Ids and times have digits, and are too many to be read as words.
_VOID = frozenset(
    {"void", "voided", "cancelled", "canceled", "cancel", "refunded", "refund", "rejected", "declined", "reversed"}
    | {"rolled back", "rolledback", "rollback", "aborted", "pending", "open", "unsettled", "in progress", "incomplete"}
)
_FAILED = frozenset({"failed", "fail", "failure", "error"})  # Some logs say this of a lost round.
_LOST = frozenset({"lost", "lose", "loss", "bust", "busted"})
_PLAYED = _LOST | frozenset(
    {"won", "win", "settled", "complete", "completed", "closed", "finished", "done", "ok", "success", "paid"}
    | {"push", "tie", "draw", "cashed out", "cashout", "resolved", "no win", "loser", "winner", "crashed"}
)
_YES = frozenset({"true", "yes", "y", "1"})
_NO = frozenset({"false", "no", "n", "0"})
_RESULTS = ("result", "outcome")
_HEADINGS = ("status", "state", *_RESULTS)
_MOST_WORDS = 50  # A column with more holds something else.


def status_columns(layout: LogLayout) -> list[Column]:
    """The columns that are headed like a status, or like a flag such as "Cancelled"."""
    if layout.named_status is not None:
        return [layout.named_status]
    return [column for column in layout.others if column.heading.head in _HEADINGS or _is_flag(column)]


def _is_flag(column: Column) -> bool:
    """Whether a column is headed like a yes or a no to the round's being void, or to its being settled."""
    # "Open" and "Refund" are no flags. That misses a few, but never takes a 1 among times or sums for a yes.
    return _says_if_settled(column) or column.heading.name.removeprefix("is") in _VOID - {"open", "refund"}


def _says_if_settled(column: Column) -> bool:
    """Whether a column is headed "Settled", so that a no in it marks a round that does not count."""
    return column.heading.name.removeprefix("is") == "settled"


def doubts_about_unread_statuses(grid: Grid, columns: Sequence[Column], rows: Iterable[Row]) -> list[Note]:
    """The doubt about the first of these `rows` that a cell in the `columns` calls void, though it was counted."""
    for row, cells in rows:
        for column in columns:
            cell = cells[column]
            if _HAS_NO_DIGIT.fullmatch(cell) and cell[:1].isalpha() and words(cell) in _VOID:
                remedy = give({column.naming("status"): "such rounds were not played"})
                problem = f"this round was counted, but is marked {short_repr(cell)}: {remedy}"
                return [grid.doubt("unclear-status", row, column, problem, "columns")]
    return []


@dataclass
class _StatusRows:
    """The rows that have one status: the first of them, and whether any lost, or paid other than its cost."""

    cell: str
    first_row: int
    has_loss: bool = False
    has_prize: bool = False


class Statuses:
    """Reads the status `columns` of a log. If one `is_named` by the user, it is a status whatever its heading.

    The `settled` columns are those that the user's `where` picks by. In them only a plainly void round is left out, a
    "failed" one is counted, and no status raises a doubt.
    """

    def __init__(self, grid: Grid, columns: Sequence[Column], settled: Collection[Column], is_named: bool) -> None:
        self.columns = columns
        self._grid = grid
        self._settled = settled
        self._is_named = is_named
        self._seen: dict[Column, dict[str, _StatusRows]] = {column: {} for column in columns}
        self._failed: dict[Column, _StatusRows] = {}
        self._is_void = lru_cache(maxsize=4096)(self._says_void)

    def _says_void(self, column: Column, cell: str) -> bool:
        """Whether a cell of this column says that its round does not count."""
        word = words(cell)
        if word in _VOID:
            return True
        if _is_flag(column):
            return word in (_NO if _says_if_settled(column) else _YES)
        return word in _FAILED and column not in self._settled and not self._holds_results(column)

    def _holds_results(self, column: Column) -> bool:
        """Whether a column says how rounds ended, so that it may hold any word, and "failed" may well be a loss."""
        return column.heading.head in _RESULTS and not self._is_named

    def is_void(self, row: int, cells: Sequence[str]) -> bool:
        """Whether a row's round was not played, or is not yet settled."""
        for column in self.columns:
            if self._is_void(column, cells[column]):
                if column not in self._failed and words(cells[column]) in _FAILED:
                    self._failed[column] = _StatusRows(cells[column], row)
                return True
        return False

    def add(self, row: int, cells: Sequence[str], play: LoggedPlay) -> None:
        """Note the statuses of a round that is counted. Raises `OddsError` if it is said to be lost, and won."""
        for column, seen in self._seen.items():
            word = words(cells[column])
            price = play.stake * play.choice.cost
            if word in _LOST and play.payout > price:
                problem = "the round was lost, so its result is not what it paid: it may be what it would have paid"
                raise self._grid.error(row, column, f"{problem}. Name a column of payouts with {naming('payout')}")
            if word in seen or len(seen) <= _MOST_WORDS:
                status = seen.setdefault(word, _StatusRows(cells[column], row))
                status.has_loss |= play.payout < price
                status.has_prize |= play.payout not in (0, price)

    def doubts(self) -> Iterator[Note]:
        """The doubts about statuses that may have been taken the wrong way, once all the rounds are added."""
        for column, seen in self._seen.items():
            if column in self._settled or _is_flag(column):
                continue
            count_them = spelt("where", {column.key: ANY})
            failed = self._failed.get(column)
            if failed and not any(status.has_loss for status in seen.values()):
                problem = f"rounds with the status {short_repr(failed.cell)} were left out, and no other round lost"
                yield self._doubt(column, failed, f"{problem}: {give({count_them: 'they are the lost rounds'})}")
            for status in self._unknown(column):
                problem = f"rounds with the status {short_repr(status.cell)} were counted, but none of them won"
                remedies = {count_them: "they were played"}
                if status.cell:
                    remedies = {spelt("leave_out", [status.cell]): "they were not played"} | remedies
                yield self._doubt(column, status, f"{problem}: {give(remedies)}")

    def _unknown(self, column: Column) -> Iterator[_StatusRows]:
        """The statuses in a column that we do not know, and whose rounds may not have been played.

        None of such a status's rounds won a prize. Rounds of some other status lost, so the log has another word for a
        loss.
        """
        seen = self._seen[column]
        # A "state" may be where the player lives, unless one of its words is a status.
        is_state_of_play = column.heading.head == "state" and not _PLAYED.isdisjoint(seen)
        is_headed_as_status = self._is_named or column.heading.head == "status" or is_state_of_play
        is_a_status = is_headed_as_status and len(seen) <= _MOST_WORDS
        for word, status in seen.items():
            is_unclear = word in _FAILED or (is_a_status and word not in _PLAYED)
            others_lost = any(other.has_loss for other in seen.values() if other is not status)
            if is_unclear and not status.has_prize and others_lost:
                yield status

    def _doubt(self, column: Column, status: _StatusRows, problem: str) -> Note:
        """The doubt about a status, placed at the first row that has it."""
        return self._grid.doubt("unclear-status", status.first_row, column, problem, "where")
