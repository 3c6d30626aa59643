import csv
import io
import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

MARKUP = "**粗** ![x](y.png)"
PATIENCE = 300_000


@pytest.fixture
def open_with_tiny_model(visit, settle, server_data, tiny_base):
    """A page with a small model picked in the sidebar, so that training takes seconds."""
    shutil.copytree(tiny_base, server_data / "models" / "tiny")

    def open_page(path):
        page = visit(path)
        page.locator(".st-key-choice_model input").click()
        page.get_by_role("option", name="tiny").click()
        settle(page)
        return page

    yield open_page
    shutil.rmtree(server_data / "models")


def upload(page, rows, *, header=("句子1", "句子2", "标签"), key="_train"):
    text = io.StringIO()
    csv.writer(text).writerows([header, *(row[: len(header)] for row in rows)])
    file = {"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode("gb18030")}
    page.locator(f"[class*='{key}'] input[type=file]").set_input_files(file)


def download(page, key):
    with page.expect_download() as started:
        page.locator(f".st-key-{key} button:visible").click()
    return started.value.path().read_bytes()


def test_a_study_runs_from_upload_to_report_through_a_reload_and_a_cancel(
    open_with_tiny_model, settle, sample_examples, server_data
):
    page = open_with_tiny_model("Ablations")
    upload(page, sample_examples[:15])
    expect(page.get_by_text("at least 20 different labelled pairs")).to_be_visible()
    upload(page, sample_examples[::2])
    expect(page.get_by_text(re.compile(r"With \d+ test pairs"))).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(0)
    expect(page.get_by_text("Dev accuracy").first).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_test_id("stDataFrame")).to_have_count(1, timeout=PATIENCE)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text(re.compile("This study is partial: . of 6 runs"))).to_be_visible()
    expect(page.get_by_text(re.compile(r"Seeds: [-\d]+ of 3 planned"))).to_be_visible()
    settle(page)
    assert "This study is partial" in download(page, "ablate_report").decode()
    first_run = server_data / "jobs" / page.url.partition("job=")[2] / "study" / "runs" / "with-0.json"
    written = first_run.stat().st_mtime_ns
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()

    page.reload()
    expect(page.get_by_role("heading", name=f"HowNet on or off · {MARKUP}.csv")).to_be_visible()
    expect(page.get_by_role("alert").or_(page.get_by_role("status")).filter(has_text="95% interval")).to_be_visible(
        timeout=PATIENCE
    )
    settle(page)
    rows = list(csv.DictReader(io.StringIO(download(page, "ablate_csv").decode("utf-8-sig"))))
    assert [row["variant"] for row in rows] == ["with", "without"] * 3 and first_run.stat().st_mtime_ns == written
    assert json.loads(download(page, "ablate_settings"))["request"]["model"] == "tiny"
    report = download(page, "ablate_report").decode()
    assert report.count("<svg") == 6 and "“Without HowNet”" in report and "<script" not in report


def test_a_model_is_fine_tuned_named_used_downloaded_and_deleted(open_with_tiny_model, settle, sample_examples):
    page = open_with_tiny_model("Train")
    upload(page, sample_examples[::4])
    expect(page.get_by_text(re.compile(r"With \d+ test pairs"))).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_text("pairs that were held out")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_role("heading", name="What was lost")).to_be_visible()
    for name, answer in (("Tiny", "already a model called"), ("客服 v1", "Saved as 客服 v1.")):
        settle(page)
        page.get_by_label("Model name").fill(name)
        page.get_by_role("button", name="Save the model").click()
        expect(page.get_by_text(answer)).to_be_visible()
    settle(page)
    assert "客服 v1/weights.safetensors" in zipfile.ZipFile(io.BytesIO(download(page, "train_download"))).namelist()
    page.get_by_role("button", name="Use it").click()
    settle(page)

    page.get_by_role("link", name="Model").last.click()
    page.get_by_role("tab", name="Model card").click()
    expect(page.get_by_role("cell", name="pairs: **粗** !")).to_contain_text("[x](y.png).csv")
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_text("A copy of 客服 v1")).to_be_visible()
    expect(page.get_by_text(re.compile(r"already tuned on: \d+\. None is tested"))).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Delete").last.click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("A copy of base")).to_be_visible()
    expect(page.get_by_role("button", name="Use it")).to_have_count(1)


def test_what_cannot_work_is_mended_or_refused_before_a_job_starts(open_with_tiny_model, settle, sample_examples):
    page = open_with_tiny_model("Ablations")
    start = page.get_by_role("button", name="Run the study")
    upload(page, sample_examples[:100], header=("句子1", "句子2", "复核"))
    expect(page.get_by_text("choose the column that holds the labels: 复核")).to_be_visible()
    expect(start).to_have_count(0)
    page.get_by_role("combobox", name="Label").click()
    page.get_by_role("option", name="复核").click()
    expect(start).to_be_visible()

    settle(page)
    page.get_by_role("button", name="More options").click()
    page.get_by_text("Use a word table as the lexicon").click()
    upload(page, [("退款", "钱财"), ("发票", "")], header=("word", "sememes"), key="ablate_table")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text(re.compile(r"Row 3 of .*\.csv"))
    expect(start).to_have_count(0)
    page.keyboard.press("Escape")

    page.get_by_text("Your own dev and test files").click()
    upload(page, [example for example in sample_examples[100:160] if example.label], key="ablate_test")
    expect(page.get_by_text("The test file needs at least 10 labelled pairs, not all with the same")).to_be_visible()
    expect(start).to_have_count(0)
    assert not re.search(r"--[a-z]", page.get_by_test_id("stMain").inner_text())


def test_an_faq_is_tuned_on_and_measured_by_its_held_out_phrasings(open_with_tiny_model, settle):
    page = open_with_tiny_model("Train")
    frames = ["{}怎么办理", "我想问{}", "{}在哪里", "{}有问题", "请帮我查{}", "{}要多久", "{}怎么收费", "关于{}"]
    rows = [(frame.format(topic), topic) for topic in ("退款", "停车", "护照", "快递") for frame in frames]
    upload(page, rows, header=("问题", "意图"))
    expect(page.get_by_text("are held out to measure it")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_text("held-out phrasings, each matched against the rest")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_role("button", name="Save the model")).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


@pytest.mark.parametrize(
    ("locale", "box", "tab", "table"),
    [("en-US", "HowNet matrix M", "The paper reproduced", "Table 10"), ("zh-CN", "知网矩阵 M", "论文复现", "表 10")],
)
def test_the_model_page_draws_the_network_and_the_reproduction(visit, locale, box, tab, table):
    page = visit("Model", locale=locale)
    expect(page.get_by_test_id("stGraphVizChart").get_by_text(box)).to_be_visible()
    page.get_by_role("tab", name=tab).click()
    expect(page.get_by_role("heading", name=table)).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
