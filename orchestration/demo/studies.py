"""How each demo study observes its patients: its assay, its column names and its share of the usual mess."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oncohort.orchestration.demo import cbioportal, histories
from oncohort.orchestration.demo.cbioportal import StudyFiles
from oncohort.orchestration.demo.genes import OLD_SYMBOLS, gene_panels
from oncohort.orchestration.demo.population import Population

_ONCOTREE_CODES = {"adenocarcinoma": "LUAD", "squamous": "LUSC", "melanoma": "SKCM"}
_LUNG_CANCER = "Non-Small Cell Lung Cancer"


def panel_study(lung: Population, persons: Sequence[int], rng: np.random.Generator) -> StudyFiles:
    """Three panels, old gene symbols, copy number, segments and fusions."""
    study = StudyFiles(
        "simulated_lung_panel",
        name="Simulated lung immunotherapy, gene panels",
        description="Invented patients on anti-PD-(L)1 therapy, sequenced on three generations of a panel.",
        cancer_type="nsclc",
    )
    patients, samples = _enrol(lung, persons, [_global_id(person) for person in persons])
    samples["panel"] = rng.choice(list(gene_panels()), len(samples), p=[0.25, 0.45, 0.3])
    samples.loc[0, "panel"] = "SIMPANEL_V1"
    age = patients["age_years"].astype(str).mask(patients["age_years"] > 89, ">89")
    age.iloc[-1] = ">89"
    clinical = {
        "PATIENT_ID": samples["patient_id"],
        "SEX": patients["sex"].str.title(),
        "AGE": age,
        "SMOKER": np.where(patients["smoking"] == "never", "Never", "Ever"),
        "STAGE": histories.stages(len(patients), "advanced"),
        "LINES_OF_TX": patients["line_of_therapy"],
        "DRUG_TYPE": np.where(patients["is_combination"], "Combination", "Monotherapy"),
        "ALBUMIN": _with_gaps(patients["albumin_g_per_dl"], 0.05, rng),
        "NLR": _with_gaps(patients["nlr"], 0.05, rng),
        "DURABLE_CLINICAL_BENEFIT": patients["durable_benefit"].map({True: "YES", False: "NO"}).fillna("NE"),
        **_endpoint(patients, "PFS", "1:Progressed", "0:Not Progressed"),
        **_endpoint(patients, "OS", "1:DECEASED", "0:LIVING"),
    }
    study.add("clinical_patient", pd.DataFrame(clinical))
    pdl1 = _with_gaps(patients["pdl1_percent"], 0.3, rng)
    study.add("clinical_sample", _sample_table(patients, samples, _LUNG_CANCER, rng).assign(PDL1_SCORE=pdl1))
    study.add("gene_panel_matrix", _panel_matrix(samples, "mutations", "cna", "structural_variants"))

    calls = _calls_on_panel(lung, samples)
    off_panel = calls.head(1).assign(
        sample_id=samples["sample_id"].iloc[0], gene="TERT", chromosome="5", position=1_295_228
    )
    calls = pd.concat([calls[calls["person"] != persons[-1]], off_panel], ignore_index=True)
    study.add("mutations", cbioportal.mutation_table(calls.replace({"gene": OLD_SYMBOLS})))
    study.add("cna", cbioportal.copy_number_table(lung.copy_number, samples, gene_panels()["SIMPANEL_V1"]))
    study.add("cna_hg19_seg", cbioportal.segment_table(lung.segments, samples))
    study.add("sv", cbioportal.structural_variant_table(lung.fusions, samples))
    study.add_case_lists(samples["sample_id"], "all", "sequenced", "cna")
    return study


def exome_study(lung: Population, persons: Sequence[int], rng: np.random.Generator) -> StudyFiles:
    """Local IDs, other spellings, Windows line ends, expression, and a gene that became a date."""
    study = StudyFiles(
        "simulated_lung_exome",
        name="Simulated lung immunotherapy, exomes",
        description="Invented patients on immunotherapy, with exomes and gene expression.",
        cancer_type="nsclc",
    )
    patients, samples = _enrol(lung, persons, [f"Pt{number}" for number in range(1, len(persons) + 1)])
    benefit = {True: "Durable Clinical Benefit", False: "No Durable Benefit"}
    clinical = {
        "PATIENT_ID": samples["patient_id"],
        "GENDER": patients["sex"].str[0].str.upper(),
        "AGE_YRS": patients["age_years"],
        "SMOKING_STATUS": patients["smoking"].str.title(),
        "HISTOLOGY": np.where(patients["histology"] == "squamous", "Squamous", "Non-Squamous"),
        "ECOG_PERFORMANCE_STATUS": patients["ecog"],
        "PDL1_EXP": _with_gaps(patients["pdl1_percent"], 0.1, rng),
        "BEST_OVERALL_RESPONSE": patients["best_response"],
        "DURABLE_CLINICAL_BENEFIT": patients["durable_benefit"].map(benefit),
        **_endpoint(patients, "PFS", "1:Event", "0:Censored"),
    }
    study.add("clinical_patient", pd.DataFrame(clinical), missing="[Not Available]")
    study.add("clinical_sample", _sample_table(patients, samples, _LUNG_CANCER, rng))
    calls = samples.merge(lung.calls, on="person")
    calls = pd.concat([calls, calls.head(1).assign(gene="2-Sep", chromosome="2", position=242_255_000)])
    study.add("mutations", cbioportal.mutation_table(calls.reset_index(drop=True)))
    study.add("mrna_seq", cbioportal.gene_by_sample_table(lung.expression, samples))
    study.add_case_lists(samples["sample_id"], "all", "sequenced")
    study.files = {name: text.replace("\n", "\r\n") for name, text in study.files.items()}
    return study


def clinic_study(lung: Population, persons: Sequence[int], rng: np.random.Generator) -> StudyFiles:
    """Benefit for only some, timelines, second samples, a negative time and a death with no time."""
    study = StudyFiles(
        "simulated_lung_clinic",
        name="Simulated lung immunotherapy, clinic records",
        description="Invented patients in routine care, some of whom are also in the gene panel study.",
        cancer_type="nsclc",
    )
    patients, first = _enrol(lung, persons, [_global_id(person) for person in persons])
    first = first.assign(panel="SIMPANEL_V3", kind="Primary", day=-rng.integers(20, 400, len(first)))
    second = first.iloc[::12].assign(kind="Metastasis", day=90)
    second["sample_id"] = second["patient_id"] + "-T02"
    samples = pd.concat([first, second]).sort_values("sample_id")
    benefit = _with_gaps(patients["durable_benefit"].map({True: "Yes", False: "No"}), 0.6, rng)
    clinical = pd.DataFrame(
        {
            "PATIENT_ID": first["patient_id"],
            "SEX": patients["sex"].str.title(),
            "AGE": patients["age_years"],
            "SMOKING_STATUS": _with_gaps(patients["smoking"].str.title() + " smoker", 0.04, rng),
            "ECOG_PERFORMANCE_STATUS": patients["ecog"],
            "STAGE": histories.stages(len(patients), "advanced"),
            "ALBUMIN": patients["albumin_g_per_dl"],
            "NLR": patients["nlr"],
            "LINES_OF_TX": patients["line_of_therapy"],
            "BEST_OVERALL_RESPONSE": patients["best_response"],
            "DURABLE_CLINICAL_BENEFIT": benefit,
            **_endpoint(patients, "PFS", "1:Progressed", "0:Not Progressed"),
            **_endpoint(patients, "OS", "1:DECEASED", "0:LIVING"),
        }
    )
    clinical.loc[clinical.index[-1], "PFS_MONTHS"] = -1.4
    clinical.loc[clinical.index[-2], "OS_MONTHS"] = np.nan
    clinical.loc[clinical.index[-2], "OS_STATUS"] = "1:DECEASED"
    study.add("clinical_patient", clinical, missing="NA")
    sample_table = _sample_table(patients, samples, _LUNG_CANCER, rng)
    study.add(
        "clinical_sample",
        sample_table.assign(SAMPLE_TYPE=samples["kind"], PDL1_SCORE=patients["pdl1_percent"]),
    )
    study.add("gene_panel_matrix", _panel_matrix(samples, "mutations"))
    study.add("mutations", cbioportal.mutation_table(_calls_on_panel(lung, samples)))
    study.add("timeline_treatment", histories.treatment_timeline(patients, first["patient_id"]))
    study.add("timeline_specimen", _sample_events(samples, "Specimen", samples["day"]))
    # Old tissue is often sequenced only once the treatment has begun.
    sequenced = samples["day"].mask(samples["day"] < -250, -samples["day"] // 8) + 14
    study.add("timeline_sequencing", _sample_events(samples, "Sequencing", sequenced))
    study.add_case_lists(samples["sample_id"], "all", "sequenced")
    return study


def melanoma_study(melanoma: Population, rng: np.random.Generator) -> StudyFiles:
    """No immunotherapy, bare statuses, no case list, and a meta file whose data file is absent."""
    study = StudyFiles(
        "simulated_melanoma",
        name="Simulated melanoma, exomes",
        description="Invented patients with cutaneous melanoma, treated with surgery.",
        cancer_type="skcm",
    )
    persons = list(melanoma.patients.index)
    patients, samples = _enrol(melanoma, persons, [f"MEL{person:03d}" for person in persons])
    clinical = {
        "PATIENT_ID": samples["patient_id"],
        "SEX": patients["sex"].str.upper(),
        "AGE": _with_gaps(patients["age_years"], 0.03, rng),
        **_endpoint(patients, "OS", "DECEASED", "LIVING"),
    }
    study.add("clinical_patient", pd.DataFrame(clinical), missing="[Not Available]")
    study.add("clinical_sample", _sample_table(patients, samples, "Melanoma", rng))
    study.add("mutations", cbioportal.mutation_table(samples.merge(melanoma.calls, on="person")))
    study.add_meta("cna")
    return study


def _global_id(person: int) -> str:
    return f"SIM-{person:07d}"


def _enrol(
    population: Population, persons: Sequence[int], patient_ids: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The patients and one sample of each, on the same index."""
    samples = pd.DataFrame({"person": persons, "patient_id": patient_ids})
    samples["sample_id"] = samples["patient_id"] + "-T01"
    return population.patients.loc[list(persons)].reset_index(drop=True), samples


