import csv

from playwright.sync_api import expect


def upload(page, key, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def download(page, stem):
    page.locator(f".st-key-match_download_{stem} button:visible").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="CSV", exact=True).click()
    return list(csv.DictReader(started.value.path().read_text(encoding="utf-8-sig").splitlines()))


def test_a_typed_question_is_matched_against_an_uploaded_faq_and_each_hit_explained(visit, settle):
    page = visit("Match")
    expect(page.locator(".th-summary")).to_be_visible()
    page.get_by_text("The FAQ: see it").click()
    upload(page, "match_faq", "my_own_faq.csv", "question,answer\n几点开门,**九点**\n鲸鱼吃啥,磷虾\n")
    expect(page.get_by_text("Match against my_own_faq.csv")).to_be_visible()
    page.get_by_text("The FAQ: see it").click()
    page.locator(".st-key-match_question input").fill("幾點開門")
    page.keyboard.press("Enter")
    expect(page.locator(".th-summary")).to_contain_text("幾點")
    expect(page.locator(".th-summary")).not_to_contain_text("鲸鱼")
    settle(page)
    hits = page.locator("[class*=st-key-match_hit]")
    expect(hits).to_contain_text("**九点**")
    corner = hits.bounding_box()
    page.mouse.click(corner["x"] + 16, corner["y"] + corner["height"] - 17, delay=100)
    expect(page.locator(".th-summary")).to_contain_text("鲸鱼")
    page.get_by_role("slider", name="Threshold").first.press("Home")
    expect(hits).not_to_contain_text("No match")
    expect(page.locator(".th-summary")).not_to_contain_text("Different")


def test_a_file_of_questions_is_matched_in_a_job_that_survives_a_reload(visit, settle):
    page = visit("Match")
    page.get_by_text("A file of questions").click()
    upload(page, "match_questions", "asked.csv", "id,question\n007,怎麼開發票？\n008,\n")
    expect(page.get_by_text("asked.csv ·")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Match the questions").click()
    page.wait_for_url("**/*job=*")
    page.reload()
    expect(page.get_by_text("1 of 2 questions have a match")).to_be_visible(timeout=120_000)
    expect(page.locator(".th-summary")).to_contain_text("發票")
    rows = download(page, "matches")
    assert [row["id"] for row in rows] == ["007"] * 3 + ["008"] * 3
    assert (rows[0]["match"], rows[0]["category"], rows[3]["note"]) == ("怎么开发票？", "支付", "A sentence is empty.")


def test_duplicates_are_grouped_in_chinese(visit, settle):
    page = visit("Match", locale="zh-CN")
    page.get_by_role("tab", name="查找重复").click()
    upload(page, "match_sentences", "list.csv", "句子\n怎么退货\n怎麼退貨\n怎么 退货\n")
    expect(page.get_by_text("list.csv · 3")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="开始分组").click()
    expect(page.get_by_text("句子：3 · 分组：1")).to_be_visible(timeout=120_000)
    assert [(row["句子"], row["group_size"]) for row in download(page, "unique")] == [("怎么退货", "3")]
    page.keyboard.press("Escape")
    page.locator(".st-key-job_back button").click()
    expect(page.get_by_text("list.csv · 3")).to_be_visible()
