from headroom.runtime.lock import acquire_python_model_lock


@acquire_python_model_lock()
def model(dbt, session):
    if not dbt.ref("headroom_settings").filter("should_screen_candidates").fetchall():
        return session.sql("select 0 as column_id, 0::double as importance limit 0")

    from headroom.estimators.fit_inputs import create_dataset_loader
    from headroom.estimators.screening import screen_candidates
    from headroom.model_settings import Settings

    def declare_loader_inputs():
        """Never called: dbt finds a model's dependencies by parsing its source."""
        dbt.ref("headroom_sample"), dbt.ref("headroom_sampled_cells"), dbt.ref("headroom_features")
        dbt.ref("headroom_columns"), dbt.ref("headroom_values"), dbt.ref("headroom_texts")
        dbt.ref("headroom_outcome_scale")

    settings = Settings.read(dbt.ref("headroom_settings"))
    class_count = 1 if settings.is_regression else len(dbt.ref("headroom_outcomes"))
    loader = create_dataset_loader(dbt.ref, settings)
    return session.from_df(screen_candidates(loader, class_count, settings))
