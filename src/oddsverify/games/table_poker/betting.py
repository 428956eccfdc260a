"""The player's moves, and the amounts that may have been raised at each street. All amounts are in antes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import amount, whole
from oddsverify.errors import OddsError, errors_about, short_repr

FOLD = "fold"

Amount: TypeAlias = int | Fraction
TableMove: TypeAlias = str | Amount  # A fold, or the amount to raise, which is 0 for a check.


@dataclass(frozen=True)
class BettingRound:
    """The betting once so many board cards are `seen`. It has no `moves` if the hands are only compared there.

    The moves rise from a fold to the largest raise. The amounts that may have been raised `before` the round and
    `after` it rise too. Those before it at which the player has a move to make are `deciding`.
    """

    seen: int
    moves: tuple[TableMove, ...]
    before: tuple[Amount, ...]
    deciding: tuple[Amount, ...]
    after: tuple[Amount, ...]

    @property
    def may_fold(self) -> bool:
        """Whether a fold is among the moves."""
        return FOLD in self.moves

    def number_of(self, given: object) -> int:
        """Return the place of a user's move among the `moves`. Raises `OddsError` if it is not allowed."""
        is_plain = type(given) in (int, str) and given in self.moves  # A strategy is asked millions of times.
        move = given if is_plain else read_move(given)
        if move not in self.moves:
            raise OddsError(f"the move {short_repr(given)} is not allowed: choose from {listed(self.moves)}")
        return self.moves.index(move)


def listed(moves: Iterable[TableMove]) -> str:
    """Return some moves or amounts as a user would type them."""
    return ", ".join(f'"{move}"' if isinstance(move, str) else in_full(Fraction(move)) for move in moves)


def in_words(move: TableMove) -> str:
    """Return a move as a sheet gives it."""
    if isinstance(move, str):
        return move
    return f"raise {listed([move])}" if move else "check"


def read_amount(given: Any, what: str) -> Amount:
    """Return a number of antes, as an `int` if it is whole."""
    antes = amount(given, what)
    return antes.numerator if antes.denominator == 1 else antes


def read_move(given: object) -> TableMove:
    """Return a user's move. It is "fold" or an amount, or has the words that a sheet gives it, as "raise 2"."""
    move = given.strip().lower() if isinstance(given, str) else given
    if isinstance(move, str):
        if move == FOLD:
            return FOLD
        move = 0 if move == "check" else move.removeprefix("raise ")
    try:
        return read_amount(move, "a raise")
    except OddsError:
        raise OddsError(f'a move is "fold", 0 to check, or a raise in antes, not {short_repr(given)}') from None


def read_decisions(given: object, board: int) -> dict[int, tuple[TableMove, ...]]:
    """Return the moves for each number of board cards seen. Raises `OddsError` if the board has too few cards."""
    if not isinstance(given, Mapping):
        raise OddsError(
            f'decisions map the board cards seen to moves, as in {{0: ["fold", 1]}}, not {short_repr(given)}'
        )
    decisions = {}
    for key, moves in given.items():
        seen = whole(key, "the number of board cards seen at a decision")
        if seen > board:
            raise OddsError(f"decisions has one after {seen} board cards, but the board has only {board}")
        if seen in decisions:
            raise OddsError(f"decisions has two after {seen} board cards: give one")
        with errors_about(f"decisions[{seen}]"):
            decisions[seen] = _read_moves(moves)
    return decisions


def _read_moves(given: object) -> tuple[TableMove, ...]:
    """Return the different moves of a decision, from a fold up to the largest raise."""
    if isinstance(given, (str, Mapping)) or not isinstance(given, Iterable):
        raise OddsError(f'the moves are a list, such as ["fold", 1], not {short_repr(given)}')
    moves = {read_move(move) for move in given}
    raises = sorted(move for move in moves if not isinstance(move, str))
    if not raises:
        raise OddsError("no move stays in the game: add 0 to check, or a raise")
    return (FOLD, *raises) if FOLD in moves else tuple(raises)


def betting_rounds(decisions: Mapping[int, Sequence[TableMove]], board: int, raise_once: bool) -> list[BettingRound]:
    """Return a round for each decision, and one for the full board even if it has no decision."""
    rounds = []
    before: tuple[Amount, ...] = (0,)
    for seen in sorted({*decisions, board}):
        moves = tuple(decisions.get(seen, ()))
        may_decide = [raised for raised in before if not raised] if raise_once else before
        deciding = tuple(may_decide) if moves else ()
        amounts = {raised for raised in before if raised not in deciding}
        amounts |= {raised + move for raised in deciding for move in moves if not isinstance(move, str)}
        after = tuple(sorted(amounts))
        rounds.append(BettingRound(seen, moves, before, deciding, after))
        before = after
    return rounds
