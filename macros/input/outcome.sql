{# Returns whether the task is regression. Raises an error for a table with nothing to predict, and for settings of the other task type. #}
{% macro headroom_check_outcome(input) %}
    {% set outcome = headroom_get_column_by_role(input, 'outcome') %}
    {% set name = '"' ~ outcome.name ~ '"' %}
    {#- If the first rows already have too many values for classes, the rest of a large table is not read. #}
    {% set head_rows = headroom_get_outcome_constant('head_rows') %}
    {% set head_profile = headroom_describe_outcome(dict(input, sql='(from ' ~ input.sql ~ ' limit ' ~ head_rows ~ ')')) %}
    {% set is_conclusive = head_profile.source_rows < head_rows
        or (head_profile.classes > headroom_get_limit('classes') and not headroom_get_column_by_role(input, 'count')) %}
    {% set profile = head_profile if is_conclusive else headroom_describe_outcome(input, head_profile.has_locale_text) %}

    {% set requested_metrics = headroom_get_requested_metrics(input) %}
    {% set is_number = headroom_is_number_outcome(input, profile, requested_metrics | map(attribute='task_type') | list) %}
    {% set mismatched_metric = requested_metrics | rejectattr('task_type', 'eq', 'number' if is_number else 'classes') | map(attribute='metric') | first %}
    {% set explanation = name ~ ' is read as a measurement. For classes, list it in headroom_categorical.' if is_number
        else name ~ (' is listed in headroom_categorical.' if outcome.is_categorical else ' does not hold numbers.') %}

    {% if profile.bad_count is not none %}
        {% do headroom_raise_setting_error('count', '"' ~ profile.bad_count ~ '" is not a count. Every row needs a whole number of records, 0 or more.'
            ~ (' If the mark sets thousands apart, set decimal in headroom_read_options.' if modules.re.search('[.,]\\d{3}$', profile.bad_count) else '')) %}
    {% elif profile.records > headroom_get_limit('records') %}
        {% do headroom_raise_setting_error('count', 'the counts add up to more than 10^18 records, which is the limit. Are they counts of records?') %}
    {% elif profile.classes == 0 %}
        {% do headroom_raise_setting_error('records', 'the table has no record with a value for ' ~ name ~ '.') %}
    {% elif profile.classes == 1 %}
        {% do headroom_raise_setting_error('outcome', 'every record has the same ' ~ name ~ ' (' ~ profile.class_list ~ '), so there is nothing to predict.') %}
    {% elif mismatched_metric %}
        {% do headroom_raise_setting_error(headroom_get_requesting_setting(input, mismatched_metric),
            mismatched_metric ~ ' is for ' ~ ('classes' if is_number else 'numbers') ~ ', but ' ~ explanation) %}
    {% elif is_number %}
        {% if input.flag %}
            {% do headroom_raise_setting_error('flag', 'only a class can be flagged, but ' ~ explanation) %}
        {% elif input.probability_columns %}
            {% do headroom_raise_setting_error('predictions', 'give one column of predicted numbers, since ' ~ explanation) %}
        {% endif %}
    {% elif headroom_has_too_many_classes(profile) %}
        {% do headroom_raise_setting_error('outcome', name ~ ' has too many values to be a class, and ' ~ explanation[name | length + 1:]
            ~ ' Headroom takes a number, or 2 to ' ~ headroom_get_limit('classes') ~ ' classes.') %}
    {% elif input.flag and not profile.has_flag %}
        {% do headroom_raise_setting_error('flag', '"' ~ input.flag.text ~ '" is not a class. The classes are: ' ~ profile.class_list ~ '.') %}
    {% endif %}
    {{ return(is_number) }}
{% endmacro %}


{# The task type. `profile` is the row of headroom_describe_outcome; `metric_types` lists the task types of the requested metrics. #}
{% macro headroom_is_number_outcome(input, profile, metric_types) %}
    {% set outcome = headroom_get_column_by_role(input, 'outcome') %}
    {% if outcome.is_categorical or not (profile.are_numbers or profile.are_dates) %}
        {{ return(false) }}
    {% elif 'number' in metric_types %}
        {{ return(true) }}
    {% endif %}

    {% set are_codes = profile.numbers <= headroom_get_limit('numbered_classes') and not profile.has_fractions
        and profile.min_records >= headroom_get_limit('numbered_class_records') %}
    {% set cannot_be_classes = headroom_has_too_many_classes(profile) if profile.are_dates
        else (profile.numbers > headroom_get_limit('few_classes') and not are_codes) or (profile.numbers > 5 and profile.classes > profile.records / 2) %}
    {% if cannot_be_classes %}
        {{ return(true) }}
    {% elif 'classes' in metric_types or input.flag or input.probability_columns %}
        {{ return(false) }}
    {% elif profile.are_dates or profile.are_durations or outcome.name in input.duration_columns %}
        {% if [profile.dates, profile.numbers] | max > headroom_get_outcome_constant('max_temporal_classes') %}
            {{ return(true) }}
        {% endif %}
    {% endif %}

    {% if profile.numbers <= 2 or profile.has_long_integers %}
        {{ return(false) }}
    {% elif headroom_get_column_by_role(input, 'predictions') and headroom_has_interpolated_predictions(input) %}
        {{ return(true) }}
    {% endif %}
    {{ return(profile.numbers > headroom_get_outcome_constant('max_untested_classes') and (profile.has_fractions or headroom_is_ordered_outcome(input))) }}
{% endmacro %}


{% macro headroom_has_too_many_classes(profile) %}
    {{ return(profile.classes > headroom_get_limit('classes') or (profile.classes > headroom_get_limit('few_classes') and profile.classes > profile.records / 2)) }}
{% endmacro %}


{# Returns one row of statistics on the outcome's distinct values. The locale parsers take most of the planning time,
   so they are added only once a query without them has found text that they could parse. #}
{% macro headroom_describe_outcome(input, parse_locale=false) %}
    {% set outcome = headroom_get_column_by_role(input, 'outcome') %}
    {% set query %}
        with row_counts as materialized (
            select
                *,
                {{ headroom_has_outcome(input) }} as has_outcome,
                {{ headroom_cast_to_text(outcome) }} as spelling,
                {{ headroom_normalize_text('spelling') }} as normalized_text
            from ({{ headroom_count_raw_rows(input, [outcome]) }})
        ),
        classes as (
            select min(spelling) as class, min(normalized_text) as text, min(number) as number, sum(records) as records
            from (select *, {{ headroom_parse_number('normalized_text') }} as number from row_counts)
            where has_outcome and records > 0
            group by coalesce({{ headroom_format_canonical_number('normalized_text', 'number') }}, {{ 'normalized_text' if input.is_text else 'spelling' }})
        ),
        {%- if parse_locale %}
        locale_texts as materialized (
            select *, case when number is null then {{ headroom_normalize_typography('text') }} end as locale_text from classes
        ),
        calendars as materialized (
            select *, {{ headroom_split_timestamp('locale_text') }}['calendar'] as calendar from locale_texts
        ),
        locale_dates as (
            select calendar, true as is_locale_date
            from (select distinct calendar from calendars where regexp_matches(calendar, '\d'))
            cross join (values ('dmy'), ('mdy'), ('ymd')) as orders (date_order)
            where coalesce({{ headroom_parse_numeric_date('calendar', 'date_order') }}, {{ headroom_parse_textual_date('calendar') }}) is not null
            group by calendar
        ),
        amounts as materialized (
            select *, {{ headroom_split_amount('locale_text') }} as amount from calendars
        ),
        parsed_classes as materialized (
            select
                *,
                amount['digits'] as digits,
                {{ headroom_parse_duration('locale_text') }} is not null as is_duration,
                is_locale_date or {{ headroom_parse_timestamp('locale_text') }} is not null as is_date,
                number is not null or (is_duration or (
                    amount['digits'] <> '' and regexp_full_match(amount['prefix'], '|{{ headroom_get_currency_pattern() }}')
                )) is true as is_numeric
            from amounts
            left join locale_dates using (calendar)
        ),
        {%- else %}
        parsed_classes as (
            select *, '' as digits, false as is_duration, false as is_date, number is not null as is_numeric from classes
        ),
        {%- endif %}
        class_profiles as materialized (
            select *, is_numeric or not ({{ headroom_is_placeholder('text') }} or {{ headroom_parse_infinity('text') }} is not null) as is_kind_evidence
            from parsed_classes
        )
        select
            (select coalesce(sum(source_rows), 0) from row_counts) as source_rows,
            (select min(bad_count) from row_counts where has_outcome) as bad_count,
            coalesce(sum(class_profiles.records), 0) as records,
            count(*) as classes,
            -- An amount has a digit, or a dash that stands for zero.
            bool_or(number is null and regexp_matches(text, '[\p{Nd}−–-]')) as has_locale_text,
            {%- for name, condition in {'numbers': 'is_numeric', 'dates': 'is_date', 'durations': 'is_duration'}.items() %}
            count(*) filter (where {{ condition }}) as {{ name }},
            {{ name }} > 0 and {{ headroom_is_nearly_all(
                name, 'sum(class_profiles.records) filter (where ' ~ condition ~ ')',
                'count(*) filter (where is_kind_evidence)', 'sum(class_profiles.records) filter (where is_kind_evidence)'
            ) }} as are_{{ name }},
            {%- endfor %}
            coalesce(min(class_profiles.records) filter (where is_numeric), 0) as min_records,
            max(abs(number)) >= pow(2, 53) as has_long_integers,
            bool_or(coalesce(number <> floor(number), regexp_matches(digits, '[.,](0?[1-9]|[1-9]\d|\d{4,})$'))) as has_fractions,
            bool_or({{ headroom_is_flag(input.flag, 'class') if input.flag else 'false' }}) as has_flag,
            {{ headroom_format_truncated_list('list(class order by number, class)', 100) }} as class_list
        from class_profiles
    {% endset %}
    {% set profile = run_query(query)[0] %}
    {{ return(headroom_describe_outcome(input, true) if profile.has_locale_text and not parse_locale else profile) }}
{% endmacro %}


{% macro headroom_is_flag(flag, class) -%}
    {{ headroom_match_class_in_list(headroom_quote_array(flag.spellings), class) }}
{%- endmacro %}
