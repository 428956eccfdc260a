"""Sending work to another process, and its result back.

cloudpickle sends a script's classes by value, so a worker has copies, and the members of a copied Enum equal none
of the original's. Whatever is compared by identity therefore goes out with a number, and comes back as that number.
"""

import io
import pickle
from importlib import import_module
from importlib.util import find_spec
from typing import Any, cast

from oddsverify.errors import optional

Numbered = dict[int, Any]


def _pickler_type() -> Any:
    return import_module("cloudpickle" if find_spec("cloudpickle") else "pickle").Pickler


def pack(cargo: object) -> tuple[bytes, Numbered]:
    """The bytes to send, and the originals that a reply may refer to."""
    stream = io.BytesIO()
    pickler = _pickler_type()(stream)
    try:
        pickler.dump(cargo)
    except (pickle.PicklingError, AttributeError):
        optional("cloudpickle", "cluster", "sending this rule to another process")  # Raises if that is what it takes.
        raise
    packed = (thing for _, thing in pickler.memo.copy().values())
    sent = {id(thing): thing for thing in packed if cast(Any, type(thing)).__eq__ is object.__eq__}
    pickler.dump(sent)  # As references to what is already in the stream.
    return stream.getvalue(), sent


def unpack(payload: bytes) -> tuple[Any, Numbered]:
    """The cargo, and the copies that a reply must refer to by number."""
    unpickler = pickle.Unpickler(io.BytesIO(payload))
    return unpickler.load(), unpickler.load()


def pack_reply(result: object, copies: Numbered) -> bytes:
    numbers = {id(copy): number for number, copy in copies.items()}

    class Pickler(_pickler_type()):  # type: ignore[misc]
        def persistent_id(self, thing: Any) -> int | None:
            return numbers.get(id(thing))

    stream = io.BytesIO()
    Pickler(stream).dump(result)
    return stream.getvalue()


def unpack_reply(payload: bytes, originals: Numbered) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return originals[number]

    return Unpickler(io.BytesIO(payload)).load()
