"""The wheel, installed in a new environment and run away from the checkout: `make test-wheel`."""

import json
import os
import socket
import subprocess
import sys
import time
import venv
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import browser as driver

pytestmark = pytest.mark.wheel

ROOT = Path(__file__).parents[1]
PAGES = ["", "Batch", "Match", "Ablations", "Train", "Lexicon", "Model"]
ERRORS = '[data-testid="stException"], [data-testid="stAlertContentError"]'


class Installed:
    """A new environment that holds the wheel and only what it declares, and an empty folder to work in."""

    def __init__(self, folder, wheel):
        self.work = folder / "work"
        self.work.mkdir()
        venv.create(folder / "venv", with_pip=True)
        self.scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.environment = os.environ | {"THNET_DATA": str(folder / "data"), "THNET_CACHE": str(folder / "cache")}
        self.environment.pop("PYTHONPATH", None)
        self.run("python", "-m", "pip", "install", "-q", "--no-compile", "-c", ROOT / "requirements.txt", wheel)
        self.package = Path(self.run("python", "-c", "import thnet; print(thnet.__path__[0])").strip())
        self.as_installed = self.files()

    def start(self, program, *arguments, **options):
        return psutil.Popen([self.scripts / program, *arguments], cwd=self.work, env=self.environment, **options)

    def run(self, *command):
        process = self.start(*command, stdout=subprocess.PIPE, encoding="utf-8")
        printed, _ = process.communicate()
        assert process.returncode == 0
        return printed

    def files(self):
        """Those of the package and the working folder, but for Python's own bytecode."""
        paths = [*self.package.rglob("*"), *self.work.rglob("*")]
        return {path: path.is_file() and path.stat().st_mtime_ns for path in paths if "__pycache__" not in path.parts}


def listening(process):
    family = [process, *process.children(recursive=True)]
    return {tuple(c.laddr) for member in family for c in member.net_connections() if c.status == psutil.CONN_LISTEN}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="module")
def installed(tmp_path_factory, wheel):
    return Installed(tmp_path_factory.mktemp("installed"), wheel)


@pytest.fixture(scope="module")
def app(installed):
    """The server's process and its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with installed.start("thnet", "app", "--port", str(port), "--no-browser") as server:
        try:
            deadline = time.monotonic() + driver.PATIENCE
            while not listening(server):
                assert server.poll() is None and time.monotonic() < deadline, "The app did not start."
                time.sleep(0.1)
            yield server, port
        finally:
            for process in [*server.children(recursive=True), server]:
                process.kill()


@pytest.fixture(scope="module")
def visit(app):
    with driver.chromium() as browser:
        yield lambda path: driver.visit(browser, f"http://127.0.0.1:{app[1]}/{path}")


def test_the_wheel_holds_every_file_of_the_product(wheel):
    sources = [path for name in ("thnet", "pages", ".streamlit", "checkpoints") for path in (ROOT / name).rglob("*")]
    names = {p.relative_to(ROOT).as_posix() for p in sources if p.is_file() and "__pycache__" not in p.parts}
    expected = {name if name.startswith("thnet/") else f"thnet/bundle/{name}" for name in {*names, "app.py"}}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_every_module_imports_with_the_declared_dependencies_alone(installed):
    script = """
import importlib, pkgutil, thnet
for module in pkgutil.walk_packages(thnet.__path__, "thnet."):
    importlib.import_module(module.name)
    print(module.name)
"""
    assert installed.package != ROOT / "thnet"
    assert "thnet.ui.frame" in installed.run("python", "-c", script).split()


@pytest.mark.parametrize("model", ["base", "paper"])
def test_each_checkpoint_scores(installed, model):
    found = json.loads(installed.run("thnet", "explain", "中国", "华夏", "--json", "--model", model))
    assert 0 < found["probability"] < 1
    assert {"国家", "地方"} <= set(found["shared_sememes"][0][0])


@pytest.mark.parametrize("path", PAGES)
def test_each_page_opens_without_an_error(visit, path):
    page = visit(path)
    assert page.locator(".th-page h1").inner_text() == (path or "Explore")
    assert page.locator(ERRORS).all_inner_texts() == []
    page.context.close()


def test_explore_gives_a_verdict_with_each_checkpoint(visit):
    page = visit("")
    verdict, model = page.locator(".th-summary").first, page.locator(".st-key-choice_model")
    with_base = verdict.inner_text(timeout=30_000)
    model.get_by_role("combobox").click()
    page.get_by_role("option", name="paper", exact=True).click()
    driver.settle(page)
    expect(verdict).not_to_have_text(with_base, use_inner_text=True, timeout=30_000)
    assert "%" in with_base and "%" in verdict.inner_text()
    assert page.locator(ERRORS).all_inner_texts() == []


def test_the_app_listens_on_loopback_only(app):
    server, port = app
    assert listening(server) == {("127.0.0.1", port)}


def test_all_of_that_wrote_nothing_into_the_package_or_the_working_folder(installed):
    assert installed.files() == installed.as_installed
