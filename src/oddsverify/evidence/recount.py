"""The built-in games counted a second time, from their rules, by plain loops.

A prize priced at r/p returns r whatever p is. So nothing here uses the library's counting: what the
public functions pay is weighed by outcomes that are counted anew.
"""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import Any

from oddsverify.arithmetic.printing import brief
from oddsverify.errors import OddsError
from oddsverify.evidence.audits import Check
from oddsverify.games import BendRegister, Mines, TeenPatti
from oddsverify.wagers.wallet import Wallet

RETURN = Fraction(96, 100)
TOP_QUOTE = 1000


@cache
def winning_draws() -> tuple[list[tuple[int, ...]], dict[str, set[tuple[int, ...]]]]:
    """Every draw of Bend Register, and those on which each ticket wins."""
    scores = {(a, b, c, d): (a - 2 * b + c) ** 2 + (b - 2 * c + d) ** 2 for a, b, c, d in product(range(13), repeat=4)}
    lowest = set(sorted(set(scores.values()))[:124])
    tickets: dict[str, Callable[[int], bool]] = {
        "lower": lambda score: score in lowest,
        "upper": lambda score: score not in lowest,
        "even": lambda score: score % 2 == 0,
    }
    return list(scores), {
        name: {draw for draw, score in scores.items() if wins(score)} for name, wins in tickets.items()
    }


def recount_bend_register(game: BendRegister) -> list[Check]:
    draws, winners = winning_draws()
    checked, wrong, returns = 0, [], set()
    for (ticket, winning), stake in product(winners.items(), (10, 20, 50, 100, 200)):
        due = {True: (RETURN * stake * len(draws) / len(winning)).as_integer_ratio(), False: (0, 1)}
        paid = [game.payout(draw, ticket, stake).as_integer_ratio() for draw in draws]
        wrong += [(draw, ticket, stake) for draw, one in zip(draws, paid, strict=True) if one != due[draw in winning]]
        returns.add(sum(Fraction(*one) * times for one, times in Counter(paid).items()) / Fraction(len(draws) * stake))
        checked += len(paid)
    return [
        Check(
            "recount of payouts",
            not wrong,
            f"{len(wrong):,} of {checked:,} differ" + "".join(f", first {case}" for case in wrong[:1]),
        ),
        Check(
            "recount of returns",
            returns == {RETURN},
            f"the payouts of every ticket and stake average {', '.join(map(brief, sorted(returns)))}",
        ),
        _recount_wallet([game.payout(draw, "upper", 20) for draw in draws[::13]]),
    ]


def _recount_wallet(payouts: list[Fraction]) -> Check:
    wallet = first = Wallet(20 * len(payouts), carry="0.37")
    for gross in payouts:
        wallet = wallet.stake(20).settle(gross)
    gap = wallet.balance + wallet.carry - first.carry - sum(payouts)
    return Check(
        "the wallet",
        not gap,
        f"over {len(payouts):,} rounds, coins and carry differ from the gross paid by {brief(gap)}",
    )


def recount_mines(game: Mines, mines: int) -> Check:
    """Walk the public game through every position, beside a list of boards filtered at each step."""
    blocks = [{corner, corner + 1, corner + 4, corner + 5} for corner in range(11) if corner % 4 != 3]
    boards = [
        board
        for board in combinations(range(16), mines)
        if all(len(block.intersection(board)) != 3 for block in blocks)
    ]
    # A list of boards is one integer, with a bit for each board that is in it.
    safe = [sum(1 << at for at, board in enumerate(boards) if cell not in board) for cell in range(16)]
    fewest, cells = math.ceil(RETURN * len(boards) / TOP_QUOTE), [divmod(cell, 4) for cell in range(16)]
    name, positions = f"recount with {mines} mines", 0
    stack: list[tuple[Any, int, int]] = [(game.start(), (1 << len(boards)) - 1, 0)]
    while stack:
        play, left, first = stack.pop()
        positions += 1
        for cell in range(first, 16):
            count = (filtered := left & safe[cell]).bit_count()
            try:
                after = play.reveal(cells[cell])
            except OddsError:
                after = None
            if (after is None) != (count < fewest):
                return Check(
                    name, False, f"after {sorted(play.revealed)}, {cells[cell]} is wrongly enabled or disabled"
                )
            if after is not None:
                top, bottom = after.quote(1).as_integer_ratio()
                if top * count * 100 != 96 * bottom * len(boards):
                    returned = brief(Fraction(top * count, bottom * len(boards)))
                    return Check(name, False, f"banking after {sorted(after.revealed)} returns {returned}")
                stack.append((after, filtered, cell + 1))
    figures = game.figures()
    agrees = figures["boards"] == len(boards) and figures["positions"] == positions
    differs = "" if agrees else f", but the solver had {brief(figures['boards'])} and {brief(figures['positions'])}"
    return Check(
        name, agrees, f"{len(boards):,} boards, {positions:,} positions{differs}; every quote returns {RETURN}"
    )


def recount_teen_patti(game: TeenPatti) -> list[Check]:
    counts: Counter[str] = Counter()
    for hand in combinations(product(range(2, 15), range(4)), 3):
        ranks, suited = {rank for rank, _ in hand}, len({suit for _, suit in hand}) == 1
        run = ranks == {14, 2, 3} or max(ranks) - min(ranks) == 2
        plain = ("pure_sequence" if suited else "sequence") if run else "colour" if suited else "high_card"
        counts[{1: "trail", 2: "pair", 3: plain}[len(ranks)]] += 1
    examples = {
        "As Js 7s": "colour",
        "6h 7h 8h": "pure_sequence",
        "Ah 2s 3c": "sequence",
        "Qd Kh As": "sequence",
        "Ks Ac 2d": "high_card",
    }
    found = {hand: game.category(hand) for hand in examples}
    muflis = TeenPatti(lowest_wins=True)
    trail, pure = "2c 2d 2h", "As Ks Qs"
    return [
        Check(
            "recount of hands",
            counts == dict(game.categories),
            ", ".join(f"{counts[name]:,} {name}" for name in game.categories),
        ),
        Check("examples", found == examples, "; ".join(f"{hand} is {category}" for hand, category in found.items())),
        Check(
            "order",
            game.strength(trail) > game.strength(pure),
            "the lowest trail beats the highest pure sequence, which is rarer",
        ),
        Check(
            "Muflis",
            muflis.categories == game.categories and muflis.strength(trail) < muflis.strength(pure),
            "it reverses the ranking and changes no count",
        ),
    ]
