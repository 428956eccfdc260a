"""Sic bo, the bet on small: three dice total 4 to 10, and are not a triple."""

import oddsverify as ov

small = ov.Draws(range(1, 7), repeat=3).tally(lambda dice: sum(dice) <= 10 and len(set(dice)) > 1)
bets = {"small": ov.Bet(small, {True: "1 to 1"})}

if __name__ == "__main__":
    print(ov.audit(bets, {"small.house_edge": "1/36"}).require())
