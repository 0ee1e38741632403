{# Random draws that depend only on the seed, a salt for each use, and an integer that identifies the row. #}

{% macro headroom_sample_uniform(id, salt) -%}
    {{ headroom_get_sql_macro_name('uniform') }}({{ id }}, '{{ salt }}')
{%- endmacro %}


{# How many of `records` are drawn, each with probability `share`. The row must have a count_id. Records that have an
   `entity_id` are drawn all or none. #}
{% macro headroom_sample_binomial(records, share, salt, entity_id='entity_id') -%}
    {{ headroom_get_sql_macro_name('drawn_records') }}({{ records }}, {{ share }}, count_id, {{ entity_id }}, '{{ salt }}')
{%- endmacro %}


{% macro headroom_compute_normal_quantile(u) -%}
    {{ headroom_get_sql_macro_name('normal_quantile') }}({{ u }})
{%- endmacro %}


{% macro headroom_define_sampling(seed) %}
    {%- set qualify_name, prime = headroom_get_sql_macro_name, '4294967291::ubigint' %}
    create or replace macro {{ qualify_name('coefficient') }}(salt, term) as
        ('0x' || left(md5(salt || ':{{ seed }}:' || term), 12))::ubigint % {{ prime }};

    create or replace macro {{ qualify_name('horner_step') }}(accumulator, id, salt, term) as
        (accumulator * (id::ubigint % {{ prime }}) + {{ qualify_name('coefficient') }}(salt, term)) % {{ prime }};

    -- A number in (0, 1): a random quartic of the id modulo a prime, so any five ids are independent (Wegman and
    -- Carter, 1981). Unlike hash() it is the same in every DuckDB version, and it is many times faster than md5.
    {%- set step = qualify_name('horner_step') %}
    create or replace macro {{ qualify_name('uniform') }}(id, salt) as (
        {{ step }}({{ step }}({{ step }}({{ step }}({{ qualify_name('coefficient') }}(salt, 0), id, salt, 1), id, salt, 2), id, salt, 3), id, salt, 4)
        + 0.5::double
    ) / {{ prime }};

    -- Tukey's lambda approximation (Ramberg and Schmeiser, 1972).
    create or replace macro {{ qualify_name('normal_quantile') }}(u) as (pow(u, 0.1349) - pow(1 - u, 0.1349)) / 0.1975;

    -- The u-quantile of Binomial(n, p) for p <= 1/2. Above a mean of 30 it uses the normal approximation. Otherwise it inverts the
    -- CDF by subtracting P(0), P(1), ... from u. `rest` is the remainder divided by P(k); once k is found, it holds -(k + 1).
    create or replace macro {{ qualify_name('binomial_quantile') }}(n, p, u) as case
        when n * p > 30 then least(n, greatest(0, round(n * p + sqrt(n * p * (1 - p)) * {{ qualify_name('normal_quantile') }}(u))))
        when u < pow(1 - p, n) then 0
        else -1 - list_reduce(
            range(least(n, 90)::integer + 1)::double[],
            lambda rest, k: case
                when rest < 0 then rest
                when rest < 1 or k = least(n, 90) then -(k + 1)
                else (rest - 1) * (k + 1) * (1 - p) / ((n - k) * p)
            end,
            u / pow(1 - p, n)
        )
    end;

    -- How many of a count's records are drawn, each with this probability. An entity's records are drawn all or none.
    create or replace macro {{ qualify_name('drawn_records') }}(size, probability, count_key, entity_key, salt) as case
        when probability >= 1 then size
        when probability <= 0 or size = 0 then 0
        when entity_key is not null or size = 1
            then size * ({{ qualify_name('uniform') }}(coalesce(2 * entity_key + 1, 2 * count_key), salt) < probability)::integer
        else list_transform(
            [{
                'n': size::double,
                'p': least(probability, 1 - probability)::double,
                'u': {{ qualify_name('uniform') }}(2 * count_key, salt),
                'is_mirrored': probability > 0.5
            }],
            lambda d: abs(d['is_mirrored']::integer * d['n'] - {{ qualify_name('binomial_quantile') }}(d['n'], d['p'], d['u']))
        )[1]
    end::bigint;
{% endmacro %}
