"""An exploding die: a six is paid, and the die is rolled again. The total has no upper bound."""

import oddsverify as ov

roll = ov.Distribution(range(1, 7)).map(lambda face: ov.Win(6, then="roll") if face == 6 else ov.Pay(face))
die = ov.solve("roll", lambda state: roll, cost=5).best
bets = {"die": die, "capped": die.settled(stake=1, cap=12)}

if __name__ == "__main__":
    # The mean m solves m = 7/2 + m/6. Under the cap, two sixes end the round.
    print(ov.audit(bets, {"die.rtp": "21/25", "capped.rtp": "49/60", "capped.max_probability": "1/36"}).require())
