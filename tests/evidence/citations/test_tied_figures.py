"""A mark that holds the figure of another best play is not overwritten."""

import pytest

import oddsverify as ov

MODEL = """
import oddsverify as ov

moves = {"collect": ov.Pay(1), "triple": ov.Distribution({ov.Pay(0): 2, ov.Pay(3): 1})}
offer = ov.solve("offer", lambda state: ov.Choice(moves))
bets = {"offer": offer, "tripled": offer.following({"offer": "triple"})}
"""


def cited(save, request, old):
    text = f"It is <!-- oddsverify: model {request} -->{old}<!-- /oddsverify -->."
    page = save("page.md", text)
    try:
        ov.cite(page, models=[save("model.py", MODEL)])
    except ov.OddsError:
        assert page.read_text(encoding="utf-8") == text
        raise
    return page.read_text(encoding="utf-8").split("-->")[1].split("<!--")[0]


@pytest.mark.parametrize(
    ("form", "old"), [("", "1/3"), ("percent 1", "≈33.3%"), ("percent 1 locale=de", "≈33,3%"), ("odds 0", "3")]
)
def test_a_figure_of_another_tied_play_is_kept(save, form, old):
    with pytest.raises(ov.OddsError, match="'collect' and 'triple' tie"):
        cited(save, f"offer.best.hit_rate {form}", old)
    assert cited(save, f"tripled.hit_rate {form}", old) == old


@pytest.mark.parametrize("old", ["", "to come", "1/7", "100%"])
def test_any_other_text_is_replaced(save, old):
    assert cited(save, "offer.best.hit_rate", old) == "1"
