"""A two-class outcome, and two decisions."""

from typing import Any

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.curve import Curve
from reportgen.analysis.discrimination import ks_position, separation, standard_error
from reportgen.analysis.kinds.base import Entry
from reportgen.analysis.kinds.chances import Chances, surprise
from reportgen.analysis.kinds.ranked import Ranked
from reportgen.analysis.problem import Problem
from reportgen.analysis.ranges import z_value
from reportgen.analysis.sample import Sample
from reportgen.analysis.tables import Tables
from reportgen.analysis.terms import CELLS, EVENT
from reportgen.dataset import Array
from reportgen.result import Confusion, Fit

AUC_Z = z_value(0.95)


class Binary(Ranked):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.chances = Chances(problem)

    def believes(self, name: str) -> bool:
        return name in self.chances.valid

    def belief(self, name: str, scores: Array) -> Array:
        return self.chances.of(name, scores)

    def score_at(self, name: str, belief: float) -> float | None:
        return self.chances.merit_at(name, belief) if self.believes(name) else None

    def events(self, tally: Array) -> Array:
        return np.asarray(tally[EVENT, 0])

    def stops(self, curve: Curve) -> Array:
        """With the same amounts on every row, only an event can end the best rule."""
        return curve.event_steps[1] if len(curve.sample.features) == 1 else curve.steps

    def other_cutoffs(self, name: str, curve: Curve) -> dict[str, float | None]:
        central = self.score_at(name, self.chances.shares[EVENT])
        half = -0.5 if self.problem.models[name].direction == "low" else 0.5
        return {
            "ks": float(curve.cutoff(ks_position(curve))),
            "central": None if central is None else float(f"{central:.14g}"),
            "half": half if self.believes(name) else None,
        }

    def describe(self, name: str, entry: Entry, tables: Tables, acted: dict[str, Array]) -> dict[str, Any]:
        fit = {}
        for partition, sample in self.problem.samples.items():
            figures = _classification(acted[partition][:, 0], sample.total[:, 0]) | self._losses(name, sample)
            if sample.evidence.all():
                found = separation(tables.tuning.curve(partition))
                margin = AUC_Z * standard_error(found.placements)
                figures |= {"auc": found.auc, "auc_low": max(found.auc - margin, 0)}
                figures |= {"auc_high": min(found.auc + margin, 1), "gini": 2 * found.auc - 1}
                figures |= {"ks": found.ks, "average_precision": found.average_precision}
                if sample is self.problem.reported:
                    entry.placements = found.placements
            fit[partition] = Fit(**figures)
        cells = {key: entry.play.ledger[outcome, 0, decision] for key, (decision, outcome) in CELLS.items()}
        deciles = tables.deciles(predicted=self.predicted_by_decile(name, tables))
        return {"fit": fit, "confusion": Confusion(**cells), "deciles": deciles}

    def _losses(self, name: str, sample: Sample) -> dict[str, float]:
        if not self.believes(name):
            return {}

        def each_row(part: slice) -> Array:
            miss = np.abs(self.belief(name, sample.rows.scores[name].values[part])[EVENT] - sample.stratum[part])
            return np.stack([miss * miss, surprise(1 - miss)])

        brier, log_loss = sample.sum(each_row) / sample.total[:, 0].sum()
        return {"brier": brier, "log_loss": log_loss}


def _classification(acted: Array, total: Array) -> dict[str, float]:
    (fp, tp), (tn, fn) = acted, np.where(np.isclose(acted, total, rtol=1e-12, atol=0), 0, total - acted)
    parts = {
        "accuracy": (tp + tn, total.sum()),
        "misclassification": (fp + fn, total.sum()),
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "ppv": (tp, tp + fp),
        "npv": (tn, tn + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
    }
    return dict(zip(parts, ratio(*np.array(list(parts.values())).T).tolist(), strict=True))
