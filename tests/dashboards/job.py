"""The cohort of the tutorial's question, written without analytics.cohorts to check it."""

N_PERSONS = """
    select count(distinct person_id) as n
    from patients
    join ici_outcomes using (study_id, patient_id)
    join samples using (study_id, patient_id)
    join gene_status using (study_id, sample_id)
    where histology = 'adenocarcinoma' and is_index_sample and gene = 'KRAS' and status = 'mutated'
"""
N_SAVED = "select count(*) as n from cohort_members where cohort = 'KRAS on immunotherapy'"
