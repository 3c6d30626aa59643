"""The shared server runs in another folder than the checkout, and still has the safe settings."""

import asyncio
import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from thnet.cli import main
from thnet.ui.server import OwnPagesOnly
from thnet.ui.visitor import COOKIE
from thnet.workspace.jobs.records import Spec

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def status_of(server, path, headers):
    connection = HTTPConnection(urlsplit(server).netloc)
    connection.request("GET", path, headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_it_listens_on_loopback_alone(server):
    sockets = [found for child in psutil.Process().children() for found in child.net_connections()]
    port = urlsplit(server).port
    assert {found.laddr.ip for found in sockets if found.status == "LISTEN" and found.laddr.port == port} == {
        "127.0.0.1"
    }


@pytest.mark.parametrize(("host", "statuses"), [("localhost", (101, 200)), ("another-name.test", (400, 400))])
def test_it_answers_to_its_own_names_only(server, host, statuses):
    socket, page = (
        status_of(server, "/_stcore/stream", {"Host": host, **UPGRADE}),
        status_of(server, "/", {"Host": host}),
    )
    assert (socket, page) == statuses


@pytest.mark.parametrize(
    ("origin", "passes"),
    [("http://shared.test:8501", True), ("http://localhost:9", True), ("http://other.test", False)],
)
def test_another_sites_socket_never_reaches_streamlit(origin, passes):
    seen = []

    async def streamlit(scope, receive, send):
        seen.append("streamlit")

    async def send(message):
        seen.append(message["type"])

    scope = {"type": "websocket", "headers": [(b"host", b"shared.test:8501"), (b"origin", origin.encode())]}
    with ThreadPoolExecutor(1) as apart:  # Playwright may hold this thread's loop.
        apart.submit(asyncio.run, OwnPagesOnly(streamlit)(scope, None, send)).result()
    assert seen == (["streamlit"] if passes else ["websocket.close"])


def test_an_uncaught_error_is_shown_in_plain_words(visit, server_data):
    folder = server_data / "jobs" / ("e" * 32)
    owner = hashlib.sha256(b"e" * 32).hexdigest()
    spec = Spec(kind="batch", parameters={}, setups=[], title="", queue="short", owner=owner, created=1e300)
    spec.save(folder / "job.json")  # No calendar reaches that far, so the list of jobs fails.
    page = visit("Batch")
    page.context.add_cookies([{"name": COOKIE, "value": "e" * 32, "url": page.url}])
    page.reload()
    expect(page.get_by_text("Something went wrong in THNet")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
    shutil.rmtree(folder)


def test_a_port_out_of_range_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["app", "--port", "70000"])
    assert "from 1 to 65535" in capsys.readouterr().err
