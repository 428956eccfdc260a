"""Cutting a box by one field after another, and tumbling it once all its winners are known.

A *box* is some left halves of a screen by some right halves, and a *field* holds the count of one symbol. A field is
*open* until the box has been cut by it, and then *closed*: the box says whether it wins. The halves are rows of a
*pool*, and the boxes that are still to be counted are rows of a *stack*. `box_layout` names the columns of both.
"""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import KernelSums
from oddsverify.games.slots.engines.tumbles.box_layout import (
    CLOSED,
    DEEPEST,
    DROP,
    FIRST_LEFT,
    FIRST_RIGHT,
    FREE_ROW,
    LAST_LEFT,
    LAST_RIGHT,
    NEXT_FIELD,
    PAYS,
    WINNERS,
    BoxRoom,
    FieldArrays,
)
from oddsverify.games.slots.engines.tumbles.kernels.box_pairs import settle_pairs
from oddsverify.games.slots.engines.tumbles.kernels.compiling import compiled, inlined
from oddsverify.games.slots.engines.tumbles.kernels.fields import sum_in_half, sums_column, tumble_half
from oddsverify.games.slots.engines.tumbles.kernels.instructions import copy_words, unsigned

_COPIES_AFTER_A_CUT = 3  # A cut copies a box's halves once, and a tumble once more. The third is to spare.


@inlined
def _tumble_side(game: FieldArrays, pool: Array, box: Array, first: int, last: int) -> tuple[int, int]:
    """Copy some halves to the box's free rows as they are at the next drop, and give the range of the copies."""
    winners = box[WINNERS + box[DROP]]
    new_sums = sums_column(game, box[DROP] + 1)
    first_copy = box[FREE_ROW]
    for source in range(first, last):
        half = pool[unsigned(first_copy + source - first)]
        copy_words(pool[unsigned(source)], half, new_sums)
        half[unsigned(new_sums)], half[unsigned(new_sums + 1)] = tumble_half(game, half, half, winners)
    box[FREE_ROW] += last - first
    return first_copy, box[FREE_ROW]


@compiled
def _tumble_box(game: FieldArrays, pool: Array, box: Array) -> None:
    """Make a box, whose winners are all known, into that of the next drop."""
    box[FIRST_LEFT], box[LAST_LEFT] = _tumble_side(game, pool, box, box[FIRST_LEFT], box[LAST_LEFT])
    box[FIRST_RIGHT], box[LAST_RIGHT] = _tumble_side(game, pool, box, box[FIRST_RIGHT], box[LAST_RIGHT])
    box[DROP] += 1
    box[NEXT_FIELD] = box[CLOSED] = box[WINNERS + box[DROP]] = box[PAYS + box[DROP]] = 0


@inlined
def _tally_side(pool: Array, first: int, last: int, column: int, field: int, tally: Array) -> int:
    """Count how many of some halves have each sum of a field, and give the highest of those sums."""
    tally[:] = 0
    most = 0
    for half in range(first, last):
        count = sum_in_half(pool, half, column, field)
        tally[count] += 1
        most = max(most, count)
    return most


@inlined
def _sort_side(
    pool: Array, box: Array, first: int, last: int, column: int, field: int, least: int, rows: Array
) -> None:
    """Copy the halves that have at least so many of a field to the box's free rows, in order of that count.

    `rows` starts as their tally. The halves with each count are then those from `rows[count]` to before
    `rows[count + 1]`.
    """
    # This is a counting sort. Each entry of `rows` becomes the end of its range, and last its start.
    for count in range(len(rows)):
        if count >= least:
            box[FREE_ROW] += rows[count]
        rows[count] = box[FREE_ROW]
    for half in range(first, last):
        count = sum_in_half(pool, half, column, field)
        if count >= least:
            rows[count] -= 1
            copy_words(pool[unsigned(half)], pool[unsigned(rows[count])], column + 2)


