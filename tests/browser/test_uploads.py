from playwright.sync_api import expect

PAIRS = "".join(f"怎么取消第{number}个订单,订单在哪里取消,{'是否'[number % 2]}\n" for number in range(60))


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").first.set_input_files(file)


def test_a_page_asks_where_a_file_is_ambiguous(visit):
    page = visit("Batch")
    upload(page, "a.csv", '问题,难题\n"五一活动,劳动节活动\n显示器27",27寸显示器\n')
    expect(page.get_by_text("Quotes in row 2 of a.csv")).to_be_visible()
    expect(page.get_by_text("--multiline")).to_have_count(0)
    page.get_by_role("button", name="Each line is a row").click()
    expect(page.get_by_text("Row 1 of a.csv could be column names or data")).to_be_visible()
    page.get_by_role("button", name="It is data").click()
    expect(page.get_by_text("a.csv · rows: 3 · columns: 2")).to_be_visible()


def test_train_offers_the_columns_that_could_be_the_label(visit):
    page = visit("Train")
    upload(page, "a.csv", "句子1,句子2\n会员怎么取消,怎么开通会员\n")
    expect(page.get_by_text("a.csv has no column of labels. Add one")).to_be_visible()
    upload(page, "b.csv", "句子1,句子2,复核\n" + PAIRS)
    expect(page.get_by_text("choose the column that holds the labels: 复核")).to_be_visible()
    page.get_by_role("combobox", name="Label").click()
    page.get_by_role("option", name="复核").click()
    expect(page.get_by_text("Data check")).to_be_visible()
