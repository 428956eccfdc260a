"""The functions of `loops`, compiled. This module alone imports numba."""

from typing import Any

from numba.extending import overload, register_jitable

from oddsverify.counting.jit.compiling import OPTIONS, compile_kernel
from oddsverify.games.table_poker import loops
from oddsverify.games.table_poker.effort import SOURCE_HASH

_INLINED: Any = {"forceinline": True, **OPTIONS}


# If it were strict, numba would want the same annotations on the function that is returned.
@overload(loops.each, jit_options=_INLINED, strict=False)
def _each(count: Any) -> Any:
    return lambda count: range(count)


@overload(loops.add_at, jit_options=_INLINED, strict=False)
def _add_at(sums: Any, places: Any, amounts: Any) -> Any:
    def add_at_one(sums: Any, places: Any, amounts: Any) -> None:
        sums[places] += amounts

    return add_at_one


for _part_of_the_sweep in (loops.compare, loops.enter, loops.read):
    register_jitable(**_INLINED)(_part_of_the_sweep)

count_weaker = compile_kernel(loops.count_weaker, SOURCE_HASH)
add_net_wins = compile_kernel(loops.add_net_wins, SOURCE_HASH)
count_showdowns = compile_kernel(loops.count_showdowns, SOURCE_HASH)
add_to_earlier = compile_kernel(loops.add_to_earlier, SOURCE_HASH)
add_from_earlier = compile_kernel(loops.add_from_earlier, SOURCE_HASH)
