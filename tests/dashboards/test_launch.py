import signal
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.dashboards.driver import LAUNCH, launched


def handshake(url, **headers):
    """The status that answers a page's request for its WebSocket."""
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
        "Sec-WebSocket-Version": "13",
    }
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request("GET", "/_stcore/stream", headers=upgrade | headers)
        with connection.getresponse() as response:
            return response.status


def test_it_opens_a_browser_serves_only_its_own_pages_and_stops_on_ctrl_c(tmp_path):
    opened = tmp_path / "opened"
    browser = f"sh -c 'echo $0 > {opened}' %s"
    with launched(tmp_path, options=[], BROWSER=browser) as (server, url):
        assert urlsplit(url).hostname == "127.0.0.1"
        assert handshake(url, Origin=url) == 101
        # Streamlit by itself admits any page on this machine.
        assert handshake(url, Origin="http://localhost:1") == 403
        assert handshake(url, Origin="http://renamed.localhost", Host="renamed.localhost") == 403
        assert opened.read_text().strip() == url
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=30) == 0
        assert server.stdout.read() == ""


@pytest.mark.parametrize(("port", "message"), [(None, "is already in use"), (70_000, "is not a port")])
def test_a_port_that_cannot_be_had_gets_one_clear_line(port, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(port or taken.getsockname()[1])
        result = subprocess.run([*LAUNCH, "--port", port], capture_output=True, text=True, timeout=60)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{port} {message}" in line
