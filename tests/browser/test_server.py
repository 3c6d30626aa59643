"""The shared server runs in another folder than the checkout, and still has the safe settings."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from thnet.cli import main


def test_it_listens_on_loopback_alone(server):
    sockets = [found for child in psutil.Process().children() for found in child.net_connections()]
    port = urlsplit(server).port
    assert {found.laddr.ip for found in sockets if found.status == "LISTEN" and found.laddr.port == port} == {
        "127.0.0.1"
    }


@pytest.mark.parametrize(("host", "status"), [("localhost", 101), ("another-name.test", 403)])
def test_it_answers_to_its_own_names_only(server, host, status):
    connection = HTTPConnection(urlsplit(server).netloc)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    connection.request(
        "GET", "/_stcore/stream", headers={"Host": host, "Sec-WebSocket-Key": "A" * 22 + "==", **upgrade}
    )
    assert connection.getresponse().status == status
    connection.close()


def test_a_port_out_of_range_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["app", "--port", "70000"])
    assert "from 1 to 65535" in capsys.readouterr().err
