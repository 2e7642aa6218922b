{% set bracket = '[(\\[](?:[^()\\[\\]]|\\([^()]*\\))*[)\\]]' %}
{% set plain_notes = 'NLP|DERIVED|CURATED|BASELINE|INVESTIGATOR|CONFIRMED|(PER_|BY_)?RECIST(_V?1_1)?'
    ~ '|Y_N|YES_NO|0_1|1_0|0_[45]|M_F|F_M|MALE_FEMALE|CR_PR_SD_PD|DEAD_ALIVE|ALIVE_DEAD|22C3' %}

with attributes as (
    select distinct
        study_id,
        attribute
    from {{ ref('int_clinical') }}
),

-- A legend is in brackets, as in `Sex (Male=1, Female=0)`, or follows the name, as in `Sex 1=M 2=F`.
with_legends as (
    select
        *,
        coalesce(
            list_filter(
                regexp_extract_all(attribute, '{{ bracket }}'),
                lambda note: regexp_matches(note, '\b[0-9]\s*([=:]|[-–]\s*\pL)|[=:]\s*[0-9]\b')
            )[-1],
            nullif(regexp_extract(attribute, '[\s:,]([0-9]\s*[=:].*)$', 1), '')
        ) as legend,
        regexp_split_to_array(regexp_replace(
            regexp_replace(
                regexp_replace(legend, '^[(\[](.*)[)\]]$', '\1'),
                '([=:]\s*[0-9]+)[\s/]+(\pL+\s*[=:])',
                '\1;\2',
                'g'
            ),
            '([^=:–\s-])\s*[\s/]\s*([0-9]+\s*[=:])',
            '\1;\2',
            'g'
        ), '[;,|\n]') as entries,
        if(legend is null, attribute, replace(attribute, legend, ' ')) as name
    from attributes
),

with_notes as (
    select
        *,
        array_to_string(list_transform(
            regexp_extract_all(upper(regexp_replace(name, '{{ bracket }}', ' ', 'g')), '\pL+'),
            lambda word: word[1]
        ), '') as initials,
        -- Any other note, such as the one in `Age (months)` or `PD-L1 (CPS)`, changes the meaning.
        list_filter(
            regexp_extract_all(name, '{{ bracket }}'),
            lambda note: regexp_full_match({{ column_key('note') }}, '{{ plain_notes }}')
            or regexp_full_match(note, '.[A-Z]{2,6}.')
            and initials like '%' || array_to_string(string_split(note[2:-2], ''), '%') || '%'
        ) as plain_notes
    from with_legends
)

select
    study_id,
    attribute,
    {{ column_key('attribute') }} as column_key,
    {{ column_key('list_reduce([name] || plain_notes, lambda kept, note: replace(kept, note, chr(32)))') }}  -- noqa: PRS,LT05
        as short_key,
    list_transform(entries, lambda entry: if(
        regexp_matches(entry, '^\s*[0-9]+\s*[=:–-]'),
        regexp_extract(entry, '^\s*([0-9]+)\s*[=:–-]\s*(.*?)\s*$', ['code', 'label']),
        cast(
            regexp_extract(entry, '^\s*(.*?)\s*[=:]\s*([0-9]+)\s*$', ['label', 'code'])
            as struct(code varchar, label varchar)
        )
    )) as legend
from with_notes
