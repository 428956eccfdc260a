"""Questions about ever higher totals share their tables, and get the same answers."""

from fractions import Fraction as F

import pytest

from oddsverify.errors import LimitError
from oddsverify.solver.totals.account import PartialTable
from oddsverify.solver.totals.ranges import TotalRanges


class HeadsInARow:
    """A total that is n with a chance of 2**-(n + 1). Its tables are exact to one reach, and refused past another."""

    why_endless = "a coin can always come up heads"
    mean = F(1)

    def __init__(self, exact_within=0, most=10**6):
        self.exact_within = exact_within
        self.most = most
        self.tables = 0

    def table_below(self, reach, error):
        if reach > self.most:
            raise LimitError("the table is too long")
        self.tables += 1
        weights = {total: 2 ** (199 - total) for total in range(200) if total < reach}
        return PartialTable(weights, 2**200, reach, F(0) if reach <= self.exact_within else error)


def chances(total, amounts):
    ranges = TotalRanges(total)
    return {amount: ranges.between(F(amount), None).chance for amount in amounts}


def test_rising_questions_need_few_tables():
    total = HeadsInARow()
    assert all(chance.low < F(1, 2**amount) < chance.high for amount, chance in chances(total, range(1, 61)).items())
    assert total.tables < 12


def test_an_answer_that_can_be_exact_stays_so():
    assert chances(HeadsInARow(exact_within=40), range(1, 41)) == {amount: F(1, 2**amount) for amount in range(1, 41)}


def test_only_a_question_past_the_limit_is_refused():
    assert len(chances(HeadsInARow(most=40), range(1, 41))) == 40
    with pytest.raises(LimitError):
        chances(HeadsInARow(most=40), range(1, 42))
