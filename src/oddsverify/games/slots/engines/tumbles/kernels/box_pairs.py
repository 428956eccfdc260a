"""Counting the pairs of halves in a box that is cut no further, 64 right halves at a time.

A *box* is some left halves of a screen by some right halves, and a *field* holds the count of one symbol. The box says
which of its *closed* fields win, and nothing of the *open* ones. `box_layout` has the details.

The right halves are *listed* a batch at a time, as sets with a bit for each half: for instance, those with at least
three of a field. A left half with five of that field, where eight win, then wins with just that set. Right halves are
of one *kind* if they have the same weight and the same *code*, which holds the counts that matter on a last screen.
Spins that end with them can be added up by counting bits.
"""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import EXAMPLE, MOST_DROPS, KernelSums, SpinTooLong
from oddsverify.games.slots.engines.tumbles.box_layout import (
    CLOSED,
    DROP,
    FIRST_LEFT,
    FIRST_RIGHT,
    HALF_NUMBER,
    HALF_WEIGHT,
    KIND_CODE,
    KIND_WEIGHT,
    LAST_LEFT,
    LAST_RIGHT,
    MARKED_ELSEWHERE,
    MARKED_WINNING,
    PAYS,
    UNMARKED,
    WINNERS,
    BoxRoom,
    FieldArrays,
)
from oddsverify.games.slots.engines.tumbles.kernels.compiling import bit_count, compiled, inlined, lowest_bit
from oddsverify.games.slots.engines.tumbles.kernels.fields import (
    code_of_sums,
    sum_in,
    sums_column,
    tumble_half,
    winning_fields,
)
from oddsverify.games.slots.engines.tumbles.kernels.hash_table import add_weight, row_of
from oddsverify.games.slots.engines.tumbles.kernels.instructions import bytes_at_least, unsigned

_NO_AWARDS = 0  # The code of a spin's awards. No drop awards plays on this route.


@inlined
def _words_for(halves: int) -> int:
    """Give how many words of 64 bits a set of so many halves takes."""
    return (halves + 63) >> 6


@inlined
def _code_of_half(game: FieldArrays, half: Array, drop: int) -> int:
    """Give what a half adds to the code of a spin's end, if this drop is the last."""
    column = sums_column(game, drop)
    return code_of_sums(game, half[unsigned(column)], half[unsigned(column + 1)])


@inlined
def _play_pair(
    game: FieldArrays, room: BoxRoom, drop: int, left: Array, right: Array, paid: int, sums: KernelSums
) -> None:
    """Play one pair of halves from a drop to the end of its spin, which has `paid` so much before."""
    weight = left[HALF_WEIGHT] * right[HALF_WEIGHT]
    spin = left[HALF_NUMBER] + right[HALF_NUMBER]
    column = sums_column(game, drop)
    even = left[unsigned(column)] + right[unsigned(column)]
    odd = left[unsigned(column + 1)] + right[unsigned(column + 1)]
    winners = winning_fields(game, even, odd)
    while winners:
        pay = 0
        unpaid = winners
        while unpaid:
            field = lowest_bit(unpaid) >> 2  # A set of fields has every fourth bit.
            unpaid &= unpaid - 1  # This clears the lowest bit.
            pay += game.pays[unsigned(field), sum_in(even, odd, field)]
        sums.pay_by_drop[unsigned(drop)] += weight * pay
        paid += pay * game.multipliers[unsigned(drop)]
        drop += 1
        if drop == MOST_DROPS:
            sums.long_spin[0] = spin
            raise SpinTooLong
        left_even, left_odd = tumble_half(game, left, room.played[0], winners)
        right_even, right_odd = tumble_half(game, right, room.played[1], winners)
        left = room.played[0]
        right = room.played[1]
        even = left_even + right_even
        odd = left_odd + right_odd
        winners = winning_fields(game, even, odd)
    add_weight(sums.table, paid, drop + code_of_sums(game, even, odd), _NO_AWARDS, weight, spin)


