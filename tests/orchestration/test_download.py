import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.text import refuse_placeholder
from oncohort.orchestration.settings.services import Network
from oncohort.orchestration.sources.download import Downloader, DownloadError, ForbiddenError, NotFoundError
from tests.support.server import Reply, Server

OLD, NEW = b"the old content", b"the new content, which is longer"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("ONCOHORT_OFFLINE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as running:
        yield running


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that were to be slept."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.fixture
def target(tmp_path):
    return tmp_path / "raw" / "file"


@pytest.fixture
def fetch(server, target):
    def run(*replies, path="/file", **network):
        server.serve(path, *replies)
        downloader = Downloader(Network(**network))
        return downloader.file(server.url + path, target, check=lambda file: refuse_placeholder(file, path))

    return run


@pytest.mark.parametrize(
    "reply", [Reply.file(OLD), Reply(OLD, headers={"Last-Modified": "Mon, 05 Jan 2026 10:00:00 GMT"})]
)
def test_an_unchanged_file_is_not_sent_again(fetch, server, target, reply):
    assert [fetch(reply), fetch(reply)] == [True, False]
    assert server.statuses("/file") == [200, 304]
    assert target.read_bytes() == OLD


def test_a_change_is_told_by_content_whatever_the_server_says(fetch, target):
    assert [fetch(Reply(OLD)), fetch(Reply.file(OLD)), fetch(Reply.file(NEW))] == [True, False, True]
    assert target.read_bytes() == NEW


DAMAGE = {
    "file changed": lambda target: target.write_bytes(OLD[:-1]),
    "file deleted": lambda target: target.unlink(),
    "record cut off": lambda target: target.with_suffix(".json").write_text('{"url'),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_fetched_again(fetch, server, target, damage):
    fetch(Reply.file(OLD))
    damage(target)
    fetch(Reply.file(OLD))
    assert server.statuses("/file") == [200, 200]
    assert target.read_bytes() == OLD


def test_another_address_is_not_asked_about_the_old_ones_file(fetch, server):
    fetch(Reply.file(OLD))
    fetch(Reply.file(OLD), path="/mirror")
    assert server.statuses("/mirror") == [200]


def test_a_redirect_is_followed(fetch, server, target):
    server.serve("/moved", Reply.file(NEW))
    fetch(Reply(status=302, headers={"Location": "/moved"}))
    assert target.read_bytes() == NEW


def test_waits_double_until_the_server_recovers(fetch, target, waits, capsys):
    fetch(Reply(status=503), Reply(status=500), Reply(NEW, cut_after=4), Reply(status=429), Reply.file(NEW))
    assert waits == [1, 2, 4, 8]
    assert target.read_bytes() == NEW
    printed = capsys.readouterr()
    assert "503 Service Unavailable; again in 1 s" in printed.err
    assert printed.out == ""


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("0", 1), ("soon", 1), ("-5", 1)])
def test_retry_after_in_seconds(fetch, waits, header, seconds):
    fetch(Reply(status=429, headers={"Retry-After": header}), Reply.file(NEW))
    assert waits == [seconds]


def test_retry_after_as_a_date(fetch, waits):
    header = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    fetch(Reply(status=503, headers={"Retry-After": header}), Reply.file(NEW))
    assert waits == [pytest.approx(90, abs=10)]


FAILURES = {
    "server error": (Reply(status=502), "502 Bad Gateway. Gave up after 1 retries", 2),
    "no answer": (Reply(NEW, hangs=True), "timed out", 2),
    "stalled body": (Reply(NEW, cut_after=4, hangs=True), "timed out", 2),
    "dropped connection": (Reply(NEW, cut_after=4), "without sending complete message body", 2),
    "a long wait": (Reply(status=429, headers={"Retry-After": "86400"}), "a wait of 86400 s", 1),
    "refusal": (Reply(status=401), "401 Unauthorized", 1),
    "page with status 200": (Reply.file(b"<!doctype html><p>One moment"), "is a web page", 1),
    "too large": (
        Reply(NEW, headers={"Content-Length": str(limits.DOWNLOAD_BYTES + 1)}),
        "over the limit",
        1,
    ),
}


@pytest.mark.parametrize(("reply", "message", "n_requests"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_named_and_leaves_the_cache_as_it_was(fetch, server, target, reply, message, n_requests):
    fetch(Reply.file(OLD))
    before = {file: file.read_bytes() for file in target.parent.iterdir()}
    with pytest.raises(OncohortError, match=f"/file.*{message}"):
        fetch(reply, retries=1, timeout_seconds=0.5 if reply.hangs else 30)
    assert len(server.requests) == 1 + n_requests
    assert {file: file.read_bytes() for file in target.parent.iterdir()} == before


def test_a_missing_file_is_not_asked_for_twice(fetch, server):
    with pytest.raises(NotFoundError):
        fetch(Reply(status=404))
    assert len(server.requests) == 1


def test_a_refusal_is_retried_and_is_not_a_missing_file(fetch, server):
    assert fetch(Reply(status=403), Reply(OLD))
    with pytest.raises(ForbiddenError, match="Gave up after 2 retries") as raised:
        fetch(Reply(status=403), retries=2)
    assert not isinstance(raised.value, NotFoundError)
    assert server.statuses("/file") == [403, 200, 403, 403, 403]


@pytest.mark.usefixtures("server")
def test_a_server_that_has_gone_is_named():
    with Server() as gone:
        pass
    with pytest.raises(DownloadError, match=f"{gone.url} failed .*refused"):
        Downloader(Network(retries=0)).json(gone.url)


def test_a_malformed_address_is_named(server):
    with pytest.raises(DownloadError, match="is not a valid address"):
        Downloader(Network()).json(f"{server.url}x")


def test_a_page_in_place_of_json_is_asked_for_again(server):
    server.serve("/query", Reply(b"<html>"), Reply.json({"n": 1}))
    assert Downloader(Network()).json(f"{server.url}/query", body={"size": 5}) == {"n": 1}
    assert [(request.method, request.body) for request in server.requests] == [("POST", b'{"size":5}')] * 2


def test_offline_nothing_is_asked(fetch, server, monkeypatch):
    monkeypatch.setenv("ONCOHORT_OFFLINE", "1")
    with pytest.raises(DownloadError, match="offline"):
        fetch(Reply.file(NEW))
    assert server.requests == []
