"""Starting the app. Its settings are in .streamlit/config.toml, which Streamlit finds beside app.py."""

from __future__ import annotations

import contextlib
import threading
import time
import webbrowser

from streamlit import config, net_util, runtime
from streamlit.web import cli

from thnet.messages import THNetError
from thnet.paths import BUNDLE


def serve(*, host: str | None = None, port: int | None = None, open_browser: bool = False) -> None:
    """Run the app until it is interrupted."""
    # Streamlit has no setting against asking outside hosts for this machine's addresses.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    flags = [] if port is None else [f"--server.port={port}"]
    if host is not None:
        flags.append(f"--server.address={host}")
    if is_shared(host):
        flags.append("--server.allowedHosts=*")
    threading.Thread(target=_welcome, args=(open_browser,), daemon=True).start()
    cli.main(["run", str(BUNDLE / "app.py"), *flags], prog_name="thnet app")


def is_shared(host: str | None) -> bool:
    return host not in (None, "127.0.0.1", "localhost")


def _welcome(open_browser: bool) -> None:
    """Once the server listens, load the model while the browser loads the page."""
    while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
        time.sleep(0.05)
    if open_browser:
        host = config.get_option("server.address").replace("0.0.0.0", "127.0.0.1")
        url = f"http://{host}:{config.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    from thnet.ui.models import shared_matcher

    with contextlib.suppress(THNetError, OSError):  # The page meets the same error, and shows it.
        shared_matcher()
