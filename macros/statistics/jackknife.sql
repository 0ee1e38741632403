{# Standard errors for any score, and any difference of two: an infinitesimal jackknife (Jaeckel, 1972) with random signs.
   Rows are assigned to batches. Each replicate perturbs the weights of one batch by their sampling noise, and the
   squared changes of a score over all replicates add up to its variance. #}

{# A query that assigns the entities in `counts` evenly to the batches, in random order. #}
{% macro headroom_select_entity_batches(counts) -%}
    select
        entity_id,
        row_number() over (order by {{ headroom_sample_uniform('entity_id', 'entity batch') }}, entity_id)
        % {{ headroom_get_constant('batches') }} as entity_batch
    from (select distinct entity_id from {{ counts }} where entity_id is not null) as entities
{%- endmacro %}


{# Dependent records share a cluster: a cell of duplicates, or a batch of entities. #}
{% macro headroom_get_cluster_id() -%}
    case when has_duplicates then cell_id else entity_batch end
{%- endmacro %}


{# Two columns: a row's batch, and its perturbation, which is the standard deviation of its count with a random sign.
   For n independent records that is sqrt(n). An entity, a set of duplicates or a sampled vector is drawn whole, so there it is n.
   The row must have vector_id, cluster_id, records, weight, entity_batch and entity_perturbation. #}
{% macro headroom_assign_batch_and_perturbation(row_id) -%}
    coalesce(cluster_id, case when weight > 1 then 2 * vector_id else 2 * {{ row_id }}::bigint + 1 end) as sampling_unit_id,
    coalesce(
        entity_batch, floor({{ headroom_get_constant('batches') }} * {{ headroom_sample_uniform('sampling_unit_id', 'batch') }})
    )::integer as batch,
    weight * coalesce(
        entity_perturbation,
        {{ headroom_sample_sign('sampling_unit_id') }} * case when cluster_id is null and weight = 1 then sqrt(records) else records end
    ) as perturbation
{%- endmacro %}


{% macro headroom_sample_sign(id) -%}
    sign({{ headroom_sample_uniform(id, 'sign') }} - 0.5)
{%- endmacro %}


{# The random sign of the row's entity, or null if there are no entities. #}
{% macro headroom_sample_entity_sign() -%}
    {{ 'null::tinyint' if headroom_get_setting('group') is none else headroom_sample_sign('entity_id') }}
{%- endmacro %}


{# The finite-difference step: the fraction of a perturbation that is applied. It is small, so that scores change linearly. #}
{% macro headroom_get_perturbation_size() -%}
    0.01::double
{%- endmacro %}


{# An aggregate over a score's rows, which have is_replicate, batch and value: the list of each replicate's change from
   `unperturbed_value`, divided by the step. #}
{% macro headroom_aggregate_jackknife_deltas(unperturbed_value) -%}
    list_transform(
        list({ 'batch': batch, 'value': value }) filter (where is_replicate),
        lambda r: { 'batch': r['batch'], 'delta': (r['value'] - {{ unperturbed_value }}) / {{ headroom_get_perturbation_size() }} }
    )
{%- endmacro %}
