"""The learners' fits on one training set."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.baselines import predict_prior
from headroom.estimators.sample import Sample
from headroom.estimators.training_data import FoldEncoding, Predictor, TrainingData

LINEAR_LEARNER = "logistic_regression"
# A forward linear model may follow a trend this fraction of the training outcomes' range beyond
# it. That suffices for an evaluation period half as long as the training period.
MAX_TREND_OVERSHOOT = 0.5


@dataclass
class TrainingSizeStep:
    """One point of the learning curve. It fits each learner on first use, and caches results."""

    encoding: FoldEncoding
    train: Sample
    validation: Sample
    test_cells: Integers
    class_count: int
    rng: np.random.Generator
    tuned_parameters: dict[str, int] = field(default_factory=dict)
    # With a refit, this step only tunes the learners, and that one predicts the test cells.
    refit: TrainingSizeStep | None = None
    _predictors: dict[str, Predictor] = field(default_factory=dict, init=False)
    _validation_predictions: dict[str, Floats] = field(default_factory=dict, init=False)
    _test_predictions: dict[str, Floats] = field(default_factory=dict, init=False)

    @property
    def final(self) -> TrainingSizeStep:
        return self.refit or self

    def predict_validation(self, learner: str) -> Floats:
        if learner not in self._validation_predictions:
            cell_indices = self.validation.cell_indices
            self._validation_predictions[learner] = self.predict(learner, cell_indices)
        return self._validation_predictions[learner]

    def predict_test(self, learner: str) -> Floats:
        if self.refit:
            self.predict_validation(learner)
            self.refit.tuned_parameters |= self.tuned_parameters
            return self.refit.predict_test(learner)
        if learner not in self._test_predictions:
            self._test_predictions[learner] = self.predict(learner, self.test_cells)
        return self._test_predictions[learner]

    def predict(self, learner: str, cell_indices: Integers) -> Floats:
        """Return the predictions of this step's own fit, ignoring any refit."""
        outcomes = self.train.outcomes
        if np.ptp(outcomes) == 0 or not len(cell_indices):
            return predict_prior(self.train, cell_indices, self.class_count)
        if learner not in self._predictors:
            # Imported here, so that only the worker processes load scikit-learn and XGBoost.
            from headroom.estimators.learners import fit_learner

            self._predictors[learner] = fit_learner(learner, self._data)
        features = self._data.get_features(cell_indices)
        predictions = np.zeros((len(cell_indices), self.class_count), np.float32)
        predictions[:, self._data.present_classes] = self._predictors[learner](features)
        if not self.train.is_regression:
            return predictions
        # Linear models and neural networks can extrapolate far beyond the training outcomes.
        has_trend = self.encoding.shared.has_forward_time
        margin = MAX_TREND_OVERSHOOT * np.ptp(outcomes) * (has_trend and learner == LINEAR_LEARNER)
        return predictions.clip(outcomes.min() - margin, outcomes.max() + margin)

    @cached_property
    def _data(self) -> TrainingData:
        return TrainingData(
            self.encoding, self.train, self.validation, self.rng, self.tuned_parameters
        )
