"""Reading the cells of a log's row as what was chosen, staked and paid.

That is the row's *play*. Its *result* is a payout, a net win or a multiplier, by its column's role. A bet may be a
function, such as limbo(target), and the columns of *choices* then give its parameters. A rounded column's *step* is the
worth of its last decimal place. *Noise* is the last digits of a float that was printed in full, as in
2.0099999999999998 for 2.01.
"""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from oddsverify.arithmetic.judging import without_float_noise
from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Printed, amount, exact
from oddsverify.counting.purity import ImpureFunction
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.games.bet_functions import Chosen, LoggedBet, PlayerChoice
from oddsverify.options import spelt
from oddsverify.readers.logs.layout import LogLayout
from oddsverify.readers.logs.plays import FloatNoise, Leeway, LoggedPlay
from oddsverify.readers.tables.cells import (
    DASHES,
    EMPTY_MARKS,
    Reader,
    bare,
    decimal_mark,
    read_cell,
    signed,
    stated_number,
)
from oddsverify.readers.tables.grids import Column
from oddsverify.readers.tables.remedies import give
from oddsverify.readers.tables.sources import Row, Unreadable
from oddsverify.readers.tables.totals import SPREADSHEET_DIGITS
from oddsverify.readers.tables.units import Unit, split_unit
from oddsverify.wagers.wager import Wager

MISSING = EMPTY_MARKS | {"", "none", "nil", "\\n"}  # In lower case. The last is \N, a database dump's null.
_DASHES = DASHES | {"--"}  # Among payouts, a dash is the accountant's zero. Among net wins, it is not a loss.
_NO_CHOICE = (MISSING | _DASHES) - {"none"}  # A player may well choose "none".
_UNNAMED_BETS = (["base"], ["game"])  # The bets of a prize table, and of a `Bet` that stands for a game.
_MOST_CELLS = 8192  # The readings of so many different cells are remembered.
_MOST_CHOICES = 100_000  # So many choices are remembered. Past that, a bet's function may be called again.
_NOISY_DIGITS = 12  # A number with fewer digits than this is taken to be meant just as it is written.
_TIMES = ("x", "X", "×")
_SIX_DIGITS = Context(prec=6)  # A decimal of so many digits survives being stored as a 32-bit float.
_NOTHING = Fraction(0)
_ONE = Fraction(1)


@dataclass(slots=True)
class _Amount:
    """The number that a cell `means`, the one that is `written` there, and its `digits` if they are a float's."""

    means: Fraction
    written: Fraction
    digits: int


def _digits(text: str) -> int:
    """The significant digits of a number, or 0 if it is too short to have a float's noise."""
    if len(text) <= _NOISY_DIGITS:
        return 0
    return sum(map(str.isdigit, bare(text).lstrip("-0.,")))


def _number(text: str, decimal: str) -> Fraction:
    """The number that a text gives, without the last digits of a float that was printed in full."""
    return without_float_noise(exact(text, decimal=decimal), _digits(text), computed=False)


def _stake(text: str, decimal: str) -> Fraction:
    """The stake that a text gives. Raises `OddsError` unless it is above 0."""
    stake = _number(signed(text), decimal)
    if stake.numerator > 0:
        return stake
    if stake:
        advice = "if the row reverses a bet, delete both that bet and this row"
    else:
        advice = "add what a free spin won to the round that gave it, and leave out free bets"
    raise OddsError(f"a stake must be above 0, but is {in_full(stake)}: {advice}")


def _debited_stake(text: str, decimal: str) -> Fraction:
    """The stake that a text gives, in a log that writes its stakes as debits. Raises `OddsError` for a credit."""
    debit = _number(signed(text), decimal)
    if debit.numerator >= 0:
        advice = "give each round one row, with its stake and its payout"
        raise OddsError(f"the log's stakes are negative, but this one is {in_full(debit)}: {advice}")
    return -debit


def _is_debit(cell: str) -> bool:
    """Whether a cell is written as a negative sum."""
    return bare(cell).startswith(("-", "−", "("))


def _without_noise(value: Fraction, digits: int) -> Fraction:
    """The short sum of money that a long one stands for, if there is one.

    A sum that was worked out from a balance has far more noise than its last digit, and so has a 32-bit float.
    """
    if digits < _NOISY_DIGITS or value.denominator == 1:
        return value
    if not 1e-30 < abs(value) < 1e30:  # Much further out, a number does not fit a 32-bit float.
        return value
    short = Fraction(_SIX_DIGITS.divide(value.numerator, value.denominator))
    is_very_near = abs(value - short) * 10**9 <= abs(value)
    is_its_32_bit_float = float(np.float32(float(short))) == float(value)
    if is_very_near or is_its_32_bit_float:
        return short
    return without_float_noise(value, digits, computed=True)


