"""What the headings, keys and first cells of a keno or plinko table say."""

import re
from enum import Enum, auto
from typing import NamedTuple

from oddsverify.arithmetic.reading import exact, tidy
from oddsverify.readers.multipliers.prices import price_in
from oddsverify.readers.tables.accounting import heads_remarks
from oddsverify.readers.tables.headings import read_heading, words
from oddsverify.readers.tables.totals import Summary, summary_kind


class LabelAxis(Enum):
    """What a label tells about a prize."""

    SIZE = auto()  # Keno's picks, or plinko's rows.
    OUTCOME = auto()  # Keno's catches, or plinko's pocket.
    RISK = auto()  # Any name that tells one bet from another.
    DOWN = auto()  # A bare number at the start of a row, or an outer key.
    ACROSS = auto()  # A bare number over a column, or an inner key.
    PLACE = auto()  # The place of a number in a list, from 0.
    LIST = auto()  # The place of a list among lists, from 0.


class Content(Enum):
    """What a number is."""

    PRIZE = auto()
    RETURN = auto()
    EDGE = auto()
    CHANCE = auto()
    TOTAL = auto()  # Of some prizes.
    TOTAL_CHANCE = auto()
    TOP_PRIZE = auto()
    PRICE = auto()
    BALLS = auto()
    DRAWN = auto()
    REMARK = auto()


Role = LabelAxis | Content
"""What a column, or the value of a key, holds."""

AND_MORE = 10**9  # Where a range such as "12+" ends.


class Label(NamedTuple):
    """A `number` on an `axis`, or the `name` of a risk level. A range such as "8-9" has a `last` number too."""

    axis: LabelAxis
    number: int = 0
    last: int | None = None
    name: str = ""


COUNTS = r"weights?|combinations|ways"  # The headings of chances that are given as counts.
_SIZE = r"picks?|picked|spots?|marks?|marked|selections?|selected|chosen|played|rows?|lines?|pins"
_OUTCOME = (
    r"catch(es)?|caught|hits?|match(es|ed|ing)?|correct|gems?|pockets?|slots?|buckets?|bins?|positions?|right bounces"
)
_PRIZE = r"pay ?(outs?|tables?|offs?)?|pays|prizes?|wins?|winnings|awards?|multipliers?|multis?|mults?"
_RISK = r"(very |ultra )?(classic|low|medium|mid|med|normal|high|easy|hard|expert|extreme|standard)"
_FILLER = re.compile(r"\b(number of|numbers?|num|no|n|count|index|game|x|risk|level|per|of|the|you|your)\b")
_ROLES: dict[Role, str] = {
    LabelAxis.SIZE: rf"(spots? |balls? )?({_SIZE})",
    LabelAxis.OUTCOME: rf"(spots? |balls? )?(drawn )?({_OUTCOME})",
    LabelAxis.RISK: r"risks|difficulty|volatility|modes?|variants?",
    Content.RETURN: r"(.* )?(rtps?|returns?|payback|contribution|ev|expected value)( to player)?",
    Content.EDGE: r"(house )?(edge|advantage)|hold",
    Content.CHANCE: rf"(.* )?(probabilit(y|ies)|probs?|chances?|odds|frequency|hit rate|{COUNTS})( .*)?",
    Content.TOP_PRIZE: rf"(max|maximum|top) ({_PRIZE})",
    Content.PRICE: r"(ticket |base )?(bet|stake|wager|cost|price)( amount| size)?",
    Content.BALLS: r"(total )?balls|total|pool( size)?",
    Content.DRAWN: r"(balls )?(drawn|draws?)( size)?",
    Content.PRIZE: rf"(.* )?({_PRIZE})( amounts?)?|amounts?|values?|tables?|data|config|keno|plinko",
}
_WHOLE = re.compile(r"(-?\d{1,9})(?:[.,]0{1,2})?")
_WITH_EXPONENT = re.compile(r"\d{1,9}(?:[.,]\d{0,20})?e[+-]?\d{1,2}", re.IGNORECASE)
_SOME_OF = re.compile(r"(?<![\d.])(\d{1,9}) ?(?:/|of|out of) ?(\d{1,9})")
_RANGE = re.compile(r"(\d{1,9}) ?(?:(?:-|–|to) ?(\d{1,9})|\+|or more)")


def _nouns(text: str) -> str:
    return " ".join(_FILLER.sub(" ", text).split())


