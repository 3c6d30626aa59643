"""The server around the pages. Its settings are in .streamlit/config.toml, which Streamlit finds beside app.py."""

from __future__ import annotations

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import click
import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web.cli import main as streamlit_command

from thnet.messages import THNetError
from thnet.paths import BUNDLE
from thnet.ui.display import show_error

LOOPBACK = ("127.0.0.1", "localhost")

_listening = threading.Event()


def serve(*, host: str | None = None, port: int | None = None, open_browser: bool = False) -> None:
    """`streamlit run app.py`, until it is interrupted."""
    flags = [] if port is None else [f"--server.port={port}"]
    if host is not None:
        flags.append(f"--server.address={host}")
    if is_shared(host):
        flags.append("--server.allowedHosts=*")
    if open_browser:
        threading.Thread(target=_open_browser, daemon=True).start()
    with suppress(click.Abort):  # Ctrl+C is the way to stop it, and no failure.
        streamlit_command(["run", str(BUNDLE / "app.py"), *flags], prog_name="thnet app", standalone_mode=False)


def is_shared(host: str | None) -> bool:
    return host not in (None, *LOOPBACK)


def app_options() -> dict[str, Any]:
    """What app.py gives to `st.App`."""
    # Streamlit applies its list of hosts only to the page's socket, and not to uploads and downloads.
    own_names = Middleware(TrustedHostMiddleware, allowed_hosts=st.get_option("server.allowedHosts") or ["*"])
    return {
        "lifespan": _lifespan,
        "middleware": [own_names, Middleware(OwnPagesOnly)],
        "on_script_error": _show_plainly,
    }


class OwnPagesOnly:
    """Refuses a socket that another site's page opens.

    Streamlit would refuse it too, but only after asking an outside host for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_foreign = scope["type"] == "websocket" and not _is_allowed_origin(Headers(scope=scope))
        await (WebSocketClose() if is_foreign else self.app)(scope, receive, send)


def _is_allowed_origin(headers: Headers) -> bool:
    if "origin" not in headers or not st.get_option("server.enableCORS"):
        return True
    origin = urlsplit(headers["origin"])
    listed = [_host_name(allowed) for allowed in st.get_option("server.corsAllowedOrigins")]
    return origin.netloc == headers.get("host") or origin.hostname in (*LOOPBACK, *listed)


def _host_name(address: str) -> str | None:
    return urlsplit(address if "//" in address else f"//{address}").hostname


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    print(f"THNet is at {_address()}. Press Ctrl+C to stop it.", flush=True)
    _listening.set()
    threading.Thread(target=_load_model, daemon=True).start()  # While the browser loads the page.
    yield


def _address() -> str:
    host = st.get_option("server.address")
    if host in (None, "0.0.0.0", "::"):
        host = "127.0.0.1"
    return f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def _open_browser() -> None:
    _listening.wait()
    webbrowser.open(_address())


def _load_model() -> None:
    from thnet.ui.models import shared_matcher

    with suppress(THNetError, OSError):  # The page meets the same error, and shows it.
        shared_matcher()


def _show_plainly(error: Exception) -> bool:
    """In place of Streamlit's display of an uncaught error. The terminal still gets the traceback."""
    show_error(error)
    return True
