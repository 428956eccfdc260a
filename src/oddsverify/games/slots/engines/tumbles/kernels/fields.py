"""Arithmetic on the counts and sums of symbols, packed by field as `box_layout` describes.

In short, each symbol has a *field*, and the wilds share field 0. A reel's *counts* are one word with four bits for each
field, and a set of fields has the lowest of those bits. The *sums* of several reels are two words, `even` and `odd`,
with a byte for each field.
"""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.box_layout import ALL_FIELDS, EVEN_FIELDS, HALF_REELS, FieldArrays
from oddsverify.games.slots.engines.tumbles.kernels.compiling import inlined
from oddsverify.games.slots.engines.tumbles.kernels.instructions import unsigned

_WINNING_BITS = 0x4040404040404040
_ONE_IN_EACH_FIELD = 0x0111111111111111
_WILDS = 1  # As a set of fields.


@inlined
def sums_column(game: FieldArrays, drop: int) -> int:
    """Give the column in which a half has the sums of its even fields at a drop. The odd ones are in the next."""
    return HALF_REELS + 2 * game.half_reels + 2 * drop


@inlined
def sum_in(even: int, odd: int, field: int) -> int:
    """Give one field's sum, from two words of sums."""
    return ((odd if field & 1 else even) >> 8 * (field >> 1)) & 255


@inlined
def sum_in_half(pool: Array, half: int, column: int, field: int) -> int:
    """Give one field's sum in a half whose sums start at a column."""
    word: int = pool[unsigned(half), unsigned(column + (field & 1))]
    return (word >> 8 * (field >> 1)) & 255


@inlined
def winning_fields(game: FieldArrays, even: int, odd: int) -> int:
    """Give the set of the fields that win with these sums."""
    # The bias lifts a winning sum to 64 or more, which sets bit 6 of its byte. The shifts move that to the field's bit.
    even_winners: int = (even + game.bias[0]) & _WINNING_BITS
    odd_winners: int = (odd + game.bias[1]) & _WINNING_BITS
    return (even_winners >> 6) | (odd_winners >> 2)


@inlined
def tumble_half(game: FieldArrays, before: Array, after: Array, winners: int) -> tuple[int, int]:
    """Let the winners and the wilds go from a half, and give its two words of sums once it has filled.

    It reads the counts and the tops from the row `before`, and writes them to the row `after`, which may be the same.
    """
    going = (winners | _WILDS) * 15  # Times 15 spreads each field's one bit over all its four.
    even = all_counts = 0
    for reel in range(game.half_reels):
        counts_column = unsigned(HALF_REELS + 2 * reel)
        top_column = unsigned(HALF_REELS + 2 * reel + 1)
        counts = before[counts_column]
        top = before[top_column]
        gone = counts & going
        # The product adds up all the fields in the highest one, and what lies above that may wrap round.
        gaps = ((gone * _ONE_IN_EACH_FIELD) >> 56) & 15
        new_top = unsigned(top - gaps)
        counts += ((game.running_counts[unsigned(top)] - game.running_counts[new_top]) & ALL_FIELDS) - gone
        after[counts_column] = counts
        after[top_column] = game.wrapped_places[new_top]
        even += counts & EVEN_FIELDS
        all_counts += counts
    odd = (all_counts - even) >> 4
    wilds = even & 255
    return even + wilds * game.takes_wilds[0], odd + wilds * game.takes_wilds[1]


@inlined
def code_of_sums(game: FieldArrays, even: int, odd: int) -> int:
    """Give what two words of sums on the last drop add to the code of a spin's end."""
    code = 0
    for field in game.counted:
        code += game.code_places[unsigned(field)] * sum_in(even, odd, field)
    return code
