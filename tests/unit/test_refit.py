"""Which of the initial and the refitted predictions are kept."""

from types import SimpleNamespace

import duckdb
import pytest

from headroom.estimators import refit
from headroom.estimators.fit_plan import FitPlan

FOLD_FIT_ID, FORWARD_FIT_ID = 1, 2


@pytest.mark.parametrize(
    ("refitted_probability", "expected_fold_probability"), [(0.9, 0.9), (0.798, 0.798), (0.7, 0.8)]
)
def test_only_a_clearly_worse_refit_of_the_folds_is_discarded(
    monkeypatch, refitted_probability, expected_fold_probability
):
    session = duckdb.connect()

    def select_predictions(probability):
        return session.sql(f"""
            select unnest([{FOLD_FIT_ID}, {FORWARD_FIT_ID}]) as fit_id, 0 as fold_index,
            1 as row_id, [{probability}, 1 - {probability}]::double[] as y_pred
        """)

    fits = session.sql(f"""
        from (values ({FOLD_FIT_ID}, 'folds', true), ({FORWARD_FIT_ID}, 'forward', false))
        as fits (fit_id, split, is_fold_reference)
    """)
    patterns = session.sql(f"""
        from (values ('folds', [{FOLD_FIT_ID}]), ('scan', [{FORWARD_FIT_ID}])) as p (split, fit_ids)
    """)
    sample = session.sql("""
        select 1 as row_id, 1 as outcome_id, null::double as outcome_number,
        1 as records, 1 as weight
    """)
    monkeypatch.setattr(refit, "_build_refit_tasks", lambda *_: [])
    monkeypatch.setattr(
        refit, "run_fold_tasks", lambda *_: select_predictions(refitted_probability)
    )
    predictions = refit.refit_with_patterns(
        session,
        FitPlan(fits, splits=None, test_rows=None, class_count=2),
        SimpleNamespace(sample=sample),
        None,
        patterns,
        select_predictions(0.8),
    )
    assert dict(predictions.select("fit_id, y_pred[1]").fetchall()) == {
        FOLD_FIT_ID: expected_fold_probability,
        FORWARD_FIT_ID: refitted_probability,
    }
