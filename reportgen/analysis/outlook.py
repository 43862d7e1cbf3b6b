"""What a model expects each decision to earn on a row, before the outcome is known."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.prices import Prices
from reportgen.analysis.sample import Sample, outcome_of
from reportgen.analysis.terms import per_row
from reportgen.dataset import Array, Rows


@dataclass(frozen=True)
class Outlook:
    """Expected profit is linear in a belief: the chance of each class, or else (1, the predicted amount)."""

    prices: Prices
    table: Array  # [belief, feature, decision]
    matrix: Array  # [belief, decision], with each per-row amount at its mean
    known: bool

    def expected(self, belief: Array, rows: Rows, part: slice) -> Array:
        """[decision, row], from the belief [belief, row] about this part of the rows."""
        if not self.known:
            return np.asarray(self.matrix.T @ belief)
        worth = np.zeros((self.table.shape[2], belief.shape[1]))
        for place, feature in enumerate(self.prices.terms.features):
            each = self.table[:, place].T @ belief
            worth += each if feature.amount is None else each * per_row(feature.amount, rows, part)
        return worth


def outlook_of(sample: Sample, prices: Prices, known: bool) -> Outlook:
    features = prices.terms.features
    powers = np.array([feature.power for feature in features])
    if not powers.any():
        table, means = prices.payoff, ratio(sample.total, sample.total[:, :1], 0)
    else:
        table = np.stack([prices.payoff[0] * (powers == power)[:, None] for power in (0, 1)])
        means = np.ones(table.shape[:2])
        for place, feature in enumerate(features):
            if feature.amount is not None:
                weights = np.abs(outcome_of(sample.rows)) ** feature.power * sample.weights(slice(None))
                means[:, place] = ratio((weights * per_row(feature.amount, sample.rows)).sum(), weights.sum(), 0)
    return Outlook(prices, table, np.einsum("kfd,kf->kd", table, means), known)


def reweighted(chances: Array, odds: Array | None) -> Array:
    """Chances [class, ...] with each class made so many times as common."""
    if odds is None:
        return chances
    moved = (chances.T * odds).T
    return ratio(moved, moved.sum(0), 0)
