from headroom.runtime.lock import acquire_python_model_lock


@acquire_python_model_lock()
def model(dbt, session):
    from headroom.estimators.fit_inputs import read_fit_inputs
    from headroom.estimators.refit import refit_with_patterns

    def declare_fit_inputs():
        """Never called: dbt finds a model's dependencies by parsing its source."""
        dbt.ref("headroom_settings"), dbt.ref("headroom_outcome_scale"), dbt.ref("headroom_fits")
        dbt.ref("headroom_outcomes"), dbt.ref("headroom_splits"), dbt.ref("headroom_test_rows")
        dbt.ref("headroom_sample"), dbt.ref("headroom_sampled_cells"), dbt.ref("headroom_features")
        dbt.ref("headroom_columns"), dbt.ref("headroom_values"), dbt.ref("headroom_texts")

    patterns = dbt.ref("headroom_residual_patterns")
    initial_predictions = dbt.ref("headroom_initial_predictions")
    return refit_with_patterns(session, *read_fit_inputs(dbt.ref), patterns, initial_predictions)
