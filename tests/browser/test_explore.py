import json
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from thnet import Matcher
from thnet.reports.pair.cards import percent

FIRST, SECOND = "医生说病人需要休息", "大夫让患者好好休息"
MARKUP = "<img src=x.png> ![a](y.png) 6222****1234 $x$ :smile:"


@pytest.fixture(scope="module")
def base():
    return Matcher.load()


@pytest.fixture
def type_pair(settle):
    def type_pair(page, first, second):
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


def cell(page, position):
    return page.get_by_label("Shared sememes").locator(".mark-rect.role-mark").first.locator("path").nth(position)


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
    expect(page.get_by_test_id("stVegaLiteChart").filter(has_text="华夏")).to_have_count(3)
    expect(page.get_by_text("Deploy", exact=True)).to_have_count(0)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert {urlsplit(url).netloc for url in fetched} == {urlsplit(page.url).netloc}


def test_type_a_pair_click_a_cell_and_move_gamma(visit, type_pair, base):
    page, found = visit(), base.explain(FIRST, SECOND)
    type_pair(page, FIRST, SECOND)
    expect(page.locator(".th-label")).to_contain_text(found.prediction.title())
    expect(page.locator(".th-figure b")).to_have_text(
        [percent(found.probability), percent(found.probability_without_knowledge)]
    )

    for first, second in (("病人", "患者"), ("医生", "大夫"), ("说", "休息")):
        i, j = found.words1.index(first), found.words2.index(second)
        cell(page, i * len(found.words2) + j).click()
        expect(page.locator(".th-link")).to_contain_text(f"{first} ↔ {second}")
        picked = {text.split()[1] for text in page.locator(".th-link .shared").all_inner_texts()}
        assert picked == set(found.shared_sememes[i][j])

    page.get_by_role("slider").press("Home")
    expected = percent(base.explain(FIRST, SECOND, gamma=0).probability)
    expect(page.get_by_text("With γ = 0.00")).to_contain_text(expected)
    page.get_by_role("button", name="Reset γ").click()
    expect(page.get_by_text(f"With γ = {found.gamma:.2f}")).to_contain_text(percent(found.probability))


def test_pin_edit_and_compare(visit, type_pair, settle, base):
    page = visit()
    pinned = probability(page).inner_text()
    page.locator(".st-key-pin button:visible").click()
    type_pair(page, FIRST, SECOND)
    figures = page.locator(".th-label + .th-figure b")
    expect(figures).to_have_text([pinned, percent(base.explain(FIRST, SECOND).probability)])
    page.locator(".st-key-pin button:visible").click()
    expect(page.locator(".th-verdict")).to_have_count(1)


def test_language_follows_the_browser_and_choices_last(visit, choose, type_pair, settle):
    expect(visit(locale="zh-CN").get_by_role("heading", level=1)).to_have_text("探索")
    page = visit()
    page.get_by_text("Negation").click()
    settle(page)
    choose(page, "task", "Banking")
    page.get_by_text("中文", exact=True).click()
    settle(page)
    page.get_by_role("button", name="交换").click()
    expect(page.get_by_label("句子 A", exact=True)).to_have_value(re.compile("不可以"))
    assert re.findall("[a-z]{4,} [a-z]{2,} [a-z]{3,}", page.locator("body").inner_text()) == []

    page.get_by_role("link", name="词典").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("词典")
    page.get_by_role("link", name="探索").click()
    expect(page.get_by_label("句子 A", exact=True)).to_have_value(re.compile("不可以"))
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("探索")
    expect(page.locator(".st-key-choice_task input")).to_have_value("银行")


def test_a_long_pair_fits_the_page_and_reads_in_the_dark(visit):
    page = visit(color_scheme="dark")
    page.get_by_text("Long pair").click()
    for chart in ("Shared sememes", "Attention before and after γ·M", "Words that the verdict rests on"):
        label = page.get_by_label(chart).locator("text", has_text="上个星期").first
        expect(label).to_have_css("fill", re.compile(r"rgb\(2\d\d, 2\d\d, 2\d\d\)|currentcolor"))
        assert float(label.get_attribute("font-size").removesuffix("px")) >= 12
    assert page.locator('[class*="st-key-th_scroll"]').evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth)"
    )


def test_markup_stays_text_on_the_page_and_in_the_report(visit, type_pair, tmp_path):
    page = visit()
    type_pair(page, MARKUP, "</svg><script>document.title='x'</script>卡号")
    assert "".join(page.locator(".th-chips").first.inner_text().replace("?", "").split()) == MARKUP.replace(" ", "")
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
