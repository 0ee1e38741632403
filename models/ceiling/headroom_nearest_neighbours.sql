-- Approximate nearest neighbours: cells are sorted along several Z-order curves, and only adjacent cells are compared.
with vectors as (
    select * from {{ ref('headroom_sampled_cells') }}
    where is_evaluation
),

-- The time is one more feature, unless it is already in the cells. Its ranks are those within the evaluation records.
time_values as (
    select
        (select count(*) + 1 from {{ ref('headroom_features') }})::integer as feature_id,
        time_code as code,
        (sum(count(*)) over (order by time_code) - count(*) / 2) / sum(count(*)) over () as percentile_rank
    from vectors
    where time_code is not null and not (select bool_or(role = 'time' and is_feature) from {{ ref('headroom_columns') }})
    group by time_code
),

features as (
    select feature_id, is_ordered, distinct_values from {{ ref('headroom_features') }}
    union all
    select feature_id, true, count(*) from time_values
    group by feature_id
),

feature_values as (
    select feature_id, code, number, percentile_rank from {{ ref('headroom_feature_values') }}
    union all
    select feature_id, code, code, percentile_rank from time_values
),

cell_codes as (
    select vector_id, generate_subscripts(codes, 1) as feature_id, unnest(codes) as code from vectors
    union all
    select vector_id, feature_id, code from vectors
    inner join time_values on time_code = code
),

-- The points of the search. Each is the records of one vector in one fold.
cell_folds as (
    select cell_fold_id, vector_id, fold, list_distinct(list(cluster_id)) as cluster_ids, bool_and(stratum = 'singleton') as is_singleton
    from {{ ref('headroom_residuals') }}
    where class_id = 1
    group by cell_fold_id, vector_id, fold
),

-- The distance between two values is min(1, (difference of coordinates)^2), so two categories are 1 apart. A number's coordinate
-- is twice its percentile rank, and a missing value is at least 1 from every number. `bucket` quantizes a number to 10 bits.
value_coordinates as (
    select
        feature_id,
        code,
        is_ordered and distinct_values >= {{ headroom_get_constant('min_ordered_values') }} as is_ordinal,
        case when not is_ordinal then code when number is null then -1 else 2 * percentile_rank end::float as coordinate,
        case when is_ordinal then floor(1024 * percentile_rank) else code end::integer as bucket
    from feature_values
    inner join features using (feature_id)
    semi join cell_codes using (feature_id, code)
),

-- Any single sort order separates some near cells, so each order permutes the features and shifts the buckets at random.
feature_orders as (
    select
        sort_order,
        feature_id,
        count(*) over (partition by sort_order) as feature_count,
        row_number() over (
            partition by sort_order order by {{ headroom_sample_uniform('1000 * sort_order + feature_id', 'turn') }}, feature_id
        ) - 1 as feature_index,
        floor(1024 * {{ headroom_sample_uniform('1000 * sort_order + feature_id', 'shift') }})::integer as shift
    from features
    cross join (select unnest(range({{ headroom_get_constant('sort_order_count') }})) as sort_order) as sort_orders
),

bucket_bits as (
    select
        *,
        case
            when is_ordinal then (bucket + shift) % 1024
            else floor(1024 * {{ headroom_sample_uniform('1024 * (bucket % 1000000)::bigint + shift', 'slot') }})::integer
        end as bits
    from (select distinct feature_id, bucket, is_ordinal from value_coordinates) as buckets
    inner join feature_orders using (feature_id)
),

-- A sort key interleaves the features' 10 bits, most significant first, until its 63 bits are full.
bucket_key_parts as (
    select feature_id, bucket, list(
        list_sum(list_transform(
            range(10), lambda i: ((bits >> (9 - i)) & 1) * ((1::bigint << 62) >> (i * feature_count + feature_index))
        ))::bigint
        order by sort_order
    ) as key_parts
    from bucket_bits
    group by feature_id, bucket
),

-- Materialized, or the planner may join cells to key parts on feature_id alone.
value_key_parts as materialized (
    select feature_id, code, coordinate, key_parts
    from value_coordinates
    inner join bucket_key_parts using (feature_id, bucket)
),

cell_sort_keys as materialized (
    select vector_id, list(coordinate order by feature_id) as coordinates, {{ headroom_combine_key_parts('key_parts') }} as sort_keys
    from cell_codes
    inner join value_key_parts using (feature_id, code)
    group by vector_id
),

points as materialized (
    select
        *,
        row_number() over (order by {{ headroom_sample_uniform('cell_fold_id', 'site_order') }}, cell_fold_id)::integer as random_rank
    from cell_folds
    inner join cell_sort_keys using (vector_id)
),

adjacent_pairs as (
    select cell_fold_id, lead(cell_fold_id) over (partition by fold, sort_order order by sort_key, random_rank) as next_id
    from (
        select cell_fold_id, fold, random_rank, generate_subscripts(sort_keys, 1) as sort_order, unnest(sort_keys) as sort_key from points
    ) as point_keys
),

-- Random pairs give the mean distance that similarity is relative to.
pairs as (
    select distinct least(cell_fold_id, next_id) as first_id, greatest(cell_fold_id, next_id) as second_id, false as is_random
    from adjacent_pairs
    where next_id is not null
    union all
    select cell_fold_id, lead(cell_fold_id) over (order by random_rank), true as is_random
    from points
    where random_rank <= {{ headroom_get_constant('random_pair_count') }}
),

pair_distances as materialized (
    select
        is_random,
        [first_id, second_id] as ids,
        [a.is_singleton, b.is_singleton] as are_singletons,
        list_sum(list_transform(list_zip(a.coordinates, b.coordinates), lambda p: least(1, (p[1] - p[2]) * (p[1] - p[2])))) as distance
    from pairs
    inner join points as a on first_id = a.cell_fold_id
    inner join points as b on second_id = b.cell_fold_id
    where is_random or ((a.is_singleton or b.is_singleton) and not list_has_any(a.cluster_ids, b.cluster_ids))
),

neighbours as (
    select cell_fold_id, neighbour_id, distance
    from (
        select unnest(ids) as cell_fold_id, unnest(list_reverse(ids)) as neighbour_id, unnest(are_singletons) as is_singleton, distance
        from pair_distances
        where not is_random
    ) as directed_pairs
    where is_singleton
    qualify rank() over (partition by cell_fold_id order by distance, neighbour_id) <= {{ headroom_get_constant('neighbour_count') }}
)

-- Similarity approximates the probability that two points agree on a few given features: 1 for duplicates, 0 for a random pair.
select cell_fold_id, neighbour_id, (1 - distance / random_distance) ** {{ headroom_get_constant('interaction_order') }} as similarity
from neighbours
cross join (select avg(distance) as random_distance from pair_distances where is_random) as random_pairs
where distance < random_distance
{% if not headroom_get_setting('estimators') %}
    limit 0
{% endif %}
