with tree_names as (
    select
        {{ column_key('name') }} as name_key,
        min(oncotree_code) as oncotree_code
    from {{ ref('int_oncotree') }}
    group by all
    having count(*) = 1
),

patients as (
    select
        fields.study_id,
        fields.patient_id,
        coalesce(fields.cancer_type, studies.cancer_type) as cancer_type,
        fields.histology,
        coalesce(
            tree.oncotree_code,
            tree_names.oncotree_code,
            -- The tree at hand may be the short one, or older than the study.
            nullif(regexp_extract(fields.oncotree_code, '^[A-Z][A-Z0-9_/-]*$'), '')
        ) as given_code
    from {{ ref('int_patient_fields') }} as fields
    inner join {{ ref('int_studies') }} as studies using (study_id)
    left join {{ ref('int_oncotree') }} as tree on upper(fields.oncotree_code) = tree.oncotree_code
    left join tree_names on {{ column_key('fields.oncotree_code') }} = tree_names.name_key
)

select
    patients.study_id,
    patients.patient_id,
    patients.given_code,
    coalesce(of_given_code.histology != of_histology.histology, false) as contradicts_histology,
    coalesce(
        if(contradicts_histology, null, patients.given_code),
        of_histology.oncotree_code,
        of_type.oncotree_code,
        tree_names.oncotree_code
    ) as oncotree_code
from patients
left join {{ ref('cancer_codes') }} as of_histology
    on patients.cancer_type = of_histology.cancer_type and patients.histology = of_histology.histology
left join {{ ref('cancer_codes') }} as of_type
    on patients.cancer_type = of_type.cancer_type and of_type.histology is null
left join {{ ref('cancer_codes') }} as of_given_code
    on patients.given_code = of_given_code.oncotree_code and patients.cancer_type = of_given_code.cancer_type
left join tree_names on upper(patients.cancer_type) = tree_names.name_key
