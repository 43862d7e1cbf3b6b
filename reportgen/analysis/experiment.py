"""Treated against control: the effect in any slice of a randomised experiment, and the Qini curve."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.curve import Curve
from reportgen.analysis.prices import CONTROL, TREATED
from reportgen.analysis.sample import Sample, outcome_of
from reportgen.dataset import Array
from reportgen.result import Experiment


@dataclass(frozen=True)
class Effects:
    """Of the slices of a tally. NaN where a slice lacks a group."""

    means: Array  # [group, ...]
    seen: Array  # [group, ...]: the equally weighted rows that would be as good evidence
    uplift: Array
    low: Array
    high: Array


def effects(sample: Sample, tally: Array, z: float, two_class: bool) -> Effects:
    means = ratio(tally[:, 1], tally[:, 0])
    seen = (tally[:, 0].T * ratio(sample.total[:, 0], sample.moments(None, 1)[:, 0, 0, 0])).T  # Kish
    if two_class:  # Agresti and Caffo (2000): no event seen is no proof of none
        centres = (means * seen + 1) / (seen + 2)
        variance = centres * (1 - centres) / (seen + 2)
    else:
        centres = means
        variance = ratio((ratio(tally[:, 2], tally[:, 0]) - means**2).clip(0), (seen - 1).clip(0))
    centre, margin = centres[TREATED] - centres[CONTROL], z * np.sqrt(variance.sum(0))
    return Effects(means, seen, means[TREATED] - means[CONTROL], centre - margin, centre + margin)


def overall(sample: Sample, z: float, two_class: bool, wanted: bool) -> Experiment:
    found = effects(sample, sample.total, z, two_class)
    odds_ratio = margin = np.nan
    if two_class and ((found.means > 1e-12) & (found.means < 1 - 1e-12)).all():  # Woolf's limits
        odds = found.means / (1 - found.means)
        odds_ratio = odds[TREATED] / odds[CONTROL]
        margin = np.exp(min(z * np.sqrt((1 / (found.seen * found.means * (1 - found.means))).sum()), 700))
    return Experiment(
        treated_cases=sample.evidence[TREATED],
        control_cases=sample.evidence[CONTROL],
        treated_rate=found.means[TREATED],
        control_rate=found.means[CONTROL],
        uplift=float(found.uplift),
        uplift_low=float(found.low),
        uplift_high=float(found.high),
        odds_ratio=odds_ratio,
        odds_ratio_low=odds_ratio / margin,
        odds_ratio_high=odds_ratio * margin,
        wanted=wanted,
    )


@dataclass(frozen=True)
class Qini:
    """The wanted outcome is offset + sign × outcome: an unwanted event counts by its absence."""

    sign: float
    offset: float

    def heights(self, tally: Array) -> Array:
        wanted = self.offset * tally[:, 0] + self.sign * tally[:, 1]
        return np.asarray(wanted[TREATED] - wanted[CONTROL] * ratio(tally[TREATED, 0], tally[CONTROL, 0], 0))

    def area(self, curve: Curve) -> float:
        """Between the Qini curve and the random line."""
        positions = np.r_[0, curve.steps]
        x, y = curve.along(positions, lambda tally: tally[:, 0].sum(0)), curve.along(positions, self.heights)
        return float(np.trapezoid(y, x) - x[-1] * y[-1] / 2)

    def perfect_area(self, sample: Sample) -> float:
        wanted = self.offset + self.sign * outcome_of(sample.rows)
        return self.area(Curve(sample, np.where(sample.stratum == TREATED, wanted, -wanted)))
