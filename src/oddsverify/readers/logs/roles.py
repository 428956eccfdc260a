"""The roles that a log's columns may have, by their headings."""

import re
from collections.abc import Mapping, Sequence

from oddsverify.readers.tables.columns import Need, Scheme
from oddsverify.readers.tables.headings import Heading

RESULTS = ("payout", "net", "multiplier")

# Each role's names in tiers, surest first.
_NAMES = {
    "stake": (
        "stake stakes",
        "wager wagered betamount stakeamount betsize",
        "staked wageramount amountbet amountwagered amountstaked betvalue stakesize coinin buyin",
        "bet",
        "amount",
    ),
    "payout": (
        "payout payouts",
        "win winamount paid winnings payoutamount gross",
        "winningamount amountwon wonamount amountpaid paidout totalwin totalpayout grosswin grosspayout winvalue",
    ),
    "net": ("net profit netprofit profitloss winloss pl pnl profitamount",),
    "multiplier": ("payoutmultiplier winmultiplier payoutmult winmult", "multiplier multipliers mult multi"),
    "bet": ("bet", "ticket mode bettype betname"),
}
_NO_MONEY = r"(?i)%|percent|odds|target|chance|balance"
# A tier for each name, so that a log with both a player and an account has no rival columns.
_WALLET = ("wallet", "walletid", "playerid", "player", "accountid", "account", "userid", "user", "username")


def _ranks(heading: Heading, names: Mapping[str, Sequence[str]]) -> dict[str, int]:
    found = {
        role: rank for role, tiers in names.items() for rank, tier in enumerate(tiers) if heading.name in tier.split()
    }
    is_result = "payout" in found or heading.name in ("", "result", "return")
    if heading.unit == "net" and (is_result or heading.name == "amount"):
        return {"net": 0}
    if heading.unit == "times" and is_result:
        return {"multiplier": 0}
    if heading.unit in ("percent", "one-in", "to-one") or heading.aside & {"cumulative", "running", "potential"}:
        return {}
    return found


def _likeliest(needs: Sequence[Need], titles: Sequence[str], free: Mapping[int, list[str]]) -> dict[str, int]:
    """Results are likeliest where there are losses, and stakes where there are the fewest different values."""
    left, picked = {at: cells for at, cells in free.items() if not re.search(_NO_MONEY, titles[at])}, {}
    if len(left) < len(needs):
        return {}
    if any("payout" in need.roles for need in needs):
        losses = {at: sum(bool(re.fullmatch(r"\W*0[.,0]*x?|[-−].*", cell)) for cell in free[at]) for at in free}
        at = max(left, key=lambda at: (losses[at], at))
        cells = left.pop(at)
        is_net, has_x = any(re.match(r"[-−]\d", cell) for cell in cells), any(cell[-1] in "x×" for cell in cells)
        picked["net" if is_net else "multiplier" if has_x else "payout"] = at
    if any("stake" in need.roles for need in needs):
        picked = {"stake": min(left, key=lambda at: (len(set(free[at])), -at))} | picked
    return picked


def log_scheme(wallets: bool) -> Scheme:
    """With `wallets`, a column that says whose the rounds are is looked for too."""
    names = _NAMES | {"wallet": _WALLET if wallets else ()}
    return Scheme(
        "a log",
        roles=tuple(names),
        ranks=lambda heading: _ranks(heading, names),
        needs=(
            Need("the stakes", ("stake",), "Stake or Wager", unless="multiplier"),
            Need("the results", RESULTS, "Payout, Profit or Multiplier"),
        ),
        alternatives=(RESULTS,),
        likeliest=_likeliest,
    )
