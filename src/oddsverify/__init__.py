"""Exact proofs of the odds and return to player of games of chance.

>>> import oddsverify as ov
>>> dice = ov.Draws(range(1, 7), repeat=2).tally(sum)
>>> ov.audit(ov.Bet(dice, pays={7: "4 to 1"}), {"house_edge": "about 16.67%"}).holds
True
"""

from oddsverify import games as games
from oddsverify.arithmetic.judging import judge
from oddsverify.arithmetic.printing import format_number
from oddsverify.arithmetic.reading import exact
from oddsverify.counting.cards import DECK, Card, cards
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.exploring.explorer import explore
from oddsverify.counting.engines.plainly import plainly
from oddsverify.counting.spaces.boards import Boards
from oddsverify.counting.spaces.draws import Draws
from oddsverify.counting.spaces.hands import Hands
from oddsverify.errors import LimitError, OddsError
from oddsverify.evidence.audits.auditing import audit
from oddsverify.evidence.audits.files import audit_files
from oddsverify.evidence.certificates.certifying import certify
from oddsverify.evidence.citations.citing import cite
from oddsverify.evidence.comparisons import compare
from oddsverify.evidence.logs.checking import check_log
from oddsverify.evidence.samples.checking import check_sample
from oddsverify.readers.loading import load
from oddsverify.reports.plots import plot_board, plot_distribution, plot_funnel, plot_shares, plot_stakes
from oddsverify.reports.sheets import sheet
from oddsverify.solver.graph import Choice
from oddsverify.solver.solution import Solution, solve
from oddsverify.version import __version__ as __version__
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.formulas import rtp_formula
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.sessions import session
from oddsverify.wagers.wallet import Wallet

__all__ = [
    "DECK",
    "Bet",
    "Boards",
    "Card",
    "Choice",
    "Distribution",
    "Draws",
    "Hands",
    "LimitError",
    "OddsError",
    "Pay",
    "Solution",
    "Wallet",
    "audit",
    "audit_files",
    "cards",
    "certify",
    "check_log",
    "check_sample",
    "cite",
    "compare",
    "exact",
    "explore",
    "format_number",
    "judge",
    "load",
    "plainly",
    "plot_board",
    "plot_distribution",
    "plot_funnel",
    "plot_shares",
    "plot_stakes",
    "rtp_formula",
    "session",
    "sheet",
    "solve",
]