@inlined
def _list_kinds(game: FieldArrays, room: BoxRoom, drop: int, first: int, last: int) -> tuple[int, int]:
    """Fill in `kinds` and `of_kind` for as many of some right halves as there is room for.

    Gives the number of kinds, and the row after the last half that was listed.
    """
    kinds = 0
    room.kind_numbers[:, EXAMPLE] = -1
    for half in range(first, last):
        weight = room.pool[unsigned(half), HALF_WEIGHT]
        code = _code_of_half(game, room.pool[unsigned(half)], drop)
        # The table gives a new key the example that it is offered, which here is the next number.
        kind = room.kind_numbers[row_of(room.kind_numbers, weight, code, 0, kinds), EXAMPLE]
        if kind == len(room.kinds):
            return kinds, half
        if kind == kinds:
            room.kinds[kind, KIND_WEIGHT] = weight
            room.kinds[kind, KIND_CODE] = code
            room.of_kind[kind, : _words_for(last - first)] = 0
            kinds += 1
        bit = half - first
        room.of_kind[unsigned(kind), unsigned(bit >> 6)] |= 1 << (bit & 63)
    return kinds, last


@inlined
def _list_field(room: BoxRoom, field: int, shortest: int, at_least: Array, words: int) -> int:
    """Fill in the sets `at_least` of one field from the `listed_sums`, and give the highest count that has one."""
    sums = room.listed_sums[field & 1]
    for bit in range(64 * words):
        room.listed_bytes[bit] = sums[bit] >> 8 * (field >> 1)
    for count in range(shortest + 1):
        any_half = 0
        for word in range(words):
            at_least[count, word] = bytes_at_least(room.listed_bytes, 64 * word, count)
            any_half |= at_least[count, word]
        if not any_half:
            return count - 1
    return shortest


@inlined
def _list_counts(game: FieldArrays, room: BoxRoom, box: Array, first: int, last: int) -> None:
    """Fill in `at_least` and `most_sums` for some right halves, at each drop so far, for all but its winners.

    The counts go up to the field's shortest win, since no left half lacks more than that. The winners are left out
    because every pair of the box is known to win by them.
    """
    words = _words_for(last - first)
    for drop in range(box[DROP] + 1):
        column = sums_column(game, drop)
        for bit in range(last - first):
            room.listed_sums[0, bit] = room.pool[first + bit, column]
            room.listed_sums[1, bit] = room.pool[first + bit, column + 1]
        room.listed_sums[:, last - first : 64 * words] = 0  # They are compared 64 at a time.
        room.most_sums[drop, :] = 0
        for field in game.paying:
            if (box[WINNERS + drop] >> 4 * field) & 1:
                continue
            most = _list_field(room, field, game.shortest[field], room.at_least[drop, field], words)
            room.most_sums[drop, field & 1] += most << 8 * (field >> 1)


@inlined
def _mark_wins(game: FieldArrays, room: BoxRoom, left: Array, drop: int, fields: int, marks: Array, words: int) -> None:
    """Mark the listed right halves with which a left half wins, at a drop, by any of a set of fields."""
    column = sums_column(game, drop)
    even = left[column]
    odd = left[column + 1]
    # One test of all the fields drops those that fall short even with the best of the right halves.
    fields &= winning_fields(game, even + room.most_sums[drop, 0], odd + room.most_sums[drop, 1])
    while fields:
        field = lowest_bit(fields) >> 2
        fields &= fields - 1
        lacking = max(0, game.shortest[field] - sum_in(even, odd, field))
        enough = room.at_least[drop, field, lacking]
        for word in range(words):
            marks[word] |= enough[word]


