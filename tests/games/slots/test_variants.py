"""A slot's variants start from the keys that made it, whether those were written in Python or read from files."""

from collections import defaultdict
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.games import Slot

REELS = [["A", "B"]] * 3


@pytest.fixture
def loaded(save):
    save("reels.csv", "Symbol,Reel 1,Reel 2,Reel 3\nA,1,1,1\nB,1,1,1\n")
    save("pays.csv", "Symbol,3\nA,6\nB,1\n")
    return ov.load(save("slot.toml", 'name = "Owls"\n[slot]\nreels = "reels.csv"\npays = "pays.csv"\nrows = 1\n'))


def test_a_variant_of_a_file_has_its_own_return_and_name(loaded):
    variant = loaded.replace(max_win=4)
    assert (variant.rtp, variant.name) == (F(5, 8), "Owls variant")
    assert "pays.csv" not in str(ov.sheet(variant))
    assert loaded.rtp == F(7, 8)


def test_editing_the_keys_leaves_the_slot_as_it_is(loaded):
    keys = loaded.to_keys()
    keys["pays"]["A"][3] = 5
    assert Slot(**keys).rtp == F(6, 8)
    keys["reels"][0].pop()
    assert loaded.replace().rtp == F(7, 8)


def test_counts_get_no_order_in_a_variant(loaded):
    with pytest.raises(ov.OddsError, match="counts of symbols"):
        loaded.replace(rows=2, lines=[[0, 0, 0]])


def test_a_variant_outlives_iterators_and_later_edits():
    pays = defaultdict(dict, A={3: 6})
    slot = Slot(map(iter, REELS), pays, rows=1, wilds=iter(["B"]))
    pays["A"][3] = 100
    assert slot.replace().rtp == slot.rtp == F(7 * 6, 8)


def test_a_misspelt_key_is_refused(loaded):
    with pytest.raises(ov.OddsError, match="did you mean 'max_win'"):
        loaded.replace(maxwin=4)


@pytest.mark.parametrize("name", ["base.rtp", "base_rtp", "modes.base.rtp"])
def test_the_return_of_a_mode_is_not_taken_for_that_of_the_round(loaded, name):
    with pytest.raises(ov.OddsError, match=r"modes\.base\.contribution"):
        loaded.figure(name)