def _with_gaps(values: pd.Series, share: float, rng: np.random.Generator) -> pd.Series:
    return values.mask(rng.random(len(values)) < share)


def _endpoint(patients: pd.DataFrame, name: str, event: str, censored: str) -> dict[str, pd.Series]:
    return {
        f"{name}_MONTHS": patients[f"{name.lower()}_months"],
        f"{name}_STATUS": patients[f"{name.lower()}_event"].map({True: event, False: censored}),
    }


def _sample_table(
    patients: pd.DataFrame, samples: pd.DataFrame, cancer_type: str, rng: np.random.Generator
) -> pd.DataFrame:
    tumors = patients.loc[samples.index]
    return pd.DataFrame(
        {
            "PATIENT_ID": samples["patient_id"],
            "SAMPLE_ID": samples["sample_id"],
            "ONCOTREE_CODE": tumors["histology"].map(_ONCOTREE_CODES),
            "CANCER_TYPE": cancer_type,
            "TMB_NONSYNONYMOUS": (tumors["tmb_per_mb"] * rng.lognormal(0, 0.15, len(tumors))).round(2),
        }
    )


def _panel_matrix(samples: pd.DataFrame, *profiles: str) -> pd.DataFrame:
    return pd.DataFrame({"SAMPLE_ID": samples["sample_id"]} | dict.fromkeys(profiles, samples["panel"]))


def _calls_on_panel(population: Population, samples: pd.DataFrame) -> pd.DataFrame:
    covered = pd.Series(gene_panels(), name="gene").explode().rename_axis("panel").reset_index()
    return samples.merge(population.calls, on="person").merge(covered, on=["panel", "gene"])


def _sample_events(samples: pd.DataFrame, event_type: str, day: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "PATIENT_ID": samples["patient_id"],
            "START_DATE": day,
            "STOP_DATE": None,
            "EVENT_TYPE": event_type,
            "SAMPLE_ID": samples["sample_id"],
        }
    )
