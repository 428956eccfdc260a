"""The exact distribution of a wallet after many rounds."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction

from oddsverify.arithmetic.printing import brief
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.wagers.many_rounds.counted import most_sums_met, play_round
from oddsverify.wagers.wager import Wager, fixed_odds, has_raises
from oddsverify.wagers.wallet import Wallet


def session(
    bet: Wager, wallet: Wallet, stake: Number, rounds: Number, *, limit: int = 50_000_000
) -> Distribution[Wallet]:
    """The `wallet` after so many `rounds` of a `bet` at one base `stake`, stopping when a round can't be paid for.

    `limit` bounds the steps: one for each wallet and multiplier in each round.

    Raises `OddsError` for a bet with raises or with no top prize, and `LimitError` past the limit.

    >>> from oddsverify import Bet
    >>> flip = Bet.from_multipliers({0: 1, "1.5": 1})
    >>> session(flip, Wallet(1), stake=1, rounds=2)
    Distribution({Wallet(0): 2, Wallet(0, carry='0.5'): 1, Wallet(2): 1})
    """
    multipliers = fixed_odds(bet, "a session")
    if has_raises(bet):
        raise OddsError("a session needs a fixed stake, as a wallet may not cover a raise: model the wallet in solve")
    if not isinstance(wallet, Wallet):
        raise OddsError(f"a session starts from a Wallet, not {short_repr(wallet)}")
    if wallet.staked:
        raise OddsError("cannot start a session while a round is open: settle it first")
    money = positive(stake, "the stake")
    rounds = whole(rounds, "the number of rounds")
    price = whole(money * bet.cost, "a round's price in coins (the stake times the bet's cost)", 1)

    # Settling keeps balance + carry exact, and the balance is its whole part, so that one number is the state.
    prizes = {value * money: count for value, count in multipliers.items() if count}
    scale = math.lcm(wallet.carry.denominator, *(prize.denominator for prize in prizes))
    moves = {int((prize - price) * scale): count for prize, count in prizes.items()}
    _check_size(list(moves), rounds, limit)
    start = int((wallet.balance + wallet.carry) * scale)
    ways = _ways_to_each_wealth(start, moves, price * scale, rounds)
    return Distribution(
        {Wallet(wealth // scale, Fraction(wealth % scale, scale)): ways[wealth] for wealth in sorted(ways)}
    )


def _ways_to_each_wealth(start: int, moves: dict[int, int], price: int, rounds: int) -> dict[int, int]:
    """Count the ways to end with each wealth, for a player who stops when the wealth is below a round's `price`.

    `moves` has the weight of each change that a round makes to the wealth.
    """
    total = sum(moves.values())
    weighted_moves = list(moves.items())
    playing = {start: 1}
    ended: Counter[int] = Counter()
    with progress(rounds, "rounds") as advance:
        for rounds_left in range(rounds, 0, -1):
            ways_to_sit_out = total**rounds_left
            playing, stopped = play_round(playing, lambda wealth: weighted_moves if wealth >= price else ())
            for wealth, ways in stopped.items():
                ended[wealth] += ways * ways_to_sit_out
            advance(1)
    ended.update(playing)
    return ended


def _check_size(moves: list[int], rounds: int, limit: int) -> None:
    """Raise `LimitError` if a session may take too many steps."""
    steps = most_sums_met(moves, rounds) * len(moves)
    if steps > limit:
        raise LimitError(
            f"{brief(rounds)} rounds of {len(moves):,} multipliers may take {brief(steps)} steps, past the limit of "
            f"{limit:,}: play fewer rounds, use whole-coin payouts (Bet.settled), or raise limit=",
            option="limit",
        )
