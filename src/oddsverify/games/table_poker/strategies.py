"""Turning a user's strategy into the move of every state.

A state stands for all the situations that differ only by renaming suits, so a function must play those alike. The
*guard* of suit symmetry proves that by calling a copy of the function on cards whose suits have no names. The copy
could still go by the order of cards of one rank, which follows the names, so it is tried on each such order. Where the
guard cannot vouch for a function, that is called on every renaming.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from inspect import signature
from itertools import chain, groupby, permutations, product
from typing import Any, TypeAlias

import numpy as np

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.cards import DECK, Card, Hand
from oddsverify.counting.engines.guard.bytecode import check_readable
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.plainly import is_plain
from oddsverify.counting.engines.symmetry.twin import MaskingTwin, NamesSuits
from oddsverify.counting.memory import uncollected
from oddsverify.counting.progress import progress
from oddsverify.counting.purity import pure
from oddsverify.errors import OddsError, about, errors_about, short_repr
from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.table_poker.betting import Amount, BettingRound, TableMove
from oddsverify.games.table_poker.effort import check_limit, states_of
from oddsverify.games.table_poker.engine import TableEngine
from oddsverify.games.table_poker.ladders import check_enough_cards, read_ladder, steps_by_level
from oddsverify.games.table_poker.play import TablePlay, empty_moves
from oddsverify.games.table_poker.situations import Cards, as_cards, find_state
from oddsverify.games.table_poker.streets import TableBatch

MoveFunction: TypeAlias = Callable[..., Any]  # It takes the hand, the shown cards, the board and the amount raised.
TableStrategy: TypeAlias = Mapping[Any, Any] | MoveFunction

_Situation = tuple[Cards, Cards, Cards]  # The hand, the shown cards and the board.
_StateCards = tuple[tuple[int, ...], ...]  # The same three of a state, as indices in the deck.
_Variants = Callable[[_StateCards], Iterable[_Situation]]  # It gives the situations on which a function is tried.

_STEPS_IN_A_CALL = 5000  # Of a user's function, in the unit of the game's limit.
_SPOT_CHECKS = 100
_ONLY_COMPARE = "but may only compare suits with each other"


class MovesOfPlay:
    """The moves of a `play` on one `street`, as a function of `(hand, shown, board, raised)`."""

    def __init__(self, play: TablePlay, street: int) -> None:
        self.play = play
        self.street = street
        self._betting = play.engine.rules.rounds[street]

    def __call__(self, hand: Hand, shown: Hand = "", board: Hand = "", raised: Number = 0) -> TableMove:
        state = find_state(self.play.engine, hand, shown, board, raised)
        if state.street != self.street:
            raise OddsError(f"this is the decision after {self._betting.seen} board cards: give a board of so many")
        made = self.play.moves(self.street)[self._betting.deciding.index(state.raised), state.batch.states]
        return self._betting.moves[int(made[state.place])]

    def fits(self, engine: TableEngine, street: int) -> bool:
        """Return whether a street of some game has the same states and moves, so that it can take these as they are."""
        rules = engine.rules
        return rules.cards == self.play.engine.rules.cards and rules.rounds[street] == self._betting

    def __repr__(self) -> str:
        return f"<the moves after {self._betting.seen} board cards>"


def fixed_moves(engine: TableEngine, strategy: TableStrategy) -> dict[int, Array]:
    """Return the moves of each street that a strategy speaks of. A lone function speaks of them all.

    Raises `OddsError` for a decision that the game lacks, and for a move that is not allowed.
    """
    rules = engine.rules
    if callable(strategy):
        strategy = {betting.seen: strategy for betting in rules.rounds if betting.deciding}
    if not isinstance(strategy, Mapping) or any(isinstance(key, str) and not key.isdigit() for key in strategy):
        raise OddsError(
            "a strategy maps the number of board cards seen to a ladder or a function, "
            f'as in {{0: {{"high_card": "fold", "pair": 1}}}}, not {short_repr(strategy)}'
        )
    moves = {}
    for key, given in strategy.items():
        seen = whole(key, "the number of board cards seen at a decision")
        street = rules.street_of(seen)
        with errors_about(f"the strategy after {seen} board cards"):
            if isinstance(given, MovesOfPlay) and given.fits(engine, street):
                moves[street] = given.play.moves(given.street)
            elif callable(given):
                moves[street] = _moves_by_function(engine, street, given)
            else:
                moves[street] = _moves_by_ladder(engine, street, given)
    return moves


def _moves_by_ladder(engine: TableEngine, street: int, given: Any) -> Array:
    """Return the moves that go by the strength of the player's hand with the board so far."""
    ranking = engine.rules.ranking
    betting = engine.rules.rounds[street]
    ladder = read_ladder(given, betting.number_of, ranking)
    remedy = "leave the step out, or give a function to play suited or connected cards"
    check_enough_cards(ladder, engine.rules.cards.player + betting.seen, ranking, remedy)
    moves_by_level = np.array(ladder.values)[steps_by_level(ladder.strengths, ranking)]
    moves = empty_moves(engine, street)

    def fill(batch: TableBatch) -> None:
        moves[:, batch.states] = moves_by_level[batch.player_levels.ravel()]

    engine.on_every_batch(street, fill)
    return moves


