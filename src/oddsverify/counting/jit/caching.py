"""Keeping compiled kernels on disk for later runs.

numba's own cache looks only at the file in which a function stands. It would go on using old machine code after a
change to a constant or a function that the kernel imports, and it trusts whatever it reads. So each file here starts
with a *seal*: a hash of the machine code together with all the source that it was made from. A file whose seal does
not fit is ignored, and the kernel is compiled again.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.serialize import dumps

_SEAL_LENGTH = hashlib.sha256().digest_size


class SealedCache(NullCache):
    """The cache of one kernel, in the folder that numba chooses. numba calls its two public methods."""

    def __init__(self, kernel: Callable[..., Any], source_hash: str) -> None:
        self._source_hash = source_hash
        self._name = f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}"
        self._storage: Any = CompileResultCacheImpl(kernel)  # type: ignore[no-untyped-call]

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Each set of argument types, processor and Python has a file, and so has code with bounds checks."""
        checks_bounds = numba.config.BOUNDSCHECK  # type: ignore[attr-defined]
        variant = signature, codegen.magic_tuple(), sys.implementation.cache_tag, checks_bounds
        variant_hash = hashlib.sha256(repr(variant).encode()).hexdigest()[:16]
        return Path(self._storage.locator.get_cache_path(), f"{self._name}.{variant_hash}.kernel")

    def _seal(self, path: Path, code: bytes) -> bytes:
        """Give the seal of some machine code. It fits only this source, this numba and a file of this name."""
        made_from = f"{self._source_hash} {numba.__version__} {path.name}"
        return hashlib.sha256(made_from.encode() + code).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Give the compiled kernel, or None if it must be compiled."""
        context.refresh()
        path = self._path(signature, context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        code = stored[_SEAL_LENGTH:]
        if stored[:_SEAL_LENGTH] != self._seal(path, code):
            return None
        return self._storage.rebuild(context, pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        """Store a compiled kernel. A write that fails or is cut short only costs the next run some seconds."""
        if not self._storage.check_cachable(result):
            return
        path = self._path(signature, result.codegen)
        code = dumps(self._storage.reduce(result))  # type: ignore[no-untyped-call]
        with suppress(OSError):
            path.write_bytes(self._seal(path, code) + code)


def keep_on_disk(kernel: Any, source_hash: str | None) -> None:
    """Give one of numba's compiled functions a sealed cache, if there is source to seal and a folder to write in."""
    if source_hash is not None:
        with suppress(RuntimeError):  # numba found no folder that can be written.
            kernel._cache = SealedCache(kernel.py_func, source_hash)  # numba has no public way to choose a cache.
