"""HTTP with timeouts, retries and a cache that only ever holds checked files."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import httpx
import tenacity
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.runtime.console import console, say
from oncohort.orchestration.runtime.files import checksum, read_cache, write_json
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.services import Network

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 120
_TRANSIENT_STATUSES = {403, 408, 429, 500, 502, 503, 504}
_BACK_OFF = tenacity.wait_exponential(max=30)


class DownloadError(OncohortError):
    """An address gave no usable answer."""


class NotFoundError(DownloadError):
    """The answer was 404."""


class TransientError(DownloadError):
    """A failure that may pass, so the request is tried again."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ForbiddenError(TransientError):
    """The answer was 403. NCBI sends passing ones, and an object store also says this of a missing file."""


class Downloader:
    """Every request that oncohort makes goes through here."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def json(self, url: str, body: Mapping[str, Any] | None = None) -> Any:
        """The JSON reply to a GET or, with a body, a POST."""

        def attempt() -> Any:
            with self._open(url, body) as response:
                response.read()
            try:
                return response.json()
            except ValueError:
                raise TransientError(f"{url} answered with something other than JSON") from None

        return self._with_retries(attempt)

    def text(self, url: str) -> str:
        def attempt() -> str:
            with self._open(url) as response:
                response.read()
            return response.text

        return self._with_retries(attempt)

    def receive(
        self, url: str, body: Mapping[str, Any] | None, partial: Path, use: Callable[[Path], None]
    ) -> None:
        """Hand a reply to `use` as a passing file. If that raises `TransientError`, it is asked for again."""
        partial.parent.mkdir(parents=True, exist_ok=True)

        def attempt() -> None:
            with self._open(url, body) as response:
                _save(response, partial, response.url.host)
            use(partial)

        try:
            self._with_retries(attempt)
        finally:
            partial.unlink(missing_ok=True)

    def file(self, url: str, target: Path, check: Callable[[Path], object]) -> bool:
        """Bring `target` up to date with `url`, and tell whether its content changed.

        `check` raises if a new file is not what it should be; the old one then stays.
        """
        record_file = _record_file(target)
        record = read_cache(record_file)
        old_checksum = checksum(target) if target.exists() else None
        is_intact = record.get("url") == url and record.get("sha256") == old_checksum
        conditions = record["conditions"] if is_intact else {}
        partial = target.with_name(f".part.{target.name}")
        target.parent.mkdir(parents=True, exist_ok=True)

        def attempt() -> httpx.Response:
            with self._open(url, headers=conditions) as response:
                if response.status_code != httpx.codes.NOT_MODIFIED:
                    _save(response, partial, target.name)
                return response

        try:
            response = self._with_retries(attempt)
            if response.status_code == httpx.codes.NOT_MODIFIED:
                return False
            check(partial)
            new_checksum = checksum(partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        write_json(record_file, {"url": url, "sha256": new_checksum, "conditions": _conditions(response)})
        return new_checksum != old_checksum

    def has(self, url: str, target: Path) -> bool:
        """Whether `target` is an undamaged download of `url`, however old."""
        return read_cache(_record_file(target)).get("url") == url and is_as_downloaded(target)

    def probe(self, url: str) -> None:
        """Raise unless the address starts to answer, without retries and without reading the body."""
        with self._open(url):
            pass

    @contextmanager
    def _open(
        self, url: str, body: Mapping[str, Any] | None = None, headers: Mapping[str, str] | None = None
    ) -> Iterator[httpx.Response]:
        if is_offline():
            raise DownloadError(f"{url} is not asked for, because oncohort is offline.")
        try:
            with httpx.stream(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers={"User-Agent": f"oncohort/{version('oncohort')}", **(headers or {})},
                timeout=self._network.timeout_seconds,
                follow_redirects=True,
            ) as response:
                _raise_for_status(response, url)
                yield response
        except httpx.InvalidURL as error:
            raise DownloadError(f"{url} is not a valid address ({error}).") from None
        except httpx.RequestError as error:
            raise TransientError(f"{url} failed ({str(error) or type(error).__name__})") from None

    def _with_retries(self, attempt: Callable[[], T]) -> T:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(self._network.retries + 1),
            wait=lambda state: max(_failure(state).retry_after, _BACK_OFF(state)),
            before_sleep=lambda state: say(f"{_failure(state)}; again in {state.upcoming_sleep:.0f} s"),
            reraise=True,
        )
        try:
            return retrying(attempt)
        except TransientError as error:
            kind = ForbiddenError if isinstance(error, ForbiddenError) else DownloadError
            raise kind(f"{error}. Gave up after {self._network.retries} retries.") from None


def is_as_downloaded(target: Path) -> bool:
    """Whether `Downloader.file` wrote this file, and it has not changed since."""
    return target.exists() and read_cache(_record_file(target)).get("sha256") == checksum(target)


def _record_file(target: Path) -> Path:
    return target.with_name(f"{target.name}.json")


def _failure(state: tenacity.RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error


def _raise_for_status(response: httpx.Response, url: str) -> None:
    if not response.is_error:
        return
    answer = f"{url} answered {response.status_code} {response.reason_phrase}"
    if response.status_code == httpx.codes.NOT_FOUND:
        raise NotFoundError(f"{answer}.")
    if response.status_code not in _TRANSIENT_STATUSES:
        raise DownloadError(f"{answer}.")
    wait = _retry_after(response.headers.get("Retry-After", ""))
    if wait > LONGEST_WAIT_SECONDS:
        raise DownloadError(f"{answer} and asks for a wait of {wait:.0f} s. Refresh again after that.")
    kind = ForbiddenError if response.status_code == httpx.codes.FORBIDDEN else TransientError
    raise kind(answer, wait)


def _retry_after(header: str) -> float:
    """Seconds to wait. The header holds either that or a date."""
    if header.isdecimal():
        return float(header)
    try:
        return (parsedate_to_datetime(header).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds()
    except ValueError:
        return 0


def _conditions(response: httpx.Response) -> dict[str, str]:
    """The headers that make the next request answer 304 if the file is unchanged."""
    pairs = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    return {ask: response.headers[told] for ask, told in pairs.items() if told in response.headers}


def _save(response: httpx.Response, file: Path, label: str) -> None:
    length = int(response.headers.get("Content-Length", 0))
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    with file.open("wb") as stream, Progress(*columns, TransferSpeedColumn(), console=console) as progress:
        task = progress.add_task(label, total=length or None)
        for chunk in response.iter_bytes():
            stream.write(chunk)
            progress.update(task, completed=response.num_bytes_downloaded)
            if max(length, stream.tell()) > limits.DOWNLOAD_BYTES:
                gigabytes = limits.DOWNLOAD_BYTES // limits.GIGABYTE
                raise DownloadError(f"{response.url} is over the limit of {gigabytes} GB for a download.")
