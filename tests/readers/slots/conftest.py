import pytest

import oddsverify as ov
from oddsverify.readers.toml import toml_line


@pytest.fixture
def slot(save):
    """Loads a slot file of these keys, whose tables may be in a.csv."""

    def slot(text, **keys):
        save("a.csv", text)
        return ov.load(save("slot.toml", "\n".join(["[slot]", *(toml_line(*pair) for pair in keys.items())])))

    return slot
