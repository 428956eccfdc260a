"""Reading a log's rows as rounds."""

import unicodedata
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from oddsverify.arithmetic.judging import without_float_noise
from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import amount, exact, positive
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.games.bet_functions import Chosen, LoggedBet, PlayerChoice
from oddsverify.options import naming, spelt
from oddsverify.readers.findings import Cases, Doubt
from oddsverify.readers.logs.other_columns import LOST, VOID, check_others, status_columns
from oddsverify.readers.logs.picking import Picker
from oddsverify.readers.logs.roles import RESULTS, log_scheme, role_of
from oddsverify.readers.tables.cells import Reader, bare, decimal_mark, read_cell, read_signed, signed
from oddsverify.readers.tables.columns import Columns, only_column
from oddsverify.readers.tables.headers import open_grid
from oddsverify.readers.tables.selecting import conditions, read_where
from oddsverify.readers.tables.sources import Unreadable

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "\\n"})
_DASHES = frozenset({"-", "–", "—", "--"})  # Among payouts, the accountant's zero. Among net wins that is no loss.
_NO_CHOICE = (_MISSING | _DASHES) - {"none"}  # A player may well choose "none".
_MOST_CHOICES = 100_000  # That are remembered. Past that, a bet's function may be called again.
_FINDING = "{count} round(s) {fault}, the first in row {first}"


class Round(NamedTuple):
    row: int
    bet: str
    stake: Fraction
    payout: Fraction
    digits: int  # The significant ones of the payout, or else of the stake; 0 if too few to be a float's.
    wallet: str | None  # None if the log has no such column, or it was not asked for.
    choice: PlayerChoice


class LogOptions(NamedTuple):
    """How the user asks for a log to be read. With `wallets`, a column that says whose rounds they are is used."""

    decimal: str | None
    worksheet: str | None
    columns: Mapping[str, str] | None
    where: Mapping[str, object] | None
    missing_is_loss: bool
    wallets: bool


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


def _stake(text: str, decimal: str) -> Fraction:
    return positive(_number(text, decimal), "a stake")


def _number(text: str, decimal: str, computed: bool = False) -> Fraction:
    """Money keeps the noise of a computation, since a payout may have been worked out from just that stake."""
    return without_float_noise(exact(text, decimal=decimal), _digits(text), computed)


def _chosen(cell: str, decimal: str) -> Chosen:
    """An exact number where the cell is one, and else its text."""
    if cell.lower() in _NO_CHOICE:
        return None
    try:
        return read_cell(partial(_number, computed=True), cell, decimal)
    except OddsError as error:
        if error.option == "decimal" or isinstance(cell, Unreadable):
            raise
        return cell


def _digits(text: str) -> int:
    return 0 if len(text) < 15 else sum(map(str.isdigit, bare(text).lstrip("-0.,")))


