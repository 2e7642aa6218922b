"""An ending that names a format gives that format, or a refusal."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from oncohort.analytics.errors import OncohortError

#: Another program trusts these endings, so no other format may be written under one.
_FORMATS = {
    *(".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xml", ".yaml", ".yml", ".toml", ".bif", ".vcf", ".maf"),
    *(".xlsx", ".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".parquet", ".feather", ".arrow", ".h5", ".pkl"),
    *(".duckdb", ".sqlite", ".db", ".rds", ".rdata", ".sav", ".dta", ".sas7bdat", ".xpt", ".ipynb"),
    *(".html", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".md", ".tex", ".pptx", ".ppt", ".pages"),
    *(".svg", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp", ".eps", ".ps", ".emf"),
    *(".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".7z"),
}


def choose_ending(file: Path, offered: Collection[str], default: str | None = None) -> str:
    """The one of `offered` that the name ends in. `default` is for a name that names no format."""
    ending = file.suffix.lower()
    ending = ".html" if ending == ".htm" else ending
    if ending in offered:
        return ending
    if default and ending not in _FORMATS:
        return default
    wanted = f"{'one of ' if len(offered) > 1 else ''}{', '.join(offered)}"
    raise OncohortError(f"{file} cannot be written: its name must end in {wanted}.")


def save(path: str | os.PathLike[str], offered: Collection[str], render: Callable[[str], bytes]) -> Path:
    """Write what `render` gives for the path's ending."""
    file = Path(path).expanduser()
    content = render(choose_ending(file, offered))
    try:
        file.write_bytes(content)
    except OSError as error:
        raise OncohortError(f"{file} cannot be written: {error.strerror}.") from None
    return file
