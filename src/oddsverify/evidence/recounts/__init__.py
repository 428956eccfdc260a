"""The built-in games counted a second time, from their rules, by plain loops.

A prize priced at r/p returns r whatever p is. So nothing here uses the library's counting: what the
public functions pay is weighed by outcomes that are counted anew. Each file also holds the identities
that explain its game's results, checked by algebra and against the game.
"""

from collections.abc import Callable
from typing import Any

from oddsverify.evidence.recounts import bend_register, no_three_square, teen_patti
from oddsverify.evidence.recounts.recount import Recount

RECOUNTS: dict[str, Callable[[Any], Recount]] = {
    "bend-register": bend_register.recount,
    "no-three-square": no_three_square.recount,
    "teen-patti": teen_patti.recount,
}
