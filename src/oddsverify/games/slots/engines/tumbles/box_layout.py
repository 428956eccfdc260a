"""How the boxes route and its kernels lay out the counts of symbols, the halves of a screen, and boxes.

A *half* is one way for the left reels, or the right reels, to stop. A *box* is some left halves by some right halves.
Each symbol that pays or is counted has a *field*, from 1 to 14, and all the wilds share field 0.

- A reel's *counts* are one word with four bits for each field. A reel has at most eight cells, so they fit.
- A set of fields is a word with the lowest of those four bits for each.
- The *sums* over several reels are two words with a byte for each field: one for the even fields and one for the odd.
  A paying field's byte includes the wilds. A screen has at most 63 cells, so a sum is below 64. Adding 64 less the
  field's shortest win then sets bit 6 of its byte just if it wins, and never carries into the next byte.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.encoding import Encoding
from oddsverify.games.slots.screens import Symbol

FIELDS = 15  # A sixteenth would reach the sign's bit.
ALL_FIELDS = (1 << 4 * FIELDS) - 1
EVEN_FIELDS = 0x0F0F0F0F0F0F0F0F
WINNING_SUM = 64

DEEPEST = 6  # The drops that a box can know of. Each takes columns in every half. Later ones are played pair by pair.

# A *half* is a row with these columns. After those of its reels come its two words of sums at each drop so far.
HALF_WEIGHT = 0
HALF_NUMBER = 1  # What it adds to the number of a spin.
HALF_REELS = 2  # Two columns for each reel: its counts, and the place of its top row.

# A *box* is a row with these columns. Its halves are two ranges of rows in a pool.
FIRST_LEFT = 0
LAST_LEFT = 1  # The row after the last.
FIRST_RIGHT = 2
LAST_RIGHT = 3
DROP = 4  # The drop that its halves show.
NEXT_FIELD = 5  # The place, among the paying fields, of the first that is still open at this drop.
CLOSED = 6  # The set of the fields before that one. Of those, it is known which win.
FREE_ROW = 7  # The first row of the pool that it may write in.
WINNERS = 8  # For each drop, the set of the fields that are known to win.
PAYS = WINNERS + DEEPEST  # For each drop, what those pay.
BOX_COLUMNS = PAYS + DEEPEST

# The columns of `BoxRoom.kinds`.
KIND_WEIGHT = 0
KIND_CODE = 1

# The rows of `BoxRoom.marks`. Each is a set of right halves, as they pair with one left half.
MARKED_ELSEWHERE = 0  # The pair belongs to another box, since a field wins that this box takes as not winning.
MARKED_WINNING = 1  # A field that is still open wins.
UNMARKED = 2  # Neither holds, so the pair wins just what the box says.


class FieldArrays(NamedTuple):
    """A game that pays anywhere, by fields."""

    half_reels: int  # The reels in each half. If the screen has an odd number, an empty one is added.
    paying: Array  # The fields that can win.
    counted: Array  # The fields whose sums on the last drop are in that code.
    shortest: Array  # By field, the least count that wins.
    pays: Array  # By field and count.
    code_places: Array  # By field, what each one in its sum adds to the code of a spin's end.
    takes_wilds: Array  # Two words of sums, with 1 for each paying field.
    bias: Array  # Two words of sums, with what lifts each field's shortest win to WINNING_SUM.
    # The strips are laid end to end, each extended at both ends by the height of the tallest reel. A *place* is a cell.
    first_places: Array  # By reel, the place of the first cell of its strip.
    # By place, the counts of all the cells before it. They overflow their fields, and are cut to ALL_FIELDS. The
    # difference of two, cut in the same way, is still the counts of the cells between them, if those are at most eight.
    running_counts: Array
    wrapped_places: Array  # By place, the same cell's place in the part of its strip that is no extension.
    multipliers: Array  # By drop.


class BoxRoom(NamedTuple):
    """The arrays that the kernel works in. Sets of right halves are rows of words, with a bit for each half."""

    pool: Array  # Halves.
    stack: Array  # Boxes.
    listed_sums: Array  # The even and the odd word of sums of each right half, at one drop.
    listed_bytes: Array  # One byte for each right half, such as its sum of one field.
    at_least: Array  # By drop, field and count, the set of the right halves that have at least so many.
    most_sums: Array  # By drop, two words of sums with the most that any right half has, up to the shortest win.
    kinds: Array  # The different pairs of a weight and a code among the right halves.
    kind_numbers: Array  # A hash table, whose example for each of those pairs is its row in `kinds`.
    of_kind: Array  # For each of those, its set of right halves.
    marks: Array  # Three sets of right halves, for use with one left half.
    sorted_rows: Array  # By side and count, the row at which the halves with that count start, once sorted.
    played: Array  # The two halves of one spin that is played out.


def _as_sums(by_field: Mapping[int, int]) -> Array:
    """Pack a number for each of some fields into two words of sums."""
    words = [0, 0]
    for field, value in by_field.items():
        words[field % 2] += value << 8 * (field // 2)
    return np.array(words, np.int64)


def _laid_end_to_end(strips: Sequence[Sequence[Symbol]], height: int) -> tuple[list[Symbol], list[int], list[int]]:
    """Give the symbol at each place, and then `FieldArrays.first_places` and `FieldArrays.wrapped_places`.

    Each strip is extended at both ends, so that the cells of a window, or those that fall in, never wrap round it.
    """
    symbols: list[Symbol] = []
    first_places = []
    wrapped_places = []
    for strip in strips:
        first_place = len(symbols) + height
        first_places.append(first_place)
        for stop in range(-height, len(strip) + height):
            symbols.append(strip[stop % len(strip)])
            wrapped_places.append(first_place + stop % len(strip))
    return symbols, first_places, wrapped_places


def field_arrays(encoding: Encoding, fields: Mapping[Symbol, int]) -> FieldArrays:
    """Lay out a game, given the field of each symbol that has one."""
    prizes = encoding.prizes()
    shortest = {}
    pays = np.zeros((FIELDS, encoding.cells + 1), np.int64)
    code_places = np.zeros(FIELDS, np.int64)
    for symbol, field in fields.items():
        if field:  # The wilds' field has no prize and no count of its own.
            number = encoding.numbers[symbol]
            pays[field] = prizes.pays[number]
            code_places[field] = prizes.code_places[number]
            if prizes.shortest[number] <= encoding.cells:
                shortest[field] = int(prizes.shortest[number])
    strips = encoding.strips()
    if len(strips) % 2:
        strips.append([object()])  # The empty reel has one symbol, which is in no field.
    # The sum of a paying field includes the wilds, so if it is counted they must be taken off again.
    code_places[0] = -code_places[list(shortest)].sum()
    symbols, first_places, wrapped_places = _laid_end_to_end(strips, encoding.height)
    cells = (1 << 4 * fields[symbol] if symbol in fields else 0 for symbol in symbols)
    return FieldArrays(
        half_reels=len(strips) // 2,
        paying=np.array(list(shortest), np.int64),
        counted=np.flatnonzero(code_places),
        shortest=np.array([shortest.get(field, 0) for field in range(FIELDS)], np.int64),
        pays=pays,
        code_places=code_places,
        takes_wilds=_as_sums(dict.fromkeys(shortest, 1)),
        bias=_as_sums({field: WINNING_SUM - count for field, count in shortest.items()}),
        first_places=np.array(first_places, np.int64),
        running_counts=np.array([counts & ALL_FIELDS for counts in accumulate(cells, initial=0)], np.int64),
        wrapped_places=np.array(wrapped_places, np.int64),
        multipliers=prizes.multipliers,
    )
