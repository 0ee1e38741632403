"""The outcomes of the evaluation records never reach a forward prediction."""

import numpy as np
import pytest

from tests.support.builds import ENSEMBLE_LEARNERS, build
from tests.support.time_tables import draw_time_table

# No result table holds predictions by row. A number's are standardised over all the records.
FORWARD_PREDICTIONS = """
    select distinct
        cell_id, halving_count,
        coalesce(outcome_mean + outcome_spread * y_pred[1], y_pred[1]) as y_pred,
        coalesce(loss_predictions.absolute_error, 0) as median
    from headroom_fit_predictions
    inner join headroom_fits using (fit_id)
    inner join headroom_sample using (row_id)
    cross join headroom_outcome_scale
    where learner = 'reference' and split = (select split from headroom_fits where is_reference)
    order by all
"""


@pytest.mark.parametrize(
    ("is_number", "settings"),
    [
        (False, {"time": "date", "group": "customer", "estimators": ["xgboost"]}),
        (False, {"held_out": "is_test", "estimators": ["logistic_regression"]}),
        (True, {"time": "date", "metric": "mae", "estimators": ENSEMBLE_LEARNERS}),
    ],
    ids=["time and group", "held out", "number"],
)
def test_changing_the_evaluation_outcomes_changes_no_forward_prediction(is_number, settings):
    records = draw_time_table("linear", 400, seed=0, is_number=is_number).records
    # Twenty records a day, so that the latest fifth is exactly the last four days.
    records = records.assign(date=records.index // 20, is_test=records.index >= 320)
    records["customer"] = np.random.default_rng(0).integers(0, 60, len(records))
    features = ["x0", "x1", "x2"]
    changed_outcomes = 30 - 5 * records.y if is_number else (records.x2 > 1).astype(int)
    original, changed = (
        build(
            records.assign(y=outcomes),
            "+headroom_fit_predictions",
            outcome="y",
            features=features,
            **settings,
        ).sql(FORWARD_PREDICTIONS)
        for outcomes in (records.y, records.y.mask(records.is_test, changed_outcomes))
    )
    assert original.cell_id.nunique() == 80
    assert original.y_pred.std() > 0.05
    np.testing.assert_allclose(changed, original, atol=1e-4)
