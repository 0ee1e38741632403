{# Groups of candidate columns. A column that is listed alone in headroom_candidates is a group with its own name. #}

{% macro headroom_has_candidates() %}
    {{ return(headroom_get_setting('candidates') | length > 0 or headroom_list_related_locations() | length > 0) }}
{% endmacro %}


{# Returns {name, columns} for each item of the setting `candidates`, as given. `name` is none for a column that is listed alone. #}
{% macro headroom_list_requested_groups(candidates) %}
    {% set groups = [] %}
    {% for item in candidates %}
        {% for name, value in (item.items() if item is mapping else [(none, item)]) %}
            {% set columns = value if headroom_is_list(value) and name is not none else [value] %}
            {% if not columns or columns | select('none') | list or columns | select('iterable') | reject('string') | list %}
                {% do headroom_raise_setting_error('candidates', 'give columns, or named groups such as {bureau: [score, debt]}, not ' ~ item ~ '.') %}
            {% endif %}
            {% do groups.append({'name': name, 'columns': columns}) %}
        {% endfor %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}


{% macro headroom_list_candidate_names(candidates) %}
    {{ return(headroom_list_requested_groups(candidates) | map(attribute='columns') | sum(start=[])) }}
{% endmacro %}


{# Returns {name, columns, is_related} for each group, with the columns as the table spells them in `names`. #}
{% macro headroom_resolve_candidate_groups(names, candidates) %}
    {% set groups = {} %}
    {% for group in headroom_list_requested_groups(candidates) %}
        {% set columns = headroom_find_columns(names, 'candidates', group.columns) | unique(true) | list %}
        {% for name in (columns if group.name is none else [group.name | string]) %}
            {% set resolved = {'name': name, 'columns': [name] if group.name is none else columns, 'is_related': false} %}
            {% if groups.setdefault(name, resolved) != resolved %}
                {% do headroom_raise_setting_error('candidates', 'two groups are named "' ~ name ~ '". Rename one.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(groups.values() | list) }}
{% endmacro %}


{# One row for each group. `candidate_indices` are its columns' indices in candidate_codes. The arguments are relations. #}
{% macro headroom_select_candidate_groups(settings, columns) -%}
    select
        candidate_group['name'] as candidate_name,
        candidate_group['is_related'] as is_related,
        list(candidate_index order by column_id) as candidate_indices,
        list(column_id order by column_id) as candidate_column_ids,
        list(name order by column_id) as candidate_columns,
        bool_and(has_missing) as can_be_blank
    from (select unnest(candidate_groups) as candidate_group from {{ settings }}) as candidate_groups
    inner join (
        select column_id, name, has_missing, row_number() over (order by column_id)::integer as candidate_index from {{ columns }}
        where role = 'candidates'
    ) as candidates on list_contains(candidate_group['columns'], name)
    group by all
{%- endmacro %}


{# The rows of `sample` on which a partly filled group has any value, if they are enough to price it. A missing value has code 0. #}
{% macro headroom_select_filled_rows(candidate_groups, sample) -%}
    {%- set min_records = headroom_get_constant('min_records') -%}
    select
        candidate_name,
        sample.*,
        sum(records * weight) over same_group
        / (select sum(records * weight) from {{ sample }} where candidate_codes is not null) as filled_share
    from {{ sample }} as sample
    cross join (select * from {{ candidate_groups }} as candidate_groups where can_be_blank) as blank_groups
    where list_max(list_select(candidate_codes, candidate_indices)) > 0
    window same_group as (partition by candidate_name)
    qualify
        filled_share < {{ headroom_get_constant('max_filled_share') }}
        and sum(records * is_training::integer) over same_group >= {{ min_records }}
        and sum(records * is_evaluation::integer) over same_group >= {{ min_records }}
{%- endmacro %}
