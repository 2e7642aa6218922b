"""Tiny marts, in the shapes that survival, comparisons and genomic views read."""

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.storage.bounds import BOUND_COLUMNS
from oncohort.analytics.variables.fields import FIELDS

GENES = ["KRAS", "STK11", "TP53"]


def study(study_id, months, **columns):
    """Records with one PFS time each (None if unknown), by default all events and wild type.

    A gene's column holds its status, CD8A an expression value, and ENTRY a clinical attribute.
    """
    ids = [f"{study_id}-{number}" for number in range(len(months))]
    defaults = {
        **dict.fromkeys([*FIELDS, *BOUND_COLUMNS.values(), "tmb_assay", "CD8A", "ENTRY"]),
        "study_id": study_id,
        **dict.fromkeys(["patient_id", "person_id", "sample_id"], ids),
        "split_group": columns.get("person_id", ids),
        "cancer_type": "nsclc",
        "is_immunotherapy": True,
        "is_simulated": False,
        "is_sequenced": True,
        "months": pd.array(months, dtype="Float64"),
        "event": True,
        "time_origin": "treatment_start",
        **dict.fromkeys(GENES, "wild_type"),
    }
    return pd.DataFrame(defaults | columns)


def of(*studies):
    return Cohort([Field("study_id", list(studies))])


def marts(*studies):
    """A record that is not profiled for a gene is on a panel without it."""
    records = pd.concat(studies, ignore_index=True)
    panels = [str(is_profiled) for is_profiled in (records[GENES] != "not_profiled").to_numpy()]
    bounds = ", ".join(f"{name}::text as {name}" for name in BOUND_COLUMNS.values())
    connection = duckdb.connect()
    connection.register("records", records.assign(panel_id=panels, follow_up_months=records["months"]))
    connection.execute(
        f"""
        create table patient_records as
            select * exclude (months, event, time_origin, CD8A, ENTRY, {", ".join(GENES)})
                replace ({bounds})
            from records;
        create view patients as select study_id, patient_id, person_id from patient_records;
        create view samples as select study_id, patient_id, sample_id from patient_records;
        create table survival as
            select study_id, patient_id, 'PFS' as endpoint, months, event, time_origin
            from records where months is not null;
        create table genes as select unnest({GENES}) as gene;
        create table gene_status as
            select study_id, sample_id, panel_id, gene, status
            from records unpivot (status for gene in ({", ".join(GENES)}));
        create table unread_genes (study_id text, sample_id text, gene text, reason text);
        create table panel_genes as
            select distinct study_id, panel_id, gene from gene_status where status != 'not_profiled';
        create table mutations as
            select study_id, sample_id, gene, gene as source_gene, true as is_counted,
                'G12C' as protein_change, 'Missense_Mutation' as variant_classification
            from gene_status where status = 'mutated';
        create table expression as
            select study_id, sample_id, 'CD8A' as gene, CD8A::double as value
            from records where CD8A is not null;
        create view expression_features as select distinct gene from expression;
        create table copy_number (study_id text, sample_id text, gene text, value double);
        create table structural_variants (study_id text, sample_id text, gene_1 text, gene_2 text);
        create table profiled_samples (study_id text, sample_id text, kind text, panel_id text);
        create table study_overlaps (study_id text, other_study_id text);
        create table study_pairs (study_id text, other_study_id text, checked_by text);
        create table clinical_attributes as
            select study_id, patient_id, null::text as sample_id, 'ENTRY' as attribute, 'Entry' as label,
                ENTRY::text as value, ENTRY::double as numeric_value, null::text as bound
            from records where ENTRY is not null;
        """
    )
    return connection


def random_study(study_id, n, random, **columns):
    """With tied times, censoring, late entry, and genes that are not all profiled."""
    months = random.exponential(10, n).round()
    status = {
        gene: random.choice(["wild_type", "mutated", "not_profiled"], n, p=[0.5, 0.3, 0.2]) for gene in GENES
    }
    drawn = {"event": random.random(n) < 0.7, "ENTRY": (random.random(n) * months // 2), **status}
    return study(study_id, months, **drawn | columns)
