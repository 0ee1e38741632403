select
    metric,
    outcome,
    round(any_value(value) filter (where rule = 'cell_majority'), 4) as cell_majority,
    round(any_value(value) filter (where rule = 'over_represented'), 4) as over_represented,
    round(any_value(value) filter (where rule = 'majority_class'), 4) as majority_class
from {{ ref('headroom', 'headroom_rule_scores') }}
group by metric, outcome
order by metric, outcome
