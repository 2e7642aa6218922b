import duckdb
import pytest

from oncohort.analytics.cohorts.fields import FIELDS
from oncohort.analytics.storage.bounds import BOUND_COLUMNS

# a: exome. b, c: a panel with KRAS alone. d: not sequenced. e: no sample.
# Study two has b again, and another a.
TINY = """
    insert into patient_records by name from (values
        ('one', 'a', 'A', 'a1', true, null, 'female', 89, '>', true, 10, 1),
        ('one', 'b', 'B', 'b1', true, 'SMALL', 'male', 60, null, null, 30, 0),
        ('one', 'c', 'C', 'c1', true, 'SMALL', 'male', 18, '<', false, 5, 2),
        ('one', 'd', 'D', 'd1', false, null, null, 65, null, null, null, null),
        ('one', 'e', 'E', null, false, null, 'female', null, null, null, null, null),
        ('two', 'b', 'B', 'b2', false, null, 'male', 61, null, true, 2, null),
        ('two', 'a', 'F', 'f 1', true, null, 'female', 70, null, null, 1, null)
    ) as given (study_id, patient_id, person_id, sample_id, is_sequenced, panel_id, sex, age_years, age_bound,
        durable_benefit, follow_up_months, ecog);
    update patient_records set split_group = person_id, is_simulated = false;
    create view patients as select study_id, patient_id, person_id from patient_records;
    create table samples as
        select study_id, patient_id, sample_id from patient_records where sample_id is not null
        union all values ('one', 'c', 'c2');
    create table studies as from (values ('one', 'One', false), ('two', 'Two', false))
        as given (study_id, name, is_simulated);
    create table study_overlaps (study_id text, other_study_id text);
    create table study_pairs (study_id text, other_study_id text, checked_by text);
    create table genes as from (values ('KRAS'), ('TP53')) as given (gene);
    create table unread_genes (study_id text, sample_id text, gene text);
    create table panel_genes as select 'one' as study_id, 'SMALL' as panel_id, 'KRAS' as gene;
    create table mutations as from (values
        ('one', 'a1', 'KRAS', 'G12C', true), ('one', 'a1', 'TP53', 'R175H', true),
        ('one', 'b1', 'KRAS', 'G125R', true), ('one', 'b1', 'TP53', 'R175H', false),
        ('one', 'c2', 'KRAS', 'G12D', true), ('two', 'f 1', 'KRAS', null, true)
    ) as given (study_id, sample_id, gene, protein_change, is_counted);
    create view gene_frequencies as select study_id, gene, count(*) as n_mutated from mutations group by all;
    create table copy_number as from (values
        ('one', 'a1', 'KRAS', 2), ('one', 'b1', 'KRAS', -1), ('one', 'c1', 'KRAS', null)
    ) as given (study_id, sample_id, gene, value);
    create table profiled_samples as
        select study_id, sample_id, unnest(['copy_number', 'fusion']) as kind, panel_id
        from patient_records where study_id = 'one' and is_sequenced;
    create table structural_variants as
        select 'one' as study_id, 'a1' as sample_id, 'EML4' as gene_1, 'KRAS' as gene_2;
    create table expression as from (values
        ('one', 'a1', 'X', 1), ('one', 'b1', 'X', 2), ('one', 'c1', 'X', 3), ('one', 'c2', 'X', -9),
        ('two', 'b2', 'X', 100), ('two', 'f 1', 'X', 200)
    ) as given (study_id, sample_id, gene, value);
    create table clinical_attributes as select *, attribute as label, null::text as bound from (values
        ('one', 'a', null, 'DRUG', 'Nivolumab + ipilimumab', null),
        ('one', 'b', null, 'DRUG', 'Atezolizumab', null),
        ('one', 'c', 'c2', 'SITE', 'Liver', null), ('one', 'c', 'c1', 'SITE', e'it''s\\n-- odd', null),
        ('one', 'a', 'a1', 'SITE', 'LIVER', null), ('one', 'a', null, 'BMI', '31', 31)
    ) as given (study_id, patient_id, sample_id, attribute, value, numeric_value);
    create table timeline as from (values
        ('one', 'c', 'TREATMENT', '{"AGENT": "Nivolumab"}'),
        ('one', 'd', 'TREATMENT', '{"therapeutic_agents": "Nivolumab", "treatment_or_therapy": "no"}')
    ) as given (study_id, patient_id, event_type, details);
    create table predictions as from (values ('m', 'one', 'a', 0.7, true), ('m', 'one', 'c', 0.2, false))
        as given (model, study_id, patient_id, probability, is_predicted_positive);
"""


@pytest.fixture(scope="module")
def tiny():
    kinds = {
        name: "double" if column.is_number else "boolean" if "true" in column.order else "text"
        for name, column in FIELDS.items()
    } | dict.fromkeys(
        ["patient_id", "person_id", "split_group", "sample_id", *BOUND_COLUMNS.values()], "text"
    )
    with duckdb.connect() as connection:
        columns = ", ".join(f"{name} {kind}" for name, kind in kinds.items())
        yield connection.execute(f"create table patient_records ({columns}); {TINY}")
