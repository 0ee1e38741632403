-- Fails with each share outside [0, 1], and each other value that is infinite or NaN.
with shares as (
    select 'accuracy_bounds' as table_name, accuracy_bound as share from {{ ref('headroom_accuracy_bounds') }}
    union all
    select 'rule_scores', unnest([value, seen_share]) from {{ ref('headroom_rule_scores') }}
    where metric not in ('r_squared', 'rmse')
    union all
    select 'variance_bounds', r_squared_bound from {{ ref('headroom_variance_bounds') }}
    union all
    select 'flagging_sweep', unnest([threshold, "precision", recall]) from {{ ref('headroom_flagging_sweep') }}
    union all
    select 'neighbour_rates', flag_share from {{ ref('headroom_neighbour_rates') }}
    union all
    select 'subset_information', alone_share from {{ ref('headroom_subset_information') }}
    union all
    select 'guessing_accuracy', accuracy from {{ ref('headroom_guessing_accuracy') }}
    union all
    select 'shuffle_tests', unnest([observed, shuffled_mean]) from {{ ref('headroom_shuffle_tests') }}
    where statistic <> 'held_out_r_squared'
    union all
    select 'estimator_scores', value from {{ ref('headroom_estimator_scores') }}
    semi join (select metric from {{ ref('headroom_metrics') }} where lowest = 0 and highest = 1) as shared using (metric)
),

unbounded as (
    select 'neighbour_rates' as table_name, lift as unbounded_value from {{ ref('headroom_neighbour_rates') }}
    union all
    select 'feature_information', coalesce(bits, variance_explained) from {{ ref('headroom_feature_information') }}
    union all
    select 'subset_information', coalesce(bits, variance_explained) from {{ ref('headroom_subset_information') }}
    union all
    select 'fano_bounds', bits from {{ ref('headroom_fano_bounds') }}
    union all
    select 'estimator_scores', unnest([value, standard_error]) from {{ ref('headroom_estimator_scores') }}
    union all
    select 'learning_curve', unnest([value, standard_error, gain_standard_error]) from {{ ref('headroom_learning_curve') }}
    union all
    select 'period_scores', unnest([value, standard_error]) from {{ ref('headroom_period_scores') }}
)

-- NaN sorts above every number, so it fails here too.
select * from shares
where share not between 0 and 1 + 1e-9
union all
select * from unbounded
where not isfinite(unbounded_value)
