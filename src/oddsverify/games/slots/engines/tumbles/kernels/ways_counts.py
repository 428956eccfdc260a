"""Ways on one reel, whose window is a word of counts, and products of variables. `ways_layout` has the terms."""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.kernels.compiling import inlined
from oddsverify.games.slots.engines.tumbles.products import TermArrays
from oddsverify.games.slots.engines.tumbles.ways_layout import ONE_IN_EACH_FIELD, WaysArrays


@inlined
def continued_by(game: WaysArrays, counts: int) -> int:
    """Give the set of the symbols whose runs go on across some cells."""
    shown = counts | (counts >> 1)
    shown = (shown | (shown >> 2)) & ONE_IN_EACH_FIELD
    return shown | game.takes_wilds if shown & game.wilds else shown


@inlined
def ways_of(game: WaysArrays, counts: int, shift: int) -> int:
    """Give the ways of one symbol across some cells."""
    ways = (counts >> shift) & 15
    if (game.takes_wilds >> shift) & 1:
        for wild in range(len(game.wild_worths)):
            ways += ((counts >> game.wild_worths[wild, 0]) & 15) * game.wild_worths[wild, 1]
    return ways


@inlined
def tumbled_by(game: WaysArrays, reel: int, counts: int, top: int, runs: int) -> tuple[int, int]:
    """Give a reel's counts once the cells of some runs have gone and it has filled, and the new place of its top."""
    going = runs | game.wilds if runs & game.takes_wilds else runs
    gone = counts & (going * 15)  # Times 15 spreads each field's one bit over all its four.
    # The product adds up all the fields in the highest one, and what lies above that may wrap round.
    gaps = ((gone * ONE_IN_EACH_FIELD) >> 56) & 15
    new_top = top - gaps
    while new_top < 0:
        new_top += game.lengths[reel]
    return counts - gone + game.falling[reel, top, gaps], new_top


@inlined
def code_added_by(game: WaysArrays, counts: int) -> int:
    """Give what some cells of the last screen add to the code of a spin's end."""
    code = 0
    for symbol in range(len(game.code_places)):
        code += ((counts >> game.code_places[symbol, 0]) & 15) * game.code_places[symbol, 1]
    return code


@inlined
def term_value(terms: TermArrays, term: int, values: Array) -> int:
    """Give the product that a term stands for, given the value of each variable."""
    value = 1
    for position in range(terms.factors.shape[1]):
        value *= values[terms.factors[term, position]]
    return value


@inlined
def renumbered_term(terms: TermArrays, term: int, numbers: Array) -> int:
    """Give the place of a term whose variables get new `numbers`. Those keep their order, or are 0 for a constant."""
    place = 0
    new_position = terms.factors.shape[1] - 1
    for position in range(terms.factors.shape[1] - 1, -1, -1):
        number = numbers[terms.factors[term, position]]
        if number:
            place += terms.ranks[new_position, number]
            new_position -= 1
    return place
