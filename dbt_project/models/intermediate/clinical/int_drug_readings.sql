{% set fillers = '[0-9.]+(mg)?|dose|mg|kg|m2|iv|q[0-9]w|anti|immune|inhibitors?|inhibition|blockade'
    ~ '|antibody|based'
    ~ '|therapy|mono(therapy)?|alone|only|single|agent|combo|combination|doublet|maintenance|arm|nab|vedotin'
    ~ '|injection|infusion|cycles?|every|weeks?|rwlc|gxly|rmbw|actl|dlwr|tpzi|jsgr|ipdl'
    ~ '|(di)?hydrochloride|hcl|(di)?sodium|calcium|tartrate|acetate|citrate|sulfate|mesylate'
    ~ '|(di)?maleate|malate|(di)?tosylate|acid|alfa' %}
{% set doubts = 'no|non|not|never|without|naive|prior|previous|pre|post|planned|declined|refused|vs|versus' %}

with texts as (
    select
        study_id,
        text
    from {{ ref('int_field_texts') }}
    where field in ('had_immunotherapy', 'regimen')
    union
    select
        study_id,
        text
    from {{ ref('int_timeline_drugs') }}
),

drug_names as (
    select
        *,
        unnest([drug] || string_split(coalesce(synonyms, drug), ' ')) as word
    from {{ ref('drugs') }}
),

-- Names such as MK-3475, PD-(L)1 and 5-FU become one word, and a list is split into its items.
items as (
    select
        study_id,
        text,
        unnest(regexp_split_to_array(
            regexp_replace(regexp_replace(
                {{ term('text') }},
                '(pd) ?\(?(l?)\)? ?(1)|(ctla|il) ([24])|\b(5) (fu)|\b(bgb) (a)', '\1\2\3\4\5\6\7\8\9', 'g'
            ), '\b([a-z]{2,4}) ([0-9]{3,}[a-z]?)\b( ?mg)?', '\1\2', 'g'),
            '[+,;/&|]|\b(and|plus|with|or|then|followed by)\b'
        )) as item
    from texts
),

words as (
    select
        *,
        -- Alone, `pem` could be pemetrexed or pembrolizumab.
        unnest(regexp_extract_all(
            if(trim(item) = 'pem' and contains(lower(text), 'pembro'), 'pemetrexed', item),
            '[\pL\pN.]*[\pL\pN]'
        )) as word
    from items
),

named as (
    select
        words.*,
        drug_names.drug,
        drug_names.target,
        drug_names.class,
        coalesce(drug_names.class = 'checkpoint_inhibitor', false) as is_inhibitor,
        drug_names.drug is not null or regexp_full_match(words.word, '{{ fillers }}') as is_known,
        bool_and(is_known) over (partition by words.study_id, words.text, words.item) as is_item_known
    from words
    -- A short name may have been joined to its dose, as in nivo 240 or ipi3.
    left join drug_names
        on drug_names.word in (words.word, regexp_extract(words.word, '^([a-z]+)[0-9]{1,4}$', 1))
),

counted as (
    select
        study_id,
        text,
        bool_and(is_known or trim(item) = 'placebo') as is_all_known,
        count(drug) as n_drugs,
        bool_or(is_inhibitor and is_item_known) as names_inhibitor,
        count(distinct drug) filter (class not in ('checkpoint_inhibitor', 'supportive')) as n_other_drugs,
        -- An item that is not known stays in the source's words.
        list_sort(list_distinct(list(
            case
                when not is_item_known then trim(item)
                when class not in ('radiation', 'supportive') then drug
            end
        ))) as agents,
        -- PD-1 and PD-L1 inhibitors are never given together: `PD-1/PD-L1` means either.
        count(distinct replace(target, 'PD-L1', 'PD-1')) as n_targets,
        bool_or(target = 'several' or word in ('combo', 'combination')) as says_combination,
        bool_or(regexp_full_match(word, '{{ doubts }}'))
        or (bool_or(word = 'placebo') and not contains(text, '+'))
        or (regexp_matches(lower(text), '\bor\b') and not bool_and(is_inhibitor or drug is null and is_known))
        -- A blinded arm, or a drug that only some had.
        or regexp_matches(lower(text), '\?|±|\+ ?/ ?-|/ ?placebo|placebo ?/') as is_in_doubt
    from named
    group by study_id, text
)

select
    study_id,
    text,
    case
        when is_in_doubt then null
        when names_inhibitor then 'yes'
        when is_all_known and n_drugs > 0 then 'no'
    end as had_immunotherapy,
    case
        when is_in_doubt or not names_inhibitor then null
        when regexp_matches(lower(text), '\b(or|then|followed|placebo)\b|>|→') then null
        when says_combination or greatest(n_targets, 1) + n_other_drugs > 1 then 'combination'
        when is_all_known and n_targets = 1 then 'monotherapy'
    end as regimen,
    if(is_in_doubt or had_immunotherapy is null and agents = [], [lower(text)], agents) as agents
from counted
