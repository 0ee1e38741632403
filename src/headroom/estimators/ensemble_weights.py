"""Loss functions, and the convex combination of learners that minimises the validation loss."""

import numpy as np
import scipy

from headroom.arrays import Floats
from headroom.estimators.sample import Sample

# Regularisation toward equal weights, in pseudo-records per learner.
CLASSIFICATION_PSEUDOCOUNT = 1
REGRESSION_PSEUDOCOUNT = 3
EM_ITERATIONS = 100
MIN_PROBABILITY = 1e-6
MIN_SQUARED_ERROR = 1e-12


def fit_ensemble_weights(
    predictions: dict[str, Floats], validation: Sample
) -> tuple[dict[str, float], float]:
    """Return each learner's weight and the total loss of the weighted mean.

    `predictions` maps learner names to predictions for `validation`. If it is empty, the loss is
    infinite.
    """
    if not predictions:
        return {}, np.inf
    matrices = list(predictions.values())
    fit_weights = _fit_weights_nnls if validation.is_regression else _fit_weights_em
    weights = fit_weights(matrices, validation)
    loss = compute_total_loss(np.tensordot(weights, matrices, 1), validation)
    return dict(zip(predictions, weights.tolist(), strict=True)), loss


def compute_total_loss(predictions: Floats, sample: Sample) -> float:
    """Return the weighted sum of squared errors for regression, or of log-losses."""
    if sample.is_regression:
        squared_errors = (predictions[:, 0] - sample.outcomes) ** 2
        return float(sample.sample_weights @ squared_errors) + MIN_SQUARED_ERROR
    return float(-sample.sample_weights @ np.log(_get_likelihoods(predictions, sample)))


def compute_negative_log_likelihood(predictions: Floats, sample: Sample) -> float:
    """Return the NLL up to a constant. Regression assumes Gaussian errors of unknown variance."""
    loss = compute_total_loss(predictions, sample)
    return float(sample.sample_weights.sum() / 2 * np.log(loss)) if sample.is_regression else loss


def _fit_weights_em(predictions: list[Floats], sample: Sample) -> Floats:
    """Return the mixture weights that minimise log-loss, by expectation-maximisation."""
    likelihoods = np.array([_get_likelihoods(matrix, sample) for matrix in predictions])
    sample_weights = sample.sample_weights
    weights = np.full(len(predictions), 1 / len(predictions))
    for _ in range(EM_ITERATIONS):
        expected_counts = weights * (likelihoods @ (sample_weights / (weights @ likelihoods)))
        expected_counts += CLASSIFICATION_PSEUDOCOUNT
        weights = expected_counts / expected_counts.sum()
    return weights


def _fit_weights_nnls(predictions: list[Floats], sample: Sample) -> Floats:
    """Return the mixture weights that minimise squared error, by non-negative least squares."""
    learner_count, sample_weights = len(predictions), sample.sample_weights
    errors = (np.hstack(predictions) - sample.outcomes[:, None]) * np.sqrt(sample_weights)[:, None]
    min_loss = (errors**2).sum(axis=0).min() + MIN_SQUARED_ERROR
    ridge = np.sqrt(REGRESSION_PSEUDOCOUNT / max(1.0, float(sample_weights.sum())))
    # The first equation, sum(weights) = 1, excludes the zero solution. The others equal 0.
    equations = np.vstack(
        [np.ones(learner_count), errors / np.sqrt(min_loss), ridge * np.eye(learner_count)]
    )
    weights, _ = scipy.optimize.nnls(equations, np.eye(1, len(equations))[0])
    return np.asarray(weights / weights.sum())


def _get_likelihoods(probabilities: Floats, sample: Sample) -> Floats:
    """Return the predicted probability of each row's true class, at least `MIN_PROBABILITY`."""
    likelihoods = probabilities[np.arange(len(sample)), sample.outcomes]
    return np.asarray(likelihoods, float).clip(min=MIN_PROBABILITY)
