"""A collector slot: every diver on the screen collects the values of all the pearls on it.

No key has that rule, so it is written as an `effect`. A `watch` tells it the little that it needs of each reel.
"""

import oddsverify as ov
from oddsverify.games import Slot

# S ship, C crab, A K Q cards, D diver, M map, and three kinds of pearl: w white, p pink, b black.
STRIPS = [
    "CAQACKpSKAwQMAKCQAQAKQKQKAKQKQCSCKwQ",
    "QwKAQSCwQKAQSQAQCKQKCKACQMQC",
    "CQCQCSASAKQKACAKAKMKwKAKAKACQpQKAQbwKQ",
    "KQSCKCAQKQwKQwAKACKQMKQDCAQAQSQAKQKA",
    "KQKCAwQSQACQCMQKQKAKQKDSAKQCApAKAwQ",
]
PAYS = {
    "S": {3: 50, 4: 200, 5: 1000},
    "C": {3: 20, 4: 80, 5: 300},
    "A": {3: 10, 4: 30, 5: 100},
    "K": {3: 5, 4: 20, 5: 60},
    "Q": {3: 5, 4: 15, 5: 40},
}
LINES = ["11111", "00000", "22222", "01210", "21012", "00122", "22100", "10001", "12221", "01110"]
PEARLS = {"w": 1, "p": 2, "b": 10}  # What each is worth, in total bets.


def pearls_and_divers(window):
    """What one reel's pearls are worth together, and how many divers it shows."""
    return sum(PEARLS.get(symbol, 0) for symbol in window), window.count("D")


def collect(reels):
    """Each diver D pays the worth of all the pearls on the screen: w is 1 total bet, p is 2 and b is 10."""
    worth = sum(pearls for pearls, _ in reels)
    divers = sum(divers for _, divers in reels)
    return {"prize": worth * divers}


game = Slot(
    [list(strip) for strip in STRIPS],
    PAYS,
    lines=[[int(row) for row in line] for line in LINES],
    wilds=["D"],
    watch=pearls_and_divers,
    effect=collect,
    triggers={"M": {3: {"free": 10}}},
    features={"free": {"multiplier": 2}},
)
game.name = "Pearl Diver"

if __name__ == "__main__":
    print(ov.sheet(game), end="\n\n")
    print(ov.audit(game, {"rtp": "about 96.0%"}).require())
