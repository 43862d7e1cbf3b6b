"""Scores read as the chances of classes, for binary and nominal problems."""

import numpy as np

from reportgen.analysis.outlook import reweighted
from reportgen.analysis.problem import Problem
from reportgen.analysis.sample import shares_of
from reportgen.dataset import Array

_EPSILON = np.finfo(float).eps


class Chances:
    def __init__(self, problem: Problem) -> None:
        data, self._models = problem.settings.data, problem.models
        self.shares = problem.chosen.total[:, 0] / problem.chosen.cases
        trained = shares_of("data.trained_rates", data.trained_event_rate, data.trained_rates, problem.classes)
        self._odds = None if trained is None else self.shares / trained
        self.valid = {
            name
            for name in problem.models
            if all(
                sample.rows.scores[name].values.min() >= 0 and sample.rows.scores[name].values.max() <= 1
                for sample in problem.samples.values()
            )
        }

    def of(self, name: str, scores: Array) -> Array:
        """[class, row], at the population's rates."""
        if scores.ndim == 1:
            low = self._models[name].direction == "low"
            pair = np.empty((2, len(scores)))
            pair[int(not low)] = scores
            np.subtract(1, scores, out=pair[int(low)])
            scores = pair
        return reweighted(scores, self._odds)

    def merit_at(self, name: str, chance: float) -> float:
        """The merit that stands for this chance of the event."""
        if self._odds is not None and 0 < chance < 1:
            chance = float(reweighted(np.array([1 - chance, chance]), 1 / self._odds)[1])
        return chance - 1 if self._models[name].direction == "low" else chance


def surprise(chance_of_truth: Array) -> Array:
    """Each row's log loss, clipped as scikit-learn clips it."""
    return np.asarray(-np.log(np.clip(chance_of_truth, _EPSILON, 1 - _EPSILON)))
