"""One real server and one Chromium for all browser tests. Each `visit` is a new visitor."""

import pytest
from playwright.sync_api import expect

from benchmarks import browser as driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def server_data(tmp_path_factory):
    """The server's THNET_DATA folder."""
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def server(server_data):
    with driver.serve(server_data) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with driver.chromium() as chromium:
        yield chromium


@pytest.fixture
def visit(server, browser):
    """`visit("Batch", locale="zh-CN", color_scheme="dark")` gives a drawn Playwright page at 1366x768."""
    yield lambda path="", **options: driver.visit(browser, f"{server}/{path}", **options)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def settle():
    """`settle(page)` waits for the rerun that the last action started."""
    return driver.settle
