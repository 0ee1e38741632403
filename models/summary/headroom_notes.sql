{#- Spreadsheets count days from 1900, so these are the years 1982 to 2050. #}
{%- set min_serial_date = 30000 %}
{%- set max_serial_date = 55000 %}
{#- The recall of a class with fewer records has a standard error of over ten points. #}
{%- set min_class_records = 20 %}
{#- Test sets are seldom a smaller share of a stacked table. #}
{%- set min_unlabelled_share = 0.05 %}

with settings as (
    select * from {{ ref('headroom_settings') }}
),

table_columns as (
    select * from {{ ref('headroom_columns') }}
),

run as (
    select * from {{ ref('headroom_run') }}
),

column_values as not materialized (
    select * from {{ ref('headroom_values') }}
),

unparsed_values as (
    select
        name,
        kind,
        value is null as is_blank,
        {{ headroom_format_truncated_list('list(' ~ headroom_format_quoted('spelling[:60]') ~ ' order by spelling)') }} as examples
    from (
        select column_id, value, unnest(spellings) as spelling
        from column_values
        semi join (select column_id from table_columns where is_ordered) as ordered_columns using (column_id)
        where number is null
    )
    inner join table_columns using (column_id)
    where role <> 'outcome' and {{ headroom_normalize_text('spelling') }} not in ('', 'nan')
    group by name, kind, is_blank
),

merged_values as (
    select name, code, string_agg({{ headroom_format_quoted('spelling') }}, ' = ' order by spelling) as equation
    from (select column_id, code, unnest(spellings) as spelling from column_values where len(spellings) > 1)
    inner join table_columns using (column_id)
    -- Whether grouping keeps a negative zero depends on the order of the rows.
    where spelling <> '-0.0'
    group by name, code
    having count(*) > 1
),

totals as (
    select sum(records) as record_count from {{ ref('headroom_outcomes') }}
),

neighbour_rates as (
    select min(anchors) as anchor_count, bool_and(is_exact) as is_exact from {{ ref('headroom_neighbour_rates') }}
),

neighbour_pool as (
    select sum(records) as pool_records, min(pool_share) < 1 as is_subsampled from {{ ref('headroom_neighbour_pool') }}
),

chains as (
    select max(chain) as chain_count, min(share) as share from {{ ref('headroom_chains') }}
),

identifiers as (
    select min(name) as identifier from table_columns
    where (is_identifier or is_unusable) and not is_feature
),

-- Spark samples whole cells. The margin is two standard errors of a share that is 0 in half of the cells and 1 in the
-- others. A large cell is subsampled, so it counts as several.
external_sample as (
    select
        sampled_from,
        sum(records) as sampled_records,
        sqrt(sum(records * least(records, {{ headroom_compute_large_cell_size('sample_share', 'sampled_from') }}))) / sampled_records
            as margin
    from settings
    cross join {{ ref('headroom_cell_totals') }}
    where sample_share < 1
    group by sampled_from
),

samples as (
    select
        sum(records) as sampled_records,
        'The models behind the ceiling and the learning curve used a weighted sample of cells, holding' as analysis,
        'The intervals include the sampling error; hindsight bounds use all records.' as effect
    from {{ ref('headroom_sample') }}
    union all
    select
        sum(records),
        'The shuffle tests ran on a random',
        'Small cells were taken whole and large ones thinned, so "observed" is close to, '
        || 'but not the same as, the figure for all the records.'
    from {{ ref('headroom_shuffle_sample') }}
    union all
    select
        max(training_records),
        'The estimators were compared after learning from a random',
        'The reference model learned from more.'
    from {{ ref('headroom_estimator_scores') }}
    where estimator not like '%baseline' and (select max(halving_count) > 0 from {{ ref('headroom_fits') }} where is_compared)
),

pattern_tests as (
    select count(*) as test_count, count(*) filter (where is_planned) as planned_count, min(row_share) as row_share
    from ({{ headroom_select_pattern_tests(
        ref('headroom_fits'), ref('headroom_splits'), ref('headroom_outcomes'), ref('headroom_columns'), ref('headroom_values')
    ) }}) as tests
    where split = 'scan' or (select evaluation = 'random_folds' from {{ ref('headroom_evaluation') }})
),

-- The records with the largest residuals that together make half of the squared error.
outliers as (
    select sum(sample_weight) as outlier_records
    from (
        select records * weight as sample_weight, sample_weight * residual ** 2 as loss, residual, row_id
        from {{ ref('headroom_residuals') }}
        where (select is_number from settings)
        qualify sum(loss) over (order by abs(residual) desc, row_id asc) - loss < sum(loss) over () / 2
    ) as largest_residuals
)

select
    'identifier' as kind,
    name as feature,
    {{ headroom_format_quoted('name') }} || ' is different for nearly every record, like a row identifier. ' || case
        when is_feature then 'It is a feature, so records are alone in their cells and the hindsight bound says nothing.'
        else 'It was left out. To use it, list it in headroom_features.'
    end as message
from table_columns
where is_identifier

union all
select
    case when is_unusable then 'left_out' else 'reading' end,
    name,
    {{ headroom_format_quoted('name') }} || case exclusion_reason
        when 'unsaved_formulas' then ' holds formulas with no saved values. Open the workbook in a spreadsheet program and save it.'
        else ' holds codes or lists that seldom repeat. List it in headroom_text, or turn it into numbers or categories.'
    end || if(is_unusable, ' It was left out, so the answer is for the other columns only.', ' It is a feature, since a setting lists it.')
from table_columns
where exclusion_reason is not null

union all
select 'reading', null, 'Read as ' || reading || ': ' || {{ headroom_format_truncated_list('list(name order by column_id)', 40) }} || '.'
from table_columns
where reading is not null
group by reading

union all
select
    'reading',
    name,
    {{ headroom_format_quoted('name') }} || ' is read as ' || kind || 's. These cells are not, and count as '
    || case when is_blank then 'blank' else 'values of their own' end || ': ' || examples || '.'
from unparsed_values

union all
select
    'reading',
    name,
    {{ headroom_format_quoted('name') }} || ' looks like dates saved as serial numbers. '
    || 'They keep their order, but have no weekday or month.'
from column_values
inner join table_columns using (column_id)
where is_numeric and regexp_matches(name, '(?i)dat(e|um)|day$')
group by name
having min(number) > {{ min_serial_date }} and max(number) < {{ max_serial_date }}

union all
select 'constant', name, {{ headroom_format_quoted('name') }} || ' is the same for every record, so it tells nothing.'
from table_columns
where is_feature and distinct_values = 1

union all
select
    'merged_spellings',
    name,
    'In ' || {{ headroom_format_quoted('name') }} || ' these spellings count as one value: '
    || {{ headroom_format_truncated_list('list(equation order by code)', 20) }} || '.'
from merged_values
group by name

union all
select
    'missing_outcome',
    outcome,
    'Left out for having no outcome: ' || {{ headroom_format_count('records_left_out', 'record') }} || case outcome_kind
        when 'number' then '. A blank, an infinity or a word counts as none.'
        else '. In a text file or workbook, ?, NA and NULL count as none, unless the outcome is listed in headroom_categorical.'
    end || if(
        records_left_out >= {{ min_unlabelled_share }} * (records + records_left_out),
        ' If they are rows to predict, give them as a second table in headroom_test_records.',
        ''
    )
from run
where records_left_out > 0

union all
select
    'rare_class',
    (select outcome from run),
    'The class ' || {{ headroom_format_quoted('outcome') }} || ' has only ' || {{ headroom_format_count('records', 'record') }}
    || ', so its recall, and balanced accuracy with it, is unreliable or undefined.'
from {{ ref('headroom_outcomes') }}
where outcome is not null and records < {{ min_class_records }}

union all
select 'skipped_rows', null, {{ headroom_format_count('row_count', 'row') }} || ' held no record: ' || reason || '.'
from (select unnest(map_keys(skipped_rows)) as reason, unnest(map_values(skipped_rows)) as row_count from settings)
where row_count > 0

union all
select 'reading', null, unnest(reader_notes) from settings

union all
select 'predictions', null, 'Your model was not audited: no record has a prediction in headroom_predictions.'
from settings
where has_predictions and not exists (select 1 from {{ ref('headroom_prediction_counts') }})

union all
select
    'sampled',
    null,
    'Spark handed over a sample: ' || {{ headroom_format_integer('sampled_records') }} || ' of '
    || {{ headroom_format_count('sampled_from', 'record') }} || '. Every figure here, bounds included, is of that sample. ' || case
        when identifier is null
            then 'Twins were drawn together, so the hindsight bound and the class shares also estimate those of all the records. '
            || 'No interval includes the luck of that draw: allow about ' || {{ headroom_format_percent('margin') }} || ' either way.'
        else
            'The column ' || {{ headroom_format_quoted('identifier') }} || ' parted twins in the draw, so the figures do not '
            || 'carry over to all the records: list it in headroom_exclude and run both steps again.'
    end
from external_sample
cross join identifiers

union all
select
    'sampled',
    null,
    'Neighbour rates are estimated from a random ' || {{ headroom_format_count('anchor_count', 'flagged record') }} || ', compared with '
    || case when is_subsampled then 'a random ' || {{ headroom_format_count('pool_records', 'record') }} else 'all records' end || '.'
from neighbour_rates
cross join neighbour_pool
where not is_exact

union all
select
    'sampled',
    null,
    'Information by subset follows ' || {{ headroom_format_count('chain_count', 'random chain') }} || ' of features, not 8' || case
        when share < 1 then ', and describes a random ' || {{ headroom_format_percent('share') }} || ' of the records.'
        else '; each subset''s figures are exact.'
    end
from chains
where chain_count < 8

union all
select
    'sampled',
    null,
    analysis || ' ' || {{ headroom_format_integer('sampled_records') }} || ' of the ' || {{ headroom_format_integer('record_count') }}
    || ' records. ' || effect
from samples
cross join totals
where sampled_records < record_count

union all
select
    'sampled',
    null,
    'The search for patterns tried ' || if(planned_count < test_count, {{ headroom_format_integer('planned_count') }} || ' of', 'all')
    || ' ' || {{ headroom_format_integer('test_count') }} || ' features, derived keys and pairs'
    || if(row_share < 1 and planned_count > 0, ', on a random ' || {{ headroom_format_percent('row_share') }} || ' of the fitted rows', '')
    || '. The budget pattern_terms sets that.'
from pattern_tests
where planned_count < test_count or row_share < 1

union all
select 'left_out', null, 'The candidate columns were not priced, since headroom_estimators is empty.'
from settings
where len(candidate_groups) > 0 and len(estimators) = 0

union all
select
    'heavy_tails',
    null,
    'Just ' || {{ headroom_format_integer('outlier_records') }} || ' of the ' || {{ headroom_format_integer('evaluation_records') }}
    || if(evaluation = 'random_folds', '', ' evaluation')
    || ' records make half of the squared error, so R² and RMSE depend much on them, and a few more such records could move both. '
    || 'Check that they are right. If errors matter in proportion, set headroom_metric to rmsle.'
from outliers
cross join {{ ref('headroom_evaluation') }}
where outlier_records <= {{ headroom_get_constant('heavy_tail_share') }} * evaluation_records
