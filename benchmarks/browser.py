"""A real server and a real browser, for the browser tests, the page benchmark and the screenshot.

`python -m benchmarks.browser URL PICTURE [--locale zh-CN] [--dark] [--height N]` photographs a running app.
"""

from __future__ import annotations

import argparse
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE = 120  # Seconds. The first start compiles the lexicon and the model.


@contextmanager
def serve(data: Path, *, port: int | None = None) -> Iterator[str]:
    """Run `thnet app` with `data` as its data folder, and yield its address once it listens."""
    data.mkdir(parents=True, exist_ok=True)
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
    command = [sys.executable, "-m", "thnet", "app", "--port", str(port), "--no-browser"]
    server = psutil.Popen(command, env={**os.environ, "THNET_DATA": str(data)}, cwd=data, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + PATIENCE
        while not _listens(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The app did not start.")
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        family = [*server.children(recursive=True), server] if server.poll() is None else []
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, else the one from `playwright install chromium`."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


def visit(browser: Browser, url: str, *, height: int = 768, **options: Any) -> Page:
    """Open `url` as a new visitor and wait until it is drawn. `options` are Playwright's, such as `locale`."""
    page = browser.new_context(viewport={"width": 1366, "height": height}, **{"locale": "en-US", **options}).new_page()
    page.goto(url)
    page.locator(".th-page").wait_for(timeout=PATIENCE * 1000)
    settle(page)
    return page


def settle(page: Page) -> None:
    """Wait until the script that the last action started has ended, and its widgets are on the page."""
    page.wait_for_timeout(300)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for(timeout=PATIENCE * 1000)
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')", timeout=PATIENCE * 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description="Photograph a page of a running app.")
    parser.add_argument("url")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--locale", default="en-US")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--height", type=int, default=768)
    args = parser.parse_args()
    with chromium() as browser:
        scheme = "dark" if args.dark else "light"
        page = visit(browser, args.url, height=args.height, locale=args.locale, color_scheme=scheme)
        page.wait_for_timeout(1500)  # Charts are drawn after the script ends.
        page.screenshot(path=args.picture)


if __name__ == "__main__":
    main()
