import pytest

import oddsverify as ov
from oddsverify.evidence.recounts import teen_patti
from oddsverify.games import TeenPatti

COUNTS = "52 trail, 48 pure_sequence, 720 sequence, 1,096 colour, 3,744 pair, 16,440 high_card"
EXAMPLES = (
    "As Js 7s is colour; 6h 7h 8h is pure_sequence; Ah 2s 3c is sequence; Qd Kh As is sequence; Ks Ac 2d is high_card"
)


def test_the_published_game_holds(audited):
    status, report = audited(TeenPatti())
    assert status == 0
    assert [(check["name"], check["detail"]) for check in report["checks"]] == [
        ("recount of hands", COUNTS),
        ("examples", EXAMPLES),
        ("order", "all 22,100 hands beat and tie as the rules say, in 741 strengths"),
        ("Muflis", "it reverses the order of all 22,100 hands and changes no count"),
        ("identity", "for r ≥ 4 ranks and s suits, the six closed forms add up to C(r·s, 3)"),
        ("closed forms", "they equal the enumerated counts for ranks×suits of 13×4, 4×1, 4×4, 5×2, 6×3, 7×5"),
    ]


def test_a_pair_that_beats_a_colour_is_caught(refuted):
    failed = refuted(TeenPatti(order="trail pure_sequence sequence pair colour high_card"))
    assert failed == {"order": "5c 2c 3c (colour) should beat Ah As Ks (pair), not lose to it"}


def test_a_2_3_as_the_lowest_run_is_caught(refuted):
    failed = refuted(TeenPatti(sequences="AKQ KQJ QJT JT9 T98 987 876 765 654 543 432 A23"))
    assert failed == {"order": "Ad 3c 2c (sequence) should beat Js Qs Kh (sequence), not lose to it"}


class RightCategories(TeenPatti):
    """Whatever is wrong with its strengths, it names each hand rightly."""

    category = TeenPatti().category


class SuitsBreakATie(RightCategories):
    def strength(self, hand):
        return 2 * super().strength(hand) + all(card.suit == "s" and card.rank >= 12 for card in hand)


class OddCardIgnored(RightCategories):
    def strength(self, hand):
        two_aces = [card.rank for card in hand].count(14) == 2
        return super().strength("As Ah 2c" if two_aces else hand)


class NeedsSortedCards(RightCategories):
    def strength(self, hand):
        return super().strength(hand) if hand[0].rank <= hand[2].rank else -1


@pytest.mark.parametrize(
    ("faulty", "expected", "found"),
    [(SuitsBreakATie, "tie", "beat"), (OddCardIgnored, "beat", "tie"), (NeedsSortedCards, "tie", "beat")],
)
def test_a_fault_within_a_category_is_caught(refuted, faulty, expected, found):
    failed = refuted(faulty())
    assert list(failed) == ["order"]
    assert f" should {expected} " in failed["order"]
    assert failed["order"].endswith(f", not {found} it")


def test_muflis_that_reverses_only_the_categories_is_caught(refuted, monkeypatch):
    def categories_reversed(lowest_wins=False, **rules):
        order = {"order": "high_card pair colour sequence pure_sequence trail"} if lowest_wins else {}
        return TeenPatti(**rules, **order)

    monkeypatch.setattr(teen_patti, "TeenPatti", categories_reversed)
    assert refuted(TeenPatti()) == {"Muflis": "Kh Ks Kd (trail) should beat Ah Ac Ad (trail), not lose to it"}


def test_counts_that_are_not_those_of_the_hands_are_caught(refuted):
    game = TeenPatti()
    right = dict(game.categories)
    game.categories = ov.Distribution(right | {"pair": 3745, "high_card": 16439})
    failed = refuted(game)
    assert list(failed) == ["recount of hands", "Muflis", "closed forms"]
    assert failed["recount of hands"] == f"{COUNTS}, but the game counts {dict(game.categories)}"
    assert failed["Muflis"] == f"it changes the counts to {right}"


def test_a_wrong_run_that_changes_no_count_is_caught(refuted):
    failed = refuted(TeenPatti(sequences="AKQ KA2 KQJ QJT JT9 T98 987 876 765 654 543 432"))
    assert list(failed) == ["recount of hands", "examples", "order"]
    assert failed["recount of hands"] == "the game takes Kc Ad 2c (high_card) for sequence"
    assert failed["examples"].endswith("Ah 2s 3c is high_card; Qd Kh As is sequence; Ks Ac 2d is sequence")


def test_a_closed_form_that_fits_only_the_full_deck_is_caught(refuted, monkeypatch):
    right = teen_patti.closed_forms
    monkeypatch.setattr(teen_patti, "closed_forms", lambda r, s: right(r, s) | {"trail": 4 * r})
    assert list(refuted(TeenPatti())) == ["identity", "closed forms"]