def _span(value: Fraction, step: Fraction | None) -> tuple[Fraction, Fraction]:
    """The least and the most that was written as `value`, by rounding to the nearest `step` or by dropping digits."""
    if step is None:
        return value, value
    # Dropping digits moves a number toward 0 by less than a step. A whole step away, it would be written otherwise.
    nearly_a_step = step * Fraction(999_999, 1_000_000)
    most_below = nearly_a_step if value < 0 else step / 2
    return value - most_below, value + nearly_a_step


def _folded(name: str) -> str:
    """A name in the form in which case and the encoding of accents make no difference."""
    return unicodedata.normalize("NFC", name.casefold())


class PlayReader:
    """Reads the rows of a log with this `layout` as plays of the `bets`.

    `rows` gives the log's rows afresh, for telling the decimal mark and the places of a rounded column.
    If the stakes in the `top` rows are all negative, the log writes them as debits.
    If the user `has_picked_bets`, the log may call a game's only bet by several names.
    """

    def __init__(
        self,
        layout: LogLayout,
        bets: Mapping[str, LoggedBet],
        rows: Callable[[], Iterable[Row]],
        top: Sequence[Row],
        decimal: str | None,
        missing_is_loss: bool,
        has_picked_bets: bool,
    ) -> None:
        self._layout = layout
        self._bets = bets
        self._rows = rows
        self._missing_is_loss = missing_is_loss
        self._has_picked_bets = has_picked_bets
        self._readers: dict[int, Reader] = dict.fromkeys(layout.choices.values(), _number)
        self._readers[layout.result] = self._result_number
        if layout.stake is not None:
            are_debits = len(top) > 1 and all(_is_debit(cells[layout.stake]) for _, cells in top)
            self._readers[layout.stake] = _debited_stake if are_debits else _stake
        if decimal is not None:
            self._decimal = decimal_mark(layout.grid, (), {}, {}, decimal)  # A mark that is given needs no rows.
        self._names = {_folded(name): name for name in bets}
        if len(self._names) < len(bets):  # Some differ only in their case, so each must be spelt exactly.
            self._names.clear()
        self._names.update({name: name for name in bets})
        self._first_bet = next(iter(bets))
        self._only_name: str | None = None  # What the log first calls a game's only bet, if that has no name.
        self._row = 0  # The one that is being read.
        self._first_with_unit: dict[tuple[Column, Unit | None], tuple[int, str]] = {}
        # The caches are `typed`, since cells that look alike may be of different kinds, such as text and a number.
        self._amount = lru_cache(maxsize=_MOST_CELLS, typed=True)(self._read_amount)
        self._result_in = lru_cache(maxsize=_MOST_CELLS, typed=True)(self._read_result)
        self._bet_named = lru_cache(maxsize=_MOST_CELLS)(self._read_bet)
        self._choice = lru_cache(maxsize=_MOST_CHOICES, typed=True)(self._read_choice)
        self._neighbours = lru_cache(maxsize=_MOST_CHOICES, typed=True)(self._read_neighbours)

    @cached_property
    def _decimal(self) -> str:
        """The decimal mark that the log's numbers show, unless the user has given one."""
        return decimal_mark(self._layout.grid, self._rows(), self._readers, {}, None)

    def mark_for(self, cell: str) -> str:
        """The log's decimal mark. Telling it may take a pass through the log, which a cell with no mark is spared."""
        return self._decimal if "." in cell or "," in cell else "."

    def number_in(self, cell: str) -> Printed | None:
        """The number in a cell as it is written, or None if the cell holds none."""
        return stated_number(cell, self.mark_for(cell))

    def forget_choices(self) -> None:
        """Let go of the wagers of all the choices so far, which would otherwise wait for the cycle collector."""
        self._choice.cache_clear()
        self._neighbours.cache_clear()

    def cells_with_units(self, column: Column) -> list[tuple[int, str]]:
        """Of the stakes or the results that were read, the first cell in each unit, with its row."""
        return [example for (place, _), example in self._first_with_unit.items() if place == column]

    def step_of(self, column: Column) -> Fraction:
        """The worth of the last place that a rounded column shows anywhere, as trailing zeros may be dropped.

        A number with all the digits that a spreadsheet keeps was not rounded to any place, and is passed over.
        """
        stated = lru_cache(maxsize=_MOST_CELLS, typed=True)(self.number_in)
        finest = _ONE
        for _, cells in self._rows():
            number = stated(cells[column])
            if number and number.step and number.significant < SPREADSHEET_DIGITS:
                finest = min(finest, number.step / 100 if number.form == "percent" else number.step)
        return finest

    def play(self, row: int, cells: Sequence[str], steps: Mapping[Column, Fraction]) -> LoggedPlay:
        """The play in a row, whose columns with `steps` are rounded to those. Raises `OddsError` with the place."""
        layout = self._layout
        self._row = row
        column: Column | None = layout.stake  # The one that is being read, at which an error is placed.
        try:
            stake = _Amount(_ONE, _ONE, digits=0) if column is None else self._amount(column, cells[column])
            column = layout.bet
            bet = self._first_bet if column is None else self._bet_named(cells[column])
            column = None  # A choice may rest on several columns.
            choice_cells = tuple(map(cells.__getitem__, layout.choices.values()))
            choice = self._choice(bet, *choice_cells)
            column = layout.result
            result = self._result_in(cells[column])
            play = self._paid(choice, stake, result, cells)
        except OddsError as error:
            if error.place:  # The decimal mark is unclear, and that error has its own place.
                raise
            raise layout.grid.error(row, column, error) from error.__cause__
        if steps:
            choice_steps = tuple(map(steps.get, layout.choices.values()))
            neighbours = self._neighbours(bet, choice_steps, *choice_cells)
            play.leeway = self._leeway(play, result, steps, neighbours)
        return play

    def _paid(self, choice: PlayerChoice, stake: _Amount, result: _Amount | None, cells: Sequence[str]) -> LoggedPlay:
        """The play of this `choice`, `stake` and `result`. A result of None is missing, and so is a loss.

        If either amount was a float, the play also keeps both as they were written, since the game may have worked from
        those. Raises `OddsError` for a net loss of more than the round cost, and for a win that does not say what was
        chosen.
        """
        if result is None:
            return LoggedPlay(choice, stake.means, _NOTHING, cells)
        payout = self._gross(result.means, stake.means, choice)
        noise = None
        if result.digits or stake.digits:
            written_payout = self._gross(result.written, stake.written, choice)
            noise = FloatNoise(stake.written, max(written_payout, _NOTHING), max(result.digits, stake.digits))
            if payout < 0 and written_payout >= 0:  # The net loss was the stake's float, and not the stake itself.
                payout = written_payout
        if self._layout.result_role == "net" and payout < 0:
            cost = in_full(stake.means * choice.cost)
            raise OddsError(f"a net win of {in_full(result.means)} loses more than the {cost} that the round cost")
        if choice.wager is None and payout:
            raise OddsError(f"the round paid, but has no {choice.lacking[0]} to check that by: fill it in")
        return LoggedPlay(choice, stake.means, payout, cells, noise)

    def _gross(self, result: Fraction, stake: Fraction, choice: PlayerChoice) -> Fraction:
        """The gross payout that a result comes to. Raises `OddsError` if a net win does not settle that."""
        role = self._layout.result_role
        if role == "payout":
            return result
        if role == "multiplier":
            return result * stake
        if choice.has_raises:
            raise OddsError(
                f"stakes can be raised in {choice.bet}, so a net win does not say what was paid: log payouts"
            )
        return result + stake * choice.cost

    def is_missing(self, cell: str) -> bool:
        """Whether a result is missing, and so is a loss. Raises `OddsError` if the user has not said that it is."""
        is_dash_among_net_wins = cell in _DASHES and self._layout.result_role == "net"
        if cell.lower() not in MISSING and not is_dash_among_net_wins:
            return False
        if not self._missing_is_loss:
            problem = f"the result is {short_repr(cell) if cell else 'empty'}, which may be a loss or a void round"
            advice = f"if every such round was lost, give {spelt('missing_is_loss', True)}"
            raise OddsError(f"{problem}: {advice}", option="missing_is_loss")
        return True

    def _read_result(self, cell: str) -> _Amount | None:
        """The number in a cell of results, or None if it is missing and so is a loss."""
        return None if self.is_missing(cell) else self._read_amount(self._layout.result, cell)

    def _read_amount(self, column: Column, cell: str) -> _Amount:
        """The number in a cell of stakes or results. The first cell in each unit is noted."""
        written = read_cell(self._readers[column], cell, self.mark_for(cell))
        is_bare_number = cell.replace(".", "").isdigit()
        if not is_bare_number and written:  # Zero is the same in every unit.
            _, unit = split_unit(cell)
            self._first_with_unit.setdefault((column, unit), (self._row, cell))
        digits = _digits(cell)
        return _Amount(_without_noise(written, digits), written, digits)

    def _result_number(self, text: str, decimal: str) -> Fraction:
        """The result that a text gives. Raises `OddsError` if it does not suit the column's role."""
        role = self._layout.result_role
        column = self._layout.result
        is_a_multiple = text.endswith((*_TIMES, "%")) or text.startswith(_TIMES)
        if is_a_multiple and role != "multiplier":
            problem = f"{short_repr(text)} is a multiplier, but a log's payouts are money"
            advice = "name another column" if role == "net" else f"give {column.naming('multiplier')}"
            raise OddsError(f"{problem}: {advice}", option="columns")
        value = _number(signed(text), decimal)
        if role == "payout" and value.numerator < 0:
            problem = f"{short_repr(text)} is negative, but a payout is gross, so a loss is 0"
            raise OddsError(f"{problem}: if these are net wins, give {column.naming('net')}", option="columns")
        if role == "multiplier":
            return amount(value, "a multiplier (which is gross, so a loss is 0)")
        return value

    def _read_bet(self, written: str) -> str:
        """The name of the bet that a cell means. Raises `OddsError` if the game has no such bet."""
        is_unnamed = list(self._bets) in _UNNAMED_BETS
        bet = self._names.get(written) or self._names.get(_folded(written))
        if bet and not is_unnamed:
            return bet
        if len(self._bets) > 1:
            raise unknown("bet", written, self._bets)
        if self._has_picked_bets or self._layout.bet is None:
            return self._first_bet
        key = self._layout.bet.key
        if not is_unnamed:
            remedy = give({spelt("where", {key: written}): "these are its rounds"})
            raise OddsError(f"{unknown('bet', written, self._bets)}; or {remedy}", option="where")
        # The log may call a bet with no name what it likes, as long as it keeps to one name.
        if self._only_name is None:
            self._only_name = written
        if _folded(written) != _folded(self._only_name):
            advice = give(
                {
                    spelt("where", {key: "*"}): "every row is a round of this game",
                    spelt("where", {key: self._only_name}): "only those rows are",
                }
            )
            names = f"{short_repr(self._only_name)} and {short_repr(written)}"
            raise OddsError(f"the game is one bet, but the log has both {names}: {advice}", option="where")
        return self._first_bet

    def _chosen(self, cell: str) -> Chosen:
        """An exact number where the cell is one, None where it is empty, and else its text."""
        if cell.lower() in _NO_CHOICE:
            return None
        mark = self.mark_for(cell)
        try:
            return without_float_noise(read_cell(_number, cell, mark), _digits(cell), computed=True)
        except OddsError as error:
            # A number whose decimal mark is unclear, or a cell that could not be read, must not pass for a word.
            if error.option == "decimal" or isinstance(cell, Unreadable):
                raise
            return cell

    def _arguments(self, bet: str, cells: Sequence[str]) -> dict[str, Chosen]:
        """The values of a bet's parameters, from the `cells` of all the columns of choices."""
        written = dict(zip(self._layout.choices, cells, strict=True))
        return {name: self._chosen(written[name]) for name in self._bets[bet].parameters if name in written}

    def _read_choice(self, bet: str, *cells: str) -> PlayerChoice:
        """What the player chose, by the `cells` of all the columns of choices."""
        return self._bets[bet].choose(self._arguments(bet, cells))

    def _read_neighbours(self, bet: str, steps: Sequence[Fraction | None], *cells: str) -> tuple[Wager, ...]:
        """The wagers at the ends of what a choice's rounded cells may stand for. Each column has one of the `steps`."""
        arguments = self._arguments(bet, cells)
        spans = {}
        for name, step in zip(self._layout.choices, steps, strict=True):
            value = arguments.get(name)
            if step and isinstance(value, Fraction):
                spans[name] = _span(value, step)
        if not spans:
            return ()
        wagers = []
        for corner in product(*spans.values()):
            try:
                wagers.append(self._bets[bet].choose(arguments | dict(zip(spans, corner, strict=True))).wager)
            except ImpureFunction:  # That is a fault of the function, whatever was chosen.
                raise
            except OddsError:  # This end lies past what can be chosen, as a target just below 1 does.
                continue
        return tuple(wager for wager in wagers if wager is not None)

    def _leeway(
        self, play: LoggedPlay, result: _Amount | None, steps: Mapping[Column, Fraction], wagers: tuple[Wager, ...]
    ) -> Leeway | None:
        """What a play's rounded cells may stand for, or None if none of its cells is rounded."""
        stake_step = None if self._layout.stake is None else steps.get(self._layout.stake)
        result_step = steps.get(self._layout.result)
        if not (stake_step or result_step or wagers):
            return None
        stakes = _span(play.stake, stake_step)
        if result is None:
            return Leeway(stakes, (_NOTHING, _NOTHING), wagers)
        least_result, greatest_result = _span(result.means, result_step)
        least_stake, greatest_stake = stakes
        least_payout = self._gross(least_result, least_stake, play.choice)
        greatest_payout = self._gross(greatest_result, greatest_stake, play.choice)
        return Leeway(stakes, (max(least_payout, _NOTHING), greatest_payout), wagers)
