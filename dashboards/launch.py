"""Serve the dashboard: `python -m oncohort.dashboards.launch --host HOST --port PORT [--no-browser]`."""

import argparse
import errno
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_address

from oncohort.analytics.errors import OncohortError

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8501


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Serve the dashboard of the workspace in ONCOHORT_WORKSPACE."
    )
    parser.add_argument("--host", default=DEFAULT_HOST, help="the address to listen on")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 takes any free port")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()
    try:
        listener = _listen(arguments.host, arguments.port)
    except OncohortError as error:
        sys.exit(f"Error: {error}")

    with listener, suppress(KeyboardInterrupt):
        host, port = listener.getsockname()[:2]
        is_private = ip_address(host).is_loopback
        url = _url(host, port)
        print(f"The dashboard is at {url} (Ctrl+C stops it)", flush=True)
        if not is_private:
            print("Warning: it has no login, so anyone who can reach it can read the data.", file=sys.stderr)
        if not arguments.no_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

        # Imported late, so that a taken port is reported at once. Early visitors wait in the socket's queue.
        from oncohort.dashboards.server import serve

        serve(listener, allowed_hosts=["localhost", host, arguments.host] if is_private else [])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise OncohortError(f"{port} is not a port. Give --port a number up to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OncohortError(
                f"Port {port} is already in use. Stop what is using it, or choose another with --port."
            ) from None
        raise OncohortError(
            f"The dashboard cannot listen on {host}, port {port}: {error.strerror}."
        ) from None


def _url(host: str, port: int) -> str:
    name = "localhost" if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def _has_screen() -> bool:
    """Without a screen, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]))


if __name__ == "__main__":
    main()
