"""A series' values from a folder of CEL files and the chip's CDF."""

import re
from pathlib import Path

import numpy as np

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.affymetrix.cdf import Layout, read_cdf
from oncohort.orchestration.formats.affymetrix.cel import read_cel
from oncohort.orchestration.formats.affymetrix.steps import normalize_quantiles, summarize, without_background
from oncohort.orchestration.formats.expression import Matrix
from oncohort.orchestration.formats.user_matrix import SampleNames
from oncohort.orchestration.runtime.files import visible_files

_CEL_ENDING = re.compile(r"\.cel(\.gz)?$", re.IGNORECASE)


def rma_of_folder(cel_folder: Path, cdf_file: Path, sample_names: SampleNames, landing: Landing) -> Matrix:
    """Only the arrays of the study's samples are normalised together."""
    files = _files_by_sample(cel_folder, sample_names, landing)
    probe_sets, values = rma(list(files.values()), cdf_file)
    scale = f"RMA (log2) of {counted(len(files), 'CEL file')}, with {cdf_file.name}"
    return Matrix(probe_sets, list(files), values, scale)


def rma(cel_files: list[Path], cdf_file: Path) -> tuple[list[str], np.ndarray]:
    """The probe sets, and their log2 values with a column per file."""
    layout = read_cdf(cdf_file)
    probes = np.concatenate(list(layout.probe_sets.values()))
    arrays = np.empty((len(cel_files), len(probes)), np.float32)
    for array, file in zip(arrays, cel_files, strict=True):
        intensities = _intensities(file, layout, cdf_file)[probes].astype(float)
        if not np.isfinite(intensities).all():
            raise OncohortError(f"{file} is damaged: some of its intensities are not numbers.")
        try:
            array[:] = without_background(intensities)
        except ValueError as error:
            raise OncohortError(f"{file} cannot be normalised: {error}.") from None
    normalize_quantiles(arrays)
    return list(layout.probe_sets), summarize(arrays, np.array([*map(len, layout.probe_sets.values())]))


def _intensities(file: Path, layout: Layout, cdf_file: Path) -> np.ndarray:
    scan = read_cel(file)
    if scan.intensities.shape != layout.shape:
        (n_rows, n_columns), (its_rows, its_columns) = layout.shape, scan.intensities.shape
        raise OncohortError(
            f"{cdf_file} is of another chip: it has {n_columns} x {n_rows} cells, and {file.name} "
            f"({scan.chip or 'unnamed chip'}) has {its_columns} x {its_rows}."
        )
    # Some chips, such as HG-U133A and HG-U133B, have the same size.
    if scan.chip and not layout.is_named_for(scan.chip):
        hint = f" If it was renamed, call it {scan.chip}.cdf." if layout.chip == cdf_file.name else ""
        raise OncohortError(
            f"{cdf_file} is of another chip: it is named {layout.chip}, "
            f"and {file.name} is of {scan.chip}.{hint}"
        )
    return scan.intensities.ravel()


def _files_by_sample(folder: Path, names: SampleNames, landing: Landing) -> dict[str, Path]:
    if not folder.is_dir():
        raise OncohortError(
            f"{folder} is not a folder. Unpack GEO's _RAW.tar, and give the folder of CEL files."
        )
    if not (files := [file for file in visible_files(folder) if _CEL_ENDING.search(file.name)]):
        raise OncohortError(f"{folder} has no .CEL or .CEL.gz files. GEO's _RAW.tar must be unpacked first.")
    by_sample: dict[str, Path] = {}
    others = []
    for file in files:
        accession = re.match(r"GSM\d+", file.name, re.IGNORECASE)
        if not (sample := names.find(accession[0] if accession else _CEL_ENDING.sub("", file.name))):
            others.append(file.name)
        elif (first := by_sample.setdefault(sample, file)) != file and first.name != file.stem:
            raise OncohortError(f"{folder} has two files for {sample}: {first.name} and {file.name}.")
    if not by_sample:
        raise OncohortError(
            f"No file in {folder} is named for one of the study's samples ({some_of(others)}). "
            "Name each by its GSM accession or its title."
        )
    if others:
        detail = f"Left out {counted(len(others), 'CEL file')} named for none of the study's samples"
        landing.report("unknown_sample", f"{detail} ({some_of(others)}).")
    return by_sample
