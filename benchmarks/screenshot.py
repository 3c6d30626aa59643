"""Retake the README's picture of Explore: `python -m benchmarks.screenshot`."""

from __future__ import annotations

import tempfile
from pathlib import Path

from benchmarks.browser import chromium, serve, visit
from benchmarks.pages import DRAWN

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "explore.png"
HEIGHT = 1312  # Down to the foot of the heatmaps.


def main() -> None:
    with tempfile.TemporaryDirectory() as data, serve(Path(data)) as address, chromium() as browser:
        page = visit(browser, address, height=HEIGHT)
        page.wait_for_function(DRAWN, arg="华夏")
        page.screenshot(path=PICTURE)
    print(PICTURE)


if __name__ == "__main__":
    main()
