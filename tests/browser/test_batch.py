import csv
import io
import re

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from thnet.inference.matcher import Matcher
from thnet.paths import SAMPLE_PAIRS
from thnet.tables.pairs import read_pairs
from thnet.tables.reader import open_table
from thnet.ui.batch.downloads import INSTANT_CELLS

MARKUP = "**粗** ![x](y.png) <img src=z>"
HEADER = ["编号", "句子1", "句子2", "标签", MARKUP]
ROWS = [
    [f"{n:04}", f"怎么取消第{n % 50}个订单", "订单在哪里取消" if n else "", "是否"[n % 2], f"={MARKUP}"]
    for n in range(400)
]


def upload(page, name, rows, encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    file = {"name": name, "mimeType": "text/csv", "buffer": text.getvalue().encode(encoding)}
    page.locator("input[type=file]").set_input_files(file)


def save(page, key, path):
    with page.expect_download(timeout=120_000) as started:
        page.locator(f".st-key-{key} button:visible").click()
    started.value.save_as(path)
    return path


def download(page, key, path):
    return [row.cells for row in open_table(save(page, key, path), header=False).rows()]


def choose(page, label, option):
    page.get_by_role("combobox", name=re.compile(label)).click()
    page.get_by_role("option", name=option, exact=True).click()


def wait_for_results(page):
    page.get_by_role("tab", name="Rows").wait_for(timeout=240_000)


def test_a_gb18030_upload_survives_a_reload_and_downloads_whole(visit, settle, server_data, tmp_path):
    page = visit("Batch")
    upload(page, "**三月** [a](b).csv", [["三月导出"], HEADER, *ROWS], "gb18030")
    with FileLock(server_data / "jobs" / "short.lock"):  # The job cannot end before the reload.
        page.get_by_role("button", name="Score 400 rows").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    wait_for_results(page)
    expect(page.get_by_role("heading", name="**三月** [a](b).csv")).to_be_visible()

    header, *rows = download(page, "download_all_csv", tmp_path / "out.csv")
    assert header == ["编号", "句子1", "句子2", "标签", MARKUP, "prediction", "probability", "note", "reason"]
    assert [row[:5] for row in rows] == ROWS
    expected = Matcher.load("base").score([row[1:3] for row in ROWS[1:]])
    assert [float(row[6]) for row in rows[1:]] == pytest.approx([score.probability for score in expected], abs=0.002)
    assert [row[8] for row in rows] == ["", *(score.reason for score in expected)]
    assert rows[0][5:7] == ["", ""] and "empty" in rows[0][7]

    page.get_by_label("Search", exact=True).first.fill("第7个")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Rows listed: 8 of 8.")).to_be_visible()
    settle(page)
    assert [row[0] for row in download(page, "download_listed_xlsx", tmp_path / "some.xlsx")[1:3]] == ["0007", "0057"]
    for _ in range(2):  # The same row opens again.
        page.get_by_test_id("stDataFrame").hover(position={"x": 30, "y": 45})  # The grid misses a click from nowhere.
        settle(page)
        page.get_by_test_id("stDataFrame").click(position={"x": 35, "y": 45}, delay=100)
        expect(page.get_by_role("dialog").get_by_text("Shared sememes").first).to_be_visible()
        expect(page.get_by_role("dialog")).to_contain_text("怎么取消第7个订单")
        expect(page.get_by_role("dialog")).not_to_contain_text("The model has changed")
        settle(page)
        page.get_by_role("button", name="Close").click()
        expect(page.get_by_role("dialog")).to_have_count(0)

    page.get_by_role("tab", name="Quality").click()
    settle(page)
    cell = page.locator(".st-key-confusion_1_1 button")
    count = re.search(r"\d+", cell.inner_text())[0]
    cell.click()
    expect(page.get_by_text(f"Rows listed: {count} of {count}." if int(count) else "No row fits.")).to_be_visible()
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.locator("[data-testid=stMain] img").count() == 0

    assert visit("Batch").get_by_text("三月").count() == 0  # Another visitor.
    page.get_by_role("button", name="Back").click()
    page.get_by_role("button", name="三月").filter(has_text="Done").click()
    folder = server_data / "jobs"
    expect(page).to_have_url(re.compile("job="))
    folder /= page.url.rpartition("=")[2]
    assert folder.exists()
    settle(page)
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page).not_to_have_url(re.compile("job="))
    expect(page.get_by_role("button", name=re.compile(r"Score \d+ rows"))).to_be_visible()
    assert not folder.exists()


