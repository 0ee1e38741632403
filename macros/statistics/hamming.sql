{# Hamming distances are computed on bit planes: plane j holds bit j of each feature's bin, one feature per bit position.
   Two rows differ on a feature if any plane differs at its position. XOR, OR and a bit count on small
   integers are DuckDB's cheapest operations. #}

{# Returns the features in blocks that fit one integer. A feature with over 64 bins would add many planes, so it
   is a block of its own, with its whole bin as the only plane. #}
{% macro headroom_get_plane_blocks(layout) %}
    {% set blocks = [] %}
    {% for features in layout | selectattr('bin_bits', 'le', 6) | sort(attribute='bin_bits') | batch(63) %}
        {% do blocks.append({
            'features': features,
            'planes': range(features[-1].bin_bits),
            'bits': 1,
            'type': 'smallint' if features | length < 16 else 'integer' if features | length < 32 else 'bigint',
        }) %}
    {% endfor %}
    {% for feature in layout | selectattr('bin_bits', 'gt', 6) %}
        {% do blocks.append({'features': [feature], 'planes': [0], 'bits': feature.bin_bits, 'type': 'integer'}) %}
    {% endfor %}
    {{ return(blocks) }}
{% endmacro %}


{# The plane columns of a row that has the columns word1, word2, ... #}
{% macro headroom_compute_bit_planes(layout) -%}
    -- Plane j holds bit j of every feature's bin, so two rows differ on a feature if any plane differs at its position.
    {%- for block in headroom_get_plane_blocks(layout) %}
        {%- set block_number = loop.index %}
        {%- for plane in block.planes %}
    (0
            {%- for feature in block.features %}
                {%- if plane < feature.bin_bits %}
        | (((word{{ feature.bin_word }} >> {{ feature.bin_shift + plane }}) & {{ 2 ** block.bits - 1 }}) << {{ loop.index0 }})
                {%- endif %}
            {%- endfor %}
    )::{{ block.type }} as plane{{ block_number }}_{{ plane }}{{ ',' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The number of features on which the rows `a` and `b`, which have plane columns, differ. #}
{% macro headroom_compute_hamming_distance(layout, a, b) -%}
    {%- for block in headroom_get_plane_blocks(layout) %}
        {%- set block_number = loop.index -%}
        {{ 'bit_count' if block.bits == 1 else 'sign' }}(
            {%- for plane in block.planes %}
            {{ '| ' if not loop.first }}xor({{ a }}.plane{{ block_number }}_{{ plane }}, {{ b }}.plane{{ block_number }}_{{ plane }})
            {%- endfor %}
        ){{ '::smallint' if loop.first and loop.length > 2 }}{{ ' + ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The relative cost of one distance. A wide table has more words to compare, so its budget allows fewer pairs. #}
{% macro headroom_get_distance_cost(layout) %}
    {{ return((headroom_list_words(layout) | length + 1) // 2) }}
{% endmacro %}
