import json
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from thnet import Matcher
from thnet.reports.pair.figures import percent

FIRST, SECOND = "医生说病人需要休息", "大夫让患者好好休息"
MARKUP = "<img src=x.png> ![a](y.png) 6222****1234 $x$ :smile:"

LONG = (
    "我上个星期在你们的网站上买了一台笔记本电脑，收到以后发现屏幕有裂痕，而且键盘也不太灵，请问怎么申请退货并且拿回3200元？",
    "上周我在你们网站购买了一部平板电脑，收到之后发现屏幕上有裂缝，键盘也很灵敏，请问该如何在七天之内申请退货并拿回2300元？",
)
ATTENTION = "Attention before and after γ·M"
# The parts of the page that stick out sideways, other than into a box that scrolls.
OVERFLOWING = """() => [...document.querySelectorAll('.stMain, .stMain .stHtml, .stMain .stVerticalBlock')]
    .filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.className)"""


@pytest.fixture(scope="module")
def base():
    return Matcher.load()


@pytest.fixture
def type_pair(settle):
    def type_pair(page, first, second):
        settle(page)  # Streamlit would take a click that is still on its way together with the typing.
        for label, text in (("Sentence A", first), ("Sentence B", second)):
            page.get_by_label(label, exact=True).fill(text)
            page.keyboard.press("Enter")
            settle(page)

    return type_pair


@pytest.fixture
def choose(settle):
    def choose(page, box, option):
        page.locator(f".st-key-choice_{box} input").click()
        page.get_by_role("option", name=option, exact=True).click()
        settle(page)

    return choose


def link_to(pair, **choices):
    return "?" + urlencode({"a": pair[0], "b": pair[1], **choices})


def box(page, name):
    return page.get_by_label(name, exact=True)


def cell(page, position):
    return (
        page.get_by_label("Shared sememes", exact=True)
        .locator(".mark-rect.role-mark")
        .first.locator("path")
        .nth(position)
    )


def download(page, key):
    with page.expect_download() as started:
        page.locator(f".st-key-{key} button:visible").click()
    return Path(started.value.path()).read_bytes()


def probability(page):
    return page.locator(".th-figure b").first


def test_the_first_screen_has_the_verdict_and_the_evidence(visit):
    page = visit()
    link = page.locator(".th-link")
    expect(link).to_contain_text("中国 ↔ 华夏")
    for sememe in ("国家 country", "地方 place"):
        expect(link.locator(".shared", has_text=sememe).first).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".th-verdict")).to_be_in_viewport(ratio=0.99)
    expect(cell(page, -1)).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_test_id("stVegaLiteChart").filter(has_text="华夏")).to_have_count(5)
    expect(page.get_by_text("Deploy", exact=True)).to_have_count(0)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert {urlsplit(url).netloc for url in fetched} == {urlsplit(page.url).netloc}


def test_the_card_the_pictures_and_the_report_follow_the_cell_gamma_and_direction(visit, type_pair, base):
    page, found = visit(), base.explain(FIRST, SECOND)
    type_pair(page, FIRST, SECOND)
    expect(page.locator(".th-label")).to_contain_text(found.prediction.title())
    expect(probability(page)).to_have_text(percent(found.probability))

    for first, second in (("说", "休息"), ("病人", "患者")):
        i, j = found.words1.index(first), found.words2.index(second)
        cell(page, i * len(found.words2) + j).click()
        expect(page.locator(".th-link")).to_contain_text(f"{first} ↔ {second}")
        picked = {text.split()[1] for text in page.locator(".th-link .shared").all_inner_texts()}
        assert picked == set(found.shared_sememes[i][j])

    page.get_by_role("slider").press("Home")
    page.get_by_text("B → A").click()
    moved = base.explain(FIRST, SECOND, gamma=0)
    shares = [f"{moved.reverse_attention_before[j, i]:.0%}"] * 2
    expect(page.locator(".th-gain b")).to_have_text(shares)
    figures = [moved.probability, moved.probability, found.probability_without_knowledge]
    expect(page.locator(".th-reliance b")).to_have_text([percent(figure) for figure in figures])

    settings = f"B → A · γ = 0.00, moved from the trained {found.gamma:.2f}"
    assert settings in download(page, "explore_attention_svg").decode()
    report = download(page, "report").decode()
    assert settings in report
    assert re.search("Attention of (..) on (..)", report).groups() == ("患者", "病人")

    page.get_by_text("中文", exact=True).click()
    expect(page.locator(".th-gain")).to_contain_text("“患者”对“病人”的注意力 γ = 0.00")


