"""What a processor does in an instruction or two, but for which numba has no words.

Each is written as LLVM's code, which LLVM turns into the best that the processor has. None checks an index. Like the
kernels' packed numbers, they take the lowest byte of a word to be its first in memory, as it is wherever numba runs.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic

from oddsverify.games.slots.engines.integer_arrays import Array

_BYTE = ir.IntType(8)
_WORD = ir.IntType(64)
_BYTES_AT_ONCE = 64  # Each gives one bit of a word.

# numba lets a negative index count from the end, and tests every index for that unless its type has no sign.
unsigned = cast(Callable[[int], int], numba.uint64)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """Write the code that gives the address of an item of a flat array."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _comparing_bytes(comparison: str) -> Callable[[Array, int, int], int]:
    """Make the instruction that compares 64 bytes of an array, from a first one, with a number, and gives 64 bits."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, first, number = arguments
        vector = ir.VectorType(_BYTE, _BYTES_AT_ONCE)
        address = _address(context, builder, signature.args[0], array, first)
        loaded = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        # The number is put into the first lane of a vector, and then copied from there to every lane.
        lane = ir.IntType(32)
        in_first_lane = builder.insert_element(vector(None), builder.trunc(number, _BYTE), lane(0))
        in_every_lane = builder.shuffle_vector(in_first_lane, in_first_lane, ir.VectorType(lane, _BYTES_AT_ONCE)(None))
        return builder.bitcast(builder.icmp_signed(comparison, loaded, in_every_lane), _WORD)

    def typed(_: Any, array: Any, first: Any, number: Any) -> Any:
        return numba.int64(array, numba.int64, numba.int64), write

    return cast(Callable[[Array, int, int], int], intrinsic(typed))


def _store_as_bytes(_: Any, array: Any, first: Any, word: Any) -> Any:
    """Give numba the signature and the code of `store_as_bytes`, which writes a word over eight bytes of an array."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, first, word = arguments
        address = _address(context, builder, signature.args[0], array, first)
        builder.store(word, builder.bitcast(address, _WORD.as_pointer()), align=1)

    return numba.void(array, numba.int64, numba.int64), write


def _copy_words(_: Any, source: Any, target: Any, count: Any) -> Any:
    """Give numba the signature and the code of `copy_words`, which copies the first words of one row to another.

    The rows must not overlap. A loop would test that each time, which takes longer than copying a short row.
    """

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, target, count = arguments
        source_address = _address(context, builder, signature.args[0], source, _WORD(0))
        target_address = _address(context, builder, signature.args[1], target, _WORD(0))
        cgutils.raw_memcpy(builder, target_address, source_address, count, 8)  # type: ignore[no-untyped-call]

    return numba.void(source, target, numba.int64), write


bytes_equal_to = _comparing_bytes("==")
bytes_at_least = _comparing_bytes(">=")
store_as_bytes = cast(Callable[[Array, int, int], None], intrinsic(_store_as_bytes))
copy_words = cast(Callable[[Array, Array, int], None], intrinsic(_copy_words))
