"""Writing a JSON object whose last member is a list too long to hold."""

import json
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any


def streamed_object(
    members: Mapping[str, Any], last_key: str, last_items: Iterable[Any], default: Callable[[Any], Any]
) -> Iterator[str]:
    """The text in pieces, each to be followed by a line end. `default` is as in `json.dumps`."""
    yield "{"
    for key, value in members.items():
        yield textwrap.indent(f"{json.dumps(key)}: {json.dumps(value, indent=2, default=default)},", "  ")
    yield f"  {json.dumps(last_key)}: ["
    previous = None
    for item in last_items:
        if previous is not None:
            yield f"    {previous},"
        previous = json.dumps(item, default=default)
    if previous is not None:
        yield f"    {previous}"
    yield "  ]"
    yield "}"
