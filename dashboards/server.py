"""Streamlit, set up to talk to nobody but its own pages."""

import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web.bootstrap import load_config_options

#: These win over the user's own Streamlit settings.
OPTIONS: dict[str, Any] = {
    "browser.gatherUsageStats": False,
    "client.showErrorLinks": "false",
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "runner.magicEnabled": False,
    "server.baseUrlPath": "",
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.baseFontSize": 15,
    "theme.baseRadius": "0.45rem",
    "theme.headingFontSizes": ["1.9rem", "1.3rem", "1.1rem"],
    "theme.metricValueFontSize": "1.7rem",
    "theme.light.primaryColor": "#0072B2",
    "theme.light.secondaryBackgroundColor": "#F2F5F8",
    "theme.light.textColor": "#1D2733",
    "theme.dark.primaryColor": "#2B8FCB",
    "theme.dark.backgroundColor": "#11161D",
    "theme.dark.secondaryBackgroundColor": "#1D2530",
    "theme.dark.textColor": "#E8ECF1",
}


class SameOriginOnly:
    """Refuses a WebSocket that another site's page opens.

    Streamlit would first ask an outside service for this machine's address, to compare it with that site's.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                await WebSocketClose()(scope, receive, send)
                return
        await self.app(scope, receive, send)


def serve(listener: socket.socket, allowed_hosts: list[str]) -> None:
    """Answer on a listening socket until a signal comes.

    Streamlit's own runner is left out, as it looks up the machine's external address and asks for an e-mail.

    Args:
        listener: A bound socket.
        allowed_hosts: The names that a browser may use for it; with none, any.
    """
    host, port = listener.getsockname()[:2]
    load_config_options(
        OPTIONS | {"server.address": host, "server.port": port, "server.allowedHosts": allowed_hosts}
    )
    app = st.App(Path(__file__).with_name("app.py"), middleware=[Middleware(SameOriginOnly)])
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run(sockets=[listener])
