"""The columns of a prize table: their usual names, and how a heading says what their numbers mean."""

import re
from fractions import Fraction

from oddsverify.arithmetic.reading import amount, exact, tidy
from oddsverify.errors import OddsError, short_repr
from oddsverify.options import spelt
from oddsverify.readers.tables.cells import Reader
from oddsverify.readers.tables.columns import words
from oddsverify.wagers.payouts import multiplier

COUNTS = "hits count counts combinations combos ways tickets winners stops segments occurrences quantity qty outcomes"
USUAL = {
    "weight": (
        f"weight weights weighting {COUNTS} hitcount numberofways numberofprizes numberoftickets",
        "frequency freq",
    ),
    "payout": (
        "payout payouts pays pay multiplier multipliers mult payoutmultiplier grosspayout payoff win wins award "
        "winamount prizeamount prizevalue prizemultiplier",
        "value amount",
        "prize prizes reward",
        "odds",
    ),
    "probability": (
        "probability probabilities prob chance chances likelihood p hitrate hitfrequency 1in onein 1inn 1inx",
        "odds",
    ),
    "label": (
        "label name prizename prize prizes hand outcome symbol symbols result description combination event "
        "tier segment",
    ),
}
_PAYING_WORDS = {"lose": "0", "loss": "0", "loses": "0", "nothing": "0", "push": "1"}


def wanted() -> str:
    return (
        "it needs a column of weights (Weight, Hits, Combinations) or of probabilities (Probability, Chance), and one "
        "of payouts (Payout, Pays, Multiplier); name yours with "
    ) + spelt("columns", {"weight": "HEADING", "payout": "HEADING"})


def payout_option() -> str:
    return spelt("columns", {"payout": "HEADING"})


def is_chance(text: str) -> bool:
    return "%" in text or bool(re.search(r"\d in \d", tidy(text)))


def weight_reader(text: str, decimal: str) -> Fraction:
    return amount(exact(text, decimal=decimal), "a weight")


def probability_reader(heading: str) -> Reader:
    in_percent = "%" in heading or re.search(r"\b(percent|pct)\b", words(heading))
    reciprocal = re.search(r"\b(1|one) in\b", words(heading))

    def read(text: str, decimal: str) -> Fraction:
        value = amount(exact(text, decimal=decimal), "a probability")
        if is_chance(text) or not value:
            return value
        return value / 100 if in_percent else 1 / value if reciprocal and "/" not in text else value

    return read


def payout_reader(heading: str, cost: Fraction) -> Reader:
    net = re.search(r"\b(to (1|one)|net)\b", words(heading))
    in_percent = "%" in heading

    def read(text: str, decimal: str) -> Fraction:
        if (tidied := tidy(text)) in _PAYING_WORDS:
            return Fraction(_PAYING_WORDS[tidied])
        if re.search(r"\d in \d", tidied):
            advice = f"name the payouts with {payout_option()}"
            raise OddsError(f"{short_repr(text)} is a chance, not a payout: {advice}", option="columns")
        if re.search(r"\d[ -]?(to|for|:)|^even", tidied):
            return multiplier(text, cost, decimal)
        if "/" in tidied and words(heading) == "odds":
            raise OddsError(f'{short_repr(text)} may be net odds or a gross multiplier: write "5 to 1" or "5 for 1"')
        value = exact(text, decimal=decimal)
        if net and value == 0:
            raise OddsError('under a heading of net wins, 0 may be a loss or a push: write "lose" or "push"')
        if net:
            return Fraction(0) if value == -1 and cost == 1 else multiplier(f"{text} to 1", cost, decimal)
        if value < 0:
            raise OddsError(
                f'{short_repr(text)} is negative, but payouts are gross: if these are net wins, head them "Pays (to 1)"'
            )
        return value / 100 if in_percent and "%" not in tidied else value

    return read
