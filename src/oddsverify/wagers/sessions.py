"""The exact distribution of a wallet after many rounds."""

import math
from fractions import Fraction

from oddsverify.arithmetic.printing import brief
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError, OddsError, short_repr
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
    money, rounds = positive(stake, "the stake"), whole(rounds, "the number of rounds")
    price = whole(money * bet.cost, "a round's price in coins (the stake times the bet's cost)", 1)

    # Settling keeps balance + carry exact, and the balance is its whole part, so that one number is the state.
    prizes = {value * money: count for value, count in multipliers.items() if count}
    scale = math.lcm(wallet.carry.denominator, *(prize.denominator for prize in prizes))
    moves = [(int((prize - price) * scale), count) for prize, count in prizes.items()]
    _check_size([move for move, _ in moves], rounds, limit)
    total, needed = multipliers.total, price * scale
    playing = {int((wallet.balance + wallet.carry) * scale): 1}
    stopped: dict[int, int] = {}
    with progress(rounds, "rounds") as advance:
        for left in range(rounds, 0, -1):
            before, playing = playing, {}
            unplayed = total**left  # The ways for the rounds that are left, which a stopped wallet sits out.
            for wealth, ways in before.items():
                if wealth < needed:
                    stopped[wealth] = stopped.get(wealth, 0) + ways * unplayed
                    continue
                for move, count in moves:
                    after = wealth + move
                    playing[after] = playing[after] + ways * count if after in playing else ways * count
            advance(1)
    for wealth, ways in playing.items():
        stopped[wealth] = stopped.get(wealth, 0) + ways
    return Distribution(
        {Wallet(wealth // scale, Fraction(wealth % scale, scale)): stopped[wealth] for wealth in sorted(stopped)}
    )


def _check_size(moves: list[int], rounds: int, limit: int) -> None:
    spacing = math.gcd(*(move - moves[0] for move in moves)) or 1
    by_spread = rounds + (max(moves) - min(moves)) // spacing * math.comb(rounds, 2)
    by_choices = math.comb(rounds + len(moves) - 1, len(moves))
    steps = min(by_spread, by_choices) * len(moves)
    if steps > limit:
        raise LimitError(
            f"{brief(rounds)} rounds of {len(moves):,} multipliers may take {brief(steps)} steps, past the limit of "
            f"{limit:,}: play fewer rounds, use whole-coin payouts (Bet.settled), or raise limit=",
            option="limit",
        )
