"""Let It Ride: three equal bets, of which one may be taken back after three cards, and one after four.

The bet that must stay is the ante, and to let another ride is to raise by one. The edge is for one of the three bets.
"""

import oddsverify as ov
from oddsverify.games import TablePoker

PAYS = {
    "high_card": "lose",
    "pair T": "1 to 1",
    "two_pair": "2 to 1",
    "three_of_a_kind": "3 to 1",
    "straight": "5 to 1",
    "flush": "8 to 1",
    "full_house": "11 to 1",
    "four_of_a_kind": "50 to 1",
    "straight_flush": "200 to 1",
    "royal_flush": "1000 to 1",
}
game = TablePoker(
    player=3,
    board=2,
    decisions={0: [0, 1], 1: [0, 1]},
    antes={"ante": {"win": PAYS}},
    raises={"win": PAYS},
)
bets = {"best": game.best}

if __name__ == "__main__":
    riding = sum(start.weight for start in game.starting_hands() if start.move == 1)
    print(f"The first bet rides with {riding:,} of the 22,100 hands.")
    print(ov.audit(bets, {"best.house_edge": "37963/1082900"}).require())
