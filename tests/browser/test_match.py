import csv
import io

import openpyxl
from playwright.sync_api import expect

FAQ = [
    ["标准问", "客人原话", "答案"],
    ["几点开门", "什么时候营业\n早上几点开始营业", "**九点**"],
    ["怎么退货", "退货怎么申请\n如何把东西退掉", "在订单页"],
    ["怎么开发票", "发票在哪里申请\n可以开票吗", "找前台"],
]
PARKING, PETS = ["停车场在哪里", "停车场收费吗", "有没有停车场"], ["能带宠物吗", "宠物可以进去吗"]
QUESTIONS = [
    ["编号", "问题", "标准问"],
    ["007", "幾點開門", "几点开门"],
    ["008", "可以开票吗", "怎么开发票"],
    ["009", "", ""],
    *([f"1{number}", text, ""] for number, text in enumerate(PARKING + PETS)),
]


def upload(page, key, name, rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content.getvalue()}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def saved(page, key):
    with page.expect_download() as started:
        page.locator(f".st-key-{key} button:visible").click()
    return started.value.path().read_text(encoding="utf-8-sig")


def download(page, stem):
    page.locator(f".st-key-match_download_{stem} button:visible").first.click()
    rows = list(csv.DictReader(io.StringIO(saved(page, f"match_{stem}_csv"))))
    page.keyboard.press("Escape")
    return rows


def click_row(page, key, row):
    corner = page.locator(f"[class*=st-key-{key}]").bounding_box()
    page.mouse.click(corner["x"] + 16, corner["y"] + 52 + 30 * row, delay=100)


def select_first_dot(page):
    dot = page.locator(".js-plotly-plot .point").first.bounding_box()
    page.mouse.move(dot["x"] - 2, dot["y"] + dot["height"] + 2)
    page.mouse.down()
    page.mouse.move(dot["x"] + dot["width"] + 2, dot["y"] - 2, steps=4)
    page.mouse.up()


def upload_faq(page, settle):
    """The name of its second column does not say what it holds, so the page asks."""
    page.get_by_text("The FAQ: see what").click()
    upload(page, "match_faq", "shop_faq.xlsx", FAQ)
    expect(page.get_by_text("Does the column “客人原话”")).to_be_visible()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("3 entries with 9 phrasings")).to_be_visible()
    expect(page.locator(".st-key-match_faq_box")).to_contain_text("什么时候营业")
    page.get_by_text("The FAQ: see what").click()
    settle(page)


def test_a_typed_question_gets_different_entries_each_explained_and_the_faq_is_checked(visit, settle):
    page = visit("Match")
    expect(page.locator(".th-sentences")).to_contain_text("到账")
    upload_faq(page, settle)
    page.locator("[class*=st-key-match_question_] input").fill("什麼時候營業")
    page.keyboard.press("Enter")
    expect(page.locator(".th-sentences")).to_contain_text("营业")
    settle(page)
    hits = page.locator("[class*=st-key-match_hit]")
    for answer in ("**九点**", "在订单页", "找前台", "No match"):
        expect(hits).to_contain_text(answer)
    click_row(page, "match_hit", 2)
    expect(page.locator(".th-sentences")).not_to_contain_text("营业")
    page.get_by_role("slider", name="Threshold").first.press("Home")
    expect(hits).not_to_contain_text("No match")

    page.get_by_text("Check the FAQ").click()
    page.get_by_role("button", name="Start the check").click()
    page.get_by_role("tab", name="Quality").click(timeout=120_000)
    expect(page.get_by_text("are outside the FAQ. Threshold: 0%.")).to_be_visible()
    assert "Entries that overlap" in saved(page, "check_report")


def test_from_a_sheet_to_matches_figures_topics_and_new_faq_rows(visit, settle):
    page = visit("Match", height=1200)
    page.get_by_text("A file of questions").click()
    settle(page)
    upload(page, "match_questions", "asked.xlsx", QUESTIONS)
    expect(page.get_by_text("asked.xlsx ·")).to_be_visible()
    upload_faq(page, settle)
    page.get_by_role("button", name="Match the questions").click()
    page.wait_for_url("**/*job=*")
    page.reload()
    page.get_by_role("slider", name="Threshold").press("Home", timeout=120_000)
    expect(page.get_by_text("7 of 8 questions have a match (88%) at a threshold of 0%.")).to_be_visible()
    page.get_by_role("slider", name="Threshold").press("End")
    expect(page.get_by_text("2 of 8 questions have a match (25%) at a threshold of 100%.")).to_be_visible()
    page.get_by_text("With a match").click()
    expect(page.get_by_text("Download 2")).to_be_visible()
    rows = download(page, "matches")
    assert [row["编号"] for row in rows] == ["007"] * 3 + ["008"] * 3
    assert [rows[3][name] for name in ("match", "phrasing", "verdict")] == ["怎么开发票", "可以开票吗", "match"]
    assert "With a match: 2 of 8" in saved(page, "match_report")

    page.get_by_role("tab", name="Quality").click()
    expect(page.locator(".st-key-match_figures")).to_contain_text("Answered, and right100.0%")

    page.get_by_role("button", name="Topics of the 5 unanswered").click()
    expect(page.get_by_text("Questions with no match at 100%: 5 · topics: 2")).to_be_visible(timeout=120_000)
    expect(page.locator(".js-plotly-plot .point")).to_have_count(5)
    settle(page)
    click_row(page, "topics_table", 1)
    expect(page.get_by_text("In the chosen topics")).to_be_visible()
    (new,) = download(page, "new_entries")
    assert list(new) == FAQ[0]
    assert {new["标准问"], new["客人原话"]} == set(PETS)

    settle(page)
    select_first_dot(page)
    expect(page.get_by_text("Selected on the map")).to_be_visible()
    assert [(row["问题"], row["topic_name"]) for row in download(page, "questions")] == [
        (min(PARKING + PETS), "停车场")
    ]
    page.get_by_role("slider", name="Coarser or finer").press("End")
    expect(page.get_by_text("topics: 5")).to_be_visible()
    expect(page.get_by_role("button", name="asked.xlsx → shop_faq.xlsx")).to_be_visible()


def test_duplicates_are_grouped_in_chinese_and_the_download_follows_the_search(visit, settle):
    page = visit("Match", locale="zh-CN")
    page.get_by_role("tab", name="查找重复").click()
    upload(page, "match_sentences", "list.xlsx", [["句子"], ["怎么退货"], ["怎麼退貨"], ["怎么 退货"], ["鲸鱼吃啥"]])
    expect(page.get_by_text("list.xlsx · 4")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="开始分组").click()
    expect(page.get_by_text("句子：4 · 分组：2")).to_be_visible(timeout=120_000)
    page.get_by_role("textbox", name="搜索").fill("退")
    assert [(row["句子"], row["group_size"]) for row in download(page, "unique")] == [("怎么退货", "3")]
    page.locator(".st-key-job_back button").click()
    expect(page.get_by_text("list.xlsx · 4")).to_be_visible()
