"""Baccarat from an eight-deck shoe: cards dealt in stages, without replacement."""

import math

import oddsverify as ov

SHOE = {0: 128} | dict.fromkeys(range(1, 10), 32)  # Tens and courts count 0.
BANKER_DRAWS_ON = {3: {0, 1, 2, 3, 4, 5, 6, 7, 9}, 4: range(2, 8), 5: range(4, 8), 6: (6, 7), 7: ()}


def without(shoe, cards):
    shoe = shoe.copy()
    for value in cards:
        shoe[value] -= 1
    return shoe


def winner(player, banker):
    return "player" if player > banker else "banker" if banker > player else "tie"


def bankers_turn(shoe, player, banker, draws):
    if not draws:
        return winner(player, banker)
    return ov.Distribution(shoe).map(lambda value: winner(player, (banker + value) % 10))


def finish(hands):
    shoe = without(SHOE, hands[0] + hands[1])
    player, banker = (sum(hand) % 10 for hand in hands)
    if player > 5 or banker > 7:
        return bankers_turn(shoe, player, banker, draws=banker <= 5 and player < 8)

    def after(third):
        draws = banker <= 2 or third in BANKER_DRAWS_ON[banker]
        return bankers_turn(without(shoe, [third]), (player + third) % 10, banker, draws)

    return ov.Distribution(shoe).then(after)


def count_coups():
    players = ov.Hands(SHOE, 2).tally(tuple)
    deals = players.then(lambda player: ov.Hands(without(SHOE, player), 2).tally(lambda banker: (player, banker)))
    return deals.then(finish)


coups = count_coups()
bets = {
    "banker": ov.Bet(coups, {"banker": "1.95", "tie": 1}),
    "player": ov.Bet(coups, {"player": "1 to 1", "tie": 1}),
    "tie": ov.Bet(coups, {"tie": "8 to 1"}),
}


def figures():
    """The usual tables count ordered deals of six cards."""
    deals = math.perm(sum(SHOE.values()), 6)
    return {"deals": deals, "wins": {result: coups.probability(result) * deals for result in coups}}


if __name__ == "__main__":
    wins = {"banker": 2292252566437888, "player": 2230518282592256, "tie": 475627426473216}
    print(ov.audit(figures(), {"deals": 4998398275503360, "wins": wins}).require())
