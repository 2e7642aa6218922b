"""A reference, which is landed like a study and applies to all."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats import limits
from oncohort.orchestration.runtime.files import checksum
from oncohort.orchestration.settings.base import REFERENCE_PREFIX
from oncohort.orchestration.settings.references import Reference
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.download import DownloadError, is_as_downloaded
from oncohort.orchestration.sources.references.catalog import PublishedFile, downloads_of, known_file
from oncohort.orchestration.sources.references.reading import collection_of, part_of, read_file


class ReferenceSource(Source[Reference]):
    @property
    def name(self) -> str:
        return self.study_id.removeprefix(REFERENCE_PREFIX)

    @property
    def uses_network(self) -> bool:
        """A version is fetched once."""
        return bool(self._missing())

    def download(self) -> None:
        mirror = self.services.reference_mirror
        for published in self._missing():
            url = f"{mirror}/{published.name}" if mirror else published.url
            self.downloader.file(url, self.raw / published.name, check=partial(self._check, published, url))

    def input_files(self) -> list[Path]:
        if missing := self._missing():
            raise OncohortError(
                f"There is no whole download of {missing[0].name}, and oncohort is offline. Refresh with a "
                f"network, give a copy with `oncohort add reference {self.name} --from FILE`, "
                f"or do without it: `oncohort remove {self.name}`."
            )
        return [*self._downloads(), *self.local_paths(*self.study.files)]

    def land(self, landing: Landing) -> None:
        by_part: dict[str, Path] = {}
        for file in self.input_files():
            earlier = by_part.get(part := part_of(self.name, file))
            # The user's own file replaces a download.
            if earlier and earlier not in self._downloads():
                raise OncohortError(f"{earlier} and {file} both stand for {part}. Keep one in `files`.")
            by_part[part] = file
        for file in by_part.values():
            self._land_file(file, self._downloads().get(file), landing)

    def _land_file(self, given: Path, download: PublishedFile | None, landing: Landing) -> None:
        with unzipped(self.name, given) as file:
            found, its_checksum = read_file(self.name, file), checksum(file)
        collection = collection_of(self.name, given)
        constants = {"collection": collection} if collection else {}
        landing.write_rows(found.table, found.columns, found.rows, **constants)
        published = download or known_file(its_checksum)
        landing.write_row(
            "reference_files",
            reference=self.name,
            collection=collection,
            origin="downloaded" if download else "file",
            version=published.version if published else given.name,
            licence=published.licence if published else None,
            credit=published.credit if published else None,
            checksum=its_checksum,
            n_rows=str(len(found.rows)),
        )

    def _downloads(self) -> dict[Path, PublishedFile]:
        wanted = downloads_of(self.name) if self.study.is_downloaded else []
        return {self.raw / published.name: published for published in wanted}

    def _missing(self) -> list[PublishedFile]:
        return [published for file, published in self._downloads().items() if not is_as_downloaded(file)]

    def _check(self, published: PublishedFile, url: str, received: Path) -> None:
        if published.is_pinned and checksum(received) != published.sha256:
            raise DownloadError(f"{url} did not give {published.version}: its checksum differs.")
        try:
            with unzipped(self.name, received) as file:
                read_file(self.name, file)
        except OncohortError as error:
            raise DownloadError(str(error).replace(str(received), url)) from None


@contextmanager
def unzipped(reference: str, file: Path) -> Iterator[Path]:
    """The file, or the reference's table in it if that is published in a zip file."""
    member = downloads_of(reference)[0].member
    if member is None or file.suffix.lower() != ".zip":
        yield file
        return
    with TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(file) as archive:
                entry = next(
                    (each for each in archive.infolist() if Path(each.filename).name == member), None
                )
                if entry is None:
                    raise OncohortError(f"{file} holds no {member}.")
                if entry.file_size > limits.WHOLE_FILE_BYTES:
                    raise limits.too_large_unpacked(str(file))
                extracted = Path(archive.extract(entry, folder))
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise OncohortError(f"{file} is cut off or damaged ({error}).") from None
        yield extracted