def test_a_moved_gamma_stays_with_its_pair(visit, settle, base):
    page = visit()
    page.get_by_role("slider").press("Home")
    expect(page.get_by_text("With γ = 0.00")).to_be_visible()
    page.get_by_text("Negation", exact=True).click()
    expect(page.get_by_text(f"With γ = {base.gamma:.2f}")).to_be_visible()
    page.get_by_role("slider").press("Home")
    page.get_by_role("button", name="Reset γ").click()
    settle(page)
    expect(page.get_by_text(f"With γ = {base.gamma:.2f}")).to_be_visible()


def test_report_straight_after_typing_saves_the_pair_in_the_boxes(visit):
    page = visit()
    for typed in ("中国的历史并不悠久", "美国的首都在哪里", "今天下雨"):
        box(page, "Sentence A").fill(typed)
        assert f"A: {typed}" in download(page, "report").decode()


@pytest.mark.parametrize(
    ("control", "lands_in"),
    [(".st-key-pin button", "first"), (".st-key-swap button", "second"), ("text=中文", "first")],
)
def test_a_click_keeps_a_typed_edit(visit, settle, control, lands_in):
    page = visit()
    target = page.locator(control).filter(visible=True)
    box(page, "Sentence A").fill(FIRST)
    target.click(delay=30)  # The edit's own run has begun when the button is let go.
    settle(page)
    expect(page.locator(f".st-key-{lands_in} input")).to_have_value(FIRST)
    for summary in page.locator(".th-summary").all():  # Pin gives two.
        expect(summary).to_contain_text("医生")


def test_a_pinned_pair_stands_beside_the_next_in_the_report_and_in_either_language(visit, type_pair, base):
    page = visit()
    pinned = probability(page).inner_text()
    page.locator(".st-key-pin button:visible").click()
    type_pair(page, FIRST, SECOND)
    expect(page.locator(".th-figure b")).to_have_text([pinned, percent(base.explain(FIRST, SECOND).probability)])
    report = download(page, "report").decode()
    assert f"A: {FIRST}" in report and "A: 中国的历史十分悠久" in report

    page.get_by_text("中文", exact=True).click()
    expect(page.locator(".th-verdict").first).to_contain_text("通用")
    assert re.findall("[a-z]{4,} [a-z]{2,} [a-z]{3,}", page.locator("body").inner_text()) == []
    page.locator(".st-key-pin button:visible").click()
    expect(page.locator(".th-verdict")).to_have_count(1)


def test_a_link_reopens_the_pair_and_is_the_only_address_that_holds_it(visit, type_pair, choose):
    page, pair = visit(), ("100% 是 A&B#1 吗?", "a+b=c")
    type_pair(page, *pair)
    choose(page, "model", "paper")
    assert urlsplit(page.url).query == ""
    page.get_by_role("button", name="Link").click()
    link = page.get_by_test_id("stCode").inner_text()

    other = visit("?" + urlsplit(link).query)
    assert link.startswith(other.url.rstrip("/"))
    assert (box(other, "Sentence A").input_value(), box(other, "Sentence B").input_value()) == pair
    expect(other.locator(".th-verdict")).to_have_text(page.locator(".th-verdict").text_content())
    expect(other.locator(".th-verdict")).to_contain_text("paper · Banking")
    assert urlsplit(other.url).query == ""


