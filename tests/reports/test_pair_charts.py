import re
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest

from thnet.analysis.links import link_at
from thnet.language import in_language
from thnet.reports.document import Report
from thnet.reports.pair import charts
from thnet.reports.pair.cards import percent
from thnet.reports.pair.charts import Alignment
from thnet.reports.pictures import to_svg
from thnet.ui.explore.evidence import pair_report
from thnet.ui.models import shared_matcher

PAIR = ("我的卡的额度提高了", "我的额度降低")


@pytest.fixture(scope="module")
def found():
    return shared_matcher().explain(*PAIR)


def texts(chart):
    nodes = ElementTree.fromstring(to_svg(chart)).findall(".//{*}text")
    return ["".join(node.itertext()).replace("\u200b", "") for node in nodes]


def test_repeated_words_keep_their_own_rows(found):
    labels = texts(charts.sememe_grid(found))
    assert " ".join(found.words2 + found.words1) in " ".join(labels)
    assert found.words1.count("的") == 2


def test_the_grid_marks_identical_words_and_opposites_by_sign(found):
    grid = charts.clickable(charts.sememe_grid(found), link_at(found, 0, 0))
    signs = {cell["words"]: cell["sign"] for cell in grid["datasets"]["cells"]}
    assert (signs["额度 ↔ 额度"], signs["提高 ↔ 降低"], signs["我 ↔ 降低"]) == ("=", "≠", "")


@pytest.mark.parametrize("attention", [True, False])
@pytest.mark.parametrize("reverse", [True, False])
def test_before_and_after_share_one_scale(found, attention, reverse):
    view = Alignment.of(found, attention=attention, reverse=reverse)
    chart = charts.heatmaps(view)
    before, after, _ = (panel["layer"][0]["encoding"]["fill"]["scale"] for panel in chart["concat"])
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
        for chart in (charts.sememe_grid(found), charts.heatmaps(Alignment.of(found))):
            assert {word for word in found.words1 + found.words2 if len(word) <= 6} <= set(texts(chart))


def test_a_long_word_is_not_parted_inside_a_character():
    words = ["卡𠮷😀"] * 40
    zeros = np.zeros((1, 40))
    assert texts(charts.heatmaps(Alignment(["卡"], words, zeros, zeros, True))).count("卡𠮷😀") == 3 * 40


@pytest.mark.parametrize(("value", "shown"), [(1, "100.0%"), (0.99996, ">99.9%"), (0.5, "50.0%"), (1e-6, "<0.1%")])
def test_doubt_is_never_rounded_away(value, shown):
    assert percent(value) == shown


def test_a_report_keeps_its_language_and_its_charts_apart(found):
    html = in_language(lambda: pair_report(shared_matcher(), *PAIR, found).html(), "zh")()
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