def test_figures_lists_and_files_belong_to_the_settings_that_the_job_keeps(visit, settle, tmp_path):
    pairs = read_pairs(SAMPLE_PAIRS).pairs[:120]
    rows = [
        [first, second, 1 - label if n % 5 == 0 else label, second] for n, (first, second, label) in enumerate(pairs)
    ]
    page = visit("Batch")
    upload(page, "calls.csv", [["句子1", "句子2", "标签", "留言"], *rows])
    page.get_by_role("button", name="Score 120 rows").click()
    wait_for_results(page)
    page.get_by_role("radio", name="Best F1").click()
    expect(page.get_by_text(re.compile("the labels in “标签”. The threshold was tuned on"))).to_be_visible()
    settle(page)

    # The lists hold every error, and say which rows were measured.
    header, *cells = download(page, "download_all_csv", tmp_path / "out.csv")
    scored = [dict(zip(header, row, strict=True)) for row in cells]
    missed = [row["measured"] for row in scored if (row["标签"], row["prediction"]) == ("1", "different")]
    page.get_by_role("tab", name="Quality").click()
    page.locator(".st-key-confusion_1_0 button").click()
    expect(page.get_by_text(f"Rows listed: {len(missed)} of {len(missed)}.")).to_be_visible()
    expect(page.get_by_text(f"In the figures: {missed.count('yes')} of them.")).to_be_visible()
    assert set(missed) == {"yes", "no"}

    page.get_by_role("tab", name="Slices").click()
    choose(page, "Slice by", "Column: 留言")
    settle(page)
    report = save(page, "batch_report", tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Column: 留言" in report and [pair.second for pair in pairs if pair.second in report] == []

    page.get_by_role("radio", name="By hand").click()
    page.get_by_role("slider", name="Least probability").press("End")
    expect(page.get_by_text(re.compile("base · General · .* Threshold: 1"))).to_be_visible()
    page.get_by_role("tab", name="Rows").click()
    choose(page, "Show", "Not scored")
    expect(page.get_by_text("No row fits.")).to_be_visible()
    page.get_by_role("radio", name="中文").click()
    expect(page.get_by_role("combobox", name=re.compile("显示"))).to_have_value("未评分")
    page.get_by_role("radio", name="English").click()
    expect(page.get_by_text("No row fits.")).to_be_visible()
    page.reload()
    expect(page.get_by_text(re.compile("base · General · .* Threshold: 1"))).to_be_visible()
    expect(page.get_by_text("No row fits.")).to_be_visible()

    page.get_by_role("tab", name="Compare models").click()
    choose(page, "Compare with", "paper")
    settle(page)
    page.get_by_role("button", name="Score with both").click()
    page.get_by_role("heading", name="Where they differ").wait_for(timeout=240_000)
    expect(page.get_by_text(re.compile("paper · Banking · .* Threshold: 1"))).to_be_visible()
    page.get_by_role("button", name="Back").click()
    expect(page.get_by_role("button", name="calls.csv · base · General + paper · Banking · Done")).to_be_visible()


def test_a_large_download_is_written_by_a_job(visit, tmp_path):
    page, count = visit("Batch"), INSTANT_CELLS // 100 + 1
    upload(
        page, "wide.csv", [["q1", "q2", *(f"c{n}" for n in range(98))], *[["怎么退款", "如何退钱", *"x" * 98]] * count]
    )
    page.get_by_role("button", name=f"Score {count:,} rows").click()
    wait_for_results(page)
    page.locator(".st-key-download_all_csv button").click()
    page.locator(".st-key-download_save").wait_for(timeout=120_000)
    rows = download(page, "download_save", tmp_path / "out.csv")
    assert (len(rows), rows[-1][-4] in ("same", "different")) == (count + 1, True)


def test_unclear_and_bad_files_say_what_to_do(visit):
    page = visit("Batch")
    upload(page, "three.csv", [["foo", "bar", "baz"], ["怎么申请退款", "如何把钱退回", "会员怎么取消"]])
    page.get_by_role("button", name="It names the columns").click()
    expect(page.get_by_text("Choose the two columns that hold the sentences.")).to_be_visible()
    upload(page, "_wide_.csv", [["字"] * 10_000])
    expect(page.get_by_text("_wide_.csv has 10,000 columns")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Score"))).to_have_count(0)
