"""Craps, the pass line: a game with a loop."""

import oddsverify as ov

roll = ov.Draws(range(1, 7), repeat=2).tally(sum)


def step(point):
    if point is None:
        return roll.map(lambda n: ov.Pay(2) if n in (7, 11) else ov.Pay(0) if n in (2, 3, 12) else n)
    return roll.map(lambda n: ov.Pay(2) if n == point else ov.Pay(0) if n == 7 else point)


bets = {"pass_line": ov.solve(None, step).best}

if __name__ == "__main__":
    print(ov.audit(bets, {"pass_line.house_edge": "7/495"}).require())
