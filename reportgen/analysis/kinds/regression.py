"""The outcome is an amount: act where the predicted amount is high."""

from collections.abc import Callable
from typing import Any

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.kinds.base import Entry
from reportgen.analysis.kinds.ranked import Ranked
from reportgen.analysis.sample import Sample, outcome_of
from reportgen.analysis.tables import Tables
from reportgen.dataset import Array
from reportgen.result import Fit


class Regression(Ranked):
    def believes(self, name: str) -> bool:
        """A score that is low for high amounts, or a 0/1 business rule, predicts no amount."""
        return self.problem.models[name].direction == "high" and not self.is_rule(name)

    def belief(self, name: str, scores: Array) -> Array:
        return np.stack([np.ones(len(scores)), scores])

    def score_at(self, name: str, belief: float) -> float | None:
        return belief if self.believes(name) else None

    def events(self, tally: Array) -> Array:
        return np.asarray(tally[0, 1])

    def describe(self, name: str, entry: Entry, tables: Tables, acted: dict[str, Array]) -> dict[str, Any]:
        fit = {
            partition: self._errors(sample, sample.rows.scores[name].values.__getitem__)
            for partition, sample in self.problem.samples.items()
        }
        deciles = tables.deciles(predicted=self.predicted_by_decile(name, tables))
        return {"fit": fit if self.believes(name) else dict.fromkeys(fit, Fit()), "deciles": deciles}

    def extras(self) -> dict[str, Any]:
        mean = self._mean(self.problem.chosen)
        return {"mean_rule": self._errors(self.problem.reported, lambda _: mean)}

    def _mean(self, sample: Sample) -> float:
        return float(self.events(sample.total)) / sample.cases

    def _errors(self, sample: Sample, predicted: Callable[[slice], Array | float]) -> Fit:
        outcome, mean = outcome_of(sample.rows), self._mean(sample)

        def each_row(part: slice) -> Array:
            error = outcome[part] - predicted(part)
            return np.stack([error * error, np.abs(error), (outcome[part] - mean) ** 2])

        squared, absolute, spread = sample.sum(each_row) / sample.cases
        return Fit(rmse=np.sqrt(squared), mae=absolute, r2=float(1 - ratio(squared, spread)))
