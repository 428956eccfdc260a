"""A tumbling count that is out of reach is refused before the work is done, and its advice can be followed."""

import random
import subprocess
import sys

import pytest

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.games.slots.engines.tumbles import histories, history_tallies, ways_piece

pytestmark = [pytest.mark.usefixtures("slips_accepted"), pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")]

SYMBOLS = "ABCDEFGHIJ"


def six_reels(stops, **keys):
    rng = random.Random(0)
    reels = [rng.choices(SYMBOLS + "W" * (reel > 0), k=stops) for reel in range(6)]
    pays = {symbol: {run: (12 - rank) * (run - 2) ** 2 for run in range(3, 7)} for rank, symbol in enumerate(SYMBOLS)}
    settings = {"pays": pays, "rows": 5, "ways": True, "cost": 20, "wilds": ["W"], "tumbles": True}
    return Slot(reels, **settings | keys)


def test_a_hopeless_table_of_wins_is_refused_before_any_later_reel_is_played(monkeypatch):
    monkeypatch.delattr(histories._HistoryCount, "_crossings")
    with pytest.raises(ov.LimitError, match=r"steps of work or more, and about [\d,]+ GB"):
        six_reels(150).spin()


def test_a_refused_table_of_wins_advises_the_return_once_that_is_known_to_be_within_reach():
    slot = six_reels(40, rows=3, limit=10**5)
    with pytest.raises(ov.LimitError, match="ask for hit_rate"):
        slot.spin()
    assert slot.hit_rate < 1
    assert slot.rtp == six_reels(40, rows=3).spin().rtp
    with pytest.raises(ov.LimitError, match="ask for the return"):
        slot.spin(limit=10**5 + 1)


def test_the_time_of_the_first_reels_is_not_given_as_that_of_the_whole():
    with pytest.raises(ov.LimitError, match=r"seconds on one core for the first reels alone"):
        six_reels(150, limit=10**6).spin()


def test_sums_that_would_take_too_long_on_the_later_reels_are_refused():
    with pytest.raises(ov.LimitError, match=r"the sums of its histories take [\d,]+ steps of work or more"):
        six_reels(40, limit=3000).figure("rtp")


def record_calls(monkeypatch, owner, method):
    """Give a list, to which the arguments of each call of a method are added."""
    calls = []
    real = getattr(owner, method)

    def recorded(*arguments):
        calls.append(arguments)
        return real(*arguments)

    monkeypatch.setattr(owner, method, recorded)
    return calls


def test_sums_that_would_not_fit_are_refused_from_a_sample(monkeypatch):
    monkeypatch.setattr(ways_piece, "_FREE_BYTES", 0)
    monkeypatch.setattr(ways_piece.WaysCount, "_with_room", lambda _, work, expected: work(1 << 18))
    monkeypatch.delattr(ways_piece.WaysCount, "_worths")
    calls = record_calls(monkeypatch, ways_piece.WaysCount, "_handed_on")
    with pytest.raises(ov.LimitError, match="the sums of its histories need arrays"):
        six_reels(30, limit=300_000).figure("rtp")
    reels_played = [reel for _, reel, *_ in calls]
    assert reels_played == [3, 4, 5, 6]  # The sample alone has gone through the later reels and the blank one.


@pytest.mark.parametrize("keys", [{}, {"triggers": {"J": {8: {"free": 1}}}, "features": {"free": {"triggers": {}}}}])
def test_a_variance_waits_for_no_count_of_the_mean(monkeypatch, keys):
    counts = record_calls(monkeypatch, ways_piece.WaysCount, "__call__")
    assert six_reels(20, rows=2, **keys).variance > 0
    assert {count.order for count, _ in counts} == {2}


def test_a_table_whose_growth_shows_it_hopeless_is_refused_before_it_fills_the_limit(monkeypatch):
    monkeypatch.setattr(histories, "_PIECE", 1 << 11)
    monkeypatch.setattr(histories, "_ENTRIES_PER_PAIR", 0)  # The forecast before a reel is played now sees nothing.
    calls = record_calls(monkeypatch, history_tallies.Growth, "forecast")
    with pytest.raises(ov.LimitError, match="steps of work or more"):
        six_reels(30, rows=4, limit=8 * 10**6).spin()
    _, _, done = calls[-1]
    assert done < 0.5


def test_the_hit_rate_is_not_advised_where_wilds_pay_anywhere():
    pays = {symbol: {8: 1} for symbol in SYMBOLS}
    with pytest.raises(ov.LimitError, match="ask for first_drop_rtp"):
        six_reels(400, ways=False, anywhere=True, pays=pays).figure("rtp")


SMALL_COUNT = """
import sys
from oddsverify.games import Slot
strip = list("ABCDEFGACEGBDFADGCFB")
pays = {symbol: {3: 2} for symbol in "ABCDEFG"}
reels = [strip, strip[::-1], strip[::2] + strip[1::2]]
print(Slot(reels, pays, lines=[[0] * 3, [1] * 3, [2] * 3], tumbles=True).rtp > 0)
print("numba" in sys.modules)
"""


def test_three_reels_of_twenty_stops_are_counted_without_loading_numba():
    run = subprocess.run([sys.executable, "-c", SMALL_COUNT], capture_output=True, text=True)
    assert run.stdout.split() == ["True", "False"], run.stderr


def test_the_highest_moments_of_a_spin_with_no_longest_length_are_refused_at_once():
    """They would take minutes, and only narrow the bounds on a cap."""
    reels = [[("A", 7), ("B", 6), ("C", 5), ("D", 3)]] * 4
    pays = {symbol: {6: 2} for symbol in "ABCD"}
    slot = Slot(reels, pays, rows=2, independent=True, anywhere=True, cost=2, tumbles={"step": 1})
    spin = slot.bets["spin"].round.features.paid_spin.spin(())
    with pytest.raises(ov.LimitError, match="moments of order 16"):
        spin.moments_by_award(16)
    assert spin.moments_by_award(4)
