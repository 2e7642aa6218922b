"""The GDC's API: paged searches, and open files in verified batches."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.archives import unpack
from oncohort.orchestration.runtime import files
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.sources.download import Downloader, DownloadError, ForbiddenError, TransientError

PAGE_SIZE = 500
BATCH_FILES = 100
BATCH_BYTES = 200_000_000
#: Every file that is asked for is listed as open, so more refusals than this are the service's failure.
MOST_REFUSED = 5

Hit = dict[str, Any]

_CASE_PARTS = (
    "demographic,diagnoses,diagnoses.treatments,diagnoses.pathology_details,exposures,family_histories,"
    "follow_ups,follow_ups.molecular_tests,follow_ups.other_clinical_attributes,project"
)
_FILE_FIELDS = (
    "file_id,file_name,md5sum,file_size,data_type,access,"
    "associated_entities.entity_submitter_id,associated_entities.entity_id,"
    "cases.samples.portions.analytes.aliquots.submitter_id"
)


class GdcClient:
    def __init__(self, downloader: Downloader, api: str) -> None:
        self._downloader, self._api = downloader, api

    def data_release(self) -> str | None:
        status = self._downloader.json(f"{self._api}/status")
        return status.get("data_release") if isinstance(status, dict) else None

    def cases(self, project: str) -> list[Hit]:
        filters = _is_in("project.project_id", project)
        return self._search("cases", "case_id", {"filters": filters, "expand": _CASE_PARTS})

    def open_files(self, project: str, data_types: list[str]) -> list[Hit]:
        conditions = [
            _is_in("cases.project.project_id", project),
            _is_in("access", "open"),
            _is_in("data_type", *data_types),
        ]
        query = {"filters": {"op": "and", "content": conditions}, "fields": _FILE_FIELDS}
        hits = [hit for hit in self._search("files", "file_id", query) if hit.get("access") != "controlled"]
        for hit in hits:
            # The ID and the name are checked, because they become a path.
            if not all(re.fullmatch(r"\w[\w.+ -]*", str(hit.get(key, ""))) for key in _NAMING_FIELDS):
                raise DownloadError(f"{self._api}/files lists a file with no usable ID, name or md5.")
        return hits

    def fetch(self, hits: list[Hit], folder: Path) -> list[Hit]:
        """Download the files that are missing or damaged in `folder`. Returns the few that the GDC refuses.

        Each file is kept as soon as its md5 is right, so a download that stops goes on where it was.
        """
        present = [hit for hit in hits if path_of(hit, folder).exists()]
        sums = files.checksums([path_of(hit, folder) for hit in present], folder / ".md5.json", "md5")
        intact = {hit["file_id"] for hit, md5 in zip(present, sums, strict=True) if md5 == hit["md5sum"]}
        wanted = [hit for hit in hits if hit["file_id"] not in intact]
        if wanted:
            say(f"Fetching {len(wanted):,} of {len(hits):,} files from the GDC")
        refusals = (hit for batch in _batches(wanted) for hit in self._fetch_batch(batch, folder))
        refused = list(islice(refusals, MOST_REFUSED + 1))
        if refused and (cause := self._why_refusal_fails(refused, hits, present)):
            raise DownloadError(
                f"The GDC refuses {cause} (403 Forbidden), though it lists them as open. Refresh again later."
            )
        return refused

    def _why_refusal_fails(self, refused: list[Hit], hits: list[Hit], present: list[Hit]) -> str | None:
        """None if these files alone are refused, and the project is sound without them."""
        others = [hit for hit in hits if hit not in refused]
        if len(refused) > MOST_REFUSED:
            return f"more than {MOST_REFUSED} files"
        if {hit.get("data_type") for hit in refused} - {hit.get("data_type") for hit in others}:
            return "all the files of a type"
        if any(hit in present for hit in refused):
            return "files that it sent before"
        try:
            self._downloader.probe(f"{self._api}/data/{others[0]['file_id']}")
        except ForbiddenError:
            return "all files"
        return None

    def _search(self, endpoint: str, key: str, query: dict[str, Any]) -> list[Hit]:
        url, hits = f"{self._api}/{endpoint}", list[Hit]()
        while True:
            page = {"from": len(hits), "size": PAGE_SIZE, "sort": f"{key}:asc", "format": "json"}
            reply = self._downloader.json(url, query | page)
            try:
                new, total = reply["data"]["hits"], int(reply["data"]["pagination"]["total"])
                hits += [hit | {key: hit.get(key) or hit["id"]} for hit in new]
            except (AttributeError, KeyError, TypeError, ValueError):
                raise DownloadError(f"{url} answered with no list of {endpoint}.") from None
            if not new or len(hits) >= total:
                break
        if (n_distinct := len({hit[key] for hit in hits})) != total:
            raise DownloadError(f"{url} gave {n_distinct} of its {total} {endpoint}. Refresh again.")
        return hits

    def _fetch_batch(self, batch: list[Hit], folder: Path) -> Iterator[Hit]:
        """Yields each file that is refused."""
        ids = [hit["file_id"] for hit in batch]
        url, body = (f"{self._api}/data", {"ids": ids}) if ids[1:] else (f"{self._api}/data/{ids[0]}", None)
        try:
            self._downloader.receive(url, body, folder / ".batch", lambda got: _keep(got, batch, folder, url))
        except ForbiddenError:
            if len(batch) == 1:
                yield from batch
                return
            # The GDC refuses a whole batch if one of its files is under controlled access.
            for hit in batch:
                yield from self._fetch_batch([hit], folder)


_NAMING_FIELDS = ("file_id", "file_name", "md5sum")


def path_of(hit: Hit, folder: Path) -> Path:
    return folder / str(hit["file_id"]) / str(hit["file_name"])


def _keep(received: Path, batch: list[Hit], folder: Path, url: str) -> None:
    with files.temporary_folder(folder / ".unpacked") as unpacked:
        try:
            if batch[1:]:
                unpack(received, unpacked, f"The reply of {url}")
        except OncohortError as error:
            raise TransientError(str(error).rstrip(".")) from None
        wrong = []
        for hit in batch:
            # A batch of one file comes as that file, not as an archive.
            file = path_of(hit, unpacked) if batch[1:] else received
            if file.is_file() and files.checksum(file, "md5") == hit["md5sum"]:
                path_of(hit, folder).parent.mkdir(exist_ok=True)
                file.replace(path_of(hit, folder))
            else:
                wrong.append(hit["file_name"])
    if wrong:
        raise TransientError(f"{url} sent {wrong[0]} with a wrong md5, or not at all")


def _batches(hits: list[Hit]) -> Iterator[list[Hit]]:
    batch: list[Hit] = []
    for hit in hits:
        batch.append(hit)
        if len(batch) == BATCH_FILES or sum(member.get("file_size", 0) for member in batch) > BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def _is_in(field: str, *values: str) -> dict[str, Any]:
    return {"op": "in", "content": {"field": field, "value": list(values)}}
