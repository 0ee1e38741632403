{# The folds of the row-order check, as (split, row_id, fold). There are none unless `serial_dependence` has a row.
   In `row_blocks` a fold is a contiguous quarter of the leading rows, or of each series. If those rows are not the whole
   sample, `leading_folds` gives them their random folds, as the baseline. #}
{% macro headroom_select_row_block_folds(serial_dependence, leading_rows, sampled_cells, sample) %}
    with record_blocks as (
        select
            cell_id, outcome_id, outcome_number,
            ntile(4) over (partition by codes[details.series_feature_id] order by row_index) - 1 as block
        from {{ leading_rows }}
        inner join {{ sampled_cells }} using (cell_id)
        cross join {{ serial_dependence }}
        where is_cell_complete and {{ headroom_get_setting('estimators') | length > 0 }}
    ),

    -- A sample row merges equal records, which can be in different blocks. The rows of such records take evenly spaced
    -- quantiles of their blocks.
    row_blocks as materialized (
        select
            row_id,
            fold,
            blocks[ceil(len(blocks) * (sum(records) over (equal_records order by row_id) - records / 2) / sum(records) over equal_records)::bigint]
                as block
        from {{ sample }} as sample_rows
        inner join (
            select cell_id, outcome_id, outcome_number, list_sort(list(block)) as blocks from record_blocks group by all
        ) as block_lists
            on sample_rows.cell_id = block_lists.cell_id
            and sample_rows.outcome_id = block_lists.outcome_id
            and sample_rows.outcome_number is not distinct from block_lists.outcome_number
        window equal_records as (partition by sample_rows.cell_id, sample_rows.outcome_id, sample_rows.outcome_number)
    )

    select 'row_blocks' as split, row_id, block as fold from row_blocks
    union all
    select 'leading_folds', row_id, fold from row_blocks
    where (select count(*) from row_blocks) < (select count(*) from {{ sample }})
{% endmacro %}


{# The splits of the row-order check. They are numbered last, so that the row order changes no other split_id or fit_id. #}
{% macro headroom_is_row_order_split(split) -%}
    {{ split }} in ('row_blocks', 'leading_folds')
{%- endmacro %}
