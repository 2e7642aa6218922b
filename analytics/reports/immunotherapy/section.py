"""Who the patients are, and then each of the paper's results."""

import duckdb
import pandas as pd

from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy import paper
from oncohort.analytics.reports.immunotherapy.accuracy import describe_accuracy, describe_comparators
from oncohort.analytics.reports.immunotherapy.patients import NAMED_GENES, Patients, load_patients
from oncohort.analytics.reports.immunotherapy.prognosis import describe_survival
from oncohort.analytics.reports.immunotherapy.structure import describe_edges, describe_queries

N_SPLITS = 500


def immunotherapy_section(
    document: Document, connection: duckdb.DuckDBPyConnection, n_splits: int = N_SPLITS
) -> None:
    document.heading("Bayesian networks for immunotherapy benefit (Hozumi and Shimizu, 2023)")
    patients = load_patients(connection)
    if absent := [study for study in (paper.RIZVI, paper.HELLMANN) if study not in patients.studies]:
        commands = ", ".join(f"`oncohort add cbioportal {study}`" for study in absent)
        document.warning(f"The paper's data is not all here. Run {commands}, and then `oncohort refresh`.")
    if not patients.is_enough:
        document.paragraph(f"{len(patients.records)} of its patients have a known benefit, which is too few.")
        return
    if patients.is_simulated:
        document.warning("Simulated patients stand in below. Their figures say nothing about the paper's.")
    _describe_patients(document, patients)
    tans = describe_accuracy(document, patients, n_splits)
    describe_edges(document, patients)
    describe_survival(document, connection, patients, tans)
    describe_queries(document, patients)
    describe_comparators(document, patients, n_splits)


def _describe_patients(document: Document, patients: Patients) -> None:
    document.heading("Patients", 3)
    n_patients = len(patients.records)
    left_out = "; ".join(f"{reason.lower()}, {n}" for reason, n in patients.exclusions.items()) or "none"
    document.paragraph(
        f"The paper kept {paper.N_PATIENTS} of {paper.N_RECORDS} records. Here {n_patients} of "
        f"{n_patients + sum(patients.exclusions.values())} remain. Left out: {left_out}. Records that seem "
        "to be one person's are never on both sides of a split. The paper's own table of patients may differ "
        "from this one, so a gap between its figures and ours is a doubt, not a refutation."
    )
    document.paragraph(
        f"The paper's variant classes differ from ours. It lists {', '.join(paper.VARIANT_CLASSES)}. Here a "
        "gene is mutated by any call that changes its protein, which adds nonsense mutations, insertions and "
        "lost start or stop codons, and not by a loss of copies. Genes that are often truncated, such as "
        "STK11, KEAP1 and TP53, may therefore be mutated in more patients here."
    )
    genes = list(dict.fromkeys(gene for named in NAMED_GENES.values() for gene in named))
    flags = patients.benefit.to_frame().join(patients.features(genes))
    by_study = flags.groupby(patients.records["study_id"]).agg(_share).T
    document.table(
        by_study.assign(All=flags.agg(_share)).reset_index(names="Feature"),
        "Patients with each feature, of those for whom it is known",
    )


def _share(flag: pd.Series) -> str:
    return f"{flag.sum():.0f} of {flag.count()} ({flag.mean():.0%})" if flag.count() else "unknown"
