"""Weights reach the reels that they belong to, or the user hears of it."""

from fractions import Fraction as F

import pytest

import oddsverify as ov

KEYS = {"pays": {"owl": {"2": 20}}, "rows": 1}
RIGHT = 20 * F(1, 5) * F(3, 4)
AFTER = "Links,Anzahl,Rechts,Anzahl\nowl,1,owl,3\nbat,4,bat,1"
BEFORE = "Weight,Links,Weight,Rechts\n1,owl,3,owl\n4,bat,1,bat"
APART = "Links,Rechts,Weight 1,Weight 2\nowl,owl,1,3\nbat,bat,4,1"
NAMED = {"file": "a.csv", "columns": ["Links", "Rechts"]}


@pytest.mark.parametrize(
    ("text", "weights"), [(AFTER, ["B", "D"]), (BEFORE, ["A", "C"]), (APART, ["Weight 1", "Weight 2"])]
)
def test_weights_under_any_heading_in_any_place(slot, text, weights):
    with pytest.raises(ov.OddsError, match=r"columns = .*weights = \["):
        slot(text, reels={"file": "a.csv", "header": True}, **KEYS)
    with pytest.warns(ov.OddsWarning, match=r"was not used.*weights = \["):
        slot(text, reels=NAMED, **KEYS)
    assert slot(text, reels=NAMED | {"weights": weights}, **KEYS).rtp == RIGHT
    assert slot(text, reels=NAMED | {"weights": []}, **KEYS).rtp == 5


def test_weights_that_are_alike_on_all_reels_are_no_reels(slot):
    with pytest.raises(ov.OddsError, match="seems to be no reel"):
        slot("Links,Anzahl,Rechts,Zahl\nowl,1,owl,4\nbat,4,bat,1", reels="a.csv", **KEYS)


def test_a_reel_without_weights(slot):
    assert slot(AFTER, reels=NAMED | {"weights": ["", "D"]}, **KEYS).rtp == 20 * F(1, 2) * F(3, 4)


def test_the_stops_numbers_are_no_weights(slot):
    assert slot("Nr,Links,Rechts\n1,owl,owl\n2,bat,bat", reels=NAMED, **KEYS).rtp == 5


@pytest.mark.parametrize(
    ("reels", "cause"),
    [
        (NAMED | {"weights": ["B"]}, "for each reel"),
        ({"file": "a.csv#A1:A3", "header": True, "weights": ["B"]}, "goes with columns"),
        (NAMED | {"weights": ["Anzahl", "Anzahl"]}, "use letters"),
        (NAMED | {"weights": ["B", "Zahl"]}, "unknown heading 'Zahl'"),
    ],
)
def test_weights_that_do_not_fit(slot, reels, cause):
    with pytest.raises(ov.OddsError, match=cause):
        slot(AFTER, reels=reels, **KEYS)


def test_thousands_between_commas_are_read_the_english_way(slot):
    text = 'R1,Weight,R2,Weight\nowl,"1,500",owl,3\nbat,"6,000",bat,1'
    assert slot(text, reels="a.csv", **KEYS).rtp == RIGHT


@pytest.mark.parametrize("weight", ["1,000", "1.000", "1,500"])
@pytest.mark.parametrize("layout", ["R1;Weight\nowl;{}\nbat;4", "|R1|Weight|\n|-|-|\n|owl|{}|\n|bat|4|"])
def test_thousands_elsewhere_are_refused(slot, layout, weight):
    with pytest.raises(ov.OddsError, match="plain digits"):
        slot(layout.format(weight), reels="a.csv", **KEYS)
