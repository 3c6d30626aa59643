import re
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest

from thnet.analysis.links import link_at
from thnet.language import in_language
from thnet.reports.document import Report
from thnet.reports.pair.figures import percent
from thnet.reports.pair.heatmaps import PANELS, AlignmentView, heatmaps
from thnet.reports.pair.report import pair_report
from thnet.reports.pair.sememe_grid import sememe_grid
from thnet.reports.pair.view import JudgedPair, PairView
from thnet.reports.pictures import to_svg
from thnet.ui.models import shared_matcher

PAIR = ("我的卡的额度提高了", "我的额度降低")


@pytest.fixture(scope="module")
def found():
    return shared_matcher().explain(*PAIR)


def texts(chart):
    nodes = ElementTree.fromstring(to_svg(chart)).findall(".//{*}text")
    return ["".join(node.itertext()).replace("\u200b", "") for node in nodes]


def test_repeated_words_keep_their_own_rows(found):
    labels = texts(sememe_grid(found))
    assert " ".join(found.words2 + found.words1) in " ".join(labels)
    assert found.words1.count("的") == 2


def test_the_grid_marks_identical_words_and_opposites_by_sign(found):
    grid = sememe_grid(found, outlined=link_at(found, 0, 0))
    signs = {cell["words"]: cell["sign"] for cell in grid["datasets"]["cells"]}
    assert (signs["额度 ↔ 额度"], signs["提高 ↔ 降低"], signs["我 ↔ 降低"]) == ("=", "≠", "")


@pytest.mark.parametrize("attention", [True, False])
@pytest.mark.parametrize("reverse", [True, False])
def test_before_and_after_share_one_scale(found, attention, reverse):
    view = AlignmentView.of(found, attention=attention, reverse=reverse)
    chart = heatmaps(view, PANELS)
    before, after, _ = (panel["layer"][0]["encoding"]["fill"]["scale"] for panel in chart["hconcat"])
    assert before == after
    assert before["domain"][0] <= view.before.min() and view.after.max() <= before["domain"][1]
    cells = pd.DataFrame(chart["datasets"]["cells"])
    if attention:
        assert cells.groupby("i")["after"].sum().tolist() == pytest.approx([1] * len(view.rows), abs=1e-3)
    else:
        knowledge = found.knowledge.T if reverse else found.knowledge
        assert np.allclose(cells.pivot(index="i", columns="j", values="change"), found.gamma * knowledge, atol=1e-3)


def test_any_words_can_be_drawn():
    random = np.random.default_rng(0)
    pieces = [
        "'",
        '"',
        "\\",
        "<",
        "&",
        "]",
        "{",
        "😀",
        "𠮷",
        "datum",
        "constructor",
        "银行卡",
        "a" * 40,
        "0",
        "，",
        " ",
    ]
    for _ in range(6):
        first, second = ("卡" + "".join(random.choice(pieces, random.integers(1, 6))) for _ in range(2))
        found = shared_matcher().explain(first, second)
        for chart in (sememe_grid(found), heatmaps(AlignmentView.of(found), PANELS)):
            assert {word for word in found.words1 + found.words2 if len(word) <= 6} <= set(texts(chart))


def test_a_huge_grid_keeps_every_link_and_the_text_colour_of_the_page():
    found = shared_matcher().explain("我买了苹果，" * 16, "他卖掉香蕉。" * 16)
    grid = sememe_grid(found)
    drawn = {(cell["i"], cell["j"]) for cell in grid["datasets"]["cells"]}
    assert set(map(tuple, np.argwhere(found.knowledge).tolist())) <= drawn
    assert len(drawn) < found.knowledge.size / 2
    assert grid["usermeta"]["embedOptions"]["renderer"] == "svg"


def test_a_long_word_is_not_parted_inside_a_character():
    words = ["卡𠮷😀"] * 40
    zeros = np.zeros((1, 40))
    assert texts(heatmaps(AlignmentView(["卡"], words, zeros, zeros, True), PANELS)).count("卡𠮷😀") == 3 * 40


@pytest.mark.parametrize(("value", "shown"), [(1, "100.0%"), (0.99996, ">99.9%"), (0.5, "50.0%"), (1e-6, "<0.1%")])
def test_doubt_is_never_rounded_away(value, shown):
    assert percent(value) == shown


def test_a_report_keeps_its_language_and_its_charts_apart(found):
    view = PairView(JudgedPair(shared_matcher(), *PAIR, found), found, (0, 0))
    html = in_language(lambda: pair_report(view).html(), "zh")()
    assert '<html lang="zh">' in html and "共有义原" in html
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids)) > 0


def test_a_report_shows_markup_as_text():
    text = "<script>x</script>" + "长" * 80
    rows = pd.DataFrame({text: [text], "share": [0.123456]})
    chart = alt.Chart(rows.set_axis(["name", "share"], axis=1), title=text, width="container").mark_bar()
    html = Report(text).heading(text).paragraph(text).table(rows).chart(chart.encode(x="share", y="name")).html()
    assert "<script" not in html
    assert html.count("&lt;script&gt;x&lt;/script&gt;" + "长" * 80) >= 7
    assert "0.1235" in html
