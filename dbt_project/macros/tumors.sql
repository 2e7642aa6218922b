{# The columns that name a variant. #}
{% macro site_columns() -%}
    chromosome, start_position, reference_allele, alternate_allele
{%- endmacro %}

{# Bases as they read on the strand where `centre` is a pyrimidine. #}
{% macro on_pyrimidine_strand(bases, centre) -%}
    if({{ centre }} in ('C', 'T'), {{ bases }}, reverse(translate({{ bases }}, 'ACGT', 'TGCA')))
{%- endmacro %}

{# The MAF columns that follow from a row of `int_tumor_features`. #}
{% macro maf_columns() -%}
    start_position + if(reference_allele = '-', 1, length(reference_allele) - 1)
        as end_position,
    case
        when not is_indel then case length(reference_allele)
            when 1 then 'SNP' when 2 then 'DNP' when 3 then 'TNP' else 'ONP'
        end
        when alternate_allele = '-' or length(reference_allele) > length(alternate_allele)
            then 'DEL'
        else 'INS'
    end as variant_type,
    case consequence
        when 'missense' then 'Missense_Mutation'
        when 'nonsense' then 'Nonsense_Mutation'
        when 'inframe' then if(variant_type = 'INS', 'In_Frame_Ins', 'In_Frame_Del')
        when 'frameshift' then if(variant_type = 'INS', 'Frame_Shift_Ins', 'Frame_Shift_Del')
        when 'splice_site' then 'Splice_Site'
        when 'start_lost' then 'Translation_Start_Site'
        when 'stop_lost' then 'Nonstop_Mutation'
        else consequence_term
    end as variant_classification
{%- endmacro %}
