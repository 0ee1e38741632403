{%- set get_constant = headroom_get_pattern_constant %}
{%- set bin_counts = get_constant('bin_counts') %}
{%- set max_bins = bin_counts | max %}

-- Records that share a group share an error if their residuals have a positive mean product. Only records of different folds are
-- multiplied: that leaves out the noise of a single fit, and pairs within an entity. docs/patterns.md derives this.
with fits as (
    select * from {{ ref('headroom_fits') }}
),

columns as (
    select * from {{ ref('headroom_columns') }}
),

column_values as not materialized (
    select * from {{ ref('headroom_values') }}
),

derived_keys as (
    {{ headroom_select_values(headroom_get_derived_keys()) }}
),

tests as materialized (
    select * from ({{ headroom_select_pattern_tests(
        'fits', ref('headroom_splits'), ref('headroom_outcomes'), 'columns', 'column_values'
    ) }}) as all_tests
    where is_planned
),

scanned_rows as materialized (
    select
        split, class_set_count, fold_index, y_pred, vector_id, cluster_id, outcome_id, outcome_number, row_id,
        records, class_weight
    from {{ ref('headroom_initial_predictions') }}
    inner join (select distinct fit_id, split, row_share, class_set_count from tests) as scanned_fits using (fit_id)
    inner join {{ ref('headroom_sample') }} using (row_id)
    where row_share = 1 or {{ headroom_sample_uniform('vector_id', 'scanned rows') }} < row_share
),

raw_residuals as (
    select
        split, row_id, fold_index, cluster_id, records, class_set,
        records * class_weight as weight,
        coalesce(outcome_number, ({{ headroom_get_class_set('outcome_id') }} = class_set)::integer)
        - list_sum(list_slice(y_pred, class_set + 1, -1, {{ get_constant('max_class_sets') }})) as residual
    from (select *, unnest(range(class_set_count))::tinyint as class_set from scanned_rows) as row_sets
),

-- Centring removes a fit's overall bias, which every group would share. The records of a cluster's row are not independent.
residuals as materialized (
    select
        split, row_id, class_set, fold_index::tinyint as fold, cluster_id, weight,
        weight * (residual - sum(weight * residual) over fit / sum(weight) over fit) as total,
        total ** 2 / if(cluster_id is null, records, 1) as square
    from raw_residuals
    window fit as (partition by split, class_set, fold_index)
),

-- The design effect is the factor by which the dependence within clusters can inflate a standard error.
class_set_losses as (
    select
        split,
        class_set,
        sum(weight) as total_weight,
        sum(loss) / total_weight as mean_loss,
        sum(loss) / sum(sum(loss)) over (partition by split) as loss_share,
        greatest(1, {{ headroom_compute_ratio('sum(total ** 2) filter (where cluster_id is not null)', 'sum(square)') }}) as design_effect
    from (
        select
            split, class_set, cluster_id,
            sum(total ** 2 / weight) as loss, sum(weight) as weight, sum(total) as total, sum(square) as square
        from residuals
        group by all
    ) as clusters
    group by split, class_set
    having mean_loss > 0
),

-- A time that is no feature has no feature_id.
row_codes as (
    select row_id, tests.*, coalesce(codes[feature_id], time_code) as code
    from scanned_rows
    inner join {{ ref('headroom_sampled_cells') }} using (vector_id)
    inner join tests using (split)
    left join (select column_id, feature_id from {{ ref('headroom_features') }}) as features using (column_id)
    where other_column_id is null
),

-- `bin` is the finest quantile bin, and a missing number has the next one. An unordered code is shifted, so no coarsening merges it.
row_keys as materialized (
    select
        row_id, split, test_id, column_id, derived_key is null as is_plain,
        case
            when derived_key is null then if(is_exact, code, 0)
            when not coalesce(isfinite(number), false) then -1
            {%- for key in headroom_get_derived_keys() %}
            when derived_key = '{{ key.derived_key }}' then {{ key.formula }}
            {%- endfor %}
        end::bigint + 1 as value_key,
        case
            when derived_key is not null then 0
            when binned_values = 0 then code::bigint * {{ max_bins }}
            when number is null then {{ max_bins }}
            else least({{ max_bins - 1 }}, floor({{ max_bins }} * percentile_rank))::bigint
        end as bin
    from row_codes
    left join column_values using (column_id, code)
),

-- The two keys of a pair are packed into one integer.
test_rows as (
    select test_id, row_id, value_key, bin from row_keys
    union all
    select tests.test_id, a.row_id, (a.value_key << 32 | b.value_key) * is_exact::integer, a.bin << 32 | b.bin
    from row_keys as a
    inner join row_keys as b on a.row_id = b.row_id and a.column_id < b.column_id and a.is_plain and b.is_plain
    inner join tests on a.split = tests.split and a.column_id = tests.column_id and b.column_id = tests.other_column_id
),