def test_language_follows_the_browser_and_choices_last(visit, choose, type_pair, settle):
    expect(visit(locale="zh-CN").get_by_role("heading", level=1)).to_have_text("探索")
    page = visit()
    page.get_by_text("Negation", exact=True).click()
    settle(page)
    choose(page, "task", "Banking")
    page.get_by_text("中文", exact=True).click()
    settle(page)
    page.get_by_role("button", name="交换").click()
    expect(page.get_by_label("句子 A", exact=True)).to_have_value(re.compile("不可以"))

    page.get_by_role("link", name="词典").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("词典")
    page.get_by_role("link", name="探索").click()
    expect(page.get_by_label("句子 A", exact=True)).to_have_value(re.compile("不可以"))
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("探索")
    expect(page.locator(".st-key-choice_task input")).to_have_value("银行")


def test_a_long_pair_fits_a_laptop_and_a_phone_and_reads_in_the_dark(visit):
    page = visit(link_to(LONG), color_scheme="dark")
    for name in ("Shared sememes", ATTENTION, "Words that the verdict rests on"):
        chart = page.get_by_label(name, exact=True)
        label = chart.locator("text", has_text="上个星期").first
        expect(label).to_have_css("fill", re.compile(r"rgb\(2\d\d, 2\d\d, 2\d\d\)|currentcolor"))
        assert float(label.get_attribute("font-size").removesuffix("px")) >= 12
        assert chart.evaluate("chart => chart.scrollWidth <= chart.clientWidth")
    page.get_by_label(ATTENTION, exact=True).evaluate("chart => chart.scrollIntoView({block: 'center'})")
    expect(page.get_by_label(ATTENTION, exact=True)).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_test_id("stSlider")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(OVERFLOWING) == []

    page.get_by_test_id("stSidebarContent").hover()
    page.get_by_test_id("stSidebarCollapseButton").locator("button").click()
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function(f"({OVERFLOWING})().length == 0")
    assert box(page, "Sentence A").bounding_box()["width"] > 300
    grid = page.get_by_label("Shared sememes", exact=True)
    grid.evaluate("chart => { chart.scrollIntoView(); chart.scrollLeft = chart.scrollWidth }")
    expect(cell(page, 0)).not_to_be_in_viewport()
    expect(grid.locator("text", has_text="上个星期")).to_be_in_viewport(ratio=0.99)


def test_markup_stays_text_on_the_page_and_in_the_report(visit, type_pair, tmp_path):
    page = visit()
    type_pair(page, MARKUP, "</svg><script>document.title='x'</script>卡号")
    assert "".join(page.locator(".th-piece.top > span").all_inner_texts()).replace(" ", "") == MARKUP.replace(" ", "")
    expect(page.locator('[data-testid="stMain"] img')).to_have_count(0)
    assert download(page, "explore_attention_png").startswith(b"\x89PNG")
    assert download(page, "explore_grid_svg").startswith(b"<svg")

    report = tmp_path / "report.html"
    report.write_bytes(download(page, "report"))
    shown = probability(page).inner_text()
    page.context.set_offline(True)
    page.goto(report.as_uri())
    expect(page.get_by_text(f"A: {MARKUP}")).to_be_visible()
    expect(probability(page)).to_have_text(shown)
    expect(page.locator("figure svg")).to_have_count(3)
    expect(page.locator("script, img, link, a")).to_have_count(0)


def test_a_damaged_model_is_named_and_can_be_left(visit, choose, server_data, base):
    name = "__my__ model (1)"
    folder = shutil.copytree(base.folder, server_data / "models" / name)
    try:
        (folder / "config.json").write_text(json.dumps({"format": 1})[:5])
        page = visit()
        choose(page, "model", name)
        expect(page.locator('[data-testid="stMain"]').get_by_role("alert")).to_contain_text(f"{name} is damaged")
        expect(page.locator('[data-testid="stException"]')).to_have_count(0)
        choose(page, "model", "paper")
        expect(page.locator(".th-verdict")).to_be_visible()
    finally:
        shutil.rmtree(folder)