def role_of(title: str) -> Role | None:
    """What stands under a heading or a key, or None if it does not say. "Catch 3" and "Low" are labels instead."""
    title = title[:200]
    if numbered_labels(title, LabelAxis.ACROSS):
        return None
    if summary_kind(title) in (Summary.TOTAL, Summary.SUBTOTAL):
        return Content.TOTAL
    if heads_remarks(title):
        return Content.REMARK
    if price_in(title):
        return Content.PRIZE
    heading = read_heading(title)
    said = " ".join(heading.nouns)
    nouns = _nouns(said)
    if re.search(rf"\d|\b{_RISK}\b", nouns):
        return None
    if not nouns and {"risk", "level"} & set(heading.nouns):
        return LabelAxis.RISK
    if not said and heading.unit in ("one-in", "times"):
        return Content.CHANCE if heading.unit == "one-in" else Content.PRIZE
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, nouns)), None)


def names_a_prize(text: str) -> bool:
    """Whether a text is a prize in words, such as "Free play" or "Jackpot"."""
    return bool(re.fullmatch(r"free (play|ticket|game|bet)s?|jackpot|progressive( jackpot)?|push", words(text[:200])))


def names_a_risk(text: str) -> bool:
    """Whether a text is like "Low", "High risk" or "Medium payout"."""
    return bool(re.fullmatch(rf"{_RISK}( ({_PRIZE}))?", _nouns(words(text[:200]))))


def risk_label(text: str) -> Label:
    """The label for a risk level, which is called "Low" where the text is "Low risk" or "Low payout"."""
    if names_a_risk(text):
        text = re.sub(rf"(?i)[\W_]*(risk|level|{_PRIZE})[\W_]*", "", text)
    return Label(LabelAxis.RISK, name=str(text))


def without_exponent(text: str) -> str:
    """Write a whole number such as 1.20E+01 as 12, and leave any other text as it is.

    A spreadsheet's scientific format is often set for a whole table, and so for its picks and catches too.
    """
    if not _WITH_EXPONENT.fullmatch(text):
        return text
    number = exact(text.replace(",", "."))
    return str(number) if number.denominator == 1 else text


def numbered_labels(text: str, bare_axis: LabelAxis) -> list[Label]:
    """The labels in a text such as "3", "Pick 3", "8-9", "2 of 3" or "8 low". Any other text has none.

    A number is on the `bare_axis`, unless a word beside it says what it counts.
    """
    plain = without_exponent(tidy(text[:200]))
    if whole := _WHOLE.fullmatch(plain):
        return [Label(bare_axis, int(whole[1]))]
    some_of = _SOME_OF.search(plain)
    span = _RANGE.search(plain)
    numbers = re.findall(r"\d+", plain)
    said = _nouns(re.sub(r"\d+|\b(to|or more|out)\b|[()]", " ", words(text[:200])))
    if some_of and len(numbers) == 2 and re.fullmatch(rf"({_OUTCOME})? ?({_SIZE})?", said):
        return [Label(LabelAxis.OUTCOME, int(some_of[1])), Label(LabelAxis.SIZE, int(some_of[2]))]
    meaning = re.fullmatch(
        rf"(?P<before>{_RISK})? ?(?:(?P<size>{_SIZE})|(?P<outcome>{_OUTCOME}))? ?(?P<after>{_RISK})?", said
    )
    expected_numbers = 2 if span and span[2] else 1
    if not meaning or len(numbers) != expected_numbers or len(numbers[0]) > 9 or re.search(r"[$€£%]", plain):
        return []
    axis = bare_axis
    if meaning["size"] or meaning["outcome"]:
        axis = LabelAxis.SIZE if meaning["size"] else LabelAxis.OUTCOME
    numbered = Label(axis, int(numbers[0]), int(span[2] or AND_MORE) if span else None)
    risk = re.search(_RISK, text, re.IGNORECASE)
    if not risk:
        return [numbered]
    named = Label(LabelAxis.RISK, name=risk[0])
    return [numbered, named] if re.search(r"\d", text[: risk.start()]) else [named, numbered]


def title_labels(title: str) -> list[Label]:
    """The labels in the title of a table, such as "Pick 3 prizes" or "8 rows, low risk". It may have none."""
    said = words(title[:200])
    labels = []
    numbers = set(re.findall(r"\d{1,9}", said))
    if len(numbers) == 1 and re.search(rf"\b({_SIZE}) \d|\d ({_SIZE})\b", said):
        labels.append(Label(LabelAxis.SIZE, int(numbers.pop())))
    risks = [match[0] for match in re.finditer(rf"\b{_RISK}\b", title[:200], re.IGNORECASE)]
    if len(risks) == 1:
        labels.append(Label(LabelAxis.RISK, name=risks[0]))
    return labels


def labels_in(text: str, bare_axis: LabelAxis) -> list[Label]:
    """The labels in a text, as `numbered_labels` gives them. A text that has none is the name of a risk level."""
    if bare_axis is LabelAxis.RISK:
        return [risk_label(f"risk{text}" if text.isdecimal() else text)]
    return numbered_labels(text, bare_axis) or [risk_label(text)]
