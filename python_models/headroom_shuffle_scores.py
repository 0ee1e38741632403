from headroom.runtime.lock import acquire_python_model_lock


@acquire_python_model_lock()
def model(dbt, session):
    from headroom.model_settings import Settings
    from headroom.permutation.scores import score_permutations

    settings = Settings.read(dbt.ref("headroom_settings"))
    return score_permutations(dbt.ref("headroom_shuffle_sample"), settings)
