"""Noting the data files that a model opens while it runs."""

import hashlib
import os
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

_CODE = (".py", ".pyc", ".pyd", ".so", ".pth")
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share", "/System", "/Library")

_watchers: list[dict[str, None]] = []


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _watchers:
        name, _, flags = arguments
        if isinstance(name, (str, bytes, os.PathLike)) and not flags & (os.O_WRONLY | os.O_TRUNC):
            for opened in _watchers:
                opened[os.path.abspath(os.fsdecode(name))] = None


@cache
def _start_listening() -> None:
    sys.addaudithook(_note)  # Python cannot take a hook away, so there is one, and it is idle between models.


@contextmanager
def files_opened() -> Iterator[Iterable[str]]:
    """The paths that Python opens for reading meanwhile."""
    _start_listening()
    opened: dict[str, None] = {}
    _watchers.append(opened)
    try:
        yield opened
    finally:
        _watchers[:] = [other for other in _watchers if other is not opened]


def _is_data(path: Path, folder: Path) -> bool:
    """Not code, nor a file of Python, of a library, of the system, or among a user's settings and caches."""
    libraries = [Path(os.__file__).parent, Path(__file__).parents[1], *map(Path, [*site.getsitepackages(), *_SYSTEM])]
    if path.suffix in _CODE or not path.is_file() or "site-packages" in path.parts:
        return False
    if any(path.is_relative_to(library) and not folder.is_relative_to(library) for library in libraries):
        return False
    return path.is_relative_to(folder) or not any(part.startswith(".") for part in set(path.parts) - set(folder.parts))


def data_digests(opened: Iterable[str], folder: Path) -> dict[str, str]:
    """The SHA-256 of each data file, by its path from the `folder` of the model."""
    digests = {}
    for path in map(Path, list(opened)):
        with suppress(OSError):
            if _is_data(path, folder):
                name = os.path.relpath(path, folder) if path.anchor == folder.anchor else path
                with path.open("rb") as stream:
                    digests[Path(name).as_posix()] = hashlib.file_digest(stream, "sha256").hexdigest()
    return digests
