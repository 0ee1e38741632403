"""The outcome transforms and the losses of the metrics that need fits of their own."""

import numpy as np
import pytest
from scipy.stats import skew

from headroom.estimators.losses import LOSS_NAMES, LossPlan, fit_loss


@pytest.mark.parametrize("name", LOSS_NAMES)
@pytest.mark.parametrize("seed", range(4))
def test_a_transform_is_standardised_increasing_and_invertible(name, seed):
    rng = np.random.default_rng(seed)
    outcomes = np.sort(10.0 ** rng.integers(-3, 9) * rng.lognormal(0, rng.uniform(0.1, 3), 500))
    transform, _ = fit_loss(name, outcomes, np.ones(500))
    values = transform.apply(outcomes)
    assert (values.mean(), values.std()) == pytest.approx((0, 1), abs=1e-6)
    assert (np.diff(values) > 0).all()
    np.testing.assert_allclose(transform.invert(values), outcomes, rtol=1e-6)


def test_the_log_error_is_fitted_on_log1p():
    outcomes = np.arange(100.0)
    values = fit_loss("squared_log_error", outcomes, np.ones(100))[0].apply(outcomes)
    logs = np.log1p(outcomes)
    np.testing.assert_allclose(values, (logs - logs.mean()) / logs.std(), atol=1e-9)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_absolute_error_is_fitted_on_a_symmetric_outcome(sign):
    outcomes = sign * np.random.default_rng(0).lognormal(0, 1, 2000)
    transform, _ = fit_loss("absolute_error", outcomes, np.ones(2000))
    assert abs(skew(transform.apply(outcomes))) < 0.3


def test_a_restored_zero_is_zero():
    plan = LossPlan((), 0.1 + 0.2, 0.7)
    assert plan.restore_units(np.array([(0 - 0.3) / 0.7]))[0] == 0
