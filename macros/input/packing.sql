{# A cell's codes are packed into a list of 63-bit words, so that grouping, masking and comparing
   cells cost one operation a word. Exact codes and bins each have a packing of their own. #}

{% macro headroom_define_packing() %}
    -- A feature's field is `bits` wide, and starts at bit `shift` of its word.
    create or replace macro {{ headroom_get_sql_macro_name('pack') }}(code, shift) as code::bigint << shift;
    create or replace macro {{ headroom_get_sql_macro_name('unpack') }}(word, shift, bits) as {{ headroom_extract_bits('word', 'shift', 'bits') }};

    -- A mask has the bits of a subset's fields. Cells that agree on those features get the same word.
    create or replace macro {{ headroom_get_sql_macro_name('keep_features') }}(word, mask) as word & mask;
{% endmacro %}


{# The field itself. Published views and macros spell it out, since they must work without the work schema. #}
{% macro headroom_extract_bits(word, shift, bits) -%}
    (({{ word }} >> {{ shift }}) & ((1::bigint << {{ bits }}) - 1))
{%- endmacro %}


{# Where a feature's field ends, counting 64 positions a word. No field straddles two words. #}
{% macro headroom_compute_field_end(bits) -%}
    list_reduce(
        list({{ bits }}) over (order by column_id),
        lambda used, width: width + case when used % 64 + width > 63 then (used // 64 + 1) * 64 else used end
    )
{%- endmacro %}


{% macro headroom_count_bits(values) -%}
    length(bin(({{ values }} - 1)::bigint))::integer
{%- endmacro %}


{# The features' packing, for macros that write a term for each. A placeholder until `features` is built. #}
{% macro headroom_get_bit_layout(features) %}
    {% set fields = ['feature_id', 'column_id', 'code_word', 'code_shift', 'code_bits', 'bin_word', 'bin_shift', 'bin_bits', 'is_binned', 'is_unstructured'] %}
    {% set layout = [] %}
    {#- dbt converts one JSON value faster than a table of numbers. #}
    {% set query = 'select to_json(list([' ~ fields | join(', ') ~ ']::integer[] order by feature_id))::varchar from ' ~ features %}
    {% set rows = fromjson(run_query(query)[0][0] or '[]') if execute and load_relation(features) %}
    {% for row in rows or [[1] * fields | length] %}
        {% do layout.append(dict(zip(fields, row))) %}
    {% endfor %}
    {{ return(layout) }}
{% endmacro %}


{# One feature's code or bin, from a row of headroom_cell_keys. #}
{% macro headroom_unpack_field(keys, feature, packing) -%}
    {{ headroom_get_sql_macro_name('unpack') }}({{ keys }}.{{ packing }}s[{{ feature[packing ~ '_word'] }}], {{ feature[packing ~ '_shift'] }}, {{ feature[packing ~ '_bits'] }})::integer
{%- endmacro %}


{# All the codes, or bins, of a row of headroom_cell_keys, as a list in feature order. #}
{% macro headroom_unpack_codes(layout, keys, packing='code') -%}
    [{% for feature in layout %}{{ headroom_unpack_field(keys, feature, packing) }}{{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}


{# The code or bin of the feature on a row of headroom_features, for a joined row of headroom_cell_keys. #}
{% macro headroom_unpack_joined_field(feature, packing) -%}
    {{ headroom_get_sql_macro_name('unpack') }}({{ packing }}s[{{ feature }}.{{ packing }}_word], {{ feature }}.{{ packing }}_shift, {{ feature }}.{{ packing }}_bits)::integer
{%- endmacro %}


{% macro headroom_list_words(layout, packing='bin') %}
    {{ return(range(1, layout[-1][packing ~ '_word'] + 1) | list) }}
{% endmacro %}


{# One column a word, from a pattern in which # stands for the word's number. #}
{% macro headroom_repeat_per_word(layout, pattern, packing='bin') -%}
    {% for word in headroom_list_words(layout, packing) %}{{ pattern.replace('#', word | string) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}