@inlined
def _mark_pairs(game: FieldArrays, room: BoxRoom, box: Array, left: Array, rights: int) -> None:
    """Fill in the two sets of `marks` for a left half, of so many listed right halves.

    The first has those that belong to another box, since a field wins that this box takes as not winning. The second
    has those with which a field that is still open wins.
    """
    elsewhere = room.marks[MARKED_ELSEWHERE]
    winning = room.marks[MARKED_WINNING]
    words = _words_for(rights)
    drop = box[DROP]
    for word in range(words):
        elsewhere[word] = winning[word] = 0
    elsewhere[words - 1] = -2 << ((rights - 1) & 63)  # The bits after the last half.
    for earlier in range(drop):
        _mark_wins(game, room, left, earlier, ~box[WINNERS + earlier], elsewhere, words)
    _mark_wins(game, room, left, drop, box[CLOSED] & ~box[WINNERS + drop], elsewhere, words)
    _mark_wins(game, room, left, drop, ~box[CLOSED], winning, words)


@inlined
def _add_ending_pairs(
    game: FieldArrays,
    room: BoxRoom,
    drop: int,
    left: Array,
    first: int,
    words: int,
    kinds: int,
    paid: int,
    sums: KernelSums,
) -> int:
    """Add the spins of a left half with the right halves that have neither mark, and give their weight."""
    ending = room.marks[UNMARKED]
    for word in range(words):
        ending[word] = ~(room.marks[MARKED_ELSEWHERE, word] | room.marks[MARKED_WINNING, word])
    left_code = drop + _code_of_half(game, left, drop)
    total_weight = 0
    for kind in range(kinds):
        pairs = 0
        for word in range(words):
            pairs += bit_count(room.of_kind[kind, word] & ending[word])
        if not pairs:
            continue
        word = 0
        while not room.of_kind[kind, word] & ending[word]:
            word += 1
        example = first + 64 * word + lowest_bit(room.of_kind[kind, word] & ending[word])
        spin = left[HALF_NUMBER] + room.pool[unsigned(example), HALF_NUMBER]
        weight = pairs * left[HALF_WEIGHT] * room.kinds[kind, KIND_WEIGHT]
        add_weight(sums.table, paid, left_code + room.kinds[kind, KIND_CODE], _NO_AWARDS, weight, spin)
        total_weight += weight
    return total_weight


@inlined
def _play_winning_pairs(
    game: FieldArrays, room: BoxRoom, drop: int, left: Array, first: int, words: int, paid: int, sums: KernelSums
) -> int:
    """Play out the spins of a left half in which an open field wins, and give their weight."""
    weight = 0
    for word in range(words):
        unplayed = room.marks[MARKED_WINNING, word] & ~room.marks[MARKED_ELSEWHERE, word]
        while unplayed:
            right = room.pool[unsigned(first + 64 * word + lowest_bit(unplayed))]
            unplayed &= unplayed - 1
            weight += left[HALF_WEIGHT] * right[HALF_WEIGHT]
            _play_pair(game, room, drop, left, right, paid, sums)
    return weight


@compiled
def settle_pairs(game: FieldArrays, room: BoxRoom, box: Array, has_open_fields: bool, sums: KernelSums) -> None:
    """Play out each pair of a box for which an open field wins.

    If the box has no winner at its drop, the spins of its other pairs end there, and are added too.
    """
    drop = box[DROP]
    paid = 0
    for earlier in range(drop):
        paid += box[PAYS + earlier] * game.multipliers[earlier]
    settled_weight = 0
    first = box[FIRST_RIGHT]
    while first < box[LAST_RIGHT]:
        last = min(box[LAST_RIGHT], first + len(room.listed_bytes))
        kinds = 0
        if not box[WINNERS + drop]:
            kinds, last = _list_kinds(game, room, drop, first, last)
        words = _words_for(last - first)
        _list_counts(game, room, box, first, last)
        for left_row in range(box[FIRST_LEFT], box[LAST_LEFT]):
            left = room.pool[left_row]
            _mark_pairs(game, room, box, left, last - first)
            if kinds:
                settled_weight += _add_ending_pairs(game, room, drop, left, first, words, kinds, paid, sums)
            if has_open_fields:
                settled_weight += _play_winning_pairs(game, room, drop, left, first, words, paid, sums)
        first = last
    # A box does not know its weight until its pairs are settled, so its earlier drops are added only now.
    for earlier in range(drop):
        sums.pay_by_drop[earlier] += settled_weight * box[PAYS + earlier]
