"""The range of one rule's gain over another, paired on the same rows. docs/method.md derives it."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from reportgen.analysis.arrays import chunks, ratio
from reportgen.analysis.plays import Play
from reportgen.analysis.prices import Prices
from reportgen.analysis.sample import Sample
from reportgen.dataset import Array
from reportgen.result import Range


def z_value(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)


@dataclass(frozen=True)
class Noise:
    """The variance of a summed difference, and the size of one row's difference against it and for it."""

    variance: float
    down: float
    up: float
    doubt: float = 0  # how far an allowance for luck, itself an estimate, may have overshot

    def around(self, gain: float, z: float) -> Range:
        def reach(step: float) -> float:
            return z * z * step / 2 + z * math.sqrt(self.variance + (z * step / 2) ** 2)

        return Range(gain=gain, low=gain - reach(self.down), high=gain + reach(self.up) + self.doubt)

    def growth_to_settle(self, gain: float, z: float) -> float:
        """How many times the rows would bring the nearer limit to zero, if the gain held."""
        step = self.down if gain > 0 else self.up
        return z * z * (self.variance + abs(gain) * step) / gain**2 if gain else math.inf


def variances(differences: Array, moments: Array) -> Array:
    """[group]: from what a unit of each feature adds to a difference [stratum, feature, group]."""
    return np.asarray(np.einsum("cfg,cfhg,chg->g", differences, moments, differences).clip(0))


class Comparer:
    def __init__(self, sample: Sample, prices: Prices) -> None:
        self.sample, self.prices = sample, prices
        self._steps: dict[bytes, tuple[float, float]] = {}

    def noise(self, play: Play, other: Play) -> Noise:
        sample = self.sample
        ours, theirs = (self.prices.slopes(each.ledger) @ each.mix.T for each in (play, other))
        differences = (ours[..., None] - theirs[..., None, :]).reshape(*ours.shape[:2], -1)
        sums = [(self.prices.slopes(each.ledger) * each.ledger).sum((1, 2)) for each in (play, other)]
        differences[:, 0] -= sample.centres(sums[0] - sums[1])[:, None]
        moments = sample.moments(other.crossed(play.state_of, play.states), play.states * other.states)
        return Noise(float(variances(differences, moments).sum()), *self.steps(other))

    @cached_property
    def _slopes(self) -> Array:
        everyone = np.repeat(self.sample.total[..., None], len(self.prices.terms.decisions), axis=2)
        return self.prices.slopes(everyone)

    def steps(self, other: Play) -> tuple[float, float]:
        """What one row can lose and win against the other rule, seen or not.

        Where rows differ it is the mean size weighted by size: the variance that a unit more of loss brings.
        """
        key = other.mix.tobytes() if other.state is None else b""
        if key not in self._steps:
            sums = np.zeros((2, 2, self.sample.strata))
            for stratum, count, weight, worth in self.kinds_of_row():
                worst, best = worth.min(0), worth.max(0)
                theirs = (best, worst) if other.state is not None else (other.mix[0] @ worth,) * 2
                for side, size in enumerate((theirs[0] - worst, best - theirs[1])):
                    for power in (1, 2):
                        sums[side, power - 1] += np.bincount(stratum, count * (weight * size) ** power, len(sums[0, 0]))
            down, up = ratio(sums[:, 1], sums[:, 0], 0).max(1)
            self._steps[key] = float(down), float(up)
        return self._steps[key]

    def kinds_of_row(self) -> list[tuple[Array, Array | float, Array, Array]]:
        """Rows as (stratum, count, weight of each case, worth [decision, row]); alike rows stand once."""
        sample, rows = self.sample, self.sample.rows
        if len(sample.features) == 1 and rows.weight is None:
            return [(np.arange(sample.strata), sample.evidence, sample.scale, self._slopes[:, 0].T)]
        found = []
        for part in chunks(rows.size):
            stratum = sample.stratum[part].astype(np.intp)
            weight = sample.scale[stratum] * (1 if rows.weight is None else rows.weight[part])
            worth = row_worth(self._slopes, stratum, sample.features, part)
            found.append((stratum, 1.0 if rows.count is None else rows.count[part], weight, worth))
        return found


def row_worth(table: Array, stratum: Array, features: list[Array | None], part: slice) -> Array:
    """[decision, row]: what each of these rows is worth under each decision."""
    worth = table[:, 0].T.take(stratum, axis=1)
    for place, values in enumerate(features):
        if values is not None:
            worth += table[:, place].T.take(stratum, axis=1) * values[part]
    return worth
