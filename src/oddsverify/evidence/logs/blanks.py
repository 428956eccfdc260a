"""The empty cells among a bet's choices, and what they leave of the test of its odds."""

from collections import Counter

from oddsverify.readers.logs.rounds import Round


class Blanks:
    """`hide_choices` says whether some lost round lacks a value that has no default."""

    def __init__(self) -> None:
        self.hide_choices = False
        self._losses, self._has_wins = 0, False
        self._in_losses: Counter[str] = Counter()  # By parameter.
        self._in_wins: set[str] = set()
        self._first_rows: dict[str, int] = {}
        self._without_default: set[str] = set()

    def add(self, played: Round) -> None:
        blanks = played.choice.blanks
        if played.payout:
            self._has_wins = True
            self._in_wins.update(blanks)
            return
        self._losses += 1
        for name in blanks:
            self._in_losses[name] += 1
            self._first_rows.setdefault(name, played.row)
        if played.choice.wager is None:
            self.hide_choices = True
            self._without_default.update(played.choice.lacking)

    @property
    def only_when_won(self) -> list[str]:
        """The parameters that every won round gives, and no lost one. A default cannot be what the lost ones had."""
        never_in_losses = (name for name, losses in self._in_losses.items() if losses == self._losses)
        return [
            name
            for name in never_in_losses
            if name in self._without_default or (self._has_wins and name not in self._in_wins)
        ]

    def warning(self, bet: str) -> str | None:
        if names := self.only_when_won:
            effect = "went untested, and the rounds that paid were checked for their payouts alone"
        elif names := [name for name in self._in_losses if name in self._without_default]:
            effect = "were tested only for paying too seldom"
        else:
            return None
        name = names[0]
        cause = f"{self._in_losses[name]:,} lost round(s) have no {name}, the first in row {self._first_rows[name]}"
        return f"the odds of {bet} {effect}, as {cause}: for a full test, fill them in"