class Log:
    """A log's `rounds()`, and then its `reading` and `findings`. `choices`, `wallets` and `unused` are columns."""

    def __init__(self, path: Path, wagers: Mapping[str, LoggedBet], options: LogOptions) -> None:
        self._wagers, self._options, self._where = wagers, options, read_where(options.where)
        parameters = [name for bet in wagers.values() for name in bet.parameters]
        columns = Columns(log_scheme(options.wallets, parameters), options.columns)
        self.grid = grid = open_grid(path, columns, options.worksheet)
        found = columns.candidates(grid.titles)
        (kinds,) = columns.scheme.alternatives
        results = [role for role in kinds if role in found and ("stake" in found or role == "multiplier")]
        self.result = results[0]
        roles = [role for role in found if role == self.result or role not in kinds]
        self._at = at = {role: only_column(grid, role, found[role], grid.rows) for role in roles}
        if "bet" not in at and len(wagers) > 1:
            problem = f"the game has {len(wagers)} bets, so the log needs a column named bet"
            raise grid.error(grid.header[0], None, f"{problem}, or {naming('bet')}", "columns")
        self._picker = Picker(grid, self._where, at.values(), wagers.keys())
        self.choices = {name: at[role_of(name)] for name in parameters if role_of(name) in at}
        self._readers: dict[int, Reader] = dict.fromkeys(self.choices.values(), _number)
        self._readers[at[self.result]] = self._read_result
        if "stake" in at:
            self._readers[at["stake"]] = _stake
        folded = {_folded(name): name for name in wagers}
        self._names = (folded if len(folded) == len(wagers) else {}) | {name: name for name in wagers}
        self._only_name: str | None = None
        self.reading: list[str] = []
        self.top = list(islice(self._picker.rows(), 200))
        self.findings = list(check_others(grid, self.top, found, at, is_named=self.result in columns.chosen))
        self.wallets = at.get("wallet")
        if self.wallets is not None and not options.wallets:
            advice = f"to follow each wallet, give {spelt('carry', True)}"
            self.findings.append(Doubt(f"the column {self.wallets.name} was not used: {advice}"))
        self._statuses = status_columns(grid, at.values())
        has_both = self.result == "payout" and "net" in found and "net" in kinds
        self._net = grid.columns[found["net"][0]] if has_both else None
        used = {*at.values(), *self._statuses, *self._picker.settled, self._net}
        self.unused = [column for column in grid.columns if column.title and column not in used]

    def _read_result(self, text: str, decimal: str) -> Fraction:
        column = self._at[self.result]
        if self.result != "multiplier" and (text[-1:] in ("x", "X", "×", "%") or text[:1] in ("x", "X", "×")):
            problem = f"{short_repr(text)} is a multiplier, but a log's payouts are money"
            advice = "name another column" if self.result == "net" else f"give {column.naming('multiplier')}"
            raise OddsError(f"{problem}: {advice}", option="columns")
        value = _number(signed(text), decimal)
        if value < 0 and self.result == "payout":
            problem = f"{short_repr(text)} is negative, but a payout is gross, so a loss is 0"
            raise OddsError(f"{problem}: if these are net wins, give {column.naming('net')}", option="columns")
        return value if self.result == "net" else amount(value, "a multiplier (which is gross, so a loss is 0)")

    def _bet(self, written: str) -> str:
        if list(self._wagers) != ["base"]:
            if bet := self._names.get(written) or self._names.get(_folded(written)):
                return bet
            raise unknown("bet", written, self._wagers)
        # A table is one bet with no name, which the log may call what it likes, as long as it is one name.
        self._only_name = written if self._only_name is None else self._only_name
        if _folded(written) != _folded(self._only_name) and self._at["bet"] not in self._picker.settled:
            advice = f"pick one, as with {spelt('where', {self._at['bet'].key: self._only_name})}"
            names = f"{short_repr(self._only_name)} and {short_repr(written)}"
            raise OddsError(f"the game is one bet, but the log has both {names}: {advice}", option="where")
        return "base"

    def _choice(self, mark: str, bet: str, *cells: str) -> PlayerChoice:
        """From the `cells` of all the columns of choices."""
        wager, written = self._wagers[bet], dict(zip(self.choices, cells, strict=True))
        return wager.choose({name: _chosen(written[name], mark) for name in wager.parameters if name in written})

    def _gross(self, result: Fraction, stake: Fraction, choice: PlayerChoice) -> Fraction:
        if self.result != "net":
            return result if self.result == "payout" else result * stake
        if choice.has_raises:
            problem = f"stakes can be raised in {choice.bet}, so a net win does not say what was paid"
            raise OddsError(f"{problem}: log payouts")
        if (gross := result + (price := stake * choice.cost)) < 0:
            raise OddsError(f"a net win of {in_full(result)} loses more than the {in_full(price)} that the round cost")
        return gross

    def _is_missing(self, cell: str) -> bool:
        if cell.lower() not in _MISSING and not (self.result == "net" and cell in _DASHES):
            return False
        if not self._options.missing_is_loss:
            problem = f"the result is {short_repr(cell) if cell else 'empty'}, which may be a loss or a void round"
            advice = f"if every such round was lost, give {spelt('missing_is_loss', True)}"
            raise OddsError(f"{problem}: {advice}", option="missing_is_loss")
        return True

    def _net_agrees(self, mark: str, net: str, stake: str, payout: str, choice: PlayerChoice) -> bool:
        """With the player's net win or the house's, to within the last digit. A cell that is no number says nothing."""
        try:
            stated, staked, paid = (read_cell(read_signed, cell, mark) for cell in (net, stake, payout))
        except OddsError:
            return True
        won, tolerance = paid.value - staked.value * choice.cost, (stated.step or 0) + paid.value / 10**12
        return choice.has_raises or abs(abs(won) - abs(stated.value)) <= tolerance

    def rounds(self) -> Iterator[Round]:
        grid, at, bet = self.grid, self._at, next(iter(self._wagers))
        mark = decimal_mark(grid, self._picker.rows(), self._readers, {}, self._options.decimal)
        read = lru_cache(maxsize=4096, typed=True)(lambda column, cell: read_cell(self._readers[column], cell, mark))
        is_missing, bet_named = lru_cache(maxsize=4096)(self._is_missing), lru_cache(maxsize=4096)(self._bet)
        agrees, odd = lru_cache(maxsize=4096)(partial(self._net_agrees, mark)), Cases(_FINDING)
        choice_by = lru_cache(maxsize=_MOST_CHOICES, typed=True)(partial(self._choice, mark))
        hidden_rows, stake, nothing = grid.source.looks().hidden_rows, Fraction(1), Fraction(0)
        count = first = number = 0
        column: int | None
        for number, cells in self._picker.rows():
            statuses = [cells[column].lower() for column in self._statuses]
            if statuses and not VOID.isdisjoint(statuses):
                odd.note("are void or unsettled, and were left out", number)
                continue
            try:
                if "stake" in at:
                    column = at["stake"]
                    stake = read(column, cells[column])
                if "bet" in at:
                    column = at["bet"]
                    bet = bet_named(cells[column])
                column = None  # A choice may rest on several.
                choice = choice_by(bet, *map(cells.__getitem__, self.choices.values()))
                column = at[self.result]
                result = cells[column]
                is_lost = is_missing(result)
                payout = nothing if is_lost else self._gross(read(column, result), stake, choice)
                if choice.wager is None and payout:
                    raise OddsError(f"the round paid, but has no {choice.lacking[0]} to check that by: fill it in")
                if statuses and not LOST.isdisjoint(statuses) and payout > stake * choice.cost:
                    raise OddsError("the round was lost, so this is not what it paid: it may be what it would have")
            except OddsError as error:
                raise grid.error(number, column, error) from error.__cause__
            count, first = count + 1, first or number
            if is_lost:
                odd.note("with no result were counted as lost", number)
            if number in hidden_rows:
                odd.note("are in hidden rows, and were counted", number, remedy="delete or show them")
            if self._net is not None and not agrees(cells[self._net], cells[at["stake"]], result, choice):
                remedy = "correct the log, or name the column that holds the results"
                odd.note(f"have a {self._net.name} that is not the payout less the stake", number, remedy=remedy)
            wallet = None if self.wallets is None else cells[self.wallets]
            digits = _digits(result) or (_digits(cells[at["stake"]]) if "stake" in at else 0)
            yield Round(number, bet, stake, payout, digits, wallet, choice)
        self.reading = list(self._how_read(count, first, number))
        self.findings += [*odd.findings(), *grid.doubts((), self._readers)]

    def _how_read(self, count: int, first: int, last: int) -> Iterator[str]:
        at = self._at
        yield f"Rounds: {count:,}, from {self.grid.extent(first, last)}{conditions(self._where)}."
        yield f"Stakes: {at['stake'].in_full if 'stake' in at else 'no column, so 1 in every round'}."
        yield f"Results: {at[self.result].in_full}, as {RESULTS[self.result]}."
        yield from (f"{role.capitalize()}s: {at[role].in_full}." for role in ("bet", "wallet") if role in at)
        yield from (f"The choice of {name}: {column.in_full}." for name, column in self.choices.items())
