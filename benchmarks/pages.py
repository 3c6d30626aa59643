"""How long Explore keeps a visitor waiting, in a real browser: `python -m benchmarks.pages`."""

from __future__ import annotations

import itertools
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import PATIENCE, chromium, serve, settle, visit

CITIES = ["北京", "上海", "广州", "深圳", "杭州", "南京", "成都", "武汉", "西安", "重庆", "天津", "苏州"]
ERRANDS = ["补办一张丢失的银行卡", "查询上个月信用卡的账单", "申请提高每天转账的额度"]
TARGETS = {
    "Server start to the first drawn example": 6.0,
    "Enter to drawn charts": 0.5,
    "The same during a batch job": 1.5,
}

# True once the grid, the three heatmaps and the bars all show `word`.
DRAWN = """word => {
    const charts = [...document.querySelectorAll('[data-testid=stVegaLiteChart] svg')];
    return charts.length == 5 && charts.every(chart => chart.textContent.includes(word));
}"""
# Timed inside the page, from the key to the frame that follows the last chart.
STOPWATCH = f"""word => {{
    window.elapsed = new Promise(done => addEventListener('keydown', key => {{
        const finish = () => done((performance.now() - key.timeStamp) / 1000);
        const look = () => requestAnimationFrame(({DRAWN})(word) ? finish : look);
        look();
    }}, {{once: true, capture: true}}));
}}"""


def start_up(browser: Browser, data: Path) -> float:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    start = time.perf_counter()
    with serve(data) as address:
        page.goto(address)
        page.wait_for_function(DRAWN, arg="华夏", timeout=PATIENCE * 1000)
        seconds = time.perf_counter() - start
        page.close()
    return seconds


def typing(page: Page, opening: str) -> list[float]:
    """Seconds from Enter to drawn charts, for pairs of about 20 characters that the server has not seen."""
    box, seconds = page.get_by_label("Sentence A", exact=True), []
    for city, errand in zip(CITIES, itertools.cycle(ERRANDS)):
        box.fill(f"{opening}在{city}怎么{errand}")
        page.evaluate(STOPWATCH, city)
        box.press("Enter")
        seconds.append(page.evaluate("window.elapsed"))
        settle(page)
    return seconds


def start_batch(page: Page, folder: Path) -> None:
    """Score a file that lasts longer than the typing does."""
    rows = (f"我想{ERRANDS[n % 3]}，单号{n},怎么{ERRANDS[n % 2]}，单号{n + 1}\n" for n in range(200_000))
    file = folder / "pairs.csv"
    file.write_text("sentence1,sentence2\n" + "".join(rows), encoding="utf-8")
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("200,000").first.wait_for(timeout=PATIENCE * 1000)
    settle(page)
    page.locator('[data-testid="stBaseButton-primary"]').click()
    page.get_by_text("Scoring").first.wait_for(timeout=PATIENCE * 1000)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, chromium() as browser:
        folder = Path(name)
        starts = [start_up(browser, folder) for _ in range(4)][1:]  # The first start builds the caches.
        with serve(folder) as address:
            page = visit(browser, address)
            page.get_by_label("Sentence B", exact=True).fill("我的银行卡丢了，请问去哪里可以重新办理")
            page.keyboard.press("Enter")
            settle(page)
            idle = typing(page, "请问")
            batch = visit(browser, f"{address}/Batch")
            start_batch(batch, folder)
            busy = typing(page, "我想知道")
            if not batch.get_by_role("button", name="Cancel").is_visible():
                raise RuntimeError("The batch job ended before the typing did.")
    for (measure, target), seconds in zip(TARGETS.items(), (starts, idle, busy), strict=True):
        print(
            f"{measure:42} median {statistics.median(seconds):5.2f} s, worst {max(seconds):5.2f} s, target {target} s"
        )


if __name__ == "__main__":
    main()
