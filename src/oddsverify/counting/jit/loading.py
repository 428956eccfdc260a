"""What a package needs to know before it loads its kernels."""

import hashlib
import os
from pathlib import Path

from oddsverify.errors import LimitError, OddsError, optional


def source_hash(package: Path) -> str | None:
    """Hash the source in a package's folder, and the code that compiles it. Give None if the source is not in files.

    Take the hash on import, so that it describes the code that is running even if the files are updated meanwhile.
    """
    folders = (package, Path(__file__).parent)
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("[_a-z]*.py"))]
    return hashlib.sha256(b"\0".join(sources)).hexdigest() if sources else None


def require_numba(purpose: str) -> None:
    """Raise a `LimitError` that names the `purpose` and says how to install numba, if it is missing."""
    try:
        optional("numba", "jit", purpose)
    except OddsError as error:
        raise LimitError(str(error)) from None


def has_numba() -> bool:
    """Say whether numba is installed and can be imported."""
    try:
        require_numba("a kernel")
    except LimitError:
        return False
    return True


def core_count() -> int:
    """Give the number of cores that this process may use. A kernel lets go of the interpreter, so threads use them."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
