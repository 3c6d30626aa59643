from pathlib import Path

import pytest
from playwright.sync_api import expect

WORD = "闪电借"
MARKUP = [
    "![a](x.png) [b](y) **c** `d` <i>e</i> $x$ ~~f~~ :smile: :red[g] :material/home: :streamlit: 12:30:45",
    "# www.localhost.test a@localhost.test http://localhost/ -> <- -- >= <= ~= <-> \\* C:\\_x_",
]


@pytest.fixture
def open_tab(settle):
    def open_tab(page, name):
        page.get_by_role("tab", name=name).click()
        settle(page)
        return page

    return open_tab


@pytest.fixture
def explore(settle):
    def explore(page):
        page.get_by_role("link", name="Explore").click()
        settle(page)
        for label, text in (("Sentence A", WORD), ("Sentence B", "贷款")):
            page.get_by_label(label, exact=True).fill(text)
            page.keyboard.press("Enter")
            settle(page)
        return page.get_by_label("Shared sememes").locator(".mark-rect.role-mark").first.locator("path")

    return explore


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_role("tabpanel").locator("input[type=file]").set_input_files(file)


def test_an_own_word_changes_the_grid_for_that_visitor_alone(visit, open_tab, explore):
    page = visit("Lexicon")
    expect(page.locator(".th-entry")).to_contain_text("钱财 wealth")
    open_tab(page, "Your words")
    page.get_by_label("New word").fill(WORD)
    page.get_by_role("textbox", name="Means the same as").fill("贷款")
    page.get_by_role("button", name="Add word").click()
    expect(page.get_by_text("Your own words in use: 1")).to_be_visible()

    page.reload()
    expect(explore(page)).to_have_count(1)
    expect(page.locator(".th-link")).to_contain_text(f"{WORD} ↔ 贷款")
    expect(page.locator(".th-link")).to_contain_text("M = 1.00")
    expect(page.locator(".th-piece .own")).to_contain_text(WORD)

    stranger = visit()
    expect(explore(stranger)).to_have_count(2)
    expect(stranger.locator(".th-piece .own")).to_have_count(0)


def test_import_export_and_remove(visit, open_tab, settle):
    page = open_tab(visit("Lexicon"), "Your words")
    table = f"word,same_as,sememes\n{WORD},,借入 货币\n{WORD},,软件\n红富士,苹果,\n"
    upload(page, "words.csv", table)
    expect(page.get_by_text("New words: 2. Replacing yours: 0.")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Export").click()
    assert Path(started.value.path()).read_text(encoding="utf-8-sig") == table

    page.get_by_role("tabpanel").get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50})
    page.get_by_role("button", name="Remove selected").click()
    expect(page.get_by_text("Your own words in use: 1")).to_be_visible()


def test_export_straight_after_add_word_holds_that_word(visit, open_tab):
    page = open_tab(visit("Lexicon"), "Your words")
    for count, word in enumerate((WORD, "秒到贷", "随心花"), 1):
        page.get_by_label("New word").fill(word)
        page.get_by_role("textbox", name="Means the same as").fill("贷款")
        page.get_by_role("button", name="Add word").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="Export").click()
        assert word in Path(started.value.path()).read_text(encoding="utf-8-sig")
        expect(page.get_by_text(f"Your own words in use: {count}")).to_be_visible()
        expect(page.get_by_label("New word")).to_have_count(1)  # The old form stays until the run ends.
        expect(page.get_by_label("New word")).to_have_value("")


def test_an_uploaded_lexicon_gives_the_grid_and_is_named_until_it_is_deleted(visit, open_tab, settle):
    page = open_tab(visit("Lexicon"), "Lexicons")
    upload(page, "mine.csv", "word,sememes\n中国,东方 古国\n华夏,东方\n")
    page.get_by_role("button", name="Use this lexicon").click()
    expect(page.locator(".st-key-choice_lexicon input")).to_have_value("mine.csv")

    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".th-verdict")).to_contain_text("Lexicon: mine.csv")
    expect(page.locator(".th-link .shared")).to_have_text(["✓ 东方"] * 2)
    with page.expect_download() as started:
        page.locator(".st-key-report button:visible").click()
    assert "Lexicon: mine.csv" in Path(started.value.path()).read_text(encoding="utf-8")

    page.get_by_role("link", name="Lexicon").click()
    open_tab(page, "Lexicons")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator(".st-key-choice_lexicon")).to_have_count(0)


def test_the_open_tab_and_its_form_outlast_a_change_of_language_and_fit_a_phone(visit, open_tab, settle):
    page = open_tab(visit("Lexicon"), "Your words")
    page.get_by_label("New word").fill(WORD)
    page.get_by_text("中文", exact=True).click()
    expect(page.get_by_role("tab", selected=True)).to_have_text("自定义词")
    expect(page.get_by_label("新词")).to_have_value(WORD)

    page.get_by_test_id("stSidebarCollapseButton").locator("button").click()
    page.set_viewport_size({"width": 390, "height": 844})
    for name in ("查词", "自定义词", "未收录词", "选择词典"):
        open_tab(page, name)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_missing_word_of_an_upload_is_taught_in_place(visit, open_tab):
    page = open_tab(visit("Lexicon"), "Missing words")
    upload(page, "questions.csv", "question\n我想开通zelle\nZELLE怎么用\n我想用venmo\n")
    expect(page.get_by_text("2 different words had no entry")).to_be_visible()
    expect(page.get_by_role("heading", name="Teach “zelle”")).to_be_visible()
    panel = page.get_by_role("tabpanel")
    panel.get_by_role("textbox", name="Means the same as").fill("汇款")
    panel.get_by_role("button", name="Add word").click()
    expect(panel.get_by_role("gridcell", name="your own word, read as 汇款", include_hidden=True)).to_have_count(1)


def test_markup_in_a_file_stays_text_in_messages(visit, open_tab):
    page = open_tab(visit("Lexicon"), "Your words")
    for text in MARKUP:
        upload(page, "words.tsv", f"word\tsememes\n{WORD}\t{text}\n")
        alert = page.get_by_test_id("stAlertContentWarning").locator("p")
        expect(alert).to_contain_text("own words: " + " ".join(sorted(text.split())))
        expect(alert.locator("a, img, code, strong, em, del, .katex")).to_have_count(0)