@compiled
def _cut_box(game: FieldArrays, room: BoxRoom, depth: int) -> int:
    """Close the next open field of the top box, and stack a new box for each block in which it wins one prize.

    The old box goes on as the pairs in which that field does not win. Gives the new depth of the stack.
    """
    pool = room.pool
    box = room.stack[depth - 1]
    field = game.paying[box[NEXT_FIELD]]
    box[NEXT_FIELD] += 1
    box[CLOSED] |= 1 << 4 * field
    drop = box[DROP]
    column = sums_column(game, drop)
    shortest = game.shortest[field]
    lefts = room.sorted_rows[0]
    rights = room.sorted_rows[1]
    most_left = _tally_side(pool, box[FIRST_LEFT], box[LAST_LEFT], column, field, lefts)
    most_right = _tally_side(pool, box[FIRST_RIGHT], box[LAST_RIGHT], column, field, rights)
    if most_left + most_right < shortest:
        return depth

    free_row = box[FREE_ROW]
    # A half that falls short even with the best half of the other side is in no new box, so it is not copied.
    _sort_side(pool, box, box[FIRST_LEFT], box[LAST_LEFT], column, field, shortest - most_right, lefts)
    _sort_side(pool, box, box[FIRST_RIGHT], box[LAST_RIGHT], column, field, shortest - most_left, rights)
    for left_count in range(most_left + 1):
        if lefts[left_count] == lefts[left_count + 1]:
            continue
        right_count = max(0, shortest - left_count)
        while right_count <= most_right:
            pay = game.pays[field, left_count + right_count]
            next_count = right_count + 1  # It becomes the first count that pays another prize.
            while next_count <= most_right and game.pays[field, left_count + next_count] == pay:
                next_count += 1
            if rights[right_count] < rights[next_count]:
                part = room.stack[depth]
                depth += 1
                copy_words(box, part, len(box))
                part[FIRST_LEFT] = lefts[left_count]
                part[LAST_LEFT] = lefts[left_count + 1]
                part[FIRST_RIGHT] = rights[right_count]
                part[LAST_RIGHT] = rights[next_count]
                part[WINNERS + drop] |= 1 << 4 * field
                part[PAYS + drop] += pay
            right_count = next_count
    # The new boxes are done before the old one goes on, so it can use their rows again.
    box[FREE_ROW] = free_row
    return depth


@inlined
def _is_worth_cutting(game: FieldArrays, room: BoxRoom, depth: int, least_to_cut: int) -> bool:
    """Whether the top box is large, and the pool, the stack and its own columns have room for what follows a cut."""
    box = room.stack[depth - 1]
    lefts = box[LAST_LEFT] - box[FIRST_LEFT]
    rights = box[LAST_RIGHT] - box[FIRST_RIGHT]
    possible_counts = game.pays.shape[1]
    is_large = lefts * rights >= least_to_cut * (lefts + rights)
    pool_has_room = box[FREE_ROW] + _COPIES_AFTER_A_CUT * (lefts + rights) <= len(room.pool)
    # A cut makes at most one box for each pair of a left count and a right count.
    stack_has_room = depth + possible_counts * possible_counts <= len(room.stack)
    can_tumble_again = box[DROP] < DEEPEST - 1
    return bool(is_large and pool_has_room and stack_has_room and can_tumble_again)


@compiled
def count_box(game: FieldArrays, room: BoxRoom, least_to_cut: int, sums: KernelSums) -> None:
    """Add up the spins of the box at the foot of the stack.

    A box is cut only if it has at least `least_to_cut` pairs for each of its halves. Once it is cut no further, the
    pairs for which an open field wins are played out one by one. All the others win just what the box says. So if the
    box has winners they tumble together, and if it has none their spins end.
    """
    depth = 1
    while depth:
        box = room.stack[depth - 1]
        has_open_fields = box[NEXT_FIELD] < len(game.paying)
        if has_open_fields and _is_worth_cutting(game, room, depth, least_to_cut):
            depth = _cut_box(game, room, depth)
            continue
        has_winners = box[WINNERS + box[DROP]] != 0
        if has_open_fields or not has_winners:
            settle_pairs(game, room, box, has_open_fields, sums)
        if has_winners:
            _tumble_box(game, room.pool, box)
        else:
            depth -= 1
