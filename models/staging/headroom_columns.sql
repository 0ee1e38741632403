{% set min_text_values = headroom_get_text_constant('min_values') -%}

with column_values as not materialized (
    select * from {{ ref('headroom_value_codes') }}
),

input_columns as (
    {{ headroom_select_input_columns(headroom_get_input(ref('headroom_settings'))) }}
),

column_kinds as (
    {{ headroom_select_column_kinds() }}
),

column_profiles as (
    select
        column_id,
        min(kind) as value_kind,
        min(reading) as reading,
        count(*) as distinct_values,
        max(bin) + 1 as bins,
        count(value) as non_null_values,
        coalesce(sum(records) filter (where value is not null), 0) as non_null_records,
        sum(records) as records,
        bool_and(number = floor(number)) as is_integer,
        max(number) - min(number) + 1 as range_size,
        min(length(value)) as min_length
    from column_values
    group by column_id
),

-- A key is one token with a digit in it, or an e-mail address; "12kg" is an amount.
text_profiles as (
    select
        column_id,
        avg(regexp_full_match(value, '[#{]?[\pL\d][\pL\d_+=-]*\}?|\S+@\S+')::integer) >= 0.95
        and avg((regexp_matches(value, '[\d@]') and not regexp_full_match(value, '\d{1,6}\pL{1,3}'))::integer) >= 0.5
            as has_key_format,
        avg(regexp_matches(value, '^[\[{]|\S+\s+\S+\s+\S+\s+\S')::integer) >= 0.5 as is_prose_or_list,
        count_if(records = 1) >= 0.5 * sum(records) as is_mostly_singletons,
        avg(({{ headroom_has_several_words('value') }})::integer) >= 0.5 as has_phrases,
        avg(({{ headroom_is_sentence('value') }})::integer) >= 0.5 as has_sentences,
        sum(records * (records < {{ headroom_get_text_constant('min_frequent_records') }})::integer)
        >= {{ headroom_get_text_constant('min_rare_share') }} * sum(records) as has_rare_values,
        case when count(list_length) >= 0.95 * count(*) and min(list_length) = max(list_length) then min(list_length) end as fixed_length
    from (
        select *, len({{ headroom_split_numbers('value') }}) as list_length from column_values
        semi join (select kind from column_kinds where not is_ordered) as unordered_kinds using (kind)
    ) as unordered_values
    where value is not null
    group by column_id
),

-- A measurement can be unique too, so a numeric identifier must also be a dense sequence or a long code: measurements
-- that dense would repeat. A few duplicated rows do not make an identifier a feature.
-- So a nearly unique column is at least half filled, and 7 in 8 of its values are distinct. Unless its name marks it as a key,
-- it needs 20 key-shaped strings, 20 consecutive integers, or 200 integers that fill a third of their range or have 15 digits.
classified_columns as (
    select
        *,
        {{ headroom_is_named_like_a_key('name') }} as is_named_like_a_key,
        -- The names that Headroom, Spark and R give to an unnamed first column, if the other columns have names.
        column_position = 1 and name in ('column1', '_c0', '...1')
        and not bool_or(name in ('column2', 'column3', '_c1', '...2')) over () as is_unnamed_index,
        non_null_values >= 0.875 * non_null_records and non_null_records >= 0.5 * records as is_nearly_unique,
        case
            when is_declared_text or not is_nearly_unique or (is_ordered and not is_numeric) or is_integer is false then false
            when is_named_like_a_key or is_unnamed_index then true
            when not is_ordered then non_null_values >= 20 and has_key_format
            when reading is not null then false
            when range_size = non_null_values then non_null_values >= 20
            else non_null_values >= greatest(200, 0.98 * non_null_records) and (range_size <= 3 * non_null_values or min_length >= 15)
        end as looks_like_identifier,
        is_nearly_unique or (is_prose_or_list and is_mostly_singletons) as is_seldom_repeated,
        role in ('feature', 'candidates') and not (is_categorical or is_unsaved or looks_like_identifier)
        and non_null_values >= {{ min_text_values }} as may_be_text,
        case
            when fixed_length is not null and (may_be_text or is_declared_text) then 'embedding'
            when is_declared_text or (may_be_text and has_phrases and (is_seldom_repeated or has_sentences)) then 'text'
        end as unstructured_kind,
        case
            when is_unsaved then 'unsaved_formulas'
            when looks_like_identifier or is_ordered or non_null_values < {{ min_text_values }} or unstructured_kind is not null then null
            when is_seldom_repeated then 'unmatched_text'
        end as exclusion_reason
    from input_columns
    left join column_profiles using (column_id)
    left join column_kinds on column_profiles.value_kind = column_kinds.kind
    left join text_profiles using (column_id)
),

typed_columns as (
    select classified_columns.* exclude (kind, is_unstructured), column_kinds.kind, column_kinds.is_unstructured
    from classified_columns
    left join column_kinds on coalesce(unstructured_kind, value_kind) = column_kinds.kind
)

select
    column_id,
    name,
    role,
    kind,
    is_ordered,
    is_numeric,
    is_date,
    is_unstructured,
    -- A category of short strings, such as job titles, is read both as a category and as words.
    coalesce(
        unstructured_kind = 'text',
        may_be_text and has_phrases and has_rare_values and non_null_values > {{ headroom_get_text_constant('max_plain_category_values') }},
        false
    ) as has_words,
    case when kind = 'embedding' then fixed_length end as dimensions,
    reading,
    distinct_values,
    bins,
    records,
    non_null_records < records as has_missing,
    is_named_like_a_key,
    is_segment,
    is_eligible_feature and looks_like_identifier as is_identifier,
    case when is_eligible_feature or role = 'candidates' then exclusion_reason end as exclusion_reason,
    is_eligible_feature and not is_requested and typed_columns.exclusion_reason is not null as is_unusable,
    is_eligible_feature and (is_requested or not (looks_like_identifier or is_unusable)) as is_feature,
    -- Entity keys, free text, embeddings, and the identifiers that are not features stay out of every stored table.
    -- A join repeats a related table's keys and names, which then look like categories, so its categories stay out too.
    role = 'group' or is_unstructured is true or (is_derived and not is_ordered) or (
        role in ('feature', 'candidates', 'segments') and not (is_feature or is_derived)
        and (looks_like_identifier or typed_columns.exclusion_reason is not null)
    ) as is_private
from typed_columns
order by column_id
