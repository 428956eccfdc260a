"""Large files, read and written by oddsverify and by a plain program that checks nothing.

Each job has a function that writes its input, our program, and the plain program. The two give the same answer.
"""

import csv
import json
import math
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import logs

import oddsverify as ov

DIE_PAYS = {4: 1, 5: 2, 6: 3}


def write_lookup_table(folder, payouts=100_000):
    """Write a lookup table in which every row has a payout of its own, in hundredths of the stake."""
    rng = random.Random(0)
    with Path(folder, "base.csv").open("w") as table:
        table.write(f"0,{10**9 * payouts**2 // 190},0\n")
        for row in range(1, payouts):
            table.write(f"{row},{rng.randrange(1, 2 * 10**9)},{row}\n")
    index = Path(folder, "index.json")
    index.write_text(json.dumps({"modes": [{"name": "base", "cost": 1, "weights": "base.csv"}]}))
    return index


def text_sheet(index):
    game = ov.load(index)
    Path(index).with_name("ours.txt").write_text(str(ov.sheet(game)))
    return game.bets["base"].rtp


def text_sheet_by_hand(index):
    weights = Counter()
    with Path(index).with_name("base.csv").open() as table:
        for _, weight, payout in csv.reader(table):
            weights[int(payout)] += int(weight)
    total = weights.total()
    rtp = Fraction(sum(payout * weight for payout, weight in weights.items()), 100 * total)
    variance = sum(payout**2 * weight for payout, weight in weights.items()) / (100**2 * total) - rtp**2
    by_digits = Counter()
    for payout, weight in weights.items():
        by_digits[len(str(payout))] += weight
    lines = [f"RTP {float(rtp):.4%}", f"Variance {variance:.3f}"]
    lines += (f"Below {10**digits / 100}: 1 in {total / weight:,.2f}" for digits, weight in by_digits.items())
    Path(index).with_name("plain.txt").write_text("\n".join(lines))
    return rtp


def write_die_log(folder, rounds=300_000):
    """Write a log of a die at three stakes, which has 12 different rows."""
    rng = random.Random(0)
    path = Path(folder, "die.csv")
    with path.open("w") as log:
        log.write("stake,payout\n")
        for _ in range(rounds):
            stake = rng.choice([0.5, 1, 2])
            log.write(f"{stake:.2f},{stake * DIE_PAYS.get(rng.randint(1, 6), 0):.2f}\n")
    return path


def die_log(path):
    return ov.check_log(ov.Bet(ov.Distribution(range(1, 7)), DIE_PAYS), path).holds


def die_log_by_hand(path):
    with open(path) as log:
        next(log)
        rows = Counter(map(tuple, csv.reader(log)))
    seen = Counter()
    for (stake, payout), count in rows.items():
        seen[Fraction(payout) / Fraction(stake)] += count
    expected = {0: seen.total() / 2} | dict.fromkeys(DIE_PAYS.values(), seen.total() / 6)
    chi_square = sum((seen[multiplier] - count) ** 2 / count for multiplier, count in expected.items())
    return set(seen) <= set(expected) and chi_square < 16.27  # One honest log in a thousand passes this value.


def write_prize_table(folder, prizes=30_000):
    """Write a table of different prizes, in multiples of the stake, each with its weight."""
    rng = random.Random(0)
    path = Path(folder, f"prizes-{prizes}.csv")
    with path.open("w") as table:
        table.write(f"multiplier,weight\n0,{prizes**2 * 3}\n")
        for cents in range(1, prizes):
            table.write(f"{cents / 100:.2f},{rng.randrange(1, 1000)}\n")
    return path


def prize_table_return(path):
    [bet] = ov.load(path).bets.values()
    return bet.rtp


def _read_prizes(path):
    with open(path) as table:
        next(table)
        return [(Fraction(multiplier), int(weight)) for multiplier, weight in csv.reader(table)]


def prize_table_return_by_hand(path):
    prizes = _read_prizes(path)
    return sum(multiplier * weight for multiplier, weight in prizes) / sum(weight for _, weight in prizes)


def write_limbo_log(folder, targets=20_000):
    return logs.write(folder, targets, stakes=1, rounds=5 * targets)


def limbo_log(path):
    return logs.check(path, {})


def limbo_log_by_hand(path):
    """Build each target's bet, check that every payout is one of its prizes, and test the number of wins."""
    with open(path) as log:
        next(log)
        rows = Counter(map(tuple, csv.reader(log)))
    bets = {target: logs.limbo(Fraction(target)) for target in {target for _, target, _ in rows}}
    surplus = 0
    variance = 0
    for (stake, target, payout), count in rows.items():
        multiplier = Fraction(payout) / Fraction(stake)
        if multiplier not in (0, Fraction(target)):
            return False
        chance = float(bets[target].hit_rate)
        surplus += count * (bool(multiplier) - chance)
        variance += count * chance * (1 - chance)
    return abs(surplus) < 3.29 * math.sqrt(variance)  # One honest log in a thousand passes this value.


def write_shorter_prize_table(folder, prizes=10_000):
    return write_prize_table(folder, prizes)


def workbook_sheet(path):
    game = ov.load(path)
    ov.sheet(game).save(Path(path).with_name("ours.xlsx"))
    [bet] = game.bets.values()
    return bet.rtp


def workbook_sheet_by_hand(path):
    """Write the values of our worksheet of prizes, with none of its formats, and none of the other worksheets."""
    import openpyxl

    prizes = _read_prizes(path)
    total = sum(weight for _, weight in prizes)
    paid = sum(multiplier * weight for multiplier, weight in prizes)
    book = openpyxl.Workbook()
    headers = ["Bet", "Prize", "Multiplier", "Multiplier, exact", "Wagered", "Weight", "Odds", "Chance, exact"]
    book.active.append([*headers, "Return", "Return, exact", "Share", "Share, exact"])
    for number, (multiplier, weight) in enumerate(prizes, start=2):
        chance = Fraction(weight, total)
        rtp = multiplier * chance
        share = multiplier * weight / paid
        row = ["base", f"row {number}", float(multiplier), str(multiplier), 1, weight, total / weight, str(chance)]
        book.active.append([*row, float(rtp), str(rtp), float(share), str(share)])
    book.save(Path(path).with_name("plain.xlsx"))
    return paid / total


JOBS = [  # A title, the writer of the input, the name of our program, and the most times the plain one's time to take.
    ("text sheet of 100,000 payouts", write_lookup_table, "text_sheet", 5),
    ("log of 300,000 rounds with 12 different rows", write_die_log, "die_log", 5),
    ("return of a prize table of 30,000 rows", write_prize_table, "prize_table_return", 5),
    ("limbo log with 20,000 targets", write_limbo_log, "limbo_log", 2),
    ("xlsx sheet of 10,000 prizes", write_shorter_prize_table, "workbook_sheet", 2),
]
