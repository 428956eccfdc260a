"""How kernels are compiled. A kernel reads and writes arrays that its caller has made, and makes none of its own."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from oddsverify.counting.jit.caching import keep_on_disk

F = TypeVar("F", bound=Callable[..., Any])

# numba's runtime would count references to arrays in the innermost loops, and its own error model would test divisors.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def compile_kernel(function: F, source_hash: str | None) -> F:
    """Compile a kernel on its first call, and keep the machine code for later runs of the source with this hash."""
    kernel = numba.njit(nogil=True, **OPTIONS)(function)
    keep_on_disk(kernel, source_hash)
    return cast(F, kernel)


def inlined(function: F) -> F:
    """Compile a function into the body of each kernel that calls it."""
    return cast(F, numba.njit(forceinline=True, **OPTIONS)(function))