def _moves_by_function(engine: TableEngine, street: int, function: MoveFunction) -> Array:
    """Return the moves that a user's function makes. Raises `OddsError` if they depend on the names of suits."""
    _check_parameters(function)
    checked = pure(function, "the function")
    rules = engine.rules
    betting = rules.rounds[street]

    def check_calls(situations: int, remedy: str) -> None:
        calls = situations * len(betting.deciding)
        check_limit(f"calling the function some {calls:,} times", calls * _STEPS_IN_A_CALL, engine.limit, remedy)

    remedy = "give a ladder for this decision"
    check_calls(states_of(rules, betting.seen), remedy)
    with uncollected():
        if not is_plain("auto"):
            try:
                moves = _moves_on_masked_cards(engine, street, function, checked)
                _spot_check(engine, street, checked, moves)
                return moves
            except NamesSuits as error:
                raise OddsError(f"the function {error.offence}, {_ONLY_COMPARE}") from None
            except Unsafe as unsafe:
                remedy = f"it needs a call for every renaming of the suits, since {unsafe}. Change that, {remedy}"
        check_calls(rules.cards.situations(betting.seen), remedy)
        return _moves_of_states(engine, street, checked, partial(_renamings, rules.cards.suits))


def _check_parameters(function: MoveFunction) -> None:
    """Raise `OddsError` unless the function takes four arguments."""
    try:
        signature(function).bind("hand", "shown", "board", "raised")
    except (TypeError, ValueError):
        raise OddsError("a function must take four arguments: (hand, shown, board, raised)") from None


def _moves_on_masked_cards(engine: TableEngine, street: int, function: MoveFunction, checked: MoveFunction) -> Array:
    """Return the moves of a guarded copy of the function. Raises `Unsafe` if the guard cannot vouch for them.

    If the copy fails in some state, the `checked` function is tried there, so that a fault of its own shows at once.
    """
    check_readable()
    twin = MaskingTwin(DECK)
    orders = cache(partial(_orders_within_ranks, deck=twin.cards))
    last_state: _StateCards | None = None

    def in_every_order(state: _StateCards) -> Iterable[Any]:
        nonlocal last_state
        last_state = state
        return product(*map(orders, state))

    try:
        return twin.run_trial(function, lambda masked: _moves_of_states(engine, street, masked, in_every_order))
    except Unsafe as unsafe:
        if last_state is None:
            raise
        refusal = unsafe
    _real_moves(engine, street, checked, last_state)
    raise refusal


def _real_moves(engine: TableEngine, street: int, function: MoveFunction, state: _StateCards) -> list[int]:
    """Return the move that a function makes in every renaming of one state, for each amount that may be raised."""
    betting = engine.rules.rounds[street]
    situations = list(_renamings(engine.rules.cards.suits, state))
    return [_one_move(betting, function, situations, raised) for raised in betting.deciding]


def _orders_within_ranks(indices: Sequence[int], deck: Sequence[Card]) -> list[Cards]:
    """Return some cards with their ranks rising, once for each order of the cards that share a rank."""
    by_rank = [permutations(alike) for _, alike in groupby(indices, key=lambda index: index // 4)]
    return [as_cards(list(chain(*order)), deck) for order in product(*by_rank)]


def _renamings(suits: int, state: _StateCards) -> Iterator[Any]:
    """Yield each different situation that renaming the suits makes of one, with its cards in the deck's order."""
    renamed = [
        tuple([tuple(sorted([index - index % 4 + names[index % 4] for index in indices])) for indices in state])
        for names in permutations(range(suits))
    ]
    for situation in dict.fromkeys(renamed):
        yield tuple(map(as_cards, situation))


def _moves_of_states(engine: TableEngine, street: int, function: MoveFunction, variants: _Variants) -> Array:
    """Call a function on the variants of every state, and return its moves."""
    betting = engine.rules.rounds[street]
    moves = empty_moves(engine, street)
    with progress(engine.streets[street].size, "states") as advance:
        for batch in engine.streets[street].batches():
            hands = list(map(tuple, batch.hands.cards.tolist()))
            can_be_dealt = batch.weights.reshape(-1, len(hands)) > 0
            for table in range(len(batch.boards)):
                shown = tuple(batch.shown[table].tolist())
                board = tuple(batch.boards[table].tolist())
                places = np.flatnonzero(can_be_dealt[table])
                for row, raised in enumerate(betting.deciding):
                    made = [
                        _one_move(betting, function, variants((hands[place], shown, board)), raised)
                        for place in places.tolist()
                    ]
                    moves[row, batch.first_state + table * len(hands) + places] = made
                advance(len(hands))
    return moves


def _one_move(betting: BettingRound, function: MoveFunction, situations: Iterable[_Situation], raised: Amount) -> int:
    """Return the number of the move that a function makes in all of some situations that are alike but for suits."""
    found: dict[int, _Situation] = {}
    for situation in situations:
        try:
            found[betting.number_of(function(*situation, raised))] = situation
        except OddsError as error:
            raise about(f"given {(*situation, raised)}", error) from None
        except Exception as error:
            error.add_note(f"The strategy was given {(*situation, raised)}.")
            raise
    if len(found) > 1:
        first, second, *_ = found.values()
        raise OddsError(
            f"the function plays {first} otherwise than {second}, {_ONLY_COMPARE}, "
            "and may not go by the order of cards of one rank"
        )
    return next(iter(found))


def _spot_check(engine: TableEngine, street: int, function: MoveFunction, moves: Array) -> None:
    """Raise `Unsafe` unless the real function makes these moves in every renaming of some states."""
    stride = math.ceil(engine.streets[street].size / _SPOT_CHECKS)
    for batch in engine.streets[street].batches():
        made = moves[:, batch.states]
        places = np.arange(-batch.first_state % stride, batch.size, stride)
        for place in places[batch.weights[places] > 0].tolist():
            if _real_moves(engine, street, function, batch.cards_of(place)) != made[:, place].tolist():
                raise Unsafe("on masked suits it differs from the function itself")
