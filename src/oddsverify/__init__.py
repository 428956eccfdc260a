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
from oddsverify.counting.boards import Boards
from oddsverify.counting.cards import DECK, Card, cards
from oddsverify.counting.choosing import plainly
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.draws import Draws
from oddsverify.counting.exploring.explorer import explore
from oddsverify.counting.hands import Hands
from oddsverify.errors import LimitError, OddsError
from oddsverify.evidence.audit_files import audit_files
from oddsverify.evidence.audits import audit
from oddsverify.evidence.certificates import certify
from oddsverify.evidence.citations import cite
from oddsverify.evidence.comparing import compare
from oddsverify.evidence.log_checks import check_log
from oddsverify.evidence.plots import plot_board, plot_distribution, plot_funnel, plot_shares, plot_stakes
from oddsverify.evidence.samples import check_sample
from oddsverify.evidence.sheets import sheet
from oddsverify.readers.loading import load
from oddsverify.version import __version__ as __version__
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.formulas import rtp_formula
from oddsverify.wagers.graph import Choice
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.sessions import session
from oddsverify.wagers.solver import Solution, solve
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