finest_groups as (
    select
        {%- for name in ['total', 'square', 'weight'] %}{% for fold in range(4) %}
        sum(if(fold = {{ fold }}, {{ name }}, 0)) as {{ name }}_{{ fold }},
        {%- endfor %}{% endfor %}
        test_id, class_set, value_key, bin
    from test_rows
    inner join residuals using (row_id)
    group by test_id, class_set, value_key, bin
),

-- A grid that a test does not use has a null key, and so a single group.
grid_keys as (
    select
        {%- for bin_count in bin_counts %}
        case when binned_values > {{ bin_count }} then bin & ~{{ (max_bins // bin_count - 1) * (2 ** 32 + 1) }} end as bin_{{ bin_count }},
        {%- endfor %}
        finest_groups.* replace (case when is_exact then value_key end as value_key)
    from finest_groups
    inner join tests using (test_id)
),

-- `bin_count` is null for exact values.
groups as (
    select
        test_id,
        class_set,
        case {% for bin_count in bin_counts %}when bin_{{ bin_count }} is not null then {{ bin_count }} {% endfor %}end as bin_count,
        sum(columns('^(total|square|weight)_'))
    from grid_keys
    group by grouping sets (
        {%- for bin_count in bin_counts %}
        (test_id, class_set, bin_{{ bin_count }}),
        {%- endfor %}
        (test_id, class_set, value_key)
    )
    having bin_count is not null or value_key is not null
),

-- Each statistic is computed on all folds, and without each fold in turn, to choose the patterns for the fit that scores that fold.
grid_sums as (
    select
        test_id, class_set, bin_count,
        unnest([
            {%- for fold in [none, 0, 1, 2, 3] %}
            {%- set variance = 'group_weight * group_weight * ' ~ headroom_sum_cross_fold_products('square', fold) %}
            {
                'excluded_fold': {{ tojson(fold) }},
                'product': sum(group_weight * {{ headroom_sum_cross_fold_products('total', fold) }}),
                'pair_weight': sum(group_weight * {{ headroom_sum_cross_fold_products('weight', fold) }}),
                'variance': sum({{ variance }}),
                'squared_variance': sum({{ variance }} * {{ variance }})
            },
            {%- endfor %}
        ], recursive := true)
    from (
        select *, 1 / (weight_0 + weight_1 + weight_2 + weight_3 + {{ get_constant('group_weight_offset') }}) as group_weight from groups
        where {{ headroom_sum_cross_fold_products('weight', none) }} > 0
    ) as paired_groups
    group by test_id, class_set, bin_count
),

-- `gain` is the share of the squared error that the groups explain.
grid_gains as materialized (
    select
        split, test_id, column_id, other_column_id, derived_key, binned_values, class_set, loss_share, bin_count, excluded_fold,
        product / pair_weight / mean_loss as gain,
        design_effect * sqrt(variance) / pair_weight / mean_loss as standard_error,
        design_effect / total_weight as inverse_records,
        variance ** 2 / squared_variance as degrees_of_freedom
    from grid_sums
    inner join tests using (test_id)
    inner join class_set_losses using (split, class_set)
    where squared_variance > 0 and (split = 'folds' or excluded_fold is null)
),

-- What one column explains on each grid, by column_id. A column that a grid does not bin has its exact values there.
column_gains as (
    select split, class_set, excluded_fold, grid_bin_count as bin_count, map(list(column_id), list(greatest(0, gain))) as gains
    from grid_gains
    cross join unnest({{ bin_counts }} || [null]) as grids (grid_bin_count)
    where
        other_column_id is null and derived_key is null
        and grid_gains.bin_count is not distinct from case when binned_values > grid_bin_count then grid_bin_count end
    group by split, class_set, excluded_fold, grid_bin_count
),

-- That would show in each of the column's pairs too, so it is subtracted from them.
net_gains as (
    select grid_gains.* replace (gain - coalesce(gains[column_id], 0) - coalesce(gains[other_column_id], 0) as gain)
    from grid_gains
    left join column_gains
        on (grid_gains.split, grid_gains.class_set, grid_gains.excluded_fold, grid_gains.bin_count)
        is not distinct from (column_gains.split, column_gains.class_set, column_gains.excluded_fold, column_gains.bin_count)
        and other_column_id is not null
),

grid_tests as (
    select
        *,
        {{ headroom_convert_chi_squared_z('gain / standard_error', 'degrees_of_freedom') }} as z,
        exp(-z * z / 2) / sqrt(2 * pi()) / greatest(z, 1) as p_value,
        p_value * count(*) over (partition by split) < {{ get_constant('false_discovery_probability') }}
        and gain >= {{ get_constant('min_gain') }} as is_proven,
        sqrt(greatest(0, gain)) as amplitude,
        lag(amplitude, 1, amplitude) over (partition by test_id, class_set, excluded_fold order by bin_count nulls last)
            as coarser_amplitude,
        -- `standard_error` holds where there is no pattern. A pattern adds a variance of about 4 gain / records.
        {{ headroom_get_z_95() }} * sqrt(standard_error ** 2 + 4 * amplitude ** 2 * inverse_records) as margin
    from net_gains
),

-- A set of columns gives at most one pattern: its most significant test and grid.
best_grids as (
    select
        split, excluded_fold, test_id, column_id, other_column_id, derived_key, bin_count,
        {{ headroom_round_deterministic('max(z)') }} as z,
        least(1, sum(loss_share * greatest(0, gain))) as gain
    from grid_tests
    group by split, excluded_fold, test_id, column_id, other_column_id, derived_key, bin_count
    having bool_or(is_proven)
    qualify row_number() over (
        partition by split, excluded_fold, column_id, other_column_id order by round(max(z), 8) desc, test_id asc, bin_count asc
    ) = 1
),

-- A grid misses a share of a pattern's amplitude that halves with its bins' width. So the step to the finest significant grid
-- is added once more (Richardson extrapolation), which doubles the margin.
class_set_bounds as (
    select
        test_id, excluded_fold, class_set, loss_share,
        least(1, if(bin_count is null, gain + margin, greatest(amplitude, 2 * amplitude - coarser_amplitude) ** 2 + 2 * margin))
            as gain_high
    from grid_tests
    where z >= {{ get_constant('min_grid_z') }} or is_proven
    qualify row_number() over (partition by test_id, excluded_fold, class_set order by bin_count desc nulls first) = 1
),

-- With two classes, the only set stands for both.
gain_bounds as (
    select
        test_id,
        excluded_fold,
        least(1, sum(loss_share * gain_high)) as gain_high,
        coalesce(max(gain_high) filter (where loss_share = 1 or class_set = flag_class_set), 0) as flag_gain_high
    from class_set_bounds
    cross join (
        select {{ headroom_get_class_set('any_value(outcome_id) filter (where is_flag)') }} as flag_class_set
        from {{ ref('headroom_outcomes') }}
    ) as flagged_class
    group by test_id, excluded_fold
),

-- The effect of a stretch of time cannot be learned for later records, so of the time only a derived key is a pattern.
patterns as (
    select best_grids.*, greatest(gain, gain_high) as gain_high, flag_gain_high
    from best_grids
    inner join gain_bounds
        on best_grids.test_id = gain_bounds.test_id and best_grids.excluded_fold is not distinct from gain_bounds.excluded_fold
    where derived_key is not null or column_id not in (select column_id from columns where role = 'time')
    qualify row_number() over (partition by split, best_grids.excluded_fold order by z desc, best_grids.test_id asc)
        <= {{ get_constant('max_patterns') }}
),

-- The fits that get a pattern as a feature. A fit that is scored on random folds gets those chosen without the scored fold, and a
-- forward fit those chosen on its training records. A period's fit gets none, since it may learn only from earlier periods.
refits as (
    select
        fit_id,
        unnest(['scan', 'folds']) as pattern_split,
        pattern_split = 'folds' and split in ('folds', 'candidates', 'filled_candidates') as is_by_fold
    from fits
    where
        learner in ('reference', 'retrained_reference') and split not in ('periods', 'scan')
        and (split_id is not null or split = 'unlabelled')
),

pattern_fits as (
    select pattern_split as split, is_by_fold, list(fit_id order by fit_id) as fit_ids
    from refits
    inner join fits using (fit_id)
    where pattern_split = 'scan' or split in ('folds', 'unlabelled') or 'forward' not in (select split from fits)
    group by all
)

select
    patterns.split,
    excluded_fold,
    list_filter([column_id, other_column_id], lambda id: id is not null) as column_ids,
    derived_key,
    formula,
    bin_count,
    z,
    {{ headroom_round_deterministic('gain') }} as gain,
    {{ headroom_round_deterministic('gain_high') }} as gain_high,
    {{ headroom_round_deterministic('flag_gain_high') }} as flag_gain_high,
    coalesce(fit_ids, []) as fit_ids
from patterns
left join derived_keys using (derived_key)
left join pattern_fits on patterns.split = pattern_fits.split and is_by_fold = (excluded_fold is not null)
