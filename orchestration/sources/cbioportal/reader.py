"""From an unpacked study to its landing."""

from pathlib import Path

from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.matrices import (
    land_copy_number,
    land_copy_number_drivers,
    land_expression,
)
from oncohort.orchestration.formats.text import read_text
from oncohort.orchestration.formats.variants import land_maf, land_segments, land_structural_variants
from oncohort.orchestration.sources.cbioportal.clinical import land_clinical, land_timeline
from oncohort.orchestration.sources.cbioportal.folder import (
    DataFile,
    StudyFolder,
    read_properties,
    split_list,
)
from oncohort.orchestration.sources.cbioportal.panels import land_panels, own_panel_files


def land_study(study: StudyFolder, landing: Landing, panel_files: list[Path], version: str | None) -> None:
    landing.write_row(
        "study",
        name=study.meta.get("name"),
        description=study.meta.get("description"),
        cancer_type=study.meta.get("type_of_cancer"),
        citation=study.meta.get("citation"),
        pmid=study.meta.get("pmid"),
        is_simulated=study.meta.get("is_simulated"),
        licence=_licence(study),
        version=version,
    )
    landing.sample_names = {
        row["term"]: row["value"]
        for row in vocabulary.seed("study_rules")
        if (row["study_id"], row["rule"]) == (landing.study_id, "same_sample")
    }
    chosen = _files_to_load(study)
    for data in chosen:
        _land_file(data, landing)
        landing.write_row("profiles", profile=data.kind, description=data.meta.get("profile_name"))
    land_panels(study, landing, panel_files)
    _land_case_lists(study, landing)
    _report_left_out(study, chosen, landing)


def _land_file(data: DataFile, landing: Landing) -> None:
    match data.kind:
        case "patients" | "samples":
            land_clinical(data, landing)
        case "timeline":
            land_timeline(data, landing)
        case "mutations":
            land_maf(data.path, data.name, landing)
        case "copy_number":
            land_copy_number(data.path, data.name, landing)
            drivers = data.path.parent / Path(data.meta.get("pd_annotations_filename", "")).name
            if drivers.is_file():
                land_copy_number_drivers(drivers, drivers.name, landing)
        case "segments":
            land_segments(data.path, data.name, landing, data.meta.get("reference_genome_id"))
        case "structural_variants":
            land_structural_variants(data.path, data.name, landing)
        case "expression":
            land_expression(data.path, data.name, landing)


def _land_case_lists(study: StudyFolder, landing: Landing) -> None:
    """A list is known by what follows the study's ID in its `stable_id`, such as `sequenced`."""
    for file in study.case_list_files():
        case_list = read_properties(file, study.name_of(file))
        if missing := [key for key in ("stable_id", "case_list_ids") if key not in case_list]:
            landing.report(
                "file_not_loaded", f"case_lists/{file.name} is not loaded: it has no {missing[0]}."
            )
            continue
        owner = (study.meta | case_list).get("cancer_study_identifier", landing.study_id)
        list_id = case_list["stable_id"].lower().removeprefix(f"{owner.lower()}_")
        # A study that was copied under a new ID often keeps the old one here.
        if list_id.endswith("_sequenced") and list_id == case_list["stable_id"].lower():
            list_id = "sequenced"
        sample_ids = split_list(case_list["case_list_ids"])
        landing.write_sample_list(list_id, sample_ids, case_list.get("case_list_name"))


def _files_to_load(study: StudyFolder) -> list[DataFile]:
    """Every file of a known kind, but only one of expression and one of copy number."""
    messenger_rna = [data for data in study.present("expression") if "mirna" not in data.stable_id.lower()]
    return [
        *{data.path: data for data in study.data_files if _is_always_loaded(data)}.values(),
        *sorted(study.present("copy_number"), key=lambda data: "gistic" not in data.stable_id.lower())[:1],
        *sorted(messenger_rna, key=_expression_rank)[:1],
    ]


def _is_always_loaded(data: DataFile) -> bool:
    return data.kind not in {None, "expression", "copy_number"} and data.path.is_file()


def _expression_rank(data: DataFile) -> tuple[bool, bool, bool]:
    """Measured values before z-scores, normalised ones before read counts, RNA-seq before arrays."""
    stable_id = data.stable_id.lower()
    return data.meta.get("datatype", "").upper() != "CONTINUOUS", "count" in stable_id, "seq" not in stable_id


def _licence(study: StudyFolder) -> str | None:
    for file in study.files:
        if file.stem.upper() in {"LICENSE", "LICENCE"}:
            return read_text(file, study.name_of(file))
    return None


def _report_left_out(study: StudyFolder, chosen: list[DataFile], landing: Landing) -> None:
    accounted_for = {data.path for data in chosen} | set(own_panel_files(study))
    for data in study.data_files:
        if not data.path.is_file():
            landing.report("missing_file", f"{data.meta_file} names {data.path.name}, which is absent.")
        elif data.path not in accounted_for:
            what = data.meta.get("genetic_alteration_type", "resource").lower().replace("_", " ")
            why = "another file of its type is" if data.kind else "its type is not supported"
            landing.report("file_not_loaded", f"{data.path.name} ({what}) is not loaded: {why}.", "note")
        accounted_for.add(data.path)
    for file in study.files:
        if file.name.lower().startswith("data_") and file not in accounted_for:
            landing.report("file_not_loaded", f"{file.name} is not loaded: no meta file names it.")
