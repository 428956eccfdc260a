"""The decorators of the kernels for tumbles, and two of the processor's instructions on bits."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from oddsverify.counting.jit.compiling import compile_kernel
from oddsverify.counting.jit.compiling import inlined as inlined
from oddsverify.games.slots.engines.tumbles.running import SOURCE_HASH

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile a kernel on its first call, and keep the machine code for later runs."""
    return compile_kernel(function, SOURCE_HASH)


def _bit_count(_: Any, word_type: Any) -> Any:
    """Give numba the signature of `bit_count`, and the code that writes its one instruction."""
    return word_type(word_type), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


bit_count = cast(Callable[[int], int], intrinsic(_bit_count))
lowest_bit = cast(Callable[[int], int], trailing_zeros)  # Its place, from 0.
